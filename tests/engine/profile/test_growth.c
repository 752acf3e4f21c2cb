/* A worker's atoms follow its share of the system, whichever way the cell grows. */
#include "suite.h"

#include "support/assertions.h"
#include "support/host.h"
#include "support/random.h"

enum { FEW = 8, MANY = 32 };

/* Ions on a shaken lattice, between two sheets of electrode atoms if there are any. */
static test_system *build_cell(const int copies[3], bool has_electrodes)
{
    enum { EDGE = 16 };
    const int counts[3] = {EDGE * copies[0], EDGE * copies[1], EDGE * copies[2]};
    const double spacing = 0.3;
    test_system *system = system_create(counts[0] * counts[1] * counts[2]);
    random_stream stream = {1};
    system->method = LEYDEN_METHOD_PME;
    system->periodic = true;
    system->cutoff = 0.7;
    system->tolerance = 5e-3;
    system->num_electrodes = has_electrodes ? 2 : 0;
    system->electrodes[0] = system->electrodes[1] = (test_electrode){0, 0.05, 0};
    for (int id = 0; id < system->num_atoms; id++) {
        const int at[3] = {id % counts[0], id / counts[0] % counts[1], id / counts[0] / counts[1]};
        for (size_t axis = 0; axis < 3; axis++) {
            system->box[4 * axis] = spacing * counts[axis];
            system->positions[id][axis] = spacing * (at[axis] + random_between(&stream, 0.3, 0.7));
        }
        if (has_electrodes && (at[2] == 1 || at[2] == counts[2] - 2))
            system->electrode_of[id] = at[2] > 1;
        else
            system->charges[id] = (at[0] + at[1] + at[2]) % 2 ? 0.1 : -0.1;
    }
    return system;
}

/* Of the busiest worker, in an evaluation that builds no list. */
static int64_t count_atoms(const int copies[3], bool has_electrodes, int workers)
{
    test_system *system = build_cell(copies, has_electrodes);
    leyden_options *options =
        variant_options_within(FIRST_CG_VARIANT + LEYDEN_PRECISION_MIXED, 100);
    assert_success(leyden_options_set_sharing(options, LEYDEN_SHARE_GRID));
    leyden_context *context = host_context(system, options);
    assert_success(leyden_evaluate(context, system->box, system->positions, LEYDEN_FORCES));
    int64_t most = 0;
    for (int rank = 0; rank < workers; rank++) {
        int64_t loaded = 0;
        assert_success(leyden_rehearse(context, workers, rank));
        for (int frame = 0; frame < 2; frame++) {
            loaded = -host_statistic(context, LEYDEN_STATISTIC_ATOMS_LOADED);
            assert_success(leyden_evaluate(context, system->box, system->positions, LEYDEN_FORCES));
            loaded += host_statistic(context, LEYDEN_STATISTIC_ATOMS_LOADED);
        }
        most = loaded > most ? loaded : most;
    }
    ck_assert_int_ge(most, system->num_atoms / workers);
    leyden_context_destroy(context);
    system_destroy(system);
    return most;
}

START_TEST(four_times_the_workers_and_atoms_load_at_most_half_as_many_again)
{
    static const int small[3] = {2, 2, 1},
                     large[][3] = {{4, 4, 1}, {2, 2, 4}, {1, 8, 2}, {4, 4, 1}};
    const bool has_electrodes = _i == 3;
    const int64_t before = count_atoms(small, has_electrodes, FEW);
    const int64_t after = count_atoms(large[_i], has_electrodes, MANY);
    ck_assert_int_le(after, 3 * before / 2);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("growth");
    TCase *growth = tcase_create("growth");
    tcase_add_loop_test(growth, four_times_the_workers_and_atoms_load_at_most_half_as_many_again, 0,
                        4);
    suite_add_tcase(suite, growth);
    return suite;
}
