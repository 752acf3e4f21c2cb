"""An ASE calculator, and models from Atoms, in ASE's units: angstroms, eV, e and volts."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Self

import numpy as np
from ase import Atoms, units
from ase.calculators.calculator import BaseCalculator, PropertyNotImplementedError
from ase.data import atomic_numbers, chemical_symbols
from ase.stress import full_3x3_to_voigt_6_stress

from ._cells import Unwrapper, standard_form
from ._from_atoms import EV, NM, ElectrodeGroup, make_model
from ._options import OptionValue
from ._signatures import VOLT
from .context import Context
from .errors import ArgumentError
from .model import FilePath, Model
from .ranks import Communicator
from .result import ElectrodeState

__all__ = ["ElectrodeGroup", "Leyden", "make_atoms", "make_model"]


def _numbers(model: Model) -> list[int]:
    """0, ASE's X, where the model names no element."""
    return [atomic_numbers.get(label or "X", 0) for label in model.species]


def _periodicity(model: Model) -> list[bool]:
    return [model.periodic, model.periodic, model.periodic and model.boundary != "slab"]


def make_atoms(model: Model) -> Atoms:
    """The model's starting configuration. Masses are the elements' usual ones."""
    box, positions = model.box, model.positions
    if positions is None:
        raise ArgumentError("the model has no positions")
    return Atoms(
        numbers=_numbers(model),
        positions=positions * NM,
        cell=None if box is None else box * NM,
        celldisp=model.origin * NM,
        pbc=_periodicity(model),
    )


class Leyden(BaseCalculator):
    """Nonbonded forces and electrode charges of atoms that are the model's, in its order.

    short_range: another calculator, whose energy, forces and stress are added to leyden's.
    check_elements: False accepts atoms whose elements are not those of the model's file.
    The other keywords are Context's.
    """

    implemented_properties = ["energy", "free_energy", "forces", "stress", "charges"]

    def __init__(
        self,
        model: Model | FilePath,
        *,
        short_range: BaseCalculator | None = None,
        check_elements: bool = True,
        comm: Communicator | None = None,
        **options: OptionValue,
    ) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        if not isinstance(short_range, BaseCalculator | None):
            raise ArgumentError(f"short_range must be an ASE calculator, not {short_range!r}")
        self._short_range = short_range
        if not isinstance(model, Model):
            model = Model.read(model)
        self.context = Context(model, comm=comm, **options)
        self._numbers = np.array(_numbers(model)) * check_elements
        self._periodicity = _periodicity(model)
        self._overrules_pbc = model.boundary_is_stated
        self._unwrap = Unwrapper(model)
        self._wants_stress = False
        self._num_changes = 0
        self._electrodes: dict[str, ElectrodeState] = {}

    def close(self) -> None:
        self.context.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *details: object) -> None:
        self.context.__exit__(kind, *details)

    def _check(self, atoms: Atoms) -> None:
        if len(atoms) != len(self._numbers):
            raise ArgumentError(f"there are {len(atoms)} atoms; the model has {len(self._numbers)}")
        known = (atoms.numbers != 0) & (self._numbers != 0)
        for i in np.flatnonzero(known & (atoms.numbers != self._numbers)):
            raise ArgumentError(
                f"atom {i} is {atoms.symbols[i]}, and the model's is "
                f"{chemical_symbols[self._numbers[i]]}: put the atoms in the model's order, "
                "or pass check_elements=False"
            )
        if self._short_range is not None and atoms.pbc.tolist() != self._periodicity:
            raise ArgumentError(
                f"the atoms' pbc is {atoms.pbc.tolist()}, which the short-range calculator would "
                f"follow: set atoms.pbc to the model's, {self._periodicity}"
            )
        # Many file formats cannot say that a slab is not periodic along z.
        fitting = self._periodicity, [self._periodicity[0]] * 3
        if not self._overrules_pbc and atoms.pbc.tolist() not in fitting:
            raise ArgumentError(
                f"the atoms' pbc is {atoms.pbc.tolist()}, and the model's is {self._periodicity}: "
                'set atoms.pbc, or name the boundary, as by "boundary: slab" in the run file'
            )

    def get_property(
        self, name: str, atoms: Atoms | None = None, allow_calculation: bool = True
    ) -> Any:
        if self._num_changes != self.context._num_changes:
            self._num_changes, self.results = self.context._num_changes, {}
        return super().get_property(name, atoms, allow_calculation)  # type: ignore[no-untyped-call]

    def calculate(
        self, atoms: Atoms, properties: Sequence[str] = (), system_changes: Sequence[str] = ()
    ) -> None:
        self.results = {}
        self._check(atoms)
        positions, box, rotation = atoms.positions / NM, None, np.eye(3)
        if any(self._periodicity):
            box, rotation = standard_form(atoms.cell.array / NM)
            positions = self._unwrap(positions @ rotation, box, atoms.pbc | self._periodicity)
        elif "stress" in properties:
            raise PropertyNotImplementedError("a model that is not periodic has no stress")
        # Whoever asks for the stress once will ask at every step, after the forces.
        wants_stress = self._wants_stress or "stress" in properties
        added = self._short_range_results(atoms, wants_stress)
        self._wants_stress = wants_stress  # only now, since the other calculator may have none
        result = self.context.evaluate(positions, box, virial=wants_stress)
        assert result.energy is not None
        self._electrodes = result.electrodes
        self.results = {
            "energy": result.energy / EV,
            "free_energy": result.energy / EV,
            "forces": result.forces @ rotation.T / (EV * NM),
            "charges": result.charges,
        }
        if result.virial is not None:
            stress = -rotation @ result.virial @ rotation.T / (EV * atoms.get_volume())
            self.results["stress"] = full_3x3_to_voigt_6_stress(stress)
        for name, value in added.items():
            self.results[name] += value

    def _short_range_results(self, atoms: Atoms, wants_stress: bool) -> dict[str, Any]:
        other = self._short_range
        if other is None:
            return {}
        # Derivatives come first, because a calculator finds the energy on its way to them.
        names = ["stress"] * wants_stress + ["forces", "energy"]
        results = {name: other.get_property(name, atoms) for name in names}
        results["free_energy"] = results["energy"]
        with suppress(PropertyNotImplementedError):
            results["free_energy"] = other.get_property("free_energy", atoms)
        if wants_stress and np.shape(results["stress"]) == (3, 3):
            results["stress"] = full_3x3_to_voigt_6_stress(results["stress"])
        return results

    def get_electrodes(self, atoms: Atoms | None = None) -> dict[str, ElectrodeState]:
        """Each electrode's `charge` and `volts`, by name. The default is the latest atoms."""
        if atoms is None and self.atoms is None:
            raise ArgumentError("nothing has been calculated yet: pass the atoms")
        self.get_property("energy", atoms)
        return dict(self._electrodes)

    def set_potential(self, electrode: int | str, volts: float) -> None:
        self.context.set_potential(electrode, volts * VOLT)
        self.results = {}

    def set_electrode_charge(self, electrode: int | str, charge: float) -> None:
        self.context.set_electrode_charge(electrode, charge)
        self.results = {}

    def advance(self, step: int, timestep: float) -> None:
        """Moves a thermopotentiostat on by one step, whose length is in ASE's unit of time."""
        self.context.advance(step, timestep / (1000 * units.fs))
        self.results = {}

    def read_checkpoint(self, path: FilePath) -> None:
        self.context.read_checkpoint(path)
        self.results = {}

    def write_checkpoint(self, path: FilePath) -> None:
        self.context.write_checkpoint(path)
