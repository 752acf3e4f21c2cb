// Counts the pairs that tiles.cu computes, by staging the same units.
#include "cuda/tile_launch.cuh"

namespace PRECISION_NAMESPACE
{

// Of one pass over a cluster and up to WARP of its picked atoms. Every lane gets the warp's count.
__device__ static int count_within_cutoff(const tile_unit<false> &unit, int cluster,
                                          const cluster_pass &pass)
{
    const staged_unit<false> &staged = unit.staged;
    const real_law &law = unit.work.law;
    const uint32_t mask = pass.is_picked ? rotated_mask(staged.sums[pass.k].mask, cluster) : 0;
    int within = 0;
    for (int i = 0; i < CLUSTER_SIZE; i++) {
        real3 d = separation(staged.row_points[rotated(cluster, i)], staged.points[pass.k]);
        if (!unit.one_shift)
            d = nearest_image(&unit.work.box, d);
        const bool are_strong =
            pass.k < unit.header.num_strong && (unit.strong >> rotated(cluster, i) & 1);
        const real reach = are_strong ? law.squared_cutoff : law.squared_coulomb_cutoff;
        within += __popc(__ballot_sync(ALL_LANES, squared_norm(d) < reach && (mask >> i & 1)));
    }
    return within;
}

// A block is one warp and owns one unit. A pass computes all its lanes, whatever they hold.
__global__ static void __launch_bounds__(WARP)
    count_unit_pairs(const __grid_constant__ tile_work work, pair_counts *counts)
{
    __shared__ staged_unit<false> staged;
    tile_unit<false> unit = {work, staged};
    if (!unit.open_for_forces())
        return;

    pair_counts own = {0, 0};
    for (int cluster = 0; cluster < CLUSTERS; cluster++) {
        for (int first = 0; first < unit.num_picked(cluster); first += WARP) {
            const cluster_pass pass(unit, cluster, first);
            own.computed +=
                (pass.has_coulomb || pass.has_strength[1] ? CLUSTER_SIZE : HALF_CLUSTER) * WARP;
            own.within_cutoff += count_within_cutoff(unit, cluster, pass);
        }
    }
    if (lane_index() == 0) {
        add_integer(&counts->computed, own.computed);
        add_integer(&counts->within_cutoff, own.within_cutoff);
    }
}

void count_pairs(void *opaque, const tile_pass *pass, atom_set set, pair_counts *counts)
{
    launch_units(state_of(opaque), count_unit_pairs, pass, set, counts);
}

} // namespace PRECISION_NAMESPACE
