/* How far atoms are from the nearest electrode atom, by a grid of cells over the periodic box. */
#include "cli/bench/thermal_motion.h"
#include "cli/job.h"
#include "orientation.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_CELLS_ALONG_AXIS = 128 };

typedef struct {
    double fractions[3]; /* of a, b and c, from 0 to 1 */
    int next;            /* in the same cell; 0, which is no entry, ends the chain */
} grid_entry;

typedef struct {
    const double *box;
    double reciprocal[3][3];
    int cells[3];
    int *heads;
    grid_entry *entries;
} cell_grid;

static void locate(const cell_grid *grid, const double r[3], double fractions[3], int cell[3])
{
    for (int i = 0; i < 3; i++) {
        const double *k = grid->reciprocal[i];
        const double fraction = k[0] * r[0] + k[1] * r[1] + k[2] * r[2];
        fractions[i] = fraction - floor(fraction);
        cell[i] = (int)fmin(fractions[i] * grid->cells[i], grid->cells[i] - 1);
    }
}

static int *head_of(const cell_grid *grid, const int cell[3])
{
    return &grid->heads[(cell[0] * grid->cells[1] + cell[1]) * grid->cells[2] + cell[2]];
}

static void fill(cell_grid *grid, const leyden_model *model)
{
    int entry = 0;
    for (int electrode = 0; electrode < leyden_model_num_electrodes(model); electrode++) {
        int count = 0;
        const int *atoms = leyden_model_electrode_atoms(model, electrode, &count);
        for (int i = 0; i < count; i++) {
            int cell[3];
            grid_entry *added = &grid->entries[++entry];
            locate(grid, leyden_model_positions(model) + 3 * (size_t)atoms[i], added->fractions,
                   cell);
            added->next = *head_of(grid, cell);
            *head_of(grid, cell) = entry;
        }
    }
}

static double nearest_distance(const cell_grid *grid, const double r[3], double reach)
{
    const double *box = grid->box;
    double fractions[3];
    int home[3];
    locate(grid, r, fractions, home);
    double nearest = reach * reach;
    for (int neighbour = 0; neighbour < 27; neighbour++) {
        int cell[3] = {home[0] + neighbour / 9 - 1, home[1] + neighbour / 3 % 3 - 1,
                       home[2] + neighbour % 3 - 1};
        double origin[3];
        for (int i = 0; i < 3; i++) {
            const int image = (cell[i] >= grid->cells[i]) - (cell[i] < 0);
            cell[i] -= image * grid->cells[i];
            origin[i] = fractions[i] - image;
        }
        for (int entry = *head_of(grid, cell); entry; entry = grid->entries[entry].next) {
            const double *f = grid->entries[entry].fractions;
            const double d[3] = {f[0] - origin[0], f[1] - origin[1], f[2] - origin[2]};
            const double x = d[0] * box[0] + d[1] * box[3] + d[2] * box[6];
            const double y = d[1] * box[4] + d[2] * box[7];
            const double z = d[2] * box[8];
            const double squared = x * x + y * y + z * z;
            nearest = squared < nearest ? squared : nearest;
        }
    }
    return sqrt(nearest);
}

bool electrode_distances(const leyden_model *model, const int *ids, int count, double reach,
                         double *distances)
{
    cell_grid grid = {.box = leyden_model_box(model)};
    if (leyden_model_num_electrodes(model) == 0 || !grid.box) {
        for (int i = 0; i < count; i++)
            distances[i] = reach;
        return true;
    }
    double widths[3];
    reciprocal_vectors(grid.box, grid.reciprocal, widths);
    size_t num_cells = 1;
    for (int i = 0; i < 3; i++) {
        grid.cells[i] = (int)fmin(fmax(widths[i] / reach, 1), MAX_CELLS_ALONG_AXIS);
        num_cells *= (size_t)grid.cells[i];
    }
    grid.heads = allocate_array(num_cells, sizeof *grid.heads);
    grid.entries = allocate_array((size_t)leyden_model_num_atoms(model) + 1, sizeof *grid.entries);
    const bool ok = grid.heads && grid.entries;
    if (ok) {
        fill(&grid, model);
        const double *positions = leyden_model_positions(model);
        for (int i = 0; i < count; i++)
            distances[i] = nearest_distance(&grid, positions + 3 * (size_t)ids[i], reach);
    }
    free(grid.entries);
    free(grid.heads);
    return ok;
}
