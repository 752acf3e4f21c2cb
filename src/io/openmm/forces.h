/* Reads the <Force> elements of an OpenMM System into a model. */
#ifndef LEYDEN_IO_OPENMM_FORCES_H
#define LEYDEN_IO_OPENMM_FORCES_H

#include "io/openmm/custom_forces.h"
#include "io/openmm/sites.h"
#include "io/text/xml.h"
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
