/* Decides what an evaluation must do. */
#include "engine/plan.h"

#include "engine/record.h"

enum {
    ALL_RESULTS = LEYDEN_FORCES | LEYDEN_ENERGY | LEYDEN_NO_ELECTRODE_FORCES | LEYDEN_POTENTIALS |
                  LEYDEN_VIRIAL,
    ALL_SHARES = LEYDEN_ATOM_ENERGIES | LEYDEN_ATOM_VIRIALS,
    ALL_REQUESTS = ALL_RESULTS | ALL_SHARES | LEYDEN_IN_STREAM
};
_Static_assert(4 * ALL_RESULTS + 3 < ITERATION_RECORDING, "each plan has its own recording");

leyden_status plan_request(evaluation_plan *plan, int request, const atom_system *atoms,
                           const force_field *forces)
{
    if (request & ~ALL_REQUESTS)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "there is no request %d", request);
    request = complete_request(request);
    if (request & LEYDEN_VIRIAL && forces->expressions.of_pairs.has_own_forces)
        return FAIL(LEYDEN_ERROR_UNSUPPORTED, "there is no virial: an expression has forces of its "
                                              "own, which need not be a gradient");
    *plan = (evaluation_plan){.request = request,
                              .with_forces = request & LEYDEN_FORCES,
                              .with_energy = request & LEYDEN_ENERGY,
                              .with_virial = request & LEYDEN_VIRIAL,
                              .with_potentials = request & LEYDEN_POTENTIALS,
                              .with_shares = request & ALL_SHARES,
                              .zero_electrodes = request & LEYDEN_NO_ELECTRODE_FORCES,
                              .is_in_stream = request & LEYDEN_IN_STREAM,
                              .has_electrodes = atoms->model->num_electrodes > 0,
                              .is_slab = atoms->model->boundary == LEYDEN_BOUNDARY_SLAB};
    plan->skip_electrode_pairs = plan->zero_electrodes && !plan->with_energy;
    plan->traffic = plan->with_forces ? FORCES_TO_HOSTS : NO_FORCES;
    /* The virial of shaped sites follows from their forces, and every rank must be able to give it.
     */
    if (plan->with_virial && atoms->arrays.sites.has_shapes)
        plan->traffic = FORCES_TO_ALL;
    return LEYDEN_SUCCESS;
}

/* A prediction saves only a wait, so there is none where the CPU waits anyway. */
void plan_rebuilds(evaluation_plan *plan, const atom_system *atoms, const electrode_set *electrodes,
                   bool is_in_doubt)
{
    const bool needs_reference = !electrodes_fit_box(electrodes);
    plan->looks_first = is_in_doubt || needs_reference || !atoms->past.is_current ||
                        electrodes->history.is_restless || electrodes->solver->is_iterative ||
                        !atoms->queue->traits.is_asynchronous;
    plan->rebuilds = schedule_plan(&atoms->past, &atoms->frame.box, !plan->looks_first);
    plan->rebuilds.matrix = needs_reference;
}

/* A new list may turn out to be full. */
bool plan_needs_no_wait(const evaluation_plan *plan)
{
    return plan->is_in_stream && plan->with_forces && !plan->with_energy &&
           !plan->with_potentials && !plan->looks_first && !plan->rebuilds.list;
}

int plan_recording(const evaluation_plan *plan, const electrode_set *electrodes)
{
    if (!electrodes->solver->can_be_recorded || plan->with_shares)
        return NO_RECORDING;
    return 4 * (plan->request & ALL_RESULTS) + 2 * plan->is_in_stream + plan->rebuilds.list;
}

tile_pass plan_pass(const evaluation_plan *plan, const force_field *forces)
{
    tile_pass pass = tiles_pass(&forces->tiles);
    pass.with_energy = plan->with_energy;
    pass.with_virial = plan->with_virial;
    pass.skip_electrode_pairs = plan->skip_electrode_pairs;
    return pass;
}
