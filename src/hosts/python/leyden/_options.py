"""How a context computes: keyword arguments, turned into the library's options."""

import itertools
import os
from collections.abc import Callable, Iterator

import numpy as np

from ._library import ProgressHandler, WarningHandler, call, fetch, text
from ._signatures import OPTION_HELP, OPTION_NAME, OPTION_VALUES
from .errors import warn
from .model import FilePath

Progress = Callable[[str, float], object]
OptionValue = float | FilePath | Progress | None
Options = dict[str, OptionValue]


def describe_options() -> Iterator[str]:
    """Gives a line of help for each option in the library's table."""
    for index in itertools.count():
        name, values, purpose = (
            call("option_text", index, field) for field in (OPTION_NAME, OPTION_VALUES, OPTION_HELP)
        )
        if name is None:
            return
        yield f"{name} ({values}): {purpose}"


class Handlers:
    """The library's callbacks, which must live as long as their context."""

    def __init__(self, progress: OptionValue) -> None:
        # A warning may be raised as an exception, which cannot pass through C. So it waits here.
        pending: list[str] = []
        self._pending = pending
        self.warning = WarningHandler(lambda message, _: pending.append(text(message)))
        self.progress = ProgressHandler(
            lambda task, fraction, _: callable(progress) and progress(text(task), fraction)
        )

    def issue_warnings(self) -> None:
        while self._pending:
            warn(self._pending.pop(0))


def create_options(options: Options, handlers: Handlers) -> int:
    """The caller destroys them."""
    handle: int = fetch("options_create")
    try:
        call("options_set_warning_handler", handle, handlers.warning, None)
        for name, value in options.items():
            if name == "progress":
                call("options_set_progress_handler", handle, handlers.progress, None)
            elif value is None or isinstance(value, str | os.PathLike):
                call("options_set", handle, name, "" if value is None else value)
            else:
                number = bool(value) if isinstance(value, np.bool_) else value
                call("options_set_number", handle, name, number)
    except BaseException:
        call("options_destroy", handle)
        raise
    return handle
