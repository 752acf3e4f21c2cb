/* A trajectory of any format: tells the format by the content, puts each frame's atoms in order,
 * and decides whether a failure is damage or only a last frame that was cut off. */
#include "io/atom_order.h"
#include "io/trajectory/formats.h"
#include "io/trajectory/frame_fit.h"
#include "model/model.h"
#include "status.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double nm_per_angstrom = 0.1;

typedef enum trajectory_format {
    FORMAT_DCD,
    FORMAT_XTC,
    FORMAT_DUMP,
    FORMAT_XYZ
} trajectory_format;

struct leyden_trajectory {
    input_file *file;
    trajectory_format format;
    dcd_reader *dcd;
    xtc_reader xtc;
    text_lines *lines; /* NULL in a binary file */
    lammps_dump dump;
    xyz_frame xyz;

    int num_atoms, num_positions; /* in the file, and for the caller */
    atom_order *order;
    frame_fit *fit; /* NULL without a model */

    /* All but DCD tell the number of atoms in the first frame, which so waits from the opening. */
    trajectory_frame frame;
    const int *places; /* of that frame's atoms; NULL if they are in order */
    bool frame_waits;

    /* Of the frames that the caller has had. */
    long long num_frames;
    bool has_origin, has_charges;
    double origin[3]; /* the model's, until a frame has one */
    double *charges;
    box_turn turn;
    int64_t step;

    bool has_ended;
    leyden_status failure;
    char message[MESSAGE_SIZE]; /* the failure's, or else a warning or nothing */
};

static const char *path_of(const leyden_trajectory *trajectory)
{
    return input_file_path(trajectory->file);
}

/* ---- The next frame, in each format ---- */

static leyden_status read_xyz(leyden_trajectory *trajectory, bool *found)
{
    const xyz_frame *xyz = &trajectory->xyz;
    TRY(xyz_read_frame(trajectory->lines, &trajectory->xyz, found));
    if (!*found)
        return LEYDEN_SUCCESS;
    trajectory_frame *frame = &trajectory->frame;
    *frame =
        (trajectory_frame){.num_atoms = xyz->num_atoms,
                           .positions = xyz->positions,
                           .ids = xyz->ids,
                           .types = xyz->types,
                           .species = (const char *)xyz->species,
                           .charges = xyz->charges,
                           .has_initial_charges = xyz->has_initial_charges,
                           .is_open = {!xyz->periodic[0], !xyz->periodic[1], !xyz->periodic[2]},
                           .turn = xyz->turn,
                           .has_box = xyz->has_lattice,
                           .has_origin = xyz->has_origin,
                           .step = xyz->step,
                           .count_line = xyz->line,
                           .first_atom_line = xyz->line + 2};
    for (size_t i = 0; i < 3 * (size_t)xyz->num_atoms; i++)
        xyz->positions[i] *= nm_per_angstrom;
    for (int i = 0; i < 9; i++)
        frame->box[i] = xyz->lattice[i] * nm_per_angstrom;
    for (int axis = 0; axis < 3; axis++)
        frame->origin[axis] = xyz->origin[axis] * nm_per_angstrom;
    return LEYDEN_SUCCESS;
}

static leyden_status read_frame(leyden_trajectory *trajectory, bool *found)
{
    input_file_start_frame(trajectory->file);
    if (trajectory->format == FORMAT_DCD)
        return dcd_read_frame(trajectory->dcd, &trajectory->frame, found);
    if (trajectory->format == FORMAT_XTC)
        return xtc_read_frame(&trajectory->xtc, &trajectory->frame, found);
    if (trajectory->format == FORMAT_XYZ)
        return read_xyz(trajectory, found);
    return dump_read_frame(&trajectory->dump, trajectory->lines, &trajectory->frame, found);
}

static bool ran_out(const leyden_trajectory *trajectory)
{
    if (trajectory->format == FORMAT_XTC)
        return trajectory->xtc.ran_out || input_file_is_cut_off(trajectory->file);
    return trajectory->format == FORMAT_DCD ? dcd_ran_out(trajectory->dcd)
                                            : text_lines_ran_out(trajectory->lines);
}

