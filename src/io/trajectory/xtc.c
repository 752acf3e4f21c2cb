/* Reads XTC trajectories, as GROMACS, OpenMM and LAMMPS write them.
 *
 * A frame is a run of big-endian words: a header with the step and the box in nm, and then the
 * positions. Those of more than nine atoms are rounded to integers and packed into a stream of
 * bits. There, an atom is placed within the bounds of all, and a run of near ones may follow it,
 * each placed within a small cube around the one before. */
#include "io/trajectory/formats.h"
#include "model/model.h"
#include "status.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAGIC = 1995, MAGIC_OF_LARGE_FILES = 2023, WORD_SIZE = 4, CHUNK_SIZE = 16384 };
enum { MOST_UNPACKED_ATOMS = 9, FEWEST_CUBE_BITS = 9, MOST_CUBE_BITS = 72, RUN_BITS = 5 };

/* The three coordinates of a place are the digits of one number, unless a side is longer. */
enum { LONGEST_JOINED_SIDE = 0xffffff };

__extension__ typedef unsigned __int128 joined_number;

typedef struct {
    const unsigned char *bytes;
    uint64_t size, next; /* in bits; past the end, all bits are 0 */
} bit_stream;

typedef struct {
    double per_nm;
    int64_t lowest[3], sides[3];
    int cube_bits;
} packing;

bool xtc_starts_with(const unsigned char *bytes, size_t count)
{
    if (count < WORD_SIZE || bytes[0] != 0 || bytes[1] != 0)
        return false;
    const int magic = bytes[2] << 8 | bytes[3];
    return magic == MAGIC || magic == MAGIC_OF_LARGE_FILES;
}

static leyden_status damaged(const char *sign)
{
    return FAIL(LEYDEN_ERROR_FILE, "the file is damaged: %s", sign);
}

/* ---- Words ---- */

static leyden_status read_bytes(xtc_reader *xtc, unsigned char *bytes, size_t size)
{
    size_t count;
    const leyden_status status = input_file_read(xtc->file, bytes, size, &count);
    xtc->has_file_failed = status != LEYDEN_SUCCESS;
    TRY(status);
    xtc->ran_out = count < size;
    return xtc->ran_out ? FAIL(LEYDEN_ERROR_FILE, "the file is truncated") : LEYDEN_SUCCESS;
}

static leyden_status read_integers(xtc_reader *xtc, int count, int32_t *values)
{
    for (int i = 0; i < count; i++) {
        unsigned char b[WORD_SIZE];
        TRY(read_bytes(xtc, b, WORD_SIZE));
        values[i] = (int32_t)((uint32_t)b[0] << 24 | b[1] << 16 | b[2] << 8 | b[3]);
    }
    return LEYDEN_SUCCESS;
}

static leyden_status read_reals(xtc_reader *xtc, int count, double *values)
{
    for (int i = 0; i < count; i++) {
        int32_t word;
        float value;
        TRY(read_integers(xtc, 1, &word));
        memcpy(&value, &word, sizeof value);
        if (!isfinite(value))
            return damaged("a number is not finite");
        values[i] = value;
    }
    return LEYDEN_SUCCESS;
}

/* ---- The stream of bits ---- */

static uint64_t take_bits(bit_stream *stream, int count)
{
    uint64_t value = 0;
    for (int i = 0; i < count; i++, stream->next++) {
        const unsigned byte = stream->next < stream->size ? stream->bytes[stream->next / 8] : 0;
        value = value << 1 | (byte >> (7 - stream->next % 8) & 1);
    }
    return value;
}

static int length_in_bits(joined_number value)
{
    int length = 0;
    for (; value > 0; value >>= 1)
        length++;
    return length;
}

/* The number's lowest byte comes first, and z is its last digit. */
static void take_digits(bit_stream *stream, int num_bits, const int64_t bases[3], int64_t digits[3])
{
    joined_number number = 0;
    for (int done = 0; done < num_bits; done += 8)
        number |= (joined_number)take_bits(stream, num_bits - done < 8 ? num_bits - done : 8)
                  << done;
    for (int axis = 2; axis > 0; axis--) {
        digits[axis] = (int64_t)(number % (uint64_t)bases[axis]);
        number /= (uint64_t)bases[axis];
    }
    digits[0] = (int64_t)number;
}

