"""Whole programs: hosts on several ranks, and the manual's examples."""

import os
import re
import sys

import numpy as np
import pytest


@pytest.mark.parametrize("mpi", ["own", "mpi4py"])
def test_ranks_share_results_and_errors_and_none_is_left_waiting(
    mpi, launch, salt_by_eval, tmp_path
):
    if mpi == "mpi4py":
        pytest.importorskip("mpi4py")
    np.save(tmp_path / "forces.npy", salt_by_eval["forces"])
    python = [sys.executable, "-m", "mpi4py"] if mpi == "mpi4py" else [sys.executable]
    script = "tests/hosts/python/on_ranks.py"
    done = launch(*python, script, mpi, tmp_path / "forces.npy", ranks=2, check=False)
    assert done.returncode == 1 and "RuntimeError: all is checked" in done.stderr, done.stderr
    assert done.stderr.count("Traceback") == 1, done.stderr


def test_a_service_computes_for_an_unchanged_script(launch, salt_by_eval):
    script = """
import leyden
model = leyden.Model.read("config/salt.yaml")
context = leyden.Context(model, precision="double")
print(context.size, leyden.service_size(), context.evaluate(model.positions).energy)
"""
    launcher, count = os.environ["LEYDEN_MPIEXEC"].split()
    service = count, "1", os.environ["LEYDEN_PROGRAM"], "serve"
    done = launch(launcher, count, "1", sys.executable, "-c", script, ":", *service)
    expected = [1, 1, salt_by_eval["energy"]]
    assert [float(word) for word in done.stdout.split()] == pytest.approx(expected, rel=1e-12)


def test_a_script_that_leads_runs_once_on_all_ranks(launch, salt_by_eval):
    script = """
import leyden, sys
if not leyden.lead():
    sys.exit()
model = leyden.Model.read("config/salt.yaml")
context = leyden.Context(model, precision="double")
print(context.size, context.num_workers, context.evaluate(model.positions).energy)
"""
    done = launch(sys.executable, "-c", script, ranks=2)
    expected = [1, 2, salt_by_eval["energy"]]
    assert [float(word) for word in done.stdout.split()] == pytest.approx(expected, rel=1e-12)


def test_the_example_conserves_energy_as_the_plates_charge(launch):
    done = launch(sys.executable, "docs/examples/charging.py", "config/salt.yaml", "50")
    charges, energies = np.loadtxt(done.stdout.splitlines(), usecols=(2, 4), unpack=True)
    assert charges[-1] > charges[0] and np.ptp(energies) < 0.05


def test_the_manuals_code_runs(root, monkeypatch):
    monkeypatch.chdir(root)
    blocks = re.findall(r"(?s)```python\n(.*?)```", (root / "docs/python.md").read_text())
    names = {}
    for block in blocks:
        exec(block, names)
    assert len(blocks) > 1 and names["result"].forces.any()
