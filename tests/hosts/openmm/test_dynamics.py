"""Integrators, minimisers, barostats and checkpoints, with leyden's forces."""

import os
import unittest
from typing import Any

import cells
import numpy as np
import openmm as mm
from comparison import (
    PLATFORM,
    Comparison,
    energy_of,
    forces_of,
    heat,
    leyden_context,
    positions_of,
    printed_lines,
    stock_context,
)

import leyden.openmm


def volume_of(context: mm.Context) -> float:
    return float(context.getState().getPeriodicBoxVolume()._value)


class Dynamics(Comparison):
    def assert_same_path(self, cell: cells.Cell, integrator: Any, steps: int) -> None:
        ours = leyden_context(*cell, mm.XmlSerializer.clone(integrator))
        theirs = stock_context(*cell, mm.XmlSerializer.clone(integrator), platform="CPU")
        self.assertTrue(leyden.openmm.is_active(ours))
        for context in ours, theirs:
            context.getIntegrator().step(steps)
        start = cell[1]
        self.assert_close(positions_of(ours) - start, positions_of(theirs) - start, 1e-3, "paths")

    def test_a_capacitor_follows_openmm_s_path(self) -> None:
        self.assert_same_path(cells.capacitor(), mm.VerletIntegrator(0.002), 10)

    def test_electrodes_with_mass_follow_openmm_s_path(self) -> None:
        self.assert_same_path(cells.capacitor(plate_mass=12), mm.VerletIntegrator(0.002), 10)

    def test_an_integrator_that_evaluates_groups_follows_openmm_s_path(self) -> None:
        system, positions = cells.water()
        spring = mm.HarmonicBondForce()
        spring.addBond(0, 3, 0.3, 2000)
        spring.setForceGroup(1)
        system.addForce(spring)
        self.assert_same_path((system, positions), mm.MTSIntegrator(0.002, [(0, 1), (1, 3)]), 5)

    def test_a_ring_polymer_has_openmm_s_energy_in_each_copy(self) -> None:
        self.require_kernel("IntegrateRPMDStep")
        system, positions = cells.water(method=mm.app.CutoffPeriodic, rigid=False)
        integrator = mm.RPMDIntegrator(3, 300, 1, 0.0002)
        context = leyden_context(system, positions, integrator)
        self.assertTrue(leyden.openmm.is_active(context))
        for copy in range(3):
            integrator.setPositions(copy, positions)
        integrator.step(5)
        for copy in range(3):
            state = integrator.getState(copy, getPositions=True, getEnergy=True)
            wanted = energy_of(stock_context(system, state.getPositions(), platform="CPU"))
            self.assertAlmostEqual(state.getPotentialEnergy()._value, wanted, delta=0.2)

    def test_atoms_are_followed_when_openmm_sorts_and_wraps_them(self) -> None:
        system, positions = cells.capacitor()
        cells.force_of(system, mm.ConstantPotentialForce).setExternalField(mm.Vec3(10, 0, 0))
        context = leyden_context(system, positions)
        heat(context)
        drift = np.zeros_like(positions)
        drift[cells.FIRST_ION :, 0] = 2
        velocities = context.getState(velocities=True).getVelocities(asNumpy=True)._value
        context.setVelocities(velocities + drift)
        context.setStepCount(9700)  # a device sorts within the next 300 steps
        context.getIntegrator().step(300)
        self.assertGreater((positions_of(context) - positions)[cells.FIRST_ION :, 0].mean(), 0.3)
        self.assertEqual(leyden.openmm.statistics(context)["matrix_builds"], 1)
        self.assert_matches_openmm(context)

    def test_the_minimiser_ends_where_openmm_s_forces_meet_its_tolerance(self) -> None:
        system, positions = cells.water(rigid=False)
        context = leyden_context(system, positions)
        with printed_lines() as lines:
            mm.LocalEnergyMinimizer.minimize(context, 50)
        self.assertEqual(lines, [])
        stock = stock_context(system, positions, platform="CPU")
        self.assertGreater(forces_of(stock).std(), 500)
        stock.setPositions(positions_of(context))
        self.assertLess(forces_of(stock).std(), 50)
        self.assertTrue(leyden.openmm.is_active(context))

    def test_the_minimiser_parts_molecules_that_overlap(self) -> None:
        system, positions = cells.water()
        positions[3:6] = positions[0:3] + [0.02, 0.01, 0]
        context = leyden_context(system, positions)
        with printed_lines() as lines:
            mm.LocalEnergyMinimizer.minimize(context, 10, 50)
        self.assertRegex(lines[0], "OpenMM's own kernels minimise for 25 iterations first: .*atom")
        self.assertLess(energy_of(context), 0)
        self.assert_matches_openmm(context)

    def test_a_barostat_changes_the_volume_of_water(self) -> None:
        system, positions = cells.water()
        barostat = mm.MonteCarloBarostat(1, 300, 2)
        barostat.setRandomNumberSeed(1)
        system.addForce(barostat)
        context = leyden_context(system, positions)
        heat(context)
        context.getIntegrator().step(60)
        self.assertGreater(abs(volume_of(context) - cells.WIDTH**3), 1e-3)
        context.setParameter(barostat.Pressure(), 2)
        self.assert_matches_openmm(context)

    def test_a_barostat_moves_frozen_electrodes(self) -> None:
        system, positions = cells.capacitor()
        barostat = mm.MonteCarloAnisotropicBarostat((1, 1, 1), 300, False, False, True, 2)
        barostat.setRandomNumberSeed(1)
        system.addForce(barostat)
        context = leyden_context(system, positions)
        heat(context)
        volumes = set()
        with printed_lines():
            for _ in range(20):
                context.getIntegrator().step(2)
                volumes.add(volume_of(context))
        self.assertTrue(1 < len(volumes) < 20, "moves must be both accepted and rejected")
        self.assert_matches_openmm(context)

    def test_a_checkpoint_continues_the_run_with_leyden_or_without(self) -> None:
        system, positions = cells.capacitor(finite_field=True)
        positions[cells.FIRST_ION] += [cells.WIDTH, 0, -cells.HEIGHT]
        first = leyden_context(system, positions)
        heat(first)
        first.getIntegrator().step(10)
        checkpoint, start = first.createCheckpoint(), positions_of(first)
        first.getIntegrator().step(10)
        wanted, energy = positions_of(first) - start, energy_of(first)
        fresh, stock = leyden_context(system, start[::-1]), stock_context(system, start)
        for context, limit in (first, 1e-4), (fresh, 1e-4), (stock, 1e-3):
            context.loadCheckpoint(checkpoint)
            context.getIntegrator().step(10)
            self.assert_close(positions_of(context) - start, wanted, limit, "paths")
            self.assertAlmostEqual(energy_of(context), energy, delta=1e3 * limit)

    def test_reinitialize_follows_the_present_setting(self) -> None:
        context = leyden_context(*cells.water())
        context.reinitialize(preserveState=True)
        self.assertFalse(leyden.openmm.is_active(context))
        leyden.openmm.enable()
        self.addCleanup(leyden.openmm.disable)
        context.reinitialize(preserveState=True)
        leyden.openmm.disable()
        self.assert_matches_openmm(context)


