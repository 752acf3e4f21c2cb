/* What a model keeps of its files that no evaluation needs: names, numbers, paths and advice. */
#include "model/model.h"
#include "status.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static leyden_status append_text(int *count, char ***texts, const char *text)
{
    TRY_RESIZE(*texts, *count + 1);
    TRY_ALLOCATE((*texts)[*count], strdup(text));
    ++*count;
    return LEYDEN_SUCCESS;
}

static leyden_status find_or_append(int *count, char ***texts, const char *text, int *found)
{
    int index = 0;
    while (index < *count && strcmp((*texts)[index], text) != 0)
        index++;
    if (index == *count)
        TRY(append_text(count, texts, text));
    *found = index;
    return LEYDEN_SUCCESS;
}

leyden_status model_set_species(leyden_model *model, const char *const *by_atom)
{
    TRY_RESIZE(model->species_of, model->num_atoms);
    for (int atom = 0; atom < model->num_atoms; atom++)
        model->species_of[atom] = -1;
    for (int atom = 0; atom < model->num_atoms; atom++)
        if (by_atom[atom])
            TRY(find_or_append(&model->num_species, &model->species_names, by_atom[atom],
                               &model->species_of[atom]));
    return LEYDEN_SUCCESS;
}

const char *leyden_model_species(const leyden_model *model, int atom)
{
    if (!model || !model->species_of || atom < 0 || atom >= model->num_atoms)
        return NULL;
    return model->species_of[atom] < 0 ? NULL : model->species_names[model->species_of[atom]];
}

leyden_status model_set_file_ids(leyden_model *model, const int64_t *ids)
{
    TRY_RESIZE(model->file_ids, model->num_atoms);
    memmove(model->file_ids, ids, model->num_atoms * sizeof *ids);
    return LEYDEN_SUCCESS;
}

int64_t leyden_model_file_id(const leyden_model *model, int atom)
{
    if (!model || atom < 0 || atom >= model->num_atoms)
        return 0;
    return model->file_ids ? model->file_ids[atom] : atom;
}

int leyden_model_file_type(const leyden_model *model, int atom)
{
    if (!model || !model->file_types || atom < 0 || atom >= model->num_atoms)
        return 0;
    return model->file_types[atom];
}

int64_t leyden_model_file_bonds(const leyden_model *model)
{
    return model ? model->stated.bonds : 0;
}

leyden_status model_add_source(leyden_model *model, const char *path)
{
    return append_text(&model->num_sources, &model->sources, path);
}

const char *leyden_model_source(const leyden_model *model, int index)
{
    return model && index >= 0 && index < model->num_sources ? model->sources[index] : NULL;
}

int leyden_model_boundary_is_stated(const leyden_model *model)
{
    return model && model->stated.boundary;
}

const double *leyden_model_axes(const leyden_model *model)
{
    const double *axes = model ? model->stated.axes : NULL;
    return axes && (axes[0] != 0 || axes[1] != 0 || axes[2] != 0) ? axes : NULL;
}

leyden_status model_add_warning(leyden_model *model, const char *format, ...)
{
    char text[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return append_text(&model->num_warnings, &model->warnings, text);
}

const char *leyden_model_warning(const leyden_model *model, int index)
{
    return model && index >= 0 && index < model->num_warnings ? model->warnings[index] : NULL;
}

leyden_status model_add_host_force(leyden_model *model, const char *kind)
{
    int index = 0;
    return find_or_append(&model->num_host_forces, &model->host_forces, kind, &index);
}

const char *leyden_model_host_force(const leyden_model *model, int index)
{
    return model && index >= 0 && index < model->num_host_forces ? model->host_forces[index] : NULL;
}
