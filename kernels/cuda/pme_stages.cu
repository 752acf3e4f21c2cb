// The three kernels of a convolution. cuFFT needs eight, which on a grid that fits in the cache
// cost little but their launches.
#include "cuda/pme_stages.cuh"

#include "cuda/block_fft.cuh"
#include "cuda/pme_cells.cuh"

#include <algorithm>

namespace PRECISION_NAMESPACE
{

constexpr int MOST_THREADS = LEYDEN_DOUBLE_PAIRS ? 512 : 1024;
constexpr int WIDEST_STRIP = 16; // lines along a in one block
constexpr int LOADS = 4;         // that a thread has in flight

// For k below an axis's size: exp(-2 pi i k / size), and where a transform leaves frequency k.
// The tables of a, b and c follow each other.
struct axis_table {
    real2 *roots;
    int *places;
};

__host__ __device__ static axis_table table_in(void *memory, int entries, int first)
{
    real2 *roots = static_cast<real2 *>(memory);
    return {roots + first, reinterpret_cast<int *>(roots + entries) + first};
}

static axis_table table_from(const pme_state &pme, int axis)
{
    const int *size = pme.grid.size;
    return table_in(pme.fft_tables, size[0] + size[1] + size[2],
                    (axis > 0 ? size[0] : 0) + (axis > 1 ? size[1] : 0));
}

// Shared memory holds a block's values, and then its tables.
static size_t shared_bytes(int values, int entries)
{
    return (static_cast<size_t>(values) + entries) * sizeof(real2) + entries * sizeof(int);
}

__device__ static real2 *shared_values()
{
    extern __shared__ __align__(16) unsigned char memory[];
    return reinterpret_cast<real2 *>(memory);
}

__device__ static axis_table stage_table(axis_table table, int values, int entries)
{
    const axis_table staged = table_in(shared_values() + values, entries, 0);
    for (int k = threadIdx.x; k < entries; k += blockDim.x) {
        staged.roots[k] = table.roots[k];
        staged.places[k] = table.places[k];
    }
    __syncthreads();
    return staged;
}

// A thread owns one entry. Along c the plan has half the size, and Nyquist's place is the last.
__global__ static void fill_table(axis_table table, int size, fft_plan plan)
{
    const int k = static_cast<int>(thread_index());
    if (k >= size)
        return;
    double sine = 0, cosine = 0;
    sincospi(-2.0 * k / size, &sine, &cosine);
    table.roots[k] = {static_cast<real>(cosine), static_cast<real>(sine)};
    table.places[k] = k < plan.length ? place_of_frequency(plan, k) : k;
}

// Has the block fetch items in batches, so that no store stands between a thread's loads.
template <typename Fetch, typename Use>
__device__ static void for_each_item(int items, Fetch fetch, Use use)
{
    for (int first = threadIdx.x; first < items; first += LOADS * blockDim.x) {
        decltype(fetch(0)) fetched[LOADS];
#pragma unroll
        for (int i = 0; i < LOADS; i++)
            fetched[i] = fetch(min(first + i * static_cast<int>(blockDim.x), items - 1));
#pragma unroll
        for (int i = 0; i < LOADS; i++)
            if (const int item = first + i * blockDim.x; item < items)
                use(item, fetched[i]);
    }
}

// On a small grid, fetching its instructions is much of a kernel's time. So while it waits for its
// predecessor it may run `body` once with `false`, on whatever shared memory holds.
template <typename Body> __device__ static void run_warm(bool warms_up, Body body)
{
#pragma unroll 1
    for (int round = warms_up ? 0 : 1; round < 2; round++) {
        if (round == 1)
            await_predecessor();
        body(round == 1);
    }
}

static bool should_warm_up(const state &s)
{
    const int *size = s.pme.grid.size;
    return s.chains_launches && static_cast<int64_t>(size[0]) * size[1] * size[2] <= 200000;
}

// A line of real numbers along c is transformed as half as many complex ones.
struct plane_shape {
    fft_plan along_b, along_c;
    divisor rows, pairs, waves; // the size along b; half that along c, and one more
    int pitch;                  // of a row in shared memory
    axis_table table;           // of b and c
    int first, size;            // the first block's plane, and the size along a

