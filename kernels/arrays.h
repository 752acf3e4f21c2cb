/* The data that the engine and the kernels share. Pointers are to device memory.
 *
 * An atom has an id, which the model fixes, and a slot, which a sort gives it. Electrolyte atoms
 * (all that are in no electrode) take the first slots and electrode atoms the last, each padded to
 * whole blocks. A padding slot stands where the last atom of its block does, without charge. */
#ifndef LEYDEN_ARRAYS_H
#define LEYDEN_ARRAYS_H

#include "program.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    CLUSTER_SIZE = 8,   /* slots that a sort leaves close together */
    BLOCK_SIZE = 32,    /* slots along one side of a tile */
    PIECE_SIZE = 128,   /* slots that a worker's kernels visit or skip together */
    SEGMENT_SIZE = 512, /* slots that a sort refines together */
    RUN_SIZE = 256,     /* atoms, exceptions or group members in one floating-point sum */
    INVERSE_TILE = 128  /* rows and columns in a tile of the packed inverse */
};

enum { SEGMENT_BLOCKS = SEGMENT_SIZE / BLOCK_SIZE };

typedef enum atom_set { ELECTROLYTE_ATOMS, ELECTRODE_ATOMS } atom_set;

/* A half-open range. */
typedef struct index_range {
    int begin, end;
} index_range;

/* A tile pairs two blocks, its row and its column. A slice is some whole rows of each atom_set. */
typedef struct tile_slice {
    index_range rows[2];
} tile_slice;

/* 0, 1 and 2 in some order. */
typedef struct axis_order {
    int at[3];
} axis_order;

/* physics/columns.h describes the path that the slots follow. */
typedef struct column_path {
    axis_order axes;   /* across the layers, across a layer's columns, and along a column */
    int counts[2];     /* of layers, and of the columns in each */
    double lengths[3]; /* along those axes, after which the path repeats; nm */
    double offset;     /* nm; makes coordinates positive */
} column_path;

/* The vectors a, b and c, and the inverses of the diagonal. All zero without periodicity. */
typedef struct double_box {
    double ax, bx, by, cx, cy, cz;
    double inverse_ax, inverse_by, inverse_cz;
    bool periodic, triclinic;
} double_box;

enum { SHORT_POLYNOMIAL = 8, LONG_FLOAT_POLYNOMIAL = 16, LONG_DOUBLE_POLYNOMIAL = 28 };

typedef struct lennard_jones_entry {
    double sigma, four_epsilon;
} lennard_jones_entry;

/* Ewald's division of 1/r between the pairs and the grid. All zero without PME. */
typedef struct ewald_splitting {
    double alpha; /* 1/nm; the grid's part is 2 alpha / sqrt(pi) at r = 0 */
    double range; /* of the pairs' part, nm */
    double shape; /* of the compact splitting's window; 0 for the Gaussian splitting */
    double scale; /* one over that window's mean */
} ewald_splitting;

/* Every method's Coulomb energy is k q q (1/r - Q(t)), and its force over r is
 * k q q (1/r^3 - P(t)), for polynomials in t = argument_scale r^2 - 1. */
typedef struct pair_law {
    double cutoff; /* infinite if there is none */
    double
        coulomb_cutoff; /* at most that; it ends all pairs but those of two atoms with strength */
    double lennard_jones_cutoff, switching_distance;
    bool lennard_jones_is_shaped; /* it is switched, ends before the cutoff, or has a table */
    bool is_shifted, mixes_geometrically;
    int num_types;                    /* 0 without a table */
    const lennard_jones_entry *table; /* by pair of types */
    ewald_splitting splitting;
    int num_terms; /* SHORT_POLYNOMIAL (floats only), or the long one */
    double argument_scale;
    double force_terms[LONG_DOUBLE_POLYNOMIAL], energy_terms[LONG_DOUBLE_POLYNOMIAL];
    const expression_law *expressions; /* in CPU memory; NULL for none */
} pair_law;

/* Lennard-Jones takes two numbers an atom, which are zero if it has none. The size is sigma / 2,
 * or the root of sigma for geometric mixing, and the strength is sqrt(4 epsilon). With a table
 * they are the type and 1. An atom with expressions and no Lennard-Jones has a strength of -1. */