/* Puts the place of one of the frame's atoms, or for -1 that of the frame, before the message. */
static leyden_status blame(const leyden_trajectory *trajectory, int atom)
{
    const trajectory_frame *frame = &trajectory->frame;
    if (!trajectory->lines)
        return FAIL(LEYDEN_ERROR_FILE, "%s: frame %lld: %s", path_of(trajectory),
                    trajectory->num_frames + 1, leyden_error_message());
    return FAIL(LEYDEN_ERROR_FILE, "%s:%lld: %s", path_of(trajectory),
                atom < 0 ? frame->count_line : frame->first_atom_line + atom,
                leyden_error_message());
}

static leyden_status order_by_ids(leyden_trajectory *trajectory)
{
    const trajectory_frame *frame = &trajectory->frame;
    if (!trajectory->order)
        TRY(atom_order_create(frame->num_atoms, frame->ids, false, &trajectory->order));
    int culprit;
    if (atom_order_find(trajectory->order, frame->num_atoms, frame->ids, &trajectory->places,
                        &culprit) != LEYDEN_SUCCESS)
        return blame(trajectory, culprit);
    return LEYDEN_SUCCESS;
}

static leyden_status place_atoms(leyden_trajectory *trajectory)
{
    const trajectory_frame *frame = &trajectory->frame;
    trajectory->places = NULL;
    if (frame->num_atoms != trajectory->num_atoms)
        return FAIL(LEYDEN_ERROR_FILE,
                    "%s:%lld: frame %lld has %d atoms and the first has %d: the number of atoms "
                    "cannot change",
                    path_of(trajectory), frame->count_line, trajectory->num_frames + 1,
                    frame->num_atoms, trajectory->num_atoms);
    if (frame->charges && !trajectory->charges)
        TRY_RESIZE(trajectory->charges, trajectory->num_positions);
    if (frame->ids)
        TRY(order_by_ids(trajectory));
    if (!trajectory->fit)
        return LEYDEN_SUCCESS;
    int culprit;
    trajectory->places = frame_fit_places(trajectory->fit, trajectory->places);
    if (frame_fit_check(trajectory->fit, frame, trajectory->places, &culprit) != LEYDEN_SUCCESS)
        return blame(trajectory, culprit);
    return LEYDEN_SUCCESS;
}

/* Damage to a gzip stream often shows first as bad content, and is then the better cause. That
 * the stream is cut off further on is not. */
static leyden_status record_failure(leyden_trajectory *trajectory, leyden_status status)
{
    (void)snprintf(trajectory->message, MESSAGE_SIZE, "%s", leyden_error_message());
    trajectory->failure = input_file_explain(trajectory->file, status);
    if (input_file_is_cut_off(trajectory->file))
        trajectory->failure = FAIL(status, "%s", trajectory->message);
    (void)snprintf(trajectory->message, MESSAGE_SIZE, "%s", leyden_error_message());
    return trajectory->failure;
}

/* ---- Opening ---- */

static leyden_status choose_text_format(leyden_trajectory *trajectory)
{
    TRY(text_lines_attach(trajectory->file, &trajectory->lines));
    char *line;
    do
        TRY(text_lines_next_filled(trajectory->lines, &line));
    while (line && line[strspn(line, " \t")] == '#');
    if (!line)
        return FAIL(LEYDEN_ERROR_FILE, "%s: the file has no frames", path_of(trajectory));
    text_lines_repeat(trajectory->lines);

    const char *start = line + strspn(line, " \t");
    if (dump_line_is_item(start))
        trajectory->format = FORMAT_DUMP;
    else if (*start >= '0' && *start <= '9')
        trajectory->format = FORMAT_XYZ;
    else
        return FAIL_AT_LINE(trajectory->lines, LEYDEN_ERROR_FILE,
                            "the file is not a DCD trajectory, a LAMMPS dump, which starts with "
                            "ITEM:, XYZ, which starts with a number of atoms, or XTC");
    return LEYDEN_SUCCESS;
}

