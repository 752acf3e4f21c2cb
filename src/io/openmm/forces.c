/* Reads the <Force> elements of an OpenMM System into a model. */
#include "io/openmm/forces.h"

#include "io/openmm/elements.h"
#include "model/arguments.h"
#include "status.h"

#include <string.h>

/* ---- Lists of atoms: electrodes and gyration groups ---- */

static void start_list(const xml_reader *xml, system_reader *system)
{
    system->num_ids = 0;
    system->list_line = xml_line(xml);
}

static leyden_status read_list_member(xml_reader *xml, void *data)
{
    system_reader *system = data;
    int id;
    TRY(xml_integer(xml, "index", &id));
    TRY(model_check_ids(system->model, 1, &id));
    if (system->num_ids == system->num_particles)
        return FAIL(LEYDEN_ERROR_MODEL,
                    "the list has more than the System's %d atoms, so one of "
                    "them is listed twice",
                    system->num_particles);
    system->ids[system->num_ids++] = id;
    return LEYDEN_SUCCESS;
}

static const xml_rule list_rules[] = {{"Particle", .start = read_list_member}, {0}};

static leyden_status add_gyration_group(xml_reader *xml, void *data)
{
    system_reader *system = data;
    if (system->num_ids == 0)
        for (; system->num_ids < system->num_particles; system->num_ids++)
            system->ids[system->num_ids] = system->num_ids;
    xml_blame_line(xml, system->list_line);
    return leyden_model_add_gyration_group(system->model, system->num_ids, system->ids,
                                           system->gyration_strength);
}

static const xml_rule gyration_rules[] = {
    {"Particles", XML_EXACTLY_ONE, .end = add_gyration_group, .children = list_rules},
    {0},
};

leyden_status openmm_start_gyration(xml_reader *xml, system_reader *system, double strength)
{
    system->gyration_strength = strength;
    TRY(openmm_check_version(xml, "RGForce", 0, 0));
    start_list(xml, system);
    xml_expect_children(xml, gyration_rules);
    return LEYDEN_SUCCESS;
}

static leyden_status start_electrode(xml_reader *xml, void *data)
{
    system_reader *system = data;
    start_list(xml, system);
    TRY(xml_real(xml, "potential", &system->electrode.potential));
    TRY(xml_real(xml, "gaussianWidth", &system->electrode.gaussian_width));
    return xml_real(xml, "thomasFermiScale", &system->electrode.thomas_fermi_scale);
}

static leyden_status add_electrode(xml_reader *xml, void *data)
{
    system_reader *system = data;
    const model_electrode *electrode = &system->electrode;
    for (int i = 0; i < system->num_ids; i++)
        system->model->electrodes_move |= system->particles[system->ids[i]].has_mass;
    xml_blame_line(xml, system->list_line);
    return leyden_model_add_electrode(system->model, NULL, system->num_ids, system->ids,
                                      electrode->potential, electrode->gaussian_width,
                                      electrode->thomas_fermi_scale);
}

static const xml_rule electrode_rules[] = {
    {"Particles", XML_EXACTLY_ONE, .children = list_rules},
    {0},
};

static const xml_rule electrodes_rules[] = {
    {"Electrode", .start = start_electrode, .end = add_electrode, .children = electrode_rules},
    {0},
};

/* ---- What both pair forces have ---- */

static leyden_status start_pair_force(const xml_reader *xml, system_reader *system,
                                      pair_force *force, const char *type)
{
    if (force->type)
        return FAIL(LEYDEN_ERROR_UNSUPPORTED,
                    "leyden computes one %s, and this is the second (the first is at line %lld)",
                    type, force->line);
    system->force = force;
    force->type = type;
    force->line = xml_line(xml);
    force->first_exception = system->model->num_exceptions;
    TRY(xml_real(xml, "cutoff", &force->cutoff));
    TRY(xml_real(xml, "ewaldTolerance", &force->tolerance));
    if (xml_attribute(xml, "exceptionsUsePeriodic"))
        TRY(xml_flag(xml, "exceptionsUsePeriodic", &force->periodic_exceptions));
    if (xml_attribute(xml, "alpha"))
        TRY(xml_real(xml, "alpha", &force->splitting));
    if (force->splitting != 0) {
        TRY(xml_integer(xml, "nx", &force->grid[0]));
        TRY(xml_integer(xml, "ny", &force->grid[1]));
        TRY(xml_integer(xml, "nz", &force->grid[2]));
    }
    return LEYDEN_SUCCESS;
}

static leyden_status read_charge(const xml_reader *xml, pair_force *force, double *charge)
{
    TRY(xml_real(xml, "q", charge));
    if (*charge != 0 && force->charge_line == 0)
        force->charge_line = xml_line(xml);
    return LEYDEN_SUCCESS;
}

