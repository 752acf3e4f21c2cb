/* A model at work, and the parts of the engine that share it. Each part has a file of its name. */
#ifndef LEYDEN_ENGINE_CONTEXT_H
#define LEYDEN_ENGINE_CONTEXT_H

#include "engine/atoms/schedule.h"
#include "engine/exchange/array_layouts.h"
#include "engine/exchange/slices.h"
#include "engine/forces/pme_choice.h"
#include "engine/queue/device.h"
#include "engine/queue/trace.h"
#include "engine/worker.h"
#include "model/expression_programs.h"
#include "model/expression_study.h"
#include "mpi/collectives.h"
#include "mpi/ownership.h"

/* Memory that grows to the largest size asked of it. */
typedef struct staging_buffer {
    memory_pool pool;
    void *data;
    size_t bytes;
} staging_buffer;

/* This rank as a host. */
typedef struct host_state {
    ownership owners; /* empty until the ranks have named their atoms */
    int count, num_guests;
    array_layouts layouts;
    bool has_images;
    void *bound_forces, *stream;
    bool has_stream;
    bool queues_forces;           /* the device can write the bound forces where they are, */
    delivery queued;              /* and recordings hold this way to do it */
    int *ids, *location_of;       /* on the device; the guests' ids follow the rank's own */
    staging_buffer all_positions; /* with guests or several ranks: their arrays joined */
    staging_buffer images, input, landing;
    force_routes routes; /* with several ranks */
    staging_buffer route_starts, route_tables, route_rooms, sent_forces, received_forces;
    bool sums_magnitudes; /* their bound has not been enough */
    staging_buffer wide_forces;
    staging_buffer guest_positions, guest_results[GUEST_CHARGE_POSITIONS + 1];
} host_state;

typedef struct electrode_state {
    leyden_restriction *restriction; /* all atoms to matrix rows */
    int *row_atoms;                  /* host copies of matrix_atoms, */
    double *row_charges;             /* of electrode_charges, */
    electrode_parameters *table;     /* of electrodes, */
    double *targets;                 /* and of the equations' */
    electrode_equations equations;
    int64_t *constrained_sums;

    leyden_solver solver;
    char solver_reason[DESCRIPTION_SIZE];
    bool
        has_reference; /* matrix_positions are set, and the matrix is built if there is to be one */
    bool has_responses; /* they suit the constraints and the boundary */
    bool has_controls;  /* the device has the table and the targets */
    bool is_restless;   /* the electrodes are likely to have moved, or the atoms to have jumped */
    int references;     /* how often they were set, beyond a restart too */
    int age;            /* evaluations since then */
    int patience;       /* evaluations of stillness after which `auto` returns to the matrix */
    double_box matrix_box;
    double matrix_height;

    double empty_capacitance; /* the thermopotentiostat's; 0 until it is needed */

    /* With a matrix, on the solver rank. */
    memory_pool matrix_pool, response_pool;
    double *factor;           /* double precision */
    float *inverse;           /* mixed precision */
    float *own_tiles;         /* of the inverse, on every rank that applies any */
    double *uniform_response; /* A^-1 1, in CPU memory */
} electrode_state;

/* What conjugate gradients carry from one evaluation to the next. */
typedef struct cg_memory {
    int num_solutions, newest;
    double guess, slope; /* of a finite field's unknown potential, and of its error by that guess */
} cg_memory;

typedef struct cg_state {
    cg_arrays arrays;
    cg_scalars *scalars; /* pinned */
    double *solutions[CG_HISTORY];
    int64_t *saved_potentials;
    double tolerance;
    int max_iterations;
    cg_memory past, next; /* the latter counts once the evaluation has succeeded */
    bool has_failed;
    int64_t iterations;
} cg_state;

typedef struct expression_state {
    expression_programs of_pairs, of_gyration;
    expression_law law;
    double gyration_uniforms[MAX_UNIFORMS];
    bool parameters_changed; /* in the model, since all that follows from them was computed */
    int num_weighted_pairs;
    weighted_pair *weighted_pairs;
    int num_tails;
    expression_study *tails;         /* of the expressions with a long-range correction */
    double tail_energy, tail_virial; /* each times the volume */
    int64_t compilations;
} expression_state;

/* Who does what. */
typedef struct sharing_state {
    worker_team team; /* the real ranks, or those of a rehearsal */
    bool shares_solve;
    memory_pool pool;
    double *bounds, *balanced; /* of the slices, by rank and one more; and room for the next ones */
    rank_load *loads;          /* by rank; the rank's own follows its samples */
    int countdown;             /* evaluations until the next samples are complete */
    int rounds, samples;       /* so far; in this round */
    int64_t rebalancings;
    index_range backlog;  /* electrolyte rows that a CPU keeps for when it would wait */
    leyden_status status; /* of the collectives in this evaluation */
} sharing_state;

