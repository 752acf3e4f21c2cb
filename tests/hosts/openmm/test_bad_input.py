"""leyden's errors reach the script with their message, and leave the Context whole."""

from typing import Any

import cells
import numpy as np
import openmm as mm
from comparison import Comparison, energy_of, forces_of, leyden_context, stock_context
from openmm import app, unit

import leyden.openmm


class BadInput(Comparison):
    def test_enable_names_a_wrong_option_and_stays_off(self) -> None:
        cases: list[tuple[dict[str, Any], str]] = [
            ({"precison": "double"}, "precison"),
            ({"solver": "fast"}, "matrix.*fast"),
            ({"gpu": 1}, "DeviceIndex"),
            ({"boundary": "wire"}, "wire.*slab"),
            ({"held_charges": [0.5]}, "dict"),
            ({"held_charges": {"anode": 0.5}}, "anode"),
            ({"held_charges": {0: 1 * unit.volt}}, "elementary charge"),
            ({"thermopotentiostat": 300}, "time_constant"),
            ({"thermopotentiostat": (300, 0.1, -1)}, "seed"),
        ]
        for options, message in cases:
            with self.subTest(options), self.assertRaisesRegex(leyden.ArgumentError, message):
                leyden.openmm.enable(**options)
        self.assertFalse(leyden.openmm.is_active(stock_context(*cells.water())))

    def test_extras_that_cannot_be_met_are_errors(self) -> None:
        capacitor = cells.capacitor()
        cases: list[tuple[cells.Cell, dict[str, Any], str]] = [
            (capacitor, {"held_charges": {2: 0}}, "electrode 2"),
            (capacitor, {"thermopotentiostat": (-5, 0.1)}, "temperature"),
            (cells.capacitor(volts=0), {"held_charges": {0: 0}}, "give enable.. a boundary"),
            (cells.water(method=app.LJPME), {"boundary": "slab"}, "needs leyden.*LJPME"),
        ]
        for cell, options, message in cases:
            with self.subTest(options), self.assertRaisesRegex(mm.OpenMMException, message):
                leyden_context(*cell, **options)
        self.assert_matches_openmm(leyden_context(*capacitor))

    def test_a_system_that_openmm_refuses_gets_its_error(self) -> None:
        system, positions = cells.water()
        system.addParticle(1)
        with self.assertRaisesRegex(mm.OpenMMException, "exactly as many particles"):
            leyden_context(system, positions)

    def test_a_context_recovers_from_atoms_on_top_of_each_other(self) -> None:
        system, positions = cells.capacitor()
        context = leyden_context(system, positions)
        context.getIntegrator().step(3)
        broken = positions.copy()
        broken[cells.FIRST_ION + 1] = broken[cells.FIRST_ION]
        context.setPositions(broken)
        with self.assertRaisesRegex(mm.OpenMMException, "leyden: atoms 72 and 73 are on top"):
            energy_of(context)
        context.setPositions(positions)
        self.assert_matches_openmm(context)

    def test_an_error_ends_a_run_and_the_context_can_be_deleted(self) -> None:
        system, positions = cells.capacitor()
        context = leyden_context(system, positions)
        context.getIntegrator().step(20)
        positions[cells.FIRST_ION + 1] = positions[cells.FIRST_ION]
        context.setPositions(positions)
        with self.assertRaisesRegex(mm.OpenMMException, "leyden: .*atoms? 7[23]"):
            context.getIntegrator().step(20)
        del context
        self.assert_matches_openmm(leyden_context(*cells.capacitor()))

    def test_a_box_that_is_too_narrow(self) -> None:
        context = leyden_context(*cells.water())
        context.setPeriodicBoxVectors(*np.diag([1.5, 2, 2]))
        with self.assertRaisesRegex(mm.OpenMMException, "leyden: .*cutoff"):
            energy_of(context)

    def test_conjugate_gradients_that_do_not_converge(self) -> None:
        context = leyden_context(*cells.capacitor(), solver="cg", max_iterations=1)
        with self.assertRaisesRegex(mm.OpenMMException, "leyden: .*conjugate gradients"):
            energy_of(context)

    def test_an_exception_in_another_force_adds_no_force_twice(self) -> None:
        system, positions = cells.water()
        wanted = forces_of(leyden_context(system, positions))
        inner = mm.CustomNonbondedForce("0 * r")
        inner.setNonbondedMethod(inner.CutoffPeriodic)
        inner.setCutoffDistance(0.84)
        for _ in range(system.getNumParticles()):
            inner.addParticle([])
        bias = mm.CustomCVForce("energy")
        bias.addCollectiveVariable("energy", inner)
        system.addForce(bias)
        context = leyden_context(system, positions)
        context.setPeriodicBoxVectors(*np.diag([1.65] * 3))  # too narrow for the inner force alone
        with self.assertRaisesRegex(mm.OpenMMException, "box size"):
            forces_of(context)
        context.setPeriodicBoxVectors(*np.diag([cells.WIDTH] * 3))
        context.setPositions(positions)
        self.assert_close(forces_of(context), wanted, 1.5e-4, "forces")

    def test_an_update_that_leyden_refuses_can_be_undone(self) -> None:
        system, positions = cells.capacitor()
        context = leyden_context(system, positions)
        force = cells.force_of(system, mm.ConstantPotentialForce)
        atoms, *values = force.getElectrodeParameters(0)
        force.setElectrodeParameters(0, set(atoms) - {0}, *values)
        with self.assertRaisesRegex(mm.OpenMMException, "the particles of an electrode"):
            force.updateParametersInContext(context)
        force.setElectrodeParameters(0, atoms, float("nan"), *values[1:])
        with self.assertRaisesRegex(mm.OpenMMException, "leyden: .*potential"):
            force.updateParametersInContext(context)
            energy_of(context)
        force.setElectrodeParameters(0, atoms, *values)
        force.updateParametersInContext(context)
        self.assert_matches_openmm(context)

    def test_questions_about_the_wrong_thing(self) -> None:
        cell = cells.capacitor()
        with self.assertRaisesRegex(leyden.ArgumentError, "not an OpenMM Context"):
            leyden.openmm.is_active(cell[0])
        with self.assertRaisesRegex(leyden.ArgumentError, "not enabled"):
            leyden.openmm.electrodes(stock_context(*cell, platform="Reference"))
        with self.assertRaisesRegex(leyden.ArgumentError, "held at a potential"):
            leyden.openmm.set_electrode_charge(leyden_context(*cell), 0, 1)
