#!/usr/bin/env python3
"""Races whole LAMMPS runs, with pppm/electrode and with leyden, at equal measured force error.

FOLDER holds data/ with the data files of LAMMPS's examples/PACKAGES/electrode, and for each case
a folder with its converged forces, reference.json.gz.
"""

import argparse
import gzip
import json
import math
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from lammps_inputs import CASES, Case, with_electrode, with_leyden

FORCE_UNIT = 41.84  # kcal/mol/Å in kJ/mol/nm
DUMP_HEADER_LINES = 9
LOOSEST_TOLERANCE = 5e-3
QUICK_CASES = ["graphite-slab", "graphite-field"]
QUICK_STEPS = 100


class Failure(Exception):
    pass


@dataclass(frozen=True)
class Run:
    """The charge is half the difference between the electrodes'."""

    force_error: float
    set_up_seconds: float
    steps_per_second: float
    final_temperature: float
    final_charge: float


@dataclass(frozen=True)
class Race:
    case: str
    steps: int
    tolerance: float
    electrode: Run
    leyden: Run


def force_error(dump: Path, reference: Path) -> float:
    """The relative root mean square error of the electrolyte's forces."""
    exact = json.loads(gzip.decompress(reference.read_bytes()))
    rows = (line.split() for line in dump.read_text().splitlines()[DUMP_HEADER_LINES:])
    forces = {int(row[0]) - 1: row[1:] for row in rows}
    got = [float(x) * FORCE_UNIT for atom in exact["force_atoms"] for x in forces[atom]]
    wanted = [x for atom in exact["force_atoms"] for x in exact["forces"][atom]]
    return math.dist(got, wanted) / math.hypot(*wanted)


def launch(options: argparse.Namespace, name: str, threads: int, scratch: Path) -> str:
    """Runs scratch/in.lmp on all the cores, and returns LAMMPS's output."""
    ranks = options.ranks // threads
    command = [*shlex.split(options.mpirun), "-np", str(ranks)] if ranks > 1 else []
    command += [options.lmp, "-in", "in.lmp", "-log", "none", "-nocite"]
    environment = os.environ | {
        "LAMMPS_PLUGIN_PATH": str(options.plugins),
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
    }
    done = subprocess.run(
        command,
        cwd=scratch,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    if done.returncode:
        ending = "\n".join(done.stdout.splitlines()[-20:])
        raise Failure(f"{name}: LAMMPS ended with status {done.returncode}:\n{ending}")
    return done.stdout


def run(options: argparse.Namespace, name: str, script: str, steps: int, threads: int = 1) -> Run:
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "in.lmp").write_text(script)
        Path(scratch, "data").symlink_to(options.folder / "data")
        output = launch(options, name, threads, Path(scratch))
        reference = options.folder / name / "reference.json.gz"
        error = force_error(Path(scratch, "forces.dump"), reference)
    read, set_up, start, end = (
        int(cpu) * 1e-9 if options.cpu_time else float(wall)
        for wall, cpu in re.findall(r"^Clocks: (\S+) (\d+)", output, re.MULTILINE)
    )
    [(temperature, charge)] = re.findall(r"^Ends with (\S+) K and (\S+) e", output, re.MULTILINE)
    return Run(error, set_up - read, steps / (end - start), float(temperature), float(charge))


def matching_tolerance(options: argparse.Namespace, case: Case, limit: float) -> float:
    """A tolerance at which leyden's error is within the limit. The two are about proportional."""
    tolerance = min(limit, LOOSEST_TOLERANCE)
    for attempt in range(8):
        script = with_leyden(case, tolerance, options.threads, 0)
        error = run(options, case.name, script, 0, options.threads).force_error
        if error <= limit and (attempt > 0 or tolerance == LOOSEST_TOLERANCE):
            return tolerance
        tolerance = min(float(f"{0.9 * tolerance * limit / error:.1e}"), LOOSEST_TOLERANCE)
    raise Failure(f"{case.name}: leyden's force error stays above LAMMPS's, {limit:.1e}")


def best_of(runs: list[Run]) -> Run:
    return replace(
        runs[0],
        set_up_seconds=min(each.set_up_seconds for each in runs),
        steps_per_second=max(each.steps_per_second for each in runs),
    )


