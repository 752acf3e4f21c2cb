// From charges on the grid to potentials on it: by the stages of pme_stages.cu, or by those of
// pme_batches.cu where a plane or a line is too large for them. Every rank's arrays have room for
// the whole grid, and it uses its own part of them.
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
__global__ static void take_all_cells(spread_cells cells, real2 *charges, int64_t begin,
                                      int64_t end, tally *totals)
{
    if (const int64_t pair = begin + thread_index(); pair < end)
        take_cells(cells, charges, pair, fetch_cells<Cell>(cells, charges, pair), totals);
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
    reallocate(s, pme.spectrum, waves * sizeof(real2), what);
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
    s.pme.spread = {s.pme.cells, has_narrow_cells(set), add, unit};
}

void take_charges(state &s)
{
    pme_state &pme = s.pme;
    const index_range planes = own_pencil(s).planes;
    const int64_t pairs = static_cast<int64_t>(pme.grid.size[1]) * pme.grid.size[2] / 2;
    if (pme.spread.cells)
        launch_each(s, pme.spread.is_narrow ? take_all_cells<int32_t> : take_all_cells<int64_t>,
                    pairs * length_of(planes), pme.spread, static_cast<real2 *>(pme.charges),
                    pairs * planes.begin, pairs * planes.end, pme.totals);
    pme.spread.cells = nullptr; // their kind stays, so the planes get the same kernel either way
}

void start_planes(void *opaque, index_range planes)
{
    state &s = state_of(opaque);
    if (s.pme.stages.has_planes)
        return transform_planes(s, planes, std::exchange(s.pme.spread, {}));
    take_charges(s);
    transform_plane_batches(s, planes, true);
}

static void filter(state &s, index_range sheets, tally *virial, bool has_charges)
{
    (s.pme.stages.has_sheets ? convolve_sheets : convolve_sheet_batches)(s, sheets, virial,
                                                                         has_charges);
}

void filter_sheets(void *opaque, const atom_arrays *atoms, index_range sheets, bool with_virial)
{
    filter(state_of(opaque), sheets, with_virial ? atoms->totals : nullptr, true);
}

void finish_planes(void *opaque, index_range planes)
{
    state &s = state_of(opaque);
    if (s.pme.stages.has_planes)
        restore_planes(s, planes);
    else
        transform_plane_batches(s, planes, false);
}

void transform_influence(state &s)
{
    const int *size = s.pme.grid.size;
    if (length_of(own_sheets(s)) < size[1])
        renew_influence(s, {0, size[1]});
    filter(s, {0, size[1]}, nullptr, false);
    finish_planes(&s, {0, size[0]});
}

} // namespace PRECISION_NAMESPACE
