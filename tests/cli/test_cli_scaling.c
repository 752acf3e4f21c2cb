/* leyden scaling, on results whose speed-ups follow from round numbers. */
#include "suite.h"

#include "cli/job.h"
#include "cli/json_values.h"
#include "cli/output/json.h"
#include "cli/salt.h"
#include "cli/scaling/sweep.h"
#include "cli/shell.h"
#include "support/assertions.h"
#include "support/random.h"

#include <math.h>
#include <stdlib.h>

enum { TIME = 4, SPEED_UP, EFFICIENCY, IMBALANCE, DEVIATION = 12 };

/* `stages` has an entry for each worker, and `more` holds further keys. */
static void write_result(const char *path, int ranks, int workers, int atoms, double ms,
                         const char *stages, const char *more)
{
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    fprintf(
        file,
        "{\"format_version\": 1, \"leyden_version\": \"0.1.0\", \"system\": \"run%d/cell.yaml\",\n"
        "\"backend\": \"cuda\", \"device\": \"H100\", \"ranks\": %d, \"precision\": \"mixed\",\n"
        "\"atoms\": %d, \"cutoff\": 1, \"pme\": {\"grid\": [8, 8, 8], \"ranks\": 77},\n"
        "\"ms_per_evaluation\": %g, \"workers\": %d, \"sharing\": \"grid\", \"rank_stage_ms\": "
        "%s,\n"
        "\"electrodes\": [], \"forces\": [[1e-3, -0.5, null], [0, 1E+2, 2]]%s}\n",
        ranks, ranks, atoms, ms, workers, stages, more);
    ck_assert_int_eq(fclose(file), 0);
}

#define ONE_RANK "[{\"tiles\": 1.5, \"all_reduce\": 0.25}]"
#define FOUR_RANKS "[{\"tiles\": 1.5}, {\"tiles\": 1.5}, {\"tiles\": 1.5}, {\"tiles\": 1.5}]"

/* They work for 3 and 5 ms. */
#define TWO_RANKS                                                                                  \
    "[{\"tiles\": 2, \"solve\": 1, \"all_reduce\": 2.5}, {\"tiles\": 5, \"exchange\": 0.5}]"

static void write_results(void)
{
    enter_scratch_folder();
    write_result("1.json", 1, 1, 1000, 8, ONE_RANK, "");
    write_result("2.json", 3, 2, 1000, 5, TWO_RANKS, "");
    write_result("4.json", 4, 4, 1000, 4, FOUR_RANKS, "");
    const char *projections =
        ", \"projections\": [{\"projected_ranks\": 2, \"projected_sharing\": \"none\", "
        "\"projected_rank_stage_ms\": " TWO_RANKS ", \"projection_links\": ["
        "{\"link\": \"fast\", \"latency_us\": 1, \"gb_per_second\": 9, "
        "\"projected_ms_per_evaluation\": 4},"
        "{\"link\": \"slow\", \"latency_us\": 2, \"gb_per_second\": 3, "
        "\"projected_ms_per_evaluation\": 10}]}]";
    write_result("p.json", 1, 1, 1000, 7, ONE_RANK, projections);
    write_result("p-double.json", 1, 1, 2000, 15, ONE_RANK, projections);
}

START_TEST(a_strong_sweep_has_the_speed_ups_of_its_times)
{
    const shell_result run = shell("leyden scaling 4.json p.json 1.json 2.json");
    assert_ran(run);
    assert_contains(run.output, "strong scaling");
    assert_contains(run.output, "projection for the link slow: 2 us a step, 3 GB/s");
    assert_near(csv_number("scaling.csv", "measured,1,", TIME), 8, 0);
    assert_near(csv_number("scaling.csv", "measured,2,3,", SPEED_UP), 1.6, 0);
    assert_near(csv_number("scaling.csv", "measured,2,", EFFICIENCY), 0.8, 0);
    assert_near(csv_number("scaling.csv", "measured,2,", IMBALANCE), 0.25, 0);
    assert_near(csv_number("scaling.csv", "measured,4,", EFFICIENCY), 0.5, 0);
    assert_near(csv_number("scaling.csv", "measured,4,", IMBALANCE), 0, 0);
    assert_near(csv_number("scaling.csv", "projected,2,2,1000,4,", SPEED_UP), 2, 0);
    assert_near(csv_number("scaling.csv", "projected,2,2,1000,4,", DEVIATION), -0.2, 0);
    assert_near(csv_number("scaling.csv", "projected,2,2,1000,10,", EFFICIENCY), 0.4, 0);
    assert_near(csv_number("scaling-stages.csv", "measured,2,0,", 3), 3, 0);
    assert_near(csv_number("scaling-stages.csv", "projected,2,1,", 5), 0.5, 0);
    assert_near(csv_number("scaling-stages.csv", "measured,4,3,", 9), 1.5, 0);

    char *figure = read_text_file("scaling.svg");
    assert_contains(figure, "projection for the link fast");
    ck_assert_int_eq(count_occurrences(figure, "2 workers, projected"), 1);
    ck_assert_int_eq(count_occurrences(figure, "imbalance 25%"), 2);
    /* Five runs in three panels, and three keys. */
    ck_assert_int_eq(count_occurrences(figure, "<circle"), 5 * 3 + 3);
    free(figure);
    assert_ran(shell("leyden scaling 1.json 2.json 4.json p.json --prefix again && cmp scaling.csv "
                     "again.csv && cmp scaling.svg again.svg"));
}
END_TEST

