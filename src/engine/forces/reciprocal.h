/* Reciprocal space by smooth PME: the grid, its transforms and the influence function.
 *
 * One rank has it, or several share it. On other ranks the operations do nothing. */
#ifndef LEYDEN_ENGINE_FORCES_RECIPROCAL_H
#define LEYDEN_ENGINE_FORCES_RECIPROCAL_H

#include "engine/atoms/atoms.h"
#include "engine/forces/pencils.h"
#include "engine/forces/pme_choice.h"
#include "engine/forces/transposition.h"

typedef struct reciprocal_space {
    work_queue *queue;
    const atom_system *atoms;
    bool keeps_first_pme; /* for the sake of a matrix file of version 1 */
    pme_cell cell;        /* that the choice is for */
    pme_choice choice;
    pme_grid grid;      /* zeros while there is none */
    double_box box;     /* that the influence function is for */
    bool has_influence; /* it suits the grid and the team */
    spectrum_buffers spectrum;
    pencil_messages lines;
} reciprocal_space;

/* Whether the frame's box needs another grid. */
bool reciprocal_needs_grid(const reciprocal_space *space);
/* Collective. Allocates a grid and plans its transforms. There must be none at the time. The cell
 * orders its axes, and says how to divide it among ranks. */
leyden_status reciprocal_plan(reciprocal_space *space, pme_grid grid);
/* Makes room for this rank's part in another team, which a rehearsal has formed. */
leyden_status reciprocal_follow_team(reciprocal_space *space);
/* Computes the influence function for the frame's box, unless it is there. */
void reciprocal_follow_box(reciprocal_space *space);

/* The atoms that this rank's part of the grid needs. */
grid_reach reciprocal_reach(const reciprocal_space *space);

/* These are collective if the grid is shared. */

/* Spreads a set, as spread_charges() in kernels/operations/forces.h does. */
void reciprocal_spread(const reciprocal_space *space, atom_set set, bool add);
/* Transforms the spread charges, and adds their potential at the electrode atoms. */
void reciprocal_find_potentials(const reciprocal_space *space);
/* Transforms the spread charges, and adds their forces on all atoms. */
void reciprocal_find_forces(const reciprocal_space *space, const tile_pass *pass);
/* Adds the potentials of all atoms, by slot, from the grid as the last transform left it. All atoms
 * must be loaded. */
void reciprocal_add_potentials(const reciprocal_space *space, int64_t *potentials);
/* Adds to `potentials`, by slot, what gives one of an atom's shares when it is multiplied by half
 * its charge. The energy's comes from the grid as the forces left it, so it must be the first. */
void reciprocal_add_share(const reciprocal_space *space, int share, int64_t *potentials);

/* About the memory that this rank needs for its grid, or if it has none yet, for that of the
 * model's box. */
double reciprocal_memory(const reciprocal_space *space);
/* The bytes that one convolution reads and writes on this rank. */
double reciprocal_transform_bytes(const reciprocal_space *space);

#endif
