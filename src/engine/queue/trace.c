/* The steps of a timed evaluation. */
#include "engine/queue/trace.h"

/* Steps that differ in stage or in either flag, of work and of collectives. */
enum { MOST_DISTINCT_STEPS = 2 * (NUM_STAGES + 4) + 2 };

int add_step(trace *record, trace_step step, bool may_join)
{
    may_join |= record->count >= MAX_STAGES - MOST_DISTINCT_STEPS;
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

rank_load load_of(const trace *record, double list_surcharge)
{
    rank_load load = {0};
    for (int index = 0; index < record->count; index++) {
        const trace_step *step = &record->steps[index];
        const double seconds = record->seconds[index];
        if (step->kind != WORK_STEP || step->stage == STAGE_SORT || step->stage == STAGE_MATRIX ||
            step->stage == STAGE_NEIGHBOUR_LIST)
            continue;
        if (step->stage == STAGE_TILES)
            *(step->is_of_electrodes ? &load.electrode_rows : &load.electrolyte_rows) +=
                list_surcharge * seconds;
        else if (step->stage == STAGE_ELECTRODE_POTENTIALS)
            load.electrode_rows += seconds;
        else if (step->stage == STAGE_EXCEPTIONS)
            load.electrolyte_rows += seconds;
        else
            *(step->is_after_solve ? &load.after_solve : &load.before_solve) += seconds;
    }
    return load;
}
