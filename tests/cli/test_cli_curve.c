/* leyden curve, on summaries of a made-up cell whose curve is known. */
#include "cli/salt.h"
#include "cli/shell.h"
#include "suite.h"
#include "support/assertions.h"

#include <stdio.h>

#define RESULTS "curve-capacitance.csv"

/* The upper charge is 4 V + V^2 / 2, so the capacitance is 4 + V. The drops are 0.3 V plus the
 * electrode's charge over 8 or 10. */
static void write_run(const char *path, double volts)
{
    const double charge = 4 * volts + volts * volts / 2;
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    fprintf(file,
            "quantity,electrode,value,error,unit,note\natoms,,300,,,\narea,,2.5,,nm^2,\n"
            "charge_per_area,lower,%.9g,0.03,uC/cm^2,\ndrop,lower,%.9g,0.01,V,\n"
            "charge_per_area,upper,%.9g,0.03,uC/cm^2,\ndrop,upper,%.9g,0.01,V,\n"
            "voltage,,%g,0,V,\ntemperature,,300,,K,\nempty_capacitance_per_area,,0.3,0,uF/cm^2,\n"
            "differential_capacitance_per_area,,%g,0.2,uF/cm^2,\n",
            -charge, 0.3 - charge / 8, charge, 0.3 + charge / 10, volts, 4 + volts);
    ck_assert_int_eq(fclose(file), 0);
}

static void enter_folder_with_runs(void)
{
    enter_scratch_folder();
    write_run("a.csv", -1);
    write_run("b.csv", 1);
    write_run("c.csv", 2);
}

START_TEST(slopes_and_zero_charge_are_those_of_the_made_up_cell)
{
    assert_ran(shell("leyden curve c.csv a.csv b.csv"));
    assert_near(csv_number(RESULTS, "capacitance_by_slope,,0,", 3), 4, 1e-8);
    assert_near(csv_number(RESULTS, "capacitance_by_slope,,1.5,", 3), 5.5, 1e-8);
    assert_near(csv_number(RESULTS, "capacitance_by_slope,,1.5,", 4), 0.03 * sqrt(2), 1e-8);
    assert_near(csv_number(RESULTS, "capacitance_by_fluctuation,,1.5,", 3), 5.5, 1e-8);
    assert_near(csv_number(RESULTS, "electrode_capacitance,lower,0,", 3), 8, 1e-7);
    assert_near(csv_number(RESULTS, "electrode_capacitance,upper,1.5,", 3), 10, 1e-7);
    assert_near(csv_number(RESULTS, "zero_charge_potential,lower,", 3), 0.3, 1e-8);
    assert_near(csv_number(RESULTS, "zero_charge_potential,upper,", 4),
                hypot(0.01, 0.03 / 10) * hypot(3.5, 4.5) / 8, 1e-8);
    assert_near(csv_number("curve-charges.csv", "2,upper,", 4), 10, 1e-8);
}
END_TEST

START_TEST(zero_charge_is_not_extrapolated)
{
    const shell_result run = shell("leyden curve b.csv c.csv");
    assert_ran(run);
    assert_contains(run.output, "add a run at or beyond zero charge");
    ck_assert(isnan(csv_number(RESULTS, "zero_charge_potential,lower,", 3)));
}
END_TEST

START_TEST(a_summary_saved_by_a_spreadsheet_reads_like_a_clean_one)
{
    assert_ran(shell("leyden curve a.csv b.csv --prefix clean && "
                     "sed -Ei 's/^([^,]*),([^,]*)(.*)/\\2\\3,\\1/' b.csv && "
                     "sed -i 's/,/;/g; s/[.]/,/g; s/$/\\r/; 1s/^/\\xEF\\xBB\\xBF/' a.csv && "
                     "leyden curve a.csv b.csv && cmp clean-capacitance.csv " RESULTS));
}
END_TEST

START_TEST(names_stay_text)
{
    assert_ran(shell("sed -i 's/lower/=<b>\\&/' a.csv && sed -i \"s/lower/'=<b>\\&/\" b.csv && "
                     "leyden curve a.csv b.csv"));
    assert_contains(shell("cat " RESULTS).output, ",\"'=<b>&\",");
    assert_contains(shell("cat curve-charges.csv").output, ",\"'=<b>&\",");
    const char *figure = shell("cat curve.svg").output;
    assert_contains(figure, ">=&#60;b&#62;&#38;<");
    ck_assert_int_eq(count_occurrences(figure, "<b>"), 0);
}
END_TEST

static const struct {
    const char *edit, *reason;
} refusals[] = {
    {"s/area,,2.5/area,,2.6/", "different cells: the area in nm^2 is 2.5 in one and 2.6"},
    {"s/atoms,,300/atoms,,302/", "different cells: the number of atoms"},
    {"s/area,,0.3/area,,0.4/", "different cells: the empty capacitance"},
    {"s/ature,,300/ature,,350/", "different cells: the temperature"},
    {"s/upper/top/", "different cells: electrode 2"},
    {"s/voltage,,1/voltage,,-1/", "both at -1 V"},
    {"s/drop,upper/drop,gate/", "two electrodes"},
    {"s/upper/\\xE9/", "not UTF-8"},
    {"s/2.5/wide/", "not a number"},
    {"/voltage/d", "b.csv lacks"},
    {"1d", "no summary of leyden analyze"}};

START_TEST(runs_that_do_not_belong_together_are_refused)
{
    const shell_result run =
        shell("sed -i '%s' b.csv && leyden curve a.csv b.csv", refusals[_i].edit);
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.errors, refusals[_i].reason);
    assert_ran(shell("test ! -e curve.svg"));
}
END_TEST

START_TEST(no_output_replaces_an_input)
{
    assert_contains(shell("cp b.csv " RESULTS " && leyden curve a.csv ./" RESULTS).errors,
                    "would overwrite the input");
    assert_ran(shell("cmp b.csv " RESULTS));
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("curve");
    tcase_add_checked_fixture(tests, enter_folder_with_runs, leave_scratch_folder);
    tcase_add_test(tests, slopes_and_zero_charge_are_those_of_the_made_up_cell);
    tcase_add_test(tests, zero_charge_is_not_extrapolated);
    tcase_add_test(tests, a_summary_saved_by_a_spreadsheet_reads_like_a_clean_one);
    tcase_add_test(tests, names_stay_text);
    tcase_add_loop_test(tests, runs_that_do_not_belong_together_are_refused, 0,
                        sizeof refusals / sizeof *refusals);
    tcase_add_test(tests, no_output_replaces_an_input);
    Suite *suite = suite_create("cli_curve");
    suite_add_tcase(suite, tests);
    return suite;
}
