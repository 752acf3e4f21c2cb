"""Unchanged inputs give under -sf leyden what they give in LAMMPS alone.

All cases run in one lmp for each side, with `clear` between them.
"""

import re

import numpy as np
import pytest
from cells import NVE, TIP4P, start, thermo, water_data
from jobs import assert_close, succeed

SUFFIX = ["-sf", "leyden"]
FILES = {
    "cell.data": water_data(plates=True),
    "water.data": water_data(plates=False),
    "four.data": water_data(plates=False, model=TIP4P),
}
CHARGE = "compute q top property/atom q\ncompute top top reduce sum c_q\n"
CONP = "conp -1 1.8 couple top 1 symm on"
BY_ATOM = "compute each all pe/atom\ncompute sum top reduce sum c_each\n"


def cell(fix=CONP, more="", columns="", boundary="p p f", pair="lj/cut/coul/long 6"):
    script = start(pair, boundary) + "kspace_style ewald/electrode 1e-7\n"
    script += "kspace_modify slab 2\n" if "f" in boundary else ""
    script += f"{CHARGE}fix plates bottom electrode/{fix}\n{more}\n{NVE}"
    return script + thermo(f"pe evdwl c_heat c_top {columns}", 3) + "run 6\n"


def bulk(more="", columns="", pair="lj/cut/coul/long 6", kspace="ewald", data="water.data"):
    script = start(pair, "p p p").replace("cell.data", data)
    script += f"kspace_style {kspace} 1e-7\n" if kspace else ""
    return script + f"{more}\n{NVE}" + thermo(f"pe evdwl c_heat press {columns}", 3) + "run 6\n"


def restyled(style, *coefficients):
    lines = [f"pair_style {style}", *(f"pair_coeff {line}" for line in coefficients)]
    return "\n".join([*lines, "pair_modify table 0\n"])


FROM_THE_ARRAY = """
variable low equal -0.4-f_plates[1][1]
variable high equal 0.4-f_plates[2][1]
variable a equal f_plates[1][4]*v_low+f_plates[1][5]*v_high
variable b equal f_plates[2][4]*v_low+f_plates[2][5]*v_high
"""
ADAPTED = """
variable depth equal 0.15+0.01*step
variable o equal -0.8-0.01*step
variable h equal -v_o/2
group o type 1
group h type 2
fix depth all adapt 2 pair lj/cut/coul/long epsilon 1 1 v_depth
fix o o adapt 1 atom charge v_o
fix h h adapt 1 atom charge v_h
"""
CASES = {
    "conp and its outputs": cell(
        columns="f_plates f_plates[2] f_plates[2][1] f_plates[1][3] f_plates[2][4]"
    ),
    "conq": cell("conq -0.4 1.8 couple top 0 symm on", columns="f_plates[2]"),
    "thermo, with its noise": cell("thermo -1 1.8 couple top 1 symm on temp 300 5 7"),
    "potentials from the array": cell("conp v_a 1.8 couple top v_b", FROM_THE_ARRAY),
    "a finite field, by atom": cell(CONP + " ffield on", BY_ATOM, "c_sum", "p p p"),
    "Thomas-Fermi, by atom": cell(more=BY_ATOM + "fix_modify plates tf 3 0.6 17", columns="c_sum"),
    "a dielectric": cell(more="dielectric 1.5"),
    "a piston": cell(CONP + " algo cg 1e-9", "fix piston top nve"),
    "morse beside leyden": cell(
        more=restyled(
            "hybrid/overlay lj/cut 5 coul/long 6 morse 5",
            "* * lj/cut 0.01 1.5",
            "* * coul/long",
            "1 3 morse 0.5 1.2 3",
        )
    ),
    "shifted and scaled pairs": bulk(
        "pair_coeff 2 2 0.05 1.2\npair_modify shift yes\nspecial_bonds lj/coul 0 0.5 0"
    ),
    "scaled pairs beyond the cutoff": bulk(
        "pair_coeff 2 2 0.05 1.2\nspecial_bonds lj 0 0.5 0", pair="lj/cut/coul/long 1.5 6"
    ),
    "a cutoff for each pair": bulk("pair_coeff 1 2 0.02 1 4"),
    "a law that leyden lacks": bulk(
        restyled("lj/charmm/coul/long 5 6", "1 1 0.15 3.2", "2*3 2*3 0 1")
    ),
    "core and shell, with buck": bulk(
        restyled("buck/coul/long/cs 6", "* * 0 1 0", "1 1 3e5 0.24 700")
    ),
    "four-site water": bulk(
        "kspace_modify order 7\nneighbor 2 bin",
        pair="lj/cut/tip4p/long 1 2 1 1 0.1546 6",
        kspace="pppm/tip4p",
        data="four.data",
    ),
    "fix adapt": bulk(ADAPTED),
    "a molecule less": bulk("run 0\ngroup one molecule 9\ndelete_atoms group one compress no"),
    "exclusions and pairs for a compute": bulk(
        "group few molecule 3:30\ngroup rest subtract all few\n"
        "neigh_modify exclude group few few\ncompute g few group/group rest",
        "c_g",
        "lj/cut 6",
        None,
    ),
}
SCRIPT = "".join(f'print "CASE {name}"\n{script}clear\n' for name, script in CASES.items())


