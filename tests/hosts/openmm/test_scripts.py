"""Whole scripts: the command, the manual's example, and the series file that it writes."""

import csv
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from comparison import PLATFORM

import leyden.analysis

EXAMPLE = Path(__file__).parents[3] / "docs" / "examples" / "openmm_capacitor.py"

SCRIPT = """
import sys, openmm, leyden.openmm
import cells
context = openmm.Context(
    cells.capacitor()[0], openmm.VerletIntegrator(0.002), openmm.Platform.getPlatform(sys.argv[1]))
context.setPositions(cells.capacitor()[1])
context.getIntegrator().step(2)
print(__name__, sys.argv[2:], leyden.openmm.statistics(context)["iterations"] > 0)
sys.exit(3)
"""

FORKING_SCRIPT = """
import multiprocessing, cells, comparison
def energy(_):
    context = comparison.stock_context(*cells.water(), platform="Reference")
    assert comparison.leyden.openmm.is_active(context)
    return comparison.energy_of(context)
first = energy(0)
with multiprocessing.get_context("fork").Pool(2) as pool:
    print("same:", pool.map_async(energy, range(2)).get(60) == [first, first], energy(0) == first)
"""

# MPI has added variables to this process's own environment, which would mislead a child's.
ENVIRONMENT = dict(os.environ)
ENVIRONMENT["PYTHONPATH"] = os.pathsep.join(os.path.abspath(folder) for folder in sys.path)


class Scripts(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_program(self, *command: str | Path, status: int = 0) -> str:
        run = subprocess.run(
            command, cwd=self.folder, env=ENVIRONMENT, capture_output=True, text=True, timeout=300
        )
        self.assertEqual(run.returncode, status, run.stdout + run.stderr)
        return run.stdout + run.stderr

    def run_module(self, *arguments: str | Path, status: int = 0) -> str:
        return self.run_program(sys.executable, "-m", "leyden.openmm", *arguments, status=status)

    def test_a_script_gets_its_arguments_and_gives_its_status(self) -> None:
        (self.folder / "my script.py").write_text(SCRIPT)
        output = self.run_module("--solver", "cg", "my script.py", PLATFORM, "--help", status=3)
        self.assertIn("__main__ ['--help'] True", output)

    def test_a_script_forks_workers_after_leyden_has_started_threads(self) -> None:
        (self.folder / "pool.py").write_text(FORKING_SCRIPT)
        self.assertIn("same: True True", self.run_module("--threads", "2", "pool.py"))

    def test_the_command_names_a_missing_script_and_a_wrong_value(self) -> None:
        self.assertIn("there is no script absent.py", self.run_module("absent.py", status=2))
        self.assertRegex(self.run_module("--solver", "fast", EXAMPLE, status=1), "^leyden: .*fast")

    def test_the_example_charges_a_capacitor_that_analyze_can_read(self) -> None:
        self.run_program(sys.executable, EXAMPLE, "--platform", PLATFORM, "--steps", "200")
        with (self.folder / "series.csv").open() as file:
            rows = list(csv.DictReader(file))
        self.assertEqual([row["step"] for row in rows], ["50", "100", "150", "200"])
        self.assertGreater(float(rows[-1]["charge of electrode 1 (e)"]), 0.1)
        self.assertAlmostEqual(float(rows[-1]["potential of electrode 1 (V)"]), 1)

        if "LEYDEN_PROGRAM" not in os.environ:
            self.skipTest("LEYDEN_PROGRAM does not name the program")
        inputs = "system.xml --state state.xml --trajectory run.dcd --series series.csv"
        program = os.path.abspath(os.environ["LEYDEN_PROGRAM"])
        self.run_program(program, "analyze", *inputs.split(), "--temperature", "300")
        with (self.folder / "analysis-summary.csv").open() as file:
            means = [row["value"] for row in csv.DictReader(file) if row["quantity"] == "charge"]
        recorded = sum(float(row["charge of electrode 1 (e)"]) for row in rows) / len(rows)
        self.assertAlmostEqual(float(means[1]), recorded, delta=2e-3)

    @unittest.skipIf(PLATFORM in ("Reference", "OpenCL"), "the fast platforms are enough")
    def test_the_example_of_several_voltages_leads_to_a_curve(self) -> None:
        options = f"--platform {PLATFORM} --volts 0 4 --settle 0 --sample 0.5".split()
        self.run_program(sys.executable, EXAMPLE.with_name("water_curve.py"), *options)
        settings = {"state": self.folder / "state.xml", "boundary": "finite_field"}
        with self.assertWarns(leyden.LeydenWarning) as caught:  # one frame has no fluctuations
            runs = [
                leyden.analysis.analyze(
                    self.folder / "system.xml",
                    self.folder / f"{volts}V.xtc",
                    series=self.folder / f"{volts}V.csv",
                    **settings,
                )
                for volts in (0, 4)
            ]
        self.assertNotIn("is it the record", str([str(each.message) for each in caught.warnings]))
        table = leyden.analysis.curve(runs).capacitance
        (slope,) = table["value"][table["quantity"] == "capacitance_by_slope"]
        self.assertGreater(slope, 2 * runs[0].summary["empty_capacitance_per_area"].value)
