/* Drives leyden as a host on several ranks would. */
#include "team.h"

#include "allocation.h"
#include "assertions.h"
#include "comparison.h"
#include "host.h"
#include "random.h"
#include "regions.h"

#include <stdio.h>
#include <stdlib.h>

MPI_Comm first_ranks(int count)
{
    int rank = 0;
    int size = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    ck_assert_msg(size >= count, "this test needs mpiexec -n %d or more", count);
    /* In reverse, so that a rank in this communicator cannot pass for one in the job. */
    MPI_Comm comm = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, rank < count ? 0 : MPI_UNDEFINED, -rank, &comm);
    return comm;
}

team *team_create(MPI_Comm comm, const test_system *system, leyden_options *options,
                  leyden_options *options_alone)
{
    team *ranks = allocate_zeros(1, sizeof *ranks);
    ranks->comm = comm;
    MPI_Comm_rank(comm, &ranks->rank);
    MPI_Comm_size(comm, &ranks->size);
    ranks->system = system;
    ranks->ids = allocate_zeros(system->num_atoms, sizeof *ranks->ids);
    ranks->positions = allocate_zeros(system->num_atoms, sizeof *ranks->positions);
    ranks->context = host_context_on(system, options, comm);
    if (ranks->rank == 0)
        ranks->alone = host_context(system, options_alone);
    else
        leyden_options_destroy(options_alone);
    return ranks;
}

void team_destroy(team *ranks)
{
    leyden_context_destroy(ranks->alone);
    leyden_context_destroy(ranks->context);
    free(ranks->positions);
    free(ranks->ids);
    MPI_Comm_free(&ranks->comm);
    free(ranks);
}

void team_deal_regions(team *ranks)
{
    const test_system *system = ranks->system;
    ck_assert(divide_into_regions(
        system->num_atoms, system->positions[0], system->periodic ? system->box : NULL,
        system->boundary == LEYDEN_BOUNDARY_SLAB, ranks->size, ranks->ids));
    const int first = first_of_region(system->num_atoms, ranks->rank, ranks->size);
    ranks->count = first_of_region(system->num_atoms, ranks->rank + 1, ranks->size) - first;
    memmove(ranks->ids, ranks->ids + first, (size_t)ranks->count * sizeof *ranks->ids);
    assert_success(leyden_set_local_atoms(ranks->context, ranks->count, ranks->ids));
    team_load_positions(ranks);
}

void team_load_positions(team *ranks)
{
    for (int n = 0; n < ranks->count; n++)
        memcpy(ranks->positions[n], ranks->system->positions[ranks->ids[n]], sizeof(double[3]));
}

void team_deal_atoms(team *ranks, uint64_t seed, int empty_rank)
{
    random_stream stream = {seed};
    int *order = random_permutation(&stream, ranks->system->num_atoms);
    ranks->count = 0;
    for (int n = 0; n < ranks->system->num_atoms; n++) {
        int owner = random_index(&stream, ranks->size);
        if (owner == empty_rank)
            owner = (owner + 1) % ranks->size;
        if (owner == ranks->rank)
            ranks->ids[ranks->count++] = order[n];
    }
    free(order);
    assert_success(
        leyden_set_local_atoms(ranks->context, ranks->count, ranks->count > 0 ? ranks->ids : NULL));
    team_load_positions(ranks);
}

leyden_status team_evaluate(const team *ranks)
{
    return leyden_evaluate(ranks->context, ranks->system->box,
                           ranks->count > 0 ? ranks->positions : NULL, host_request(ranks->system));
}

/* What rank 0 finds alone, with this rank's atoms in its own order and zeros after them. */
static results *evaluate_alone(const team *ranks)
{
    const int num_atoms = ranks->system->num_atoms;
    results *all =
        ranks->rank == 0 ? host_evaluate(ranks->alone, ranks->system) : results_create(num_atoms);
    MPI_Bcast(all->forces, 3 * num_atoms, MPI_DOUBLE, 0, ranks->comm);
    MPI_Bcast(all->charges, num_atoms, MPI_DOUBLE, 0, ranks->comm);
    MPI_Bcast(all->energies, NUM_TERMS, MPI_DOUBLE, 0, ranks->comm);
    MPI_Bcast(all->electrode_charges, MAX_TEST_ELECTRODES, MPI_DOUBLE, 0, ranks->comm);
    MPI_Bcast(all->potentials, num_atoms, MPI_DOUBLE, 0, ranks->comm);
    MPI_Bcast(all->electrode_potentials, MAX_TEST_ELECTRODES, MPI_DOUBLE, 0, ranks->comm);
    MPI_Bcast(all->field, 3, MPI_DOUBLE, 0, ranks->comm);
    MPI_Bcast(all->radii, MAX_TEST_GROUPS, MPI_DOUBLE, 0, ranks->comm);

    results *local = results_create(num_atoms);
    for (int n = 0; n < ranks->count; n++) {
        memcpy(local->forces[n], all->forces[ranks->ids[n]], sizeof(double[3]));
        local->charges[n] = all->charges[ranks->ids[n]];
        local->potentials[n] = all->potentials[ranks->ids[n]];
    }
    memcpy(local->energies, all->energies, sizeof all->energies);
    memcpy(local->electrode_charges, all->electrode_charges, sizeof all->electrode_charges);
    memcpy(local->electrode_potentials, all->electrode_potentials,
           sizeof all->electrode_potentials);
    memcpy(local->field, all->field, sizeof all->field);
    memcpy(local->radii, all->radii, sizeof all->radii);
    results_destroy(all);
    return local;
}

void team_assert_bits_of_one_rank(team *ranks)
{
    results *expected = evaluate_alone(ranks);
    team_load_positions(ranks);
    assert_success(team_evaluate(ranks));
    results *actual = host_results(ranks->context, ranks->system);
    assert_same_bits(actual, expected);
    results_destroy(actual);
    results_destroy(expected);
}

int64_t team_compare_and_count_atoms(team *ranks)
{
    const int64_t before = host_statistic(ranks->context, LEYDEN_STATISTIC_ATOMS_LOADED);
    team_assert_bits_of_one_rank(ranks);
    return host_statistic(ranks->context, LEYDEN_STATISTIC_ATOMS_LOADED) - before;
}

void assert_same_failure(MPI_Comm comm, leyden_status status, leyden_status expected)
{
    char message[1024];
    (void)snprintf(message, sizeof message, "%s", leyden_error_message());
    MPI_Bcast(message, sizeof message, MPI_CHAR, 0, comm);
    assert_status(status, expected);
    ck_assert_str_eq(leyden_error_message(), message);
}
