/* The time that each stage of an evaluation takes. */
#include "engine/queue/queue.h"

#include <string.h>

void want_timing(work_queue *queue, bool is_wanted)
{
    queue->timer.is_wanted = is_wanted || queue->is_rehearsing;
    if (is_wanted)
        memset(queue->timer.stage_seconds, 0, sizeof queue->timer.stage_seconds);
}

void start_timing(work_queue *queue, bool is_sampled)
{
    stage_timer *timer = &queue->timer;
    timer->is_on = timer->is_wanted || is_sampled;
    timer->is_after_solve = false;
    timer->record.count = 0;
    timer->record.has_grown = false;
    timer->step = -1;
}

void note_growth(work_queue *queue)
{
    queue->timer.record.has_grown = true;
}

void finish_timing(work_queue *queue)
{
    stage_timer *timer = &queue->timer;
    begin_stage(queue, NO_STAGE);
    if (!timer->is_on)
        return;
    trace *record = &timer->record;
    device_drain(queue->device);
    queue->backend->collect_stages(queue->device->state, record->seconds);
    for (int index = 0; timer->is_wanted && index < record->count; index++)
        if (record->steps[index].kind == WORK_STEP ||
            (record->steps[index].kind == COLLECTIVE_STEP && !queue->is_rehearsing))
            timer->stage_seconds[record->steps[index].stage] += record->seconds[index];
    timer->is_on = false;
}

void resume_step(work_queue *queue, int step)
{
    if (queue->timer.is_on)
        queue->backend->mark_stage(queue->device->state, queue->timer.step = step);
}

int begin_step(work_queue *queue, trace_step step, bool may_join)
{
    stage_timer *timer = &queue->timer;
    const int before = timer->step;
    if (!queue->backend->is_cpu)
        queue->backend->name_work(queue->device->state, leyden_stage_name((int)step.stage));
    step.stream = timer->stream;
    step.is_after_solve = timer->is_after_solve;
    if (timer->is_on)
        resume_step(queue, step.stage == NO_STAGE ? -1 : add_step(&timer->record, step, may_join));
    return before;
}

void begin_stage(work_queue *queue, stage which)
{
    begin_step(queue, (trace_step){.kind = WORK_STEP, .stage = which}, false);
}

void note_end_of_solve(work_queue *queue)
{
    queue->timer.is_after_solve = true;
}

bool queue_times_overlap(const work_queue *queue)
{
    return queue->is_rehearsing && !queue->backend->is_cpu;
}

void begin_overlapped_step(work_queue *queue)
{
    begin_step(queue, (trace_step){.kind = OVERLAPPED_STEP, .stage = STAGE_TILES}, false);
    queue->timer.is_on = false;
}

void end_overlapped_step(work_queue *queue)
{
    queue->timer.is_on = true;
    begin_stage(queue, NO_STAGE);
}

const char *leyden_stage_name(int index)
{
    static const char *const names[NUM_STAGES] = {
        "exchange",   "load",       "sort",           "neighbour_list", "tiles",
        "exceptions", "pme_spread", "pme_transforms", "pme_gather",     "electrode_potentials",
        "matrix",     "solve",      "gyration",       "all_reduce",     "delivery"};
    return index >= 0 && index < NUM_STAGES ? names[index] : NULL;
}
