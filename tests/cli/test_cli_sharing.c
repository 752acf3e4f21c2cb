/* The options that divide the work, and bench's times by rank and its projections. */
#include "suite.h"

#include "cli/arguments.h"
#include "cli/capacitor.h"
#include "cli/job.h"
#include "cli/json_values.h"
#include "cli/salt.h"
#include "cli/shell.h"
#include "support/assertions.h"
#include "support/main.h"

#include <math.h>
#include <stdlib.h>

#define BENCH "leyden bench" CAPACITOR "--trajectory drift.dcd --seconds 0 "

static void enter_folder_with_frames(void)
{
    enter_scratch_folder();
    write_capacitor_frames("drift.dcd", DRIFT, 0, 5);
}

static double work_of(const json_t *rank)
{
    double work = -number_of(rank, "exchange") - number_of(rank, "all_reduce");
    for (int stage = 0; leyden_stage_name(stage); stage++)
        work += number_of(rank, leyden_stage_name(stage));
    return work;
}

/* A GPU runs the stages after the list side by side. */
static double serial_work_of(const json_t *rank)
{
    return test_backend() == LEYDEN_BACKEND_CPU
               ? work_of(rank)
               : number_of(rank, "load") + number_of(rank, "sort") +
                     number_of(rank, "neighbour_list");
}

START_TEST(bench_gives_each_workers_stages)
{
    const shell_result run =
        shell("$MPIEXEC 3 " BENCH "--workers 2 --reciprocal-rank 1 --solver-rank 1 --share solve "
              "--timeout 600 --output 2.json");
    assert_ran(run);
    assert_contains(run.output, "ms on rank");
    json_t *result = read_json_file("2.json");
    ck_assert_str_eq(text_of(result, "sharing"), "solve");
    ck_assert(number_of(result, "rebalancings") >= 0);
    const json_t *ranks = member_of(result, "rank_stage_ms");
    const json_t *first = json_array_get(ranks, 0), *second = json_array_get(ranks, 1);
    ck_assert_ptr_null(json_array_get(ranks, 2));
    ck_assert(number_of(first, "pme_spread") == 0 && number_of(second, "pme_spread") > 0);
    assert_near(number_of(member_of(result, "stage_ms"), "tiles"),
                fmax(number_of(first, "tiles"), number_of(second, "tiles")), 0);
    const double a = work_of(first), b = work_of(second);
    assert_near(number_of(result, "imbalance"), fabs(a - b) / (a + b), 1e-9);
    /* The worker with the whole grid needs all atoms, and some are the other worker's. */
    const double atoms = number_of(result, "atoms");
    assert_near(json_number_value(json_array_get(member_of(result, "rank_atoms_loaded"), 1)), atoms,
                0);
    ck_assert(json_number_value(json_array_get(member_of(result, "rank_bytes_received"), 1)) >
              atoms / 3 * sizeof(double[3]));
    assert_ran(shell("leyden scaling 2.json"));
    assert_near(csv_number("scaling-stages.csv", "measured,2,1,", 3), b, 1e-5 * b);
    json_decref(result);
}
END_TEST

START_TEST(a_projection_is_labelled_and_pays_for_its_link)
{
    const shell_result run =
        shell(BENCH "--project 2,3 --link 1e7:1 --share none --threads 1 --output p.json");
    assert_ran(run);
    assert_contains(run.output, "projection for the link 1e+07:1");
    json_t *result = read_json_file("p.json");
    const json_t *projections = member_of(result, "projections");
    ck_assert_ptr_null(json_array_get(projections, 3));
    for (int ranks = 1; ranks <= 3; ranks++) {
        const json_t *one = json_array_get(projections, ranks - 1);
        const json_t *stages = member_of(one, "projected_rank_stage_ms");
        const json_t *link = json_array_get(member_of(one, "projection_links"), 0);
        const double ms = number_of(link, "projected_ms_per_evaluation");
        const double speed_up = number_of(result, "ms_per_evaluation") / ms;
        assert_near(number_of(one, "projected_ranks"), ranks, 0);
        ck_assert(number_of(one, "projection_companions") < ranks);
        assert_near(number_of(link, "projected_speed_up"), speed_up, 1e-12 * speed_up);
        assert_near(number_of(link, "projected_efficiency"), speed_up / ranks, 1e-12 * speed_up);
        ck_assert_ptr_null(json_array_get(stages, ranks));
        for (int rank = 0; rank < ranks; rank++) {
            const json_t *own = json_array_get(stages, rank);
            ck_assert_int_eq(number_of(own, "pme_spread") > 0, rank == 0);
            /* Several ranks also wait for at least three steps of 10 s. */
            ck_assert(ms >= (1 - 1e-9) * serial_work_of(own) && (ranks == 1 || ms > 3e4));
        }
    }
    json_decref(result);
    assert_ran(shell("leyden scaling p.json"));
    ck_assert(csv_number("scaling.csv", "projected,3,", 4) > 3e4);
    /* The rehearsals leave the results alone. */
    assert_ran(shell("leyden eval" CAPACITOR "--trajectory drift.dcd --output eval.json"));
    assert_near(results_differ_by("p.json", 1, "eval.json", "forces"), 0, 1e-5);
}
END_TEST

