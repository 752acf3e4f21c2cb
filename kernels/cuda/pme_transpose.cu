// Copies the spectrum to and from the messages of ranks that share the grid.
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

} // namespace PRECISION_NAMESPACE
