"""leyden's forces inside OpenMM. Call enable() before a Context is made; see docs/openmm.md."""

from ._electrodes import electrodes, set_electrode_charge, statistics
from ._reporter import SeriesReporter
from ._switch import Thermopotentiostat, disable, enable, is_active

__all__ = [
    "SeriesReporter",
    "Thermopotentiostat",
    "disable",
    "electrodes",
    "enable",
    "is_active",
    "set_electrode_charge",
    "statistics",
]
