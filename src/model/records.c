/* Finds, copies and frees the values of a record by the table of its fields. */
#include "model/arguments.h"
#include "model/fields.h"
#include "status.h"

#include <stdlib.h>
#include <string.h>

void *duplicate(const void *source, size_t bytes)
{
    void *copy = source && bytes > 0 ? malloc(bytes) : NULL;
    return copy ? memcpy(copy, source, bytes) : NULL;
}

size_t field_length(const model_field *field, const void *record, int num_atoms)
{
    if (field->extent == EXTENT_IN_PLACE)
        return field->count;
    if (field->extent == EXTENT_BY_ATOM)
        return field->count * (size_t)num_atoms;
    if (field->extent == EXTENT_OF_TABLE)
        return count_values(record);
    const size_t count = *(const int *)((const char *)record + field->counter);
    return field->extent == EXTENT_SQUARED ? count * count : count;
}

void *field_values(const model_field *field, const void *record)
{
    char *member = (char *)record + field->offset;
    if (field->extent == EXTENT_IN_PLACE)
        return member;
    void *values = NULL;
    /* NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): a member's address is not null */
    memcpy((void *)&values, member, sizeof values);
    return values;
}

void *field_allocate(const model_field *field, void *record, size_t length)
{
    /* NOLINTNEXTLINE(clang-analyzer-optin.portability.UnixAPI): callers skip empty arrays */
    void *values = calloc(length, field->size);
    memcpy((char *)record + field->offset, (void *)&values, sizeof values);
    return values;
}

void record_release(const model_field *fields, void *record)
{
    for (const model_field *field = fields; field->size > 0; field++) {
        char *values = field_values(field, record);
        /* An array by atom holds plain values, so its length is not needed. */
        const size_t length = values ? field_length(field, record, 0) : 0;
        for (size_t i = 0; field->type == FIELD_TEXT && i < length; i++)
            free(((char **)values)[i]);
        for (size_t i = 0; field->members && i < length; i++)
            record_release(field->members, values + i * field->size);
        if (field->extent != EXTENT_IN_PLACE)
            free(values);
    }
}

static leyden_status copy_values(const model_field *field, const copy_plan *plan, size_t length,
                                 const char *from, char *to)
{
    if (field->type == FIELD_TEXT) {
        for (size_t i = 0; i < length; i++) {
            const char *text = ((char *const *)from)[i];
            if (text && !(((char **)to)[i] = strdup(text)))
                return OUT_OF_MEMORY;
        }
    } else if (field->members) {
        for (size_t at = 0; at < length * field->size; at += field->size)
            TRY(record_copy(field->members, plan, from + at, to + at));
    } else if (field->rules & FIELD_EXTENSIVE && field->type == FIELD_REAL) {
        *(double *)to = *(const double *)from * plan->num_copies;
    } else if (field->rules & FIELD_EXTENSIVE) {
        *(int *)to = *(const int *)from * plan->num_copies;
    } else {
        memcpy(to, from, length * field->size);
    }
    return LEYDEN_SUCCESS;
}

leyden_status record_copy(const model_field *fields, const copy_plan *plan, const void *original,
                          void *copy)
{
    const int num_repeated = plan->num_atoms * plan->num_copies;
    for (const model_field *field = fields; field->size > 0; field++) {
        const char *from = field_values(field, original);
        const size_t length = from ? field_length(field, original, plan->num_atoms) : 0;
        if (length == 0)
            continue;
        const size_t room = field_length(field, copy, num_repeated + plan->num_extra_atoms);
        char *to = field->extent == EXTENT_IN_PLACE ? field_values(field, copy)
                                                    : field_allocate(field, copy, room);
        if (!to)
            return OUT_OF_MEMORY;
        for (size_t done = 0; done < field_length(field, copy, num_repeated); done += length)
            TRY(copy_values(field, plan, length, from, to + done * field->size));
    }
    return LEYDEN_SUCCESS;
}

leyden_status model_repeat(const leyden_model *model, const copy_plan *plan, leyden_model **copy)
{
    const int num_atoms = plan->num_atoms * plan->num_copies + plan->num_extra_atoms;
    *copy = NULL;
    TRY(model_check_num_atoms(num_atoms));
    leyden_model *made = calloc(1, sizeof *made);
    if (!made || record_copy(model_fields, plan, model, made) != LEYDEN_SUCCESS) {
        leyden_model_destroy(made);
        return FAIL(LEYDEN_ERROR_MEMORY, "no memory for a model of %d atoms", num_atoms);
    }
    made->num_atoms = num_atoms;
    made->site_capacity = made->num_sites;
    made->exception_capacity = made->num_exceptions;
    *copy = made;
    return LEYDEN_SUCCESS;
}
