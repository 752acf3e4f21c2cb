/* Small inputs that would fill the memory or take hours are refused, and large sound ones are not.
 * docs/limits.md states the limits. */
#include "engine/checkpoint.h"
#include "engine/forces/pme_choice.h"
#include "model/model.h"
#include "suite.h"
#include "support/assertions.h"
#include "support/builders.h"
#include "support/fixture_file.h"
#include "support/host.h"
#include "support/run_fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))
#define BOX "0 30 xlo xhi\n0 30 ylo yhi\n0 30 zlo zhi\n"

enum { MEBIBYTE = 1 << 20 };

static const char run[] = "structure: cell.data\ncutoff: 1\nlennard_jones: off\n";

typedef struct growing_file {
    char *bytes;
    size_t size;
    FILE *stream;
} growing_file;

static growing_file file;

static void end_file(void)
{
    if (file.stream)
        fclose(file.stream);
    free(file.bytes);
    file = (growing_file){0};
}

static FILE *start_file(void)
{
    end_file();
    file.stream = open_memstream(&file.bytes, &file.size);
    ck_assert_ptr_nonnull(file.stream);
    return file.stream;
}

static const char *finish_file(void)
{
    fflush(file.stream);
    return write_fixture(file.bytes, file.size);
}

static void repeat(const char *text, int times)
{
    for (int i = 0; i < times; i++)
        fputs(text, file.stream);
}

/* So many gzip members, each of the text and then blanks up to a size. */
static void repeat_gzipped(const char *text, int size, int times)
{
    char *padded = malloc(size + 1);
    size_t gzipped_size = 0;
    snprintf(padded, size + 1, "%-*s", size, text);
    unsigned char *gzipped = gzip_bytes(padded, size, &gzipped_size);
    for (int i = 0; i < times; i++)
        fwrite(gzipped, 1, gzipped_size, file.stream);
    free(gzipped);
    free(padded);
}

static leyden_status read_model(void)
{
    leyden_model *model = NULL;
    const leyden_status status = leyden_model_read(finish_file(), &model);
    leyden_model_destroy(model);
    return status;
}

/* Of one atom, unless they fail. */
static leyden_status read_frames(int *count)
{
    leyden_trajectory *trajectory = NULL;
    leyden_status status = leyden_trajectory_open(finish_file(), &trajectory);
    double position[3];
    *count = 0;
    for (int found = 1; status == LEYDEN_SUCCESS && found; *count += found)
        status = leyden_trajectory_read(trajectory, NULL, position, &found);
    leyden_trajectory_close(trajectory);
    return status;
}

/* ---- Counts ---- */

static const struct {
    const char *header, *message;
} claims[] = {
    {"500000001 atoms\n1 atom types", "at most 500000000 atoms, not 500000001"},
    {"1 atoms\n10001 atom types", "at most 10000 atom types, not 10001"},
    {"1 atoms\n1 atom types\n2000000000 bond types", "at most 10000000 bond types, not 2000000000"},
    {"500000000 atoms\n1 atom types", "Atoms has 1 of its 500000000 lines"},
};

START_TEST(a_data_files_header_claims_no_memory)
{
    const leyden_model *model = NULL;
    const char *data = edited("\nHEADER\n" BOX "Atoms\n1 1 0 0 0\n", "HEADER", claims[_i].header);
    assert_status(read_run(run, data, &model), LEYDEN_ERROR_FILE);
    assert_message_has(claims[_i].message);
}
END_TEST

static void put_record(const void *bytes, uint32_t size)
{
    fwrite(&size, sizeof size, 1, file.stream);
    fwrite(bytes, 1, size, file.stream);
    fwrite(&size, sizeof size, 1, file.stream);
}

START_TEST(a_frames_header_claims_no_memory)
{
    const int format = _i / 2, atoms = MAX_ATOMS + _i % 2;
    start_file();
    if (format == 0)
        fprintf(file.stream, "%d\n\nH 0 0 0\n", atoms);
    if (format == 1)
        fprintf(file.stream,
                "ITEM: NUMBER OF ATOMS\n%d\nITEM: BOX BOUNDS\n0 1\n0 1\n0 1\nITEM: ATOMS id x y "
                "z\n1 0 0 0\n",
                atoms);
    if (format == 2) {
        put_record((const char[84]){"CORD"}, 84);
        put_record("", 0);
        put_record(&atoms, sizeof atoms);
        fwrite(&(const uint32_t){4U * atoms}, sizeof(uint32_t), 1, file.stream);
    }
    int count = 0;
    assert_status(read_frames(&count), LEYDEN_ERROR_FILE);
    assert_message_has(atoms > MAX_ATOMS ? "500000001" : "truncated");
    assert_message_has(atoms > MAX_ATOMS ? "from 1 to 500000000" : "truncated");
}
END_TEST

