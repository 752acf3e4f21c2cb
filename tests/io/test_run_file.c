/* Reading run files: each key's meaning and unit, lax syntax, and faults. */
#include "model/model.h"
#include "suite.h"
#include "support/allocation.h"
#include "support/assertions.h"
#include "support/fixture_file.h"
#include "support/random.h"
#include "support/run_fixture.h"

#include <stdio.h>
#include <stdlib.h>

/* Two plates of two atoms, a water molecule, and an atom of type M. */
static const char data[] = "cell\n8 atoms\n2 bonds\n1 angles\n4 atom types\n1 bond types\n"
                           "1 angle types\n0 20 xlo xhi\n0 20 ylo yhi\n-20 20 zlo zhi\n"
                           "Atom Type Labels\n1 Au\n2 OW\n3 HW\n4 M\n"
                           "Pair Coeffs\n1 4 2\n2 1 8\n3 0 0\n4 0 0\n"
                           "Bond Coeffs # harmonic\n1 450 0.9572\n"
                           "Angle Coeffs # harmonic\n1 55 104.52\n"
                           "Atoms # full\n"
                           "1 1 Au 0.3 1 1 -10\n2 1 Au 0.3 25 1 -10\n"
                           "3 2 Au 0 1 1 10\n4 2 Au 0 11 1 10\n"
                           "5 3 OW -1 5 5 0\n6 3 HW 0.5 5.9 5 0\n7 3 HW 0.5 5 5.9 0\n"
                           "8 3 M 0 5 5 0.1\n"
                           "Bonds\n1 1 5 6\n2 1 7 5\n"
                           "Angles\n1 1 6 5 7\n";

static const char run[] = "structure: cell.data\n"
                          "units: real\n"
                          "cutoff: 9\n"
                          "mixing: geometric\n"
                          "electrodes:\n"
                          "  - {name: anode, molecules: [1], eta: 2, potential: 1}\n"
                          "  - name: cathode\n"
                          "    ids: [3-4]\n"
                          "    width: 0.4\n"
                          "    potential: -1\n";

/* The added keys start on line 11. */
static const char *run_with(const char *keys)
{
    return edited(edited(run, "-1\n", "-1\n@"), "@", keys);
}

static void assert_pair(const leyden_model *model, int first, int second, double sigma,
                        double epsilon)
{
    double found_sigma = 0, found_epsilon = 0;
    model_mix_lennard_jones(model, first, second, &found_sigma, &found_epsilon);
    assert_near(found_sigma, 0.1 * sigma, 1e-14);
    assert_near(found_epsilon, 4.184 * epsilon, 1e-13);
}

START_TEST(the_defaults_are_a_neutral_periodic_cell)
{
    const leyden_model *model = accepted_run(run, data);
    ck_assert(model->boundary == LEYDEN_BOUNDARY_PERIODIC && model->total_rule == TOTAL_BY_DEFAULT);
    ck_assert(model->solver == LEYDEN_SOLVER_AUTO && !model->electrodes_move);
    ck_assert(!model->shifts_lennard_jones && !model->dispersion_correction);
    ck_assert_int_eq(model->num_exceptions, 3);
    ck_assert_str_eq(leyden_model_electrode_name(model, 1), "cathode");
    assert_near(model->charges[0], 0, 0);
    ck_assert_ptr_null(leyden_model_warning(model, 0));
}
END_TEST

