/* The device multiplies the far part of the inverse by probes, and the CPU finds each patch's modes
 * from the answers. The first probes are a unit potential on each electrode, and the modes hold
 * those answers exactly, so no electrode's total charge has any error from the compression. */
#include "engine/electrodes/compression.h"

#include "engine/electrodes/modes.h"
#include "engine/electrodes/patches.h"
#include "engine/electrodes/random_bits.h"
#include "physics/compression.h"

#include <string.h>

enum {
    FEWEST_ROWS = 1025,   /* fewer take less time than the launches around their product */
    MOST_ELECTRODES = 12, /* each takes one probe, and one or two modes of every patch */
    ATTEMPTS = 4          /* after each, a patch that needs too many modes gets more near tiles */
};

/* The error of a row's far part over the row's length, as a share of PME's tolerance. With flat,
 * porous and triclinic electrodes, the charges' relative error was then at most about that
 * tolerance. */
#define ERROR_RATIO 0.025
/* A tile is near if its rows are on average this many times as long as that error. The
 * size changed little between half and twice this ratio. */
#define NEAR_RATIO 160
/* Potentials are smooth, so errors that a whole patch shares add up. A probe's noise therefore has
 * a part of this size that is the same throughout a patch. */
#define SMOOTH_NOISE 2
/* The share of the dense tiles from which on compression does not pay. */
#define WORTHWHILE_SHARE 0.8

layout_sizes sizes_of_layout(const inverse_layout *layout)
{
    return (layout_sizes){.rows = (size_t)count_places(layout) * sizeof(int),
                          .first_modes = ((size_t)layout->num_patches + 1) * sizeof(int),
                          .modes = (size_t)layout->num_modes * INVERSE_TILE * sizeof(float),
                          .places = (size_t)layout->num_tiles * sizeof(tile_place)};
}

leyden_status allocate_layout(inverse_layout *layout, memory_pool *pool)
{
    const layout_sizes bytes = sizes_of_layout(layout);
    layout->rows = pool_allocate(pool, LEYDEN_MEMORY_HOST, bytes.rows);
    layout->first_modes = pool_allocate(pool, LEYDEN_MEMORY_HOST, bytes.first_modes);
    layout->modes = pool_allocate(pool, LEYDEN_MEMORY_HOST, bytes.modes);
    layout->places = pool_allocate(pool, LEYDEN_MEMORY_HOST, bytes.places);
    return pool_status(pool);
}

inverse_layout upload_layout(const inverse_layout *layout, memory_pool *pool)
{
    const layout_sizes bytes = sizes_of_layout(layout);
    inverse_layout copy = *layout;
    copy.rows = pool_upload(pool, layout->rows, bytes.rows);
    copy.first_modes = pool_upload(pool, layout->first_modes, bytes.first_modes);
    copy.modes = pool_upload(pool, layout->modes, bytes.modes);
    copy.places = pool_upload(pool, layout->places, bytes.places);
    return copy;
}

typedef struct compression {
    const electrode_system *system;
    memory_pool *scratch;
    compression_arrays device;
    mode_request request;
    int num_patches, num_near_tiles;
    size_t num_places, num_pairs;
    /* In CPU memory. */
    int *rows;
    const double *squared_norms;
    double *near_limits; /* by patch: the least squared norm of its near tiles */
    bool *is_near;
    probe_values *modes; /* by place */
    int *mode_counts;    /* by patch */
} compression;

static void run_step(const compression *self, compression_step step)
{
    ENQUEUE(self->system->queue, electrodes.compress_inverse, &self->device, step);
}

static leyden_status measure(compression *self)
{
    memory_pool *scratch = self->scratch;
    self->rows = pool_allocate(scratch, LEYDEN_MEMORY_HOST, self->num_places * sizeof(int));
    TRY(pool_status(scratch));
    TRY(find_patches(self->system, self->rows, scratch));
    const size_t bytes = self->num_pairs * sizeof(double);
    self->device.layout.num_patches = self->num_patches;
    self->device.layout.rows = pool_upload(scratch, self->rows, self->num_places * sizeof(int));
    self->device.squared_norms = pool_allocate(scratch, LEYDEN_MEMORY_DEVICE, bytes);
    TRY(pool_status(scratch));
    run_step(self, MEASURE_TILES);
    self->squared_norms = pool_download(scratch, self->device.squared_norms, bytes);
    TRY(pool_status(scratch));
    double sum = 0;
    for (int patch = 0; patch < self->num_patches; patch++)
        sum += self->squared_norms[pair_index(patch, patch)];
    self->request.scale = sqrt(sum / self->system->size);
    return LEYDEN_SUCCESS;
}