static leyden_model *create_pair(void)
{
    leyden_model *model = NULL;
    assert_success(leyden_model_create(2, &model));
    assert_success(leyden_model_set_configuration(
        model, (const double[9]){3, 0, 0, 0, 3, 0, 0, 0, 3}, (const double[6]){0, 0, 0, 1, 1, 1}));
    return model;
}

START_TEST(copies_are_counted_before_they_are_made)
{
    leyden_model *model = create_pair(), *replica = NULL;
    assert_status(leyden_model_replicate(model, (const int[]){1000, 1000, 251}, &replica),
                  LEYDEN_ERROR_ARGUMENT);
    assert_message_has("502000000 atoms; the most is 500000000");

    /* 80 TB of parameters. */
    const int counts[3] = {1000, 1000, 250};
    for (int expression = 0; expression < 100; expression++) {
        assert_success(leyden_model_add_pair_expression(model, "r"));
        for (int i = 0; i < 200; i++) {
            char name[16];
            snprintf(name, sizeof name, "p%d", i);
            assert_success(
                leyden_model_set_atom_parameter(model, expression, name, (const double[]){0, 0}));
        }
    }
    assert_status(leyden_model_replicate(model, counts, &replica), LEYDEN_ERROR_MEMORY);
    assert_message_has("250000000 copies of the model need 80026.0 GB of memory, and this machine");

    for (int i = 0; i < 5; i++)
        assert_success(leyden_model_add_exclusion(model, 0, 1));
    assert_status(leyden_model_replicate(model, counts, &replica), LEYDEN_ERROR_ARGUMENT);
    assert_message_has("1250000000 exceptions; the most is 1073741823");
    assert_status(model_reserve_exceptions(model, 1 << 30), LEYDEN_ERROR_MEMORY);
    assert_message_has("at most 1073741823 exceptions, not 1073741824");
    leyden_model_destroy(model);
}
END_TEST

START_TEST(a_star_of_bonds_is_refused_unless_only_the_bonds_themselves_are_excluded)
{
    enum { ATOMS = 50002 };
    FILE *data = start_file();
    fprintf(data, "\n%d atoms\n%d bonds\n1 atom types\n1 bond types\n" BOX "Atoms\n", ATOMS,
            ATOMS - 1);
    for (int id = 1; id <= ATOMS; id++)
        fprintf(data, "%d 1 1 0 0 0 0\n", id);
    fputs("Bonds\n", data);
    for (int id = 2; id <= ATOMS; id++)
        fprintf(data, "%d 1 1 %d\n", id, id);
    fflush(data);
    const leyden_model *model = NULL;
    assert_status(read_run(run, file.bytes, &model), LEYDEN_ERROR_MODEL);
    assert_message_has("atom 1 has 50001 others within 3 bonds, and the limit is 50000");
    model = accepted_run(
        edited(run, "cutoff", "special_bonds: {lj: [0, 1, 1], coulomb: [0, 1, 1]}\ncutoff"), NULL);
    ck_assert_int_eq(model->num_exceptions, ATOMS - 1);
}
END_TEST

/* 10 million atoms of water fill a cube of 46 nm. */
START_TEST(a_grid_may_be_large_while_an_int_counts_its_points)
{
    leyden_model *model = create_pair();
    assert_success(leyden_model_set_method(model, LEYDEN_METHOD_PME, 0.9));
    const pme_choice choice = {.spacing = 0.08, .order = 6};
    pme_grid grid;
    assert_success(
        choose_pme_grid(model, &choice, &(double_box){.ax = 46, .by = 46, .cz = 46}, &grid));
    ck_assert_int_gt(grid.size[0] * grid.size[1] * grid.size[2], 50000000);
    assert_status(
        choose_pme_grid(model, &choice, &(double_box){.ax = 460, .by = 460, .cz = 460}, &grid),
        LEYDEN_ERROR_MEMORY);
    assert_message_has("the limit is 2e+09");
    leyden_model_destroy(model);
}
END_TEST

/* ---- Sizes after decompression ---- */

/* Each would unpack to 10 GiB. */
static const struct {
    bool is_trajectory;
    const char *start, *filler, *message;
} bombs[] = {
    {true, "ITEM: TIME", "\n#", "only 0 atoms and coefficients, and the limit is 256 MiB"},
    {true, "1\n", " ", "fixture:2: the line is longer than 16 MiB"},
    {false, "<System type='", " ", "fixture:1: a tag or a comment has no end within 32 MiB"},
    {false, "cutoff: 1", " ", "a run file holds at most 16 MB"},
};

