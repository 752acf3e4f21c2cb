"""What the leyden command's keywords do, over several runs, minimisation and restarts."""

import json
import os
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from cells import EV, NVE, capacitor, electrodes, run_file, start, thermo, water_data
from jobs import PLUGIN, assert_close, launch, succeed

LEYDEN = "leyden cell.yaml precision double tolerance 1e-4"
FORCES = """
dump last all custom 100 {} id fx fy fz q
dump_modify last sort id format float %.15g
run 0
undump last
"""
THERMOPOTENTIOSTAT = {"temperature": 300, "time_constant": 20, "seed": 3}


def test_forces_charges_and_radii_are_those_of_leyden_eval(tmp_path):
    groups = {"bottom": {"molecules": 1}, "top": {"molecules": 2}}
    gyration = {"ids": "1-200", "strength": 2}
    files = capacitor(groups=groups, gyration=gyration, external_field=[0.1, 0, 0])
    script = start() + "bond_style zero\nbond_coeff *\nangle_style zero\nangle_coeff *\n"
    script += "group top type 1\n"  # the run file's own group prevails
    script += thermo("pe") + "leyden cell.yaml precision double gpu 0,0\n"
    script += thermo("pe f_leyden[5]")
    script += FORCES.format("all.dump")
    script += "leyden cell.yaml precision double electrode_forces no" + FORCES.format("some.dump")
    script += "leyden none" + thermo("pe") + "run 0"
    result = succeed(tmp_path, script, files, ranks=2)
    evaluate = [os.environ["LEYDEN"], "eval", "cell.yaml", "--precision", "double"]
    subprocess.run([*evaluate, "--output", "eval.json"], cwd=tmp_path, check=True, timeout=60)
    expected = json.loads((tmp_path / "eval.json").read_text())

    atoms, some = result.last_frame("all.dump"), result.last_frame("some.dump")
    assert_close(atoms[:, 1:4] * 41.84, np.array(expected["forces"]), 1e-8)
    assert_close(atoms[:, 4], np.array(expected["charges"]), 1e-8)
    first, _, without = result.runs()
    assert first["PotEng"] * 4.184 == pytest.approx(expected["energy"], rel=1e-9)
    assert first["f_leyden[5]"] / 10 == pytest.approx(expected["radii_of_gyration"], rel=1e-9)
    plates = atoms[:, 0] >= 1000
    assert not some[plates, 1:4].any()
    assert_close(some[~plates], atoms[~plates], 1e-9)
    assert without["PotEng"] == 0


def test_a_preset_is_lammpss_pair_style_and_a_parameter_follows_its_variable(tmp_path):
    laws = {(1, 1): [0.2, 0.3, 3.2, 600, -900], (2, 2): [1, 0.2, 1, 2, 0]}
    keys = "types", "A", "rho", "sigma", "C", "D"
    listed = [dict(zip(keys, [pair, *row], strict=True)) for pair, row in laws.items()]
    weights = {"lj": [0, 0.5, 0], "coulomb": [0, 0, 0]}
    born = {"preset": "born-mayer-huggins", "coefficients": listed, "shift": True}
    restraint = {"gyration": {"ids": "1-200", "name": "rg"}, "parameters": {"k": 5}}
    restraint["gyration_expressions"] = {"energy": "k * rg^2"}
    options = {"lennard_jones": "off", "charges": {"*": 0}, "special_bonds": weights}
    files = {
        "cell.data": water_data(plates=False),
        "cell.yaml": run_file(pair_expressions=born, **options, **restraint),
    }
    script = start(boundary="p p p") + "set group all charge 0\nspecial_bonds lj 0 0.5 0\n"
    script += "pair_style born 6\npair_modify shift yes\npair_coeff * * 0 1 0 0 0\n"
    script += "".join(f"pair_coeff {' '.join(map(str, [*p, *row]))}\n" for p, row in laws.items())
    script += thermo("pe press evdwl") + FORCES.format("theirs.dump")
    script += "pair_style zero 2\npair_coeff * *\nvariable k equal step\n"
    script += LEYDEN + " parameter k v_k" + thermo("pe press f_leyden[*]", 1)
    result = succeed(tmp_path, script + FORCES.format("ours.dump") + "run 2", files)
    theirs, ours, ramped = result.runs()
    assert_close(result.last_frame("ours.dump"), result.last_frame("theirs.dump"), 1e-10)
    assert ours["PotEng"] == pytest.approx(theirs["PotEng"], rel=1e-8)
    assert ours["Press"] == pytest.approx(theirs["Press"], rel=1e-7)
    assert ours["f_leyden[10]"] == pytest.approx(theirs["E_vdwl"], rel=1e-8)
    assert ramped["f_leyden[8]"] == pytest.approx(ramped["Step"] * ramped["f_leyden[1]"] ** 2)
    assert "f_leyden[11]" not in ours