typedef struct timing_state {
    bool is_wanted, is_on; /* by the user; in this evaluation, for whatever reason */
    lane lane;
    bool is_after_solve;
    int step; /* under way, or -1 */
    trace record;
    double stage_seconds[NUM_STAGES];
} timing_state;

typedef struct rehearsal_state {
    bool is_on;
    int *counts;   /* by rank: its evaluations, of which the first is not kept */
    trace *traces; /* [rank][MAX_REHEARSED] */
    int *starts;   /* of the ranks' even shares of the host's atoms */
} rehearsal_state;

/* Beyond it the electrode matrix counts as singular. */
#define MOST_AMPLIFICATION 1e7

/* What the positions have asked of the accuracy, beyond the options and the model. */
typedef struct accuracy_choice {
    double amplification; /* of errors, by the electrodes' Gaussians; 0 until it is known */
    bool needs_double;
} accuracy_choice;

typedef struct boundary_state {
    boundary_place place;
    bool is_placed;
    bool has_told_of_wrapping;
    int top_by_field; /* model_top_by_field() before any potential was set */
} boundary_state;

/* The evaluation under way, or else the latest. */
typedef struct evaluation {
    int request;
    frame_input frame;
    rebuild_plan plan;
    bool is_under_way, has_results;
    bool has_motion, has_new_matrix, has_new_boundary;
    bool has_jumped; /* the frame does not follow on from the one before */
    motion moved;    /* from the state that earlier evaluations left */
    exact_sum sums[NUM_SUMS], virial[NUM_VIRIAL_COMPONENTS];
    double *potentials, *charges; /* by electrode; a potential is NaN until it is fetched */
    gyration_group *groups;       /* pinned */
    bool has_electrode_charges, has_groups;
    int products; /* with the matrix that conjugate gradients never form */
} evaluation;

struct worker_context {
    leyden_model *model; /* with hidden sites as atoms */
    uint64_t model_identity;
    int num_host_atoms;
    int *charge_atom_of; /* a host copy; NULL without sites */
    double origin[3];
    boundary_state boundary;
    leyden_device *device;
    const backend_table *backend;
    const precision_table *kernels;
    void *state;
    collectives links;
    memory_pool pool;
    accuracy_choice accuracy;
    bool use_double;
    leyden_status lasting_failure; /* after which the context can only be destroyed */

    atom_arrays atoms;
    double electrolyte_charge, largest_charge;
    bool charges_changed; /* in the model, since the device got them */
    pair_law law;
    double dispersion_coefficient, dispersion_virial; /* each times the volume */
    exception_arrays exceptions;
    int num_exceptions, first_electrode_exception;
    expression_state expressions;
    gyration_arrays groups;
    leyden_restriction *group_restriction;
    electrode_state electrodes;
    cg_state cg;
    host_state host;

    pme_choice pme;
    pme_grid grid;
    double_box pme_box;

    sharing_state sharing;
    rehearsal_state rehearsal;
    work_share share;
    tile_slice slice;
    schedule past;
    bool list_has_room;
    evaluation current;
    evaluation_report *report; /* pinned */
    bool is_settled; /* nothing that recordings hold has changed since the last evaluation */

    int64_t evaluations, repeats, sorts, list_builds, matrix_builds;
    timing_state timing;
};

/* context.c */
/* Refuses a call in the middle of an evaluation, and makes the device current. */
leyden_status enter_context(worker_context *context);
/* Waits for the device, and gives every rank the first failure. Collective. */
leyden_status settle(worker_context *context, leyden_status status);

/* lanes.c: the order and the timing of queued work */
/* Around an evaluation. */
void start_timing(worker_context *context);
void finish_timing(worker_context *context);
void begin_stage(worker_context *context, stage which);
/* The same, for a step with more to say than its stage. Returns the step that was under way. */
int begin_step(worker_context *context, trace_step step, bool may_join);
void resume_step(worker_context *context, int step);
void use_lane(worker_context *context, lane which);
void order_lanes(worker_context *context, lane first, lane then);
/* Call this when an argument of any queued operation changes. */
void forget_recordings(worker_context *context);

/* Queues `work` as a recording if nothing has changed for a while, and else as it is. */
leyden_status queue_recorded(worker_context *context, int recording,
                             leyden_status (*work)(worker_context *));

/* sharing.c */
/* Sets roles and first slices for a team of some size, whose grid and matrix the caller then mends.
 */
