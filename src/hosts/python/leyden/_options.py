"""How a context computes: keyword arguments, turned into the library's options."""

from collections.abc import Callable
from typing import Literal, TypedDict

from ._library import ProgressHandler, WarningHandler, call, fetch, text
from ._signatures import EVERY_RANK, ONE_PER_GPU, SHARE_AUTO, SHARE_GRID, SHARE_NOTHING, SHARE_SOLVE
from .errors import ArgumentError, warn
from .model import FilePath


class Options(TypedDict, total=False):
    """Most keys are a function leyden_options_set_<key> of leyden.h, which has their meaning."""

    backend: Literal["auto", "cpu", "cuda"]
    precision: Literal["mixed", "double"]
    solver: Literal["auto", "matrix", "cg"]
    threads: int
    gpu: int
    workers: int | Literal["every_rank", "one_per_gpu"]
    solver_rank: int
    reciprocal_rank: int
    sharing: Literal["auto", "none", "solve", "grid", "solve,grid", "solve,no-grid"]
    balancing: bool
    timeout: float
    padding: float
    list_capacity: int
    electrode_tolerance: float
    cg_tolerance: float
    max_iterations: int
    matrix_file: FilePath
    matrix_memory: int
    progress: Callable[[str, float], object]


class Handlers:
    """The library's callbacks, which must live as long as their context."""

    def __init__(self, progress: Callable[[str, float], object] | None) -> None:
        # A warning may be raised as an exception, which cannot pass through C. So it waits here.
        pending: list[str] = []
        self._pending = pending
        self.warning = WarningHandler(lambda message, _: pending.append(text(message)))
        self.progress = ProgressHandler(
            lambda task, fraction, _: progress and progress(text(task), fraction)
        )

    def issue_warnings(self) -> None:
        while self._pending:
            warn(self._pending.pop(0))


_SHARING = {
    "auto": SHARE_AUTO,
    "none": SHARE_NOTHING,
    "solve": SHARE_SOLVE | SHARE_AUTO,
    "grid": SHARE_GRID,
    "solve,grid": SHARE_SOLVE | SHARE_GRID,
    "solve,no-grid": SHARE_SOLVE,
}


def create_options(options: Options, handlers: Handlers) -> int:
    """The caller destroys them."""
    for key in options.keys() - Options.__annotations__.keys():
        raise ArgumentError(f"there is no option {key!r}: use {', '.join(Options.__annotations__)}")
    values = dict(options)
    if isinstance(workers := options.get("workers"), str):
        named = {"every_rank": EVERY_RANK, "one_per_gpu": ONE_PER_GPU}
        values["workers"] = named.get(workers, workers)
    if (sharing := options.get("sharing", "auto")) not in _SHARING:
        raise ArgumentError(f"there is no sharing {sharing!r}: use {' or '.join(_SHARING)}")
    values["sharing"] = _SHARING[sharing]
    handle: int = fetch("options_create")
    try:
        call("options_set_warning_handler", handle, handlers.warning, None)
        if values.pop("progress", None):
            call("options_set_progress_handler", handle, handlers.progress, None)
        convergence = values.pop("cg_tolerance", 0), values.pop("max_iterations", 0)
        call("options_set_convergence", handle, *convergence)
        for key, value in values.items():
            call(f"options_set_{key}", handle, value)
    except BaseException:
        call("options_destroy", handle)
        raise
    return handle
