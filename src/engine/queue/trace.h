/* What one rank did in one timed evaluation, in the order in which it was queued. */
#ifndef LEYDEN_ENGINE_QUEUE_TRACE_H
#define LEYDEN_ENGINE_QUEUE_TRACE_H

#include "backend.h"

typedef enum stage {
    NO_STAGE = -1,
    STAGE_EXCHANGE,
    STAGE_LOAD,
    STAGE_SORT,
    STAGE_NEIGHBOUR_LIST,
    STAGE_TILES,
    STAGE_EXCEPTIONS,
    STAGE_PME_SPREAD,
    STAGE_PME_TRANSFORMS,
    STAGE_PME_GATHER,
    STAGE_ELECTRODE_POTENTIALS,
    STAGE_MATRIX,
    STAGE_SOLVE,
    STAGE_GYRATION,
    STAGE_ALL_REDUCE,
    STAGE_DELIVERY,
    NUM_STAGES
} stage;

typedef enum step_kind {
    WORK_STEP,
    COLLECTIVE_STEP,
    ORDER_STEP,
    OVERLAPPED_STEP /* the passes once more, as a GPU runs them when they are not timed */
} step_kind;

typedef struct trace_step {
    step_kind kind;
    stage stage;
    work_stream stream;
    work_stream follows; /* of an order: the stream that `stream` waits for */
    bool is_after_solve;
    bool is_of_electrodes; /* of tiles: their rows */
    collective_kind collective;
    double bytes; /* of a collective: all of its data, or an exchange's on this rank's busier way */
} trace_step;

typedef struct trace {
    int count;
    trace_step steps[MAX_STAGES];
    double seconds[MAX_STAGES];
    bool has_grown; /* a list or a message, so that this rank alone repeated the evaluation */
    double overlap; /* the share of the passes' timed seconds that they would not really take */
} trace;

/* Whether a step is work that follows the load and the list, and that a GPU replays as a graph. */
static inline bool is_work_of_passes(const trace_step *step)
{
    return step->kind == WORK_STEP && step->stage > STAGE_NEIGHBOUR_LIST &&
           step->stage != STAGE_MATRIX;
}

/* Returns the step's index. With `may_join`, and in a trace that is nearly full, an earlier step of
 * the same kind takes its time; that keeps the sums right, and not the order. */
int add_step(trace *record, trace_step step, bool may_join);
/* Whether steps may have been joined for lack of room. */
bool trace_is_full(const trace *record);

#endif