/* DCD starts with the length of a record, 84, in four or eight bytes. */
static leyden_status count_atoms(leyden_trajectory *trajectory)
{
    const unsigned char *bytes;
    size_t count;
    TRY(input_file_peek(trajectory->file, &bytes, &count));
    if (xtc_starts_with(bytes, count)) {
        trajectory->format = FORMAT_XTC;
        trajectory->xtc.file = trajectory->file;
        TRY(read_frame(trajectory, &trajectory->frame_waits));
        trajectory->num_atoms = trajectory->frame.num_atoms;
        return LEYDEN_SUCCESS;
    }
    if (memchr(bytes, 0, count < 8 ? count : 8))
        return dcd_open(trajectory->file, &trajectory->dcd, &trajectory->num_atoms);

    TRY(choose_text_format(trajectory));
    TRY(read_frame(trajectory, &trajectory->frame_waits));
    trajectory->num_atoms = trajectory->frame.num_atoms;
    if (ran_out(trajectory))
        (void)snprintf(trajectory->message, MESSAGE_SIZE,
                       "%s:%lld: the last line has no line ending, so its last number may be cut "
                       "off",
                       path_of(trajectory), text_lines_number(trajectory->lines));
    return LEYDEN_SUCCESS;
}

static leyden_status take_model(leyden_trajectory *trajectory, const leyden_model *model)
{
    const bool has_ids = model->file_ids && trajectory->frame.ids;
    TRY_FOR(frame_fit_create(model, trajectory->num_atoms, has_ids, &trajectory->fit), "%s",
            path_of(trajectory));
    memcpy(trajectory->origin, model->origin, sizeof trajectory->origin);
    if (model->file_ids && trajectory->lines &&
        (has_ids || trajectory->num_atoms == model->num_atoms))
        TRY(atom_order_create(model->num_atoms, model->file_ids, true, &trajectory->order));
    return LEYDEN_SUCCESS;
}

static leyden_status start_reading(leyden_trajectory *trajectory, const leyden_model *model)
{
    trajectory->step = -1;
    trajectory->dump.length_unit = model ? model->file_length_unit : nm_per_angstrom;
    TRY(count_atoms(trajectory));
    trajectory->num_positions = model ? model->num_atoms : trajectory->num_atoms;
    if (model)
        TRY(take_model(trajectory, model));
    return trajectory->frame_waits ? place_atoms(trajectory) : LEYDEN_SUCCESS;
}

static leyden_status open_trajectory(const char *path, const leyden_model *model,
                                     leyden_trajectory **trajectory)
{
    leyden_trajectory *opened = calloc(1, sizeof *opened);
    if (!opened)
        return FAIL(LEYDEN_ERROR_MEMORY, "%s: no memory to read it", path);
    leyden_status status = input_file_open(path, &opened->file);
    if (status == LEYDEN_SUCCESS)
        status = start_reading(opened, model);
    if (status == LEYDEN_SUCCESS) {
        *trajectory = opened;
        return status;
    }
    if (opened->file && opened->num_atoms == 0)
        status = record_failure(opened, status);
    leyden_trajectory_close(opened);
    return status;
}

leyden_status leyden_trajectory_open(const char *path, leyden_trajectory **trajectory)
{
    REQUIRE(trajectory);
    *trajectory = NULL;
    REQUIRE(path);
    return open_trajectory(path, NULL, trajectory);
}

leyden_status leyden_trajectory_open_for_model(const char *path, const leyden_model *model,
                                               leyden_trajectory **trajectory)
{
    REQUIRE(trajectory);
    *trajectory = NULL;
    REQUIRE(path);
    REQUIRE(model);
    return open_trajectory(path, model, trajectory);
}

void leyden_trajectory_close(leyden_trajectory *trajectory)
{
    if (!trajectory)
        return;
    free(trajectory->charges);
    frame_fit_destroy(trajectory->fit);
    atom_order_destroy(trajectory->order);
    xyz_release_frame(&trajectory->xyz);
    dump_release(&trajectory->dump);
    text_lines_close(trajectory->lines);
    xtc_release(&trajectory->xtc);
    dcd_close(trajectory->dcd);
    input_file_close(trajectory->file);
    free(trajectory);
}

/* ---- Reading ---- */

