"""leyden.analysis, against physics and against sums that numpy makes of the same frames."""

import sys

import numpy as np
import pytest

import leyden
from leyden import analysis

KT = 8.617333262e-5  # e V / K


@pytest.fixture(scope="module")
def run(root):
    config = root / "config"
    with pytest.warns(leyden.LeydenWarning, match="too short"):
        return analysis.analyze(
            config / "salt.yaml", config / "salt.dump.gz", temperature=1500, skip=188, bulk=(2, 3)
        )


def test_the_arrays_hold_the_atoms_and_the_charges_of_the_frames(run, salt, root):
    with leyden.Context(salt) as context:
        frames = list(leyden.Trajectory(root / "config/salt.dump.gz", salt))[188:]
        charges = np.mean([context.evaluate(f.positions, f.box).charges for f in frames], axis=0)
    atoms = run.electrode_atoms
    np.testing.assert_allclose(atoms["charge (e)"], charges[atoms["id"] - 1], atol=1e-5)
    upper = atoms["charge (e)"][atoms["electrode"] == "upper"].sum()
    assert run.summary["charge", "upper"].value == pytest.approx(upper)
    assert run.summary["bulk_low"].value == pytest.approx(2)

    volume = run.summary["area"].value * np.diff(run.profile["z (nm)"]).mean()
    densities = [v for k, v in run.density.items() if "1/nm^3" in k and "error" not in k]
    assert np.sum(densities) * volume == pytest.approx(salt.num_atoms)
    assert run.profile["electrode density (e/nm^3)"].sum() * volume == pytest.approx(0, abs=1e-6)
    assert "</svg>" in run.figure and "<circle" in run.charge_map


def test_a_curve_takes_results_and_files(run, root, tmp_path):
    found = analysis.curve([root / "config/salt-1V-summary.csv", run], prefix=tmp_path / "a curve")
    assert found.charges["file"][1] == "run 1" and (tmp_path / "a curve.svg").exists()
    slope = found.capacitance["value"][found.capacitance["quantity"] == "capacitance_by_slope"]
    charges = found.charges["charge (uC/cm^2)"][found.charges["electrode"] == "upper"]
    assert slope == pytest.approx(np.diff(charges))
    with pytest.raises(leyden.Error, match="^run 0 and run 1 are both at 2 V"):
        analysis.curve([run, run])


def test_a_noisy_circuit_gives_back_its_time_and_its_capacitance(tmp_path):
    time, capacitance, kept = 5, 0.4, np.exp(-0.5 / 5)
    noise = np.random.default_rng(3).normal(
        0, np.sqrt(KT * 300 * capacitance * (1 - kept**2)), 9000
    )
    lines, charge = (
        ["step,charge of a (e),potential of a (V),charge of b (e),potential of b (V)"],
        0,
    )
    for step, kick in enumerate(noise):
        lines.append(f"{step},{-charge},0,{charge},10")
        charge = 10 * capacitance + (charge - 10 * capacitance) * kept + kick
    series = tmp_path / "-series.csv"
    series.write_text("\n".join(lines))

    step = analysis.charging(series, interval=0.5)
    steady = analysis.admittance(series, interval=0.5, temperature=300, skip=200)
    assert step.charge["time (ps)"][-1] == 0.5 * 8999 and steady.spectrum["real (nS)"][-1] > 0
    for found, expected in [
        (step.fit["charging_time"], time),
        (steady.circuit["correlation_time"], time),
        (steady.circuit["liquid_capacitance"], capacitance),
    ]:
        assert abs(found.value - expected) < 3 * found.error < 0.6 * expected


def test_names_stay_text_and_a_refused_result_has_its_reason(root, tmp_path):
    config = root / "config"
    text = (config / "salt.yaml").read_text().replace("salt.data", str(config / "salt.data"))
    (tmp_path / "cell.yaml").write_text(text.replace("name: upper", "name: ' =é,\"b'"))
    with pytest.warns(leyden.LeydenWarning):
        run = analysis.analyze(tmp_path / "cell.yaml", [config / "salt.dump.gz"], skip=198)
    assert run.summary["potential", ' =é,"b'].value == pytest.approx(1)
    refused = run.summary["differential_capacitance"]
    assert np.isnan(refused.value) and "temperature" in refused.note


def test_a_wrong_option_or_file_is_named(root):
    with pytest.raises(leyden.ArgumentError, match="^--bins takes"):
        analysis.analyze(root / "config/salt.yaml", "run.dcd", bins=1)
    with pytest.raises(leyden.Error, match="absent.dcd"):
        analysis.analyze(root / "config/salt.yaml", "absent.dcd")


def test_each_rank_of_a_job_analyses_by_itself(launch):
    script = """
import leyden.analysis, warnings
warnings.simplefilter("ignore")
context = leyden.Context(leyden.Model.read("config/salt.yaml"))
run = leyden.analysis.analyze("config/salt.yaml", "config/salt.dump.gz", skip=195 + context.rank)
assert run.summary["frames"].value == 5 - context.rank and context.size == 2
"""
    assert launch(sys.executable, "-c", script, ranks=2).returncode == 0
