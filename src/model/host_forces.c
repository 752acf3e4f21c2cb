/* The kinds of force in a model's file that are left to the host. */
#include "model/host_forces.h"

#include "status.h"

#include <stdlib.h>
#include <string.h>

leyden_status model_add_host_force(leyden_model *model, const char *kind)
{
    const int count = model->num_host_forces;
    for (int i = 0; i < count; i++)
        if (strcmp(model->host_forces[i], kind) == 0)
            return LEYDEN_SUCCESS;

    char **kinds = (char **)realloc((void *)model->host_forces, (count + 1) * sizeof *kinds);
    if (kinds) {
        model->host_forces = kinds;
        kinds[count] = strdup(kind);
    }
    if (!kinds || !kinds[count])
        return FAIL(LEYDEN_ERROR_MEMORY, "no memory to record a %s", kind);
    model->num_host_forces++;
    return LEYDEN_SUCCESS;
}

const char *leyden_model_host_force(const leyden_model *model, int index)
{
    return model && index >= 0 && index < model->num_host_forces ? model->host_forces[index] : NULL;
}
