/* The settings of the pair law: method, cutoffs, switching, and PME's accuracy. */
#include "model/arguments.h"
#include "status.h"

#include <string.h>

leyden_status leyden_model_set_method(leyden_model *model, leyden_method method, double cutoff)
{
    REQUIRE(model);
    const bool has_cutoff = method == LEYDEN_METHOD_REACTION_FIELD || method == LEYDEN_METHOD_PME;
    if (has_cutoff)
        TRY(model_check_value("the cutoff", cutoff, RANGE_POSITIVE));
    else if (method != LEYDEN_METHOD_NONE && method != LEYDEN_METHOD_NO_CUTOFF)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "%d is no leyden_method", (int)method);
    model->method = method;
    model->has_method = true;
    model->cutoff = has_cutoff ? cutoff : 0;
    return LEYDEN_SUCCESS;
}

leyden_status leyden_model_set_periodic(leyden_model *model, int periodic)
{
    REQUIRE(model);
    model->periodic = periodic != 0;
    return LEYDEN_SUCCESS;
}

int leyden_model_is_periodic(const leyden_model *model)
{
    return model && model->periodic;
}

leyden_status leyden_model_set_lennard_jones_cutoff(leyden_model *model, double cutoff)
{
    REQUIRE(model);
    TRY(model_check_value("the Lennard-Jones cutoff", cutoff, RANGE_NOT_NEGATIVE));
    model->lennard_jones_cutoff = cutoff;
    return LEYDEN_SUCCESS;
}

double model_lennard_jones_cutoff(const leyden_model *model)
{
    return model->cutoff > 0 && model->lennard_jones_cutoff > 0 ? model->lennard_jones_cutoff
                                                                : model->cutoff;
}

leyden_status leyden_model_set_switching_distance(leyden_model *model, double distance)
{
    REQUIRE(model);
    TRY(model_check_value("the switching distance", distance, RANGE_FINITE));
    model->switching_distance = distance < 0 ? -1 : distance;
    return LEYDEN_SUCCESS;
}

leyden_status leyden_model_set_lennard_jones_shift(leyden_model *model, int enabled)
{
    REQUIRE(model);
    model->shifts_lennard_jones = enabled != 0;
    return LEYDEN_SUCCESS;
}

leyden_status leyden_model_set_dispersion_correction(leyden_model *model, int enabled)
{
    REQUIRE(model);
    model->dispersion_correction = enabled != 0;
    return LEYDEN_SUCCESS;
}

leyden_status leyden_model_set_dielectric(leyden_model *model, double dielectric)
{
    REQUIRE(model);
    TRY(model_check_value("the reaction field's dielectric", dielectric, RANGE_POSITIVE));
    model->dielectric = dielectric;
    return LEYDEN_SUCCESS;
}

leyden_status leyden_model_set_tolerance(leyden_model *model, double tolerance)
{
    REQUIRE(model);
    if (!(tolerance >= 1e-12 && tolerance <= 0.1))
        return FAIL(LEYDEN_ERROR_ARGUMENT, "the tolerance is %g, and must be from 1e-12 to 0.1",
                    tolerance);
    model->tolerance = tolerance;
    model->pme_splitting = 0;
    memset(model->pme_grid, 0, sizeof model->pme_grid);
    return LEYDEN_SUCCESS;
}

leyden_status leyden_model_set_pme_parameters(leyden_model *model, double splitting,
                                              const int grid[3])
{
    REQUIRE(model);
    REQUIRE(grid);
    TRY(model_check_value("PME's splitting", splitting, RANGE_POSITIVE));
    for (int axis = 0; axis < 3; axis++)
        if (grid[axis] < MIN_FIXED_GRID || grid[axis] > MAX_FIXED_GRID)
            return FAIL(LEYDEN_ERROR_ARGUMENT,
                        "the PME grid has %d points along %c, and must have from %d to %d",
                        grid[axis], "abc"[axis], MIN_FIXED_GRID, MAX_FIXED_GRID);
    model->pme_splitting = splitting;
    memmove(model->pme_grid, grid, sizeof model->pme_grid);
    return LEYDEN_SUCCESS;
}