START_TEST(a_gzip_bomb_is_refused)
{
    start_file();
    repeat_gzipped(bombs[_i].start, 16, 1);
    repeat_gzipped(bombs[_i].filler, MEBIBYTE, 10240);
    int count = 0;
    assert_status(bombs[_i].is_trajectory ? read_frames(&count) : read_model(), LEYDEN_ERROR_FILE);
    assert_message_has(bombs[_i].message);
}
END_TEST

START_TEST(a_trajectory_may_have_any_length)
{
    start_file();
    repeat_gzipped("\n1\n\nH 0 0 0 #", MEBIBYTE, 270);
    repeat_gzipped("\n", 1, 1);
    int count = 0;
    assert_success(read_frames(&count));
    ck_assert_int_eq(count, 270);
}
END_TEST

START_TEST(a_structure_may_grow_with_its_atoms)
{
    start_file();
    repeat_gzipped("5000\nLattice='30 0 0 0 30 0 0 0 30'", 64, 1);
    repeat_gzipped("\nH 0 0 0 #", 60000, 5000);
    fflush(file.stream);
    write_structure(file.bytes, file.size);
    ck_assert_int_eq(accepted_run(run, NULL)->num_atoms, 5000);
}
END_TEST

/* ---- Nesting and expansion ---- */

START_TEST(skipped_xml_is_not_nested_without_end)
{
    leyden_model *model = create_pair();
    fputs("<State version='1'>", start_file());
    repeat("<a>", 1000);
    assert_status(leyden_model_read_state(model, finish_file()), LEYDEN_ERROR_FILE);
    assert_message_has("nested more than 1000 deep");
    leyden_model_destroy(model);
}
END_TEST

START_TEST(xml_entities_never_expand)
{
    fputs("<!DOCTYPE System [<!ENTITY e0 'ha'>", start_file());
    for (int i = 0; i < 50; i++)
        fprintf(file.stream, "<!ENTITY e%d '&e%d;&e%d;'>", i + 1, i, i);
    fputs("]><System type='&e50;'/>", file.stream);
    assert_status(read_model(), LEYDEN_ERROR_FILE);
    assert_message_has("neither DOCTYPEs nor entities");
}
END_TEST

START_TEST(yaml_is_not_nested_without_end)
{
    fputs("cutoff: ", start_file());
    repeat("[", 1000000);
    assert_status(read_model(), LEYDEN_ERROR_FILE);
    assert_message_has("the limit is 32 levels");
}
END_TEST

/* The model would keep 12 GB of text. */
START_TEST(aliases_do_not_multiply_a_long_text)
{
    fprintf(start_file(), "%spair_expressions: [&e {energy: r", run);
    repeat("+r", 30000);
    fputs("}", file.stream);
    repeat(",*e", 200000);
    fputs("]", file.stream);
    assert_status(read_model(), LEYDEN_ERROR_FILE);
    assert_message_has("more than 64 MiB of text");
}
END_TEST

/* The maps stay empty, and would take 10^11 steps. */
START_TEST(merges_do_not_multiply_the_work)
{
    fputs("a: &a {}\nb: &b [*a", start_file());
    repeat(",*a", 249);
    fputs("]\nc: &c [*b", file.stream);
    repeat(",*b", 249);
    fputs("]\nd: [{}", file.stream);
    repeat(",{<<: [*c,*c,*c,*c]}", 400000);
    fputs("]", file.stream);
    assert_status(read_model(), LEYDEN_ERROR_FILE);
    assert_message_has("more than 1000000 keys and maps");
}
END_TEST

START_TEST(an_expression_is_not_nested_without_end)
{
    leyden_model *model = create_pair();
    start_file();
    repeat("(", 60000);
    fflush(file.stream);
    assert_status(leyden_model_add_pair_expression(model, file.bytes), LEYDEN_ERROR_MODEL);
    assert_message_has("nested more than 500 deep");
    leyden_model_destroy(model);
}
END_TEST

/* ---- What fuzzing has found ---- */

