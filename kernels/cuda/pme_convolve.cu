// From charges on the grid to potentials on it: by the stages of pme_stages.cuh, or by those of
// pme_batches.cu where a line is too long for them. Every rank's arrays have room for the whole
// grid, and it uses its own part of them.
#include "cuda/pme_batches.cuh"
#include "cuda/pme_cells.cuh"
#include "cuda/pme_stages.cuh"

#include <utility>

namespace PRECISION_NAMESPACE
{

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

// A thread owns one wave.
__global__ static void find_influence(pme_grid grid, index_range sheets, double_box box,
                                      ewald_splitting splitting, const double *factors,
                                      real *influence)
{
    if (thread_index() >= num_waves(grid, sheets))
        return;
    const auto [i, j, k, wave] = wave_of_sheets(grid, sheets, thread_index());
    influence[wave] =
        static_cast<real>(ewald_kernel(&box, &grid, splitting, i, j, k) * factors[i] *
                          factors[grid.size[0] + j] * factors[grid.size[0] + grid.size[1] + k]);
}

// A thread owns one wave.
__global__ static void weigh_waves(pme_grid grid, index_range sheets, double_box box,
                                   ewald_splitting splitting, int component, real *influence)
{
    if (thread_index() >= num_waves(grid, sheets))
        return;
    const auto [i, j, k, wave] = wave_of_sheets(grid, sheets, thread_index());
    influence[wave] *=
        static_cast<real>(wave_virial_factor(&box, &grid, splitting, i, j, k, component));
}

// A thread owns two points.
template <typename Cell>
__global__ static void take_all_cells(spread_cells cells, int64_t begin, int64_t end, tally *totals)
{
    await_predecessor();
    if (const int64_t pair = begin + thread_index(); pair < end)
        take_cells(cells, pair, fetch_cells<Cell>(cells, pair), totals);
}

void plan_pme(void *opaque, const atom_arrays *atoms, const pme_grid *grid)
{
    state &s = state_of(opaque);
    pme_state &pme = s.pme;
    pme.grid = *grid;
    pme.totals = atoms->totals;
    const char *what = "making room for PME's grids";
    const size_t points = num_points(*grid), waves = num_waves(*grid, {0, grid->size[1]});
    const int frequencies = grid->size[0] + grid->size[1] + grid->size[2];
    const bool is_narrow = has_narrow_cells(ELECTROLYTE_ATOMS) && atoms->num_electrode_atoms == 0;
    reallocate(s, pme.cells, points * (is_narrow ? sizeof(int32_t) : sizeof(int64_t)), what);
    reallocate(s, pme.charges, points * sizeof(real), what);
    reallocate(s, pme.potentials, points * sizeof(real), what);
    reallocate(s, pme.halfway, points / grid->size[2] * all_waves_of_line(grid) * sizeof(real2),
               what);
    reallocate(s, pme.influence, waves * sizeof(real), what);
    reallocate(s, pme.deconvolutions, frequencies * sizeof(double), what);
    pme.spread = {};
    pme.stages = plan_stages(s);
    plan_batches(s);
    launch_each(s, find_deconvolutions, frequencies, *grid, pme.deconvolutions);
}

static index_range own_sheets(const state &s)
{
    return sheets_of_rank(s.team, &s.pme.grid, s.team->rank);
}

static void renew_influence(state &s, index_range sheets)
{
    const pme_state &pme = s.pme;
    launch_each(s, find_influence, num_waves(pme.grid, sheets), pme.grid, sheets, pme.box,
                pme.splitting, pme.deconvolutions, static_cast<real *>(pme.influence));
}

void set_pme_box(void *opaque, const double_box *box, ewald_splitting splitting)
{
    state &s = state_of(opaque);
    s.pme.box = *box;
    s.pme.splitting = splitting;
    renew_influence(s, own_sheets(s));
}

void weigh_influence(void *opaque, int component)
{
    state &s = state_of(opaque);
    const pme_state &pme = s.pme;
    launch_each(s, weigh_waves, num_waves(pme.grid, own_sheets(s)), pme.grid, own_sheets(s),
                pme.box, pme.splitting, component, static_cast<real *>(pme.influence));
}

void note_cells(state &s, atom_set set, double unit, bool add)
{
    pme_state &pme = s.pme;
    pme.spread = {pme.cells,
                  has_narrow_cells(set),
                  unit,
                  add ? pme.charges : nullptr,
                  set == ELECTROLYTE_ATOMS ? pme.charges : nullptr,
                  spread_patch(s.team, &pme.grid, set).planes};
}

// The electrolyte's charges are what stays. So does the kind of the cells, so that the planes get
// the same kernel whether or not those were taken before.
static spread_cells hand_over_cells(pme_state &pme)
{
    return std::exchange(pme.spread, {nullptr, pme.spread.is_narrow, 0, pme.charges, nullptr, {}});
}

void *take_charges(state &s)
{
    pme_state &pme = s.pme;
    spread_cells spread = hand_over_cells(pme);
    if (!spread.cells)
        return pme.charges;
    spread.sums = spread.sums ? spread.sums : pme.potentials;
    const int64_t pairs = static_cast<int64_t>(pme.grid.size[1]) * pme.grid.size[2] / 2;
    launch_chained(s, spread.is_narrow ? take_all_cells<int32_t> : take_all_cells<int64_t>,
                   blocks_for(pairs * length_of(spread.planes)), THREADS, 0, spread,
                   pairs * spread.planes.begin, pairs * spread.planes.end, pme.totals);
    return spread.sums;
}

void start_planes(void *opaque, const spectrum_parts *parts)
{
    state &s = state_of(opaque);
    if (s.pme.stages.has_planes)
        transform_planes(s, *parts, hand_over_cells(s.pme));
    else
        transform_plane_batches(s, *parts, take_charges(s));
}

static void filter(state &s, const spectrum_parts &parts, tally *virial, bool has_charges)
{
    (s.pme.stages.has_sheets ? convolve_sheets : convolve_sheet_batches)(s, parts, virial,
                                                                         has_charges);
}

void filter_sheets(void *opaque, const atom_arrays *atoms, const spectrum_parts *parts,
                   bool with_virial)
{
    filter(state_of(opaque), *parts, with_virial ? atoms->totals : nullptr, true);
}

void finish_planes(void *opaque, const spectrum_parts *parts)
{
    state &s = state_of(opaque);
    (s.pme.stages.has_planes ? restore_planes : restore_plane_batches)(s, *parts);
}

void transform_influence(state &s)
{
    const pme_grid &grid = s.pme.grid;
    const index_range sheets = {0, grid.size[1]};
    const char *what = "building the electrode matrix";
    spectrum_parts whole = whole_spectrum(&grid, nullptr);
    reallocate(s, whole.of_sheets, num_waves(grid, sheets) * sizeof(real2), what);
    if (length_of(own_sheets(s)) < grid.size[1])
        renew_influence(s, sheets);
    filter(s, whole, nullptr, false);
    finish_planes(&s, &whole);
    check(s, cudaStreamSynchronize(s.stream), what);
    reallocate(s, whole.of_sheets, 0, what);
}

} // namespace PRECISION_NAMESPACE
