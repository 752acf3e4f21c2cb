/* Drives leyden as a host on several ranks would, beside one rank that does the same alone. */
#ifndef TESTS_SUPPORT_TEAM_H
#define TESTS_SUPPORT_TEAM_H

#include "system.h"

/* Every rank holds the whole system, and gives leyden only its share. */
typedef struct team {
    MPI_Comm comm;
    int rank, size;
    const test_system *system;
    leyden_context *context;
    leyden_context *alone; /* on rank 0 */
    int count;             /* of local atoms */
    int *ids;
    double (*positions)[3];
} team;

/** The first ranks of the job; MPI_COMM_NULL on the others. All ranks of the job must call it. */
MPI_Comm first_ranks(int count);

/** Takes over the communicator and both options. There are no local atoms yet. */
team *team_create(MPI_Comm comm, const test_system *system, leyden_options *options,
                  leyden_options *options_alone);

void team_destroy(team *ranks);

/** Deals the atoms out at random, in random order, and takes their positions from the system.
 *  @param empty_rank  gets none; -1 for no such rank */
void team_deal_atoms(team *ranks, uint64_t seed, int empty_rank);

/** The same, but gives each rank one region, as a domain-decomposed host has it. */
void team_deal_regions(team *ranks);

/** Takes the local atoms' positions from the system again. */
void team_load_positions(team *ranks);

/** Evaluates the positions that were loaded. */
leyden_status team_evaluate(const team *ranks);

/** Evaluates the system's configuration together and alone, and compares on every rank. */
void team_assert_bits_of_one_rank(team *ranks);

/** The same, and returns how many atoms this rank has loaded for it. */
int64_t team_compare_and_count_atoms(team *ranks);

/** All ranks have the expected status, and the message of rank 0. */
void assert_same_failure(MPI_Comm comm, leyden_status status, leyden_status expected);

#endif
