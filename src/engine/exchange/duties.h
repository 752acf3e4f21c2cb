/* Which workers have the PME grid, and whether they share the solve. */
#ifndef LEYDEN_ENGINE_EXCHANGE_DUTIES_H
#define LEYDEN_ENGINE_EXCHANGE_DUTIES_H

#include "engine/queue/queue.h"

/* The convolutions of an evaluation: one more gives the potential that the electrodes answer. */
static inline int grid_passes(const atom_arrays *atoms)
{
    return atoms->num_electrode_atoms > 0 ? 2 : 1;
}

/* These are the same on all ranks of a team of `size` workers. */
index_range choose_grid_ranks(const work_queue *queue, int size, int num_atoms, int passes);
/* The `grid_layers` of the queue's team. */
int choose_grid_layers(const work_queue *queue, const column_path *path);
bool choose_shared_solve(const work_queue *queue, int size, int num_electrode_atoms);

/* About what a solve reads, known before there is a matrix. */
double usual_inverse_bytes(double rows);

#endif
