"""What is simulated. Units are nm, kJ/mol, e and ps, and atoms have ids from 0."""

import ctypes
import os
import weakref
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NoReturn, Self, TypedDict, Unpack, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Integers, Reals, copy_of, integers, reals
from ._library import call, fetch, texts
from ._signatures import PAIR_COULOMB, PAIR_LENNARD_JONES
from .errors import ArgumentError, ModelError, warn
from .expression import Expression

FilePath = str | os.PathLike[str]
Boundary = Literal["periodic", "slab", "finite_field"]


class Settings(TypedDict, total=False):
    """Each key is a function leyden_model_set_<key> of leyden.h, which has its meaning."""

    periodic: bool
    boundary: Boundary
    boundary_at_origin: bool
    slab_vacuum: float
    tolerance: float
    dielectric: float
    mixing: Literal["arithmetic", "geometric"]
    lennard_jones_cutoff: float
    lennard_jones_shift: bool
    switching_distance: float
    dispersion_correction: bool
    periodic_exceptions: bool
    moving_electrodes: bool


@dataclass(frozen=True, eq=False)
class Electrode:
    name: str
    atoms: Integers
    gaussian_width: float
    charge_is_fixed: bool


def electrode_index(names: Sequence[str], electrode: int | str) -> int:
    if not isinstance(electrode, str):
        return electrode
    if electrode not in names:
        raise ArgumentError(f"there is no electrode {electrode!r} among {list(names)}")
    return names.index(electrode)


