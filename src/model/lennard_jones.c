/* Lennard-Jones coefficients: each atom's own with a mixing rule, or a table by pair of types. */
#include "model/arguments.h"
#include "status.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The table's entries, with a row and a column more for hidden sites, must fit in an int. */
enum { MAX_TYPES = 32768 };

static void replace_table(leyden_model *model, int num_types, int *types, double *sigmas,
                          double *epsilons)
{
    free(model->pair_epsilons);
    free(model->pair_sigmas);
    free(model->types);
    model->num_types = num_types;
    model->types = types;
    model->pair_sigmas = sigmas;
    model->pair_epsilons = epsilons;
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
    replace_table(model, 0, NULL, NULL, NULL);
    return LEYDEN_SUCCESS;
}

leyden_status leyden_model_set_mixing(leyden_model *model, leyden_mixing mixing)
{
    REQUIRE(model);
    if (mixing != LEYDEN_MIXING_ARITHMETIC && mixing != LEYDEN_MIXING_GEOMETRIC)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "%d is no leyden_mixing", (int)mixing);
    model->mixing = mixing;
    return LEYDEN_SUCCESS;
}

static leyden_status check_table(const char *name, int num_types, const double *table)
{
    for (int row = 0; row < num_types; row++) {
        for (int column = 0; column < num_types; column++) {
            const double value = table[row * num_types + column];
            const double mirrored = table[column * num_types + row];
            if (model_check_value(name, value, RANGE_NOT_NEGATIVE) != LEYDEN_SUCCESS)
                return FAIL(LEYDEN_ERROR_ARGUMENT, "the pair of types %d and %d: %s", row, column,
                            leyden_error_message());
            if (column < row && value != mirrored)
                return FAIL(LEYDEN_ERROR_ARGUMENT,
                            "the table is not symmetric: %s is %.17g for types %d and %d, and "
                            "%.17g the other way round",
                            name, value, row, column, mirrored);
        }
    }
    return LEYDEN_SUCCESS;
}

static leyden_status check_types(const leyden_model *model, int num_types, const int *types)
{
    if (num_types < 1 || num_types > MAX_TYPES)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "a table of pairs has from 1 to %d types, not %d",
                    MAX_TYPES, num_types);
    for (int atom = 0; atom < model->num_atoms; atom++)
        if (types[atom] < 0 || types[atom] >= num_types)
            return FAIL(LEYDEN_ERROR_ARGUMENT, "atom %d has type %d, and types run from 0 to %d",
                        atom, types[atom], num_types - 1);
    return LEYDEN_SUCCESS;
}

leyden_status leyden_model_set_pair_table(leyden_model *model, int num_types, const int *types,
                                          const double *sigmas, const double *epsilons)
{
    REQUIRE(model);
    REQUIRE(types);
    REQUIRE(sigmas);
    REQUIRE(epsilons);
    TRY(check_types(model, num_types, types));
    TRY(check_table("sigma", num_types, sigmas));
    TRY(check_table("epsilon", num_types, epsilons));

    const size_t table_size = (size_t)num_types * num_types * sizeof(double);
    int *own_types = duplicate(types, model->num_atoms * sizeof *types);
    double *own_sigmas = duplicate(sigmas, table_size);
    double *own_epsilons = duplicate(epsilons, table_size);
    if (!own_types || !own_sigmas || !own_epsilons) {
        free(own_epsilons);
        free(own_sigmas);
        free(own_types);
        return FAIL(LEYDEN_ERROR_MEMORY, "no memory for a table of %d types", num_types);
    }
    replace_table(model, num_types, own_types, own_sigmas, own_epsilons);
    memset(model->sigmas, 0, model->num_atoms * sizeof *model->sigmas);
    memset(model->epsilons, 0, model->num_atoms * sizeof *model->epsilons);
    return LEYDEN_SUCCESS;
}

void model_mix_lennard_jones(const leyden_model *model, int first, int second, double *sigma,
                             double *epsilon)
{
    if (model->num_types > 0) {
        const int entry = model->types[first] * model->num_types + model->types[second];
        *sigma = model->pair_sigmas[entry];
        *epsilon = model->pair_epsilons[entry];
        return;
    }
    *sigma = model->mixing == LEYDEN_MIXING_GEOMETRIC
                 ? sqrt(model->sigmas[first] * model->sigmas[second])
                 : (model->sigmas[first] + model->sigmas[second]) / 2;
    *epsilon = sqrt(model->epsilons[first] * model->epsilons[second]);
}

leyden_status leyden_model_pair_coefficients(const leyden_model *model, int first, int second,
                                             double *sigma, double *epsilon)
{
    REQUIRE(model);
    REQUIRE(sigma);
    REQUIRE(epsilon);
    TRY(model_check_ids(model, 2, (const int[]){first, second}));
    model_mix_lennard_jones(model, first, second, sigma, epsilon);
    return LEYDEN_SUCCESS;
}
