// From charges on the grid to potentials on it: by the stages of pme_stages.cu, or through cuFFT
// where a plane is too large for those.
#include "cuda/pme_cells.cuh"
#include "cuda/pme_stages.cuh"

#include <algorithm>
#include <utility>

namespace PRECISION_NAMESPACE
{

static int64_t num_points(const pme_grid &grid)
{
    return static_cast<int64_t>(grid.size[0]) * grid.size[1] * grid.size[2];
}

__host__ __device__ static int64_t num_waves(const pme_grid &grid)
{
    return static_cast<int64_t>(grid.size[0]) * grid.size[1] * (grid.size[2] / 2 + 1);
}

// A thread owns one frequency of one axis.
__global__ static void find_deconvolutions(pme_grid grid, double *factors)
{
    int index = static_cast<int>(thread_index());
    for (const int size : grid.size) {
        if (index >= 0 && index < size)
            factors[thread_index()] = spline_deconvolution(index, size, grid.order);
        index -= size;
    }
}

// The frequency indices along a, b and c.
__device__ static int3 indices_of_wave(const pme_grid &grid, int64_t wave)
{
    const int half = grid.size[2] / 2 + 1, line = static_cast<int>(wave / half);
    return {line / grid.size[1], line % grid.size[1], static_cast<int>(wave % half)};
}

// A thread owns one wave.
__global__ static void find_influence(pme_grid grid, double_box box, ewald_splitting splitting,
                                      const double *factors, real *influence)
{
    const int64_t wave = thread_index();
    if (wave >= num_waves(grid))
        return;
    const auto [i, j, k] = indices_of_wave(grid, wave);
    influence[wave] =
        static_cast<real>(ewald_kernel(&box, &grid, splitting, i, j, k) * factors[i] *
                          factors[grid.size[0] + j] * factors[grid.size[0] + grid.size[1] + k]);
}

// A thread owns one wave.
__global__ static void weigh_waves(pme_grid grid, double_box box, ewald_splitting splitting,
                                   int component, real *influence)
{
    const int64_t wave = thread_index();
    if (wave >= num_waves(grid))
        return;
    const auto [i, j, k] = indices_of_wave(grid, wave);
    influence[wave] *=
        static_cast<real>(wave_virial_factor(&box, &grid, splitting, i, j, k, component));
}

// A thread owns two points.
template <typename Cell>
__global__ static void take_all_cells(spread_cells cells, real2 *charges, int64_t pairs,
                                      tally *totals)
{
    if (const int64_t pair = thread_index(); pair < pairs)
        take_cells(cells, charges, pair, fetch_cells<Cell>(cells, charges, pair), totals);
}

// A thread owns one wave. Without `multiply`, the spectrum is that of a unit charge at the origin.
__global__ static void apply_influence(real2 *spectrum, const real *influence, int64_t waves,
                                       bool multiply)
{
    const int64_t wave = thread_index();
    if (wave < waves) {
        const real2 value = multiply ? spectrum[wave] : real2{1, 0};
        spectrum[wave] = {value.x * influence[wave], value.y * influence[wave]};
    }
}

// Threads take the waves in turn, and a warp owns one floating-point sum. The number of blocks
// follows from the grid alone, and so do the bits.
__global__ static void add_wave_virials(pme_grid grid, double_box box, ewald_splitting splitting,
                                        const real2 *spectrum, const real *influence, tally *totals)
{
    const int64_t step = static_cast<int64_t>(gridDim.x) * blockDim.x;
    virial_sum virial = {};
    for (int64_t wave = thread_index(); wave < num_waves(grid); wave += step) {
        const auto [i, j, k] = indices_of_wave(grid, wave);
        add_wave_virial(&virial, &box, &grid, splitting, i, j, k, spectrum[wave], influence[wave]);
    }
    add_warp_virial(totals, virial);
}

static void transform(state &s, bool forward)
{
    pme_state &pme = s.pme;
    const cufftHandle plan = forward ? pme.forward : pme.backward;
    if (s.status != BACKEND_OK ||
        !check(s, cufftSetStream(plan, s.stream), "transforming the grid"))
        return;
    real *charges = static_cast<real *>(pme.charges),
         *potentials = static_cast<real *>(pme.potentials);
#if LEYDEN_DOUBLE_PAIRS
    auto *spectrum = static_cast<cufftDoubleComplex *>(pme.spectrum);
    const cufftResult result =
        forward ? cufftExecD2Z(plan, charges, spectrum) : cufftExecZ2D(plan, spectrum, potentials);
#else
    auto *spectrum = static_cast<cufftComplex *>(pme.spectrum);
    const cufftResult result =
        forward ? cufftExecR2C(plan, charges, spectrum) : cufftExecC2R(plan, spectrum, potentials);
#endif
    check(s, result, "transforming the grid");
}

static void plan_transform(state &s, cufftHandle &plan, bool &has_plan, cufftType type)
{
    if (has_plan)
        cufftDestroy(plan);
    const int *size = s.pme.grid.size;
    has_plan =
        s.status == BACKEND_OK && !s.pme.has_stages &&
        check(s, cufftPlan3d(&plan, size[0], size[1], size[2], type), "planning PME's transforms");
}

void plan_pme(void *opaque, const atom_arrays *atoms, const pme_grid *grid)
{
    state &s = state_of(opaque);
    pme_state &pme = s.pme;
    pme.grid = *grid;
    pme.totals = atoms->totals;
    const char *what = "making room for PME's grids";
    const size_t points = num_points(*grid), waves = num_waves(*grid);
    const int frequencies = grid->size[0] + grid->size[1] + grid->size[2];
    const bool is_narrow = has_narrow_cells(ELECTROLYTE_ATOMS) && atoms->num_electrode_atoms == 0;
    reallocate(s, pme.cells, points * (is_narrow ? sizeof(int32_t) : sizeof(int64_t)), what);
    reallocate(s, pme.charges, points * sizeof(real), what);
    reallocate(s, pme.potentials, points * sizeof(real), what);
    reallocate(s, pme.spectrum, waves * sizeof(real2), what);
    reallocate(s, pme.influence, waves * sizeof(real), what);
    reallocate(s, pme.deconvolutions, frequencies * sizeof(double), what);
    pme.spread = {};
    pme.has_stages = plan_stages(s);
    plan_transform(s, pme.forward, pme.has_forward, LEYDEN_DOUBLE_PAIRS ? CUFFT_D2Z : CUFFT_R2C);
    plan_transform(s, pme.backward, pme.has_backward, LEYDEN_DOUBLE_PAIRS ? CUFFT_Z2D : CUFFT_C2R);
    launch_each(s, find_deconvolutions, frequencies, *grid, pme.deconvolutions);
}

void set_pme_box(void *opaque, const double_box *box, ewald_splitting splitting)
{
    state &s = state_of(opaque);
    pme_state &pme = s.pme;
    pme.box = *box;
    pme.splitting = splitting;
    launch_each(s, find_influence, num_waves(pme.grid), pme.grid, *box, splitting,
                pme.deconvolutions, static_cast<real *>(pme.influence));
}

void weigh_influence(void *opaque, int component)
{
    state &s = state_of(opaque);
    const pme_state &pme = s.pme;
    launch_each(s, weigh_waves, num_waves(pme.grid), pme.grid, pme.box, pme.splitting, component,
                static_cast<real *>(pme.influence));
}

// The last two stages, or what cuFFT needs for them.
static void transform_back(state &s, tally *virial, bool has_charges)
{
    constexpr unsigned MOST_BLOCKS = 512; // all warps add to the same twelve words
    const pme_state &pme = s.pme;
    const int64_t waves = num_waves(pme.grid);
    real2 *spectrum = static_cast<real2 *>(pme.spectrum);
    const real *influence = static_cast<const real *>(pme.influence);
    if (pme.has_stages) {
        convolve_sheets(s, {0, pme.grid.size[1]}, spectrum, influence, virial, has_charges);
        return restore_planes(s, pme.grid.size[0], spectrum, static_cast<real *>(pme.potentials));
    }
    if (virial)
        launch(s, add_wave_virials, std::min(blocks_for(waves), MOST_BLOCKS), THREADS, pme.grid,
               pme.box, pme.splitting, spectrum, influence, virial);
    launch_each(s, apply_influence, waves, spectrum, influence, waves, has_charges);
    transform(s, false);
}

void transform_influence(state &s)
{
    transform_back(s, nullptr, false);
}

void share_grid(state &s, collective_kind kind, void *values, size_t word_size)
{
    const collective what = {
        kind,    values, num_points(s.pme.grid), word_size, s.team->grid_rank, nullptr,
        nullptr, nullptr};
    if (s.team->shares_grid)
        s.team->communicate(s.team->queue, &what);
}

void note_cells(state &s, atom_set set, double unit, bool add)
{
    pme_state &pme = s.pme;
    const size_t word = has_narrow_cells(set) ? sizeof(int32_t) : sizeof(int64_t);
    if (set == ELECTROLYTE_ATOMS)
        share_grid(s, SUM_AT_ROOT, pme.cells, word);
    if (has_grid(s))
        pme.spread = {pme.cells, has_narrow_cells(set), add, unit};
    else
        check(s, cudaMemsetAsync(pme.cells, 0, num_points(pme.grid) * word, s.stream),
              "clearing the grid");
}

void take_charges(state &s)
{
    pme_state &pme = s.pme;
    const int64_t pairs = num_points(pme.grid) / 2;
    if (pme.spread.cells)
        launch_each(s, pme.spread.is_narrow ? take_all_cells<int32_t> : take_all_cells<int64_t>,
                    pairs, pme.spread, static_cast<real2 *>(pme.charges), pairs, pme.totals);
    pme.spread = {};
}

void convolve(void *opaque, const atom_arrays *atoms, bool with_virial)
{
    state &s = state_of(opaque);
    pme_state &pme = s.pme;
    if (!has_grid(s))
        return;
    if (pme.has_stages) {
        transform_planes(s, pme.grid.size[0], std::exchange(pme.spread, {}),
                         static_cast<real *>(pme.charges), static_cast<real2 *>(pme.spectrum));
    } else {
        take_charges(s);
        transform(s, true);
    }
    transform_back(s, with_virial ? atoms->totals : nullptr, true);
}

} // namespace PRECISION_NAMESPACE
