/* A model at work, and the parts of the engine that share it. Each part has a file of its name. */
#ifndef LEYDEN_ENGINE_CONTEXT_H
#define LEYDEN_ENGINE_CONTEXT_H

#include "engine/device.h"
#include "engine/pme_choice.h"
#include "engine/schedule.h"
#include "engine/slices.h"
#include "model/model.h"
#include "mpi/collectives.h"
#include "mpi/ownership.h"

typedef enum stage {
    NO_STAGE = -1,
    STAGE_EXCHANGE,
    STAGE_LOAD,
    STAGE_SORT,
    STAGE_NEIGHBOUR_LIST,
    STAGE_TILES,
    STAGE_EXCEPTIONS,
    STAGE_PME_SPREAD,
    STAGE_PME_TRANSFORMS,
    STAGE_PME_GATHER,
    STAGE_ELECTRODE_POTENTIALS,
    STAGE_MATRIX,
    STAGE_SOLVE,
    STAGE_GYRATION,
    STAGE_ALL_REDUCE,
    STAGE_DELIVERY,
    NUM_STAGES
} stage;

/* Memory that grows to the largest size asked of it. */
typedef struct staging_buffer {
    memory_pool pool;
    void *data;
    size_t bytes;
} staging_buffer;

typedef struct host_array {
    array_view view; /* without data */
    leyden_memory memory;
} host_array;

/* This rank as a host. */
typedef struct host_state {
    ownership owners; /* empty until the ranks have named their atoms */
    int count;
    host_array arrays[3]; /* by leyden_array */
    bool adds_forces, has_images;
    void *bound_forces;
    int *ids, *location_of; /* this and the rest on the device */
    double *all_positions;  /* with more than one rank: their arrays joined */
    staging_buffer images, input, output, landing;
} host_state;

typedef struct electrode_state {
    leyden_restriction *restriction; /* all atoms to matrix rows */
    int *row_atoms;                  /* host copies of matrix_atoms */
    double *row_charges;             /* and of electrode_charges */
    electrode_equations equations;
    bool has_matrix;
    bool is_restless; /* the latest evaluation had to rebuild the matrix */
    double_box matrix_box;
    /* On the solver rank. */
    memory_pool matrix_pool;
    double *factor; /* double precision */
    float *inverse; /* mixed precision */
    double *response;
} electrode_state;

/* The evaluation under way, or else the latest. */
typedef struct evaluation {
    int request;
    frame_input frame;
    rebuild_plan plan;
    bool is_under_way, has_results;
    bool has_motion, has_new_matrix;
    motion moved; /* from the state that earlier evaluations left */
    exact_sum sums[NUM_SUMS];
    double *potentials, *charges; /* by electrode */
    bool has_electrode_charges;
} evaluation;

struct leyden_context {
    leyden_model *model;
    leyden_device *device;
    const backend_table *backend;
    const precision_table *kernels;
    void *state;
    collectives links;
    memory_pool pool;
    bool use_double;

    atom_arrays atoms;
    double electrolyte_charge, largest_charge;
    bool charges_changed; /* in the model, since the device got them */
    pair_law law;
    double dispersion_coefficient;
    exception_arrays exceptions;
    int num_exceptions, first_electrode_exception;
    gyration_arrays groups;
    leyden_restriction *group_restriction;
    electrode_state electrodes;
    host_state host;

    pme_choice pme;
    pme_grid grid;
    double_box pme_box;

    work_share share;
    tile_slice slice;
    schedule past;
    bool list_has_room;
    evaluation current;
    evaluation_report *report; /* pinned */
    bool is_settled; /* nothing that recordings hold has changed since the last evaluation */

    int64_t evaluations, repeats, sorts, list_builds, matrix_builds;
    bool times_stages;
    double stage_seconds[MAX_STAGES];
};

/* context.c */
/* Refuses a call in the middle of an evaluation, and makes the device current. */
leyden_status enter_context(leyden_context *context);
/* Waits for the device, and gives every rank the first failure. Collective. */
leyden_status settle(leyden_context *context, leyden_status status);

/* lanes.c: the order and the timing of queued work */
void begin_stage(leyden_context *context, stage which);
void use_lane(leyden_context *context, lane which);
void order_lanes(leyden_context *context, lane first, lane then);
/* Call this when an argument of any queued operation changes. */
void forget_recordings(leyden_context *context);

/* atoms.c */
leyden_status set_up_atoms(leyden_context *context, memory_pool *scratch);
void refresh_charges(leyden_context *context);

/* exceptions.c */
leyden_status set_up_exceptions(leyden_context *context, memory_pool *scratch);
void add_exception_potentials(leyden_context *context, const tile_pass *pass);
void add_exception_forces(leyden_context *context, const tile_pass *pass);

/* reciprocal.c */
void set_up_reciprocal(leyden_context *context);
leyden_status fit_grid_to_box(leyden_context *context);
/* Spreads a set, solves, and gathers electrode potentials or, with all charges known, forces. */
void solve_reciprocal(leyden_context *context, atom_set set);

/* electrodes.c */
leyden_status set_up_electrodes(leyden_context *context, memory_pool *scratch);
leyden_status check_electrode(const leyden_context *context, int electrode);
bool matrix_fits_box(const leyden_context *context);
leyden_status solve_electrodes(leyden_context *context, const tile_pass *pass);

/* matrix.c */
leyden_status check_matrix_memory(leyden_context *context);
leyden_status refresh_matrix(leyden_context *context);

/* gyration.c */
leyden_status set_up_gyration(leyden_context *context, memory_pool *scratch);
leyden_status add_gyration_forces(leyden_context *context);

/* host.c */
leyden_status set_up_host(leyden_context *context);
void release_host(leyden_context *context);
leyden_status reserve_staging(staging_buffer *buffer, leyden_memory memory, size_t bytes);

/* exchange.c */
/* Checks and stages this rank's positions; not collective. */
leyden_status accept_positions(leyden_context *context, const double box[9], const void *positions);
leyden_status exchange_positions(leyden_context *context);
/* Queues the report, and the bound forces before it. */
void queue_results(leyden_context *context);
/* After the wait: completes the way of bound forces into host memory. */
leyden_status return_bound_forces(leyden_context *context);

/* passes.c */
/* Queues all work of the evaluation from the list on, by its plan. */
leyden_status queue_passes(leyden_context *context);

/* results.c */
/* As enter_context(), and refuses unless the latest evaluation succeeded with this request. */
leyden_status enter_results(leyden_context *context, int request);

/* diagnosis.c: each returns the failure, with a message that names the atoms */
leyden_status explain_bad_frame(leyden_context *context, const motion *moved);
leyden_status explain_overflow(leyden_context *context);
leyden_status explain_singular_matrix(leyden_context *context, int row);

#endif
