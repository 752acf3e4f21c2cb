/* A restart gives the bits of a run that never stopped, and a bad checkpoint changes nothing. */
#include "suite.h"

#include "support/assertions.h"
#include "support/builders.h"
#include "support/comparison.h"
#include "support/fixture_file.h"
#include "support/host.h"
#include "support/water.h"

#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

typedef enum scenario {
    NEW_SETTINGS,
    THERMOPOTENTIOSTAT,
    CHANGING_BOX,
    WATER_SLAB,
    NUM_SCENARIOS
} scenario;

enum { FRAMES = 9 };

static test_system *build_scenario(scenario kind)
{
    test_system *system =
        kind == WATER_SLAB ? build_water_cell(LEYDEN_BOUNDARY_SLAB, SITES_HIDDEN)
                           : build_small_cell(kind == CHANGING_BOX ? LEYDEN_BOUNDARY_PERIODIC
                                                                   : LEYDEN_BOUNDARY_FINITE_FIELD,
                                              100);
    system->tolerance = 2e-3;
    system->held[1] = (held_charge){kind == WATER_SLAB, 0.4};
    if (kind == THERMOPOTENTIOSTAT) {
        system->temperature = 300;
        system->time_constant = 0.01;
    }
    return system;
}

/* Some steps outrun the list. The electrode atom never moves enough for a new matrix. */
static void move_atoms(test_system *system, scenario kind, int frame)
{
    flow(system, frame % 4 == 3 ? 0.08 : 0.003);
    system->positions[system_atom_of(system, 0, 3)][0] += 1e-6;
    if (kind == CHANGING_BOX && frame != 2) {
        system->box[0] += 0.002;
        system->box[8] += frame == 5 ? 0.9 : -0.003;
    }
}

/* What a host does between evaluations, and does not repeat after a restart. */
static void end_step(leyden_context *context, const test_system *system, scenario kind, int frame)
{
    assert_success(leyden_advance(context, frame, 0.002));
    if (frame != 2 || (kind != NEW_SETTINGS && kind != WATER_SLAB))
        return;
    const int atom = system_atom_of(system, NO_ELECTRODE, 0);
    const double charge = -0.77;
    assert_success(leyden_set_charges(context, 1, &atom, &charge));
    assert_success(leyden_set_potential(context, 0, 33));
    if (kind == WATER_SLAB)
        assert_success(leyden_set_electrode_charge(context, 1, -0.6));
    else
        assert_success(leyden_set_origin(context, (const double[3]){0, 0, 0.8}));
}

enum { AUTO_SOLVER = NUM_VARIANTS };

static leyden_context *create(const test_system *system, int variant)
{
    return host_context(system, variant == AUTO_SOLVER ? host_options(LEYDEN_PRECISION_MIXED)
                                                       : variant_options(variant));
}

/* The reference writes no checkpoint, in case that writing has an effect of its own. */
static void restart_at_every_frame(scenario kind, int variant)
{
    test_system *system = build_scenario(kind);
    leyden_context *unbroken = create(system, variant);
    leyden_context *restarted = create(system, variant);
    for (int frame = 0; frame < FRAMES; frame++) {
        assert_success(leyden_write_checkpoint(restarted, fixture_path()));
        leyden_context_destroy(restarted);
        restarted = create(system, variant);
        assert_success(leyden_read_checkpoint(restarted, fixture_path()));
        assert_next_frames_have_the_same_bits(restarted, unbroken, system);
        end_step(unbroken, system, kind, frame);
        end_step(restarted, system, kind, frame);
        move_atoms(system, kind, frame);
    }
    if (kind != CHANGING_BOX) {
        ck_assert_int_gt(host_statistic(unbroken, LEYDEN_STATISTIC_LIST_BUILDS), 1);
        ck_assert_int_lt(host_statistic(unbroken, LEYDEN_STATISTIC_LIST_BUILDS), FRAMES - 2);
    }
    leyden_context_destroy(restarted);
    leyden_context_destroy(unbroken);
    system_destroy(system);
}

