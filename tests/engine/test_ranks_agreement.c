/* What ranks must decide alike: the boundary, the accuracy, the width of forces, and the order. */
#include "suite.h"

#include "api/context.h"
#include "engine/context.h"
#include "support/assertions.h"
#include "support/builders.h"
#include "support/host.h"
#include "support/main.h"
#include "support/team.h"

static team *team_of_three(MPI_Comm comm, const test_system *system)
{
    leyden_options *options = host_options(LEYDEN_PRECISION_MIXED);
    assert_success(leyden_options_set_sharing(options, LEYDEN_SHARE_SOLVE | LEYDEN_SHARE_AUTO));
    team *three = team_create(comm, system, options, host_options(LEYDEN_PRECISION_MIXED));
    team_deal_atoms(three, 5, -1);
    return three;
}

START_TEST(overlapping_atoms_give_the_bits_of_one_rank)
{
    MPI_Comm comm = first_ranks(3);
    if (comm == MPI_COMM_NULL)
        return;
    test_system *system = build_small_cell(LEYDEN_BOUNDARY_PERIODIC, 200);
    team *three = team_of_three(comm, system);
    team_assert_bits_of_one_rank(three);
    for (int n = 0; n < 6; n++) {
        double *moved = system->positions[system_atom_of(system, NO_ELECTRODE, 30 * n)];
        memcpy(moved, system->positions[system_atom_of(system, NO_ELECTRODE, 30 * n + 11)],
               sizeof(double[3]));
        moved[n % 3] += 0.005 * (n + 1);
    }
    team_assert_bits_of_one_rank(three);
    double energy = 0;
    assert_success(leyden_get_energy(three->context, LEYDEN_TERM_TOTAL, &energy));
    ck_assert_double_gt(energy, 1e15);
    team_destroy(three);
    system_destroy(system);
}
END_TEST

START_TEST(a_wrapped_slab_gives_the_bits_of_one_rank)
{
    MPI_Comm comm = first_ranks(3);
    if (comm == MPI_COMM_NULL)
        return;
    test_system *system = build_small_cell(LEYDEN_BOUNDARY_SLAB, 200);
    system->box[8] += 2;
    team *three = team_of_three(comm, system);
    for (int frame = 0; frame < 4; frame++) {
        team_assert_bits_of_one_rank(three);
        for (int i = 0; i < system->num_atoms; i++)
            system->positions[i][2] = fmod(system->positions[i][2] + 1.3, system->box[8]);
    }
    team_destroy(three);
    system_destroy(system);
}
END_TEST

START_TEST(a_change_to_double_precision_gives_the_bits_of_one_rank)
{
    MPI_Comm comm = first_ranks(3);
    if (comm == MPI_COMM_NULL)
        return;
    test_system *system = build_fluid((fluid_recipe){300, LEYDEN_METHOD_REACTION_FIELD, true, 0.8,
                                                     .box = {3, 0, 0, 0, 2, 0, 0, 0, 2}});
    team *three = team_of_three(comm, system);
    for (int frame = 0; frame < 3; frame++) {
        team_assert_bits_of_one_rank(three);
        system->positions[0][0] += 500;
    }
    team_destroy(three);
    system_destroy(system);
}
END_TEST

static const operation_table *true_kernels;
static leyden_device *sorting_device;

/* As a device might that rounds a sort key the other way. It needs slots that no exclusion names.
 */
static void sort_otherwise(void *state, const atom_arrays *atoms, const column_path *path)
{
    true_kernels->atoms.sort(state, atoms, path);
    int ids[2], slots[2] = {1, 0};
    assert_success(leyden_copy(sorting_device, ids, atoms->atom_of, sizeof ids));
    for (int n = 0; n < 2; n++) {
        assert_success(
            leyden_copy(sorting_device, atoms->atom_of + slots[n], &ids[n], sizeof(int)));
        assert_success(
            leyden_copy(sorting_device, atoms->slot_of + ids[n], &slots[n], sizeof(int)));
    }
}

