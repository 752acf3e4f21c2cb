/* The calls that move data between guests and their worker. A guest sends and receives only what
 * concerns its own atoms. */
#include "service/front.h"

#include "engine/queue/device.h"
#include "mpi/ownership.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static leyden_status add_up_shares(team_shares *shares, int team_size, int own_count)
{
    shares->counts[0] = shares->total = 0;
    for (int guest = 0; guest < team_size; guest++) {
        if (shares->counts[guest] > INT_MAX - own_count - shares->total)
            return FAIL(LEYDEN_ERROR_ARGUMENT, "the ranks name more than %d atoms", INT_MAX);
        shares->starts[guest] = shares->total;
        shares->total += shares->counts[guest];
    }
    return LEYDEN_SUCCESS;
}

/* Gives a worker its own items and then its guests', for it to free, and their shares in
 * `incoming`. */
static leyden_status collect(leyden_context *context, const void *items, int count,
                             MPI_Datatype type, void **all)
{
    team_shares *shares = &context->incoming;
    MPI_Comm team = context->own.team;
    leyden_watch *watch = context->all.watch;
    TRY(WATCHED(watch, MPI_Gather, MPI_Igather, &count, 1, MPI_INT, shares->counts, 1, MPI_INT, 0,
                team));
    if (!context->worker) {
        TRY(ranks_agree(&context->all, LEYDEN_SUCCESS));
        return WATCHED(watch, MPI_Gatherv, MPI_Igatherv, items, count, type, NULL, NULL, NULL, type,
                       0, team);
    }
    int size = 0;
    MPI_Type_size(type, &size);
    leyden_status status = add_up_shares(shares, context->own.team_size, count);
    if (status == LEYDEN_SUCCESS && !(*all = calloc((size_t)count + shares->total + 1, size)))
        status = OUT_OF_MEMORY;
    TRY(ranks_agree(&context->all, status));
    if (count > 0 && *all)
        memcpy(*all, items, (size_t)count * size);
    status =
        WATCHED(watch, MPI_Gatherv, MPI_Igatherv, MPI_IN_PLACE, 0, type,
                (char *)*all + (size_t)count * size, shares->counts, shares->starts, type, 0, team);
    if (is_broken(watch)) {
        watch->abandoned = *all;
        *all = NULL;
    }
    return status;
}

static bool is_given(const result_record *record, guest_result which)
{
    return record->has_results && (request_for(which) & ~record->request) == 0;
}

static leyden_status fetch_guest_results(leyden_context *context, const double **values)
{
    record_for_guests(context);
    for (guest_result which = 0; (int)which < NUM_GUEST_RESULTS; which++)
        if (context->atoms.total > 0 && is_given(context->record, which))
            TRY(worker_get_guest_results(context->worker, which, &values[which]));
    return LEYDEN_SUCCESS;
}

/* Ends a call after which guests need their atoms' results. `status` is a worker's so far. */
static leyden_status share_results(leyden_context *context, leyden_status status)
{
    const double *values[NUM_GUEST_RESULTS] = {NULL};
    if (context->worker) {
        if (status == LEYDEN_SUCCESS)
            status = fetch_guest_results(context, values);
        status = ranks_agree(&worker_device(context->worker)->group, status);
        if (status != LEYDEN_SUCCESS)
            context->has_guest_results = context->record->has_results = false;
    }
    TRY(share_outcome(context, status));
    for (guest_result which = 0; (int)which < NUM_GUEST_RESULTS; which++) {
        MPI_Datatype type = result_components(which) == 3 ? context->vector : MPI_DOUBLE;
        if (is_given(context->record, which))
            TRY(WATCHED(context->all.watch, MPI_Scatterv, MPI_Iscatterv, values[which],
                        context->atoms.counts, context->atoms.starts, type,
                        context->worker ? MPI_IN_PLACE : context->guest.results[which],
                        context->guest.count, type, 0, context->own.team));
    }
    return LEYDEN_SUCCESS;
}

/* The workers' message names their own ranks, so the hosts find the fault again, by theirs. */
static leyden_status blame_hosts(leyden_context *context, const host_part *part,
                                 leyden_status status)
{
    if (status != LEYDEN_ERROR_ARGUMENT || context->hosts.size == 0)
        return status;
    ownership owners;
    TRY(ownership_create(&context->hosts, context->record->num_atoms, part->count, part->ids,
                         &owners));
    ownership_destroy(&owners);
    return status;
}

static void adopt_atoms(leyden_context *context, int count)
{
    const team_shares earlier = context->atoms;
    context->atoms = context->incoming;
    context->incoming = earlier;
    context->count = count;
    context->has_atoms = true;
    context->guest.count = context->worker ? 0 : count;
    context->guest.has_images = false;
    context->guest.bound_forces = NULL;
}

