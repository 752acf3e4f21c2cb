"""Models, contexts and trajectories, against `leyden eval` and closed forms."""

import copy

import numpy as np
import pytest
from pytest import approx

import leyden
from leyden import COULOMB_CONSTANT, VOLT, ArgumentError, Context, Model


def test_results_are_those_of_eval(salt, salt_by_eval):
    with Context(salt, precision="double") as context:
        result = context.evaluate(salt.positions, potentials=True)
        capacitances = context.capacitances()
        assert (context.solver, context.num_workers) == ("matrix", 1)
        assert context.backend == salt_by_eval["backend"] and context.device_name
        assert context.statistics["evaluations"] == 1
        assert context.settings["cutoff"] == approx(0.79)
        stepped = result.electrodes["upper"].charge + capacitances[1, 1] * VOLT
        context.set_potential("upper", 2 * VOLT)
        assert context.evaluate(salt.positions).electrodes["upper"].charge == approx(stepped)
    np.testing.assert_allclose(result.forces, salt_by_eval["forces"], atol=1e-7)
    np.testing.assert_allclose(result.charges, salt_by_eval["charges"], atol=1e-12)
    assert result.energy == approx(salt_by_eval["energy"], rel=1e-12)
    assert result.energy_terms == approx(salt_by_eval["energy_terms"], rel=1e-12)
    for plate, expected in zip(salt.electrodes, salt_by_eval["electrodes"], strict=True):
        state = result.electrodes[expected["name"]]
        assert (state.charge, state.volts) == approx((expected["charge"], expected["volts"]))
        assert np.ptp(result.potentials[plate.atoms]) < 1e-6


def test_a_built_model_follows_closed_forms():
    positions = np.array([[0, 0, 0], [0.3, 0, 0], [0, 0.4, 0], [0, 0, 0.5]])
    q, field = np.array([1, -1, 0.5, 0.25]), np.array([1.0, 2, 3])
    sigmas, epsilons, types = np.array([[0.2, 0.25], [0.25, 0.3]]), [[1, 2], [2, 3]], [0, 1, 1, 0]
    model = Model(4)
    model.set_method("no_cutoff")
    model.set_charges(q)
    model.set_lennard_jones(sigmas, epsilons, types=types)
    model.add_exclusions([(0, 1), (2, 3)])
    model.add_scaled_pairs([(0, 2)], coulomb=0.5, lennard_jones=0.25)
    model.add_exception(0, 3, charge_product=2)
    model.add_exception(1, 2, sigma=0.4, epsilon=5)
    model.set_external_field(field)
    model.add_gyration_group([1, 2, 3], strength=7)

    def pair(i, j, charge_product, sigma, epsilon):
        r = np.linalg.norm(positions[i] - positions[j])
        sixth = (sigma / r) ** 6
        return COULOMB_CONSTANT * charge_product / r + 4 * epsilon * (sixth**2 - sixth)

    radius = np.sqrt(positions[1:].var(axis=0).sum())
    expected = pair(0, 2, 0.25, 0.25, 0.5) + pair(0, 3, 2, 0.2, 1) + pair(1, 2, -0.5, 0.4, 5)
    expected += pair(1, 3, -0.25, 0.25, 2) - q @ positions @ field + 7 * radius
    result = Context(model, precision="double").evaluate(positions)
    assert result.energy == approx(expected)
    assert result.radii_of_gyration == approx((radius,))
    assert result.field == approx(field)


def test_sites_lie_where_their_weights_say():
    model = Model(4)
    model.add_four_site_waters([[0, 1, 2]], 0.125)
    model.add_virtual_site(3, [1, 2], [0.25, 0.75])
    model.set_method("no_cutoff")
    r = np.random.default_rng(1).random((4, 3))
    sites = Context(model).evaluate(r, charge_positions=True).charge_positions
    assert sites[0] == approx(0.75 * r[0] + 0.125 * (r[1] + r[2]))
    assert sites[3] == approx(0.25 * r[1] + 0.75 * r[2])


def test_results_by_atom_add_up_in_a_narrow_cell_of_unlike_gaussians() -> None:
    def evaluate(widths: list[float], scales: list[float], by_atom: bool) -> leyden.Result:
        model = Model(3, periodic=True, tolerance=1e-6)
        model.set_method("pme", 1.2)
        model.set_charges([0, 0, 1])
        if by_atom:
            model.add_electrode("a", [0, 1], gaussian_width=0.1)
            model.set_gaussian_widths([*widths, 0])
            model.set_thomas_fermi_scales([*scales, 0])
        else:
            for atom, (width, scale) in enumerate(zip(widths, scales)):
                model.add_electrode(
                    str(atom), [atom], gaussian_width=width, thomas_fermi_scale=scale
                )
        positions = [[0, 0, 0], [0.4, 0.3, 0], [0.2, 0.5, 0.6]]
        with pytest.warns(UserWarning, match="more than half the box"):
            return Context(model, precision="double").evaluate(
                positions, np.eye(3), virial=True, atom_energies=True, atom_virials=True
            )

    one, two = (evaluate([0.04, 0.07], [0.5, 0.1], by_atom) for by_atom in (True, False))
    assert one.charges == approx(two.charges)
    assert one.atom_energies is not None and one.atom_virials is not None and one.virial is not None
    assert one.atom_energies.sum() == approx(one.energy)
    assert one.atom_virials.sum(axis=0) == approx(
        one.virial[[0, 1, 2, 0, 0, 1], [0, 1, 2, 1, 2, 2]]
    )