leyden_status form_team(worker_context *context, int rank, int size);
void take_slice(worker_context *context);
bool can_share_solve(const worker_context *context, int size);
bool is_solver(const worker_context *context);
/* Whether this evaluation is to be timed for the balance. */
bool wants_sample(const worker_context *context);
void note_evaluation(worker_context *context, bool was_sampled);
rank_load sampled_load(const worker_context *context, const trace *record);
/* Moves the bounds by the loads. Returns whether that was worth it. */
bool move_bounds(worker_context *context);
/* Collective, before a list is built. Moves the slices if samples are ready. */
leyden_status rebalance(worker_context *context);

/* communication.c: a failure sticks until take_link_status() */
void communicate(void *context, const collective *what);
void sum_at_all(worker_context *context, void *words, int64_t count);
/* With the solver rank as its root. A CPU works off its backlog while it waits. */
void communicate_for_solve(worker_context *context, collective_kind kind, void *words,
                           int64_t count);
leyden_status take_link_status(worker_context *context);

/* routes.c */
/* Collective. For hosts whose atoms lie from starts[rank] on, in the order of their locations. */
leyden_status plan_routes(worker_context *context, const int *starts);
void route_results(worker_context *context);
/* Gives each message all the room that it could need; or what the latest report shows that it
 * needs. */
void widen_routes(worker_context *context);
void fit_routes(worker_context *context);

/* rehearsal.c */
void keep_trace(worker_context *context);
void release_rehearsal(worker_context *context);

/* boundary.c */
/* Checks the host's box, and sets the frame's box and surroundings. */
leyden_status accept_box(worker_context *context, const double box[9]);
/* `height` is the host's, and `box` has a slab's vacuum. */
surroundings surroundings_of(const worker_context *context, const double_box *box, double height);
/* The squared displacement beyond which a frame needs its boundary found anew; may be infinite. */
float jump_limit(const worker_context *context);
/* Whether the loaded frame needs the next, which is collective. That needs the positions as they
 * were given if the frame has jumped. */
bool boundary_is_due(const worker_context *context);
leyden_status review_boundary(worker_context *context);
void adopt_boundary(worker_context *context, boundary_place place);
void sum_moments(worker_context *context, atom_set set);

/* accuracy.c */
/* Chooses the kernels, PME's parameters and the pair law. */
leyden_status set_up_accuracy(worker_context *context);
double pme_tolerance(const worker_context *context);
/* How large a point's coordinates may be, in nm; 0 for no limit. */
double reach_of_precision(const worker_context *context);
/* Whether the loaded frame needs the next, which is collective. */
bool accuracy_is_due(const worker_context *context);
leyden_status review_accuracy(worker_context *context);
/* Collective. If the choice changes any arithmetic, the order, the grid and the matrix are gone. */
leyden_status adopt_accuracy(worker_context *context, accuracy_choice choice);

/* sites.c */
leyden_status set_up_sites(worker_context *context, memory_pool *scratch);

/* atoms.c */
leyden_status set_up_atoms(worker_context *context, memory_pool *scratch);
leyden_status set_up_pair_table(worker_context *context, memory_pool *scratch);
/* The arrays by slot whose type follows the precision. */
leyden_status allocate_points(worker_context *context);
void refresh_charges(worker_context *context);
/* A host copy of the loaded positions, by id; NULL after a failure of the pool. */
const double *fetch_positions(const worker_context *context, memory_pool *pool);

/* exceptions.c */
leyden_status set_up_exceptions(worker_context *context, memory_pool *scratch);
void add_exception_potentials(worker_context *context, const tile_pass *pass,
                              potential_pairs pairs);
void add_exception_forces(worker_context *context, const tile_pass *pass);

/* expressions.c */
/* Gives the atoms that have expressions and no Lennard-Jones their strength of -1. */
leyden_status mark_expression_atoms(worker_context *context, atom_parameters *parameters,
                                    memory_pool *scratch);
leyden_status set_up_expressions(worker_context *context, memory_pool *scratch);
leyden_status set_up_expression_law(worker_context *context, memory_pool *scratch);
void release_expressions(worker_context *context);
leyden_status refresh_parameters(worker_context *context);

/* reciprocal.c */
/* The least memory that this rank needs for a grid. */
double grid_bytes(const worker_context *context, const pme_grid *grid);
leyden_status plan_grid(worker_context *context, pme_grid grid);
leyden_status fit_grid_to_box(worker_context *context);
void follow_box(worker_context *context);
/* These do nothing on a rank without reciprocal space. */
void spread_charges(worker_context *context, atom_set set, bool add);
void find_grid_potentials(worker_context *context, atom_set at);
void find_grid_forces(worker_context *context);
/* From the grid as the forces left it. */
void add_grid_potentials(worker_context *context, atom_set at);

