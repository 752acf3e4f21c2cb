/* The PME grids, and their convolution with the influence function. Transforms are single-threaded
 * plans, chosen without a stopwatch, on planes of constant a and on sheets of constant b. */
#include "cpu/accumulate.h"
#include "cpu/pme.h"
#include "cpu/shares.h"

#include <string.h>

static int64_t round_up(int64_t count, int64_t unit)
{
    return (count + unit - 1) / unit * unit;
}

/* A thread has room for two sheets or for two planes. */
static int64_t scratch_size(const pme_state *pme)
{
    const int64_t sheets = 2 * pme->sheet_line * pme->grid.size[0];
    return sheets > 2 * pme->spectrum_plane ? sheets : 2 * pme->spectrum_plane;
}

static FFTW(complex) * own_scratch(const pme_state *pme)
{
    return pme->sheets + scratch_size(pme) * omp_get_thread_num();
}

/* Each axis has a plan of its own, because FFTW's estimates are up to three times slower in place.
 * Its planner is not thread-safe; a named critical section is one lock for all variants. */
static bool make_plans(pme_state *pme)
{
    const int *size = pme->grid.size;
    const int line = (int)pme->line, spectrum_line = (int)pme->spectrum_line;
    const int sheet_line = (int)pme->sheet_line;
    const FFTW(iodim) along_a = {size[0], sheet_line, sheet_line};
    const FFTW(iodim) along_b = {size[1], spectrum_line, spectrum_line}, along_c = {size[2], 1, 1};
    const FFTW(iodim) across = {sheet_line, 1, 1};
    const FFTW(iodim) lines_in = {size[1], line, spectrum_line},
                      lines_out = {size[1], spectrum_line, line};
    FFTW(complex) *own = pme->sheets, *transformed = own + size[0] * pme->sheet_line;
    FFTW(complex) *waves = own + pme->spectrum_plane;
    FFTW(plan) *plans = pme->plans;
#pragma omp critical(leyden_fftw_planner)
    {
        plans[FORWARD_C] =
            FFTW(plan_guru_dft_r2c)(1, &along_c, 1, &lines_in, pme->charges, own, FFTW_ESTIMATE);
        plans[FORWARD_B] =
            FFTW(plan_guru_dft)(1, &along_b, 1, &across, own, waves, FFTW_FORWARD, FFTW_ESTIMATE);
        plans[FORWARD_A] = FFTW(plan_guru_dft)(1, &along_a, 1, &across, own, transformed,
                                               FFTW_FORWARD, FFTW_ESTIMATE);
        plans[BACKWARD_A] = FFTW(plan_guru_dft)(1, &along_a, 1, &across, transformed, own,
                                                FFTW_BACKWARD, FFTW_ESTIMATE);
        plans[BACKWARD_B] =
            FFTW(plan_guru_dft)(1, &along_b, 1, &across, waves, own, FFTW_BACKWARD, FFTW_ESTIMATE);
        plans[BACKWARD_C] = FFTW(plan_guru_dft_c2r)(1, &along_c, 1, &lines_out, own,
                                                    pme->potentials, FFTW_ESTIMATE);
    }
    for (int i = 0; i < NUM_PLANS; i++)
        if (!plans[i])
            return false;
    return true;
}

void VARIANT(release_pme)(cpu_state *state)
{
    pme_state *pme = state->pme;
    if (!pme)
        return;
#pragma omp critical(leyden_fftw_planner)
    for (int i = 0; i < NUM_PLANS; i++)
        if (pme->plans[i])
            FFTW(destroy_plan)(pme->plans[i]);
    cpu_free(pme->bin_starts);
    cpu_free(pme->bin_counts);
    cpu_free(pme->binned);
    cpu_free(pme->placed);
    cpu_free(pme->sheets);
    cpu_free(pme->deconvolutions);
    cpu_free(pme->influence);
    cpu_free(pme->potentials);
    cpu_free(pme->charges);
    cpu_free(pme);
    state->pme = NULL;
}

static void *require_array(cpu_state *state, int64_t count, size_t size)
{
    return cpu_require(state, (size_t)count * size, "the PME grids");
}

