// A convolution in three kernels, for a grid whose planes fit in shared memory. A plane has a
// constant a, and a sheet a constant b. No bit depends on how planes and sheets are dealt out.
#ifndef LEYDEN_CUDA_PME_STAGES_CUH
#define LEYDEN_CUDA_PME_STAGES_CUH

#include "cuda/precise_operations.cuh"

namespace PRECISION_NAMESPACE
{

// Prepares the stages for s.pme.grid, and returns which of them can serve it on this device.
served_stages plan_stages(state &s);

// Takes the cells into the charges of some planes, and transforms those along c and b. The spectrum
// is [a][b][c / 2 + 1].
void transform_planes(state &s, index_range planes, const spread_cells &cells);

// Transforms some sheets along a, multiplies them by the influence function and transforms them
// back. `virial` may be null. Without `has_charges` the spectrum is that of a unit charge at the
// origin.
void convolve_sheets(state &s, index_range sheets, tally *virial, bool has_charges);

// The inverse of transform_planes(), into the potentials. The planes count modulo the size.
void restore_planes(state &s, index_range planes);

} // namespace PRECISION_NAMESPACE

#endif
