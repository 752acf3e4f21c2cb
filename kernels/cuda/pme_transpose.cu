// Copies the spectrum and lines of the grid to and from the messages of ranks that share the grid.
#include "cuda/pme_cells.cuh"

namespace PRECISION_NAMESPACE
{

constexpr int COPIED_WAVES = 4; // by one thread

// The sheets that one plane has for one rank are a single stretch on both sides. A block owns a
// piece of such a stretch.
__global__ static void copy_stretches(const __grid_constant__ spectrum_copy copy, pme_grid grid,
                                      real2 *spectrum, real2 *messages)
{
    const int plane = copy.planes.begin + static_cast<int>(blockIdx.x);
    const int rank = copy.ranks.begin + static_cast<int>(blockIdx.z), waves = waves_in_line(&grid);
    const index_range sheets = copied_sheets(&copy, rank);
    const int count = stays_on_rank(&copy, rank, plane) ? 0 : length_of(sheets) * waves;
    real2 *packed = messages + waves * place_of_lines(&copy, sheets, plane);
    real2 *lines =
        spectrum +
        (static_cast<int64_t>(plane % grid.size[0]) * grid.size[1] + sheets.begin) * waves;
    const real2 *source = copy.packs ? lines : packed;
    real2 *target = copy.packs ? packed : lines;
    const int first = static_cast<int>(blockIdx.y * COPIED_WAVES * THREADS + threadIdx.x);
    await_predecessor();
    real2 values[COPIED_WAVES] = {};
#pragma unroll
    for (int i = 0; i < COPIED_WAVES; i++)
        if (first + i * THREADS < count)
            values[i] = source[first + i * THREADS];
#pragma unroll
    for (int i = 0; i < COPIED_WAVES; i++)
        if (first + i * THREADS < count)
            target[first + i * THREADS] = values[i];
}

void copy_spectrum(void *opaque, const spectrum_copy *copy, void *messages)
{
    state &s = state_of(opaque);
    const pme_grid &grid = s.pme.grid;
    const int ranks = length_of(copy->ranks);
    const int64_t longest =
        static_cast<int64_t>(blocks_for(length_of(copy->sheets), ranks)) * waves_in_line(&grid);
    launch_chained(
        s, copy_stretches,
        dim3(length_of(copy->planes), blocks_for(longest, COPIED_WAVES * THREADS), ranks), THREADS,
        0, *copy, grid, static_cast<real2 *>(s.pme.spectrum), static_cast<real2 *>(messages));
}

// A warp owns one line of one patch.
__global__ static void copy_patches(const __grid_constant__ line_copy copy, pme_grid grid,
                                    real *values, real *messages)
{
    const grid_patch patch = copy.patches[blockIdx.y];
    const int item = static_cast<int>((blockIdx.x * THREADS + threadIdx.x) / WARP);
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
    launch(s, copy_patches, dim3(blocks_for(most_lines * WARP), copy->count), THREADS, *copy,
           s.pme.grid,
           static_cast<real *>(copy->is_of_potentials ? s.pme.potentials : s.pme.charges),
           static_cast<real *>(messages));
}

} // namespace PRECISION_NAMESPACE
