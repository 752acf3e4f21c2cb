/* Reads DCD trajectories, as CHARMM, X-PLOR, NAMD, OpenMM and LAMMPS write them.
 *
 * The file is a run of Fortran records, each with its length before and after it: a header, a
 * title and the atom count; then for each frame an optional unit cell and all x, all y and all z
 * as floats in angstroms. Writers that are killed leave a stale frame count, so it is not read. */
#include "io/trajectory/formats.h"
#include "model/model.h"
#include "status.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WORD_SIZE = 4, HEADER_SIZE = 84, CELL_SIZE = 48, CHUNK_WORDS = 4096 };

/* Words of the header, counted from the one after "CORD". */
enum {
    HEADER_FIRST_STEP = 1,
    HEADER_STEP_INTERVAL = 2,
    HEADER_FIXED_ATOMS = 8,
    HEADER_HAS_CELL = 10,
    HEADER_FOURTH_DIMENSION = 11,
    HEADER_HAS_CHARGES = 12,
    HEADER_CHARMM_VERSION = 19
};

/* Other programs all claim to be this CHARMM. Later ones store the cell as a symmetric matrix. */
enum { IMITATED_CHARMM_VERSION = 24 };

static const double angstroms_per_nm = 10;
static const double radians_per_degree = 3.14159265358979323846 / 180;

/* A cosine below this is a right angle that went through single precision. */
static const double right_angle_cosine = 1e-7;

struct dcd_reader {
    input_file *file;
    bool big_endian, has_cell, cell_is_matrix;
    size_t marker_size; /* of a record's length: 4 or 8 bytes */
    int num_atoms;
    long long frame;                   /* the one being read, from 1; 0 in the header */
    int64_t first_step, step_interval; /* the latter is 0 if the header has none */
    bool ran_out;
    double *positions;
    size_t capacity; /* in atoms */
};

/* Puts the path and the place in the file before the message. */
static leyden_status locate(const dcd_reader *dcd, leyden_status status)
{
    if (dcd->frame == 0)
        return FAIL(status, "%s: %s", input_file_path(dcd->file), leyden_error_message());
    return FAIL(status, "%s: frame %lld: %s", input_file_path(dcd->file), dcd->frame,
                leyden_error_message());
}

static uint64_t decode(const dcd_reader *dcd, const unsigned char *bytes, size_t size)
{
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value |= (uint64_t)bytes[dcd->big_endian ? size - 1 - i : i] << (8 * i);
    return value;
}

static leyden_status read_bytes(dcd_reader *dcd, unsigned char *bytes, size_t size)
{
    size_t count;
    TRY(input_file_read(dcd->file, bytes, size, &count));
    dcd->ran_out = count < size;
    if (dcd->ran_out)
        return locate(dcd, FAIL(LEYDEN_ERROR_FILE, "the file is truncated"));
    return LEYDEN_SUCCESS;
}

static leyden_status check_marker(const dcd_reader *dcd, const unsigned char *marker, uint64_t size)
{
    const uint64_t found = decode(dcd, marker, dcd->marker_size);
    if (found != size)
        return locate(dcd, FAIL(LEYDEN_ERROR_FILE,
                                "the file is damaged: a record of %llu bytes is marked as %llu",
                                (unsigned long long)size, (unsigned long long)found));
    return LEYDEN_SUCCESS;
}

static leyden_status read_marker(dcd_reader *dcd, uint64_t size)
{
    unsigned char marker[8];
    TRY(read_bytes(dcd, marker, dcd->marker_size));
    return check_marker(dcd, marker, size);
}

/* ---- The header ---- */

/* The first marker, which is 84, tells the byte order and the size of all markers. */
static leyden_status read_signature(dcd_reader *dcd)
{
    unsigned char bytes[12];
    TRY(read_bytes(dcd, bytes, 8));
    dcd->big_endian = bytes[0] == 0;
    dcd->marker_size = decode(dcd, bytes, 8) == HEADER_SIZE ? 8 : 4;
    if (dcd->marker_size == 8)
        TRY(read_bytes(dcd, bytes + 8, WORD_SIZE));
    const unsigned char *kind = bytes + dcd->marker_size;
    if (memcmp(kind, "VELD", WORD_SIZE) == 0)
        return locate(dcd, FAIL(LEYDEN_ERROR_FILE, "the file holds velocities, not positions"));
    if (decode(dcd, bytes, dcd->marker_size) != HEADER_SIZE || memcmp(kind, "CORD", WORD_SIZE) != 0)
        return locate(
            dcd, FAIL(LEYDEN_ERROR_FILE,
                      "the file is not a DCD trajectory or XTC, and not text in ASCII or UTF-8"));
    return LEYDEN_SUCCESS;
}

