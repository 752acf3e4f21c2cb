/* The grid on one rank, on a few or on all; and evaluations in which no rank waits for a verdict.
 */
#include "suite.h"

#include "api/context.h"
#include "engine/context.h"
#include "engine/exchange/duties.h"
#include "support/assertions.h"
#include "support/builders.h"
#include "support/comparison.h"
#include "support/host.h"
#include "support/main.h"
#include "support/team.h"

#include <stdio.h>

static int blocking_agreements;

/* Agreements are the only reductions to a minimum in an evaluation. */
int MPI_Allreduce(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                  MPI_Comm comm)
{
    blocking_agreements += op == MPI_MIN;
    return PMPI_Allreduce(sendbuf, recvbuf, count, datatype, op, comm);
}

static team *team_with(MPI_Comm comm, const test_system *system, int variant, int sharing)
{
    leyden_options *options[2] = {variant_options_within(variant, 5),
                                  variant_options_within(variant, 5)};
    assert_success(leyden_options_set_sharing(options[0], sharing));
    assert_success(leyden_options_set_balancing(options[0], false));
    return team_create(comm, system, options[0], options[1]);
}

/* Fewer planes than ranks have room for; sheets likewise; and on a GPU, planes that one rank takes
 * whole and several in pieces, planes that are too large for shared memory, and lines along a and
 * along b that are too long for it, in two batches. */
static const int shapes[][3] = {{6, 30, 20},    {30, 6, 20},    {150, 98, 126},
                                {64, 256, 256}, {4096, 32, 32}, {32, 4096, 32}};

START_TEST(grids_of_any_shape_give_the_bits_of_one_rank)
{
    MPI_Comm comm = first_ranks(_i < 2 ? 4 : 3);
    if (comm == MPI_COMM_NULL)
        return;
    test_system *system = build_capacitor((capacitor_recipe){0, 0, 200, .triclinic = true});
    system->pme_splitting = 3;
    results *usual = NULL;
    if (_i >= 2) {
        system->pme_grid[0] = system->pme_grid[1] = system->pme_grid[2] = 48;
        usual = host_evaluate_afresh(system, LEYDEN_PRECISION_MIXED);
    }
    memcpy(system->pme_grid, shapes[_i], sizeof shapes[_i]);
    team *crew = team_with(comm, system, LEYDEN_PRECISION_MIXED, LEYDEN_SHARE_GRID);
    team_deal_atoms(crew, 1, -1);
    team_assert_bits_of_one_rank(crew);
    double energy = 0;
    assert_success(leyden_get_energy(crew->context, LEYDEN_TERM_COULOMB, &energy));
    if (usual) {
        assert_near(energy, usual->energies[LEYDEN_TERM_COULOMB], 1.0);
        results_destroy(usual);
    }
    team_destroy(crew);
    system_destroy(system);
}
END_TEST

/* Electrodes bring wide cells and a second pass. The precisions take turns. */
START_TEST(a_capacitor_on_such_grids_gives_the_bits_of_one_rank)
{
    MPI_Comm comm = first_ranks(3);
    if (comm == MPI_COMM_NULL)
        return;
    test_system *system = build_capacitor((capacitor_recipe){2, 4, 200, .triclinic = true});
    system->pme_splitting = 3;
    memcpy(system->pme_grid, shapes[_i], sizeof shapes[_i]);
    team *crew = team_with(comm, system, _i % NUM_PRECISIONS, LEYDEN_SHARE_GRID);
    team_deal_regions(crew);
    team_assert_bits_of_one_rank(crew);
    double virials[2][9];
    assert_success(leyden_evaluate(crew->context, system->box, crew->positions, LEYDEN_VIRIAL));
    assert_success(leyden_get_virial(crew->context, virials[0]));
    if (crew->alone) {
        assert_success(leyden_evaluate(crew->alone, system->box, system->positions, LEYDEN_VIRIAL));
        assert_success(leyden_get_virial(crew->alone, virials[1]));
        ck_assert_mem_eq(virials[0], virials[1], sizeof virials[0]);
    }
    team_destroy(crew);
    system_destroy(system);
}
END_TEST

START_TEST(a_few_ranks_can_have_the_grid_for_all)
{
    MPI_Comm comm = first_ranks(4);
    if (comm == MPI_COMM_NULL)
        return;
    test_system *system = build_small_cell(LEYDEN_BOUNDARY_SLAB, 200);
    system->with_potentials = true;
    team *crew = team_with(comm, system, LEYDEN_PRECISION_MIXED, LEYDEN_SHARE_AUTO);
    worker_context *worker = crew->context->worker;
    worker->queue.traits.least_atoms = system->num_atoms / 2;
    worker->queue.traits.link_latency = 0;
    assert_success(sharing_form_team(&worker->sharing, crew->rank, crew->size));
    ck_assert_int_eq(worker->queue.team.grid_ranks.end, 2);
    team_deal_atoms(crew, 2, 0);
    for (int frame = 0; frame < 2; frame++) {
        team_assert_bits_of_one_rank(crew);
        flow(system, 0.01);
    }
    team_destroy(crew);
    system_destroy(system);
}
END_TEST

