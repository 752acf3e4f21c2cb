// What the blocks of a convolution's stages have in common: the tables of an axis, and the way
// that they fill shared memory.
#ifndef LEYDEN_CUDA_PME_BLOCKS_CUH
#define LEYDEN_CUDA_PME_BLOCKS_CUH

#include "cuda/block_fft.cuh"
#include "cuda/pme_cells.cuh"
#include "cuda/pme_stages.cuh"

#include <algorithm>

namespace PRECISION_NAMESPACE
{

constexpr int WIDEST_STRIP = 16;       // neighbouring lines along a or b in one block
constexpr int NARROWEST_STRIP = 4;     // one sector
constexpr int MOST_BLOCK_ROWS = 65535; // of a launch, which has one for each plane or sheet
constexpr int LOADS = 4;               // that a thread has in flight

// For k below an axis's size: exp(-2 pi i k / size), and where a transform leaves frequency k.
// The tables of a, b and c follow each other.
struct axis_table {
    real2 *roots;
    int *places;
};

__host__ __device__ inline axis_table table_in(void *memory, int entries, int first)
{
    real2 *roots = static_cast<real2 *>(memory);
    return {roots + first, reinterpret_cast<int *>(roots + entries) + first};
}

inline axis_table table_from(const pme_state &pme, int axis)
{
    const int *size = pme.grid.size;
    return table_in(pme.fft_tables, size[0] + size[1] + size[2],
                    (axis > 0 ? size[0] : 0) + (axis > 1 ? size[1] : 0));
}

// Shared memory holds a block's values, and then its tables.
inline size_t shared_bytes(int values, int entries)
{
    return (static_cast<size_t>(values) + entries) * sizeof(real2) + entries * sizeof(int);
}

__device__ inline real2 *shared_values()
{
    extern __shared__ __align__(16) unsigned char memory[];
    return reinterpret_cast<real2 *>(memory);
}

__device__ inline axis_table stage_table(axis_table table, int values, int entries)
{
    const axis_table staged = table_in(shared_values() + values, entries, 0);
    for (int k = threadIdx.x; k < entries; k += blockDim.x) {
        staged.roots[k] = table.roots[k];
        staged.places[k] = table.places[k];
    }
    __syncthreads();
    return staged;
}

// Has the block fetch items in batches, so that no store stands between a thread's loads.
template <typename Fetch, typename Use>
__device__ static void for_each_item(int items, Fetch fetch, Use use)
{
    for (int first = threadIdx.x; first < items; first += LOADS * blockDim.x) {
        decltype(fetch(0)) fetched[LOADS];
#pragma unroll
        for (int i = 0; i < LOADS; i++)
            fetched[i] = fetch(min(first + i * static_cast<int>(blockDim.x), items - 1));
#pragma unroll
        for (int i = 0; i < LOADS; i++)
            if (const int item = first + i * blockDim.x; item < items)
                use(item, fetched[i]);
    }
}

// On a small grid, fetching its instructions is much of a kernel's time. So while it waits for its
// predecessor it may run `body` once with `false`, on whatever shared memory holds.
template <typename Body> __device__ static void run_warm(bool warms_up, Body body)
{
#pragma unroll 1
    for (int round = warms_up ? 0 : 1; round < 2; round++) {
        if (round == 1)
            await_predecessor();
        body(round == 1);
    }
}

inline bool should_warm_up(const state &s)
{
    const int *size = s.pme.grid.size;
    return s.chains_launches && static_cast<int64_t>(size[0]) * size[1] * size[2] <= 200000;
}

// About one butterfly for each.
inline int threads_for(int values, int most)
{
    return std::clamp(static_cast<int>(blocks_for(values, 4 * WARP)) * WARP, 2 * WARP, most);
}

// The size of pieces that are about alike, and of at most `most` items.
inline int even_piece(int items, int most)
{
    return static_cast<int>(blocks_for(items, static_cast<int>(blocks_for(items, most))));
}

template <typename... Kernels> void allow_shared_memory(state &s, int bytes, Kernels... kernels)
{
    (check(s, cudaFuncSetAttribute(kernels, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes),
           "planning PME's transforms"),
     ...);
}

} // namespace PRECISION_NAMESPACE

#endif
