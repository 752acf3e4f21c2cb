/* Reads the files that the command line names: a model and its frames, tiled if asked. */
#include "cli/inputs.h"

#include "cli/job.h"
#include "cli/output/progress.h"
#include "orientation.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static size_t num_coordinates(const leyden_model *model)
{
    return 3 * (size_t)leyden_model_num_atoms(model);
}

static void copy_box(const leyden_model *model, double box[9])
{
    if (leyden_model_box(model))
        memcpy(box, leyden_model_box(model), 9 * sizeof *box);
}

static void take_axes(input_files *inputs, const double *axes)
{
    inputs->is_turned = axes != NULL;
    if (axes)
        memcpy(inputs->axes, axes, sizeof inputs->axes);
}

static void take_frame_notes(input_files *inputs)
{
    const double *origin = leyden_trajectory_origin(inputs->trajectory);
    if (origin)
        memcpy(inputs->origin, origin, sizeof inputs->origin);
    inputs->step = leyden_trajectory_step(inputs->trajectory);
    take_axes(inputs, leyden_trajectory_axes(inputs->trajectory));
}

const char *inputs_path_of_frame(const input_files *inputs, int frame)
{
    int file = inputs->file;
    while (file > 0 && inputs->first_frames[file] > frame)
        file--;
    return inputs->arguments->trajectories[file];
}

static bool open_file(input_files *inputs, int file, int first_frame)
{
    leyden_trajectory_close(inputs->trajectory);
    inputs->file = file;
    inputs->first_frames[file] = first_frame;
    return succeeded(leyden_trajectory_open_for_model(inputs->arguments->trajectories[file],
                                                      inputs->file_model, &inputs->trajectory));
}

/* Goes on to the next file where one ends. `frame` is the number that this frame gets. */
static bool read_from_files(input_files *inputs, int frame, double *positions, int *found)
{
    for (;;) {
        if (!succeeded(
                leyden_trajectory_read(inputs->trajectory, inputs->file_box, positions, found)))
            return false;
        if (*found)
            return true;
        if (frame == inputs->first_frames[inputs->file])
            return FAILURE("%s has no frames", inputs_path_of_frame(inputs, frame));
        if (job_rank() == 0 && leyden_trajectory_warning(inputs->trajectory))
            show_warning(leyden_trajectory_warning(inputs->trajectory), NULL);
        if (inputs->file + 1 == inputs->arguments->num_trajectories)
            return true;
        if (!open_file(inputs, inputs->file + 1, frame))
            return false;
    }
}

static bool read_first_frame(input_files *inputs, int skip, double *positions)
{
    for (;; inputs->frame++) {
        int found = 0;
        if (!read_from_files(inputs, inputs->frame, positions, &found))
            return false;
        if (!found)
            return FAILURE("--skip %d leaves none of the %d frames of %s", skip, inputs->frame,
                           inputs->file > 0 ? "the trajectories" : inputs_path_of_frame(inputs, 0));
        take_frame_notes(inputs);
        if (inputs->frame == skip)
            return true;
    }
}

/* Makes the first frame that is not skipped the model's configuration. */
static bool open_trajectory(const command_line *arguments, input_files *inputs)
{
    /* A slip in a later name should not cost the work on the files before it. */
    for (int file = 1; file < arguments->num_trajectories; file++)
        if (access(arguments->trajectories[file], R_OK) != 0)
            return FAILURE("cannot read %s: %s", arguments->trajectories[file], strerror(errno));
    if (!open_file(inputs, 0, 0))
        return false;

    double *box = inputs->file_box;
    copy_box(inputs->model, box);
    double *positions = allocate_array(num_coordinates(inputs->model), sizeof *positions);
    bool ok = positions && read_first_frame(inputs, arguments->skip, positions);
    if (ok && (leyden_model_set_configuration(inputs->model, box[0] != 0 ? box : NULL, positions) ||
               leyden_model_set_origin(inputs->model, inputs->origin)))
        ok = FAILURE("%s, frame %d: %s", inputs_path_of_frame(inputs, inputs->frame), inputs->frame,
                     leyden_error_message());
    free(positions);
    return ok;
}

static bool replicate(input_files *inputs)
{
    const int *copies = inputs->arguments->copies;
    if (copies[0] == 1 && copies[1] == 1 && copies[2] == 1)
        return true;
    if (inputs->trajectory && leyden_model_is_periodic(inputs->model)) {
        inputs->previous = allocate_array(num_coordinates(inputs->model), sizeof(double));
        if (!inputs->previous)
            return false;
    }
    leyden_model *replica = NULL;
    if (!succeeded(leyden_model_replicate(inputs->model, copies, &replica)))
        return false;
    inputs->model = replica;
    return true;
}

static bool apply_setting(const parameter_setting *setting, const char *path, leyden_model *model)
{
    char known[256] = "none";
    size_t length = 0;
    const char *name = NULL;
    for (int i = 0; (name = leyden_model_parameter_name(model, i)); i++) {
        if (strncmp(name, setting->name, setting->name_length) == 0 && !name[setting->name_length])
            return succeeded(leyden_model_set_parameter(model, name, setting->value));
        if (length < sizeof known)
            length += snprintf(known + length, sizeof known - length, "%s%s", i ? ", " : "", name);
    }
    return FAILURE("--set: %s has no global parameter \"%.*s\"; it has %s%s", path,
                   setting->name_length, setting->name, known, length < sizeof known ? "" : "...");
}

