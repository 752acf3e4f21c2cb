/* Reading LAMMPS data through a run file: its dialects, its bonded pairs and its faults. */
#include "model/model.h"
#include "suite.h"
#include "support/assertions.h"
#include "support/fixture_file.h"
#include "support/random.h"
#include "support/run_fixture.h"

#include <stdio.h>
#include <stdlib.h>

static const char run[] = "structure: cell.data\nunits: real\ncutoff: 9\nmixing: geometric\n";

#define ATOM_LINES                                                                                 \
    "30 7 2 0.4 4 5 6 0 0 0\n"                                                                     \
    "10 7 1 -0.8 1 2 3 1 0 -1\n"                                                                   \
    "20 7 2 0.4 -7 2 3 0 2 0\n"

static const char data[] = "7 atoms is only the title\n"
                           "\n3 atoms\n2 bonds\n1 angles\n0 impropers\n"
                           "2 atom types\n1 bond types\n1 angle types\n"
                           "\n-5 15 xlo xhi\n0 30 ylo yhi\n-20 20 zlo zhi\n"
                           "\nMasses\n\n1 15.9994\n2 1.008\n"
                           "\nPair Coeffs # lj\n\n1 0.25 3\n2 0 0\n"
                           "\nAtoms # full\n\n" ATOM_LINES /* lines 27 to 29 */
                           "\nVelocities\n\n10 0 0 0\n20 0 0 0\n30 0 0 0\n"
                           "\nAngles\n\n1 1 20 10 30\n"
                           "\nBonds\n\n1 1 10 20\n2 1 30 10\n";

static void assert_all_near(const double *values, const double *expected, int count)
{
    for (int i = 0; i < count; i++)
        assert_near(values[i], expected[i], 1e-12);
}

START_TEST(atoms_come_by_id_unwrapped_and_in_leydens_units)
{
    const leyden_model *model = accepted_run(run, data);
    ck_assert_int_eq(model->num_atoms, 3);
    for (int i = 0; i < 3; i++)
        ck_assert_int_eq(leyden_model_file_id(model, i), 10 * (i + 1));
    assert_all_near(model->positions, (double[]){2.1, 0.2, -3.7, -0.7, 6.2, 0.3, 0.4, 0.5, 0.6}, 9);
    assert_all_near(model->box, (double[]){2, 0, 0, 0, 3, 0, 0, 0, 4}, 9);
    assert_all_near(model->origin, (double[]){-0.5, 0, -2}, 3);
    assert_all_near(model->charges, (double[]){-0.8, 0.4, 0.4}, 3);
    assert_all_near(model->sigmas, (double[]){0.3, 0, 0}, 3);
    assert_all_near(model->epsilons, (double[]){1.046, 0, 0}, 3);
    ck_assert_str_eq(leyden_model_species(model, 0), "O");
    ck_assert_str_eq(leyden_model_species(model, 2), "H");
    ck_assert_str_eq(leyden_model_host_force(model, 0), "Bonds");
    ck_assert_str_eq(leyden_model_host_force(model, 1), "Angles");
    ck_assert_ptr_null(leyden_model_host_force(model, 2));
    ck_assert_ptr_null(leyden_model_warning(model, 0));
    ck_assert(model->method == LEYDEN_METHOD_PME && model->periodic && model->periodic_exceptions);
}
END_TEST

START_TEST(a_slab_ignores_image_flags_along_z)
{
    const leyden_model *model = accepted_run(edited(run, "units", "boundary: slab\nunits"), data);
    assert_all_near(model->positions, (double[]){2.1, 0.2, 0.3}, 3);
}
END_TEST

START_TEST(image_flags_follow_a_tilted_box)
{
    const char *const tilted[] = {
        edited(data, "zhi\n", "zhi\n1 2 -3 xy xz yz\n"),
        edited(data, "-5 15 xlo xhi\n0 30 ylo yhi\n-20 20 zlo zhi",
               "20 0 0 avec\n1 30 0 bvec\n2 -3 40 cvec\n-5 0 -20 abc origin")};
    const leyden_model *model = accepted_run(run, tilted[_i]);
    assert_all_near(model->box, (double[]){2, 0, 0, 0.1, 3, 0, 0.2, -0.3, 4}, 9);
    assert_all_near(model->origin, (double[]){-0.5, 0, -2}, 3);
    assert_all_near(model->positions, (double[]){1.9, 0.5, -3.7, -0.5, 6.2, 0.3}, 6);
}
END_TEST

