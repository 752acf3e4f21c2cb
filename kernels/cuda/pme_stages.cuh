// The stages of a convolution, for a grid whose lines fit in shared memory. A plane has a constant
// a, and a sheet a constant b. No bit depends on how planes and sheets are dealt out.
#ifndef LEYDEN_CUDA_PME_STAGES_CUH
#define LEYDEN_CUDA_PME_STAGES_CUH

#include "cuda/precise_operations.cuh"

namespace PRECISION_NAMESPACE
{

// pme_tables.cu. Prepares the stages for s.pme.grid, and returns which can serve it on this device.
served_stages plan_stages(state &s);

// pme_planes.cu

// Lets the kernels have so much shared memory, and says which of them that is enough for.
void plan_planes(state &s, int shared_limit, served_stages &served);
// Takes the cells of the rank's planes, and transforms those along c and b.
void transform_planes(state &s, const spectrum_parts &parts, const spread_cells &cells);
// The inverse, into the potentials.
void restore_planes(state &s, const spectrum_parts &parts);

// pme_sheets.cu

void plan_sheets(state &s, int shared_limit, served_stages &served);
// Transforms the rank's sheets along a, multiplies them by the influence function and transforms
// them back. `virial` may be null. Without `has_charges` the spectrum is that of a unit charge at
// the origin.
void convolve_sheets(state &s, const spectrum_parts &parts, tally *virial, bool has_charges);

} // namespace PRECISION_NAMESPACE

#endif
