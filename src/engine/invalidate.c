/* What each event puts out of date. No other file clears these flags. */
#include "engine/context.h"

/* What the parts keep from one evaluation to the next. Some include what is derived from them. */
enum {
    RECORDINGS = 1 << 0,
    RESULTS = 1 << 1,
    DOWNLOADS = 1 << 2, /* the results that have been fetched to CPU memory */
    CHARGES = 1 << 3,
    HALO = 1 << 16,
    OWNERS = 1 << 17,      /* of the electrodes' rows */
    ORDER = 1 << 4 | HALO, /* and the neighbour list */
    BOUNDARY = 1 << 5,
    HEADROOM_DOUBT = 1 << 6,
    LIST_ROOM = 1 << 7,
    PARAMETERS = 1 << 8,
    INFLUENCE = 1 << 9,
    CAPACITANCE = 1 << 10,
    FIELD = 1 << 11,
    CONTROLS = 1 << 12,
    RESPONSES = 1 << 13 | CONTROLS | RECORDINGS,
    REFERENCE = 1 << 14 | RESPONSES,
    GRID = 1 << 15 | INFLUENCE | REFERENCE | HALO
};

static const int consequences[NUM_INVALIDATION_CAUSES] = {
    [EVALUATION_BEGAN] = RESULTS | DOWNLOADS,
    [EVALUATION_FAILED] = ORDER | HEADROOM_DOUBT | RECORDINGS,
    [BUFFERS_CHANGED] = RECORDINGS,
    [BOX_CHANGED] = RECORDINGS,
    [ORIGIN_CHANGED] = BOUNDARY,
    [SLAB_BOUNDARY_MOVED] = RECORDINGS,
    [FIELD_BOUNDARY_MOVED] = RESPONSES,
    [ELECTRODES_SWAPPED] = RESPONSES | CAPACITANCE,
    [CHARGES_CHANGED] = CHARGES | CONTROLS | RECORDINGS,
    [FIELD_CHANGED] = FIELD,
    [FIELD_SWITCHED] = FIELD | RECORDINGS,
    [PARAMETERS_CHANGED] = PARAMETERS | RECORDINGS,
    [TARGETS_CHANGED] = CONTROLS,
    [CONSTRAINTS_CHANGED] = RESPONSES,
    [REFERENCE_OUTGROWN] = REFERENCE,
    [GRID_OUTGROWN] = GRID,
    [LIST_OUTGROWN] = LIST_ROOM | RECORDINGS,
    [SLICES_MOVED] = LIST_ROOM | HALO | RECORDINGS,
    [HALO_OUTGROWN] = HALO,
    [ACCURACY_CHANGED] = GRID | ORDER | LIST_ROOM,
    [TEAM_CHANGED] = RESULTS | ORDER | LIST_ROOM | INFLUENCE | OWNERS | RECORDINGS,
    [FORCES_LOST] = RESULTS,
    [FAILED_LATE] = RESULTS | ORDER,
    [CHECKPOINT_READ] = RESULTS | CHARGES | FIELD | ORDER | PARAMETERS | REFERENCE};

static bool spares(invalidation_cause cause, int item)
{
    return (consequences[cause] & item) != item;
}

void invalidate(worker_context *context, invalidation_cause cause)
{
    force_field *forces = &context->forces;
    electrode_set *electrodes = &context->electrodes;
    const bool drops_halo = !spares(cause, HALO) && context->halo.is_current;
    if (drops_halo)
        halo_drop(&context->halo);
    if (drops_halo || !spares(cause, RECORDINGS))
        queue_forget_recordings(&context->queue);
    context->current.has_results &= spares(cause, RESULTS);
    context->atoms.has_charges &= spares(cause, CHARGES);
    context->atoms.has_field &= spares(cause, FIELD);
    context->atoms.past.is_current &= spares(cause, ORDER);
    context->boundary.is_placed &= spares(cause, BOUNDARY);
    context->host.router.sums_magnitudes &= spares(cause, HEADROOM_DOUBT);
    forces->tiles.list_has_room &= spares(cause, LIST_ROOM);
    forces->expressions.has_parameters &= spares(cause, PARAMETERS);
    forces->gyration.has_groups &= spares(cause, DOWNLOADS);
    forces->reciprocal.has_influence &= spares(cause, INFLUENCE);
    if (!spares(cause, GRID))
        forces->reciprocal.grid = (pme_grid){0};
    electrodes->has_results &= spares(cause, DOWNLOADS);
    electrodes->has_row_charges &= spares(cause, DOWNLOADS);
    electrodes->has_controls &= spares(cause, CONTROLS);
    electrodes->has_responses &= spares(cause, RESPONSES);
    electrodes->has_reference &= spares(cause, REFERENCE);
    if (!spares(cause, OWNERS))
        owners_drop(&electrodes->system.owners);
    if (!spares(cause, CAPACITANCE))
        electrodes->empty_capacitance = 0;
}
