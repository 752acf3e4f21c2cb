/* Workers that load only their halos give the bits of one rank, which loads all atoms. */
#include "suite.h"

#include "api/context.h"
#include "engine/context.h"

#include "support/allocation.h"
#include "support/assertions.h"
#include "support/fixture_file.h"
#include "support/geometry.h"
#include "support/host.h"
#include "support/main.h"
#include "support/random.h"
#include "support/slow_rank.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_RANKS = 8, NO_RANK = -1, MOLECULE_SIZE = 3, NUM_SITES = 24, SHEET_WIDTH = 3 };

/* The first four are thin. A tilted cell has halos only if it is thick, so it needs more atoms. The
 * last three are wide enough for pencils. */
typedef enum cell_kind {
    FULL_CELL,
    HALF_EMPTY_CELL,
    CAPACITOR,
    DROPLET,
    TILTED_CELL,
    WIDE_CELL,
    WIDE_CAPACITOR,
    TALL_CELL
} cell_kind;
enum { NUM_THIN_CELLS = TILTED_CELL };

/* Molecules fly through each other at one speed, so some pairs close in as fast as any can. */
typedef struct flying_cell {
    test_system *system;
    double (*steps)[3];
} flying_cell;

#define STEP 0.03 /* nm; a list lasts three frames or so, and an order twelve */

/* A molecule's ids are far apart, and those of its neighbours are any. */
static void add_molecules(flying_cell *cell, int count, double filled, random_stream *stream)
{
    static const double charges[MOLECULE_SIZE] = {-0.6, 0.25, 0.35};
    test_system *system = cell->system;
    for (int molecule = 0; molecule < count; molecule++) {
        double centre[3] = {0}, step[3];
        const double a = random_between(stream, 0, filled), b = random_between(stream, 0, 1);
        const double c = system->num_electrodes ? random_between(stream, 0.3, 0.7)
                                                : random_between(stream, 0, 1);
        add_box_vectors(system->box, a, b, c, centre);
        for (int x = 0; x < 3; x++)
            step[x] = random_between(stream, -1, 1);
        step[2] *= system->num_electrodes == 0;
        for (int n = 0; n < MOLECULE_SIZE; n++) {
            const int id = n * count + molecule;
            for (int x = 0; x < 3; x++) {
                system->positions[id][x] = centre[x] + (n == x + 1 ? 0.1 : 0);
                cell->steps[id][x] = STEP * step[x] / norm(step);
            }
            system->charges[id] = charges[n];
            system->sigmas[id] = 0.002;
            system->epsilons[id] = n == 0 ? 0.5 : 0;
            for (int other = molecule; other < id; other += count)
                system_add_pair(system, (special_pair){PAIR_EXCLUSION, id, .second = other});
        }
    }
}

/* Each of these needs atoms that may be anywhere in the cell. */
static void add_distant_terms(test_system *system, int count)
{
    for (int molecule = 0; molecule < NUM_SITES; molecule++) {
        const int site = MOLECULE_SIZE * count + molecule, stranger = count - 1 - molecule;
        system->sites[system->num_sites++] =
            (test_site){site, 3, {molecule, count + molecule, stranger}, {0.599, 0.4, 0.001}};
        system->charges[site] = molecule % 2 ? 0.01 : -0.01;
        system_add_pair(system, (special_pair){PAIR_EXCEPTION, molecule, stranger,
                                               LEYDEN_PAIR_COULOMB, .charge_product = 0.2});
    }
    system->groups[system->num_groups++] = (test_group){5, 7, 40, 30};
    system->groups[system->num_groups++] = (test_group){2, 11, 30, -10};
}

static void add_sheets(test_system *system, int first)
{
    const int count = (system->num_atoms - first) / 2, length = count / SHEET_WIDTH;
    for (int n = 0; n < 2 * count; n++) {
        const int electrode = n / count, along = n % count / SHEET_WIDTH;
        system->electrode_of[first + n] = electrode;
        add_box_vectors(system->box, (double)along / length,
                        (double)(n % SHEET_WIDTH) / SHEET_WIDTH, electrode ? 0.9 : 0.1,
                        system->positions[first + n]);
        system->electrodes[electrode] = (test_electrode){electrode ? 40 : -40, 0.06, 0};
    }
    system_add_pair(system, (special_pair){PAIR_EXCLUSION, first, .second = 100});
    system->boundary = LEYDEN_BOUNDARY_SLAB;
    system->field[0] = 5;
}

