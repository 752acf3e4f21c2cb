"""A reporter for openmm.app that writes the series file of `leyden analyze`."""

from pathlib import Path
from typing import Any

from ..errors import ArgumentError
from ..model import FilePath
from ._electrodes import evaluate


class SeriesReporter:
    """Writes each electrode's charge and potential every `interval` steps.

    Give it the interval of the trajectory's reporter. With `append`, it goes on with a file's rows.
    """

    def __init__(self, path: FilePath, interval: int, append: bool = False) -> None:
        if not hasattr(interval, "__index__") or interval < 1:
            raise ArgumentError(f"the interval is {interval!r}: use a whole number of steps from 1")
        self._path = Path(path).absolute()
        self._interval = interval
        with self._path.open("a+" if append else "w+") as file:
            file.seek(0)
            self._num_lines = sum(1 for _ in file)

    def describeNextReport(self, simulation: Any) -> dict[str, Any]:
        steps = self._interval - simulation.currentStep % self._interval
        return {"steps": steps, "periodic": None, "include": []}

    def report(self, simulation: Any, state: Any) -> None:
        energy, electrodes = evaluate(simulation.context)
        heading: list[object] = ["frame", "step", "energy (kJ/mol)"]
        row: list[object] = [max(self._num_lines - 1, 0), simulation.currentStep, energy]
        for index, electrode in enumerate(electrodes):
            heading += [f"charge of electrode {index} (e)", f"potential of electrode {index} (V)"]
            row += [electrode.charge, electrode.volts]
        lines = [row] if self._num_lines else [heading, row]
        with self._path.open("a") as file:
            file.writelines(",".join(map(str, line)) + "\n" for line in lines)
        self._num_lines += len(lines)
