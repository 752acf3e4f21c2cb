/* What a worker tells its guests: warnings and progress on the way, then the cause of a failure,
 * and last the record. MPI keeps them in that order. */
#include "service/steps.h"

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
static void post_notice(relay *self, int tag, const char *text, double fraction)
{
    notice *posted = calloc(1, sizeof *posted);
    if (!posted)
        return;
    posted->content.fraction = fraction;
    (void)snprintf(posted->content.text, sizeof posted->content.text, "%s", text);
    const int size = (int)(offsetof(notice_text, text) + strlen(posted->content.text) + 1);
    if (MPI_Isend(&posted->content, size, MPI_BYTE, FIRST_GUEST, tag, self->own.team,
                  &posted->request) != MPI_SUCCESS)
        posted->request = MPI_REQUEST_NULL;
    posted->earlier = self->notices;
    self->notices = posted;
}

static void post_warning(const char *message, void *self)
{
    post_notice(self, WARNING_TAG, message, 0);
}

static void post_progress(const char *task, double fraction, void *self)
{
    post_notice(self, PROGRESS_TAG, task, fraction);
}

void redirect_handlers(relay *self, leyden_options *options)
{
    if (self->own.first_worker == 0)
        return;
    options->warning_handler = post_warning;
    options->progress_handler = post_progress;
    options->warning_data = options->progress_data = self;
}

static leyden_status finish_notices(relay *self)
{
    while (self->notices) {
        notice *latest = self->notices;
        TRY(await_requests(self->all.watch, 1, &latest->request));
        self->notices = latest->earlier;
        free(latest);
    }
    return LEYDEN_SUCCESS;
}

/* A send that no host will take cannot be called back, so its memory stays with MPI. */
void abandon_notices(relay *self)
{
    while (self->notices) {
        notice *latest = self->notices;
        self->notices = latest->earlier;
        int is_sent = 0;
        MPI_Test(&latest->request, &is_sent, MPI_STATUS_IGNORE);
        if (is_sent)
            free(latest);
        else
            MPI_Request_free(&latest->request);
    }
}

void record_for_guests(relay *self)
{
    worker_record_state(self->worker, self->record);
    self->record->has_results &= self->has_guest_results;
    self->record->request |= self->request & LEYDEN_CHARGE_POSITIONS;
}

/* A guest has no slice, and does no stage. */
static void clear_own_work(result_record *record)
{
    record->statistics[LEYDEN_STATISTIC_LIST_GROWTHS] = 0;
    record->statistics[LEYDEN_STATISTIC_START_TILE_INDEX] = 0;
    record->statistics[LEYDEN_STATISTIC_NUM_TILE_INDICES] = 0;
    memset(record->stage_seconds, 0, sizeof record->stage_seconds);
}

static leyden_status tell_guests(relay *self, leyden_status status)
{
    if (self->worker)
        record_for_guests(self);
    notice_text failure;
    failure.status = status;
    if (status != LEYDEN_SUCCESS)
        (void)strncpy(failure.text, leyden_error_message(), sizeof failure.text - 1);
    failure.fraction = failure.text[sizeof failure.text - 1] = 0;
    for (int guest = FIRST_GUEST; guest < self->own.team_size; guest++) {
        if (status != LEYDEN_SUCCESS)
            TRY(WATCHED(self->all.watch, MPI_Send, MPI_Isend, &failure, sizeof failure, MPI_BYTE,
                        guest, FAILURE_TAG, self->own.team));
        TRY(WATCHED(self->all.watch, MPI_Send, MPI_Isend, self->record,
                    (int)record_size(self->record), MPI_BYTE, guest, RECORD_TAG, self->own.team));
    }
    TRY(finish_notices(self));
    return status;
}

static leyden_status hear_worker(relay *self)
{
    const leyden_options *handlers = &self->options;
    const patience wait = patience_for(self->workers.backend, self->all.watch);
    MPI_Comm team = self->own.team;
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
    TRY(mpi_status(MPI_Irecv(self->record, (int)record_size(self->record), MPI_BYTE, 0, RECORD_TAG,
                             team, &request)));
    TRY(await_requests(self->all.watch, 1, &request));
    clear_own_work(self->record);
    return status;
}

leyden_status share_outcome(relay *self, leyden_status status)
{
    TRY(watch_status(self->all.watch));
    if (self->own.team_size == 1)
        return status;
    return self->own.is_worker ? tell_guests(self, status) : hear_worker(self);
}