static const struct {
    const char *command, *cause;
} refusals[] = {{"$MPIEXEC 2 " BENCH "--project 4", "start it on one rank"},
                {"leyden eval" CAPACITOR "--solver-rank 1", "the solver rank is 1"}};

START_TEST(what_cannot_run_is_refused)
{
    const shell_result run = shell("%s", refusals[_i].command);
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.errors, refusals[_i].cause);
}
END_TEST

static bool parses(char *option, char *value, command_line *arguments)
{
    char *argv[] = {"leyden", "bench", "system.xml", option, value};
    return parse_arguments(5, argv, arguments);
}

static int sharing_of(const command_line *arguments)
{
    leyden_options *options = NULL;
    double sharing = -1;
    ck_assert(options_from_arguments(arguments, &options));
    ck_assert(leyden_options_get(options, "sharing", &sharing) == LEYDEN_SUCCESS);
    leyden_options_destroy(options);
    return (int)sharing;
}

START_TEST(options_mean_what_the_manual_says)
{
    command_line arguments;
    ck_assert(parses("--balance", "off", &arguments) && !arguments.balance);
    ck_assert(sharing_of(&arguments) == LEYDEN_SHARE_AUTO && !arguments.has_timeout);
    ck_assert(parses("--share", "solve", &arguments) && arguments.balance);
    ck_assert_int_eq(sharing_of(&arguments), LEYDEN_SHARE_SOLVE | LEYDEN_SHARE_AUTO);
    ck_assert(parses("--share", "solve,no-grid", &arguments));
    ck_assert_int_eq(sharing_of(&arguments), LEYDEN_SHARE_SOLVE);
    ck_assert(parses("--share", "grid,solve", &arguments));
    ck_assert_int_eq(sharing_of(&arguments), LEYDEN_SHARE_SOLVE | LEYDEN_SHARE_GRID);

    static char *const bad[][2] = {
        {"--share", "none,grid"}, {"--balance", "1"},
        {"--solver-rank", "-1"},  {"--project", "0"},
        {"--project", "2,"},      {"--project", "4,2"},
        {"--project", "1025"},    {"--project", "1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17"},
        {"--link", "5"},          {"--link", "5:0"},
        {"--link", "nan:1"},      {"--link", "-1:1"},
        {"--timeout", "0"}};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        ck_assert(!parses(bad[i][0], bad[i][1], &arguments));
        assert_contains(failure_message(), " takes ");
    }
    ck_assert(!parses("--link", "nvlink", &arguments));
    assert_contains(failure_message(), "--link needs --project");
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("sharing");
    tcase_add_checked_fixture(tests, enter_folder_with_frames, leave_scratch_folder);
    tcase_add_test(tests, bench_gives_each_workers_stages);
    tcase_add_test(tests, a_projection_is_labelled_and_pays_for_its_link);
    tcase_add_loop_test(tests, what_cannot_run_is_refused, 0, sizeof refusals / sizeof *refusals);
    tcase_add_test(tests, options_mean_what_the_manual_says);
    Suite *suite = suite_create("command line sharing");
    suite_add_tcase(suite, tests);
    return suite;
}
