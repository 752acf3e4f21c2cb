/* A leader is a host of one rank that is also the first worker of its contexts. The other workers
 * are its followers, which run the service's loop. One message starts an evaluation, which the
 * followers then run to its end. They hear nothing meanwhile, so the leader's worker finishes that
 * evaluation before any other call is sent. */
#include "engine/queue/callers_device.h"
#include "service/steps.h"

#include <pthread.h>

static relay *contexts; /* the newest first, as on the followers */

static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local bool is_own_turn;

bool leader_begin_turn(void)
{
    const service_link *link = connected_link();
    if (!link || !link->is_led || is_own_turn)
        return false;
    pthread_mutex_lock(&turn);
    is_own_turn = true;
    return true;
}

void leader_end_turn(const bool *has_turn)
{
    if (!*has_turn)
        return;
    is_own_turn = false;
    pthread_mutex_unlock(&turn);
}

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

leyden_status send_to_service(int context, call asked, leyden_watch *watch)
{
    if (!connected_link()->is_led)
        return link_send(context, &asked, watch);
    KEEP_CALLERS_DEVICE;
    if (asked.kind == CALL_END)
        return LEYDEN_SUCCESS;
    for (relay *led = contexts; led; led = led->older)
        if (led->is_under_way)
            finish_on_worker(led);
    if (asked.kind == CALL_BEGIN)
        asked.kind = CALL_EVALUATE;
    TRY(link_send(context, &asked, watch));
    /* The followers now destroy the contexts that are left, and NCCL needs every rank for that. */
    for (; asked.kind == CALL_GOODBYE && contexts; contexts = contexts->older)
        worker_disconnect(contexts->worker);
    return LEYDEN_SUCCESS;
}
