/* Frames against their model: what they may leave out, and what they must not contradict. */
#include "suite.h"
#include "support/assertions.h"
#include "support/fixture_file.h"
#include "support/run_fixture.h"

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

/* An electrode atom, an ion, an atom of the wall, and another ion. */
static const char data[] = "cell\n4 atoms\n4 atom types\n0 20 xlo xhi\n0 20 ylo yhi\n0 40 zlo zhi\n"
                           "Masses\n1 196.97\n2 22.99\n3 12.011\n4 35.45\n"
                           "Pair Coeffs\n1 1 3\n2 1 3\n3 1 3\n4 1 3\nAtoms # charge\n"
                           "1 1 0 1 1 1\n2 2 1 2 2 2\n3 3 0 3 3 3\n4 4 -1 4 4 4\n";
static const char run[] = "structure: cell.data\nunits: real\ncutoff: 9\nwall: {types: 3}\n"
                          "electrodes: {types: 1, eta: 1.8, potential: 0}\n#\n";

#define BOX(flags) "ITEM: BOX BOUNDS " flags "\n0 20\n0 20\n0 40\n"
#define DUMP_IN(box, count, columns)                                                               \
    "ITEM: NUMBER OF ATOMS\n" #count "\n" box "ITEM: ATOMS id x y z " columns "\n"
#define DUMP(count, columns) DUMP_IN(BOX("pp pp pp"), count, columns)
#define ROWS(a, b, c, d) "4 9 4 4 " d "\n1 1 1 1 " a "\n2 7 2 2 " b "\n3 3 3 3 " c "\n"
#define PLAIN_ROWS ROWS("", "", "", "")
#define XYZ(comment, a, b, c, d)                                                                   \
    "4\n" comment "\n" a " 1 1 1\n" b " 7 2 2\n" c " 3 3 3\n" d " 9 4 4\n"
#define LATTICE "Lattice=\"20 0 0 0 20 0 0 0 40\" "

static double positions[12], charges[4];

static leyden_status read_frames(const char *keys, const char *frames)
{
    const leyden_model *model = accepted_run(edited(run, "#", keys), data);
    leyden_trajectory *trajectory = NULL;
    leyden_status status =
        leyden_trajectory_open_for_model(write_fixture(frames, strlen(frames)), model, &trajectory);
    for (int found = 1; status == LEYDEN_SUCCESS && found;)
        status = leyden_trajectory_read(trajectory, NULL, positions, &found);
    const double *recorded = leyden_trajectory_charges(trajectory);
    for (int atom = 0; atom < 4; atom++)
        charges[atom] = recorded ? recorded[atom] : INFINITY;
    if (status == LEYDEN_SUCCESS)
        ck_assert_int_eq(leyden_trajectory_num_atoms(trajectory), 4);
    leyden_trajectory_close(trajectory);
    return status;
}

/* A run file's further keys, and frames that move the ions to x = 7 and 9. */
static const char *const fitting[][2] = {
    {"", DUMP(4, "type") ROWS("1", "2", "3", "4")},
    {"", DUMP(4, "type") ROWS("1", "1", "1", "1")},
    {"", DUMP(4, "type") ROWS("gold", "NA", "CA", "CLA")},
    {"", DUMP(4, "element") ROWS("C", "C", "C", "C")},
    {"", DUMP(4, "q") ROWS("0", "0", "0", "0")},
    {"charges: {2: 0.8, 4: -0.8}", DUMP(4, "q") ROWS("0", "1", "0", "-1")},
    {"", "ITEM: UNITS\nreal\n" DUMP(4, "") PLAIN_ROWS},
    {"boundary: periodic", DUMP_IN(BOX("pp pp ff"), 4, "") PLAIN_ROWS},
    {"", XYZ("", "Au", "Na", "X", "Cl")},
    {"", XYZ("", "1", "2", "3", "4")},
    {"", XYZ("", "79", "11", "6", "17")},
    {"", XYZ("pbc=\"F F F\"", "H", "He", "Li", "Be")},
    {"elements: {1: Pt}", XYZ(LATTICE, "Pt", "Na", "C", "Cl")},
    {"", DUMP(2, "type") "4 9 4 4 4\n2 7 2 2 2\n"},
    {"", DUMP(3, "") "4 9 4 4\n2 7 2 2\n1 1 1 1\n"},
    {"", "2\n\nNa 7 2 2\nCl 9 4 4\n"},
    {"", "3\n" LATTICE "\nNa 7 2 2\nC 3 3 3\nCl 9 4 4\n"},
    {"", "4\nLattice=\"0 20 0 -20 0 0 0 0 40\"\nAu -1 1 1\nNa -2 7 2\nC -3 3 3\nCl -4 9 4\n"},
    {"", "2\nLattice=\"20 0 0 0 20 0 0 0 -40\"\nNa 7 2 -2\nCl 9 4 -4\n"},
    {"", "ITEM: NUMBER OF ATOMS\n2\nITEM: BOX BOUNDS abc origin pp pp pp\n0 0 20 1\n20 0 0 1\n"
         "0 40 0 1\nITEM: ATOMS id xs ys zs ix iy iz\n2 0.3 0.05 0.025 0 0 0\n"
         "4 -0.6 0.15 1.075 1 0 -1\n"},
};

