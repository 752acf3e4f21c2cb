/* The atoms on the device: their parameters and charges, their order in space, and the frame that
 * was last loaded. */
#ifndef LEYDEN_ENGINE_ATOMS_ATOMS_H
#define LEYDEN_ENGINE_ATOMS_ATOMS_H

#include "engine/atoms/schedule.h"
#include "engine/queue/queue.h"
#include "model/model.h"

typedef struct atom_system {
    work_queue *queue;
    leyden_model *model; /* the context's own copy, in which hidden sites are atoms */
    int num_host_atoms;  /* those without the hidden sites, which come last */
    int *charge_atom_of; /* a copy of the device's table in CPU memory; NULL without sites */
    int *matrix_row_of;  /* likewise, and never NULL */
    bool has_lennard_jones;
    int num_strong_atoms; /* those with a strength: Lennard-Jones or expressions */

    /* The kernels' view. Other parts fill in the arrays that belong to them when they are set up.
     */
    atom_arrays arrays;
    staging_buffer wide_forces;
    evaluation_report *report; /* pinned; the device leaves its verdict on a frame here */

    double electrolyte_charge, largest_charge;
    bool has_charges;    /* the device has the model's present charges */
    uniform_field field; /* the external one, as the device has it */
    bool has_field;      /* that is the model's present one */

    frame_input frame; /* of the evaluation under way, or else of the latest */
    schedule past;
} atom_system;

/* `queue`, `model` and `num_host_atoms` must be set. */
leyden_status atoms_set_up(atom_system *atoms, memory_pool *scratch);
leyden_status atoms_set_up_sites(atom_system *atoms, memory_pool *scratch);
/* Allocates the arrays whose type follows the queue's precision. */
leyden_status atoms_allocate_points(atom_system *atoms);

/* Collective. Gives the model all ranks' new charges, or none if any is refused. `status` is the
 * result of the caller's own checks. */
leyden_status atoms_set_charges(atom_system *atoms, leyden_status status, int count, const int *ids,
                                const double *charges);
/* Uploads the model's charges, unless the device has them. */
void atoms_refresh_charges(atom_system *atoms);
/* Likewise for the external field. */
void atoms_refresh_field(atom_system *atoms);

/* Gathers the frame's positions into the order of the slots: those of some marks, or all for NULL.
 */
void atoms_load(atom_system *atoms, load_purpose purpose, const uint32_t *needed);
/* Orders the atoms in space, which must all be loaded, and loads them again. */
void atoms_sort(atom_system *atoms);
/* Moves the device's report to `report`, and clears it on the device. */
void atoms_queue_report(const atom_system *atoms);
/* Collective. Gives large forces sums of their own, until atoms_narrow_forces(). */
leyden_status atoms_widen_forces(atom_system *atoms);
void atoms_narrow_forces(atom_system *atoms);

/* Returns a copy of the loaded positions in CPU memory, by id, or NULL if the pool has failed. */
const double *fetch_positions(const atom_system *atoms, memory_pool *pool);

/* The order as a checkpoint holds it: each slot's atom, and each slot's position when the list was
 * built and when the atoms were sorted. */
typedef struct saved_order {
    double *atom_of, *listed_points, *sorted_points;
} saved_order;

leyden_status atoms_save_order(const atom_system *atoms, const saved_order *saved,
                               memory_pool *scratch);
/* Leaves the listed positions loaded, so that the list can be built from them. */
leyden_status atoms_restore_order(const atom_system *atoms, const saved_order *saved,
                                  memory_pool *scratch);

#endif
