/* Refuses a model whose settings are each valid and contradict one another. */
#include "model/model.h"
#include "status.h"

#include <math.h>

static leyden_status validate_method(const leyden_model *model)
{
    if (model->method == LEYDEN_METHOD_PME && !model->periodic)
        return FAIL(LEYDEN_ERROR_MODEL, "PME needs a periodic model");
    if (model->method == LEYDEN_METHOD_NO_CUTOFF && model->periodic)
        return FAIL(LEYDEN_ERROR_MODEL,
                    "a periodic model needs a cutoff: use reaction field or PME");
    if (model->method == LEYDEN_METHOD_NONE && model->num_exceptions > 0)
        return FAIL(LEYDEN_ERROR_MODEL, "the model has exclusions, exceptions or scaled pairs, "
                                        "but no method for pair forces");
    return LEYDEN_SUCCESS;
}

static leyden_status validate_lennard_jones(const leyden_model *model)
{
    const bool switches = model->switching_distance >= 0;
    if (model->cutoff == 0 && (switches || model->lennard_jones_cutoff > 0))
        return FAIL(LEYDEN_ERROR_MODEL, "a %s needs a method with a cutoff: reaction field or PME",
                    switches ? "switching distance" : "Lennard-Jones cutoff");

    const double cutoff = model_lennard_jones_cutoff(model);
    if (cutoff > model->cutoff)
        return FAIL(LEYDEN_ERROR_MODEL,
                    "the Lennard-Jones cutoff, %g nm, is more than the method's cutoff, %g nm",
                    cutoff, model->cutoff);
    if (model->switching_distance >= cutoff)
        return FAIL(LEYDEN_ERROR_MODEL,
                    "the switching distance, %g nm, must be less than the Lennard-Jones cutoff, "
                    "%g nm",
                    model->switching_distance, cutoff);
    if (model->switching_distance == 0 && model->dispersion_correction && model->periodic)
        return FAIL(LEYDEN_ERROR_MODEL,
                    "the dispersion correction is infinite for a switching distance of 0");
    return LEYDEN_SUCCESS;
}

/* Two Gaussians of width w differ from points by erfc(r / (sqrt(2) w)) / r, which the tiles
 * compute only inside the cutoff. */
static leyden_status validate_width(const leyden_model *model, const model_electrode *electrode)
{
    const double lost = erfc(model->cutoff / (sqrt(2) * electrode->gaussian_width));
    if (lost > model->tolerance)
        return FAIL(LEYDEN_ERROR_MODEL,
                    "the Gaussian width of \"%s\", %g nm, is too large for the cutoff, %g nm: the "
                    "error there, %.2g, is above the tolerance, %g; lower the width or raise the "
                    "cutoff",
                    electrode->name, electrode->gaussian_width, model->cutoff, lost,
                    model->tolerance);
    return LEYDEN_SUCCESS;
}

static leyden_status validate_electrodes(const leyden_model *model)
{
    if (model->num_electrodes > 0 && model->method != LEYDEN_METHOD_PME)
        return FAIL(LEYDEN_ERROR_MODEL, "electrodes need PME as the model's method");
    if (model->num_electrodes == 0 && model->total_charge != 0)
        return FAIL(LEYDEN_ERROR_MODEL,
                    "the total charge is fixed at %g e, but there is no electrode to hold it",
                    model->total_charge);
    for (int i = 0; i < model->num_electrodes; i++)
        TRY(validate_width(model, &model->electrodes[i]));
    return LEYDEN_SUCCESS;
}

leyden_status model_validate(const leyden_model *model)
{
    TRY(validate_method(model));
    TRY(validate_lennard_jones(model));
    return validate_electrodes(model);
}
