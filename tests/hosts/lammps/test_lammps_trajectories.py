"""LAMMPS follows one trajectory with leyden's forces and with its own."""

import numpy as np
import pytest
from cells import (
    DUMP,
    EV,
    MOVING,
    NVE,
    TIP4P,
    capacitor,
    electrodes,
    run_file,
    start,
    thermo,
    water_data,
)
from jobs import assert_close, succeed

TIGHT = "leyden cell.yaml precision double tolerance 1e-6"
PRESSURES = "pe vol press pxx pyy pzz pxy pxz pyz"
WAYS = {"two ranks": {"ranks": 2}, "two ranks, served": {"ranks": 2, "served": True}}
TOP_CHARGE = """
compute q top property/atom q
compute top top reduce sum c_q
"""


def with_electrode(fix, boundary="p p f", units="real"):
    slab = "kspace_modify slab 2\n" if "f" in boundary else ""
    return (
        start("lj/cut/coul/long 6", boundary, units)
        + f"kspace_style ewald/electrode 1e-7\n{slab}fix plates bottom {fix}\n"
        + TOP_CHARGE
    )


def assert_same_atoms(result, reference):
    atoms, expected = result.last_frame(), reference.last_frame()
    assert np.abs(atoms[:, :4] - expected[:, :4]).max() < 1e-4
    plates = expected[:, 0] >= 1000
    assert (atoms[~plates, 4] == expected[~plates, 4]).all()
    if plates.any():
        assert_close(atoms[plates, 4], expected[plates, 4], 1e-4)


def assert_same_capacitor(result, reference, energy_unit=1.0):
    (ours,), (theirs,) = result.runs(), reference.runs()
    np.testing.assert_allclose(ours["f_leyden[3]"], theirs["c_top"], rtol=1e-4)
    assert_close(ours["c_heat"], theirs["c_heat"], 1e-5)
    # ELECTRODE's energy has neither the potentials' term nor the field's.
    energy = ours["PotEng"] - ours["f_leyden[9]"] - ours["f_leyden[10]"]
    np.testing.assert_allclose(energy, theirs["PotEng"], rtol=0, atol=0.02 * energy_unit)


OURS = thermo("c_heat pe f_leyden[*]")
THEIRS = thermo("c_heat pe c_top f_plates[1] f_plates[2]")


@pytest.fixture(scope="module")
def conp(tmp_path_factory):
    script = with_electrode("electrode/conp -2 1.8 couple top 2 symm on")
    script += NVE + THEIRS + DUMP + "run 40"
    return succeed(tmp_path_factory.mktemp("conp"), script, capacitor())


@pytest.mark.parametrize(
    "way", [*WAYS.values(), {"ranks": 2, "linked": True}], ids=[*WAYS, "leyden-lmp"]
)
def test_a_water_capacitor_follows_electrode_conp(tmp_path, conp, way):
    script = start() + TIGHT + NVE + OURS + DUMP + "run 40"
    result = succeed(tmp_path, script, capacitor(electrodes=electrodes(value=2)), **way)
    assert ("of the service" in result.output) == way.get("served", False)
    assert_same_capacitor(result, conp)
    assert_same_atoms(result, conp)
    assert result.runs()[0]["f_leyden[4]"] == pytest.approx(2)


def test_held_charges_follow_electrode_conq(tmp_path):
    files = capacitor(electrodes=electrodes("charge", 0))
    rest = "\nvariable q equal ramp(0.3,0.6)\nvariable m equal -v_q\n"
    theirs = rest + with_electrode("electrode/conq v_m 1.8 couple top v_q") + NVE + THEIRS
    ours = rest + start() + TIGHT + " charge top v_q charge bottom v_m" + NVE + OURS
    reference = succeed(tmp_path / "theirs", theirs + "run 20", files)
    result = succeed(tmp_path / "ours", ours + "run 20", files)
    assert_same_capacitor(result, reference)
    (ours,), (theirs,) = result.runs(), reference.runs()
    voltage = theirs["f_plates[2]"] - theirs["f_plates[1]"]
    assert_close(ours["f_leyden[4]"] - ours["f_leyden[2]"], voltage, 1e-4)


