"""A mock server, which says what real ones say and what they should not."""

import json
import socket
import struct

import numpy as np
import pytest
from pytest import approx

BOHR = 0.529177210903  # angstroms
HARTREE = 2625.4996394799  # kJ/mol


def word(text):
    return text.ljust(12).encode()


def init(parameters):
    return word("INIT") + struct.pack("ii", 0, len(parameters)) + parameters


def posdata(cell, positions):
    matrices = np.array([cell.T / BOHR, np.linalg.pinv(cell.T / BOHR)]).tobytes()
    count = struct.pack("i", len(positions))
    return word("POSDATA") + matrices + count + (positions / BOHR).tobytes()


def read_results(stream):
    assert stream.read(12) == word("FORCEREADY")
    energy, count = struct.unpack("=di", stream.read(12))
    stream.read(24 * count + 72)
    (length,) = struct.unpack("i", stream.read(4))
    return energy * HARTREE, stream.read(length)


@pytest.fixture
def connect(socket_name, start_client):
    """Starts a client, and gives it with the server's end of its connection."""
    path = f"/tmp/ipi_{socket_name}"
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(path)
        listener.listen()
        listener.settimeout(120)

        def run(**options):
            client = start_client(f"unix:{path}", **options)
            connection, _ = listener.accept()
            connection.settimeout(120)
            return client, connection

        yield run


def assert_fails(client, message):
    status, _, errors = client.finish()
    assert status == 1
    assert errors.count("leyden: ") == 1
    assert message in errors


def test_a_session_in_pieces_gives_extras_to_i_pi_alone(salt, evaluate, connect):
    expected = evaluate()
    step = posdata(salt.cell, salt.positions) + word("STATUS") + word("GETFORCE")
    random = np.random.default_rng(3)
    client, connection = connect()
    with connection, connection.makefile("rb") as stream:
        connection.sendall(word("STATUS"))
        assert stream.read(12) == word("NEEDINIT")
        extras = []
        for parameters in [b"\0", b" "]:  # ASE's and i-PI's
            rest = init(parameters) + word("STATUS") + step
            while rest:
                rest = rest[connection.send(rest[: random.integers(1, 30)]) :]
            assert stream.read(24) == word("READY") + word("HAVEDATA")
            energy, text = read_results(stream)
            assert energy == approx(expected["energy"], rel=1e-7)
            extras.append(text)
        connection.sendall(word("EXIT"))
        assert client.finish()[::2] == (0, "")
    assert extras[0] == b""
    charges = [electrode["charge"] for electrode in expected["electrodes"]]
    assert json.loads(extras[1])["electrode_charges"] == approx(charges, abs=1e-6)
    assert json.loads(extras[1])["electrode_volts"] == approx([-1, 1])


FAULTS = {
    "3 of the 12 bytes of a message's header": lambda cell, r: b"STA",
    'unknown message "HELLO?"': lambda cell, r: word("HELLO\x1b"),
    "GETFORCE before any positions": lambda cell, r: word("GETFORCE"),
    "announces -1 bytes": lambda cell, r: word("INIT") + struct.pack("ii", 0, -1),
    "leave out batch_size": lambda cell, r: init(b" batch_size:4"),
    "has 351 atoms, and the system has 352": lambda cell, r: posdata(cell, r[1:]),
    "8440 of the 8448 bytes of the positions": lambda cell, r: posdata(cell, r)[:-8],
    "closed the connection before it took": lambda cell, r: posdata(cell, r),
    "sent POSDATA before it took": lambda cell, r: 2 * posdata(cell, r),
    "cell has no volume": lambda cell, r: posdata(cell * [1, 1, 0], r),
    "the server's configuration 0: ": lambda cell, r: posdata(cell, r * np.nan),
}
ON_THREE_RANKS = ["8440 of the 8448 bytes of the positions"]


@pytest.mark.parametrize("message", FAULTS)
def test_a_faulty_server_ends_the_client_with_a_message(salt, connect, message):
    client, connection = connect(ranks=3 if message in ON_THREE_RANKS else 1)
    with connection:
        connection.sendall(FAULTS[message](salt.cell, salt.positions))
    assert_fails(client, message)


def test_a_server_that_stops_listening_is_no_fatal_signal(salt, connect):
    client, connection = connect(ranks=2)
    with connection:
        connection.shutdown(socket.SHUT_RD)
        connection.sendall(posdata(salt.cell, salt.positions) + word("GETFORCE"))
        assert_fails(client, "broke while sending the forces")


@pytest.mark.parametrize("vector", [0, 2])
def test_wrapping_changes_no_energy_in_a_field_or_a_gyration_group(salt, connect, tmp_path, vector):
    system = tmp_path / "field.yaml"
    text = salt.run_file.read_text().replace("slab", "finite-field")
    text += "gyration: {ids: 340-352, strength: 50}\n"
    system.write_text(text.replace("salt.data", f"'{salt.structure}'"))
    wrapped = salt.positions.copy()
    wrapped[-1] -= salt.cell[vector]
    client, connection = connect(system=system)
    energies = []
    with connection, connection.makefile("rb") as stream:
        for positions in [wrapped, salt.positions, wrapped]:
            connection.sendall(posdata(salt.cell, positions) + word("GETFORCE"))
            energies.append(read_results(stream)[0])
    assert client.finish()[0] == 0
    assert energies == pytest.approx([energies[1]] * 3, rel=1e-6)


def test_without_a_server_the_client_gives_up(start_client):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{reserved.getsockname()[1]}"
        client = start_client(address, "--timeout", "0.2")
        assert_fails(client, f"no server at {address} after 0.2 s")


@pytest.mark.parametrize("address", ["salt", "unix:"])
def test_a_malformed_address_is_refused(start_client, address):
    assert_fails(start_client(address), "an address is unix:NAME, or HOST:PORT")


def test_a_thermopotentiostat_is_refused(salt, socket_name, start_client, tmp_path):
    system = tmp_path / "thermo.yaml"
    text = salt.run_file.read_text().replace("salt.data", f"'{salt.structure}'")
    system.write_text(text + "thermopotentiostat: {temperature: 9, time_constant: 9}")
    client = start_client(f"unix:{socket_name}", system=system)
    assert_fails(client, "has a thermopotentiostat")
