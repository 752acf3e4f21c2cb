/* The inverse of the electrode matrix as mixed precision applies it. Pointers are to device memory.
 *
 * The rows are grouped into patches of INVERSE_TILE. Two patches that are near each other have a
 * dense tile. The others act through a few orthonormal modes of each patch, whose amplitudes are
 * coupled by tiles too. So the tiles multiply one extended vector: an entry for each place in a
 * patch, then one for each mode, and zeros up to a whole tile. docs/theory.md has the formulas.
 *
 * Without modes the inverse is dense: entry i is row i, and all tiles are kept. */
#ifndef LEYDEN_INVERSE_H
#define LEYDEN_INVERSE_H

#include "arrays.h"

enum {
    TILE_ELEMENTS = INVERSE_TILE * INVERSE_TILE,
    MOST_MODES = 48, /* of one patch */
    NUM_PROBES = 64  /* vectors that the set-up multiplies at once; at least MOST_MODES */
};

/* The tile rows that so many entries take. */
static inline int count_stretches(int entries)
{
    return (entries + INVERSE_TILE - 1) / INVERSE_TILE;
}

/* In units of INVERSE_TILE entries, with column <= row. */
typedef struct tile_place {
    int row, column;
} tile_place;

typedef struct inverse_layout {
    int num_patches, num_modes, num_tiles;
    int *rows;          /* by place in a patch; -1 for padding */
    int *first_modes;   /* num_patches + 1 offsets into the next */
    float *modes;       /* [mode][INVERSE_TILE] */
    tile_place *places; /* by tile */
} inverse_layout;

/* What a unit of one entry adds to the charge of an electrode. */
typedef struct entry_charge {
    double charge;
    int electrode;
} entry_charge;

typedef struct inverse_arrays {
    inverse_layout layout;
    int length; /* of the extended vector */
    entry_charge *entry_charges;
    double *vector;    /* the right-hand side, and as many idle words as the next has more */
    int64_t *solution; /* in fixed point, followed by the charge of each constraint */
} inverse_arrays;

typedef struct __attribute__((aligned(16))) probe_values {
    float of[NUM_PROBES];
} probe_values;

/* physics/compression.h says what each step does. */
typedef enum compression_step {
    MEASURE_TILES,
    PROBE_FAR_FIELD,
    MULTIPLY_MODES,
    FILL_TILES
} compression_step;

typedef struct compression_arrays {
    const float *dense; /* as pack_inverse() writes it */
    inverse_layout layout;
    double *squared_norms;      /* by pair of patches, numbered like tiles */
    const bool *is_near;        /* likewise */
    const probe_values *probes; /* by place: the vectors to multiply, or the patch's modes */
    int probed_patch;
    double *answers;         /* [place][NUM_PROBES] */
    const int *mode_patches; /* by mode */
    float *mode_answers;     /* [mode][place] */
    float *tiles;
} compression_arrays;

#endif
