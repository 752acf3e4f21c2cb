/* How much the overlap of the electrodes' Gaussians amplifies an error in their potentials. */
#ifndef LEYDEN_MODEL_GAUSSIAN_OVERLAP_H
#define LEYDEN_MODEL_GAUSSIAN_OVERLAP_H

#include "arrays.h"
#include "model/model.h"

typedef struct gaussian_overlap {
    /* The electrode matrix's diagonal over its least eigenvalue: 1 for atoms that are far apart,
     * about 3 for common electrodes, and infinite if the matrix is singular. */
    double amplification;
    int atom; /* the one that overlaps most, near where that was found */
} gaussian_overlap;

/* An estimate from below, by the neighbourhoods of a few atoms of each electrode.
 * `positions` are those of all atoms. */
gaussian_overlap estimate_overlap(const leyden_model *model, const double_box *box,
                                  const double *positions);

#endif
