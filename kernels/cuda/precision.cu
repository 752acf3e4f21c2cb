// The CUDA backend's table for one pair precision.
#include "cuda/precise_operations.cuh"

namespace PRECISION_NAMESPACE
{

static void prepare(void *opaque, const atom_arrays *atoms, const worker_team *team)
{
    state_of(opaque).team = team;
    choose_launches(state_of(opaque), atoms->num_atoms);
    prepare_key_sort(state_of(opaque), atoms->num_atoms);
    prepare_list(state_of(opaque), *atoms);
}

static int64_t list_growths(void *opaque)
{
    return state_of(opaque).list.growths;
}

static operation_table make_table()
{
    operation_table table = {};
    table.real_size = sizeof(real);
#define SET(part, name) table.part.name = name
    SET(atoms, prepare), SET(atoms, load), SET(atoms, sort), SET(atoms, sum_moments);
    SET(forces, reserve_list), SET(forces, build_list), SET(forces, list_growths);
    SET(forces, tile_potentials), SET(forces, tile_forces), SET(forces, count_pairs);
    SET(forces, exception_potentials), SET(forces, exception_forces);
    SET(forces, weighted_pair_forces), SET(forces, plan_pme), SET(forces, set_pme_box);
    SET(forces, spread_charges), SET(forces, gather_potentials);
    SET(forces, gather_forces), SET(forces, atom_terms), SET(forces, sum_gyration);
    SET(forces, finish_gyration), SET(forces, gyration_function), SET(forces, gyration_forces);
    SET(forces, bound_slots), SET(forces, direct_pairs), SET(forces, share_terms);
    SET(forces, weigh_influence), SET(forces, start_planes), SET(forces, filter_sheets);
    SET(forces, finish_planes), SET(forces, copy_lines);
    SET(forces, write_law), SET(forces, compile_law), SET(forces, load_law);
    SET(electrodes, build_matrix), SET(electrodes, place_charges), SET(electrodes, cg_rows);
    SET(electrodes, cg_precondition);
    SET(electrodes, factor), SET(electrodes, invert);
    SET(electrodes, inversion_scratch), SET(electrodes, read_diagonal);
    SET(electrodes, pack_inverse), SET(electrodes, assemble), SET(electrodes, apply_inverse);
    SET(electrodes, substitute), SET(electrodes, round_solution), SET(electrodes, extend_vector);
    SET(electrodes, compress_inverse), SET(electrodes, collect_charges);
    SET(exchange, pack_positions), SET(exchange, route_forces), SET(exchange, drop_foreign_atoms);
    SET(exchange, check_headroom), SET(exchange, deliver), SET(exchange, plan_halo);
    SET(exchange, mark_listed_atoms), SET(exchange, copy_words);
#undef SET
    return table;
}

} // namespace PRECISION_NAMESPACE

const operation_table *gpu::PRECISE(table)()
{
    static const operation_table table = PRECISION_NAMESPACE::make_table();
    return &table;
}
