/* Reads the forces and the virtual sites of an OpenMM System into a model. */
#ifndef LEYDEN_IO_OPENMM_FORCES_H
#define LEYDEN_IO_OPENMM_FORCES_H

#include "io/text/xml.h"
#include "model/expressions.h"
#include "model/model.h"

/* OpenMM's NonbondedMethod. */
enum {
    OPENMM_NO_CUTOFF = 0,
    OPENMM_CUTOFF_NON_PERIODIC = 1,
    OPENMM_CUTOFF_PERIODIC = 2,
    OPENMM_EWALD = 3,
    OPENMM_PME = 4,
    OPENMM_LJPME = 5
};

/* A NonbondedForce or a ConstantPotentialForce. Particles and exceptions go straight into the
 * model; these settings wait until it is known whether the System has the other force too. */
typedef struct pair_force {
    const char *type; /* NULL if the System has none */
    long long line;
    long long charge_line; /* of its first charge or charge product other than 0, or 0 */
    int num_particles, first_exception, num_exceptions;

    int method;
    double cutoff, tolerance, splitting;
    int grid[3];
    bool periodic_exceptions;
} pair_force;

/* ---- CustomNonbondedForce and CustomCVForce, which become a model's expressions ---- */

#define CUSTOM_PAIR_TYPE "CustomNonbondedForce"
#define CUSTOM_GYRATION_TYPE "CustomCVForce"

/* What an expression's force said that the model does not keep. */
typedef struct custom_force {
    long long line;
    int method; /* of a pair force */
} custom_force;

typedef struct excluded_pair {
    int first, second; /* first < second */
    long long line;
} excluded_pair;

typedef struct exclusion_list {
    int count;
    excluded_pair *pairs; /* sorted, once the list has ended */
    long long force_line; /* 0 until a force has given it */
} exclusion_list;

typedef struct custom_reader {
    int num_forces;
    custom_force *forces;      /* by expression */
    exclusion_list exclusions; /* the first pair force's, which all must share */
    long long default_lines[MAX_EXPRESSION_NAMES]; /* by global parameter */

    /* The force being read, which is the last. */
    bool is_left_to_host; /* the open force, which has a variable that is no radius */
    bool is_open;
    bool declares[MAX_EXPRESSION_NAMES]; /* by global parameter */
    int num_particles;
    exclusion_list own_exclusions;
    char *energy; /* of a CustomCVForce, until its variables are known */
    int num_radii;
    char *radius_names[MAX_EXPRESSION_NAMES];

    /* The function being read. */
    tabulated_function function;
    long long function_line;
    int num_values;
} custom_reader;

/* These are handlers, whose data is a system_reader. */
leyden_status openmm_start_custom_pairs(xml_reader *xml, void *data);
leyden_status openmm_start_custom_gyration(xml_reader *xml, void *data);
/* For the end of any <Force>. */
leyden_status openmm_end_custom_force(xml_reader *xml, void *data);
/* For the end of the System, after the other forces have set the pair law. */
leyden_status openmm_join_custom_forces(xml_reader *xml, void *data);

/* The children of <Functions>. They go to the model's last expression. */
extern const xml_rule openmm_function_rules[];

/* Orders excluded_pairs, as qsort() needs. */
int compare_excluded_pairs(const void *left, const void *right);

void custom_reader_release(custom_reader *custom);

/* ---- Virtual sites, and the System as a whole ---- */

/* A site's element, kept until there is a model to add it to. */
typedef struct openmm_site {
    long long line; /* 0 for a particle that is no site */
    enum { AVERAGE_SITE, OUT_OF_PLANE_SITE, LOCAL_SITE } kind;
    int num_parents, parents[3];
    double weights[3], x_weights[3], y_weights[3], offset[3];
} openmm_site;

/* Reads the element that has just started, inside that atom's <Particle>. */
leyden_status openmm_read_site(xml_reader *xml, int atom, openmm_site *site);

leyden_status openmm_add_site(leyden_model *model, int atom, const openmm_site *site);

/* What a System says of a particle before there is a model to hold it. */
typedef struct system_particle {
    bool has_mass;
    openmm_site site;
} system_particle;

/* The data of all handlers of a System. */
typedef struct system_reader {
    double box[9]; /* first, for openmm_box_rules */
    long long box_line;
    int num_particles;
    system_particle *particles;
    leyden_model *model; /* NULL until the System's particles are counted */

    pair_force nonbonded, constant_potential;
    pair_force *force; /* the one being read */
    bool has_charge_constraint;
    custom_reader custom;

    /* The electrode or gyration group being read. */
    model_electrode electrode;
    double gyration_strength;
    long long list_line;
    int *ids, num_ids;
} system_reader;

/* The start handler of <Force>. */
leyden_status openmm_start_force(xml_reader *xml, void *data);

/* Whether a force of this type is left to the host. */
bool openmm_is_host_force(const char *type);

/* Starts an RGForce, whose group has the energy strength * Rg. */
leyden_status openmm_start_gyration(xml_reader *xml, system_reader *system, double strength);

#endif
