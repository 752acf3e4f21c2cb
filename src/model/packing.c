/* A model as bytes. One description, move_model(), serves to measure, to pack and to unpack. */
#include "model/packing.h"

#include "status.h"

#include <stdlib.h>
#include <string.h>

typedef struct transfer {
    enum { MEASURE, PACK, UNPACK } direction;
    unsigned char *bytes;
    size_t size, done;
    leyden_status status; /* after a failure, all that is unpacked is zero or NULL */
} transfer;

static leyden_status damaged(void)
{
    return FAIL(LEYDEN_ERROR_COMMUNICATION,
                "the model did not arrive as it was sent: use one build of leyden on both sides");
}

static bool can_unpack(transfer *t, size_t count, size_t size)
{
    if (t->status == LEYDEN_SUCCESS && count > (t->size - t->done) / size)
        t->status = damaged();
    return t->status == LEYDEN_SUCCESS;
}

static void move_bytes(transfer *t, void *data, size_t size)
{
    if (t->direction == UNPACK && !can_unpack(t, size, 1))
        return;
    if (t->direction == PACK)
        memcpy(t->bytes + t->done, data, size);
    if (t->direction == UNPACK)
        memcpy(data, t->bytes + t->done, size);
    t->done += size;
}

static void expect(transfer *t, bool is_so)
{
    if (!is_so && t->direction == UNPACK && t->status == LEYDEN_SUCCESS)
        t->status = damaged();
}

/* A bool may not be read unless it is 0 or 1. */
static void expect_flags(transfer *t, const void *flags, size_t count)
{
    for (size_t i = 0; flags && i < count; i++)
        expect(t, ((const unsigned char *)flags)[i] <= 1);
}

#define FIELD(field) move_bytes(t, &(field), sizeof(field))
#define FLAG(field) (FIELD(field), expect_flags(t, &(field), 1))

static void *allocate(transfer *t, size_t count, size_t size)
{
    void *array = calloc(count > 0 ? count : 1, size);
    if (!array)
        t->status = OUT_OF_MEMORY;
    return array;
}

/* `member` is the address of the pointer to the array, which may be NULL. */
static void move_array(transfer *t, void *member, size_t count, size_t size)
{
    void *array = NULL;
    memcpy((void *)&array, member, sizeof array);
    unsigned char is_present = array != NULL;
    FIELD(is_present);
    if (is_present && t->direction == UNPACK) {
        array = can_unpack(t, count, size) ? allocate(t, count, size) : NULL;
        memcpy(member, (void *)&array, sizeof array);
    }
    if (array)
        move_bytes(t, array, count * size);
}

/* Of entries without pointers. */
#define ARRAY(pointer, count) move_array(t, (void *)&(pointer), (size_t)(count), sizeof *(pointer))

/* One that is absent only if it is empty. */
#define NEEDED_ARRAY(pointer, count) (ARRAY(pointer, count), expect(t, (pointer) || (count) == 0))

static void start_list(transfer *t, void *member, int *count, size_t size)
{
    FIELD(*count);
    if (t->direction != UNPACK || *count == 0)
        return;
    void *list = can_unpack(t, (size_t)*count, 1) ? allocate(t, (size_t)*count, size) : NULL;
    memcpy(member, (void *)&list, sizeof list);
    if (!list)
        *count = 0;
}

/* Moves the count and makes room. The caller then moves each entry. */
#define LIST(pointer, count) start_list(t, (void *)&(pointer), &(count), sizeof *(pointer))

static void move_text(transfer *t, char **text)
{
    size_t size = *text ? strlen(*text) + 1 : 0;
    FIELD(size);
    ARRAY(*text, size);
    expect(t, !*text || (size > 0 && (*text)[size - 1] == '\0'));
}

static void move_needed_text(transfer *t, char **text)
{
    move_text(t, text);
    expect(t, *text != NULL);
}

static void move_texts(transfer *t, char ***texts, int *count)
{
    LIST(*texts, *count);
    for (int i = 0; i < *count; i++)
        move_needed_text(t, &(*texts)[i]);
}

