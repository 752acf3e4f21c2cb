/* The Cholesky factor, the inverse and the triangular solves. Threaded BLAS changes its bits with
 * its thread count, so these are threaded here, over single-threaded calls on fixed panels. */
#include "cpu/operations.h"
#include "cpu/state.h"
#include "physics/slots.h"

#include <cblas.h>
#include <lapacke.h>
#include <pthread.h>
#include <stdio.h>

enum {
    PANEL = 256,     /* rows and columns in one call */
    STRIP = 128,     /* rows of the factor's inverse in one call; divides PANEL */
    MAX_CALLERS = 64 /* OpenBLAS has buffers for a limited number of threads */
};

/* OpenBLAS's own functions are null with any other BLAS. They go by other names here, because not
 * every cblas.h declares them. */
static int blas_threads(void) __attribute__((weakref("openblas_get_num_threads")));
static void set_blas_threads(int count) __attribute__((weakref("openblas_set_num_threads")));
static char *blas_configuration(void) __attribute__((weakref("openblas_get_config")));

/* OpenBLAS's thread count belongs to the process: the first user lowers it, the last restores it.
 */
static struct {
    pthread_mutex_t mutex;
    int users, threads;
} blas = {PTHREAD_MUTEX_INITIALIZER, 0, 1};

static void count_blas_users(int change)
{
    if (!blas_threads || !set_blas_threads)
        return;
    const int host_threads = omp_get_max_threads(); /* which OpenBLAS may set with its own */
    pthread_mutex_lock(&blas.mutex);
    if (blas.users == 0)
        blas.threads = blas_threads();
    blas.users += change;
    if (blas.threads > 1)
        set_blas_threads(blas.users > 0 ? 1 : blas.threads);
    pthread_mutex_unlock(&blas.mutex);
    if (omp_get_max_threads() != host_threads)
        omp_set_num_threads(host_threads);
}

/* Holds a BLAS that is threaded by OpenMP to one thread, until the parallel region ends. */
static void forbid_nested_threads(void)
{
    omp_set_num_threads(1);
}

void cpu_describe_blas(char description[DESCRIPTION_SIZE])
{
    lapack_int major = 0, minor = 0, patch = 0;
    LAPACKE_ilaver(&major, &minor, &patch);
    snprintf(description, DESCRIPTION_SIZE, "LAPACK %d.%d.%d%s%.200s", (int)major, (int)minor,
             (int)patch, blas_configuration ? ", " : "",
             blas_configuration ? blas_configuration() : "");
}

static int callers(const void *opaque)
{
    return lesser(((const cpu_state *)opaque)->threads, MAX_CALLERS);
}

static int width_of(int size, int panel)
{
    return lesser(PANEL, size - panel * PANEL);
}

/* Where the square of two panels starts in a column-major matrix. */
static int64_t corner(int size, int row, int column)
{
    return ((int64_t)column * size + row) * PANEL;
}

/* Returns -1, or the first row of the matrix whose pivot is not positive. */
static int factor_diagonal(int size, double *matrix, int k)
{
    double *square = matrix + corner(size, k, k);
    const int width = width_of(size, k);
    const int failed = (int)LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', width, square, size);
    const int finished = failed > 0 ? failed - 1 : width;
    for (int i = 0; i < finished; i++) /* not every LAPACK notices NaN */
        if (!isfinite(square[(int64_t)i * size + i]))
            return k * PANEL + i;
    return failed > 0 ? k * PANEL + finished : -1;
}

/* Takes the part of panel k out of the square (i, j). */
static void update_square(int size, double *matrix, int i, int j, int k)
{
    const double *left = matrix + corner(size, i, k), *right = matrix + corner(size, j, k);
    double *square = matrix + corner(size, i, j);
    if (i == j)
        cblas_dsyrk(CblasColMajor, CblasLower, CblasNoTrans, width_of(size, i), PANEL, -1, left,
                    size, 1, square, size);
    else
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, width_of(size, i), PANEL, PANEL, -1,
                    left, size, right, size, 1, square, size);
}

/* Right-looking. Within a step a thread owns whole squares; the one that updates the next diagonal
 * square factors it at once, while the others go on. */
int cpu_factor(void *opaque, int size, double *matrix)
{
    const int panels = pieces_of(size, PANEL);
    int bad_row = -1;
    if (size < 1)
        return bad_row;
    count_blas_users(1);
#pragma omp parallel num_threads(callers(opaque)) if (panels > 1)
    {
        forbid_nested_threads();
#pragma omp single
        bad_row = factor_diagonal(size, matrix, 0);
        for (int k = 0; k + 1 < panels && bad_row < 0; k++) {
#pragma omp for schedule(dynamic)
            for (int i = k + 1; i < panels; i++)
                cblas_dtrsm(CblasColMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit,
                            width_of(size, i), PANEL, 1, matrix + corner(size, k, k), size,
                            matrix + corner(size, i, k), size);
            const int64_t squares = first_tile_of_row(panels - k - 1);
#pragma omp for schedule(dynamic)
            for (int64_t index = 0; index < squares; index++) {
                const int row = row_of_tile(index), column = (int)(index - first_tile_of_row(row));
                update_square(size, matrix, k + 1 + row, k + 1 + column, k);
                if (index == 0)
                    bad_row = factor_diagonal(size, matrix, k + 1);
            }
        }
    }
    count_blas_users(-1);
    return bad_row;
}

/* The inverse is U U^T, with U the transposed inverse of the factor L. U takes the free upper
 * triangle, except for its diagonal squares, which lie one after another in scratch memory. */

