/* What a backend does for engine/atoms: it loads the atoms and orders them in space. */
#ifndef LEYDEN_OPERATIONS_ATOMS_H
#define LEYDEN_OPERATIONS_ATOMS_H

#include "team.h"

typedef struct atom_operations {
    /* Allocates what sorts and lists need. It comes before all other operations of a table. The
     * backend keeps the pointer to the team, and set_pme_box() must follow any change to the team.
     */
    void (*prepare)(void *state, const atom_arrays *atoms, const worker_team *team);
    /* Runs load_atom() on every slot that is needed, and then measure_motion() or renew_slot() as
     * the frame says. Clears those slots' forces and magnitudes, and the electrodes' potentials. */
    void (*load)(void *state, const atom_arrays *atoms, const frame_input *frame);
    /* Orders atoms by sort_key() of their points, ties by id, and the electrodes' whole segments by
     * segment_precedes(). Then halves each segment again and again along its longest side, down to
     * clusters. Writes atom_of, slot_of and exclusion_slots; the engine loads again. */
    void (*sort)(void *state, const atom_arrays *atoms, const column_path *path);
    /* Adds slot_moment() over some slots of a set to its moments. They start with a block. */
    void (*sum_moments)(void *state, const atom_arrays *atoms, atom_set set, index_range slots,
                        const surroundings *around);
} atom_operations;

#endif
