"""Settles what the ranks of a job do: work for one run of the script, or each run it."""

import os
import sys
from typing import Any, Literal

from ..errors import ArgumentError, CommunicationError
from ..ranks import Communicator, job, lead, service_size
from . import _plugin

Ranks = Literal["all", "own"] | Communicator

# How many processes Open MPI's mpirun, MPICH's and srun say that they have started.
_LAUNCHER_COUNTS = "OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"

_settled: Ranks | None = None


class _MpiRefusal:
    """An import hook. A script's own MPI calls would wait for ever for ranks that only follow."""

    def find_spec(self, name: str, *_: Any) -> None:
        if name == "mpi4py.MPI":
            raise ImportError(
                "this script runs only on rank 0, and the other ranks work for leyden. To run it "
                "on each rank, use `python -m leyden.openmm --ranks own` or enable(ranks='own')"
            )


def _check_launcher() -> None:
    """Processes that MPI does not join would all run the script, and write the same files."""
    for variable in _LAUNCHER_COUNTS:
        if job.size == 1 and os.environ.get(variable, "1") != "1":
            raise CommunicationError(
                f"{variable} is {os.environ[variable]}, but MPI sees one rank. Use the mpirun of "
                "the MPI that leyden was built with, or `srun --mpi=pmix`. If each process is "
                "meant to run the script, give `--ranks own` or enable(ranks='own')"
            )


def _lead_or_exit(comm: Communicator | None) -> None:
    if not lead(comm):
        sys.exit()
    if service_size() > 0:
        os.register_at_fork(after_in_child=lambda: _plugin.call("leave_job"))
        if comm is None:
            sys.meta_path.insert(0, _MpiRefusal())


def settle(ranks: Ranks | None) -> None:
    """Collective the first time. A rank that follows another exits when that one has ended."""
    global _settled
    if _settled is not None:
        if ranks is not None and ranks != _settled and job.size + service_size() > 1:
            raise ArgumentError(f"ranks is already {_settled!r}, and cannot become {ranks!r}")
        return
    num_ranks = job.size - service_size()
    if ranks is None and num_ranks > 1:
        raise ArgumentError(
            f"the script was started on {num_ranks} ranks. To run it once, on all their GPUs, use "
            "`python -m leyden.openmm` or enable(ranks='all'). For a replica on each rank, use "
            "enable(ranks='own')"
        )
    if ranks is None or ranks == "all":
        _check_launcher()
        _lead_or_exit(None)
    elif not isinstance(ranks, str):
        _lead_or_exit(ranks)
    elif ranks != "own":
        raise ArgumentError(f"ranks is {ranks!r}: use 'all', 'own' or an mpi4py communicator")
    _settled = ranks or "all"