static leyden_status read_flags(dcd_reader *dcd)
{
    unsigned char bytes[HEADER_SIZE - WORD_SIZE];
    TRY(read_bytes(dcd, bytes, sizeof bytes));
    TRY(read_marker(dcd, HEADER_SIZE));
    uint64_t words[sizeof bytes / WORD_SIZE];
    for (size_t i = 0; i < sizeof bytes / WORD_SIZE; i++)
        words[i] = decode(dcd, bytes + i * WORD_SIZE, WORD_SIZE);

    if (words[HEADER_FIRST_STEP] <= INT32_MAX && words[HEADER_STEP_INTERVAL] <= INT32_MAX) {
        dcd->first_step = (int64_t)words[HEADER_FIRST_STEP];
        dcd->step_interval = (int64_t)words[HEADER_STEP_INTERVAL];
    }

    /* X-PLOR has version 0 and none of CHARMM's flags; its time step overlaps the first. */
    const bool has_flags = words[HEADER_CHARMM_VERSION] != 0;
    dcd->has_cell = has_flags && words[HEADER_HAS_CELL];
    dcd->cell_is_matrix = words[HEADER_CHARMM_VERSION] > IMITATED_CHARMM_VERSION;
    const char *feature = NULL;
    if (words[HEADER_FIXED_ATOMS])
        feature = "fixed atoms";
    else if (has_flags && words[HEADER_FOURTH_DIMENSION])
        feature = "a fourth dimension";
    else if (has_flags && words[HEADER_HAS_CHARGES])
        feature = "fluctuating charges";
    if (feature)
        return locate(
            dcd, FAIL(LEYDEN_ERROR_UNSUPPORTED, "leyden does not read DCD files with %s", feature));
    return LEYDEN_SUCCESS;
}

static leyden_status skip_title(dcd_reader *dcd)
{
    unsigned char bytes[256];
    TRY(read_bytes(dcd, bytes, dcd->marker_size));
    const uint64_t size = decode(dcd, bytes, dcd->marker_size);
    for (uint64_t left = size; left > 0;) {
        const size_t count = left < sizeof bytes ? left : sizeof bytes;
        TRY(read_bytes(dcd, bytes, count));
        left -= count;
    }
    return read_marker(dcd, size);
}

static leyden_status read_header(dcd_reader *dcd)
{
    TRY(read_signature(dcd));
    TRY(read_flags(dcd));
    TRY(skip_title(dcd));

    unsigned char bytes[WORD_SIZE];
    TRY(read_marker(dcd, WORD_SIZE));
    TRY(read_bytes(dcd, bytes, WORD_SIZE));
    TRY(read_marker(dcd, WORD_SIZE));
    const uint64_t count = decode(dcd, bytes, WORD_SIZE);
    if (count < 1 || count > MAX_ATOMS)
        return locate(dcd, FAIL(LEYDEN_ERROR_FILE,
                                "the header claims %llu atoms, and may have from 1 to %d",
                                (unsigned long long)count, MAX_ATOMS));
    dcd->num_atoms = (int)count;
    return LEYDEN_SUCCESS;
}

/* ---- The unit cell: a, gamma, b, beta, alpha, c ---- */

/* Gives the cosines of gamma, beta and alpha, which writers store as such or as degrees. */
static void find_cosines(const double cell[6], double cosines[3])
{
    const double angles[3] = {cell[1], cell[3], cell[4]};
    const bool degrees = fabs(angles[0]) > 1 || fabs(angles[1]) > 1 || fabs(angles[2]) > 1;
    for (int i = 0; i < 3; i++) {
        const double cosine = degrees ? sin((90 - angles[i]) * radians_per_degree) : angles[i];
        cosines[i] = fabs(cosine) < right_angle_cosine ? 0 : cosine;
    }
}

/* Writers that have no box store lengths of zero. */
static leyden_status box_from_cell(const dcd_reader *dcd, const double cell[6], double box[9],
                                   bool *has_box)
{
    const double a = cell[0] / angstroms_per_nm;
    const double b = cell[2] / angstroms_per_nm;
    const double c = cell[5] / angstroms_per_nm;
    *has_box = a != 0 || b != 0 || c != 0;
    if (!*has_box)
        return LEYDEN_SUCCESS;

    double cosines[3];
    find_cosines(cell, cosines);
    const double cos_gamma = cosines[0], cos_beta = cosines[1], cos_alpha = cosines[2];
    if (dcd->cell_is_matrix && (cos_gamma != 0 || cos_beta != 0 || cos_alpha != 0))
        return FAIL(LEYDEN_ERROR_UNSUPPORTED,
                    "the triclinic cell is in CHARMM's symmetric orientation, and leyden needs a "
                    "along x and b in the xy plane");

    const double sin_gamma = sqrt(1 - cos_gamma * cos_gamma);
    const double y = (cos_alpha - cos_beta * cos_gamma) / sin_gamma;
    const double z = sqrt(1 - cos_beta * cos_beta - y * y);
    if (!(a > 0 && b > 0 && c > 0 && z > 0 && isfinite(a + b + c)))
        return FAIL(LEYDEN_ERROR_FILE,
                    "lengths of %g, %g and %g angstroms and angles of %g, %g and %g make no box",
                    cell[0], cell[2], cell[5], cell[4], cell[3], cell[1]);
    const double vectors[3][3] = {
        {a, 0, 0}, {b * cos_gamma, b * sin_gamma, 0}, {c * cos_beta, c * y, c * z}};
    memcpy(box, vectors, sizeof vectors);
    return LEYDEN_SUCCESS;
}

