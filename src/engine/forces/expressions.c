/* Uploads or compiles the programs of expressions. */
#include "engine/forces/expressions.h"

#include "engine/forces/kernel_cache.h"
#include "physics/host_arrays.h"

#include <stdlib.h>
#include <string.h>

static leyden_status upload_program(expression_terms *terms, const expression_programs *programs,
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
    uploaded->table = pool_upload(&terms->queue->pool, table, bytes);
    uploaded->instructions = pool_upload(&terms->queue->pool, programs->main.instructions,
                                         (size_t)programs->main.count * sizeof(instruction));
    return pool_status(&terms->queue->pool);
}

static leyden_status upload_atom_values(expression_terms *terms, memory_pool *scratch)
{
    const expression_programs *programs = &terms->of_pairs;
    atom_arrays *atoms = &terms->atoms->arrays;
    const size_t count = (size_t)programs->num_atom_values,
                 bytes = count * atoms->num_atoms * sizeof(double);
    double *values = pool_allocate(scratch, LEYDEN_MEMORY_HOST, bytes);
    TRY(pool_status(scratch));
    for (int id = 0; id < atoms->num_atoms; id++)
        compute_atom_values(programs, id, values + count * id);
    atoms->num_atom_values = programs->num_atom_values;
    atoms->atom_values = pool_upload(&terms->queue->pool, values, bytes);
    atoms->slot_values = pool_allocate(&terms->queue->pool, LEYDEN_MEMORY_DEVICE,
                                       count * atoms->num_slots * terms->queue->kernels->real_size);
    return pool_status(&terms->queue->pool);
}

/* A cached binary that the device refuses is as good as none. */
static leyden_status load_kernels(expression_terms *terms, const char *source)
{
    void *binary = read_cached_kernel(source);
    bool is_loaded = binary && ENQUEUE(terms->queue, forces.load_law, binary);
    free(binary);
    if (is_loaded)
        return LEYDEN_SUCCESS;
    const char *const task = "compiling the expressions";
    size_t bytes = 0;
    device_progress(terms->queue->device, task, 0);
    binary = ENQUEUE(terms->queue, forces.compile_law, source, &bytes);
    device_progress(terms->queue->device, task, 1);
    terms->compilations++;
    is_loaded = binary && ENQUEUE(terms->queue, forces.load_law, binary);
    if (is_loaded && write_cached_kernel(source, binary, bytes) != LEYDEN_SUCCESS)
        device_warn(terms->queue->device, "%s, so each run compiles it again: set LEYDEN_CACHE_DIR",
                    leyden_error_message());
    free(binary);
    TRY(device_wait(terms->queue->device));
    return is_loaded ? LEYDEN_SUCCESS
                     : FAIL(LEYDEN_ERROR_DEVICE,
                            "%s refuses the kernel that was compiled for the expressions: is its "
                            "driver older than CUDA?",
                            terms->queue->device->name);
}

leyden_status expressions_join_law(expression_terms *terms, pair_law *pairs, memory_pool *scratch)
{
    const expression_programs *programs = &terms->of_pairs;
    expression_law *law = &terms->law;
    if (programs->main.count == 0)
        return LEYDEN_SUCCESS;
    TRY(upload_program(terms, programs, !terms->queue->use_double, scratch, &law->on_device));
    TRY(upload_atom_values(terms, scratch));
    law->on_cpu = programs->main;
    law->has_lennard_jones = terms->atoms->has_lennard_jones;
    law->has_vectors = programs->has_vectors;
    law->num_uniforms = programs->num_uniforms;
    pairs->expressions = law;
    if (!terms->queue->kernels->forces.write_law)
        return LEYDEN_SUCCESS;
    char *source = ENQUEUE(terms->queue, forces.write_law, &terms->atoms->arrays, pairs,
                           terms->queue->use_double);
    const leyden_status status =
        source ? load_kernels(terms, source) : device_wait(terms->queue->device);
    free(source);
    return status;
}

static leyden_status study_tails(expression_terms *terms)
{
    const leyden_model *model = terms->atoms->model;
    terms->tails = calloc((size_t)model->num_expressions, sizeof *terms->tails);
    if (!terms->tails)
        return OUT_OF_MEMORY;
    for (int index = 0; index < model->num_expressions; index++)
        if (model->expressions[index].has_correction)
            TRY(study_open(model, index, &terms->tails[terms->num_tails++]));
    return LEYDEN_SUCCESS;
}

leyden_status expressions_set_up(expression_terms *terms, memory_pool *scratch)
{
    if (terms->atoms->model->num_expressions == 0)
        return LEYDEN_SUCCESS;
    TRY(make_programs(terms->atoms->model, false, &terms->of_pairs));
    TRY(make_programs(terms->atoms->model, true, &terms->of_gyration));
    TRY(study_tails(terms));
    TRY(expressions_refresh_parameters(terms));
    if (terms->of_gyration.main.count == 0)
        return LEYDEN_SUCCESS;
    return upload_program(terms, &terms->of_gyration, false, scratch, &terms->gyration_function);
}

void expressions_release(expression_terms *terms)
{
    for (int i = 0; i < terms->num_tails; i++)
        study_close(&terms->tails[i]);
    free(terms->tails);
    release_programs(&terms->of_gyration);
    release_programs(&terms->of_pairs);
}

leyden_status expressions_refresh_parameters(expression_terms *terms)
{
    if (terms->has_parameters || terms->atoms->model->num_expressions == 0)
        return LEYDEN_SUCCESS;
    compute_uniforms(&terms->of_pairs, terms->law.uniforms);
    compute_uniforms(&terms->of_gyration, terms->gyration_uniforms);
    terms->tail_energy = terms->tail_virial = 0;
    for (int i = 0; i < terms->num_tails; i++) {
        TRY(integrate_tail(&terms->tails[i]));
        terms->tail_energy += terms->tails[i].tail_energy;
        terms->tail_virial += terms->tails[i].tail_virial;
    }
    terms->has_parameters = true;
    return LEYDEN_SUCCESS;
}
