/* The steps of a timed evaluation. */
#include "engine/queue/trace.h"

/* Steps that differ in stage or in either flag, of work and of collectives. */
enum { MOST_DISTINCT_STEPS = 2 * (NUM_STAGES + 4) + 3 };

bool trace_is_full(const trace *record)
{
    return record->count >= MAX_STAGES - MOST_DISTINCT_STEPS;
}

int add_step(trace *record, trace_step step, bool may_join)
{
    may_join |= trace_is_full(record);
    if (may_join && step.kind == ORDER_STEP)
        return -1;
    for (int index = record->count - 1; may_join && index >= 0; index--) {
        const trace_step *earlier = &record->steps[index];
        if (earlier->kind == step.kind && earlier->stage == step.stage &&
            earlier->is_after_solve == step.is_after_solve &&
            earlier->is_of_electrodes == step.is_of_electrodes)
            return index;
    }
    record->steps[record->count] = step;
    record->seconds[record->count] = 0;
    return record->count++;
}