START_TEST(frames_that_fit_give_all_of_the_models_atoms)
{
    assert_success(read_frames(fitting[_i][0], fitting[_i][1]));
    const double expected[] = {1, 1, 1, 7, 2, 2, 3, 3, 3, 9, 4, 4};
    for (int i = 0; i < 12; i++)
        assert_near(10 * positions[i], expected[i], 1e-12);
}
END_TEST

static const char *const misfits[][3] = {
    {"", DUMP(4, "type") ROWS("1", "4", "3", "2"), ":8: this atom has type 2, and the model's has"},
    {"", DUMP(4, "element") ROWS("Au", "K", "C", "Cl"), ":10: this atom's species is K"},
    {"", DUMP(4, "type") ROWS("AU", "CL", "C", "NA"), "species is NA, and the model's is Cl"},
    {"", XYZ("", "Au", "ion", "C", "ion"), "ion stands for the model's Cl here, and for its Na"},
    {"", XYZ("", "1", "4", "3", "2"), ":4: this atom has type 4"},
    {"", XYZ("", "Au", "Na", "C", "Cl") XYZ("", "Au", "Cl", "C", "Na"), ":10: this atom's species"},
    {"", DUMP(4, "q") ROWS("0.1", "0.8", "0", "-0.8"), "charge -0.8, and the model's has -1"},
    {"", DUMP_IN(BOX("pp pp fs"), 4, "") PLAIN_ROWS, "flags say that it is not periodic along z"},
    {"", XYZ(LATTICE "pbc=\"F T T\"", "Au", "Na", "C", "Cl"), "not periodic along x"},
    {"", "ITEM: UNITS\nmetal\n" DUMP(4, "") PLAIN_ROWS, "the dump's units are metal"},
    {"", "ITEM: UNITS\nnano\n" DUMP(4, "") PLAIN_ROWS, "ten times as large"},
    {"", "1\n\nNa 7 2 2\n", "of which 2 are outside the electrodes"},
    {"", DUMP(2, "") "1 1 1 1\n2 7 2 2\n", "lacks 1 of the atoms outside"},
    {"moving_electrodes: true", "2\n\nNa 7 2 2\nCl 9 4 4\n", "electrodes move"},
    {"moving_electrodes: true", DUMP(2, "") "4 9 4 4\n2 7 2 2\n", "electrodes move"},
    {"", "2\nLattice=\"20 0 0 0 20 0 0 0 41\"\nNa 7 2 2\nCl 9 4 4\n", "box is not the model's"},
};

START_TEST(a_frame_that_contradicts_the_model_is_named)
{
    assert_status(read_frames(misfits[_i][0], misfits[_i][1]), LEYDEN_ERROR_FILE);
    assert_message_has(misfits[_i][2]);
}
END_TEST

#define CHARGED_XYZ(name)                                                                          \
    "2\nProperties=species:S:1:pos:R:3:" name ":R:1\nNa 7 2 2 1\nCl 9 4 4 -1\n"

START_TEST(recorded_charges_come_in_the_models_order)
{
    assert_success(read_frames("", DUMP(4, "q") ROWS("0.25", "1", "0", "-1")));
    ck_assert(charges[0] == 0.25 && charges[1] == 1 && charges[3] == -1);
    assert_success(read_frames("", CHARGED_XYZ("charges")));
    ck_assert(isnan(charges[0]) && charges[3] == -1);
    assert_success(read_frames("", CHARGED_XYZ("initial_charges")));
    ck_assert(isinf(charges[3]));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("trajectories of models");
    TCase *tests = tcase_create("frames");
    tcase_add_unchecked_fixture(tests, create_run_folder, remove_run_folder);
    tcase_add_loop_test(tests, frames_that_fit_give_all_of_the_models_atoms, 0, COUNT(fitting));
    tcase_add_loop_test(tests, a_frame_that_contradicts_the_model_is_named, 0, COUNT(misfits));
    tcase_add_test(tests, recorded_charges_come_in_the_models_order);
    suite_add_tcase(suite, tests);
    return suite;
}
