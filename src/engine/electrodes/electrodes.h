/* The electrodes: which solver finds their charges, when it must start anew, and their results.
 *
 * A solver prepares for reference positions of the electrode atoms and a reference box. It gets a
 * new reference when they have moved. */
#ifndef LEYDEN_ENGINE_ELECTRODES_ELECTRODES_H
#define LEYDEN_ENGINE_ELECTRODES_ELECTRODES_H

#include "engine/electrodes/conjugate_gradients.h"
#include "engine/electrodes/matrix.h"

/* How the electrodes have moved so far, from which `solver: auto` chooses. */
typedef struct electrode_history {
    int references;   /* how often a reference was set, before a restart too */
    int age;          /* evaluations since the latest */
    int patience;     /* evaluations of stillness after which `auto` returns to the matrix */
    bool is_restless; /* the next frame is likely to show that they moved, or that atoms jumped */
} electrode_history;

typedef struct electrode_set {
    int count; /* of electrodes; with none, the functions below do nothing */
    electrode_system system;
    electrode_matrix matrix;
    cg_solver cg;
    const solver_table *solver; /* the one in use */
    void *solver_state;
    const char *solver_reason;

    electrode_history history;
    double_box reference_box;
    double reference_height;
    bool has_reference;       /* the solver is built for the reference */
    bool has_responses;       /* it is prepared for the constraints and the boundary */
    bool has_controls;        /* the device has the model's potentials and charges */
    double empty_capacitance; /* the thermopotentiostat's; 0 until it is needed */

    /* The results of the latest evaluation, which are fetched when they are asked for. */
    bool has_results, has_row_charges; /* the latter: once the device has finished its work */
    double *charges, *potentials;      /* by electrode; an unknown potential is NaN until then */
    double *row_charges;               /* pinned */
} electrode_set;

leyden_status electrodes_set_up(electrode_set *electrodes, atom_system *atoms,
                                const force_field *forces, memory_pool *scratch);
void electrodes_release(electrode_set *electrodes);
/* Collective. Chooses for the present precision and history. There must be no reference. */
leyden_status electrodes_choose_solver(electrode_set *electrodes);

/* How far electrode atoms and the box may be from the reference, in nm. It may be infinite. */
double electrodes_tolerance(const electrode_set *electrodes);
bool electrodes_fit_box(const electrode_set *electrodes);
/* Whether `auto` has left the matrix, and the electrodes have since been still for long enough. */
bool electrodes_have_come_to_rest(const electrode_set *electrodes);
/* Collective. Ventures one matrix again, which the next motion leaves. There must be no reference.
 */
leyden_status electrodes_return_to_matrix(electrode_set *electrodes);
/* Collective. Builds on the frame's box, and the positions in the atoms' matrix_positions. */
leyden_status electrodes_adopt_reference(electrode_set *electrodes);
/* Collective. Renews whatever is out of date for the loaded frame. Without a reference, all
 * electrode atoms must be loaded. */
leyden_status electrodes_refresh(electrode_set *electrodes);

/* Whether the latest halo has the atoms of the rows that this worker owns. */
bool electrodes_suit_halo(const electrode_set *electrodes);
void electrodes_declare_needs(const electrode_set *electrodes, const worker_halo *halo);
/* Collective. Follows halo_finish(), and has the same `keeps_sizes`. */
leyden_status electrodes_follow_halo(electrode_set *electrodes, const worker_halo *halo,
                                     bool *keeps_sizes);
/* Whether several workers own rows. */
bool electrodes_share_solve(const electrode_set *electrodes);

/* As the solver's predict(), solve() and verdict(). */
bool electrodes_predict(electrode_set *electrodes, const motion *moved);
leyden_status electrodes_solve(electrode_set *electrodes, const tile_pass *pass);
leyden_status electrodes_verdict(const electrode_set *electrodes);
/* Notes an evaluation that has succeeded. */
void electrodes_accept(electrode_set *electrodes, bool is_restless);

/* The following need the results of an evaluation. */

/* Fills `charges` and `potentials`. */
leyden_status electrodes_fetch(electrode_set *electrodes);
/* Queues its download. The caller must wait for the device before it calls electrodes_fetch(). */
void electrodes_queue_fetch(electrode_set *electrodes);
/* Collective. Writes the capacitance matrix of the empty cell. */
leyden_status electrodes_find_capacitances(electrode_set *electrodes, const tile_pass *pass,
                                           double *capacitances);
/* Collective. The charge that the thermopotentiostat gives the second electrode for the next step.
 * The results must have been fetched. */
leyden_status potentiostat_next_charge(electrode_set *electrodes, const tile_pass *pass,
                                       int64_t step, double length, double *charge);

#endif
