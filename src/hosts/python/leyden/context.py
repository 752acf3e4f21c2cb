"""A model at work on the ranks of a communicator."""

import contextlib
import weakref
from collections.abc import Callable
from typing import Any, NoReturn, Self

import numpy as np
from numpy.typing import ArrayLike

from . import _signatures as c
from ._arrays import Reals, integers, reals
from ._library import call, fetch, prepare
from ._options import Handlers, OptionValue, create_options, describe_options
from .errors import ArgumentError
from .model import FilePath, Model, electrode_index
from .ranks import Communicator, Ranks, handle_of, job
from .result import ElectrodeState, Result


def _destroy(handle: int, ranks: Ranks, handlers: Handlers) -> None:
    """Takes the handlers to keep them alive until now."""
    del job.closers[handle]
    call("context_destroy", handle)
    ranks.close()


class Context:
    """Evaluates a copy of a model. Creating it, and every method, is collective.

    Each rank gives and gets all atoms, until set_local_atoms() divides them.
    """

    __doc__ = "\n    ".join([f"{__doc__}\n    The options are:\n", *describe_options()])

    _num_changes = 0  # by which a calculator sees that its results are stale

    def __init__(
        self, model: Model, *, comm: Communicator | None = None, **options: OptionValue
    ) -> None:
        communicator = handle_of(comm)
        self._ranks = Ranks(communicator)
        self._handlers = Handlers(options.get("progress"))
        with contextlib.ExitStack() as on_failure, contextlib.ExitStack() as at_end:
            on_failure.callback(self._ranks.close)
            with self._ranks.together():
                if not isinstance(model, Model):
                    raise ArgumentError(f"{model!r} is not a Model: see Model.read()")
                chosen = create_options(options, self._handlers)
                at_end.callback(call, "options_destroy", chosen)
            self._ranks.watch(chosen)
            self._pointer: int = fetch("bridge_context_create", model._handle, chosen, communicator)
            on_failure.pop_all()
        self._close = weakref.finalize(self, _destroy, self._pointer, self._ranks, self._handlers)
        self._close.atexit = False
        # Ranks collect garbage at different times, so a context of several is held until closed.
        job.closers[self._pointer] = self._close if self.size == 1 else self.close
        self._electrodes = [electrode.name for electrode in model.electrodes]
        self._num_atoms = model.num_atoms
        self._num_groups = model.num_gyration_groups
        self._box = model.box
        self.set_local_atoms(None)

    def close(self) -> None:
        self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *details: object) -> None:
        # An exception may be this rank's alone, and closing would wait for the others.
        if kind is None or self.size == 1:
            self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Context cannot be copied or pickled: see write_checkpoint()")

    @property
    def _handle(self) -> int:
        if not self._close.alive:
            raise ArgumentError("the context is closed")
        return self._pointer

    def _collective(self, name: str, arguments: Callable[[], tuple[Any, ...]]) -> None:
        """Calls the library once every rank has found its own arguments good."""
        handle = self._handle
        with self._ranks.together():
            run = prepare(name, handle, *arguments())
        run()
        self._handlers.issue_warnings()
        self._num_changes += name != "write_checkpoint"

    def set_local_atoms(self, ids: ArrayLike | None) -> None:
        """Names this rank's atoms, in its order: each on exactly one rank, and a rank may have
        none. Call it again after atoms migrate. None goes back to all atoms on every rank."""
        handle = self._handle
        with self._ranks.together():
            # With all atoms everywhere, rank 0 speaks for the others and shares its results.
            everything = np.arange(self._num_atoms if self.rank == 0 else 0)
            owned = integers("ids", everything if ids is None else ids, None)
        call("set_local_atoms", handle, len(owned), owned)
        self._is_replicated = ids is None
        self._count = self._num_atoms if ids is None else len(owned)
        self._has_images = False
        self._handlers.issue_warnings()

    def evaluate(
        self,
        positions: ArrayLike,
        box: ArrayLike | None = None,
        *,
        images: ArrayLike | None = None,
        energy: bool = True,
        virial: bool = False,
        potentials: bool = False,
        charge_positions: bool = False,
        electrode_forces: bool = True,
        atom_energies: bool = False,
        atom_virials: bool = False,
    ) -> Result:
        """Solves for the electrodes' charges, and computes forces and what else is asked for.

        positions: nm, (n, 3), of this rank's atoms.
        box: nm, the rows a, b and c; the default is the model's.
        images: of wrapped atoms, whose unwrapped positions are positions + images @ box.
        electrode_forces: False gives zero force on electrode atoms, which saves time.
        """
        handle = self._handle
        with self._ranks.together():
            positions = reals("positions", positions, self._count, 3)
            box = self._box if box is None else reals("box", box, 3, 3)
            if images is not None:
                call("set_images", handle, integers("images", images, self._count, 3))
            elif self._has_images:
                call("set_images", handle, None)
            self._has_images = images is not None
        wishes = {
            c.FORCES: True,
            c.ENERGY: energy,
            c.VIRIAL: virial,
            c.POTENTIALS: potentials,
            c.CHARGE_POSITIONS: charge_positions,
            c.ATOM_ENERGIES: atom_energies,
            c.ATOM_VIRIALS: atom_virials,
            c.NO_ELECTRODE_FORCES: not electrode_forces,
        }
        call("evaluate", handle, box, positions, sum(flag for flag in wishes if wishes[flag]))
        terms = self._energies() if energy or virial else None
        result = Result(
            forces=self._by_atom("get_forces", 3),
            charges=self._by_atom("get_charges"),
            electrodes={
                name: ElectrodeState(*fetch("get_electrode", handle, index))
                for index, name in enumerate(self._electrodes)
            },
            field=self._array("get_field", 3),
            radii_of_gyration=tuple(
                fetch("get_radius_of_gyration", handle, group) for group in range(self._num_groups)
            ),
            energy=terms.pop("total") if terms else None,
            energy_terms=terms,
            virial=self._array("get_virial", 3, 3) if virial else None,
            potentials=self._by_atom("get_potentials") if potentials else None,
            charge_positions=self._by_atom("get_charge_positions", 3) if charge_positions else None,
            atom_energies=self._by_atom("get_atom_energies") if atom_energies else None,
            atom_virials=self._by_atom("get_atom_virials", 6) if atom_virials else None,
        )
        self._handlers.issue_warnings()
        return result

    def _energies(self) -> dict[str, float]:
        return {term: fetch("get_energy", self._handle, term) for term in c.ENUMERATIONS["term"]}

    def _array(self, getter: str, *shape: int) -> Reals:
        values = np.zeros(shape)
        call(getter, self._handle, values)
        return values

    def _by_atom(self, getter: str, *components: int) -> Reals:
        values = self._array(getter, self._count, *components)
        if self._is_replicated:
            self._ranks.broadcast(values)
        return values

    def capacitances(self) -> Reals:
        """The empty cell's capacitance matrix at the latest evaluation; times VOLT it is e/V."""
        return self._array("get_capacitances", len(self._electrodes), len(self._electrodes))

    # Controls, which hold from the next evaluation on

    def set_potential(self, electrode: int | str, potential: float) -> None:
        """kJ/mol/e: multiply volts by VOLT. Cheap enough for every step."""
        self._collective(
            "set_potential", lambda: (electrode_index(self._electrodes, electrode), potential)
        )

    def set_electrode_charge(self, electrode: int | str, charge: float) -> None:
        """For an electrode that is held at a charge, or is under a thermopotentiostat."""
        self._collective(
            "set_electrode_charge", lambda: (electrode_index(self._electrodes, electrode), charge)
        )

    def set_charges(self, ids: ArrayLike, charges: ArrayLike) -> None:
        """Changes charges outside the electrodes. Each rank names any atoms, or none."""

        def arguments() -> tuple[Any, ...]:
            atoms = integers("ids", ids, None)
            return len(atoms), atoms, reals("charges", charges, len(atoms))

        self._collective("set_charges", arguments)

    def set_parameter(self, name: str, value: float) -> None:
        """Changes a global parameter of the expressions. It compiles nothing."""
        self._collective("set_parameter", lambda: (name, value))

    def parameter(self, name: str) -> float:
        """A global parameter's present value, which a checkpoint may have set. Not collective."""
        return float(fetch("get_parameter", self._handle, name))

    def set_field(self, field: ArrayLike) -> None:
        """Sets the external field in kJ/mol/nm/e. It is cheap enough for every step."""
        self._collective("set_field", lambda: (reals("field", field, 3),))

    def set_origin(self, origin: ArrayLike) -> None:
        self._collective("set_origin", lambda: (reals("origin", origin, 3),))

    def advance(self, step: int, length: float) -> None:
        """Moves a thermopotentiostat on by one step of `length` ps, from the latest evaluation."""
        self._collective("advance", lambda: (step, length))

    def write_checkpoint(self, path: FilePath) -> None:
        self._collective("write_checkpoint", lambda: (path,))

    def read_checkpoint(self, path: FilePath) -> None:
        self._collective("read_checkpoint", lambda: (path,))

    # What the context chose and did; none of these is collective

    @property
    def rank(self) -> int:
        return self._ranks.rank

    @property
    def size(self) -> int:
        return self._ranks.size

    @property
    def num_workers(self) -> int:
        return int(call("context_num_workers", self._handle))

    @property
    def backend(self) -> str:
        return str(call("context_backend", self._handle))

    @property
    def device_name(self) -> str:
        return str(call("context_device_name", self._handle))

    @property
    def solver(self) -> str:
        return str(call("context_solver", self._handle))

    @property
    def settings(self) -> dict[str, float]:
        return {key: fetch("get_setting", self._handle, key) for key in c.ENUMERATIONS["setting"]}

    @property
    def statistics(self) -> dict[str, int]:
        keys = c.ENUMERATIONS["statistic"]
        return {key: fetch("get_statistic", self._handle, key) for key in keys}
