// Interpolates potentials and forces from the grid.
#include "cuda/pme_cells.cuh"
#include "physics/slots.h"

namespace PRECISION_NAMESPACE
{

constexpr int GATHER_ATOMS = BLOCK_SIZE;

enum class gathered { potentials, forces, forces_and_energy };

struct gather_work {
    atom_arrays atoms;
    atom_set set; // of potentials; forces are of both
    grid_map map;
    grid_patch pencil; // only atoms whose first line is in it get anything
    const real *potentials;
};

template <int Order> struct axis_spline {
    real2 points[Order]; // weight and slope
    int offsets[Order];  // into the grid
};

// Called by a whole warp. Each atom's energy is rounded alone, so that it does not matter which
// atoms a rank has.
__device__ static void add_atom_energies(tally *totals, double energy)
{
    exact_sum *sum = &totals->sums[SUM_COULOMB];
    if (!(fabs(energy) < DIGIT_BASE)) {
        add_large_value(totals, sum, energy);
        energy = 0;
    }
    const int64_t whole = warp_sum(take_digit(&energy, 0));
    const int64_t fraction = warp_sum(to_fixed(energy, FRACTION_SCALE));
    if (lane_index() == 0) {
        add_integer(&sum->digits[0], whole);
        add_integer(&sum->fraction, fraction);
    }
}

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
    const int item = static_cast<int>(blockIdx.x) * GATHER_ATOMS + lane_index();
    const int slot = What == gathered::potentials ? visited_slot(&work.atoms, work.set, item)
                                                  : any_visited_slot(&work.atoms, item);
    if (slot < 0 || needed_slots(&work.atoms, slot / BLOCK_SIZE) == 0)
        return await_predecessor();
    const real4 point = static_cast<const real4 *>(work.atoms.points)[slot];
    const int *size = work.map.size;
    bool is_own = false;
    if (axis < 3) {
        const grid_place place = place_on_grid(&work.map, point, axis);
        is_own = axis == 0 && is_within(work.pencil.planes, place.first) &&
                 is_needed(&work.atoms, slot) && !is_padding(&work.atoms, slot);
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
    const bool has_own = __syncthreads_or(is_own);
    await_predecessor(); // a convolution stands between this kernel and any that writes points
    if (!has_own)
        return;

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
    const index_range row_offsets = {work.pencil.rows.begin * size[2],
                                     work.pencil.rows.end * size[2]};
    if (!is_own || !is_within(row_offsets, splines[1][thread].offsets[0]))
        sum = {0, 0, 0, 0};
    if constexpr (What == gathered::potentials) {
        add_potential(work.atoms, slot, sum.w);
    } else {
        const real3 force = force_from_grid(&work.map, point.w, {sum.x, sum.y, sum.z});
        add_force(work.atoms, slot, force.x, force.y, force.z);
    }
    if constexpr (What == gathered::forces_and_energy)
        add_atom_energies(work.atoms.totals, 0.5 * point.w * sum.w);
}

template <gathered What>
static void gather(state &s, const atom_arrays &atoms, atom_set set, int visits)
{
    const pme_state &pme = s.pme;
    const gather_work work = {atoms, set, make_grid_map(&pme.box, &pme.grid), own_pencil(s),
                              static_cast<const real *>(pme.potentials)};
    with_spline_order(pme.grid.order, [&](auto order) {
        launch_chained(s, gather_atoms<order(), What>, visits / GATHER_ATOMS,
                       GATHER_ATOMS * order(), 0, work);
    });
}

void gather_potentials(void *opaque, const atom_arrays *atoms, atom_set set)
{
    gather<gathered::potentials>(state_of(opaque), *atoms, set, count_visits(atoms, set));
}

void gather_forces(void *opaque, const atom_arrays *atoms, bool with_energy)
{
    (with_energy ? gather<gathered::forces_and_energy>
                 : gather<gathered::forces>)(state_of(opaque), *atoms, ELECTROLYTE_ATOMS,
                                             count_all_visits(atoms));
}

} // namespace PRECISION_NAMESPACE
