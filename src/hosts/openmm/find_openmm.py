"""Prints an OpenMM's folder and release as a CMake list: the given folder's, or this Python's."""

import ctypes
import runpy
import sys
from importlib.util import find_spec
from pathlib import Path


def folder_of_package() -> Path:
    """Does not import OpenMM, which would load all its platforms."""
    package = find_spec("openmm")
    if package is None or package.origin is None:
        sys.exit(f"{sys.executable} has no OpenMM")
    version = runpy.run_path(str(Path(package.origin).with_name("version.py")))
    return Path(version["openmm_library_path"]).parent


def release_in(folder: Path) -> str:
    """As Platform.getOpenMMVersion() gives it."""
    try:
        function = ctypes.CDLL(str(folder / "lib/libOpenMM.so")).OpenMM_Platform_getOpenMMVersion
    except OSError as error:
        sys.exit(str(error))
    function.restype = ctypes.c_char_p
    return str(function().decode())


if __name__ == "__main__":
    root = Path(sys.argv[1]) if len(sys.argv) > 1 else folder_of_package()
    print(root, release_in(root), sep=";", end="")