static leyden_status read_lennard_jones(const xml_reader *xml, double *sigma, double *epsilon)
{
    TRY(xml_real(xml, "sig", sigma));
    TRY(xml_real(xml, "eps", epsilon));
    TRY(model_check_value("sigma", *sigma, RANGE_NOT_NEGATIVE));
    return model_check_value("epsilon", *epsilon, RANGE_NOT_NEGATIVE);
}

/* Charges add up, because at most one of the two forces may have any. */
static leyden_status read_particle(xml_reader *xml, void *data)
{
    system_reader *system = data;
    leyden_model *model = system->model;
    pair_force *force = system->force;
    if (force->num_particles == model->num_atoms)
        return FAIL(LEYDEN_ERROR_FILE, "the %s has more particles than the System, which has %d",
                    force->type, model->num_atoms);
    const int atom = force->num_particles++;
    double charge = 0;
    TRY_FOR(read_charge(xml, force, &charge), "atom %d", atom);
    if (force == &system->nonbonded)
        TRY_FOR(read_lennard_jones(xml, &model->sigmas[atom], &model->epsilons[atom]), "atom %d",
                atom);
    model->charges[atom] += charge;
    return LEYDEN_SUCCESS;
}

static leyden_status end_particles(xml_reader *xml, void *data)
{
    (void)xml;
    const system_reader *system = data;
    const pair_force *force = system->force;
    if (force->num_particles != system->num_particles)
        return FAIL(LEYDEN_ERROR_FILE, "the %s has %d particles, but the System has %d",
                    force->type, force->num_particles, system->num_particles);
    return LEYDEN_SUCCESS;
}

static leyden_status read_exception(xml_reader *xml, void *data)
{
    system_reader *system = data;
    int first, second, parts = LEYDEN_PAIR_COULOMB;
    double charge_product, sigma = 0, epsilon = 0;
    TRY(xml_integer(xml, "p1", &first));
    TRY(xml_integer(xml, "p2", &second));
    TRY(read_charge(xml, system->force, &charge_product));
    if (system->force == &system->nonbonded) {
        parts |= LEYDEN_PAIR_LENNARD_JONES;
        TRY(xml_real(xml, "sig", &sigma));
        TRY(xml_real(xml, "eps", &epsilon));
    }
    TRY(leyden_model_add_exception(system->model, first, second, parts, charge_product, sigma,
                                   epsilon));
    system->force->num_exceptions++;
    return LEYDEN_SUCCESS;
}

static const xml_rule particle_rules[] = {{"Particle", .start = read_particle}, {0}};
static const xml_rule exception_rules[] = {{"Exception", .start = read_exception}, {0}};

/* ---- NonbondedForce ---- */

static leyden_status refuse_offset(xml_reader *xml, void *data)
{
    (void)data;
    const char *parameter;
    TRY(xml_text(xml, "parameter", &parameter));
    return FAIL(LEYDEN_ERROR_UNSUPPORTED,
                "leyden does not implement the NonbondedForce's parameter offsets (global "
                "parameter \"%.80s\"): add them into the particles and exceptions",
                parameter);
}

static const xml_rule offset_rules[] = {{"Offset", .start = refuse_offset}, {0}};

/* Global parameters act only through offsets. */
static const xml_rule nonbonded_rules[] = {
    {"GlobalParameters", XML_AT_MOST_ONE, .children = xml_skip_children},
    {"ParticleOffsets", XML_AT_MOST_ONE, .children = offset_rules},
    {"ExceptionOffsets", XML_AT_MOST_ONE, .children = offset_rules},
    {"Particles", XML_EXACTLY_ONE, .end = end_particles, .children = particle_rules},
    {"Exceptions", XML_EXACTLY_ONE, .children = exception_rules},
    {0},
};

static leyden_status read_nonbonded_method(const xml_reader *xml, int *method)
{
    TRY(xml_integer(xml, "method", method));
    if (*method == OPENMM_LJPME)
        return FAIL(LEYDEN_ERROR_UNSUPPORTED, "leyden does not implement the NonbondedForce's "
                                              "method LJPME: use PME with a dispersion correction");
    if (*method < OPENMM_NO_CUTOFF || *method > OPENMM_LJPME)
        return FAIL(LEYDEN_ERROR_UNSUPPORTED, "leyden does not know the NonbondedForce's method %d",
                    *method);
    bool direct_space = true;
    if (xml_attribute(xml, "includeDirectSpace"))
        TRY(xml_flag(xml, "includeDirectSpace", &direct_space));
    if (!direct_space)
        return FAIL(LEYDEN_ERROR_UNSUPPORTED,
                    "leyden does not implement a NonbondedForce with includeDirectSpace=\"0\"");
    return LEYDEN_SUCCESS;
}

