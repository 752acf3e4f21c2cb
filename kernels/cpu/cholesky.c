/* The Cholesky factor, the inverse and the triangular solves. Threaded BLAS changes its bits with
 * its thread count, so these are threaded here, over single-threaded work on fixed panels. */
#include "cpu/operations.h"
#include "cpu/panel_product.h"
#include "cpu/state.h"
#include "physics/slots.h"

#include <cblas.h>
#include <lapacke.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum {
    SLAT = 16,       /* columns of a triangular solve that are left to BLAS */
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

static int width_of(int size, int index)
{
    return lesser(PANEL, size - index * PANEL);
}

/* Where the square of two panels starts in a column-major matrix. */
static int64_t corner(int size, int row, int column)
{
    return ((int64_t)column * size + row) * PANEL;
}

/* What one thread needs to work on a matrix. */
typedef struct panel_work {
    int size;
    double *matrix, *workspace;
    panel_multiplier *multiplier;
} panel_work;

static size_t workspace_bytes(const void *opaque)
{
    return (size_t)callers(opaque) * PRODUCT_WORKSPACE * sizeof(double);
}

/* Called by each thread of a parallel region. */
static panel_work start_work(const cpu_state *state, int size, double *matrix, double *workspaces)
{
    static panel_multiplier *const multipliers[] = {
        cpu_add_product_mixed_0,
#if LEYDEN_NUM_INSTRUCTION_SETS > 1
        cpu_add_product_mixed_1,
#endif
#if LEYDEN_NUM_INSTRUCTION_SETS > 2
        cpu_add_product_mixed_2,
#endif
    };
    forbid_nested_threads();
    return (panel_work){size, matrix,
                        workspaces + (int64_t)omp_get_thread_num() * PRODUCT_WORKSPACE,
                        multipliers[state->instruction_set]};
}

static void add_product(const panel_work *work, panel_product product)
{
    work->multiplier(&product, work->workspace);
}

static panel square_at(const panel_work *work, int row, int column)
{
    return (panel){work->matrix + corner(work->size, row, column), work->size};
}

static panel part_of(panel whole, int row, int column)
{
    return (panel){whole.first + column * whole.stride + row, whole.stride};
}

static void clear(panel target, int height, int width)
{
    for (int column = 0; column < width; column++)
        memset(part_of(target, 0, column).first, 0, (size_t)height * sizeof(double));
}

/* Multiplies some rows by the transposed inverse of the factor's diagonal square k. When a slat is
 * solved, the longest run of 1, 2, 4... slats that it completes is taken out of the next such run,
 * so most of the work is in a few large products. */
