/* The relay carries a context's collective calls from its hosts to its workers, and the results
 * back. It is needed when some hosts are guests, which means that they have no device, or when
 * some workers are no hosts. Hosts and the ranks of a service run the same functions, each in its
 * own role. */
#ifndef LEYDEN_SERVICE_RELAY_H
#define LEYDEN_SERVICE_RELAY_H

#include "mpi/roles.h"
#include "mpi/window.h"
#include "service/connection.h"
#include "service/guest.h"

/* What every rank knows about the workers. */
typedef struct workforce {
    int count;
    leyden_backend backend;
    char device_name[DESCRIPTION_SIZE]; /* the first worker's */
} workforce;

/* The relay knows neither the options nor the setters, so its owner supplies these functions. */
typedef struct worker_calls {
    leyden_status (*create)(const leyden_model *model, const leyden_options *options, MPI_Comm comm,
                            worker_context **worker);
    leyden_status (*apply_setter)(worker_context *worker, const call *setter);
} worker_calls;

typedef struct relay {
    worker_context *worker; /* NULL on a guest */
    const worker_calls *calls;
    result_record *record;
    workforce workers;

    int number;          /* by which a service knows it; 0 if the workers are among the hosts */
    struct relay *older; /* the next in a service's or a leader's list */
    ranks hosts;         /* not open on a service */
    ranks all;           /* its watch is that of the hosts, the teams and the workers too */
    roles own;

    int count; /* of this rank's own atoms */
    bool has_atoms, is_under_way, has_guest_results;
    guest_state guest;
    shared_window window; /* of the worker and its near guests; see handover.c */
    int window_capacity;  /* in atoms */
    bool lacks_window;    /* one was refused, and the team does not ask again */

    leyden_options options;   /* the host's */
    outbox *notices;          /* on their way to host 0 */
    leyden_status begun;      /* on a worker, how the evaluation under way began, */
    char cause[MESSAGE_SIZE]; /* and why if it failed */
    bool is_finished;         /* whether `begun` covers the worker's end too */
    int request;
} relay;

/* Assigns roles to the ranks of `comm` and of its service, if it has one, and starts the workers
 * if the relay is needed. Collective. The hosts first agree on the options' `fingerprint` and
 * on `status`, which is the outcome of their own checks. */
leyden_status relay_create(const leyden_model *model, const leyden_options *options,
                           uint64_t fingerprint, MPI_Comm comm, leyden_status status,
                           const worker_calls *calls, relay **made);

static inline bool relay_has_guests(const relay *self)
{
    return self->own.num_workers < self->all.size;
}

static inline bool relay_is_needed(const relay *self)
{
    return self->number > 0 || relay_has_guests(self);
}

/* The first of these is collective, and ends the workers too. The second frees this rank's part. */
void relay_destroy(relay *self);
void relay_release(relay *self);

/* Gives all ranks of `group` a description of the workers, from the rank `first`. Collective. */
leyden_status introduce_workers(worker_context *worker, const ranks *group, int first,
                                workforce *workers);

/* The hosts' collective calls, as in leyden.h. `kind` is CALL_EVALUATE or CALL_BEGIN. */
leyden_status relay_set_atoms(relay *self, int count, const int *ids);
leyden_status relay_set_charges(relay *self, int count, const int *ids, const double *charges);
leyden_status relay_get_capacitances(relay *self, double *capacitances);
leyden_status relay_evaluate(relay *self, call_kind kind, const double box[9],
                             const void *positions, int request);

/* Makes a collective call to which hosts add no data of their own. `subject`, which may be NULL,
 * names its arguments in the message for hosts that disagree on them. */
leyden_status relay_submit(relay *self, const call *asked, const char *subject);

/* Refuses in the middle of an evaluation. Not collective. */
leyden_status relay_check_idle(const relay *self);

/* Performs a host's calls until it ends the service, as leyden_service_run(). */
leyden_status service_run(leyden_service *service, const leyden_options *overrides,
                          const worker_calls *calls);

/* As leyden_lead(). */
leyden_status lead_or_follow(MPI_Comm comm, const worker_calls *calls, int *is_leader);

#endif
