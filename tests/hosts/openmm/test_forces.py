"""Forces, energies and charges are those of OpenMM's own kernels."""

import unittest

import cells
import numpy as np
import openmm as mm
from comparison import (
    IS_DEVICE,
    PLATFORM,
    ROUNDING,
    Comparison,
    electrode_charges,
    energy_of,
    forces_of,
    heat,
    leyden_context,
    positions_of,
    printed_lines,
    stock_context,
)
from openmm import app

import leyden.openmm


class Forces(Comparison):
    def test_each_method_of_a_nonbonded_force(self) -> None:
        for method in app.NoCutoff, app.CutoffNonPeriodic, app.CutoffPeriodic, app.PME:
            with self.subTest(method=method):
                system, positions = cells.water(method=method)
                cells.force_of(system, mm.NonbondedForce).addException(0, 9, 0.2, 0.3, 0.5)
                self.assert_matches_openmm(leyden_context(system, positions))

    def test_an_exception_between_molecules_that_a_device_wraps_apart(self) -> None:
        system, positions = cells.water()
        cells.force_of(system, mm.NonbondedForce).addException(0, 9, 0.5, 0.3, 0.5)
        self.assert_matches_openmm(leyden_context(system, positions - positions[[0, 9]].mean(0)))

    def test_a_capacitor(self) -> None:
        system, positions = cells.capacitor()
        with printed_lines() as lines:
            context = leyden_context(system, positions)
        self.assertEqual(lines, [])
        self.assert_matches_openmm(context)
        charges = cells.force_of(system, mm.ConstantPotentialForce).getCharges(context)._value
        self.assertEqual(charges[-1], 0.4238)

    def test_a_capacitor_with_a_field_screening_and_a_free_total_charge(self) -> None:
        system, positions = cells.capacitor(finite_field=True)
        force = cells.force_of(system, mm.ConstantPotentialForce)
        force.setElectrodeParameters(0, *force.getElectrodeParameters(0)[:2], 0.06, 0.6)
        force.setUseChargeConstraint(False)
        self.assert_matches_openmm(leyden_context(system, positions))

    def test_a_plate_whose_atoms_exclude_each_other_across_the_box(self) -> None:
        system, positions = cells.capacitor()
        force = cells.force_of(system, mm.NonbondedForce)
        for atom in range(1, cells.PLATE_SIZE):
            force.addException(0, atom, 0, 1, 0)
        context = leyden_context(system, positions)
        self.assertTrue(leyden.openmm.is_active(context))
        # Only the Reference platform lets two forces differ in their exceptions.
        stock = stock_context(system, positions, platform="Reference")
        self.assert_close(forces_of(context), forces_of(stock), 1.5e-4, "forces")

    def test_a_custom_force_follows_its_global_parameter(self) -> None:
        system, positions = cells.water()
        cells.add_repulsion(system).setUseLongRangeCorrection(True)
        with printed_lines() as lines:
            context = leyden_context(system, positions)
        self.assertEqual(lines, [])
        before = energy_of(context)
        context.setParameter("strength", 5000)
        self.assertGreater(energy_of(context), before + 100)
        self.assert_matches_openmm(context)

    def test_virtual_sites(self) -> None:
        context = leyden_context(*cells.water("tip4pew"))
        heat(context)
        context.getIntegrator().step(5)
        self.assert_matches_openmm(context)

    def test_drude_particles(self) -> None:
        self.require_kernel("CalcDrudeForce")
        integrator = mm.DrudeLangevinIntegrator(300, 5, 1, 20, 0.0005)
        context = leyden_context(*cells.water("swm4ndp"), integrator)
        integrator.step(10)
        # For the reference alone, whose energy would otherwise be off by more than the limit.
        cells.force_of(context.getSystem(), mm.NonbondedForce).setEwaldErrorTolerance(2e-6)
        self.assert_matches_openmm(context)

    @unittest.skipUnless(IS_DEVICE, "the platform has one precision")
    def test_single_and_double_precision(self) -> None:
        for precision in "single", "double":
            with self.subTest(precision=precision):
                context = leyden_context(*cells.capacitor(), platform_precision=precision)
                self.assert_matches_openmm(context)

    @unittest.skipUnless(PLATFORM == "CUDA", "the platform has no GPU")
    def test_the_cpu_backend_beside_a_gpu(self) -> None:
        cell = cells.capacitor()
        self.assert_matches_openmm(leyden_context(*cell, backend="cpu"))

    def test_a_force_group_has_its_own_forces_alone(self) -> None:
        system, positions = cells.capacitor()
        for force in system.getForces():
            force.setForceGroup(3)
        spring = mm.HarmonicBondForce()
        spring.addBond(cells.FIRST_ION, cells.FIRST_ION + 1, 0.1, 5000)
        system.addForce(spring)
        context = leyden_context(system, positions)
        for groups in {0}, {3}, {0, 3}:
            self.assert_matches_openmm(context, groups)

    def test_frozen_electrodes_have_their_forces_after_a_step(self) -> None:
        system, positions = cells.capacitor()
        context = leyden_context(system, positions)
        context.getIntegrator().step(3)
        plates = slice(cells.FIRST_ION)
        forces = forces_of(context)[plates]
        stock = stock_context(system, positions_of(context), platform="CPU")
        self.assert_close(forces, forces_of(stock)[plates], 5e-4, "forces on the plates")

    def test_molecules_far_outside_the_box_keep_their_energy_in_a_field(self) -> None:
        system, positions = cells.capacitor()
        field = np.array([20.0, -10, 5])
        cells.force_of(system, mm.ConstantPotentialForce).setExternalField(mm.Vec3(*field))
        context = leyden_context(system, positions)
        energy, charges = energy_of(context), electrode_charges(context)
        shift = np.array([3 * cells.WIDTH, -2 * cells.WIDTH, cells.HEIGHT])
        moved = positions.copy()
        moved[cells.FIRST_ION] += shift
        moved[-30:] -= shift
        # A device leaves these positions as they are in the first Context, but not in a new one.
        context.setPositions(moved)
        for each in context, leyden_context(system, moved):
            self.assertAlmostEqual(energy_of(each), energy - field @ shift, delta=0.05)
            self.assert_close(electrode_charges(each), charges, 1e-4, "charges")
            self.assert_matches_openmm(each)
            each.setPositions(positions)
            self.assertAlmostEqual(energy_of(each), energy, delta=0.05)

    def test_several_contexts_do_not_disturb_each_other(self) -> None:
        system, positions = cells.capacitor()
        first, second = (leyden_context(system, positions) for _ in range(2))
        liquid = leyden_context(*cells.water())
        for _ in range(3):
            for context in first, liquid, second:
                context.getIntegrator().step(2)
        self.assert_same_results(first, second, ROUNDING)
        del first, second
        self.assert_matches_openmm(liquid)

    def test_pme_parameters_can_be_given_to_openmm(self) -> None:
        for (system, positions), kind in (
            (cells.water(), mm.NonbondedForce),
            (cells.capacitor(), mm.ConstantPotentialForce),
        ):
            force = cells.force_of(system, kind)
            got = force.getPMEParametersInContext(leyden_context(system, positions))
            stock = stock_context(system, positions, platform="Reference")
            self.assertEqual(list(got), list(force.getPMEParametersInContext(stock)))


