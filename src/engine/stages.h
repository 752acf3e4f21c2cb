/* The stages of an evaluation, which evaluate.c runs in this order. All are collective. */
#ifndef LEYDEN_ENGINE_STAGES_H
#define LEYDEN_ENGINE_STAGES_H

#include "engine/context.h"

/* frames.c */

/* Gives every worker its positions, fits the PME grid to the box, and completes the plan. A
 * repeated attempt skips it. */
leyden_status exchange_positions(worker_context *context);
/* Loads the atoms, and renews their order, the slices and the solver as the plan says. */
leyden_status refresh_tiles(worker_context *context);

/* loads.c, for those two stages. */

/* Brings the positions of the halo, or of all atoms if there is none. That depends on neither the
 * box nor the request, and a rank whose frame was refused takes part too. */
void receive_positions(worker_context *context, bool are_accepted);
/* Loads the atoms that the plan needs, and measures the motion of this rank's share of them. */
void load_and_measure(worker_context *context);
void load_received_atoms(worker_context *context, load_purpose purpose);
/* Gives every worker all atoms, unless it has them. The forces so far may be lost. */
void load_all_atoms(worker_context *context);
/* Loads what more the plan has come to need, and renews the order and the halo. */
leyden_status refresh_order(worker_context *context);
/* The first follows the passes of an attempt, and the second the attempt that has succeeded. They
 * do nothing without a new list. */
void find_tight_halo(worker_context *context);
void adopt_tight_halo(worker_context *context);

/* passes.c. These only queue work, so a GPU can record them. */

/* Also builds the list and starts the electrolyte's forces, which run beside the solve. */
void find_electrode_potentials(worker_context *context);
leyden_status solve_electrodes(worker_context *context);
/* Ends with queue_results(), unless the plan leaves that to the second half of the evaluation. */
void accumulate_forces(worker_context *context);
/* Queues the delivery of the bound forces, and the report. */
void queue_results(worker_context *context);
/* Queues the downloads that guests need after every evaluation, so that one wait covers all. */
void queue_guest_results(worker_context *context);

/* frames.c again: what follows an attempt. */

/* Takes the device's report, given the status of the wait for it. All ranks must have the same. */
leyden_status read_report(worker_context *context, leyden_status status);
/* Adds to the plan what the report shows that the frame needs. */
leyden_status amend_plan(worker_context *context);

#endif
