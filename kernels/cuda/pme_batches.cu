// Transforms of planes and of sheets by cuFFT, in fixed batches.
#include "cuda/pme_batches.cuh"

#include "cuda/pme_cells.cuh"

namespace PRECISION_NAMESPACE
{

#if LEYDEN_DOUBLE_PAIRS
constexpr cufftType TO_WAVES = CUFFT_D2Z, FROM_WAVES = CUFFT_Z2D, AMONG_WAVES = CUFFT_Z2Z;
constexpr auto to_waves = cufftExecD2Z;
constexpr auto from_waves = cufftExecZ2D;
constexpr auto among_waves = cufftExecZ2Z;
#else
constexpr cufftType TO_WAVES = CUFFT_R2C, FROM_WAVES = CUFFT_C2R, AMONG_WAVES = CUFFT_C2C;
constexpr auto to_waves = cufftExecR2C;
constexpr auto from_waves = cufftExecC2R;
constexpr auto among_waves = cufftExecC2C;
#endif
using library_wave = std::conditional_t<LEYDEN_DOUBLE_PAIRS, cufftDoubleComplex, cufftComplex>;

constexpr int MOST_BATCHES = 16;
constexpr int64_t LEAST_BATCH_POINTS = 1 << 21; // which take longer than their launch
constexpr unsigned VIRIAL_BLOCKS = 2;           // of a sheet; all warps add to the same words

// The planes (axis 0) or sheets (axis 1) of a batch. It divides the size.
static int batch_size(const pme_grid &grid, int axis)
{
    const int size = grid.size[axis];
    int batches = MOST_BATCHES;
    while (batches > 1 && (size % batches != 0 || num_points(grid) / batches < LEAST_BATCH_POINTS))
        batches--;
    return size / batches;
}

// Calls `action` with the start of each batch that meets a range, until it returns a failure.
template <typename Action>
static void for_each_batch(state &s, cufftHandle plan, int axis, index_range range, Action action)
{
    const char *what = "transforming the grid";
    const int size = s.pme.grid.size[axis], batch = batch_size(s.pme.grid, axis);
    if (length_of(range) == 0 || s.status != BACKEND_OK ||
        !check(s, cufftSetStream(plan, s.stream), what))
        return;
    const int begin = range.begin / batch * batch, end = std::min(range.end, begin + size);
    for (int first = begin; first < end && s.status == BACKEND_OK; first += batch)
        check(s, action(static_cast<int64_t>(first % size)), what);
}

void plan_batches(state &s)
{
    pme_state &pme = s.pme;
    destroy_batch_plans(pme);
    int *size = pme.grid.size;
    const auto plan = [&](batch_plan which, auto... arguments) {
        pme.has_plan[which] =
            s.status == BACKEND_OK &&
            check(s, cufftPlanMany(&pme.plans[which], arguments...), "planning PME's transforms");
    };
    if (!pme.stages.has_planes) {
        const int planes = batch_size(pme.grid, 0);
        plan(PLANES_FORWARD, 2, size + 1, nullptr, 1, 0, nullptr, 1, 0, TO_WAVES, planes);
        plan(PLANES_BACKWARD, 2, size + 1, nullptr, 1, 0, nullptr, 1, 0, FROM_WAVES, planes);
    }
    const int waves = pme.grid.waves, stride = size[1] * waves;
    if (!pme.stages.has_sheets)
        plan(ALONG_A, 1, size, size, stride, 1, size, stride, 1, AMONG_WAVES,
             batch_size(pme.grid, 1) * waves);
}

// A warp owns one line, and copies it between the rank's parts and a whole spectrum, whose lines
// have `length` waves.
__global__ static void copy_waves(const __grid_constant__ spectrum_parts parts, pme_grid grid,
                                  grid_patch patch, real2 *whole, int64_t length, bool fills_parts)
{
    const int item = static_cast<int>(thread_index() / WARP), rows = length_of(patch.rows);
    if (item >= lines_in(patch))
        return;
    real2 *dense = whole + line_of_patch(&grid, patch, item) * length;
    real2 *line = static_cast<real2 *>(find_line(&parts, &grid, patch.planes.begin + item / rows,
                                                 patch.rows.begin + item % rows, sizeof(real2)));
    for (int k = lane_index(); k < length; k += WARP) {
        if (!fills_parts)
            dense[k] = k < grid.waves ? line[k] : real2{0, 0};
        else if (k < grid.waves)
            line[k] = dense[k];
    }
}

static void copy_patch(state &s, const spectrum_parts &parts, grid_patch patch, int length,
                       bool fills_parts)
{
    launch_each(s, copy_waves, int64_t{WARP} * lines_in(patch), parts, s.pme.grid, patch,
                static_cast<real2 *>(s.pme.halfway), length, fills_parts);
}

static void copy_planes(state &s, const spectrum_parts &parts, bool fills_parts)
{
    copy_patch(s, parts, {parts.planes, {0, s.pme.grid.size[1]}}, all_waves_of_line(&s.pme.grid),
               fills_parts);
}

static void run_plane_batches(state &s, index_range planes, void *values, bool forward)
{
    const pme_state &pme = s.pme;
    const cufftHandle plan = pme.plans[forward ? PLANES_FORWARD : PLANES_BACKWARD];
    for_each_batch(s, plan, 0, planes, [&](int64_t first) {
        const int64_t line = first * pme.grid.size[1];
        real *points = static_cast<real *>(values) + line * pme.grid.size[2];
        auto *waves =
            static_cast<library_wave *>(pme.halfway) + line * all_waves_of_line(&pme.grid);
        return forward ? to_waves(plan, points, waves) : from_waves(plan, waves, points);
    });
}

void transform_plane_batches(state &s, const spectrum_parts &parts, void *charges)
{
    run_plane_batches(s, parts.planes, charges, true);
    copy_planes(s, parts, true);
}

void restore_plane_batches(state &s, const spectrum_parts &parts)
{
    copy_planes(s, parts, false);
    run_plane_batches(s, parts.planes, s.pme.potentials, false);
}

// A thread owns one wave. Without `multiply`, the spectrum is that of a unit charge at the origin.
__global__ static void apply_influence(pme_grid grid, index_range sheets, real2 *spectrum,
                                       const real *influence, bool multiply)
{
    if (thread_index() >= num_waves(grid, sheets))
        return;
    const int64_t wave = wave_of_sheets(grid, sheets, thread_index()).place;
    const real2 value = multiply ? spectrum[wave] : real2{1, 0};
    spectrum[wave] = {value.x * influence[wave], value.y * influence[wave]};
}

// The threads of VIRIAL_BLOCKS blocks take the waves of one sheet in turn, and a warp owns one
// floating-point sum.
__global__ static void add_wave_virials(pme_grid grid, int first_sheet, double_box box,
                                        ewald_splitting splitting, const real2 *spectrum,
                                        const real *influence, tally *totals)
{
    const int own = first_sheet + static_cast<int>(blockIdx.x / VIRIAL_BLOCKS);
    const index_range sheet = {own, own + 1};
    virial_sum virial = {};
    for (int64_t item = blockIdx.x % VIRIAL_BLOCKS * THREADS + threadIdx.x;
         item < num_waves(grid, sheet); item += VIRIAL_BLOCKS * THREADS) {
        const auto [i, j, k, wave] = wave_of_sheets(grid, sheet, item);
        add_wave_virial(&virial, &box, &grid, splitting, i, j, k, spectrum[wave], influence[wave]);
    }
    add_warp_virial(totals, virial);
}

static void transform_along_a(state &s, index_range sheets, int direction)
{
    const pme_state &pme = s.pme;
    for_each_batch(s, pme.plans[ALONG_A], 1, sheets, [&](int64_t first) {
        auto *waves = static_cast<library_wave *>(pme.halfway) + first * pme.grid.waves;
        return among_waves(pme.plans[ALONG_A], waves, waves, direction);
    });
}

void convolve_sheet_batches(state &s, const spectrum_parts &parts, tally *virial, bool has_charges)
{
    const pme_state &pme = s.pme;
    const index_range sheets = sheets_in(&parts, &pme.grid, parts.own_rank);
    real2 *spectrum = static_cast<real2 *>(pme.halfway);
    const real *influence = static_cast<const real *>(pme.influence);
    if (has_charges) {
        copy_patch(s, parts, {{0, pme.grid.size[0]}, sheets}, pme.grid.waves, false);
        transform_along_a(s, sheets, CUFFT_FORWARD);
    }
    if (virial)
        launch(s, add_wave_virials, VIRIAL_BLOCKS * length_of(sheets), THREADS, pme.grid,
               sheets.begin, pme.box, pme.splitting, spectrum, influence, virial);
    launch_each(s, apply_influence, num_waves(pme.grid, sheets), pme.grid, sheets, spectrum,
                influence, has_charges);
    transform_along_a(s, sheets, CUFFT_INVERSE);
    copy_patch(s, parts, {{0, pme.grid.size[0] + parts.further}, sheets}, pme.grid.waves, true);
}

} // namespace PRECISION_NAMESPACE
