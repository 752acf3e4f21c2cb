/* The table of one variant's operations. */
#include "cpu/accumulate.h"
#include "cpu/operations.h"
#include "cpu/variant.h"

static void release_variant(cpu_state *state)
{
    VARIANT(release_pme)(state);
    VARIANT(release_list)(state);
}

static void prepare(void *opaque, const atom_arrays *atoms, const worker_team *team)
{
    cpu_state *state = opaque;
    state->team = team;
    if (state->release_variant)
        state->release_variant(state);
    state->release_variant = release_variant;
    if (cpu_prepare_workers(state, atoms->num_slots))
        VARIANT(prepare_list)(state, atoms);
}

const operation_table VARIANT(table) = {
    .real_size = sizeof(real),
    .atoms.prepare = prepare,
    .atoms.load = VARIANT(load),
    .atoms.sort = VARIANT(sort),
    .atoms.sum_moments = cpu_sum_moments,
    .forces.reserve_list = VARIANT(reserve_list),
    .forces.build_list = VARIANT(build_list),
    .forces.list_growths = VARIANT(list_growths),
    .forces.tile_potentials = VARIANT(tile_potentials),
    .forces.tile_forces = VARIANT(tile_forces),
    .forces.count_pairs = VARIANT(count_pairs),
    .forces.exception_potentials = VARIANT(exception_potentials),
    .forces.exception_forces = VARIANT(exception_forces),
    .forces.weighted_pair_forces = VARIANT(weighted_pair_forces),
    .forces.plan_pme = VARIANT(plan_pme),
    .forces.set_pme_box = VARIANT(set_pme_box),
    .forces.spread_charges = VARIANT(spread_charges),
    .forces.convolve = VARIANT(convolve),
    .forces.gather_potentials = VARIANT(gather_potentials),
    .forces.gather_forces = VARIANT(gather_forces),
    .forces.atom_terms = cpu_atom_terms,
    .forces.sum_gyration = cpu_sum_gyration,
    .forces.finish_gyration = cpu_finish_gyration,
    .forces.gyration_function = cpu_gyration_function,
    .forces.gyration_forces = cpu_gyration_forces,
    .electrodes.build_matrix = VARIANT(build_matrix),
    .electrodes.place_charges = VARIANT(place_charges),
    .electrodes.cg_rows = VARIANT(cg_rows),
    .electrodes.cg_totals = VARIANT(cg_totals),
    .electrodes.factor = cpu_factor,
    .electrodes.invert = cpu_invert,
    .electrodes.inversion_scratch = cpu_inversion_scratch,
    .electrodes.read_diagonal = cpu_read_diagonal,
    .electrodes.pack_inverse = cpu_pack_inverse,
    .electrodes.assemble = cpu_assemble,
#if !LEYDEN_DOUBLE_PAIRS
    .electrodes.apply_inverse = VARIANT(apply_inverse),
#endif
    .electrodes.substitute = cpu_substitute,
    .electrodes.round_solution = cpu_round_solution,
    .electrodes.sum_constraints = cpu_sum_constraints,
    .exchange.pack_positions = cpu_pack_positions,
    .exchange.route_forces = cpu_route_forces,
    .exchange.drop_foreign_forces = cpu_drop_foreign_forces,
    .exchange.check_headroom = cpu_check_headroom,
    .exchange.deliver = cpu_deliver,
};