START_TEST(ranks_that_sort_differently_all_fail)
{
    MPI_Comm comm = first_ranks(3);
    if (comm == MPI_COMM_NULL)
        return;
    test_system *system = build_capacitor((capacitor_recipe){2, 4, 200, .triclinic = false});
    team *three = team_of_three(comm, system);
    worker_context *worker = three->context->worker;
    operation_table kernels = *(true_kernels = worker->queue.kernels);
    kernels.atoms.sort = sort_otherwise;
    sorting_device = worker->queue.device;
    worker->queue.kernels = three->rank == 1 ? &kernels : true_kernels;
    assert_same_failure(comm, team_evaluate(three), LEYDEN_ERROR_ARGUMENT);
    assert_message_has("one kind of GPU");
    worker->queue.kernels = true_kernels;
    assert_success(team_evaluate(three));
    team_destroy(three);
    system_destroy(system);
}
END_TEST

static size_t free_bytes;

static size_t little_memory(void *state)
{
    (void)state;
    return free_bytes;
}

/* Each rank's third of the grid would fit in the node's memory, and all three do not. */
START_TEST(the_ranks_of_a_node_share_its_memory_for_the_grid)
{
    MPI_Comm comm = first_ranks(3);
    if (comm == MPI_COMM_NULL)
        return;
    test_system *system = build_capacitor((capacitor_recipe){0, 0, 50, .triclinic = false});
    system->pme_splitting = 3;
    system->pme_grid[0] = system->pme_grid[1] = system->pme_grid[2] = 60;
    team *three = team_of_three(comm, system);
    worker_context *worker = three->context->worker;
    const backend_table *true_backend = worker->queue.backend;
    backend_table backend = *true_backend;
    backend.free_memory = little_memory;
    worker->queue.backend = &backend;
    free_bytes = sizeof(float[3]) * 60 * 60 * 60 / 2;
    assert_same_failure(comm, team_evaluate(three), LEYDEN_ERROR_MEMORY);
    assert_message_has("PME grid");
    free_bytes *= 3;
    assert_success(team_evaluate(three));
    worker->queue.backend = true_backend;
    team_destroy(three);
    system_destroy(system);
}
END_TEST

/* The memory is gone by the time that the matrix is due. */
START_TEST(auto_falls_back_when_the_matrix_no_longer_fits)
{
    MPI_Comm comm = first_ranks(3);
    if (comm == MPI_COMM_NULL)
        return;
    test_system *system = build_capacitor((capacitor_recipe){2, 12, 20, .triclinic = false});
    team *three = team_of_three(comm, system);
    ck_assert_int_eq(leyden_context_solver(three->context), LEYDEN_SOLVER_MATRIX);
    worker_context *worker = three->context->worker;
    const backend_table *true_backend = worker->queue.backend;
    backend_table backend = *true_backend;
    backend.free_memory = little_memory;
    worker->queue.backend = &backend;
    free_bytes = sizeof(double[288][288]) - 1;
    assert_success(team_evaluate(three));
    ck_assert_int_eq(leyden_context_solver(three->context), LEYDEN_SOLVER_CG);
    worker->queue.backend = true_backend;
    team_destroy(three);
    system_destroy(system);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("ranks_agreement");
    TCase *tests = tcase_create("ranks_agreement");
    tcase_add_checked_fixture(tests, meet_all_ranks, NULL);
    tcase_add_test(tests, overlapping_atoms_give_the_bits_of_one_rank);
    tcase_add_test(tests, a_wrapped_slab_gives_the_bits_of_one_rank);
    tcase_add_test(tests, a_change_to_double_precision_gives_the_bits_of_one_rank);
    tcase_add_test(tests, ranks_that_sort_differently_all_fail);
    if (test_backend() == LEYDEN_BACKEND_CPU)
        tcase_add_test(tests, the_ranks_of_a_node_share_its_memory_for_the_grid);
    tcase_add_test(tests, auto_falls_back_when_the_matrix_no_longer_fits);
    suite_add_tcase(suite, tests);
    return suite;
}
