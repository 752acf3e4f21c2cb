/* What a backend does for engine/exchange: it moves positions and results between hosts and
 * workers. */
#ifndef LEYDEN_OPERATIONS_EXCHANGE_H
#define LEYDEN_OPERATIONS_EXCHANGE_H

#include "operations/forces.h"
#include "team.h"

/* The atoms that can touch a patch of the PME grid, by their fractional coordinates along a and b.
 * A range may start below 0 or end beyond 1, and is empty if its ends are equal. */
typedef struct patch_reach {
    double low[2], high[2];
} patch_reach;

/* A rank needs all atoms that touch its pencil, and the electrode atoms that touch its planes. */
typedef struct grid_reach {
    patch_reach pencil, planes;
    double gradients[2][3]; /* of those coordinates */
} grid_reach;

/* The steps that plan a halo, each with what it counts. physics/halo.h says what they do. */
typedef enum halo_step {
    MARK_OWN_BLOCKS,  /* blocks */
    PICK_EXCEPTIONS,  /* entries of `pairs` */
    MARK_ATOMS,       /* entries of `ids` */
    MARK_GRID_BLOCKS, /* blocks */
    MARK_NEIGHBOURS,  /* count_segment_pairs() of a set's rows */
    MARK_GRID_ATOMS,  /* slots */
    MARK_HOSTED,      /* entries of `ids` */
    MARK_PARENTS,     /* slots */
    REQUEST_ATOMS,    /* likewise */
    LIST_PIECES       /* all pieces of a set */
} halo_step;

typedef struct halo_job {
    halo_step step;
    atom_set set;
    uint32_t *marks,
        *grid_marks; /* by block, a bit for each slot; the latter's may touch the grid */
    const uint32_t *wide_marks, *wide_grid_marks; /* those of the wide halo */
    int *counters; /* by host rank, or the one of the exceptions or of the pieces */

    double_box box;
    const slot_bounds *bounds; /* of the sorted points */
    tile_slice slice;
    double radius;              /* of the neighbour list */
    double list_travel, travel; /* the most that atoms leave those bounds: at a list build; ever */
    grid_reach grid;

    const exception_pair *pairs;
    exception_pair *picked;
    const int *ids;
    int id_stride;

    int rank, num_ranks, num_host_atoms;
    const int *starts, *location_of; /* as in an `ownership` */
    int *place_of;                   /* by id: where the position will arrive */
    int *wanted;                     /* by that place: the atom's location */
} halo_job;

/* Each segment that has some of the rows, with each of all segments. */
static inline int64_t count_segment_pairs(const atom_arrays *atoms, index_range rows)
{
    const int own = (rows.end + SEGMENT_BLOCKS - 1) / SEGMENT_BLOCKS - rows.begin / SEGMENT_BLOCKS;
    const int64_t all = count_segments(atoms);
    return rows.begin < rows.end ? own * all : 0;
}

/* A host's positions on their way to their locations among all, as dense doubles, and some
 * locations' positions on their way into messages. */
typedef struct position_packing {
    position_source source;
    int count, first_location; /* of the source's atoms; there may be none */
    double *all;
    const int *asked;
    int64_t num_asked;
    double *sent;
} position_packing;

typedef enum word_way { PACK_WORDS, UNPACK_WORDS, ADD_WORDS } word_way;

/* Between some words of an array and a message. Only words that are added may come twice. */
typedef struct word_copy {
    word_way way;
    int count;
    const int *indices;
    int64_t *array, *message;
} word_copy;

typedef struct exchange_operations {
    /* Runs plan_halo_item() on `count` items. */
    void (*plan_halo)(void *state, const atom_arrays *atoms, const halo_job *job, int64_t count);
    /* Sets the bit of each atom that the neighbour list of the slice holds. */
    void (*mark_listed_atoms)(void *state, const tile_pass *pass, uint32_t *marks);
    /* Runs pack_position() on each of the source's atoms, and on each that is asked for. */
    void (*pack_positions)(void *state, const position_packing *packing);
    void (*copy_words)(void *state, const word_copy *copy);
    /* Collective. Sums the tally and combines the motion on all ranks, and with `with_forces` sums
     * each force where it is needed. */
    void (*route_forces)(void *state, const atom_arrays *atoms, const force_routes *routes,
                         bool with_forces);
    /* Runs drop_foreign_atom() on each slot. */
    void (*drop_foreign_atoms)(void *state, const atom_arrays *atoms, const force_routes *routes);
    /* Given magnitudes that are summed over ranks: sets totals->overflows if any slot is out of
     * headroom, and clears totals->largest_magnitude. */
    void (*check_headroom)(void *state, const atom_arrays *atoms);
    /* Runs deliver_atom() on each atom of `results`, which may be NULL, if results_are_sound().
     * Then, given pinned memory for a report, moves totals and movement there and zeroes them. */
    void (*deliver)(void *state, const atom_arrays *atoms, const delivery *results,
                    evaluation_report *report);
} exchange_operations;

static inline int components_of(delivered_quantity quantity)
{
    if (quantity == DELIVER_ATOM_VIRIALS)
        return NUM_VIRIAL_COMPONENTS;
    return quantity == DELIVER_FORCES || quantity == DELIVER_POSITIONS ? 3 : 1;
}

#endif