START_TEST(every_quantity_is_in_the_files_units_and_potentials_in_volts)
{
    static const struct {
        const char *name;
        double length, energy, time;
    } systems[] = {{"units: real", 0.1, 4.184, 0.001},
                   {"units: metal", 0.1, 96.48533212, 1},
                   {"units: nm", 1, 1, 1}};
    const double length = systems[_i].length, energy = systems[_i].energy, volt = 96.48533212;
    const char *text = run_with("    thomas_fermi: {length: 0.5, atomic_volume: 16}\n"
                                "boundary: slab\nslab_vacuum: 50\nexternal_field: [0, 0, 0.25]\n"
                                "lennard_jones: {cutoff: 8, switching_distance: 7}\n"
                                "hardness: {Au: 3}\nsolver: cg\ncg_tolerance: 1e-4\n"
                                "thermopotentiostat: {temperature: 300, time_constant: 100, "
                                "seed: 12345678901}\n"
                                "gyration: [{molecules: 3, strength: 2}]\ntolerance: 1e-5\n");
    const leyden_model *model = accepted_run(edited(text, "units: real", systems[_i].name), data);
    const double pairs[][2] = {{model->cutoff, 9 * length},
                               {model->file_length_unit, length},
                               {model->box[8], 40 * length},
                               {model->sigmas[0], 2 * length},
                               {model->epsilons[0], 4 * energy},
                               {model->electrodes[0].gaussian_width, 0.5 * length},
                               {model->electrodes[1].gaussian_width, 0.4 * length},
                               {model->electrodes[1].potential, -volt},
                               {model->electrodes[1].thomas_fermi_scale, 0.25 / 16 / length},
                               {model->slab_vacuum, 50 * length},
                               {model->external_field[2], 0.25 * volt / length},
                               {model->lennard_jones_cutoff, 8 * length},
                               {model->switching_distance, 7 * length},
                               {model->hardnesses[3], 3 * energy},
                               {model->cg_tolerance, 1e-4 * volt},
                               {model->thermopotentiostat.temperature, 300},
                               {model->thermopotentiostat.time_constant, 100 * systems[_i].time},
                               {model->groups[0].strength, 2 * energy / length},
                               {model->tolerance, 1e-5}};
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++)
        assert_near(pairs[i][0] / pairs[i][1], 1, 1e-10);
    ck_assert(model->thermopotentiostat.seed == 12345678901 && model->solver == LEYDEN_SOLVER_CG);
    ck_assert_int_eq(model->groups[0].count, 4);
    ck_assert((leyden_model_warning(model, 0) != NULL) == !*systems[_i].name);
}
END_TEST

START_TEST(parts_give_some_of_an_electrodes_atoms_their_own_metal)
{
    const leyden_model *model = accepted_run(
        run_with("    parts:\n"
                 "      - {types: [Au], thomas_fermi: {length: 0.5, atomic_volume: 10}}\n"
                 "      - {ids: [4], eta: 4}\n"),
        data);
    const double widths[] = {0.05, 0.05, 0.04, 0.025, 0}, scales[] = {0, 0, 0.25, 0.25, 0};
    for (int atom = 0; atom < 5; atom++) {
        assert_near(leyden_model_gaussian_width(model, atom), widths[atom], 1e-15);
        assert_near(model_metal_of(model, atom).thomas_fermi_scale, scales[atom], 1e-15);
    }
    ck_assert_ptr_null(accepted_run(run, data)->gaussian_widths);

    static const char *const faults[][2] = {
        {"    parts: [{ids: [1], eta: 4}]\n",
         ":11: a part of \"cathode\" selects none of its atoms"},
        {"    parts: [{ids: [4]}]\n", "needs \"eta\", \"width\" or \"thomas_fermi\""},
        {"    parts: [{ids: [4], eta: -1}]\n", "eta"},
        {"    parts: [{ids: [4], potential: 2}]\n", "potential"}};
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        ck_assert(read_run(run_with(faults[i][0]), data, &model) != LEYDEN_SUCCESS);
        assert_message_has(faults[i][1]);
    }
}
END_TEST

START_TEST(charges_are_held_as_the_keys_say)
{
    const leyden_model *model = accepted_run(run_with("symm: on\n"), data);
    ck_assert(model->total_rule == TOTAL_OF_ELECTRODES && model->total_charge == 0);
    ck_assert(accepted_run(run_with("total_charge: Free\n"), data)->total_rule == TOTAL_IS_FREE);
    model = accepted_run(run_with("symm: off\ntotal_charge: -2\n"), data);
    ck_assert(model->total_rule == TOTAL_OF_CELL && model->total_charge == -2);
    model = accepted_run(edited(run, "potential: -1", "charge: 0.5"), data);
    ck_assert(!model->electrodes[0].charge_is_fixed && model->electrodes[1].charge_is_fixed);
    assert_near(model->electrodes[1].charge, 0.5, 0);
    model = accepted_run(edited(run, "potential: -1", "floating: true"), data);
    ck_assert(model->electrodes[1].charge_is_fixed && model->electrodes[1].charge == 0);
}
END_TEST