def race(options: argparse.Namespace, name: str) -> Race:
    """The sides take turns, so that a change in the machine's speed meets both."""
    case = CASES[name]
    cell = replace(
        case.cell,
        order=options.order or case.cell.order,
        coulomb_cutoff=options.coulomb_cutoff or case.cell.coulomb_cutoff,
    )
    case, steps = replace(case, cell=cell), options.steps or cell.steps
    their_script = with_electrode(case, options.accuracy, steps)
    theirs = [run(options, name, their_script, steps)]
    tolerance = matching_tolerance(options, case, theirs[0].force_error)
    our_script = with_leyden(case, tolerance, options.threads, steps)
    ours = [run(options, name, our_script, steps, options.threads)]
    for _ in range(options.repeats - 1):
        theirs.append(run(options, name, their_script, steps))
        ours.append(run(options, name, our_script, steps, options.threads))
    return Race(name, steps, tolerance, best_of(theirs), best_of(ours))


HEADING = """\
| case | steps/s, leyden / ELECTRODE | speed | set-up, s | speed | force error | tolerance \
| final charge, e |
|---|---|---:|---|---:|---|---:|---|"""


def table_row(result: Race) -> str:
    ours, theirs = result.leyden, result.electrode
    cells = [
        f"`{result.case}`",
        f"{ours.steps_per_second:.1f} / {theirs.steps_per_second:.1f}",
        f"{ours.steps_per_second / theirs.steps_per_second:.1f}×",
        f"{ours.set_up_seconds:.2f} / {theirs.set_up_seconds:.2f}",
        f"{theirs.set_up_seconds / ours.set_up_seconds:.1f}×",
        f"{ours.force_error:.1e} / {theirs.force_error:.1e}",
        f"{result.tolerance:.1e}",
        f"{ours.final_charge:.4f} / {theirs.final_charge:.4f}",
    ]
    return f"| {' | '.join(cells)} |"


def count(word: str) -> int:
    if int(word) < 1:
        raise ValueError(word)
    return int(word)


def absolute(word: str) -> Path:
    return Path(word).resolve()


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folder", type=absolute, metavar="FOLDER")
    add("--plugins", type=absolute, default="build/lammps", help="the folder of leydenplugin.so")
    add("--lmp", default="lmp", help="a LAMMPS with ELECTRODE, OPT and PLUGIN")
    add("--mpirun", help="the launcher and its flags (default: the mpirun beside lmp)")
    add("--ranks", type=count, default=1, help="also the number of cores (default: 1)")
    add("--threads", type=count, default=1, help="leyden's, on as many times fewer ranks")
    add("--cases", nargs="+", choices=CASES, metavar="CASE", help=", ".join(CASES))
    add("--steps", type=count, help="timed steps (default: a few seconds' worth)")
    add("--repeats", type=count, default=1, help="the best time counts (default: 1)")
    add("--quick", action="store_true", help=f"{' and '.join(QUICK_CASES)}, {QUICK_STEPS} steps")
    add("--accuracy", type=float, default=1e-5, help="pppm/electrode's (default: 1e-5)")
    add("--order", type=count, help="pppm/electrode's (default: the fastest at 1e-5)")
    add("--coulomb-cutoff", type=float, help="ELECTRODE's, in Å (default: the fastest at 1e-5)")
    add("--cpu-time", action="store_true", help="for a busy machine, on one rank")
    add("--output", type=Path, help="a JSON file for the results")
    options = parser.parse_args()
    options.cases = options.cases or (QUICK_CASES if options.quick else list(CASES))
    options.steps = options.steps or (QUICK_STEPS if options.quick else None)

    lmp = shutil.which(options.lmp)
    if not lmp:
        parser.error(f"there is no program {options.lmp}: give --lmp")
    options.lmp = os.path.abspath(lmp)
    beside = Path(options.lmp).with_name("mpirun")
    options.mpirun = options.mpirun or (shlex.quote(str(beside)) if beside.exists() else "mpirun")
    if options.ranks % options.threads:
        parser.error("--threads must divide --ranks")
    if options.cpu_time and options.ranks > 1:
        parser.error("--cpu-time needs one rank, because ranks that wait use CPU time too")
    needed = [options.plugins / "leydenplugin.so"]
    for name in options.cases:
        needed += [options.folder / name / "reference.json.gz"]
        needed += [options.folder / "data" / CASES[name].cell.data]
    for path in needed:
        if not path.is_file():
            parser.error(f"there is no file {path}")
    return options


def main() -> None:
    options = read_options()
    names = ("ranks", "threads", "repeats", "accuracy", "order", "coulomb_cutoff", "cpu_time")
    settings = {name: getattr(options, name) for name in names}
    races = []
    print(HEADING, flush=True)
    try:
        for name in options.cases:
            result = race(options, name)
            print(table_row(result), flush=True)
            races.append(asdict(result))
            if options.output:
                options.output.write_text(json.dumps(settings | {"races": races}, indent=1) + "\n")
    except (Failure, OSError) as failure:
        sys.exit(f"against_lammps.py: {failure}")


if __name__ == "__main__":
    main()
