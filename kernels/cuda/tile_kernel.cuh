// The tile kernel: forces, energies and the virial. tile_unit.cuh says what a warp and a lane own.
// nvcc compiles it for the built-in law, and NVRTC for a model's expressions.
#ifndef LEYDEN_CUDA_TILE_KERNEL_CUH
#define LEYDEN_CUDA_TILE_KERNEL_CUH

#include "cuda/tile_unit.cuh"
#include "physics/tile_virial.h"

namespace PRECISION_NAMESPACE
{

struct pair_energies {
    real coulomb, lennard_jones, expressions;
};

// A lane's picked atom, and what a pass adds up for it.
struct picked_partner {
    int k;
    real4 point;
    uint32_t mask;
    gathered_sum sum;
    pair_energies energies;
};

// The pairs of a picked atom with the even atoms of a cluster, or with the odd ones.
struct half_pairs {
    real3 d[HALF_CLUSTER];
    real r2[HALF_CLUSTER], inverse_r[HALF_CLUSTER], force[HALF_CLUSTER];
};

// A lane's eight atoms of the cluster, and its share of their forces. A masked pair is infinitely
// far apart. Pairs beyond a cutoff may be NaN, so they are selected away. All branches are the
// whole warp's.
template <typename Law, int Terms, bool Energy, bool Gaussian> struct cluster_forces {
    const tile_unit<Gaussian, Law> &unit;
    const expression_inputs *inputs;
    doubled_virial &virial; // of pairs that need their own image
    int cluster;
    real4 points[CLUSTER_SIZE];
    real squared_widths[CLUSTER_SIZE];
    real x[CLUSTER_SIZE] = {}, y[CLUSTER_SIZE] = {}, z[CLUSTER_SIZE] = {};

    __device__ cluster_forces(const tile_unit<Gaussian, Law> &of, int own,
                              const expression_inputs *given, doubled_virial &of_pairs)
        : unit(of), inputs(given), virial(of_pairs), cluster(own)
    {
#pragma unroll
        for (int i = 0; i < CLUSTER_SIZE; i++) {
            points[i] = unit.staged.row_points[rotated(cluster, i)];
            if constexpr (Gaussian)
                squared_widths[i] = unit.staged.row_squared_widths[rotated(cluster, i)];
        }
    }

    template <int Odd>
    __device__ __forceinline__ void add_coulomb(half_pairs &pairs, picked_partner &other) const
    {
        const real_law &law = unit.work.law;
        const real squared_width = Gaussian ? unit.staged.squared_widths[other.k] : 0;
        pair_term terms[HALF_CLUSTER];
        bool counts[HALF_CLUSTER], overlaps[HALF_CLUSTER], has_overlap = false;
#pragma unroll
        for (int j = 0, i = Odd; j < HALF_CLUSTER; j++, i += 2) {
            counts[j] = pairs.r2[j] < law.squared_coulomb_cutoff;
            terms[j] = coulomb_term(&law, Terms, pairs.r2[j], pairs.inverse_r[j]);
            overlaps[j] = Gaussian && counts[j] & gaussians_overlap(pairs.r2[j], squared_widths[i] +
                                                                                     squared_width);
            has_overlap |= overlaps[j];
        }
        if (Gaussian && __any_sync(ALL_LANES, has_overlap)) {
#pragma unroll
            for (int j = 0, i = Odd; j < HALF_CLUSTER; j++, i += 2) {
                const pair_term term = gaussian_term(pairs.r2[j], pairs.inverse_r[j],
                                                     squared_widths[i] + squared_width);
                terms[j].force += overlaps[j] ? term.force : 0;
                terms[j].energy += overlaps[j] ? term.energy : 0;
            }
        }
#pragma unroll
        for (int j = 0, i = Odd; j < HALF_CLUSTER; j++, i += 2) {
            const real charges = points[i].w * other.point.w;
            pairs.force[j] = counts[j] ? charges * terms[j].force : 0;
            if constexpr (Energy)
                other.energies.coulomb += counts[j] ? charges * terms[j].energy : 0;
        }
    }

    // The forces that a law gives each atom of the pair beside the central one.
    __device__ void add_vectors(int i, real3 d, const real *outputs, bool counts, gathered_sum &sum)
    {
        const real3 first = {counts ? outputs[PAIR_FIRST_FORCE] : 0,
                             counts ? outputs[PAIR_FIRST_FORCE + 1] : 0,
                             counts ? outputs[PAIR_FIRST_FORCE + 2] : 0};
        x[i] += first.x;
        y[i] += first.y;
        z[i] += first.z;
        sum.x += counts ? outputs[PAIR_SECOND_FORCE] : 0;
        sum.y += counts ? outputs[PAIR_SECOND_FORCE + 1] : 0;
        sum.z += counts ? outputs[PAIR_SECOND_FORCE + 2] : 0;
        if (Energy && !unit.one_shift)
            virial = add_virials(virial, virial_of_atom(d, first));
    }

    // Only atoms with a strength have staged parameters.
    template <int Odd>
    __device__ __forceinline__ void add_short_range(half_pairs &pairs, picked_partner &other)
    {
        const tile_work &work = unit.work;
        const bool is_strong = other.k < unit.header.num_strong;
        const typename Law::atom second = unit.staged.parameters[is_strong ? other.k : 0];
        const real squared_cutoff = is_strong ? work.law.squared_cutoff : 0;
#pragma unroll
        for (int j = 0, i = Odd; j < HALF_CLUSTER; j++, i += 2) {
            const typename Law::atom first = unit.staged.row_parameters[rotated(cluster, i)];
            const real r2 = pairs.r2[j], inverse_r = pairs.inverse_r[j];
            const bool counts = r2 < squared_cutoff;
            if constexpr (Law::form != WITHOUT_LENNARD_JONES) {
                const pair_term term =
                    lennard_jones_pair(&work.law, Law::form, {first.word[0], first.word[1]},
                                       {second.word[0], second.word[1]}, r2, inverse_r);
                pairs.force[j] = counts ? pairs.force[j] + term.force : pairs.force[j];
                if constexpr (Energy)
                    other.energies.lennard_jones += counts ? term.energy : 0;
            }
            if constexpr (Law::has_expressions) {
                real outputs[NUM_PAIR_OUTPUTS];
                Law::evaluate(*inputs, Law::values(work.atoms, first),
                              Law::values(work.atoms, second),
                              describe_geometry(pairs.d[j], r2, inverse_r), outputs);
                pairs.force[j] += counts ? outputs[PAIR_CENTRAL_FORCE] : 0;
                if constexpr (Energy)
                    other.energies.expressions += counts ? outputs[PAIR_ENERGY] : 0;
                if constexpr (Law::has_vectors)
                    add_vectors(i, pairs.d[j], outputs, counts, other.sum);
            }
        }
    }

    template <int Odd>
    __device__ __forceinline__ void add_pairs(picked_partner &other, bool is_wrapped,
                                              bool has_coulomb, bool has_strength)
    {
        half_pairs pairs;
#pragma unroll
        for (int j = 0; j < HALF_CLUSTER; j++)
            pairs.d[j] = separation(points[2 * j + Odd], other.point);
        if (is_wrapped) {
#pragma unroll
            for (real3 &d : pairs.d)
                d = nearest_image(&unit.work.box, d);
        }
#pragma unroll
        for (int j = 0; j < HALF_CLUSTER; j++) {
            pairs.r2[j] = other.mask & 1U << (2 * j + Odd) ? squared_norm(pairs.d[j])
                                                           : static_cast<real>(INFINITY);
            pairs.inverse_r[j] = inverse_sqrt(pairs.r2[j]);
            pairs.force[j] = 0;
        }
        if (has_coulomb)
            add_coulomb<Odd>(pairs, other);
        if (has_strength)
            add_short_range<Odd>(pairs, other);
#pragma unroll
        for (int j = 0, i = Odd; j < HALF_CLUSTER; j++, i += 2) {
            const real force = pairs.force[j];
            const real3 d = pairs.d[j];
            x[i] += force * d.x;
            y[i] += force * d.y;
            z[i] += force * d.z;
            other.sum.x -= force * d.x;
            other.sum.y -= force * d.y;
            other.sum.z -= force * d.z;
        }
        if (Energy && is_wrapped) {
#pragma unroll
            for (int j = 0; j < HALF_CLUSTER; j++)
                virial = add_virials(virial, virial_of_pair(pairs.force[j], pairs.d[j]));
        }
    }

    // The most frequent pass has code of its own, without a branch.
    __device__ pair_energies add_pass(int first)
    {
        staged_unit<Gaussian, Law> &staged = unit.staged;
        const cluster_pass pass(unit, cluster, first);
        const gathered_sum before = staged.sums[pass.k];
        picked_partner other = {pass.k,
                                staged.points[pass.k],
                                pass.is_picked ? rotated_mask(before.mask, cluster) : 0,
                                before,
                                {0, 0, 0}};
        if (!Gaussian && unit.one_shift && !pass.has_strength[0] && !pass.has_strength[1]) {
            add_pairs<0>(other, false, true, false);
            add_pairs<1>(other, false, true, false);
        } else {
            add_pairs<0>(other, !unit.one_shift, pass.has_coulomb, pass.has_strength[0]);
            if (pass.has_coulomb || pass.has_strength[1])
                add_pairs<1>(other, !unit.one_shift, pass.has_coulomb, pass.has_strength[1]);
        }
        __syncwarp();
        if (pass.is_picked)
            staged.sums[pass.k] = other.sum;
        return other.energies;
    }
};

// The virial of a lane's atoms, from their forces at the end of a unit that has one shift.
template <typename Unit>
__device__ inline doubled_virial virial_of_lane(const Unit &unit, real3 own_force)
{
    const real4 own = unit.staged.row_points[summed_atom()];
    doubled_virial virial = virial_of_atom({own.x, own.y, own.z}, own_force);
#pragma unroll 1
    for (int k = lane_index(); k < unit.size(); k += WARP) {
        const real4 point = unit.staged.points[k];
        const gathered_sum sum = unit.staged.sums[k];
        virial =
            add_virials(virial, virial_of_atom({point.x, point.y, point.z}, {sum.x, sum.y, sum.z}));
    }
    return virial;
}

// As many blocks on a multiprocessor as leave a lane the registers that it needs. A few spilled
// registers cost a seventh of the time, since the list streams through the same cache.
template <typename Law, bool Energy>
constexpr int RESIDENT_BLOCKS = LEYDEN_DOUBLE_PAIRS              ? 8
                                : Energy || Law::has_expressions ? 12
                                                                 : 16;

// A block is one warp and owns one unit. All its floating-point sums end with the unit.
template <typename Law, int Terms, bool Energy, bool Gaussian>
__device__ __forceinline__ void add_unit_forces(const tile_work &work,
                                                const expression_inputs *inputs)
{
    __shared__ staged_unit<Gaussian, Law> staged;
    tile_unit<Gaussian, Law> unit = {work, staged};
    if (!unit.open_for_forces())
        return;

    real3 own = {0, 0, 0};
    double coulomb = 0, lennard_jones = 0, expressions = 0;
    doubled_virial of_pairs = {};
#pragma unroll 1
    for (int cluster = 0; cluster < CLUSTERS; cluster++) {
        const int count = unit.num_picked(cluster);
        if (count == 0)
            continue;
        cluster_forces<Law, Terms, Energy, Gaussian> forces(unit, cluster, inputs, of_pairs);
#pragma unroll 1
        for (int first = 0; first < count; first += WARP) {
            const pair_energies energies = forces.add_pass(first);
            coulomb += energies.coulomb;
            lennard_jones += energies.lennard_jones;
            expressions += energies.expressions;
        }
        const real3 total = {sum_over_lanes(forces.x), sum_over_lanes(forces.y),
                             sum_over_lanes(forces.z)};
        if (lane_index() / CLUSTER_SIZE == cluster)
            own = total;
        __syncwarp();
    }

    add_force(work.atoms, unit.header.row * BLOCK_SIZE + summed_atom(), own.x, own.y, own.z);
#pragma unroll 2
    for (int k = lane_index(); k < unit.size(); k += WARP) {
        const gathered_sum sum = staged.sums[k];
        add_force(work.atoms, staged.slots[k], sum.x, sum.y, sum.z);
    }
    if constexpr (Energy) {
        add_warp_sum(work.atoms.totals, SUM_COULOMB, coulomb);
        add_warp_sum(work.atoms.totals, SUM_LENNARD_JONES, lennard_jones);
        if constexpr (Law::has_expressions)
            add_warp_sum(work.atoms.totals, SUM_EXPRESSIONS, expressions);
        if (work.with_virial) {
            virial_sum virial = {};
            add_half(&virial, unit.one_shift ? virial_of_lane(unit, own) : of_pairs);
            add_warp_virial(work.atoms.totals, virial);
        }
    }
}

} // namespace PRECISION_NAMESPACE

#endif
