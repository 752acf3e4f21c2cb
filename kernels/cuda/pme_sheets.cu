// The middle stage of a convolution, on lines along a.
#include "cuda/pme_blocks.cuh"

namespace PRECISION_NAMESPACE
{

// A strip is some neighbouring lines along a of one sheet.
struct strip_work {
    fft_plan along_a;
    divisor width;
    axis_table table;
    index_range sheets;
    int further;
    real2 *spectrum; // of those sheets alone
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
    const int waves = work.grid.waves, first = blockIdx.x * width;
    const axis_table table = stage_table(work.table, items + (items + 1) / 2, length);
    real2 *values = shared_values();
    real *weights = reinterpret_cast<real *>(values + items);
    const fft_lines lines = {values, work.width, 1, width, table.roots, 1};
    const auto column_of = [&](int item) { return first + item - work.width.divide(item) * width; };
    const int sheet = work.sheets.begin + static_cast<int>(blockIdx.y);
    real2 *spectrum = work.spectrum + blockIdx.y * waves;
    const real *influence = work.influence + sheet * waves;
    const auto index_in = [&](int sheets, int item) {
        return work.width.divide(item) * (sheets * waves) + min(column_of(item), waves - 1);
    };
    struct wave {
        real2 value;
        real weight;
    };

    run_warm(work.warms_up, [&](bool is_real) {
        for_each_item(
            is_real ? items : 0,
            [&](int item) {
                return wave{spectrum[index_in(length_of(work.sheets), item)],
                            influence[index_in(work.grid.size[1], item)]};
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
                add_wave_virial(&virial, &work.box, &work.grid, work.splitting, i, sheet,
                                column_of(item), value, weights[item]);
            stored = {value.x * weights[item], value.y * weights[item]};
        }
        if constexpr (Virial)
            add_warp_virial(work.totals, virial);
        transform_lines<false>(lines, work.along_a);
        for (int item = threadIdx.x; item < items + work.further * width; item += blockDim.x)
            if (is_real && column_of(item) < waves)
                spectrum[index_in(length_of(work.sheets), item)] = values[wrap_once(item, items)];
    });
}

static size_t strip_bytes(const pme_grid &grid, int width)
{
    const int items = grid.size[0] * width;
    return shared_bytes(items + (items + 1) / 2, grid.size[0]);
}

void plan_sheets(state &s, int shared_limit, served_stages &served)
{
    allow_shared_memory(s, shared_limit, convolve_strip<false>, convolve_strip<true>);
    for (int most = WIDEST_STRIP; most >= NARROWEST_STRIP && !served.has_sheets; most /= 2) {
        served.strip_width = even_piece(s.pme.grid.waves, most);
        served.has_sheets =
            strip_bytes(s.pme.grid, served.strip_width) <= static_cast<size_t>(shared_limit);
    }
}

// Long lines of a few sheets take narrower strips, to fill the GPU. The virial's sums follow the
// strips, so those stay the same on any number of ranks.
static int width_of_strips(const pme_state &pme, index_range sheets, bool with_virial)
{
    int width = pme.stages.strip_width;
    while (!with_virial && width > NARROWEST_STRIP && pme.grid.size[0] * width > 4 * THREADS &&
           static_cast<int>(blocks_for(pme.grid.waves, width)) * length_of(sheets) <=
               2 * pme.stages.processors)
        width = std::max((width + 1) / 2, NARROWEST_STRIP);
    return width;
}

void convolve_sheets(state &s, const spectrum_parts &parts, tally *virial, bool has_charges)
{
    const pme_state &pme = s.pme;
    const index_range sheets = sheets_in(&parts, &pme.grid, parts.own_rank);
    const int length = pme.grid.size[0], width = width_of_strips(pme, sheets, virial != nullptr);
    const strip_work work = {plan_fft(length),
                             divisor(width),
                             table_from(pme, 0),
                             sheets,
                             parts.further,
                             static_cast<real2 *>(parts.of_sheets),
                             static_cast<const real *>(pme.influence),
                             has_charges,
                             should_warm_up(s),
                             pme.grid,
                             pme.box,
                             pme.splitting,
                             virial};
    if (sheets.begin < sheets.end)
        launch_chained(s, virial ? convolve_strip<true> : convolve_strip<false>,
                       dim3(blocks_for(pme.grid.waves, width), sheets.end - sheets.begin),
                       threads_for(length * width, THREADS), strip_bytes(pme.grid, width), work);
}

} // namespace PRECISION_NAMESPACE
