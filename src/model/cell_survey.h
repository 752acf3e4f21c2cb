/* What one frame's atoms say about where a cell ends along z. The "liquid" is all charged atoms
 * outside the electrodes, and a "stretch" is the space from one electrode up to the next. */
#ifndef LEYDEN_MODEL_CELL_SURVEY_H
#define LEYDEN_MODEL_CELL_SURVEY_H

#include "model/model.h"

/* The heights from `start` to `start + width`. `start` is the z of the atom below the gap, as it
 * was given. */
typedef struct z_gap {
    double start, width;
    double end_as_given; /* the z of the atom above it, which may be whole periods away */
} z_gap;

/* Where some atoms lie along a periodic z axis, on which heights that differ by whole periods are
 * the same. Atoms within about 0.01 nm along z share a layer, so narrower gaps may go unseen. */
typedef struct height_profile {
    double period;
    int num_atoms, num_layers;
    struct height_layer *layers;
} height_profile;

/* Takes the atoms whose entry in `kinds` is from `first_kind` to `last_kind`. */
leyden_status profile_create(double period, int num_atoms, const double *positions,
                             const int *kinds, int first_kind, int last_kind,
                             height_profile *profile);
void profile_release(height_profile *profile);

/* How far `z` is above `base`: from 0 to less than the period. */
double height_above(double period, double base, double z);
bool gap_holds(double period, z_gap gap, double z);
double middle_of_gap(z_gap gap);

/* The next two need a profile with atoms. */

/* The gap that holds a height, or else the one just above it. */
z_gap profile_gap_at(const height_profile *profile, double z);

/* The widest of the gaps whose middle is in `range`, or of all if that is NULL. It has no width if
 * there is none. `next_width`, which may be NULL, receives the width of the second widest. */
z_gap profile_widest_gap(const height_profile *profile, const z_gap *range, double *next_width);

int profile_count_in(const height_profile *profile, z_gap range);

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