static leyden_status start_nonbonded(xml_reader *xml, system_reader *system)
{
    pair_force *force = &system->nonbonded;
    TRY(openmm_check_version(xml, "NonbondedForce", 1, 4));
    TRY(start_pair_force(xml, system, force, "NonbondedForce"));
    TRY(read_nonbonded_method(xml, &force->method));
    if (force->method != OPENMM_NO_CUTOFF)
        TRY(openmm_read_switching(xml, force->cutoff, &system->model->switching_distance));
    if (force->method >= OPENMM_CUTOFF_PERIODIC)
        TRY(xml_flag(xml, "dispersionCorrection", &system->model->dispersion_correction));
    if (force->method == OPENMM_CUTOFF_NON_PERIODIC || force->method == OPENMM_CUTOFF_PERIODIC) {
        double dielectric;
        TRY(xml_real(xml, "rfDielectric", &dielectric));
        TRY(leyden_model_set_dielectric(system->model, dielectric));
    }
    xml_expect_children(xml, nonbonded_rules);
    return LEYDEN_SUCCESS;
}

/* ---- ConstantPotentialForce ---- */

static leyden_status read_external_field(xml_reader *xml, void *data)
{
    system_reader *system = data;
    return openmm_read_vector(xml, system->model->external_field);
}

static const xml_rule constant_potential_rules[] = {
    {"ExternalField", XML_EXACTLY_ONE, .start = read_external_field},
    {"Particles", XML_EXACTLY_ONE, .end = end_particles, .children = particle_rules},
    {"Exceptions", XML_EXACTLY_ONE, .children = exception_rules},
    {"Electrodes", XML_EXACTLY_ONE, .children = electrodes_rules},
    {0},
};

/* The solver's settings are not read: every solver has the same answer. */
static leyden_status start_constant_potential(xml_reader *xml, system_reader *system)
{
    TRY(openmm_check_version(xml, "ConstantPotentialForce", 1, 1));
    TRY(start_pair_force(xml, system, &system->constant_potential, "ConstantPotentialForce"));
    system->constant_potential.method = OPENMM_PME;
    xml_expect_children(xml, constant_potential_rules);

    TRY(xml_flag(xml, "useChargeConstraint", &system->has_charge_constraint));
    if (!system->has_charge_constraint)
        return leyden_model_free_total_charge(system->model);
    double total_charge;
    TRY(xml_real(xml, "chargeConstraintTarget", &total_charge));
    return leyden_model_fix_total_charge(system->model, total_charge);
}

/* ---- The choice among them ---- */

/* Each adds to leyden's energy and changes none of it. Forces with electrostatics of their own,
 * such as implicit solvents and multipoles, would have to feel the electrodes' charges. */
static const char *const host_forces[] = {
    "HarmonicBondForce",
    "HarmonicAngleForce",
    "PeriodicTorsionForce",
    "RBTorsionForce",
    "CMAPTorsionForce",
    "AmoebaTorsionTorsionForce",
    "CustomBondForce",
    "CustomAngleForce",
    "CustomTorsionForce",
    "CustomCompoundBondForce",
    "CustomCentroidBondForce",
    "CustomExternalForce",
    "CustomVolumeForce",
    "RMSDForce",
    "OrientationRestraintForce",
    "DrudeForce",
    "CustomHbondForce",
    "CustomManyParticleForce",
    "GayBerneForce",
    "LCPOForce",
    "PythonForce",
    "PlumedForce",
    "TorchForce",
    "CMMotionRemover",
    "AndersenThermostat",
    "MonteCarloBarostat",
    "MonteCarloAnisotropicBarostat",
    "MonteCarloFlexibleBarostat",
    "MonteCarloMembraneBarostat",
    "RPMDMonteCarloBarostat",
};

bool openmm_is_host_force(const char *type)
{
    for (size_t i = 0; i < sizeof host_forces / sizeof *host_forces; i++)
        if (strcmp(type, host_forces[i]) == 0)
            return true;
    return false;
}

leyden_status openmm_start_force(xml_reader *xml, void *data)
{
    system_reader *system = data;
    const char *type;
    TRY(xml_text(xml, "type", &type));
    if (strcmp(type, "NonbondedForce") == 0)
        return start_nonbonded(xml, system);
    if (strcmp(type, "ConstantPotentialForce") == 0)
        return start_constant_potential(xml, system);
    if (strcmp(type, "RGForce") == 0)
        return openmm_start_gyration(xml, system, 1);
    if (strcmp(type, CUSTOM_PAIR_TYPE) == 0)
        return openmm_start_custom_pairs(xml, system);
    if (strcmp(type, CUSTOM_GYRATION_TYPE) == 0)
        return openmm_start_custom_gyration(xml, system);
    if (openmm_is_host_force(type)) {
        xml_expect_children(xml, xml_skip_children);
        return model_add_host_force(system->model, type);
    }
    return FAIL(LEYDEN_ERROR_UNSUPPORTED,
                "leyden does not implement %.80s; it computes NonbondedForce, "
                "ConstantPotentialForce, CustomNonbondedForce, RGForce and CustomCVForce",
                type);
}