    __device__ int64_t own_plane() const
    {
        return wrap_once(first + static_cast<int>(blockIdx.x), size);
    }

    __host__ __device__ int entries() const
    {
        return rows.value + 2 * pairs.value;
    }
};

static plane_shape shape_of_planes(const pme_state &pme, int first)
{
    const int rows = pme.grid.size[1], pairs = pme.grid.size[2] / 2;
    return {plan_fft(rows),  plan_fft(pairs),    divisor(rows), divisor(pairs),  divisor(pairs + 1),
            (pairs + 1) | 1, table_from(pme, 1), first,         pme.grid.size[0]};
}

struct staged_plane {
    const plane_shape &shape;
    real2 *values;
    axis_table b, c;

    __device__ explicit staged_plane(const plane_shape &given)
        : shape(given), values(shared_values()),
          b(stage_table(given.table, given.rows.value * given.pitch, given.entries())),
          c{b.roots + given.rows.value, b.places + given.rows.value}
    {
    }

    // These two take an index into the plane as it lies in device memory.
    __device__ real2 &pair(int index) const
    {
        return values[index + shape.pairs.divide(index) * (shape.pitch - shape.pairs.value)];
    }

    __device__ real2 &wave(int index) const
    {
        const int row = shape.waves.divide(index);
        return values[b.places[row] * shape.pitch + c.places[index - row * shape.waves.value]];
    }

    // Between the transform of a row's pairs and that of its real numbers. A thread owns the
    // frequencies k and n - k of one row.
    template <bool Forward> __device__ void untangle() const
    {
        const int n = shape.pairs.value;
        const real scale = Forward ? static_cast<real>(0.5) : 1;
        for (int item = threadIdx.x; item < (n / 2 + 1) * shape.rows.value; item += blockDim.x) {
            const int k = shape.rows.divide(item);
            real2 *row = values + (item - k * shape.rows.value) * shape.pitch;
            real2 &low = row[c.places[k]], &high = row[c.places[n - k]];
            const real2 x = low, y = Forward && k == 0 ? x : high;
            const real2 even = {scale * (x.x + y.x), scale * (x.y - y.y)};
            const real2 odd =
                rotate<Forward>({scale * (x.x - y.x), scale * (x.y + y.y)}, c.roots[k]);
            const real2 turned = Forward ? real2{odd.y, -odd.x} : real2{-odd.y, odd.x};
            high = {even.x - turned.x, turned.y - even.y};
            low = {even.x + turned.x, even.y + turned.y};
        }
    }

