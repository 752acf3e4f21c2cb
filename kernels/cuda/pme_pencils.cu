// Copies lines of the grid to and from the messages between pencils and planes.
#include "cuda/pme_cells.cuh"

namespace PRECISION_NAMESPACE
{

// A warp owns one line of one patch.
__global__ static void copy_patches(const __grid_constant__ line_copy copy, pme_grid grid,
                                    real *values, real *messages)
{
    const grid_patch patch = copy.patches[blockIdx.y];
    const int item = static_cast<int>((blockIdx.x * THREADS + threadIdx.x) / WARP);
    await_predecessor();
    if (item >= lines_in(patch))
        return;
    const int64_t length = grid.size[2];
    real *line = values + line_of_patch(&grid, patch, item) * length;
    real *packed = messages + copy.starts[blockIdx.y] + item * length;
    const real *source = copy.packs ? line : packed;
    real *target = copy.packs ? packed : line;
    for (int k = lane_index(); k < length; k += WARP)
        target[k] = source[k];
}

void copy_lines(void *opaque, const line_copy *copy, void *messages)
{
    state &s = state_of(opaque);
    if (!copy->is_of_potentials)
        take_charges(s);
    int64_t most_lines = 0;
    for (int patch = 0; patch < copy->count; patch++)
        most_lines = std::max<int64_t>(most_lines, lines_in(copy->patches[patch]));
    launch_chained(s, copy_patches, dim3(blocks_for(most_lines * WARP), copy->count), THREADS, 0,
                   *copy, s.pme.grid,
                   static_cast<real *>(copy->is_of_potentials ? s.pme.potentials : s.pme.charges),
                   static_cast<real *>(messages));
}

} // namespace PRECISION_NAMESPACE
