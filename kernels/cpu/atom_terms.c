/* The terms that belong to one atom: self energies, applied potentials and the external field. */
#include "cpu/accumulate.h"
#include "cpu/operations.h"
#include "cpu/shares.h"
#include "physics/electrodes.h"

/* A thread owns whole runs of ids, and so their atoms' forces. */
void cpu_atom_terms(void *opaque, const atom_arrays *atoms, index_range ids, uniform_field field,
                    double splitting, bool with_energy)
{
    const cpu_state *state = opaque;
    const bool with_forces = field.x != 0 || field.y != 0 || field.z != 0;
    const int count = ids.end - ids.begin, runs = pieces_of(count, RUN_SIZE);
    if (!with_forces && !with_energy)
        return;
#pragma omp parallel for num_threads(state->threads) if (count > FEW_ITEMS) schedule(static)
    for (int run = 0; run < runs; run++) {
        const index_range members = run_in(ids, run);
        double sums[NUM_SUMS] = {0};
        for (int id = members.begin; id < members.end; id++) {
            const atom_result result = single_atom_terms(atoms, id, field, splitting);
            if (with_forces)
                add_owned_force(atoms, atoms->slot_of[id], result.force.x, result.force.y,
                                result.force.z);
            for (int which = 0; with_energy && which < NUM_SUMS; which++)
                sums[which] += result.sums[which];
        }
        for (int which = 0; which < NUM_SUMS; which++)
            add_to_tally(atoms, (tally_sum)which, sums[which]);
    }
}
