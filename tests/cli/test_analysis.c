/* leyden analyze from end to end, in each boundary and ensemble. */
#include "cli/analyze/cell_layout.h"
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

#define RECORD "leyden eval run.yaml" SALT_FRAMES_OPTIONS "--xyz run.xyz "
#define ANALYZE_RECORD "leyden analyze --backend $BACKEND --temperature 1500 --trajectory run.xyz "

START_TEST(recorded_charges_give_the_runs_own_voltage)
{
    assert_ran(shell("sed -i s/slab/%s/ salt.yaml && sed 's/potential: 1/potential: 3/' salt.yaml "
                     ">run.yaml && " RECORD,
                     _i ? "finite-field" : "slab"));
    const shell_result told = shell(ANALYZE_RECORD "run.yaml --prefix told");
    assert_ran(told);
    ck_assert_ptr_null(strstr(told.errors, "electrode charges"));
    const shell_result run = shell("$MPIEXEC 2 " ANALYZE_RECORD "salt.yaml");
    assert_ran(run);
    assert_contains(run.errors, "those of 4.000 V, and salt.yaml gives 2.000 V");
    static const char *const rows[] = {"voltage,", "poisson_voltage,", "integral_capacitance,",
                                       "differential_capacitance,", "drop,upper,"};
    for (int i = 0; i < 5; i++)
        assert_near(result(rows[i]) / csv_number("told-summary.csv", rows[i], 2), 1, 1e-3);
}
END_TEST

START_TEST(a_record_of_other_conditions_is_refused)
{
    static const char *const cases[][2] = {
        {"cp thermal.yaml run.yaml && " RECORD "--timestep 1 && " ANALYZE_RECORD "salt.yaml",
         "a voltage that varies"},
        {"sed 's/potential: 1/potential: 3/' salt.yaml >run.yaml && " RECORD
         "&& cat run.xyz | leyden analyze salt.yaml --backend $BACKEND --trajectory /dev/stdin",
         "those of 4.000 V, and salt.yaml gives 2.000 V: give"},
        {"sed 's/potential: \\(-*\\)1/charge: \\11/' salt.yaml >run.yaml && " RECORD
         "&& sed -i '/charge/s/1}/2}/' run.yaml && " ANALYZE_RECORD "run.yaml",
         "give the run's own potentials or charges"},
        {"sed 's/potential: 1/potential: 3/' salt.yaml >run.yaml && " RECORD
         "&& awk 'NF == 8 {$5 = sprintf(\"%.3f\", $5)} 1' run.xyz >short && mv short run.xyz "
         "&& " ANALYZE_RECORD "salt.yaml",
         "too few digits"},
        {"cp salt.yaml run.yaml && " RECORD
         "&& echo 'total_charge: 4' >>run.yaml && " ANALYZE_RECORD "run.yaml",
         "electrode atoms differ"},
        {"cp salt.yaml run.yaml && " RECORD
         "&& echo 'charges: {1: 0.8, 2: -0.8}' >>run.yaml && " ANALYZE_RECORD "run.yaml",
         "160 atoms of the electrolyte have other charges"},
        {"cp thermal.yaml run.yaml && " RECORD "--timestep 1 --csv series.csv && sed -i "
         "'4s/,[^,]*$/,9/' series.csv && " ANALYZE("thermal.yaml") "--series series.csv",
         "is it the record of this trajectory"}};
    const shell_result run = shell("%s", cases[_i][0]);
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.errors, cases[_i][1]);
}
END_TEST

