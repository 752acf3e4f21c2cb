/* The terms that belong to one atom, and the moments of the charges that they need. */
#include "cpu/accumulate.h"
#include "cpu/operations.h"
#include "cpu/shares.h"
#include "physics/electrodes.h"
#include "physics/slots.h"

static index_range atoms_in_block(const atom_arrays *atoms, int first)
{
    return (index_range){
        first, lesser(first + BLOCK_SIZE, slots_of(atoms, set_of_slot(atoms, first)).end)};
}

static void add_block(const atom_arrays *atoms, index_range members, const surroundings *around,
                      bool with_energy)
{
    const bool with_forces = has_atom_forces(around);
    double sums[NUM_SUMS] = {0};
    for (int slot = members.begin; slot < members.end; slot++) {
        const atom_result result = single_atom_terms(atoms, atoms->atom_of[slot], around);
        if (with_forces)
            add_owned_force(atoms, slot, result.force.x, result.force.y, result.force.z);
        for (int which = 0; with_energy && which < NUM_SUMS; which++)
            sums[which] += result.sums[which];
    }
    for (int which = 0; with_energy && which < NUM_SUMS; which++)
        add_to_tally(atoms, (tally_sum)which, sums[which]);
}

/* A thread owns whole blocks, and so their forces. */
void cpu_atom_terms(void *opaque, const atom_arrays *atoms, tile_slice slice,
                    const surroundings *around, atom_output output)
{
    const cpu_state *state = opaque;
    const int rows = count_rows(slice);
#pragma omp parallel for num_threads(state->threads) if (rows * BLOCK_SIZE > FEW_ITEMS)            \
    schedule(static)
    for (int nth = 0; nth < rows; nth++) {
        const index_range members = atoms_in_block(atoms, nth_row(slice, nth) * BLOCK_SIZE);
        if (output != ATOM_POTENTIALS)
            add_block(atoms, members, around, output == ATOM_FORCES_AND_ENERGIES);
        else
            for (int slot = members.begin; slot < members.end; slot++)
                add_potential(atoms, slot, own_potential(atoms, atoms->atom_of[slot], around));
    }
}

/* A thread owns whole blocks. */
void cpu_sum_moments(void *opaque, const atom_arrays *atoms, atom_set set, index_range slots,
                     const surroundings *around)
{
    const cpu_state *state = opaque;
    const int count = slots.end - slots.begin, blocks = pieces_of(count, BLOCK_SIZE);
#pragma omp parallel for num_threads(state->threads) if (count > FEW_ITEMS) schedule(static)
    for (int block = 0; block < blocks; block++) {
        const index_range members = atoms_in_block(atoms, slots.begin + block * BLOCK_SIZE);
        for (int power = 0; power < NUM_MOMENTS; power++) {
            double sum = 0;
            for (int slot = members.begin; slot < members.end; slot++)
                sum += slot_moment(atoms, around, slot, power);
            add_exactly(atoms, &atoms->moments[set * NUM_MOMENTS + power], sum);
        }
    }
}
