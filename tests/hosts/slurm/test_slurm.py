"""Submits each job script to the Slurm of with_cluster: two nodes of four cores and two GPUs."""

import csv
import gzip
import json
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest

ROOT = Path(__file__).parents[3]
SUBMIT = ROOT / "slurm/submit"
LEYDEN, PLUGINS, LMP = os.environ["LEYDEN"], os.environ["PLUGINS"], Path(os.environ["LMP"])
PACKAGE = Path(LEYDEN).parent / "python"
SALT_ATOMS = 352

needs_lammps = pytest.mark.skipif(not LMP.is_file(), reason="no lmp: set LEYDEN_LAMMPS_ROOT")


def run(*command):
    return subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120
    )


def succeed(*command):
    done = run(*command)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wait_until(condition):
    deadline = time.monotonic() + 240
    while not condition():
        assert time.monotonic() < deadline, [path.read_text() for path in Path().glob("*.out")]
        time.sleep(0.2)


class Job:
    def __init__(self, *arguments):
        self.id = succeed(SUBMIT, "--parsable", *arguments).strip()

    def field(self, name):
        return re.search(rf"\b{name}=(.*)", succeed("scontrol", "show", "job", self.id))[1]

    def output(self):
        path = Path(self.field("StdOut"))
        return path.read_text() if path.exists() else ""

    def has_ended(self):
        return not succeed("squeue", "--noheader", "--jobs", self.id)

    def ends_as(self, state):
        wait_until(self.has_ended)
        assert self.field("JobState").split()[0] == state, self.output()
        return self


def set_site(text):
    with open(os.environ["LEYDEN_SITE"], "a") as site:
        print(text, file=site)


def use_as_leyden(commands):
    path = Path("wrapper").absolute()
    path.write_text(f'#!/bin/sh\n{commands}\nexec "{LEYDEN}" "$@"\n')
    path.chmod(0o755)
    set_site(f'leyden="{path}"')


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """A copy of config/lammps whose path has a space, with the site's settings."""
    shutil.copytree(ROOT / "config", tmp_path / "my runs")
    monkeypatch.chdir(tmp_path / "my runs/lammps")
    monkeypatch.setenv("LEYDEN_SITE", str(tmp_path / "site.sh"))
    monkeypatch.delenv("LAMMPS_PLUGIN_PATH", raising=False)
    set_site(f'leyden="{LEYDEN}" lmp="{LMP}" plugins="{PLUGINS}"')
    set_site("gpus_per_node=2 cores_per_gpu=2 backend=cpu")
    yield
    succeed("scancel", "--partition=main")


def read_json(path):
    return json.loads(Path(path).read_text())


def test_two_nodes_give_the_bits_of_one_rank():
    use_as_leyden(
        'echo "rank $SLURM_PROCID $SLURMD_NODENAME $CUDA_VISIBLE_DEVICES $OMP_NUM_THREADS"'
    )
    job = Job("eval", "4", "../salt.yaml", "--output", "on four.json")
    succeed(LEYDEN, "eval", "../salt.yaml", "--backend", "cpu", "--output", "one.json")
    places = sorted(re.findall("^rank (.*)", job.ends_as("COMPLETED").output(), re.M))
    assert places == ["0 n1 0,1 2", "1 n1 0,1 2", "2 n2 0,1 2", "3 n2 0,1 2"]
    one, four = read_json("one.json"), read_json("on four.json")
    assert four["ranks"] == 4
    for key in "energy", "forces", "charges":
        assert four[key] == one[key]


@pytest.mark.skipif(not any(PACKAGE.glob("leyden/openmm/plugin-*")), reason="no OpenMM plugin")
def test_an_openmm_script_runs_once_on_two_nodes_and_gives_the_job_its_status():
    pytest.importorskip("openmm")
    set_site(f'python="{sys.executable}"; export PYTHONPATH="{PACKAGE}" PYTHONDONTWRITEBYTECODE=1')
    job = Job("openmm", "4", ROOT / "tests/hosts/openmm/job_script.py", "exit").ends_as("FAILED")
    assert job.field("ExitCode").split()[0] == "7:0"
    assert len(re.findall("^bits ", job.output(), re.M)) == 1


def test_one_failed_rank_ends_the_job():
    use_as_leyden('[ "$SLURM_PROCID" = 3 ] && exit 7; exec sleep 1000')
    assert "task 3: Exited with exit code 7" in Job("eval", "4", "x").ends_as("FAILED").output()


def sweep(name, gpus, *arguments, state="COMPLETED"):
    job = Job(
        name, gpus, "../salt.yaml", "--seconds", "0", "--trajectory", "still.dump", *arguments
    )
    results = Path(f"{name}-{job.ends_as(state).id}")
    runs = [read_json(path) for path in sorted(results.glob("*.json"))]
    with open(results / "scaling.csv") as table:
        assert len(list(csv.DictReader(table))) == len(runs)
    assert ElementTree.parse(results / "scaling.svg").getroot().tag.endswith("svg")
    return job, runs


@pytest.fixture
def still_frames():
    """Two frames, which bench plays much sooner than its own 200."""
    frames = gzip.decompress(Path("../salt.dump.gz").read_bytes()).split(b"ITEM: TIMESTEP")
    Path("still.dump").write_bytes(b"ITEM: TIMESTEP".join(frames[:2] + frames[1:2]))


