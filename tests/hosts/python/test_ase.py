"""The ASE calculator, against `leyden eval`, finite differences and symmetry."""

import json
from pathlib import Path

import ase.io
import numpy as np
import pytest
from ase import Atoms, units
from ase.calculators.calculator import PropertyNotImplementedError
from pytest import approx

import leyden
from leyden.ase import Leyden, make_atoms

KJ_PER_MOL = units.kJ / units.mol


def attach(model):
    atoms = make_atoms(model)
    atoms.calc = Leyden(model, precision="double")
    return atoms


def turn(atoms, seed):
    """A rotation for even seeds, with a reflection for odd ones."""
    matrix = np.linalg.qr(np.random.default_rng(seed).normal(size=(3, 3)))[0]
    matrix *= np.sign(np.linalg.det(matrix)) * (-1) ** seed
    atoms.cell, atoms.positions = atoms.cell @ matrix, atoms.positions @ matrix
    return matrix


def test_ase_gets_the_results_of_eval(root, salt_by_eval, tmp_path):
    atoms = ase.io.read(root / "config/salt.data", format="lammps-data", units="real")
    with Leyden(root / "config/salt.yaml", precision="double") as atoms.calc:
        forces = np.array(salt_by_eval["forces"]) * KJ_PER_MOL / units.nm
        np.testing.assert_allclose(atoms.get_forces(), forces, rtol=1e-7, atol=1e-8)
        assert atoms.get_potential_energy() == approx(salt_by_eval["energy"] * KJ_PER_MOL)
        assert atoms.get_charges() == approx(salt_by_eval["charges"], abs=1e-9)
        upper = atoms.calc.get_electrodes()["upper"]
        assert (upper.charge, upper.volts) == approx((salt_by_eval["electrodes"][1]["charge"], 1))
        for name in "out.xyz", "out.traj":
            atoms.write(tmp_path / name)
            assert ase.io.read(tmp_path / name).get_forces() == approx(forces, abs=1e-6)


def test_charge_is_minus_the_energys_slope_by_the_potential(salt):
    atoms = attach(salt)
    charge, energies = atoms.calc.get_electrodes(atoms)["upper"].charge, []
    for volts in 0.5, 1.5:
        atoms.calc.set_potential("upper", volts)
        energies.append(atoms.get_potential_energy())
    assert energies[0] - energies[1] == approx(charge, rel=1e-6)


@pytest.mark.parametrize("seed", [0, 1])
def test_forces_and_stress_turn_with_a_slab(salt, seed):
    atoms = attach(salt)
    forces, stress = atoms.get_forces(), atoms.get_stress(voigt=False)
    matrix = turn(atoms, seed)
    assert atoms.get_forces() == approx(forces @ matrix, abs=1e-7)
    assert atoms.get_stress(voigt=False) == approx(matrix.T @ stress @ matrix, abs=1e-9)
    assert atoms.calc.context.statistics["matrix_builds"] == 1


def test_stress_is_the_energys_slope_by_strain():
    sites = np.indices((4, 4, 4)).reshape(3, -1).T
    model = leyden.Model(64, periodic=True, lennard_jones_shift=True)
    model.set_method("pme", 0.55)
    model.set_pme_parameters(7, [32, 32, 32])
    model.set_charges((-1) ** sites.sum(axis=1))
    model.set_lennard_jones([0.25] * 64, [0.5] * 64)
    model.box = [[1.2, 0, 0], [0.1, 1.25, 0], [-0.2, 0.15, 1.3]]
    model.positions = (sites + np.random.default_rng(3).normal(0, 0.05, (64, 3))) @ model.box / 4
    atoms = attach(model)
    turn(atoms, 2)
    stress, cell, step = atoms.get_stress(voigt=False), atoms.get_cell(), 1e-5
    for i, j in zip(*np.triu_indices(3), strict=True):
        energies = []
        for sign in 1, -1:
            strain = np.eye(3)
            strain[i, j] += sign * step
            atoms.set_cell(cell @ strain, scale_atoms=True)
            energies.append(atoms.get_potential_energy())
        slope = (energies[0] - energies[1]) / (2 * step * cell.volume)
        assert stress[i, j] == approx(slope, abs=1e-5 * np.abs(stress).max())


def test_wrapping_changes_nothing_in_a_field(capacitor):
    capacitor.configure(moving_electrodes=True)
    wrapped, free = attach(capacitor), attach(capacitor)
    for _ in range(4):  # ions cross the boundary, along the field too
        for atoms in wrapped, free:
            atoms.translate([3, 0, 5])
        wrapped.wrap()
        assert wrapped.get_potential_energy() == approx(free.get_potential_energy(), abs=1e-6)
    assert wrapped.positions[200:, 2] != approx(free.positions[200:, 2])