START_TEST(a_restart_at_any_frame_gives_the_same_bits)
{
    restart_at_every_frame(_i / NUM_VARIANTS, _i % NUM_VARIANTS);
}
END_TEST

START_TEST(a_restart_keeps_the_bits_while_auto_changes_the_solver)
{
    restart_at_every_frame(CHANGING_BOX, AUTO_SOLVER);
}
END_TEST

static void run_frames(leyden_context *context, test_system *system, scenario kind, int count)
{
    for (int frame = 0; frame < count; frame++) {
        results_destroy(host_evaluate(context, system));
        end_step(context, system, kind, frame);
        move_atoms(system, kind, frame);
    }
}

START_TEST(a_context_that_has_gone_on_returns_to_a_checkpoint)
{
    const scenario kind = _i < NUM_VARIANTS ? THERMOPOTENTIOSTAT : CHANGING_BOX;
    test_system *system = build_scenario(kind);
    test_system *onward = build_scenario(kind);
    leyden_context *writer = create(system, _i % NUM_VARIANTS);
    leyden_context *reader = create(system, _i % NUM_VARIANTS);
    run_frames(writer, system, kind, 3);
    run_frames(reader, onward, kind, 7);
    assert_success(leyden_write_checkpoint(writer, fixture_path()));
    assert_success(leyden_read_checkpoint(reader, fixture_path()));
    for (int frame = 3; frame < 6; frame++) {
        assert_next_frames_have_the_same_bits(reader, writer, system);
        end_step(reader, system, kind, frame);
        end_step(writer, system, kind, frame);
        move_atoms(system, kind, frame);
    }
    leyden_context_destroy(reader);
    leyden_context_destroy(writer);
    system_destroy(onward);
    system_destroy(system);
}
END_TEST

START_TEST(other_options_keep_the_electrodes_state)
{
    test_system *system = build_scenario(THERMOPOTENTIOSTAT);
    leyden_context *writer = create(system, _i);
    leyden_context *reader = create(system, NUM_VARIANTS - 1 - _i);
    run_frames(writer, system, THERMOPOTENTIOSTAT, 3);
    assert_success(leyden_write_checkpoint(writer, fixture_path()));
    assert_success(leyden_read_checkpoint(reader, fixture_path()));
    results *expected = host_evaluate(writer, system);
    results *actual = host_evaluate(reader, system);
    for (int e = 0; e < 2; e++)
        assert_near(actual->electrode_charges[e], expected->electrode_charges[e], 2e-6);
    results_destroy(actual);
    results_destroy(expected);
    leyden_context_destroy(reader);
    leyden_context_destroy(writer);
    system_destroy(system);
}
END_TEST

/* A reader and its twin at one frame, and the checkpoint of a later one. */
typedef struct trial {
    test_system *system;
    leyden_context *reader, *twin;
    unsigned char *bytes;
    size_t size;
} trial;

static leyden_context *create_after_frames(int count)
{
    test_system *system = build_scenario(NEW_SETTINGS);
    leyden_context *context = create(system, FIRST_CG_VARIANT);
    run_frames(context, system, NEW_SETTINGS, count);
    system_destroy(system);
    return context;
}

static trial start(void)
{
    trial run = {.system = build_scenario(NEW_SETTINGS),
                 .reader = create_after_frames(2),
                 .twin = create_after_frames(2)};
    leyden_context *writer = create_after_frames(5);
    assert_success(leyden_write_checkpoint(writer, fixture_path()));
    leyden_context_destroy(writer);
    run.bytes = read_fixture(&run.size);
    return run;
}

static void assert_refused(const trial *run, size_t size)
{
    assert_status(leyden_read_checkpoint(run->reader, write_fixture(run->bytes, size)),
                  LEYDEN_ERROR_FILE);
    assert_message_has(fixture_path());
}