/* Atoms from z = -1.5 to 1.5 in a box of height 4, whose boundary the library puts at -2. */
START_TEST(profiles_start_at_the_origin_if_that_is_in_the_gap)
{
    double positions[] = {0, 0, -1.5, 0, 0, 0.2, 0, 0, 1.5};
    cell_frame frame = {3, positions, 0, .height = 4, .boundary = -2, .is_slab = _i};
    const double cases[][2] = {
        {-1.7, -1.7}, {-2.4, -2.4}, {-1.4999, -1.5}, {0, -2}, {2.2, _i ? -2 : 2.2}};
    for (int i = 0; i < 5; i++) {
        frame.origin = cases[i][0];
        assert_near(follow_bottom(&(cell_bottom){0}, &frame), cases[i][1], 1e-9);
    }

    /* They stay with a frozen electrode, follow a box that moves, and make way for an atom. */
    cell_bottom track = {0};
    frame.origin = 0;
    follow_bottom(&track, &frame);
    frame.origin = -1.6;
    frame.boundary = -2.1;
    assert_near(follow_bottom(&track, &frame), -2, 1e-9);
    for (int atom = 0; atom < 3; atom++)
        positions[3 * atom + 2] += 0.3;
    frame.origin += 0.3;
    frame.boundary += 0.3;
    assert_near(follow_bottom(&track, &frame), -1.7, 1e-9);
    positions[8] = 2.4;
    frame.boundary = -1.4;
    assert_near(follow_bottom(&track, &frame), -1.6, 1e-9);
    for (int atom = 0; atom < 3; atom++)
        positions[3 * atom + 2] += 4;
    frame.boundary += 4;
    assert_near(follow_bottom(&track, &frame), _i ? 2.4 : -1.6, 1e-9);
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
    const shell_result run =
        shell("%s >/dev/null; echo $?; ls -A | grep -e analysis -e leyden", cases[_i][0]);
    assert_contains(run.errors, cases[_i][1]);
    ck_assert_str_eq(run.output, "1\n");
}
END_TEST

/* The box keeps its place, and its faces come to lie in the liquid or in a plate. */
START_TEST(atoms_that_move_without_their_box_give_the_same_results)
{
    static const double shifts[] = {-21, 17.3, 3.1};
    assert_ran(shell(
        "sed -i 's/slab/%s/' salt.yaml && " ANALYZE(
            "salt.yaml") "--prefix still && "
                         "awk 'NF == 4 && !/ITEM/ {$4 = ($4 + %g) %% 42} 1' salt.dump >moved && "
                         "mv moved salt.dump && " ANALYZE("salt.yaml"),
        _i % 2 ? "slab" : "finite-field", shifts[_i / 2]));
    static const char *const rows[] = {"charge,upper,", "drop,upper,", "poisson_voltage,"};
    for (size_t row = 0; row < sizeof rows / sizeof *rows; row++)
        assert_near(result(rows[row]), csv_number("still-summary.csv", rows[row], 2), 1e-2);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("analyze");
    tcase_add_checked_fixture(tests, enter_folder_with_salt, leave_scratch_folder);
    tcase_add_loop_test(tests, the_insides_of_the_electrodes_differ_by_the_applied_voltage, 0, 4);
    tcase_add_loop_test(tests, a_box_that_moves_with_its_atoms_moves_the_profile_alone, 0, 2);
    tcase_add_loop_test(tests, atoms_that_move_without_their_box_give_the_same_results, 0, 6);
    tcase_add_test(tests, at_fixed_potential_the_empty_cell_is_added_to_the_fluctuations);
    tcase_add_test(tests, a_thermopotentiostat_needs_its_record_and_no_empty_cell_term);
    tcase_add_test(tests, at_fixed_charge_the_profile_comes_without_the_fluctuation_formula);
    tcase_add_loop_test(tests, recorded_charges_give_the_runs_own_voltage, 0, 2);
    tcase_add_loop_test(tests, a_record_of_other_conditions_is_refused, 0, 7);
    tcase_add_loop_test(tests, profiles_start_at_the_origin_if_that_is_in_the_gap, 0, 2);
    tcase_add_test(tests, names_stay_text);
    tcase_add_loop_test(tests, a_refused_analysis_writes_nothing, 0, 3);
    Suite *suite = suite_create("analysis of a trajectory");
    suite_add_tcase(suite, tests);
    return suite;
}
