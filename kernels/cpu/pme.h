/* The grids of particle-mesh Ewald, and the splines that spreading and gathering share. */
#ifndef LEYDEN_CPU_PME_H
#define LEYDEN_CPU_PME_H

#include "cpu/variant.h"
#include "physics/grid_parts.h"
#include "physics/splines.h"

#include <fftw3.h>

#if LEYDEN_DOUBLE_PAIRS
#define FFTW(name) fftw_##name
#else
#define FFTW(name) fftwf_##name
#endif

/* Runs a statement in which ORDER is a constant that equals `order`. */
#define WITH_CONSTANT_ORDER(order, statement)                                                      \
    do {                                                                                           \
        if ((order) == 4) {                                                                        \
            enum { ORDER = 4 };                                                                    \
            statement;                                                                             \
        } else if ((order) == 5) {                                                                 \
            enum { ORDER = 5 };                                                                    \
            statement;                                                                             \
        } else {                                                                                   \
            enum { ORDER = 6 };                                                                    \
            statement;                                                                             \
        }                                                                                          \
    } while (0)
_Static_assert(MIN_SPLINE_ORDER == 4 && MAX_SPLINE_ORDER == 6, "each order needs its case");

/* An atom meets a line of the grid, along c, in one vector of WINDOW points. So lines go on for at
 * least that many points past their end, which stand for their first ones. */
enum { WINDOW = 8 };
typedef real window __attribute__((vector_size(WINDOW * sizeof(real)), aligned(sizeof(real))));

/* An atom's place on the grid. */
typedef struct placed_charge {
    int first[3];
    real fraction[3], charge;
} placed_charge;

enum { FORWARD_C, FORWARD_B, FORWARD_A, BACKWARD_A, BACKWARD_B, BACKWARD_C, NUM_PLANS };

typedef struct pme_state {
    pme_grid grid;
    const worker_team *team;
    grid_map map;
    double_box box;
    ewald_splitting splitting;

    /* Distances between lines and between planes, in real numbers and in the scratch's complex
     * ones. */
    int64_t line, plane, spectrum_line, spectrum_plane;
    int64_t sheet_line; /* the kept waves, and some padding */
    real *charges;      /* of the electrolyte */
    real *potentials;   /* or before a convolution, the charges with or of the electrodes */
    bool has_electrode_charges;
    real *influence;        /* [b][a][sheet_line] */
    double *deconvolutions; /* of the three axes, one after another */
    FFTW(complex) * sheets; /* scratch, by thread */
    FFTW(plan) plans[NUM_PLANS];

    placed_charge *placed, *binned; /* by slot, and by the first plane that they touch */
    int *bin_counts;                /* [thread][bin_stride] */
    int *bin_starts;                /* size[0] + 1 */
    int64_t bin_stride;
} pme_state;

static inline grid_patch own_pencil(const pme_state *pme)
{
    return pencil_of_rank(pme->team, &pme->grid, pme->team->rank);
}

/* The first plane or row of each of a block's points, and their fractions along a or b. Each is
 * compiled once, so that it rounds alike for all callers. */
void VARIANT(place_on_planes)(const grid_map *map, const real4 *points, int *planes,
                              real *fractions);
void VARIANT(place_on_rows)(const grid_map *map, const real4 *points, int *rows, real *fractions);

/* A bit for each of a block's points whose first line is in a patch. */
uint32_t VARIANT(points_on_patch)(const pme_state *pme, const real4 *points, grid_patch patch);

/* Repeats the start of a line of potentials past its end. */
static inline void continue_line(const pme_state *pme, real *line)
{
    for (int k = 0; k < pme->grid.order - 1; k++)
        line[pme->grid.size[2] + k] = line[k];
}

/* The inverse transform of the influence function, as a dense grid in place of the charges. NULL is
 * a failure of the state. */
const real *VARIANT(green_function)(cpu_state *state);

enum { BATCH = 32 }; /* atoms whose splines are computed side by side */

typedef struct spline_batch {
    _Alignas(CACHE_LINE) real fractions[3][BATCH];
    real weights[3][MAX_SPLINE_ORDER][BATCH], slopes[3][MAX_SPLINE_ORDER][BATCH];
} spline_batch;

_Static_assert((int)BATCH == (int)BLOCK_SIZE, "a batch is placed as a block is");

/* Fills the fractions, and each atom's first points. */
SPECIALISED void place_batch(const grid_map *map, const real4 *points, int first[3][BATCH],
                             spline_batch *batch)
{
    VARIANT(place_on_planes)(map, points, first[0], batch->fractions[0]);
    VARIANT(place_on_rows)(map, points, first[1], batch->fractions[1]);
    for (int atom = 0; atom < BATCH; atom++) {
        const grid_place place = place_on_grid(map, points[atom], 2);
        first[2][atom] = place.first;
        batch->fractions[2][atom] = place.fraction;
    }
}

SPECIALISED void compute_splines(spline_batch *batch, int order, bool with_slopes)
{
    for (int axis = 0; axis < 3; axis++) {
        for (int atom = 0; atom < BATCH; atom++) {
            real weights[MAX_SPLINE_ORDER], slopes[MAX_SPLINE_ORDER];
            spline_weights(order, batch->fractions[axis][atom], weights, slopes);
            UNROLLED
            for (int k = 0; k < order; k++) {
                batch->weights[axis][k][atom] = weights[k];
                if (with_slopes)
                    batch->slopes[axis][k][atom] = slopes[k];
            }
        }
    }
}

/* Where `order` consecutive lines or planes start, given their distance and their number. */
SPECIALISED void wrapped_offsets(int order, int first, int size, int64_t stride, int64_t *offsets)
{
    UNROLLED
    for (int k = 0; k < order; k++)
        offsets[k] = (first + k < size ? first + k : first + k - size) * stride;
}

#endif