/* As on a worker, the latest results follow the atoms to their new hosts. */
leyden_status relay_atoms(leyden_context *context, const host_part *part)
{
    void *ids = NULL;
    leyden_status status = collect(context, part->ids, part->count, MPI_INT, &ids);
    if (status == LEYDEN_SUCCESS && context->worker)
        status = worker_set_atoms(context->worker, part->count, context->incoming.total, ids);
    free(ids);
    status = share_outcome(context, status);
    /* Bad ids change nothing, but workers that ran out of memory have lost the earlier atoms. */
    if (status != LEYDEN_SUCCESS && status != LEYDEN_ERROR_ARGUMENT)
        context->has_atoms = false;
    TRY(blame_hosts(context, part, status));
    adopt_atoms(context, part->count);
    return share_results(context, LEYDEN_SUCCESS);
}

leyden_status relay_charges(leyden_context *context, const host_part *part)
{
    void *ids = NULL, *charges = NULL;
    leyden_status status = collect(context, part->ids, part->count, MPI_INT, &ids);
    if (status == LEYDEN_SUCCESS)
        status = collect(context, part->input, part->count, MPI_DOUBLE, &charges);
    if (status == LEYDEN_SUCCESS && context->worker)
        status = worker_set_charges(context->worker, part->count + context->incoming.total, ids,
                                    charges);
    free(charges);
    free(ids);
    return share_outcome(context, status);
}

/* No guest waits to hear how the workers began, so a failure there shows at the end. */
leyden_status relay_begin(leyden_context *context, const call *record, const host_part *part)
{
    worker_context *worker = context->worker;
    context->request = (int)record->integer;
    if (context->request != REFUSED_REQUEST && context->own.team_size > 1)
        TRY(WATCHED(context->all.watch, MPI_Gatherv, MPI_Igatherv,
                    worker ? MPI_IN_PLACE : context->guest.positions, context->guest.count,
                    context->vector, worker ? worker_guest_positions(worker) : NULL,
                    context->atoms.counts, context->atoms.starts, context->vector, 0,
                    context->own.team));
    context->is_under_way = true;
    context->has_guest_results = false;
    context->record->parts = 0;
    if (worker)
        context->begun = worker_evaluate_begin(worker, values_of(record), part->input,
                                               context->request & ~LEYDEN_CHARGE_POSITIONS);
    if (context->begun != LEYDEN_SUCCESS)
        (void)snprintf(context->cause, sizeof context->cause, "%s", leyden_error_message());
    return LEYDEN_SUCCESS;
}

static leyden_status end_on_worker(leyden_context *context)
{
    if (context->begun != LEYDEN_SUCCESS)
        return FAIL(context->begun, "%s", context->cause);
    TRY(worker_evaluate_end(context->worker));
    if (context->own.team_size == 1)
        return LEYDEN_SUCCESS;
    const int parts = RECORD_FIELD | RECORD_ELECTRODES | RECORD_RADII |
                      (context->request & (LEYDEN_ENERGY | LEYDEN_VIRIAL) ? RECORD_TOTAL : 0) |
                      (context->request & LEYDEN_VIRIAL ? RECORD_VIRIAL : 0);
    TRY(worker_record_results(context->worker, parts, context->record));
    context->has_guest_results = true;
    return LEYDEN_SUCCESS;
}

leyden_status relay_end(leyden_context *context)
{
    context->is_under_way = false;
    TRY(share_results(context, context->worker ? end_on_worker(context) : LEYDEN_SUCCESS));
    const guest_state *guest = &context->guest;
    if (guest->bound_forces && context->request & LEYDEN_FORCES)
        return guest_deliver(guest, GUEST_FORCES, guest->bound_forces);
    return LEYDEN_SUCCESS;
}

leyden_status relay_capacitances(leyden_context *context, const host_part *part)
{
    const size_t count = (size_t)context->record->num_electrodes * context->record->num_electrodes;
    double *scratch = part->output ? NULL : calloc(count + 1, sizeof *scratch);
    double *capacitances = part->output ? part->output : scratch;
    leyden_status status =
        ranks_agree(&context->all, capacitances ? LEYDEN_SUCCESS : OUT_OF_MEMORY);
    if (status == LEYDEN_SUCCESS && context->worker)
        status = worker_get_capacitances(context->worker, capacitances);
    status = share_outcome(context, status);
    if (status == LEYDEN_SUCCESS)
        status = ranks_broadcast(&(ranks){.comm = context->own.team, .watch = context->all.watch},
                                 capacitances, count * sizeof(double), 0);
    free(scratch);
    return status;
}
