"""Loads the plugin's libraries, and calls the functions of src/hosts/openmm/exports.cpp."""

import ctypes
import functools
import shlex
from ctypes import POINTER, c_char_p, c_double, c_int, c_int64, c_uint64, c_void_p
from pathlib import Path
from typing import Any

import openmm

from ..errors import BY_STATUS, ArgumentError, Error, UnsupportedError, warn

_REALS = POINTER(c_double)

_PROTOTYPES: dict[str, tuple[Any, list[Any]]] = {
    "message": (c_char_p, []),
    "begin_settings": (None, []),
    "set_text_option": (None, [c_char_p, c_char_p]),
    "set_number_option": (None, [c_char_p, c_double]),
    "set_boundary": (None, [c_int]),
    "hold_charge": (None, [c_int, c_double]),
    "set_thermopotentiostat": (None, [c_double, c_double, POINTER(c_uint64)]),
    "enable": (None, []),
    "disable": (None, []),
    "close": (None, []),
    "prepare_fork": (None, []),
    "leave_job": (None, []),
    "is_active": (c_int, [c_void_p]),
    "num_electrodes": (c_int, [c_void_p]),
    "get_electrodes": (c_int, [c_void_p, _REALS, _REALS, _REALS]),
    "set_electrode_charge": (c_int, [c_void_p, c_int, c_double]),
    "get_statistic": (c_int, [c_void_p, c_int, POINTER(c_int64)]),
}


def _find_folder() -> Path:
    """OpenMM's ABI changes with every release, so a plugin's folder is named after its release."""
    package, release = Path(__file__).parent, openmm.Platform.getOpenMMVersion()
    built = [path.parent.name for path in package.glob("plugin-*/libleyden_openmm.so")]
    if f"plugin-{release}" in built:
        return package / f"plugin-{release}"
    others = " and ".join(sorted(name.removeprefix("plugin-") for name in built))
    past = f"for OpenMM {others}" if built else "without OpenMM"
    root = shlex.quote(str(Path(openmm.version.openmm_library_path).parent))
    raise UnsupportedError(
        f"this leyden was built {past}, and Python has OpenMM {release}. In leyden's source "
        f"folder, run `LEYDEN_OPENMM_ROOT={root} pip install .`, or give CMake that option and "
        "build again"
    )


@functools.cache
def _library() -> ctypes.CDLL:
    """Loads the plugin, and puts it in front of each platform that it has a module for."""
    folder = _find_folder()
    library = ctypes.CDLL(str(folder / "libleyden_openmm.so"))
    for name, (result, parameters) in _PROTOTYPES.items():
        function = getattr(library, f"leyden_openmm_{name}")
        function.restype, function.argtypes = result, parameters
    library.leyden_openmm_serve_reference()
    for index in range(openmm.Platform.getNumPlatforms()):
        platform = openmm.Platform.getPlatform(index).getName().lower()
        module = folder / f"libleyden_openmm_{platform}.so"
        if module.exists():
            getattr(ctypes.CDLL(str(module)), f"leyden_openmm_serve_{platform}")()
        elif platform == "cuda":
            warn("OpenMM's CUDA platform keeps its kernels: build leyden again with a CUDA Toolkit")
    return library


def call(name: str, *arguments: Any) -> Any:
    return getattr(_library(), f"leyden_openmm_{name}")(*arguments)


def call_checked(name: str, *arguments: Any) -> None:
    """For a function that returns a status."""
    if status := call(name, *arguments):
        raise BY_STATUS.get(status, Error)(call("message").decode(errors="replace"))


def address_of(context: openmm.Context) -> int:
    if not isinstance(context, openmm.Context):
        raise ArgumentError(
            f"a {type(context).__name__} is not an OpenMM Context; a Simulation has one as .context"
        )
    return int(context.this)
