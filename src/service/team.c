/* The calls that move data between guests and their worker. A guest sends and receives only what
 * concerns its own atoms. */
#include "engine/queue/device.h"
#include "mpi/ownership.h"
#include "service/steps.h"

#include <stdio.h>
#include <stdlib.h>

static bool is_given(const result_record *record, per_atom_result which)
{
    return record->has_results && (result_kinds[which].request & ~record->request) == 0;
}

static leyden_status fetch_guest_results(relay *self, const double **values)
{
    record_for_guests(self);
    for (per_atom_result which = 0; (int)which < NUM_PER_ATOM_RESULTS; which++)
        if (self->own.atoms.starts[self->own.team.size] > 0 && is_given(self->record, which))
            TRY(worker_get_guest_results(self->worker, which, &values[which]));
    return LEYDEN_SUCCESS;
}

/* Ends a call after which guests need their atoms' results. `status` is a worker's so far. */
static leyden_status share_results(relay *self, leyden_status status)
{
    if (!relay_has_guests(self))
        return status;
    const double *values[NUM_PER_ATOM_RESULTS] = {NULL};
    if (self->worker) {
        if (status == LEYDEN_SUCCESS)
            status = fetch_guest_results(self, values);
        status = ranks_agree(&worker_device(self->worker)->group, status);
        if (status != LEYDEN_SUCCESS)
            self->has_guest_results = self->record->has_results = false;
    }
    window_synchronize(&self->window);
    TRY(share_outcome(self, status));
    window_synchronize(&self->window);
    for (per_atom_result which = 0; (int)which < NUM_PER_ATOM_RESULTS; which++)
        if (is_given(self->record, which))
            TRY(pass_result(self, which, values[which]));
    return LEYDEN_SUCCESS;
}

/* The workers' message names their own ranks, so the hosts find the fault again, by theirs. */
static leyden_status blame_hosts(relay *self, const host_part *part, leyden_status status)
{
    if (status != LEYDEN_ERROR_ARGUMENT || self->hosts.size == 0)
        return status;
    ownership owners;
    TRY(ownership_create(&self->hosts, self->record->num_atoms, part->count, part->ids, &owners));
    ownership_destroy(&owners);
    return status;
}

static void adopt_atoms(relay *self, int count)
{
    const team_shares earlier = self->own.atoms;
    self->own.atoms = self->own.incoming;
    self->own.incoming = earlier;
    self->count = count;
    self->has_atoms = true;
    self->guest.count = self->worker ? 0 : count;
    self->guest.has_images = false;
    self->guest.bound_forces = NULL;
    self->guest.layouts.corrections = NULL;
}

/* As on a worker, the latest results follow the atoms to their new hosts. */
static leyden_status move_atoms(relay *self, const host_part *part)
{
    void *ids = NULL;
    leyden_status status =
        team_collect(&self->own, &self->all, part->ids, part->count, sizeof(int), &ids);
    if (status == LEYDEN_SUCCESS && self->worker)
        status = worker_set_atoms(self->worker, part->count,
                                  self->own.incoming.starts[self->own.team.size], ids);
    free(ids);
    status = share_outcome(self, status);
    /* Bad ids change nothing, but workers that ran out of memory have lost the earlier atoms. */
    if (status != LEYDEN_SUCCESS && status != LEYDEN_ERROR_ARGUMENT)
        self->has_atoms = false;
    TRY(blame_hosts(self, part, status));
    adopt_atoms(self, part->count);
    TRY(fit_window(self));
    return share_results(self, LEYDEN_SUCCESS);
}

static leyden_status move_charges(relay *self, const host_part *part)
{
    void *ids = NULL, *charges = NULL;
    leyden_status status =
        team_collect(&self->own, &self->all, part->ids, part->count, sizeof(int), &ids);
    if (status == LEYDEN_SUCCESS)
        status = team_collect(&self->own, &self->all, part->input, part->count, sizeof(double),
                              &charges);
    if (status == LEYDEN_SUCCESS && self->worker)
        status = worker_set_charges(self->worker,
                                    part->count + self->own.incoming.starts[self->own.team.size],
                                    ids, charges);
    free(charges);
    free(ids);
    return share_outcome(self, status);
}