size_t cpu_inversion_scratch(void *opaque, int size)
{
    (void)opaque;
    return (size_t)pieces_of(size, PANEL) * PANEL * PANEL * sizeof(double);
}

/* Solves U L^T = 1 for one strip of U's rows, from left to right. */
static void invert_strip(int size, double *matrix, double *diagonals, int strip)
{
    const int top = strip * STRIP, height = lesser(STRIP, size - top);
    const int j = top / PANEL, offset = top % PANEL;
    double *first = diagonals + (int64_t)j * PANEL * PANEL + offset;
    for (int row = 0; row < height; row++)
        first[(offset + row) * PANEL + row] = 1;
    cblas_dtrsm(CblasColMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit, height,
                width_of(size, j), 1, matrix + corner(size, j, j), size, first, PANEL);
    for (int i = j + 1; i < pieces_of(size, PANEL); i++) {
        const int width = width_of(size, i);
        double *target = matrix + corner(size, j, i) + offset;
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, height, width, PANEL, -1, first, PANEL,
                    matrix + corner(size, i, j), size, 0, target, size);
        if (i > j + 1)
            cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, height, width, (i - j - 1) * PANEL,
                        -1, matrix + corner(size, j, j + 1) + offset, size,
                        matrix + corner(size, i, j + 1), size, 1, target, size);
        cblas_dtrsm(CblasColMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit, height, width,
                    1, matrix + corner(size, i, i), size, target, size);
    }
}

/* Writes the square (i, j <= i) of U U^T. */
static void multiply_square(int size, double *matrix, const double *diagonals, int i, int j)
{
    const int height = width_of(size, i), width = width_of(size, j);
    const int beyond = size - i * PANEL - height;
    const double *diagonal = diagonals + (int64_t)i * PANEL * PANEL;
    double *square = matrix + corner(size, i, j);
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, height, width, height, 1, diagonal, PANEL,
                i == j ? diagonal : matrix + corner(size, j, i), i == j ? PANEL : size, 0, square,
                size);
    if (beyond > 0)
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, height, width, beyond, 1,
                    matrix + corner(size, i, i + 1), size, matrix + corner(size, j, i + 1), size, 1,
                    square, size);
}

/* Copies what the square (i, j <= i) has below the diagonal to its mirror image. */
static void mirror_square(int size, double *matrix, int i, int j)
{
    const int64_t top = (int64_t)i * PANEL, left = (int64_t)j * PANEL;
    for (int64_t row = top; row < top + width_of(size, i); row++)
        for (int64_t column = left; column < left + PANEL && column < row; column++)
            matrix[row * size + column] = matrix[column * size + row];
}

/* A thread owns whole strips of U, then whole squares of the inverse; the longest come first. */
void cpu_invert(void *opaque, int size, double *matrix)
{
    const int strips = pieces_of(size, STRIP);
    const int64_t squares = first_tile_of_row(pieces_of(size, PANEL));
    double *diagonals =
        cpu_require(opaque, cpu_inversion_scratch(opaque, size), "inverting the electrode matrix");
    if (!diagonals)
        return;
    count_blas_users(1);
#pragma omp parallel num_threads(callers(opaque)) if (strips > 1)
    {
        forbid_nested_threads();
#pragma omp for schedule(dynamic)
        for (int strip = 0; strip < strips; strip++)
            invert_strip(size, matrix, diagonals, strip);
#pragma omp for schedule(dynamic)
        for (int64_t index = 0; index < squares; index++) {
            const int row = row_of_tile(index);
            multiply_square(size, matrix, diagonals, row, (int)(index - first_tile_of_row(row)));
        }
#pragma omp for schedule(dynamic) nowait
        for (int64_t index = 0; index < squares; index++) {
            const int row = row_of_tile(index);
            mirror_square(size, matrix, row, (int)(index - first_tile_of_row(row)));
        }
    }
    count_blas_users(-1);
    cpu_free(diagonals);
}

/* One thread solves a panel of the vector; then a thread owns whole panels of what is left. */
void cpu_substitute(void *opaque, int size, const double *factor, double *vector)
{
    const int panels = pieces_of(size, PANEL);
    count_blas_users(1);
#pragma omp parallel num_threads(callers(opaque)) if (panels > 2)
    {
        forbid_nested_threads();
        for (int k = 0; k < panels; k++) {
            double *solved = vector + (int64_t)k * PANEL;
#pragma omp single
            cblas_dtrsv(CblasColMajor, CblasLower, CblasNoTrans, CblasNonUnit, width_of(size, k),
                        factor + corner(size, k, k), size, solved, 1);
#pragma omp for schedule(static)
            for (int i = k + 1; i < panels; i++)
                cblas_dgemv(CblasColMajor, CblasNoTrans, width_of(size, i), PANEL, -1,
                            factor + corner(size, i, k), size, solved, 1, 1,
                            vector + (int64_t)i * PANEL, 1);
        }
        for (int k = panels - 1; k >= 0; k--) {
            double *solved = vector + (int64_t)k * PANEL;
#pragma omp single
            cblas_dtrsv(CblasColMajor, CblasLower, CblasTrans, CblasNonUnit, width_of(size, k),
                        factor + corner(size, k, k), size, solved, 1);
#pragma omp for schedule(static)
            for (int j = 0; j < k; j++)
                cblas_dgemv(CblasColMajor, CblasTrans, width_of(size, k), PANEL, -1,
                            factor + corner(size, k, j), size, solved, 1, 1,
                            vector + (int64_t)j * PANEL, 1);
        }
    }
    count_blas_users(-1);
}