START_TEST(duties_are_shared_once_they_are_large)
{
    const leyden_options options = {.sharing = LEYDEN_SHARE_AUTO};
    const ranks one_node = {.size = 16, .node_size = 16}, two_nodes = {.size = 16, .node_size = 8};
    work_queue queue = {
        .options = &options,
        .traits = {.memory_bandwidth = 4e12, .link_latency = 5e-6, .least_atoms = 8192}};
    int before[2] = {1, 1};
    bool shared_solve = false;
    for (int atoms = 1000; atoms < 2000000; atoms += atoms / 4) {
        for (int nodes = 0; nodes < 2; nodes++) {
            queue.group = nodes ? &two_nodes : &one_node;
            const index_range grid = choose_grid_ranks(&queue, 16, atoms, 1);
            ck_assert(grid.begin == 0 && grid.end >= before[nodes] && grid.end <= 16);
            ck_assert(grid.end == 1 || atoms / grid.end >= (grid.end < 16 ? 8192 : 4096));
            ck_assert(grid.end <= 8 || grid.end == 16);
            before[nodes] = grid.end;
        }
        /* Between nodes it is dearer to bring all atoms to one rank, and dearer to sum. */
        ck_assert_int_ge(before[1], before[0]);
        const bool between_nodes = choose_shared_solve(&queue, 16, atoms / 8);
        queue.group = &one_node;
        ck_assert(choose_shared_solve(&queue, 16, atoms / 8) >= (shared_solve || between_nodes));
        shared_solve = choose_shared_solve(&queue, 16, atoms / 8);
        ck_assert(atoms > 10000 || (before[1] == 1 && !shared_solve));
    }
    ck_assert(before[0] == 16 && shared_solve);
}
END_TEST

static const backend_table *true_backend;
static int replays;

static bool count_replay(void *state, int recording)
{
    const bool is_replayed = true_backend->replay(state, recording);
    replays += is_replayed;
    return is_replayed;
}

START_TEST(usual_evaluations_block_for_no_agreement_and_replay_graphs)
{
    MPI_Comm comm = first_ranks(2);
    if (comm == MPI_COMM_NULL)
        return;
    test_system *system = build_small_cell(LEYDEN_BOUNDARY_PERIODIC, 200);
    team *crew = team_with(comm, system, _i ? FIRST_CG_VARIANT : 0, LEYDEN_SHARE_GRID);
    work_queue *queue = &crew->context->worker->queue;
    backend_table backend = *(true_backend = queue->backend);
    backend.replay = count_replay;
    queue->backend = &backend;
    replays = 0;
    team_deal_atoms(crew, 3, -1);
    for (int frame = 0; frame < 6; frame++) {
        blocking_agreements = 0;
        team_assert_bits_of_one_rank(crew);
        ck_assert(frame == 0 || blocking_agreements == 0);
        flow(system, frame % 2 ? -0.01 : 0.01);
    }
    ck_assert((replays > 0) == (test_backend() == LEYDEN_BACKEND_CUDA));
    queue->backend = true_backend;
    team_destroy(crew);
    system_destroy(system);
}
END_TEST

static const operation_table *true_kernels;
static bool is_failing;

static void fail_to_spread(void *state, const atom_arrays *atoms, atom_set set, bool add,
                           double largest_charge)
{
    true_kernels->forces.spread_charges(state, atoms, set, add, largest_charge);
    is_failing = true;
}

static bool has_failed(void *state)
{
    return is_failing || true_backend->has_failed(state);
}

static backend_status report_failure(void *state, char message[DESCRIPTION_SIZE])
{
    const backend_status status = true_backend->wait(state, message);
    if (!is_failing)
        return status;
    is_failing = false;
    (void)snprintf(message, DESCRIPTION_SIZE, "no room to spread");
    return BACKEND_OUT_OF_MEMORY;
}

START_TEST(a_failure_amid_the_work_of_one_rank_is_that_of_all)
{
    MPI_Comm comm = first_ranks(2);
    if (comm == MPI_COMM_NULL)
        return;
    test_system *system = build_small_cell(LEYDEN_BOUNDARY_PERIODIC, 60);
    team *crew = team_with(comm, system, _i ? FIRST_CG_VARIANT : 0, LEYDEN_SHARE_GRID);
    team_deal_atoms(crew, 4, -1);
    assert_success(team_evaluate(crew));
    work_queue *queue = &crew->context->worker->queue;
    backend_table backend = *(true_backend = queue->backend);
    operation_table kernels = *(true_kernels = queue->kernels);
    backend.has_failed = has_failed;
    backend.wait = report_failure;
    kernels.forces.spread_charges = fail_to_spread;
    if (crew->rank == 1) {
        queue->backend = queue->device->backend = &backend;
        queue->kernels = &kernels;
    }
    assert_same_failure(comm, team_evaluate(crew), LEYDEN_ERROR_MEMORY);
    assert_message_has("no room to spread");
    queue->backend = queue->device->backend = true_backend;
    queue->kernels = true_kernels;
    assert_success(team_evaluate(crew));
    team_destroy(crew);
    system_destroy(system);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("ranks_grid");
    TCase *tests = tcase_create("ranks_grid");
    tcase_add_checked_fixture(tests, meet_all_ranks, NULL);
    const int num_shapes = test_backend() == LEYDEN_BACKEND_CUDA ? 6 : 2;
    tcase_add_loop_test(tests, grids_of_any_shape_give_the_bits_of_one_rank, 0, num_shapes);
    tcase_add_loop_test(tests, a_capacitor_on_such_grids_gives_the_bits_of_one_rank, 0, num_shapes);
    tcase_add_test(tests, a_few_ranks_can_have_the_grid_for_all);
    tcase_add_test(tests, duties_are_shared_once_they_are_large);
    tcase_add_loop_test(tests, usual_evaluations_block_for_no_agreement_and_replay_graphs, 0, 2);
    tcase_add_loop_test(tests, a_failure_amid_the_work_of_one_rank_is_that_of_all, 0, 2);
    suite_add_tcase(suite, tests);
    return suite;
}
