"""An ordinary OpenMM script, which prints its results to the bit. Its argument says how it ends."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
import openmm

import leyden.openmm

CONFIG = Path(__file__).parents[3] / "config"
STATE = openmm.XmlSerializer.deserialize((CONFIG / "capacitor.state.xml").read_text())
PLATFORMS = {"cpu": ("CPU", {"Threads": "1"}), "cuda": ("CUDA", {"Precision": "mixed"})}


class Cell:
    def __init__(self) -> None:
        system = openmm.XmlSerializer.deserialize((CONFIG / "capacitor.system.xml").read_text())
        [self.force] = [f for f in system.getForces() if hasattr(f, "getElectrodeParameters")]
        name, properties = PLATFORMS[os.environ.get("LEYDEN_TEST_BACKEND", "cpu")]
        self.integrator = openmm.VerletIntegrator(0.001)
        platform = openmm.Platform.getPlatformByName(name)
        self.context = openmm.Context(system, self.integrator, platform, properties)
        self.context.setPeriodicBoxVectors(*STATE.getPeriodicBoxVectors())
        self.context.setPositions(STATE.getPositions())
        assert leyden.openmm.is_active(self.context)

    def set_potential(self, potential: float) -> None:
        atoms, _, *others = self.force.getElectrodeParameters(0)
        self.force.setElectrodeParameters(0, atoms, potential, *others)
        self.force.updateParametersInContext(self.context)

    def run(self, steps: int) -> str:
        self.integrator.step(steps)
        state = self.context.getState(positions=True, forces=True, energy=True)
        results: list[Any] = [state.getPositions(True), state.getForces(True)]
        results += [state.getPotentialEnergy(), self.force.getCharges(self.context)]
        return " ".join(
            sha256(np.array(part._value).tobytes()).hexdigest()[:12] for part in results
        )

    def fail(self) -> None:
        positions = STATE.getPositions(True)._value.copy()
        first, second, *_ = self.force.getElectrodeParameters(0)[0]
        positions[first] = positions[second]
        self.context.setPositions(positions)
        self.context.getState(energy=True)

    def slice(self) -> int:
        return leyden.openmm.statistics(self.context)["num_tile_indices"]


def use_several_contexts() -> Cell:
    first, second, doomed = Cell(), Cell(), Cell()
    second.set_potential(150)
    for _ in range(2):
        print("bits", first.run(3), second.run(2))
    try:
        doomed.fail()
    except openmm.OpenMMException as error:
        print("bits", error)
    del doomed
    first.context.reinitialize(preserveState=True)
    with ThreadPoolExecutor() as threads:
        print("bits", *threads.map(Cell.run, [first, second], [5, 5]))
    return first


if __name__ == "__main__":
    ending = sys.argv[1]
    cell = use_several_contexts() if ending == "return" else Cell()
    print("bits", cell.run(1))
    print("slice", cell.slice())
    if ending == "exit":
        sys.exit(7)
    if ending == "raise":
        cell.fail()