def test_built_plates_hold_the_charge_that_they_are_given():
    model = Model(33, periodic=True, boundary="slab", tolerance=1e-4)
    model.set_method("pme", 0.45)
    model.add_electrode("a", range(16), gaussian_width=0.05)
    model.add_electrode("b", range(16, 32), gaussian_width=0.05, potential=VOLT)
    model.fix_electrode_charge("a", 0.5)
    model.box, model.origin = np.diag([1, 1, 2]), [0, 0, -0.5]
    plates = [(x / 4, y / 4, z) for z in (0, 1) for x in range(4) for y in range(4)]
    model.positions = [*plates, (0, 0, 0.5)]
    assert [plate.charge_is_fixed for plate in model.electrodes] == [True, False]
    assert model.replicate([2, 1, 1]).electrodes[1].atoms.size == 32
    with Context(model) as context:
        context.set_electrode_charge("a", 0.25)
        context.set_charges([32], [1])
        result = context.evaluate(model.positions, energy=False, electrode_forces=False)
    assert [plate.charge for plate in result.electrodes.values()] == approx([0.25, -1.25])
    assert result.energy is None and not result.forces[:32].any() and result.forces[32, 2] > 0


def test_order_layout_and_images_change_nothing(capacitor):
    random = np.random.default_rng(2)
    order, images = random.permutation(416), random.integers(-1, 2, (416, 3))
    with Context(capacitor, precision="double") as context:
        expected = context.evaluate(capacitor.positions)
        context.set_local_atoms(order)
        wrapped = np.asfortranarray(capacitor.positions[order] - images @ capacitor.box)
        flagged = context.evaluate(wrapped, images=images)
        plain = context.evaluate(capacitor.positions[order].tolist())
    for result in flagged, plain:
        assert result.energy == approx(expected.energy, rel=1e-10)
        np.testing.assert_allclose(result.forces, expected.forces[order], atol=1e-6)


def test_a_checkpoint_continues_a_thermopotentiostat(salt, tmp_path):
    salt.set_thermopotentiostat(1500, 0.1, seed=2**63 + 5)
    with Context(salt) as first, Context(salt) as second:
        start = first.evaluate(salt.positions)
        first.advance(0, 0.002)
        first.write_checkpoint(tmp_path / "état")
        second.read_checkpoint(tmp_path / "état")
        one, other = first.evaluate(salt.positions), second.evaluate(salt.positions)
    assert one.electrodes == other.electrodes != start.electrodes


def test_frames_give_the_charge_that_lammps_logged(salt, root):
    with leyden.Trajectory(root / "config/salt.dump.gz", salt) as frames, Context(salt) as context:
        results = [context.evaluate(frame.positions, frame.box, energy=False) for frame in frames]
    assert len(results) == 200
    assert np.mean([r.electrodes["upper"].charge for r in results]) == approx(1.15355, abs=2e-3)
    with pytest.raises(ArgumentError, match="closed"):
        next(frames)


def test_warnings_and_progress_reach_python(salt):
    progress = []
    context = Context(salt, solver="matrix", progress=lambda _, done: progress.append(done))
    with pytest.warns(leyden.LeydenWarning, match="matrix") as caught:
        for step in range(6):
            context.evaluate(salt.positions + [0.01 * step, 0, 0])
    assert caught[0].filename == __file__ and progress[-1] == 1


BAD_CALLS = [
    (lambda m, c: c.evaluate(m.positions[1:]), r"shape \(352, 3\), not \(351, 3\)"),
    (lambda m, c: c.evaluate([]), r"shape \(352, 3\)|real numbers"),
    (lambda m, c: c.evaluate(m.positions * 1j), "real numbers, not complex"),
    (lambda m, c: c.evaluate([[1, 2, 3], [4]]), "must be an array"),
    (lambda m, c: c.evaluate(m.positions, [1, 2, 3]), r"box must have the shape \(3, 3\)"),
    (lambda m, c: c.evaluate(m.positions, images=m.positions), "images must hold integers"),
    (lambda m, c: c.set_local_atoms([2**32]), "4294967296 does not"),
    (lambda m, c: c.set_local_atoms([0, 0]), "atom"),
    (lambda m, c: c.set_potential("middle", 1), "no electrode 'middle' among"),
    (lambda m, c: c.set_potential(2**32, 1), "fits C's int"),
    (lambda m, c: c.set_potential(0, "1"), "not a real number"),
    (lambda m, c: c.set_charges([200, 201], [1]), r"shape \(2,\)"),
    (lambda m, c: c.write_checkpoint("a\0b"), "not a name or a path"),
    (lambda m, c: m.set_lennard_jones([[1, 1]], [[1, 1]], types=[0] * 352), r"\(1, 1\)"),
    (lambda m, c: m.configure(cutof=1), "no setting 'cutof'"),
    (lambda m, c: Context(m, precision="half"), "precision takes mixed or double"),
    (lambda m, c: Context(m, thread=1), 'no option "thread": use backend'),
    (lambda m, c: Context(m, threads=1.5), "threads takes a positive count"),
    (lambda m, c: Context(m, comm=0), "not an mpi4py communicator"),
    (lambda m, c: Context("salt.yaml"), "not a Model"),
]


