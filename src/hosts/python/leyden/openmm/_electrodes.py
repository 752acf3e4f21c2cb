"""What a script can ask of leyden about a Context, beyond OpenMM's own calls."""

import ctypes
from typing import Any

import openmm
from openmm import unit

from .._signatures import ENUMERATIONS
from ..result import ElectrodeState
from . import _plugin
from ._switch import magnitude, whole_number


def evaluate(context: openmm.Context) -> tuple[float, list[ElectrodeState]]:
    """The energy of leyden's forces in kJ/mol, and the electrodes, at the present positions."""
    address = _plugin.address_of(context)
    array = ctypes.c_double * _plugin.call("num_electrodes", address)
    charges, potentials, energy = array(), array(), ctypes.c_double()
    _plugin.call_checked("get_electrodes", address, charges, potentials, energy)
    return energy.value, [ElectrodeState(*state) for state in zip(charges, potentials, strict=True)]


def electrodes(context: openmm.Context) -> list[ElectrodeState]:
    """Each electrode's total charge and potential, at the present positions."""
    return evaluate(context)[1]


def set_electrode_charge(context: openmm.Context, electrode: int, charge: Any) -> None:
    """Sets the charge, in e, of an electrode that is held at one or under a thermopotentiostat."""
    _plugin.call_checked(
        "set_electrode_charge",
        _plugin.address_of(context),
        whole_number(electrode, "the electrode's index", 2**31),
        magnitude(charge, unit.elementary_charge),
    )


def statistics(context: openmm.Context) -> dict[str, int]:
    """As leyden.Context.statistics. The counts begin again when an update needs a new model."""
    counts = {}
    for index, key in enumerate(ENUMERATIONS["statistic"]):
        value = ctypes.c_int64()
        _plugin.call_checked("get_statistic", _plugin.address_of(context), index, value)
        counts[key] = value.value
    return counts
