/* Multiplies two panels. Both are copied into slivers that are read in order, and a patch of the
 * product stays in registers while a sliver of each goes by. */
#include "cpu/panel_product.h"
#include "cpu/variant.h"

#include <string.h>

enum {
    WIDTH = 2 << LEYDEN_INSTRUCTION_SET, /* doubles in a vector */
    /* A patch takes three quarters of the registers. */
    PATCH_VECTORS = LEYDEN_INSTRUCTION_SET == 2 ? 4 : 2,
    PATCH_HEIGHT = PATCH_VECTORS * WIDTH,
    PATCH_WIDTH = 6,
    BAND = PANEL / 2,    /* rows of the left panel whose copy stays in the second cache */
    PREFETCH_COLUMNS = 4 /* the processor does not foresee the jump to the next column */
};
_Static_assert(BAND % PATCH_HEIGHT == 0 &&
                   (BAND + PANEL + PATCH_WIDTH) * PANEL <= PRODUCT_WORKSPACE,
               "the copies must fit");

typedef double doubles
    __attribute__((vector_size(WIDTH * sizeof(double)), aligned(sizeof(double)), may_alias));

/* Each sliver is `thickness` rows, column after column. Zeros fill the last. */
SPECIALISED void copy_slivers(const double *restrict source, int64_t stride, int rows, int depth,
                              int thickness, double *restrict slivers)
{
    const int64_t whole = rows - rows % thickness;
    for (int64_t k = 0; k < depth; k++) {
        const double *column = source + k * stride;
        const double *ahead =
            k + PREFETCH_COLUMNS < depth ? column + PREFETCH_COLUMNS * stride : column;
        for (int64_t row = 0; row < rows; row += CACHE_LINE / sizeof(double))
            __builtin_prefetch(ahead + row);
        for (int64_t row = 0; row < whole; row += thickness)
            memcpy(slivers + row * depth + k * thickness, column + row,
                   (size_t)thickness * sizeof(double));
        for (int i = 0; whole < rows && i < thickness; i++)
            slivers[whole * depth + k * thickness + i] = whole + i < rows ? column[whole + i] : 0;
    }
}

static void add_patch(const doubles *restrict left, const double *restrict right, int depth,
                      double scale, panel target, int height, int width)
{
    doubles sums[PATCH_WIDTH][PATCH_VECTORS];
    UNROLLED
    for (int j = 0; j < PATCH_WIDTH; j++) {
        UNROLLED
        for (int i = 0; i < PATCH_VECTORS; i++) {
            sums[j][i] = (doubles){0};
            __builtin_prefetch(target.first + lesser(j, width - 1) * target.stride +
                               lesser(i * WIDTH + WIDTH, height) - 1);
        }
    }
    for (int64_t k = 0; k < depth; k++) {
        UNROLLED
        for (int j = 0; j < PATCH_WIDTH; j++) {
            UNROLLED
            for (int i = 0; i < PATCH_VECTORS; i++)
                sums[j][i] += left[k * PATCH_VECTORS + i] * right[k * PATCH_WIDTH + j];
        }
    }
    UNROLLED
    for (int j = 0; j < PATCH_WIDTH; j++) {
        UNROLLED
        for (int i = 0; i < PATCH_VECTORS; i++) {
            const int rows = j < width ? height - i * WIDTH : 0;
            const int64_t first = j * target.stride + (int64_t)i * WIDTH;
            const doubles terms = scale * sums[j][i];
            if (rows >= WIDTH)
                *(doubles *)(target.first + first) += terms;
            else
                for (int row = 0; row < rows; row++)
                    target.first[first + row] += terms[row];
        }
    }
}

void VARIANT(add_product)(const panel_product *product, double *workspace)
{
    const panel left = product->left, right = product->right, target = product->target;
    double *left_copy = workspace, *right_copy = workspace + (int64_t)BAND * PANEL;
    for (int k = 0; k < product->depth; k += PANEL) {
        const int depth = lesser(PANEL, product->depth - k);
        copy_slivers(right.first + k * right.stride, right.stride, product->width, depth,
                     PATCH_WIDTH, right_copy);
        for (int top = 0; top < product->height; top += BAND) {
            const int height = lesser(BAND, product->height - top);
            copy_slivers(left.first + k * left.stride + top, left.stride, height, depth,
                         PATCH_HEIGHT, left_copy);
            for (int j = 0; j < product->width; j += PATCH_WIDTH)
                for (int i = 0; i < height; i += PATCH_HEIGHT)
                    add_patch((const doubles *)(left_copy + (int64_t)i * depth),
                              right_copy + (int64_t)j * depth, depth, product->scale,
                              (panel){target.first + j * target.stride + top + i, target.stride},
                              height - i, product->width - j);
        }
    }
}