static const char *const dialects[][2] = {
    {"7 atoms", "\xef\xbb\xbf# 7 atoms"},
    {"7 atoms is only the title", ""},
    {"Atoms # full\n\n", "  Atoms\n# id mol type q x y z\n\n"},
    {"Atoms # full\n\n", "ATOMS #Full/kk\r\n"},
    {"Atoms # full", "Atoms # from the builder"},
    {"30 7 2 0.4 4 5 6 0 0 0\n", "\t30\t7 2 4e-1 +4 5. 6 # H 1\r\n"},
    {"Pair Coeffs # lj\n\n1 0.25 3\n2 0 0", "Pair  Coeffs\n2 0 0\n1 0.25 3"},
    {"# lj\n\n1 0.25 3\n", "# lj/cut/coul/long/omp\n\n1 0.25 3 9\n"},
    {"# lj\n\n1 0.25 3\n2 0 0", "# hybrid\n\n1 lj/cut 0.25 3\n2 lj/cut 0 0"},
    {"0 impropers", "0 impropers\n2 extra bond per atom\n0 dihedral types"},
    {"\nAngles", "\nDihedral Coeffs # opls\n\n1 0 0 0.3 0\n\nAngles"},
    {"Masses\n\n1 15.9994\n2", "Atom Type Labels\n\n1 OW\n2 HW\n\nMasses\n\nOW 15.9994\nHW"},
};

START_TEST(every_dialect_gives_the_same_model)
{
    const uint64_t hash = model_hash(accepted_run(run, data));
    const leyden_model *model = accepted_run(run, edited(data, dialects[_i][0], dialects[_i][1]));
    ck_assert(model_hash(model) == hash);
    assert_all_near(model->positions + 6, (double[]){0.4, 0.5, 0.6}, 3);
    ck_assert_ptr_null(leyden_model_warning(model, 0));
}
END_TEST

START_TEST(labels_stand_for_types_and_name_atoms_of_no_element)
{
    const char *text = edited(data, "Masses\n\n1 15.9994",
                              "Atom Type Labels\n1 CH2\n2 HW\nBond Type Labels\n1 C-H\n"
                              "Masses\n\n1 14.027");
    text = edited(edited(text, "10 7 1 ", "10 7 CH2 "), "1 1 10 20", "1 C-H 10 20");
    const leyden_model *model = accepted_run(run, text);
    ck_assert_str_eq(leyden_model_species(model, 0), "CH2");
    assert_near(model->sigmas[0], 0.3, 1e-15);
    ck_assert_int_eq(model->num_exceptions, 3);
}
END_TEST

START_TEST(six_columns_are_style_charge_unless_they_could_be_molecular)
{
    const char *ions = "ions\n2 atoms\n2 atom types\n0 20 xlo xhi\n0 20 ylo yhi\n0 20 zlo zhi\n"
                       "Pair Coeffs\n1 1 1\n2 1 1\nAtoms\n1 1 1 0 0 0\n2 2 -1 5 5 5\n";
    assert_near(accepted_run(run, ions)->charges[1], -1, 0);

    const leyden_model *model = NULL;
    const char *cations = edited(ions, "2 2 -1", "2 2 2");
    assert_status(read_run(run, cations, &model), LEYDEN_ERROR_FILE);
    assert_message_has("atom_style");
    assert_near(accepted_run(run, edited(cations, "Atoms", "Atoms # charge"))->charges[1], 2, 0);
    model = accepted_run(edited(run, "units", "atom_style: charge\nunits"), cations);
    assert_near(model->charges[1], 2, 0);
    model = accepted_run(edited(run, "units", "atom_style: molecular\nunits"), cations);
    assert_near(model->charges[1], 0, 0);
    ck_assert_ptr_nonnull(strstr(leyden_model_warning(model, 0), "no charges"));
}
END_TEST

START_TEST(pairs_of_types_need_a_table_only_if_no_rule_gives_them)
{
    const char *unmixed = edited(run, "mixing: geometric\n", "");
    const char *text = edited(data, "Pair Coeffs # lj\n\n1 0.25 3\n2 0 0",
                              "PairIJ Coeffs # lj/cut\n\n1 1 0.25 4\n1 2 0.5 2\n2 2 1 1");
    const leyden_model *model = accepted_run(unmixed, text);
    ck_assert(model->num_types == 0 && model->mixing == LEYDEN_MIXING_GEOMETRIC);
    model = accepted_run(run, edited(text, "0.5 2", "0.5 2.5"));
    ck_assert(model->num_types == 0 && model->mixing == LEYDEN_MIXING_ARITHMETIC);
    model = accepted_run(unmixed, edited(text, "0.5 2", "0.5 2.50001"));
    ck_assert_int_eq(model->num_types, 2);
    assert_all_near(model->pair_sigmas, (double[]){0.4, 0.250001, 0.250001, 0.1}, 4);
}
END_TEST

static const char *const doubts[][3] = {
    {"Velocities", "Speeds", "cell.data:31: the unknown section \"Speeds\""},
    {"30 10\n", "30 10", "may be cut off"},
};

