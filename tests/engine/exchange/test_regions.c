/* The path through the columns, and the pencils of the grid that follow it. */
#include "suite.h"

#include "engine/forces/pme_choice.h"
#include "physics/columns.h"
#include "physics/grid_parts.h"
#include "support/random.h"

#include <stdlib.h>

enum { MOST_ACROSS = 12, LARGEST_GRID = 40 };

START_TEST(the_path_visits_each_column_once_and_never_jumps)
{
    const int count_x = 1 + _i;
    for (int count_y = 1; count_y <= MOST_ACROSS; count_y++) {
        int visited[MOST_ACROSS * MOST_ACROSS][2] = {{0}};
        for (int column = 0; column < count_x * count_y; column++) {
            const int x = column / count_y, y = column % count_y;
            const int place = place_of_column(&(column_path){.counts = {count_x, count_y}}, x, y);
            ck_assert(place >= 0 && place < count_x * count_y && visited[place][0] == 0);
            visited[place][0] = 1 + x;
            visited[place][1] = y;
        }
        for (int place = 1; place < count_x * count_y; place++) {
            const int *from = visited[place - 1], *to = visited[place];
            ck_assert_int_eq(abs(to[0] - from[0]) + abs(to[1] - from[1]), 1);
        }
    }
}
END_TEST

START_TEST(the_path_cuts_across_the_longest_side_first)
{
    static const struct {
        double sides[3];
        axis_order order;
    } cells[] = {{{12, 12, 13}, {{0, 1, 2}}}, {{12, 12, 25}, {{2, 0, 1}}},
                 {{8, 30, 15}, {{1, 2, 0}}},  {{25, 6, 12}, {{0, 2, 1}}},
                 {{7, 14, 28}, {{2, 1, 0}}},  {{2, 3, 7}, {{0, 1, 2}}}};
    for (size_t i = 0; i < sizeof cells / sizeof *cells; i++) {
        const double *sides = cells[i].sides;
        const axis_order order = order_axes(sides[0], sides[1], sides[2]);
        ck_assert_mem_eq(&order, &cells[i].order, sizeof order);
    }
}
END_TEST

static int random_from(random_stream *stream, int least, int most)
{
    return (int)random_between(stream, least, most + 0.99);
}

START_TEST(each_line_is_in_one_pencil_and_each_sheet_on_one_rank)
{
    random_stream stream = {_i};
    const pme_grid grid = {
        {random_from(&stream, 6, LARGEST_GRID), random_from(&stream, 6, LARGEST_GRID), 6},
        6,
        {{0, 1, 2}},
        4};
    worker_team team = {.size = random_from(&stream, 2, 48)};
    team.grid_ranks.end = random_from(&stream, 2, team.size);
    team.grid_layers = random_from(&stream, 0, MOST_ACROSS);
    int owners[LARGEST_GRID * LARGEST_GRID] = {0}, next_sheet = 0;
    for (int rank = 0; rank < team.size; rank++) {
        const grid_patch pencil = pencil_of_rank(&team, &grid, rank);
        for (int line = 0; line < lines_in(pencil); line++)
            owners[line_of_patch(&grid, pencil, line)]++;
        const index_range sheets = sheets_of_rank(&team, &grid, rank);
        ck_assert(length_of(sheets) == 0 || sheets.begin == next_sheet);
        next_sheet += length_of(sheets);
    }
    for (int line = 0; line < grid.size[0] * grid.size[1]; line++)
        ck_assert_int_eq(owners[line], 1);
    ck_assert_int_eq(next_sheet, grid.size[1]);
}
END_TEST

START_TEST(the_grid_and_the_slots_of_a_leaning_slab_have_the_same_axes)
{
    random_stream stream = {(uint64_t)_i};
    double_box box = {.ax = random_between(&stream, 3, 20),
                      .by = random_between(&stream, 3, 20),
                      .periodic = true};
    const double height = random_between(&stream, 3, 40);
    box.bx = box.ax * random_between(&stream, -0.5, 0.5);
    box.cy = box.by * random_between(&stream, -0.5, 0.5);
    box.cz = height + _i % 2 * random_between(&stream, 1, 20);
    const pme_cell cell = describe_cell(&box, height);
    const axis_order of_grid = path_of_cell(&cell, 1000).axes;
    const axis_order of_slots = choose_path(&box, height, 1000).axes;
    ck_assert_mem_eq(&of_grid, &of_slots, sizeof of_grid);
}
END_TEST

START_TEST(a_tall_slab_is_cut_across_z_only_if_it_is_narrow)
{
    const double_box wide = {.ax = 12, .by = 12, .cz = 33, .periodic = true};
    const double_box narrow = {.ax = 4, .by = 4, .cz = 23.4, .periodic = true};
    ck_assert_int_eq(choose_path(&wide, 18.6, 1000).axes.at[0], 0);
    ck_assert_int_eq(choose_path(&narrow, 18.6, 1000).axes.at[0], 2);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("regions");
    TCase *regions = tcase_create("regions");
    tcase_add_loop_test(regions, the_path_visits_each_column_once_and_never_jumps, 0, MOST_ACROSS);
    tcase_add_test(regions, the_path_cuts_across_the_longest_side_first);
    tcase_add_loop_test(regions, each_line_is_in_one_pencil_and_each_sheet_on_one_rank, 0, 40);
    tcase_add_loop_test(regions, the_grid_and_the_slots_of_a_leaning_slab_have_the_same_axes, 0,
                        100);
    tcase_add_test(regions, a_tall_slab_is_cut_across_z_only_if_it_is_narrow);
    suite_add_tcase(suite, regions);
    return suite;
}
