// The stages of a convolution through cuFFT, for lines that pme_stages.cuh cannot serve.
//
// cuFFT picks its kernels by the size of a batch. So the grid is cut into batches that no division
// among ranks changes, and a rank transforms each batch that has some of its planes or sheets. What
// that leaves in the others is never used.
#ifndef LEYDEN_CUDA_PME_BATCHES_CUH
#define LEYDEN_CUDA_PME_BATCHES_CUH

#include "cuda/precise_operations.cuh"

namespace PRECISION_NAMESPACE
{

// Plans the transforms for which s.pme has no stages.
void plan_batches(state &s);

// As their namesakes in pme_stages.cuh.
void transform_plane_batches(state &s, const spectrum_parts &parts, void *charges);
void convolve_sheet_batches(state &s, const spectrum_parts &parts, tally *virial, bool has_charges);
void restore_plane_batches(state &s, const spectrum_parts &parts);

} // namespace PRECISION_NAMESPACE

#endif
