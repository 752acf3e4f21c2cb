/* Bounding boxes of blocks, and a tree of them in which a block finds those near it. */
#ifndef LEYDEN_CPU_BLOCK_BOUNDS_H
#define LEYDEN_CPU_BLOCK_BOUNDS_H

#include "cpu/variant.h"
#include "physics/bounds.h"
#include "physics/slots.h"

#include <float.h>

/* Searches expand (a - b)^2 to a^2 + b^2 - 2 a b, which halves their work and loses digits. They
 * allow for that by this share of their squared radius, and of a^2 or b^2. */
#define ROUNDING_SLACK ((real)(64 * FLT_EPSILON))

/* One image of each atom of a block, as an offset from the centre of those images. */
typedef struct block_shape {
    _Alignas(CACHE_LINE) real x[BLOCK_SIZE];
    real y[BLOCK_SIZE], z[BLOCK_SIZE];
    real half_squared_offset[BLOCK_SIZE];
    real3 centre, half;
} block_shape;

void VARIANT(shape_block)(const real_box *box, const real4 *points, block_shape *shape);

enum { FAN_OUT = SEGMENT_SIZE / BLOCK_SIZE, MAX_LEVELS = 8 };

/* The bounds of FAN_OUT consecutive blocks, or of as many nodes of the level below. */
typedef struct bounds_node {
    _Alignas(CACHE_LINE) real centre[3][FAN_OUT];
    real half[3][FAN_OUT];
} bounds_node;

typedef struct bounds_tree {
    int num_blocks, num_levels;
    block_shape *shapes;
    bounds_node *levels[MAX_LEVELS]; /* from the blocks' up to a single node */
} bounds_tree;

/* False, and a failure of the state, without memory. The tree must be released either way. */
bool VARIANT(allocate_tree)(cpu_state *state, bounds_tree *tree, int num_blocks);
void VARIANT(release_tree)(bounds_tree *tree);

/* Bounds the blocks that are held, keeps their points as the listed ones, and marks the collapsed
 * ones in atoms->movement. */
void VARIANT(bound_blocks)(const cpu_state *state, const bounds_tree *tree,
                           const atom_arrays *atoms, const real_box *box);

/* Writes those of a row's columns that may be within `radius` of it, ascending; returns how many.
 */
int VARIANT(find_blocks)(const bounds_tree *tree, const real_box *box, row_columns columns,
                         real radius, int *blocks);

#endif
