"""Writes the parts of the Fortran module and the Python package that follow from the C headers.

Run this after changing leyden.h or bridge.h, and commit what it writes.
"""

import argparse
import sys
from pathlib import Path

import fortran_interfaces
import fortran_wrappers
import python_signatures
from header import parse

SOURCES = Path(__file__).resolve().parents[3] / "src"
PROGRAM = "tests/hosts/bindings/generate.py"
NOTICE = f"Generated from leyden.h and bridge.h by {PROGRAM}. Do not edit."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="only fail if a file is out of date")
    only_check = parser.parse_args().check
    paths = SOURCES / "leyden.h", SOURCES / "hosts/bridge/bridge.h"
    header = parse("".join(path.read_text(encoding="utf-8") for path in paths))
    files = {
        "fortran/constants.f90": [f"! {NOTICE}", *fortran_interfaces.constants(header)],
        "fortran/interfaces.f90": [f"! {NOTICE}", *fortran_interfaces.interfaces(header)],
        "fortran/wrappers.f90": [f"! {NOTICE}", *fortran_wrappers.wrappers(header)],
        "python/leyden/_signatures.py": [f"# {NOTICE}", *python_signatures.signatures(header)],
    }
    for name, lines in files.items():
        path = SOURCES / "hosts" / name
        text = "\n".join(lines) + "\n"
        if path.exists() and path.read_text(encoding="utf-8") == text:
            continue
        if only_check:
            sys.exit(f"src/hosts/{name} is out of date: run python3 {PROGRAM}")
        path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
