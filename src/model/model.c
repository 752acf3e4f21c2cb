/* A model's lifetime, and its atoms' charges. */
#include "model/model.h"

#include "model/arguments.h"
#include "model/fields.h"
#include "status.h"

#include <stdlib.h>
#include <string.h>

leyden_status leyden_model_create(int num_atoms, leyden_model **model)
{
    REQUIRE(model);
    *model = NULL;
    TRY(model_check_num_atoms(num_atoms));

    leyden_model *created = malloc(sizeof *created);
    if (created)
        *created = (leyden_model){
            .num_atoms = num_atoms,
            .charges = calloc(num_atoms, sizeof(double)),
            .sigmas = calloc(num_atoms, sizeof(double)),
            .epsilons = calloc(num_atoms, sizeof(double)),
            .electrode_of = calloc(num_atoms, sizeof(int)),
            .method = LEYDEN_METHOD_NONE,
            .periodic_exceptions = true,
            .switching_distance = -1,
            .dielectric = 78.3,
            .tolerance = 5e-4,
            .total_rule = TOTAL_BY_DEFAULT,
            .file_length_unit = 0.1,
        };
    if (!created || !created->charges || !created->sigmas || !created->epsilons ||
        !created->electrode_of) {
        leyden_model_destroy(created);
        return FAIL(LEYDEN_ERROR_MEMORY, "no memory for a model of %d atoms", num_atoms);
    }
    for (int atom = 0; atom < num_atoms; atom++)
        created->electrode_of[atom] = -1;
    *model = created;
    return LEYDEN_SUCCESS;
}

void leyden_model_destroy(leyden_model *model)
{
    if (model)
        record_release(model_fields, model);
    free(model);
}

int leyden_model_num_atoms(const leyden_model *model)
{
    return model ? model->num_atoms : 0;
}

const double *leyden_model_charges(const leyden_model *model)
{
    return model ? model->charges : NULL;
}

leyden_status leyden_model_set_charges(leyden_model *model, const double *charges)
{
    REQUIRE(model);
    REQUIRE(charges);
    TRY(model_check_atom_values(model, "charge", charges, RANGE_FINITE));
    memmove(model->charges, charges, model->num_atoms * sizeof *charges);
    return LEYDEN_SUCCESS;
}
