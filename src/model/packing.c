/* A model as bytes. One walk over its fields serves to measure, to pack and to unpack. */
#include "model/fields.h"
#include "status.h"

#include <stdlib.h>
#include <string.h>

typedef struct transfer {
    enum { MEASURE, PACK, UNPACK } direction;
    unsigned char *bytes;
    size_t size, done;
    const leyden_model *model;
    leyden_status status; /* after a failure, all that is unpacked is zero or NULL */
} transfer;

static leyden_status damaged(void)
{
    return FAIL(LEYDEN_ERROR_COMMUNICATION,
                "the model did not arrive as it was sent: use one build of leyden on both sides");
}

static bool expect(transfer *t, bool is_so)
{
    if (!is_so && t->direction == UNPACK && t->status == LEYDEN_SUCCESS)
        t->status = damaged();
    return t->status == LEYDEN_SUCCESS;
}

static void move_bytes(transfer *t, void *data, size_t size)
{
    if (!expect(t, size <= t->size - t->done))
        return;
    if (t->direction == PACK)
        memcpy(t->bytes + t->done, data, size);
    if (t->direction == UNPACK)
        memcpy(data, t->bytes + t->done, size);
    t->done += size;
}

/* A bool may not be read unless it is 0 or 1. */
static void expect_flag(transfer *t, const void *flag)
{
    expect(t, *(const unsigned char *)flag <= 1);
}

static void move_text(transfer *t, char **text, bool is_optional)
{
    size_t size = *text ? strlen(*text) + 1 : 0;
    move_bytes(t, &size, sizeof size);
    if (!expect(t, size > 0 ? size <= t->size - t->done : is_optional) || size == 0)
        return;
    if (t->direction == UNPACK)
        *text = malloc(size);
    if (!*text) {
        t->status = OUT_OF_MEMORY;
        return;
    }
    move_bytes(t, *text, size);
    expect(t, (*text)[size - 1] == '\0');
}

/* Says whether an array is there, and when unpacking makes room for it. Returns the array. */
static void *open_array(transfer *t, const model_field *field, void *record, size_t length)
{
    void *values = field_values(field, record);
    unsigned char is_present = values && length > 0;
    move_bytes(t, &is_present, sizeof is_present);
    if (t->direction != UNPACK)
        return values;
    const size_t least_size = field->members ? 1 : field->size; /* of a packed value */
    const bool is_possible = is_present ? length > 0 && length <= (t->size - t->done) / least_size
                                        : length == 0 || field->rules & FIELD_OPTIONAL;
    if (expect(t, is_possible) && is_present && !(values = field_allocate(field, record, length)))
        t->status = OUT_OF_MEMORY;
    return values;
}

/* Writes to the record only when unpacking. */
static void move_record(transfer *t, const model_field *fields, void *record)
{
    for (const model_field *field = fields; field->size > 0; field++) {
        const size_t length = field_length(field, record, t->model->num_atoms);
        char *values = field->extent == EXTENT_IN_PLACE ? field_values(field, record)
                                                        : open_array(t, field, record, length);
        if (!values)
            continue;
        if (field->type != FIELD_TEXT && !field->members)
            move_bytes(t, values, length * field->size);
        for (size_t i = 0; field->type == FIELD_FLAG && i < length; i++)
            expect_flag(t, values + i * field->size);
        for (size_t i = 0; field->type == FIELD_TEXT && i < length; i++)
            move_text(t, (char **)values + i, field->rules & FIELD_OPTIONAL);
        for (size_t i = 0; field->members && i < length; i++)
            move_record(t, field->members, values + i * field->size);
    }
}

static void move_model(transfer *t, leyden_model *model, uint64_t *hash)
{
    t->model = model;
    move_bytes(t, hash, sizeof *hash);
    move_record(t, model_fields, model);
}

/* Checks what the hash relies on, and the indices that it leaves out. */
static void check_arrival(transfer *t, const leyden_model *model)
{
    expect(t, t->done == t->size && model->num_atoms > 0);
    expect(t, model->types ? model->num_types > 0 : model->num_types == 0);
    for (int i = 0; model->sites && i < model->num_sites; i++) {
        expect_flag(t, &model->sites[i].is_hidden);
        expect(t, model->sites[i].num_parents == 2 || model->sites[i].num_parents == 3);
    }
    for (int atom = 0; t->status == LEYDEN_SUCCESS && atom < model->num_atoms; atom++) {
        expect(t, model->electrode_of[atom] < model->num_electrodes);
        expect(t, !model->species_of || model->species_of[atom] < model->num_species);
    }
}

leyden_status model_pack(const leyden_model *model, void **bytes, size_t *size)
{
    uint64_t hash = model_hash(model);
    transfer measure = {.direction = MEASURE};
    move_model(&measure, (leyden_model *)model, &hash);
    *size = measure.done;
    TRY_ALLOCATE(*bytes, malloc(*size));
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
    check_arrival(&unpack, made);
    made->site_capacity = made->num_sites;
    made->exception_capacity = made->num_exceptions;
    if (unpack.status == LEYDEN_SUCCESS && model_hash(made) != hash)
        unpack.status = damaged();
    if (unpack.status != LEYDEN_SUCCESS) {
        leyden_model_destroy(made);
        *model = NULL;
    }
    return unpack.status;
}
