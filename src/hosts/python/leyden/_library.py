"""Calls the C library by the table of signatures, and turns a status into an exception."""

import ctypes
import functools
import importlib
import itertools
import numbers
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from ._signatures import ENUMERATIONS, FUNCTIONS
from .errors import BY_STATUS, ArgumentError, Error

WarningHandler = ctypes.CFUNCTYPE(None, ctypes.c_char_p, ctypes.c_void_p)
ProgressHandler = ctypes.CFUNCTYPE(None, ctypes.c_char_p, ctypes.c_double, ctypes.c_void_p)

_INTEGERS: dict[str, Any] = {
    "int": ctypes.c_int,
    "int64_t": ctypes.c_int64,
    "uint64_t": ctypes.c_uint64,
    "status": ctypes.c_int,
    "size_t": ctypes.c_size_t,
}
_TYPES: dict[str, Any] = {
    **_INTEGERS,
    **dict.fromkeys(ENUMERATIONS, ctypes.c_int),
    "void": None,
    "double": ctypes.c_double,
    "char*": ctypes.c_char_p,
    "char**": ctypes.POINTER(ctypes.c_char_p),
    "double*": ctypes.POINTER(ctypes.c_double),
    "int*": ctypes.POINTER(ctypes.c_int),
    "int64_t*": ctypes.POINTER(ctypes.c_int64),
    "warning_handler": WarningHandler,
    "progress_handler": ProgressHandler,
}

# A process has one library of each name. A conda Python needs its own of these two, which are newer
# than the system's that libleyden would bring.
for _module in "pyexpat", "zlib":
    importlib.import_module(_module)

# It links to libleyden and MPI, and so gives their symbols too.
_PATH = Path(__file__).with_name("libleyden_python.so")
try:
    _library = ctypes.CDLL(str(_PATH))
except OSError as error:
    raise ImportError(
        f"{error}: install leyden with pip, or put a build's python/ folder on PYTHONPATH"
    ) from error


def _ctype(kind: str) -> Any:
    if kind.endswith("**") and kind not in _TYPES:
        return ctypes.POINTER(ctypes.c_void_p)
    return _TYPES.get(kind, ctypes.c_void_p) if kind.endswith("*") else _TYPES[kind]


@functools.cache
def _function(name: str) -> tuple[Any, str, list[str]]:
    result, _, rest = FUNCTIONS[name].partition("(")
    parameters = [kind for kind in rest.removesuffix(")").split(", ") if kind]
    function = _library[f"leyden_{name}"]
    function.restype = _ctype(result)
    function.argtypes = [_ctype(kind) for kind in parameters]
    return function, result, parameters


def _to_c(kind: str, value: Any) -> Any:
    """Refuses what ctypes would silently wrap or cut short."""
    if kind in ENUMERATIONS:
        if value not in ENUMERATIONS[kind]:
            raise ArgumentError(f"the {kind} is {value!r}: use {', '.join(ENUMERATIONS[kind])}")
        return ENUMERATIONS[kind].index(value)
    if kind in _INTEGERS:
        is_integer = isinstance(value, numbers.Integral | np.bool_)
        if not is_integer or _INTEGERS[kind](int(value)).value != value:
            raise ArgumentError(f"{value!r} is not an integer that fits C's {kind}")
        return int(value)
    if kind == "double":
        if not isinstance(value, numbers.Real):
            raise ArgumentError(f"{value!r} is not a real number")
        return float(value)
    if kind == "char*" and value is not None:
        if not isinstance(value, str | os.PathLike) or b"\0" in os.fsencode(value):
            raise ArgumentError(f"{value!r} is not a name or a path")
        return os.fsencode(value)
    if kind == "char**":
        return (ctypes.c_char_p * len(value))(*(_to_c("char*", entry) for entry in value))
    if isinstance(value, np.ndarray):
        pointer = np.ctypeslib.as_ctypes_type(value.dtype)
        return value.ctypes.data_as(ctypes.POINTER(pointer))
    return value


def text(raw: bytes) -> str:
    return raw.decode(errors="replace")


def prepare(name: str, *arguments: Any) -> Callable[[], Any]:
    """Checks and converts the arguments of leyden_<name>, and gives the call to make later."""
    function, result, parameters = _function(name)
    converted = [_to_c(kind, value) for kind, value in zip(parameters, arguments, strict=True)]

    def run() -> Any:
        value = function(*converted)
        if result == "status" and value:
            cause = call("bridge_message" if name.startswith("bridge_") else "error_message")
            raise BY_STATUS.get(value, Error)(cause)
        if result in ENUMERATIONS:
            return ENUMERATIONS[result][value]
        return text(value) if isinstance(value, bytes) else value

    return run


def call(name: str, *arguments: Any) -> Any:
    return prepare(name, *arguments)()


def fetch(name: str, *arguments: Any) -> Any:
    """Calls a function whose last parameters each receive one value, and returns those."""
    function, _, parameters = _function(name)
    values = [function.argtypes[i]._type_() for i in range(len(arguments), len(parameters))]
    call(name, *arguments, *values)
    return values[0].value if len(values) == 1 else tuple(value.value for value in values)


def texts(name: str, *arguments: Any) -> tuple[str, ...]:
    """Lists what a function gives by index, up to its first NULL."""
    found = (call(name, *arguments, index) for index in itertools.count())
    return tuple(itertools.takewhile(lambda entry: entry is not None, found))
