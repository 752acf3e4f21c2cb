/* A model's lifetime, and the parameters of its atoms. */
#include "model/model.h"

#include "model/arguments.h"
#include "status.h"

#include <stdlib.h>
#include <string.h>

leyden_status leyden_model_create(int num_atoms, leyden_model **model)
{
    REQUIRE(model);
    *model = NULL;
    if (num_atoms < 1 || num_atoms > MAX_ATOMS)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "a model holds from 1 to %d atoms, not %d", MAX_ATOMS,
                    num_atoms);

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
            .total_charge_is_fixed = true,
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
    if (!model)
        return;
    for (int i = 0; i < model->num_host_forces; i++)
        free(model->host_forces[i]);
    free((void *)model->host_forces);
    free(model->positions);
    for (int i = 0; i < model->num_groups; i++)
        free(model->groups[i].atoms);
    free(model->groups);
    for (int i = 0; i < model->num_electrodes; i++) {
        free(model->electrodes[i].atoms);
        free(model->electrodes[i].name);
    }
    free(model->electrodes);
    free(model->exceptions);
    free(model->electrode_of);
    free(model->epsilons);
    free(model->sigmas);
    free(model->charges);
    free(model);
}

int leyden_model_num_atoms(const leyden_model *model)
{
    return model ? model->num_atoms : 0;
}

leyden_status leyden_model_set_charges(leyden_model *model, const double *charges)
{
    REQUIRE(model);
    REQUIRE(charges);
    TRY(model_check_atom_values(model, "charge", charges, RANGE_FINITE));
    memmove(model->charges, charges, model->num_atoms * sizeof *charges);
    return LEYDEN_SUCCESS;
}

leyden_status leyden_model_set_lennard_jones(leyden_model *model, const double *sigmas,
                                             const double *epsilons)
{
    REQUIRE(model);
    REQUIRE(sigmas);
    REQUIRE(epsilons);
    TRY(model_check_atom_values(model, "sigma", sigmas, RANGE_NOT_NEGATIVE));
    TRY(model_check_atom_values(model, "epsilon", epsilons, RANGE_NOT_NEGATIVE));
    memmove(model->sigmas, sigmas, model->num_atoms * sizeof *sigmas);
    memmove(model->epsilons, epsilons, model->num_atoms * sizeof *epsilons);
    return LEYDEN_SUCCESS;
}
