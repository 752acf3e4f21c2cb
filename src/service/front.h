/* A context as its hosts see it: a front over the workers' context.
 *
 * If every rank is both host and worker, calls go straight through. Otherwise they are relayed:
 * hosts, and the ranks of a service, run the same functions here, each in its own role. */
#ifndef LEYDEN_SERVICE_FRONT_H
#define LEYDEN_SERVICE_FRONT_H

#include "mpi/roles.h"
#include "service/guest.h"
#include "service/link.h"

typedef struct workforce {
    int count;
    leyden_backend backend;
    char device_name[DESCRIPTION_SIZE];
} workforce;

/* How some items are spread over a team's guests. The arrays are by team rank, on the worker. */
typedef struct team_shares {
    int *counts, *starts;
    int total;
} team_shares;

struct leyden_context {
    worker_context *worker; /* NULL on a guest */
    workforce workers;
    result_record *record;
    bool is_relayed;

    /* The rest is for a relayed context. */
    int number;            /* by which a service knows it; 0 if it is embedded */
    leyden_context *older; /* in a service */
    ranks hosts;           /* not open on a service */
    ranks all;             /* its watch is that of the hosts, the teams and the workers too */
    roles own;
    MPI_Datatype vector;

    int count; /* of this rank's own atoms */
    bool has_atoms, is_under_way;
    team_shares atoms, incoming;
    guest_state guest;

    bool has_guest_results;
    leyden_options options;   /* the host's */
    struct notice *notices;   /* on their way to host 0 */
    leyden_status begun;      /* on a worker, how the evaluation under way began, */
    char cause[MESSAGE_SIZE]; /* and why if it failed */
    int request;
};

/* lifetime.c */
/* The service's part in leyden_context_create() and, with or without hosts, in its opposite. */
leyden_status create_in_service(const service_link *link, const call *record,
                                const leyden_options *overrides, leyden_context **context);
void release_context(leyden_context *context);

/* relay.c */
/* A host makes a collective call, of which its own checks gave `status`. */
leyden_status relay_call(leyden_context *context, const call *record, const host_part *part,
                         leyden_status status);
/* What all ranks do once they know the call. A service's part is empty. */
leyden_status perform_call(leyden_context *context, const call *record, const host_part *part);
/* Refuses in the middle of an evaluation. */
leyden_status check_idle(const leyden_context *context);

/* team.c: collective over all ranks */
leyden_status relay_atoms(leyden_context *context, const host_part *part);
leyden_status relay_charges(leyden_context *context, const host_part *part);
leyden_status relay_begin(leyden_context *context, const call *record, const host_part *part);
leyden_status relay_end(leyden_context *context);
leyden_status relay_capacitances(leyden_context *context, const host_part *part);

/* A request that workers refuse, with which hosts pass on that they have refused an evaluation. */
enum { REFUSED_REQUEST = -1 };

/* outcome.c */
/* Ends a call: gives a worker's status, message and summary to its guests. */
leyden_status share_outcome(leyden_context *context, leyden_status status);
/* On a worker, brings the record's state up to date as its guests are to see it. */
void record_for_guests(leyden_context *context);
/* Has the first worker's warnings and progress reach the handlers of host 0. */
void redirect_handlers(leyden_context *context, leyden_options *options);
void abandon_notices(leyden_context *context);

#endif