static flying_cell build_cell(cell_kind kind, uint64_t seed)
{
    static const double boxes[][9] = {
        {20, 0, 0, 0, 1.8, 0, 0, 0, 1.9},  {32, 0, 0, 0, 2.4, 0, 0, 0, 1.7},
        {22, 0, 0, 0, 1.7, 0, 0, 0, 2},    {20, 0, 0, 0, 1.5, 0, 0, 0, 1.5},
        {16, 0, 0, 1.5, 8, 0, -1, 0.7, 8}, {16, 0, 0, 0, 14, 0, 0, 0, 1.7},
        {15, 0, 0, 1, 12, 0, 0, 0, 2},     {1.7, 0, 0, 0, 10, 0, 0, 0, 18}};
    const bool has_sheets = kind == CAPACITOR || kind == WIDE_CAPACITOR;
    const int count = kind == TILTED_CELL ? 9000 : 800, others = MOLECULE_SIZE * count + NUM_SITES;
    const int num_atoms = others + (has_sheets ? 2 * 30 * SHEET_WIDTH : 0);
    random_stream stream = {seed};
    flying_cell cell = {system_create(num_atoms), allocate_zeros(num_atoms, sizeof(double[3]))};
    test_system *system = cell.system;
    memcpy(system->box, boxes[kind], sizeof system->box);
    system->method = kind == DROPLET ? LEYDEN_METHOD_REACTION_FIELD : LEYDEN_METHOD_PME;
    system->periodic = kind != DROPLET;
    system->cutoff = kind == TILTED_CELL ? 0.4 : 0.7;
    system->pme_splitting = system->periodic ? 2 : 0;
    for (size_t x = 0; x < 3 && system->periodic; x++)
        system->pme_grid[x] = 8 * (int)ceil(system->box[4 * x] / 2);
    system->num_electrodes = has_sheets ? 2 : 0;
    add_molecules(&cell, count, kind == HALF_EMPTY_CELL ? 0.5 : 1, &stream);
    add_distant_terms(system, count);
    if (has_sheets)
        add_sheets(system, others);
    if (kind == WIDE_CAPACITOR) /* a slab's vacuum would leave it a single layer */
        system->boundary = LEYDEN_BOUNDARY_PERIODIC;
    return cell;
}

static void fly(const flying_cell *cell)
{
    for (int id = 0; id < cell->system->num_atoms; id++)
        for (int x = 0; x < 3; x++)
            cell->system->positions[id][x] += cell->steps[id][x];
}

static void destroy_cell(flying_cell cell)
{
    free(cell.steps);
    system_destroy(cell.system);
}

static int world_size(void)
{
    int size = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    return size;
}

/* NULL on the ranks that are left over. */
static team *form_team(int size, const test_system *system, int variant)
{
    meet_all_ranks();
    MPI_Comm comm = first_ranks(size);
    if (comm == MPI_COMM_NULL)
        return NULL;
    leyden_options *options = variant_options(variant);
    assert_success(leyden_options_set_sharing(options, LEYDEN_SHARE_GRID));
    return team_create(comm, system, options, variant_options(variant));
}

static void deal_atoms(team *crew, bool scatters, uint64_t seed)
{
    if (scatters)
        team_deal_atoms(crew, seed, crew->size > 2 ? 1 : NO_RANK);
    else
        team_deal_regions(crew);
}

/* Returns whether some worker has done without some atoms. */
static bool compare_frame(team *crew)
{
    int is_partial = team_compare_and_count_atoms(crew) < crew->system->num_atoms;
    MPI_Allreduce(MPI_IN_PLACE, &is_partial, 1, MPI_INT, MPI_MAX, crew->comm);
    return is_partial;
}

