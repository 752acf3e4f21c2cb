/* Reading LAMMPS dumps and XYZ, which the tests write from frames that they know. */
#include "io/trajectory/formats.h"
#include "model/model.h"
#include "suite.h"
#include "support/allocation.h"
#include "support/assertions.h"
#include "support/fixture_file.h"
#include "support/random.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { NUM_FRAMES = 3, FEW_ATOMS = 3, MANY_ATOMS = 1500, CAPACITY = 1 << 20 };
enum { WRAPPED, UNWRAPPED, SCALED, SCALED_UNWRAPPED, EXTENDED_XYZ, NUM_STYLES };

/* In angstroms. */
typedef struct known_frame {
    double box[9], origin[3], positions[3 * MANY_ATOMS];
} known_frame;

static struct {
    char text[CAPACITY];
    size_t size, frame_ends[NUM_FRAMES];
    int num_atoms;
    known_frame frames[NUM_FRAMES];
} file;

static void __attribute__((format(printf, 1, 2))) put(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    file.size += vsnprintf(file.text + file.size, CAPACITY - file.size, format, arguments);
    va_end(arguments);
}

static int64_t step_of(int frame)
{
    return frame * INT64_C(3000000000);
}

static long long id_of(int atom)
{
    return 5 + atom + atom / 2 * 1000000000LL;
}

static void draw_box(random_stream *stream, bool is_tilted, known_frame *frame)
{
    for (int i = 0; i < 9; i++) {
        frame->box[i] = i % 4 == 0 ? random_between(stream, 20, 40) : 0;
        if (is_tilted && i % 3 < i / 3)
            frame->box[i] = random_between(stream, -10, 10);
    }
    for (int axis = 0; axis < 3; axis++)
        frame->origin[axis] = random_between(stream, -50, 50);
}

/* The bounds are found from the box's eight corners. */
static void put_dump_header(int index, int style, bool is_tilted)
{
    const known_frame *frame = &file.frames[index];
    put("%sITEM: TIME\n%g\nITEM: TIMESTEP\n%lld\n", index == 0 ? "ITEM: UNITS\nreal\n" : "",
        0.5 * index, (long long)step_of(index));
    put("ITEM: NUMBER OF ATOMS\n%d\n", file.num_atoms);
    put("ITEM: BOX BOUNDS %spp pp ff\n", is_tilted ? "xy xz yz " : "");
    for (int axis = 0; axis < 3; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (int corner = 0; corner < 8; corner++) {
            double value = frame->origin[axis];
            for (int vector = 0; vector < 3; vector++)
                value += (corner >> vector & 1) * frame->box[3 * vector + axis];
            low = fmin(low, value);
            high = fmax(high, value);
        }
        put("%.17g %.17g", low, high);
        if (is_tilted)
            put(" %.17g", frame->box[(const int[]){3, 6, 7}[axis]]);
        put("\n");
    }
    const char *suffix = (const char *[]){"", "u", "s", "su"}[style];
    put("ITEM: ATOMS element iz ix iy id z%s x%s y%s\n", suffix, suffix, suffix);
}

static void put_xyz_header(int index)
{
    const known_frame *frame = &file.frames[index];
    put("%d\nnote=\"no \\\" Lattice=1\" Lattice=\"", file.num_atoms);
    for (int i = 0; i < 9; i++)
        put("%.17g ", frame->box[i]);
    put("\" Properties=species:S:1:spin:I:3:id:I:1:pos:R:3 flag step=%lld",
        (long long)step_of(index));
    put(" Origin = [%.17g, %.17g, %.17g]\n", frame->origin[0], frame->origin[1], frame->origin[2]);
}

static void put_atom(random_stream *stream, int style, int atom, known_frame *frame)
{
    double fractions[3], values[3], *position = &frame->positions[3 * (size_t)atom];
    int images[3];
    for (int vector = 0; vector < 3; vector++) {
        fractions[vector] = random_between(stream, 0, 1);
        images[vector] = random_index(stream, 5) - 2;
    }
    for (int axis = 0; axis < 3; axis++) {
        double wrapped = frame->origin[axis], shift = 0;
        for (int vector = 0; vector < 3; vector++) {
            wrapped += fractions[vector] * frame->box[3 * vector + axis];
            shift += images[vector] * frame->box[3 * vector + axis];
        }
        position[axis] = wrapped + shift;
        values[axis] = (const double[]){wrapped, position[axis], fractions[axis],
                                        fractions[axis] + images[axis], position[axis]}[style];
    }
    put("Au %d %d %d %lld", images[2], images[0], images[1], id_of(atom));
    for (int i = 0; i < 3; i++)
        put(" %.17g", values[style == EXTENDED_XYZ ? i : (i + 2) % 3]);
    put("\n");
}

