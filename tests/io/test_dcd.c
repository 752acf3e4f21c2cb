/* Reading DCD trajectories, which the tests write byte by byte in each writer's dialect. */
#include "suite.h"
#include "support/allocation.h"
#include "support/assertions.h"
#include "support/fixture_file.h"

#include <stdbool.h>
#include <stdlib.h>

enum { NUM_FRAMES = 3, FEW_ATOMS = 5, MANY_ATOMS = 9001, CAPACITY = 1 << 19 };

typedef struct dialect {
    bool big_endian, wide_markers, has_cell;
    int charmm_version, flag; /* flag is a word of the header to set, if not 0 */
    int num_atoms;
    double cell[6]; /* a, gamma, b, beta, alpha, c */
} dialect;

static const dialect openmm = {
    .has_cell = true, .charmm_version = 24, .num_atoms = FEW_ATOMS, .cell = {30, 0, 25, 0, 0, 41}};

static struct {
    unsigned char bytes[CAPACITY];
    size_t size, frame_starts[NUM_FRAMES];
} file;

static void put(const dialect *writer, uint64_t value, int size)
{
    for (int i = 0; i < size; i++)
        file.bytes[file.size++] = value >> 8 * (writer->big_endian ? size - 1 - i : i) & 0xff;
}

static void put_marker(const dialect *writer, int size)
{
    put(writer, size, writer->wide_markers ? 8 : 4);
}

static void put_header(const dialect *writer)
{
    /* The frame count is wrong. X-PLOR's time step is a double, and fills word 10 too. */
    int words[20] = {
        1000, 200,
        50, [10] = writer->has_cell || !writer->charmm_version, [19] = writer->charmm_version};
    if (writer->flag)
        words[writer->flag] = 1;
    put_marker(writer, 84);
    for (int i = 0; i < 4; i++)
        put(writer, "CORD"[i], 1);
    for (int i = 0; i < 20; i++)
        put(writer, words[i], 4);
    put_marker(writer, 84);

    put_marker(writer, 4 + 4 * 80);
    put(writer, 4, 4);
    for (int i = 0; i < 4 * 80; i++)
        put(writer, '*', 1);
    put_marker(writer, 4 + 4 * 80);

    put_marker(writer, 4);
    put(writer, writer->num_atoms, 4);
    put_marker(writer, 4);
}

/* Angstroms, exact in a float. */
static float coordinate(int frame, int atom, int axis)
{
    return (float)(3 * atom + axis - 100 * frame) / 8;
}

static void put_frame(const dialect *writer, int frame)
{
    if (writer->has_cell) {
        put_marker(writer, 48);
        for (int i = 0; i < 6; i++) {
            uint64_t bits;
            memcpy(&bits, &writer->cell[i], sizeof bits);
            put(writer, bits, 8);
        }
        put_marker(writer, 48);
    }
    for (int axis = 0; axis < 3; axis++) {
        put_marker(writer, 4 * writer->num_atoms);
        for (int atom = 0; atom < writer->num_atoms; atom++) {
            const float value = coordinate(frame, atom, axis);
            uint32_t bits;
            memcpy(&bits, &value, sizeof bits);
            put(writer, bits, 4);
        }
        put_marker(writer, 4 * writer->num_atoms);
    }
}

static void compose(const dialect *writer)
{
    file.size = 0;
    put_header(writer);
    for (int frame = 0; frame < NUM_FRAMES; frame++) {
        file.frame_starts[frame] = file.size;
        put_frame(writer, frame);
    }
}

typedef struct outcome {
    leyden_status status;
    int num_atoms, num_frames, wrong_positions;
    bool warns;
    int64_t step;
    double box[9]; /* starts as -1, 0, 0, ... */
} outcome;

static outcome read_all(const void *bytes, size_t size)
{
    outcome result = {.box = {-1}};
    leyden_trajectory *trajectory;
    result.status = leyden_trajectory_open(write_fixture(bytes, size), &trajectory);
    result.num_atoms = leyden_trajectory_num_atoms(trajectory);
    double *positions = allocate_zeros(result.num_atoms, 3 * sizeof *positions);
    for (int found = 1; found && result.status == LEYDEN_SUCCESS; result.num_frames += found) {
        result.status = leyden_trajectory_read(trajectory, result.box, positions, &found);
        for (int i = 0; found && i < 3 * result.num_atoms; i++)
            result.wrong_positions +=
                positions[i] != coordinate(result.num_frames, i / 3, i % 3) / 10.0;
    }
    result.warns = leyden_trajectory_warning(trajectory) != NULL;
    result.step = leyden_trajectory_step(trajectory);
    free(positions);
    leyden_trajectory_close(trajectory);
    return result;
}

