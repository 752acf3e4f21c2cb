/* How a leader keeps its followers in step. One message starts an evaluation, which the followers
 * then run to its end. They hear nothing meanwhile, so the leader's worker finishes that evaluation
 * before any other call is sent. */
#include "service/leader.h"

#include "engine/queue/callers_device.h"
#include "service/steps.h"

static relay *contexts; /* the newest first, as on the followers */

void leader_add_context(relay *context)
{
    context->older = contexts;
    contexts = context;
}

void leader_remove_context(const relay *context)
{
    relay **entry = &contexts;
    while (*entry && *entry != context)
        entry = &(*entry)->older;
    if (*entry)
        *entry = context->older;
}

leyden_status leader_send(const service_link *link, int context, call asked, leyden_watch *watch)
{
    KEEP_CALLERS_DEVICE;
    if (asked.kind == CALL_END)
        return LEYDEN_SUCCESS;
    for (relay *led = contexts; led; led = led->older)
        if (led->is_under_way)
            finish_on_worker(led);
    if (asked.kind == CALL_BEGIN)
        asked.kind = CALL_EVALUATE;
    TRY(link_send(link, context, &asked, watch));
    /* The followers now destroy the contexts that are left, and NCCL needs every rank for that. */
    for (; asked.kind == CALL_GOODBYE && contexts; contexts = contexts->older)
        worker_disconnect(contexts->worker);
    return LEYDEN_SUCCESS;
}
