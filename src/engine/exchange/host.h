/* This rank as a host: its atoms, the layout of its arrays, and the way of positions from those
 * arrays and of results into them. Kernels use a host's array where it is if they can reach it, and
 * otherwise a copy. */
#ifndef LEYDEN_ENGINE_EXCHANGE_HOST_H
#define LEYDEN_ENGINE_EXCHANGE_HOST_H

#include "engine/exchange/array_layouts.h"
#include "engine/exchange/routes.h"
#include "mpi/ownership.h"

/* What the device says of an evaluation that the CPU does not wait for. */
typedef struct unawaited_report {
    motion early;             /* right after the load */
    evaluation_report report; /* at the end */
    int culprit;              /* see `delivery` */
} unawaited_report;

typedef struct host_exchange {
    work_queue *queue;
    atom_system *atoms;
    force_router router;

    ownership owners;      /* empty until the ranks have named their atoms */
    int count, num_guests; /* guests are the atoms of hosts without a device */
    int *ids;              /* on the device; the guests' follow the rank's own */
    int *location_of;      /* on the device */
    /* NULL, or by rank the first of the atoms whose exchange is only timed. See host_mimic(). */
    const int *mimicked_starts;
    staging_buffer mimicked_tables; /* on the device: the ids by location, then location_of */

    array_layouts layouts;
    void *bound_forces, *stream;
    bool has_stream, has_images;
    delivery queued;             /* how the device writes the bound forces; no data if it cannot */
    unawaited_report *unawaited; /* pinned */
    bool is_ahead;               /* its `report` has yet to be looked at */

    staging_buffer all_positions; /* of all ranks and their guests */
    staging_buffer images, input, landing;
    staging_buffer guest_positions, guest_results[NUM_DELIVERED_QUANTITIES];
    guest_arrays shared; /* NULLs, or the arrays that guests use in place of those buffers */
    bool is_shared_pinned;
    int queued_for_guests; /* a bit for each quantity that the latest attempt has delivered */
} host_exchange;

/* Which rank has which atoms, in a real run or as they are mimicked. */
typedef struct host_tables {
    const int *starts;                /* in CPU memory, as in an `ownership` */
    const int *location_of, *own_ids; /* on the device */
} host_tables;

leyden_status host_set_up(host_exchange *host, work_queue *queue, atom_system *atoms);
void host_release(host_exchange *host);

/* Collective. `status` is the result of the caller's own checks. The latest results follow their
 * atoms to the new hosts, and `*kept` becomes NO_RESULTS if they are lost on the way. */
leyden_status host_set_atoms(host_exchange *host, leyden_status status, int count, int num_guests,
                             const int *ids, kept_results *kept);
leyden_status host_set_images(host_exchange *host, const int *images);
/* As worker_use_guest_arrays(), once the device is idle. */
void host_use_guest_arrays(host_exchange *host, guest_arrays arrays, size_t bytes);
double *host_guest_positions(const host_exchange *host);
/* Makes a lone rank do the work that it would have if the team's hosts had these atoms; `ids`
 * are by location. Its own arrays are not written. NULL owners end that. */
leyden_status host_mimic(host_exchange *host, const ownership *owners, const int *ids);
host_tables host_tables_of(const host_exchange *host);

/* Checks this rank's positions, and makes them the frame's source. */
leyden_status host_accept_positions(host_exchange *host, const double box[9],
                                    const void *positions);
/* Decides how the device writes the bound forces. Returns whether that has changed. */
bool host_plan_delivery(host_exchange *host, bool zero_electrodes);
/* Puts the guests' positions at their locations in all_positions, and returns the job that puts the
 * rank's own there, if anything is to join them. Without `are_accepted`, what is there stays. */
position_packing host_start_packing(const host_exchange *host, bool are_accepted);
/* Collective. Does that job, and gives every worker the positions of all atoms. */
void host_gather_positions(const host_exchange *host, const position_packing *packing);

/* Queues the report, and before it the bound forces if they are wanted and within reach. */
void host_queue_results(const host_exchange *host, bool with_forces);
/* Follows that, and queues the guests' charges and forces, which saves a wait for each. */
void host_queue_for_guests(host_exchange *host, bool with_forces, bool zero_electrodes);
/* Makes the work queued from now on wait for what the host's stream has now. */
void host_follow_stream(const host_exchange *host);
/* Whether the host's arrays and stream allow the next function. */
bool host_can_run_ahead(const host_exchange *host);
/* In place of host_queue_results() and a wait: makes the host's stream wait for the bound forces.
 */
void host_run_ahead(host_exchange *host);
/* Reports the failure of such an evaluation, once. The device must have finished it. */
leyden_status host_catch_up(host_exchange *host);
/* Makes room for the next, which then fails only if the device does. */
leyden_status host_reserve_return(host_exchange *host);
/* After the wait, brings the bound forces to an array that is beyond the device's reach. */
leyden_status host_return_forces(host_exchange *host, bool zero_electrodes);

/* These write results of the latest evaluation, and wait. The last gives dense doubles in CPU
 * memory. */
leyden_status host_deliver(host_exchange *host, leyden_array array, void *data,
                           bool zero_electrodes);
leyden_status host_deliver_charge_positions(host_exchange *host, double *positions);
leyden_status host_deliver_to_guests(host_exchange *host, delivered_quantity quantity,
                                     bool zero_electrodes, const double **values);
/* CPU memory for a result of all guests that the caller computes. */
leyden_status host_reserve_for_guests(host_exchange *host, delivered_quantity quantity,
                                      double **room);

#endif