def test_a_wrapped_slab_goes_back_into_the_models_box(salt):
    expected = attach(salt).get_forces()
    salt.origin, salt.positions = [0, 0, -2], salt.positions - [0, 0, 2]
    atoms = attach(salt)
    atoms.pbc = True
    atoms.translate([8, 0, 0])  # too far to follow, and a whole number of grid cells
    atoms.wrap()
    assert atoms.get_forces() == approx(expected, abs=1e-2)


def test_a_cluster_has_coulombs_energy_and_no_stress():
    model = leyden.Model(2)
    model.set_method("no_cutoff")
    model.set_charges([1, -1])
    atoms = Atoms("NaCl", [(0, 0, 0), (0, 0, 3)], calculator=Leyden(model))
    assert atoms.get_potential_energy() == approx(-units.Hartree * units.Bohr / 3, rel=1e-6)
    with pytest.raises(PropertyNotImplementedError):
        atoms.get_stress()


def test_a_change_through_the_context_reaches_atoms_that_stand_still(salt):
    atoms = attach(salt)
    before = atoms.get_charges()[96:192].sum()
    atoms.calc.context.set_potential("upper", 2 * leyden.VOLT)
    gain = atoms.get_charges()[96:192].sum() - before
    assert gain == approx(atoms.calc.context.capacitances()[1, 1] * leyden.VOLT, rel=1e-3)


def test_a_named_boundary_overrules_pbc_and_an_assumed_one_does_not(root, salt, tmp_path):
    atoms = attach(salt)
    expected = atoms.get_potential_energy()
    atoms.pbc = False
    assert salt.boundary_is_stated and not salt.boundary_is_ambiguous
    assert atoms.get_potential_energy() == approx(expected, rel=1e-12)

    atoms.pbc = True, True, False
    text = Path(salt.sources[0]).read_text().replace("boundary: slab\n", "")
    (tmp_path / "data.yaml").write_text(text.replace("salt.data", f"'{root}/config/salt.data'"))
    with pytest.raises(leyden.Error, match="pbc is .*boundary: slab"):
        Leyden(tmp_path / "data.yaml").get_forces(atoms)


@pytest.mark.parametrize("seed", [0, 1])
def test_a_turned_slab_that_ase_wrote_has_the_forces_of_the_plain_one(salt, tmp_path, seed):
    plain = attach(salt)
    atoms = Atoms(plain.symbols, plain.positions, cell=plain.cell, pbc=plain.pbc)
    matrix = turn(atoms, seed)
    atoms.set_initial_charges(plain.get_charges())
    ase.io.write(tmp_path / "cell.xyz", atoms)
    pairs = [("Na", 0.12, 2.4), ("Cl", 0.12, 4.4), ("Au", 0.48, 2.5)]
    keys = {"structure": "cell.xyz", "units": "real", "cutoff": 7.9, "mixing": "arithmetic"}
    keys["pair_coefficients"] = [{"types": t, "epsilon": e, "sigma": s} for t, e, s in pairs]
    plates = [("1-96", -1), ("97-192", 1)]
    keys["electrodes"] = [{"ids": ids, "eta": 1.8, "potential": v} for ids, v in plates]
    (tmp_path / "cell.yaml").write_text(json.dumps(keys))
    model = leyden.Model.read(tmp_path / "cell.yaml")
    assert model.boundary == "slab" and model.sources[1] == str(tmp_path / "cell.xyz")
    with leyden.Trajectory(tmp_path / "cell.xyz", model) as frames:
        frame = next(frames)
    assert frame.axes == approx(model.axes) and frame.charges is None
    with leyden.Context(model, precision="double", gpu=0) as context:
        forces = context.evaluate(frame.positions, frame.box).forces @ model.axes
        assert "bottom" in context.settings
    assert forces * KJ_PER_MOL / 10 == approx(plain.get_forces() @ matrix, abs=1e-4)


def test_atoms_that_are_not_the_models_are_refused(salt):
    atoms, calculator = make_atoms(salt), Leyden(salt)
    for other, cause in [
        (atoms[1:], "351 atoms; the model has 352"),
        (atoms[::-1], "atom 0 is .*, and the model's is Au"),
        (Atoms(atoms, cell=[16, 16, 0]), "no volume"),
    ]:
        with pytest.raises(leyden.Error, match=cause):
            calculator.get_forces(other)
    energy = calculator.get_potential_energy(atoms)
    atoms.symbols[0] = "Pt"
    assert Leyden(salt, check_elements=False).get_potential_energy(atoms) == energy