START_TEST(bonded_electrodes_move_unless_the_file_says_otherwise)
{
    const char *bonded = edited(data, "1 1 5 6", "1 1 1 2");
    ck_assert(accepted_run(run, bonded)->electrodes_move);
    ck_assert(!accepted_run(run_with("moving_electrodes: no\n"), bonded)->electrodes_move);
    ck_assert(accepted_run(run_with("moving_electrodes: yes\n"), data)->electrodes_move);
}
END_TEST

START_TEST(the_run_file_overrides_coefficients_charges_and_elements)
{
    assert_pair(accepted_run(run, data), 0, 4, 4, 2);
    assert_pair(accepted_run(edited(run, "geometric", "arithmetic"), data), 0, 4, 5, 2);
    const leyden_model *model =
        accepted_run(run_with("pair_coefficients: [{types: ow, epsilon: 9, sigma: 2}]\n"
                              "charges: {2: -0.8, HW: 0.4}\nelements: {OW: o, 4: X}\n"
                              "lennard_jones: {shift: true, tail: true}\n"),
                     data);
    ck_assert(model->num_types == 0 && model->shifts_lennard_jones && model->dispersion_correction);
    assert_pair(model, 0, 4, 2, 6);
    ck_assert(model->charges[4] == -0.8 && model->charges[6] == 0.4);
    ck_assert_str_eq(leyden_model_species(model, 4), "O");
    ck_assert_str_eq(leyden_model_species(model, 7), "X");

    model = accepted_run(run_with("pair_coefficients:\n"
                                  "  - {types: [M, '*'], epsilon: 7, sigma: 1}\n"
                                  "  - {types: [Au, M], epsilon: 5, sigma: 3}\n"),
                         data);
    ck_assert_int_eq(model->num_types, 4);
    assert_pair(model, 7, 0, 3, 5);
    assert_pair(model, 5, 7, 1, 7);
    assert_pair(model, 0, 4, 4, 2);
}
END_TEST

START_TEST(mixing_is_needed_only_where_the_rules_differ)
{
    const char *unmixed = edited(run, "mixing: geometric\n", "");
    assert_pair(accepted_run(unmixed, edited(data, "2 1 8", "2 1 2")), 0, 4, 2, 2);
    const leyden_model *model = NULL;
    assert_status(read_run(unmixed, data, &model), LEYDEN_ERROR_MODEL);
    assert_message_has("fixture:1: types Au and OW have no pair coefficients, and there is no mix");
    assert_status(read_run(run, edited(data, "Pair Coeffs", "CMAP"), &model), LEYDEN_ERROR_MODEL);
    assert_message_has("fixture:1: type Au has no pair coefficients");
}
END_TEST

/* A bit for each atom of the first gyration group. */
static int selected_by(const char *selection)
{
    char keys[512];
    (void)snprintf(keys, sizeof keys,
                   "groups:\n  gold: {types: Au}\n  low: {groups: gold, region: {z: [INF, 0]}}\n"
                   "  water: {molecules: 3}\ngyration: [{%s}]\n",
                   selection);
    const model_group *group = accepted_run(run_with(keys), data)->groups;
    int bits = 0;
    for (int i = 0; i < group->count; i++)
        bits |= 1 << group->atoms[i];
    return bits;
}

START_TEST(keys_of_a_selection_intersect_and_items_unite)
{
    ck_assert_int_eq(selected_by("types: [au, 4]"), 0x8f);
    ck_assert_int_eq(selected_by("types: 2-3"), 0x70);
    ck_assert_int_eq(selected_by("molecules: [1, 3], ids: [2-5, '7:7', 8*]"), 0xd2);
    ck_assert_int_eq(selected_by("region: {z: [0, 10]}"), 0xfc);
    ck_assert_int_eq(selected_by("region: {x: [4, 6], z: [-.inf, 0]}"), 0x72);
    ck_assert_int_eq(selected_by("groups: [Low, water], types: [Au, HW]"), 0x63);
}
END_TEST