static outcome write_and_read(const dialect *writer)
{
    compose(writer);
    return read_all(file.bytes, file.size);
}

START_TEST(every_dialect_gives_the_same_frames)
{
    dialect writer = openmm;
    writer.num_atoms = MANY_ATOMS;
    writer.big_endian = _i % 2;
    writer.wide_markers = _i / 2 % 2;
    writer.has_cell = _i / 4 < 2;
    writer.charmm_version = (const int[]){24, 45, 24, 0}[_i / 4];
    compose(&writer);
    size_t gzipped_size;
    unsigned char *gzipped = gzip_bytes(file.bytes, file.size, &gzipped_size);
    const outcome results[2] = {read_all(file.bytes, file.size), read_all(gzipped, gzipped_size)};
    for (int i = 0; i < 2; i++) {
        assert_success(results[i].status);
        ck_assert_int_eq(results[i].num_atoms, MANY_ATOMS);
        ck_assert_int_eq(results[i].num_frames, NUM_FRAMES);
        ck_assert_int_eq(results[i].wrong_positions, 0);
        ck_assert(results[i].step == 300 && !results[i].warns);
        ck_assert_double_eq(results[i].box[0], writer.has_cell ? 3 : -1);
    }
    free(gzipped);
}
END_TEST

START_TEST(right_angles_give_exact_zeros)
{
    const double right_angles[] = {0, 90, cos(acos(0)), cosf(acosf(0))};
    const double expected[9] = {3, 0, 0, 0, 2.5, 0, 0, 0, 4.1};
    dialect writer = openmm;
    writer.cell[1] = writer.cell[3] = writer.cell[4] = right_angles[_i];
    const outcome result = write_and_read(&writer);
    for (int i = 0; i < 9; i++)
        ck_assert_double_eq(result.box[i], expected[i]);
}
END_TEST

static double dot(const double *left, const double *right)
{
    return left[0] * right[0] + left[1] * right[1] + left[2] * right[2];
}

static double angle_between(const double *left, const double *right, bool degrees)
{
    const double cosine = dot(left, right) / sqrt(dot(left, left) * dot(right, right));
    return degrees ? acos(cosine) * 180 / acos(-1) : cosine;
}

START_TEST(a_triclinic_box_comes_back_from_cosines_or_degrees)
{
    const double box[9] = {3, 0, 0, 0.7, 2.5, 0, -1.1, 0.4, 4};
    const double *a = box, *b = box + 3, *c = box + 6;
    const double cell[6] = {10 * sqrt(dot(a, a)),    angle_between(a, b, _i), 10 * sqrt(dot(b, b)),
                            angle_between(a, c, _i), angle_between(b, c, _i), 10 * sqrt(dot(c, c))};
    dialect writer = openmm;
    memcpy(writer.cell, cell, sizeof cell);
    const outcome result = write_and_read(&writer);
    for (int i = 0; i < 9; i++)
        assert_near(result.box[i], box[i], 1e-14);

    writer.charmm_version = 45;
    assert_status(write_and_read(&writer).status, LEYDEN_ERROR_UNSUPPORTED);
    assert_message_has("symmetric");
}
END_TEST

START_TEST(a_cell_of_zeros_is_no_box_and_an_impossible_one_is_an_error)
{
    dialect writer = openmm;
    memset(writer.cell, 0, sizeof writer.cell);
    const outcome result = write_and_read(&writer);
    ck_assert(result.num_frames == NUM_FRAMES && result.box[0] == -1);

    const double cells[][6] = {{30, 0, -1, 0, 0, 30},
                               {30, 1, 30, 0, 0, 30},
                               {30, 20, 30, 20, 90, 30},
                               {30, NAN, 30, 0, 0, 30},
                               {INFINITY, 0, 30, 0, 0, 30}};
    for (size_t i = 0; i < sizeof cells / sizeof *cells; i++) {
        memcpy(writer.cell, cells[i], sizeof writer.cell);
        assert_status(write_and_read(&writer).status, LEYDEN_ERROR_FILE);
        assert_message_has("make no box");
    }
}
END_TEST

