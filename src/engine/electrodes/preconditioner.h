/* The preconditioner of conjugate gradients: a sparse G for which G^T G is nearly A^-1.
 *
 * It follows from the electrode atoms' positions and the box at one time, which it keeps for
 * checkpoints. It changes how soon the charges converge, but not what they converge to. */
#ifndef LEYDEN_ENGINE_ELECTRODES_PRECONDITIONER_H
#define LEYDEN_ENGINE_ELECTRODES_PRECONDITIONER_H

#include "engine/electrodes/system.h"

/* How far electrode atoms or the box move, in nm, before it is built again. Vibrations are less. */
#define PRECONDITIONER_TOLERANCE 0.1

typedef struct preconditioner {
    double_box box;    /* not periodic before the first build */
    double *positions; /* by row, in CPU memory */
    bool is_built;     /* for those */
    memory_pool pool;
    sparse_matrix factor, transpose;
    int *order, *device_order; /* a compact one of the rows, for that geometry */
} preconditioner;

/* Collective. Builds it for the system's reference, unless its own geometry is near enough.
 * Clears `is_kept` if it takes a new geometry. */
leyden_status preconditioner_refresh(preconditioner *self, const electrode_system *system,
                                     bool *is_kept);
/* Frees the matrices, and keeps the geometry. */
void preconditioner_release(preconditioner *self);

#endif
