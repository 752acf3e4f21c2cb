/* What is simulated, as the engine and the readers see it. */
#ifndef LEYDEN_MODEL_H
#define LEYDEN_MODEL_H

#include "arrays.h"
#include "expression/tables.h"
#include "leyden.h"

#include <stdbool.h>

/* Slots, which pad the atoms to whole blocks, and their three components must fit in an int. */
enum { MAX_ATOMS = 500000000 };

/* The engine lists each pair twice, and counts those entries in an int. */
enum { MAX_EXCEPTIONS = INT32_MAX / 2 };

/* PME grid points along one box vector. A fixed grid must hold one spline of order 5. */
enum { MIN_FIXED_GRID = 5, MAX_FIXED_GRID = 65536 };

/* One call of add_exclusion, add_exception or add_scaled_pair. In the parts that it names, the
 * pair has the Coulomb numerator charge_product + coulomb_weight q1 q2, and either its own sigma
 * and epsilon or lennard_jones_weight times the mixed ones. */
typedef struct model_exception {
    int first, second; /* first < second */
    int parts;
    double charge_product, coulomb_weight;
    double sigma, epsilon, lennard_jones_weight;
    double expression_weight; /* with PAIR_EXPRESSIONS, and after merging */
} model_exception;

enum { PAIR_EXPRESSIONS = 4 }; /* a part, beside those of leyden.h */

typedef struct model_electrode {
    char *name;
    int count;
    int *atoms;
    double potential, gaussian_width, thomas_fermi_scale;
    bool charge_is_fixed;
    double charge;
} model_electrode;

typedef struct model_group {
    int count;
    int *atoms;
    double strength;
} model_group;

typedef struct model_parameter {
    char *name;
    double value;
} model_parameter;

/* What an expression has a name for: a value of each atom, or else a gyration group's radius. */
typedef struct model_variable {
    char *name;
    double *values;
    int group;
} model_variable;

typedef struct model_expression {
    char *energy, *force[3]; /* the latter NULL for the gradient */
    bool is_of_gyration;
    int num_variables, num_functions;
    model_variable *variables;
    tabulated_function *functions;
    double cutoff, switching_distance; /* 0 stands for the model's; negative for none */
    bool is_shifted, has_correction;
    double length_unit, energy_unit;
} model_expression;

/* At the sum of weights times the parents' positions, plus what its shape adds. Parents are no
 * sites, and a site is in no electrode. A hidden site carries the charge of parents[0] and has no
 * id until model_expand(). */
typedef struct model_site {
    int atom; /* -1 for a hidden site before the expansion */
    bool is_hidden;
    int num_parents, parents[3];
    double weights[3];
    site_shape shape;
} model_site;

bool site_is_shaped(const model_site *site);

/* Counts the atoms without the hidden sites that model_expand() has added. */
int model_num_host_atoms(const leyden_model *model);

typedef enum total_charge_rule {
    TOTAL_BY_DEFAULT, /* the cell is neutral, unless every electrode's charge is fixed */
    TOTAL_OF_CELL,
    TOTAL_OF_ELECTRODES,
    TOTAL_IS_FREE
} total_charge_rule;

/* An OpenMM System has no boundary of its own. Its finite field is an external field along z that
 * matches the electrodes' voltage, and the model keeps that field beside the boundary it implies.
 */
typedef enum boundary_source {
    BOUNDARY_AS_SET,
    BOUNDARY_FROM_FIELD,   /* of a System, by model_infer_boundary() */
    BOUNDARY_SET_ON_SYSTEM /* a caller has overruled that */
} boundary_source;

typedef struct model_thermopotentiostat {
    double temperature, time_constant; /* the latter is 0 if there is none */
    uint64_t seed;
} model_thermopotentiostat;

/* What a run file and its structure said outright, and what was only assumed. A trajectory may
 * contradict the latter. */
typedef struct model_statements {
    bool boundary, charges; /* the run file has these keys */
    bool type_numbers;      /* the structure numbers its types itself */
    int64_t bonds;          /* in the structure */
    double assumed_energy;  /* kJ/mol in the unit of a data file that gave coefficients and named no
                               units; else 0 */
    double axes[9];         /* for leyden_model_axes(); zeros unless the structure was turned */
} model_statements;

/* Each member but the two capacities has a row in fields.c. */
struct leyden_model {
    int num_atoms;
    double *charges, *sigmas, *epsilons;
    int *electrode_of; /* by atom; -1 outside the electrodes */

    /* By atom; NULL where the electrodes' own values hold. model_metal_of() chooses. */
    double *gaussian_widths, *thomas_fermi_scales;
    double *hardnesses;  /* by atom; NULL for none */
    bool *named_as_wall; /* likewise; model_is_in_wall() says whether that counts */

    leyden_mixing mixing;
    bool shifts_lennard_jones;
    int num_types; /* 0 without a table of pairs; with one, sigmas and epsilons are unused */
    int *types;
    double *pair_sigmas, *pair_epsilons;

    int num_sites, site_capacity;
    model_site *sites;
    double site_slack; /* nm within which a site keeps the position that the host gives it */

    leyden_method method;
    bool has_method; /* it was set, if only to none */
    leyden_boundary boundary;
    bool boundary_at_origin;
    boundary_source boundary_source;
    double slab_vacuum;
    bool periodic, periodic_exceptions, dispersion_correction;
    double cutoff;               /* 0 if the method has none */
    double lennard_jones_cutoff; /* 0 stands for cutoff */
    double switching_distance;   /* negative for none */
    double dielectric, tolerance;
    double pme_splitting; /* 0 leaves it and the grid to the tolerance */
    int pme_grid[3];

