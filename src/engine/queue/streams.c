/* The order of queued work: streams, and recordings of what was queued in them. */
#include "engine/queue/queue.h"

/* Timed stages all run in the main stream. */
static bool has_streams(const work_queue *queue)
{
    return !queue->backend->is_cpu && !queue->timer.is_on;
}

void use_stream(work_queue *queue, work_stream which)
{
    queue->timer.stream = which;
    if (has_streams(queue))
        queue->backend->use_stream(queue->device->state, which);
}

void order_streams(work_queue *queue, work_stream first, work_stream then)
{
    if (has_streams(queue))
        queue->backend->order_streams(queue->device->state, first, then);
    if (queue->is_rehearsing && queue->timer.is_on)
        add_step(&queue->timer.record,
                 (trace_step){.kind = ORDER_STEP, .stream = then, .follows = first}, false);
}

void fork_streams(work_queue *queue)
{
    for (int other = MAIN_STREAM + 1; other < NUM_STREAMS; other++)
        order_streams(queue, MAIN_STREAM, (work_stream)other);
}

void join_streams(work_queue *queue)
{
    for (int other = MAIN_STREAM + 1; other < NUM_STREAMS; other++)
        order_streams(queue, (work_stream)other, MAIN_STREAM);
    use_stream(queue, MAIN_STREAM);
}

void follow_host_stream(const work_queue *queue, void *stream)
{
    if (!queue->backend->is_cpu)
        queue->backend->follow_stream(queue->device->state, stream);
}

bool queue_can_run_ahead(const work_queue *queue)
{
    return has_streams(queue) && queue->group->size == 1;
}

void lead_host_stream(const work_queue *queue, void *stream)
{
    queue->backend->lead_stream(queue->device->state, stream);
}

void queue_peek(const work_queue *queue, void *target, const void *source, size_t bytes)
{
    queue->backend->peek(queue->device->state, target, source, bytes);
}

bool queue_finish_peek(const work_queue *queue)
{
    return queue->backend->finish_peek(queue->device->state);
}

/* Recording costs about as much as this many replays save. Hosts that move their atoms between
 * ranks every few steps end a calm sooner. */
enum { CALM_THAT_PAYS = 24 };

/* A recording that one rank cannot launch leaves the others waiting inside its collectives. */
static void check_launch(work_queue *queue)
{
    if (queue->group->size > 1 && queue->backend->has_failed(queue->device->state))
        queue->link_status = queue_fail_alone(queue, device_wait(queue->device));
}

/* The timer's marks cannot be recorded. */
bool queue_replay(work_queue *queue, int recording)
{
    if (recording == NO_RECORDING || !has_streams(queue) || !queue->may_record ||
        (queue->was_brief && queue->calm_evaluations < CALM_THAT_PAYS))
        return false;
    queue->is_recording = !queue->backend->replay(queue->device->state, recording);
    if (queue->is_recording) {
        queue->recorded_bytes[recording] = -queue->bytes_received;
        return false;
    }
    queue->bytes_received += queue->recorded_bytes[recording];
    check_launch(queue);
    return true;
}

void queue_end_recording(work_queue *queue, int recording)
{
    if (!queue->is_recording)
        return;
    queue->recorded_bytes[recording] += queue->bytes_received;
    queue->is_recording = false;
    queue->backend->finish_recording(queue->device->state, recording);
    check_launch(queue);
}

static void drop_recordings(work_queue *queue)
{
    queue->may_record = false;
    if (!queue->backend->is_cpu)
        queue->backend->forget_recordings(queue->device->state);
}

void queue_forget_recordings(work_queue *queue)
{
    drop_recordings(queue);
    queue->has_forgotten = true;
}

void queue_align_recordings(work_queue *queue, bool has_any_forgotten)
{
    if (!has_any_forgotten) {
        queue->calm_evaluations += queue->calm_evaluations < CALM_THAT_PAYS;
        return;
    }
    drop_recordings(queue);
    if (queue->calm_evaluations > 0)
        queue->was_brief = queue->calm_evaluations < CALM_THAT_PAYS;
    queue->calm_evaluations = 0;
}

void queue_allow_recordings(work_queue *queue)
{
    queue->may_record = true;
}
