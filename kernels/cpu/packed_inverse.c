/* The product of the packed inverse with the right-hand side, which reads each tile once. */
#include "cpu/accumulate.h"
#include "cpu/variant.h"
#include "physics/slots.h"

#include <string.h>

enum { ROWS_AT_ONCE = 4, WIDTH = 2 << LEYDEN_INSTRUCTION_SET /* doubles in a vector */ };

typedef double doubles __attribute__((vector_size(WIDTH * sizeof(double)), may_alias));

/* The tile times `right`, and its transpose times `left`. Sums are in double precision, because
 * their terms cancel and memory bounds the speed of a large matrix anyway. */
static void multiply_tile(const float *restrict tile, const double *restrict left,
                          const doubles *restrict right, double *restrict row_sums,
                          doubles *restrict column_sums)
{
    memset(column_sums, 0, INVERSE_TILE * sizeof(double));
    for (int64_t row = 0; row < INVERSE_TILE; row += ROWS_AT_ONCE) {
        doubles sums[ROWS_AT_ONCE] = {{0}};
        for (int64_t part = 0; part < INVERSE_TILE / WIDTH; part++) {
            doubles sum = column_sums[part];
            UNROLLED
            for (int k = 0; k < ROWS_AT_ONCE; k++) {
                const float *source = tile + (row + k) * INVERSE_TILE + part * WIDTH;
                doubles entries;
                UNROLLED
                for (int j = 0; j < WIDTH; j++)
                    entries[j] = source[j];
                sums[k] += entries * right[part];
                sum += entries * left[row + k];
            }
            column_sums[part] = sum;
            /* The processor does not see one stream in four short ones. */
            __builtin_prefetch(tile + (row + ROWS_AT_ONCE) * INVERSE_TILE +
                               part * WIDTH * ROWS_AT_ONCE);
        }
        UNROLLED
        for (int k = 0; k < ROWS_AT_ONCE; k++) {
            double sum = 0;
            for (int j = 0; j < WIDTH; j++)
                sum += sums[k][j];
            row_sums[row + k] = sum;
        }
    }
}

static void add_charges(const atom_arrays *atoms, const double *charges, uint64_t *sums)
{
    for (int i = 0; i < INVERSE_TILE; i++)
        sums[i] += solution_term(atoms, charges[i]);
}

/* A thread owns a range of tiles and a solution of its own, then a range of rows in all those. */
void VARIANT(apply_inverse)(void *opaque, const atom_arrays *atoms, const float *tiles,
                            index_range range, const electrode_equations *equations)
{
    cpu_state *state = opaque;
    const int size = atoms->num_electrode_atoms, tile_rows = pieces_of(size, INVERSE_TILE);
    const size_t padded = (size_t)tile_rows * INVERSE_TILE;
    const int count = range.end - range.begin;
    double *vector =
        cpu_scratch(state, padded * (sizeof(double) + (size_t)state->threads * sizeof(uint64_t)));
    if (!vector)
        return;
    uint64_t *solutions = (void *)(vector + padded), total = 0;
    for (size_t row = 0; row < padded; row++)
        vector[row] = row < (size_t)size ? equations->right_hand_side[row] : 0;

#pragma omp parallel num_threads(state->threads) if (count > 1) reduction(+ : total)
    {
        const size_t team = (size_t)omp_get_num_threads();
        uint64_t *own = solutions + (size_t)omp_get_thread_num() * padded;
        memset(own, 0, padded * sizeof *own);
#pragma omp for schedule(static)
        for (int64_t index = range.begin; index < range.end; index++) {
            const int64_t tile_row = row_of_tile(index), top = tile_row * INVERSE_TILE;
            const int64_t left = (index - first_tile_of_row(tile_row)) * INVERSE_TILE;
            _Alignas(CACHE_LINE) double row_sums[INVERSE_TILE], column_sums[INVERSE_TILE];
            multiply_tile(tiles + (index - range.begin) * INVERSE_TILE * INVERSE_TILE, vector + top,
                          (const doubles *)(vector + left), row_sums, (doubles *)column_sums);
            add_charges(atoms, row_sums, own + top);
            if (left != top)
                add_charges(atoms, column_sums, own + left);
        }
#pragma omp for schedule(static) nowait
        for (int row = 0; row < size; row++) {
            uint64_t sum = 0;
            for (size_t thread = 0; thread < team; thread++)
                sum += solutions[thread * padded + (size_t)row];
            ((uint64_t *)equations->solution)[row] += sum;
            total += sum;
        }
    }
    ((uint64_t *)equations->solution)[size] += total;
}
