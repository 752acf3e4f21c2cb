/* What Python and Fortran need beside leyden.h. MPI_Comm differs between MPI libraries, so here a
 * communicator is its Fortran handle. A binding also finds faults of its own, such as an array's
 * shape, and those must reach every rank as the library's do. */
#ifndef LEYDEN_HOSTS_BRIDGE_H
#define LEYDEN_HOSTS_BRIDGE_H

#include <leyden.h>

/* The cause of this thread's latest failure in a function of this file. */
const char *leyden_bridge_message(void);

/* Keeps the message, and returns the status. */
leyden_status leyden_bridge_fail(leyden_status status, const char *message);

/* Collective. Makes a copy of a communicator for the next three functions. */
leyden_status leyden_bridge_open_ranks(int comm, int *ranks, int *rank, int *size);
void leyden_bridge_close_ranks(int ranks);

/* Collective. Puts the two calls below under the options' timeout, and has the options share it. */
leyden_status leyden_bridge_watch(int ranks, leyden_options *options);

/* Collective. Gives every rank the status and message of the first one that failed. */
leyden_status leyden_bridge_agree(int ranks, leyden_status status);

/* Collective, from rank 0. */
leyden_status leyden_bridge_broadcast(int ranks, double *values, int count);

/* The functions of leyden.h that take a communicator. */
leyden_status leyden_bridge_context_create(const leyden_model *model, const leyden_options *options,
                                           int comm, leyden_context **context);
leyden_status leyden_bridge_join(int *hosts);
leyden_status leyden_bridge_connect(int hosts, double timeout);
leyden_status leyden_bridge_lead(int comm, int *is_leader);

/* MPI_COMM_SELF. */
int leyden_bridge_comm_self(void);

/* Starts MPI, unless the program has done so itself; `started` says which. */
leyden_status leyden_bridge_start_mpi(int *started, int *world, int *world_size);
/* Aborts the job if a rank is lost, since finalising would wait for it. */
void leyden_bridge_stop_mpi(void);
int leyden_bridge_mpi_is_running(void);
int leyden_bridge_rank_is_lost(void);

#endif