START_TEST(speed_ups_are_against_the_smallest_run)
{
    assert_ran(shell("leyden scaling 2.json 4.json"));
    assert_near(csv_number("scaling.csv", "measured,4,", SPEED_UP), 1.25, 0);
    assert_near(csv_number("scaling.csv", "measured,4,", EFFICIENCY), 0.625, 0);
}
END_TEST

START_TEST(a_weak_sweep_is_told_by_its_atoms)
{
    write_result("4-weak.json", 4, 4, 4000, 10, FOUR_RANKS, "");
    const shell_result run = shell("leyden scaling 1.json 4-weak.json p-double.json");
    assert_ran(run);
    assert_contains(run.output, "weak scaling");
    assert_contains(run.output, "left out   1 ");
    assert_near(csv_number("scaling.csv", "measured,4,", SPEED_UP), 3.2, 0);
    assert_near(csv_number("scaling.csv", "measured,4,", EFFICIENCY), 0.8, 0);
    assert_near(csv_number("scaling.csv", "projected,2,2,2000,10,", EFFICIENCY), 0.8, 0);
}
END_TEST

START_TEST(the_busiest_workers_atoms_and_bytes_are_shown)
{
    enum { MOST_ATOMS = 19, MOST_BYTES };
    write_result("2.json", 2, 2, 1000, 5, TWO_RANKS,
                 ", \"rank_atoms_loaded\": [550, 620], \"rank_bytes_received\": [7000, 30]");
    const shell_result run = shell("leyden scaling 1.json 2.json");
    assert_ran(run);
    assert_contains(run.output, "620       62%            7000");
    assert_near(csv_number("scaling.csv", "measured,2,", MOST_ATOMS), 620, 0);
    assert_near(csv_number("scaling.csv", "measured,2,", MOST_BYTES), 7000, 0);
    write_result("2.json", 2, 2, 1000, 5, TWO_RANKS, ", \"rank_atoms_loaded\": [550]");
    assert_contains(shell("leyden scaling 2.json 2>&1").output, "for each of 2 workers");
}
END_TEST

START_TEST(names_stay_text)
{
    assert_ran(
        shell("sed -i 's/cell.yaml/=1,<b>\\\\u001b/; s/H100/\\&<i>/; s/fast/@<u>/' p.json && "
              "mv p.json +p.json && leyden scaling +p.json"));
    char *table = read_text_file("scaling.csv"), *figure = read_text_file("scaling.svg");
    assert_contains(table, ",\"'=1,<b>?\",");
    assert_contains(table, ",\"'@<u>\",");
    assert_contains(table, ",\"'+p.json\",,\n");
    assert_contains(figure, "&#38;&#60;i&#62;");
    ck_assert(!strstr(figure, "<b>") && !strstr(figure, "<u>"));
    free(figure);
    free(table);
}
END_TEST