static void assert_unchanged_and_finish(trial *run)
{
    assert_next_frames_have_the_same_bits(run->reader, run->twin, run->system);
    assert_success(leyden_read_checkpoint(run->reader, write_fixture(run->bytes, run->size)));
    free(run->bytes);
    leyden_context_destroy(run->twin);
    leyden_context_destroy(run->reader);
    system_destroy(run->system);
}

START_TEST(a_truncated_checkpoint_is_refused)
{
    trial run = start();
    for (size_t size = 0; size < run.size; size += 1 + size / 4)
        assert_refused(&run, size);
    for (size_t missing = 1; missing <= 16; missing++)
        assert_refused(&run, run.size - missing);
    assert_unchanged_and_finish(&run);
}
END_TEST

START_TEST(a_checkpoint_with_a_flipped_bit_is_refused)
{
    trial run = start();
    for (size_t place = 0; place < run.size;
         place += place < 128 || place + 80 > run.size ? 1 : 61) {
        const unsigned char bit = (unsigned char)(1U << (place % 8));
        run.bytes[place] ^= bit;
        assert_refused(&run, run.size);
        run.bytes[place] ^= bit;
    }
    assert_unchanged_and_finish(&run);
}
END_TEST

/* The version is somewhere in the first bytes, and must be read before anything is checked that a
 * later format could change. */
START_TEST(a_checkpoint_of_a_future_version_is_refused)
{
    trial run = start();
    bool version_is_named = false;
    for (size_t place = 0; place < 40; place++) {
        run.bytes[place]++;
        assert_refused(&run, run.size);
        version_is_named = version_is_named || strstr(leyden_error_message(), "version") != NULL;
        run.bytes[place]--;
    }
    ck_assert(version_is_named);
    assert_unchanged_and_finish(&run);
}
END_TEST

START_TEST(a_checkpoint_of_another_model_is_refused)
{
    trial run = start();
    test_system *other = build_scenario(_i == 0 ? WATER_SLAB : NEW_SETTINGS);
    if (_i == 1)
        other->electrodes[1].gaussian_width *= 1.01;
    if (_i == 2)
        other->boundary = LEYDEN_BOUNDARY_PERIODIC;
    if (_i == 3)
        other->held[0].is_held = true;
    leyden_context *writer = create(other, FIRST_CG_VARIANT);
    results_destroy(host_evaluate(writer, other));
    assert_success(leyden_write_checkpoint(writer, fixture_path()));
    ck_assert_int_ne(leyden_read_checkpoint(run.reader, fixture_path()), LEYDEN_SUCCESS);
    assert_message_has("model");
    leyden_context_destroy(writer);
    system_destroy(other);
    assert_unchanged_and_finish(&run);
}
END_TEST

START_TEST(a_path_that_leads_nowhere_is_refused)
{
    trial run = start();
    char path[600];
    (void)snprintf(path, sizeof path, "%s.missing/checkpoint", fixture_path());
    assert_status(leyden_write_checkpoint(run.reader, path), LEYDEN_ERROR_FILE);
    assert_message_has(path);
    assert_status(leyden_read_checkpoint(run.reader, path), LEYDEN_ERROR_FILE);
    assert_message_has(path);
    assert_status(leyden_write_checkpoint(run.reader, NULL), LEYDEN_ERROR_ARGUMENT);
    assert_status(leyden_read_checkpoint(run.reader, NULL), LEYDEN_ERROR_ARGUMENT);
    assert_unchanged_and_finish(&run);
}
END_TEST

/* In doubles from the end of a file of this system, before its checksum. */
enum { SLOTS = 128 + 32, ELECTRODE_ATOMS_IN_CELL = 32, CHOICES = 24 + 5 * ELECTRODE_ATOMS_IN_CELL };
static const struct {
    size_t from_end, count;
} COLLAPSED[] = {{CHOICES + 6 * SLOTS, 3 * (size_t)SLOTS}, /* the positions behind the list */
                 {CHOICES + 7 * SLOTS + 3 * ELECTRODE_ATOMS_IN_CELL, 6}}; /* and the matrix */

