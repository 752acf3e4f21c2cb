"""Builds a model from ASE's Atoms, in ASE's units: angstroms, eV, e and volts."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Literal, TypeVar, get_args

import numpy as np
from ase import Atoms
from numpy.typing import ArrayLike

from ._arrays import Integers, Reals, integers, reals
from ._cells import standard_form
from ._signatures import VOLT
from .errors import ArgumentError, Error
from .model import Boundary, Model

NM = 10.0  # angstroms
EV = VOLT  # kJ/mol

Mixing = Literal["arithmetic", "geometric"]
Value = TypeVar("Value")


@dataclass(frozen=True, eq=False)
class ElectrodeGroup:
    """An electrode for make_model, with either eta or width, and either volts or charge."""

    atoms: ArrayLike
    """Indices from 0, a boolean for each atom, or an element's symbol."""
    _: KW_ONLY
    eta: float | None = None
    """1/angstrom: an atom's charge density goes as exp(-eta^2 r^2)."""
    width: float | None = None
    """Angstroms: 1/eta."""
    volts: float | None = None
    charge: float | None = None
    """e, of the whole electrode."""


def make_model(
    atoms: Atoms,
    *,
    cutoff: float | None = None,
    charges: Mapping[str, float] | ArrayLike | None = None,
    electrodes: Mapping[str, ElectrodeGroup] | None = None,
    lennard_jones: Mapping[str, Mapping[str, float]] | None = None,
    mixing: Mixing | None = None,
    boundary: Boundary | Literal["open"] | None = None,
    tolerance: float | None = None,
) -> Model:
    """A model of these atoms, whose own methods then work in leyden's units.

    cutoff: angstroms, of PME's real-space part and of Lennard-Jones; an open boundary has none.
    charges: e, by element or by atom. The default is the atoms' initial charges.
    electrodes: by name.
    lennard_jones: "sigma" in angstroms and "epsilon" in eV, by element. The default is none.
    mixing: of sigma; needed if the sigmas differ.
    boundary: overrules the atoms' pbc.
    tolerance: PME's accuracy, as in a run file.
    """
    model = Model(len(atoms))
    model._species = tuple(atoms.get_chemical_symbols())
    _set_space(model, atoms, boundary or _implied_boundary(atoms), cutoff)
    if tolerance is not None:
        model.configure(tolerance=tolerance)
    for name, group in (electrodes or {}).items():
        try:
            _add_electrode(model, atoms, name, group)
        except Error as error:
            raise type(error)(f"electrodes[{name!r}]: {error}") from None
    model.set_charges(_charges(model, atoms, charges))
    if lennard_jones is not None:
        _set_lennard_jones(model, atoms, lennard_jones, mixing)
    return model


def _implied_boundary(atoms: Atoms) -> Boundary | Literal["open"]:
    match atoms.pbc.tolist():
        case [True, True, True]:
            return "periodic"
        case [True, True, False]:
            return "slab"
        case [False, False, False] if atoms.cell.rank == 0:
            return "open"
        case [False, False, False]:
            raise ArgumentError(
                "the atoms have a cell and no pbc, which is ASE's default: set atoms.pbc, "
                'or pass boundary="open" for a cluster'
            )
    raise ArgumentError(
        f"the atoms' pbc is {atoms.pbc.tolist()}: a cell is periodic along all of its vectors, "
        "or along the first two as a slab"
    )


def _set_space(
    model: Model, atoms: Atoms, boundary: Boundary | Literal["open"], cutoff: float | None
) -> None:
    if boundary == "open":
        if cutoff is not None:
            raise ArgumentError("a cluster has no cutoff: leave it out, or set atoms.cell and pbc")
        model.set_method("no_cutoff")
        model.positions = atoms.positions / NM
        return
    if boundary not in get_args(Boundary):
        known = ", ".join(get_args(Boundary))
        raise ArgumentError(f"there is no boundary {boundary!r}: use {known} or open")
    if cutoff is None:
        raise ArgumentError("a periodic cell needs a cutoff, in angstroms")
    if boundary == "slab" and not atoms.cell[2].any():
        raise ArgumentError("a slab needs a third cell vector: try atoms.center(vacuum=5, axis=2)")
    box, rotation = standard_form(atoms.cell.array / NM)
    model.configure(periodic=True)
    if boundary != "periodic":  # a stated boundary would stop the calculator's check of pbc
        model.configure(boundary=boundary)
    model.set_method("pme", cutoff / NM)
    model.box = box
    model.positions = atoms.positions @ rotation / NM
    model.origin = atoms.get_celldisp().ravel() @ rotation / NM


