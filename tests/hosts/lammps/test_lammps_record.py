"""What the keyword record writes gives `leyden analyze` the charges and potentials of the run."""

import csv
import os
import subprocess

import numpy as np
import pytest
from cells import NVE, TIP4P, start, thermo, water_data
from jobs import assert_close, launch, succeed

FLAGS = ["-sf", "leyden", "-var", "leyden_options", "record 4 run"]
FILES = {"cell.data": water_data(plates=True), "four.data": water_data(plates=True, model=TIP4P)}
CONP = "conp -1 1.8 couple top 1 symm on"
WIDTHS = """
fix widths all property/atom d_eta
set group all d_eta 1.8
set atom 1384*1400 d_eta 1.3
"""


def cell(fix=CONP, before="", after="", boundary="p p f", pair="lj/cut/coul/long 6", data="cell"):
    script = start(pair, boundary).replace("cell.data", data + ".data") + before
    script += f"kspace_style pppm/{'tip4p' if 'tip4p' in pair else 'electrode'} 1e-5\n"
    script += "kspace_modify slab 2\n" if "f" in boundary else ""
    return script + f"fix plates bottom electrode/{fix}\n{after}\n{NVE}" + thermo("f_plates[2]", 4)


CASES = {
    "it's a slab": cell(),
    "held": cell("conq -0.4 1.8 couple top 0 symm on"),
    "thermo": cell("thermo -1 1.8 couple top 1 symm on temp 300 5 7"),
    "field": cell(CONP + " ffield on", boundary="p p p"),
    "free": cell("conp -1 1.8 couple top 2", boundary="p p p"),
    "total": cell("conp -1 1.8 couple top 1 qtotal 0.3", "set atom 3 charge -0.7\n"),
    "ramp": cell("conp 0 1.8 couple top v_up symm on", "variable up equal step/4\n"),
    "metals": cell(CONP + " eta d_eta", WIDTHS, "fix_modify plates tf 3 0.6 17"),
    "four sites": cell(pair="lj/cut/tip4p/long 1 2 1 1 0.1546 6", data="four"),
    "backed": cell(
        before="group back id 1384:1414\ngroup bottom delete\n"
        "group all_low molecule 1\ngroup bottom subtract all_low back\n"
    ),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    script = ""
    for name, text in CASES.items():
        script += f'variable leyden_options string """record 4 "{name}" """\n{text}'
        script += f'dump atoms all custom 4 "{name}.dump" id type x y z q\n'
        script += f'dump liquid water xtc 4 "{name}.xtc"\nrun 8\nrun 4\nclear\n'
    return succeed(
        tmp_path_factory.mktemp("record"), script, FILES, ranks=2, flags=FLAGS[:2]
    ).folder


def analyze(folder, name, ending, series=None):
    inputs = [f"{name}-model.yaml", "--trajectory", name + ending, "--csv", "solved.csv"]
    command = [os.environ["LEYDEN"], "analyze", *inputs, "--temperature", "300", "--bins", "10"]
    command += ["--series", f"{series or name}-series.csv"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stderr


def table(path):
    with path.open() as file:
        rows = list(csv.DictReader(file))
    return {heading: np.array([float(row[heading]) for row in rows]) for heading in rows[0]}


@pytest.mark.parametrize("name", CASES)
def test_analyze_solves_for_what_the_run_had(folder, name):
    assert "is it the record" not in analyze(folder, name, ".dump")
    recorded, solved = table(folder / f"{name}-series.csv"), table(folder / "solved.csv")
    assert list(recorded["step"]) == [0, 4, 8, 12]
    for side in "bottom", "top":
        assert_close(solved[f"charge of {side} (e)"], recorded[f"charge of {side} (e)"], 3e-4)
        volts = solved[f"potential of {side} (V)"] - recorded[f"potential of {side} (V)"]
        assert np.abs(volts).max() < 2e-3

    with (folder / "analysis-electrode-atoms.csv").open() as file:
        means = {int(row["id"]): float(row["charge (e)"]) for row in csv.DictReader(file)}
    frames = (folder / f"{name}.dump").read_text().split("ITEM: TIMESTEP")[1:]
    rows = np.concatenate([np.loadtxt(frame.splitlines()[9:]) for frame in frames])
    assert_close(list(means.values()), [rows[rows[:, 0] == id, 5].mean() for id in means], 2e-3)
    assert "O (1/nm^3),H (1/nm^3)" in (text := (folder / "analysis-density.csv").read_text())
    assert "water cosine" in text


def test_the_liquid_alone_in_xtc_is_enough(folder):
    assert "is it the record" not in analyze(folder, "backed", ".xtc")
    recorded, solved = table(folder / "backed-series.csv"), table(folder / "solved.csv")
    assert_close(solved["charge of top (e)"], recorded["charge of top (e)"], 0.02)


def test_the_series_of_another_run_is_noticed(folder):
    assert "is it the record of this trajectory" in analyze(folder, "field", ".xtc", "total")


def test_the_series_starts_anew_when_the_step_goes_back(tmp_path):
    result = succeed(tmp_path, cell() + "run 9\nreset_timestep 0\nrun 4\n", FILES, flags=FLAGS)
    assert "run-series.csv starts anew" in result.output
    recorded = table(tmp_path / "run-series.csv")
    assert list(recorded["step"]) == list(result.runs()[1]["Step"])


@pytest.mark.parametrize(
    "prefix, more, message",
    [
        ("absent/run", "", "cannot write absent/run-model.data"),
        ("run", "dielectric 2", "dielectric"),
    ],
)
def test_what_cannot_be_recorded_stops_the_run_at_once(tmp_path, prefix, more, message):
    flags = [*FLAGS[:-1], "record 4 " + prefix]
    result = launch(tmp_path, cell(after=more) + "run 4\n", FILES, flags=flags)
    assert result.status != 0 and message in result.output and "Loop time" not in result.output