/* electrodes.c */
leyden_status set_up_electrodes(worker_context *context, memory_pool *scratch);
leyden_status choose_solver(worker_context *context);
/* How far electrode atoms and the box may be from the reference, in nm; may be infinite. */
double reference_tolerance(const worker_context *context);
bool reference_fits_box(const worker_context *context);
/* Builds on matrix_positions, which hold the electrodes in the frame's box. */
leyden_status adopt_reference(worker_context *context);
leyden_status refresh_electrodes(worker_context *context);
leyden_status solve_electrodes(worker_context *context, const tile_pass *pass);

/* control.c */
leyden_status check_electrode(const worker_context *context, int electrode);
bool total_is_held(const leyden_model *model);
/* Fills the host's table and targets from the model; uploads them. */
void describe_controls(worker_context *context);
void upload_controls(worker_context *context);
void hold_electrode_charge(worker_context *context, int electrode, double charge);

/* responses.c */
leyden_status refresh_responses(worker_context *context);
leyden_status find_capacitances(worker_context *context, double *capacitances);

/* conjugate_gradients.c */
leyden_status set_up_cg(worker_context *context, memory_pool *scratch);
void choose_cg_tolerance(worker_context *context);
leyden_status solve_by_cg(worker_context *context);
/* Solves for a host vector in place, with the total held at zero if the model holds it. */
leyden_status solve_vector_by_cg(worker_context *context, double *vector);
void remember_solution(worker_context *context);
leyden_status explain_no_convergence(const worker_context *context);

/* matrix_file.c: on the solver rank, given the matrix's memory and that of its uniform response */
/* Returns false, with a warning unless there is no file, if the matrix must be built. */
bool read_matrix_file(worker_context *context, uint64_t key, void *matrix, size_t bytes);
void write_matrix_file(worker_context *context, uint64_t key, const void *matrix, size_t bytes);

/* matrix.c */
/* `reserve` is the bytes that must stay free beside the matrix. */
leyden_status check_matrix_memory(worker_context *context, double reserve);
void release_matrix(worker_context *context);
leyden_status refresh_matrix(worker_context *context);
/* The tiles of the inverse that a rank applies when the solve is shared. */
index_range tiles_of_rank(const worker_context *context, int rank);
void find_own_tiles(worker_context *context);
/* On the solver rank: overwrites a host vector by A^-1 times it. */
leyden_status solve_vector_by_matrix(worker_context *context, double *vector);

/* gyration.c */
leyden_status set_up_gyration(worker_context *context, memory_pool *scratch);
void add_gyration_forces(worker_context *context);

/* host.c */
leyden_status set_up_host(worker_context *context);
void release_host(worker_context *context);
leyden_status reserve_staging(worker_context *context, staging_buffer *buffer, leyden_memory memory,
                              size_t bytes);

/* exchange.c */
/* Checks and stages this rank's positions; not collective. */
leyden_status accept_positions(worker_context *context, const double box[9], const void *positions);
leyden_status exchange_positions(worker_context *context);
/* Queues the report, and the bound forces before it. */
void queue_results(worker_context *context);
/* After the wait: completes the way of bound forces into CPU memory; not collective. */
leyden_status return_bound_forces(worker_context *context);

/* evaluate.c */
leyden_status reserve_list(worker_context *context);

/* passes.c */
tile_pass describe_pass(const worker_context *context);
/* Does some rows of the backlog; false if there were none. */
bool work_on_backlog(void *context);
/* Queues all work of the evaluation from the list on, by its plan. */
leyden_status queue_passes(worker_context *context);

/* results.c */
/* As enter_context(), and refuses unless the latest evaluation succeeded with this request. */
leyden_status enter_results(worker_context *context, int request);

/* Of the neutralising background, in the latest evaluation. */
double background_energy(const worker_context *context);
/* Brings the electrodes' charges and potentials to `current`. */
leyden_status fetch_electrodes(worker_context *context);
leyden_status find_field(worker_context *context, double field[3]);

/* virial.c */
leyden_status find_virial(worker_context *context, double virial[9]);

/* diagnosis.c: each returns the failure, with a message that names the atoms */
leyden_status explain_bad_frame(worker_context *context, const motion *moved);
leyden_status explain_escape(const worker_context *context, int id);
leyden_status explain_split_pair(worker_context *context);
leyden_status explain_overflow(worker_context *context);
leyden_status explain_singular_matrix(worker_context *context, int id);

#endif
