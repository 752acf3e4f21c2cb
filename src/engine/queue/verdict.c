/* How ranks learn of each other's failures while their devices work.
 *
 * What can fail on one rank alone does so when it is queued. So the ranks start to agree once all
 * is queued, and only a lost device can fail later. That breaks the watch. */
#include "engine/queue/queue.h"

static void start_verdict(work_queue *queue)
{
    leyden_device *device = queue->device;
    const bool has_failed =
        queue->link_status != LEYDEN_SUCCESS || queue->backend->has_failed(device->state);
    if (!device->verdict.is_pending)
        ranks_start_agreeing(queue->group, &device->verdict, (rank_opinion){has_failed, 0, false});
}

void queue_expect_last_exchange(work_queue *queue)
{
    if (queue->backend->is_cpu)
        start_verdict(queue);
}

leyden_status queue_wait_together(work_queue *queue)
{
    agreement *verdict = &queue->device->verdict;
    start_verdict(queue);
    const leyden_status status = queue_wait(queue);
    if (status != LEYDEN_SUCCESS && !verdict->own.has_failed)
        (void)queue_fail_alone(queue, status);
    return ranks_finish_agreeing(queue->group, verdict, status, "the call that they make");
}

leyden_status queue_wait_for_sums(work_queue *queue)
{
    return queue->backend->is_cpu ? take_link_status(queue) : queue_wait_together(queue);
}

leyden_status queue_fail_alone(const work_queue *queue, leyden_status status)
{
    return status != LEYDEN_SUCCESS && queue->group->size > 1 && queue->group->watch
               ? raise_alarm(queue->group->watch, RANK_LOST_DEVICE)
               : status;
}

void queue_start_agreeing(work_queue *queue, leyden_status status, uint64_t fingerprint)
{
    const bool lacks_recordings = queue->has_forgotten || queue->timer.is_wanted;
    queue->has_forgotten = false;
    ranks_start_agreeing(queue->group, &queue->device->verdict,
                         (rank_opinion){status != LEYDEN_SUCCESS, fingerprint, lacks_recordings});
}

leyden_status queue_finish_agreeing(work_queue *queue, leyden_status status, const char *what)
{
    agreement *verdict = &queue->device->verdict;
    status = ranks_finish_agreeing(queue->group, verdict, status, what);
    if (queue->group->size > 1)
        queue_align_recordings(queue, verdict->is_flagged);
    return status;
}
