/* Fits the frames of a trajectory to a model: supplies the frozen atoms that they leave out, and
 * refuses what they say against it. */
#include "io/trajectory/frame_fit.h"

#include "model/model.h"

#include <stdlib.h>

static const double charge_rounding = 0.0051; /* e: of two decimals */
static const double box_rounding = 1e-3;      /* nm: likewise, in angstroms, at both ends */

typedef enum atom_role { IN_ELECTROLYTE, IN_WALL, IN_ELECTRODE } atom_role;

struct frame_fit {
    int num_atoms, num_given; /* in the model, and in a frame */
    int counts[IN_ELECTRODE + 1];
    unsigned char *roles;
    double *charges;   /* NULL if the run file's overrule the frames' */
    double *positions; /* NULL unless atoms are left out */
    int *given_atoms;  /* the model's, in order; NULL if frames give all, or give ids */
    int *places;
    species_check *species;

    double box[9];
    bool is_from_run_file, is_slab, is_turned, electrodes_move;
    bool assumes_periodicity[3];
    double assumed_energy;
};

static leyden_status refuse_moving_electrodes(void)
{
    return FAIL(LEYDEN_ERROR_FILE,
                "the trajectory leaves out electrode atoms, and the model's electrodes move: give "
                "frames of all atoms, or \"moving_electrodes: false\" if they were frozen");
}

static leyden_status prepare_for_part(frame_fit *fit, const leyden_model *model, bool has_ids)
{
    const int liquid = fit->counts[IN_ELECTROLYTE], with_wall = liquid + fit->counts[IN_WALL];
    const bool fits = has_ids ? fit->num_given >= liquid && fit->num_given < fit->num_atoms
                              : fit->num_given == liquid || fit->num_given == with_wall;
    if (!fits && liquid == fit->num_atoms)
        return FAIL(LEYDEN_ERROR_FILE, "the trajectory has %d atoms, but the model has %d",
                    fit->num_given, fit->num_atoms);
    if (!fits)
        return FAIL(LEYDEN_ERROR_FILE,
                    "the trajectory has %d atoms, but the model has %d, of which %d are outside "
                    "the electrodes and the wall: only those two may be left out",
                    fit->num_given, fit->num_atoms, liquid);
    if (!has_ids && fit->electrodes_move)
        return refuse_moving_electrodes();
    if (!model->positions)
        return FAIL(LEYDEN_ERROR_FILE, "the trajectory leaves out the electrodes, and the model "
                                       "has no positions for them: give a State too");
    TRY_ALLOCATE(fit->positions, duplicate(model->positions, fit->num_atoms * sizeof(double[3])));
    if (has_ids)
        return LEYDEN_SUCCESS;
    TRY_RESIZE(fit->given_atoms, fit->num_atoms);
    TRY_RESIZE(fit->places, fit->num_atoms);
    const atom_role last_role = fit->num_given == liquid ? IN_ELECTROLYTE : IN_WALL;
    for (int atom = 0, count = 0; atom < fit->num_atoms; atom++)
        if (fit->roles[atom] <= last_role)
            fit->given_atoms[count++] = atom;
    return LEYDEN_SUCCESS;
}

static void note_settings(frame_fit *fit, const leyden_model *model)
{
    memcpy(fit->box, model->box, sizeof fit->box);
    fit->is_from_run_file = model->file_types != NULL;
    fit->is_slab = model->boundary == LEYDEN_BOUNDARY_SLAB;
    fit->is_turned = leyden_model_axes(model) != NULL;
    fit->electrodes_move = model->electrodes_move && model->num_electrodes > 0;
    /* A run file in nm was not written for the units of any dump. */
    fit->assumed_energy = model->file_length_unit == 1 ? 0 : model->stated.assumed_energy;
    const bool is_from_file = model->num_sources > 0;
    const bool assumes = is_from_file && model->periodic && !leyden_model_boundary_is_stated(model);
    for (int axis = 0; axis < 3; axis++)
        fit->assumes_periodicity[axis] =
            assumes && (axis < 2 || model->boundary == LEYDEN_BOUNDARY_PERIODIC);
}

leyden_status frame_fit_create(const leyden_model *model, int num_atoms, bool has_ids,
                               frame_fit **fit)
{
    frame_fit *made = *fit = calloc(1, sizeof *made);
    if (!made || !(made->roles = malloc(model->num_atoms)))
        return OUT_OF_MEMORY;
    made->num_atoms = model->num_atoms;
    made->num_given = num_atoms;
    note_settings(made, model);
    for (int atom = 0; atom < model->num_atoms; atom++) {
        made->roles[atom] = model->electrode_of[atom] >= 0  ? IN_ELECTRODE
                            : model_is_in_wall(model, atom) ? IN_WALL
                                                            : IN_ELECTROLYTE;
        made->counts[made->roles[atom]]++;
    }
    if (num_atoms != model->num_atoms)
        TRY(prepare_for_part(made, model, has_ids));
    if (model->num_sources > 0 && !model->stated.charges)
        TRY_ALLOCATE(made->charges, duplicate(model->charges, model->num_atoms * sizeof(double)));
    return species_check_create(model, &made->species);
}

const int *frame_fit_places(frame_fit *fit, const int *places)
{
    if (!fit->given_atoms)
        return places;
    for (int i = 0; i < fit->num_given; i++)
        fit->places[i] = fit->given_atoms[places ? places[i] : i];
    return fit->places;
}

