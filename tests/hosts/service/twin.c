/* A context with guests, and on each of its hosts another that does the same alone. */
#include "twin.h"

#include "support/allocation.h"
#include "support/host.h"
#include "support/main.h"
#include "support/random.h"

#include <stdlib.h>

leyden_options *twin_options(int variant, int workers)
{
    leyden_options *options = variant_options(variant);
    assert_success(leyden_options_set_convergence(options, 0.5, 0));
    assert_success(leyden_options_set_workers(options, workers));
    return options;
}

leyden_context *context_for(const test_system *system, leyden_options *options, MPI_Comm comm)
{
    leyden_model *model = system_model(system);
    leyden_context *context = NULL;
    assert_success(leyden_context_create(model, options, comm, &context));
    leyden_model_destroy(model);
    leyden_options_destroy(options);
    ck_assert_int_eq(leyden_context_backend(context), test_backend());
    return context;
}

twin *twin_create(MPI_Comm comm, test_system *system, int variant, int workers)
{
    ck_assert_int_le(system->num_atoms, MAX_TWIN_ATOMS);
    twin *pair = allocate_zeros(1, sizeof *pair);
    pair->comm = comm;
    pair->system = system;
    pair->shared = context_for(system, twin_options(variant, workers), comm);
    pair->alone = host_context(system, twin_options(variant, 1));
    twin_deal(pair, 1, NO_RANK);
    return pair;
}

void twin_destroy(twin *pair)
{
    leyden_context_destroy(pair->alone);
    leyden_context_destroy(pair->shared);
    system_destroy(pair->system);
    free(pair);
}

void twin_load(twin *pair)
{
    for (int n = 0; n < pair->count; n++)
        memcpy(pair->positions[n], pair->system->positions[pair->ids[n]], sizeof(double[3]));
}

void twin_deal(twin *pair, uint64_t seed, int empty_rank)
{
    int rank = 0, size = 0;
    MPI_Comm_rank(pair->comm, &rank);
    MPI_Comm_size(pair->comm, &size);
    random_stream stream = {seed};
    int *order = random_permutation(&stream, pair->system->num_atoms);
    pair->count = 0;
    for (int n = 0; n < pair->system->num_atoms; n++) {
        const int owner = random_index(&stream, size);
        if ((owner == empty_rank ? (owner + 1) % size : owner) == rank)
            pair->ids[pair->count++] = order[n];
    }
    free(order);
    assert_success(
        leyden_set_local_atoms(pair->shared, pair->count, pair->count ? pair->ids : NULL));
    twin_load(pair);
}

static void assert_same(const char *what, const void *first, const void *second, size_t bytes)
{
    if (memcmp(first, second, bytes) != 0)
        ck_abort_msg("%s differs from one rank's", what);
}

static leyden_status get_charge_positions(leyden_context *context, void *positions)
{
    return leyden_get_charge_positions(context, positions);
}

static leyden_status get_atom_energies(leyden_context *context, void *energies)
{
    return leyden_get_atom_energies(context, energies);
}

static leyden_status get_atom_virials(leyden_context *context, void *virials)
{
    return leyden_get_atom_virials(context, virials);
}

static void compare_by_atom(const twin *pair, const char *what, size_t width,
                            leyden_status (*get)(leyden_context *, void *))
{
    static double local[6 * MAX_TWIN_ATOMS], all[6 * MAX_TWIN_ATOMS];
    assert_success(get(pair->shared, pair->count > 0 ? local : NULL));
    assert_success(get(pair->alone, all));
    for (int n = 0; n < pair->count; n++)
        assert_same(what, &local[width * n], &all[width * pair->ids[n]], width * sizeof(double));
}

typedef struct answers {
    double energies[NUM_TERMS], virial[9], field[3];
    double electrodes[MAX_TEST_ELECTRODES][2], radii[MAX_TEST_GROUPS];
} answers;

static answers ask(leyden_context *context, const test_system *system)
{
    answers given = {0};
    for (int term = 0; term < NUM_TERMS; term++)
        assert_success(leyden_get_energy(context, (leyden_term)term, &given.energies[term]));
    assert_success(leyden_get_virial(context, given.virial));
    assert_success(leyden_get_field(context, given.field));
    for (int i = 0; i < system->num_electrodes; i++)
        assert_success(
            leyden_get_electrode(context, i, &given.electrodes[i][0], &given.electrodes[i][1]));
    for (int i = 0; i < system->num_groups; i++)
        assert_success(leyden_get_radius_of_gyration(context, i, &given.radii[i]));
    return given;
}

static bool is_of_one_rank(leyden_statistic which)
{
    return which == LEYDEN_STATISTIC_LIST_GROWTHS || which == LEYDEN_STATISTIC_START_TILE_INDEX ||
           which == LEYDEN_STATISTIC_NUM_TILE_INDICES || which == LEYDEN_STATISTIC_REPEATS ||
           which == LEYDEN_STATISTIC_REBALANCINGS || which == LEYDEN_STATISTIC_SHARING ||
           which == LEYDEN_STATISTIC_ATOMS_LOADED || which == LEYDEN_STATISTIC_BYTES_RECEIVED;
}

static void compare_choices(const twin *pair)
{
    int64_t count = 0;
    leyden_statistic statistic = 0;
    for (; leyden_get_statistic(pair->alone, statistic, &count) == LEYDEN_SUCCESS; statistic++)
        ck_assert(host_statistic(pair->shared, statistic) == count || is_of_one_rank(statistic));
    assert_status(leyden_get_statistic(pair->shared, statistic, &count), LEYDEN_ERROR_ARGUMENT);
    double expected = 0, actual = 0;
    leyden_setting setting = 0;
    for (; leyden_get_setting(pair->alone, setting, &expected) == LEYDEN_SUCCESS; setting++) {
        assert_success(leyden_get_setting(pair->shared, setting, &actual));
        assert_near(actual, expected, 0);
    }
    assert_status(leyden_get_setting(pair->shared, setting, &actual), LEYDEN_ERROR_ARGUMENT);
    ck_assert_int_eq(leyden_context_solver(pair->shared), leyden_context_solver(pair->alone));
    ck_assert_str_eq(leyden_context_solver_reason(pair->shared),
                     leyden_context_solver_reason(pair->alone));
}

void twin_compare(const twin *pair)
{
    compare_by_atom(pair, "a force", 3, leyden_get_forces);
    compare_by_atom(pair, "a charge", 1, leyden_get_charges);
    compare_by_atom(pair, "a potential", 1, leyden_get_potentials);
    compare_by_atom(pair, "a charge's position", 3, get_charge_positions);
    const answers shared = ask(pair->shared, pair->system), alone = ask(pair->alone, pair->system);
    assert_same("a result of the whole system", &shared, &alone, sizeof alone);
    compare_choices(pair);
}

void twin_compare_shares(const twin *pair)
{
    compare_by_atom(pair, "an atom's energy", 1, get_atom_energies);
    compare_by_atom(pair, "an atom's virial", 6, get_atom_virials);
    const answers shared = ask(pair->shared, pair->system), alone = ask(pair->alone, pair->system);
    assert_same("a result of the whole system", &shared, &alone, sizeof alone);
}

void twin_evaluate(twin *pair)
{
    const double *box = pair->system->periodic ? pair->system->box : NULL;
    twin_load(pair);
    assert_success(
        leyden_evaluate(pair->shared, box, pair->count ? pair->positions : NULL, EVERYTHING));
    assert_success(leyden_evaluate(pair->alone, box, pair->system->positions, EVERYTHING));
    twin_compare(pair);
}
