"""Slabs, held charges and the thermopotentiostat, which OpenMM's force does not have."""

import tempfile
from typing import Any

import cells
import numpy as np
import openmm as mm
from comparison import (
    Comparison,
    electrode_charges,
    forces_of,
    heat,
    leyden_context,
    positions_of,
    stock_context,
)
from openmm import unit

import leyden.openmm
from leyden.openmm import electrodes

BATH = (300 * unit.kelvin, 20 * unit.femtosecond, 7)


def voltage_of(context: mm.Context) -> float:
    lower, upper = electrodes(context)
    return upper.volts - lower.volts


class Extras(Comparison):
    def assert_matches_openmm_at_its_voltage(self, context: mm.Context) -> None:
        """In a finite field. The energies differ by the work of the voltage source."""
        system, _ = cells.capacitor(voltage_of(context), finite_field=True)
        stock = stock_context(system, positions_of(context), platform="CPU")
        self.assert_close(forces_of(context), forces_of(stock), 1.5e-4, "forces")
        self.assert_close(electrode_charges(context), electrode_charges(stock), 2e-3, "charges")

    def test_a_slab_has_the_charges_of_a_finite_field(self) -> None:
        system, positions = cells.capacitor()
        positions[:, 2] -= 1  # a device wraps the lower plate to the top of the box
        slab = leyden_context(system, positions, boundary="slab")
        stock = stock_context(cells.capacitor(finite_field=True)[0], positions, platform="CPU")
        liquid = slice(cells.FIRST_ION, None)
        self.assert_close(forces_of(slab)[liquid], forces_of(stock)[liquid], 1e-3, "forces")
        # Single layers do not screen the two boundaries' different fields outside the cell wholly.
        self.assert_close(electrode_charges(slab), electrode_charges(stock), 0.05, "charges")

        with tempfile.NamedTemporaryFile("w", suffix=".xml") as file:
            file.write(mm.XmlSerializer.serialize(system))
            file.flush()
            model = leyden.Model.read(file.name)
        model.configure(boundary="slab")
        with leyden.Context(model, backend="cpu") as context:
            wanted = context.evaluate(positions, np.diag([cells.WIDTH, cells.WIDTH, cells.HEIGHT]))
        self.assert_close(forces_of(slab), wanted.forces, 1.5e-4, "forces")
        self.assert_close(
            electrode_charges(slab), wanted.charges[: cells.FIRST_ION], 2e-3, "charges"
        )

    def test_a_finite_field_follows_the_voltage(self) -> None:
        system, positions = cells.capacitor()
        context = leyden_context(system, positions, boundary="finite_field")
        self.assert_matches_openmm_at_its_voltage(context)
        cells.set_voltage(system, -1, finite_field=True)
        cells.force_of(system, mm.ConstantPotentialForce).updateParametersInContext(context)
        self.assertAlmostEqual(voltage_of(context), -1)
        self.assert_matches_openmm(context)

    def test_held_charges_imply_openmm_s_voltage(self) -> None:
        system, positions = cells.capacitor(finite_field=True)
        charges: dict[int, Any] = {0: -0.4, 1: 0.4 * unit.elementary_charge}
        context = leyden_context(system, positions, held_charges=charges)
        context.getIntegrator().step(3)
        self.assertAlmostEqual(electrode_charges(context)[: cells.PLATE_SIZE].sum(), -0.4, places=5)
        self.assert_matches_openmm_at_its_voltage(context)

    def test_a_held_charge_can_be_set_and_outlasts_a_new_model(self) -> None:
        system, positions = cells.capacitor()
        context = leyden_context(system, positions, held_charges={1: 0.4})
        leyden.openmm.set_electrode_charge(context, 1, 0.7)
        self.assertAlmostEqual(electrodes(context)[1].charge, 0.7, places=5)
        force = cells.force_of(system, mm.NonbondedForce)
        force.setParticleParameters(cells.FIRST_ION, 0, 0.25, 0.4)
        force.updateParametersInContext(context)
        self.assertAlmostEqual(electrodes(context)[1].charge, 0.7, places=5)

    def test_a_thermopotentiostat_fluctuates_about_its_voltage(self) -> None:
        system, positions = cells.capacitor(finite_field=True)
        for atom in range(system.getNumParticles()):
            system.setParticleMass(atom, 0)
        context = leyden_context(system, positions, thermopotentiostat=(300, 0.002, 7))
        voltages, charges = [], []
        for _ in range(200):
            context.getIntegrator().step(1)
            voltages.append(voltage_of(context))
            charges.append(electrodes(context)[1].charge)
        capacitance = np.polyfit(voltages, charges, 1)[0]
        spread = np.sqrt(8.617333e-5 * 300 / capacitance)  # V
        self.assertAlmostEqual(np.mean(voltages), 2, delta=0.4 * spread)
        self.assertAlmostEqual(np.std(voltages), spread, delta=0.2 * spread)
        self.assert_matches_openmm_at_its_voltage(context)

    def test_replicas_without_a_seed_have_noise_of_their_own(self) -> None:
        leyden.openmm.enable(thermopotentiostat=(300, 0.1))
        self.addCleanup(leyden.openmm.disable)
        charges = []
        for _ in range(2):
            context = stock_context(*cells.capacitor())
            context.getIntegrator().step(2)
            charges.append(leyden.openmm.electrodes(context)[1].charge)
        self.assertNotEqual(*charges)

    def test_a_thermopotentiostat_is_not_moved_by_looking(self) -> None:
        cell = cells.capacitor(finite_field=True)
        watched, alone = (leyden_context(*cell, thermopotentiostat=BATH) for _ in range(2))
        for _ in range(8):
            watched.getIntegrator().step(1)
            watched.getState(forces=True, energy=True)
            watched.createCheckpoint()
            electrodes(watched)
        alone.getIntegrator().step(8)
        self.assertGreater(abs(voltage_of(alone) - 2), 0.01)
        self.assertAlmostEqual(voltage_of(watched), voltage_of(alone), delta=1e-3)

    def test_a_thermopotentiostat_goes_on_after_a_checkpoint_and_a_new_model(self) -> None:
        system, positions = cells.capacitor(finite_field=True)
        first = leyden_context(system, positions, thermopotentiostat=BATH)
        heat(first)
        for steps in 0, 5:
            first.getIntegrator().step(steps)
            checkpoint = first.createCheckpoint()
            first.getIntegrator().step(5)
            wanted = voltage_of(first)
            for context in leyden_context(system, positions, thermopotentiostat=BATH), first:
                context.loadCheckpoint(checkpoint)
                context.getIntegrator().step(5)
                self.assertAlmostEqual(voltage_of(context), wanted, delta=1e-3)
        first.getIntegrator().step(1)
        force = cells.force_of(system, mm.NonbondedForce)
        force.setParticleParameters(cells.FIRST_ION, 0, 0.25, 0.4)
        twin = leyden_context(system, positions, thermopotentiostat=BATH)
        twin.loadCheckpoint(first.createCheckpoint())
        force.updateParametersInContext(first)
        self.assertAlmostEqual(voltage_of(first), voltage_of(twin), delta=1e-3)

    def test_a_system_without_electrodes_ignores_their_extras(self) -> None:
        cell = cells.water()
        self.assert_matches_openmm(
            leyden_context(*cell, boundary="finite_field", thermopotentiostat=BATH)
        )
