/* A model's electrodes, and what acts on their charges: control, hardness and field. */
#include "model/arguments.h"
#include "model/boundary.h"
#include "status.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void release_atoms(leyden_model *model, int count, const int *atoms)
{
    for (int i = 0; i < count; i++)
        model->electrode_of[atoms[i]] = -1;
}

/* Gives all the atoms to the electrode that is about to be added, or none of them. */
static leyden_status claim_atoms(leyden_model *model, const char *name, int count, const int *atoms)
{
    for (int i = 0; i < count; i++) {
        const int owner = model->electrode_of[atoms[i]];
        if (owner < 0) {
            model->electrode_of[atoms[i]] = model->num_electrodes;
            continue;
        }
        release_atoms(model, i, atoms);
        if (owner == model->num_electrodes)
            return FAIL(LEYDEN_ERROR_MODEL, "atom %d is listed twice in \"%s\"", atoms[i], name);
        return FAIL(LEYDEN_ERROR_MODEL, "atom %d is in two electrodes, \"%s\" and \"%s\"", atoms[i],
                    model->electrodes[owner].name, name);
    }
    return LEYDEN_SUCCESS;
}

static leyden_status check_electrode(const leyden_model *model, int count, const int *atoms,
                                     const model_electrode *electrode)
{
    if (count < 0)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "the number of atoms is %d", count);
    if (count == 0)
        return FAIL(LEYDEN_ERROR_MODEL, "an electrode with no atoms can hold no charge");
    TRY(model_check_ids(model, count, atoms));
    TRY(model_check_value("the potential", electrode->potential, RANGE_FINITE));
    TRY(model_check_value("the Gaussian width", electrode->gaussian_width, RANGE_POSITIVE));
    return model_check_value("the Thomas-Fermi scale", electrode->thomas_fermi_scale,
                             RANGE_NOT_NEGATIVE);
}

leyden_status leyden_model_add_electrode(leyden_model *model, const char *name, int count,
                                         const int *atoms, double potential, double gaussian_width,
                                         double thomas_fermi_scale)
{
    REQUIRE(model);
    if (count > 0)
        REQUIRE(atoms);
    char numbered_name[32];
    (void)snprintf(numbered_name, sizeof numbered_name, "electrode %d", model->num_electrodes);
    if (!name)
        name = numbered_name;

    model_electrode electrode = {.count = count,
                                 .potential = potential,
                                 .gaussian_width = gaussian_width,
                                 .thomas_fermi_scale = thomas_fermi_scale};
    TRY_FOR(check_electrode(model, count, atoms, &electrode), "\"%s\"", name);
    TRY(claim_atoms(model, name, count, atoms));

    model_electrode *electrodes =
        realloc(model->electrodes, (model->num_electrodes + 1) * sizeof *electrodes);
    if (electrodes)
        model->electrodes = electrodes;
    electrode.name = strdup(name);
    electrode.atoms = duplicate(atoms, count * sizeof *atoms);
    if (!electrodes || !electrode.name || !electrode.atoms) {
        free(electrode.atoms);
        free(electrode.name);
        release_atoms(model, count, atoms);
        return FAIL(LEYDEN_ERROR_MEMORY, "no memory for an electrode of %d atoms", count);
    }
    electrodes[model->num_electrodes++] = electrode;
    model_infer_boundary(model);
    return LEYDEN_SUCCESS;
}

leyden_status leyden_model_fix_total_charge(leyden_model *model, double charge)
{
    REQUIRE(model);
    TRY(model_check_value("the total charge", charge, RANGE_FINITE));
    model->total_rule = TOTAL_OF_CELL;
    model->total_charge = charge;
    return LEYDEN_SUCCESS;
}

leyden_status leyden_model_free_total_charge(leyden_model *model)
{
    REQUIRE(model);
    model->total_rule = TOTAL_IS_FREE;
    model->total_charge = 0;
    return LEYDEN_SUCCESS;
}

leyden_status leyden_model_fix_electrode_total(leyden_model *model, double charge)
{
    REQUIRE(model);
    TRY(model_check_value("the electrodes' total charge", charge, RANGE_FINITE));
    model->total_rule = TOTAL_OF_ELECTRODES;
    model->total_charge = charge;
    return LEYDEN_SUCCESS;
}

leyden_status leyden_model_fix_electrode_charge(leyden_model *model, int electrode, double charge)
{
    REQUIRE(model);
    TRY(model_check_electrode(electrode, model->num_electrodes));
    TRY(model_check_value("the electrode's charge", charge, RANGE_FINITE));
    model->electrodes[electrode].charge_is_fixed = true;
    model->electrodes[electrode].charge = charge;
    return LEYDEN_SUCCESS;
}

bool model_has_only_fixed_charges(const leyden_model *model)
{
    for (int i = 0; i < model->num_electrodes; i++)
        if (!model->electrodes[i].charge_is_fixed)
            return false;
    return true;
}

bool model_has_external_field(const leyden_model *model)
{
    const double *field = model->external_field;
    return field[0] != 0 || field[1] != 0 || field[2] != 0;
}

