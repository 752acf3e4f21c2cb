/* What a structure says about itself counts: its units, pair styles, cutoffs, pbc and axes. */
#include "model/model.h"
#include "suite.h"
#include "support/assertions.h"
#include "support/run_fixture.h"

#include <stdio.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

#define REAL "units: real\ncutoff: 9\nmixing: geometric\n"
#define OWN_PAIRS                                                                                  \
    "pair_coefficients: [{types: 1, epsilon: 0.25, sigma: 2}, {types: 2, epsilon: 1, sigma: 8}]\n"
#define LIKE(style, end) "Pair Coeffs # " style "\n1 0.25 2 " end "\n2 1 8 " end "\n"
#define ALL(style, first, rest)                                                                    \
    "PairIJ Coeffs # " style "\n1 1 " first "\n1 2 " rest "\n2 2 " rest "\n"

static const char *run_with(const char *keys)
{
    static char text[512];
    (void)snprintf(text, sizeof text, "structure: cell.data\n%s", keys);
    return text;
}

static const char *ions(const char *title, const char *pairs)
{
    static char text[512];
    (void)snprintf(text, sizeof text,
                   "%s\n2 atoms\n2 atom types\n0 20 xlo xhi\n0 20 ylo yhi\n0 20 zlo zhi\n%s"
                   "Atoms # charge\n1 1 1 5 5 5\n2 2 -1 8 5 5\n",
                   title, pairs);
    return text;
}

static void assert_refused(const char *keys, const char *structure, const char *cause)
{
    const leyden_model *model = NULL;
    ck_assert(read_run(run_with(keys), structure, &model) != LEYDEN_SUCCESS);
    assert_message_has(cause);
}

/* A title, a section of pairs and a run file's keys, which all mean the same two ions. */
static const char *const equivalents[][3] = {
    {"via write_data, timestep = 0, units = real", LIKE("lj/cut", ""), REAL},
    {"real units of a metal", LIKE("lj/cut/coul/long/kk/device", "9"), REAL},
    {"units = metal", "", REAL OWN_PAIRS},
    {"units = metal", LIKE("lj/cut", "5"), REAL OWN_PAIRS},
    {"", LIKE("lj/cut/coul/msm/omp", ""), REAL},
    {"", "Pair Coeffs # zero\n1\n2\n", REAL OWN_PAIRS},
    {"", ALL("zero", "2", "2"), REAL OWN_PAIRS},
    {"", ALL("lj/class2", "1 1 9", "1 1 9"), REAL OWN_PAIRS},
    {"", "Pair Coeffs\n1 100 0.3 4\n2 100 0.3 4\n", REAL OWN_PAIRS},
    {"", LIKE("lj/cut/coul/wolf", ""), REAL OWN_PAIRS},
    {"", LIKE("lj/charmm/coul/long", "0.1 2"), REAL "lennard_jones: {cutoff: 9}\n"},
    {"", ALL("lj/cut", "0.25 2 5", "1 8 6"),
     REAL "lennard_jones: {cutoff: 9}\npair_coefficients: {types: [1, 2], epsilon: 0.5, sigma: 4}"},
};

START_TEST(what_agrees_or_is_replaced_changes_nothing)
{
    const uint64_t hash = model_hash(accepted_run(run_with(REAL OWN_PAIRS), ions("", "")));
    const char *const *texts = equivalents[_i];
    const leyden_model *model = accepted_run(run_with(texts[2]), ions(texts[0], texts[1]));
    ck_assert(model_hash(model) == hash);
    ck_assert_ptr_null(leyden_model_warning(model, 0));
}
END_TEST