def test_a_finite_field_in_metal_units_follows_a_variable_voltage(tmp_path):
    files = {
        "cell.data": water_data(plates=True, energy=EV),
        "cell.yaml": run_file(units="metal", boundary="finite-field", electrodes=electrodes()),
    }
    volts = "variable up equal 2+step/10\n"
    rest = MOVING.format(drift=20) + "fix move water nve\n"
    fix = "electrode/conp -3 1.8 couple top v_up symm on ffield yes"
    theirs = volts + with_electrode(fix, "p p p", "metal") + rest + THEIRS
    ours = volts + start(boundary="p p p", units="metal") + TIGHT
    ours += " potential top v_up potential bottom -3" + rest + OURS
    reference = succeed(tmp_path / "theirs", theirs + "run 20", files)
    result = succeed(tmp_path / "ours", ours + "run 20", files)
    assert_same_capacitor(result, reference, EV)
    assert result.runs()[0]["f_leyden[4]"] == pytest.approx([2, 3, 4])


def assert_same_bulk(result, reference):
    (ours,), (theirs,) = result.runs(), reference.runs()
    assert_close(ours["PotEng"], theirs["PotEng"], 1e-4)
    assert_close(ours["Volume"], theirs["Volume"], 1e-6)
    for name in ("Press", "Pxx", "Pyy", "Pzz", "Pxy", "Pxz", "Pyz"):
        assert_close(ours[name], theirs[name], 1e-4)
    assert_same_atoms(result, reference)


FOUR_SITE = {
    "cell.data": water_data(plates=False, model=TIP4P),
    "cell.yaml": run_file(tip4p={"oxygen": 1, "hydrogen": 2, "distance": 0.1546}),
}
FOUR_SITE_RUN = NVE + thermo(PRESSURES) + DUMP + "run 40"


@pytest.fixture(scope="module")
def four_site(tmp_path_factory):
    script = start("lj/cut/tip4p/long 1 2 1 1 0.1546 6", "p p p")
    script += "kspace_style pppm/tip4p 1e-7\nkspace_modify order 7\nneighbor 2.0 bin"
    return succeed(tmp_path_factory.mktemp("tip4p"), script + FOUR_SITE_RUN, FOUR_SITE)


def test_four_site_water_follows_pppm_tip4p(tmp_path, four_site):
    script = start(boundary="p p p") + TIGHT + FOUR_SITE_RUN
    assert_same_bulk(succeed(tmp_path, script, FOUR_SITE), four_site)


TILTED = {
    "cell.data": water_data(plates=False, tilts=(0.8, -0.5, 0.6)),
    "cell.yaml": run_file(lennard_jones={"tail": True}),
}
NPT_RUN = (
    MOVING.format(drift=0.02) + "fix move all npt temp 300 300 100 tri 1 1 500\ntimestep 0.5\n"
)
NPT_RUN += thermo(PRESSURES) + DUMP + "run 40"


@pytest.fixture(scope="module")
def npt(tmp_path_factory):
    # leyden's tail counts n(n + 1)/2 like pairs among N(N + 1)/2, and LAMMPS's n^2/2 among N^2/2.
    # Two terms that cancel within the cutoff give LAMMPS the 1% that this makes for 64 oxygens.
    extra = 0.1553 * (65 / 64 * 192 / 193 - 1)
    script = start(boundary="p p p")
    script += f"""
pair_style hybrid/overlay lj/cut/coul/long 6 lj/cut 6 lj/cut 6
pair_coeff * * lj/cut/coul/long 0 1
pair_coeff 1 1 lj/cut/coul/long 0.1553 3.166
pair_coeff 1 1 lj/cut 1 {extra} 3.166
pair_coeff 1 1 lj/cut 2 {-extra} 3.166
pair_modify table 0
pair_modify pair lj/cut/coul/long tail yes
pair_modify pair lj/cut 1 tail yes
kspace_style ewald 1e-8
"""
    return succeed(tmp_path_factory.mktemp("npt"), script + NPT_RUN, TILTED)


def test_a_triclinic_box_under_npt_has_the_pressure_of_ewald(tmp_path, npt):
    script = start(boundary="p p p") + TIGHT + NPT_RUN
    assert_same_bulk(succeed(tmp_path, script, TILTED, ranks=2, served=True), npt)
    volumes = npt.runs()[0]["Volume"]
    assert abs(volumes[-1] / volumes[0] - 1) > 1e-4