def _select(atoms: Atoms, selection: ArrayLike) -> Integers:
    if isinstance(selection, str):
        selection = atoms.symbols == selection
    array = np.asarray(selection)
    if array.dtype == bool:
        if array.shape != (len(atoms),):
            raise ArgumentError(f"its mask has the shape {array.shape}, for {len(atoms)} atoms")
        array = np.flatnonzero(array)
    if array.size == 0:
        raise ArgumentError(f"it selects no atoms of {atoms.get_chemical_formula()}")
    return integers("its atoms", array, None)


def _add_electrode(model: Model, atoms: Atoms, name: str, group: ElectrodeGroup) -> None:
    if not isinstance(group, ElectrodeGroup):
        raise ArgumentError("it must be an ElectrodeGroup(atoms, eta=..., volts=...)")
    if (group.volts is None) == (group.charge is None):
        raise ArgumentError("give either volts or charge")
    given = [value for value in (group.eta, group.width) if value is not None]
    if len(given) != 1 or not given[0] > 0:
        raise ArgumentError("give either eta or width, above 0")
    width = given[0] if group.eta is None else 1 / given[0]
    potential = (group.volts or 0) * VOLT
    model.add_electrode(
        name, _select(atoms, group.atoms), gaussian_width=width / NM, potential=potential
    )
    if group.charge is not None:
        model.fix_electrode_charge(name, group.charge)


def _by_element(keyword: str, table: Mapping[str, Value], symbols: list[str]) -> list[Value]:
    if missing := sorted(set(symbols) - set(table)):
        raise ArgumentError(f"{keyword} has no entry for {', '.join(missing)}")
    return [table[symbol] for symbol in symbols]


def _charges(model: Model, atoms: Atoms, given: Mapping[str, float] | ArrayLike | None) -> Reals:
    """Electrode atoms need no charge, and get 0."""
    in_electrolyte = np.ones(len(atoms), bool)
    for electrode in model.electrodes:
        in_electrolyte[electrode.atoms] = False
    if isinstance(given, Mapping):
        values = _by_element("charges", given, list(atoms.symbols[in_electrolyte]))
        charges = np.zeros(len(atoms))
        charges[in_electrolyte] = reals("charges", values, None)
        return charges
    if given is None:
        if in_electrolyte.any() and not atoms.has("initial_charges"):
            raise ArgumentError(
                "the atoms have no initial charges: pass charges, by element or by atom"
            )
        return np.where(in_electrolyte, atoms.get_initial_charges(), 0)
    return np.where(in_electrolyte, reals("charges", given, len(atoms)), 0)


def _set_lennard_jones(
    model: Model, atoms: Atoms, table: Mapping[str, Mapping[str, float]], mixing: Mixing | None
) -> None:
    for symbol, entry in table.items():
        if not isinstance(entry, Mapping) or set(entry) != {"sigma", "epsilon"}:
            raise ArgumentError(
                f'lennard_jones[{symbol!r}] must be {{"sigma": angstroms, "epsilon": eV}}'
            )
        if not isinstance(symbol, str):
            raise ArgumentError(f"the keys of lennard_jones are elements, and {symbol!r} is none")
    entries = _by_element("lennard_jones", table, atoms.get_chemical_symbols())
    sigmas = reals("sigma", [entry["sigma"] for entry in entries], None)
    epsilons = reals("epsilon", [entry["epsilon"] for entry in entries], None)
    if mixing is not None:
        model.configure(mixing=mixing)
    elif len(set(sigmas[epsilons != 0])) > 1:
        raise ArgumentError('the sigmas differ: pass mixing="arithmetic" or "geometric"')
    model.set_lennard_jones(sigmas / NM, epsilons * EV)