def test_the_total_energy_is_conserved_and_minimize_finds_its_minimum(tmp_path):
    files = capacitor(lennard_jones={"switching_distance": 5})
    script = start() + LEYDEN + "\nfix still bottom setforce 0 0 0\nfix also top setforce 0 0 0"
    script += thermo("pe etotal ke fnorm") + "minimize 0 0 300 3000\n"
    script += "fix move water nve\nvelocity water create 100 1 loop geom\ntimestep 0.2\nrun 100"
    result = succeed(tmp_path, script, files)
    descent, dynamics = result.runs()
    assert "Stopping criterion = max iterations" in result.output
    assert (np.diff(descent["PotEng"]) < 0).all()
    assert descent["Fnorm"][-1] < 0.1 * descent["Fnorm"][0]
    assert np.ptp(dynamics["TotEng"]) < 0.01 * np.ptp(dynamics["KinEng"])


def test_a_thermopotentiostat_goes_on_over_runs_and_restarts(tmp_path):
    files = capacitor(thermopotentiostat=THERMOPOTENTIOSTAT)
    report = thermo("f_leyden[3] f_leyden[4]", 5)
    # Without constraints, whose forces LAMMPS finds anew at each set-up.
    move = "\nfix move water nve\ntimestep 0.5" + report
    begin = start() + "velocity water create 300 1 loop geom\n" + LEYDEN
    again = "clear\nread_restart {}\n" + LEYDEN + " restart {}" + move + "run 30 upto\n"
    script = begin + " checkpoint 10 at.*.leyden" + move + "restart 10 at.*.lammps\nrun 30\n"
    script += "clear" + begin + move + "run 10\nrun 0\nrun 5 pre no\n"
    script += "write_restart split.lammps\nleyden write_checkpoint split.leyden\nrun 15\n"
    script += again.format("split.lammps", "split.leyden")
    script += again.format("at.20.lammps", "at.20.leyden")
    script += "minimize 0 0 5 50"
    whole, *parts, descent = succeed(tmp_path, script, files).runs()
    assert [part["Step"][-1] for part in parts] == [10, 10, 15, 30, 30, 30]
    assert whole["f_leyden[4]"][0] == 1
    assert np.abs(np.diff(whole["f_leyden[3]"])).min() > 1e-4
    for part in parts:
        rows = part["Step"].astype(int) // 5
        for column in ("f_leyden[3]", "f_leyden[4]"):
            assert_close(part[column], whole[column][rows], 1e-7)
    assert descent["f_leyden[3]"] == pytest.approx(whole["f_leyden[3]"][-1], rel=1e-7)


@pytest.mark.parametrize(("units", "energy", "fs"), [("real", 1, 1), ("metal", EV, 1e-3)])
def test_a_cold_empty_capacitor_charges_with_its_time_constant(tmp_path, units, energy, fs):
    cold = {"temperature": 0, "time_constant": 20 * fs}
    files = capacitor(units=units, thermopotentiostat=cold, charges={"*": 0})
    files["cell.data"] = water_data(plates=True, energy=energy)
    script = start(units=units) + "set group all charge 0\n" + LEYDEN + " charge top 0"
    script += thermo("f_leyden[2] f_leyden[4]", 1) + f"timestep {2 * fs}\nrun 10"
    (run,) = succeed(tmp_path, script, files).runs()
    voltage = run["f_leyden[4]"] - run["f_leyden[2]"]
    assert_close(voltage, 2 * -np.expm1(-run["Step"] * 2 / 20), 1e-6)


def test_an_energy_that_lammps_did_not_ask_for_is_not_a_number(tmp_path):
    # The variable reads the step before. On step 2, that is one without output.
    script = start() + "variable volts equal 1+1e-5*f_leyden\n" + LEYDEN
    script += " potential top v_volts {}" + NVE + thermo("pe f_leyden[4]", 4) + "run 4\nclear\n"
    result = launch(tmp_path, script.format("energy always") + script.format(""), capacitor())
    (always,) = result.runs()
    assert always["f_leyden[4]"][1] == pytest.approx(1 + 1e-5 * always["PotEng"][1], abs=1e-4)
    assert "the potential of electrode 1 is not finite" in result.output


def test_an_openmm_system_has_openmms_energy_and_charges(tmp_path):
    config = Path(__file__).parents[3] / "config"
    places = ElementTree.parse(config / "capacitor.state.xml").findall("Positions/Position")
    data = f"Salt\n\n{len(places)} atoms\n1 atom types\n"
    data += "0 20 xlo xhi\n0 20 ylo yhi\n0 28 zlo zhi\n\nAtoms\n\n"
    for n, place in enumerate(places):
        data += f"{n + 1} 1 " + " ".join(str(10 * float(place.get(a))) for a in "xyz") + "\n"
    script = "units real\nread_data cell.data\nmass 1 1\natom_modify sort 0 0\n"
    script += f'leyden "{config}/capacitor.system.xml" precision double tolerance 1e-6'
    script += thermo("pe f_leyden[3]") + "run 0"
    (run,) = succeed(tmp_path, script, {"cell.data": data}).runs()
    assert run["PotEng"] * 4.184 == pytest.approx(-78876.42, abs=0.2)  # see config/README.md
    assert run["f_leyden[3]"] == pytest.approx(1.31510, rel=1e-4)