static void move_atoms(transfer *t, leyden_model *model)
{
    FIELD(model->num_atoms);
    expect(t, model->num_atoms > 0);
    NEEDED_ARRAY(model->charges, model->num_atoms);
    NEEDED_ARRAY(model->sigmas, model->num_atoms);
    NEEDED_ARRAY(model->epsilons, model->num_atoms);
    NEEDED_ARRAY(model->electrode_of, model->num_atoms);
    ARRAY(model->hardnesses, model->num_atoms);
    ARRAY(model->named_as_wall, model->num_atoms);
    expect_flags(t, model->named_as_wall, model->num_atoms);
    FIELD(model->num_sites);
    NEEDED_ARRAY(model->sites, model->num_sites);
    for (int i = 0; model->sites && i < model->num_sites; i++) {
        expect_flags(t, &model->sites[i].is_hidden, 1);
        expect(t, model->sites[i].num_parents == 2 || model->sites[i].num_parents == 3);
    }
    FIELD(model->site_slack);
    FLAG(model->has_box);
    FIELD(model->box);
    FIELD(model->origin);
    ARRAY(model->positions, (size_t)3 * model->num_atoms);
}

static void move_pair_law(transfer *t, leyden_model *model)
{
    FIELD(model->mixing);
    FLAG(model->shifts_lennard_jones);
    FIELD(model->num_types);
    ARRAY(model->types, model->num_atoms);
    expect(t, model->types ? model->num_types > 0 : model->num_types == 0);
    NEEDED_ARRAY(model->pair_sigmas, (size_t)model->num_types * model->num_types);
    NEEDED_ARRAY(model->pair_epsilons, (size_t)model->num_types * model->num_types);
    FIELD(model->method);
    FLAG(model->has_method);
    FIELD(model->boundary);
    FLAG(model->boundary_at_origin);
    FIELD(model->boundary_source);
    FIELD(model->slab_vacuum);
    FLAG(model->periodic);
    FLAG(model->periodic_exceptions);
    FLAG(model->dispersion_correction);
    FIELD(model->cutoff);
    FIELD(model->lennard_jones_cutoff);
    FIELD(model->switching_distance);
    FIELD(model->dielectric);
    FIELD(model->tolerance);
    FIELD(model->pme_splitting);
    FIELD(model->pme_grid);
    FIELD(model->num_exceptions);
    NEEDED_ARRAY(model->exceptions, model->num_exceptions);
}

static void move_electrodes(transfer *t, leyden_model *model)
{
    LIST(model->electrodes, model->num_electrodes);
    for (int i = 0; i < model->num_electrodes; i++) {
        model_electrode *electrode = &model->electrodes[i];
        move_needed_text(t, &electrode->name);
        FIELD(electrode->count);
        NEEDED_ARRAY(electrode->atoms, electrode->count);
        FIELD(electrode->potential);
        FIELD(electrode->gaussian_width);
        FIELD(electrode->thomas_fermi_scale);
        FLAG(electrode->charge_is_fixed);
        FIELD(electrode->charge);
    }
    FIELD(model->total_rule);
    FIELD(model->total_charge);
    FLAG(model->electrodes_move);
    FIELD(model->thermopotentiostat);
    FIELD(model->solver);
    FIELD(model->cg_tolerance);
    FIELD(model->external_field);
}

static void move_groups(transfer *t, leyden_model *model)
{
    LIST(model->groups, model->num_groups);
    for (int i = 0; i < model->num_groups; i++) {
        model_group *group = &model->groups[i];
        FIELD(group->count);
        NEEDED_ARRAY(group->atoms, group->count);
        FIELD(group->strength);
    }
}

