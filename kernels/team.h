/* The workers of a context, as a backend sees them when it shares out an operation. */
#ifndef LEYDEN_TEAM_H
#define LEYDEN_TEAM_H

#include "arrays.h"

/* All but the last work in place. Sums are of integers, so they have the same bits in any order; so
 * has a double to which the other ranks add zeros. */
typedef enum collective_kind {
    SUM_AT_ALL,
    BROADCAST,
    GATHER_AT_ALL, /* rank r gives receives[r] of the data */
    EXCHANGE /* rank r gets sends[r] of the data, and fills at most receives[r] of `received` */
} collective_kind;

typedef struct word_range {
    int64_t begin, count;
} word_range;

/* On device memory, in the order of the work in the stream in use. */
typedef struct collective {
    collective_kind kind;
    void *data;
    int64_t count;    /* of words; all of a gather's, and unused in an exchange */
    size_t word_size; /* 4 or 8 */
    int root;
    const word_range *sends, *receives; /* by rank; a rank exchanges nothing with itself */
    void *received;
    bool may_fall_short; /* some messages of an exchange may not fill their room */
} collective;

typedef struct worker_team {
    int rank, size;
    index_range grid_ranks; /* one, a few or all; only these call PME's operations */
    int grid_layers;        /* of the slots' path, if those ranks have pencils; else 0 */
    bool shares_solve;
    /* Every rank must make the same calls. The queue keeps a failure for its next wait. */
    void (*communicate)(void *queue, const collective *what);
    void *queue;
} worker_team;

/* Where a rank has PME's spectrum, in lines along c without padding. Both arrays are laid out as
 * the messages between them are, so the stages of a convolution need no copies. */
typedef struct spectrum_parts {
    index_range planes; /* that the rank transforms; they count modulo the size */
    index_range ranks;  /* each has an even share of the sheets */
    int own_rank;
    int further;     /* planes at the start of the rank's sheets that come again at their end */
    void *of_planes; /* the lines of `planes` in others' sheets: by rank, by plane and by sheet */
    void *of_sheets; /* all lines of its own sheets: by plane and by sheet */
} spectrum_parts;

/* Whole lines of PME's grid, along c. Both ranges count modulo the size. */
typedef struct grid_patch {
    index_range planes, rows; /* along a and b */
} grid_patch;

enum { MOST_PATCHES = 16 };

/* A copy of some patches to or from messages, which hold each by plane and then by row. */
typedef struct line_copy {
    grid_patch patches[MOST_PATCHES]; /* none is empty */
    int64_t starts[MOST_PATCHES];     /* in the messages, in reals */
    int count;
    bool is_of_potentials; /* else of charges */
    bool packs;            /* into the messages */
} line_copy;

/* A GPU must size a message before it knows what goes into it. Both ends learn afterwards how many
 * forces it had to hold, so they can agree on its next room without a word. */
typedef struct route_room {
    int64_t room, needed;
} route_room;

/* A rank needs the forces on the atoms that it is host to, and on their virtual sites. */
typedef struct force_routes {
    const int *starts; /* in CPU memory: by rank and one more, the running count of those */
    int *device_starts;
    int *owner_of;     /* by id; a site counts as its first parent */
    int *counters;     /* by rank; zero between operations */
    route_room *rooms; /* pinned: for the message to each rank, then for that from each */
    int64_t *sent, *received;
} force_routes;

/* A message is the sender's tally, a count, the motion that it has seen, and for each force that is
 * not zero its slot and its three components. */
enum {
    ROUTE_WORDS = 4,
    TALLY_WORDS = sizeof(tally) / sizeof(int64_t),
    MOTION_WORDS = (sizeof(motion) + sizeof(int64_t) - 1) / sizeof(int64_t),
    /* Rounded up, so that records are aligned. */
    ROUTE_HEADER = (TALLY_WORDS + MOTION_WORDS + ROUTE_WORDS) / ROUTE_WORDS * ROUTE_WORDS
};

#endif
