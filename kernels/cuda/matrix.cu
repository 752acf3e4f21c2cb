// Builds the electrode matrix.
#include "cuda/precise_operations.cuh"
#include "physics/matrix.h"

namespace PRECISION_NAMESPACE
{

constexpr int PATCH = 16; // rows and columns of a block, whose threads read much the same of G

struct matrix_work {
    atom_arrays atoms;
    double_box box;
    grid_map map;
    pair_law law;
    surroundings around;
    double shift;
    grid_footprint *footprints;
    const real *green;
    double *matrix;
};

// A thread owns one row.
template <int Order>
__global__ static void find_footprints(const __grid_constant__ matrix_work work)
{
    const int64_t row = thread_index();
    if (row < work.atoms.num_electrode_atoms)
        work.footprints[row] =
            footprint_of_row(&work.atoms, &work.box, &work.map, Order, static_cast<int>(row));
}

// A thread owns one element of the lower triangle.
template <int Order>
__global__ static void __launch_bounds__(PATCH *PATCH)
    fill_matrix(const __grid_constant__ matrix_work work)
{
    const int size = work.atoms.num_electrode_atoms;
    const int row = blockIdx.x * PATCH + threadIdx.x, column = blockIdx.y * PATCH + threadIdx.y;
    if (row >= size || column > row)
        return;
    const double reciprocal = reciprocal_element(work.green, work.map.size, Order,
                                                 &work.footprints[row], &work.footprints[column]);
    work.matrix[static_cast<int64_t>(column) * size + row] =
        work.shift +
        matrix_element(&work.atoms, &work.box, &work.law, &work.around, row, column, reciprocal);
}

void build_matrix(void *opaque, const atom_arrays *atoms, const double_box *box,
                  const pair_law *law, const surroundings *around, double shift, double *matrix)
{
    state &s = state_of(opaque);
    const int size = atoms->num_electrode_atoms;
    matrix_work work = {*atoms,
                        *box,
                        make_grid_map(box, &s.pme.grid),
                        *law,
                        *around,
                        shift,
                        nullptr,
                        static_cast<const real *>(s.pme.potentials),
                        matrix};
    const char *what = "building the electrode matrix";
    reallocate(s, work.footprints, size * sizeof(grid_footprint), what);
    transform_influence(s);
    with_spline_order(s.pme.grid.order, [&](auto order) {
        const unsigned patches = blocks_for(size, PATCH);
        launch_each(s, find_footprints<order()>, size, work);
        launch(s, fill_matrix<order()>, dim3(patches, patches), dim3(PATCH, PATCH), work);
    });
    check(s, cudaStreamSynchronize(s.stream), what);
    reallocate(s, work.footprints, 0, what);
}

} // namespace PRECISION_NAMESPACE
