/* What one evaluation must do. It is decided once, and the stages only read it. */
#ifndef LEYDEN_ENGINE_PLAN_H
#define LEYDEN_ENGINE_PLAN_H

#include "engine/electrodes/electrodes.h"
#include "engine/exchange/routes.h"

typedef struct evaluation_plan {
    /* These follow from the request and the model. */
    int request; /* with the flags that it implies */
    bool with_forces, with_energy, with_virial, with_potentials;
    bool with_shares;     /* the energy or the virial by atom, which is too rare to be recorded */
    bool zero_electrodes; /* the host wants no forces on electrode atoms */
    bool skip_electrode_pairs; /* nothing needs the pairs of two electrode atoms */
    bool is_in_stream; /* the forces are delivered in the second half, outside any recording */
    bool has_electrodes, is_slab;
    force_traffic traffic;

    /* These follow from the frames before. The load checks the prediction against this frame, and
     * adds to `rebuilds` if it fell short. */
    bool looks_first; /* wait for that check before anything else is queued */
    rebuild_plan rebuilds;
} evaluation_plan;

/* Starts a plan, or refuses the request. */
leyden_status plan_request(evaluation_plan *plan, int request, const atom_system *atoms,
                           const force_field *forces);
/* Completes it for the atoms' frame. `is_in_doubt` says that the frame may need more than can be
 * predicted. */
void plan_rebuilds(evaluation_plan *plan, const atom_system *atoms, const electrode_set *electrodes,
                   bool is_in_doubt);
/* Whether nothing but the load's check of the prediction can make the evaluation repeat, and the
 * host needs nothing but the forces. */
bool plan_needs_no_wait(const evaluation_plan *plan);

/* The number of the recording that holds the passes of a plan, or NO_RECORDING. */
int plan_recording(const evaluation_plan *plan, const electrode_set *electrodes);
/* The plan's pass over this rank's tiles. */
tile_pass plan_pass(const evaluation_plan *plan, const force_field *forces);

#endif
