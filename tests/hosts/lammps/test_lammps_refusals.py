"""Each set-up that would be silently wrong, and each bad command, stops LAMMPS by name."""

import os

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
    "fix w (widom) would not see": RAN + "fix w water widom 1 1 1 7 300\n",
    "compute g (group/group) would not see": RAN + "compute g top group/group water\n",
    "electrode_forces no is for electrodes that stand still": start()
    + "leyden cell.yaml electrode_forces no\nfix p top addforce 0 0 -1\nfix m top nve\n",
    "differ in the bonds": RAN + "group one molecule 9\ndelete_bonds one bond 1 remove special\n",
    "special_bonds gives 1-3 pairs lj 0.5": RAN + "special_bonds lj 0 0.5 0\n",
    "give both the same special_bonds": RAN + "special_bonds lj/coul 0 1 1\n",
    "pair_coeff gives types 1 and 3 epsilon 0.9": RAN + "pair_coeff 1 3 0.9 3\n",
    "reads the pair coefficients in units metal": start(units="metal") + LEYDEN,
    "fix plates (electrode/conp) solves": start() + CONP + LEYDEN,
    "kspace_style ewald/electrode would count": RAN + CONP + "unfix plates\n",
    "pair_style lj/cut would add": start("lj/cut 6") + LEYDEN,
    "pair_style lj/cut/coul/cut has a Coulomb term": start("lj/cut/coul/cut 6")
    + "leyden cell.yaml allow_pair lj/cut/coul/cut",
    "pair_style coul/cut has a Coulomb term": RAN + HYBRID,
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
    'electrode_tolerance takes a distance from 0 to 10 Angstrom, not "20"': "leyden cell.yaml"
    + " electrode_tolerance 20",
    "the keyword potential lacks a value": "leyden cell.yaml potential top",
    'no electrode "anode"; cell.yaml has "bottom", "top"': start()
    + "leyden cell.yaml potential anode 1",
    "charge top: electrode 1 is held at a potential": start() + "leyden cell.yaml charge top 1",
    'cell.yaml has no parameter "k"': start() + "leyden cell.yaml parameter k v_k",
    'there is no variable "volts"': start() + "leyden cell.yaml potential top v_volts",
    'the variable "each" is not equal-style': start()
    + "variable each atom x\nleyden cell.yaml potential top v_each",
}


def assert_refused(result, words):
    errors = [line for line in result.output.splitlines() if line.startswith("ERROR")]
    assert result.status != 0
    assert len(errors) == 1 and words in errors[0], result.output
    assert "unreached" not in result.output


@pytest.mark.parametrize("words", CASES)
def test_it_is_refused(tmp_path, words):
    script = CASES[words] + "\nrun 2\nprint unreached"
    assert_refused(launch(tmp_path, script, capacitor()), words)


def test_one_ranks_bad_atom_stops_all(tmp_path):
    script = "processors 1 1 2\n" + RAN + "set atom 18 charge 0\nrun 1\nprint unreached"
    assert_refused(launch(tmp_path, script, capacitor(), ranks=2), "atom 18 has charge 0 in")


def test_a_failed_evaluation_gives_leydens_message(tmp_path):
    script = RAN + "set type 1 x 1 y 1 z 12\nrun 1\nprint unreached"
    assert_refused(launch(tmp_path, script, capacitor()), "on top of each other")


def test_a_plugin_for_another_release_does_not_load(tmp_path):
    script = f"plugin clear\nplugin load {os.environ['OTHER_PLUGIN']}\n{LEYDEN}"
    result = launch(tmp_path, script, {})
    assert_refused(result, "Unknown command: leyden")
    assert "it was built for LAMMPS 20240829" in result.output


SLAB = start("lj/cut/coul/long 6") + "kspace_style pppm/electrode 1e-4\nkspace_modify slab 3\n"
PLATES = "fix plates bottom electrode/conp -1 1.8 couple top 1 "
WITH_SUFFIX = {
    "leaves the total charge free (symm off)": SLAB + PLATES,
    'has no keyword "colour"': SLAB + PLATES + "colour red",
    "the cutoff, 6 Angstrom": SLAB + PLATES.replace("1.8", "0.2") + "symm on",
    "kspace_modify slab nozforce": SLAB + "kspace_modify slab nozforce",
    "run_style respa": SLAB + "run_style respa 2 2",
    "strain the atoms without the box": SLAB + "fix strain all numdiff/virial 1 1e-4",
    "neigh_modify exclude, for types 1 and 2": SLAB + "neigh_modify exclude type 1 2",
    "neigh_modify exclude molecule": SLAB + "neigh_modify exclude molecule/intra water",
    "pair_style lj/cut/coul/long/soft has no Coulomb term that leyden can take": SLAB
    + "pair_style lj/cut/coul/long/soft 1 0.5 10 6\npair_coeff * * 0.1 3 1",
    "charged types 1 and 2 0 Coulomb terms": SLAB
    + "pair_style hybrid coul/long 6\npair_coeff * * coul/long\npair_coeff 1 2 none",
    "goes with a run file alone": SLAB + "variable leyden_options string 'restart a'",
}


@pytest.mark.parametrize("words", WITH_SUFFIX)
def test_it_is_refused_with_the_suffix(tmp_path, words):
    script = WITH_SUFFIX[words] + "\nrun 1\nprint unreached"
    assert_refused(launch(tmp_path, script, capacitor(), flags=["-sf", "leyden"]), words)
