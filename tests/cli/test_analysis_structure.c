/* The number densities, the orientation of water and the charge map of leyden analyze. */
#include "cli/salt.h"
#include "cli/shell.h"
#include "suite.h"
#include "support/assertions.h"

#include <stdio.h>
#include <stdlib.h>

#define ANALYZE_SALT "leyden analyze salt.yaml" SALT_FRAMES_OPTIONS
#define DENSITY "analysis-density.csv"

/* The number that an awk program prints for a CSV file. */
static double computed(const char *program, const char *path)
{
    const shell_result run = shell("awk -F, -v OFMT=%%.12g '%s' %s", program, path);
    assert_ran(run);
    return strtod(run.output, NULL);
}

static double column_sum(int column)
{
    char program[64];
    snprintf(program, sizeof program, "NR > 1 {sum += $%d} END {print sum}", column + 1);
    return computed(program, DENSITY);
}

/* The box's faces come to lie in the liquid. */
START_TEST(densities_integrate_to_the_atoms_that_are_there)
{
    static const char *const boundaries[] = {"slab", "finite-field", "periodic"};
    assert_ran(shell("sed -i s/slab/%s/ salt.yaml && "
                     "awk 'NF == 4 && !/ITEM/ {$4 = ($4 + 17.3) %% 42} 1' salt.dump >moved && "
                     "mv moved salt.dump && " ANALYZE_SALT "--bins 50",
                     boundaries[_i]));
    assert_contains(shell("cat " DENSITY).output,
                    "z (nm),Na (1/nm^3),Cl (1/nm^3),Au (1/nm^3),Na error (1/nm^3),Cl error "
                    "(1/nm^3),Au error (1/nm^3),format_version\n");
    const double bin_volume = 1.6 * 1.6 * 4.2 / 50;
    assert_near(column_sum(1) * bin_volume, 80, 1e-6);
    assert_near(column_sum(2) * bin_volume, 80, 1e-6);
    assert_near(column_sum(3) * bin_volume, 2 * SALT_PLATE_ATOMS, 1e-6);
    ck_assert_double_gt(column_sum(4), 0);
    assert_near(column_sum(6), 0, 1e-9);
}
END_TEST

START_TEST(an_electrode_atom_has_the_mean_of_its_charges)
{
    assert_ran(shell(ANALYZE_SALT "--xyz frames.xyz"));
    const char *atoms = "analysis-electrode-atoms.csv";
    assert_near(computed("$2 == \"upper\" {sum += $6} END {print sum}", atoms),
                csv_number("analysis-summary.csv", "charge,upper,", 2), 1e-5);
    const shell_result first =
        shell("awk 'NR %% %d == 3 {sum += $5} END {print sum}' frames.xyz", SALT_ATOMS + 2);
    const double mean = strtod(first.output, NULL) / SALT_FRAMES;
    assert_near(csv_number(atoms, "1,lower,0.1,0.1,0.2,", 5), mean, 1e-7);
    const char *map = shell("cat analysis-charge-map.svg").output;
    ck_assert_int_eq(count_occurrences(map, "<circle"), 2 * (intmax_t)SALT_PLATE_ATOMS);
}
END_TEST

/* In angstroms, in a box of 20. The molecule lies across the face at x = 0. */
static void put_water(FILE *file, double y, double z, double cosine)
{
    const double sine = sqrt(1 - cosine * cosine);
    fprintf(file, "O 19.9 %f %f\n", y, z);
    for (int side = -1; side <= 1; side += 2)
        fprintf(file, "H %.9f %f %.9f\n", fmod(19.9 + 0.6 * sine, 20), y + 0.8 * side,
                z + 0.6 * cosine);
}

/* Bins are 2 angstroms wide. One molecule points up from just below a bin's edge, which a fourth
 * site is above. One has a cosine of -0.6. The third is with it in every other frame, at 0.3. */
