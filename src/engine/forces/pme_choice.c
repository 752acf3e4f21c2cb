/* PME's parameters: of those that are accurate enough, the cheapest. Nothing here depends on a
 * clock or the ranks. docs/theory.md has the formulas. */
#include "engine/forces/pme_choice.h"

#include "engine/exchange/duties.h"
#include "engine/forces/pme_error.h"
#include "engine/forces/splitting.h"
#include "physics/columns.h"
#include "physics/grid_parts.h"
#include "physics/periodic.h"
#include "status.h"

/* What one evaluation spends, in ns of one core or of a whole GPU. Only the ratios count. */
typedef struct pme_costs {
    double pair;   /* for a pair that is computed, with its share of the list */
    double excess; /* nm; tiles compute as many pairs as a sphere holds that is this much wider */
    double atom[MAX_SPLINE_ORDER + 1]; /* by order, to spread an atom and gather its force */
    double point;                      /* for a grid point in one convolution */
    double free_points;                /* a smaller grid is no faster, since latency bounds it */
} pme_costs;

/* Fitted to the times by stage in docs/performance.md. */
static const pme_costs CPU_COSTS = {1.6, 0.17, {[4] = 77, 88, 107}, 9.5, 0};
static const pme_costs GPU_COSTS = {0.0034, 0.33, {[4] = 0.15, 0.26, 0.43}, 0.04, 60000};

/* Of OpenMM's squared error. The rest is a margin for lattices, which are not random. */
#define ERROR_SHARE 0.7

/* nm. With a shorter range the grid's errors move to the wavelengths of chemical bonds, where
 * molecules no longer screen them. */
#define SHORTEST_RANGE 0.5
#define RANGE_STEP 0.99 /* from one range that is tried to the next */

#define SPACING_SLACK 1.02 /* keeps a fluctuating box on one grid */

/* Along c the grid keeps the waves up to this many times the end of the spectrum's main lobe, if
 * they are no more than that share of all. In water the forces' error then grows by 3%. */
#define KEPT_LOBES 1.05
#define WORTHWHILE_SHARE 0.8

pme_cell describe_cell(const double_box *box, double height)
{
    const double_vector b = {box->bx, box->by, 0}, c = {box->cx, box->cy, box->cz};
    return (pme_cell){{box->ax, sqrt(squared_length(b)), sqrt(squared_length(c))},
                      box->ax * box->by * height};
}

column_path path_of_cell(const pme_cell *cell, int num_atoms)
{
    const double *lengths = cell->lengths;
    const double_box sides = {
        .ax = lengths[0], .by = lengths[1], .cz = lengths[2], .periodic = cell->volume > 0};
    return choose_path(&sides, sides.periodic ? cell->volume / (sides.ax * sides.by) : 0,
                       num_atoms);
}

pme_choice fixed_pme(const leyden_model *model)
{
    return (pme_choice){gaussian_splitting(model->pme_splitting, model->cutoff), 0, OPENMM_ORDER};
}

static double points_needed(const pme_choice *choice, const pme_cell *cell, int axis)
{
    return fmax(cell->lengths[axis] / choice->spacing, choice->order);
}

/* Even, with no prime factor above 7. */
static int quick_size(int least)
{
    for (int size = least + least % 2;; size += 2) {
        int rest = size;
        for (int factor = 2; factor <= 7; factor++)
            while (rest % factor == 0)
                rest /= factor;
        if (rest == 1)
            return size;
    }
}

static double grid_size(double needed)
{
    return needed < 1e8 ? quick_size((int)ceil(needed)) : ceil(needed);
}

/* The range must also cover the overlap of Gaussians, to a small part of the tolerance. */
static double shortest_range(const leyden_model *model, double tolerance)
{
    double widest = 0;
    for (int electrode = 0; electrode < model->num_electrodes; electrode++)
        widest = fmax(widest, leyden_model_electrode_width(model, electrode));
    return fmax(SHORTEST_RANGE, sqrt(2 * (4 - log(tolerance))) * widest);
}

/* For one atom, and without what no choice changes: pairs of two atoms with a strength reach the
 * cutoff anyway. */
static double cost_of(const atom_system *atoms, const pme_cell *cell, const pme_choice *choice)
{
    const pme_costs *costs = atoms->queue->traits.is_asynchronous ? &GPU_COSTS : &CPU_COSTS;
    const double count = atoms->model->num_atoms, strong = atoms->num_strong_atoms / count;
    const double half_sphere = 2 * PI / 3 * pow(choice->splitting.range + costs->excess, 3);
    const double pairs = (1 - strong * strong) * half_sphere * count / cell->volume;
    double points = 1;
    for (int axis = 0; axis < 3; axis++)
        points *= grid_size(points_needed(choice, cell, axis));
    points = fmax(points, costs->free_points) * grid_passes(&atoms->arrays);
    return costs->pair * pairs + costs->atom[choice->order] + costs->point * points / count;
}