static leyden_status check_part(const frame_fit *fit, const trajectory_frame *frame,
                                const int *places)
{
    int counts[IN_ELECTRODE + 1] = {0};
    for (int i = 0; i < frame->num_atoms; i++)
        counts[fit->roles[places ? places[i] : i]]++;
    if (counts[IN_ELECTROLYTE] < fit->counts[IN_ELECTROLYTE])
        return FAIL(LEYDEN_ERROR_FILE,
                    "the frame lacks %d of the atoms outside the electrodes and the wall: only "
                    "those two may be left out",
                    fit->counts[IN_ELECTROLYTE] - counts[IN_ELECTROLYTE]);
    if (counts[IN_ELECTRODE] < fit->counts[IN_ELECTRODE] && fit->electrodes_move)
        return refuse_moving_electrodes();
    /* A slab's height is that of its empty part too, and moves no atom. */
    for (int i = 0; frame->has_box && i < (fit->is_slab ? 6 : 9); i++)
        if (fabs(frame->box[i] - fit->box[i]) > box_rounding)
            return FAIL(LEYDEN_ERROR_FILE,
                        "the frame leaves out atoms of the solid, and its box is not the model's, "
                        "so they may have moved: give frames of all atoms");
    return LEYDEN_SUCCESS;
}

static bool is_scaled_tenfold(const double box[9], const double other[9])
{
    for (size_t axis = 0; axis < 2; axis++)
        if (!(fabs(box[4 * axis] / other[4 * axis] - 10) < 3))
            return false;
    return true;
}

static leyden_status check_units(const frame_fit *fit, const trajectory_frame *frame)
{
    const lammps_units *units = frame->units;
    if (units && units->energy > 0 && fit->assumed_energy > 0 &&
        units->energy != fit->assumed_energy)
        return FAIL(LEYDEN_ERROR_FILE,
                    "the dump's units are %s, and the data file's pair coefficients were read in "
                    "other ones: write the run file in \"units: %s\", or name the data file's own "
                    "units in its title",
                    units->name, units->name);
    const bool is_larger = is_scaled_tenfold(frame->box, fit->box);
    if (frame->has_box && fit->is_from_run_file &&
        (is_larger || is_scaled_tenfold(fit->box, frame->box)))
        return FAIL(LEYDEN_ERROR_FILE,
                    "the frame's box is ten times as %s as the structure's, so one of them is read "
                    "in the wrong units: check the run file's \"units\"%s",
                    is_larger ? "large" : "small",
                    frame->is_dump && !units ? ", or start the dump with ITEM: UNITS" : "");
    return LEYDEN_SUCCESS;
}

static leyden_status check_box(const frame_fit *fit, const trajectory_frame *frame)
{
    if (!frame->has_box && fit->is_turned)
        return FAIL(LEYDEN_ERROR_FILE,
                    "the frame has no box, and the structure's does not have a along x and b in "
                    "the xy plane, so the frame's axes are unknown: give frames with their box");
    for (int axis = 0; frame->has_box && axis < 3; axis++)
        if (frame->is_open[axis] && fit->assumes_periodicity[axis])
            return FAIL(LEYDEN_ERROR_FILE,
                        "the frame's %s that it is not periodic along %c, and the model is: name "
                        "the boundary, as by \"boundary: slab\" in a run file or --boundary",
                        frame->is_dump ? "boundary flags say" : "pbc says", "xyz"[axis]);
    return check_units(fit, frame);
}

static leyden_status check_charges(const frame_fit *fit, const trajectory_frame *frame,
                                   const int *places, int *culprit)
{
    /* Programs that know no charges write zeros. */
    bool has_charges = false;
    for (int i = 0; fit->charges && frame->charges && i < frame->num_atoms; i++)
        has_charges |= frame->charges[i] != 0;
    for (int i = 0; has_charges && i < frame->num_atoms; i++) {
        const int atom = places ? places[i] : i;
        *culprit = i;
        if (fit->roles[atom] != IN_ELECTRODE &&
            fabs(frame->charges[i] - fit->charges[atom]) > charge_rounding)
            return FAIL(LEYDEN_ERROR_FILE,
                        "this atom has the charge %g, and the model's has %g: give the frames of "
                        "this model, in its order, or overrule them with \"charges\" in the run "
                        "file",
                        frame->charges[i], fit->charges[atom]);
    }
    return LEYDEN_SUCCESS;
}

leyden_status frame_fit_check(frame_fit *fit, const trajectory_frame *frame, const int *places,
                              int *culprit)
{
    *culprit = -1;
    TRY(check_box(fit, frame));
    if (fit->positions)
        TRY(check_part(fit, frame, places));
    TRY(species_check_frame(fit->species, frame, places, culprit));
    return check_charges(fit, frame, places, culprit);
}

void frame_fit_fill(const frame_fit *fit, double *positions)
{
    if (fit->positions)
        memcpy(positions, fit->positions, 3 * (size_t)fit->num_atoms * sizeof *positions);
}

void frame_fit_destroy(frame_fit *fit)
{
    if (!fit)
        return;
    species_check_destroy(fit->species);
    free(fit->places);
    free(fit->given_atoms);
    free(fit->positions);
    free(fit->charges);
    free(fit->roles);
    free(fit);
}
