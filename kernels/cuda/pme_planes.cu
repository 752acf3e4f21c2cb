// The first and the last stage of a convolution, on lines along c and b. A block takes a whole
// plane. If that is too large, or a few planes would leave the GPU idle, one launch takes bundles
// of rows along c and another takes strips along b. Both are the same kernel, so the bits are too.
#include "cuda/pme_blocks.cuh"

namespace PRECISION_NAMESPACE
{

constexpr int MOST_THREADS = LEYDEN_DOUBLE_PAIRS ? 512 : 1024;
constexpr int PIECE_VALUES = 2048; // complex numbers in a bundle or a strip, at most about

enum class plane_piece { whole, bundle, strip };

// A line of real numbers along c is transformed as half as many complex ones.
struct plane_work {
    bool along_b, along_c, warms_up;
    bool is_scattered; // the frequencies are in several ranks' sheets
    fft_plan plan_b, plan_c;
    divisor rows, columns; // of a block's complex numbers
    divisor pairs;         // half the size along c
    int pitch;             // of a row in shared memory
    axis_table table;      // of b, c or both
    int entries;
    pme_grid grid;
    spectrum_parts parts;
    real2 *halfway;

    // The rows' places in the spectrum follow the values, and take no more room than as many.
    __host__ __device__ int values() const
    {
        return rows.value * (pitch + 1);
    }
};

static bool are_few(const pme_state &pme, index_range planes)
{
    return length_of(planes) > 0 && 2 * length_of(planes) <= pme.stages.processors;
}

static plane_work describe_work(const state &s, const spectrum_parts &parts, plane_piece piece)
{
    const pme_state &pme = s.pme;
    const int values = are_few(pme, parts.planes) ? PIECE_VALUES / 2 : PIECE_VALUES;
    const int size_b = pme.grid.size[1], size_c = pme.grid.size[2];
    const int waves = all_waves_of_line(&pme.grid);
    const bool along_b = piece != plane_piece::bundle, along_c = piece != plane_piece::strip;
    const int rows = along_b ? size_b : even_piece(size_b, std::max(values / waves, 1));
    const int columns =
        along_c ? waves
                : even_piece(pme.grid.waves,
                             std::clamp(values / size_b, NARROWEST_STRIP, WIDEST_STRIP));
    return {along_b,
            along_c,
            should_warm_up(s),
            along_b && length_of(parts.ranks) > 1,
            plan_fft(size_b),
            plan_fft(size_c / 2),
            divisor(rows),
            divisor(columns),
            divisor(size_c / 2),
            columns | 1,
            table_from(pme, along_b ? 1 : 2),
            along_b * size_b + along_c * size_c,
            pme.grid,
            parts,
            static_cast<real2 *>(pme.halfway)};
}

// A block's piece of one plane. It may reach beyond the plane, or beyond the waves that are kept.
template <bool Small> struct staged_piece {
    const plane_work &work;
    real2 *values,
        **lines; // the latter are where each row's frequencies are, if they are scattered
    real2 *frequencies, *halfway; // of the first row, in a whole spectrum
    int own_rows, own_columns;
    int64_t first_line; // in a whole grid
    axis_table b, c;

    __device__ bool along_b() const
    {
        return Small || work.along_b;
    }

    __device__ bool along_c() const
    {
        return Small || work.along_c;
    }

    __device__ explicit staged_piece(const plane_work &given)
        : work(given), values(shared_values()),
          lines(reinterpret_cast<real2 **>(values + given.rows.value * given.pitch))
    {
        const int *size = work.grid.size, piece = static_cast<int>(blockIdx.x);
        const int plane = work.parts.planes.begin + static_cast<int>(blockIdx.y);
        const int first_row = along_b() ? 0 : piece * work.rows.value;
        const int first_column = along_c() ? 0 : piece * work.columns.value;
        own_rows = min(work.rows.value, size[1] - first_row);
        own_columns = min(work.columns.value, work.grid.waves - first_column);
        first_line = static_cast<int64_t>(wrap_once(plane, size[0])) * size[1] + first_row;
        const int64_t first_wave = first_line * work.grid.waves + first_column;
        halfway = work.halfway + first_wave;
        frequencies = along_b() ? static_cast<real2 *>(work.parts.of_sheets) + first_wave : halfway;
        for (int row = threadIdx.x; work.is_scattered && row < own_rows; row += blockDim.x)
            lines[row] = static_cast<real2 *>(
                             find_line(&work.parts, &work.grid, plane, row, sizeof(real2))) +
                         first_column;
        b = stage_table(work.table, work.values(), work.entries);
        c = {b.roots + along_b() * size[1], b.places + along_b() * size[1]};
    }

    // By its index among the piece's pairs of real numbers.
    __device__ real2 &pair(int index) const
    {
        return values[index + work.pairs.divide(index) * (work.pitch - work.pairs.value)];
    }

    // One side of the transforms: that of the frequencies, or for a strip that of the positions.
    template <bool Frequencies> __device__ real2 &staged(int row, int column) const
    {
        return values[(Frequencies && along_b() ? b.places[row] : row) * work.pitch +
                      (Frequencies && along_c() ? c.places[column] : column)];
    }

    template <bool Frequencies> __device__ real2 &stored(int row, int column) const
    {
        real2 *line = Frequencies && work.is_scattered
                          ? lines[row]
                          : (Frequencies ? frequencies : halfway) + row * work.grid.waves;
        __builtin_assume(__isGlobal(line));
        return line[column];
    }

    template <bool Frequencies> __device__ void load(bool is_real) const
    {
        const divisor columns = work.columns;
        for_each_item(
            is_real ? own_rows * columns.value : 0,
            [&](int item) {
                const int row = columns.divide(item);
                return stored<Frequencies>(row, min(item - row * columns.value, own_columns - 1));
            },
            [&](int item, real2 value) {
                const int row = columns.divide(item);
                const int column = item - row * columns.value;
                staged<Frequencies>(row, column) = column < own_columns ? value : real2{0, 0};
            });
    }

    template <bool Frequencies> __device__ void store(bool is_real) const
    {
        const divisor columns = work.columns;
        for (int item = threadIdx.x; is_real && item < own_rows * columns.value;
             item += blockDim.x) {
            const int row = columns.divide(item), column = item - row * columns.value;
            if (column < own_columns)
                stored<Frequencies>(row, column) = staged<Frequencies>(row, column);
        }
    }

    // Between the transform of a row's pairs and that of its real numbers. A thread owns the
    // frequencies k and n - k of one row.
    template <bool Forward> __device__ void untangle() const
    {
        const int n = work.pairs.value;
        const real scale = Forward ? static_cast<real>(0.5) : 1;
        for (int item = threadIdx.x; item < (n / 2 + 1) * work.rows.value; item += blockDim.x) {
            const int k = work.rows.divide(item);
            real2 *row = values + (item - k * work.rows.value) * work.pitch;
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
            if (is_c ? along_c() : along_b())
                transform_lines<Forward>(
                    is_c ? fft_lines{values, work.rows, work.pitch, 1, c.roots, 2}
                         : fft_lines{values, work.columns, 1, work.pitch, b.roots, 1},
                    is_c ? work.plan_c : work.plan_b);
            else
                __syncthreads();
            if (step == 0 && along_c())
                untangle<Forward>();
        }
    }
};

// A block owns one piece of one plane.
template <bool Small, typename Cell>
__global__ static void __launch_bounds__(MOST_THREADS)
    transform_piece(const __grid_constant__ plane_work work, spread_cells cells, tally *totals)
{
    const staged_piece<Small> piece(work);
    const int64_t first = piece.first_line * work.pairs.value;
    run_warm(work.warms_up, [&](bool is_real) {
        for_each_item(
            is_real && piece.along_c() ? piece.own_rows * work.pairs.value : 0,
            [&](int pair) { return fetch_cells<Cell>(cells, first + pair); },
            [&](int pair, const fetched_cells<Cell> &fetched) {
                piece.pair(pair) = take_cells(cells, first + pair, fetched, totals);
            });
        if (!piece.along_c())
            piece.template load<false>(is_real);
        piece.template transform<true>();
        piece.template store<true>(is_real);
    });
}

// A block owns one piece of one plane.
template <bool Small>
__global__ static void __launch_bounds__(MOST_THREADS)
    restore_piece(const __grid_constant__ plane_work work, real2 *potentials)
{
    const staged_piece<Small> piece(work);
    const int pairs = piece.along_c() ? piece.own_rows * work.pairs.value : 0;
    potentials += piece.first_line * work.pairs.value;
    run_warm(work.warms_up, [&](bool is_real) {
        piece.template load<true>(is_real);
        piece.template transform<false>();
        if (!piece.along_c())
            piece.template store<false>(is_real);
        for (int pair = threadIdx.x; is_real && pair < pairs; pair += blockDim.x)
            potentials[pair] = piece.pair(pair);
    });
}

static size_t bytes_of(const plane_work &work)
{
    return shared_bytes(work.values(), work.entries);
}

// A second launch takes about as long as a plane of two pieces, so those are never cut. Their
// kernels know that, since fetching instructions is much of their time.
static bool has_small_planes(const pme_state &pme)
{
    return pme.stages.fits_planes &&
           pme.grid.size[1] * all_waves_of_line(&pme.grid) <= 2 * PIECE_VALUES;
}

static bool cuts_planes(const pme_state &pme, index_range planes)
{
    return !pme.stages.fits_planes || (!has_small_planes(pme) && are_few(pme, planes));
}

void plan_planes(state &s, int shared_limit, served_stages &served)
{
    const auto fits = [&](plane_piece piece) {
        return bytes_of(describe_work(s, {}, piece)) <= static_cast<size_t>(shared_limit);
    };
    allow_shared_memory(s, shared_limit, transform_piece<false, int32_t>,
                        transform_piece<false, int64_t>, restore_piece<false>,
                        transform_piece<true, int32_t>, transform_piece<true, int64_t>,
                        restore_piece<true>);
    served.fits_planes = fits(plane_piece::whole);
    served.has_planes = fits(plane_piece::bundle) && fits(plane_piece::strip);
}

template <typename Kernel, typename... Arguments>
static void launch_pieces(state &s, Kernel kernel, const spectrum_parts &parts, plane_piece piece,
                          Arguments... arguments)
{
    const plane_work work = describe_work(s, parts, piece);
    const unsigned pieces = blocks_for(work.grid.size[1], work.rows.value) *
                            blocks_for(work.grid.waves, work.columns.value);
    const int most = piece == plane_piece::whole ? MOST_THREADS : THREADS;
    if (length_of(parts.planes) > 0)
        launch_chained(s, kernel, dim3(pieces, length_of(parts.planes)),
                       threads_for(work.rows.value * work.columns.value, most), bytes_of(work),
                       work, arguments...);
}

void transform_planes(state &s, const spectrum_parts &parts, const spread_cells &cells)
{
    const auto kernel =
        has_small_planes(s.pme)
            ? (cells.is_narrow ? transform_piece<true, int32_t> : transform_piece<true, int64_t>)
            : (cells.is_narrow ? transform_piece<false, int32_t> : transform_piece<false, int64_t>);
    if (!cuts_planes(s.pme, parts.planes))
        return launch_pieces(s, kernel, parts, plane_piece::whole, cells, s.pme.totals);
    launch_pieces(s, kernel, parts, plane_piece::bundle, cells, s.pme.totals);
    launch_pieces(s, kernel, parts, plane_piece::strip, cells, s.pme.totals);
}

void restore_planes(state &s, const spectrum_parts &parts)
{
    const auto kernel = has_small_planes(s.pme) ? restore_piece<true> : restore_piece<false>;
    real2 *potentials = static_cast<real2 *>(s.pme.potentials);
    if (!cuts_planes(s.pme, parts.planes))
        return launch_pieces(s, kernel, parts, plane_piece::whole, potentials);
    launch_pieces(s, kernel, parts, plane_piece::strip, potentials);
    launch_pieces(s, kernel, parts, plane_piece::bundle, potentials);
}

} // namespace PRECISION_NAMESPACE
