// What device code needs of the backend. NVRTC reads this too, so it includes no library.
#ifndef LEYDEN_CUDA_THREADS_CUH
#define LEYDEN_CUDA_THREADS_CUH

#include "arrays.h"

#define PRECISION_NAMESPACE gpu::PRECISE(in)

namespace gpu
{

constexpr int WARP = 32;
constexpr unsigned ALL_LANES = 0xffffffffU;
constexpr int THREADS = 256; // in a block of a kernel with one thread an item

// The units of one atom_set's rows; list_units.cuh has their layout.
struct unit_pool {
    int4 *headers;
    uint2 *entries;
    int capacity;
    int halvings; // of a unit's room, which leave the entries with which it counts as full
};

__device__ inline int64_t thread_index()
{
    return static_cast<int64_t>(blockIdx.x) * blockDim.x + threadIdx.x;
}

// Lets the next kernel start, if that is chained.
__device__ inline void admit_successor()
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

// Waits until the kernel before this one has ended, and then admits the next.
__device__ inline void await_predecessor()
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
    admit_successor();
}

} // namespace gpu

#endif