static void play(team *crew, const flying_cell *cell, int num_frames, bool scatters)
{
    int partial_frames = 0;
    for (int frame = 0; frame < num_frames; frame++) {
        if (crew && frame % 7 == 0)
            deal_atoms(crew, scatters, frame);
        if (crew && frame == 4)
            pretend_to_be_slow(crew, crew->size - 1);
        cell->system->with_potentials = frame == 9;
        partial_frames += crew && compare_frame(crew);
        fly(cell);
    }
    /* Of two workers, one may have all atoms on its planes, and the other a row across a vacuum. */
    if (crew && crew->size > 2)
        ck_assert_int_ge(partial_frames, num_frames / 3);
    if (crew && crew->size > 1)
        ck_assert_int_gt(host_statistic(crew->context, LEYDEN_STATISTIC_REBALANCINGS), 0);
}

/* The team and the rank that is alone each have a file. */
static void use_checkpoints(const team *crew, leyden_status (*use)(leyden_context *, const char *))
{
    char together[1024], alone[sizeof together + 8];
    meet_all_ranks();
    (void)snprintf(together, sizeof together, "%s", fixture_path());
    MPI_Bcast(together, sizeof together, MPI_CHAR, 0, MPI_COMM_WORLD);
    (void)snprintf(alone, sizeof alone, "%s.alone", together);
    if (crew)
        assert_success(use(crew->context, together));
    if (crew && crew->alone)
        assert_success(use(crew->alone, alone));
    if (crew && crew->alone && use == leyden_read_checkpoint)
        ck_assert_int_eq(remove(alone), 0);
    meet_all_ranks();
}

/* Each count of ranks has one turn with regions for hosts and one with scattered atoms, before the
 * restart or after it. */
START_TEST(sorts_new_slices_and_a_restart_on_another_count_keep_the_bits_of_one_rank)
{
    const int size = 1 + _i, next_size = (size + world_size() / 2 - 1) % world_size() + 1;
    if (size > world_size())
        return;
    const cell_kind kind = (cell_kind)(_i % NUM_THIN_CELLS);
    const int variant = _i < NUM_THIN_CELLS ? LEYDEN_PRECISION_MIXED : _i % NUM_VARIANTS;
    const flying_cell cell = build_cell(kind, _i);
    team *crew = form_team(size, cell.system, variant);
    play(crew, &cell, 17, false);
    use_checkpoints(crew, leyden_write_checkpoint);
    if (crew) {
        ck_assert_int_ge(host_statistic(crew->context, LEYDEN_STATISTIC_SORTS), 2);
        team_destroy(crew);
    }
    crew = form_team(next_size, cell.system, variant);
    use_checkpoints(crew, leyden_read_checkpoint);
    play(crew, &cell, 13, true);
    if (crew)
        team_destroy(crew);
    destroy_cell(cell);
}
END_TEST

/* These cells have two or three layers of columns, and few ranks give a layer a single one. On the
 * coarse grids, pencils are thinner than a spline or empty, and what a rank gathers from wraps
 * around. */
static const struct {
    cell_kind kind;
    int size, variant, grid[2], num_frames;
} pencil_runs[] = {{WIDE_CELL, 4, LEYDEN_PRECISION_MIXED, {64, 56}, 14},
                   {WIDE_CAPACITOR, 4, LEYDEN_PRECISION_MIXED, {64, 48}, 6},
                   {WIDE_CAPACITOR, 3, FIRST_CG_VARIANT, {64, 48}, 2},
                   {WIDE_CELL, 3, LEYDEN_PRECISION_DOUBLE, {8, 56}, 2},
                   {WIDE_CELL, 4, LEYDEN_PRECISION_MIXED, {64, 8}, 2},
                   {WIDE_CELL, 7, LEYDEN_PRECISION_MIXED, {6, 6}, 2},
                   {TALL_CELL, 4, LEYDEN_PRECISION_MIXED, {8, 40}, 6}};

START_TEST(ranks_that_spread_and_gather_on_pencils_keep_the_bits_of_one_rank)
{
    if (pencil_runs[_i].size > world_size())
        return;
    const flying_cell cell = build_cell(pencil_runs[_i].kind, 20 + _i);
    memcpy(cell.system->pme_grid, pencil_runs[_i].grid, sizeof pencil_runs[_i].grid);
    team *crew = form_team(pencil_runs[_i].size, cell.system, pencil_runs[_i].variant);
    if (crew) {
        work_queue *queue = &crew->context->worker->queue;
        queue->traits.ranks_for_pencils = 0;
        team_deal_regions(crew);
        int partial_frames = 0;
        for (int frame = 0; frame < pencil_runs[_i].num_frames; frame++) {
            cell.system->with_potentials = frame == 3;
            partial_frames += compare_frame(crew);
            fly(&cell);
        }
        ck_assert_int_gt(queue->team.grid_layers, 1);
        if (_i == 0)
            ck_assert_int_ge(partial_frames, pencil_runs[_i].num_frames / 2);
        team_destroy(crew);
    }
    destroy_cell(cell);
}
END_TEST

