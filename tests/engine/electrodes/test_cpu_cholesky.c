/* The CPU's factorisation and inversion on each instruction set, against the matrix itself. */
#include "suite.h"

#include "cpu/operations.h"
#include "cpu/state.h"
#include "support/assertions.h"

#include <math.h>
#include <stdlib.h>

/* Three panels, of which the last fills no patch and no slat. */
enum { SIZE = 531, ENTRIES = SIZE * SIZE };

/* Positive definite, dense, and with no two rows alike. */
static double element(int row, int column)
{
    return (2 + sin(row)) * (2 + sin(column)) / (1 + abs(row - column));
}

/* The upper triangle is NaN, because nothing may depend on it. */
static double *make_matrix(void)
{
    double *matrix = malloc(ENTRIES * sizeof *matrix);
    ck_assert_ptr_nonnull(matrix);
    for (int column = 0; column < SIZE; column++)
        for (int row = 0; row < SIZE; row++)
            matrix[column * SIZE + row] = row < column ? (double)NAN : element(row, column);
    return matrix;
}

static double *make_inverse(int instruction_set, int threads)
{
    cpu_state state = {.threads = threads, .instruction_set = instruction_set};
    double *matrix = make_matrix();
    ck_assert_int_eq(cpu_factor(&state, SIZE, matrix), -1);
    cpu_invert(&state, SIZE, matrix);
    return matrix;
}

START_TEST(the_inverse_undoes_the_matrix_with_the_same_bits_on_three_threads)
{
    double product[SIZE] = {0};
    for (int row = 0; row < SIZE; row++)
        for (int column = 0; column < SIZE; column++)
            product[row] += element(row, column) * cos(column);
    for (int set = 0; set <= cpu_instruction_set(); set++) {
        double *inverse = make_inverse(set, 1), *threaded = make_inverse(set, 3);
        for (int row = 0; row < SIZE; row++) {
            double sum = 0;
            for (int column = 0; column < SIZE; column++)
                sum += inverse[column * SIZE + row] * product[column];
            assert_near(sum, cos(row), 1e-12);
        }
        ck_assert_mem_eq((void *)inverse, (void *)threaded, ENTRIES * sizeof *inverse);
        free(threaded);
        free(inverse);
    }
}
END_TEST

START_TEST(a_bad_pivot_in_the_last_panel_is_named)
{
    enum { BAD_ROW = SIZE - 2 };
    cpu_state state = {.threads = 2, .instruction_set = cpu_instruction_set()};
    double *matrix = make_matrix();
    matrix[BAD_ROW * SIZE + BAD_ROW] = 0;
    ck_assert_int_eq(cpu_factor(&state, SIZE, matrix), BAD_ROW);
    free(matrix);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("cpu_cholesky");
    TCase *cholesky = tcase_create("cholesky");
    tcase_add_test(cholesky, the_inverse_undoes_the_matrix_with_the_same_bits_on_three_threads);
    tcase_add_test(cholesky, a_bad_pivot_in_the_last_panel_is_named);
    suite_add_tcase(suite, cholesky);
    return suite;
}