bool model_holds_total_charge(const leyden_model *model)
{
    return model->total_rule != TOTAL_IS_FREE || model_has_only_fixed_charges(model);
}

/* `kept` is one of the model's optional arrays by atom. */
static leyden_status keep_by_atom(leyden_model *model, const char *name, const double *values,
                                  double **kept)
{
    TRY(model_check_atom_values(model, name, values, RANGE_NOT_NEGATIVE));
    if (!*kept)
        *kept = malloc(model->num_atoms * sizeof *values);
    if (!*kept)
        return FAIL(LEYDEN_ERROR_MEMORY, "no memory for the %s of %d atoms", name,
                    model->num_atoms);
    memmove(*kept, values, model->num_atoms * sizeof *values);
    return LEYDEN_SUCCESS;
}

leyden_status leyden_model_set_hardness(leyden_model *model, const double *hardnesses)
{
    REQUIRE(model);
    REQUIRE(hardnesses);
    return keep_by_atom(model, "hardness", hardnesses, &model->hardnesses);
}

leyden_status leyden_model_set_gaussian_widths(leyden_model *model, const double *widths)
{
    REQUIRE(model);
    REQUIRE(widths);
    return keep_by_atom(model, "Gaussian width", widths, &model->gaussian_widths);
}

leyden_status leyden_model_set_thomas_fermi_scales(leyden_model *model, const double *scales)
{
    REQUIRE(model);
    REQUIRE(scales);
    return keep_by_atom(model, "Thomas-Fermi scale", scales, &model->thomas_fermi_scales);
}

atom_metal model_metal_of(const leyden_model *model, int atom)
{
    if (model->electrode_of[atom] < 0)
        return (atom_metal){0};
    const model_electrode *electrode = &model->electrodes[model->electrode_of[atom]];
    return (atom_metal){model->gaussian_widths ? model->gaussian_widths[atom]
                                               : electrode->gaussian_width,
                        model->thomas_fermi_scales ? model->thomas_fermi_scales[atom]
                                                   : electrode->thomas_fermi_scale,
                        model->hardnesses ? model->hardnesses[atom] : 0};
}

leyden_status leyden_model_set_moving_electrodes(leyden_model *model, int moving)
{
    REQUIRE(model);
    model->electrodes_move = moving != 0;
    return LEYDEN_SUCCESS;
}

leyden_status leyden_model_set_thermopotentiostat(leyden_model *model, double temperature,
                                                  double time_constant, uint64_t seed)
{
    REQUIRE(model);
    TRY(model_check_value("the thermopotentiostat's temperature", temperature, RANGE_NOT_NEGATIVE));
    TRY(model_check_value("the thermopotentiostat's time constant", time_constant, RANGE_POSITIVE));
    model->thermopotentiostat = (model_thermopotentiostat){temperature, time_constant, seed};
    return LEYDEN_SUCCESS;
}

int leyden_model_has_thermopotentiostat(const leyden_model *model)
{
    return model && model->thermopotentiostat.time_constant > 0;
}

double leyden_model_thermopotentiostat_temperature(const leyden_model *model)
{
    return model ? model->thermopotentiostat.temperature : 0;
}

leyden_status leyden_model_set_external_field(leyden_model *model, const double field[3])
{
    REQUIRE(model);
    REQUIRE(field);
    for (int axis = 0; axis < 3; axis++)
        TRY(model_check_value("a component of the external field", field[axis], RANGE_FINITE));
    memmove(model->external_field, field, sizeof model->external_field);
    model_infer_boundary(model);
    return LEYDEN_SUCCESS;
}

int leyden_model_num_electrodes(const leyden_model *model)
{
    return model ? model->num_electrodes : 0;
}

static const model_electrode *find_electrode(const leyden_model *model, int electrode)
{
    return model && electrode >= 0 && electrode < model->num_electrodes
               ? &model->electrodes[electrode]
               : NULL;
}

const char *leyden_model_electrode_name(const leyden_model *model, int electrode)
{
    const model_electrode *found = find_electrode(model, electrode);
    return found ? found->name : NULL;
}

const int *leyden_model_electrode_atoms(const leyden_model *model, int electrode, int *count)
{
    const model_electrode *found = find_electrode(model, electrode);
    if (count)
        *count = found ? found->count : 0;
    return found ? found->atoms : NULL;
}

int leyden_model_electrode_charge_is_fixed(const leyden_model *model, int electrode)
{
    const model_electrode *found = find_electrode(model, electrode);
    return found && found->charge_is_fixed;
}

double leyden_model_electrode_width(const leyden_model *model, int electrode)
{
    const model_electrode *found = find_electrode(model, electrode);
    double widest = 0;
    for (int i = 0; found && i < found->count; i++)
        widest = fmax(widest, model_metal_of(model, found->atoms[i]).gaussian_width);
    return widest;
}

double leyden_model_gaussian_width(const leyden_model *model, int atom)
{
    return model && atom >= 0 && atom < model->num_atoms
               ? model_metal_of(model, atom).gaussian_width
               : 0;
}
