/* What a worker tells its guests: warnings and progress on the way, then the cause of a failure,
 * and last the record. MPI keeps them in that order. */
#include "service/front.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WARNING_TAG, PROGRESS_TAG, FAILURE_TAG, RECORD_TAG };

/* If host 0 is a guest, it is the first worker's first. */
enum { FIRST_GUEST = 1 };

typedef struct notice_text {
    leyden_status status;
    double fraction;
    char text[MESSAGE_SIZE];
} notice_text;

typedef struct notice {
    struct notice *earlier;
    MPI_Request request;
    notice_text content;
} notice;

/* Does not wait, since the host may be at its own work, or sending to another context. */
static void post_notice(leyden_context *context, int tag, const char *text, double fraction)
{
    notice *posted = calloc(1, sizeof *posted);
    if (!posted)
        return;
    posted->content.fraction = fraction;
    (void)snprintf(posted->content.text, sizeof posted->content.text, "%s", text);
    const int size = (int)(offsetof(notice_text, text) + strlen(posted->content.text) + 1);
    if (MPI_Isend(&posted->content, size, MPI_BYTE, FIRST_GUEST, tag, context->own.team,
                  &posted->request) != MPI_SUCCESS)
        posted->request = MPI_REQUEST_NULL;
    posted->earlier = context->notices;
    context->notices = posted;
}

static void post_warning(const char *message, void *context)
{
    post_notice(context, WARNING_TAG, message, 0);
}

static void post_progress(const char *task, double fraction, void *context)
{
    post_notice(context, PROGRESS_TAG, task, fraction);
}

void redirect_handlers(leyden_context *context, leyden_options *options)
{
    if (context->own.first_worker == 0)
        return;
    options->warning_handler = post_warning;
    options->progress_handler = post_progress;
    options->warning_data = options->progress_data = context;
}

static leyden_status finish_notices(leyden_context *context)
{
    while (context->notices) {
        notice *latest = context->notices;
        TRY(await_requests(context->all.watch, 1, &latest->request));
        context->notices = latest->earlier;
        free(latest);
    }
    return LEYDEN_SUCCESS;
}

/* A send that no host will take cannot be called back, so its memory stays with MPI. */
void abandon_notices(leyden_context *context)
{
    while (context->notices) {
        notice *latest = context->notices;
        context->notices = latest->earlier;
        int is_sent = 0;
        MPI_Test(&latest->request, &is_sent, MPI_STATUS_IGNORE);
        if (is_sent)
            free(latest);
        else
            MPI_Request_free(&latest->request);
    }
}

void record_for_guests(leyden_context *context)
{
    worker_record_state(context->worker, context->record);
    context->record->has_results &= context->has_guest_results;
    context->record->request |= context->request & LEYDEN_CHARGE_POSITIONS;
}

/* A guest has no slice, and does no stage. */
static void clear_own_work(result_record *record)
{
    record->statistics[LEYDEN_STATISTIC_LIST_GROWTHS] = 0;
    record->statistics[LEYDEN_STATISTIC_START_TILE_INDEX] = 0;
    record->statistics[LEYDEN_STATISTIC_NUM_TILE_INDICES] = 0;
    memset(record->stage_seconds, 0, sizeof record->stage_seconds);
}

static leyden_status tell_guests(leyden_context *context, leyden_status status)
{
    if (context->worker)
        record_for_guests(context);
    notice_text failure;
    failure.status = status;
    if (status != LEYDEN_SUCCESS)
        (void)strncpy(failure.text, leyden_error_message(), sizeof failure.text - 1);
    failure.fraction = failure.text[sizeof failure.text - 1] = 0;
    for (int guest = FIRST_GUEST; guest < context->own.team_size; guest++) {
        if (status != LEYDEN_SUCCESS)
            TRY(WATCHED(context->all.watch, MPI_Send, MPI_Isend, &failure, sizeof failure, MPI_BYTE,
                        guest, FAILURE_TAG, context->own.team));
        TRY(WATCHED(context->all.watch, MPI_Send, MPI_Isend, context->record,
                    (int)record_size(context->record), MPI_BYTE, guest, RECORD_TAG,
                    context->own.team));
    }
    TRY(finish_notices(context));
    return status;
}

static leyden_status hear_worker(leyden_context *context)
{
    const leyden_options *handlers = &context->options;
    const patience wait = patience_for(context->workers.backend, context->all.watch);
    MPI_Comm team = context->own.team;
    leyden_status status = LEYDEN_SUCCESS;
    for (;;) {
        int tag = MPI_ANY_TAG;
        TRY(await_message(team, 0, &tag, wait, NULL));
        if (tag == RECORD_TAG)
            break;
        notice_text heard;
        TRY(mpi_status(MPI_Recv(&heard, sizeof heard, MPI_BYTE, 0, tag, team, MPI_STATUS_IGNORE)));
        if (tag == FAILURE_TAG)
            status = FAIL(heard.status, "%s", heard.text);
        if (tag == WARNING_TAG && handlers->warning_handler)
            handlers->warning_handler(heard.text, handlers->warning_data);
        if (tag == PROGRESS_TAG && handlers->progress_handler)
            handlers->progress_handler(heard.text, heard.fraction, handlers->progress_data);
    }
    MPI_Request request = MPI_REQUEST_NULL;
    /* NOLINTNEXTLINE(clang-analyzer-optin.mpi.MPI-Checker): the next line waits */
    TRY(mpi_status(MPI_Irecv(context->record, (int)record_size(context->record), MPI_BYTE, 0,
                             RECORD_TAG, team, &request)));
    TRY(await_requests(context->all.watch, 1, &request));
    clear_own_work(context->record);
    return status;
}

leyden_status share_outcome(leyden_context *context, leyden_status status)
{
    TRY(watch_status(context->all.watch));
    if (context->own.team_size == 1)
        return status;
    return context->own.is_worker ? tell_guests(context, status) : hear_worker(context);
}