bool inputs_open(const command_line *arguments, input_files *inputs)
{
    *inputs = (input_files){.arguments = arguments, .step = -1};
    if (!succeeded(leyden_model_read(arguments->system, &inputs->model)))
        return false;
    inputs->file_model = inputs->model;
    take_axes(inputs, arguments->state ? NULL : leyden_model_axes(inputs->model));
    if (arguments->tolerance > 0 &&
        !succeeded(leyden_model_set_tolerance(inputs->model, arguments->tolerance)))
        return false;
    if (arguments->state && !succeeded(leyden_model_read_state(inputs->model, arguments->state)))
        return false;
    if (arguments->has_boundary &&
        !succeeded(leyden_model_set_boundary(inputs->model, arguments->boundary)))
        return false;
    for (int i = 0; i < arguments->num_settings; i++)
        if (!apply_setting(&arguments->settings[i], arguments->system, inputs->model))
            return false;
    for (int i = 0; job_rank() == 0 && leyden_model_warning(inputs->model, i); i++)
        show_warning(leyden_model_warning(inputs->model, i), NULL);
    if (leyden_model_origin(inputs->model))
        memcpy(inputs->origin, leyden_model_origin(inputs->model), sizeof inputs->origin);
    if (arguments->num_trajectories > 0 && !open_trajectory(arguments, inputs))
        return false;
    if (!leyden_model_positions(inputs->model))
        return FAILURE("%s holds no positions: give --state or --trajectory", arguments->system);
    if (!replicate(inputs))
        return false;

    const size_t count = num_coordinates(inputs->model);
    inputs->positions = allocate_array(count, sizeof *inputs->positions);
    if (!inputs->positions)
        return false;
    memcpy(inputs->positions, leyden_model_positions(inputs->model), count * sizeof(double));
    copy_box(inputs->model, inputs->box);
    return true;
}

/* Moves each atom to the image nearest its place in the frame before. The replica's exclusions join
 * particular copies, so an atom that the file wraps around the small box would leave its own. */
static bool follow_atoms(input_files *inputs)
{
    const double *box = inputs->file_box;
    double reciprocal[3][3];
    double widths[3];
    reciprocal_vectors(box, reciprocal, widths);
    for (int atom = 0; atom < leyden_trajectory_num_atoms(inputs->trajectory); atom++) {
        double *r = inputs->positions + 3 * (size_t)atom;
        const double *before = inputs->previous + 3 * (size_t)atom;
        const double d[3] = {r[0] - before[0], r[1] - before[1], r[2] - before[2]};
        for (size_t i = 0; i < 3; i++) {
            const double *k = reciprocal[i];
            const double fraction = k[0] * d[0] + k[1] * d[1] + k[2] * d[2];
            if (fabs(fraction - round(fraction)) > 0.25)
                return FAILURE("%s, frame %d: atom %d has moved more than a quarter of the box, "
                               "too far for --replicate to follow: use frames closer in time",
                               inputs_path_of_frame(inputs, inputs->frame + 1), inputs->frame + 1,
                               atom);
            for (size_t axis = 0; axis < 3; axis++)
                r[axis] -= round(fraction) * box[3 * i + axis];
        }
    }
    return true;
}

static bool read_frame(input_files *inputs, int *found)
{
    const size_t length = 3 * (size_t)leyden_trajectory_num_atoms(inputs->trajectory);
    if (inputs->previous)
        memcpy(inputs->previous, inputs->positions, length * sizeof(double));
    return read_from_files(inputs, inputs->frame + 1, inputs->positions, found) &&
           (!*found || !inputs->previous || follow_atoms(inputs));
}

/* Fills the other copies from the first, in the order of leyden_model_replicate(). */
static void tile_frame(input_files *inputs)
{
    const int *copies = inputs->arguments->copies;
    const double *box = inputs->file_box;
    const size_t length = 3 * (size_t)leyden_trajectory_num_atoms(inputs->trajectory);
    for (int copy = 1; copy < copies[0] * copies[1] * copies[2]; copy++) {
        const int i = copy / (copies[1] * copies[2]);
        const int j = copy / copies[2] % copies[1];
        const int k = copy % copies[2];
        double *target = inputs->positions + (size_t)copy * length;
        for (int axis = 0; axis < 3; axis++) {
            const double shift = i * box[axis] + j * box[3 + axis] + k * box[6 + axis];
            for (size_t entry = (size_t)axis; entry < length; entry += 3)
                target[entry] = inputs->positions[entry] + shift;
        }
    }
    for (int vector = 0; vector < 3; vector++)
        for (int entry = 3 * vector; entry < 3 * vector + 3; entry++)
            inputs->box[entry] = box[entry] * copies[vector];
}

bool inputs_advance(input_files *inputs, bool *found)
{
    *found = false;
    if (!inputs->trajectory)
        return true;
    int here = 0;
    if (!all_ranks(read_frame(inputs, &here)))
        return false;

    /* A file that is still being written can end at another frame on each rank. */
    int ranks_with_frame = here;
    job_reduce(&ranks_with_frame, 1, MPI_INT, MPI_SUM);
    if (ranks_with_frame == 0)
        return true;
    if (ranks_with_frame < job_size())
        return FAILURE("the trajectory ends after frame %d on some ranks only", inputs->frame);
    tile_frame(inputs);
    take_frame_notes(inputs);
    inputs->frame++;
    *found = true;
    return true;
}

void inputs_close(input_files *inputs)
{
    free(inputs->positions);
    free(inputs->previous);
    leyden_trajectory_close(inputs->trajectory);
    if (inputs->model != inputs->file_model)
        leyden_model_destroy(inputs->model);
    leyden_model_destroy(inputs->file_model);
}
