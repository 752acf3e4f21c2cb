/* What one frame's atoms say about where a cell ends along z. The "liquid" is all charged atoms
 * outside the electrodes, and a "stretch" is the space from one electrode up to the next. */
#ifndef LEYDEN_MODEL_CELL_SURVEY_H
#define LEYDEN_MODEL_CELL_SURVEY_H

#include "model/height_profile.h"
#include "model/model.h"

/* nm. Condensed matter leaves no wider gap along z, between layers or at an interface. */
#define CONTACT_DISTANCE 0.5

typedef struct cell_stretch {
    z_gap span;
    int below;   /* the electrode */
    int liquid;  /* atoms in it */
    bool is_dry; /* it has far less liquid than its width would hold */
} cell_stretch;

/* Of positions as they were given. */
typedef struct z_extent {
    double low, high;
    int lowest_atom, highest_atom;
} z_extent;

/* Virtual sites count nowhere, as their parents stand for them. */
typedef struct cell_survey {
    double height;
    z_extent atoms, electrodes;
    double centre; /* the mean z of the electrode atoms, or without any of all atoms */
    height_profile all, charged, liquid; /* the second is the liquid and the electrodes */
    int num_stretches;
    cell_stretch *stretches;
} cell_survey;

/* Whatever this returns, release the survey afterwards. */
leyden_status survey_create(const leyden_model *model, const double *positions, double height,
                            cell_survey *survey);
void survey_release(cell_survey *survey);

/* The stretch that holds a height, or NULL. */
const cell_stretch *survey_stretch_at(const cell_survey *survey, double z);

/* The outside of a capacitor: the widest dry stretch, if another one is wet. Else NULL. */
const cell_stretch *survey_outside(const cell_survey *survey);

/* Whether the liquid's atoms would hardly ever leave a gap this wide by chance. */
bool survey_gap_is_real(const cell_survey *survey, double width);

/* Finds a vacuum among the atoms of a profile: a real gap that is far wider than any other. */
bool survey_find_vacuum(const cell_survey *survey, const height_profile *profile, z_gap *vacuum);

#endif