def test_an_allowed_pair_style_adds_to_leydens_forces(tmp_path):
    left_out = {"types": [1, 1], "epsilon": 0, "sigma": 3.166}
    kept = {"types": [1, 3], "epsilon": (0.1553 * 0.5) ** 0.5, "sigma": (3.166 * 2.6) ** 0.5}
    files = capacitor()
    files["rest.yaml"] = capacitor(pair_coefficients=[left_out, kept])["cell.yaml"]
    script = start() + LEYDEN + thermo("pe press") + "run 0\n"
    script += "pair_style hybrid zero 2.0 lj/cut 6\npair_coeff * * zero\n"
    script += "pair_coeff 1 1 lj/cut 0.1553 3.166\ncompute each all pe/atom\n"
    script += "compute sum all reduce sum c_each" + thermo("pe press c_sum")
    script += LEYDEN.replace("cell", "rest") + " allow_pair lj/cut\nrun 0"
    result = succeed(tmp_path, script, files)
    whole, shared = result.runs()
    assert shared["PotEng"] == pytest.approx(whole["PotEng"], rel=1e-8)
    assert shared["Press"] == pytest.approx(whole["Press"], rel=1e-8)
    assert shared["c_sum"] == pytest.approx(whole["PotEng"], rel=1e-8)


def test_options_and_ranks_without_atoms_keep_the_results(tmp_path):
    names = ['the "$(1)" plate', "top"]
    plates = [plate | {"name": name} for plate, name in zip(electrodes(), names, strict=True)]
    script = "processors 1 1 2\n" + start() + "change_box all z final -5 46 units box\n"
    shared = "solver_rank 1 reciprocal_rank 0 share solve,grid balance no timeout 200"
    options = [
        shared,
        "workers 1 threads 2 padding 3 backend cpu matrix_file cell.matrix",
        "solver cg",
    ]
    for words in options:
        script += f"{LEYDEN} potential '{names[0]}' -2 {words}" + thermo("pe f_leyden[3]")
        script += "run 0\n"
    result = succeed(tmp_path, script, capacitor(electrodes=plates), ranks=2)
    plain, tuned, iterated = result.runs()
    assert " 0 min" in result.output.split("Nlocal")[1].splitlines()[0]
    assert "on 2 workers" in result.output and "on 1 worker" in result.output
    assert "2 threads" in result.output
    assert f"is the charge of {names[0]}" in result.output
    assert (tmp_path / "cell.matrix").exists()
    assert tuned["f_leyden[3]"] == pytest.approx(plain["f_leyden[3]"], rel=1e-9)
    assert iterated["f_leyden[3]"] == pytest.approx(plain["f_leyden[3]"], rel=1e-3)
    assert iterated["f_leyden[3]"] != plain["f_leyden[3]"]


@pytest.mark.parametrize("linked", [False, True], ids=["plugin", "leyden-lmp"])
def test_the_command_works_in_loops_with_lammps_syntax(tmp_path, linked):
    files = capacitor()
    files["my cell.yaml"] = files.pop("cell.yaml")
    script = "variable volts index 1 2 3\nlabel again\nclear\n" + start()
    script += """
print \"\"\"
leyden is only text here
\"\"\"
  leyden "my cell.yaml" &
     potential top ${volts} potential bottom $(-v_volts) # a comment
"""
    script += thermo("f_leyden[2] f_leyden[4]") + "run 0\nnext volts\njump SELF again\n"
    script += "jump SELF end\nleyden skipped.yaml\nlabel end\nprint finished"
    result = succeed(tmp_path, script, files, linked=linked)
    potentials = [[run["f_leyden[2]"][0], run["f_leyden[4]"][0]] for run in result.runs()]
    assert_close(np.array(potentials), np.array([[-1, 1], [-2, 2], [-3, 3]]), 1e-12)
    assert result.output.count("finished") == 1


def test_fixes_above_the_command_see_its_forces(tmp_path):
    rest = thermo("pe c_heat") + "run 10\nclear\n"
    script = start() + NVE + LEYDEN + rest + start() + LEYDEN + NVE + rest
    above, below = succeed(tmp_path, script, capacitor()).runs()
    assert_close(above["c_heat"], below["c_heat"], 1e-10)


def test_plugin_load_serves_without_the_environment(tmp_path):
    files = {"cell.data": water_data(plates=False), "cell.yaml": run_file()}
    script = f"plugin clear\nplugin load {PLUGIN}" + start(boundary="p p p") + "leyden cell.yaml"
    script += thermo("f_leyden") + "run 0\nplugin clear\nrun 0\nleyden cell.yaml"
    result = launch(tmp_path, script, files)
    before, after = result.runs()
    assert before["f_leyden"] == after["f_leyden"] != 0
    assert "Unknown command: leyden" in result.output
