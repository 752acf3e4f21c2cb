/* A leader is a host of one rank that is also the first worker of its contexts. The other workers
 * are its followers, which run the service's loop. */
#ifndef LEYDEN_SERVICE_LEADER_H
#define LEYDEN_SERVICE_LEADER_H

#include "service/relay.h"

/* The first line of each function that makes a collective call. On a leader, the threads then make
 * their calls one at a time, so that the followers see them in the same order. */
#define TAKE_LEADERS_TURN                                                                          \
    const bool has_turn __attribute__((cleanup(leader_end_turn), unused)) = leader_begin_turn()

bool leader_begin_turn(void);
void leader_end_turn(const bool *has_turn);

/* The leader keeps a list of the contexts that it shares with its followers. */
void leader_add_context(relay *context);
void leader_remove_context(const relay *context);

/* Sends a call to the followers, as link_send() does. */
leyden_status leader_send(const service_link *link, int context, call asked, leyden_watch *watch);

#endif
