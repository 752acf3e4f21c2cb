/* The product of two panels, which is nearly all the work of factoring and inverting a matrix. It
 * is not left to BLAS, because a system's default one may be twenty times slower than its best. */
#ifndef LEYDEN_CPU_PANEL_PRODUCT_H
#define LEYDEN_CPU_PANEL_PRODUCT_H

#include <stdint.h>

enum {
    PANEL = 256, /* the most rows and columns of a product */
    /* Doubles that a product needs for copies of its factors. */
    PRODUCT_WORKSPACE = 2 * PANEL * PANEL
};

/* A part of a column-major matrix. */
typedef struct panel {
    double *first;
    int64_t stride;
} panel;

/* target += scale * left * right^T, where left and right have `depth` columns. */
typedef struct panel_product {
    int height, width, depth;
    double scale;
    panel left, right, target;
} panel_product;

/* One for each instruction set. The workspace starts at a cache line. */
typedef void panel_multiplier(const panel_product *product, double *workspace);
panel_multiplier cpu_add_product_mixed_0, cpu_add_product_mixed_1, cpu_add_product_mixed_2;

#endif