/* Counts from the lowest corner of the bounds. */
static void take_far_place(bit_stream *stream, const int64_t sides[3], int64_t place[3])
{
    if ((sides[0] | sides[1] | sides[2]) <= LONGEST_JOINED_SIDE) {
        const joined_number volume = (joined_number)sides[0] * sides[1] * sides[2];
        take_digits(stream, length_in_bits(volume), sides, place);
        return;
    }
    for (int axis = 0; axis < 3; axis++)
        place[axis] = (int64_t)take_bits(stream, length_in_bits(sides[axis]));
}

/* The side of the largest cube whose points have numbers of so many bits. The format defines three
 * of them as less. */
static int64_t side_of_cube(int num_bits)
{
    if (num_bits == 37)
        return 5060;
    return (int64_t)ldexp(cbrt(1 << num_bits % 3), num_bits / 3) -
           (num_bits == 57 || num_bits == 69);
}

static void move_to_near_place(bit_stream *stream, int cube_bits, int64_t place[3])
{
    const int64_t side = side_of_cube(cube_bits);
    int64_t digits[3];
    take_digits(stream, cube_bits, (int64_t[]){side, side, side}, digits);
    for (int axis = 0; axis < 3; axis++)
        place[axis] += digits[axis] - side / 2;
}

static leyden_status put_atom(const packing *how, const int64_t place[3], double *position)
{
    for (int axis = 0; axis < 3; axis++) {
        if (place[axis] < 0 || place[axis] >= how->sides[axis])
            return damaged("an atom lies outside the frame's own bounds");
        position[axis] = (double)(how->lowest[axis] + place[axis]) / how->per_nm;
    }
    return LEYDEN_SUCCESS;
}

static leyden_status unpack(const packing *how, bit_stream *stream, size_t num_atoms,
                            double *positions)
{
    size_t run = 0;
    int cube_bits = how->cube_bits;
    for (size_t atom = 0; atom < num_atoms; atom += 1 + run) {
        int64_t place[3];
        take_far_place(stream, how->sides, place);
        /* A flag announces a new length of the runs, and how the cube changes after this one. */
        int change = 0;
        if (take_bits(stream, 1)) {
            const int code = (int)take_bits(stream, RUN_BITS);
            run = (size_t)code / 3;
            change = code % 3 - 1;
        }
        if (atom + run >= num_atoms ||
            (run > 0 && (cube_bits < FEWEST_CUBE_BITS || cube_bits > MOST_CUBE_BITS)))
            return damaged("a run of atoms does not fit");
        /* A run's first atom comes before the far one, so that water is packed as H, O, H. */
        TRY(put_atom(how, place, positions + 3 * (atom + (run > 0))));
        for (size_t i = 0; i < run; i++) {
            move_to_near_place(stream, cube_bits, place);
            TRY(put_atom(how, place, positions + 3 * (atom + (i > 0 ? i + 1 : 0))));
        }
        cube_bits += change;
    }
    return (stream->next + 7) / 8 == stream->size / 8
               ? LEYDEN_SUCCESS
               : damaged("the positions do not have their stated length");
}

/* ---- Frames ---- */

static leyden_status read_packing(xtc_reader *xtc, packing *how)
{
    int32_t words[7]; /* the lowest corner, the highest, and the cube's bits */
    TRY(read_reals(xtc, 1, &how->per_nm));
    TRY(read_integers(xtc, 7, words));
    bool is_possible = how->per_nm > 0 && words[6] >= 0 && words[6] <= 2 * MOST_CUBE_BITS;
    for (int axis = 0; axis < 3; axis++) {
        how->lowest[axis] = words[axis];
        how->sides[axis] = (int64_t)words[3 + axis] - words[axis] + 1;
        is_possible &= how->sides[axis] > 0;
    }
    how->cube_bits = words[6];
    return is_possible ? LEYDEN_SUCCESS : damaged("its precision or its bounds are impossible");
}

