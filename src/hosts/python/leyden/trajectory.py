"""Frames from a DCD or XTC file, a LAMMPS dump or extended XYZ."""

import weakref
from dataclasses import dataclass
from typing import NoReturn, Self

import numpy as np

from ._arrays import Reals, copy_of
from ._library import call, fetch
from .errors import ArgumentError, warn
from .model import FilePath, Model


@dataclass(frozen=True, eq=False)
class Frame:
    """Lengths are in nm. What the file does not say is None."""

    positions: Reals
    box: Reals | None
    origin: Reals | None
    step: int | None
    charges: Reals | None = None  # as the run recorded them; NaN for an atom that is left out
    axes: Reals | None = None  # as Model.axes, if the frame was turned


class Trajectory:
    """Iterates over a file's frames. A model checks their atoms, and gives a dump's units."""

    def __init__(self, path: FilePath, model: Model | None = None) -> None:
        if model is None:
            self._handle = fetch("trajectory_open", path)
        else:
            self._handle = fetch("trajectory_open_for_model", path, model._handle)
        self._close = weakref.finalize(self, call, "trajectory_close", self._handle)
        self.num_atoms: int = call("trajectory_num_atoms", self._handle)

    def close(self) -> None:
        self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Trajectory cannot be copied or pickled: open the file again")

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Frame:
        if not self._close.alive:
            raise ArgumentError("the trajectory is closed")
        box, positions = np.zeros((3, 3)), np.empty((self.num_atoms, 3))
        if not fetch("trajectory_read", self._handle, box, positions):
            if advice := call("trajectory_warning", self._handle):
                warn(advice)
            raise StopIteration
        origin = call("trajectory_origin", self._handle)
        step = call("trajectory_step", self._handle)
        charges = call("trajectory_charges", self._handle)
        axes = call("trajectory_axes", self._handle)
        return Frame(
            positions,
            box if box.any() else None,
            copy_of(origin, 3) if origin else None,
            None if step == -1 else step,
            copy_of(charges, self.num_atoms) if charges else None,
            copy_of(axes, 3, 3) if axes else None,
        )