/* ---- Frames. These two start after their record's first marker. ---- */

static leyden_status read_cell(dcd_reader *dcd, double box[9], bool *has_box)
{
    unsigned char bytes[CELL_SIZE];
    TRY(read_bytes(dcd, bytes, CELL_SIZE));
    TRY(read_marker(dcd, CELL_SIZE));
    double cell[6];
    for (size_t i = 0; i < 6; i++) {
        const uint64_t bits = decode(dcd, bytes + i * sizeof bits, sizeof bits);
        memcpy(&cell[i], &bits, sizeof bits);
    }
    const leyden_status status = box_from_cell(dcd, cell, box, has_box);
    return status == LEYDEN_SUCCESS ? status : locate(dcd, status);
}

/* The array grows with the bytes that come, so a damaged count claims no memory. */
static leyden_status make_room(dcd_reader *dcd)
{
    const size_t doubled = 2 * dcd->capacity + CHUNK_WORDS, num_atoms = dcd->num_atoms;
    const size_t capacity = doubled < num_atoms ? doubled : num_atoms;
    double *positions = realloc(dcd->positions, capacity * 3 * sizeof *positions);
    if (!positions)
        return locate(dcd, FAIL(LEYDEN_ERROR_MEMORY, "no memory for %d atoms", dcd->num_atoms));
    dcd->positions = positions;
    dcd->capacity = capacity;
    return LEYDEN_SUCCESS;
}

static leyden_status read_axis(dcd_reader *dcd, int axis)
{
    const size_t num_atoms = dcd->num_atoms;
    unsigned char bytes[CHUNK_WORDS * WORD_SIZE];
    for (size_t start = 0; start < num_atoms; start += CHUNK_WORDS) {
        const size_t count = num_atoms - start < CHUNK_WORDS ? num_atoms - start : CHUNK_WORDS;
        TRY(read_bytes(dcd, bytes, count * WORD_SIZE));
        if (start + count > dcd->capacity)
            TRY(make_room(dcd));
        if (axis == 0)
            input_file_count_entries(dcd->file, (int)count);
        for (size_t i = 0; i < count; i++) {
            const uint32_t bits = (uint32_t)decode(dcd, bytes + i * WORD_SIZE, WORD_SIZE);
            float value;
            memcpy(&value, &bits, sizeof value);
            if (!isfinite(value))
                return locate(dcd, FAIL(LEYDEN_ERROR_FILE, "the position of atom %zu is not finite",
                                        start + i));
            dcd->positions[3 * (start + i) + axis] = value / angstroms_per_nm;
        }
    }
    return read_marker(dcd, num_atoms * WORD_SIZE);
}

leyden_status dcd_read_frame(dcd_reader *dcd, trajectory_frame *frame, bool *found)
{
    *found = false;
    unsigned char marker[8];
    size_t count;
    TRY(input_file_read(dcd->file, marker, 1, &count));
    if (count == 0)
        return LEYDEN_SUCCESS;
    const int64_t step = dcd->first_step + dcd->frame++ * dcd->step_interval;

    const uint64_t axis_size = (uint64_t)dcd->num_atoms * WORD_SIZE;
    TRY(read_bytes(dcd, marker + 1, dcd->marker_size - 1));
    TRY(check_marker(dcd, marker, dcd->has_cell ? CELL_SIZE : axis_size));

    *frame =
        (trajectory_frame){.num_atoms = dcd->num_atoms, .step = dcd->step_interval > 0 ? step : -1};
    if (dcd->has_cell)
        TRY(read_cell(dcd, frame->box, &frame->has_box));
    for (int axis = 0; axis < 3; axis++) {
        if (axis > 0 || dcd->has_cell)
            TRY(read_marker(dcd, axis_size));
        TRY(read_axis(dcd, axis));
    }
    frame->positions = dcd->positions;
    *found = true;
    return LEYDEN_SUCCESS;
}

leyden_status dcd_open(input_file *file, dcd_reader **dcd, int *num_atoms)
{
    *dcd = calloc(1, sizeof **dcd);
    if (!*dcd)
        return FAIL(LEYDEN_ERROR_MEMORY, "%s: no memory to read it", input_file_path(file));
    (*dcd)->file = file;
    TRY(read_header(*dcd));
    *num_atoms = (*dcd)->num_atoms;
    return LEYDEN_SUCCESS;
}

bool dcd_ran_out(const dcd_reader *dcd)
{
    return dcd->ran_out || input_file_is_cut_off(dcd->file);
}

void dcd_close(dcd_reader *dcd)
{
    if (!dcd)
        return;
    free(dcd->positions);
    free(dcd);
}
