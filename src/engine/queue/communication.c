/* The collectives of an evaluation. A rehearsal only notes them. */
#include "engine/queue/queue.h"

static int64_t words_of_others(const worker_team *team, const word_range *messages)
{
    int64_t words = 0;
    for (int rank = 0; messages && rank < team->size; rank++)
        words += rank == team->rank ? 0 : messages[rank].count;
    return words;
}

/* A link carries an exchange both ways at once. */
static double bytes_of(const worker_team *team, const collective *what)
{
    int64_t words = what->count;
    if (what->sends && what->receives) {
        const int64_t in = what->may_fall_short ? 0 : words_of_others(team, what->receives);
        const int64_t out = words_of_others(team, what->sends);
        words = in > out ? in : out;
    }
    return (double)words * (double)what->word_size;
}

/* Sums count as in a ring, which needs the least. */
static int64_t bytes_received_in(const worker_team *team, const collective *what)
{
    int64_t words = 0;
    if (what->kind == SUM_AT_ALL)
        words = 2 * what->count * (team->size - 1) / team->size;
    else if (!what->receives)
        words = what->kind == BROADCAST && what->root == team->rank ? 0 : what->count;
    else if (!what->may_fall_short)
        words = words_of_others(team, what->receives);
    return words * (int64_t)what->word_size;
}

void queue_count_received(work_queue *queue, int64_t bytes)
{
    queue->bytes_received += bytes;
}

static bool moves_positions(const stage_timer *timer)
{
    return timer->step >= 0 && timer->record.steps[timer->step].stage == STAGE_EXCHANGE;
}

/* The rank gets back what it sends, so that it has as much to unpack as in a real run. The
 * rest is zeros, as old values would go round and round, and grow. */
static void echo(work_queue *queue, const collective *what)
{
    const worker_team *team = &queue->team;
    for (int rank = 0; what->sends && rank < team->size; rank++) {
        const word_range out = what->sends[rank], in = what->receives[rank];
        if (rank == team->rank)
            continue;
        const int64_t count = out.count < in.count ? out.count : in.count;
        if (count > 0)
            queue_copy(queue, word_at(what, what->received, in.begin),
                       word_at(what, what->data, out.begin), (size_t)count * what->word_size);
        if (count < in.count && !what->may_fall_short)
            queue_clear(queue, word_at(what, what->received, in.begin + count),
                        (size_t)(in.count - count) * what->word_size);
    }
}

/* Timed kernels are launched one by one, where a real run has them in a graph. A pause, which no
 * stage counts, lets the CPU queue those up to the next collective before the GPU needs them. */
static void rehearse(work_queue *queue, const collective *what)
{
    const double seconds_to_queue = 100e-6;
    echo(queue, what);
    if (!queue->backend->is_cpu)
        queue->backend->idle(queue->device->state, seconds_to_queue);
}

static leyden_status run_on_gpu(work_queue *queue, const collective *what)
{
    void *stream = queue->backend->stream_handle(queue->device->state);
    if (run_collective(&queue->links, what, stream, NULL) == LEYDEN_SUCCESS)
        return LEYDEN_SUCCESS;
    if (!queue->is_recording)
        device_drain(queue->device); /* if the GPU is lost, that is the cause to tell */
    return device_lose_links(queue->device);
}

bool queue_skips_messages(const work_queue *queue)
{
    return queue->is_rehearsing && !queue->timer.is_on;
}

static void run_as_step(work_queue *queue, const collective *what, const idle_work *meanwhile)
{
    if (queue->team.size == 1 || queue_skips_messages(queue))
        return;
    const trace_step step = {.kind = COLLECTIVE_STEP,
                             .stage =
                                 moves_positions(&queue->timer) ? STAGE_EXCHANGE : STAGE_ALL_REDUCE,
                             .collective = what->kind,
                             .bytes = bytes_of(&queue->team, what)};
    const int before = begin_step(queue, step, false);
    queue_count_received(queue, bytes_received_in(&queue->team, what));

    if (queue->is_rehearsing)
        rehearse(queue, what);
    else if (queue->link_status == LEYDEN_SUCCESS)
        queue->link_status = queue->backend->is_cpu
                                 ? run_collective(&queue->links, what, NULL, meanwhile)
                                 : run_on_gpu(queue, what);
    begin_stage(queue, before < 0 ? NO_STAGE : queue->timer.record.steps[before].stage);
}

void communicate(work_queue *queue, const collective *what)
{
    run_as_step(queue, what, what->kind == EXCHANGE ? &queue->deferred : NULL);
}

static void communicate_for_backend(void *queue, const collective *what)
{
    communicate(queue, what);
}

void queue_form_team(work_queue *queue, worker_team team)
{
    team.communicate = communicate_for_backend;
    team.queue = queue;
    queue->team = team;
}

void queue_defer(work_queue *queue, idle_work work)
{
    queue->deferred = work;
}

void queue_rehearse(work_queue *queue, bool is_on)
{
    queue->is_rehearsing = queue->timer.is_wanted = is_on;
}

bool queue_has_whole_sums(const work_queue *queue)
{
    return !queue->is_rehearsing;
}

void sum_at_all(work_queue *queue, void *words, int64_t count)
{
    communicate(queue, &(collective){.kind = SUM_AT_ALL,
                                     .data = words,
                                     .count = count,
                                     .word_size = sizeof(int64_t)});
}

void communicate_for_solve(work_queue *queue, collective_kind kind, void *words, int64_t count)
{
    const collective what = {.kind = kind,
                             .data = words,
                             .count = count,
                             .word_size = sizeof(int64_t),
                             .root = queue->options->solver_rank};
    run_as_step(queue, &what, &queue->deferred);
}

leyden_status take_link_status(work_queue *queue)
{
    const leyden_status status = queue->link_status;
    queue->link_status = LEYDEN_SUCCESS;
    return status;
}