START_TEST(a_box_that_drifts_and_a_frame_that_jumps_lose_no_atom)
{
    const flying_cell cell = build_cell(_i ? TILTED_CELL : FULL_CELL, 11);
    team *crew = form_team(3, cell.system, LEYDEN_PRECISION_MIXED);
    test_system *system = cell.system;
    const int num_frames = _i ? 4 : 12;
    int partial_frames = 0;
    for (int frame = 0; crew && frame < num_frames; frame++) {
        if (frame == 0)
            team_deal_regions(crew);
        partial_frames += compare_frame(crew);
        fly(&cell);
        system->box[0] -= frame == 3 ? 0.3 : 0.002;
        system->positions[200][0] += frame == 8 ? 9 : 0;
    }
    if (crew) {
        ck_assert_int_ge(partial_frames, num_frames / 3);
        team_destroy(crew);
    }
    destroy_cell(cell);
}
END_TEST

START_TEST(the_virial_and_the_positions_for_new_hosts_are_those_of_one_rank)
{
    const flying_cell cell = build_cell(FULL_CELL, 12);
    const test_system *system = cell.system;
    team *crew = form_team(3, system, LEYDEN_PRECISION_MIXED);
    leyden_context *alone = host_context(system, variant_options(LEYDEN_PRECISION_MIXED));
    double(*expected)[3] = allocate_zeros(system->num_atoms, sizeof *expected), virials[2][9];
    for (int frame = 0; crew && frame < 2; frame++) {
        fly(&cell);
        team_deal_regions(crew);
        assert_success(leyden_evaluate(crew->context, system->box, crew->positions, LEYDEN_VIRIAL));
        assert_success(leyden_evaluate(alone, system->box, system->positions, LEYDEN_VIRIAL));
    }
    if (crew) {
        ck_assert_int_lt(crew->context->worker->current.extent, ALL_ATOMS);
        assert_success(leyden_get_virial(crew->context, virials[0]));
        assert_success(leyden_get_virial(alone, virials[1]));
        ck_assert_mem_eq(virials[0], virials[1], sizeof virials[0]);
        team_deal_atoms(crew, 1, NO_RANK);
        assert_success(leyden_get_charge_positions(crew->context, crew->positions[0]));
        assert_success(leyden_get_charge_positions(alone, expected[0]));
        for (int n = 0; n < crew->count; n++)
            ck_assert_mem_eq(crew->positions[n], expected[crew->ids[n]], sizeof(double[3]));
        team_destroy(crew);
    }
    free(expected);
    leyden_context_destroy(alone);
    destroy_cell(cell);
}
END_TEST

/* Each worker has a pair that uses most of its atoms' headroom, as carbon electrodes can. */
START_TEST(ranks_that_sum_their_headroom_keep_their_halos)
{
    const flying_cell cell = build_cell(DROPLET, 15);
    test_system *system = cell.system;
    for (int id = 400; id < 406; id++) {
        const int pair = (id - 400) / 2;
        memcpy(system->positions[id], (double[3]){3 + 7 * pair + 0.002 * (id % 2), -1, -1},
               sizeof(double[3]));
        system->epsilons[id] = 1e9 * 0.002 / 24;
    }
    team *crew = form_team(3, system, LEYDEN_PRECISION_DOUBLE);
    if (crew) {
        team_deal_regions(crew);
        for (int frame = 0; frame < 4; frame++)
            ck_assert_int_eq(compare_frame(crew), frame > 0);
        ck_assert(crew->context->worker->host.router.sums_magnitudes);
        team_destroy(crew);
    }
    destroy_cell(cell);
}
END_TEST