static const struct {
    const char *change, *files, *cause;
} bad_sweeps[] = {
    {"sed -i s/cuda/cpu/ 2.json", "1.json 2.json",
     "the backend is cuda in one and cpu in the other"},
    {"sed -i s/mixed/double/ 2.json", "1.json 2.json", "the precision is mixed"},
    {"sed -i s/cell/salt/ 2.json", "1.json 2.json", "the system is cell.yaml"},
    {"sed -i s/1000/1500/ 2.json", "1.json 2.json",
     "not weak, as 1.json has 1000 atoms for each worker and 2.json has 750"},
    {"cp 2.json b.json", "1.json 2.json b.json", "2.json and b.json both measure 2 workers"},
    {":", "p.json p.json", "both project 2 workers"},
    {"truncate -s -9 2.json", "1.json 2.json", "2.json:5: the JSON is cut off"},
    {": >2.json", "2.json", "2.json is empty"},
    {":", "system.xml", "system.xml:1: this is not JSON"},
    {"gzip 1.json", "1.json.gz", "gzipped"},
    {"echo '[1]' >2.json", "2.json", "not a result of leyden bench"},
    {"sed -i s/ms_per_evaluation/energy/ 2.json", "2.json", "not a result of leyden bench"},
    {"sed -i 's/version\": 1/version\": 2/' 2.json", "2.json", "not in format 1"},
    {"sed -i 's/evaluation\": 5/evaluation\": 0/' 2.json", "2.json",
     "\"ms_per_evaluation\" must be"},
    {"sed -i 's/workers\": 2/workers\": 3/' 2.json", "2.json", "each of 3 workers"},
    {"printf '[%.0s' $(seq 3000) >2.json", "2.json", "maximum parsing depth"},
    {"sed -i 's/H100/\\xe9/' 2.json", "2.json", "2.json:2: this is not JSON"},
    {"sed -i s/rank_stage_ms/stage_ms/ 2.json", "2.json", "\"rank_stage_ms\" must have"},
    {":", "missing.json", "cannot read missing.json"},
    {"mkfifo pipe", "pipe", "no regular file"},
    {"mv 1.json 1.csv", "1.csv --prefix 1", "would overwrite the input 1.csv"},
    {":", "1.json --prefix missing/a", "cannot write missing/a.csv"},
};

START_TEST(a_bad_sweep_is_explained_and_replaces_nothing)
{
    const shell_result run = shell("echo old >scaling.csv && %s && leyden scaling %s",
                                   bad_sweeps[_i].change, bad_sweeps[_i].files);
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.errors, bad_sweeps[_i].cause);
    assert_ran(shell("test $(cat scaling.csv) = old && test ! -e scaling.svg"));
}
END_TEST

START_TEST(written_numbers_come_back_exactly)
{
    enum { COUNT = 500 };
    random_stream random = {1};
    double values[COUNT];
    for (int i = 0; i < COUNT; i++)
        values[i] = random_between(&random, -1, 1) * pow(10, random_between(&random, -300, 300));
    json_writer json = {.stream = fopen("numbers.json", "w")};
    json_put_numbers(&json, NULL, COUNT, values);
    ck_assert_int_eq(fclose(json.stream), 0);
    json_t *array = read_json_file("numbers.json");
    ck_assert_uint_eq(json_array_size(array), COUNT);
    for (int i = 0; i < COUNT; i++)
        ck_assert(json_number_value(json_array_get(array, i)) == values[i]);
    json_decref(array);
}
END_TEST

/* From a buffer of the exact size, so that a sanitizer sees a read past its end. */
static bool is_reported(const char *text, size_t size, FILE *sink)
{
    char *copy = malloc(size);
    ck_assert_ptr_nonnull(copy);
    memcpy(copy, text, size);
    scaling_sweep sweep = {0};
    const bool ok = add_bench_result("damaged", copy, size, &sweep) && complete_sweep(&sweep);
    free(copy);
    if (ok)
        write_sweep_figure(&sweep, sink);
    else
        assert_contains(failure_message(), "damaged");
    sweep_free(&sweep);
    return ok;
}

START_TEST(a_damaged_result_is_read_or_refused)
{
    char *text = read_text_file("p.json");
    const size_t size = strlen(text);
    FILE *sink = fopen("/dev/null", "w");
    ck_assert_ptr_nonnull(sink);
    for (size_t cut = 1; cut < size - 1; cut++)
        ck_assert(!is_reported(text, cut, sink));
    static const char marks[] = "{}[]\",:\\-.09eu ";
    random_stream random = {2};
    int accepted = 0;
    for (int i = 0; i < 500; i++) {
        char *at = text + random_index(&random, (int)size);
        const char old = *at;
        *at = marks[random_index(&random, sizeof marks)];
        accepted += is_reported(text, size, sink);
        *at = old;
    }
    ck_assert(accepted > 0 && accepted < 500);
    fclose(sink);
    free(text);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("scaling");
    tcase_add_checked_fixture(tests, write_results, leave_scratch_folder);
    tcase_add_test(tests, a_strong_sweep_has_the_speed_ups_of_its_times);
    tcase_add_test(tests, speed_ups_are_against_the_smallest_run);
    tcase_add_test(tests, a_weak_sweep_is_told_by_its_atoms);
    tcase_add_test(tests, the_busiest_workers_atoms_and_bytes_are_shown);
    tcase_add_test(tests, names_stay_text);
    tcase_add_loop_test(tests, a_bad_sweep_is_explained_and_replaces_nothing, 0,
                        sizeof bad_sweeps / sizeof *bad_sweeps);
    tcase_add_test(tests, written_numbers_come_back_exactly);
    tcase_add_test(tests, a_damaged_result_is_read_or_refused);
    Suite *suite = suite_create("command line scaling");
    suite_add_tcase(suite, tests);
    return suite;
}
