/* Who gets which GPU and which guests on machines of any shape, and how a model gets to them. */
#include "suite.h"

#include "model/model.h"
#include "mpi/placement.h"
#include "support/assertions.h"
#include "support/builders.h"
#include "support/water.h"

#include <stdlib.h>

enum { MAX_RANKS = 16, MAX_GPUS = 4 };

/* Bit g of a view says that the rank sees GPU g. It numbers those that it sees from 0. Gives each
 * rank's GPU by identity. */
static void match_views(int num_ranks, const int *views, int *identities)
{
    gpu_sighting sightings[MAX_RANKS * MAX_GPUS] = {0};
    int count = 0, numbers[MAX_RANKS];
    for (int rank = 0; rank < num_ranks; rank++)
        for (int gpu = 0, number = 0; gpu < MAX_GPUS; gpu++)
            if (views[rank] >> gpu & 1)
                sightings[count++] = (gpu_sighting){(uint64_t)gpu, rank, number++};
    ck_assert(match_gpus(num_ranks, count, sightings, numbers));
    for (int rank = 0; rank < num_ranks; rank++)
        identities[rank] = NO_GPU;
    for (int i = 0; i < count; i++)
        if (numbers[sightings[i].rank] == sightings[i].number)
            identities[sightings[i].rank] = (int)sightings[i].identity;
}

START_TEST(gpus_are_told_apart_by_identity)
{
    static const struct {
        int views[6], expected[6];
    } nodes[] = {
        {{7, 7, 7, 7, 7, 7}, {0, -1, 1, -1, 2, -1}},  /* all see all */
        {{1, 1, 1, 2, 2, 2}, {0, -1, -1, 1, -1, -1}}, /* each sees one, as its number 0 */
        {{1, 2, 4, 1, 2, 4}, {0, -1, 2, -1, 1, -1}},  /* the same, dealt in turn */
        {{3, 1, 0, 0, 0, 0}, {1, 0, -1, -1, -1, -1}}, /* the first has to give way */
        {{0, 0, 0, 0, 0, 0}, {-1, -1, -1, -1, -1, -1}},
    };
    for (size_t i = 0; i < sizeof nodes / sizeof *nodes; i++) {
        int identities[6];
        match_views(6, nodes[i].views, identities);
        ck_assert_mem_eq(identities, nodes[i].expected, sizeof identities);
    }
}
END_TEST

static int most_gpus_in_use(int num_ranks, const int *views, int taken)
{
    if (num_ranks == 0)
        return 0;
    int most = most_gpus_in_use(num_ranks - 1, views + 1, taken);
    for (int gpu = 0; gpu < MAX_GPUS; gpu++)
        if ((views[0] & ~taken) >> gpu & 1) {
            const int count = 1 + most_gpus_in_use(num_ranks - 1, views + 1, taken | 1 << gpu);
            most = count > most ? count : most;
        }
    return most;
}

START_TEST(no_gpu_is_shared_and_none_is_wasted)
{
    random_stream stream = {5};
    for (int trial = 0; trial < 500; trial++) {
        const int num_ranks = 1 + random_index(&stream, 6);
        int views[MAX_RANKS] = {0}, identities[MAX_RANKS], taken = 0, count = 0;
        for (int rank = 0; rank < num_ranks; rank++) {
            views[rank] = random_index(&stream, 1 << MAX_GPUS);
            views[rank] &= random_index(&stream, 1 << MAX_GPUS);
        }
        match_views(num_ranks, views, identities);
        for (int rank = 0; rank < num_ranks; rank++)
            if (identities[rank] != NO_GPU) {
                ck_assert(!(taken >> identities[rank] & 1));
                taken |= 1 << identities[rank];
                count++;
            }
        ck_assert_int_eq(count, most_gpus_in_use(num_ranks, views, 0));
        ck_assert(views[0] == 0 || identities[0] != NO_GPU);
    }
}
END_TEST

static void assert_teams(int num_ranks, placement *ranks, const int *workers)
{
    form_teams(num_ranks, ranks);
    for (int rank = 0; rank < num_ranks; rank++)
        ck_assert_int_eq(ranks[rank].worker, workers[rank]);
}