static void compose(uint64_t seed, int num_atoms, int style, bool is_tilted)
{
    random_stream stream = {seed};
    file.size = 0;
    file.num_atoms = num_atoms;
    for (int index = 0; index < NUM_FRAMES; index++) {
        draw_box(&stream, is_tilted, &file.frames[index]);
        if (style == EXTENDED_XYZ)
            put_xyz_header(index);
        else
            put_dump_header(index, style, is_tilted);
        int *order = random_permutation(&stream, num_atoms);
        for (int i = 0; i < num_atoms; i++)
            put_atom(&stream, style, order[i], &file.frames[index]);
        free(order);
        file.frame_ends[index] = file.size;
    }
}

static bool is_in_nm(const double *values, const double *angstroms, int count)
{
    bool agrees = values != NULL;
    for (int i = 0; agrees && i < count; i++)
        agrees = fabs(values[i] - angstroms[i] / 10) < 1e-12;
    return agrees;
}

typedef struct outcome {
    leyden_status status;
    int num_frames, wrong_frames;
    bool warns;
} outcome;

static outcome read_all(const void *bytes, size_t size)
{
    leyden_trajectory *trajectory;
    outcome result = {.status = leyden_trajectory_open(write_fixture(bytes, size), &trajectory)};
    double box[9];
    double *positions = allocate_zeros(leyden_trajectory_num_atoms(trajectory) + file.num_atoms,
                                       3 * sizeof *positions);
    for (int found = 1; found && result.status == LEYDEN_SUCCESS; result.num_frames += found) {
        memset(box, 0, sizeof box);
        result.status = leyden_trajectory_read(trajectory, box, positions, &found);
        const known_frame *frame = &file.frames[result.num_frames % NUM_FRAMES];
        result.wrong_frames +=
            found && !(is_in_nm(positions, frame->positions, 3 * file.num_atoms) &&
                       is_in_nm(box, frame->box, 9) &&
                       is_in_nm(leyden_trajectory_origin(trajectory), frame->origin, 3) &&
                       leyden_trajectory_step(trajectory) == step_of(result.num_frames));
    }
    result.warns = leyden_trajectory_warning(trajectory) != NULL;
    free(positions);
    leyden_trajectory_close(trajectory);
    return result;
}

static void assert_all_frames(const void *bytes, size_t size)
{
    const outcome result = read_all(bytes, size);
    assert_success(result.status);
    ck_assert_int_eq(result.num_frames, NUM_FRAMES);
    ck_assert(result.wrong_frames == 0 && !result.warns);
}

START_TEST(every_style_gives_the_unwrapped_frames_in_order_of_id)
{
    compose(_i, MANY_ATOMS, _i % NUM_STYLES, _i >= NUM_STYLES);
    assert_all_frames(file.text, file.size);
    size_t size;
    unsigned char *gzipped = gzip_bytes(file.text, file.size, &size);
    assert_all_frames(gzipped, size);
    free(gzipped);
}
END_TEST

START_TEST(marks_line_ends_tabs_and_case_change_nothing)
{
    compose(_i, MANY_ATOMS, _i % 2 ? EXTENDED_XYZ : WRAPPED, true);
    const char *ending = (const char *[]){"\r\n", "\r", " \t\n"}[_i / 2];
    char *text = allocate_zeros(2, CAPACITY);
    char *end = stpcpy(text, "\xef\xbb\xbf");
    for (const char *source = file.text; *source; source++) {
        if (*source == '\n' || *source == ' ')
            end = stpcpy(end, *source == ' ' ? "\t " : ending);
        else
            *end++ = (char)(*source >= 'a' && *source <= 'z' ? *source - 'a' + 'A' : *source);
    }
    end = stpcpy(stpcpy(end, ending), " ");
    assert_all_frames(text, end - text);
    free(text);
}
END_TEST