    // The loop keeps one copy of the butterflies in the instruction cache.
    template <bool Forward> __device__ void transform() const
    {
#pragma unroll 1
        for (int step = 0; step < 2; step++) {
            const bool is_c = (step == 0) == Forward;
            transform_lines<Forward>(
                is_c ? fft_lines{values, shape.rows, shape.pitch, 1, c.roots, 2}
                     : fft_lines{values, shape.waves, 1, shape.pitch, b.roots, 1},
                is_c ? shape.along_c : shape.along_b);
            if (step == 0)
                untangle<Forward>();
        }
    }
};

// A block owns one plane.
template <typename Cell>
__global__ static void __launch_bounds__(MOST_THREADS)
    transform_plane(const __grid_constant__ plane_shape shape, bool warms_up, spread_cells cells,
                    real2 *charges, real2 *spectrum, tally *totals)
{
    const staged_plane plane(shape);
    const int pairs = shape.rows.value * shape.pairs.value;
    const int waves = shape.rows.value * shape.waves.value;
    const int64_t first = shape.own_plane() * pairs;
    spectrum += shape.own_plane() * waves;
    run_warm(warms_up, [&](bool is_real) {
        for_each_item(
            is_real ? pairs : 0,
            [&](int pair) { return fetch_cells<Cell>(cells, charges, first + pair); },
            [&](int pair, const fetched_cells<Cell> &fetched) {
                plane.pair(pair) = take_cells(cells, charges, first + pair, fetched, totals);
            });
        plane.transform<true>();
        for (int wave = threadIdx.x; is_real && wave < waves; wave += blockDim.x)
            spectrum[wave] = plane.wave(wave);
    });
}

// A block owns one plane.
__global__ static void __launch_bounds__(MOST_THREADS)
    restore_plane(const __grid_constant__ plane_shape shape, bool warms_up, const real2 *spectrum,
                  real2 *potentials)
{
    const staged_plane plane(shape);
    const int pairs = shape.rows.value * shape.pairs.value;
    const int waves = shape.rows.value * shape.waves.value;
    spectrum += shape.own_plane() * waves;
    potentials += shape.own_plane() * pairs;
    run_warm(warms_up, [&](bool is_real) {
        for_each_item(
            is_real ? waves : 0, [&](int wave) { return spectrum[wave]; },
            [&](int wave, real2 value) { plane.wave(wave) = value; });
        plane.transform<false>();
        for (int pair = threadIdx.x; is_real && pair < pairs; pair += blockDim.x)
            potentials[pair] = plane.pair(pair);
    });
}

// A strip is some neighbouring lines along a of one sheet.
struct strip_work {
    fft_plan along_a;
    divisor width;
    axis_table table;
    index_range sheets;
    real2 *spectrum;
    const real *influence;
    bool has_charges, warms_up;
    pme_grid grid;
    double_box box;
    ewald_splitting splitting;
    tally *totals;
};

// A block owns one strip, and a warp one floating-point sum of the virial. The last strip of a
// sheet may reach beyond it, and then repeats the last line.
template <bool Virial>
__global__ static void __launch_bounds__(THREADS)
    convolve_strip(const __grid_constant__ strip_work work)
{
    const int length = work.along_a.length, width = work.width.value, items = length * width;
    const int waves = work.grid.size[2] / 2 + 1, first = blockIdx.x * width;
    const int64_t plane_stride = static_cast<int64_t>(work.grid.size[1]) * waves;
    const axis_table table = stage_table(work.table, items + (items + 1) / 2, length);
    real2 *values = shared_values();
    real *weights = reinterpret_cast<real *>(values + items);
    const fft_lines lines = {values, work.width, 1, width, table.roots, 1};
    const auto column_of = [&](int item) { return first + item - work.width.divide(item) * width; };
    const auto index_of = [&](int item) {
        return work.width.divide(item) * plane_stride + (work.sheets.begin + blockIdx.y) * waves +
               min(column_of(item), waves - 1);
    };
    struct wave {
        real2 value;
        real weight;
    };

    run_warm(work.warms_up, [&](bool is_real) {
        for_each_item(
            is_real ? items : 0,
            [&](int item) {
                return wave{work.spectrum[index_of(item)], work.influence[index_of(item)]};
            },
            [&](int item, wave fetched) {
                values[item] = fetched.value;
                weights[item] = fetched.weight;
            });
        transform_lines<true>(lines, work.along_a);
        virial_sum virial = {};
        for (int item = threadIdx.x; item < items; item += blockDim.x) {
            const int i = work.width.divide(item);
            real2 &stored = values[item + (table.places[i] - i) * width];
            const real2 value = work.has_charges ? stored : real2{1, 0};
            if (Virial && is_real && column_of(item) < waves)
                add_wave_virial(&virial, &work.box, &work.grid, work.splitting, i,
                                work.sheets.begin + blockIdx.y, column_of(item), value,
                                weights[item]);
            stored = {value.x * weights[item], value.y * weights[item]};
        }
        if constexpr (Virial)
            add_warp_virial(work.totals, virial);
        transform_lines<false>(lines, work.along_a);
        for (int item = threadIdx.x; item < items; item += blockDim.x)
            if (is_real && column_of(item) < waves)
                work.spectrum[index_of(item)] = values[item];
    });
}

// About one butterfly for each.
static int threads_for(int values, int most)
{
    return std::clamp(static_cast<int>(blocks_for(values, 4 * WARP)) * WARP, 2 * WARP, most);
}

static size_t plane_bytes(const plane_shape &shape)
{
    return shared_bytes(shape.rows.value * shape.pitch, shape.entries());
}

static int strip_width(const pme_grid &grid)
{
    const int waves = grid.size[2] / 2 + 1;
    return static_cast<int>(blocks_for(waves, static_cast<int>(blocks_for(waves, WIDEST_STRIP))));
}

static size_t strip_bytes(const pme_grid &grid)
{
    const int items = grid.size[0] * strip_width(grid);
    return shared_bytes(items + (items + 1) / 2, grid.size[0]);
}

template <typename... Arguments>
static void launch_planes(state &s, void (*kernel)(plane_shape, bool, Arguments...),
                          index_range planes, Arguments... arguments)
{
    const plane_shape shape = shape_of_planes(s.pme, planes.begin);
    launch_chained(s, kernel, length_of(planes),
                   threads_for(shape.rows.value * shape.waves.value, MOST_THREADS),
                   plane_bytes(shape), shape, should_warm_up(s), arguments...);
}

served_stages plan_stages(state &s)
{
    const char *what = "planning PME's transforms";
    pme_state &pme = s.pme;
    const int *size = pme.grid.size;
    const fft_plan plans[3] = {plan_fft(size[0]), plan_fft(size[1]), plan_fft(size[2] / 2)};
    int limit = 0;
    check(s, cudaDeviceGetAttribute(&limit, cudaDevAttrMaxSharedMemoryPerBlockOptin, s.device),
          what);
    const size_t room = limit;
    const served_stages served = {plans[1].num_passes >= 0 && plans[2].num_passes >= 0 &&
                                      plane_bytes(shape_of_planes(pme, 0)) <= room,
                                  plans[0].num_passes >= 0 && strip_bytes(pme.grid) <= room};
    const auto allow = [&](auto... kernels) {
        (check(s, cudaFuncSetAttribute(kernels, cudaFuncAttributeMaxDynamicSharedMemorySize, limit),
               what),
         ...);
    };
    allow(transform_plane<int32_t>, transform_plane<int64_t>, restore_plane, convolve_strip<false>,
          convolve_strip<true>);
    reallocate(s, pme.fft_tables, shared_bytes(0, size[0] + size[1] + size[2]), what);
    for (int axis = 0; axis < 3; axis++)
        launch_each(s, fill_table, size[axis], table_from(pme, axis), size[axis], plans[axis]);
    // The stages read the tables before they wait for the kernel before them.
    check(s, cudaStreamSynchronize(s.stream), what);
    return served;
}

void transform_planes(state &s, index_range planes, const spread_cells &cells)
{
    const pme_state &pme = s.pme;
    launch_planes(s, cells.is_narrow ? transform_plane<int32_t> : transform_plane<int64_t>, planes,
                  cells, static_cast<real2 *>(pme.charges), static_cast<real2 *>(pme.spectrum),
                  pme.totals);
}

void convolve_sheets(state &s, index_range sheets, tally *virial, bool has_charges)
{
    const pme_state &pme = s.pme;
    const int length = pme.grid.size[0], width = strip_width(pme.grid);
    const strip_work work = {plan_fft(length),
                             divisor(width),
                             table_from(pme, 0),
                             sheets,
                             static_cast<real2 *>(pme.spectrum),
                             static_cast<const real *>(pme.influence),
                             has_charges,
                             should_warm_up(s),
                             pme.grid,
                             pme.box,
                             pme.splitting,
                             virial};
    if (sheets.begin < sheets.end)
        launch_chained(s, virial ? convolve_strip<true> : convolve_strip<false>,
                       dim3(blocks_for(pme.grid.size[2] / 2 + 1, width), sheets.end - sheets.begin),
                       threads_for(length * width, THREADS), strip_bytes(pme.grid), work);
}

void restore_planes(state &s, index_range planes)
{
    launch_planes(s, restore_plane, planes, static_cast<const real2 *>(s.pme.spectrum),
                  static_cast<real2 *>(s.pme.potentials));
}

} // namespace PRECISION_NAMESPACE
