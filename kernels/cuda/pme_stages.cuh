// A convolution in three kernels, for a grid whose planes fit in shared memory. A plane has a
// constant a, and a sheet a constant b. No bit depends on how planes and sheets are dealt out.
#ifndef LEYDEN_CUDA_PME_STAGES_CUH
#define LEYDEN_CUDA_PME_STAGES_CUH

#include "cuda/precise_operations.cuh"

namespace PRECISION_NAMESPACE
{

// Prepares the stages for s.pme.grid. Returns false if they cannot serve it on this device.
bool plan_stages(state &s);

// Takes the cells into the charges of `count` planes, and transforms those along c and b. Each
// array begins with the first of these planes, and the spectrum is [count][b][c / 2 + 1].
void transform_planes(state &s, int count, const spread_cells &cells, real *charges,
                      real2 *spectrum);

// Transforms some sheets along a, multiplies them by the influence function and transforms them
// back. Both arrays are [a][those sheets][c / 2 + 1]. `virial` may be null. Without `has_charges`
// the spectrum is that of a unit charge at the origin.
void convolve_sheets(state &s, index_range sheets, real2 *spectrum, const real *influence,
                     tally *virial, bool has_charges);

// The inverse of transform_planes().
void restore_planes(state &s, int count, const real2 *spectrum, real *potentials);

} // namespace PRECISION_NAMESPACE

#endif
