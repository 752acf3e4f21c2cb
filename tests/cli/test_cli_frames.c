/* eval on a run file and its trajectory: series, XYZ frames, solvers and restarts. */
#include "cli/json_values.h"
#include "cli/salt.h"
#include "cli/shell.h"
#include "suite.h"
#include "support/assertions.h"

#include <stdlib.h>
#include <string.h>

#define EVAL(system) "leyden eval " system SALT_FRAMES_OPTIONS

#define EVAL_OF(system, frames) "leyden eval " system " --backend $BACKEND --trajectory " frames " "

enum { STEP = 1, LOWER_CHARGE = 3, LOWER_VOLTS, UPPER_CHARGE, UPPER_VOLTS };

START_TEST(series_frames_and_json_tell_the_same_charges_and_potentials)
{
    assert_ran(shell("$MPIEXEC 2 " EVAL("salt.yaml") "--csv q.csv --xyz q.xyz --output out.json"));
    /* LAMMPS's own charge at this step, before the dump rounded the positions. */
    assert_near(csv_number("q.csv", "1,", UPPER_CHARGE), 1.0583557, 5e-3);
    assert_near(csv_number("q.csv", "1,", STEP), 200, 0);
    assert_near(csv_number("q.csv", "1,", LOWER_VOLTS), -1, 1e-12);
    const double charge = csv_number("q.csv", "5,", UPPER_CHARGE);
    const shell_result sum =
        shell("tail -n %d q.xyz | awk '$8 == 2 {q += $5} END {printf \"%%.9f\", q}'", SALT_ATOMS);
    assert_near(strtod(sum.output, NULL), charge, 1e-6);

    json_t *json = read_json_file("out.json");
    double volts[SALT_ATOMS], matrix[4];
    numbers_of(json, "potentials", SALT_ATOMS, volts);
    numbers_of(json, "capacitance_matrix", 4, matrix);
    assert_near(number_of(json_array_get(member_of(json, "electrodes"), 1), "charge"), charge, 0);
    ck_assert_str_eq(text_of(json, "solver"), "matrix");
    json_decref(json);
    for (int i = 0; i < SALT_PLATE_ATOMS; i++)
        assert_near(volts[SALT_PLATE_ATOMS + i] - volts[0], 2, 1e-3);

    /* The frames are a trajectory in turn. One volt more adds the matrix's charge to them. */
    assert_ran(shell("sed -i 's/potential: 1/potential: 2/' salt.yaml && " EVAL_OF(
        "salt.yaml", "q.xyz") "--csv more.csv"));
    assert_near(csv_number("more.csv", "5,", UPPER_CHARGE) - charge, matrix[3], 1e-4);
    assert_near(matrix[2], -matrix[3], 1e-6);
}
END_TEST

START_TEST(conjugate_gradients_and_a_saved_matrix_give_the_matrixs_charges)
{
    const shell_result run =
        shell(EVAL("salt.yaml") "--solver cg --cg-tolerance 1e-5 --csv cg.csv");
    assert_ran(run);
    assert_contains(run.output, "solver     cg (");
    assert_ran(shell("for f in first second; do " EVAL(
        "salt.yaml") "--matrix-file matrix --csv $f.csv || exit; done; "
                     "test -s matrix && cmp first.csv second.csv"));
    assert_near(csv_number("cg.csv", "5,", UPPER_CHARGE),
                csv_number("first.csv", "5,", UPPER_CHARGE), 2e-4);
}
END_TEST

START_TEST(bench_counts_iterations)
{
    assert_ran(shell("leyden bench salt.yaml" SALT_FRAMES_OPTIONS
                     "--solver cg --seconds 0 --output out.json"));
    json_t *json = read_json_file("out.json");
    ck_assert_str_eq(text_of(json, "solver"), "cg");
    ck_assert(number_of(json, "iterations") > SALT_FRAMES);
    json_decref(json);
}
END_TEST

START_TEST(a_restart_on_other_ranks_continues_a_thermopotentiostat_to_the_bit)
{
    assert_ran(
        shell("head -n $(($(wc -l <salt.dump) / 2)) salt.dump >half.dump && set -- --timestep 1 "
              "--solver %s && " EVAL("thermal.yaml") "$* --csv whole.csv && " EVAL_OF(
                  "thermal.yaml",
                  "half.dump") "$* --checkpoint state && $MPIEXEC "
                               "2 " EVAL("thermal.yaml") "$* --skip 3 --restart state "
                                                         "--checkpoint state --csv rest.csv && "
                                                         "sed 2,4d whole.csv | diff - rest.csv "
                                                         ">&2",
              _i == 0 ? "matrix" : "cg"));
}
END_TEST

