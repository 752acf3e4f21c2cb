"""The results of `leyden analyze`, `curve`, `charging` and `admittance`, as arrays.

Each function runs that verb, in a copy of the program that this package holds, and reads its
tables. Keywords are the verb's options, with underscores for hyphens. Files are kept only if there
is a `prefix`.
"""

import csv
import io
import os
import re
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .errors import ArgumentError, Error, warn
from .model import FilePath

__all__ = [
    "Admittance",
    "Analysis",
    "Charging",
    "Curve",
    "Estimate",
    "admittance",
    "analyze",
    "charging",
    "curve",
]

_PROGRAM = Path(__file__).with_name("leyden-program")
_EXIT_USAGE = 2
_TEXT_COLUMNS = "quantity", "electrode", "unit", "note", "file"


class Estimate(NamedTuple):
    """The value is NaN if it was refused, and the note then says why."""

    value: float
    error: float
    unit: str
    note: str


Table = dict[str, NDArray[Any]]
"""Columns by their headings, such as "z (nm)". An empty cell among numbers is NaN."""

Summary = dict[str | tuple[str, str], Estimate]
"""Results by quantity, or by quantity and electrode."""


@dataclass(frozen=True, eq=False)
class Analysis:
    summary: Summary
    profile: Table
    density: Table
    electrode_atoms: Table
    figure: str = field(repr=False)  # SVG, as are all figures here
    charge_map: str = field(repr=False)
    summary_csv: str = field(repr=False)


@dataclass(frozen=True, eq=False)
class Curve:
    charges: Table
    capacitance: Table
    figure: str = field(repr=False)


@dataclass(frozen=True, eq=False)
class Charging:
    charge: Table
    fit: Summary
    figure: str = field(repr=False)


@dataclass(frozen=True, eq=False)
class Admittance:
    spectrum: Table
    circuit: Summary
    figure: str = field(repr=False)


def _unescape(cell: str) -> str:
    """Drops the apostrophe that keeps a spreadsheet from taking a name for a formula."""
    return re.sub(r"^'(?=\s*[-=+@])", "", cell)


def _column(heading: str, cells: Sequence[str]) -> NDArray[Any]:
    if heading in _TEXT_COLUMNS:
        return np.array([_unescape(cell) for cell in cells], str)
    return np.array([cell or "nan" for cell in cells], np.int64 if heading == "id" else float)


def _table(text: str) -> Table:
    headings, *rows = csv.reader(io.StringIO(text))
    rows = [row for row in rows if row[0] != "format_version"]
    return {
        _unescape(heading): _column(heading, [row[index] for row in rows])
        for index, heading in enumerate(headings)
        if heading != "format_version"
    }


def _summary(text: str) -> Summary:
    rows = zip(*(column.tolist() for column in _table(text).values()), strict=True)
    return {
        (quantity, electrode) if electrode else quantity: Estimate(*rest)
        for quantity, electrode, *rest in rows
    }


def _option(name: str, value: Any) -> list[str]:
    flag = "--" + name.replace("_", "-")
    if value is None or isinstance(value, bool):
        return [flag] if value else []
    if name == "set":
        return [f"{flag}={key}={number}" for key, number in value.items()]
    if name == "boundary":
        value = str(value).replace("_", "-")
    if isinstance(value, list | tuple | np.ndarray):
        value = {"bulk": ":", "replicate": "x"}.get(name, ",").join(map(str, value))
    return [f"{flag}={os.fspath(value) if isinstance(value, os.PathLike) else value}"]


def _environment() -> dict[str, str]:
    """The program must not take itself for a rank of the job that this script may be part of."""
    launcher = ("OMPI_", "PMI", "SLURM_") if {"PMIX_RANK", "PMI_RANK"} & set(os.environ) else ()
    return {name: value for name, value in os.environ.items() if not name.startswith(launcher)}


def _run(
    verb: str, inputs: Iterable[FilePath], words: list[str], options: dict[str, Any], *endings: str
) -> list[str]:
    """Gives the text of the files whose names have these endings."""
    paths = [re.sub("^-", "./-", os.fspath(path)) for path in inputs]
    with tempfile.TemporaryDirectory() as folder:
        prefix = os.fspath(options.get("prefix") or Path(folder, verb))
        for name, value in (options | {"prefix": prefix}).items():
            words = words + _option(name, value)
        done = subprocess.run(
            [_PROGRAM, verb, *paths, *words],
            env=_environment(),
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        warning = r"(?m)^leyden: warning: (.*)\n"
        for advice in re.findall(warning, done.stderr):
            warn(advice)
        if done.returncode != 0:
            cause = re.sub(warning, "", done.stderr).removeprefix("leyden: ").strip()
            kind = ArgumentError if done.returncode == _EXIT_USAGE else Error
            raise kind(cause or f"leyden {verb} ended with status {done.returncode}")
        return [Path(prefix + ending).read_text("utf-8", "replace") for ending in endings]


def analyze(
    system: FilePath, trajectory: FilePath | Iterable[FilePath], **options: Any
) -> Analysis:
    """Profiles, densities, the electrode atoms' charges and the capacitances of one run.

    The options include `temperature`, `skip`, `bins`, `bulk=(low, high)`, `state` and `series`.
    """
    files = [trajectory] if isinstance(trajectory, str | os.PathLike) else trajectory
    words = [f"--trajectory={os.fspath(path)}" for path in files]
    tables = "-profile.csv", "-density.csv", "-electrode-atoms.csv"
    summary, figure, charge_map, *texts = _run(
        "analyze", [system], words, options, "-summary.csv", ".svg", "-charge-map.svg", *tables
    )
    profile, density, atoms = map(_table, texts)
    return Analysis(_summary(summary), profile, density, atoms, figure, charge_map, summary)


def curve(runs: Iterable[Analysis | FilePath], *, prefix: FilePath | None = None) -> Curve:
    """Charge and capacitance against voltage, from results of `analyze` or their summaries' files.

    A result goes by its index, as "run 0", in errors and in the column "file".
    """
    if isinstance(runs, Analysis | str | os.PathLike):
        raise ArgumentError("a curve needs a list of two or more runs")
    with tempfile.TemporaryDirectory() as folder:
        paths: list[FilePath] = []
        for index, run in enumerate(runs):
            if isinstance(run, Analysis):
                Path(folder, f"run {index}").write_text(run.summary_csv, "utf-8")
            paths.append(Path(folder, f"run {index}") if isinstance(run, Analysis) else run)
        try:
            charges, capacitance, figure = _run(
                "curve", paths, [], {"prefix": prefix}, "-charges.csv", "-capacitance.csv", ".svg"
            )
        except Error as error:
            raise type(error)(str(error).replace(folder + os.sep, "")) from None
    return Curve(_table(charges.replace(folder + os.sep, "")), _table(capacitance), figure)


def charging(series: FilePath, *, interval: float, **options: Any) -> Charging:
    """The charging time after a voltage step, from a series whose rows are `interval` ps apart."""
    options |= {"interval": interval}
    charge, fit, figure = _run("charging", [series], [], options, "-charge.csv", "-fit.csv", ".svg")
    return Charging(_table(charge), _summary(fit), figure)


def admittance(
    series: FilePath, *, interval: float, temperature: float, **options: Any
) -> Admittance:
    """The liquid's admittance, from the charge's fluctuations in equilibrium."""
    options |= {"interval": interval, "temperature": temperature}
    spectrum, circuit, figure = _run(
        "admittance", [series], [], options, "-spectrum.csv", "-circuit.csv", ".svg"
    )
    return Admittance(_table(spectrum), _summary(circuit), figure)