pme_choice choose_pme(const atom_system *atoms, double tolerance, const pme_cell *cell)
{
    const double cutoff = atoms->model->cutoff, shape = shape_for_tolerance(tolerance);
    const double allowed = ERROR_SHARE * error_of_openmm(tolerance) / cutoff;
    const double shortest = shortest_range(atoms->model, tolerance);
    const kernel_profile profile = profile_kernel(compact_splitting(shape, 1));
    pme_choice best = {{.range = cutoff},
                       cutoff * widest_mesh(&profile, MAX_SPLINE_ORDER, allowed * cutoff),
                       MAX_SPLINE_ORDER};
    double least_cost = INFINITY, range = cutoff;
    while (cell->volume > 0 && range >= fmin(shortest, cutoff)) {
        for (int order = MIN_SPLINE_ORDER; order <= MAX_SPLINE_ORDER; order++) {
            const double spacing = range * widest_mesh(&profile, order, allowed * range);
            const pme_choice choice = {{.range = range}, spacing, order};
            const double cost = cost_of(atoms, cell, &choice);
            if (cost < least_cost) {
                least_cost = cost;
                best = choice;
            }
        }
        range *= RANGE_STEP;
    }
    best.splitting = compact_splitting(shape, best.splitting.range);
    return best;
}

leyden_status choose_pme_grid(const leyden_model *model, const pme_choice *choice,
                              const double_box *box, pme_grid *grid)
{
    const pme_cell cell = describe_cell(box, box->cz);
    double sizes[3];
    for (int axis = 0; axis < 3; axis++)
        sizes[axis] = grid_size(choice->spacing > 0 ? points_needed(choice, &cell, axis)
                                                    : fmax(model->pme_grid[axis], choice->order));
    if (!(sizes[0] * sizes[1] * sizes[2] < MAX_GRID_POINTS))
        return FAIL(LEYDEN_ERROR_MEMORY,
                    "PME needs a grid of %.0f x %.0f x %.0f points, and the limit is %g: raise the "
                    "tolerance or the cutoff, or shrink the box",
                    sizes[0], sizes[1], sizes[2], MAX_GRID_POINTS);
    *grid = plain_grid(sizes, choice->order);
    return LEYDEN_SUCCESS;
}

pme_grid plain_grid(const double sizes[3], int order)
{
    return (pme_grid){.size = {(int)sizes[0], (int)sizes[1], (int)sizes[2]},
                      .order = order,
                      .vectors = {{0, 1, 2}}};
}

/* Splines of a low order need a grid that is much finer than the spectrum's main lobe. The waves
 * beyond that lobe then carry only the tail, which the grid lacks beyond its last wave anyway. */
static int waves_to_keep(const pme_grid *grid, ewald_splitting splitting, double length)
{
    const int all = all_waves_of_line(grid);
    if (splitting.shape == 0)
        return all;
    const double needed = 1 + ceil(KEPT_LOBES * main_lobe(splitting) * length / (2 * PI));
    return needed <= WORTHWHILE_SHARE * all ? (int)needed : all;
}

pme_grid arrange_grid(const pme_grid *grid, const pme_choice *choice, const pme_cell *cell,
                      int num_atoms)
{
    pme_grid arranged = {.order = grid->order, .vectors = path_of_cell(cell, num_atoms).axes};
    for (int axis = 0; axis < 3; axis++)
        arranged.size[axis] = points_along(grid, arranged.vectors.at[axis]);
    arranged.waves = cell->volume > 0 ? waves_to_keep(&arranged, choice->splitting,
                                                      cell->lengths[arranged.vectors.at[2]])
                                      : all_waves_of_line(&arranged);
    return arranged;
}

int points_along(const pme_grid *grid, int vector)
{
    const int *vectors = grid->vectors.at;
    return grid->size[vectors[0] == vector ? 0 : vectors[1] == vector ? 1 : 2];
}

bool pme_grid_suits(const pme_choice *choice, const double_box *box, const pme_grid *grid)
{
    if (grid->order == 0)
        return false;
    const pme_cell cell = describe_cell(box, box->cz);
    for (int axis = 0; axis < 3 && choice->spacing > 0; axis++) {
        const double needed = points_needed(choice, &cell, axis);
        const int size = points_along(grid, axis);
        if (needed > SPACING_SLACK * size || 1.5 * needed < size)
            return false;
    }
    return true;
}
