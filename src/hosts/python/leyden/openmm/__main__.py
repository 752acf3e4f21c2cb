"""Runs an OpenMM script with leyden enabled."""

import argparse
import runpy
import sys
from pathlib import Path
from typing import Any

from .._options import describe_options
from ..errors import Error
from . import enable


def parse_arguments() -> tuple[argparse.ArgumentParser, argparse.Namespace]:
    parser = argparse.ArgumentParser(prog="python -m leyden.openmm", description=__doc__)
    parser.add_argument("--boundary", choices=["periodic", "slab", "finite-field"])
    parser.add_argument(
        "--ranks",
        choices=["all", "own"],
        default="all",
        help="under mpirun, all ranks work for one run of the script (default), or each runs it",
    )
    for line in describe_options():
        name, _, purpose = line.partition(" ")
        parser.add_argument(
            "--" + name.replace("_", "-"), metavar="VALUE", help=purpose.replace("%", "%%")
        )
    parser.add_argument("script", type=Path)
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="for the script")
    return parser, parser.parse_args()


def main() -> None:
    parser, given = parse_arguments()
    options: dict[str, Any] = {key: text for key, text in vars(given).items() if text is not None}
    script, arguments = options.pop("script"), options.pop("arguments")
    if not script.is_file():
        parser.error(f"there is no script {script}")
    if "boundary" in options:
        options["boundary"] = options["boundary"].replace("-", "_")
    try:
        enable(**options)
    except Error as error:
        sys.exit(f"leyden: {error}")
    # The script sees what `python script.py` would show it.
    sys.argv = [str(script), *arguments]
    if not sys.flags.safe_path:
        sys.path[0] = str(script.resolve().parent)
    runpy.run_path(str(script.absolute()), run_name="__main__")


main()
