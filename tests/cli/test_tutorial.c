/* Runs the commands of docs/tutorial.md as they stand, and checks the results that it quotes. */
#include "cli/salt.h"
#include "cli/shell.h"
#include "suite.h"
#include "support/assertions.h"

#include <stdlib.h>

#define SUMMARY "first-cell/salt-summary.csv"
#define CURVE "first-cell/curve-capacitance.csv"

/* Of the upper plate, as LAMMPS logged them while it wrote the trajectory: e and e^2. */
static const double LAMMPS_MEAN_CHARGE = 1.15355;
static const double LAMMPS_CHARGE_VARIANCE = 0.0634181;

/* The first number on the page's line that starts so. */
static double quoted(const char *page, const char *line_start)
{
    const char *line = strstr(page, line_start);
    ck_assert_msg(line != NULL, "the tutorial does not quote %s", line_start);
    return line ? strtod(line + strlen(line_start), NULL) : NAN;
}

START_TEST(the_tutorial_leads_from_a_data_file_to_a_capacitance)
{
    const shell_result run =
        shell("cp -r \"$TESTS/config\" . && "
              "sed -n '/^```sh$/,/^```$/{/^```/!p}' \"$TESTS/docs/tutorial.md\" >commands && "
              "CUDA_VISIBLE_DEVICES= sh -e commands && cmp config/salt.yaml first-cell/salt.yaml");
    assert_ran(run);
    ck_assert_str_eq(run.errors, "");
    assert_near(csv_number(SUMMARY, "charge,upper,", 2), LAMMPS_MEAN_CHARGE, 2e-3);
    assert_near(csv_number(SUMMARY, "charge_variance,", 2) / LAMMPS_CHARGE_VARIANCE, 1, 0.03);

    const char *page = shell("cat \"$TESTS/docs/tutorial.md\"").output;
    assert_near(csv_number(SUMMARY, "integral_capacitance_per_area,", 2),
                quoted(page, "\nintegral_capacitance_per_area "), 0.01);
    assert_near(csv_number(SUMMARY, "differential_capacitance_per_area,", 2),
                quoted(page, "\ndifferential_capacitance_per_area "), 0.01);

    assert_near(csv_number(CURVE, "zero_charge_potential,lower,", 3),
                quoted(page, "\nzero_charge_potential       lower "), 0.01);
    const char *slope = "capacitance_by_slope,,1.5,",
               *fluctuation = "capacitance_by_fluctuation,,1.5,";
    assert_near(csv_number(CURVE, slope, 3),
                quoted(page, "\ncapacitance_by_slope                            1.5 "), 0.02);
    assert_near(csv_number(CURVE, slope, 3), csv_number(CURVE, fluctuation, 3),
                hypot(csv_number(CURVE, slope, 4), csv_number(CURVE, fluctuation, 4)));
    assert_contains(shell("cat first-cell/curve.svg").output, "by fluctuation");
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("tutorial");
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_test(tests, the_tutorial_leads_from_a_data_file_to_a_capacitance);
    Suite *suite = suite_create("tutorial");
    suite_add_tcase(suite, tests);
    return suite;
}
