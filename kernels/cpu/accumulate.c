/* The forces that each thread sums for itself, and the headroom that large ones take. */
#include "cpu/accumulate.h"

bool cpu_prepare_workers(cpu_state *state, int num_slots)
{
    const char *purpose = "the forces of each thread";
    cpu_release_workers(state);
    state->workers = cpu_require(state, (size_t)state->threads * sizeof(cpu_worker), purpose);
    for (int thread = 0; state->workers && thread < state->threads; thread++) {
        cpu_worker *worker = &state->workers[thread];
        worker->forces = cpu_require(state, (size_t)num_slots * sizeof(slot_sums), purpose);
        worker->touched = cpu_require(state, (size_t)num_slots / BLOCK_SIZE + CACHE_LINE, purpose);
        if (!worker->forces || !worker->touched)
            cpu_release_workers(state);
    }
    return state->workers != NULL;
}

void cpu_release_workers(cpu_state *state)
{
    for (int thread = 0; state->workers && thread < state->threads; thread++) {
        cpu_free(state->workers[thread].touched);
        cpu_free(state->workers[thread].forces);
    }
    cpu_free(state->workers);
    state->workers = NULL;
}

static void fold_block(const cpu_worker *worker, const atom_arrays *atoms, int block)
{
    const int64_t first = (int64_t)block * BLOCK_SIZE, stride = atoms->num_slots;
    uint64_t *restrict sums = (uint64_t *)atoms->forces + first;
    slot_sums *restrict own = worker->forces + first;
    for (int i = 0; i < BLOCK_SIZE; i++) {
        sums[i] += own[i][0];
        sums[stride + i] += own[i][1];
        sums[2 * stride + i] += own[i][2];
        own[i] = (slot_sums){0};
    }
    worker->touched[block] = false;
}

/* A thread owns a range of blocks, in every worker's forces. */
void cpu_fold_forces(const cpu_state *state, const atom_arrays *atoms)
{
    const int team = omp_get_num_threads();
#pragma omp barrier
#pragma omp for schedule(static) nowait
    for (int block = 0; block < atoms->num_slots / BLOCK_SIZE; block++)
        for (int thread = 0; thread < team; thread++)
            if (state->workers[thread].touched[block])
                fold_block(&state->workers[thread], atoms, block);
}

bool cpu_claim_headroom(const atom_arrays *atoms, int slot, double x, double y, double z)
{
    const double size = isnan(x + y + z) ? INFINITY : fmax(fabs(x), fmax(fabs(y), fabs(z)));
    if (atoms->wide_forces && size < WIDE_LIMIT) {
        const int64_t stride = atoms->num_slots;
        const double components[3] = {x, y, z};
        for (int axis = 0; axis < 3; axis++) {
            const double rest =
                add_digits(wide_force_of(atoms, slot, axis), 3 * stride, components[axis]);
            add_atomically(&atoms->forces[axis * stride + slot], to_fixed(rest, FORCE_SCALE));
        }
        return false;
    }
    const uint32_t magnitude = magnitude_of(size);
    /* A slot that is past the limit stops counting, so that its magnitude never wraps. */
    uint32_t *used = &atoms->magnitudes[slot];
    uint32_t total = __atomic_load_n(used, __ATOMIC_RELAXED);
    if (total <= MAGNITUDE_LIMIT)
        total = __atomic_add_fetch(used, magnitude, __ATOMIC_RELAXED);
    int64_t *largest = &atoms->totals->largest_magnitude;
    for (int64_t seen = __atomic_load_n(largest, __ATOMIC_RELAXED); seen < total;)
        if (__atomic_compare_exchange_n(largest, &seen, total, true, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED))
            break;
    if (total <= MAGNITUDE_LIMIT)
        return true;
    flag_overflow(atoms);
    return false;
}
