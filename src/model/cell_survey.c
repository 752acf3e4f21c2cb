/* What one frame's atoms say about where a cell ends along z. */
#include "model/cell_survey.h"

#include "status.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

/* The kinds of atom, which go on from 0 with the electrodes. */
enum { SITE = -3, UNCHARGED = -2, LIQUID = -1 };

/* Of the cell's mean density. A few molecules that have evaporated do not make the vacuum wet. */
#define DRY_SHARE 0.05
/* nm. Electrodes that are closer along z lie side by side. */
#define LEAST_STRETCH 1e-3
/* How often chance may pass for a real gap. */
#define LEAST_CHANCE 1e-4

static void sort_into_kinds(const leyden_model *model, int *kinds)
{
    for (int atom = 0; atom < model->num_atoms; atom++)
        kinds[atom] = model->electrode_of[atom] >= 0 ? model->electrode_of[atom]
                      : model->charges[atom] != 0    ? LIQUID
                                                     : UNCHARGED;
    for (const model_site *site = model->sites; site < model->sites + model->num_sites; site++) {
        if (site->atom < 0)
            continue;
        if (kinds[site->atom] == LIQUID && kinds[site->parents[0]] == UNCHARGED)
            kinds[site->parents[0]] = LIQUID;
        kinds[site->atom] = SITE;
    }
}

/* Returns their mean z. */
static double measure_extent(int num_atoms, const double *positions, const int *kinds,
                             int first_kind, z_extent *extent)
{
    *extent = (z_extent){INFINITY, -INFINITY, 0, 0};
    double sum = 0, count = 0;
    for (int atom = 0; atom < num_atoms; atom++) {
        const double z = positions[3 * (size_t)atom + 2];
        if (kinds[atom] < first_kind)
            continue;
        if (z < extent->low)
            *extent = (z_extent){z, extent->high, atom, extent->highest_atom};
        if (z > extent->high)
            *extent = (z_extent){extent->low, z, extent->lowest_atom, atom};
        sum += z;
        count++;
    }
    return sum / fmax(count, 1);
}

/* `rests` holds the part of the period that each electrode leaves free. One whose top lies within
 * another electrode has no stretch above it. */
static void add_stretch(cell_survey *survey, int below, int num_electrodes, const z_gap *rests)
{
    z_gap span = rests[below];
    for (const z_gap *other = rests; other < rests + num_electrodes; other++) {
        const double room = other->width - height_above(survey->height, other->start, span.start);
        if (room < span.width)
            span = (z_gap){span.start, room, other->end_as_given};
    }
    if (span.width < LEAST_STRETCH)
        return;
    const int liquid = profile_count_in(&survey->liquid, span);
    const double even_share = survey->liquid.num_atoms * span.width / survey->height;
    survey->stretches[survey->num_stretches++] =
        (cell_stretch){span, below, liquid, liquid <= DRY_SHARE * even_share};
}

static leyden_status take_survey(const leyden_model *model, const double *positions, int *kinds,
                                 z_gap *rests, cell_survey *survey)
{
    const int count = model->num_atoms;
    const double height = survey->height;
    sort_into_kinds(model, kinds);
    survey->centre = measure_extent(count, positions, kinds, UNCHARGED, &survey->atoms);
    if (model->num_electrodes > 0)
        survey->centre = measure_extent(count, positions, kinds, 0, &survey->electrodes);
    TRY(profile_create(height, count, positions, kinds, UNCHARGED, INT_MAX, &survey->all));
    TRY(profile_create(height, count, positions, kinds, LIQUID, INT_MAX, &survey->charged));
    TRY(profile_create(height, count, positions, kinds, LIQUID, LIQUID, &survey->liquid));
    for (int electrode = 0; electrode < model->num_electrodes; electrode++) {
        height_profile own;
        TRY(profile_create(height, count, positions, kinds, electrode, electrode, &own));
        rests[electrode] = profile_widest_gap(&own, NULL, NULL);
        profile_release(&own);
    }
    for (int electrode = 0; electrode < model->num_electrodes; electrode++)
        add_stretch(survey, electrode, model->num_electrodes, rests);
    return LEYDEN_SUCCESS;
}

leyden_status survey_create(const leyden_model *model, const double *positions, double height,
                            cell_survey *survey)
{
    const size_t room = (size_t)model->num_electrodes + 1;
    *survey = (cell_survey){.height = height, .stretches = calloc(room, sizeof(cell_stretch))};
    int *kinds = calloc((size_t)model->num_atoms, sizeof *kinds);
    z_gap *rests = calloc(room, sizeof *rests);
    const leyden_status status = survey->stretches && kinds && rests
                                     ? take_survey(model, positions, kinds, rests, survey)
                                     : OUT_OF_MEMORY;
    free(rests);
    free(kinds);
    return status;
}

void survey_release(cell_survey *survey)
{
    profile_release(&survey->liquid);
    profile_release(&survey->charged);
    profile_release(&survey->all);
    free(survey->stretches);
}

const cell_stretch *survey_stretch_at(const cell_survey *survey, double z)
{
    for (int i = 0; i < survey->num_stretches; i++)
        if (gap_holds(survey->height, survey->stretches[i].span, z))
            return &survey->stretches[i];
    return NULL;
}

const cell_stretch *survey_outside(const cell_survey *survey)
{
    const cell_stretch *widest = NULL;
    bool has_wet = false;
    for (int i = 0; i < survey->num_stretches; i++) {
        const cell_stretch *stretch = &survey->stretches[i];
        has_wet |= !stretch->is_dry;
        if (stretch->is_dry && (!widest || stretch->span.width > widest->span.width))
            widest = stretch;
    }
    return has_wet ? widest : NULL;
}

/* Of n random heights, some gap is wider than w with a chance of at most n (1 - w / H)^(n - 1). */
bool survey_gap_is_real(const cell_survey *survey, double width)
{
    const double count = survey->liquid.num_atoms;
    return count > 1 && count * pow(1 - width / survey->height, count - 1) < LEAST_CHANCE;
}

/* Two bare sheets have two gaps, and neither is more of a vacuum than the other. */
bool survey_find_vacuum(const cell_survey *survey, const height_profile *profile, z_gap *vacuum)
{
    if (profile->num_layers < 3)
        return false;
    double next_width = 0;
    *vacuum = profile_widest_gap(profile, NULL, &next_width);
    return vacuum->width >= fmax(CONTACT_DISTANCE, 2 * next_width) &&
           survey_gap_is_real(survey, vacuum->width);
}
