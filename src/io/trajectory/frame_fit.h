/* Fits the frames of a trajectory to a model: supplies the frozen atoms that they leave out, and
 * refuses what they say against it. Messages lack file and line. */
#ifndef LEYDEN_IO_TRAJECTORY_FRAME_FIT_H
#define LEYDEN_IO_TRAJECTORY_FRAME_FIT_H

#include "io/trajectory/frame.h"

typedef struct frame_fit frame_fit;

/* Copies what it needs of the model. Destroy the fit after a failure too.
 * @param num_atoms  in each frame
 * @param has_ids    whether the frames name their atoms by the model's ids */
leyden_status frame_fit_create(const leyden_model *model, int num_atoms, bool has_ids,
                               frame_fit **fit);

/* Makes places among the frame's own atoms into places in the model, until the next call. Places by
 * the model's ids stay as they are. NULL stands for atoms that are in order. */
const int *frame_fit_places(frame_fit *fit, const int *places);

/* @param culprit  receives the index of the frame's atom at fault, or -1 */
leyden_status frame_fit_check(frame_fit *fit, const trajectory_frame *frame, const int *places,
                              int *culprit);

/* Writes the model's positions, if the frames leave any out. */
void frame_fit_fill(const frame_fit *fit, double *positions);

void frame_fit_destroy(frame_fit *fit);

/* ---- The part of a fit that compares the frames' species and types with the model's ---- */

typedef struct species_check species_check;

/* Copies what it needs of the model. Destroy the check after a failure too. */
leyden_status species_check_create(const leyden_model *model, species_check **check);

/* Fails with the index of the frame's first atom that is not the model's, and a plain message.
 * @param places  each atom's in the model; NULL if they are in order */
leyden_status species_check_frame(species_check *check, const trajectory_frame *frame,
                                  const int *places, int *culprit);

void species_check_destroy(species_check *check);

#endif
