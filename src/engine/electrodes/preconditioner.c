/* Builds G row by row on the CPU; docs/theory.md has the formulas. */
#include "engine/electrodes/preconditioner.h"

#include "engine/atoms/box.h"
#include "engine/electrodes/compact_order.h"
#include "engine/electrodes/earlier_neighbours.h"
#include "physics/electrodes.h"
#include "physics/periodic.h"

#include <math.h>
#include <string.h>

/* A pivot below this share of its diagonal element has too few digits. */
#define LEAST_PIVOT 1e-10
/* Gaussians that are this many widths apart act as points, to the last digit. */
#define POINT_DISTANCE 6

/* A row's atom, which comes first, and its neighbours at their nearest images. */
typedef struct cluster {
    int count;
    double shift; /* of every element */
    double_vector points[PATTERN_WIDTH];
    atom_metal metals[PATTERN_WIDTH];
} cluster;

static double coupling(const cluster *atoms, int i, int j)
{
    if (i == j)
        return metal_stiffness(&atoms->metals[i]);
    const double a = atoms->metals[i].gaussian_width, b = atoms->metals[j].gaussian_width;
    const double r2 = fmax(squared_length(difference(atoms->points[i], atoms->points[j])), 1e-30);
    const double square = a * a + b * b;
    const bool overlaps = r2 < POINT_DISTANCE * POINT_DISTANCE * square;
    return COULOMB_CONSTANT * (overlaps ? erf(sqrt(r2 / square)) : 1) / sqrt(r2);
}

/* Writes the rows of the Cholesky factor up to the first that fails, and returns their number. */
static int factor_cluster(const cluster *atoms, double lower[PATTERN_WIDTH][PATTERN_WIDTH])
{
    for (int i = 0; i < atoms->count; i++) {
        for (int j = 0; j <= i; j++) {
            const double element = coupling(atoms, i, j) + atoms->shift;
            double rest = element;
            for (int k = 0; k < j; k++)
                rest -= lower[i][k] * lower[j][k];
            if (i > 0 && j == i && !(rest > LEAST_PIVOT * element))
                return i;
            lower[i][j] = j < i ? rest / lower[j][j] : sqrt(rest);
        }
    }
    return atoms->count;
}

/* A row's net charge makes potentials of long waves, which are the larger the wider the cell is.
 * The shift divides that charge by about one more than this. In a cell 38 nm wide it halves the
 * iterations, and below 7 nm it only disturbs. */
static double neutrality_for(const double_box *box)
{
    const double middle = fmax(fmin(box->ax, box->by), fmin(fmax(box->ax, box->by), box->cz));
    return fmin(fmax(middle / 7 - 1, 0), 6);
}

/* The first column of the cluster's inverse, over the root of its first element. Neighbours from
 * the first one that makes the cluster singular are left out. */
static void find_row(const preconditioner *self, const electrode_system *system, int *columns,
                     float *values)
{
    cluster atoms = {0};
    const double_vector centre = vector_at(self->positions, columns[0]);
    for (; atoms.count < PATTERN_WIDTH && columns[atoms.count] != NO_NEIGHBOUR; atoms.count++) {
        const int row = columns[atoms.count];
        atoms.points[atoms.count] =
            minimum_image(&self->box, difference(vector_at(self->positions, row), centre));
        atoms.metals[atoms.count] = model_metal_of(system->atoms->model, system->row_atoms[row]);
    }
    const double radius = sqrt(squared_length(atoms.points[atoms.count - 1]));
    atoms.shift = radius > 0 ? neutrality_for(&self->box) * COULOMB_CONSTANT / radius : 0;
    double lower[PATTERN_WIDTH][PATTERN_WIDTH], column[PATTERN_WIDTH] = {1};
    const int count = factor_cluster(&atoms, lower);
    for (int i = 0; i < count; i++) {
        for (int k = 0; k < i; k++)
            column[i] -= lower[i][k] * column[k];
        column[i] /= lower[i][i];
    }
    for (int i = count - 1; i >= 0; i--) {
        column[i] /= lower[i][i];
        for (int k = 0; k < i; k++)
            column[k] -= lower[i][k] * column[i];
    }
    for (int i = 0; i < PATTERN_WIDTH; i++) {
        values[i] = (float)(column[i] / sqrt(column[0]));
        columns[i] = i < count ? columns[i] : NO_NEIGHBOUR;
    }
}

/* G in CPU memory, with PATTERN_WIDTH entries for each row. */
typedef struct padded_rows {
    int *columns;
    float *values;
} padded_rows;

static leyden_status find_rows(const preconditioner *self, const electrode_system *system,
                               padded_rows rows, memory_pool *scratch)
{
    TRY(find_earlier_neighbours(&self->box, self->positions, system->size, rows.columns, scratch));
#pragma omp parallel for num_threads(scratch->device->bound.threads) schedule(static)
    for (size_t row = 0; row < (size_t)system->size; row++)
        find_row(self, system, rows.columns + row * PATTERN_WIDTH,
                 rows.values + row * PATTERN_WIDTH);
    return LEYDEN_SUCCESS;
}

