/* Workers that have only some electrode atoms, and own some rows, give the bits of one rank. */
#include "suite.h"

#include "api/context.h"
#include "engine/context.h"

#include "support/assertions.h"
#include "support/builders.h"
#include "support/host.h"
#include "support/slow_rank.h"

enum { RANKS = 4, CG_MIXED = FIRST_CG_VARIANT, CG_DOUBLE };

static const struct {
    int variant, sharing;
    leyden_boundary boundary;
    bool holds_charge;
} runs[] = {{LEYDEN_PRECISION_MIXED, LEYDEN_SHARE_SOLVE | LEYDEN_SHARE_GRID,
             LEYDEN_BOUNDARY_FINITE_FIELD, false},
            {CG_MIXED, LEYDEN_SHARE_GRID, LEYDEN_BOUNDARY_FINITE_FIELD, false},
            {LEYDEN_PRECISION_MIXED, LEYDEN_SHARE_GRID, LEYDEN_BOUNDARY_SLAB, true},
            {CG_DOUBLE, 0, LEYDEN_BOUNDARY_SLAB, false},
            {CG_MIXED, LEYDEN_SHARE_GRID, LEYDEN_BOUNDARY_FINITE_FIELD, true}};

static team *form_team(MPI_Comm comm, const test_system *system, int variant, int sharing)
{
    leyden_options *options[2] = {variant_options_within(variant, 1),
                                  variant_options_within(variant, 1)};
    assert_success(leyden_options_set_sharing(options[0], sharing));
    team *crew = team_create(comm, system, options[0], options[1]);
    team_deal_regions(crew);
    return crew;
}

static void assert_capacitances_of_one_rank(const team *crew)
{
    double together[4], alone[4];
    assert_success(leyden_get_capacitances(crew->context, together));
    if (crew->rank == 0) {
        assert_success(leyden_get_capacitances(crew->alone, alone));
        ck_assert_mem_eq(together, alone, sizeof alone);
    }
}

static void shift_electrode(test_system *system, int axis, double distance)
{
    for (int id = 0; id < system->num_atoms; id++)
        system->positions[id][axis] += system->electrode_of[id] == 1 ? distance : 0;
}

/* The fewest atoms that any worker loads in the next evaluation. */
static int compare_frame(team *crew)
{
    int loaded = (int)team_compare_and_count_atoms(crew);
    MPI_Allreduce(MPI_IN_PLACE, &loaded, 1, MPI_INT, MPI_MIN, crew->comm);
    return loaded;
}

/* The small shift renews a matrix, and leaves conjugate gradients with an old reference. The large
 * one gives their rows new owners too. */
START_TEST(new_slices_and_new_owners_keep_the_bits_of_one_rank)
{
    MPI_Comm comm = first_ranks(RANKS);
    if (comm == MPI_COMM_NULL)
        return;
    test_system *system = build_long_cell(runs[_i].boundary);
    system->held[0] = (held_charge){runs[_i].holds_charge, 0.5};
    team *crew = form_team(comm, system, runs[_i].variant, runs[_i].sharing);
    compare_frame(crew);
    flow(system, 0.01);
    ck_assert_int_lt(compare_frame(crew), crew->context->worker->electrodes.system.size);
    shift_electrode(system, 2, 0.01);
    compare_frame(crew);
    assert_capacitances_of_one_rank(crew);
    pretend_to_be_slow(crew, 2);
    flow(system, 0.12);
    compare_frame(crew);
    shift_electrode(system, 1, 0.11);
    compare_frame(crew);
    flow(system, -0.12);
    for (int frame = 0; frame < 3; frame++) /* until a GPU expects no more such strides */
        compare_frame(crew);
    ck_assert_int_lt(compare_frame(crew), system->num_atoms);
    ck_assert_int_gt(host_statistic(crew->context, LEYDEN_STATISTIC_REBALANCINGS), 0);
    team_destroy(crew);
    system_destroy(system);
}
END_TEST

enum { WORDS = 300 };

/* Every rank draws the same owners, and the same wishes of each rank. */
static bool wants(uint64_t seed, int rank, int word)
{
    random_stream stream = {seed + (uint64_t)(rank * WORDS + word)};
    return random_between(&stream, 0, 1) < 0.3 * rank;
}

static int owner_of(uint64_t seed, int word)
{
    random_stream stream = {~seed - (uint64_t)word};
    return (int)random_between(&stream, 1, RANKS - 0.01);
}

static int64_t value_of(int rank, int word)
{
    return 1000 * (int64_t)(rank + 1) + word;
}

/* Rank 0 owns nothing and wants nothing. */
START_TEST(words_come_from_their_owners_and_are_added_back_to_them)
{
    MPI_Comm comm = first_ranks(RANKS);
    if (comm == MPI_COMM_NULL)
        return;
    test_system *system = build_small_cell(LEYDEN_BOUNDARY_PERIODIC, 10);
    team *crew = form_team(comm, system, LEYDEN_PRECISION_MIXED, 0);
    work_queue *queue = &crew->context->worker->queue;
    memory_pool pool = {.device = queue->device};
    word_exchange exchange = {.queue = queue};
    owned_word words[WORDS];
    word_list list = {words, 0};
    int64_t given[WORDS];
    for (int word = 0; word < WORDS; word++) {
        given[word] = value_of(crew->rank, word);
        if (wants(_i, crew->rank, word))
            list_word(&list, word, owner_of(_i, word));
    }
    assert_success(word_exchange_plan(&exchange, LEYDEN_SUCCESS, &list, &pool, NULL));
    int64_t *arrays[2] = {pool_upload(&pool, given, sizeof given),
                          pool_upload(&pool, given, sizeof given)};
    fetch_words(&exchange, arrays[0]);
    add_words_back(&exchange, arrays[1]);
    const int64_t *fetched = pool_download(&pool, arrays[0], sizeof given);
    const int64_t *summed = pool_download(&pool, arrays[1], sizeof given);
    assert_success(pool_status(&pool));
    for (int word = 0; word < WORDS; word++) {
        const int owner = owner_of(_i, word);
        int64_t sum = given[word];
        for (int rank = 0; owner == crew->rank && rank < RANKS; rank++)
            sum += rank != owner && wants(_i, rank, word) ? value_of(rank, word) : 0;
        ck_assert_int_eq(fetched[word],
                         value_of(wants(_i, crew->rank, word) ? owner : crew->rank, word));
        ck_assert_int_eq(summed[word], sum);
    }
    pool_release(&pool);
    team_destroy(crew);
    system_destroy(system);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("owners");
    TCase *owners = tcase_create("owners");
    tcase_add_loop_test(owners, words_come_from_their_owners_and_are_added_back_to_them, 0, 2);
    tcase_add_loop_test(owners, new_slices_and_new_owners_keep_the_bits_of_one_rank, 0,
                        sizeof runs / sizeof *runs);
    suite_add_tcase(suite, owners);
    return suite;
}