START_TEST(ranges_select_their_union_in_any_order)
{
    random_stream stream = {_i};
    char text[128] = "ids: [";
    int expected = 0;
    for (int count = random_index(&stream, 4); count >= 0; count--) {
        const int low = 1 + random_index(&stream, 8), high = low + random_index(&stream, 4);
        sprintf(text + strlen(text), "%d-%d%s", low, high, count ? ", " : "]");
        for (int id = low; id <= high && id <= 8; id++)
            expected |= 1 << (id - 1);
    }
    ck_assert_int_eq(selected_by(text), expected);
}
END_TEST

/* How far the site is from the oxygen of a molecule with this geometry, in angstroms. */
static double site_distance(const model_site *site, double length, double degrees)
{
    ck_assert(site->parents[0] == 4 && site->parents[1] + site->parents[2] == 11);
    assert_near(site->weights[0] + site->weights[1] + site->weights[2], 1, 1e-15);
    const double x = site->weights[1] + site->weights[2] * cos(degrees * M_PI / 180);
    return length * hypot(x, site->weights[2] * sin(degrees * M_PI / 180));
}

START_TEST(the_site_of_four_site_water_is_at_its_distance)
{
    const char *text = run_with("tip4p: {oxygen: OW, hydrogen: 3, distance: 0.15}\n");
    const leyden_model *model = accepted_run(text, data);
    ck_assert(model->num_sites == 1 && model->sites[0].is_hidden);
    assert_near(site_distance(model->sites, 0.9572, 104.52), 0.15, 1e-14);
    model = accepted_run(edited(text, "0.15", "0.15, bond_length: 1, angle: 109.47"), data);
    assert_near(site_distance(model->sites, 1, 109.47), 0.15, 1e-14);

    model = accepted_run(edited(text, "0.15", "0.15, site: M"), data);
    ck_assert(model->num_sites == 1 && !model->sites[0].is_hidden && model->sites[0].atom == 7);
    assert_near(site_distance(model->sites, 0.9572, 104.52), 0.15, 1e-14);
    ck_assert_int_eq(model->num_exceptions, 6);
}
END_TEST

START_TEST(extended_xyz_is_in_angstroms_and_its_water_needs_no_bonds)
{
    const char *xyz = "4\nLattice=\"20 0 0 1 20 0 0 0 40\" Properties=species:S:1:pos:R:3\n"
                      "Au 1 2 3\nO 5 5 5\nH 5.9 5 5\nH 5 5.9 5\n";
    const char *text = "structure: cell.data\ncutoff: 0.9\ncharges: {O: -1, H: 0.5}\n"
                       "pair_coefficients: [{types: '*', epsilon: 1, sigma: 0.3}]\n"
                       "electrodes: [{types: 1, eta: 20, potential: 0}]\n"
                       "tip4p: {oxygen: O, hydrogen: H, distance: 0.015, bond_length: 0.1, "
                       "angle: 104}\n";
    const leyden_model *model = accepted_run(text, xyz);
    assert_near(model->positions[2], 0.3, 1e-15);
    assert_near(model->box[3], 0.1, 1e-15);
    assert_near(model->charges[3], 0.5, 0);
    ck_assert_str_eq(leyden_model_species(model, 0), "Au");
    ck_assert_int_eq(leyden_model_file_id(model, 0), 1);
    ck_assert(model->num_sites == 1 && model->num_exceptions == 3);
    ck_assert_ptr_null(leyden_model_warning(model, 0));

    model = accepted_run(edited(text, "0.015, bond_length: 0.1, angle: 104", "0"), NULL);
    ck_assert(model->num_sites == 0 && model->num_exceptions == 3);

    assert_status(read_run(edited(text, ", angle: 104", ""), NULL, &model), LEYDEN_ERROR_MODEL);
    assert_message_has("fixture:6: tip4p needs the key \"angle\"");
    assert_status(read_run(text, "1\nplain\nAu 1 2 3\n", &model), LEYDEN_ERROR_FILE);
    assert_message_has("cell.data:2: a structure needs a box");
}
END_TEST