static void move_expression(transfer *t, model_expression *own, int num_atoms)
{
    move_needed_text(t, &own->energy);
    for (int axis = 0; axis < 3; axis++)
        move_text(t, &own->force[axis]);
    FLAG(own->is_of_gyration);
    FIELD(own->cutoff);
    FIELD(own->switching_distance);
    FLAG(own->is_shifted);
    FLAG(own->has_correction);
    FIELD(own->length_unit);
    FIELD(own->energy_unit);
    LIST(own->variables, own->num_variables);
    for (int i = 0; i < own->num_variables; i++) {
        move_needed_text(t, &own->variables[i].name);
        ARRAY(own->variables[i].values, num_atoms);
        FIELD(own->variables[i].group);
    }
    LIST(own->functions, own->num_functions);
    for (int i = 0; i < own->num_functions; i++) {
        tabulated_function *function = &own->functions[i];
        move_needed_text(t, &function->name);
        FIELD(function->sizes);
        expect(t, function->sizes[0] > 0);
        NEEDED_ARRAY(function->values, count_values(function));
        FLAG(function->is_spline);
        FLAG(function->is_periodic);
        FIELD(function->low);
        FIELD(function->high);
    }
}

static void move_expressions(transfer *t, leyden_model *model)
{
    LIST(model->expressions, model->num_expressions);
    for (int i = 0; i < model->num_expressions; i++)
        move_expression(t, &model->expressions[i], model->num_atoms);
    LIST(model->parameters, model->num_parameters);
    for (int i = 0; i < model->num_parameters; i++) {
        move_needed_text(t, &model->parameters[i].name);
        FIELD(model->parameters[i].value);
    }
}

static void move_file_notes(transfer *t, leyden_model *model)
{
    move_texts(t, &model->host_forces, &model->num_host_forces);
    move_texts(t, &model->species_names, &model->num_species);
    ARRAY(model->species_of, model->num_atoms);
    ARRAY(model->file_ids, model->num_atoms);
    ARRAY(model->file_types, model->num_atoms);
    FIELD(model->file_length_unit);
    FLAG(model->stated.boundary);
    FLAG(model->stated.charges);
    FLAG(model->stated.type_numbers);
    FIELD(model->stated.assumed_energy);
    FIELD(model->stated.axes);
    move_texts(t, &model->warnings, &model->num_warnings);
    move_texts(t, &model->sources, &model->num_sources);
}

/* The hash leaves these out. */
static void check_indices(transfer *t, const leyden_model *model)
{
    for (int atom = 0; t->status == LEYDEN_SUCCESS && atom < model->num_atoms; atom++) {
        expect(t, model->electrode_of[atom] < model->num_electrodes);
        expect(t, !model->species_of || model->species_of[atom] < model->num_species);
    }
}

/* Writes to the model only when unpacking. */
static void move_model(transfer *t, leyden_model *model, uint64_t *hash)
{
    FIELD(*hash);
    move_atoms(t, model);
    move_pair_law(t, model);
    move_electrodes(t, model);
    move_groups(t, model);
    move_expressions(t, model);
    move_file_notes(t, model);
}

leyden_status model_pack(const leyden_model *model, void **bytes, size_t *size)
{
    uint64_t hash = model_hash(model);
    transfer measure = {.direction = MEASURE};
    move_model(&measure, (leyden_model *)model, &hash);
    *size = measure.done;
    *bytes = malloc(*size);
    if (!*bytes)
        return OUT_OF_MEMORY;
    transfer pack = {.direction = PACK, .bytes = *bytes, .size = *size};
    move_model(&pack, (leyden_model *)model, &hash);
    return LEYDEN_SUCCESS;
}

leyden_status model_unpack(const void *bytes, size_t size, leyden_model **model)
{
    leyden_model *made = *model = calloc(1, sizeof *made);
    if (!made)
        return OUT_OF_MEMORY;
    uint64_t hash = 0;
    transfer unpack = {.direction = UNPACK, .bytes = (unsigned char *)bytes, .size = size};
    move_model(&unpack, made, &hash);
    check_indices(&unpack, made);
    made->site_capacity = made->num_sites;
    made->exception_capacity = made->num_exceptions;
    if (unpack.status == LEYDEN_SUCCESS && (unpack.done != size || model_hash(made) != hash))
        unpack.status = damaged();
    if (unpack.status != LEYDEN_SUCCESS) {
        leyden_model_destroy(made);
        *model = NULL;
    }
    return unpack.status;
}
