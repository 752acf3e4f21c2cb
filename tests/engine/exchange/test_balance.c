/* The balance of slices and the simulation of ranks, on made-up times with known answers. */
#include "suite.h"

#include "engine/exchange/balance.h"
#include "engine/profile/simulation.h"
#include "support/assertions.h"
#include "support/random.h"

#include <stdlib.h>

enum { RANKS = 4, CELLS = 1000 };

/* A cost for each thousandth of the work, and each rank's speed and own duty. */
typedef struct machine {
    double costs[CELLS], speeds[RANKS], duties[RANKS];
} machine;

static double time_of(const machine *made, const double *bounds, int rank)
{
    double sum = 0;
    for (int cell = 0; cell < CELLS; cell++)
        sum += made->costs[cell] *
               fmax(fmin(CELLS * bounds[rank + 1], cell + 1) - fmax(CELLS * bounds[rank], cell), 0);
    return sum / made->speeds[rank];
}

START_TEST(repeated_corrections_even_out_density_speed_and_duties)
{
    random_stream stream = {(uint64_t)_i + 1};
    machine made;
    const int edge = (int)random_between(&stream, 300, 700);
    double work = 0, speed = 0;
    for (int cell = 0; cell < CELLS; cell++)
        work += made.costs[cell] = cell < edge ? 1 : 0.2;
    for (int rank = 0; rank < RANKS; rank++) {
        speed += made.speeds[rank] = random_between(&stream, 1, 3);
        made.duties[rank] = rank == _i % RANKS ? 20 : 0;
        work += made.duties[rank] * made.speeds[rank];
    }
    double bounds[RANKS + 1] = {0, 0.25, 0.5, 0.75, 1}, balanced[RANKS + 1];
    for (int round = 0; round < 16; round++) {
        rank_load loads[RANKS];
        for (int rank = 0; rank < RANKS; rank++)
            loads[rank] = (rank_load){.before_solve = made.duties[rank],
                                      .electrolyte_rows = time_of(&made, bounds, rank)};
        ck_assert_double_ge(balance_slices(RANKS, loads, bounds, balanced), -1e-6);
        for (int rank = 1; rank < RANKS; rank++)
            bounds[rank] = (bounds[rank] + balanced[rank]) / 2;
    }
    for (int rank = 0; rank < RANKS; rank++)
        assert_near(made.duties[rank] + time_of(&made, bounds, rank), work / speed,
                    0.03 * work / speed);
}
END_TEST

/* After a long solve, the electrodes' rows are all that is left, so they are spread over all ranks
 * that do not solve, though their total alone would fit on one. */
START_TEST(electrode_rows_are_spread_when_the_solve_is_long)
{
    const double bounds[] = {0, 0, 0, 0, 1};
    const rank_load loads[] = {{.before_solve = 100, .after_solve = 5},
                               {.before_solve = 0},
                               {.before_solve = 0},
                               {.electrolyte_rows = 14, .electrode_rows = 6}};
    double balanced[RANKS + 1];
    assert_near(balance_slices(RANKS, loads, bounds, balanced), 1 - 105.0 / 106, 1e-6);
    const double expected[] = {0, 0, 1.0 / 3, 2.0 / 3, 1};
    for (int rank = 0; rank <= RANKS; rank++)
        assert_near(balanced[rank], expected[rank], 1e-5);
}
END_TEST

static void add(trace *record, trace_step step, double seconds)
{
    record->seconds[add_step(record, step, false)] = seconds;
}

/* Rank 0 works for 3 s and broadcasts, which takes 2 s. Rank 1 has 4 s of tiles to do meanwhile,
 * and 1 s of work after the broadcast. A GPU's tiles are done by then; a CPU stops them for the
 * transfer. */
START_TEST(tiles_fill_the_wait_for_a_collective)
{
    trace *traces = calloc(2, sizeof *traces);
    ck_assert_ptr_nonnull(traces);
    for (int rank = 0; rank < 2; rank++) {
        add(&traces[rank], (trace_step){.kind = WORK_STEP, .stream = TILE_STREAM}, rank ? 4 : 0);
        add(&traces[rank], (trace_step){.kind = WORK_STEP}, rank ? 0 : 3);
        add(&traces[rank],
            (trace_step){.kind = COLLECTIVE_STEP, .collective = BROADCAST, .bytes = 200}, 77);
        add(&traces[rank], (trace_step){.kind = WORK_STEP}, rank);
        add(&traces[rank], (trace_step){.kind = ORDER_STEP, .follows = TILE_STREAM}, 0);
    }
    double seconds = 0;
    assert_success(simulate_evaluation(traces, 1, 2, _i, (link_model){0, 100}, &seconds));
    assert_near(seconds, _i ? 7 : 6, 1e-12);
    add(&traces[0], (trace_step){.kind = COLLECTIVE_STEP}, 0);
    assert_status(simulate_evaluation(traces, 1, 2, _i, (link_model){0, 100}, &seconds),
                  LEYDEN_ERROR_ARGUMENT);
    free(traces);
}
END_TEST

START_TEST(collectives_cost_what_the_manual_says)
{
    const link_model links = {1, 10};
    assert_near(collective_seconds(links, 8, SUM_AT_ALL, 800), 6 + 140, 1e-12);
    assert_near(collective_seconds(links, 5, BROADCAST, 800), 3 + 80, 1e-12);
    assert_near(collective_seconds(links, 8, GATHER_AT_ALL, 800), 1 + 70, 1e-12);
    assert_near(collective_seconds(links, 8, EXCHANGE, 800), 1 + 80, 1e-12);
    assert_near(collective_seconds(links, 1, BROADCAST, 800), 0, 0);
}
END_TEST

START_TEST(a_full_trace_keeps_each_stage_apart)
{
    trace record = {0};
    for (int i = 0; i < 100 * MAX_STAGES; i++) {
        const trace_step step = {.kind = i % 3 ? WORK_STEP : COLLECTIVE_STEP,
                                 .stage = i % 3 ? i / 200 % NUM_STAGES : STAGE_ALL_REDUCE,
                                 .is_after_solve = i > 50 * MAX_STAGES};
        const int index = add_step(&record, step, false);
        ck_assert_int_lt(index, MAX_STAGES);
        ck_assert(record.steps[index].stage == step.stage && record.steps[index].kind == step.kind);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("balance");
    TCase *balance = tcase_create("balance");
    tcase_add_loop_test(balance, repeated_corrections_even_out_density_speed_and_duties, 0, 20);
    tcase_add_test(balance, electrode_rows_are_spread_when_the_solve_is_long);
    tcase_add_loop_test(balance, tiles_fill_the_wait_for_a_collective, 0, 2);
    tcase_add_test(balance, collectives_cost_what_the_manual_says);
    tcase_add_test(balance, a_full_trace_keeps_each_stage_apart);
    suite_add_tcase(suite, balance);
    return suite;
}
