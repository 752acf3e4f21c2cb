"""Models from Atoms against run files, and an added calculator against the two run apart."""

import json

import ase.io
import numpy as np
import pytest
from ase import Atoms, units
from ase.calculators.calculator import PropertyNotImplementedError
from ase.calculators.lj import LennardJones
from ase.constraints import FixAtoms
from ase.md.verlet import VelocityVerlet
from ase.optimize import BFGS
from pytest import approx

import leyden
from leyden.ase import ElectrodeGroup, Leyden, make_atoms, make_model

PAIRS = {
    "Na": {"sigma": 2.4, "epsilon": 0.005},
    "Cl": {"sigma": 3.4, "epsilon": 0.006},
    "Au": {"sigma": 2.5, "epsilon": 0.02},
}
IONS = {"Na": 1, "Cl": -1}


@pytest.fixture
def cell():
    """Two sheets of 16 atoms, and four ions between them."""
    sheets = [(2.5 * x, 2.5 * y, z) for z in (2, 14) for x in range(4) for y in range(4)]
    ions = [(1, 1, 5.5), (6, 5, 10), (2, 3, 8), (7, 7.5, 8.5)]
    return Atoms("Au32Na2Cl2", sheets + ions, cell=[10, 10, 20], pbc=[True, True, False])


def build(atoms, **changes):
    electrodes = {
        "lower": ElectrodeGroup(range(16), eta=1.8, volts=-1),
        "upper": ElectrodeGroup(range(16, 32), eta=1.8, volts=1),
    }
    return make_model(atoms, **{"cutoff": 4.9, "charges": IONS, "electrodes": electrodes} | changes)


def repulsion():
    return LennardJones(sigma=2.6, epsilon=0.05, rc=4.5, smooth=True)


def results(calculator, atoms):
    names = "energy", "free_energy", "forces", "stress", "charges"
    return {name: calculator.get_property(name, atoms) for name in names}


@pytest.mark.parametrize(
    "periodic_z, boundary, mixing, lower, upper",
    [
        (False, None, "arithmetic", {"volts": -1}, {"volts": 0.5}),
        (False, None, "geometric", {"charge": -0.3}, {"charge": 0.3}),
        (True, None, "geometric", {"volts": 0}, {"charge": 0.2}),
        (True, None, "geometric", {"charge": 0.1}, {"charge": 0.2}),
        (True, "finite_field", "arithmetic", {"volts": -1}, {"volts": 0.5}),
    ],
)
def test_a_model_from_atoms_is_that_of_a_run_file(
    cell, tmp_path, periodic_z, boundary, mixing, lower, upper
):
    cell.pbc[2] = periodic_z
    cell.set_initial_charges([IONS.get(symbol, 0) for symbol in cell.symbols])
    mask = (cell.symbols == "Au") & (cell.positions[:, 2] > 10)
    cell.rotate(40, (1, 2, 3), rotate_cell=True)
    ase.io.write(tmp_path / "cell.xyz", cell)
    cell = ase.io.read(tmp_path / "cell.xyz")
    shared = {"cutoff": 4.9, "mixing": mixing, "tolerance": 1e-4}
    keys = {"structure": "cell.xyz", "units": "metal", **shared}
    keys["pair_coefficients"] = [{"types": symbol, **pair} for symbol, pair in PAIRS.items()]
    keys["electrodes"] = [{"ids": "1-16", "eta": 1.8, **lower}, {"ids": "17-32", "eta": 2, **upper}]
    if boundary:
        keys["boundary"] = "finite-field"
    (tmp_path / "cell.yaml").write_text(json.dumps(keys).replace("volts", "potential"))
    electrodes = {
        "lower": ElectrodeGroup(range(16), eta=1.8, **lower),
        "upper": ElectrodeGroup(mask, width=0.5, **upper),
    }
    built = make_model(
        cell, electrodes=electrodes, lennard_jones=PAIRS, boundary=boundary, **shared
    )
    read = leyden.Model.read(tmp_path / "cell.yaml")
    assert (built.boundary, built.species) == (read.boundary, read.species)
    assert built.positions == approx(read.positions, abs=1e-8)
    expected = results(Leyden(read, precision="double"), cell)
    for name, value in results(Leyden(built, precision="double"), cell).items():
        assert value == approx(expected[name], rel=1e-7, abs=1e-9), name


def test_a_cluster_has_coulombs_and_lennard_jones_energy():
    atoms = Atoms("NaCl", [(0, 0, 0), (0, 0, 3)])
    model = make_model(atoms, charges=IONS, lennard_jones=PAIRS, mixing="arithmetic")
    pair = 4 * np.sqrt(0.005 * 0.006) * ((2.9 / 3) ** 12 - (2.9 / 3) ** 6)
    energy = Leyden(model, precision="double").get_potential_energy(atoms)
    assert energy == approx(pair - units.Hartree * units.Bohr / 3, rel=1e-7)


