/* How accurately forces must be computed.
 *
 * The precision and PME's parameters start as the options and the model ask. They are raised where
 * the positions show that they would not give the accuracy that the tolerance promises. */
#ifndef LEYDEN_ENGINE_FORCES_ACCURACY_H
#define LEYDEN_ENGINE_FORCES_ACCURACY_H

#include "engine/atoms/atoms.h"
#include "engine/forces/pme_choice.h"

/* Beyond this amplification the electrode matrix counts as singular. */
#define MOST_AMPLIFICATION 1e7

/* What the positions ask for. */
typedef struct accuracy_choice {
    double amplification; /* of errors, by the electrodes' Gaussians; 0 until it is known */
    bool needs_double;
} accuracy_choice;

/* The model's tolerance, or the one that its fixed splitting stands for if that is tighter. */
double accuracy_asked_for(const leyden_model *model);

/* Whether two choices lead to the same arithmetic. */
bool accuracy_is_same(accuracy_choice a, accuracy_choice b);

/* These four take the precision from the atoms' queue. */
double accuracy_pme_tolerance(const atom_system *atoms, accuracy_choice choice);
pme_choice accuracy_choose_pme(const atom_system *atoms, accuracy_choice choice,
                               const pme_cell *cell, bool keeps_first_pme);
/* How large a point's coordinates may be, in nm, or 0 for no limit. */
double accuracy_reach(const atom_system *atoms);
/* Tells the user of a choice that has been adopted, if it makes the run slower. */
void accuracy_warn(const atom_system *atoms, accuracy_choice choice, bool was_double);

/* Collective. Chooses for the loaded atoms, which have electrodes or are beyond the reach. */
leyden_status accuracy_review(const atom_system *atoms, accuracy_choice *choice);

#endif
