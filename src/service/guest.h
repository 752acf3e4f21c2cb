/* A host without a device: its arrays, and its own atoms' positions and results. Its checks and
 * its arithmetic are those of a worker. */
#ifndef LEYDEN_SERVICE_GUEST_H
#define LEYDEN_SERVICE_GUEST_H

#include "backend.h"
#include "engine/worker.h"

typedef struct guest_state {
    array_layouts layouts;
    bool has_images;
    void *bound_forces;
    int count, capacity;
    int *images;
    double *positions, *results[NUM_PER_ATOM_RESULTS]; /* dense, in leyden's units */
    guest_arrays shared; /* its places in the team's window, which replace those arrays; or NULLs */
} guest_state;

void guest_release(guest_state *guest);

/* Makes room for so many atoms, and keeps what is there. */
leyden_status guest_reserve(guest_state *guest, int count);

void guest_set_images(guest_state *guest, const int *images);

/* Fills `positions`, or the shared ones. The box is needed for image flags alone. */
leyden_status guest_pack_positions(guest_state *guest, const double box[9], const void *positions);

/* Writes a result to the host's array. */
leyden_status guest_deliver(const guest_state *guest, per_atom_result which, void *data);

#endif
