"""An exception for each status of the library, and its warnings."""

import inspect
import warnings

from . import _signatures as c


class Error(Exception):
    """Any failure of leyden's. The object that raised it stays usable."""


class ArgumentError(Error, ValueError):
    """A bad argument, or a call out of order."""


class ModelError(Error, ValueError):
    """The model contradicts itself."""


class FileError(Error, OSError):
    """A file is missing, truncated or malformed."""


class UnsupportedError(Error, NotImplementedError):
    """A force or option that leyden does not implement."""


class GeometryError(Error, ValueError):
    """The box or the positions cannot be evaluated."""


class SingularError(Error, ArithmeticError):
    """The electrode matrix has no usable factorisation."""


class OutOfMemoryError(Error, MemoryError):
    """Host or device memory is too small."""


class DeviceError(Error):
    """There is no such device, or it failed."""


class CommunicationError(Error):
    """MPI, NCCL or the service failed."""


class ConvergenceError(Error, ArithmeticError):
    """Conjugate gradients did not reach their tolerance."""


class LeydenWarning(UserWarning):
    """Advice that is no error."""


BY_STATUS: dict[int, type[Error]] = {
    c.ERROR_ARGUMENT: ArgumentError,
    c.ERROR_MODEL: ModelError,
    c.ERROR_FILE: FileError,
    c.ERROR_UNSUPPORTED: UnsupportedError,
    c.ERROR_GEOMETRY: GeometryError,
    c.ERROR_SINGULAR: SingularError,
    c.ERROR_MEMORY: OutOfMemoryError,
    c.ERROR_DEVICE: DeviceError,
    c.ERROR_COMMUNICATION: CommunicationError,
    c.ERROR_CONVERGENCE: ConvergenceError,
}


def warn(message: str) -> None:
    """Warns at the line that called into this package."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, LeydenWarning, stacklevel=level)
