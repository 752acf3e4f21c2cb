"""The LAMMPS inputs of against_lammps.py: one simulation, with ELECTRODE or with leyden.

They run in a folder with the reference cases' data/.
"""

from dataclasses import dataclass

TIME_STEP = 2.0  # fs
THERMO_INTERVAL = 50
WARM_UP_STEPS = 10
SKIN = 1.5  # Å
SLAB_FACTOR = 2.0  # the least that LAMMPS takes without a warning

# Prints the wall time in s, and rank 0's CPU time in ns, which Linux keeps in this file.
MARK = """variable wall timer
variable used file /proc/self/schedstat
print "Clocks: ${wall} ${used}"
variable used delete"""


@dataclass(frozen=True)
class Cell:
    """A system of LAMMPS's examples/PACKAGES/electrode, in `real` units."""

    data: str
    cutoff: float
    eta: float
    temperature: float
    bottom: str
    top: str
    liquid: str
    without_lennard_jones: str  # types, or nothing
    steps: int  # a few seconds' worth
    # The fastest that were found for ELECTRODE at an accuracy of 1e-5.
    coulomb_cutoff: float
    order: int
    matrix_build: str


@dataclass(frozen=True)
class Case:
    """Two electrodes held at -1 and 1 V (conp) or e (conq)."""

    name: str
    cell: Cell
    is_slab: bool
    style: str


GRAPHITE = Cell(
    data="graph-il.data.gz",
    cutoff=16,
    eta=1.979,
    temperature=500,
    bottom="molecule 641",
    top="molecule 642",
    liquid="type 1:4",
    without_lennard_jones="",
    steps=300,
    coulomb_cutoff=16,
    order=4,
    matrix_build="twostep",
)
GOLD = Cell(
    data="au-aq.data.gz",
    cutoff=15,
    eta=1.805132,
    temperature=298,
    bottom="type 6",
    top="type 7",
    liquid="type 1:5",
    without_lennard_jones="2*3",
    steps=100,
    coulomb_cutoff=8,
    order=5,
    matrix_build="onestep",
)
CASES = {
    case.name: case
    for case in (
        Case("graphite-slab", GRAPHITE, is_slab=True, style="conp"),
        Case("graphite-slab-charge", GRAPHITE, is_slab=True, style="conq"),
        Case("graphite-field", GRAPHITE, is_slab=False, style="conp"),
        Case("graphite-field-charge", GRAPHITE, is_slab=False, style="conq"),
        Case("gold-field", GOLD, is_slab=False, style="conp"),
    )
}


def simulation(case: Case, pair_style: str, forces: str, steps: int) -> str:
    """What both sides share. `forces` has the commands for the nonbonded forces.

    Ranks split the cell in its plane, where it is uniform, so their loads are equal. The runs after
    the first have `pre no`, because ELECTRODE would build its matrix again for each.

    That matrix needs the pairs within the walls, and the steps do not. So the excluded group is
    empty during the set-up, and a forced list build then drops those pairs.
    """
    cell = case.cell
    return f"""
units real
atom_style full
boundary p p {"f" if case.is_slab else "p"}
processors * * 1
pair_style {pair_style}
bond_style harmonic
angle_style harmonic
read_data data/{cell.data}
{MARK}

group bottom {cell.bottom}
group top {cell.top}
group liquid {cell.liquid}
group walls empty
neighbor {SKIN} bin
neigh_modify every 1 delay 0 check yes exclude group walls walls
{forces}
fix unconstrained liquid store/force
fix move liquid nvt temp {cell.temperature} {cell.temperature} {100 * TIME_STEP}
fix constraints liquid shake 1e-4 20 0 b 1 2 a 1
velocity liquid create {cell.temperature} 1 mom yes
timestep {TIME_STEP}
variable q atom q*(gmask(top)-gmask(bottom))/2
compute charge all reduce sum v_q
compute heat liquid temp
thermo_style custom step c_heat pe c_charge
thermo {THERMO_INTERVAL}
run 0 post no
{MARK}

write_dump liquid custom forces.dump id f_unconstrained[*] modify format float %.12g
group walls subtract all liquid
neigh_modify check no
run 1 pre no post no
neigh_modify check yes
run {WARM_UP_STEPS} pre no post no
{MARK}
run {steps} pre no
{MARK}
print "Ends with $(c_heat) K and $(c_charge) e"
"""


def electrode_lines(case: Case, accuracy: float) -> str:
    cell, types = case.cell, case.cell.without_lennard_jones
    lines = [
        f"pair_coeff {types} {types} 0 0 0" if types else "",  # shortens their neighbour lists
        f"kspace_style pppm/electrode {accuracy}",
        f"kspace_modify order {cell.order} amat {cell.matrix_build}",
        f"kspace_modify slab {SLAB_FACTOR}" if case.is_slab else "",
        f"fix electrodes bottom electrode/{case.style} -1 {cell.eta} couple top 1 "
        f"algo mat_inv etypes on {'' if case.is_slab else 'ffield on symm on'}",
    ]
    return "\n".join(lines)


def with_electrode(case: Case, accuracy: float, steps: int) -> str:
    pair_style = f"lj/cut/coul/long/opt {case.cell.cutoff} {case.cell.coulomb_cutoff}"
    return simulation(case, pair_style, electrode_lines(case, accuracy), steps)


def with_leyden(case: Case, tolerance: float, threads: int, steps: int) -> str:
    """The same commands under the suffix. The tolerance replaces the accuracy."""
    options = f"backend cpu threads {threads} tolerance {tolerance}"
    forces = electrode_lines(case, 1e-5) + (" symm on" if case.style == "conp" else "")
    script = simulation(case, f"lj/cut/coul/long {case.cell.cutoff}", forces, steps)
    return f'suffix leyden\nvariable leyden_options string "{options}"{script}'