def test_bad_input_is_named_and_leaves_the_context_usable(salt, tmp_path):
    with Context(salt) as context:
        before = context.evaluate(salt.positions)
        for bad_call, cause in BAD_CALLS:
            with pytest.raises(ArgumentError, match=cause):
                bad_call(salt, context)
        with pytest.raises(leyden.GeometryError, match="finite"):
            context.evaluate(salt.positions * np.nan)
        with pytest.raises(leyden.FileError, match="absent.yaml"):
            Model.read(tmp_path / "absent.yaml")
        with pytest.raises(leyden.ModelError, match="already"):
            salt.add_electrode("upper", [200], gaussian_width=0.05)
        for owner in salt, context:
            with pytest.raises(TypeError, match="copied"):
                copy.copy(owner)
        assert context.evaluate(salt.positions).energy == approx(before.energy)
    with pytest.raises(ArgumentError, match="closed"):
        context.evaluate(salt.positions)


def test_options_and_their_help_come_from_the_library(salt: Model) -> None:
    assert "precision (mixed or double): " in str(Context.__doc__)
    options = leyden.Options(solver="cg", workers="gpus", matrix_file=None, gpu=-1)
    with Context(salt, **options) as context:
        context.evaluate(salt.positions)
        assert context.statistics["iterations"] > 0


def test_expressions_follow_closed_forms_and_their_parameters():
    positions = np.array([[0, 0, 0], [0.3, 0, 0], [0, 0.4, 0]])
    model = Model(3)
    model.set_method("reaction_field", cutoff=1)
    model.set_parameter("k", 2)
    law = model.add_pair_expression("k * (c(t1, 2) + c(t2, 2)) * line(r) + d(1)")
    law.set_atom_parameter("t", [0, 1, 1])
    law.add_table("c", [[0, 0, 3], [0, 0, 5]])
    law.add_table("d", [0, 7])
    law.add_spline("line", [10, 0], 0, 10)
    law.set_units(0.1, 4)
    law.set_cutoff(0.45)
    law.set_shift()
    model.add_expression_weights([(0, 2)], 0.5)
    model.add_gyration_group([0, 1])
    model.add_gyration_expression("k * rg^2", {"rg": 0})
    assert model.parameters == {"k": 2} and model.num_expressions == 2
    with pytest.raises(ArgumentError, match='sharing takes auto, .* not "all"'):
        Context(model, sharing="all")
    with pytest.raises(ArgumentError, match="solver rank"):
        Context(model, solver_rank=1)
    options = {"reciprocal_rank": 0, "sharing": "solve,grid", "balancing": False, "timeout": 200}
    with Context(model, precision="double", **options) as context:
        context.set_parameter("k", 3)
        assert context.parameter("k") == 3 and context.statistics["rebalancings"] == 0
        terms = context.evaluate(positions).energy_terms
        assert terms["pair_expressions"] == approx(4 * 3 * 8 * (1.5 + 0.5 * 0.5))
        assert terms["gyration"] == approx(3 * 0.15**2)
        assert context.statistics["compilations"] <= (context.backend == "cuda")
        with pytest.raises(ArgumentError, match='no parameter "K"'):
            context.set_parameter("K", 3)
    with pytest.raises(leyden.ModelError, match="column 5"):
        model.add_pair_expression("r + * r")


def test_an_expression_has_a_tail_or_forces_of_its_own():
    positions = [[0, 0, 0], [0.3, 0, 0]]
    model = Model(2, periodic=True)
    model.set_method("reaction_field", cutoff=1)
    model.box = 3 * np.eye(3)
    model.add_pair_expression("r^-6").set_correction()
    tail = Context(model).evaluate(positions).energy_terms["dispersion_correction"]
    assert tail == approx(2 * np.pi * 2**2 / 3 / 27)
    law = model.add_pair_expression("0")
    law.set_atom_parameter("a", [1, 2])
    law.set_force(["0", "a2", "5"])
    assert Context(model).evaluate(positions).forces[:, 1:] == approx(np.array([[2, 5], [1, 5]]))
    with pytest.raises(ArgumentError, match="three expressions"):
        law.set_force("a+b")
