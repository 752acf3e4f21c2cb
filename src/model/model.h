/* What is simulated, as the engine and the readers see it. */
#ifndef LEYDEN_MODEL_H
#define LEYDEN_MODEL_H

#include "leyden.h"

#include <stdbool.h>

/* Slots, which pad the atoms to whole blocks, and their three components must fit in an int. */
enum { MAX_ATOMS = 500000000 };

/* One call of add_exclusion, add_exception or add_scaled_pair. In the parts that it names, the
 * pair has the Coulomb numerator charge_product + coulomb_weight q1 q2, and either its own sigma
 * and epsilon or lennard_jones_weight times the mixed ones. */
typedef struct model_exception {
    int first, second; /* first < second */
    int parts;
    double charge_product, coulomb_weight;
    double sigma, epsilon, lennard_jones_weight;
} model_exception;

typedef struct model_electrode {
    char *name;
    int count;
    int *atoms;
    double potential, gaussian_width, thomas_fermi_scale;
} model_electrode;

typedef struct model_group {
    int count;
    int *atoms;
    double strength;
} model_group;

struct leyden_model {
    int num_atoms;
    double *charges, *sigmas, *epsilons;
    int *electrode_of; /* by atom; -1 outside the electrodes */

    leyden_method method;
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
    bool total_charge_is_fixed;
    double total_charge;
    double external_field[3];

    int num_groups;
    model_group *groups;

    bool has_box;
    double box[9];
    double *positions; /* NULL if there are none */

    int num_host_forces;
    char **host_forces;
};

/* Refuses settings that are each valid and contradict one another. */
leyden_status model_validate(const leyden_model *model);

leyden_status model_copy(const leyden_model *model, leyden_model **copy);

/* A hash of all that an evaluation depends on, to tell whether ranks hold the same model. */
uint64_t model_hash(const leyden_model *model);

/* One record a pair, sorted by (first, second), for the caller to free. Lennard-Jones weights are
 * resolved into sigma and epsilon. Coulomb parts that involve an electrode atom are dropped, and
 * so are records that are left with no part. A part named twice for one pair is an error. */
leyden_status model_merge_exceptions(const leyden_model *model, model_exception **merged,
                                     int *count);

/* Where Lennard-Jones ends, in nm; 0 if the method has no cutoff. */
double model_lennard_jones_cutoff(const leyden_model *model);

/* The dispersion correction times the volume, in kJ nm^3/mol; 0 if the model has none. */
leyden_status model_dispersion_coefficient(const leyden_model *model, double *coefficient);

/* Refuses a box that is not finite, not lower triangular with a positive diagonal, or narrower
 * than two cutoffs. Any tilt is allowed. The status is LEYDEN_ERROR_GEOMETRY. */
leyden_status model_check_box(const leyden_model *model, const double box[9]);

#endif
