// The tile kernel: forces, energies and the virial. tile_unit.cuh says what a warp and a lane own.
// nvcc compiles it for the built-in law, and NVRTC for a model's expressions.
#ifndef LEYDEN_CUDA_TILE_KERNEL_CUH
#define LEYDEN_CUDA_TILE_KERNEL_CUH

#include "cuda/tile_unit.cuh"
#include "physics/tile_virial.h"

namespace PRECISION_NAMESPACE
{

// What a pass over 8 x 32 pairs must compute beside Coulomb; the same for the whole warp.
enum class pass_kind { coulomb, short_range, shaped, wrapped };

struct pair_energies {
    real coulomb, lennard_jones, expressions;
};

// A lane's eight atoms of the cluster, and its share of their forces.
template <typename Law, int Terms, bool Energy, bool Gaussian> struct cluster_forces {
    using atom = typename Law::atom;

    const expression_inputs *inputs;
    real4 points[CLUSTER_SIZE];
    atom parameters[CLUSTER_SIZE];
    real squared_widths[CLUSTER_SIZE];
    real x[CLUSTER_SIZE] = {}, y[CLUSTER_SIZE] = {}, z[CLUSTER_SIZE] = {};

    __device__ cluster_forces(const staged_unit<Gaussian, Law> &staged, int cluster,
                              const expression_inputs *given)
        : inputs(given)
    {
#pragma unroll
        for (int i = 0; i < CLUSTER_SIZE; i++) {
            points[i] = staged.row_points[rotated(cluster, i)];
            parameters[i] = staged.row_parameters[rotated(cluster, i)];
            if constexpr (Gaussian)
                squared_widths[i] = staged.row_squared_widths[rotated(cluster, i)];
        }
    }

    // The forces that a law gives each atom of the pair beside the central one.
    __device__ void add_vectors(int i, const real *outputs, bool counts, gathered_sum &sum)
    {
        x[i] += counts ? outputs[PAIR_FIRST_FORCE] : 0;
        y[i] += counts ? outputs[PAIR_FIRST_FORCE + 1] : 0;
        z[i] += counts ? outputs[PAIR_FIRST_FORCE + 2] : 0;
        sum.x += counts ? outputs[PAIR_SECOND_FORCE] : 0;
        sum.y += counts ? outputs[PAIR_SECOND_FORCE + 1] : 0;
        sum.z += counts ? outputs[PAIR_SECOND_FORCE + 2] : 0;
    }

    // Pairs that are masked or beyond the cutoff may be NaN, so they are selected away.
    template <pass_kind Kind>
    __device__ pair_energies add_pairs(const tile_work &work, real4 point, const atom &other,
                                       real squared_width, uint32_t mask, gathered_sum &sum,
                                       doubled_virial &virial)
    {
        const real_law &law = work.law;
        pair_energies energies = {0, 0, 0};
#pragma unroll
        for (int i = 0; i < CLUSTER_SIZE; i++) {
            real3 d = separation(points[i], point);
            if constexpr (Kind == pass_kind::wrapped)
                d = nearest_image(&work.box, d);
            const real r2 = squared_norm(d), inverse_r = inverse_sqrt(r2);
            const bool counts = (r2 < law.squared_cutoff) & ((mask >> i & 1) != 0);
            const real charges = points[i].w * point.w;
            pair_term coulomb = coulomb_term(&law, Terms, r2, inverse_r);
            if constexpr (Gaussian) {
                if (counts && gaussians_overlap(r2, squared_widths[i] + squared_width))
                    coulomb = add_terms(
                        coulomb, gaussian_term(r2, inverse_r, squared_widths[i] + squared_width));
            }
            real force = charges * coulomb.force;
            if constexpr (Energy)
                energies.coulomb += counts ? charges * coulomb.energy : 0;
            if constexpr (Kind != pass_kind::coulomb && Law::form != WITHOUT_LENNARD_JONES) {
                const lennard_jones_form form = Kind == pass_kind::short_range ? Law::form
                                                : law.table                    ? TABULATED
                                                                               : SHAPED;
                const pair_term term =
                    lennard_jones_pair(&law, form, {parameters[i].word[0], parameters[i].word[1]},
                                       {other.word[0], other.word[1]}, r2, inverse_r);
                force += term.force;
                if constexpr (Energy)
                    energies.lennard_jones += counts ? term.energy : 0;
            }
            if constexpr (Kind != pass_kind::coulomb && Law::has_expressions) {
                real outputs[NUM_PAIR_OUTPUTS];
                Law::evaluate(*inputs, Law::values(work.atoms, parameters[i]),
                              Law::values(work.atoms, other), describe_geometry(d, r2, inverse_r),
                              outputs);
                force += outputs[PAIR_CENTRAL_FORCE];
                if constexpr (Energy)
                    energies.expressions += counts ? outputs[PAIR_ENERGY] : 0;
                if constexpr (Law::has_vectors)
                    add_vectors(i, outputs, counts, sum);
                if (Law::has_vectors && Energy && Kind == pass_kind::wrapped && counts)
                    virial =
                        add_virials(virial, virial_of_atom(d, {outputs[PAIR_FIRST_FORCE],
                                                               outputs[PAIR_FIRST_FORCE + 1],
                                                               outputs[PAIR_FIRST_FORCE + 2]}));
            }
            force = counts ? force : 0;
            x[i] += force * d.x;
            y[i] += force * d.y;
            z[i] += force * d.z;
            sum.x -= force * d.x;
            sum.y -= force * d.y;
            sum.z -= force * d.z;
            if constexpr (Energy && Kind == pass_kind::wrapped)
                virial = add_virials(virial, virial_of_pair(force, d));
        }
        return energies;
    }

    // With the energies, the wrapped form adds to `virial`.
    __device__ pair_energies add_pass(tile_unit<Gaussian, Law> &unit, int cluster, int first,
                                      int count, doubled_virial &virial)
    {
        staged_unit<Gaussian, Law> &staged = unit.staged;
        const tile_work &work = unit.work;
        const bool is_picked = first + lane_index() < count;
        const int k = staged.picked[cluster][min(first + lane_index(), count - 1)];
        const real4 point = staged.points[k];
        const atom other = staged.parameters[k];
        const real width = Gaussian ? staged.squared_widths[k] : 0;
        gathered_sum sum = staged.sums[k];
        const uint32_t mask = is_picked ? rotated_mask(sum.mask, cluster) : 0;
        const bool has_short_range =
            __any_sync(ALL_LANES, Law::has_expressions ? k < unit.header.num_front
                                                       : other.word[Law::words > 1] != 0);
        pair_energies energies;
        if (!unit.one_shift)
            energies = add_pairs<pass_kind::wrapped>(work, point, other, width, mask, sum, virial);
        else if (!has_short_range)
            energies = add_pairs<pass_kind::coulomb>(work, point, other, width, mask, sum, virial);
        else if (Law::has_expressions || !work.law.lennard_jones_is_shaped)
            energies =
                add_pairs<pass_kind::short_range>(work, point, other, width, mask, sum, virial);
        else
            energies = add_pairs<pass_kind::shaped>(work, point, other, width, mask, sum, virial);
        __syncwarp();
        if (is_picked)
            staged.sums[k] = sum;
        return energies;
    }
};

// The virial of a lane's atoms, from their forces at the end of a unit that has one shift.
template <typename Unit>
__device__ inline doubled_virial virial_of_lane(const Unit &unit, real3 own_force)
{
    const real4 own = unit.staged.row_points[lane_index()];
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

// As many blocks on a multiprocessor as leave a lane the registers that it needs.
template <typename Law, bool Energy, bool Gaussian>
constexpr int RESIDENT_BLOCKS = LEYDEN_DOUBLE_PAIRS                                        ? 8
                                : Gaussian || Energy || Law::words > 2 || Law::has_vectors ? 12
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
        const int count = staged.num_picked[cluster];
        if (count == 0)
            continue;
        cluster_forces<Law, Terms, Energy, Gaussian> forces(staged, cluster, inputs);
#pragma unroll 1
        for (int first = 0; first < count; first += WARP) {
            const pair_energies energies = forces.add_pass(unit, cluster, first, count, of_pairs);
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

    add_force(work.atoms, unit.row_slot(), own.x, own.y, own.z);
#pragma unroll
    for (int tile = 0; tile < UNIT_TILES; tile++) {
        if (tile * WARP >= unit.size())
            break;
        const gathered_sum sum = staged.sums[tile * WARP + lane_index()];
        add_force(work.atoms, unit.entries[tile].x, sum.x, sum.y, sum.z);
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
