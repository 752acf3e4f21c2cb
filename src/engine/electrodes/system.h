/* The linear system A q = b of the electrode atoms' charges, as every solver sees it.
 *
 * A row of the system is an electrode atom. The controls are what the electrodes are held at: a
 * potential each, and constraints on sums of their charges. */
#ifndef LEYDEN_ENGINE_ELECTRODES_SYSTEM_H
#define LEYDEN_ENGINE_ELECTRODES_SYSTEM_H

#include "engine/electrodes/owners.h"
#include "engine/forces/forces.h"

typedef struct electrode_system {
    work_queue *queue;
    atom_system *atoms;
    const force_field *forces;

    int size;                        /* the number of rows */
    int *row_atoms;                  /* each row's atom, in CPU memory */
    leyden_restriction *restriction; /* from all atoms to the rows */
    row_owners owners;

    electrode_parameters *table; /* the controls in CPU memory: by electrode, */
    double *targets;             /* and by constraint */
    electrode_equations equations;
} electrode_system;

/* `queue`, `atoms` and `forces` must be set, and the model must have electrodes. */
leyden_status system_set_up(electrode_system *system, memory_pool *scratch);

static inline int electrode_of_row(const electrode_system *system, int row)
{
    return system->atoms->model->electrode_of[system->row_atoms[row]];
}

/* Fills the controls from the model. */
void describe_controls(electrode_system *system);
void upload_controls(const electrode_system *system);
/* Holds an electrode of the model at a charge. A thermopotentiostat's other one gets the rest. */
void hold_electrode_charge(const electrode_system *system, int electrode, double charge);

/* Adds the right-hand side of a unit potential on one electrode, with the field that this implies,
 * to a vector in CPU memory. `positions` are by row. */
void add_unit_potential(const electrode_system *system, const surroundings *around, int electrode,
                        const double *positions, double *vector);

#endif
