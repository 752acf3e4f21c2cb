// Real-space potentials of the pairs in tiles.
#include "cuda/tile_launch.cuh"

namespace PRECISION_NAMESPACE
{

// A lane's share of the potentials at its eight atoms of a cluster, over Coulomb's constant. If
// they are mutual, the cluster's potentials at the picked atoms go to their sums.
template <int Terms, bool Mutual>
__device__ static void add_cluster(const tile_unit<true> &unit, int cluster,
                                   real (&sums)[CLUSTER_SIZE])
{
    staged_unit<true> &staged = unit.staged;
    const real_law &law = unit.work.law;
    real4 points[CLUSTER_SIZE];
    real squared_widths[CLUSTER_SIZE];
#pragma unroll
    for (int i = 0; i < CLUSTER_SIZE; i++) {
        points[i] = staged.row_points[rotated(cluster, i)];
        squared_widths[i] = staged.row_squared_widths[rotated(cluster, i)];
    }
#pragma unroll 1
    for (int place = lane_index(); place < unit.num_near(cluster); place += WARP) {
        const int k = staged.picked[cluster][place];
        const real4 point = staged.points[k];
        const real squared_width = Mutual ? staged.squared_widths[k] : 0;
        const uint32_t mask = rotated_mask(staged.sums[k].mask, cluster);
        real r2[CLUSTER_SIZE], couplings[CLUSTER_SIZE];
#pragma unroll
        for (int i = 0; i < CLUSTER_SIZE; i++)
            r2[i] = squared_norm(separation(points[i], point));
        if (!unit.one_shift) {
#pragma unroll
            for (int i = 0; i < CLUSTER_SIZE; i++)
                r2[i] = squared_norm(nearest_image(&unit.work.box, separation(points[i], point)));
        }
        uint32_t overlaps = 0;
#pragma unroll
        for (int i = 0; i < CLUSTER_SIZE; i++) {
            const bool counts = (r2[i] < law.squared_coulomb_cutoff) & ((mask >> i & 1) != 0);
            const real coupling = coulomb_term(&law, Terms, r2[i], inverse_sqrt(r2[i])).energy;
            couplings[i] = counts ? coupling : 0;
            if (counts & gaussians_overlap(r2[i], squared_widths[i] + squared_width))
                overlaps |= 1U << i;
        }
        if (overlaps) {
#pragma unroll
            for (int i = 0; i < CLUSTER_SIZE; i++) {
                const pair_term term =
                    gaussian_term(r2[i], inverse_sqrt(r2[i]), squared_widths[i] + squared_width);
                couplings[i] += overlaps >> i & 1 ? term.energy : 0;
            }
        }
        real at_picked = 0;
#pragma unroll
        for (int i = 0; i < CLUSTER_SIZE; i++) {
            sums[i] += point.w * couplings[i];
            at_picked += points[i].w * couplings[i];
        }
        if constexpr (Mutual)
            staged.sums[k].x += at_picked;
    }
    __syncwarp();
}

// A block is one warp and owns one unit; see tile_unit.cuh.
template <int Terms, bool Mutual>
__global__ static void __launch_bounds__(WARP)
    add_tile_potentials(const __grid_constant__ tile_work work, potential_pairs pairs)
{
    __shared__ staged_unit<true> staged;
    tile_unit<true> unit = {work, staged};
    const auto is_skipped = [=](int has_electrode_atoms) {
        return pairs != AMONG_ALL && has_electrode_atoms != (pairs == AMONG_ELECTRODES);
    };
    if (!unit.open(!Mutual || work.is_listed, true, is_skipped))
        return;
    real own = 0;
#pragma unroll 1
    for (int cluster = 0; cluster < CLUSTERS; cluster++) {
        if (unit.num_near(cluster) == 0)
            continue;
        real sums[CLUSTER_SIZE] = {};
        add_cluster<Terms, Mutual>(unit, cluster, sums);
        const real total = sum_over_lanes(sums);
        if (lane_index() / CLUSTER_SIZE == cluster)
            own = total;
    }
    add_potential(work.atoms, unit.header.row * BLOCK_SIZE + summed_atom(),
                  static_cast<real>(COULOMB_CONSTANT) * own);
    for (int k = lane_index(); Mutual && k < unit.size(); k += WARP)
        add_potential(work.atoms, staged.slots[k], staged.sums[k].x);
}

void tile_potentials(void *opaque, const tile_pass *pass, potential_pairs pairs)
{
    with_polynomial(pass->law, [&](auto terms) {
        const auto kernel = pairs == ELECTROLYTE_AT_ELECTRODES ? add_tile_potentials<terms(), false>
                                                               : add_tile_potentials<terms(), true>;
        if (pairs == AMONG_ALL)
            launch_units(state_of(opaque), kernel, pass, ELECTROLYTE_ATOMS, pairs);
        launch_units(state_of(opaque), kernel, pass, ELECTRODE_ATOMS, pairs);
    });
}

} // namespace PRECISION_NAMESPACE