def test_the_model_keeps_the_elements(cell):
    model = build(cell, electrodes={"gold": ElectrodeGroup("Au", eta=1.8, volts=0)})
    assert model.electrodes[0].atoms.tolist() == list(range(32))
    copies, expected = make_atoms(model.replicate([2, 1, 1])), cell.repeat((2, 1, 1))
    assert list(copies.symbols) == list(expected.symbols)
    assert copies.positions == approx(expected.positions)
    with pytest.raises(leyden.ArgumentError, match="atom 0 is Cl, and the model's is Au"):
        Leyden(model).get_forces(cell[::-1])


def test_what_is_ambiguous_is_refused(cell):
    def one(atoms=range(16), **keys):
        return {"electrodes": {"a": ElectrodeGroup(atoms, **{"eta": 2, "volts": 0} | keys)}}

    for changes, cause in [
        ({"cutoff": None}, "needs a cutoff"),
        ({"boundary": "open"}, "cluster has no cutoff"),
        ({"boundary": "wire"}, "no boundary 'wire'"),
        ({"charges": None}, "no initial charges"),
        ({"charges": {"Na": 1}}, "charges has no entry for Cl"),
        ({"charges": [1, -1]}, r"shape \(36,\)"),
        ({"lennard_jones": PAIRS}, "pass mixing"),
        ({"lennard_jones": {"Na": PAIRS["Na"]}}, "no entry for Au, Cl"),
        ({"lennard_jones": {"Na": (2.4, 0.005)}}, "must be .*sigma"),
        ({"lennard_jones": PAIRS | {("Na", "Cl"): PAIRS["Na"]}}, "keys .* are elements"),
        ({"electrodes": {"a": range(16)}}, "must be an ElectrodeGroup"),
        (one(charge=0), "'a'.*either volts or charge"),
        (one(volts=None), "either volts or charge"),
        (one(width=0.5), "either eta or width"),
        (one(eta=0), "above 0"),
        (one("Pt"), "selects no atoms of Au32Cl2Na2"),
        (one([True, False]), "mask has the shape"),
        (one([36]), "'a'.*36"),
        (one([1] * 16 + [0] * 20), "'a'.*atom 1"),
    ]:
        with pytest.raises(leyden.Error, match=cause):
            build(cell, **changes)
    for changes, cause in [
        ({"pbc": False}, "a cell and no pbc"),
        ({"pbc": [True, False, True]}, "along the first two"),
        ({"cell": [10, 10, 0]}, "third cell vector"),
    ]:
        with pytest.raises(leyden.ArgumentError, match=cause):
            build(Atoms(cell, **changes))


def test_two_calculators_add_up_and_keep_the_charges(cell, tmp_path):
    cell.rotate(40, (1, 2, 3), rotate_cell=True)
    model = build(cell)
    alone, other = Leyden(model, precision="double"), repulsion()
    cell.calc = Leyden(model, short_range=repulsion(), precision="double")
    for volts, shift in (1, 0), (2, 0), (2, 0.3):
        cell.positions[32] += shift
        for calculator in alone, cell.calc:
            calculator.set_potential("upper", volts)
        expected = results(alone, cell)
        for name, value in results(cell.calc, cell).items():
            added = 0 if name == "charges" else other.get_property(name, cell)
            assert name == "charges" or np.abs(added).max() > 1e-3
            assert value == approx(expected[name] + added, abs=1e-9), name
        assert cell.calc.get_electrodes()["upper"].charge == approx(cell.get_charges()[16:32].sum())
    cell.write(tmp_path / "out.traj")
    assert ase.io.read(tmp_path / "out.traj").get_charges() == approx(expected["charges"])


def test_the_sum_conserves_energy_and_can_be_minimised(cell):
    cell.calc = Leyden(build(cell, tolerance=1e-5), short_range=repulsion(), precision="double")
    cell.set_constraint(FixAtoms(range(32)))
    start, charges = cell.get_total_energy(), cell.get_charges()
    VelocityVerlet(cell, timestep=0.5 * units.fs).run(100)
    assert cell.get_kinetic_energy() > 0.1 and cell.get_total_energy() == approx(start, abs=1e-3)
    assert BFGS(cell, logfile=None).run(fmax=0.1, steps=100)
    assert cell.get_potential_energy() < start and cell.get_charges() != approx(charges, abs=1e-3)


def test_a_calculator_without_stress_still_gives_forces(cell):
    other = repulsion()
    other.implemented_properties = ["energy", "forces"]
    model = build(cell)
    cell.calc = Leyden(model, short_range=other, precision="double")
    with pytest.raises(PropertyNotImplementedError):
        cell.get_stress()
    expected = Leyden(model, precision="double").get_forces(cell) + other.get_forces(cell)
    assert cell.get_forces() == approx(expected)
    assert cell.get_potential_energy(force_consistent=True) == cell.get_potential_energy()


def test_both_calculators_must_see_one_boundary(cell):
    model = build(cell)
    cell.pbc = True
    with pytest.raises(leyden.ArgumentError, match="short-range calculator would follow"):
        Leyden(model, short_range=repulsion()).get_forces(cell)
    with pytest.raises(leyden.ArgumentError, match="must be an ASE calculator"):
        Leyden(model, short_range=LennardJones)
