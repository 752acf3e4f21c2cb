/* Builds and searches the tree of bounding boxes. */
#include "cpu/block_bounds.h"

#include <string.h>

/* Moves the middle of a block's offsets along one axis into the centre; returns the half side. */
static inline real centre_axis(real *offsets, real *centre)
{
    real low = offsets[0], high = offsets[0];
#pragma omp simd reduction(min : low) reduction(max : high)
    for (int i = 0; i < BLOCK_SIZE; i++) {
        low = real_min(low, offsets[i]);
        high = real_max(high, offsets[i]);
    }
    /* On a multiple of 2^-10 nm, the centre and most offsets from it are exact. */
    const real middle = real_rint((low + high) * 512) / 1024;
    for (int i = 0; i < BLOCK_SIZE; i++)
        offsets[i] -= middle;
    *centre += middle;
    return real_max(high - middle, middle - low);
}

void VARIANT(shape_block)(const real_box *box, const real4 *points, block_shape *restrict shape)
{
    const real_box cell = *box;
    const real4 anchor = {real_rint(points[0].x * 1024) / 1024,
                          real_rint(points[0].y * 1024) / 1024,
                          real_rint(points[0].z * 1024) / 1024, 0};
    for (int i = 0; i < BLOCK_SIZE; i++) {
        const real3 d = nearest_image(&cell, separation(points[i], anchor));
        shape->x[i] = d.x;
        shape->y[i] = d.y;
        shape->z[i] = d.z;
    }
    shape->centre = (real3){anchor.x, anchor.y, anchor.z};
    shape->half.x = centre_axis(shape->x, &shape->centre.x);
    shape->half.y = centre_axis(shape->y, &shape->centre.y);
    shape->half.z = centre_axis(shape->z, &shape->centre.z);
    for (int i = 0; i < BLOCK_SIZE; i++)
        shape->half_squared_offset[i] =
            squared_norm((real3){shape->x[i], shape->y[i], shape->z[i]}) / 2;
}

bool VARIANT(allocate_tree)(cpu_state *state, bounds_tree *tree, int num_blocks)
{
    const char *purpose = "the bounds of blocks";
    tree->num_blocks = num_blocks;
    tree->shapes = cpu_require(state, (size_t)num_blocks * sizeof(block_shape), purpose);
    bool complete = tree->shapes != NULL;
    int nodes = num_blocks;
    do {
        nodes = pieces_of(nodes, FAN_OUT);
        bounds_node *level = cpu_require(state, (size_t)nodes * sizeof *level, purpose);
        tree->levels[tree->num_levels++] = level;
        complete = complete && level;
    } while (nodes > 1);
    return complete;
}

void VARIANT(release_tree)(bounds_tree *tree)
{
    while (tree->num_levels > 0)
        cpu_free(tree->levels[--tree->num_levels]);
    cpu_free(tree->shapes);
    tree->shapes = NULL;
}

static void store_bounds(bounds_node *level, int index, real3 centre, real3 half)
{
    const real centres[3] = {centre.x, centre.y, centre.z}, halves[3] = {half.x, half.y, half.z};
    for (int axis = 0; axis < 3; axis++) {
        level[index / FAN_OUT].centre[axis][index % FAN_OUT] = centres[axis];
        level[index / FAN_OUT].half[axis][index % FAN_OUT] = halves[axis];
    }
}

static inline real3 offset_of_child(const bounds_node *node, int child, real3 origin)
{
    const real3 d = {node->centre[0][child] - origin.x, node->centre[1][child] - origin.y,
                     node->centre[2][child] - origin.z};
    return d;
}

/* Bounds one image of each of a node's children, as entry `index` of the level above. */
static void bound_node(const real_box *box, const bounds_node *node, int children,
                       bounds_node *above, int index)
{
    const real3 first = {node->centre[0][0], node->centre[1][0], node->centre[2][0]};
    real low[3] = {0, 0, 0}, high[3] = {0, 0, 0};
    for (int child = 0; child < children; child++) {
        const real3 d = nearest_image(box, offset_of_child(node, child, first));
        const real offset[3] = {d.x, d.y, d.z};
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = real_min(low[axis], offset[axis] - node->half[axis][child]);
            high[axis] = real_max(high[axis], offset[axis] + node->half[axis][child]);
        }
    }
    const real3 half = {(high[0] - low[0]) / 2, (high[1] - low[1]) / 2, (high[2] - low[2]) / 2};
    const real3 centre = {first.x + (low[0] + half.x), first.y + (low[1] + half.y),
                          first.z + (low[2] + half.z)};
    const real slack = (real)ENCLOSURE_SLACK;
    store_bounds(above, index, centre, (real3){half.x + slack, half.y + slack, half.z + slack});
}

