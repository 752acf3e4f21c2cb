"""Charges a capacitor of water between two graphene sheets, with leyden's forces inside OpenMM."""

import argparse
from pathlib import Path

import numpy as np
import openmm as mm
from openmm import app

import leyden.openmm
from leyden import VOLT


def build_cell(volts: float) -> tuple[app.Topology, mm.System, np.ndarray]:
    # A sheet is 8 x 5 rectangular cells of four atoms. Lengths are in nm.
    cell = np.array([0.246, 0.426, 0])
    basis = np.array([[0, 0, 0], [1 / 2, 1 / 6, 0], [1 / 2, 1 / 2, 0], [0, 2 / 3, 0]])
    sheet = np.array([(basis + [i, j, 0]) * cell for i in range(8) for j in range(5)]).reshape(
        -1, 3
    )
    box = np.array([8 * cell[0], 5 * cell[1], 3.42])
    lower, upper, cutoff = 0.5, 2.92, 0.9

    # The electrolyte comes from a force field, as in any OpenMM script.
    force_field = app.ForceField("spce.xml")
    modeller = app.Modeller(app.Topology(), [])
    modeller.addSolvent(force_field, model="spce", boxSize=mm.Vec3(*box[:2], upper - lower - 0.32))
    topology = modeller.topology
    topology.setUnitCellDimensions(mm.Vec3(*box))
    system = force_field.createSystem(topology, app.PME, cutoff, removeCMMotion=False)
    positions = np.array(modeller.positions.value_in_unit(mm.unit.nanometer))
    positions += [*box[:2] / 2, (lower + upper) / 2] - positions.mean(axis=0)

    # Its charges move to a ConstantPotentialForce, and the NonbondedForce keeps Lennard-Jones.
    nonbonded = next(force for force in system.getForces() if isinstance(force, mm.NonbondedForce))
    coulomb = mm.ConstantPotentialForce()
    coulomb.setCutoffDistance(cutoff)
    coulomb.setUseChargeConstraint(True)
    for atom in range(nonbonded.getNumParticles()):
        charge, sigma, epsilon = nonbonded.getParticleParameters(atom)
        coulomb.addParticle(charge)
        nonbonded.setParticleParameters(atom, 0, sigma, epsilon)
    for pair in range(nonbonded.getNumExceptions()):
        first, second, product, sigma, epsilon = nonbonded.getExceptionParameters(pair)
        coulomb.addException(first, second, product)
        nonbonded.setExceptionParameters(pair, first, second, 0, sigma, epsilon)
    nonbonded.setNonbondedMethod(nonbonded.CutoffPeriodic)
    nonbonded.setUseDispersionCorrection(False)
    system.addForce(coulomb)

    # Atoms without mass stand still. The field carries the voltage across the periodic boundary.
    for height, potential in (lower, -volts / 2), (upper, volts / 2):
        residue = topology.addResidue("GRA", topology.addChain())
        atoms = set()
        for _ in sheet:
            topology.addAtom("C", app.element.carbon, residue)
            atoms.add(system.addParticle(0))
            nonbonded.addParticle(0, 0.337, 0.23)
            coulomb.addParticle(0)
        coulomb.addElectrode(atoms, potential * VOLT, 0.055, 0)
        positions = np.concatenate([positions, sheet + [0, 0, height]])
    coulomb.setExternalField(mm.Vec3(0, 0, -volts * VOLT / box[2]))
    return topology, system, positions


def start_simulation(
    topology: app.Topology,
    system: mm.System,
    positions: np.ndarray,
    integrator: mm.Integrator,
    platform_name: str | None,
) -> app.Simulation:
    """Relaxes the cell, and writes the System and the State that `leyden analyze` needs."""
    platform = mm.Platform.getPlatformByName(platform_name) if platform_name else None
    simulation = app.Simulation(topology, system, integrator, platform)
    simulation.context.setPositions(positions)
    simulation.minimizeEnergy(maxIterations=50)
    simulation.context.setVelocitiesToTemperature(300)

    Path("system.xml").write_text(mm.XmlSerializer.serialize(system))
    simulation.saveState("state.xml")
    return simulation


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--platform", help="OpenMM's; by default its fastest")
    parser.add_argument("--steps", type=int, default=10000)
    parser.add_argument("--volts", type=float, default=2)
    arguments = parser.parse_args()

    cell = build_cell(arguments.volts)
    leyden.openmm.enable()
    integrator = mm.LangevinMiddleIntegrator(300, 1, 0.002)
    simulation = start_simulation(*cell, integrator, arguments.platform)
    simulation.reporters.append(app.DCDReporter("run.dcd", 50, enforcePeriodicBox=False))
    simulation.reporters.append(leyden.openmm.SeriesReporter("series.csv", 50))
    simulation.step(arguments.steps)
    for index, electrode in enumerate(leyden.openmm.electrodes(simulation.context)):
        print(f"electrode {index}: {electrode.charge:+.3f} e at {electrode.volts:+.2f} V")


if __name__ == "__main__":
    main()