/* Planes and sheets are whole cache lines, so that each is aligned as the one that was planned. */
static bool allocate_grids(cpu_state *state, pme_state *pme, int num_slots)
{
    const int *size = pme->grid.size;
    const int64_t threads = state->threads;
    pme->line = round_up(size[2] + WINDOW, WINDOW);
    pme->plane = round_up(size[1] * pme->line, CACHE_LINE / sizeof(real));
    pme->spectrum_line = round_up(all_waves_of_line(&pme->grid), 4);
    pme->sheet_line = round_up(pme->grid.waves, 4);
    pme->spectrum_plane = round_up(size[1] * pme->spectrum_line, CACHE_LINE / sizeof(real2));
    pme->bin_stride = round_up(2 * (int64_t)size[0], CACHE_LINE / sizeof(int));
    const int64_t sheet = size[0] * pme->sheet_line;
    pme->charges = require_array(state, size[0] * pme->plane, sizeof(real));
    pme->potentials = require_array(state, size[0] * pme->plane, sizeof(real));
    pme->influence = require_array(state, size[1] * sheet, sizeof(real));
    pme->deconvolutions = require_array(state, size[0] + size[1] + size[2], sizeof(double));
    pme->sheets = require_array(state, threads * scratch_size(pme), sizeof(real2));
    pme->placed = require_array(state, num_slots, sizeof(placed_charge));
    pme->binned = require_array(state, num_slots, sizeof(placed_charge));
    pme->bin_counts = require_array(state, threads * pme->bin_stride, sizeof(int));
    pme->bin_starts = require_array(state, size[0] + 1, sizeof(int));
    return pme->charges && pme->potentials && pme->influence && pme->deconvolutions &&
           pme->sheets && pme->placed && pme->binned && pme->bin_counts && pme->bin_starts;
}

void VARIANT(plan_pme)(void *opaque, const atom_arrays *atoms, const pme_grid *grid)
{
    cpu_state *state = opaque;
    VARIANT(release_pme)(state);
    pme_state *pme = state->pme = require_array(state, 1, sizeof *pme);
    if (!pme)
        return;
    pme->grid = *grid;
    pme->team = state->team;
    memcpy(pme->map.size, grid->size, sizeof grid->size);
    if (!allocate_grids(state, pme, atoms->num_slots) || !make_plans(pme)) {
        cpu_fail(state, BACKEND_FAILED, "FFTW has no plan for the PME grid");
        VARIANT(release_pme)(state);
        return;
    }
    double *factor = pme->deconvolutions;
    for (int axis = 0; axis < 3; axis++)
        for (int index = 0; index < grid->size[axis]; index++)
            *factor++ = spline_deconvolution(index, grid->size[axis], grid->order);
}

/* A thread owns whole sheets. Weights far below any tolerance become zero, because subnormal
 * numbers would slow the transforms down. */
static void find_influence(const cpu_state *state, index_range sheets)
{
    const pme_state *pme = state->pme;
    const int *size = pme->grid.size;
    const double *along_a = pme->deconvolutions, *along_b = along_a + size[0];
    const double *along_c = along_b + size[1];

#pragma omp parallel for num_threads(state->threads) schedule(static)
    for (int j = sheets.begin; j < sheets.end; j++) {
        for (int i = 0; i < size[0]; i++) {
            real *line = pme->influence + ((int64_t)j * size[0] + i) * pme->sheet_line;
            for (int k = 0; k < pme->grid.waves; k++) {
                const double weight = ewald_kernel(&pme->box, &pme->grid, pme->splitting, i, j, k) *
                                      along_a[i] * along_b[j] * along_c[k];
                line[k] = fabs(weight) < 1e-24 ? 0 : (real)weight;
            }
        }
    }
}

void VARIANT(set_pme_box)(void *opaque, const double_box *box, ewald_splitting splitting)
{
    const cpu_state *state = opaque;
    pme_state *pme = state->pme;
    if (!pme)
        return;
    pme->map = make_grid_map(box, &pme->grid);
    pme->box = *box;
    pme->splitting = splitting;
    find_influence(state, sheets_of_rank(pme->team, &pme->grid, pme->team->rank));
}

