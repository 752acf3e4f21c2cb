/* Reads the files that the command line names: a model and its frames, tiled if asked. */
#ifndef LEYDEN_CLI_INPUTS_H
#define LEYDEN_CLI_INPUTS_H

#include "cli/arguments.h"

typedef struct {
    leyden_model *model;
    double box[9];     /* of the present frame, nm */
    double origin[3];  /* likewise */
    double *positions; /* of the present frame, all atoms, nm */
    int frame;         /* the present one's number, from 0 */
    int64_t step;      /* the present one's, by the file; -1 if that does not say */

    bool is_turned; /* whether its file has other axes than leyden's */
    double axes[9]; /* if so, as leyden_model_axes() has them */

    const command_line *arguments;
    leyden_model *file_model;           /* before tiling; it may be `model` */
    leyden_trajectory *trajectory;      /* NULL without one: the only frame is the model's */
    int file;                           /* which of the trajectories that is */
    int first_frames[MAX_TRAJECTORIES]; /* the numbers at which the files so far start */
    double file_box[9];                 /* before tiling */
    double *previous; /* the frame before, untiled; NULL unless a periodic trajectory is tiled */
} input_files;

/* Reads the model and the first frame that is not skipped. Call inputs_close() after failure too.
 */
bool inputs_open(const command_line *arguments, input_files *inputs);

/* Collective. Moves to the next frame; at the end, keeps the last one and clears *found. */
bool inputs_advance(input_files *inputs, bool *found);

/* Of the trajectory that held a frame up to the present one. */
const char *inputs_path_of_frame(const input_files *inputs, int frame);

void inputs_close(input_files *inputs);

#endif
