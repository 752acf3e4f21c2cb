"""Starts and ends MPI, with or without mpi4py, and keeps the ranks of a context in step."""

import atexit
import contextlib
import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Protocol

from ._arrays import Reals
from ._library import call, fetch
from .errors import ArgumentError, CommunicationError

if TYPE_CHECKING:
    from mpi4py import MPI


class Communicator(Protocol):
    """What leyden needs of an mpi4py communicator."""

    def py2f(self) -> int: ...


class _Job:
    """This process's MPI. A communicator is its Fortran handle."""

    def __init__(self) -> None:
        self.world: int | None = None
        self.hosts: int | None = None
        self.size = 1
        self.owns_mpi = False
        self.closers: dict[int, Callable[[], None]] = {}  # of open contexts, oldest first

    def start(self) -> int:
        """Gives the default communicator."""
        if self.world is None:
            self.owns_mpi, self.world, self.size = fetch("bridge_start_mpi")
            atexit.register(self.end)
            if self.owns_mpi:  # then nobody has used the world yet
                self.hosts = fetch("bridge_join")
        return self.world if self.hosts is None else self.hosts

    def end(self) -> None:
        if call("bridge_rank_is_lost"):
            sys.stdout.flush()
            sys.stderr.flush()
            call("bridge_stop_mpi")
        # After an uncaught exception the other ranks may be waiting in any call. To leave without
        # MPI_Finalize() has the launcher end them.
        if self.size > 1 and hasattr(sys, "last_value"):
            return
        for close in reversed(list(self.closers.values())):
            close()
        if self.owns_mpi:
            call("bridge_stop_mpi")


job = _Job()


def handle_of(comm: Communicator | None) -> int:
    if comm is None:
        return job.start()
    if not hasattr(comm, "py2f"):
        raise ArgumentError(f"{comm!r} is not an mpi4py communicator")
    _require_shared_mpi()
    job.start()
    return comm.py2f()


def _require_shared_mpi() -> None:
    if not call("bridge_mpi_is_running"):
        raise CommunicationError(
            "the MPI library that leyden was built with is not running: "
            "mpi4py uses another one, has not started it, or has ended it"
        )


def join() -> "MPI.Intracomm":
    """Gives a host on mpi4py its own ranks, in a job that may also hold `leyden serve`.

    Collective over the world, before any other use of it. Contexts then default to these ranks.
    """
    from mpi4py import MPI

    _require_shared_mpi()
    job.start()
    if job.hosts is None:
        job.hosts = fetch("bridge_join")
    return MPI.Intracomm(MPI.Comm.f2py(job.hosts))


def connect(hosts: Communicator, timeout: float = 60) -> None:
    """In place of join(), for a host that has itself split the world once. Collective."""
    handle = handle_of(hosts)
    call("bridge_connect", handle, timeout)
    job.hosts = handle


def lead(comm: Communicator | None = None) -> bool:
    """Lets a serial script compute on all its ranks, or on those of `comm`. Collective.

    Rank 0 gets True at once, and its contexts then default to itself alone. The other ranks work
    for those contexts, and get False when rank 0 has ended.
    """
    is_leader = fetch("bridge_lead", handle_of(comm))
    job.hosts = call("bridge_comm_self")
    if job.size == 1 + service_size():  # then no rank waits for anything but this one's end
        job.size = 1
    return bool(is_leader)


def disconnect() -> None:
    """Ends the service or the followers, if there are any, before MPI ends."""
    call("disconnect")


def service_size() -> int:
    """The ranks of the service, or the followers, that compute for this host; else 0."""
    return int(call("service_size"))


class Ranks:
    """A private copy of a communicator."""

    def __init__(self, comm: int) -> None:
        self.rank: int
        self.size: int
        self._handle, self.rank, self.size = fetch("bridge_open_ranks", comm)

    def close(self) -> None:
        call("bridge_close_ranks", self._handle)

    def watch(self, options: int) -> None:
        """Puts what follows under the timeout of these options."""
        call("bridge_watch", self._handle, options)

    @contextlib.contextmanager
    def together(self) -> Iterator[None]:
        """Raises on every rank the ArgumentError of any, so that none is left waiting."""
        status = 0
        try:
            yield
        except ArgumentError as error:
            status = 1
            with contextlib.suppress(ArgumentError):
                call("bridge_fail", status, str(error))
        call("bridge_agree", self._handle, status)

    def broadcast(self, values: Reals) -> None:
        call("bridge_broadcast", self._handle, values, values.size)