typedef struct atom_parameters {
    double size, strength;
    double squared_width; /* 0 in the electrolyte */
} atom_parameters;

/* What an electrode atom's own energy depends on. */
typedef struct atom_metal {
    double gaussian_width, thomas_fermi_scale, hardness;
} atom_metal;

/* A constraint holds the summed charge of some electrodes, by adding one multiplier to their
 * potentials: an electrode at a fixed charge has its own, and the others share the total's. */
typedef struct electrode_parameters {
    double potential; /* at a fixed charge, only a guess */
    int constraint;   /* -1 for none */
    bool charge_is_fixed;
    index_range runs; /* of conjugate gradients */
} electrode_parameters;

/* What moves a virtual site away from the weighted mean of its parents; all zero if nothing does.
 * The arms lead from the first parent to the other two. */
typedef struct site_shape {
    double cross_weight; /* of the arms' cross product, 1/nm */
    double x_weights[2],
        y_weights[2]; /* of the arms, in the x axis and in a vector of the xy plane */
    double offset[3]; /* along those local axes, nm */
} site_shape;

typedef struct site_recipe {
    int num_parents, parents[3];
    double weights[3];
    double slack; /* nm within which it keeps the host's position; 0 if it is hidden */
    site_shape shape;
} site_recipe;

typedef struct site_link {
    int site; /* its id */
    double weight;
} site_link;

/* All NULL without virtual sites. */
typedef struct site_arrays {
    site_recipe *recipes;
    int *recipe_of;      /* by id; -1 for an atom that is no site */
    int *charge_atom_of; /* by id: itself, or the hidden site that carries its charge */
    int *link_starts;    /* num_atoms + 1 offsets into the next: the sites of each parent */
    site_link *links;
    bool has_shapes;
} site_arrays;

/* The sums of q, q z and q z^2, with z from the middle of the box. */
enum { NUM_MOMENTS = 3 };

/* Numbers too large for one word are digits to the base 2^44, the lowest first. */
enum { WIDE_DIGITS = 3 };

/* The digits' number + fraction / 2^36 */
typedef struct exact_sum {
    int64_t fraction, digits[WIDE_DIGITS];
} exact_sum;

typedef enum tally_sum {
    SUM_LENNARD_JONES,
    SUM_EXPRESSIONS,
    SUM_COULOMB,
    SUM_THOMAS_FERMI,
    SUM_HARDNESS,
    SUM_ELECTRODE_POTENTIAL,
    SUM_EXTERNAL_FIELD,
    SUM_ELECTRODE_CHARGE,
    SUM_SLAB, /* which is in SUM_COULOMB too */
    NUM_SUMS
} tally_sum;

enum { VIRIAL_XX, VIRIAL_YY, VIRIAL_ZZ, VIRIAL_XY, VIRIAL_XZ, VIRIAL_YZ, NUM_VIRIAL_COMPONENTS };

/* What ranks add up beside the forces; 64-bit integers throughout. Zero between evaluations. */
typedef struct tally {
    exact_sum sums[NUM_SUMS];
    exact_sum virial[NUM_VIRIAL_COMPONENTS]; /* of pairs, the grid and gyration */
    int64_t overflows;                       /* not 0: some value was not finite or did not fit */
    int64_t largest_magnitude;               /* on a rank; their sum bounds any slot's */
    int64_t split_pairs;                     /* not 0: some exception is_split() */
    int64_t full_lists; /* not 0: a list or a message must grow, and the results are incomplete */
} tally;

/* What the positions say. Each rank sees a part of them, and the ranks combine that before they
 * judge it. Zero between evaluations. */
typedef struct motion {
    float since_list, since_sort; /* the largest squared displacements */
    int electrodes_moved;
    int bad_atom;       /* num_atoms less the lowest id whose position is unusable, or 0 */
    int collapsed_atom; /* likewise for the first slots of blocks that are collapsed */
    int at_boundary;    /* an atom has reached the boundary of a slab or a finite field */
    int far_out;        /* a point is beyond the frame's `reach` */
    uint32_t order;     /* after a sort, the sum of order_checksum() over the slots */
    int stale;          /* one of the frame's limits was passed, or an atom is at fault */
} motion;

