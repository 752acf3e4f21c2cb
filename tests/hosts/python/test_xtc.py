"""XTC as OpenMM writes it, which is an independent implementation of the format."""

import gzip
import struct

import numpy as np
import pytest

import leyden

openmm = pytest.importorskip("openmm")
app = pytest.importorskip("openmm.app")
BOX = np.array([[3, 0, 0], [0.5, 4, 0], [-0.25, 1, 5]])


def write(path, frames):
    topology = app.Topology()
    residue = topology.addResidue("X", topology.addChain())
    for _ in frames[0]:
        topology.addAtom("X", None, residue)
    topology.setPeriodicBoxVectors([openmm.Vec3(*row) for row in BOX])
    path.unlink(missing_ok=True)
    file = app.XTCFile(str(path), topology, 0.002, firstStep=100, interval=50)
    for positions in frames:
        file.writeModel(positions)
    return path


def read(path):
    with leyden.Trajectory(path) as frames:
        return list(frames)


def clusters(random, count, width, spread):
    """Molecules of 1 to 12 atoms, which the format packs as runs."""
    centres = random.uniform(-width, width, (count, 3))
    atoms = np.repeat(centres, random.integers(1, 13, count), axis=0)[:count]
    return atoms + random.normal(0, spread, (count, 3))


@pytest.mark.parametrize("count", [1, 9, 10, 300])
def test_positions_of_any_scale_come_back_to_their_last_digit(tmp_path, count):
    random = np.random.default_rng(count)
    spreads = np.geomspace(1e-4, 1e3, 80)
    frames = [clusters(random, count, 0.1 + factor * s, s) for s in spreads for factor in (1, 20)]
    found = read(write(tmp_path / "run.xtc", frames))
    assert [frame.step for frame in found] == [100 + 50 * i for i in range(len(frames))]
    for frame, positions in zip(found, frames, strict=True):
        np.testing.assert_allclose(frame.positions, positions, rtol=3e-7, atol=5.01e-4)
        np.testing.assert_array_equal(frame.box, BOX)


@pytest.fixture
def three_frames(tmp_path):
    random = np.random.default_rng(1)
    return write(tmp_path / "run.xtc", [clusters(random, 50, 2, 0.05) for _ in range(3)])


def test_gzip_and_the_header_of_large_files_change_nothing(three_frames):
    first, data = read(three_frames)[0], three_frames.read_bytes()
    length = struct.unpack(">i", data[88:92])[0]
    large = struct.pack(">i", 2023) + data[4:88] + bytes(4) + data[88 : 92 + -(-length // 4) * 4]
    for variant in gzip.compress(data), large:
        three_frames.write_bytes(variant)
        np.testing.assert_array_equal(read(three_frames)[0].positions, first.positions)


def test_a_cut_ends_the_trajectory_and_damage_is_an_error(three_frames, tmp_path):
    data = three_frames.read_bytes()
    three_frames.write_bytes(data[:-30])
    with pytest.warns(leyden.LeydenWarning, match="cut off after frame 2"):
        assert len(read(three_frames)) == 2
    other = write(tmp_path / "other.xtc", [np.zeros((3, 3))]).read_bytes()
    for damaged, message in [
        (data[:100], "frame 1: the file is truncated"),
        (data[:-30] + data, "frame 3: the file is damaged"),
        (data + other, "frame 4: it has 3 atoms and the first has 50"),
    ]:
        three_frames.write_bytes(damaged)
        with pytest.raises(leyden.FileError, match="run.xtc: " + message):
            read(three_frames)
