"""A step after updateParametersInContext is that of a fresh Context."""

from collections.abc import Callable
from typing import Any

import cells
import openmm as mm
from comparison import ROUNDING, Comparison, energy_of, leyden_context, positions_of

import leyden.openmm


class Updates(Comparison):
    def check(
        self, cell: cells.Cell, kind: Any, change: Callable[[Any], object], keeps_model: bool
    ) -> None:
        system, positions = cell
        context = leyden_context(system, positions)
        before = energy_of(context)
        force = cells.force_of(system, kind)
        change(force)
        self.assertAlmostEqual(energy_of(context), before, delta=0.01)
        force.updateParametersInContext(context)
        self.assertGreater(abs(energy_of(context) - before), 0.5)
        evaluations = leyden.openmm.statistics(context)["evaluations"]
        self.assertEqual(evaluations, 3 if keeps_model else 1)

        fresh = leyden_context(system, positions)
        for each in context, fresh:
            each.getIntegrator().step(1)
        self.assert_close(
            positions_of(context) - positions, positions_of(fresh) - positions, 1e-4, "the step"
        )
        self.assert_same_results(context, fresh, ROUNDING)
        self.assert_matches_openmm(context)

    def test_a_voltage_and_field_at_each_step_keep_the_matrix(self) -> None:
        system, positions = cells.capacitor(volts=0, finite_field=True)
        force = cells.force_of(system, mm.ConstantPotentialForce)
        context = leyden_context(system, positions)
        for step in range(1, 11):
            cells.set_voltage(system, 0.3 * step, finite_field=True)
            force.updateParametersInContext(context)
            context.getIntegrator().step(1)
        statistics = leyden.openmm.statistics(context)
        self.assertEqual((statistics["matrix_builds"], statistics["evaluations"]), (1, 10))
        self.assert_matches_openmm(context)

    def test_a_charge_in_the_electrolyte(self) -> None:
        def change(force: Any) -> None:
            force.setParticleParameters(cells.FIRST_ION, 0.5)
            force.setParticleParameters(0, 7)  # in an electrode, so it means nothing

        self.check(cells.capacitor(), mm.ConstantPotentialForce, change, keeps_model=True)

    def test_an_electrode_s_width(self) -> None:
        def change(force: Any) -> None:
            force.setElectrodeParameters(1, *force.getElectrodeParameters(1)[:2], 0.07, 0.5)

        self.check(cells.capacitor(), mm.ConstantPotentialForce, change, keeps_model=False)

    def test_the_total_charge(self) -> None:
        def change(force: Any) -> None:
            force.setChargeConstraintTarget(0.5)

        self.check(cells.capacitor(), mm.ConstantPotentialForce, change, keeps_model=False)

    def test_a_charge_of_a_nonbonded_force(self) -> None:
        def change(force: Any) -> None:
            force.setParticleParameters(0, -0.3, *force.getParticleParameters(0)[1:])

        self.check(cells.water(), mm.NonbondedForce, change, keeps_model=True)

    def test_lennard_jones(self) -> None:
        def change(force: Any) -> None:
            force.setParticleParameters(cells.FIRST_ION, 0, 0.33, 0.8)

        self.check(cells.capacitor(), mm.NonbondedForce, change, keeps_model=False)

    def test_an_exception(self) -> None:
        cell = cells.water()
        index = cells.force_of(cell[0], mm.NonbondedForce).addException(0, 9, 0.2, 0.3, 0.5)

        def change(force: Any) -> None:
            force.setExceptionParameters(index, 0, 9, -0.2, 0.3, 0.5)

        self.check(cell, mm.NonbondedForce, change, keeps_model=False)

    def test_a_custom_force_s_particles_and_table(self) -> None:
        cell = cells.water()
        cells.add_repulsion(cell[0])

        def change(force: Any) -> None:
            force.setParticleParameters(1, [0])
            force.getTabulatedFunction(0).setFunctionParameters(2, 2, [1, 0.6, 0.6, 0.1])

        self.check(cell, mm.CustomNonbondedForce, change, keeps_model=False)

    def test_a_context_ignores_particles_that_its_system_gets_later(self) -> None:
        system, positions = cells.capacitor()
        context = leyden_context(system, positions)
        force = cells.force_of(system, mm.ConstantPotentialForce)
        before = force.getCharges(context)
        system.addParticle(1)
        self.assertEqual(force.getCharges(context), before)

    def test_an_update_reaches_one_force_of_one_context(self) -> None:
        system, positions = cells.capacitor()
        updated, other = (leyden_context(system, positions) for _ in range(2))
        before = energy_of(other)
        lennard_jones = cells.force_of(system, mm.NonbondedForce)
        lennard_jones.setParticleParameters(cells.FIRST_ION, 0, 0.33, 0.8)
        cells.set_voltage(system, 5)
        lennard_jones.updateParametersInContext(updated)
        self.assertAlmostEqual(energy_of(other), before, delta=0.01)
        self.assertAlmostEqual(leyden.openmm.electrodes(updated)[1].volts, 1)
        cells.force_of(system, mm.ConstantPotentialForce).updateParametersInContext(updated)
        self.assert_matches_openmm(updated)
