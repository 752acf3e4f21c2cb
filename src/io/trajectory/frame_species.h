/* Holds the species and the types that frames give their atoms to those of a model. */
#ifndef LEYDEN_IO_TRAJECTORY_FRAME_SPECIES_H
#define LEYDEN_IO_TRAJECTORY_FRAME_SPECIES_H

#include "io/trajectory/frame.h"

typedef struct species_check species_check;

/* Copies what it needs of the model. Destroy the check after a failure too. */
leyden_status species_check_create(const leyden_model *model, species_check **check);

/* Fails with the index of the frame's first atom that is not the model's, and a plain message.
 * @param places  each atom's in the model; NULL if they are in order */
leyden_status species_check_frame(species_check *check, const trajectory_frame *frame,
                                  const int *places, int *culprit);

void species_check_destroy(species_check *check);

#endif