static const char *const dialects[][2] = {
    {"structure", "\xef\xbb\xbfstructure"},
    {"structure", "---\n# in \xc3\x85ngstr\xc3\xb6ms\nstructure"},
    {"real\n", "REAL\r\n \r\n"},
    {"cutoff: 9", "Cutoff:\t9.0e0\t# \xc2\xa0"},
    {"geometric", "\"Geometric\" # it's LAMMPS's"},
    {"structure", "\xef\xbb\xbf---\rstructure"},
    {"{name: anode, molecules: [1], eta: 2, potential: 1}\n  - name",
     "{<<: &both {potential: 1}, name: anode, molecules: 1, eta: 2}\n  - <<: *both\n    name"},
    {"-1\n", "-1\ngyration:\nboundary: Periodic\n---\n"},
};

START_TEST(every_dialect_gives_the_same_model)
{
    const uint64_t hash = model_hash(accepted_run(run, data));
    ck_assert(model_hash(accepted_run(edited(run, dialects[_i][0], dialects[_i][1]), data)) ==
              hash);
}
END_TEST

START_TEST(a_block_scalar_keeps_its_hash_sign)
{
    const char *text = edited(run, "name: cathode", "name: >-\n      plate #2");
    ck_assert_str_eq(leyden_model_electrode_name(accepted_run(text, data), 1), "plate #2");
}
END_TEST

START_TEST(a_quoted_path_keeps_its_no_break_space)
{
    char path[1024];
    snprintf(path, sizeof path, "%s\xc2\xa0one.data", fixture_path());
    ck_assert_int_eq(rename(write_fixture(data, sizeof data - 1), path), 0);
    const leyden_model *model = NULL;
    const leyden_status status = read_run(edited(run, "cell.data", "\"fixture\xc2\xa0one.data\""),
                                          "not this file\n", &model);
    ck_assert_int_eq(remove(path), 0);
    assert_success(status);
    ck_assert_int_eq(leyden_model_num_atoms(model), 8);
}
END_TEST

static const char *const faults[][3] = {
    {"cutoff", "cutof", "fixture:3: unknown key \"cutof\"; did you mean \"cutoff\"?"},
    {"potential: 1", "potentail: 1",
     "fixture:6: unknown key \"potentail\"; did you mean \"potential\""},
    {"width", "zzzz", "fixture:9: unknown key \"zzzz\"; an electrode takes name, types"},
    {"eta: 2", "eta:2", "space after the colon"},
    {"cutoff: 9\n", "", "needs the key \"cutoff\""},
    {"cutoff: 9", "cutoff: 9,5", "fixture:3: cutoff must be a positive number, not \"9,5\""},
    {"cutoff: 9", "cutoff:", "fixture:3: cutoff has no value"},
    {"real", "lj", "fixture:2: units must be nm, real or metal"},
    {"cell.data", "absent.data", "fixture:1: "},
    {"molecules: [1]", "types: [7]",
     "fixture:6: electrode \"anode\" selects no atoms (type 7; cell.data has types 1 to 4"},
    {"molecules: [1]", "types: [1, 7]", "fixture:6: there is no type \"7\""},
    {"[1]", "[8, 9]", "(molecules 8, 9; cell.data has molecules 1 to 3)"},
    {"[1]", "[1], types: OW", "none matches all"},
    {"molecules: [1], ", "", "give it types"},
    {"molecules: [1]", "region: {z: [30, 40]}", "none in the region"},
    {"molecules: [1]", "groups: gold", "no group \"gold\""},
    {"3-4", "4-3", "fixture:8: \"4-3\" is neither"},
    {"3-4", "2-4", "fixture:7: electrode \"cathode\" selects the atom with id 2, which is already"},
    {"cathode", "anode", "two electrodes are named"},
    {"potential: 1", "potential: 1, charge: 1", "fixture:6: electrode \"anode\" has both"},
    {", potential: 1", "", "exactly one of"},
    {"eta: 2", "eta: 2, width: 1", "not both"},
    {"eta: 2, ", "", "needs \"eta\" or \"width\""},
    {"eta: 2", "eta: 0.1", "fixture:5: the Gaussian width"},
    {"potential: 1}", "potential: 1", "not valid YAML"},
    {"anode", "an\xf6\x64", "fixture:6: not valid YAML"},
    {"cutoff: 9", "cutoff: 9 # \xc5", "save the file as text in UTF-8"},
    {"    ids", "\tids", "line 8 holds a tab"},
    {"  - {name", "\t- {name", "line 6 holds a tab"},
    {"real\n", "real\r\n\t\r\n", "line 3 holds a tab"},
    {"structure: ", "structure:\xc2\xa0", "line 1 holds a no-break space"},
    {"cutoff: ", "cutoff:\xc2\xa0", "line 3 holds a no-break space"},
    {"    width", "\xc2\xa0\xc2\xa0  width", "line 9 holds a no-break space"},
    {"    ids", "    \xc2\xa0ids", "this text holds a no-break space"},
    {"cutoff: 9", "cutoff: 9\xc2\xa0", "this text holds a no-break space"},
    {"cell.data", "cell.data\xc2\xa0", "this text holds a no-break space"},
};

