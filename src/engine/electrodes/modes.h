/* Finds the modes of a patch from the answers that its rows give to probes far away. */
#ifndef LEYDEN_ENGINE_ELECTRODES_MODES_H
#define LEYDEN_ENGINE_ELECTRODES_MODES_H

#include "inverse.h"

typedef struct mode_request {
    /* The first probes are a unit potential on each, and the modes hold their answers exactly. The
     * other probes are noise. */
    int num_electrodes;
    double scale; /* the typical length of a row of the inverse */
    double error; /* that the modes may leave of a row's far part, as a share of `scale` */
} mode_request;

/* Writes the modes side by side for each place, and returns their number. That is more than
 * MOST_MODES if so many are not enough. `electrodes` is by place, with -1 for padding, and
 * `answers` has NUM_PROBES for each place. */
int find_modes(mode_request request, const int *electrodes, const double *answers,
               probe_values modes[INVERSE_TILE]);

#endif
