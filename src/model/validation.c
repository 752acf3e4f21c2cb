/* Refuses a model whose settings are each valid and contradict one another. */
#include "model/boundary.h"
#include "model/expressions.h"
#include "status.h"

#include <math.h>
#include <stdlib.h>

/* In e. Two totals that differ by less are the same: files round their charges. */
static const double charge_tolerance = 1e-6;

static bool has_pair_parameters(const leyden_model *model)
{
    for (int atom = 0; atom < model->num_atoms; atom++)
        if (model->charges[atom] != 0 || model->epsilons[atom] != 0)
            return true;
    return model->num_types > 0;
}

static leyden_status validate_method(const leyden_model *model)
{
    if (!model->has_method && model->method == LEYDEN_METHOD_NONE && has_pair_parameters(model))
        return FAIL(LEYDEN_ERROR_MODEL,
                    "the model has charges or Lennard-Jones, but no method for pair forces: set "
                    "one, which is \"none\" if the atoms are not to interact");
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

    if (model->shifts_lennard_jones && model->cutoff == 0)
        return FAIL(LEYDEN_ERROR_MODEL,
                    "a Lennard-Jones shift needs a method with a cutoff: reaction field or PME");
    if (model->shifts_lennard_jones && switches)
        return FAIL(LEYDEN_ERROR_MODEL, "Lennard-Jones is both shifted and switched: a switch "
                                        "takes it to zero already, so choose one");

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
static leyden_status validate_widths(const leyden_model *model, int index)
{
    const model_electrode *electrode = &model->electrodes[index];
    for (int i = 0; i < electrode->count; i++)
        if (model_metal_of(model, electrode->atoms[i]).gaussian_width == 0)
            return FAIL(LEYDEN_ERROR_MODEL,
                        "the Gaussian width of atom %lld is 0, and must be positive in the "
                        "electrode \"%s\"",
                        (long long)leyden_model_file_id(model, electrode->atoms[i]),
                        electrode->name);
    const double widest = leyden_model_electrode_width(model, index);
    const double lost = erfc(model->cutoff / (sqrt(2) * widest));
    if (lost > model->tolerance)
        return FAIL(LEYDEN_ERROR_MODEL,
                    "the Gaussian width of \"%s\", %g nm, is too large for the cutoff, %g nm: the "
                    "error there, %.2g, is above the tolerance, %g; lower the width or raise the "
                    "cutoff",
                    electrode->name, widest, model->cutoff, lost, model->tolerance);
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
        TRY(validate_widths(model, i));
    return LEYDEN_SUCCESS;
}

static leyden_status validate_boundary(const leyden_model *model)
{
    if (model->boundary == LEYDEN_BOUNDARY_PERIODIC)
        return LEYDEN_SUCCESS;
    if (model->method != LEYDEN_METHOD_PME)
        return FAIL(LEYDEN_ERROR_MODEL, "%s needs PME as the model's method",
                    model_boundary_name(model));
    if (model->boundary == LEYDEN_BOUNDARY_SLAB) {
        if (!model_holds_total_charge(model))
            return FAIL(LEYDEN_ERROR_MODEL,
                        "a slab's total charge cannot be free, because the energy of a charged "
                        "slab has no minimum: fix the total charge");
        if (model->dispersion_correction)
            return FAIL(LEYDEN_ERROR_MODEL,
                        "a slab cannot have a tail (dispersion) correction, which assumes uniform "
                        "density in all three directions: turn it off");
        return LEYDEN_SUCCESS;
    }
    if (model->num_electrodes != 2)
        return FAIL(LEYDEN_ERROR_MODEL,
                    "a finite field needs exactly two electrodes, and the model has %d",
                    model->num_electrodes);
    /* An OpenMM System defines its charges by the positions as they are, so it may leave it free.
     */
    if (!model_holds_total_charge(model) && model->boundary_source == BOUNDARY_AS_SET)
        return FAIL(LEYDEN_ERROR_MODEL,
                    "a finite field's total charge cannot be free, because the charges would then "
                    "depend on where z is zero: fix the total charge");
    if (model->external_field[2] != 0 && model_top_by_field(model) < 0)
        return FAIL(LEYDEN_ERROR_MODEL,
                    "a finite field takes the field along z from the electrodes' potentials, so "
                    "the external field must have none, not %g kJ/mol/nm/e",
                    model->external_field[2]);
    return LEYDEN_SUCCESS;
}

leyden_status model_check_total_charge(const leyden_model *model)
{
    const bool of_cell = model->total_rule == TOTAL_OF_CELL;
    if ((!of_cell && model->total_rule != TOTAL_OF_ELECTRODES) || model->num_electrodes == 0 ||
        !model_has_only_fixed_charges(model))
        return LEYDEN_SUCCESS;
    double implied = 0;
    for (int atom = 0; of_cell && atom < model->num_atoms; atom++)
        if (model->electrode_of[atom] < 0)
            implied += model->charges[atom];
    for (int i = 0; i < model->num_electrodes; i++)
        implied += model->electrodes[i].charge;
    if (!(fabs(implied - model->total_charge) <= charge_tolerance * fmax(1, fabs(implied))))
        return FAIL(LEYDEN_ERROR_MODEL,
                    "the total charge of the %s is fixed at %.9g e, but every electrode's charge "
                    "is fixed too, which makes it %.9g e: leave the total out, or hold an "
                    "electrode at a potential",
                    of_cell ? "cell" : "electrodes", model->total_charge, implied);
    return LEYDEN_SUCCESS;
}

static leyden_status validate_thermopotentiostat(const leyden_model *model)
{
    if (model->thermopotentiostat.time_constant == 0)
        return LEYDEN_SUCCESS;
    if (model->num_electrodes != 2)
        return FAIL(LEYDEN_ERROR_MODEL,
                    "a thermopotentiostat needs exactly two electrodes, and the model has %d",
                    model->num_electrodes);
    for (int i = 0; i < 2; i++)
        if (model->electrodes[i].charge_is_fixed)
            return FAIL(LEYDEN_ERROR_MODEL,
                        "a thermopotentiostat takes its voltage from two electrodes' potentials, "
                        "and \"%s\" is held at a charge",
                        model->electrodes[i].name);
    if (model->total_rule == TOTAL_IS_FREE)
        return FAIL(LEYDEN_ERROR_MODEL, "a thermopotentiostat moves charge between its electrodes, "
                                        "so the total charge cannot be free: fix it");
    return LEYDEN_SUCCESS;
}

enum { ROLE_SITE = 1, ROLE_OXYGEN = 2 };

static long long id_of(const leyden_model *model, int atom)
{
    return leyden_model_file_id(model, atom);
}

static const char *electrode_name_of(const leyden_model *model, int atom)
{
    return leyden_model_electrode_name(model, model->electrode_of[atom]);
}

static leyden_status claim_roles(const leyden_model *model, const model_site *site,
                                 unsigned char *roles)
{
    if (site->is_hidden) {
        if (roles[site->parents[0]] & ROLE_OXYGEN)
            return FAIL(LEYDEN_ERROR_MODEL, "atom %lld is the oxygen of two four-site waters",
                        id_of(model, site->parents[0]));
        roles[site->parents[0]] |= ROLE_OXYGEN;
    }
    if (site->atom < 0)
        return LEYDEN_SUCCESS;
    if (roles[site->atom] & ROLE_SITE)
        return FAIL(LEYDEN_ERROR_MODEL, "atom %lld is made a virtual site twice",
                    id_of(model, site->atom));
    roles[site->atom] |= ROLE_SITE;
    if (model->electrode_of[site->atom] >= 0)
        return FAIL(LEYDEN_ERROR_MODEL,
                    "atom %lld is a virtual site, and cannot be in the electrode \"%s\"",
                    id_of(model, site->atom), electrode_name_of(model, site->atom));
    return LEYDEN_SUCCESS;
}

static leyden_status validate_parents(const leyden_model *model, const model_site *site,
                                      const unsigned char *roles)
{
    for (int i = 0; i < site->num_parents; i++) {
        const int parent = site->parents[i];
        if (roles[parent] & ROLE_SITE)
            return FAIL(LEYDEN_ERROR_MODEL,
                        "atom %lld is a virtual site, and cannot be the parent of another",
                        id_of(model, parent));
        if (site->is_hidden && model->electrode_of[parent] >= 0)
            return FAIL(LEYDEN_ERROR_MODEL,
                        "atom %lld is in a four-site water, and cannot be in the electrode \"%s\"",
                        id_of(model, parent), electrode_name_of(model, parent));
    }
    return LEYDEN_SUCCESS;
}

static leyden_status validate_sites(const leyden_model *model)
{
    if (model->num_sites == 0)
        return LEYDEN_SUCCESS;
    unsigned char *roles = calloc(model->num_atoms, sizeof *roles);
    leyden_status status = roles ? LEYDEN_SUCCESS : OUT_OF_MEMORY;
    for (int i = 0; status == LEYDEN_SUCCESS && i < model->num_sites; i++)
        status = claim_roles(model, &model->sites[i], roles);
    for (int i = 0; status == LEYDEN_SUCCESS && i < model->num_sites; i++)
        status = validate_parents(model, &model->sites[i], roles);
    free(roles);
    return status;
}

leyden_status model_validate(const leyden_model *model)
{
    TRY(validate_method(model));
    TRY(validate_lennard_jones(model));
    TRY(validate_electrodes(model));
    TRY(validate_boundary(model));
    TRY(model_check_wall(model));
    TRY(model_check_total_charge(model));
    TRY(validate_thermopotentiostat(model));
    for (int index = 0; index < model->num_expressions; index++)
        TRY(model_check_expression(model, index));
    return validate_sites(model);
}