def energy_drift(context: mm.Context, picoseconds: int) -> tuple[float, float]:
    """The total energy's change in kJ/mol, and its uncertainty if it is a random walk."""
    means = []
    for _ in range(picoseconds):
        energies = []
        for _ in range(20):
            context.getIntegrator().step(25)
            state = context.getState(energy=True)
            energies.append((state.getPotentialEnergy() + state.getKineticEnergy())._value)
        means.append(np.mean(energies))
    changes = np.diff(means)
    return float(changes.sum()), float(changes.std() * np.sqrt(len(changes)))


@unittest.skipUnless(
    PLATFORM == "CUDA" or "LEYDEN_TEST_LONG" in os.environ, "it takes minutes without a GPU"
)
class Conservation(unittest.TestCase):
    def test_a_capacitor_conserves_energy_over_50_ps_as_well_as_with_openmm(self) -> None:
        system, positions = cells.capacitor(finite_field=True)
        force = cells.force_of(system, mm.ConstantPotentialForce)
        force.setEwaldErrorTolerance(5e-4)
        force.setConstantPotentialMethod(force.Matrix)
        thermostat = mm.LangevinMiddleIntegrator(300, 10, 0.002)
        thermostat.setRandomNumberSeed(1)
        warm = leyden_context(system, positions, thermostat)
        heat(warm)
        thermostat.step(2500)
        start = warm.getState(positions=True, velocities=True)

        drifts = []
        for make_context in leyden_context, stock_context:
            integrator = mm.VerletIntegrator(0.002)
            integrator.setConstraintTolerance(1e-8)
            context = make_context(system, positions, integrator)
            context.setState(start)
            drifts.append(energy_drift(context, 50))
        (ours, our_noise), (theirs, their_noise) = drifts
        print(f"\ndrift in 50 ps, kJ/mol: leyden {ours:.2f} +- {our_noise:.2f}, ", end="")
        print(f"OpenMM {theirs:.2f} +- {their_noise:.2f}", flush=True)
        # One run shows a drift only to within the walk, and the walk's size to within a tenth.
        self.assertLess(abs(ours), abs(theirs) + 3 * their_noise)
        self.assertLess(our_noise, 1.5 * their_noise)
