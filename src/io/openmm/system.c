/* Reads an OpenMM System in XML, and joins its pair forces into the model's one pair law. */
#include "io/growing_array.h"
#include "io/model_file.h"
#include "io/openmm/elements.h"
#include "io/openmm/forces.h"
#include "model/arguments.h"
#include "model/boundary.h"
#include "status.h"

#include <stdlib.h>

/* ---- The pair law ---- */

/* Takes the method from the force that has the charges. */
static leyden_status set_pair_law(xml_reader *xml, const pair_force *force, leyden_model *model)
{
    xml_blame_line(xml, force->line);
    model->periodic = force->method >= OPENMM_CUTOFF_PERIODIC;
    model->periodic_exceptions = force->periodic_exceptions;
    if (force->method == OPENMM_NO_CUTOFF)
        return leyden_model_set_method(model, LEYDEN_METHOD_NO_CUTOFF, 0);
    if (force->method < OPENMM_EWALD)
        return leyden_model_set_method(model, LEYDEN_METHOD_REACTION_FIELD, force->cutoff);

    TRY(leyden_model_set_method(model, LEYDEN_METHOD_PME, force->cutoff));
    TRY(leyden_model_set_tolerance(model, force->tolerance));
    if (force->method == OPENMM_PME && force->splitting != 0)
        TRY(leyden_model_set_pme_parameters(model, force->splitting, force->grid));
    return LEYDEN_SUCCESS;
}

/* OpenMM refuses both of these too, so neither has a meaning that leyden could reproduce. */
static leyden_status check_electrodes(const system_reader *system)
{
    const leyden_model *model = system->model;
    const pair_force *force = &system->constant_potential;
    if (system->has_charge_constraint && model->num_electrodes == 0)
        return FAIL(LEYDEN_ERROR_MODEL, "the ConstantPotentialForce constrains the total charge, "
                                        "but has no electrode to hold it");
    for (int i = 0; i < force->num_exceptions; i++) {
        const model_exception *pair = &model->exceptions[force->first_exception + i];
        if (model->electrode_of[pair->first] >= 0 || model->electrode_of[pair->second] >= 0)
            return FAIL(LEYDEN_ERROR_MODEL,
                        "the ConstantPotentialForce's exception for atoms %d and %d involves an "
                        "electrode",
                        pair->first, pair->second);
    }
    return LEYDEN_SUCCESS;
}

/* A Lennard-Jones exclusion is the same in every image. A Coulomb one is not, because PME takes
 * the pair's reciprocal part out again. */
static leyden_status join_exceptions(system_reader *system)
{
    const pair_force *force = &system->nonbonded;
    leyden_model *model = system->model;
    bool image_matters = false;
    for (int i = 0; i < force->num_exceptions; i++) {
        model_exception *pair = &model->exceptions[force->first_exception + i];
        pair->parts = LEYDEN_PAIR_LENNARD_JONES;
        image_matters |= pair->epsilon != 0 && pair->sigma != 0;
    }
    if (!image_matters || force->periodic_exceptions == model->periodic_exceptions)
        return LEYDEN_SUCCESS;
    if (system->constant_potential.num_exceptions > 0)
        return FAIL(LEYDEN_ERROR_UNSUPPORTED,
                    "the NonbondedForce and the ConstantPotentialForce differ in "
                    "exceptionsUsePeriodic, and leyden has one such setting: make them agree");
    model->periodic_exceptions = force->periodic_exceptions;
    return LEYDEN_SUCCESS;
}

/* Adds a NonbondedForce's Lennard-Jones to the pair law of a ConstantPotentialForce. */
static leyden_status join_lennard_jones(xml_reader *xml, system_reader *system)
{
    const pair_force *force = &system->nonbonded;
    leyden_model *model = system->model;
    xml_blame_line(xml, force->charge_line ? force->charge_line : force->line);
    if (force->charge_line)
        return FAIL(LEYDEN_ERROR_UNSUPPORTED,
                    "a NonbondedForce beside a ConstantPotentialForce must have no charges or "
                    "charge products: move them to the ConstantPotentialForce");
    if (force->method < OPENMM_CUTOFF_PERIODIC)
        return FAIL(LEYDEN_ERROR_UNSUPPORTED, "a NonbondedForce beside a ConstantPotentialForce "
                                              "must be periodic: use CutoffPeriodic");
    TRY(model_check_value("the cutoff", force->cutoff, RANGE_POSITIVE));
    model->lennard_jones_cutoff = force->cutoff;
    if (force->cutoff > model->cutoff)
        model->cutoff = force->cutoff;
    return join_exceptions(system);
}

static leyden_status finish_pair_forces(xml_reader *xml, system_reader *system)
{
    const bool has_nonbonded = system->nonbonded.type != NULL;
    if (!system->constant_potential.type)
        return has_nonbonded ? set_pair_law(xml, &system->nonbonded, system->model)
                             : LEYDEN_SUCCESS;
    TRY(set_pair_law(xml, &system->constant_potential, system->model));
    TRY(check_electrodes(system));
    return has_nonbonded ? join_lennard_jones(xml, system) : LEYDEN_SUCCESS;
}

