/* leyden analyze from end to end, in each boundary and ensemble. */
#include "cli/salt.h"
#include "cli/shell.h"
#include "suite.h"
#include "support/assertions.h"

#include <stdio.h>
#include <stdlib.h>

#define ANALYZE(system) "leyden analyze " system SALT_FRAMES_OPTIONS

static const double KT = 0.12926; /* eV, at 1500 K */

static double result(const char *row_start)
{
    return csv_number("analysis-summary.csv", row_start, 2);
}

/* The plates reach from 0.2 to 0.6 nm and from 3.6 to 4 nm. Bins four times as wide as their
 * Gaussians do the potential no harm. */
START_TEST(the_insides_of_the_electrodes_differ_by_the_applied_voltage)
{
    static const char *const changes[] = {"", "s/slab/finite-field/", "s/slab/periodic/",
                                          "s/slab/slab\\ntotal_charge: 0.5/"};
    assert_ran(shell("sed -i '%s' salt.yaml && " ANALYZE("salt.yaml") "--bins 21 --tolerance 1e-5",
                     changes[_i]));
    assert_near(result("drop,upper,") - result("drop,lower,"), 2, 0.01);
    assert_near(result("poisson_voltage,"), 2, 0.01);
    const double lower = csv_number("analysis-profile.csv", "0.3,", 7);
    const double upper = csv_number("analysis-profile.csv", "3.9,", 7);
    /* Without a field, the voltage also falls across the vacuum behind periodic plates. */
    assert_near(upper - lower, 2, _i < 2 ? 0.01 : 0.2);
    assert_near(result("bulk_low,"), 1.6, 1e-9);
    assert_near(result("bulk_high,"), 2.6, 1e-9);
}
END_TEST

START_TEST(a_box_that_moves_with_its_atoms_moves_the_profile_alone)
{
    assert_ran(
        shell("sed -i 's/slab/%s/' salt.yaml && " ANALYZE(
                  "salt.yaml") "--prefix still && "
                               "awk '/BOUNDS/ {box = NR} box && NR == box + 3 {$1 -= 30; $2 -= 30} "
                               "NF == 4 && !/ITEM/ {$4 -= 30} 1' salt.dump >moved && mv moved "
                               "salt.dump && " ANALYZE("salt.yaml") "--bulk=-1.4:-0.4",
              _i == 0 ? "slab" : "finite-field"));
    assert_near(result("drop,upper,"), csv_number("still-summary.csv", "drop,upper,", 2), 5e-3);
    assert_near(csv_number("analysis-profile.csv", "-2.61,", 7),
                csv_number("still-profile.csv", "0.39,", 7), 5e-3);
}
END_TEST

/* Without the mean's own variance, which the program adds. */
static void charge_moments(const char *path, double *mean, double *variance)
{
    *mean = *variance = 0;
    for (int frame = 0; frame < SALT_FRAMES; frame++) {
        char row[16];
        snprintf(row, sizeof row, "%d,", frame);
        const double charge = csv_number(path, row, 5);
        *mean += charge / SALT_FRAMES;
        *variance += charge * charge / SALT_FRAMES;
    }
    *variance -= *mean * *mean;
}

START_TEST(at_fixed_potential_the_empty_cell_is_added_to_the_fluctuations)
{
    const shell_result run = shell(ANALYZE("salt.yaml") "--temperature 1500 --csv series.csv");
    assert_ran(run);
    assert_contains(run.errors, "too short for the error bars");
    double mean = 0, variance = 0;
    charge_moments("series.csv", &mean, &variance);
    variance *= SALT_FRAMES / (SALT_FRAMES - 1.0);
    /* Parallel plates, whose image planes lie near the inner layers, 3 nm apart. */
    const double empty = result("empty_capacitance,"), plates = 1.6 * 1.6 / (18.095 * 3);
    assert_near(empty / plates, 1, 0.03);
    assert_near(result("integral_capacitance,"), mean / 2, 1e-6);
    assert_near(result("differential_capacitance,"), variance / KT + empty, 1e-5);
    assert_near(result("integral_capacitance_per_area,"), mean / 2 * 1.602177e-13 / 2.56e-14, 1e-4);

    assert_ran(shell(
        "$MPIEXEC 3 " ANALYZE("salt.yaml") "--temperature 1500 --csv three.csv --prefix three && "
                                           "for f in -profile.csv -summary.csv .svg; do cmp "
                                           "analysis$f three$f || exit; done"));
}
END_TEST

