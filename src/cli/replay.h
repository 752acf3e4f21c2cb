/* Evaluates each frame in turn, with the electrodes set as they were, and writes it as it goes. */
#ifndef LEYDEN_CLI_REPLAY_H
#define LEYDEN_CLI_REPLAY_H

#include "cli/series.h"

typedef struct {
    host_program host;
    int request;

    /* Of the present frame. */
    observables observed;
    double energy;     /* kJ/mol, if it is requested */
    double *volts;     /* at each atom, as the host's rows, after replay_gather_potentials() */
    double *recorded;  /* the row of --series, on every rank: charges, then potentials in V */
    int64_t last_step; /* of the thermopotentiostat */
    bool warned_of_series;

    series_reader series; /* these three are rank 0's */
    output_file csv, xyz;
} frame_replay;

/* All of these are collective. */

/* Reads the inputs and creates the context. Call replay_close() after failure too.
 * @param request  of each evaluation, beyond what --csv and --xyz need */
bool replay_open(const command_line *arguments, int request, frame_replay *replay);

/* Calls `visit`, which is collective too, after each frame's evaluation. */
bool replay_frames(frame_replay *replay, bool (*visit)(void *visitor), void *visitor);

/* Brings the potential at each atom to rank 0. */
bool replay_gather_potentials(frame_replay *replay);

/* Puts --csv and --xyz in their places, and writes the checkpoint. That moves a thermopotentiostat
 * past the last frame, so take the results first. */
bool replay_finish(frame_replay *replay);

void replay_close(frame_replay *replay);

#endif