typedef struct evaluation_report {
    tally totals;
    motion movement;
} evaluation_report;

typedef struct uniform_field {
    double x, y, z;
} uniform_field;

/* Some pieces of a set's slots, in any order. Each is named by its end, and 0 stands for none. */
typedef struct piece_list {
    int *ends;
    int count;
} piece_list;

typedef struct atom_arrays {
    int num_atoms, num_electrolyte_atoms, num_electrode_atoms;
    int num_slots, first_electrode_slot;

    /* By block, a bit for each slot that this worker loads; NULL if it loads all. What the other
     * slots and their atoms hold is finite and out of date, and forces on them are lost. Kernels
     * read this first, so it shares a cache line with the counts. */
    const uint32_t *needed;
    const uint32_t *on_grid; /* with `needed`: those that may touch the worker's grid */
    piece_list pieces[2];    /* by atom_set, with `needed`: at least those that have any */

    /* By id. */
    double *positions; /* unwrapped; x, y, z */
    double *charges;
    atom_parameters *parameters;
    int num_atom_values;
    double *atom_values; /* so many for each atom: its inputs to the expressions */
    int *matrix_row_of;  /* -1 in the electrolyte */
    bool *in_wall;       /* NULL without a wall */
    int *slot_of;
    int *exclusion_starts; /* num_atoms + 1 offsets into the next two; both atoms list a pair */
    int *exclusion_ids, *exclusion_slots;
    int num_exclusions; /* entries in those two */

    /* By slot. `real` is float or double, with the precision. */
    int *atom_of;         /* -1 for padding */
    void *points;         /* real4: the wrapped position, and the charge */
    void *lennard_jones;  /* real2: size and strength */
    void *squared_widths; /* real */
    void *slot_values;    /* real: the atom_values */
    void *listed_points;  /* real4: the points when the list was built */
    void *sorted_points;  /* real4: the points when they were sorted */

    int64_t *forces;      /* [3][num_slots], fixed point */
    uint32_t *magnitudes; /* by slot: the headroom used, see physics/fixed_point.h */
    /* [WIDE_DIGITS][3][num_slots]: the whole parts of large contributions. NULL unless a force of
     * this evaluation has run out of headroom. */
    int64_t *wide_forces;
    tally *totals;

    motion *movement;

    int64_t *potentials; /* by slot, fixed point */
    exact_sum *moments;  /* [atom_set][NUM_MOMENTS], right after the potentials */
    site_arrays sites;
    uniform_field *field; /* the external one, without a finite field's */

    /* By row of the electrode matrix; rows are in the order of electrodes, then of ids. */
    int *matrix_atoms, *matrix_electrodes;
    double *matrix_positions; /* that the matrix was built for */
    atom_metal *metals;
    double *electrode_charges; /* followed by each electrode's potential plus its multiplier */

    int num_electrodes;
    electrode_parameters *electrodes;
} atom_arrays;

/* Component c of atom i is data[i * atom_stride + c * component_stride] * unit. */
typedef struct array_view {
    void *data;
    bool is_float;
    int64_t atom_stride, component_stride;
    double unit;
    bool is_fixed_point; /* 64-bit integers in steps of 2^-32 */
} array_view;

/* A host's positions. */
typedef struct position_source {
    array_view view;
    const void *corrections; /* NULL, or an array like the view's that is added to it */
    const int *images;       /* three for each atom of the view, or NULL */
    double_box image_box;
} position_source;

/* Where the cell of a slab or a finite field starts along z, and how near atoms may come to that
 * before it must be placed again. */
typedef struct boundary_place {
    double bottom, margin;
    int first_side;  /* in a finite field, 1 if the first electrode is the top one, and else -1 */
    bool is_wrapped; /* a slab's positions are wrapped along z, and the load joins them */
} boundary_place;

/* What a charge feels beside its pairs and the grid. */
typedef struct surroundings {
    double splitting;  /* its alpha */
    double background; /* the potential of the background that neutralises one unit of charge */
    double electrolyte_charge;
    bool is_slab, has_finite_field, has_external_field;
    boundary_place boundary;
    double height;                    /* of the host's box */
    double slab_scale, slab_constant; /* 2 pi k / V and L^2 / 6 of the box with its vacuum */
} surroundings;