START_TEST(a_thermopotentiostat_needs_its_record_and_no_empty_cell_term)
{
    const shell_result refused = shell(ANALYZE("thermal.yaml"));
    ck_assert_int_eq(refused.status, 1);
    assert_contains(refused.errors, "--series");
    assert_ran(
        shell("leyden eval thermal.yaml" SALT_FRAMES_OPTIONS
              "--timestep 1 --csv series.csv && " ANALYZE("thermal.yaml") "--series series.csv"));
    double mean = 0, variance = 0;
    charge_moments("series.csv", &mean, &variance);
    assert_near(result("differential_capacitance,"),
                variance * SALT_FRAMES / (SALT_FRAMES - 1.0) / KT, 1e-5);
    assert_near(result("poisson_voltage,"), result("voltage,"), 0.02);
}
END_TEST

START_TEST(at_fixed_charge_the_profile_comes_without_the_fluctuation_formula)
{
    const shell_result run =
        shell("sed -i 's/potential: \\(-*\\)1/charge: \\11.1/' salt.yaml && " ANALYZE(
            "salt.yaml") "--temperature 1500");
    assert_ran(run);
    assert_contains(run.errors, "no differential_capacitance: the charge is held fixed");
    ck_assert(isnan(result("differential_capacitance,")));
    assert_near(result("charge,upper,"), 1.1, 1e-6);
    assert_near(result("poisson_voltage,"), result("voltage,"), 0.02);
    ck_assert(isfinite(csv_number("analysis-profile.csv", "2.01,", 7)));
}
END_TEST

START_TEST(names_stay_text)
{
    assert_ran(shell(
        "sed -i -e \"s/lower/'=A1,\\\"x\\\"'/\" -e \"s/upper/'<b>\\&'/\" salt.yaml && " ANALYZE(
            "salt.yaml") "--csv series.csv && " ANALYZE("salt.yaml") "--series series.csv"));
    const shell_result files = shell("cat analysis-summary.csv series.csv analysis.svg");
    assert_contains(files.output, "\ndrop,\"'=A1,\"\"x\"\"\",");
    assert_contains(files.output, ",\"charge of =A1,\"\"x\"\" (e)\",");
    assert_contains(files.output, ">&#60;b&#62;&#38;</text>");
}
END_TEST

START_TEST(a_refused_analysis_writes_nothing)
{
    static const char *const cases[][2] = {
        {ANALYZE("salt.yaml") "--bulk 3:5", "z goes from 0 to 4.2 nm"},
        {ANALYZE("salt.yaml") "--prefix missing/cell", "cannot write missing/cell-profile.csv"},
        {ANALYZE("salt.yaml") "--csv analysis.svg", "would both write"}};
    const shell_result run = shell("%s; echo $?; ls -A | grep -e analysis -e leyden", cases[_i][0]);
    assert_contains(run.errors, cases[_i][1]);
    ck_assert_str_eq(run.output, "1\n");
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("analyze");
    tcase_add_checked_fixture(tests, enter_folder_with_salt, leave_scratch_folder);
    tcase_add_loop_test(tests, the_insides_of_the_electrodes_differ_by_the_applied_voltage, 0, 4);
    tcase_add_loop_test(tests, a_box_that_moves_with_its_atoms_moves_the_profile_alone, 0, 2);
    tcase_add_test(tests, at_fixed_potential_the_empty_cell_is_added_to_the_fluctuations);
    tcase_add_test(tests, a_thermopotentiostat_needs_its_record_and_no_empty_cell_term);
    tcase_add_test(tests, at_fixed_charge_the_profile_comes_without_the_fluctuation_formula);
    tcase_add_test(tests, names_stay_text);
    tcase_add_loop_test(tests, a_refused_analysis_writes_nothing, 0, 3);
    Suite *suite = suite_create("analysis of a trajectory");
    suite_add_tcase(suite, tests);
    return suite;
}