static float random_sign(uint64_t *state)
{
    return next_random_bits(state) >> 63U ? 1 : -1;
}

static leyden_status prepare_probes(compression *self)
{
    memory_pool *scratch = self->scratch;
    const size_t bytes = self->num_places * sizeof(probe_values);
    probe_values *probes = self->modes = pool_allocate(scratch, LEYDEN_MEMORY_HOST, bytes);
    self->is_near = pool_allocate(scratch, LEYDEN_MEMORY_HOST, self->num_pairs * sizeof(bool));
    self->near_limits =
        pool_allocate(scratch, LEYDEN_MEMORY_HOST, self->num_patches * sizeof(double));
    self->mode_counts = pool_allocate(scratch, LEYDEN_MEMORY_HOST, self->num_patches * sizeof(int));
    TRY(pool_status(scratch));
    uint64_t random = 1;
    probe_values smooth = {{0}};
    for (int place = 0; place < self->system->size; place++) {
        probes[place].of[electrode_of_row(self->system, self->rows[place])] = 1;
        for (int k = self->request.num_electrodes; k < NUM_PROBES; k++) {
            if (place % INVERSE_TILE == 0)
                smooth.of[k] = SMOOTH_NOISE * random_sign(&random);
            probes[place].of[k] = smooth.of[k] + random_sign(&random);
        }
    }
    self->device.probes = pool_upload(scratch, probes, bytes);
    self->device.answers = pool_allocate(scratch, LEYDEN_MEMORY_DEVICE,
                                         self->num_places * NUM_PROBES * sizeof(double));
    return pool_status(scratch);
}

/* The cell's longest waves couple all patches alike, which takes few modes however strong it is. So
 * a tile with less than twice the norm of a patch's weakest is far too. The last patch may be
 * short, so its tile does not count as the weakest. */
static double first_near_limit(const compression *self, int patch)
{
    const double length = NEAR_RATIO * self->request.error * self->request.scale;
    double weakest = INFINITY;
    for (int other = 0; other < self->num_patches - 1; other++)
        weakest = fmin(weakest, self->squared_norms[pair_index(patch, other)]);
    return fmax(length * length * INVERSE_TILE, 4 * weakest);
}

static void choose_near_tiles(compression *self)
{
    double *limits = self->near_limits;
    self->num_near_tiles = 0;
    for (int row = 0; row < self->num_patches; row++) {
        if (self->mode_counts[row] == 0)
            limits[row] = first_near_limit(self, row);
        else if (self->mode_counts[row] > MOST_MODES)
            limits[row] /= 8;
        for (int column = 0; column <= row; column++) {
            const int64_t pair = pair_index(row, column);
            self->is_near[pair] =
                column == row || !(self->squared_norms[pair] < fmin(limits[row], limits[column]));
            self->num_near_tiles += self->is_near[pair];
        }
    }
}

/* Gives the number of all modes, or 0 if some patch needs too many. */
static leyden_status find_all_modes(compression *self, int *num_modes)
{
    memory_pool *scratch = self->scratch;
    self->device.is_near = pool_upload(scratch, self->is_near, self->num_pairs * sizeof(bool));
    TRY(pool_status(scratch));
    const size_t bytes = self->num_places * NUM_PROBES * sizeof(double);
    queue_clear(self->system->queue, self->device.answers, bytes);
    for (int patch = 0; patch < self->num_patches; patch++) {
        self->device.probed_patch = patch;
        run_step(self, PROBE_FAR_FIELD);
    }
    const double *answers = pool_download(scratch, self->device.answers, bytes);
    TRY(pool_status(scratch));
    int sum = 0, most = 0;
#pragma omp parallel for num_threads(scratch->device->bound.threads) schedule(dynamic) reduction(+ : sum) reduction(max : most)
    for (int patch = 0; patch < self->num_patches; patch++) {
        const size_t first = (size_t)patch * INVERSE_TILE;
        int electrodes[INVERSE_TILE];
        for (int i = 0; i < INVERSE_TILE; i++) {
            const int row = self->rows[first + i];
            electrodes[i] = row < 0 ? -1 : electrode_of_row(self->system, row);
        }
        const int count = find_modes(self->request, electrodes, answers + first * NUM_PROBES,
                                     self->modes + first);
        self->mode_counts[patch] = count;
        sum += count;
        most = count > most ? count : most;
    }
    *num_modes = most > MOST_MODES ? 0 : sum;
    return LEYDEN_SUCCESS;
}