static void warn_of_cut(leyden_trajectory *trajectory, bool lacks_only_line_ending)
{
    char line[32] = "";
    if (trajectory->lines)
        (void)snprintf(line, sizeof line, ":%lld", text_lines_number(trajectory->lines));
    (void)snprintf(trajectory->message, MESSAGE_SIZE,
                   "%s%s: the file is cut off after frame %lld, and the rest is ignored%s",
                   path_of(trajectory), line, trajectory->num_frames,
                   lacks_only_line_ending
                       ? ": the last line has no line ending, so add one if it is whole"
                       : "");
}

/* A line without an ending may have lost digits and still be read, so its frame is not whole. */
static leyden_status fetch_frame(leyden_trajectory *trajectory)
{
    bool found;
    const leyden_status status = read_frame(trajectory, &found);
    const bool is_bad = status != LEYDEN_SUCCESS && status != LEYDEN_ERROR_MEMORY;
    const bool is_cut = (found || is_bad) && ran_out(trajectory);
    if (is_cut && trajectory->num_frames > 0)
        warn_of_cut(trajectory, found);
    else
        TRY(status);
    trajectory->has_ended = is_cut || !found;
    return trajectory->has_ended ? LEYDEN_SUCCESS : place_atoms(trajectory);
}

static void hand_over_frame(leyden_trajectory *trajectory, double *box, double *positions)
{
    const trajectory_frame *frame = &trajectory->frame;
    trajectory->has_origin = frame->has_origin;
    if (frame->has_origin)
        memcpy(trajectory->origin, frame->origin, sizeof frame->origin);
    trajectory->turn = frame->turn;
    trajectory->has_charges = frame->charges && !frame->has_initial_charges;
    for (int atom = 0; trajectory->has_charges && atom < trajectory->num_positions; atom++)
        trajectory->charges[atom] = NAN;
    if (trajectory->fit)
        frame_fit_fill(trajectory->fit, positions);
    for (size_t i = 0; i < (size_t)frame->num_atoms; i++) {
        const size_t atom = trajectory->places ? (size_t)trajectory->places[i] : i;
        memcpy(&positions[3 * atom], &frame->positions[3 * i], 3 * sizeof *positions);
        turn_position(&frame->turn, trajectory->origin, &positions[3 * atom]);
        if (trajectory->has_charges)
            trajectory->charges[atom] = frame->charges[i];
    }
    if (box && frame->has_box)
        memcpy(box, frame->box, sizeof frame->box);
    trajectory->step = frame->step;
    trajectory->num_frames++;
    trajectory->frame_waits = false;
}

leyden_status leyden_trajectory_read(leyden_trajectory *trajectory, double box[9],
                                     double *positions, int *found)
{
    REQUIRE(trajectory);
    REQUIRE(positions);
    REQUIRE(found);
    *found = 0;
    if (trajectory->failure != LEYDEN_SUCCESS)
        return FAIL(trajectory->failure, "%s", trajectory->message);
    if (!trajectory->frame_waits && !trajectory->has_ended) {
        const leyden_status status = fetch_frame(trajectory);
        if (status != LEYDEN_SUCCESS)
            return record_failure(trajectory, status);
    }
    if (!trajectory->has_ended) {
        hand_over_frame(trajectory, box, positions);
        *found = 1;
    }
    return LEYDEN_SUCCESS;
}

int leyden_trajectory_num_atoms(const leyden_trajectory *trajectory)
{
    return trajectory ? trajectory->num_positions : 0;
}

const double *leyden_trajectory_origin(const leyden_trajectory *trajectory)
{
    return trajectory && trajectory->has_origin ? trajectory->origin : NULL;
}

int64_t leyden_trajectory_step(const leyden_trajectory *trajectory)
{
    return trajectory ? trajectory->step : -1;
}

const double *leyden_trajectory_charges(const leyden_trajectory *trajectory)
{
    return trajectory && trajectory->has_charges ? trajectory->charges : NULL;
}

const double *leyden_trajectory_axes(const leyden_trajectory *trajectory)
{
    return trajectory && trajectory->turn.is_needed ? trajectory->turn.axes : NULL;
}

const char *leyden_trajectory_warning(const leyden_trajectory *trajectory)
{
    return trajectory && trajectory->has_ended && trajectory->message[0] ? trajectory->message
                                                                         : NULL;
}
