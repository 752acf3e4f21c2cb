#!/usr/bin/env python3
"""Makes a cell of salt water between electrodes, and consecutive steps of its dynamics.

It writes NAME.system.xml.gz, NAME.state.xml.gz and NAME.dcd for `leyden bench`. The dynamics leave
the electrodes uncharged, which is quick and moves the atoms at their real pace.
"""

import argparse
import gzip
import itertools
import random
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import openmm as mm
from numpy.typing import NDArray
from openmm import app, unit

Array = NDArray[np.float64]

CUTOFF, STEP_PS, KELVIN, VOLT = 1.0, 0.002, 300, 96.48533212
SPACING, GAUSSIAN_WIDTH = 0.277, 0.055  # nm; the first is platinum's
METAL_MASS, METAL_SIGMA, METAL_EPSILON = 195.08, 0.2534, 4.0
BOND_STIFFNESS = 20_000  # kJ/mol/nm^2, about platinum's
GAP = 3.5  # nm of electrolyte between the electrodes


@dataclass
class Electrodes:
    box: Array
    lower: Array
    upper: Array


def close_packed(side: int, layers: int, hexagonal: bool) -> Electrodes:
    """Two slabs of an fcc metal, with (111) faces in a leaning box or (100) faces."""
    a = np.array([SPACING, 0, 0])
    b = SPACING * np.array([-0.5, 0.75**0.5, 0] if hexagonal else [0, 1, 0])
    up = (a + 2 * b) / 3 if hexagonal else (a + b) / 2
    up[2] = np.sqrt(SPACING**2 - up @ up)
    cells = itertools.product(range(side), range(side), range(layers))
    lower = np.array(list(cells)) @ np.array([a, b, up]) + [0, 0, 0.5]
    thickness = (layers - 1) * up[2]
    c = np.array([0, 0, 2 * thickness + GAP + 1.0])
    if hexagonal:
        c += side * (0.2 * a + 0.1 * b)
    return Electrodes(np.array([side * a, side * b, c]), lower, lower + [0, 0, thickness + GAP])


def porous(side: int) -> Electrodes:
    """Thick slabs of which only a gyroid's wall is left, so the pores wind through them."""
    solid = close_packed(side, 13, hexagonal=False)

    def wall(points: Array) -> Array:
        x, y, z = (2 * np.pi * points / (12 * SPACING)).T
        level = np.sin(x) * np.cos(y) + np.sin(y) * np.cos(z) + np.sin(z) * np.cos(x)
        return np.asarray(points[np.abs(level) < 0.45])

    return Electrodes(solid.box, wall(solid.lower), wall(solid.upper))


def distances(box: Array, point: Array, others: Array) -> Array:
    apart = others - point
    for axis in (2, 1, 0):
        apart -= np.outer(np.rint(apart[:, axis] / box[axis, axis]), box[axis])
    return np.asarray(np.linalg.norm(apart, axis=1))