static const char *const bad_additions[][2] = {
    {"Cutoff: 8\n", "fixture:11: the key \"Cutoff\" is repeated; it is also on line 3"},
    {"boundary: [slab, finite-field]\n", "fixture:11: boundary takes one of"},
    {"boundary: slab\nffield: yes\n", "fixture:12: unknown key \"ffield\""},
    {"boundary: finite-field\nslab_vacuum: 9\n", "fixture:12: slab_vacuum needs"},
    {"boundary: slab\ntotal_charge: free\n", "fixture:12: a slab's total charge cannot be free"},
    {"  - {types: M, eta: 2, potential: 0}\nboundary: finite_field\n",
     "fixture:12: a finite field"},
    {"symm: on\ntotal_charge: 0\n", "fixture:12: give \"symm\" or \"total_charge\", not both"},
    {"special_bonds: {lj: [0, 0.5]}\n", "three numbers"},
    {"special_bonds: {lj: [0, 0, 2]}\n", "from 0 to 1"},
    {"lennard_jones: {cutoff: 10}\n", "fixture:11: the Lennard-Jones cutoff"},
    {"tolerance: 5\n", "fixture:11: "},
    {"charges: {OW: 1, 2: 1}\n", "names type 2 twice"},
    {"hardness: {OW: 1}\n", "no type of an electrode atom"},
    {"tip4p: {oxygen: OW, hydrogen: M, distance: 0.1}\n", "needs two hydrogens"},
    {"tip4p: {oxygen: OW, hydrogen: HW, distance: 1.5}\n", "check its units"},
    {"tip4p: {oxygen: OW, hydrogen: HW, distance: 0.1, angle: 1.8}\n", "degrees"},
    {"groups: &loop {a: *loop}\n", "fixture:11: this alias names no anchor"},
    {"---\ncutoff: 8\n", "fixture:12: a second YAML document"},
};

START_TEST(a_fault_is_named_with_its_line)
{
    const leyden_model *model = NULL;
    ck_assert(read_run(edited(run, faults[_i][0], faults[_i][1]), data, &model) != LEYDEN_SUCCESS);
    ck_assert_ptr_null(model);
    assert_message_has(faults[_i][2]);
}
END_TEST

START_TEST(a_bad_added_key_is_named_with_its_line)
{
    const leyden_model *model = NULL;
    ck_assert(read_run(run_with(bad_additions[_i][0]), data, &model) != LEYDEN_SUCCESS);
    assert_message_has(bad_additions[_i][1]);
}
END_TEST

