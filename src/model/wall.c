/* The wall: uncharged atoms of the solid, which interact with the electrolyte alone. */
#include "model/arguments.h"
#include "status.h"

#include <stdlib.h>

leyden_status leyden_model_set_wall(leyden_model *model, int count, const int *atoms)
{
    REQUIRE(model);
    if (count < 0)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "a wall cannot have %d atoms", count);
    bool *named = NULL;
    if (count > 0) {
        REQUIRE(atoms);
        TRY(model_check_ids(model, count, atoms));
        TRY_ALLOCATE(named, calloc(model->num_atoms, sizeof *named));
    }
    for (int i = 0; i < count; i++)
        named[atoms[i]] = true;
    free(model->named_as_wall);
    model->named_as_wall = named;
    return LEYDEN_SUCCESS;
}

bool model_is_in_wall(const leyden_model *model, int atom)
{
    return model->named_as_wall && model->named_as_wall[atom] && model->electrode_of[atom] < 0;
}

bool model_wall_removes_pair(const leyden_model *model, int first, int second)
{
    if (model_is_in_wall(model, first))
        return model_is_in_wall(model, second) || model->electrode_of[second] >= 0;
    return model_is_in_wall(model, second) && model->electrode_of[first] >= 0;
}

leyden_status model_check_wall(const leyden_model *model)
{
    if (!model->named_as_wall)
        return LEYDEN_SUCCESS;
    if (model->cutoff == 0)
        return FAIL(LEYDEN_ERROR_MODEL,
                    "a wall needs a method with a cutoff: reaction field or PME");
    for (int atom = 0; atom < model->num_atoms; atom++)
        if (model_is_in_wall(model, atom) && model->charges[atom] != 0)
            return FAIL(
                LEYDEN_ERROR_MODEL,
                "atom %lld is in the wall, which must be uncharged, and has a charge of %g e",
                (long long)leyden_model_file_id(model, atom), model->charges[atom]);
    return LEYDEN_SUCCESS;
}