START_TEST(a_cut_off_frame_keeps_those_before_it_and_warns)
{
    compose(&openmm);
    const size_t frame_size = file.frame_starts[1] - file.frame_starts[0];
    for (size_t size = 2; size < file.size; size++) {
        const outcome result = read_all(file.bytes, size);
        if (size < file.frame_starts[1] && size != file.frame_starts[0]) {
            assert_status(result.status, LEYDEN_ERROR_FILE);
            assert_message_has("truncated");
            continue;
        }
        assert_success(result.status);
        ck_assert_int_eq(result.num_frames, (size - file.frame_starts[0]) / frame_size);
        ck_assert_int_eq(result.warns, (size - file.frame_starts[0]) % frame_size != 0);
        ck_assert_int_eq(result.wrong_positions, 0);
    }
}
END_TEST

START_TEST(no_truncation_of_a_gzipped_file_passes_in_silence)
{
    compose(&openmm);
    size_t gzipped_size;
    unsigned char *gzipped = gzip_bytes(file.bytes, file.size, &gzipped_size);
    int most_frames = 0;
    for (size_t size = 0; size < gzipped_size; size++) {
        const outcome result = read_all(gzipped, size);
        assert_status(result.status, result.num_frames ? LEYDEN_SUCCESS : LEYDEN_ERROR_FILE);
        ck_assert(result.warns == (result.num_frames > 0) && result.wrong_positions == 0);
        ck_assert_int_ge(result.num_frames, most_frames);
        most_frames = result.num_frames;
    }
    ck_assert_int_eq(most_frames, NUM_FRAMES);
    free(gzipped);
}
END_TEST

START_TEST(a_damaged_frame_is_named_and_ends_the_reading)
{
    compose(&openmm);
    unsigned char *x_record = file.bytes + file.frame_starts[1] + 56;
    memset(x_record + 12, 0xff, 4);
    assert_status(read_all(file.bytes, file.size).status, LEYDEN_ERROR_FILE);
    assert_message_has("/fixture: frame 2: the position of atom 2 is not finite");

    x_record[0]++;
    leyden_trajectory *trajectory;
    double box[9], positions[3 * FEW_ATOMS];
    int found;
    assert_success(leyden_trajectory_open(write_fixture(file.bytes, file.size), &trajectory));
    assert_success(leyden_trajectory_read(trajectory, box, positions, &found));
    assert_status(leyden_trajectory_read(trajectory, box, positions, &found), LEYDEN_ERROR_FILE);
    assert_message_has("frame 2: the file is damaged");
    for (int again = 0; again < 100; again++)
        assert_status(leyden_trajectory_read(trajectory, box, positions, &found),
                      LEYDEN_ERROR_FILE);
    leyden_trajectory_close(trajectory);
}
END_TEST

START_TEST(other_kinds_of_file_are_refused_by_name)
{
    const int flags[] = {8, 11, 12};
    const char *names[] = {"fixed atoms", "fourth dimension", "charges"};
    dialect writer = openmm;
    for (int i = 0; i < 3; i++) {
        writer.flag = flags[i];
        assert_status(write_and_read(&writer).status, LEYDEN_ERROR_UNSUPPORTED);
        assert_message_has(names[i]);
    }
    writer = openmm;
    writer.num_atoms = 0;
    assert_status(write_and_read(&writer).status, LEYDEN_ERROR_FILE);
    assert_message_has("0 atoms");
    assert_status(read_all("\x54\0\0\0VELD", 8).status, LEYDEN_ERROR_FILE);
    assert_message_has("velocities");
    assert_status(read_all("<State></State>", 15).status, LEYDEN_ERROR_FILE);
    assert_message_has("not a DCD");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("dcd");
    TCase *tests = tcase_create("dcd");
    tcase_add_unchecked_fixture(tests, create_fixture_folder, remove_fixture_folder);
    tcase_add_loop_test(tests, every_dialect_gives_the_same_frames, 0, 16);
    tcase_add_loop_test(tests, right_angles_give_exact_zeros, 0, 4);
    tcase_add_loop_test(tests, a_triclinic_box_comes_back_from_cosines_or_degrees, 0, 2);
    tcase_add_test(tests, a_cell_of_zeros_is_no_box_and_an_impossible_one_is_an_error);
    tcase_add_test(tests, a_cut_off_frame_keeps_those_before_it_and_warns);
    tcase_add_test(tests, no_truncation_of_a_gzipped_file_passes_in_silence);
    tcase_add_test(tests, a_damaged_frame_is_named_and_ends_the_reading);
    tcase_add_test(tests, other_kinds_of_file_are_refused_by_name);
    suite_add_tcase(suite, tests);
    return suite;
}