START_TEST(alias_bombs_and_deep_nesting_are_refused)
{
    enum { SIZE = 200000 };
    const leyden_model *model = NULL;
    char *text = allocate_zeros(SIZE + 1, 1);
    sprintf(text, "a0: &a0 [x, x]\n");
    for (int i = 1; i < 30; i++)
        sprintf(text + strlen(text), "a%d: &a%d [*a%d, *a%d, *a%d]\n", i, i, i - 1, i - 1, i - 1);
    assert_status(read_run(text, data, &model), LEYDEN_ERROR_FILE);
    assert_message_has("aliases expanded");
    memset(text, '[', SIZE);
    assert_status(read_run(text, data, &model), LEYDEN_ERROR_FILE);
    assert_message_has("nested too deeply");
    free(text);
}
END_TEST

START_TEST(a_structure_in_place_of_a_run_file_is_explained)
{
    const leyden_model *model = NULL;
    assert_status(read_run(data, NULL, &model), LEYDEN_ERROR_FILE);
    assert_message_has("give a run file that names it");
}
END_TEST

START_TEST(a_damaged_run_file_gives_a_model_or_names_the_file)
{
    static const char bytes[] = "0129-. \n\t#:,[]{}*&'a\xff";
    random_stream stream = {5};
    write_structure(data, sizeof data - 1);
    for (int trial = 0; trial < 2000; trial++) {
        char text[1024];
        const int size =
            sprintf(text, "%s",
                    run_with("groups: {g: {region: {z: [0, 9]}}}\ncharges: {2: 1}\n"
                             "pair_coefficients: [{types: [1, 2], epsilon: 1, sigma: 1}]\n"
                             "tip4p: {oxygen: 2, hydrogen: 3, distance: 0.1}\n"));
        const int start = (int)strlen("structure: cell.data\n");
        for (int i = random_index(&stream, 2); i >= 0; i--)
            text[start + random_index(&stream, size - start)] =
                bytes[random_index(&stream, sizeof bytes)];
        const leyden_model *model = NULL;
        if (read_run(text, NULL, &model) != LEYDEN_SUCCESS)
            assert_message_has("fixture:");
    }
}
END_TEST

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

Suite *test_suite(void)
{
    Suite *suite = suite_create("run_file");
    TCase *tests = tcase_create("run_file");
    tcase_add_unchecked_fixture(tests, create_run_folder, remove_run_folder);
    tcase_add_test(tests, the_defaults_are_a_neutral_periodic_cell);
    tcase_add_test(tests, a_block_scalar_keeps_its_hash_sign);
    tcase_add_test(tests, a_quoted_path_keeps_its_no_break_space);
    tcase_add_loop_test(tests, every_quantity_is_in_the_files_units_and_potentials_in_volts, 0, 3);
    tcase_add_test(tests, parts_give_some_of_an_electrodes_atoms_their_own_metal);
    tcase_add_test(tests, charges_are_held_as_the_keys_say);
    tcase_add_test(tests, bonded_electrodes_move_unless_the_file_says_otherwise);
    tcase_add_test(tests, the_run_file_overrides_coefficients_charges_and_elements);
    tcase_add_test(tests, mixing_is_needed_only_where_the_rules_differ);
    tcase_add_test(tests, keys_of_a_selection_intersect_and_items_unite);
    tcase_add_loop_test(tests, ranges_select_their_union_in_any_order, 0, 30);
    tcase_add_test(tests, the_site_of_four_site_water_is_at_its_distance);
    tcase_add_test(tests, extended_xyz_is_in_angstroms_and_its_water_needs_no_bonds);
    tcase_add_loop_test(tests, every_dialect_gives_the_same_model, 0, COUNT(dialects));
    tcase_add_loop_test(tests, a_fault_is_named_with_its_line, 0, COUNT(faults));
    tcase_add_loop_test(tests, a_bad_added_key_is_named_with_its_line, 0, COUNT(bad_additions));
    tcase_add_test(tests, alias_bombs_and_deep_nesting_are_refused);
    tcase_add_test(tests, a_structure_in_place_of_a_run_file_is_explained);
    tcase_add_test(tests, a_damaged_run_file_gives_a_model_or_names_the_file);
    suite_add_tcase(suite, tests);
    return suite;
}
