/* A model's expressions on the device, and changes to their parameters. */
#include "engine/context.h"

#include "engine/forces/kernel_cache.h"
#include "physics/host_arrays.h"

#include <stdlib.h>
#include <string.h>

leyden_status mark_expression_atoms(worker_context *context, atom_parameters *parameters,
                                    memory_pool *scratch)
{
    const leyden_model *model = context->model;
    if (model->num_expressions == 0)
        return LEYDEN_SUCCESS;
    bool *is_active =
        pool_allocate(scratch, LEYDEN_MEMORY_HOST, (size_t)model->num_atoms * sizeof *is_active);
    leyden_status status = pool_status(scratch);
    for (int index = 0; index < model->num_expressions && status == LEYDEN_SUCCESS; index++) {
        if (model->expressions[index].is_of_gyration)
            continue;
        expression_study study;
        status = study_open(model, index, &study);
        if (status == LEYDEN_SUCCESS)
            status = mark_active_atoms(&study, is_active);
        study_close(&study);
    }
    for (int id = 0; id < model->num_atoms && status == LEYDEN_SUCCESS; id++) {
        context->expressions.law.has_lennard_jones |= parameters[id].strength > 0;
        if (is_active[id] && parameters[id].strength == 0)
            parameters[id].strength = -1;
    }
    return status;
}

static leyden_status upload_program(worker_context *context, const expression_programs *programs,
                                    bool is_float, memory_pool *scratch, program *uploaded)
{
    const expression_graph *graph = &programs->all.graph;
    const size_t bytes =
        (size_t)graph->table_size * size_of_type(is_float ? LEYDEN_FLOAT : LEYDEN_DOUBLE);
    void *table = pool_allocate(scratch, LEYDEN_MEMORY_HOST, bytes);
    TRY(pool_status(scratch));
    for (int i = 0; i < graph->table_size; i++)
        write_entry(table, is_float, i, graph->table[i]);
    *uploaded = programs->main;
    uploaded->table = pool_upload(&context->pool, table, bytes);
    uploaded->instructions = pool_upload(&context->pool, programs->main.instructions,
                                         (size_t)programs->main.count * sizeof(instruction));
    return pool_status(&context->pool);
}

static leyden_status upload_atom_values(worker_context *context, memory_pool *scratch)
{
    const expression_programs *programs = &context->expressions.of_pairs;
    atom_arrays *atoms = &context->atoms;
    const size_t count = (size_t)programs->num_atom_values,
                 bytes = count * atoms->num_atoms * sizeof(double);
    double *values = pool_allocate(scratch, LEYDEN_MEMORY_HOST, bytes);
    TRY(pool_status(scratch));
    for (int id = 0; id < atoms->num_atoms; id++)
        compute_atom_values(programs, id, values + count * id);
    atoms->num_atom_values = programs->num_atom_values;
    atoms->atom_values = pool_upload(&context->pool, values, bytes);
    atoms->slot_values = pool_allocate(&context->pool, LEYDEN_MEMORY_DEVICE,
                                       count * atoms->num_slots * context->kernels->real_size);
    return pool_status(&context->pool);
}

/* A cached binary that the device refuses is as good as none. */
static leyden_status load_kernels(worker_context *context, const char *source)
{
    const backend_table *backend = context->backend;
    void *binary = read_cached_kernel(source);
    bool is_loaded = binary && backend->load_law(context->state, binary);
    free(binary);
    if (is_loaded)
        return LEYDEN_SUCCESS;
    const char *const task = "compiling the expressions";
    size_t bytes = 0;
    device_progress(context->device, task, 0);
    binary = backend->compile_law(context->state, source, &bytes);
    device_progress(context->device, task, 1);
    context->expressions.compilations++;
    is_loaded = binary && backend->load_law(context->state, binary);
    if (is_loaded && write_cached_kernel(source, binary, bytes) != LEYDEN_SUCCESS)
        device_warn(context->device, "%s, so each run compiles it again: set LEYDEN_CACHE_DIR",
                    leyden_error_message());
    free(binary);
    TRY(device_wait(context->device));
    return is_loaded ? LEYDEN_SUCCESS
                     : FAIL(LEYDEN_ERROR_DEVICE,
                            "%s refuses the kernel that was compiled for the expressions: is its "
                            "driver older than CUDA?",
                            context->device->name);
}