START_TEST(a_packed_model_with_any_byte_changed_is_refused_or_can_be_copied)
{
    const leyden_model *model = accepted_run(
        edited(run, "cutoff",
               "electrodes: {ids: 1, eta: 20, potential: 0}\nelements: {1: C}\ncutoff"),
        "\n2 atoms\n1 atom types\n" BOX "Atoms\n1 1 0 0 0\n2 1 1 1 1\n");
    void *packed = NULL;
    size_t size = 0;
    assert_success(model_pack(model, &packed, &size));
    unsigned char *bytes = packed;
    for (size_t i = 0; i < 8 * size; i++) {
        leyden_model *arrived = NULL, *copy = NULL;
        bytes[i / 8] ^= 1 << i % 8;
        if (model_unpack(bytes, size, &arrived) == LEYDEN_SUCCESS) {
            assert_success(model_expand(arrived, &copy));
            ck_assert(model_hash(copy) == model_hash(model));
        }
        bytes[i / 8] ^= 1 << i % 8;
        leyden_model_destroy(copy);
        leyden_model_destroy(arrived);
    }
    free(bytes);
}
END_TEST

/* In doubles from the file's start. */
#define PLACE(member) (4 + offsetof(saved_scalars, member) / sizeof(double))

static const struct {
    size_t place, count;
    double value;
    leyden_status status;
} forgeries[] = {
    {PLACE(matrix_box.bx), 1, 1e4, LEYDEN_ERROR_FILE},
    {PLACE(matrix_box.ax), 1, 1e-300, LEYDEN_ERROR_FILE},
    {PLACE(list_box.cx), 1, -1e9, LEYDEN_ERROR_FILE},
    {PLACE(list_box.by), 1, 0, LEYDEN_ERROR_FILE},
    {PLACE(grid), 3, 1260, LEYDEN_ERROR_FILE},
    {PLACE(grid), 3, 1250, LEYDEN_SUCCESS}, /* but without the 30 GB of such a grid */
};

START_TEST(a_checkpoint_with_a_right_checksum_is_not_taken_on_trust)
{
    test_system *system = build_small_cell(LEYDEN_BOUNDARY_PERIODIC, 10);
    leyden_context *context = host_context(system, host_options(LEYDEN_PRECISION_MIXED));
    const double *positions = system->positions[0];
    assert_success(leyden_evaluate(context, system->box, positions, LEYDEN_FORCES));
    assert_success(leyden_write_checkpoint(context, write_fixture("", 0)));
    size_t size = 0;
    unsigned char *bytes = read_fixture(&size);
    for (size_t i = 0; i < forgeries[_i].count; i++)
        memcpy(bytes + (forgeries[_i].place + i) * sizeof(double), &forgeries[_i].value,
               sizeof(double));
    const uint32_t checksum = (uint32_t)crc32_z(0, bytes, size - sizeof checksum);
    memcpy(bytes + size - sizeof checksum, &checksum, sizeof checksum);
    assert_status(leyden_read_checkpoint(context, write_fixture(bytes, size)),
                  forgeries[_i].status);
    assert_success(leyden_evaluate(context, system->box, positions, LEYDEN_FORCES));
    free(bytes);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("limits");
    TCase *tests = tcase_create("limits");
    tcase_add_unchecked_fixture(tests, create_run_folder, remove_run_folder);
    tcase_add_checked_fixture(tests, NULL, end_file);
    tcase_add_loop_test(tests, a_data_files_header_claims_no_memory, 0, COUNT(claims));
    tcase_add_loop_test(tests, a_frames_header_claims_no_memory, 0, 6);
    tcase_add_test(tests, copies_are_counted_before_they_are_made);
    tcase_add_test(tests, a_star_of_bonds_is_refused_unless_only_the_bonds_themselves_are_excluded);
    tcase_add_test(tests, a_grid_may_be_large_while_an_int_counts_its_points);
    tcase_add_loop_test(tests, a_gzip_bomb_is_refused, 0, COUNT(bombs));
    tcase_add_test(tests, a_trajectory_may_have_any_length);
    tcase_add_test(tests, a_structure_may_grow_with_its_atoms);
    tcase_add_test(tests, skipped_xml_is_not_nested_without_end);
    tcase_add_test(tests, xml_entities_never_expand);
    tcase_add_test(tests, yaml_is_not_nested_without_end);
    tcase_add_test(tests, aliases_do_not_multiply_a_long_text);
    tcase_add_test(tests, merges_do_not_multiply_the_work);
    tcase_add_test(tests, an_expression_is_not_nested_without_end);
    tcase_add_test(tests, a_packed_model_with_any_byte_changed_is_refused_or_can_be_copied);
    tcase_add_loop_test(tests, a_checkpoint_with_a_right_checksum_is_not_taken_on_trust, 0,
                        COUNT(forgeries));
    suite_add_tcase(suite, tests);
    return suite;
}