typedef enum load_purpose {
    LOAD_AND_RENEW,   /* after a sort: fill every array of the slots */
    LOAD_AND_MEASURE, /* and look for faults */
    LOAD_ONLY
} load_purpose;

/* One evaluation's input, and the limits within which the saved state serves it. */
typedef struct frame_input {
    position_source source;
    const int *location_of; /* by id: where the atom is in the source */
    double_box box;         /* with a slab's vacuum */
    surroundings around;
    load_purpose purpose;
    tile_slice measured;          /* the blocks whose motion this rank measures */
    double_box list_map;          /* ax to cz map the list's box to this one */
    float list_limit, sort_limit; /* squared displacements */
    double reach;                 /* how large a point's coordinates may be; 0 for no limit */
    double electrode_limit;       /* squared displacement; infinite if the matrix is rebuilt */
} frame_input;

typedef enum delivered_quantity {
    DELIVER_FORCES,
    DELIVER_CHARGES,
    DELIVER_POTENTIALS,
    DELIVER_POSITIONS,
    /* The engine delivers these two itself. */
    DELIVER_ATOM_ENERGIES,
    DELIVER_ATOM_VIRIALS,
    NUM_DELIVERED_QUANTITIES
} delivered_quantity;

/* Results on their way to a host's array. */
typedef struct delivery {
    delivered_quantity quantity;
    int count;
    const int *ids;
    array_view view;
    bool add, zero_electrodes;
    double_box box; /* for the forces of shaped sites */
    /* NULL, or pinned memory if nobody waits for this delivery. Results that are not sound then
     * spoil the host's array, and this gets 1 + the id of an atom whose force did not fit. */
    int *culprit;
} delivery;

/* A pair that tiles leave out. Kind -1 is a plain exclusion. Zeros stand for no pair. */
typedef struct exception_pair {
    int first, second, kind;
} exception_pair;

/* A part that is not replaced follows the pair law, as it would in a tile. */
typedef struct exception_kind {
    bool replaces_coulomb, replaces_lennard_jones;
    double charge_product, coulomb_weight, sigma, four_epsilon;
} exception_kind;

typedef struct exception_arrays {
    exception_pair *pairs;
    exception_kind *kinds;
    bool periodic;
} exception_arrays;

/* The pairs whose potentials a pass adds. */
typedef enum potential_pairs {
    ELECTROLYTE_AT_ELECTRODES, /* one way only */
    AMONG_ELECTRODES,
    AMONG_ALL
} potential_pairs;

typedef enum atom_output { ATOM_FORCES, ATOM_FORCES_AND_ENERGIES, ATOM_POTENTIALS } atom_output;

/* A q = b, by matrix row. */
typedef struct electrode_equations {
    surroundings around;
    double *right_hand_side;
    int num_constraints;
    double *targets; /* by constraint, e */

    /* With a matrix, on the solver rank. Each is per unit of charge that a constraint lacks. */
    double *responses;         /* [constraint][row]: the charge that goes to each row */
    double *elastances;        /* [constraint][multiplier]: the change of each multiplier */
    int64_t *solution;         /* A^-1 b in fixed point, from the Cholesky factor */
    int64_t *constrained_sums; /* of that, or of the inverse's solution */
} electrode_equations;

typedef struct listed_rows {
    const int *rows;
    int count;
} listed_rows;

/* physics/conjugate_gradients.h says what each step does. */
typedef enum cg_step {
    CG_GUESS,
    CG_START,
    CG_RESIDUAL,
    CG_JOINT_RESIDUAL,
    CG_PRECONDITIONED,
    CG_DIRECTION,
    CG_PRODUCT,
    CG_UPDATE,
    CG_SOLUTION
} cg_step;

typedef struct cg_job {
    cg_step step;
    index_range runs;
    listed_rows listed; /* no rows, or those whose runs of RUN_SIZE replace the solver's */
    bool finishes;
} cg_job;

enum { CG_HISTORY = 4, CG_CHARGING_MODES = 4, CG_SUMS = 4 + CG_CHARGING_MODES };

