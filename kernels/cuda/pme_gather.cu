// Interpolates potentials and forces from the grid.
#include "cuda/pme_cells.cuh"
#include "physics/slots.h"

namespace PRECISION_NAMESPACE
{

struct gather_work {
    atom_arrays atoms;
    grid_map map;
    grid_patch patch;
    const real *potentials;
};

template <int Order> struct axis_spline {
    real2 points[Order]; // weight and slope
    int offsets[Order];  // into the grid
};

__device__ static index_range offsets_of(index_range places, int stride)
{
    return {places.begin * stride, places.end * stride};
}

// Called by the first three warps, one an axis, whose lanes each have a point. Returns its first
// place along that axis.
template <int Order>
__device__ static int stage_spline(const grid_map &map, real4 point,
                                   axis_spline<Order> (&splines)[3][BLOCK_SIZE])
{
    const int axis = threadIdx.x / WARP, *size = map.size;
    const grid_place place = place_on_grid(&map, point, axis);
    const int stride = axis == 0 ? size[1] * size[2] : axis == 1 ? size[2] : 1;
    real weights[Order], slopes[Order];
    spline_weights(Order, place.fraction, weights, slopes);
    axis_spline<Order> &spline = splines[axis][lane_index()];
#pragma unroll
    for (int i = 0; i < Order; i++) {
        spline.points[i] = {weights[i], slopes[i]};
        spline.offsets[i] = wrap_once(place.first + i, size[axis]) * stride;
    }
    return place.first;
}

// A block owns one block of slots. A thread owns one plane of one atom's points, at a constant c,
// so that neighbouring lanes read one sector. The first warp adds up the planes. Only atoms whose
// first line is in the patch get anything.
template <int Order, bool Energy>
__global__ static void __launch_bounds__(BLOCK_SIZE *Order)
    add_grid_forces(const __grid_constant__ gather_work work)
{
    __shared__ axis_spline<Order> splines[3][BLOCK_SIZE];
    __shared__ real4 planes[BLOCK_SIZE * Order]; // slopes along a, b and c, and the potential
    const int thread = threadIdx.x, *size = work.map.size;
    const int slot =
        any_visited_slot(&work.atoms, static_cast<int>(blockIdx.x) * BLOCK_SIZE + lane_index());
    const uint32_t near = slot < 0 ? 0 : grid_atoms(&work.atoms, slot / BLOCK_SIZE);
    if (near == 0)
        return await_predecessor();
    const real4 point = static_cast<const real4 *>(work.atoms.points)[slot];
    const int first = thread < 3 * WARP ? stage_spline(work.map, point, splines) : 0;
    const bool is_own =
        thread < WARP && is_within(work.patch.planes, first) && (near >> thread & 1);
    const bool has_own = __syncthreads_or(is_own);
    await_predecessor(); // a convolution stands between this kernel and any that writes points
    if (!has_own)
        return;

    const int atom = thread / Order, k = thread % Order;
    const axis_spline<Order> a = splines[0][atom], b = splines[1][atom];
    const real2 along_c = splines[2][atom].points[k];
    const real *column = work.potentials + splines[2][atom].offsets[k];
    const bool is_read = is_within(offsets_of(work.patch.planes, size[1] * size[2]), a.offsets[0]);
    real value = 0, slope_a = 0, slope_b = 0;
#pragma unroll
    for (int i = 0; i < Order; i++) {
        real line = 0, line_slope = 0;
#pragma unroll
        for (int j = 0; j < Order; j++) {
            const real potential = is_read ? column[a.offsets[i] + b.offsets[j]] : 0;
            line += b.points[j].x * potential;
            line_slope += b.points[j].y * potential;
        }
        value += a.points[i].x * line;
        slope_a += a.points[i].y * line;
        slope_b += a.points[i].x * line_slope;
    }
    planes[thread] = {along_c.x * slope_a, along_c.x * slope_b, along_c.y * value,
                      along_c.x * value};
    __syncthreads();

    if (thread >= BLOCK_SIZE)
        return;
    real4 sum = {0, 0, 0, 0};
#pragma unroll
    for (int i = 0; i < Order; i++) {
        const real4 plane = planes[thread * Order + i];
        sum = {sum.x + plane.x, sum.y + plane.y, sum.z + plane.z, sum.w + plane.w};
    }
    if (!is_own || !is_within(offsets_of(work.patch.rows, size[2]), splines[1][thread].offsets[0]))
        sum = {0, 0, 0, 0};
    const real3 force = force_from_grid(&work.map, point.w, {sum.x, sum.y, sum.z});
    add_force(work.atoms, slot, force.x, force.y, force.z);
    if constexpr (Energy) { // rounded for each atom, so it does not matter which a rank has
        const double energy[] = {0.5 * point.w * sum.w};
        add_warp_terms(work.atoms.totals, &work.atoms.totals->sums[SUM_COULOMB], energy);
    }
}

// Blocks and threads own the same. A thread rounds the part of each plane of constant a alone, and
// takes only those of the patch.
template <int Order>
__global__ static void __launch_bounds__(BLOCK_SIZE *Order)
    add_grid_potentials(const __grid_constant__ gather_work work, slot_visits visits)
{
    __shared__ axis_spline<Order> splines[3][BLOCK_SIZE];
    __shared__ int64_t sums[BLOCK_SIZE * Order];
    const int thread = threadIdx.x, *size = work.map.size;
    const int first_slot = visited_slot(visits, static_cast<int>(blockIdx.x) * BLOCK_SIZE);
    const uint32_t near = first_slot < 0 ? 0 : grid_atoms(&work.atoms, first_slot / BLOCK_SIZE);
    if (near == 0)
        return await_predecessor();
    if (thread < 3 * WARP)
        stage_spline(work.map,
                     static_cast<const real4 *>(work.atoms.points)[first_slot + lane_index()],
                     splines);
    __syncthreads();
    const int atom = thread / Order, k = thread % Order;
    const axis_spline<Order> a = splines[0][atom], b = splines[1][atom];
    const real along_c = splines[2][atom].points[k].x;
    const real *column = work.potentials + splines[2][atom].offsets[k];
    const index_range own_offsets = offsets_of(work.patch.planes, size[1] * size[2]);
    await_predecessor();

    int64_t sum = 0;
    bool fits = true;
#pragma unroll
    for (int i = 0; i < Order; i++) {
        const bool is_own = near >> atom & 1 && is_within(own_offsets, a.offsets[i]);
        real line = 0;
#pragma unroll
        for (int j = 0; j < Order; j++)
            line += b.points[j].x * (is_own ? column[a.offsets[i] + b.offsets[j]] : 0);
        const real part = is_own ? a.points[i].x * along_c * line : 0;
        fits &= fabs(part) < static_cast<real>(POTENTIAL_LIMIT);
        sum += fixed_force(part);
    }
    if (!fits)
        claim_headroom(work.atoms, first_slot + atom, INFINITY);
    sums[thread] = sum;
    __syncthreads();

    if (thread >= BLOCK_SIZE)
        return;
    sum = 0;
#pragma unroll
    for (int i = 0; i < Order; i++)
        sum += sums[thread * Order + i];
    if (sum != 0)
        add_integer(work.atoms.potentials + first_slot + thread, sum);
}

static gather_work describe_gather(const state &s, const atom_arrays *atoms, grid_patch patch)
{
    return {*atoms, make_grid_map(&s.pme.box, &s.pme.grid), patch,
            static_cast<const real *>(s.pme.potentials)};
}

void gather_potentials(void *opaque, const atom_arrays *atoms, atom_set set)
{
    state &s = state_of(opaque);
    const gather_work work =
        describe_gather(s, atoms, whole_planes(s.team, &s.pme.grid, s.team->rank));
    const slot_visits visits = visits_of(atoms, set);
    with_spline_order(s.pme.grid.order, [&](auto order) {
        launch_chained(s, add_grid_potentials<order()>, visits.count / BLOCK_SIZE,
                       BLOCK_SIZE * order(), 0, work, visits);
    });
}

// With a shared grid the tiles still run, and blocks that wait in a chain would take their room.
void gather_forces(void *opaque, const atom_arrays *atoms, bool with_energy)
{
    state &s = state_of(opaque);
    const gather_work work =
        describe_gather(s, atoms, pencil_of_rank(s.team, &s.pme.grid, s.team->rank));
    with_spline_order(s.pme.grid.order, [&](auto order) {
        const unsigned blocks = count_all_visits(atoms) / BLOCK_SIZE;
        launch_as(s, with_energy ? add_grid_forces<order(), true> : add_grid_forces<order(), false>,
                  {blocks, BLOCK_SIZE * order(), 0, nullptr, nullptr, 0}, !shares_grid(s.team),
                  work);
    });
}

} // namespace PRECISION_NAMESPACE