START_TEST(a_line_end_may_straddle_the_readers_buffers)
{
    enum { NUM_LINES = 100000 };
    file.size = 0;
    for (int i = 0; i < NUM_LINES; i++)
        put("a\r\n");
    text_lines *lines;
    char *line;
    int count = 0;
    input_file *input;
    assert_success(input_file_open(write_fixture(file.text, file.size), &input));
    assert_success(text_lines_attach(input, &lines));
    while (text_lines_next(lines, &line) == LEYDEN_SUCCESS && line && strcmp(line, "a") == 0)
        count++;
    ck_assert(count == NUM_LINES && text_lines_number(lines) == NUM_LINES && !line);
    text_lines_close(lines);
    input_file_close(input);
}
END_TEST

START_TEST(a_cut_off_frame_keeps_those_before_it_and_warns)
{
    compose(_i, FEW_ATOMS, _i ? EXTENDED_XYZ : SCALED, true);
    for (size_t size = 1, whole = 0; size < file.size; size++) {
        const bool is_between_frames = size == file.frame_ends[whole];
        whole += is_between_frames;
        const outcome result = read_all(file.text, size);
        if (whole == 0) {
            ck_assert(result.status != LEYDEN_SUCCESS || result.warns);
            continue;
        }
        assert_success(result.status);
        ck_assert(result.num_frames == (int)whole && result.wrong_frames == 0);
        ck_assert_int_eq(result.warns, !is_between_frames);
    }
}
END_TEST

START_TEST(no_truncation_of_a_gzipped_file_passes_in_silence)
{
    compose(_i, FEW_ATOMS, _i ? EXTENDED_XYZ : WRAPPED, false);
    size_t gzipped_size;
    unsigned char *gzipped = gzip_bytes(file.text, file.size, &gzipped_size);
    int most_frames = 0;
    for (size_t size = 0; size < gzipped_size; size++) {
        const outcome result = read_all(gzipped, size);
        assert_status(result.status, result.num_frames ? LEYDEN_SUCCESS : LEYDEN_ERROR_FILE);
        ck_assert(result.warns == (result.num_frames > 0) && result.wrong_frames == 0);
        ck_assert_int_ge(result.num_frames, most_frames);
        most_frames = result.num_frames;
    }
    ck_assert_int_eq(most_frames, NUM_FRAMES);

    gzipped[gzipped_size - 6] ^= 1;
    assert_status(read_all(gzipped, gzipped_size).status, LEYDEN_ERROR_FILE);
    assert_message_has("corrupt");
    free(gzipped);
}
END_TEST

START_TEST(a_mangled_file_is_read_or_refused_with_a_place)
{
    random_stream stream = {_i};
    const char alphabet[] = "0123456789-.e:=\"'[]{\\# \n\r";
    compose(_i, FEW_ATOMS, _i ? EXTENDED_XYZ : WRAPPED, true);
    for (int trial = 0; trial < 3000; trial++) {
        char *place = &file.text[8 + random_index(&stream, (int)file.size - 8)];
        const char saved = *place;
        *place = alphabet[random_index(&stream, sizeof alphabet)];
        if (read_all(file.text, file.size).status != LEYDEN_SUCCESS)
            assert_message_has("/fixture:");
        *place = saved;
    }
}
END_TEST

/* The atoms' heading is line 9. */
#define DUMP(count, columns)                                                                       \
    "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n" count "\nITEM: BOX BOUNDS pp pp pp\n"             \
    "0 10\n0 10\n0 10\nITEM: ATOMS " columns "\n"
#define TWO_ATOMS DUMP("2", "id x y z") "7 1 2 3\n3 4 5 6\n"

