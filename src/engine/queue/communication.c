/* The collectives of an evaluation: each in the lane in use and as a timed step of its own. A
 * rehearsal only notes them. */
#include "engine/context.h"

static double bytes_of(const worker_team *team, const collective *what)
{
    int64_t words = what->kind == EXCHANGE ? 0 : what->count;
    for (int rank = 0; what->sends && rank < team->size; rank++)
        words += rank == team->rank ? 0 : what->sends[rank].count;
    return (double)words * (double)what->word_size;
}

/* The rank gets back what it sends, so that it has as much to unpack as in a real run. */
static void echo(worker_context *context, const collective *what)
{
    const worker_team *team = &context->sharing.team;
    for (int rank = 0; what->sends && rank < team->size; rank++) {
        const word_range out = what->sends[rank], in = what->receives[rank];
        if (rank != team->rank)
            context->backend->copy(context->state, word_at(what, what->received, in.begin),
                                   word_at(what, what->data, out.begin),
                                   (size_t)(out.count < in.count ? out.count : in.count) *
                                       what->word_size);
    }
}

static leyden_status run_on_gpu(worker_context *context, const collective *what)
{
    leyden_device *device = context->device;
    if (run_collective(&context->links, what, context->backend->stream(context->state), NULL) ==
        LEYDEN_SUCCESS)
        return LEYDEN_SUCCESS;
    device_drain(device); /* if the GPU is lost, that is the cause to tell */
    return device_lose_links(device);
}

static void run_as_step(worker_context *context, const collective *what, const idle_work *meanwhile)
{
    sharing_state *sharing = &context->sharing;
    if (sharing->team.size == 1)
        return;
    const trace_step step = {.kind = COLLECTIVE_STEP,
                             .stage =
                                 what->kind == GATHER_AT_ALL ? STAGE_EXCHANGE : STAGE_ALL_REDUCE,
                             .collective = what->kind,
                             .bytes = bytes_of(&sharing->team, what)};
    const int before = begin_step(context, step, false);

    if (context->rehearsal.is_on)
        echo(context, what);
    else if (sharing->status == LEYDEN_SUCCESS)
        sharing->status = context->backend->is_cpu
                              ? run_collective(&context->links, what, NULL, meanwhile)
                              : run_on_gpu(context, what);
    begin_stage(context, before < 0 ? NO_STAGE : context->timing.record.steps[before].stage);
}

void communicate(void *context, const collective *what)
{
    run_as_step(context, what,
                what->kind == EXCHANGE ? &(idle_work){work_on_backlog, context} : NULL);
}

void sum_at_all(worker_context *context, void *words, int64_t count)
{
    communicate(context, &(collective){.kind = SUM_AT_ALL,
                                       .data = words,
                                       .count = count,
                                       .word_size = sizeof(int64_t)});
}

void communicate_for_solve(worker_context *context, collective_kind kind, void *words,
                           int64_t count)
{
    const collective what = {.kind = kind,
                             .data = words,
                             .count = count,
                             .word_size = sizeof(int64_t),
                             .root = context->device->options.solver_rank};
    run_as_step(context, &what, &(idle_work){work_on_backlog, context});
}

leyden_status take_link_status(worker_context *context)
{
    const leyden_status status = context->sharing.status;
    context->sharing.status = LEYDEN_SUCCESS;
    return status;
}