/* A thread owns whole sheets. */
void VARIANT(weigh_influence)(void *opaque, int component)
{
    const cpu_state *state = opaque;
    const pme_state *pme = state->pme;
    if (!pme)
        return;
    const int *size = pme->grid.size;
    const index_range sheets = sheets_of_rank(pme->team, &pme->grid, pme->team->rank);
#pragma omp parallel for num_threads(state->threads) schedule(static)
    for (int j = sheets.begin; j < sheets.end; j++) {
        for (int i = 0; i < size[0]; i++) {
            real *line = pme->influence + ((int64_t)j * size[0] + i) * pme->sheet_line;
            for (int k = 0; k < pme->grid.waves; k++)
                line[k] *= (real)wave_virial_factor(&pme->box, &pme->grid, pme->splitting, i, j, k,
                                                    component);
        }
    }
}

/* A sheet is one floating-point sum. */
static void add_sheet_virial(const pme_state *pme, const atom_arrays *atoms, int j,
                             FFTW(complex) * sheet, const real *influence)
{
    virial_sum virial = {{0}};
    for (int i = 0; i < pme->grid.size[0]; i++) {
        for (int k = 0; k < pme->grid.waves; k++) {
            const int64_t wave = i * pme->sheet_line + k;
            add_wave_virial(&virial, &pme->box, &pme->grid, pme->splitting, i, j, k,
                            (real2){sheet[wave][0], sheet[wave][1]}, influence[wave]);
        }
    }
    add_to_virial(atoms, &virial);
}

static size_t line_bytes(const pme_state *pme)
{
    return (size_t)pme->grid.waves * sizeof(real2);
}

/* Along a: forwards, times the influence function, and back, all in the thread's own memory. With
 * unit_source, the spectrum is that of one unit of charge at the origin. `virial_of` is NULL, or
 * the atoms whose tally gets the virial. */
static void filter_sheet(const pme_state *pme, const spectrum_parts *parts, int j, bool unit_source,
                         const atom_arrays *virial_of)
{
    const int planes = pme->grid.size[0];
    const int64_t width = pme->sheet_line, count = planes * width;
    const real *influence = pme->influence + j * count;
    char *lines = find_line(parts, &pme->grid, 0, j, sizeof(real2));
    const size_t stride =
        line_bytes(pme) * (size_t)length_of(sheets_in(parts, &pme->grid, parts->own_rank));
    FFTW(complex) *sheet = own_scratch(pme);
    FFTW(complex) *transformed = sheet + count;
    if (unit_source) {
        for (int64_t k = 0; k < count; k++) {
            transformed[k][0] = influence[k];
            transformed[k][1] = 0;
        }
    } else {
        for (int i = 0; i < planes; i++)
            memcpy(sheet + i * width, lines + i * stride, line_bytes(pme));
        FFTW(execute_dft)(pme->plans[FORWARD_A], sheet, transformed);
        if (virial_of)
            add_sheet_virial(pme, virial_of, j, transformed, influence);
#pragma omp simd
        for (int64_t k = 0; k < count; k++) {
            transformed[k][0] *= influence[k];
            transformed[k][1] *= influence[k];
        }
    }
    FFTW(execute_dft)(pme->plans[BACKWARD_A], transformed, sheet);
    for (int i = 0; i < planes + parts->further; i++)
        memcpy(lines + i * stride, sheet + (i < planes ? i : i - planes) * width, line_bytes(pme));
}

/* Between a plane of the scratch and the spectrum. */
static void copy_plane(const pme_state *pme, const spectrum_parts *parts, int i,
                       FFTW(complex) * waves, bool stores)
{
    const size_t bytes = line_bytes(pme);
    for (int rank = parts->ranks.begin; rank < parts->ranks.end; rank++) {
        const index_range sheets = sheets_in(parts, &pme->grid, rank);
        if (sheets.begin == sheets.end)
            continue;
        char *line = find_line(parts, &pme->grid, i, sheets.begin, sizeof(real2));
        for (int j = sheets.begin; j < sheets.end; j++, line += bytes) {
            void *own = waves + j * pme->spectrum_line;
            memcpy(stores ? line : own, stores ? own : line, bytes);
        }
    }
}