class Model:
    """Atoms, their pair law and their electrodes. A new model's atoms do not interact."""

    _species: tuple[str, ...] = ()  # of a model from ASE's Atoms; the library keeps a file's

    def __init__(self, num_atoms: int, **settings: Unpack[Settings]) -> None:
        self._own(fetch("model_create", num_atoms))
        self.configure(**settings)

    def _own(self, handle: int) -> Self:
        self._handle = handle
        weakref.finalize(self, call, "model_destroy", handle)
        return self

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Model cannot be copied or pickled: read or build it again")

    def __repr__(self) -> str:
        return f"<leyden.Model of {self.num_atoms} atoms, electrodes {self._electrode_names()}>"

    @classmethod
    def read(cls, path: FilePath, state: FilePath | None = None) -> Self:
        """Reads a YAML run file, or an OpenMM System and the State that has its configuration."""
        model = cls.__new__(cls)._own(fetch("model_read", path))
        if state is not None:
            call("model_read_state", model._handle, state)
        for message in texts("model_warning", model._handle):
            warn(message)
        return model

    def replicate(self, counts: ArrayLike) -> Self:
        """A model of counts[0] x counts[1] x counts[2] copies of this one."""
        handle = fetch("model_replicate", self._handle, integers("counts", counts, 3))
        copies = type(self).__new__(type(self))._own(handle)
        copies._species = self._species * (copies.num_atoms // self.num_atoms)
        return copies

    def configure(self, **settings: Unpack[Settings]) -> None:
        for key, value in settings.items():
            if key not in Settings.__annotations__:
                known = ", ".join(Settings.__annotations__)
                raise ArgumentError(f"there is no setting {key!r}: use {known}")
            call(f"model_set_{key}", self._handle, value)

    # The pair law

    def set_method(
        self, method: Literal["none", "no_cutoff", "reaction_field", "pme"], cutoff: float = 0
    ) -> None:
        call("model_set_method", self._handle, method, cutoff)

    def set_pme_parameters(self, splitting: float, grid: ArrayLike) -> None:
        """Fixes the splitting (1/nm) and the grid, in place of a tolerance."""
        call("model_set_pme_parameters", self._handle, splitting, integers("grid", grid, 3))

    def set_charges(self, charges: ArrayLike) -> None:
        call("model_set_charges", self._handle, reals("charges", charges, self.num_atoms))

    def set_lennard_jones(
        self, sigmas: ArrayLike, epsilons: ArrayLike, *, types: ArrayLike | None = None
    ) -> None:
        """One value for each atom; or, with each atom's type from 0, a table of pairs of types."""
        if types is None:
            sigmas = reals("sigmas", sigmas, self.num_atoms)
            epsilons = reals("epsilons", epsilons, self.num_atoms)
            call("model_set_lennard_jones", self._handle, sigmas, epsilons)
            return
        count = len(reals("sigmas", sigmas, None, None))
        tables = reals("sigmas", sigmas, count, count), reals("epsilons", epsilons, count, count)
        types = integers("types", types, self.num_atoms)
        call("model_set_pair_table", self._handle, count, types, *tables)

    def add_exclusions(self, pairs: ArrayLike) -> None:
        """Removes the interaction of each pair of atoms in an (n, 2) array."""
        for pair in integers("pairs", pairs, None, 2).tolist():
            call("model_add_exclusion", self._handle, *pair)

    def add_scaled_pairs(self, pairs: ArrayLike, *, coulomb: float, lennard_jones: float) -> None:
        """Gives each pair in an (n, 2) array its own terms without a cutoff, times a weight."""
        for pair in integers("pairs", pairs, None, 2).tolist():
            call("model_add_scaled_pair", self._handle, *pair, coulomb, lennard_jones)

    def add_exception(
        self,
        first: int,
        second: int,
        *,
        charge_product: float | None = None,
        sigma: float | None = None,
        epsilon: float | None = None,
    ) -> None:
        """Replaces the parts of a pair's interaction that are given, and leaves the other."""
        if (sigma is None) != (epsilon is None):
            raise ArgumentError("an exception needs both sigma and epsilon, or neither")
        parts = PAIR_COULOMB * (charge_product is not None)
        parts |= PAIR_LENNARD_JONES * (sigma is not None)
        values = charge_product or 0, sigma or 0, epsilon or 0
        call("model_add_exception", self._handle, first, second, parts, *values)

    def add_virtual_site(self, site: int, parents: ArrayLike, weights: ArrayLike) -> None:
        parents = integers("parents", parents, None)
        weights = reals("weights", weights, len(parents))
        call("model_add_virtual_site", self._handle, site, len(parents), parents, weights)

    def add_out_of_plane_site(self, site: int, parents: ArrayLike, weights: ArrayLike) -> None:
        """As OpenMM's OutOfPlaneSite: the weights are its weight12, weight13 and weightCross."""
        arrays = integers("parents", parents, 3), reals("weights", weights, 3)
        call("model_add_out_of_plane_site", self._handle, site, *arrays)

    def add_local_site(
        self, site: int, parents: ArrayLike, weights: ArrayLike, offset: ArrayLike
    ) -> None:
        """As OpenMM's LocalCoordinatesSite: the rows of weights are for the origin, x and y."""
        parents = integers("parents", parents, None)
        rows = reals("weights", weights, 3, len(parents))
        offset = reals("offset", offset, 3)
        call("model_add_local_site", self._handle, site, len(parents), parents, *rows, offset)

    def add_four_site_waters(self, molecules: ArrayLike, weight: float) -> None:
        """Each row is (O, H1, H2). O's charge moves to O + weight (H1 - O) + weight (H2 - O)."""
        for molecule in integers("molecules", molecules, None, 3).tolist():
            call("model_add_four_site_water", self._handle, *molecule, weight)

    def set_external_field(self, field: ArrayLike) -> None:
        """kJ/mol/nm/e."""
        call("model_set_external_field", self._handle, reals("field", field, 3))

    def set_wall(self, atoms: ArrayLike) -> None:
        """Uncharged atoms that interact neither with each other nor with electrode atoms."""
        atoms = integers("atoms", atoms, None)
        call("model_set_wall", self._handle, len(atoms), atoms)

    def add_gyration_group(self, atoms: ArrayLike, strength: float = 0) -> None:
        """Adds the energy strength * Rg; a strength of 0 only measures Rg."""
        atoms = integers("atoms", atoms, None)
        call("model_add_gyration_group", self._handle, len(atoms), atoms, strength)

    # Expressions, whose names are looked up when a context is created

    def add_pair_expression(self, energy: str) -> Expression:
        """Adds an energy for each pair, in the syntax of OpenMM's CustomNonbondedForce."""
        call("model_add_pair_expression", self._handle, energy)
        return Expression(self, self.num_expressions - 1)

    def add_gyration_expression(self, energy: str, radii: Mapping[str, int]) -> Expression:
        """Adds a function of radii of gyration; radii has the gyration group of each name."""
        groups = integers("radii", list(radii.values()), None)
        call("model_add_gyration_expression", self._handle, energy, len(radii), list(radii), groups)
        return Expression(self, self.num_expressions - 1)

    def set_parameter(self, name: str, value: float) -> None:
        """Defines a global parameter for all expressions, or changes its value."""
        call("model_set_parameter", self._handle, name, value)

    def add_expression_weights(self, pairs: ArrayLike, weight: float) -> None:
        """Weighs the expressions of each pair in an (n, 2) array; 0 excludes them."""
        for pair in integers("pairs", pairs, None, 2).tolist():
            call("model_add_expression_weight", self._handle, *pair, weight)

    @property
    def num_expressions(self) -> int:
        return int(call("model_num_expressions", self._handle))

    @property
    def parameters(self) -> dict[str, float]:
        """A copy of the global parameters."""
        names = texts("model_parameter_name", self._handle)
        return {name: call("model_parameter", self._handle, i) for i, name in enumerate(names)}

    # Electrodes

    def add_electrode(
        self,
        name: str,
        atoms: ArrayLike,
        *,
        gaussian_width: float,
        potential: float = 0,
        thomas_fermi_scale: float = 0,
    ) -> None:
        """The potential is in kJ/mol/e: multiply volts by VOLT."""
        if name in self._electrode_names():
            raise ModelError(f"there already is an electrode {name!r}")
        atoms = integers("atoms", atoms, None)
        values = potential, gaussian_width, thomas_fermi_scale
        call("model_add_electrode", self._handle, name, len(atoms), atoms, *values)

    def fix_electrode_charge(self, electrode: int | str, charge: float) -> None:
        """Holds an electrode at a charge, and leaves its potential to be solved for."""
        index = electrode_index(self._electrode_names(), electrode)
        call("model_fix_electrode_charge", self._handle, index, charge)

    def fix_total_charge(self, charge: float) -> None:
        """Holds the charge of the whole cell. The default holds 0."""
        call("model_fix_total_charge", self._handle, charge)

    def fix_electrode_total(self, charge: float) -> None:
        """Holds the sum of the electrodes' own charges, whatever the electrolyte's is."""
        call("model_fix_electrode_total", self._handle, charge)

    def free_total_charge(self) -> None:
        call("model_free_total_charge", self._handle)

    def set_hardness(self, hardnesses: ArrayLike) -> None:
        """kJ/mol/e^2, one for each atom; ignored in the electrolyte."""
        call("model_set_hardness", self._handle, reals("hardnesses", hardnesses, self.num_atoms))

    def set_gaussian_widths(self, widths: ArrayLike) -> None:
        """nm, one for each atom, in place of its electrode's; ignored in the electrolyte."""
        call("model_set_gaussian_widths", self._handle, reals("widths", widths, self.num_atoms))

    def set_thomas_fermi_scales(self, scales: ArrayLike) -> None:
        """1/nm, one for each atom, in place of its electrode's; ignored in the electrolyte."""
        call("model_set_thomas_fermi_scales", self._handle, reals("scales", scales, self.num_atoms))

    def set_thermopotentiostat(self, temperature: float, time_constant: float, seed: int) -> None:
        """K and ps. Context.advance() moves it on."""
        call("model_set_thermopotentiostat", self._handle, temperature, time_constant, seed)

    def _electrode_names(self) -> list[str]:
        return list(texts("model_electrode_name", self._handle))

    @property
    def electrodes(self) -> tuple[Electrode, ...]:
        found = []
        for index, name in enumerate(self._electrode_names()):
            count = ctypes.c_int()
            atoms = call("model_electrode_atoms", self._handle, index, count)
            width = call("model_electrode_width", self._handle, index)
            is_fixed = call("model_electrode_charge_is_fixed", self._handle, index)
            found.append(Electrode(name, copy_of(atoms, count.value), width, bool(is_fixed)))
        return tuple(found)

    # The starting configuration, which evaluations do not use

    @property
    def box(self) -> Reals | None:
        """The rows are the vectors a, b and c, with a along x and b in the xy plane."""
        pointer = call("model_box", self._handle)
        return copy_of(pointer, 3, 3) if pointer else None

    @box.setter
    def box(self, box: ArrayLike) -> None:
        call("model_set_configuration", self._handle, reals("box", box, 3, 3), None)

    @property
    def positions(self) -> Reals | None:
        pointer = call("model_positions", self._handle)
        return copy_of(pointer, self.num_atoms, 3) if pointer else None

    @positions.setter
    def positions(self, positions: ArrayLike) -> None:
        positions = reals("positions", positions, self.num_atoms, 3)
        call("model_set_configuration", self._handle, None, positions)

    @property
    def origin(self) -> Reals:
        """The box's lower corner, which places a finite field's boundary if the atoms cannot."""
        pointer = call("model_origin", self._handle)
        return copy_of(pointer, 3) if pointer else np.zeros(3)

    @origin.setter
    def origin(self, origin: ArrayLike) -> None:
        call("model_set_origin", self._handle, reals("origin", origin, 3))

    # Queries

    @property
    def num_atoms(self) -> int:
        return int(call("model_num_atoms", self._handle))

    @property
    def num_gyration_groups(self) -> int:
        return int(call("model_num_gyration_groups", self._handle))

    @property
    def periodic(self) -> bool:
        return bool(call("model_is_periodic", self._handle))

    @property
    def boundary(self) -> Boundary:
        return cast(Boundary, call("model_boundary", self._handle))

    @property
    def boundary_is_ambiguous(self) -> bool:
        """Whether it is an OpenMM System at 0 V, which may or may not be a finite field."""
        return bool(call("model_boundary_is_ambiguous", self._handle))

    @property
    def boundary_is_stated(self) -> bool:
        """Whether the boundary was named, as by a run file's key, and so overrules any pbc."""
        return bool(call("model_boundary_is_stated", self._handle))

    @property
    def sources(self) -> tuple[str, ...]:
        """The paths of the model's file, and of a run file's structure."""
        return texts("model_source", self._handle)

    @property
    def axes(self) -> Reals | None:
        """If the structure was turned, `forces @ axes` are the forces in its file's coordinates."""
        pointer = call("model_axes", self._handle)
        return copy_of(pointer, 3, 3) if pointer else None

    @property
    def species(self) -> tuple[str | None, ...]:
        """Each atom's element or type label, if its file or its Atoms gave or implied one."""
        if self._species:
            return self._species
        return tuple(call("model_species", self._handle, i) for i in range(self.num_atoms))

    @property
    def file_ids(self) -> NDArray[np.int64]:
        """What the model's file calls each atom: a LAMMPS id, or else its index."""
        ids = [call("model_file_id", self._handle, i) for i in range(self.num_atoms)]
        return np.array(ids, np.int64)

    @property
    def host_forces(self) -> tuple[str, ...]:
        """The kinds of force in the model's file that leyden leaves to the host."""
        return texts("model_host_force", self._handle)