START_TEST(a_recorded_series_gives_back_its_voltages)
{
    const shell_result refused = shell(EVAL("thermal.yaml"));
    ck_assert_int_eq(refused.status, 1);
    assert_contains(refused.errors, "--series, or the time between frames with --timestep");

    /* Rows are found by step, whatever their frame numbers, line ends and comments. */
    const shell_result run = shell(EVAL(
        "thermal.yaml") "--timestep 1 --csv record.csv && { printf '\\357\\273\\277# note\\n\\n'; "
                        "sed -e '2,$s/^/9/' -e 's/$/\\r/' record.csv; } >edited.csv && " EVAL(
                            "thermal.yaml") "--series edited.csv --skip 2 --csv again.csv");
    assert_ran(run);
    ck_assert_str_eq(run.errors, "");
    for (int column = LOWER_CHARGE; column <= UPPER_VOLTS; column++)
        assert_near(csv_number("again.csv", "4,", column), csv_number("record.csv", "4,", column),
                    2e-3);
}
END_TEST

START_TEST(a_series_that_does_not_fit_is_named)
{
    static const char *const cases[][2] = {
        {"", "warning: s.csv has a voltage of 2.000 V at frame 0"},
        {"1s/upper/top/", "s.csv:1: there is no column \"charge of upper (e)\""},
        {"3d", "there is no row for step 200"},
        {"3s/,1$//", "s.csv:3: the row has 4 cells"},
        {"3s/1$/one/", "s.csv:3: column 5 holds \"one\""}};
    const shell_result run =
        shell("printf '%%s\\n' 'step,charge of lower (e),potential of lower (V),charge of upper "
              "(e),potential of upper (V)' "
              "0,0,-1,0,1 200,0,-1,0,1 | sed '%s' >s.csv && " EVAL("thermal.yaml") "--series s.csv",
              cases[_i][0]);
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.errors, cases[_i][1]);
}
END_TEST

START_TEST(warnings_come_once_and_a_cut_off_frame_keeps_those_before)
{
    const shell_result run =
        shell("truncate -s -1000 salt.dump && printf '\\nNotes\\n' >>salt.data && "
              "$MPIEXEC 2 " EVAL("salt.yaml") "--csv -");
    assert_ran(run);
    ck_assert_int_eq(count_occurrences(run.errors, "warning: salt.dump"), 1);
    const bool shares_a_gpu = strstr(run.errors, "ranks share a GPU");
    ck_assert_int_eq(count_occurrences(run.errors, "leyden: warning: "), 2 + shares_a_gpu);
    ck_assert_int_eq(count_occurrences(run.output, "\n"), 1 + (SALT_FRAMES - 1));
}
END_TEST

START_TEST(a_run_that_is_ended_leaves_no_file)
{
    /* The pipe stays open, so the program waits for more frames with its outputs begun. */
    const shell_result run = shell("mkfifo pipe; " EVAL_OF(
        "salt.yaml",
        "pipe") "--xyz out.xyz >/dev/null & "
                "{ gzip -dc salt.dump.gz; until ls -A | grep -q leyden || ! kill -0 $!; do "
                "sleep 0.1; done; "
                "kill $!; wait $!; echo $? >&2; } >pipe; ls -A | grep -e leyden -e xyz");
    assert_contains(run.errors, "143\n");
    ck_assert_str_eq(run.output, "");
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("frames");
    tcase_add_checked_fixture(tests, enter_folder_with_salt, leave_scratch_folder);
    tcase_add_test(tests, series_frames_and_json_tell_the_same_charges_and_potentials);
    tcase_add_test(tests, conjugate_gradients_and_a_saved_matrix_give_the_matrixs_charges);
    tcase_add_test(tests, bench_counts_iterations);
    tcase_add_loop_test(tests, a_restart_on_other_ranks_continues_a_thermopotentiostat_to_the_bit,
                        0, 2);
    tcase_add_test(tests, a_recorded_series_gives_back_its_voltages);
    tcase_add_loop_test(tests, a_series_that_does_not_fit_is_named, 0, 5);
    tcase_add_test(tests, warnings_come_once_and_a_cut_off_frame_keeps_those_before);
    tcase_add_test(tests, a_run_that_is_ended_leaves_no_file);
    Suite *suite = suite_create("trajectories on the command line");
    suite_add_tcase(suite, tests);
    return suite;
}
