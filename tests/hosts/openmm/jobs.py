"""Whole jobs: a script on several ranks, and a plugin that does not fit Python's OpenMM."""

import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
LAUNCHER = "-m", "leyden.openmm"
ON_GPU = os.environ.get("LEYDEN_TEST_BACKEND") == "cuda"

Job = subprocess.CompletedProcess[str]


def start(ranks: int, *arguments: str | Path, **environment: str) -> Job:
    """One rank runs without mpirun."""
    mpirun = [*os.environ["LEYDEN_MPIEXEC"].split(), str(ranks)] if ranks > 1 else []
    return subprocess.run(
        [*mpirun, sys.executable, *arguments],
        env=os.environ | environment,
        cwd=HERE,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=300,
    )


class JobTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def lines(self, job: Job, first_word: str, status: int = 0) -> list[str]:
        self.assertEqual(job.returncode, status, job.stdout + job.stderr)
        words = (line.partition(" ") for line in job.stdout.splitlines())
        return [rest for first, _, rest in words if first == first_word]

    def assert_fails(self, job: Job, message: str) -> None:
        self.assertEqual(job.returncode, 1, job.stdout + job.stderr)
        self.assertIn(message, job.stderr)

    def script(self, text: str) -> Path:
        """Its report() writes a line in one piece, so that those of several ranks stay apart."""
        path = self.folder / "script.py"
        path.write_text(
            f"import os, sys\nsys.path.insert(0, {str(HERE)!r})\n"
            "def report(*words): os.write(1, ' '.join(map(str, ['ran', *words, '\\n'])).encode())\n"
            + text
        )
        return path


class Followers(JobTest):
    def test_the_script_runs_once_and_gets_the_bits_and_errors_of_one_rank(self) -> None:
        alone = start(1, *LAUNCHER, "job_script.py", "return")
        expected = self.lines(alone, "bits")
        self.assertEqual(len(set(expected)), 5, expected)
        self.assertRegex(expected[2], "^leyden: .*atoms? [0-9]+")
        for ranks in [2] if ON_GPU else [2, 3]:
            with self.subTest(ranks=ranks):
                job = start(ranks, *LAUNCHER, "job_script.py", "return")
                self.assertEqual(self.lines(job, "bits"), expected)
                [part], [whole] = self.lines(job, "slice"), self.lines(alone, "slice")
                self.assertLess(int(part), int(whole))

    def test_the_job_ends_with_the_scripts_status(self) -> None:
        job = start(2, *LAUNCHER, "job_script.py", "exit")
        self.assertEqual(len(self.lines(job, "bits", status=7)), 1)

    def test_an_exception_ends_the_job_and_is_shown_once(self) -> None:
        job = start(2, *LAUNCHER, "job_script.py", "raise")
        self.assert_fails(job, "OpenMMException: leyden: ")
        self.assertEqual(job.stderr.count("Traceback"), 1, job.stderr)

    def test_a_script_may_ask_for_followers_itself_and_its_children_have_none(self) -> None:
        text = """
import leyden.openmm, openmm
leyden.openmm.enable(ranks="all")
leyden.openmm.enable(precision="double")
system = openmm.System()
system.addParticle(1)
system.addForce(openmm.NonbondedForce())
system.getForce(0).addParticle(1, 1, 1)
def report_context():
    platform = openmm.Platform.getPlatformByName("Reference")
    context = openmm.Context(system, openmm.VerletIntegrator(1), platform)
    report(leyden.service_size(), leyden.openmm.is_active(context))
if os.fork() == 0:
    report_context()
    leyden.openmm.enable()
    report_context()
    sys.exit()
os.wait()
report_context()
"""
        job = start(2, self.script(text))
        self.assertEqual(self.lines(job, "ran"), ["1 False ", "1 False ", "1 True "])
        self.assertIn("OpenMM keeps the NonbondedForce: this process was forked", job.stderr)


class Replicas(JobTest):
    def test_enable_refuses_to_guess_what_several_ranks_are_for(self) -> None:
        job = start(2, "-c", "import leyden.openmm; leyden.openmm.enable()")
        self.assert_fails(job, "the script was started on 2 ranks")

    def test_ranks_that_mpi_does_not_join_are_refused(self) -> None:
        job = start(1, *LAUNCHER, self.script("report()"), SLURM_STEP_NUM_TASKS="4")
        self.assert_fails(job, "SLURM_STEP_NUM_TASKS is 4, but MPI sees one rank")

    @unittest.skipUnless(importlib.util.find_spec("mpi4py"), "needs mpi4py")
    def test_a_script_with_mpi4py_needs_ranks_of_its_own(self) -> None:
        text = """
from mpi4py import MPI
import job_script, leyden
results = MPI.COMM_WORLD.allgather(job_script.Cell().run(1))
report(len(results), len(set(results)), leyden.service_size())
"""
        self.assert_fails(start(2, *LAUNCHER, self.script(text)), "--ranks own")
        job = start(2, *LAUNCHER, "--ranks", "own", self.script(text))
        self.assertEqual(self.lines(job, "ran"), ["2 1 0 "] * 2)

    @unittest.skipUnless(importlib.util.find_spec("mpi4py"), "needs mpi4py")
    def test_each_replica_may_have_followers(self) -> None:
        text = """
from mpi4py import MPI
import job_script, leyden.openmm
world = MPI.COMM_WORLD
replica = world.Split(world.rank // 2)
leaders = world.Split(replica.rank)
leyden.openmm.enable(ranks=replica)
results = leaders.allgather(job_script.Cell().run(1))
report(len(results), len(set(results)), leyden.service_size())
"""
        job = start(3, self.script(text))
        self.assertEqual(sorted(self.lines(job, "ran")), ["2 1 0 ", "2 1 1 "])


class Releases(JobTest):
    def test_a_plugin_for_another_release_is_refused_before_it_is_loaded(self) -> None:
        package = importlib.util.find_spec("leyden")
        assert package and package.origin
        source, copy = Path(package.origin).parent, self.folder / "python/leyden"
        shutil.copytree(source, copy)
        for library in source.parents[1].glob("libleyden.so*"):
            (self.folder / library.name).symlink_to(library)
        for plugin in copy.glob("openmm/plugin-*"):
            shutil.rmtree(plugin)
        path = os.pathsep.join([str(copy.parent), os.environ.get("PYTHONPATH", "")])
        arguments = *LAUNCHER, self.script("report()")
        self.assert_fails(start(1, *arguments, PYTHONPATH=path), "was built without OpenMM")

        # To load this file would give another error.
        (copy / "openmm/plugin-8.0").mkdir()
        (copy / "openmm/plugin-8.0/libleyden_openmm.so").write_text("not a library")
        job = start(1, *arguments, PYTHONPATH=path)
        self.assert_fails(
            job, "leyden: this leyden was built for OpenMM 8.0, and Python has OpenMM"
        )
        self.assertRegex(job.stderr, r"LEYDEN_OPENMM_ROOT=\S.* pip install \.")


if __name__ == "__main__":
    import openmm

    platforms = map(openmm.Platform.getPlatform, range(openmm.Platform.getNumPlatforms()))
    if ON_GPU and "CUDA" not in [platform.getName() for platform in platforms]:
        print("skipped: OpenMM has no CUDA platform")
        sys.exit(77)
    unittest.main()