static void start_plane(const pme_state *pme, const spectrum_parts *parts, int i)
{
    real *plane = (pme->has_electrode_charges ? pme->potentials : pme->charges) + i * pme->plane;
    FFTW(complex) *halfway = own_scratch(pme), *waves = halfway + pme->spectrum_plane;
    FFTW(execute_dft_r2c)(pme->plans[FORWARD_C], plane, halfway);
    FFTW(execute_dft)(pme->plans[FORWARD_B], halfway, waves);
    copy_plane(pme, parts, i, waves, true);
}

static void finish_plane(const pme_state *pme, const spectrum_parts *parts, int i)
{
    real *plane = pme->potentials + i % pme->grid.size[0] * pme->plane;
    FFTW(complex) *halfway = own_scratch(pme), *waves = halfway + pme->spectrum_plane;
    copy_plane(pme, parts, i, waves, false);
    FFTW(execute_dft)(pme->plans[BACKWARD_B], waves, halfway);
    const size_t dropped = (size_t)(all_waves_of_line(&pme->grid) - pme->grid.waves);
    for (int j = 0; dropped > 0 && j < pme->grid.size[1]; j++)
        memset(halfway + j * pme->spectrum_line + pme->grid.waves, 0, dropped * sizeof *halfway);
    FFTW(execute_dft_c2r)(pme->plans[BACKWARD_C], halfway, plane);
    for (int j = 0; j < pme->grid.size[1]; j++)
        continue_line(pme, plane + j * pme->line);
}

/* A thread owns the planes that it spread onto, then a range of sheets, then a range of planes. */
void VARIANT(start_planes)(void *opaque, const spectrum_parts *parts)
{
    const cpu_state *state = opaque;
    pme_state *pme = state->pme;
    if (!pme)
        return;
#pragma omp parallel num_threads(state->threads)
    {
        const index_range planes = own_share(parts->planes);
        for (int i = planes.begin; i < planes.end; i++)
            start_plane(pme, parts, i);
    }
    pme->has_electrode_charges = false;
}

static void filter_sheets(const cpu_state *state, const spectrum_parts *parts, bool unit_source,
                          const atom_arrays *virial_of)
{
    const index_range sheets = sheets_in(parts, &state->pme->grid, parts->own_rank);
#pragma omp parallel for num_threads(state->threads) schedule(static)
    for (int j = sheets.begin; j < sheets.end; j++)
        filter_sheet(state->pme, parts, j, unit_source, virial_of);
}

void VARIANT(filter_sheets)(void *opaque, const atom_arrays *atoms, const spectrum_parts *parts,
                            bool with_virial)
{
    const cpu_state *state = opaque;
    if (state->pme)
        filter_sheets(state, parts, false, with_virial ? atoms : NULL);
}

void VARIANT(finish_planes)(void *opaque, const spectrum_parts *parts)
{
    const cpu_state *state = opaque;
    if (!state->pme)
        return;
#pragma omp parallel for num_threads(state->threads) schedule(static)
    for (int i = parts->planes.begin; i < parts->planes.end; i++)
        finish_plane(state->pme, parts, i);
}

const real *VARIANT(green_function)(cpu_state *state)
{
    const pme_state *pme = state->pme;
    const int *size = pme->grid.size;
    const spectrum_parts whole = whole_spectrum(
        &pme->grid, require_array(state, (int64_t)size[0] * size[1], line_bytes(pme)));
    if (!whole.of_sheets)
        return NULL;
    if (length_of(sheets_of_rank(pme->team, &pme->grid, pme->team->rank)) < size[1])
        find_influence(state, (index_range){0, size[1]});
    filter_sheets(state, &whole, true, NULL);
    VARIANT(finish_planes)(state, &whole);
    cpu_free(whole.of_sheets);
    for (int64_t i = 0; i < size[0]; i++)
        for (int64_t j = 0; j < size[1]; j++)
            memcpy(pme->charges + (i * size[1] + j) * size[2],
                   pme->potentials + i * pme->plane + j * pme->line,
                   (size_t)size[2] * sizeof(real));
    return pme->charges;
}
