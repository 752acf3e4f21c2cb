/* The steps of a relayed call, which the files of this folder share. */
#ifndef LEYDEN_SERVICE_STEPS_H
#define LEYDEN_SERVICE_STEPS_H

#include "service/relay.h"

/* What one host adds to a call. It goes no further than that host's worker. */
typedef struct host_part {
    int count;
    const int *ids;
    const void *input;
    void *output;
    const char *subject; /* as for relay_submit() */
} host_part;

/* A request that workers refuse, with which hosts pass on that they have refused an evaluation. */
enum { REFUSED_REQUEST = -1 };

/* lifetime.c: the service's part in relay_create() */
leyden_status create_in_service(const service_link *link, const call *asked,
                                const leyden_options *overrides, const worker_calls *calls,
                                relay **made);

/* leader.c */
/* The first line of each function that makes a collective call. On a leader, the threads then make
 * their calls one at a time, so that the followers see them in the same order. */
#define TAKE_LEADERS_TURN                                                                          \
    const bool has_turn __attribute__((cleanup(leader_end_turn), unused)) = leader_begin_turn()

bool leader_begin_turn(void);
void leader_end_turn(const bool *has_turn);

/* The leader keeps a list of the contexts that it shares with its followers. */
void leader_add_context(relay *context);
void leader_remove_context(const relay *context);

/* As link_send(), and keeps the followers in step if this host is a leader. */
leyden_status send_to_service(int context, call asked, leyden_watch *watch);

/* team.c: what all ranks do once they know the call. A service's part is empty. */
leyden_status perform_call(relay *self, const call *asked, const host_part *part);
/* Does a worker's part in the end of the evaluation under way, once, and keeps the outcome. */
void finish_on_worker(relay *self);

/* handover.c: these are collective over a team */
/* Follows each change of the atoms, and gives the near guests their places in the window. */
leyden_status fit_window(relay *self);
leyden_status close_window(relay *self);
leyden_status pass_positions(relay *self);
/* Follows the record. `values` are a worker's, from worker_get_guest_results(). */
leyden_status pass_result(relay *self, per_atom_result which, const double *values);

/* outcome.c */
/* Ends a call: gives a worker's status, message and record to its guests. */
leyden_status share_outcome(relay *self, leyden_status status);
/* On a worker, brings the record's state up to date as its guests are to see it. */
void record_for_guests(relay *self);
/* Has the first worker's warnings and progress reach the handlers of host 0. */
void redirect_handlers(relay *self, leyden_options *options);

#endif