    int num_exceptions, exception_capacity;
    model_exception *exceptions;

    int num_electrodes;
    model_electrode *electrodes;
    total_charge_rule total_rule;
    double total_charge; /* 0 by default */
    bool electrodes_move;
    model_thermopotentiostat thermopotentiostat;
    leyden_solver solver; /* these two are the run file's, and options override them */
    double cg_tolerance;
    double external_field[3];

    int num_groups;
    model_group *groups;

    int num_expressions, num_parameters;
    model_expression *expressions;
    model_parameter *parameters;

    bool has_box;
    double box[9], origin[3];
    double *positions; /* NULL if there are none */

    int num_host_forces;
    char **host_forces;

    /* What the model's files said; no evaluation depends on it. */
    int num_species;
    char **species_names;
    int *species_of;         /* by atom, -1 for none; NULL if no atom has one */
    int64_t *file_ids;       /* by atom; NULL if the file has none */
    int *file_types;         /* likewise, from 1 */
    double file_length_unit; /* nm in a length unit of the run file; 0.1 by default */
    model_statements stated;
    int num_warnings, num_sources;
    char **warnings, **sources;
};

/* A copy for the caller to free. It is NULL if the source is, or if there is no memory. */
void *duplicate(const void *source, size_t bytes);

/* Copies each atom's element or type label. An entry may be NULL. */
leyden_status model_set_species(leyden_model *model, const char *const *by_atom);

/* Copies the ids that the model's file gives its atoms, which are distinct and not negative. */
leyden_status model_set_file_ids(leyden_model *model, const int64_t *ids);

/* Records a kind of force that is left to the host, unless the model has it already. */
leyden_status model_add_host_force(leyden_model *model, const char *kind);

leyden_status model_add_source(leyden_model *model, const char *path);

leyden_status model_add_warning(leyden_model *model, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* An ordinary pair's coefficients, from the table or the mixing rule. */
void model_mix_lennard_jones(const leyden_model *model, int first, int second, double *sigma,
                             double *epsilon);

/* The width, the screening and the hardness of an atom; all zero outside the electrodes. */
atom_metal model_metal_of(const leyden_model *model, int atom);

/* Whether no electrode is held at a potential, so that the total charge is implied. */
bool model_has_only_fixed_charges(const leyden_model *model);
bool model_holds_total_charge(const leyden_model *model);
bool model_has_external_field(const leyden_model *model);

/* Whether an atom was named as part of the wall, and is in no electrode. */
bool model_is_in_wall(const leyden_model *model, int atom);

/* Whether one atom is in the wall, and the other in the wall or an electrode. */
bool model_wall_removes_pair(const leyden_model *model, int first, int second);

leyden_status model_check_wall(const leyden_model *model);

/* Refuses settings that are each valid and contradict one another. */
leyden_status model_validate(const leyden_model *model);

/* The part of that which a later change of charges can upset. */
leyden_status model_check_total_charge(const leyden_model *model);

/* A copy in which hidden sites are atoms, with ids after all others in the order of `sites`. Each
 * takes its oxygen's charge and the Coulomb parts of its exceptions, has no Lennard-Jones, and does
 * not interact with its oxygen. */
leyden_status model_expand(const leyden_model *model, leyden_model **expanded);

/* A model as bytes, for another process of the same version of leyden. This is no stored format.
 * The caller frees `bytes`. */
leyden_status model_pack(const leyden_model *model, void **bytes, size_t *size);

/* Refuses bytes that end early or late, or whose model has another hash than the one packed. */
leyden_status model_unpack(const void *bytes, size_t size, leyden_model **model);

/* A hash of the physics, which checkpoints store. */
uint64_t model_hash(const leyden_model *model);

/* That, and what places the boundary: it tells whether ranks hold the same model. */
uint64_t model_fingerprint(const leyden_model *model);

/* Adds an exception. The atoms come in either order, and replace the exception's own. */
leyden_status model_record_exception(leyden_model *model, int first, int second,
                                     model_exception exception);

/* Makes room for so many in all, if the limit and the machine allow. */
leyden_status model_reserve_exceptions(leyden_model *model, int64_t count);

/* One record a pair, sorted by (first, second), for the caller to free. Lennard-Jones weights are
 * resolved into sigma and epsilon. Coulomb parts that involve an electrode atom are dropped, and
 * so are records that are left with no part, and pairs that the wall removes. A part named twice
 * for one pair is an error. */
leyden_status model_merge_exceptions(const leyden_model *model, model_exception **merged,
                                     int *count);

/* Where Lennard-Jones ends, in nm; 0 if the method has no cutoff. */
double model_lennard_jones_cutoff(const leyden_model *model);

/* The dispersion correction times the volume, in kJ nm^3/mol; 0 if the model has none. */
leyden_status model_dispersion_coefficient(const leyden_model *model, double *coefficient);
/* The same for each diagonal element of its virial. */
leyden_status model_dispersion_virial(const leyden_model *model, double *coefficient);

/* Refuses a box that is not finite, not lower triangular with a positive diagonal, or so small
 * that the cutoff spans too many of its images. Any tilt is allowed, except that a slab needs c
 * along z. The status is LEYDEN_ERROR_GEOMETRY. */
leyden_status model_check_box(const leyden_model *model, const double box[9]);

/* The way from one atom to the nearest image of another, in nm, and how many of each box vector
 * lead to that image. The model must have positions. */
void model_nearest_image(const leyden_model *model, int from, int to, double separation[3],
                         double shifts[3]);

#endif
