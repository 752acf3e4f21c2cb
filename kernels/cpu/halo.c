/* Plans a worker's halo. One thread does that, so its lists keep the order of their sources. */
#include "physics/halo.h"
#include "cpu/variant.h"

void VARIANT(plan_halo)(void *opaque, const atom_arrays *atoms, const halo_job *job, int64_t count)
{
    (void)opaque;
    /* No store can reach these copies. */
    const atom_arrays arrays = *atoms;
    const halo_job own = *job;
    for (int64_t item = 0; item < count; item++)
        plan_halo_item(&arrays, &own, item);
}