class WhatOpenMMKeeps(Comparison):
    def assert_kept(self, cell: cells.Cell, name: str, reason: str, active: bool = False) -> None:
        with printed_lines() as lines:
            context = leyden_context(*cell)
        self.assertEqual(len(lines), 1, lines)
        self.assertRegex(lines[0], f"^leyden: OpenMM keeps the {name}: [^:]*{reason}")
        self.assert_matches_openmm(context, active=active)

    def test_ljpme(self) -> None:
        self.assert_kept(cells.water(method=app.LJPME), "NonbondedForce", "LJPME")

    def test_reciprocal_space_in_another_group(self) -> None:
        cell = cells.water()
        cells.force_of(cell[0], mm.NonbondedForce).setReciprocalSpaceForceGroup(1)
        self.assert_kept(cell, "NonbondedForce", "reciprocal space")

    def test_lennard_jones_in_another_group_than_the_electrodes(self) -> None:
        cell = cells.capacitor()
        cells.force_of(cell[0], mm.NonbondedForce).setForceGroup(1)
        self.assert_kept(cell, "NonbondedForce", "groups 0 and 1", active=True)

    def test_parameter_offsets(self) -> None:
        cell = cells.water()
        force = cells.force_of(cell[0], mm.NonbondedForce)
        force.addGlobalParameter("scale", 1)
        force.addParticleParameterOffset("scale", 0, 0, 0.01, 0.1)
        self.assert_kept(cell, "NonbondedForce", "offsets")

    def test_energy_parameter_derivatives(self) -> None:
        cell = cells.water()
        cells.add_repulsion(cell[0]).addEnergyParameterDerivative("strength")
        self.assert_kept(cell, "CustomNonbondedForce", "derivatives", active=True)

    def test_a_collective_variable(self) -> None:
        system, positions = cells.water()
        bias = mm.CustomCVForce("0.5 * energy")
        inner = mm.XmlSerializer.clone(cells.force_of(system, mm.NonbondedForce))
        bias.addCollectiveVariable("energy", inner)
        system.addForce(bias)
        self.assert_kept((system, positions), "NonbondedForce", "CustomCVForce", active=True)

    def test_an_implicit_solvent_beside_leyden(self) -> None:
        system, positions = cells.water(method=app.NoCutoff)
        solvent = mm.GBSAOBCForce()
        for atom in range(system.getNumParticles()):
            solvent.addParticle(0.4238 if atom % 3 else -0.8476, 0.15, 0.8)
        system.addForce(solvent)
        self.assert_matches_openmm(leyden_context(system, positions))
