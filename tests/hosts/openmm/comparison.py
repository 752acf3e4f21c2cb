"""Makes Contexts with and without leyden, and compares them."""

import contextlib
import os
import tempfile
import unittest
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import openmm as mm

import leyden.openmm

PLATFORM = os.environ.get("LEYDEN_TEST_PLATFORM", "CPU")
IS_DEVICE = PLATFORM in ("CUDA", "OpenCL")
ALL_GROUPS = -1


class Limits(NamedTuple):
    """Root mean square differences, as parts of the root mean square."""

    forces: float
    charges: float
    energy: float
    """As a part of the energy, or of 1000 kJ/mol if that is more."""


# Two Ewald sums at the cells' tolerance, and two runs of leyden on one model.
EWALD = Limits(forces=1.5e-4, charges=2e-3, energy=1e-4)
ROUNDING = Limits(forces=1e-5, charges=1e-4, energy=1e-5)


def stock_context(
    system: mm.System,
    positions: Any,
    integrator: Any = None,
    platform: str = PLATFORM,
    precision: str = "mixed",
) -> mm.Context:
    properties = {"Precision": precision} if platform in ("CUDA", "OpenCL") else {}
    integrator = integrator or mm.VerletIntegrator(0.002)
    context = mm.Context(system, integrator, mm.Platform.getPlatformByName(platform), properties)
    context.setPositions(positions)
    return context


def leyden_context(
    system: mm.System,
    positions: Any,
    integrator: Any = None,
    platform_precision: str = "mixed",
    **options: Any,
) -> mm.Context:
    leyden.openmm.enable(**options)
    try:
        return stock_context(system, positions, integrator, PLATFORM, platform_precision)
    finally:
        leyden.openmm.disable()


def positions_of(context: mm.Context) -> Any:
    return context.getState(positions=True).getPositions(asNumpy=True)._value


def energy_of(context: mm.Context, groups: Any = ALL_GROUPS) -> float:
    return float(context.getState(energy=True, groups=groups).getPotentialEnergy()._value)


def forces_of(context: mm.Context, groups: Any = ALL_GROUPS) -> Any:
    return context.getState(forces=True, groups=groups).getForces(asNumpy=True)._value


def electrode_charges(context: mm.Context) -> Any:
    """Of each electrode atom; empty without a ConstantPotentialForce."""
    for force in context.getSystem().getForces():
        if isinstance(force, mm.ConstantPotentialForce):
            plates = (force.getElectrodeParameters(i)[0] for i in range(force.getNumElectrodes()))
            atoms = [atom for plate in plates for atom in sorted(plate)]
            return np.array(force.getCharges(context)._value)[atoms]
    return np.zeros(0)


def copy_state(source: mm.Context, target: mm.Context) -> mm.Context:
    target.setState(source.getState(positions=True, parameters=True))
    return target


def heat(context: mm.Context) -> None:
    """Relaxes the contacts across the box's faces, and gives velocities at 300 K."""
    mm.LocalEnergyMinimizer.minimize(context, 10, 10)
    context.setVelocitiesToTemperature(300, 1)


@contextlib.contextmanager
def printed_lines() -> Iterator[list[str]]:
    """Collects leyden's lines on the standard error stream, when the block ends."""
    lines: list[str] = []
    original = os.dup(2)
    with tempfile.TemporaryFile("w+") as file:
        os.dup2(file.fileno(), 2)
        try:
            yield lines
        finally:
            os.dup2(original, 2)
            os.close(original)
            file.seek(0)
            lines += [line for line in file.read().splitlines() if line.startswith("leyden: ")]


class Comparison(unittest.TestCase):
    def assert_close(self, got: Any, wanted: Any, limit: float, what: str) -> None:
        self.assertLessEqual(np.linalg.norm(got - wanted), limit * np.linalg.norm(wanted), what)

    def assert_same_results(
        self, got: mm.Context, wanted: mm.Context, limits: Limits, groups: Any = ALL_GROUPS
    ) -> None:
        self.assert_close(
            forces_of(got, groups), forces_of(wanted, groups), limits.forces, "forces"
        )
        energy = energy_of(wanted, groups)
        allowance = limits.energy * max(abs(energy), 1000)
        self.assertAlmostEqual(energy_of(got, groups), energy, delta=allowance)
        charges = electrode_charges(wanted)
        self.assert_close(electrode_charges(got), charges, limits.charges, "charges")

    def assert_matches_openmm(
        self, context: mm.Context, groups: Any = ALL_GROUPS, active: bool = True
    ) -> None:
        """Compares with a fresh Context that has OpenMM's own kernels, in the same state."""
        self.assertEqual(leyden.openmm.is_active(context), active)
        stock = stock_context(context.getSystem(), positions_of(context), platform="CPU")
        self.assertFalse(leyden.openmm.is_active(stock))
        self.assert_same_results(context, copy_state(context, stock), EWALD, groups)

    def require_kernel(self, name: str) -> None:
        if not mm.Platform.getPlatformByName(PLATFORM).supportsKernels([name]):
            self.skipTest(f"OpenMM's {PLATFORM} platform has no kernel {name} here")