START_TEST(a_bad_position_in_one_halo_is_named_on_all_ranks)
{
    const flying_cell cell = build_cell(FULL_CELL, 13);
    team *crew = form_team(3, cell.system, LEYDEN_PRECISION_MIXED);
    if (crew) {
        team_deal_regions(crew);
        assert_success(team_evaluate(crew));
        cell.system->positions[300][1] = NAN;
        team_load_positions(crew);
        assert_same_failure(crew->comm, team_evaluate(crew), LEYDEN_ERROR_GEOMETRY);
        assert_message_has("atom 300");
        team_destroy(crew);
    }
    destroy_cell(cell);
}
END_TEST

/* Four steps call for a list, and eight are too few for a sort. */
START_TEST(a_list_needs_more_atoms_than_the_frames_after_it_and_new_slices_do_not_need_all)
{
    const flying_cell cell = build_cell(FULL_CELL, 16);
    team *crew = form_team(4, cell.system, LEYDEN_PRECISION_MIXED);
    if (crew) {
        team_deal_regions(crew);
        ck_assert_int_eq(team_compare_and_count_atoms(crew), cell.system->num_atoms);
        const int64_t tight = team_compare_and_count_atoms(crew);
        for (int frame = 0; frame < 4; frame++)
            fly(&cell);
        ck_assert_int_gt(team_compare_and_count_atoms(crew), tight);
        pretend_to_be_slow(crew, 1);
        for (int frame = 0; frame < 4; frame++)
            fly(&cell);
        team_assert_bits_of_one_rank(crew);
        ck_assert_int_eq(crew->context->worker->current.extent, WIDE_HALO);
        ck_assert_int_eq(host_statistic(crew->context, LEYDEN_STATISTIC_REBALANCINGS), 1);
        ck_assert_int_eq(host_statistic(crew->context, LEYDEN_STATISTIC_LIST_BUILDS), 3);
        team_destroy(crew);
    }
    destroy_cell(cell);
}
END_TEST

/* In a cell of 20 nm, a quarter of the atoms and a layer of 2.5 nm on either side are a half. */
START_TEST(one_of_four_workers_loads_and_receives_a_part_of_a_long_cell)
{
    const flying_cell cell = build_cell(DROPLET, 14);
    team *crew = form_team(4, cell.system, LEYDEN_PRECISION_MIXED);
    if (crew) {
        team_deal_regions(crew);
        int64_t atoms = 0, bytes = 0;
        for (int frame = 0; frame < 3; frame++) {
            atoms = -host_statistic(crew->context, LEYDEN_STATISTIC_ATOMS_LOADED);
            bytes = -host_statistic(crew->context, LEYDEN_STATISTIC_BYTES_RECEIVED);
            assert_success(team_evaluate(crew));
            atoms += host_statistic(crew->context, LEYDEN_STATISTIC_ATOMS_LOADED);
            bytes += host_statistic(crew->context, LEYDEN_STATISTIC_BYTES_RECEIVED);
        }
        ck_assert_int_ge(atoms, crew->count);
        ck_assert_int_le(atoms, cell.system->num_atoms / 2);
        ck_assert_int_gt(bytes, (atoms - crew->count) * (int64_t)sizeof(double[3]));
        team_destroy(crew);
    }
    destroy_cell(cell);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("halos");
    TCase *halos = tcase_create("halos");
    tcase_add_checked_fixture(halos, create_fixture_folder, remove_fixture_folder);
    tcase_add_loop_test(halos,
                        sorts_new_slices_and_a_restart_on_another_count_keep_the_bits_of_one_rank,
                        0, MOST_RANKS);
    tcase_add_loop_test(halos, ranks_that_spread_and_gather_on_pencils_keep_the_bits_of_one_rank, 0,
                        sizeof pencil_runs / sizeof *pencil_runs);
    tcase_add_loop_test(halos, a_box_that_drifts_and_a_frame_that_jumps_lose_no_atom, 0, 2);
    tcase_add_test(halos, the_virial_and_the_positions_for_new_hosts_are_those_of_one_rank);
    tcase_add_test(halos, ranks_that_sum_their_headroom_keep_their_halos);
    tcase_add_test(halos, a_bad_position_in_one_halo_is_named_on_all_ranks);
    tcase_add_test(halos,
                   a_list_needs_more_atoms_than_the_frames_after_it_and_new_slices_do_not_need_all);
    tcase_add_test(halos, one_of_four_workers_loads_and_receives_a_part_of_a_long_cell);
    suite_add_tcase(suite, halos);
    return suite;
}