START_TEST(what_is_passed_over_earns_a_warning)
{
    const leyden_model *model = accepted_run(run, edited(data, doubts[_i][0], doubts[_i][1]));
    ck_assert_ptr_nonnull(leyden_model_warning(model, 0));
    ck_assert_ptr_nonnull(strstr(leyden_model_warning(model, 0), doubts[_i][2]));
}
END_TEST

enum { GRAPH_SIZE = 24, FAR = 99 };

/* Writes random bonds, with rings and repeats, and finds all distances by Floyd and Warshall. */
static void write_random_graph(random_stream *stream, int distances[GRAPH_SIZE][GRAPH_SIZE])
{
    char text[4096];
    const int num_bonds = 1 + random_index(stream, 40);
    int length = sprintf(text,
                         "graph\n%d atoms\n%d bonds\n1 atom types\n1 bond types\n0 20 xlo xhi\n"
                         "0 20 ylo yhi\n0 20 zlo zhi\nPair Coeffs\n1 1 1\nAtoms\n",
                         GRAPH_SIZE, num_bonds);
    int *order = random_permutation(stream, GRAPH_SIZE);
    for (int i = 0; i < GRAPH_SIZE; i++) {
        length += sprintf(text + length, "%d 1 1 0.1 %d 0 0\n", 3 * order[i] + 2, i);
        for (int j = 0; j < GRAPH_SIZE; j++)
            distances[i][j] = FAR;
    }
    free(order);
    length += sprintf(text + length, "Bonds\n");
    for (int bond = 1; bond <= num_bonds; bond++) {
        const int i = random_index(stream, GRAPH_SIZE);
        const int j = (i + 1 + random_index(stream, GRAPH_SIZE - 1)) % GRAPH_SIZE;
        length += sprintf(text + length, "%d 1 %d %d\n", bond, 3 * i + 2, 3 * j + 2);
        distances[i][j] = distances[j][i] = 1;
    }
    write_structure(text, length);
    for (int k = 0; k < GRAPH_SIZE; k++)
        for (int i = 0; i < GRAPH_SIZE; i++)
            for (int j = 0; j < GRAPH_SIZE; j++)
                if (distances[i][k] + distances[k][j] < distances[i][j])
                    distances[i][j] = distances[i][k] + distances[k][j];
}

START_TEST(bonded_pairs_are_weighed_by_their_shortest_path)
{
    random_stream stream = {_i};
    int distances[GRAPH_SIZE][GRAPH_SIZE];
    write_random_graph(&stream, distances);
    double weights[6];
    for (int i = 0; i < 6; i++)
        weights[i] = random_index(&stream, 3) / 2.0;
    char text[256];
    sprintf(text, "%sspecial_bonds: {lj: [%g, %g, %g], coulomb: [%g, %g, %g]}\n", run, weights[0],
            weights[1], weights[2], weights[3], weights[4], weights[5]);
    const leyden_model *model = accepted_run(text, NULL);

    int expected = 0;
    for (int i = 0; i < GRAPH_SIZE; i++)
        for (int j = 0; j < i; j++)
            expected += distances[i][j] <= 3 &&
                        (weights[distances[i][j] - 1] != 1 || weights[distances[i][j] + 2] != 1);
    ck_assert_int_eq(model->num_exceptions, expected);
    for (int i = 0; i < expected; i++) {
        const model_exception *pair = &model->exceptions[i];
        int *distance = &distances[pair->first][pair->second];
        ck_assert_int_le(*distance, 3);
        assert_near(pair->parts & LEYDEN_PAIR_LENNARD_JONES ? pair->lennard_jones_weight : 1,
                    weights[*distance - 1], 0);
        assert_near(pair->parts & LEYDEN_PAIR_COULOMB ? pair->coulomb_weight : 1,
                    weights[*distance + 2], 0);
        *distance = FAR;
    }
}
END_TEST

