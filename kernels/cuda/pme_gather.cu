// Interpolates potentials and forces from the grid.
#include "cuda/pme_cells.cuh"
#include "physics/slots.h"

namespace PRECISION_NAMESPACE
{

constexpr int GATHER_ATOMS = 32;

enum class gathered { potentials, forces, forces_and_energy };

struct gather_work {
    atom_arrays atoms;
    int first_slot;
    grid_map map;
    const real *potentials;
};

template <int Order> struct axis_spline {
    real2 points[Order]; // weight and slope
    int offsets[Order];  // into the grid
};

// A block owns GATHER_ATOMS slots. Three warps find their splines, one an axis. Then a thread owns
// one plane of one atom's points, so that neighbouring lanes read one sector, and the first warp
// adds up the planes.
template <int Order, gathered What>
__global__ static void __launch_bounds__(GATHER_ATOMS *Order)
    gather_atoms(const __grid_constant__ gather_work work)
{
    __shared__ axis_spline<Order> splines[3][GATHER_ATOMS];
    __shared__ real4 planes[GATHER_ATOMS * Order]; // slopes along a, b and c, and the potential
    const int thread = threadIdx.x, axis = thread / WARP;
    const int slot = work.first_slot + blockIdx.x * GATHER_ATOMS + lane_index();
    const real4 point = static_cast<const real4 *>(work.atoms.points)[slot];
    const int *size = work.map.size;
    if (axis < 3) {
        const grid_place place = place_on_grid(&work.map, point, axis);
        const int stride = axis == 0 ? size[1] * size[2] : axis == 1 ? size[2] : 1;
        real weights[Order], slopes[Order];
        spline_weights(Order, place.fraction, weights, slopes);
        axis_spline<Order> &spline = splines[axis][lane_index()];
#pragma unroll
        for (int i = 0; i < Order; i++) {
            spline.points[i] = {weights[i], slopes[i]};
            spline.offsets[i] = wrap_once(place.first + i, size[axis]) * stride;
        }
    }
    __syncthreads();
    await_predecessor(); // a convolution stands between this kernel and any that writes points

    const int atom = thread / Order, k = thread % Order;
    const axis_spline<Order> a = splines[0][atom], b = splines[1][atom];
    const real2 along_c = splines[2][atom].points[k];
    const real *column = work.potentials + splines[2][atom].offsets[k];
    real value = 0, slope_a = 0, slope_b = 0;
#pragma unroll
    for (int i = 0; i < Order; i++) {
        real line = 0, line_slope = 0;
#pragma unroll
        for (int j = 0; j < Order; j++) {
            const real potential = __ldg(column + (a.offsets[i] + b.offsets[j]));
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

    if (thread >= GATHER_ATOMS)
        return;
    real4 sum = {0, 0, 0, 0};
#pragma unroll
    for (int i = 0; i < Order; i++) {
        const real4 plane = planes[thread * Order + i];
        sum = {sum.x + plane.x, sum.y + plane.y, sum.z + plane.z, sum.w + plane.w};
    }
    if constexpr (What == gathered::potentials) {
        add_potential(work.atoms, slot, sum.w);
    } else {
        const real3 force = force_from_grid(&work.map, point.w, {sum.x, sum.y, sum.z});
        add_force(work.atoms, slot, force.x, force.y, force.z);
    }
    if constexpr (What == gathered::forces_and_energy)
        add_warp_sum(work.atoms.totals, SUM_COULOMB, 0.5 * point.w * sum.w);
}

template <gathered What> static void gather(state &s, const atom_arrays &atoms, index_range slots)
{
    const pme_state &pme = s.pme;

    const gather_work work = {atoms, slots.begin, make_grid_map(&pme.box, &pme.grid),
                              static_cast<const real *>(pme.potentials)};
    with_spline_order(pme.grid.order, [&](auto order) {
        launch_chained(s, gather_atoms<order(), What>,
                       blocks_for(slots.end - slots.begin, GATHER_ATOMS), GATHER_ATOMS * order(), 0,
                       work);
    });
}

void gather_potentials(void *opaque, const atom_arrays *atoms, atom_set set)
{
    if (has_grid(state_of(opaque)))
        gather<gathered::potentials>(state_of(opaque), *atoms, slots_of(atoms, set));
}

void gather_forces(void *opaque, const atom_arrays *atoms, bool with_energy)
{
    state &s = state_of(opaque);
    // After a solve the other ranks are busy with the electrodes' tiles.
    index_range slots = {0, atoms->num_slots};
    if (atoms->num_electrodes == 0) {
        share_grid(s, BROADCAST, s.pme.potentials, sizeof(real));
        slots = own_slots(s, slots);
    } else if (!has_grid(s)) {
        return;
    }
    if (with_energy)
        gather<gathered::forces_and_energy>(s, *atoms, slots);
    else
        gather<gathered::forces>(s, *atoms, slots);
}

} // namespace PRECISION_NAMESPACE
