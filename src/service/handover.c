/* How positions and results by atom pass between a worker and its guests.
 *
 * The guests on the worker's node share a window with it, which holds the positions, forces and
 * charges of all the team's guests. All else travels in messages. The window needs no signals of
 * its own, because messages that are sent anyway put every access in order:
 * - a guest writes its positions before the hosts agree on the call, and the worker reads after;
 * - the worker writes results after that agreement, and sends its record when they are complete;
 * - a guest reads results, and writes positions, between that record and the next agreement. */
#include "engine/queue/device.h"
#include "service/steps.h"

enum { DOUBLES_PER_ATOM = 7 };

static bool is_in_window(const relay *self, per_atom_result which)
{
    return self->window.data && (which == RESULT_FORCES || which == RESULT_CHARGES);
}

/* The window's arrays, from one of the team's atoms on. */
static guest_arrays arrays_from(const relay *self, size_t first)
{
    double *data = self->window.data;
    const size_t capacity = (size_t)self->window_capacity;
    if (!data)
        return (guest_arrays){0};
    return (guest_arrays){.positions = data + 3 * first,
                          .forces = data + 3 * (capacity + first),
                          .charges = data + 6 * capacity + first};
}

leyden_status close_window(relay *self)
{
    TRY(watch_status(self->all.watch));
    if (self->worker && self->window.data)
        worker_use_guest_arrays(self->worker, (guest_arrays){0}, 0);
    self->guest.shared = (guest_arrays){0};
    return window_close(&self->own.near, &self->window);
}

/* A team that cannot have a window uses messages from then on. */
static leyden_status grow_window(relay *self, int total)
{
    TRY(close_window(self));
    const int most = self->record->num_atoms; /* the spare room is for atoms that migrate here */
    self->window_capacity = total / 4 < most - total ? total + total / 4 : most;
    const size_t bytes = sizeof(double[DOUBLES_PER_ATOM]) * (size_t)self->window_capacity;
    const leyden_status status =
        window_open(&self->own.near, bytes, self->own.workers_on_node, &self->window);
    TRY(watch_status(self->all.watch));
    self->lacks_window = status != LEYDEN_SUCCESS;
    if (self->worker && self->lacks_window)
        device_warn(worker_device(self->worker),
                    "ranks without a device send their atoms in messages, which is slower than "
                    "shared memory: %s",
                    leyden_error_message());
    else if (self->worker)
        worker_use_guest_arrays(self->worker, arrays_from(self, 0), bytes);
    return LEYDEN_SUCCESS;
}

leyden_status fit_window(relay *self)
{
    roles *own = &self->own;
    if (own->near.size < 2 || self->lacks_window)
        return LEYDEN_SUCCESS;
    int *starts = own->atoms.starts;
    TRY(ranks_broadcast(&own->near, starts, ((size_t)own->team.size + 1) * sizeof *starts, 0));
    if (starts[own->team.size] > self->window_capacity)
        TRY(grow_window(self, starts[own->team.size]));
    if (!self->worker)
        self->guest.shared = arrays_from(self, (size_t)starts[own->team.rank]);
    return LEYDEN_SUCCESS;
}

leyden_status pass_positions(relay *self)
{
    double *positions = self->worker ? worker_guest_positions(self->worker) : self->guest.positions;
    window_synchronize(&self->window);
    return team_move_atoms(&self->own, TO_WORKER, positions, self->guest.count, sizeof(double[3]),
                           self->window.data != NULL);
}

leyden_status pass_result(relay *self, per_atom_result which, const double *values)
{
    return team_move_atoms(
        &self->own, TO_GUESTS, self->worker ? (void *)values : self->guest.results[which],
        self->guest.count, components_of(result_kinds[which].quantity) * sizeof(double),
        is_in_window(self, which));
}
