// Plans a worker's halo. The order within its lists varies from run to run, and no result does.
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

} // namespace PRECISION_NAMESPACE
