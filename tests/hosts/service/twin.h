/* A context with guests, and on each of its hosts another that does the same alone. */
#ifndef TESTS_HOSTS_SERVICE_TWIN_H
#define TESTS_HOSTS_SERVICE_TWIN_H

#include "support/assertions.h"
#include "support/system.h"

enum {
    MAX_TWIN_ATOMS = 512,
    EVERYTHING = LEYDEN_FORCES | LEYDEN_POTENTIALS | LEYDEN_VIRIAL | LEYDEN_CHARGE_POSITIONS,
    NO_RANK = -1
};

typedef struct twin {
    MPI_Comm comm;
    test_system *system;
    leyden_context *shared, *alone;
    int count, ids[MAX_TWIN_ATOMS];
    double positions[MAX_TWIN_ATOMS][3];
} twin;

/** Loose conjugate gradients, since bits must agree at any convergence. */
leyden_options *twin_options(int variant, int workers);

/** Destroys the options. */
leyden_context *context_for(const test_system *system, leyden_options *options, MPI_Comm comm);

/** Takes over the system, and deals its atoms out. A service overrules `workers`. */
twin *twin_create(MPI_Comm comm, test_system *system, int variant, int workers);
void twin_destroy(twin *pair);

/** At random, in random order, and none to one rank. */
void twin_deal(twin *pair, uint64_t seed, int empty_rank);

/** Takes the local atoms' positions from the system. */
void twin_load(twin *pair);

/** Every getter gives the same bits on both. */
void twin_compare(const twin *pair);

/** Evaluates the system's configuration on both, and compares. */
void twin_evaluate(twin *pair);

#define on_both(pair, function, ...)                                                               \
    do {                                                                                           \
        assert_success(function((pair)->shared, __VA_ARGS__));                                     \
        assert_success(function((pair)->alone, __VA_ARGS__));                                      \
    } while (0)

/** Compares the energies and the virials by atom, and the totals that they imply. */
void twin_compare_shares(const twin *pair);

#endif