static int count_tiles(const compression *self, int num_modes)
{
    return self->num_near_tiles + (int)first_tile_of_row(count_stretches(num_modes));
}

/* Tiles come in order of their rows, and those that couple modes are all kept. */
static leyden_status lay_out(const compression *self, int num_modes, inverse_layout *layout)
{
    const int patches = self->num_patches;
    *layout = (inverse_layout){
        .num_patches = patches, .num_modes = num_modes, .num_tiles = count_tiles(self, num_modes)};
    TRY(allocate_layout(layout, self->scratch));
    memcpy(layout->rows, self->rows, sizes_of_layout(layout).rows);
    float *value = layout->modes;
    for (int patch = 0; patch < patches; patch++) {
        layout->first_modes[patch + 1] = layout->first_modes[patch] + self->mode_counts[patch];
        for (int mode = 0; mode < self->mode_counts[patch]; mode++)
            for (int i = 0; i < INVERSE_TILE; i++)
                *value++ = self->modes[patch * INVERSE_TILE + i].of[mode];
    }
    for (int row = 0, tile = 0; tile < layout->num_tiles; row++)
        for (int column = row < patches ? 0 : patches; column <= row; column++)
            if (row >= patches || self->is_near[pair_index(row, column)])
                layout->places[tile++] = (tile_place){row, column};
    return LEYDEN_SUCCESS;
}

static leyden_status fill_tiles(compression *self, const inverse_layout *layout, memory_pool *pool)
{
    memory_pool *scratch = self->scratch;
    compression_arrays *device = &self->device;
    const size_t modes = (size_t)layout->num_modes;
    int *patches = pool_allocate(scratch, LEYDEN_MEMORY_HOST, modes * sizeof *patches);
    TRY(pool_status(scratch));
    for (int patch = 0; patch < layout->num_patches; patch++)
        for (int mode = layout->first_modes[patch]; mode < layout->first_modes[patch + 1]; mode++)
            patches[mode] = patch;
    device->layout = upload_layout(layout, scratch);
    device->mode_patches = pool_upload(scratch, patches, modes * sizeof *patches);
    device->probes = pool_upload(scratch, self->modes, self->num_places * sizeof *self->modes);
    device->mode_answers =
        pool_allocate(scratch, LEYDEN_MEMORY_DEVICE, modes * self->num_places * sizeof(float));
    device->tiles = pool_allocate(pool, LEYDEN_MEMORY_DEVICE,
                                  (size_t)layout->num_tiles * TILE_ELEMENTS * sizeof(float));
    TRY(pool_status(scratch));
    TRY(pool_status(pool));
    run_step(self, MULTIPLY_MODES);
    run_step(self, FILL_TILES);
    return device_wait(scratch->device);
}

leyden_status compress_inverse(const electrode_system *system, const float *dense,
                               inverse_layout *layout, float **tiles, memory_pool *pool,
                               memory_pool *scratch)
{
    const leyden_model *model = system->atoms->model;
    if (system->size < FEWEST_ROWS || model->num_electrodes > MOST_ELECTRODES)
        return LEYDEN_SUCCESS;
    const int patches = count_stretches(system->size);
    const double tolerance = fmin(accuracy_asked_for(model),
                                  accuracy_pme_tolerance(system->atoms, system->forces->accuracy));
    compression self = {
        .system = system,
        .scratch = scratch,
        .device.dense = dense,
        .request = {.num_electrodes = model->num_electrodes, .error = ERROR_RATIO * tolerance},
        .num_patches = patches,
        .num_places = (size_t)patches * INVERSE_TILE,
        .num_pairs = (size_t)first_tile_of_row(patches)};
    TRY(measure(&self));
    TRY(prepare_probes(&self));
    const double most_tiles = WORTHWHILE_SHARE * (double)self.num_pairs;
    int num_modes = 0;
    for (int attempt = 0; attempt < ATTEMPTS && num_modes == 0; attempt++) {
        choose_near_tiles(&self);
        if (self.num_near_tiles > most_tiles)
            return LEYDEN_SUCCESS;
        TRY(find_all_modes(&self, &num_modes));
    }
    if (num_modes == 0 || count_tiles(&self, num_modes) > most_tiles)
        return LEYDEN_SUCCESS;
    TRY(lay_out(&self, num_modes, layout));
    TRY(fill_tiles(&self, layout, pool));
    *tiles = self.device.tiles;
    return LEYDEN_SUCCESS;
}
