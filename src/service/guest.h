/* A host without a device: its arrays, and its own atoms' positions and results. Its checks and
 * its arithmetic are those of a worker. */
#ifndef LEYDEN_SERVICE_GUEST_H
#define LEYDEN_SERVICE_GUEST_H

#include "backend.h"
#include "engine/exchange/array_layouts.h"
#include "engine/worker.h"

enum { NUM_GUEST_RESULTS = GUEST_CHARGE_POSITIONS + 1 };

typedef struct guest_state {
    array_layouts layouts;
    bool has_images;
    void *bound_forces;
    int count, capacity;
    int *images;
    double *positions, *results[NUM_GUEST_RESULTS]; /* dense, in leyden's units */
} guest_state;

void guest_start(guest_state *guest);
void guest_release(guest_state *guest);

/* Makes room for so many atoms, and keeps what is there. */
leyden_status guest_reserve(guest_state *guest, int count);

void guest_set_images(guest_state *guest, const int *images);

/* Fills `positions`. The box is needed for image flags alone. */
leyden_status guest_pack_positions(guest_state *guest, const double box[9], const void *positions);

/* Writes a result to the host's array. */
leyden_status guest_deliver(const guest_state *guest, guest_result which, void *data);

/* A result's numbers for each atom, and the request that it comes with; 0 for any. */
int result_components(guest_result which);
int request_for(guest_result which);

#endif
