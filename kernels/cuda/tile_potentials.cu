// The electrolyte's real-space potential at electrode atoms.
#include "cuda/tile_unit.cuh"

namespace PRECISION_NAMESPACE
{

// A lane's share of the potentials at its eight atoms of a cluster, over Coulomb's constant.
template <int Terms, bool Wrapped>
__device__ static void add_cluster(const tile_unit<true> &unit, int cluster,
                                   real (&sums)[CLUSTER_SIZE])
{
    const staged_unit<true> &staged = unit.staged;
    const real_law &law = unit.work.law;
    real4 points[CLUSTER_SIZE];
    real squared_widths[CLUSTER_SIZE];
#pragma unroll
    for (int i = 0; i < CLUSTER_SIZE; i++) {
        points[i] = staged.row_points[rotated(cluster, i)];
        squared_widths[i] = staged.row_squared_widths[rotated(cluster, i)];
    }
#pragma unroll 1
    for (int place = lane_index(); place < staged.num_picked[cluster]; place += WARP) {
        const int k = staged.picked[cluster][place];
        const real4 point = staged.points[k];
        const uint32_t mask = rotated_mask(staged.sums[k].mask, cluster);
#pragma unroll
        for (int i = 0; i < CLUSTER_SIZE; i++) {
            real3 d = separation(points[i], point);
            if constexpr (Wrapped)
                d = nearest_image(&unit.work.box, d);
            const real r2 = squared_norm(d), inverse_r = inverse_sqrt(r2);
            const bool counts = (r2 < law.squared_cutoff) & ((mask >> i & 1) != 0);
            real potential = coulomb_term(&law, Terms, r2, inverse_r).energy;
            if (counts && gaussians_overlap(r2, squared_widths[i]))
                potential += gaussian_term(r2, inverse_r, squared_widths[i]).energy;
            sums[i] += counts ? point.w * potential : 0;
        }
    }
}

// A block is one warp and owns one unit of an electrode row; see tile_unit.cuh.
template <int Terms>
__global__ static void __launch_bounds__(WARP)
    add_tile_potentials(const __grid_constant__ tile_work work)
{
    __shared__ staged_unit<true> staged;
    tile_unit<true> unit = {work, staged};
    if (!unit.read_header() || unit.header.has_electrode_atoms)
        return;
    unit.read_entries();
    unit.stage();
    real own = 0;
#pragma unroll 1
    for (int cluster = 0; cluster < CLUSTERS; cluster++) {
        real sums[CLUSTER_SIZE] = {};
        if (unit.one_shift)
            add_cluster<Terms, false>(unit, cluster, sums);
        else
            add_cluster<Terms, true>(unit, cluster, sums);
        const real total = sum_over_lanes(sums);
        if (lane_index() / CLUSTER_SIZE == cluster)
            own = total;
    }
    add_potential(work.atoms, unit.row_slot(), static_cast<real>(COULOMB_CONSTANT) * own);
}

void tile_potentials(void *opaque, const tile_pass *pass)
{
    state &s = state_of(opaque);
    const index_range rows = rows_of(pass->atoms, pass->slice, ELECTRODE_ATOMS);
    if (rows.begin == rows.end)
        return;
    const tile_work work = describe_work(s, pass, ELECTRODE_ATOMS);
    with_polynomial(pass->law, [&](auto terms) {
        launch(s, add_tile_potentials<terms()>, work.pool.capacity, WARP, work);
    });
}

} // namespace PRECISION_NAMESPACE
