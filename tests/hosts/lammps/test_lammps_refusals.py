"""Each set-up that would be silently wrong, and each bad command, stops LAMMPS by name."""

import pytest
from cells import capacitor, start
from jobs import launch

LEYDEN = "leyden cell.yaml\n"
RAN = start() + LEYDEN + "run 0\n"
COULOMB = "pair_style lj/cut/coul/long 6\npair_coeff * * 0.1 3\n"
CONP = COULOMB + "kspace_style ewald/electrode 1e-2\nkspace_modify slab 3\n"
CONP += "fix plates bottom electrode/conp -1 1.8 couple top 1 symm on\n"
HYBRID = "pair_style hybrid/overlay zero 2 coul/cut 6\n"
HYBRID += "pair_coeff * * zero\npair_coeff 1 1 coul/cut\n"
CASES = {
    "fix s (shake) is defined first": start() + "fix s water shake 1e-4 20 0 b 1\n" + LEYDEN,
    "fix r (rigid/nve/small) is defined first": start()
    + "fix r water rigid/nve/small molecule\n"
    + LEYDEN,
    "fix f (setforce) is defined first": start() + "fix f top setforce 0 0 0\n" + LEYDEN,
    "fix plates (electrode/conp) solves": start() + CONP + LEYDEN,
    "kspace_style ewald/electrode would count": RAN + CONP,
    "pair_style lj/cut would add": start("lj/cut 6") + LEYDEN,
    "pair_style lj/cut/coul/cut has a Coulomb term": start("lj/cut/coul/cut 6")
    + "leyden cell.yaml allow_pair lj/cut/coul/cut",
    "pair_style coul/cut has a Coulomb term": start() + HYBRID + LEYDEN,
    "pair_style hybrid/overlay comes after the leyden command": RAN + HYBRID,
    "run_style respa": RAN + "run_style respa 2 2\n",
    "dielectric 2": RAN + "dielectric 2\n",
    "units lj are not supported": start(units="lj") + LEYDEN,
    "has boundary p p p, and cell.yaml needs boundary p p f": RAN + "change_box all boundary p p p",
    "LAMMPS has 253 atoms and cell.yaml has 256": RAN
    + "group one molecule 9\ndelete_atoms group one compress no\n",
    "LAMMPS has an atom with id": RAN + "reset_atoms id\n",
    "atom 8 has type 3 in LAMMPS and type 1": RAN + "set atom 8 type 3\n",
    "atom 9 has charge 0.4 in LAMMPS and charge 0.4238": RAN + "set atom 9 charge 0.4\n",
    "has charge 0.5238 in LAMMPS": RAN
    + "variable q equal 0.4238+0.1*(step>0)\n"
    + "group h type 2\nfix a h adapt 1 atom charge v_q\n",
    'there is no group "top"': start() + "group top delete\n" + LEYDEN,
    "put the command after read_data": "units real\n" + LEYDEN,
    "missing.yaml": start() + "leyden missing.yaml",
    'unknown keyword "thread"': "leyden cell.yaml thread 2",
    "the keyword tolerance is given twice": "leyden cell.yaml tolerance 1e-4 tolerance 1e-5",
    'gpu takes up to 64 numbers from 0, like 0 or 2,3, not "0,"': "leyden cell.yaml gpu 0,",
    "the checkpoint cell.data would overwrite": RAN + "leyden write_checkpoint cell.data",
    "checkpoint ./cell.yaml would overwrite": start() + "leyden cell.yaml checkpoint 9 ./cell.yaml",
    "matrix_file cell.data would overwrite": start() + "leyden cell.yaml matrix_file cell.data",
    'precision takes mixed or double, not "single"': "leyden cell.yaml precision single",
    'electrode_tolerance takes a distance from 0 to 1 nm, not "20"': "leyden cell.yaml"
    + " electrode_tolerance 20",
    "the keyword potential lacks a value": "leyden cell.yaml potential top",
    'no electrode "anode"; cell.yaml has "bottom", "top"': start()
    + "leyden cell.yaml potential anode 1",
    "charge top: electrode 1 is held at a potential": start() + "leyden cell.yaml charge top 1",
    'cell.yaml has no parameter "k"': start() + "leyden cell.yaml parameter k v_k",
    'there is no variable "volts"': start() + "leyden cell.yaml potential top v_volts",
    "Atom-style variable in equal-style": start()
    + "variable each atom x\nleyden cell.yaml potential top v_each",
}


def assert_refused(result, words):
    errors = [line for line in result.output.splitlines() if line.startswith("ERROR")]
    assert result.status != 0
    assert len(errors) == 1 and words in errors[0], result.output
    assert "unreached" not in result.output


@pytest.mark.parametrize("words", CASES)
def test_it_is_refused(tmp_path, words):
    script = CASES[words] + "\nrun 1\nprint unreached"
    assert_refused(launch(tmp_path, script, capacitor()), words)


def test_one_ranks_bad_atom_stops_all(tmp_path):
    script = "processors 1 1 2\n" + RAN + "set atom 18 charge 0\nrun 1\nprint unreached"
    assert_refused(launch(tmp_path, script, capacitor(), ranks=2), "atom 18 has charge 0 in")


def test_a_failed_evaluation_gives_leydens_message(tmp_path):
    script = RAN + "set type 1 x 1 y 1 z 12\nrun 1\nprint unreached"
    assert_refused(launch(tmp_path, script, capacitor()), "on top of each other")
