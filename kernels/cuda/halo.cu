// Plans a worker's halos. The order within their lists varies from run to run, and no result does.
#include "cuda/list_units.cuh"
#include "cuda/precise_operations.cuh"
#include "physics/halo.h"

namespace PRECISION_NAMESPACE
{

// A thread owns one item.
__global__ static void plan_items(const __grid_constant__ atom_arrays atoms,
                                  const __grid_constant__ halo_job job, int64_t count)
{
    if (thread_index() < count)
        plan_halo_item(&atoms, &job, thread_index());
}

void plan_halo(void *opaque, const atom_arrays *atoms, const halo_job *job, int64_t count)
{
    launch_each(state_of(opaque), plan_items, count, *atoms, *job, count);
}

// A warp owns one unit of the list. The slice's own atoms are marked already.
__global__ static void mark_units(unit_pool pool, const int *count, tile_slice slice,
                                  uint32_t *marks)
{
    const int64_t unit = thread_index() / WARP;
    if (unit >= min(*count, pool.capacity))
        return;
    const int size = reinterpret_cast<const unit_header *>(pool.headers)[unit].size;
    int slots[UNIT_TILES];
#pragma unroll
    for (int tile = 0; tile < UNIT_TILES; tile++)
        slots[tile] =
            static_cast<int>(pool.entries[unit * UNIT_SIZE + tile * WARP + lane_index()].x);
#pragma unroll
    for (int tile = 0; tile < UNIT_TILES; tile++)
        if (tile * WARP + lane_index() < size && !has_row(slice, slots[tile] / BLOCK_SIZE))
            mark_slot(marks, slots[tile]);
}

void mark_listed_atoms(void *opaque, const tile_pass *pass, uint32_t *marks)
{
    state &s = state_of(opaque);
    for (const atom_set set : {ELECTROLYTE_ATOMS, ELECTRODE_ATOMS})
        launch_each(s, mark_units, static_cast<int64_t>(s.list.pools[set].capacity) * WARP,
                    s.list.pools[set], s.list.unit_counts + set, pass->slice, marks);
}

} // namespace PRECISION_NAMESPACE
