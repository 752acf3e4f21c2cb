/* The data that the engine and the kernels share. Pointers are to device memory.
 *
 * An atom has an id, which the model fixes, and a slot, which a sort gives it. Electrolyte atoms
 * (all that are in no electrode) take the first slots and electrode atoms the last, each padded to
 * whole blocks. A padding slot stands where the last atom of its block does, without charge. */
#ifndef LEYDEN_ARRAYS_H
#define LEYDEN_ARRAYS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    CLUSTER_SIZE = 8,   /* slots that a sort leaves close together */
    BLOCK_SIZE = 32,    /* slots along one side of a tile */
    SEGMENT_SIZE = 512, /* slots that a sort refines together */
    RUN_SIZE = 256,     /* atoms, exceptions or group members in one floating-point sum */
    INVERSE_TILE = 128  /* rows and columns in a tile of the packed inverse */
};

typedef enum atom_set { ELECTROLYTE_ATOMS, ELECTRODE_ATOMS } atom_set;

/* A half-open range. */
typedef struct index_range {
    int begin, end;
} index_range;

/* Tile (row, column <= row) has the index row (row + 1) / 2 + column. A slice is whole rows. */
typedef struct tile_slice {
    int64_t start_tile_index, num_tile_indices;
} tile_slice;

/* The vectors a, b and c, and the inverses of the diagonal. All zero without periodicity. */
typedef struct double_box {
    double ax, bx, by, cx, cy, cz;
    double inverse_ax, inverse_by, inverse_cz;
    bool periodic, triclinic;
} double_box;

enum { SHORT_POLYNOMIAL = 10, LONG_FLOAT_POLYNOMIAL = 16, LONG_DOUBLE_POLYNOMIAL = 28 };

/* Every method's Coulomb energy is k q q (1/r - Q(t)), and its force over r is
 * k q q (1/r^3 - P(t)), for polynomials in t = argument_scale r^2 - 1. */
typedef struct pair_law {
    double cutoff; /* infinite if there is none */
    double lennard_jones_cutoff, switching_distance;
    bool lennard_jones_is_shaped; /* it is switched, or ends before the cutoff */
    double splitting;             /* 0 without PME */
    int num_terms;                /* SHORT_POLYNOMIAL (floats only), or the long one */
    double argument_scale;
    double force_terms[LONG_DOUBLE_POLYNOMIAL], energy_terms[LONG_DOUBLE_POLYNOMIAL];
} pair_law;

typedef struct atom_parameters {
    double half_sigma, root_epsilon; /* sigma / 2 and sqrt(4 epsilon); both 0 if epsilon is */
    double squared_width;            /* 0 in the electrolyte */
} atom_parameters;

typedef struct electrode_parameters {
    double potential, gaussian_width, thomas_fermi_scale;
} electrode_parameters;

/* whole + fraction / 2^36 */
typedef struct exact_sum {
    int64_t whole, fraction;
} exact_sum;

typedef enum tally_sum {
    SUM_LENNARD_JONES,
    SUM_COULOMB,
    SUM_THOMAS_FERMI,
    SUM_ELECTRODE_POTENTIAL,
    SUM_EXTERNAL_FIELD,
    SUM_ELECTRODE_CHARGE,
    NUM_SUMS
} tally_sum;

/* What ranks add up beside the forces; 64-bit integers throughout. Zero between evaluations. */
typedef struct tally {
    exact_sum sums[NUM_SUMS];
    int64_t overflows;  /* not 0: some value was not finite or did not fit */
    int64_t full_lists; /* not 0: a neighbour list must grow, and the results are incomplete */
} tally;

/* What the positions say, which is the same on every rank. Zero between evaluations. */
typedef struct motion {
    float since_list, since_sort; /* the largest squared displacements */
    int electrodes_moved;
    int bad_atom;       /* num_atoms less the lowest id whose position is unusable, or 0 */
    int collapsed_atom; /* likewise for the first slots of blocks that are collapsed */
    int stale;          /* one of the frame's limits was passed, or an atom is bad or collapsed */
} motion;

typedef struct evaluation_report {
    tally totals;
    motion movement;
} evaluation_report;