static void keep_outcome(relay *self, leyden_status status)
{
    self->begun = status;
    if (status != LEYDEN_SUCCESS)
        (void)snprintf(self->cause, sizeof self->cause, "%s", leyden_error_message());
}

/* No guest waits to hear how the workers began, so a failure there shows at the end. */
static leyden_status begin_evaluation(relay *self, const call *asked, const host_part *part)
{
    worker_context *worker = self->worker;
    self->request = (int)asked->integer;
    if (self->request != REFUSED_REQUEST)
        TRY(pass_positions(self));
    self->is_under_way = true;
    self->is_finished = self->has_guest_results = false;
    self->record->parts = 0;
    if (worker)
        keep_outcome(self, worker_evaluate_begin(worker, values_of(asked), part->input,
                                                 self->request & ~LEYDEN_CHARGE_POSITIONS));
    return LEYDEN_SUCCESS;
}

void finish_on_worker(relay *self)
{
    if (self->begun == LEYDEN_SUCCESS && !self->is_finished)
        keep_outcome(self, worker_evaluate_end(self->worker));
    self->is_finished = true;
}

static leyden_status end_on_worker(relay *self)
{
    finish_on_worker(self);
    if (self->begun != LEYDEN_SUCCESS)
        return FAIL(self->begun, "%s", self->cause);
    if (self->own.team.size == 1)
        return LEYDEN_SUCCESS;
    const int request = complete_request(self->request);
    const int parts = RECORD_FIELD | RECORD_ELECTRODES | RECORD_RADII |
                      (request & LEYDEN_ENERGY ? RECORD_TOTAL : 0) |
                      (request & LEYDEN_VIRIAL ? RECORD_VIRIAL : 0);
    TRY(worker_record_results(self->worker, parts, self->record));
    self->has_guest_results = true;
    return LEYDEN_SUCCESS;
}

static leyden_status end_evaluation(relay *self)
{
    self->is_under_way = false;
    TRY(share_results(self, self->worker ? end_on_worker(self) : LEYDEN_SUCCESS));
    if (self->guest.bound_forces && self->request & LEYDEN_FORCES)
        return guest_deliver(&self->guest, RESULT_FORCES, self->guest.bound_forces);
    return LEYDEN_SUCCESS;
}

static leyden_status share_capacitances(relay *self, const host_part *part)
{
    const size_t count = (size_t)self->record->num_electrodes * self->record->num_electrodes;
    double *scratch = part->output ? NULL : calloc(count + 1, sizeof *scratch);
    double *capacitances = part->output ? part->output : scratch;
    leyden_status status = ranks_agree(&self->all, capacitances ? LEYDEN_SUCCESS : OUT_OF_MEMORY);
    if (status == LEYDEN_SUCCESS && self->worker)
        status = worker_get_capacitances(self->worker, capacitances);
    status = share_outcome(self, status);
    if (status == LEYDEN_SUCCESS)
        status = ranks_broadcast(&self->own.team, capacitances, count * sizeof(double), 0);
    free(scratch);
    return status;
}

leyden_status perform_call(relay *self, const call *asked, const host_part *part)
{
    switch (asked->kind) {
    case CALL_DESTROY: /* delivers what is left of warnings and progress */
        TRY(share_outcome(self, LEYDEN_SUCCESS));
        return close_window(self);
    case CALL_SET_ATOMS:
        return move_atoms(self, part);
    case CALL_SET_CHARGES:
        return move_charges(self, part);
    case CALL_EVALUATE:
        TRY(begin_evaluation(self, asked, part));
        return end_evaluation(self);
    case CALL_BEGIN:
        return begin_evaluation(self, asked, part);
    case CALL_END:
        return end_evaluation(self);
    case CALL_GET_CAPACITANCES:
        return share_capacitances(self, part);
    default:
        return share_outcome(self, self->worker ? self->calls->apply_setter(self->worker, asked)
                                                : LEYDEN_SUCCESS);
    }
}
