/* The table of one variant's operations. */
#include "cpu/accumulate.h"
#include "cpu/variant.h"

static void release_variant(cpu_state *state)
{
    VARIANT(release_pme)(state);
    VARIANT(release_list)(state);
}

static void prepare(void *opaque, const atom_arrays *atoms, const worker_team *team)
{
    cpu_state *state = opaque;
    state->team = team;
    if (state->release_variant)
        state->release_variant(state);
    state->release_variant = release_variant;
    if (cpu_prepare_workers(state, atoms->num_slots))
        VARIANT(prepare_list)(state, atoms);
}

#define VARIANT_ENTRY(part, name) .part.name = VARIANT(name),
#define INVARIANT_ENTRY(part, name) .part.name = cpu_##name,

const operation_table VARIANT(table) = {
#if !LEYDEN_DOUBLE_PAIRS
    .electrodes.compress_inverse = VARIANT(compress_inverse),
    .electrodes.apply_inverse = VARIANT(apply_inverse),
#endif
    .real_size = sizeof(real),
    .atoms.prepare = prepare,
    VARIANT_OPERATIONS(VARIANT_ENTRY) INVARIANT_OPERATIONS(INVARIANT_ENTRY)};
