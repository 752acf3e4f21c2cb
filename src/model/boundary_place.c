/* Where the boundary of a slab or a finite field lies along z. */
#include "model/boundary_place.h"

#include "model/cell_survey.h"
#include "physics/surroundings.h"
#include "status.h"

/* nm. An uncharged wall that caps the liquid keeps the charges at least this far apart. */
#define WALL_DISTANCE 0.3
/* nm. A wrapped slab whose vacuum has shrunk to this has lost an atom: the next step could take
 * that past the boundary unseen. */
#define LEAST_VACUUM 0.2

/* The bottom of the period that starts at the height `cut`, in some image, and holds `z`. */
static double period_around(double height, double cut, double z)
{
    return z - height_above(height, cut, z);
}

/* ---- Slabs ---- */

static double span_of(const z_extent *extent)
{
    return extent->high - extent->low;
}

/* Halfway between the highest position and the image of the lowest. */
static double seam_of(const z_extent *extent, double height)
{
    return (extent->high + extent->low + height) / 2;
}

/* Whether the positions as given end in free surfaces, so that no boundary has cut through them. */
static bool has_open_ends(const cell_survey *survey, double seam)
{
    if (span_of(&survey->atoms) > survey->height || survey->charged.num_atoms == 0)
        return false;
    const double among_charges = profile_gap_at(&survey->charged, seam).width;
    const bool has_wall = among_charges > profile_gap_at(&survey->all, seam).width + BOUNDARY_SLACK;
    return among_charges >= (has_wall ? WALL_DISTANCE : CONTACT_DISTANCE) &&
           survey_gap_is_real(survey, among_charges);
}

/* The gap between the uncharged layers that may back two electrodes. */
static z_gap vacuum_in(const cell_survey *survey, const cell_stretch *stretch)
{
    const z_gap widest = profile_widest_gap(&survey->all, &stretch->span, NULL);
    return widest.width >= CONTACT_DISTANCE
               ? widest
               : profile_gap_at(&survey->all, middle_of_gap(stretch->span));
}

/* Finds the gap where a slab really ends, if the host's box has cut it somewhere else. */
static bool find_true_ends(const cell_survey *survey, z_gap *ends)
{
    const double seam = seam_of(&survey->atoms, survey->height);
    const bool ends_touch = survey->height - span_of(&survey->atoms) < CONTACT_DISTANCE;
    const cell_stretch *at_seam = survey_stretch_at(survey, seam);
    const cell_stretch *outside = survey_outside(survey);
    if (at_seam && at_seam->is_dry) { /* at most the layers behind an electrode are cut off */
        *ends = vacuum_in(survey, at_seam);
        return outside && ends_touch && at_seam->liquid == 0 && ends->width >= CONTACT_DISTANCE;
    }
    if (has_open_ends(survey, seam))
        return false;
    if (!outside)
        return ends_touch && survey_find_vacuum(survey, &survey->all, ends);
    *ends = vacuum_in(survey, outside);
    return true;
}

/* Wrapping leaves the slab's two faces beside each other, and all atoms within a period of them.
 * An atom that has flown out of a whole slab does not. */
static bool is_wrapped_around(const cell_survey *survey, z_gap ends)
{
    const double cut = middle_of_gap(ends), height = survey->height;
    return fabs(ends.end_as_given - ends.start - ends.width) < height / 2 &&
           survey->atoms.low >= cut - height && survey->atoms.high <= cut + height;
}

/* Without any liquid, either space between two electrodes could be the inside. */
static bool cuts_empty_capacitor(const cell_survey *survey)
{
    const double gap = survey->height - span_of(&survey->atoms);
    const double seam = seam_of(&survey->atoms, survey->height);
    return survey->liquid.num_atoms == 0 && survey->num_stretches > 1 && gap > BOUNDARY_SLACK &&
           gap < CONTACT_DISTANCE && !survey_stretch_at(survey, seam);
}

static leyden_status centre_slab(const cell_survey *survey, boundary_place *place,
                                 int *escaped_atom)
{
    const z_extent *atoms = &survey->atoms;
    const double vacuum = survey->height - span_of(atoms);
    if (vacuum < (place->is_wrapped ? LEAST_VACUUM : -BOUNDARY_SLACK)) {
        const bool is_above = atoms->high - survey->centre > survey->centre - atoms->low;
        *escaped_atom = is_above ? atoms->highest_atom : atoms->lowest_atom;
        return LEYDEN_ERROR_GEOMETRY;
    }
    place->bottom = atoms->low - vacuum / 2;
    place->margin = place->is_wrapped ? vacuum / 4 : 0;
    return LEYDEN_SUCCESS;
}

static leyden_status place_slab(const leyden_model *model, const cell_survey *survey, double origin,
                                boundary_place *place, int *escaped_atom)
{
    z_gap ends;
    if (!model->boundary_at_origin && find_true_ends(survey, &ends) &&
        is_wrapped_around(survey, ends)) {
        *place = (boundary_place){
            .bottom = period_around(survey->height, middle_of_gap(ends), survey->centre),
            .margin = ends.width / 4,
            .is_wrapped = true};
        return LEYDEN_SUCCESS;
    }
    if (!model->boundary_at_origin && cuts_empty_capacitor(survey))
        return FAIL(LEYDEN_ERROR_GEOMETRY,
                    "an electrode of the slab lies across the box's boundary along z, and no "
                    "electrolyte shows which side is the inside: unwrap the positions, or if they "
                    "are as meant, set boundary_at_origin");
    *place = (boundary_place){.bottom = origin};
    const bool fits_box = survey->atoms.low >= origin - BOUNDARY_SLACK / 2 &&
                          survey->atoms.high <= origin + survey->height + BOUNDARY_SLACK / 2;
    return fits_box ? LEYDEN_SUCCESS : centre_slab(survey, place, escaped_atom);
}

