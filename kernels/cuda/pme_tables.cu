// Prepares the stages of a convolution.
#include "cuda/pme_blocks.cuh"

namespace PRECISION_NAMESPACE
{

// A thread owns one entry. Along c the plan has half the size, and Nyquist's place is the last.
__global__ static void fill_table(axis_table table, int size, fft_plan plan)
{
    const int k = static_cast<int>(thread_index());
    if (k >= size)
        return;
    double sine = 0, cosine = 0;
    sincospi(-2.0 * k / size, &sine, &cosine);
    table.roots[k] = {static_cast<real>(cosine), static_cast<real>(sine)};
    table.places[k] = k < plan.length ? place_of_frequency(plan, k) : k;
}

served_stages plan_stages(state &s)
{
    const char *what = "planning PME's transforms";
    pme_state &pme = s.pme;
    const int *size = pme.grid.size;
    const fft_plan plans[3] = {plan_fft(size[0]), plan_fft(size[1]), plan_fft(size[2] / 2)};
    reallocate(s, pme.fft_tables, shared_bytes(0, size[0] + size[1] + size[2]), what);
    for (int axis = 0; axis < 3; axis++)
        launch_each(s, fill_table, size[axis], table_from(pme, axis), size[axis], plans[axis]);
    // The stages read the tables before they wait for the kernel before them.
    check(s, cudaStreamSynchronize(s.stream), what);

    served_stages served = {};
    int limit = 0;
    check(s, cudaDeviceGetAttribute(&limit, cudaDevAttrMaxSharedMemoryPerBlockOptin, s.device),
          what);
    check(s, cudaDeviceGetAttribute(&served.processors, cudaDevAttrMultiProcessorCount, s.device),
          what);
    if (plans[1].num_passes >= 0 && plans[2].num_passes >= 0 && size[0] <= MOST_BLOCK_ROWS)
        plan_planes(s, limit, served);
    if (plans[0].num_passes >= 0 && size[1] <= MOST_BLOCK_ROWS)
        plan_sheets(s, limit, served);
    return served;
}

} // namespace PRECISION_NAMESPACE
