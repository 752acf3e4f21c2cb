"""Nonbonded forces and constant-potential electrode charges, on numpy arrays.

Units are nm, kJ/mol, e and ps, and atoms have ids from 0. leyden.ase has an ASE calculator.
"""

from . import _library
from ._options import Options
from ._signatures import COULOMB_CONSTANT, VOLT
from .context import Context
from .errors import (
    ArgumentError,
    CommunicationError,
    ConvergenceError,
    DeviceError,
    Error,
    FileError,
    GeometryError,
    LeydenWarning,
    ModelError,
    OutOfMemoryError,
    SingularError,
    UnsupportedError,
)
from .expression import Expression
from .model import Electrode, Model, Settings
from .ranks import connect, disconnect, join, lead, service_size
from .result import ElectrodeState, Result
from .trajectory import Frame, Trajectory

__version__: str = _library.call("version")

__all__ = [
    "COULOMB_CONSTANT",
    "VOLT",
    "ArgumentError",
    "CommunicationError",
    "Context",
    "ConvergenceError",
    "DeviceError",
    "Electrode",
    "ElectrodeState",
    "Error",
    "Expression",
    "FileError",
    "Frame",
    "GeometryError",
    "LeydenWarning",
    "Model",
    "ModelError",
    "Options",
    "OutOfMemoryError",
    "Result",
    "Settings",
    "SingularError",
    "Trajectory",
    "UnsupportedError",
    "connect",
    "disconnect",
    "join",
    "lead",
    "service_size",
]
