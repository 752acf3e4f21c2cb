// The Cholesky factor of the electrode matrix, solves with it, and the inverse that it gives.
#include "cuda/operations.cuh"

#include <algorithm>
#include <cstdlib>

namespace gpu
{

constexpr int PANEL = 2048; // columns of the inverse that are found together

static bool open_blas(state &s)
{
    const char *what = "starting cuBLAS";
    return s.status == BACKEND_OK && (s.blas || check(s, cublasCreate(&s.blas), what)) &&
           check(s, cublasSetStream(s.blas, s.stream), what);
}

static bool open_solver(state &s)
{
    const char *what = "starting cuSOLVER";
    return s.status == BACKEND_OK && (s.solver || check(s, cusolverDnCreate(&s.solver), what)) &&
           check(s, cusolverDnSetStream(s.solver, s.stream), what);
}

int factor(void *opaque, int size, double *matrix)
{
    state &s = state_of(opaque);
    const char *what = "factoring the electrode matrix";
    const cublasFillMode_t lower = CUBLAS_FILL_MODE_LOWER;
    size_t device_bytes = 0, host_bytes = 0;
    if (!open_solver(s) ||
        !check(s,
               cusolverDnXpotrf_bufferSize(s.solver, nullptr, lower, size, CUDA_R_64F, matrix, size,
                                           CUDA_R_64F, &device_bytes, &host_bytes),
               what))
        return -1;
    void *device_scratch = nullptr, *host_scratch = malloc(host_bytes + 1);
    int *device_info = nullptr, info = 0;
    if (check(s, host_scratch ? cudaSuccess : cudaErrorMemoryAllocation, what) &&
        reallocate(s, device_scratch, device_bytes, what) &&
        reallocate(s, device_info, sizeof info, what) &&
        check(s,
              cusolverDnXpotrf(s.solver, nullptr, lower, size, CUDA_R_64F, matrix, size, CUDA_R_64F,
                               device_scratch, device_bytes, host_scratch, host_bytes, device_info),
              what))
        check(s, cudaMemcpyAsync(&info, device_info, sizeof info, cudaMemcpyDefault, s.stream),
              what);
    check(s, cudaStreamSynchronize(s.stream), what);
    reallocate(s, device_info, 0, what);
    reallocate(s, device_scratch, 0, what);
    free(host_scratch);
    return info > 0 ? info - 1 : -1;
}

// A thread owns one row.
__global__ static void copy_diagonal(int size, const double *matrix, double *diagonal)
{
    const int64_t row = thread_index();
    if (row < size)
        diagonal[row] = matrix[row * size + row];
}

void read_diagonal(void *opaque, int size, const double *matrix, double *diagonal)
{
    launch_each(state_of(opaque), copy_diagonal, size, size, matrix, diagonal);
}

void substitute(void *opaque, int size, const double *lower, double *vector)
{
    state &s = state_of(opaque);
    if (!open_blas(s))
        return;
    for (const cublasOperation_t direction : {CUBLAS_OP_N, CUBLAS_OP_T})
        check(s,
              cublasDtrsv_64(s.blas, CUBLAS_FILL_MODE_LOWER, direction, CUBLAS_DIAG_NON_UNIT, size,
                             lower, size, vector, 1),
              "solving for the electrode charges");
}

// In the next two, a thread owns one element of a panel of `rows` rows, and blockIdx.y is its
// column.

__global__ static void set_to_identity(int rows, double *panel)
{
    const int64_t row = thread_index(), column = blockIdx.y;
    if (row < rows)
        panel[column * rows + row] = row == column;
}

__global__ static void store_both_triangles(int rows, const double *panel, int size, double *corner)
{
    const int64_t row = thread_index(), column = blockIdx.y;
    if (row >= column && row < rows)
        corner[column * size + row] = corner[row * size + column] = panel[column * rows + row];
}

size_t inversion_scratch(void *, int size)
{
    return static_cast<size_t>(size) * std::min(size, PANEL) * sizeof(double);
}

// The inverse's lower right corner is that of the factor's corner times its transpose. So a panel
// of columns takes two triangular solves with a corner, whose first columns it may then replace.
void invert(void *opaque, int size, double *matrix)
{
    state &s = state_of(opaque);
    const char *what = "inverting the electrode matrix";
    const double one = 1;
    double *panel = nullptr;
    if (!open_blas(s) || !reallocate(s, panel, inversion_scratch(opaque, size), what))
        return;
    for (int first = 0; first < size; first += PANEL) {
        const int rows = size - first, columns = std::min(rows, PANEL);
        const dim3 grid(blocks_for(rows), columns);
        double *corner = matrix + static_cast<int64_t>(first) * size + first;
        launch(s, set_to_identity, grid, THREADS, rows, panel);
        for (const cublasOperation_t direction : {CUBLAS_OP_N, CUBLAS_OP_T})
            check(s,
                  cublasDtrsm_64(s.blas, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, direction,
                                 CUBLAS_DIAG_NON_UNIT, rows, columns, &one, corner, size, panel,
                                 rows),
                  what);
        launch(s, store_both_triangles, grid, THREADS, rows, panel, size, corner);
    }
    check(s, cudaStreamSynchronize(s.stream), what);
    reallocate(s, panel, 0, what);
}

} // namespace gpu
