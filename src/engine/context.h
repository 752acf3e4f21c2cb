/* A worker's context, which is a list of parts.
 *
 * Only the files of this folder see it. Each part in the folders below owns its struct: other code
 * may read that, and changes it through the part's functions. docs/architecture.md says what is
 * shared. */
#ifndef LEYDEN_ENGINE_CONTEXT_H
#define LEYDEN_ENGINE_CONTEXT_H

#include "engine/atoms/boundary.h"
#include "engine/exchange/halo.h"
#include "engine/plan.h"
#include "engine/profile/rehearsal.h"
#include "engine/worker.h"

/* The evaluation under way, or else the latest. */
typedef struct evaluation {
    evaluation_plan plan;
    bool is_under_way, has_results;
    bool has_positions; /* every worker has those of its halo, or of all atoms */
    atom_extent extent; /* which of them, and so what every load is of */
    bool runs_ahead;    /* the CPU waits for the load alone, if that finds nothing amiss */
    bool has_motion;    /* `moved` has been read */
    bool has_jumped;    /* the frame does not follow on from the one before */
    bool has_new_reference, has_new_boundary;
    motion moved; /* from the state that earlier evaluations left */
    tally totals;
} evaluation;

struct worker_context {
    work_queue queue;
    atom_system atoms;
    cell_boundary boundary;
    work_sharing sharing;
    host_exchange host;
    worker_halo halo;
    force_field forces;
    electrode_set electrodes;
    team_rehearsal rehearsal;

    evaluation current;
    int64_t repeats;         /* attempts at an evaluation beyond its first */
    int64_t atoms_loaded;    /* in all evaluations that succeeded; an atom counts once in each */
    uint64_t model_identity; /* which a checkpoint must match */
    leyden_status lasting_failure; /* after which the context can only be destroyed */
};

/* The events that put something out of date. */
typedef enum invalidation_cause {
    EVALUATION_BEGAN,
    EVALUATION_FAILED,
    BUFFERS_CHANGED, /* an operation is to read or write other memory */
    BOX_CHANGED,
    ORIGIN_CHANGED, /* of a finite field's cell */
    SLAB_BOUNDARY_MOVED,
    FIELD_BOUNDARY_MOVED,
    ELECTRODES_SWAPPED, /* the other one of a finite field is on top */
    CHARGES_CHANGED,    /* of the electrolyte */
    FIELD_CHANGED,
    FIELD_SWITCHED,      /* on or off */
    PARAMETERS_CHANGED,  /* of expressions */
    TARGETS_CHANGED,     /* an electrode's potential or held charge */
    CONSTRAINTS_CHANGED, /* which electrodes are held at a charge */
    REFERENCE_OUTGROWN,  /* the electrodes or the box have moved, or another solver is to take over
                          */
    GRID_OUTGROWN,
    LIST_OUTGROWN, /* the neighbour list was full */
    SLICES_MOVED,
    HALO_OUTGROWN,
    ACCURACY_CHANGED,
    TEAM_CHANGED,
    FORCES_LOST,
    FAILED_LATE, /* an evaluation that was left to the device */
    CHECKPOINT_READ,
    NUM_INVALIDATION_CAUSES
} invalidation_cause;

/* Marks all that an event puts out of date. Each part renews its own when it is next needed. */
void invalidate(worker_context *context, invalidation_cause cause);

/* Refuses a call in the middle of an evaluation, and makes the device current. */
leyden_status enter_context(worker_context *context);
/* As enter_context(), and waits for an evaluation that was left to the device. Fails if that did.
 */
leyden_status enter_when_done(worker_context *context);
/* As enter_when_done(), and refuses unless the latest evaluation succeeded with this request. */
leyden_status enter_results(worker_context *context, int request);

/* Collective. Gives every worker the points of all atoms at the latest list build. */
leyden_status collect_listed_points(worker_context *context);

/* Collective. If the choice changes any arithmetic, the order, the grid and the matrix are lost. */
leyden_status adopt_accuracy(worker_context *context, accuracy_choice choice);
/* Suits PME's parameters to a cell. The order, the grid and the matrix are lost. */
void adopt_cell(worker_context *context, pme_cell cell);
/* Collective. Replaces the PME grid, and with it the matrix. */
leyden_status adopt_grid(worker_context *context, pme_grid grid);

#endif