/* A counting sort of the entries by row, or by column for the transpose. */
static leyden_status upload(preconditioner *self, size_t size, padded_rows rows, bool transposes,
                            memory_pool *scratch)
{
    const size_t most = size * PATTERN_WIDTH;
    int64_t *starts = pool_allocate(scratch, LEYDEN_MEMORY_HOST, (size + 2) * sizeof *starts);
    sparse_entry *entries = pool_allocate(scratch, LEYDEN_MEMORY_HOST, most * sizeof *entries);
    TRY(pool_status(scratch));
    for (size_t i = 0; i < most; i++)
        if (rows.columns[i] != NO_NEIGHBOUR)
            starts[2 + (transposes ? (size_t)rows.columns[i] : i / PATTERN_WIDTH)]++;
    for (size_t row = 0; row < size; row++)
        starts[row + 2] += starts[row + 1];
    for (size_t i = 0; i < most; i++) {
        const int row = (int)(i / PATTERN_WIDTH), column = rows.columns[i];
        if (column != NO_NEIGHBOUR)
            entries[starts[1 + (transposes ? column : row)]++] =
                (sparse_entry){transposes ? row : column, rows.values[i]};
    }
    sparse_matrix *matrix = transposes ? &self->transpose : &self->factor;
    matrix->starts = pool_upload(&self->pool, starts, (size + 1) * sizeof *starts);
    matrix->entries = pool_upload(&self->pool, entries, (size_t)starts[size] * sizeof *entries);
    return pool_status(&self->pool);
}

static leyden_status upload_order(preconditioner *self, const electrode_system *system,
                                  memory_pool *scratch)
{
    const size_t bytes = (size_t)system->size * sizeof(int);
    self->order = pool_allocate(&self->pool, LEYDEN_MEMORY_HOST, bytes);
    TRY(pool_status(&self->pool));
    TRY(find_compact_order(system, &self->box, self->positions, self->order, scratch));
    self->device_order = pool_upload(&self->pool, self->order, bytes);
    return pool_status(&self->pool);
}

/* One rank finds G for all, because their CPUs may round erf() differently. */
static leyden_status build(preconditioner *self, const electrode_system *system,
                           memory_pool *scratch)
{
    const ranks *group = system->queue->group;
    const int root = system->queue->options->solver_rank;
    const size_t size = (size_t)system->size, most = size * PATTERN_WIDTH;
    padded_rows rows;
    rows.columns = pool_allocate(scratch, LEYDEN_MEMORY_HOST, most * sizeof(int));
    rows.values = pool_allocate(scratch, LEYDEN_MEMORY_HOST, most * sizeof(float));
    leyden_status status = pool_status(scratch);
    if (status == LEYDEN_SUCCESS && group->rank == root)
        status = find_rows(self, system, rows, scratch);
    TRY(ranks_agree(group, status));
    TRY(status);
    TRY(ranks_broadcast(group, rows.columns, most * sizeof(int), root));
    TRY(ranks_broadcast(group, rows.values, most * sizeof(float), root));
    status = upload(self, size, rows, false, scratch);
    if (status == LEYDEN_SUCCESS)
        status = upload(self, size, rows, true, scratch);
    if (status == LEYDEN_SUCCESS)
        status = upload_order(self, system, scratch);
    return queue_settle(system->queue, status);
}

static bool serves(const preconditioner *self, const double_box *box, const double *positions,
                   int size)
{
    if (!self->box.periodic || box_distance(&self->box, box) > PRECONDITIONER_TOLERANCE)
        return false;
    for (int row = 0; row < size; row++) {
        const double_vector moved =
            difference(vector_at(positions, row), vector_at(self->positions, row));
        if (squared_length(minimum_image(box, moved)) >
            PRECONDITIONER_TOLERANCE * PRECONDITIONER_TOLERANCE)
            return false;
    }
    return true;
}

static leyden_status refresh(preconditioner *self, const electrode_system *system, bool *is_kept,
                             memory_pool *scratch)
{
    const double_box *box = &system->atoms->frame.box;
    const size_t bytes = (size_t)3 * system->size * sizeof(double);
    const double *positions = pool_download(scratch, system->atoms->arrays.matrix_positions, bytes);
    TRY(ranks_agree(system->queue->group, pool_status(scratch)));
    if (!serves(self, box, positions, system->size)) {
        *is_kept = false;
        self->box = *box;
        memcpy(self->positions, positions, bytes);
    } else if (self->is_built) {
        return LEYDEN_SUCCESS;
    }
    preconditioner_release(self);
    TRY(build(self, system, scratch));
    self->is_built = true;
    return LEYDEN_SUCCESS;
}

leyden_status preconditioner_refresh(preconditioner *self, const electrode_system *system,
                                     bool *is_kept)
{
    memory_pool scratch = {.device = system->queue->device};
    const leyden_status status = refresh(self, system, is_kept, &scratch);
    pool_release(&scratch);
    return name_purpose("the preconditioner of conjugate gradients", status);
}

void preconditioner_release(preconditioner *self)
{
    pool_release(&self->pool);
    self->is_built = false;
}