static const struct {
    const char *text, *message;
} bad_files[] = {
    {"hello\n", ":1: the file is not a DCD trajectory, a LAMMPS dump"},
    {"\n \n", ": the file has no frames"},
    {DUMP("1", "x y z") "1 2 3\n", ":9: the dump has no column id"},
    {DUMP("1", "id x y vz") "1 1 2 3\n", ":9: the dump has no column z, zu, zs or zsu"},
    {DUMP("0", "id x y z"), ":4: ITEM: NUMBER OF ATOMS is \"0\""},
    {DUMP("400000000", "id x y z") "1 1 2 3\n", ":10: the file is truncated"},
    {DUMP("1", "id x y z") "1 1 nan 3\n", ":10: y is \"nan\""},
    {DUMP("1", "id x y z ix") "1 1 2 3 0.5\n", ":10: ix is \"0.5\""},
    {DUMP("1", "id x y z") "1 1 2\n", ":10: the line has 3 columns"},
    {DUMP("2", "id x y z") "4 1 2 3\n4 1 2 3\n", ":11: atom id 4 comes twice"},
    {TWO_ATOMS "9 1 2 3\n", ":12: expected ITEM:"},
    {TWO_ATOMS DUMP("2", "id x y z") "7 1 2 3\n" TWO_ATOMS, ":22: the frame ends after 1 of 2"},
    {TWO_ATOMS DUMP("1", "id x y z") "7 1 2 3\n", ":15: frame 2 has 1 atoms and the first has 2"},
    {TWO_ATOMS DUMP("2", "id x y z") "7 1 2 3\n8 1 2 3\n", ":22: atom id 8 is not in the first"},
    {"ITEM: UNITS\nlj\n" TWO_ATOMS, ":2: leyden knows no length for the units \"lj\""},
    {"ITEM: NUMBER OF ENTRIES\n2\n", ":1: this is no item"},
    {"ITEM: BOX BOUNDS abc origin pp pp pp\n0 1\n", ":2: the line has 2 words"},
    {"ITEM: BOX BOUNDS\n0 1\n1 1\n0 1\n", ":4: the bounds make no box: its width along y"},
    {"ITEM: ATOMS id x y z\n", ":1: ITEM: ATOMS comes without"},
    {"1 atom\n\nO 1 2 3\n", ":1: a frame of XYZ starts with its number of atoms"},
    {"1\n\nO 1 2,5 3\n", ":3: y is \"2,5\""},
    {"1\nLattice=\"1 2 3\"\nO 1 2 3\n", ":2: Lattice has 3 numbers"},
    {"1\nLattice=\"0 2 2 2 0 2 2 2 4\"\nO 1 2 3\n",
     ":2: the box's three vectors enclose no volume"},
    {"1\nProperties=species:S:1:pos:R\nO 1 2 3\n", ":2: Properties must be a run"},
    {"1\nProperties=species:S:1\nO\n", ":2: Properties has no positions"},
    {"1\nProperties=pos:R:3\n1 2 3 4\n", ":3: the line has 4 columns"},
    {"1\n\nO 1 2 3\n2\n\nO 1 2 3\nO 1 2 3\n", ":4: frame 2 has 2 atoms"},
};

START_TEST(a_bad_file_is_refused_with_its_line_and_cause)
{
    char message[128];
    (void)snprintf(message, sizeof message, "/fixture%s", bad_files[_i].message);
    file.num_atoms = 1;
    ck_assert(read_all(bad_files[_i].text, strlen(bad_files[_i].text)).status != LEYDEN_SUCCESS);
    assert_message_has(message);
}
END_TEST

START_TEST(text_in_utf16_is_refused)
{
    static const char text[] = "\xff\xfeI\0T\0E\0M\0:\0 \0T\0I\0M\0E\0";
    ck_assert(read_all(text, sizeof text - 1).status != LEYDEN_SUCCESS);
    assert_message_has("not text in ASCII or UTF-8");
}
END_TEST

static leyden_status read_first_frame(const char *text, const leyden_model *model,
                                      double positions[6])
{
    leyden_trajectory *trajectory;
    int found;
    leyden_status status =
        leyden_trajectory_open_for_model(write_fixture(text, strlen(text)), model, &trajectory);
    if (status == LEYDEN_SUCCESS)
        status = leyden_trajectory_read(trajectory, NULL, positions, &found);
    leyden_trajectory_close(trajectory);
    return status;
}

