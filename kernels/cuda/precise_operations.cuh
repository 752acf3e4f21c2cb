// The CUDA backend's operations for one pair precision; backend.h describes them.
#ifndef LEYDEN_CUDA_PRECISE_OPERATIONS_CUH
#define LEYDEN_CUDA_PRECISE_OPERATIONS_CUH

#include "cuda/operations.cuh"
#include "physics/real.h"

namespace PRECISION_NAMESPACE
{

DECLARE_OPERATION(atom_operations, load);
DECLARE_OPERATION(atom_operations, sort);
DECLARE_OPERATION(exchange_operations, plan_halo);
DECLARE_OPERATION(exchange_operations, mark_listed_atoms);
DECLARE_OPERATION(force_operations, reserve_list);
DECLARE_OPERATION(force_operations, build_list);
DECLARE_OPERATION(force_operations, tile_potentials);
DECLARE_OPERATION(force_operations, tile_forces);
DECLARE_OPERATION(force_operations, count_pairs);
DECLARE_OPERATION(force_operations, exception_potentials);
DECLARE_OPERATION(force_operations, exception_forces);
DECLARE_OPERATION(force_operations, weighted_pair_forces);
DECLARE_OPERATION(force_operations, bound_slots);
DECLARE_OPERATION(force_operations, direct_pairs);
DECLARE_OPERATION(force_operations, share_terms);
DECLARE_OPERATION(force_operations, weigh_influence);
DECLARE_OPERATION(force_operations, plan_pme);
DECLARE_OPERATION(force_operations, set_pme_box);
DECLARE_OPERATION(force_operations, spread_charges);
DECLARE_OPERATION(force_operations, start_planes);
DECLARE_OPERATION(force_operations, filter_sheets);
DECLARE_OPERATION(force_operations, finish_planes);
DECLARE_OPERATION(force_operations, copy_lines);
DECLARE_OPERATION(force_operations, gather_potentials);
DECLARE_OPERATION(force_operations, gather_forces);
DECLARE_OPERATION(electrode_operations, build_matrix);
DECLARE_OPERATION(electrode_operations, place_charges);
DECLARE_OPERATION(electrode_operations, collect_charges);
DECLARE_OPERATION(electrode_operations, cg_rows);
DECLARE_OPERATION(electrode_operations, cg_precondition);

void prepare_list(state &s, const atom_arrays &atoms);

// Leaves the inverse transform of the influence function in s.pme.potentials.
void transform_influence(state &s);

// Calls `action` with the spline order as a compile-time constant.
template <typename Action> void with_spline_order(int order, Action action)
{
    static_assert(MIN_SPLINE_ORDER == 4 && MAX_SPLINE_ORDER == 6);
    if (order == 4)
        action(std::integral_constant<int, 4>());
    else if (order == 5)
        action(std::integral_constant<int, 5>());
    else
        action(std::integral_constant<int, 6>());
}

} // namespace PRECISION_NAMESPACE

#endif