/* These faults show only once the file's state is being built on. */
START_TEST(a_checkpoint_that_is_refused_late_changes_nothing_either)
{
    test_system *system = build_scenario(NEW_SETTINGS);
    leyden_context *contexts[3];
    for (int n = 0; n < 3; n++) {
        test_system *moving = build_scenario(NEW_SETTINGS);
        contexts[n] = create(moving, LEYDEN_PRECISION_MIXED);
        run_frames(contexts[n], moving, NEW_SETTINGS, n == 2 ? 5 : 2);
        system_destroy(moving);
    }
    assert_success(leyden_write_checkpoint(contexts[2], fixture_path()));
    size_t size = 0;
    unsigned char *bytes = read_fixture(&size), *end = bytes + size - sizeof(uint32_t);
    memset(end - COLLAPSED[_i].from_end * sizeof(double), 0, COLLAPSED[_i].count * sizeof(double));
    const uint32_t checksum = (uint32_t)crc32_z(0, bytes, (size_t)(end - bytes));
    memcpy(end, &checksum, sizeof checksum);
    ck_assert(leyden_read_checkpoint(contexts[0], write_fixture(bytes, size)) != LEYDEN_SUCCESS);
    assert_message_has(_i == 0 ? "on top of each other" : "singular");

    results *kept = host_results(contexts[0], system), *twins = host_results(contexts[1], system);
    assert_same_bits(kept, twins);
    assert_next_frames_have_the_same_bits(contexts[0], contexts[1], system);
    results_destroy(twins);
    results_destroy(kept);
    free(bytes);
    for (int n = 0; n < 3; n++)
        leyden_context_destroy(contexts[n]);
    system_destroy(system);
}
END_TEST

START_TEST(a_checkpoint_replaces_no_file_of_another_kind)
{
    static const char structure[] = "LAMMPS data file\n";
    leyden_context *context = create_after_frames(1);
    assert_status(leyden_write_checkpoint(context, write_fixture(structure, sizeof structure)),
                  LEYDEN_ERROR_FILE);
    assert_message_has("left as it is");
    size_t size = 0;
    unsigned char *bytes = read_fixture(&size);
    ck_assert(size == sizeof structure && memcmp(bytes, structure, size) == 0);
    free(bytes);
    leyden_context_destroy(context);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("checkpoints");
    TCase *tests = tcase_create("checkpoints");
    tcase_add_checked_fixture(tests, create_fixture_folder, remove_fixture_folder);
    tcase_add_loop_test(tests, a_restart_at_any_frame_gives_the_same_bits, 0,
                        NUM_SCENARIOS * NUM_VARIANTS);
    tcase_add_test(tests, a_restart_keeps_the_bits_while_auto_changes_the_solver);
    tcase_add_loop_test(tests, a_context_that_has_gone_on_returns_to_a_checkpoint, 0,
                        2 * NUM_VARIANTS);
    tcase_add_loop_test(tests, other_options_keep_the_electrodes_state, 0, NUM_VARIANTS);
    tcase_add_test(tests, a_truncated_checkpoint_is_refused);
    tcase_add_test(tests, a_checkpoint_with_a_flipped_bit_is_refused);
    tcase_add_test(tests, a_checkpoint_of_a_future_version_is_refused);
    tcase_add_loop_test(tests, a_checkpoint_of_another_model_is_refused, 0, 4);
    tcase_add_test(tests, a_path_that_leads_nowhere_is_refused);
    tcase_add_loop_test(tests, a_checkpoint_that_is_refused_late_changes_nothing_either, 0, 2);
    tcase_add_test(tests, a_checkpoint_replaces_no_file_of_another_kind);
    suite_add_tcase(suite, tests);
    return suite;
}