START_TEST(a_model_gives_a_dump_its_ids_and_its_unit)
{
    leyden_model *model;
    double positions[6] = {0};
    assert_success(leyden_model_create(2, &model));
    assert_success(read_first_frame(TWO_ATOMS, model, positions));
    assert_near(positions[0], 0.4, 1e-15);

    model->file_length_unit = 1;
    assert_success(model_set_file_ids(model, (const int64_t[]){7, 3}));
    assert_success(read_first_frame(TWO_ATOMS, model, positions));
    ck_assert(positions[0] == 1 && positions[5] == 6);
    assert_success(read_first_frame("ITEM: UNITS\nmetal\n" TWO_ATOMS, model, positions));
    assert_near(positions[5], 0.6, 1e-15);
    assert_success(read_first_frame("2\n\nO 1 2 3\nH 4 5 6\n", model, positions));
    assert_near(positions[5], 0.6, 1e-15);

    assert_success(model_set_file_ids(model, (const int64_t[]){7, 4}));
    assert_status(read_first_frame(TWO_ATOMS, model, positions), LEYDEN_ERROR_FILE);
    assert_message_has("/fixture:11: atom id 3 is not in the model");
    assert_status(read_first_frame("1\n\nO 1 2 3\n", model, positions), LEYDEN_ERROR_FILE);
    assert_message_has("has 1 atoms, but the model has 2");
    leyden_model_destroy(model);
}
END_TEST

START_TEST(plain_xyz_has_any_comment_and_no_box)
{
    const char text[] = "1\nit's \"a = {b\nO 1 2 3 9 9\n1\nAtoms. Timestep: 40\n2 4 5 6\n";
    leyden_trajectory *trajectory;
    double box[9] = {-1}, positions[3];
    int found;
    assert_success(leyden_trajectory_open(write_fixture(text, strlen(text)), &trajectory));
    for (int frame = 0; frame < 4; frame++) {
        assert_success(leyden_trajectory_read(trajectory, box, positions, &found));
        ck_assert(found == (frame < 2) && box[0] == -1 && !leyden_trajectory_origin(trajectory));
        ck_assert_int_eq(leyden_trajectory_step(trajectory), frame ? 40 : -1);
        assert_near(positions[2], frame ? 0.6 : 0.3, 1e-15);
    }
    ck_assert_ptr_null(leyden_trajectory_warning(trajectory));
    leyden_trajectory_close(trajectory);
}
END_TEST

START_TEST(an_xyz_frame_gives_the_columns_that_a_structure_needs)
{
    const char text[] =
        "2\npbc=\"T T F\" Properties=mol:I:1:charge:R:1:initial_charges:R:1:pos:R:3:"
        "type:I:1:species:S:1\n4 -0.8 9 1 2 3 2 O\n5 0.4 9 4 5 6 1 Hw";
    text_lines *lines;
    xyz_frame frame = {0};
    bool found;
    input_file *input;
    assert_success(input_file_open(write_fixture(text, strlen(text)), &input));
    assert_success(text_lines_attach(input, &lines));
    assert_success(xyz_read_frame(lines, &frame, &found));
    ck_assert(found && !frame.has_lattice && !frame.ids && frame.periodic[1] && !frame.periodic[2]);
    ck_assert(frame.charges[0] == -0.8 && frame.molecules[1] == 5 && frame.types[0] == 2);
    ck_assert_double_eq(frame.positions[5], 6);
    ck_assert_str_eq(frame.species[1], "Hw");
    xyz_release_frame(&frame);
    text_lines_close(lines);
    input_file_close(input);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("trajectories");
    TCase *tests = tcase_create("trajectories");
    tcase_add_unchecked_fixture(tests, create_fixture_folder, remove_fixture_folder);
    tcase_add_loop_test(tests, every_style_gives_the_unwrapped_frames_in_order_of_id, 0,
                        4 * NUM_STYLES);
    tcase_add_loop_test(tests, marks_line_ends_tabs_and_case_change_nothing, 0, 6);
    tcase_add_test(tests, a_line_end_may_straddle_the_readers_buffers);
    tcase_add_loop_test(tests, a_cut_off_frame_keeps_those_before_it_and_warns, 0, 2);
    tcase_add_loop_test(tests, no_truncation_of_a_gzipped_file_passes_in_silence, 0, 2);
    tcase_add_loop_test(tests, a_mangled_file_is_read_or_refused_with_a_place, 0, 2);
    tcase_add_loop_test(tests, a_bad_file_is_refused_with_its_line_and_cause, 0,
                        sizeof bad_files / sizeof *bad_files);
    tcase_add_test(tests, text_in_utf16_is_refused);
    tcase_add_test(tests, a_model_gives_a_dump_its_ids_and_its_unit);
    tcase_add_test(tests, plain_xyz_has_any_comment_and_no_box);
    tcase_add_test(tests, an_xyz_frame_gives_the_columns_that_a_structure_needs);
    suite_add_tcase(suite, tests);
    return suite;
}