typedef struct cg_sums {
    double terms[CG_SUMS];
} cg_sums;

typedef struct cg_constraint {
    double charge, weight, weighted_residual, residual, count; /* sums over its rows */
    double mean;   /* what the next update is to take out of its rows' residuals */
    double excess; /* the charge that the next step is to take out of its rows, over their weight */
    double multiplier;
} cg_constraint;

typedef struct cg_scalars {
    double squared_error; /* the mean over rows; NaN after a breakdown */
    double product;       /* of the residual with the preconditioned residual */
    double alpha, beta, scale;
    double amplitudes[CG_CHARGING_MODES]; /* the residual's products with the charging modes */
    double tolerance;
    int iterations, max_iterations;
    bool corrects_totals;
    bool has_ended; /* further iterations change nothing */
} cg_scalars;

typedef struct sparse_entry {
    int column;
    float value;
} sparse_entry;

/* A row has the entries from its start to the next row's. */
typedef struct sparse_matrix {
    const int64_t *starts;
    const sparse_entry *entries;
} sparse_matrix;

typedef struct cg_arrays {
    int num_runs;
    const int *order;  /* the rows of one electrode after another, each's in a compact order */
    index_range *runs; /* at most RUN_SIZE places in that order, of one electrode */
    cg_sums *run_sums, *electrode_sums;
    unsigned *finished_runs; /* zero between steps */
    double *charges, *residual, *direction, *product;
    sparse_matrix factor, transpose;  /* G and G^T */
    double *halfway, *preconditioned; /* G r and G^T G r */
    cg_constraint *constraints;
    cg_scalars *scalars, *report; /* the second is a pinned copy, as of the latest update */
    int num_charging_modes;
    double *charging_modes;            /* [mode][row] */
    const double *history[CG_HISTORY]; /* the guess is their sum, with these weights */
    double history_weights[CG_HISTORY];
    /* CG_GUESS puts these three among the scalars, where a recording finds them. */
    double tolerance;
    int max_iterations;
    bool corrects_totals;
} cg_arrays;

/* Its axes a, b and c are the box's vectors in the order of the slots' path. */
typedef struct pme_grid {
    int size[3];        /* along those axes */
    int order;          /* from MIN_SPLINE_ORDER to MAX_SPLINE_ORDER, and at most any size */
    axis_order vectors; /* the box's vector along each */
    int waves;          /* the lowest frequencies along c that are kept; at most size[2] / 2 + 1 */
} pme_grid;

enum { MIN_SPLINE_ORDER = 4, MAX_SPLINE_ORDER = 6 };

/* At most RUN_SIZE consecutive members of one group. */
typedef struct gyration_run {
    int group, first_member, count;
} gyration_run;

typedef struct gyration_group {
    int first_run, num_runs, count;
    double strength;
    double centre[3], radius, slope; /* the last is dE/dRg */
} gyration_group;

typedef enum gyration_moment { GYRATION_CENTRE, GYRATION_SPREAD } gyration_moment;

typedef struct gyration_arrays {
    int num_groups, num_runs;
    gyration_group *groups;
    gyration_run *runs;
    int *member_ids;
    double *member_positions;
    program function;                 /* of the radii; no instructions for none */
    double *radii, *function_results; /* its inputs; its energy and a slope for each group */
    double *partial_sums;             /* three for each run */
    bool with_virial;                 /* their forces add to the tally's */
} gyration_arrays;

/* A restriction. Entries of the element vector that come from node entry targets[t] are
 * sources[starts[t]] to sources[starts[t + 1] - 1], ascending. */
typedef struct restriction_tables {
    int64_t num_entries;
    int element_size, components;
    int64_t *offsets;   /* by point; NULL if strided */
    int64_t strides[3]; /* point, component, element; only the second with offsets */
    int64_t num_targets;
    int64_t *targets, *starts, *sources;
} restriction_tables;

enum { ROW_STRETCH = 1024 }; /* columns in one partial sum of a row */

typedef struct row_sum_problem {
    int size, components;
    bool is_float, with_diagonal;
    const void *pairs;
    double *partial_sums; /* [size][stretches][components], scratch */
    void *sums;
} row_sum_problem;

#endif