static const char *const contradictions[][4] = {
    {"timestep = 0, units = metal", LIKE("lj/cut", ""), REAL, "units are metal"},
    {"salt (Metal units)", ALL("buck", "1 0.3 1", "1 0.3 1"), REAL, "units are metal"},
    {"units: real", "", "units: nm\ncutoff: 0.9\n" OWN_PAIRS, "the run file's are nm"},
    {"units real", "", "cutoff: 0.9\n" OWN_PAIRS, "nm by default"},
    {"units = lj", LIKE("lj/cut", ""), REAL, "units are lj"},
    {"", LIKE("lj/cut", ""), "cutoff: 0.9\nmixing: geometric\n", "a sigma is 2 nm"},
    {"", ALL("buck", "1 0.3 1", "1 0.3 1"), "cutoff: 0.9\n", "decays over 0.3 nm"},
    {"", "", "cutoff: 9\nlennard_jones: off\n", "the cutoff is 9 nm"},
    {"", LIKE("lj/cut/tip4p/long/opt", ""), REAL OWN_PAIRS, "add \"tip4p"},
    {"", "Pair Coeffs # hybrid\n1 tip4p/long\n2 lj/cut 1 8\n", REAL, "add \"tip4p"},
    {"", "Pair Coeffs # zero\n1\n2\n", REAL, "type 1 has no pair coefficients"},
    {"", ALL("born/gauss", "5 3 1 1 3", "5 3 1 1 3"), REAL, "cell.data:8: pair style born/gauss"},
    {"", ALL("born/gauss", "5 3 1 1 3", "5 3 1 1 3"), REAL "lennard_jones: off\n", "born/gauss"},
    {"", ALL("morse/soft", "1 1 3 1", "1 1 3 1"), REAL, "morse/soft"},
    {"", LIKE("lj/cut/coul/long/soft", "1"), REAL, "lj/cut/coul/long/soft"},
    {"", LIKE("lj/cut/cut", ""), REAL, "lj/cut/cut"},
    {"", LIKE("lj/class2", ""), REAL "pair_coefficients: {types: 1, epsilon: 1, sigma: 1}",
     "cell.data:9: pair style lj/class2"},
    {"", LIKE("lj/cut/coul/debye/gpu", ""), REAL, "another Coulomb law"},
    {"", ALL("born/coul/wolf", "1 1 1 1 1", "1 1 1 1 1"), REAL, "another Coulomb law"},
    {"", LIKE("lj/charmm/coul/long", ""), REAL, "CHARMM's switching"},
    {"", LIKE("lj/long/coul/long", ""), REAL, "long-range sum"},
    {"", ALL("lj/cut", "1 2 5", "1 2 6"), REAL, "cutoff 6 and the one on line 8 has 5"},
    {"", ALL("buck", "1 0.3 1", "1 0.3 1 6"), REAL, "cutoff 6 and the one on line 8 has 9"},
    {"", LIKE("lj/cut", "12"), REAL, "cutoff 12, which is beyond"},
};

START_TEST(a_contradiction_is_named)
{
    const char *const *texts = contradictions[_i];
    assert_refused(texts[2], ions(texts[0], texts[1]), texts[3]);
}
END_TEST

START_TEST(a_cutoff_that_the_pairs_share_ends_their_law)
{
    const leyden_model *model =
        accepted_run(run_with(REAL), ions("", ALL("lj/cut/coul/long", "0 0 2", "1 2 6")));
    assert_near(model_lennard_jones_cutoff(model), 0.6, 1e-15);
    assert_near(model->cutoff, 0.9, 1e-15);
    model = accepted_run(run_with(REAL), ions("", ALL("morse", "1 2 3 7", "1 2 3 7")));
    assert_near(model->expressions[0].cutoff, 0.7, 1e-15);
    model = accepted_run(run_with(REAL "pair_expressions: {preset: morse, cutoff: 8}"), NULL);
    assert_near(model->expressions[0].cutoff, 0.8, 1e-15);
}
END_TEST

START_TEST(a_pair_of_another_law_gets_no_mixed_lennard_jones)
{
    const char *hybrid = "PairIJ Coeffs # hybrid\n1 1 lj/cut 1 2\n1 2 %s\n2 2 lj/cut 1 2\n";
    char pairs[128];
    (void)snprintf(pairs, sizeof pairs, hybrid, _i ? "zero" : "beck 1 1 1 1 1");
    const leyden_model *model = accepted_run(
        run_with(REAL "pair_expressions: {energy: k / r, coefficients: {types: [1, 2], k: 1}}"),
        ions("", pairs));
    double sigma = 0, epsilon = 1;
    model_mix_lennard_jones(model, 0, 1, &sigma, &epsilon);
    assert_near(epsilon, 0, 0);
    model_mix_lennard_jones(model, 1, 1, &sigma, &epsilon);
    assert_near(epsilon, 4.184, 1e-12);
}
END_TEST

/* Atoms along x, perhaps bonded in pairs. */
static const char *chain(int count, double spacing, bool has_bonds)
{
    static char text[2048];
    int length = sprintf(text,
                         "chain\n%d atoms\n%d bonds\n1 atom types\n1 bond types\n0 90 xlo xhi\n"
                         "0 90 ylo yhi\n0 90 zlo zhi\nAtoms # full\n",
                         count, has_bonds ? count / 2 : 0);
    for (int i = 1; i <= count; i++)
        length += sprintf(text + length, "%d 1 1 0 %g 0 0\n", i, i * spacing);
    for (int i = 1; has_bonds && i <= count / 2; i++)
        length +=
            sprintf(text + length, "%s%d 1 %d %d\n", i == 1 ? "Bonds\n" : "", i, 2 * i - 1, 2 * i);
    return text;
}

