"""Turns leyden's kernels on and off for the Contexts that are made afterwards."""

import atexit
import ctypes
import functools
import os
from collections.abc import Mapping
from typing import Any, NamedTuple

import openmm
from openmm import unit

from .. import _library
from .._options import Handlers, OptionValue, create_options
from .._signatures import ENUMERATIONS
from ..errors import ArgumentError
from ..model import Boundary
from ..ranks import job
from . import _plugin
from ._ranks import Ranks, settle


class Thermopotentiostat(NamedTuple):
    temperature: Any
    """K, or a Quantity."""
    time_constant: Any
    """ps, or a Quantity."""
    seed: int | None = None
    """None takes a new one for each Context."""


def magnitude(value: Any, in_unit: Any) -> float:
    """Takes a number to be in that unit already, as OpenMM does."""
    try:
        return float(value.value_in_unit(in_unit) if unit.is_quantity(value) else value)
    except (TypeError, ValueError):
        raise ArgumentError(f"{value!r} is not a number or a quantity in {in_unit}") from None


def whole_number(value: Any, what: str, limit: int) -> int:
    if not hasattr(value, "__index__") or not 0 <= value < limit:
        raise ArgumentError(f"{what} is {value!r}: use a whole number from 0 to {limit - 1}")
    return int(value)


@functools.cache
def _start() -> None:
    job.start()
    job.closers[0] = lambda: _plugin.call("close")
    os.register_at_fork(
        before=lambda: _plugin.call("prepare_fork"),
        after_in_child=lambda: atexit.unregister(job.end),  # the parent ends MPI
    )


def _draft_options(options: dict[str, OptionValue]) -> None:
    if "progress" in options:
        raise ArgumentError("the OpenMM plugin has no option progress")
    if "gpu" in options:
        raise ArgumentError("leyden works on OpenMM's GPU: choose it with the property DeviceIndex")
    # This finds a wrong name or value now, and not when a Context is made.
    _library.call("options_destroy", create_options(options, Handlers(None)))
    for name, value in options.items():
        if value is None or isinstance(value, str | os.PathLike):
            _plugin.call("set_text_option", name.encode(), os.fsencode(value or ""))
        else:
            _plugin.call("set_number_option", name.encode(), magnitude(value, unit.dimensionless))


def _draft_thermopotentiostat(values: tuple[Any, ...]) -> None:
    if not isinstance(values, tuple | list) or len(values) not in (2, 3):
        raise ArgumentError("a thermopotentiostat is (temperature, time_constant[, seed])")
    temperature, time_constant, seed = Thermopotentiostat(*values)
    _plugin.call(
        "set_thermopotentiostat",
        magnitude(temperature, unit.kelvin),
        magnitude(time_constant, unit.picosecond),
        None if seed is None else ctypes.c_uint64(whole_number(seed, "the seed", 2**64)),
    )


def enable(
    *,
    boundary: Boundary | None = None,
    held_charges: Mapping[int, Any] | None = None,
    thermopotentiostat: Thermopotentiostat | tuple[Any, ...] | None = None,
    ranks: Ranks | None = None,
    **options: OptionValue,
) -> None:
    """Has leyden compute the pair forces of each Context that is made from now on.

    `held_charges` gives a total charge in e by the index of an electrode, which is then held at
    that in place of its potential. The other options are those of leyden.Context. A call replaces
    all that an earlier one gave.

    A script that is started on several ranks says what they do in its first call. With
    `ranks="all"` it goes on only on rank 0, and the others work for that one and then exit. An
    mpi4py communicator does the same for its ranks. With `"own"`, each rank goes on alone.
    """
    _plugin.call("begin_settings")
    _draft_options(options)
    if boundary is not None:
        boundaries = ENUMERATIONS["boundary"]
        if boundary not in boundaries:
            raise ArgumentError(f"the boundary is {boundary!r}: use {', '.join(boundaries)}")
        _plugin.call("set_boundary", boundaries.index(boundary))
    if not isinstance(held_charges, Mapping | None):
        raise ArgumentError("held_charges is a dict of charges by the index of their electrode")
    for electrode, charge in (held_charges or {}).items():
        index = whole_number(electrode, "an electrode's index", 2**31)
        _plugin.call("hold_charge", index, magnitude(charge, unit.elementary_charge))
    if thermopotentiostat is not None:
        _draft_thermopotentiostat(thermopotentiostat)
    _start()
    settle(ranks)
    _plugin.call("enable")


def disable() -> None:
    """Gives later Contexts OpenMM's own kernels. Those that exist keep theirs."""
    _plugin.call("disable")


def is_active(context: openmm.Context) -> bool:
    """Whether leyden computes any force of this Context."""
    return bool(_plugin.call("is_active", _plugin.address_of(context)))
