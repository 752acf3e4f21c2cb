/* Drives leyden as a host on one rank would. */
#include "host.h"

#include "allocation.h"
#include "assertions.h"
#include "main.h"

#include <stdlib.h>

leyden_options *host_options(leyden_precision precision)
{
    leyden_options *options = NULL;
    assert_success(leyden_options_create(&options));
    assert_success(leyden_options_set_backend(options, test_backend()));
    assert_success(leyden_options_set_precision(options, precision));
    assert_success(leyden_options_set_threads(options, 1));
    return options;
}

leyden_precision variant_precision(int variant)
{
    return (leyden_precision)(variant % NUM_PRECISIONS);
}

double tight_cg_tolerance(leyden_precision precision)
{
    return precision == LEYDEN_PRECISION_MIXED ? 1e-3 : 1e-5;
}

leyden_options *variant_options_within(int variant, double cg_tolerance)
{
    leyden_options *options = host_options(variant_precision(variant));
    assert_success(leyden_options_set_solver(
        options, variant < FIRST_CG_VARIANT ? LEYDEN_SOLVER_MATRIX : LEYDEN_SOLVER_CG));
    assert_success(leyden_options_set_convergence(options, cg_tolerance, 0));
    return options;
}

leyden_options *variant_options(int variant)
{
    return variant_options_within(variant, tight_cg_tolerance(variant_precision(variant)));
}

leyden_device *host_device(void)
{
    leyden_options *options = host_options(LEYDEN_PRECISION_MIXED);
    leyden_device *device = NULL;
    assert_success(leyden_device_create(options, MPI_COMM_SELF, &device));
    leyden_options_destroy(options);
    return device;
}

leyden_context *host_context_on(const test_system *system, leyden_options *options, MPI_Comm comm)
{
    leyden_model *model = system_model(system);
    leyden_context *context = NULL;
    assert_success(leyden_context_create(model, options, comm, &context));
    leyden_model_destroy(model);
    leyden_options_destroy(options);
    ck_assert_int_eq(leyden_device_backend(leyden_context_device(context)), test_backend());
    return context;
}

void host_own_all_atoms(leyden_context *context, int num_atoms)
{
    int *ids = allocate_zeros(num_atoms, sizeof *ids);
    for (int i = 0; i < num_atoms; i++)
        ids[i] = i;
    assert_success(leyden_set_local_atoms(context, num_atoms, ids));
    free(ids);
}

leyden_context *host_context(const test_system *system, leyden_options *options)
{
    leyden_context *context = host_context_on(system, options, MPI_COMM_SELF);
    host_own_all_atoms(context, system->num_atoms);
    return context;
}

int host_request(const test_system *system)
{
    return FORCES_AND_ENERGY | (system->with_potentials ? LEYDEN_POTENTIALS : 0);
}

results *host_results(leyden_context *context, const test_system *system)
{
    results *values = results_create(system->num_atoms);
    assert_success(leyden_get_forces(context, values->forces));
    assert_success(leyden_get_charges(context, values->charges));
    if (system->with_potentials)
        assert_success(leyden_get_potentials(context, values->potentials));
    assert_success(leyden_get_field(context, values->field));
    for (int term = 0; term < NUM_TERMS; term++)
        assert_success(leyden_get_energy(context, (leyden_term)term, &values->energies[term]));
    for (int e = 0; e < system->num_electrodes; e++)
        assert_success(leyden_get_electrode(context, e, &values->electrode_charges[e],
                                            &values->electrode_potentials[e]));
    for (int g = 0; g < system->num_groups; g++)
        assert_success(leyden_get_radius_of_gyration(context, g, &values->radii[g]));
    return values;
}

results *host_evaluate(leyden_context *context, const test_system *system)
{
    const double *box = system->periodic ? system->box : NULL;
    assert_success(leyden_evaluate(context, box, system->positions, host_request(system)));
    return host_results(context, system);
}

static results *evaluate_once(const test_system *system, leyden_options *options)
{
    leyden_context *context = host_context(system, options);
    results *values = host_evaluate(context, system);
    leyden_context_destroy(context);
    return values;
}

results *host_evaluate_afresh(const test_system *system, leyden_precision precision)
{
    return evaluate_once(system, host_options(precision));
}

results *host_evaluate_variant(const test_system *system, int variant)
{
    return evaluate_once(system, variant_options(variant));
}

leyden_status host_try_model(const test_system *system)
{
    leyden_model *model = system_model(system);
    leyden_options *options = host_options(LEYDEN_PRECISION_MIXED);
    leyden_context *context = NULL;
    const leyden_status status = leyden_context_create(model, options, MPI_COMM_SELF, &context);
    leyden_context_destroy(context);
    leyden_options_destroy(options);
    leyden_model_destroy(model);
    return status;
}

int64_t host_statistic(const leyden_context *context, leyden_statistic statistic)
{
    int64_t value = 0;
    assert_success(leyden_get_statistic(context, statistic, &value));
    return value;
}
