"""Samples the water capacitor of openmm_capacitor.py at several voltages, for `leyden curve`.

It writes system.xml and state.xml, and for each voltage a trajectory and a series, such as 1V.xtc
and 1V.csv. Heavy hydrogens allow a long step. They change the dynamics, but no capacitance.
"""

import argparse
import math
import time

import openmm as mm
from openmm import app
from openmm_capacitor import build_cell, start_simulation

import leyden.openmm
from leyden import VOLT

STEP = 0.005  # ps
STEPS_A_FRAME = 100  # about the correlation time of the charge

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--platform", help="OpenMM's; by default its fastest")
parser.add_argument("--volts", type=float, nargs="+", default=[0, 1, 2])
parser.add_argument("--settle", type=float, default=50, help="ps at each voltage, before sampling")
parser.add_argument("--sample", type=float, default=2000, help="ps at each voltage")
parser.add_argument("--seconds", type=float, default=math.inf, help="ends the sampling sooner")
arguments = parser.parse_args()
deadline = time.monotonic() + arguments.seconds

topology, system, positions = build_cell(0)
for atom in topology.atoms():
    if atom.residue.name == "HOH":
        system.setParticleMass(atom.index, 4 if atom.element == app.element.hydrogen else 10)
coulomb = next(f for f in system.getForces() if isinstance(f, mm.ConstantPotentialForce))

leyden.openmm.enable(boundary="finite_field")  # the field then follows the voltage
integrator = mm.LangevinMiddleIntegrator(300, 0.5, STEP)
simulation = start_simulation(topology, system, positions, integrator, arguments.platform)

for done, volts in enumerate(arguments.volts):
    end = time.monotonic() + (deadline - time.monotonic()) / (len(arguments.volts) - done)
    for index, potential in enumerate([-volts / 2, volts / 2]):
        atoms, _, width, screening = coulomb.getElectrodeParameters(index)
        coulomb.setElectrodeParameters(index, atoms, potential * VOLT, width, screening)
    coulomb.updateParametersInContext(simulation.context)
    integrator.step(round(arguments.settle / STEP))

    simulation.currentStep = 0
    simulation.reporters = [
        app.XTCReporter(f"{volts:g}V.xtc", STEPS_A_FRAME),
        leyden.openmm.SeriesReporter(f"{volts:g}V.csv", STEPS_A_FRAME),
    ]
    while simulation.currentStep < round(arguments.sample / STEP) and time.monotonic() < end:
        simulation.step(STEPS_A_FRAME)
    print(f"{volts:g} V: sampled {simulation.currentStep * STEP:g} ps", flush=True)