/* ---- The System's own elements ---- */

static leyden_status start_system(xml_reader *xml, void *data)
{
    (void)data;
    return openmm_check_root(xml, "System");
}

static leyden_status end_system(xml_reader *xml, void *data)
{
    system_reader *system = data;
    xml_blame_line(xml, system->box_line);
    TRY(leyden_model_set_configuration(system->model, system->box, NULL));
    TRY(finish_pair_forces(xml, system));
    system->model->boundary_source = BOUNDARY_FROM_FIELD;
    model_infer_boundary(system->model);
    return openmm_join_custom_forces(xml, system);
}

static leyden_status start_box(xml_reader *xml, void *data)
{
    system_reader *system = data;
    system->box_line = xml_line(xml);
    return LEYDEN_SUCCESS;
}

static leyden_status start_particle(xml_reader *xml, void *data)
{
    system_reader *system = data;
    if (system->num_particles == MAX_ATOMS)
        return FAIL(LEYDEN_ERROR_UNSUPPORTED, "a model holds at most %d atoms", MAX_ATOMS);
    const double count = system->num_particles + 1.0;
    if (system->num_particles % (1 << 20) == 0)
        TRY(check_machine_memory(count * (sizeof(system_particle) + MODEL_BYTES_PER_ATOM), count,
                                 "atoms"));
    xml_count_entries(xml, 1);
    system_particle *particles =
        with_room_for_one_more(system->particles, system->num_particles, sizeof *particles);
    if (!particles)
        return FAIL(LEYDEN_ERROR_MEMORY, "no memory for %d atoms", system->num_particles + 1);
    system->particles = particles;
    double mass;
    TRY(xml_real(xml, "mass", &mass));
    system->particles[system->num_particles++] = (system_particle){.has_mass = mass != 0};
    return LEYDEN_SUCCESS;
}

static leyden_status read_virtual_site(xml_reader *xml, void *data)
{
    const system_reader *system = data;
    const int atom = system->num_particles - 1;
    return openmm_read_site(xml, atom, &system->particles[atom].site);
}

static leyden_status create_model(xml_reader *xml, void *data)
{
    system_reader *system = data;
    if (system->num_particles == 0)
        return FAIL(LEYDEN_ERROR_FILE, "the System has no particles");
    system->ids = calloc(system->num_particles, sizeof *system->ids);
    if (!system->ids)
        return FAIL(LEYDEN_ERROR_MEMORY, "no memory for %d atoms", system->num_particles);
    TRY(leyden_model_create(system->num_particles, &system->model));
    for (int atom = 0; atom < system->num_particles; atom++) {
        const system_particle *particle = &system->particles[atom];
        if (!particle->site.line)
            continue;
        /* OpenMM computes with the sites where its State has them, rounding and all. */
        system->model->site_slack = 1e-5;
        xml_blame_line(xml, particle->site.line);
        TRY(openmm_add_site(system->model, atom, &particle->site));
    }
    return LEYDEN_SUCCESS;
}

static leyden_status require_model(xml_reader *xml, void *data)
{
    const system_reader *system = data;
    if (!system->model)
        return FAIL(LEYDEN_ERROR_FILE, "<%s> must follow the System's <Particles>",
                    xml_element_name(xml));
    return LEYDEN_SUCCESS;
}

static leyden_status note_constraint(xml_reader *xml, void *data)
{
    (void)xml;
    system_reader *system = data;
    return model_add_host_force(system->model, "Constraints");
}

static const xml_rule site_rules[] = {{"*", .start = read_virtual_site}, {0}};

static const xml_rule particle_rules[] = {
    {"Particle", .start = start_particle, .children = site_rules},
    {0},
};

static const xml_rule constraint_rules[] = {{"Constraint", .start = note_constraint}, {0}};
static const xml_rule force_rules[] = {
    {"Force", .start = openmm_start_force, .end = openmm_end_custom_force}, {0}};

static const xml_rule system_rules[] = {
    {"PeriodicBoxVectors", XML_EXACTLY_ONE, .start = start_box, .children = openmm_box_rules},
    {"Particles", XML_EXACTLY_ONE, .end = create_model, .children = particle_rules},
    {"Constraints", XML_AT_MOST_ONE, .start = require_model, .children = constraint_rules},
    {"Forces", XML_EXACTLY_ONE, .start = require_model, .children = force_rules},
    {0},
};

static const xml_rule root_rules[] = {
    {"*", .start = start_system, .end = end_system, .children = system_rules},
    {0},
};

leyden_status openmm_system_read(const char *path, const char *text, leyden_model **model)
{
    system_reader system = {0};
    const leyden_status status = xml_read(path, text, root_rules, &system);
    custom_reader_release(&system.custom);
    free(system.ids);
    free(system.particles);
    if (status == LEYDEN_SUCCESS)
        *model = system.model;
    else
        leyden_model_destroy(system.model);
    return status;
}
