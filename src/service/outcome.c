/* What a worker tells its guests: warnings and progress on the way, then the cause of a failure,
 * and last the record. MPI keeps them in that order. */
#include "service/steps.h"

#include <stdio.h>
#include <string.h>

enum { WARNING_TAG, PROGRESS_TAG, FAILURE_TAG, RECORD_TAG };
enum { FIRST_GUEST = 1 }; /* if host 0 is a guest, it is the first worker's first */

typedef struct notice_text {
    leyden_status status;
    double fraction;
    char text[MESSAGE_SIZE];
} notice_text;

/* Does not wait, since the host may be at its own work, or sending to another context. */
static void post_notice(relay *self, int tag, const char *text, double fraction)
{
    notice_text notice = {.fraction = fraction};
    (void)snprintf(notice.text, sizeof notice.text, "%s", text);
    post_message(&self->notices, &self->own.team, FIRST_GUEST, tag, &notice,
                 offsetof(notice_text, text) + strlen(notice.text) + 1);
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
    record->statistics[LEYDEN_STATISTIC_ATOMS_LOADED] = 0;
    record->statistics[LEYDEN_STATISTIC_BYTES_RECEIVED] = 0;
    memset(record->stage_seconds, 0, sizeof record->stage_seconds);
}

static leyden_status tell_guests(relay *self, leyden_status status)
{
    if (self->worker)
        record_for_guests(self);
    notice_text failure = {.status = status};
    if (status != LEYDEN_SUCCESS)
        (void)snprintf(failure.text, sizeof failure.text, "%s", leyden_error_message());
    for (int guest = FIRST_GUEST; guest < self->own.team.size; guest++) {
        if (status != LEYDEN_SUCCESS)
            TRY(send_message(&self->own.team, guest, FAILURE_TAG, &failure, sizeof failure));
        TRY(send_message(&self->own.team, guest, RECORD_TAG, self->record,
                         record_size(self->record)));
    }
    TRY(outbox_flush(&self->notices, self->all.watch));
    return status;
}

static leyden_status hear_worker(relay *self)
{
    const leyden_options *handlers = &self->options;
    const patience wait = patience_for(self->workers.backend, self->all.watch);
    leyden_status status = LEYDEN_SUCCESS;
    for (;;) {
        int tag = MPI_ANY_TAG;
        TRY(await_message(&self->own.team, 0, &tag, wait, NULL));
        if (tag == RECORD_TAG)
            break;
        notice_text heard;
        TRY(receive_message(&self->own.team, 0, tag, &heard, sizeof heard));
        if (tag == FAILURE_TAG)
            status = FAIL(heard.status, "%s", heard.text);
        if (tag == WARNING_TAG && handlers->warning_handler)
            handlers->warning_handler(heard.text, handlers->warning_data);
        if (tag == PROGRESS_TAG && handlers->progress_handler)
            handlers->progress_handler(heard.text, heard.fraction, handlers->progress_data);
    }
    TRY(receive_message(&self->own.team, 0, RECORD_TAG, self->record, record_size(self->record)));
    clear_own_work(self->record);
    return status;
}

leyden_status share_outcome(relay *self, leyden_status status)
{
    TRY(watch_status(self->all.watch));
    if (self->own.team.size == 1)
        return status;
    return self->own.is_worker ? tell_guests(self, status) : hear_worker(self);
}
