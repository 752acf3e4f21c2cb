"""Small Systems of water, each with its positions in nm."""

import functools
import itertools
from typing import Any

import numpy as np
import openmm as mm
from openmm import app

from leyden import VOLT

WIDTH, CUTOFF, TOLERANCE = 1.7, 0.8, 5e-5
GAP, HEIGHT = 2.3, 3.3
PLATE_SIDE = 6
PLATE_SIZE = PLATE_SIDE**2
FIRST_ION = 2 * PLATE_SIZE

Cell = tuple[mm.System, Any]


def force_of(system: mm.System, kind: Any) -> Any:
    return next(force for force in system.getForces() if isinstance(force, kind))


@functools.cache
def _solvent(model: str) -> app.Modeller:
    modeller = app.Modeller(app.Topology(), [])
    size = mm.Vec3(WIDTH, WIDTH, WIDTH)
    modeller.addSolvent(app.ForceField(f"{model}.xml"), model=model, boxSize=size)
    return modeller


def water(model: str = "spce", method: Any = app.PME, rigid: bool = True) -> Cell:
    modeller = _solvent(model)
    system = app.ForceField(f"{model}.xml").createSystem(
        modeller.topology,
        method,
        CUTOFF,
        ewaldErrorTolerance=TOLERANCE,
        rigidWater=rigid,
        removeCMMotion=False,
    )
    positions = np.array(modeller.positions.value_in_unit(mm.unit.nanometer))
    return system, positions - positions.mean(axis=0) + WIDTH / 2


def capacitor(volts: float = 2, plate_mass: float = 0, finite_field: bool = False) -> Cell:
    """Two plates, a pair of ions, and then rigid SPC/E water."""
    system = mm.System()
    system.setDefaultPeriodicBoxVectors(*np.diag([WIDTH, WIDTH, HEIGHT]))
    coulomb, lennard_jones = mm.ConstantPotentialForce(), mm.NonbondedForce()
    positions: list[Any] = []

    def add(position: Any, mass: float, charge: float, sigma: float, epsilon: float) -> int:
        positions.append(position)
        coulomb.addParticle(charge)
        lennard_jones.addParticle(0, sigma, epsilon)
        return int(system.addParticle(mass))

    for z, sign in (0.5, -1), (0.5 + GAP, 1):
        places = itertools.product(np.arange(PLATE_SIDE) * WIDTH / PLATE_SIDE, repeat=2)
        plate = {add((x, y, z), plate_mass, 0, 0.3, 1.0) for x, y in places}
        coulomb.addElectrode(plate, sign * volts * VOLT / 2, 0.05, 0)
    molecules = (water()[1] + [0, 0, 0.5 + (GAP - WIDTH) / 2]).reshape(-1, 3, 3)
    add(molecules[0, 0], 23, 1, 0.24, 0.4)
    add(molecules[50, 0], 19, -1, 0.31, 0.4)
    for molecule in np.delete(molecules, [0, 50], axis=0):
        oxygen = add(molecule[0], 16, -0.8476, 0.3166, 0.65)
        first, second = (add(position, 1, 0.4238, 0.1, 0) for position in molecule[1:])
        for a, b, length in (oxygen, first, 0.1), (oxygen, second, 0.1), (first, second, 0.1633):
            system.addConstraint(a, b, length)
            coulomb.addException(a, b, 0)
            lennard_jones.addException(a, b, 0, 1, 0)

    coulomb.setCutoffDistance(CUTOFF)
    coulomb.setEwaldErrorTolerance(TOLERANCE)
    coulomb.setCGErrorTolerance(0.005)
    coulomb.setUseChargeConstraint(True)
    if finite_field:
        coulomb.setExternalField(mm.Vec3(0, 0, -volts * VOLT / HEIGHT))
    lennard_jones.setNonbondedMethod(mm.NonbondedForce.CutoffPeriodic)
    lennard_jones.setCutoffDistance(CUTOFF)
    lennard_jones.setUseSwitchingFunction(True)
    lennard_jones.setSwitchingDistance(0.7)
    lennard_jones.setUseDispersionCorrection(False)
    system.addForce(coulomb)
    system.addForce(lennard_jones)
    return system, np.array(positions)


def set_voltage(system: mm.System, volts: float, finite_field: bool = False) -> None:
    force = force_of(system, mm.ConstantPotentialForce)
    for index, sign in enumerate((-1, 1)):
        atoms, _, width, scale = force.getElectrodeParameters(index)
        force.setElectrodeParameters(index, atoms, sign * volts * VOLT / 2, width, scale)
    if finite_field:
        force.setExternalField(mm.Vec3(0, 0, -volts * VOLT / HEIGHT))


def add_repulsion(system: mm.System) -> mm.CustomNonbondedForce:
    """Adds a force with a global parameter, a table, and the NonbondedForce's exclusions."""
    force = mm.CustomNonbondedForce("strength * table(kind1, kind2) * exp(-r / 0.05)")
    force.addGlobalParameter("strength", 2000)
    force.addPerParticleParameter("kind")
    force.addTabulatedFunction("table", mm.Discrete2DFunction(2, 2, [1, 0.5, 0.5, 0.2]))
    force.setNonbondedMethod(force.CutoffPeriodic)
    force.setCutoffDistance(CUTOFF)
    for atom in range(system.getNumParticles()):
        force.addParticle([min(atom % 3, 1)])
    nonbonded = force_of(system, mm.NonbondedForce)
    for index in range(nonbonded.getNumExceptions()):
        force.addExclusion(*nonbonded.getExceptionParameters(index)[:2])
    system.addForce(force)
    return force