typedef struct atom_arrays {
    int num_atoms, num_electrolyte_atoms, num_electrode_atoms;
    int num_slots, first_electrode_slot;

    /* By id. */
    double *positions; /* unwrapped; x, y, z */
    double *charges;
    atom_parameters *parameters;
    int *matrix_row_of; /* -1 in the electrolyte */
    int *slot_of;
    int *exclusion_starts; /* num_atoms + 1 offsets into the next two; both atoms list a pair */
    int *exclusion_ids, *exclusion_slots;
    int num_exclusions; /* entries in those two */

    /* By slot. `real` is float or double, with the precision. */
    int *atom_of;         /* -1 for padding */
    void *points;         /* real4: the wrapped position, and the charge */
    void *lennard_jones;  /* real2: half_sigma and root_epsilon */
    void *squared_widths; /* real */
    void *listed_points;  /* real4: the points when the list was built */
    void *sorted_points;  /* real4: the points when they were sorted */

    /* One stretch of memory, for one all-reduce. */
    int64_t *forces;      /* [3][num_slots], fixed point */
    uint32_t *magnitudes; /* by slot: the headroom used, see physics/fixed_point.h */
    tally *totals;

    motion *movement;

    /* By slot less first_electrode_slot: the electrolyte's potential, fixed point. */
    int64_t *potentials;

    /* By row of the electrode matrix. */
    int *matrix_atoms, *matrix_electrodes;
    double *matrix_positions; /* that the matrix was built for */
    double *electrode_charges;

    electrode_parameters *electrodes;
} atom_arrays;

/* Component c of atom i is data[i * atom_stride + c * component_stride] * unit. */
typedef struct array_view {
    void *data;
    bool is_float;
    int64_t atom_stride, component_stride;
    double unit;
} array_view;

/* A host's positions. */
typedef struct position_source {
    array_view view;
    const int *images; /* three for each atom of the view, or NULL */
    double_box image_box;
} position_source;

/* One evaluation's input, and the limits within which the saved state serves it. */
typedef struct frame_input {
    position_source source;
    const int *location_of; /* by id: where the atom is in the source */
    double_box box;
    bool measure; /* false after a sort: fill every array of the slots, and measure no motion */
    double_box list_map;          /* ax to cz map the list's box to this one */
    float list_limit, sort_limit; /* squared displacements */
    double electrode_limit;       /* squared displacement; infinite if the matrix is rebuilt */
} frame_input;

typedef enum delivered_quantity { DELIVER_FORCES, DELIVER_CHARGES } delivered_quantity;

/* Results on their way to a host's array. */
typedef struct delivery {
    delivered_quantity quantity;
    int count;
    const int *ids;
    array_view view;
    bool add, zero_electrodes;
} delivery;

/* A pair that tiles leave out. Kind -1 is a plain exclusion. */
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

typedef struct uniform_field {
    double x, y, z;
} uniform_field;

/* A q = b on the solver rank; vectors are by matrix row. */
typedef struct electrode_equations {
    uniform_field field;
    double background_potential; /* of the background that neutralises the electrolyte */
    double *right_hand_side;
    int64_t *solution;      /* A^-1 b in fixed point, followed by its sum */
    const double *response; /* A^-1 1 over its own sum; NULL if the total charge is free */
    double total_charge;    /* of the electrodes */
} electrode_equations;

typedef struct pme_grid {
    int size[3]; /* along a, b and c */
    int order;   /* from MIN_SPLINE_ORDER to MAX_SPLINE_ORDER, and at most any size */
} pme_grid;

enum { MIN_SPLINE_ORDER = 4, MAX_SPLINE_ORDER = 6 };

/* At most RUN_SIZE consecutive members of one group. */
typedef struct gyration_run {
    int group, first_member, count;
} gyration_run;

typedef struct gyration_group {
    int first_run, num_runs, count;
    double strength;
    double centre[3], radius;
} gyration_group;

typedef enum gyration_moment { GYRATION_CENTRE, GYRATION_SPREAD } gyration_moment;

typedef struct gyration_arrays {
    int num_groups, num_runs;
    gyration_group *groups;
    gyration_run *runs;
    int *member_ids;
    double *member_positions;
    double *partial_sums; /* three for each run */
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