def electrolyte(box: Array, metal: Array) -> tuple[mm.System, Array]:
    """SPC/E water with 1 M NaCl, wherever the metal leaves room."""
    field = app.ForceField("amber14/spce.xml")
    liquid = app.Modeller(app.Topology(), [])
    liquid.addSolvent(field, model="spce", boxVectors=[mm.Vec3(*row) for row in box])
    points = np.array(liquid.positions.value_in_unit(unit.nanometer))
    firsts = [(residue, next(residue.atoms()).index) for residue in liquid.topology.residues()]
    liquid.delete([r for r, i in firsts if distances(box, points[i], metal).min() < 0.28])
    waters = list(liquid.topology.residues())
    replaced = random.Random(1).sample(waters, 2 * (len(waters) // 56))
    places = [liquid.positions[next(water.atoms()).index] for water in replaced]
    liquid.delete(replaced)
    ions = app.Topology()
    chain = ions.addChain()
    for symbol, _ in zip(itertools.cycle(["Na", "Cl"]), places):
        ions.addAtom(symbol, app.Element.getBySymbol(symbol), ions.addResidue(symbol, chain))
    liquid.add(ions, places)
    system = field.createSystem(liquid.topology, app.PME, CUTOFF, removeCMMotion=False)
    return system, np.array(liquid.positions.value_in_unit(unit.nanometer))


def nonbonded(system: mm.System) -> mm.NonbondedForce:
    return next(force for force in system.getForces() if isinstance(force, mm.NonbondedForce))


def add_metal(system: mm.System, box: Array, metal: Array, flexible: bool) -> None:
    """A flexible metal has springs between neighbours. Their Lennard-Jones is near its minimum."""
    first = system.getNumParticles()
    pairs = nonbonded(system)
    springs = mm.HarmonicBondForce()
    springs.setUsesPeriodicBoundaryConditions(True)
    for i, point in enumerate(metal):
        system.addParticle(METAL_MASS if flexible else 0)
        pairs.addParticle(0, METAL_SIGMA, METAL_EPSILON)
        for j in np.flatnonzero(distances(box, point, metal[:i]) < 1.1 * SPACING):
            springs.addBond(first + i, first + int(j), SPACING, BOND_STIFFNESS)
    if flexible:
        system.addForce(springs)


def hold_at_one_volt(system: mm.System, lower: range, upper: range) -> None:
    """Moves the charges to a ConstantPotentialForce, and leaves Lennard-Jones where it is."""
    pairs, charges = nonbonded(system), mm.ConstantPotentialForce()
    charges.setCutoffDistance(CUTOFF)
    for i in range(system.getNumParticles()):
        charge, sigma, epsilon = pairs.getParticleParameters(i)
        charges.addParticle(charge)
        pairs.setParticleParameters(i, 0, sigma, epsilon)
    for i in range(pairs.getNumExceptions()):
        charges.addException(*pairs.getExceptionParameters(i)[:2], 0)
    pairs.setNonbondedMethod(pairs.CutoffPeriodic)
    charges.addElectrode(set(lower), -VOLT / 2, GAUSSIAN_WIDTH, 0)
    charges.addElectrode(set(upper), VOLT / 2, GAUSSIAN_WIDTH, 0)
    charges.setUseChargeConstraint(True)
    system.addForce(charges)


def record(context: mm.Context, path: Path, frames: int) -> None:
    topology = app.Topology()
    residue = topology.addResidue("cell", topology.addChain())
    for _ in range(context.getSystem().getNumParticles()):
        topology.addAtom("atom", None, residue)
    topology.setPeriodicBoxVectors(context.getState().getPeriodicBoxVectors())
    with path.open("wb") as file:
        trajectory = app.DCDFile(file, topology, STEP_PS)
        for _ in range(frames):
            trajectory.writeModel(context.getState(positions=True).getPositions(asNumpy=True))
            context.getIntegrator().step(1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=["porous", "triclinic", "flexible"])
    parser.add_argument("--size", type=int, default=1, help="the width, in units of 3.3 nm")
    parser.add_argument("--settle", type=int, default=1000, help="steps before the first frame")
    parser.add_argument("--frames", type=int, default=200)
    parser.add_argument("--folder", type=Path, default=Path())
    options = parser.parse_args()
    name, side = options.name, 12 * options.size

    cell = porous(side) if name == "porous" else close_packed(side, 4, name == "triclinic")
    cell.box[1, 0] *= 1 - 1e-9  # OpenMM refuses a tilt that rounds to more than a half
    metal = np.concatenate([cell.lower, cell.upper])
    system, liquid = electrolyte(cell.box, metal)
    add_metal(system, cell.box, metal, flexible=name == "flexible")
    integrator = mm.LangevinMiddleIntegrator(KELVIN, 20, STEP_PS)
    context = mm.Context(system, integrator)
    context.setPositions(np.concatenate([liquid, metal]))
    mm.LocalEnergyMinimizer.minimize(context, 100, 20)
    context.setVelocitiesToTemperature(KELVIN, 1)
    integrator.step(options.settle)
    integrator.setFriction(1)
    state = context.getState(positions=True)
    record(context, options.folder / f"{name}.dcd", options.frames)

    middle = len(liquid) + len(cell.lower)
    hold_at_one_volt(system, range(len(liquid), middle), range(middle, middle + len(cell.upper)))
    for part, content in (("system", system), ("state", state)):
        with gzip.open(options.folder / f"{name}.{part}.xml.gz", "wt") as file:
            file.write(mm.XmlSerializer.serialize(content))


if __name__ == "__main__":
    main()
