/* The compression of the inverse, and its product with the extended vector. */
#include "cpu/accumulate.h"
#include "cpu/variant.h"
#include "physics/compression.h"

#include <string.h>

/* A thread takes as many items at a time as a patch has places. */
void VARIANT(compress_inverse)(void *opaque, const compression_arrays *work, compression_step step)
{
    const cpu_state *state = opaque;
    const int64_t count = count_compression_items(&work->layout, step);
#pragma omp parallel for num_threads(state->threads) schedule(dynamic, INVERSE_TILE)
    for (int64_t item = 0; item < count; item++)
        compress_item(work, step, item);
}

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

/* Adds to one tile's stretch of a solution, and to the constraints' charges after its end. */
static void add_charges(const atom_arrays *atoms, const inverse_arrays *inverse, int first,
                        const double *amounts, uint64_t *solution)
{
    for (int i = 0; i < INVERSE_TILE; i++) {
        const entry_charge unit = inverse->entry_charges[first + i];
        const int constraint = atoms->electrodes[unit.electrode].constraint;
        solution[first + i] += solution_term(atoms, amounts[i]);
        if (constraint >= 0 && fabs(amounts[i]) < SOLUTION_LIMIT)
            solution[inverse->length + constraint] +=
                (uint64_t)to_fixed(unit.charge * amounts[i], SOLUTION_SCALE);
    }
}

/* A thread owns a range of tiles and a solution of its own, then a range of words in all those. */
void VARIANT(apply_inverse)(void *opaque, const atom_arrays *atoms,
                            const electrode_equations *equations, const inverse_arrays *inverse,
                            const float *tiles, index_range range)
{
    cpu_state *state = opaque;
    const size_t words = (size_t)inverse->length + (size_t)equations->num_constraints;
    const size_t stride = words + CACHE_LINE / sizeof(uint64_t);
    uint64_t *solutions = cpu_scratch(state, stride * (size_t)state->threads * sizeof *solutions);
    if (!solutions)
        return;

#pragma omp parallel num_threads(state->threads) if (range.end - range.begin > 1)
    {
        const size_t team = (size_t)omp_get_num_threads();
        uint64_t *own = solutions + (size_t)omp_get_thread_num() * stride;
        memset(own, 0, words * sizeof *own);
#pragma omp for schedule(static)
        for (int64_t index = range.begin; index < range.end; index++) {
            const int top = inverse->layout.places[index].row * INVERSE_TILE;
            const int left = inverse->layout.places[index].column * INVERSE_TILE;
            _Alignas(CACHE_LINE) double row_sums[INVERSE_TILE], column_sums[INVERSE_TILE];
            multiply_tile(tiles + (index - range.begin) * TILE_ELEMENTS, inverse->vector + top,
                          (const doubles *)(inverse->vector + left), row_sums,
                          (doubles *)column_sums);
            add_charges(atoms, inverse, top, row_sums, own);
            if (left != top)
                add_charges(atoms, inverse, left, column_sums, own);
        }
#pragma omp for schedule(static) nowait
        for (size_t word = 0; word < words; word++)
            for (size_t thread = 0; thread < team; thread++)
                ((uint64_t *)inverse->solution)[word] += solutions[thread * stride + word];
    }
}