/* ---- Finite fields ---- */

/* Takes the sides and the margin from where the electrodes are once they are wrapped. An electrode
 * that the boundary cuts has atoms both below and above the other one. */
static leyden_status find_sides(const leyden_model *model, const boundary_frame *frame,
                                boundary_place *place)
{
    double lows[2] = {INFINITY, INFINITY}, highs[2] = {-INFINITY, -INFINITY}, means[2] = {0, 0};
    for (int index = 0; index < 2; index++) {
        const model_electrode *electrode = &model->electrodes[index];
        for (int i = 0; i < electrode->count; i++) {
            const double z = height_above(frame->height, place->bottom,
                                          frame->positions[3 * (size_t)electrode->atoms[i] + 2]);
            lows[index] = fmin(lows[index], z);
            highs[index] = fmax(highs[index], z);
            means[index] += z / electrode->count;
        }
    }
    for (int index = 0; index < 2; index++)
        if (lows[index] < lows[1 - index] && highs[index] > highs[1 - index])
            return FAIL(
                LEYDEN_ERROR_GEOMETRY,
                "electrode \"%s\" lies across the boundary at z = %g nm, with atoms from %g "
                "to %g nm: a finite field needs the boundary between the electrodes, so "
                "move the box's origin",
                model->electrodes[index].name, place->bottom, place->bottom + lows[index],
                place->bottom + highs[index]);
    const int top = means[1] >= means[0];
    place->first_side = top == 0 ? 1 : -1;
    place->margin = fmin(lows[top], frame->height - highs[1 - top]) / 2;
    return LEYDEN_SUCCESS;
}

/* The stretch for the boundary, if the atoms can tell. */
static const cell_stretch *stretch_by_atoms(const leyden_model *model, const cell_survey *survey)
{
    z_gap vacuum;
    if (survey_outside(survey))
        return survey_outside(survey);
    if (survey_find_vacuum(survey, &survey->charged, &vacuum))
        return survey_stretch_at(survey, middle_of_gap(vacuum));
    /* OpenMM's field acts on the positions as they are, and an empty cell has nothing else. */
    const bool trusts_positions =
        model->boundary_source != BOUNDARY_AS_SET || survey->liquid.num_atoms == 0;
    return trusts_positions && span_of(&survey->electrodes) < survey->height
               ? survey_stretch_at(survey, seam_of(&survey->electrodes, survey->height))
               : NULL;
}

/* Files round their positions, so an electrode atom on the box's face may be on either side. */
static const cell_stretch *stretch_near(const cell_survey *survey, double z)
{
    const cell_stretch *below = survey_stretch_at(survey, z - 2 * BOUNDARY_SLACK);
    return below ? below : survey_stretch_at(survey, z + 2 * BOUNDARY_SLACK);
}

/* The boundary keeps the height `wanted` if that is in the stretch, and clear of its ends. */
static double cut_in(const cell_survey *survey, const cell_stretch *stretch, double wanted)
{
    const double middle = middle_of_gap(stretch->span);
    const double nearest = period_around(survey->height, middle, wanted + survey->height / 2);
    return fabs(nearest - wanted) < stretch->span.width / 2 - 2 * BOUNDARY_SLACK ? wanted : nearest;
}

static leyden_status place_field(const leyden_model *model, const boundary_frame *frame,
                                 const cell_survey *survey, boundary_place *place)
{
    const cell_stretch *at_origin = stretch_near(survey, frame->origin);
    const cell_stretch *chosen = model->boundary_at_origin ? NULL : stretch_by_atoms(model, survey);
    chosen = chosen ? chosen : at_origin;
    *place = (boundary_place){.bottom = frame->origin - 2 * BOUNDARY_SLACK};
    if (chosen)
        place->bottom = cut_in(survey, chosen, frame->origin);
    /* The period matters to the field's energy, and to the charges if their total is free. */
    if (chosen != at_origin || model->boundary_source != BOUNDARY_AS_SET)
        place->bottom = period_around(frame->height, place->bottom, survey->centre);
    return find_sides(model, frame, place);
}

static leyden_status follow_field(const leyden_model *model, const boundary_frame *frame,
                                  const cell_survey *survey, boundary_place *place)
{
    for (int i = 0; i < survey->num_stretches; i++)
        if (survey->stretches[i].below == top_electrode(place))
            place->bottom = cut_in(survey, &survey->stretches[i], place->bottom);
    return find_sides(model, frame, place);
}

leyden_status place_boundary(const leyden_model *model, const boundary_frame *frame,
                             boundary_place *place, int *escaped_atom)
{
    cell_survey survey;
    leyden_status status = survey_create(model, frame->positions, frame->height, &survey);
    if (status == LEYDEN_SUCCESS)
        status = model->boundary == LEYDEN_BOUNDARY_SLAB
                     ? place_slab(model, &survey, frame->origin, place, escaped_atom)
                     : place_field(model, frame, &survey, place);
    survey_release(&survey);
    return status;
}

leyden_status follow_boundary(const leyden_model *model, const boundary_frame *frame,
                              boundary_place *place, int *escaped_atom)
{
    cell_survey survey;
    leyden_status status = survey_create(model, frame->positions, frame->height, &survey);
    if (status == LEYDEN_SUCCESS)
        status = model->boundary == LEYDEN_BOUNDARY_SLAB
                     ? centre_slab(&survey, place, escaped_atom)
                     : follow_field(model, frame, &survey, place);
    survey_release(&survey);
    return status;
}
