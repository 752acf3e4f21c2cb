/* The search goes through the order in stages that double, each with a grid of cells that suits
 * the number of points so far. */
#include "engine/electrodes/earlier_neighbours.h"

#include "engine/electrodes/random_bits.h"
#include "physics/periodic.h"

#include <math.h>
#include <string.h>

enum { MOST_NEIGHBOURS = PATTERN_WIDTH - 1, FIRST_STAGE = 2 * PATTERN_WIDTH, POINTS_PER_CELL = 2 };

typedef struct cell_grid {
    const double_box *box;
    double heights[3]; /* between the box's opposite faces */
    int size[3];
    int *first, *next;     /* each cell's chain of places in the order, ascending; -1 ends it */
    double_vector *points; /* by place in the order */
} cell_grid;

typedef struct nearest_points {
    int count, places[MOST_NEIGHBOURS];
    double squared_distances[MOST_NEIGHBOURS]; /* ascending */
} nearest_points;

/* A shuffle by a linear congruential generator, which is the same on any machine. */
static void scatter(int *order, int count)
{
    uint64_t random = 1;
    for (int i = 0; i < count; i++) {
        const int other = (int)((next_random_bits(&random) >> 32U) * (uint64_t)(i + 1) >> 32U);
        order[i] = order[other];
        order[other] = i;
    }
}

/* In cells along each box vector, from 0 to the grid's size. */
static void locate(const cell_grid *grid, int place, double at[3])
{
    const double_vector u = fractional_coordinates(grid->box, grid->points[place]);
    const double fractions[3] = {u.x, u.y, u.z};
    for (int axis = 0; axis < 3; axis++)
        at[axis] = fmax(fractions[axis] - floor(fractions[axis]), 0) * grid->size[axis];
}

/* No index may be below minus the grid's size. */
static int cell_at(const cell_grid *grid, int a, int b, int c)
{
    const int *size = grid->size;
    return ((a + size[0]) % size[0] * size[1] + (b + size[1]) % size[1]) * size[2] +
           (c + size[2]) % size[2];
}

/* Holds the first `count` points in at most as many cells, and returns the side of a cell. */
static double fill_grid(cell_grid *grid, int count)
{
    const double side = cbrt(box_volume(grid->box) * POINTS_PER_CELL / count);
    int cells = 1;
    for (int axis = 0; axis < 3; axis++) {
        const int room = count / cells;
        grid->size[axis] = (int)fmax(fmin(grid->heights[axis] / side, room), 1);
        cells *= grid->size[axis];
    }
    memset(grid->first, -1, (size_t)cells * sizeof *grid->first);
    for (int place = count - 1; place >= 0; place--) {
        double at[3];
        locate(grid, place, at);
        int *first = &grid->first[cell_at(grid, (int)at[0], (int)at[1], (int)at[2])];
        grid->next[place] = *first;
        *first = place;
    }
    return side;
}

static void offer_cell(const cell_grid *grid, int cell, int place, double reach,
                       nearest_points *nearest)
{
    double *squares = nearest->squared_distances;
    for (int other = grid->first[cell]; other >= 0 && other < place; other = grid->next[other]) {
        const double square = squared_length(
            minimum_image(grid->box, difference(grid->points[other], grid->points[place])));
        const bool is_full = nearest->count == MOST_NEIGHBOURS;
        if (!(square < (is_full ? squares[MOST_NEIGHBOURS - 1] : reach * reach)))
            continue;
        nearest->count += !is_full;
        int i = nearest->count - 1;
        for (; i > 0 && squares[i - 1] > square; i--) {
            squares[i] = squares[i - 1];
            nearest->places[i] = nearest->places[i - 1];
        }
        squares[i] = square;
        nearest->places[i] = other;
    }
}

/* Searches ever further, until it has enough neighbours or has seen the whole grid. */
static nearest_points search(const cell_grid *grid, int place, double reach)
{
    double at[3];
    locate(grid, place, at);
    for (;;) {
        int low[3], high[3];
        bool sees_all = true;
        for (int axis = 0; axis < 3; axis++) {
            const int size = grid->size[axis];
            const double cells = fmin(reach / grid->heights[axis], 1) * size;
            low[axis] = (int)floor(at[axis] - cells);
            high[axis] = (int)fmin(at[axis] + cells, low[axis] + size - 1);
            sees_all &= high[axis] - low[axis] == size - 1;
        }
        nearest_points nearest = {0};
        for (int a = low[0]; a <= high[0]; a++)
            for (int b = low[1]; b <= high[1]; b++)
                for (int c = low[2]; c <= high[2]; c++)
                    offer_cell(grid, cell_at(grid, a, b, c), place, sees_all ? INFINITY : reach,
                               &nearest);
        if (sees_all || nearest.count == MOST_NEIGHBOURS)
            return nearest;
        reach *= 1.5;
    }
}

leyden_status find_earlier_neighbours(const double_box *box, const double *positions, int count,
                                      int *pattern, memory_pool *scratch)
{
    const double_vector bc = {box->by * box->cz, box->bx * box->cz,
                              box->bx * box->cy - box->by * box->cx};
    cell_grid grid = {.box = box,
                      .heights = {box_volume(box) / sqrt(squared_length(bc)),
                                  box->by * box->cz / hypot(box->cy, box->cz), box->cz}};
    int *order = pool_allocate(scratch, LEYDEN_MEMORY_HOST, (size_t)count * sizeof(int));
    grid.first = pool_allocate(scratch, LEYDEN_MEMORY_HOST, (size_t)count * sizeof(int));
    grid.next = pool_allocate(scratch, LEYDEN_MEMORY_HOST, (size_t)count * sizeof(int));
    grid.points = pool_allocate(scratch, LEYDEN_MEMORY_HOST, (size_t)count * sizeof *grid.points);
    TRY(pool_status(scratch));
    scatter(order, count);
    for (int place = 0; place < count; place++)
        grid.points[place] = vector_at(positions, order[place]);
    for (int end = count, begin = 0; end > 0; end = begin) {
        begin = end > FIRST_STAGE ? end / 2 : 0;
        const double side = fill_grid(&grid, end);
#pragma omp parallel for num_threads(scratch->device->bound.threads) schedule(dynamic, 64)
        for (int place = begin; place < end; place++) {
            const nearest_points nearest = search(&grid, place, side);
            int *own = pattern + (size_t)order[place] * PATTERN_WIDTH;
            own[0] = order[place];
            for (int i = 0; i < MOST_NEIGHBOURS; i++)
                own[i + 1] = i < nearest.count ? order[nearest.places[i]] : NO_NEIGHBOUR;
        }
    }
    return LEYDEN_SUCCESS;
}