def test_a_strong_sweep_computes_the_same_on_each_count(still_frames):
    _, runs = sweep("strong", "4")
    assert [run["ranks"] for run in runs] == [1, 2, 4]
    assert all(run["forces"] == runs[0]["forces"] for run in runs)


def test_a_weak_sweep_gives_each_rank_a_copy(still_frames):
    _, runs = sweep("weak", "4", "--replicate", "1x2x1")
    assert [(run["ranks"], run["atoms"]) for run in runs] == [
        (ranks, 2 * ranks * SALT_ATOMS) for ranks in (1, 2, 4)
    ]


def check_job() -> Job:
    return Job("check", "2", "../salt.yaml", "--trajectory", "still.dump")


@pytest.mark.usefixtures("still_frames")
def test_the_check_compares_bits_and_projections() -> None:
    job = check_job().ends_as("COMPLETED")
    assert "all counts of GPUs give the same bits" in job.output()
    with open(f"check-{job.id}/scaling.csv") as table:
        rows = {(row["kind"], row["workers"]) for row in csv.DictReader(table)}
    assert rows >= {("measured", "2"), ("projected", "2")}


@pytest.mark.usefixtures("still_frames")
def test_the_check_names_a_count_whose_bits_differ() -> None:
    use_as_leyden('[ "$SLURM_STEP_NUM_TASKS" = 2 ] && set -- "$@" --tolerance 1e-3')
    assert "do not give the bits of one: 2\n" in check_job().ends_as("FAILED").output()


def test_a_sweep_keeps_the_counts_that_work(still_frames):
    use_as_leyden('[ "$1 $SLURM_STEP_NUM_TASKS" = "bench 1" ] && exit 1')
    job, runs = sweep("strong", "4", state="FAILED")
    assert [run["ranks"] for run in runs] == [2, 4]
    assert "bench failed on these counts of GPUs: 1\n" in job.output()


def test_the_service_has_the_last_of_each_gpus_cores():
    use_as_leyden('echo "rank $SLURM_PROCID $SLURMD_NODENAME $1 $CUDA_VISIBLE_DEVICES"; exit')
    set_site("lmp=$leyden")
    output = Job("lammps-service", "4", "-in", "none").ends_as("COMPLETED").output()
    assert sorted(re.findall("^rank (.*)", output, re.M)) == [
        f"{rank} n{1 + rank // 4} {'serve' if rank % 2 else '-m'} 0,1" for rank in range(8)
    ]


def thermo_rows(output):
    table = re.search(r"^ +Step .*?\n(.*?)^Loop time", output, re.M | re.S)[1]
    return [[float(word) for word in row.split()] for row in re.findall(r"^ +\d.*", table, re.M)]


@needs_lammps
@pytest.mark.parametrize("name", ["lammps", "lammps-service"])
def test_lammps_stops_at_the_warning_and_the_next_job_goes_on(name):
    # Under Slurm 22.05, Open MPI 5 fails to start a third rank on one of these nodes.
    set_site("gpus_per_node=1")
    if name == "lammps-service":  # one job needs one MPI, and LAMMPS may bring its own
        use_as_leyden(f'export LD_PRELOAD="{next(LMP.parents[1].glob("lib/libmpi.so.*"), "")}"')
    Path("salt_in_parts.in").rename("it's $input")
    script = ["-in", "it's $input", "-nocite"]

    # Slurm looks at time limits only twice a minute, so its signal is sent by hand.
    first = Job(name, "2", *script, "-log", "first.log")
    wait_until(lambda: Path("first.log").exists() or first.has_ended())
    run("scancel", "--batch", "--signal=USR1", first.id)
    output = first.ends_as("COMPLETED").output()
    assert "352 atoms on 2 workers" in output
    assert not list(Path().glob("leyden-*.stop"))
    stopped = thermo_rows(output)[-1]

    steps = ["-var", "steps", str(int(stopped[0]) + 5)]
    rows = thermo_rows(Job(name, "1", *script, *steps).ends_as("COMPLETED").output())
    assert rows[0] == pytest.approx(stopped, rel=1e-4)
    assert rows[-1][0] == stopped[0] + 5

    # One run without Slurm follows the same trajectory.
    Path("salt.lammps").unlink()
    alone = succeed(
        "env", f"LAMMPS_PLUGIN_PATH={PLUGINS}", "OMP_NUM_THREADS=1", LMP, *script, *steps
    )
    assert rows[-1] == pytest.approx(thermo_rows(alone)[-1], rel=1e-3)


@pytest.mark.parametrize(
    ("site", "arguments", "message"),
    [
        ("", ["evaluate", "1", "x"], 'no job "evaluate"'),
        ("", ["--time", "5", "eval", "1", "x"], "--name=value"),
        ("", ["eval", "0", "x"], 'positive count, not "0"'),
        ("", ["eval", "3", "x"], "do not fill whole nodes of 2"),
        ("", ["eval", "1"], "usage:"),
        ("leyden=./none", ["eval", "1", "x"], "./none is missing"),
        ("lmp=./none", ["lammps", "1", "x"], "./none is missing"),
        ("cores_per_gpu=1", ["lammps-service", "1", "x"], "leaves LAMMPS no core"),
    ],
)
def test_a_wrong_request_is_not_queued(site, arguments, message):
    set_site(site)
    done = run(SUBMIT, *arguments)
    assert done.returncode != 0 and message in done.stderr
    assert "Submitted" not in done.stdout