static void divide_by_diagonal(const panel_work *work, int k, panel rows, int height)
{
    const panel factor = square_at(work, k, k);
    const int width = width_of(work->size, k);
    for (int first = 0; first < width; first += SLAT) {
        cblas_dtrsm(CblasColMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit, height,
                    lesser(SLAT, width - first), 1, part_of(factor, first, first).first, work->size,
                    part_of(rows, 0, first).first, (int)rows.stride);
        const int next = first + SLAT, run = next & -next;
        if (next < width)
            add_product(work,
                        (panel_product){height, lesser(run, width - next), run, -1,
                                        part_of(rows, 0, next - run),
                                        part_of(factor, next, next - run), part_of(rows, 0, next)});
    }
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

/* Takes the part of panel k out of the square (i, j). What lies above the diagonal is never read.
 */
static void update_square(const panel_work *work, int i, int j, int k)
{
    add_product(work, (panel_product){width_of(work->size, i), width_of(work->size, j), PANEL, -1,
                                      square_at(work, i, k), square_at(work, j, k),
                                      square_at(work, i, j)});
}

/* Right-looking. Within a step a thread owns whole squares; the one that updates the next diagonal
 * square factors it at once, while the others go on. */
int cpu_factor(void *opaque, int size, double *matrix)
{
    const int panels = pieces_of(size, PANEL);
    int bad_row = -1;
    if (size < 1)
        return bad_row;
    double *workspaces =
        cpu_require(opaque, workspace_bytes(opaque), "factoring the electrode matrix");
    if (!workspaces)
        return bad_row;
    count_blas_users(1);
#pragma omp parallel num_threads(callers(opaque)) if (panels > 1)
    {
        const panel_work work = start_work(opaque, size, matrix, workspaces);
#pragma omp single
        bad_row = factor_diagonal(size, matrix, 0);
        for (int k = 0; k + 1 < panels && bad_row < 0; k++) {
#pragma omp for schedule(dynamic)
            for (int i = k + 1; i < panels; i++)
                divide_by_diagonal(&work, k, square_at(&work, i, k), width_of(size, i));
            const int64_t squares = first_tile_of_row(panels - k - 1);
#pragma omp for schedule(dynamic)
            for (int64_t index = 0; index < squares; index++) {
                const int row = row_of_tile(index), column = (int)(index - first_tile_of_row(row));
                update_square(&work, k + 1 + row, k + 1 + column, k);
                if (index == 0)
                    bad_row = factor_diagonal(size, matrix, k + 1);
            }
        }
    }
    count_blas_users(-1);
    cpu_free(workspaces);
    return bad_row;
}

/* The inverse is U U^T, with U the transposed inverse of the factor L. U takes the free upper
 * triangle, except for its diagonal squares, which lie one after another in scratch memory. */

size_t cpu_inversion_scratch(void *opaque, int size)
{
    return workspace_bytes(opaque) +
           (size_t)pieces_of(size, PANEL) * PANEL * PANEL * sizeof(double);
}

static panel diagonal_at(double *diagonals, int i)
{
    return (panel){diagonals + (int64_t)i * PANEL * PANEL, PANEL};
}

/* Solves U L^T = 1 for the panel j of U's rows, from left to right. */
static void invert_rows(const panel_work *work, double *diagonals, int j)
{
    const panel first = diagonal_at(diagonals, j);
    const int height = width_of(work->size, j);
    for (int row = 0; row < height; row++)
        *part_of(first, row, row).first = 1;
    divide_by_diagonal(work, j, first, height);
    for (int i = j + 1; i < pieces_of(work->size, PANEL); i++) {
        const int width = width_of(work->size, i);
        const panel target = square_at(work, j, i);
        clear(target, height, width);
        add_product(
            work, (panel_product){height, width, PANEL, -1, first, square_at(work, i, j), target});
        add_product(work,
                    (panel_product){height, width, (i - j - 1) * PANEL, -1,
                                    square_at(work, j, j + 1), square_at(work, i, j + 1), target});
        divide_by_diagonal(work, i, target, height);
    }
}

/* Writes the square (i, j <= i) of U U^T. */
static void multiply_square(const panel_work *work, double *diagonals, int i, int j)
{
    const int height = width_of(work->size, i), width = width_of(work->size, j);
    const int beyond = work->size - i * PANEL - height;
    const panel diagonal = diagonal_at(diagonals, i), square = square_at(work, i, j);
    clear(square, height, width);
    add_product(work, (panel_product){height, width, height, 1, diagonal,
                                      i == j ? diagonal : square_at(work, j, i), square});
    if (beyond > 0)
        add_product(work, (panel_product){height, width, beyond, 1, square_at(work, i, i + 1),
                                          square_at(work, j, i + 1), square});
}

/* Copies what the square (i, j <= i) has below the diagonal to its mirror image. */
static void mirror_square(int size, double *matrix, int i, int j)
{
    const int64_t top = (int64_t)i * PANEL, left = (int64_t)j * PANEL;
    const int64_t step = CACHE_LINE / sizeof(double); /* columns whose lines stay in the cache */
    for (int64_t first = left; first < left + PANEL; first += step)
        for (int64_t row = top; row < top + width_of(size, i); row++)
            for (int64_t column = first; column < first + step && column < row; column++)
                matrix[row * size + column] = matrix[column * size + row];
}

/* A thread owns whole panels of U's rows, then whole squares of the inverse; the longest come
 * first. */
void cpu_invert(void *opaque, int size, double *matrix)
{
    const int panels = pieces_of(size, PANEL);
    const int64_t squares = first_tile_of_row(panels);
    double *diagonals =
        cpu_require(opaque, cpu_inversion_scratch(opaque, size), "inverting the electrode matrix");
    if (!diagonals)
        return;
    count_blas_users(1);
#pragma omp parallel num_threads(callers(opaque)) if (panels > 1)
    {
        const panel_work work =
            start_work(opaque, size, matrix, diagonal_at(diagonals, panels).first);
#pragma omp for schedule(dynamic)
        for (int j = 0; j < panels; j++)
            invert_rows(&work, diagonals, j);
#pragma omp for schedule(dynamic)
        for (int64_t index = 0; index < squares; index++) {
            const int row = row_of_tile(index);
            multiply_square(&work, diagonals, row, (int)(index - first_tile_of_row(row)));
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