static const char *const faults[][3] = {
    {"3 atoms", "4 atoms", "cell.data:31: Atoms has 3 of its 4 lines"},
    {"3 atoms", "2 atoms", "cell.data:29: Atoms has more than the 2 lines"},
    {"3 atoms", "499999999 atoms", "3 of its 499999999"},
    {"3 atoms", "-3 atoms", "cell.data:3:"},
    {"2 atom types", "99999999 atom types", "cell.data:7: leyden reads at most"},
    {"0 30 ylo yhi\n", "", "ylo yhi"},
    {"0 30 ylo", "30 0 ylo", "cell.data:12:"},
    {"-5 15 xlo xhi", "0 1 0 avec", "no volume"},
    {"0 impropers", "1 impropers", "no Impropers section"},
    {"20 7 2", "30 7 2", "cell.data:29: the atom id 30 is repeated; it is also on line 27"},
    {"20 7 2", "20 7 3", "cell.data:29: \"3\" is not one of the header's 2 atom types"},
    {"0.4 4 5", "0,4 4 5", "cell.data:27: the charge must be a number"},
    {"0.4 4 5", "0.4 nan 5", "cell.data:27: a coordinate"},
    {"6 0 0 0", "6 0 0", "cell.data:27: this line has 9 columns"},
    {"6 0 0 0", "6 0 0 0.5", "image flag"},
    {"# full", "# sphere", "atom style sphere"},
    {"# lj", "# buck/coul/long", "this line has 2 coefficients, and pair style buck has 3"},
    {"# lj", "# buck/mdf", "cell.data:22: pair style buck/mdf is not"},
    {"# lj", "# lj/class2", "lj/class2"},
    {"# lj", "# lj/cut/soft", "lj/cut/soft"},
    {"# lj", "# morse", "morse"},
    {"# lj\n\n1 0.25", "# hybrid/overlay\n\n1 born 0.25", "born"},
    {"# lj\n\n1 0.25 3", "\n\n1 1000 0.3 25", "pair style in the heading"},
    {"1 0.25 3", "1 -0.25 3", "negative"},
    {"1 1 10 20", "1 1 10 21", "cell.data:43: no atom has the id 21"},
    {"1 1 10 20", "1 1 10 10", "itself"},
    {"Masses", "Bonds", "after Atoms"},
    {"Velocities", "Atoms", "second Atoms"},
};

START_TEST(a_fault_is_named_with_its_line)
{
    const leyden_model *model = NULL;
    ck_assert(read_run(run, edited(data, faults[_i][0], faults[_i][1]), &model) != LEYDEN_SUCCESS);
    assert_message_has(faults[_i][2]);
}
END_TEST

START_TEST(every_truncation_is_an_error)
{
    size_t size = sizeof data - 1;
    unsigned char *gzipped = _i ? gzip_bytes(data, size, &size) : NULL;
    const void *bytes = gzipped ? (const void *)gzipped : data;
    write_structure(bytes, size);
    accepted_run(run, NULL);
    for (size_t kept = 0; kept < size - (gzipped ? 0 : 1); kept++) {
        const leyden_model *model = NULL;
        write_structure(bytes, kept);
        assert_status(read_run(run, NULL, &model), LEYDEN_ERROR_FILE);
        assert_message_has("cell.data");
    }
    free(gzipped);
}
END_TEST

START_TEST(damaged_data_gives_a_model_or_names_a_file)
{
    random_stream stream = {11};
    for (int trial = 0; trial < 1000; trial++) {
        static const char bytes[] = "0123456789-. \n#eA\t\xff";
        char text[sizeof data];
        memcpy(text, data, sizeof data);
        for (int i = random_index(&stream, 3); i >= 0; i--)
            text[random_index(&stream, sizeof data - 1)] =
                bytes[random_index(&stream, sizeof bytes)];
        const leyden_model *model = NULL;
        write_structure(text, sizeof data - 1);
        if (read_run(run, NULL, &model) != LEYDEN_SUCCESS)
            assert_message_has("cell.data");
    }
}
END_TEST

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

Suite *test_suite(void)
{
    Suite *suite = suite_create("lammps_data");
    TCase *tests = tcase_create("lammps_data");
    tcase_add_unchecked_fixture(tests, create_run_folder, remove_run_folder);
    tcase_add_test(tests, atoms_come_by_id_unwrapped_and_in_leydens_units);
    tcase_add_test(tests, a_slab_ignores_image_flags_along_z);
    tcase_add_loop_test(tests, image_flags_follow_a_tilted_box, 0, 2);
    tcase_add_loop_test(tests, every_dialect_gives_the_same_model, 0, COUNT(dialects));
    tcase_add_test(tests, labels_stand_for_types_and_name_atoms_of_no_element);
    tcase_add_test(tests, six_columns_are_style_charge_unless_they_could_be_molecular);
    tcase_add_test(tests, pairs_of_types_need_a_table_only_if_no_rule_gives_them);
    tcase_add_loop_test(tests, what_is_passed_over_earns_a_warning, 0, COUNT(doubts));
    tcase_add_loop_test(tests, bonded_pairs_are_weighed_by_their_shortest_path, 0, 40);
    tcase_add_loop_test(tests, a_fault_is_named_with_its_line, 0, COUNT(faults));
    tcase_add_loop_test(tests, every_truncation_is_an_error, 0, 2);
    tcase_add_test(tests, damaged_data_gives_a_model_or_names_a_file);
    suite_add_tcase(suite, tests);
    return suite;
}