START_TEST(distances_tell_angstroms_from_the_default_of_nm)
{
    const char *keys = "cutoff: 1\nlennard_jones: off\n";
    assert_refused(keys, chain(20, 2.8, false), "atoms are 2.8 nm apart");
    assert_refused(keys, chain(4, 0.96, true), "bonds are longer");
    assert_near(accepted_run(run_with(keys), chain(20, 0.28, false))->box[0], 90, 0);
    assert_near(accepted_run(run_with(keys), chain(4, 0.47, true))->cutoff, 1, 0);
    assert_near(accepted_run(run_with(keys), chain(2, 2.8, false))->cutoff, 1, 0);
    keys = "units: nm\ncutoff: 9\nlennard_jones: off\n";
    assert_near(accepted_run(run_with(keys), chain(20, 2.8, true))->cutoff, 9, 0);
}
END_TEST

#define BARE REAL "lennard_jones: off\n"
#define XYZ(pbc) "1\nLattice=\"20 0 0 0 20 0 0 0 20\" " pbc "\nAr 1 1 1\n"

START_TEST(pbc_gives_the_boundary_unless_the_run_file_does)
{
    ck_assert(accepted_run(run_with(BARE), XYZ(""))->boundary == LEYDEN_BOUNDARY_PERIODIC);
    const leyden_model *model = accepted_run(run_with(BARE), XYZ("pbc=\"T T F\""));
    ck_assert(model->boundary == LEYDEN_BOUNDARY_SLAB && !leyden_model_boundary_is_stated(model));
    model = accepted_run(run_with(BARE "boundary: periodic\n"), NULL);
    ck_assert(model->boundary == LEYDEN_BOUNDARY_PERIODIC && !model->boundary_at_origin);
    ck_assert(leyden_model_boundary_is_stated(model));
    assert_refused(BARE, XYZ("pbc=\"T F T\""), "pbc=\"T F T\"");
    assert_refused(BARE, XYZ("pbc=\"F F F\""), "boundary: periodic");
    model = accepted_run(run_with(BARE "boundary: slab\nboundary_at_origin: true\n"), NULL);
    ck_assert(model->boundary == LEYDEN_BOUNDARY_SLAB && model->boundary_at_origin);
}
END_TEST

/* The numbers to match are those of LAMMPS's write_data and dump, for the same data file. */
START_TEST(a_general_triclinic_box_is_turned_as_lammps_turns_it)
{
    static const char *const structures[] = {
        "t\n2 atoms\n2 atom types\n12 16 0 avec\n-14 13 5 bvec\n3 -2 25 cvec\n1 2 3 abc origin\n"
        "Atoms # charge\n1 1 1 2 8 6 1 0 0\n2 2 -1 -1 12 12 0 0 0\n",
        "2\nLattice=\"12 16 0 -14 13 5 3 -2 25\" Origin=\"1 2 3\"\nNa 14 24 6\nCl -1 12 12\n"};
    const leyden_model *model = accepted_run(
        run_with(BARE "external_field: [0.6, 0.8, 0]\ngyration: {region: {x: [-2, 0]}}\n"),
        structures[_i]);
    const double box[] = {20, 0, 0, 2, 19.646882704388, 0, 0.2, 2.880864147846, 25.093039308973};
    const double positions[] = {26.4, 5.471288602174,  5.188642373805,
                                7.8,  11.640206176713, 9.769521760839};
    for (int i = 0; i < 9; i++)
        assert_near(10 * model->box[i], box[i], 1e-10);
    for (int i = 0; i < 6; i++)
        assert_near(10 * model->positions[i], positions[i], 1e-10);
    assert_near(leyden_model_axes(model)[1], 0.8, 1e-15);
    assert_near(model->external_field[0], 10 * LEYDEN_VOLT, 1e-9);
    ck_assert(model->groups[0].count == 1 && model->groups[0].atoms[0] == 1);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("what a structure says");
    TCase *tests = tcase_create("statements");
    tcase_add_unchecked_fixture(tests, create_run_folder, remove_run_folder);
    tcase_add_loop_test(tests, what_agrees_or_is_replaced_changes_nothing, 0, COUNT(equivalents));
    tcase_add_loop_test(tests, a_contradiction_is_named, 0, COUNT(contradictions));
    tcase_add_test(tests, a_cutoff_that_the_pairs_share_ends_their_law);
    tcase_add_loop_test(tests, a_pair_of_another_law_gets_no_mixed_lennard_jones, 0, 2);
    tcase_add_test(tests, distances_tell_angstroms_from_the_default_of_nm);
    tcase_add_test(tests, pbc_gives_the_boundary_unless_the_run_file_does);
    tcase_add_loop_test(tests, a_general_triclinic_box_is_turned_as_lammps_turns_it, 0, 2);
    suite_add_tcase(suite, tests);
    return suite;
}