static bool is_collapsed(const block_shape *shape)
{
    const real *const offsets[3] = {shape->x, shape->y, shape->z};
    for (int axis = 0; axis < 3; axis++) {
        real low = offsets[axis][0], high = low;
        for (int i = 1; i < BLOCK_SIZE; i++) {
            low = real_min(low, offsets[axis][i]);
            high = real_max(high, offsets[axis][i]);
            if (high - low >= (real)(2 * COLLAPSED_EXTENT))
                return false;
        }
    }
    return true;
}

/* A thread owns a range of blocks. The levels above them are too small to share. */
void VARIANT(bound_blocks)(const cpu_state *state, const bounds_tree *tree,
                           const atom_arrays *atoms, const real_box *box)
{
    const bool many = atoms->num_slots > FEW_ITEMS;
    int collapsed = 0;
#pragma omp parallel for num_threads(state->threads) if (many) reduction(max : collapsed)
    for (int block = 0; block < tree->num_blocks; block++) {
        const int first = block * BLOCK_SIZE;
        block_shape *shape = &tree->shapes[block];
        const real4 *points = (const real4 *)atoms->points + first;
        if (!holds_block(atoms, block)) {
            const real absent = (real)ABSENT_EXTENT;
            store_bounds(tree->levels[0], block, (real3){points->x, points->y, points->z},
                         (real3){absent, absent, absent});
            continue;
        }
        memcpy((real4 *)atoms->listed_points + first, points, BLOCK_SIZE * sizeof *points);
        VARIANT(shape_block)(box, points, shape);
        store_bounds(tree->levels[0], block, shape->centre, shape->half);
        if (!is_padding(atoms, first + BLOCK_SIZE - 1) && is_collapsed(shape))
            collapsed = greater(collapsed, atoms->num_atoms - atoms->atom_of[first]);
    }
    if (collapsed > 0) {
        atoms->movement->collapsed_atom = greater(atoms->movement->collapsed_atom, collapsed);
        atoms->movement->stale = 1;
    }
    for (int level = 0, entries = tree->num_blocks; level + 1 < tree->num_levels; level++) {
        const int nodes = pieces_of(entries, FAN_OUT);
        for (int node = 0; node < nodes; node++)
            bound_node(box, &tree->levels[level][node], lesser(FAN_OUT, entries - node * FAN_OUT),
                       tree->levels[level + 1], node);
        entries = nodes;
    }
}

/* A bit for each child that may be within the radius of a block. */
static uint32_t children_in_reach(const bounds_node *node, real_box box, const block_shape *shape,
                                  real radius)
{
    uint32_t children = 0;
    for (int child = 0; child < FAN_OUT; child++) {
        const real3 half = {node->half[0][child] + shape->half.x,
                            node->half[1][child] + shape->half.y,
                            node->half[2][child] + shape->half.z};
        const real3 d = offset_of_child(node, child, shape->centre);
        children |= (uint32_t)may_be_within(&box, d, half, radius) << child;
    }
    return children;
}

/* Depth first. At each level, `pending` holds the children of `node` that are yet to be opened. */
int VARIANT(find_blocks)(const bounds_tree *tree, const real_box *box, row_columns columns,
                         real radius, int *blocks)
{
    const block_shape *shape = &tree->shapes[columns.row];
    int widths[MAX_LEVELS] = {1}, node[MAX_LEVELS] = {0}, count = 0;
    uint32_t pending[MAX_LEVELS] = {0};
    for (int level = 1; level < tree->num_levels; level++)
        widths[level] = widths[level - 1] * FAN_OUT;
    int level = tree->num_levels - 1;
    pending[level] = children_in_reach(tree->levels[level], *box, shape, radius);
    while (level < tree->num_levels) {
        if (pending[level] == 0) {
            level++;
            continue;
        }
        const int entry = node[level] * FAN_OUT + __builtin_ctz(pending[level]);
        pending[level] &= pending[level] - 1;
        if (!lists_any(columns, entry * widths[level], widths[level]))
            continue;
        if (level == 0) {
            blocks[count++] = entry;
        } else {
            node[--level] = entry;
            pending[level] = children_in_reach(&tree->levels[level][entry], *box, shape, radius);
        }
    }
    return count;
}