def by_case(result):
    parts = re.split(r"^CASE (.*)\n", result.output, flags=re.MULTILINE)[1:]
    return {
        name: type(result)(result.folder, 0, text)
        for name, text in zip(parts[::2], parts[1::2], strict=True)
    }


@pytest.fixture(scope="module")
def sides(tmp_path_factory):
    return (
        by_case(succeed(tmp_path_factory.mktemp("ours"), SCRIPT, FILES, ranks=2, flags=SUFFIX)),
        by_case(succeed(tmp_path_factory.mktemp("theirs"), SCRIPT, FILES)),
    )


@pytest.mark.parametrize("name", CASES)
def test_it_gives_lammpss_own_numbers(sides, name):
    ours, theirs = (side[name] for side in sides)
    assert "atoms on 2 workers" in ours.output and " initialization" not in ours.output
    assert "leyden:" not in theirs.output
    for column, values in theirs.runs()[-1].items():
        assert_close(ours.runs()[-1][column], values, 3e-4)


def test_lammps_keeps_pairs_and_ghosts_only_where_they_are_needed(sides):
    def ghosts(result):
        return float(re.findall(r"Nghost: +(\S+)", result.output)[-1])

    ours, _ = sides
    plain, kept = ours["shifted and scaled pairs"], ours["a cutoff for each pair"]
    assert "Total # of neighbors = 0" in plain.output
    assert "Total # of neighbors = 0" not in kept.output
    assert "LAMMPS computes the short-range part" in kept.output
    assert ghosts(plain) < 0.5 * ghosts(kept)


def test_ghosts_reach_to_a_bonds_rest_length_and_follow_a_strain(tmp_path):
    script = start("lj/cut 6", "p p p").replace("cell.data", "water.data")
    script += "bond_coeff 1 1 3\nrun 0\nfix strain all numdiff/virial 1 1e-5\n"
    script += "compute virial all pressure NULL virial\n"
    result = succeed(
        tmp_path, script + thermo("f_strain[1] c_virial[1]") + "run 0\n", FILES, flags=SUFFIX
    )
    assert "atoms on 1 worker" in result.output
    assert "Communication cutoff" not in result.output
    assert_close(result.runs()[-1]["f_strain[1]"], result.runs()[-1]["c_virial[1]"], 1e-5)


def test_a_finite_field_charges_the_liquid_wherever_the_box_ends(tmp_path, sides):
    """ELECTRODE gives these charges only if the empty gap is at the faces."""
    name, shift = "a finite field, by atom", "displace_atoms all move 0 0 11 units box\n"
    script = CASES[name].replace("thermo_style", shift + "thermo_style")
    ours = succeed(tmp_path, script, FILES, flags=SUFFIX)
    assert_close(ours.runs()[0]["c_top"], sides[1][name].runs()[0]["c_top"], 3e-4)
    warning = "the empty gap behind the electrodes is not at the box's faces"
    assert ours.output.count(warning) == 1 and warning not in sides[0][name].output


def test_the_force_error_is_about_the_accuracy(tmp_path):
    script = start("lj/cut/coul/long 6", "p p p").replace("cell.data", "water.data")
    for accuracy in ("1e-4", "1e-6", "1e-10"):
        script += f"kspace_style pppm {accuracy}\nrun 0\nwrite_dump all custom {accuracy} fx fy fz"
        script += " modify sort id format float %.15g\n"
    result = succeed(tmp_path, script, FILES, flags=SUFFIX)
    for accuracy in ("1e-4", "1e-6"):
        misses = result.last_frame(accuracy) - result.last_frame("1e-10")
        error = np.sqrt(np.mean(np.sum(misses**2, axis=1))) / 332.06371
        assert 0.05 < error / float(accuracy) < np.sqrt(2)


@pytest.mark.parametrize("way", [{"served": True}, {"linked": True}], ids=["served", "leyden-lmp"])
def test_the_suffix_and_its_options_outlive_clear(tmp_path, sides, way):
    options = ["-var", "leyden_options", "solver cg threads 1"]
    script = "clear\n" + CASES["conq"]
    result = succeed(tmp_path, script, FILES, flags=SUFFIX + options, **way)
    assert "atoms on 1 worker" in result.output
    assert ("of the service" in result.output) == ("served" in way)
    assert_close(result.runs()[0]["f_plates[2]"], sides[1]["conq"].runs()[0]["f_plates[2]"], 3e-4)