START_TEST(water_has_the_orientation_that_it_was_given)
{
    FILE *file = fopen("water.xyz", "w");
    ck_assert_ptr_nonnull(file);
    for (int frame = 0; file && frame < 4; frame++) {
        fputs("9\nLattice=\"20 0 0 0 20 0 0 0 20\" Properties=species:S:1:pos:R:3\n", file);
        put_water(file, 3, 3.95, 1);
        put_water(file, 8, 9, -0.6);
        put_water(file, 13, frame % 2 ? 9 : 19.9, 0.3);
    }
    ck_assert(file && fclose(file) == 0);
    assert_ran(
        shell("printf 'structure: water.xyz\\nunits: real\\ncutoff: 8\\n"
              "lennard_jones: off\\ncharges: {O: -0.8, H: 0.4}\\n"
              "tip4p: {oxygen: O, hydrogen: H, distance: %s, bond_length: 1, angle: 106.26}\\n' "
              ">water.yaml && "
              "leyden analyze water.yaml --trajectory water.xyz --bins 10 --backend $BACKEND",
              _i ? "0.15" : "0"));
    assert_near(csv_number(DENSITY, "0.3,", 1), 1 / 0.8, 1e-9);
    assert_near(csv_number(DENSITY, "0.3,", 5), 1, 1e-6);
    assert_near(csv_number(DENSITY, "1.9,", 5), 0.3, 1e-6);
    ck_assert(isnan(csv_number(DENSITY, "0.5,", 5)));
    /* Molecules count alike, not frames. S - cN is -0.3 and 0.3 in turn, and <N> is 1.5. */
    assert_near(csv_number(DENSITY, "0.9,", 5), (2 * -0.6 + 0.3) / 3, 1e-6);
    assert_near(csv_number(DENSITY, "0.9,", 6), 0.3 / sqrt(3) / 1.5, 1e-6);
    const char *figure = shell("cat analysis.svg").output;
    assert_contains(figure, " of water</text>");
    ck_assert_ptr_null(strstr(figure, "nan"));
}
END_TEST

START_TEST(atoms_without_names_are_told_apart_by_charge)
{
    assert_ran(shell("leyden eval" CAPACITOR "--xyz frame.xyz && leyden analyze" CAPACITOR
                     "--trajectory frame.xyz"));
    const char *table = shell("head -n 1 " DENSITY).output;
    assert_contains(table, ",charge +");
    assert_contains(table, ",charge -");
    assert_contains(table, ",electrodes (1/nm^3),");
}
END_TEST

START_TEST(names_of_species_and_electrodes_stay_text)
{
    assert_ran(shell("sed -i -e \"s/lower/'=A1'/\" -e \"s/upper/'<b>\\&'/\" salt.yaml && "
                     "echo \"elements: {1: '=1,<i>', 2: C, 3: C}\" >>salt.yaml && " ANALYZE_SALT));
    assert_contains(shell("cat " DENSITY).output,
                    "z (nm),\"'=1,<i> (1/nm^3)\",C (1/nm^3),C in electrodes (1/nm^3),");
    assert_contains(shell("cat analysis.svg").output, ">=1,&#60;i&#62;</text>");
    assert_contains(shell("cat analysis-electrode-atoms.csv").output, "\n1,\"'=A1\",");
    assert_contains(shell("cat analysis-charge-map.svg").output, ">&#60;b&#62;&#38;</text>");
}
END_TEST

START_TEST(a_label_in_another_encoding_leaves_the_files_in_utf_8)
{
    assert_ran(shell("LC_ALL=C sed -i -e 's/^1 22.99/1 500/' "
                     "-e 's/^Masses/Atom Type Labels\\n\\n1 b\\xe9ad\\n2 Cl\\n3 Au\\n\\n&/' "
                     "salt.data && " ANALYZE_SALT));
    assert_contains(shell("cat " DENSITY).output, ",b?ad (1/nm^3),");
    assert_contains(shell("cat analysis.svg").output, ">b?ad</text>");
}
END_TEST

START_TEST(no_file_of_the_structure_overwrites_an_input)
{
    static const char *const names[] = {DENSITY, "analysis-electrode-atoms.csv",
                                        "analysis-charge-map.svg"};
    const shell_result run =
        shell("cp salt.data kept && ln -s salt.data %s && " ANALYZE_SALT, names[_i]);
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.errors, "would overwrite the input");
    assert_ran(shell("cmp salt.data kept && test ! -e analysis.svg"));
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("structure");
    tcase_add_checked_fixture(tests, enter_folder_with_salt, leave_scratch_folder);
    tcase_add_loop_test(tests, densities_integrate_to_the_atoms_that_are_there, 0, 3);
    tcase_add_test(tests, an_electrode_atom_has_the_mean_of_its_charges);
    tcase_add_loop_test(tests, water_has_the_orientation_that_it_was_given, 0, 2);
    tcase_add_test(tests, atoms_without_names_are_told_apart_by_charge);
    tcase_add_test(tests, names_of_species_and_electrodes_stay_text);
    tcase_add_test(tests, a_label_in_another_encoding_leaves_the_files_in_utf_8);
    tcase_add_loop_test(tests, no_file_of_the_structure_overwrites_an_input, 0, 3);
    Suite *suite = suite_create("structure of the double layer");
    suite_add_tcase(suite, tests);
    return suite;
}