leyden_status set_up_expression_law(worker_context *context, memory_pool *scratch)
{
    const expression_programs *programs = &context->expressions.of_pairs;
    expression_law *law = &context->expressions.law;
    if (programs->main.count == 0)
        return LEYDEN_SUCCESS;
    TRY(upload_program(context, programs, !context->use_double, scratch, &law->on_device));
    TRY(upload_atom_values(context, scratch));
    law->on_cpu = programs->main;
    law->has_vectors = programs->has_vectors;
    law->num_uniforms = programs->num_uniforms;
    context->law.expressions = law;
    if (!context->backend->write_law)
        return LEYDEN_SUCCESS;
    char *source = context->backend->write_law(context->state, &context->atoms, &context->law,
                                               context->use_double);
    const leyden_status status =
        source ? load_kernels(context, source) : device_wait(context->device);
    free(source);
    return status;
}

static leyden_status study_tails(worker_context *context)
{
    const leyden_model *model = context->model;
    expression_state *expressions = &context->expressions;
    expressions->tails = calloc((size_t)model->num_expressions, sizeof *expressions->tails);
    if (!expressions->tails)
        return OUT_OF_MEMORY;
    for (int index = 0; index < model->num_expressions; index++)
        if (model->expressions[index].has_correction)
            TRY(study_open(model, index, &expressions->tails[expressions->num_tails++]));
    return LEYDEN_SUCCESS;
}

leyden_status set_up_expressions(worker_context *context, memory_pool *scratch)
{
    expression_state *expressions = &context->expressions;
    gyration_arrays *groups = &context->groups;
    if (context->model->num_expressions == 0)
        return LEYDEN_SUCCESS;
    TRY(make_programs(context->model, false, &expressions->of_pairs));
    TRY(make_programs(context->model, true, &expressions->of_gyration));
    TRY(study_tails(context));
    expressions->parameters_changed = true;
    TRY(refresh_parameters(context));
    if (expressions->of_gyration.main.count > 0) {
        groups->function_results = pool_allocate(&context->pool, LEYDEN_MEMORY_DEVICE,
                                                 ((size_t)groups->num_groups + 1) * sizeof(double));
        TRY(upload_program(context, &expressions->of_gyration, false, scratch, &groups->function));
    }
    return set_up_expression_law(context, scratch);
}

void release_expressions(worker_context *context)
{
    expression_state *expressions = &context->expressions;
    for (int i = 0; i < expressions->num_tails; i++)
        study_close(&expressions->tails[i]);
    free(expressions->tails);
    release_programs(&expressions->of_gyration);
    release_programs(&expressions->of_pairs);
}

leyden_status refresh_parameters(worker_context *context)
{
    expression_state *expressions = &context->expressions;
    if (!expressions->parameters_changed || context->model->num_expressions == 0)
        return LEYDEN_SUCCESS;
    forget_recordings(context);
    compute_uniforms(&expressions->of_pairs, expressions->law.uniforms);
    compute_uniforms(&expressions->of_gyration, expressions->gyration_uniforms);
    expressions->tail_energy = expressions->tail_virial = 0;
    for (int i = 0; i < expressions->num_tails; i++) {
        TRY(integrate_tail(&expressions->tails[i]));
        expressions->tail_energy += expressions->tails[i].tail_energy;
        expressions->tail_virial += expressions->tails[i].tail_virial;
    }
    expressions->parameters_changed = false;
    return LEYDEN_SUCCESS;
}

static leyden_status check_parameter(worker_context *context, const char *name, double value)
{
    TRY(enter_context(context));
    if (model_find_parameter(context->model, name) < 0)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "the model has no parameter \"%s\"", name);
    if (!isfinite(value))
        return FAIL(LEYDEN_ERROR_ARGUMENT, "the parameter \"%s\" is not finite", name);
    return LEYDEN_SUCCESS;
}

leyden_status worker_set_parameter(worker_context *context, const char *name, double value)
{
    REQUIRE(context);
    const int index = model_find_parameter(context->model, name);
    const double arguments[] = {index, value + 0.0};
    TRY(ranks_agree_on(&context->device->group, check_parameter(context, name, value),
                       extend_fingerprint(0, arguments, sizeof arguments),
                       "the parameter or the value that they set"));
    context->expressions.parameters_changed |= context->model->parameters[index].value != value;
    context->model->parameters[index].value = value;
    return LEYDEN_SUCCESS;
}