/* The buffer grows with the bytes that come, so a damaged count claims no memory. */
static leyden_status read_stream(xtc_reader *xtc, int num_length_words, bit_stream *stream)
{
    int32_t words[2] = {0};
    TRY(read_integers(xtc, num_length_words, words + 2 - num_length_words));
    const uint64_t size = (uint64_t)(uint32_t)words[0] << 32 | (uint32_t)words[1];
    /* An atom takes from 2 to 102 bits. */
    if (size < (uint64_t)xtc->num_atoms / 4 || size > 13 * (uint64_t)xtc->num_atoms)
        return damaged("the positions' length does not fit the number of atoms");
    const size_t padded = (size + WORD_SIZE - 1) / WORD_SIZE * WORD_SIZE;
    for (size_t done = 0; done < padded; done += CHUNK_SIZE) {
        const size_t count = padded - done < CHUNK_SIZE ? padded - done : CHUNK_SIZE;
        if (done + count > xtc->capacity) {
            TRY_RESIZE(xtc->bytes, 2 * (done + count));
            xtc->capacity = 2 * (done + count);
        }
        TRY(read_bytes(xtc, xtc->bytes + done, count));
        input_file_count_entries(xtc->file, (int)count / WORD_SIZE);
    }
    *stream = (bit_stream){xtc->bytes, 8 * size, 0};
    return LEYDEN_SUCCESS;
}

static leyden_status read_positions(xtc_reader *xtc, bool is_large)
{
    const bool is_packed = xtc->num_atoms > MOST_UNPACKED_ATOMS;
    packing how = {0};
    bit_stream stream = {0};
    if (is_packed) {
        TRY(read_packing(xtc, &how));
        TRY(read_stream(xtc, is_large ? 2 : 1, &stream));
    }
    if (!xtc->positions)
        TRY_RESIZE(xtc->positions, 3 * (size_t)xtc->num_atoms);
    return is_packed ? unpack(&how, &stream, (size_t)xtc->num_atoms, xtc->positions)
                     : read_reals(xtc, 3 * xtc->num_atoms, xtc->positions);
}

/* @param magic  its first byte has been read */
static leyden_status read_contents(xtc_reader *xtc, unsigned char magic[WORD_SIZE],
                                   trajectory_frame *frame)
{
    TRY(read_bytes(xtc, magic + 1, WORD_SIZE - 1));
    if (!xtc_starts_with(magic, WORD_SIZE))
        return damaged("the frame does not start as XTC does");
    int32_t words[3], again; /* the number of atoms, the step, and the time as a float */
    TRY(read_integers(xtc, 3, words));
    *frame = (trajectory_frame){.num_atoms = words[0], .step = words[1] < 0 ? -1 : words[1]};
    TRY(read_reals(xtc, 9, frame->box));
    TRY(read_integers(xtc, 1, &again));
    if (again != words[0] || again < 1 || again > MAX_ATOMS)
        return damaged("its number of atoms is impossible");
    if (xtc->num_atoms > 0 && again != xtc->num_atoms)
        return FAIL(LEYDEN_ERROR_FILE,
                    "it has %d atoms and the first has %d: the number of atoms cannot change",
                    again, xtc->num_atoms);
    xtc->num_atoms = again;
    for (int i = 0; i < 9; i++)
        frame->has_box |= frame->box[i] != 0;
    if (frame->has_box)
        TRY(turn_box(frame->box, &frame->turn));
    TRY(read_positions(xtc, magic[3] == (MAGIC_OF_LARGE_FILES & 0xff)));
    frame->positions = xtc->positions;
    return LEYDEN_SUCCESS;
}

leyden_status xtc_read_frame(xtc_reader *xtc, trajectory_frame *frame, bool *found)
{
    *found = false;
    unsigned char magic[WORD_SIZE];
    size_t count;
    TRY(input_file_read(xtc->file, magic, 1, &count));
    if (count == 0)
        return LEYDEN_SUCCESS;
    xtc->frame++;
    const leyden_status status = read_contents(xtc, magic, frame);
    *found = status == LEYDEN_SUCCESS;
    if (*found || xtc->has_file_failed)
        return status;
    return FAIL(status, "%s: frame %lld: %s", input_file_path(xtc->file), xtc->frame,
                leyden_error_message());
}

void xtc_release(xtc_reader *xtc)
{
    free(xtc->positions);
    free(xtc->bytes);
}