START_TEST(workers_spread_over_nodes_and_guests_stay_on_theirs)
{
    placement ranks[8];
    for (int rank = 0; rank < 8; rank++)
        ranks[rank] = (placement){.node = rank / 4 * 4, .gpu = NO_GPU, .is_host = true};
    choose_workers(8, 3, ranks);
    assert_teams(8, ranks, (const int[]){0, 0, 2, 2, 4, 4, 4, 4});

    for (int rank = 0; rank < 8; rank++)
        ranks[rank] = (placement){.gpu = NO_GPU, .is_host = true};
    choose_workers(8, 2, ranks);
    assert_teams(8, ranks, (const int[]){0, 0, 0, 0, 4, 4, 4, 4});

    /* Ranks alternate between nodes, and those with a GPU come first on each. */
    for (int rank = 0; rank < 8; rank++)
        ranks[rank] = (placement){.node = rank % 2, .gpu = rank < 4 ? 0 : NO_GPU, .is_host = true};
    choose_workers(8, 4, ranks);
    assert_teams(8, ranks, (const int[]){0, 1, 2, 3, 0, 1, 2, 3});

    /* A service of two, one of them on the node of hosts 4 and 5 and one on a node of its own. */
    for (int rank = 0; rank < 8; rank++)
        ranks[rank] = (placement){
            .node = rank == 7 ? 7 : rank / 4 * 4, .is_host = rank < 6, .is_worker = rank >= 6};
    assert_teams(8, ranks, (const int[]){6, 7, 7, 7, 6, 6, 6, 7});
}
END_TEST

START_TEST(any_count_of_workers_is_met)
{
    random_stream stream = {7};
    for (int trial = 0; trial < 300; trial++) {
        const int num_ranks = 1 + random_index(&stream, MAX_RANKS);
        const int count = 1 + random_index(&stream, num_ranks);
        placement ranks[MAX_RANKS];
        for (int rank = 0; rank < num_ranks; rank++) {
            const int mate = random_index(&stream, rank + 1);
            ranks[rank] = (placement){.node = mate == rank ? rank : ranks[mate].node,
                                      .gpu = random_index(&stream, 2) - 1,
                                      .is_host = true};
        }
        choose_workers(num_ranks, count, ranks);
        form_teams(num_ranks, ranks);
        int workers = 0;
        for (int rank = 0; rank < num_ranks; rank++) {
            workers += ranks[rank].is_worker;
            ck_assert(ranks[ranks[rank].worker].is_worker);
        }
        ck_assert_int_eq(workers, count);
    }
}
END_TEST

START_TEST(a_model_arrives_whole_or_is_refused)
{
    test_system *system =
        _i ? build_water_cell(LEYDEN_BOUNDARY_SLAB, SITES_HIDDEN) : build_full_cell();
    leyden_model *model = system_model(system), *arrived = NULL;
    assert_success(leyden_model_set_configuration(model, system->box, system->positions[0]));
    assert_success(model_add_warning(model, "advice"));
    void *bytes = NULL;
    size_t size = 0;
    assert_success(model_pack(model, &bytes, &size));
    assert_success(model_unpack(bytes, size, &arrived));
    ck_assert(model_hash(arrived) == model_hash(model));
    ck_assert_str_eq(leyden_model_electrode_name(arrived, 1),
                     leyden_model_electrode_name(model, 1));
    ck_assert_str_eq(leyden_model_warning(arrived, 0), "advice");
    ck_assert_mem_eq(leyden_model_positions(arrived), system->positions,
                     system->num_atoms * sizeof(double[3]));
    leyden_model_destroy(arrived);
    for (size_t cut = 1; cut < size; cut += 1 + cut / 64) {
        assert_status(model_unpack(bytes, size - cut, &arrived), LEYDEN_ERROR_COMMUNICATION);
        ck_assert_ptr_null(arrived);
    }
    ((unsigned char *)bytes)[0] ^= 1;
    assert_status(model_unpack(bytes, size, &arrived), LEYDEN_ERROR_COMMUNICATION);
    free(bytes);
    leyden_model_destroy(model);
    system_destroy(system);
}
END_TEST

/* Sixteen ranks of a node are four replicas, each with one or two workers. */
START_TEST(replicas_on_one_node_take_gpus_of_their_own)
{
    const int workers = 1 + _i;
    for (int replica = 0; replica < 4; replica++) {
        ck_assert_int_eq(workers_before(4 * replica, 4 * replica + 3, 4, workers),
                         replica * workers);
        ck_assert_int_eq(workers_before(replica, replica + 12, 4, workers), replica * workers);
        ck_assert_int_eq(workers_before(replica, replica, 1, 1), replica);
    }
    ck_assert_int_eq(workers_before(3, 4, 2, 2), 3); /* after a partition of three ranks */
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("placement");
    TCase *tests = tcase_create("placement");
    tcase_add_test(tests, gpus_are_told_apart_by_identity);
    tcase_add_loop_test(tests, replicas_on_one_node_take_gpus_of_their_own, 0, 2);
    tcase_add_test(tests, no_gpu_is_shared_and_none_is_wasted);
    tcase_add_test(tests, workers_spread_over_nodes_and_guests_stay_on_theirs);
    tcase_add_test(tests, any_count_of_workers_is_met);
    tcase_add_loop_test(tests, a_model_arrives_whole_or_is_refused, 0, 2);
    suite_add_tcase(suite, tests);
    return suite;
}
