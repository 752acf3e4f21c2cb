/* A saved factorisation is reused when it is the right one, and never otherwise. */
#include "suite.h"

#include "support/assertions.h"
#include "support/builders.h"
#include "support/comparison.h"
#include "support/fixture_file.h"
#include "support/host.h"

#include <stdlib.h>

static test_system *build_cell(leyden_boundary boundary)
{
    test_system *system = build_small_cell(boundary, 30);
    system->tolerance = 2e-3;
    return system;
}

static void count_warning(const char *message, void *count)
{
    (void)message;
    ++*(int *)count;
}

typedef struct outcome {
    int builds, warnings;
} outcome;

/* Whatever becomes of the file, the bits are those of a context that has none. */
static outcome evaluate_with_file(const test_system *system, leyden_precision precision)
{
    outcome seen = {0};
    leyden_options *options = variant_options(precision);
    assert_success(leyden_options_set_matrix_file(options, fixture_path()));
    assert_success(leyden_options_set_warning_handler(options, count_warning, &seen.warnings));
    leyden_context *context = host_context(system, options);
    leyden_context *plain = host_context(system, variant_options(precision));
    assert_next_frames_have_the_same_bits(context, plain, system);
    seen.builds = (int)host_statistic(context, LEYDEN_STATISTIC_MATRIX_BUILDS);
    leyden_context_destroy(plain);
    leyden_context_destroy(context);
    return seen;
}

static void assert_reused(const test_system *system, leyden_precision precision)
{
    const outcome seen = evaluate_with_file(system, precision);
    ck_assert_int_eq(seen.builds, 0);
    ck_assert_int_eq(seen.warnings, 0);
}

static void assert_replaced(const test_system *system, leyden_precision precision)
{
    const outcome seen = evaluate_with_file(system, precision);
    ck_assert_int_eq(seen.builds, 1);
    ck_assert_int_eq(seen.warnings, 1);
}

START_TEST(a_saved_factorisation_is_reused)
{
    const leyden_precision precision = _i % NUM_PRECISIONS;
    test_system *system = build_cell(_i / NUM_PRECISIONS);
    const outcome first = evaluate_with_file(system, precision);
    ck_assert_int_eq(first.builds, 1);
    ck_assert_int_eq(first.warnings, 0);
    assert_reused(system, precision);

    flow(system, 0.1);
    system->charges[system_atom_of(system, NO_ELECTRODE, 2)] += 0.3;
    system->electrodes[0].potential = 12;
    assert_reused(system, precision);
    system_destroy(system);
}
END_TEST

enum {
    POSITION,
    BOX,
    WIDTH,
    SCREENING,
    HARDNESS,
    TOLERANCE,
    CUTOFF,
    MEMBERS,
    BOUNDARY,
    VACUUM,
    NUM_CHANGES
};

static void change_matrix(test_system *system, int change)
{
    const int atom = system_atom_of(system, 1, 5);
    switch (change) {
    case POSITION:
        system->positions[atom][1] += 1e-3;
        break;
    case BOX:
        system->box[3] += 1e-3;
        break;
    case WIDTH:
        system->electrodes[1].gaussian_width *= 1.001;
        break;
    case SCREENING:
        system->electrodes[0].thomas_fermi_scale = 0.01;
        break;
    case HARDNESS:
        system->hardnesses[atom] = 10;
        break;
    case TOLERANCE:
        system->tolerance *= 0.9;
        break;
    case CUTOFF:
        system->cutoff -= 0.01;
        break;
    case MEMBERS:
        system->electrode_of[atom] = 0;
        break;
    case BOUNDARY:
        system->boundary = LEYDEN_BOUNDARY_SLAB;
        break;
    default:
        system->slab_vacuum = 4.5;
    }
}

START_TEST(a_stale_factorisation_is_replaced)
{
    test_system *system = build_cell(LEYDEN_BOUNDARY_PERIODIC);
    evaluate_with_file(system, _i);
    for (int change = 0; change < NUM_CHANGES; change++) {
        change_matrix(system, change);
        ck_assert_msg(evaluate_with_file(system, _i).builds == 1, "change %d went unseen", change);
    }
    assert_reused(system, _i);
    change_matrix(system, POSITION);
    assert_replaced(system, _i);
    system_destroy(system);
}
END_TEST

/* These may or may not be served by one file; the bits tell if they are served wrongly. */
START_TEST(other_control_or_precision_is_not_misled_by_the_file)
{
    test_system *system = build_cell(LEYDEN_BOUNDARY_PERIODIC);
    evaluate_with_file(system, 1 - _i);
    evaluate_with_file(system, _i);
    system->total_charge_is_free = true;
    evaluate_with_file(system, _i);
    system->held[0] = (held_charge){true, 0.3};
    evaluate_with_file(system, _i);
    system->total_charge_is_free = false;
    system->boundary = LEYDEN_BOUNDARY_FINITE_FIELD;
    evaluate_with_file(system, _i);
    system->origin[2] = 0.8;
    evaluate_with_file(system, _i);
    system_destroy(system);
}
END_TEST

START_TEST(a_damaged_factorisation_is_replaced)
{
    test_system *system = build_cell(LEYDEN_BOUNDARY_PERIODIC);
    evaluate_with_file(system, _i);
    size_t size = 0;
    unsigned char *bytes = read_fixture(&size);
    /* All after the first eight bytes, which say what kind of file it is. */
    const size_t places[] = {8, 17, 41, size / 3, size / 2, size - 9, size - 1};
    for (size_t n = 0; n < sizeof places / sizeof places[0]; n++) {
        write_fixture(bytes, places[n]);
        assert_replaced(system, _i);
        bytes[places[n]] ^= 1U;
        write_fixture(bytes, size);
        bytes[places[n]] ^= 1U;
        assert_replaced(system, _i);
    }
    assert_reused(system, _i);
    free(bytes);
    system_destroy(system);
}
END_TEST

START_TEST(another_kind_of_file_is_neither_used_nor_overwritten)
{
    static const char text[] = "structure: cell.data\n";
    test_system *system = build_cell(LEYDEN_BOUNDARY_PERIODIC);
    write_fixture(text, sizeof text);
    const outcome seen = evaluate_with_file(system, LEYDEN_PRECISION_MIXED);
    ck_assert_int_eq(seen.builds, 1);
    ck_assert_int_gt(seen.warnings, 0);
    size_t size = 0;
    unsigned char *bytes = read_fixture(&size);
    ck_assert(size == sizeof text && memcmp(bytes, text, size) == 0);
    free(bytes);
    system_destroy(system);
}
END_TEST

/* The first context replaces a file that is only a header, and the second reads that. */
START_TEST(a_file_of_version_1_keeps_the_gaussian_splitting)
{
    test_system *system = build_cell(LEYDEN_BOUNDARY_PERIODIC);
    write_fixture("LEYDENMX\1\0\0\0\0\0\0", 16);
    for (int run = 0; run < 2; run++) {
        int warnings = 0;
        leyden_options *options = variant_options(_i);
        assert_success(leyden_options_set_matrix_file(options, fixture_path()));
        assert_success(leyden_options_set_warning_handler(options, count_warning, &warnings));
        leyden_context *context = host_context(system, options);
        assert_next_frame_is_right(context, system, _i);
        ck_assert_int_eq(host_statistic(context, LEYDEN_STATISTIC_MATRIX_BUILDS), 1 - run);
        ck_assert_int_eq(warnings, 2 - run);
        double splitting = 0;
        assert_success(leyden_get_setting(context, LEYDEN_SETTING_SPLITTING, &splitting));
        const double of_openmm = sqrt(-log(2 * system->tolerance)) / system->cutoff;
        assert_near(splitting / of_openmm, 1.03, 0.031);
        leyden_context_destroy(context);
    }
    system_destroy(system);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("matrix_file");
    TCase *tests = tcase_create("matrix_file");
    tcase_add_checked_fixture(tests, create_fixture_folder, remove_fixture_folder);
    tcase_add_loop_test(tests, a_saved_factorisation_is_reused, 0, NUM_BOUNDARIES * NUM_PRECISIONS);
    tcase_add_loop_test(tests, a_stale_factorisation_is_replaced, 0, NUM_PRECISIONS);
    tcase_add_loop_test(tests, other_control_or_precision_is_not_misled_by_the_file, 0,
                        NUM_PRECISIONS);
    tcase_add_loop_test(tests, a_damaged_factorisation_is_replaced, 0, NUM_PRECISIONS);
    tcase_add_test(tests, another_kind_of_file_is_neither_used_nor_overwritten);
    tcase_add_loop_test(tests, a_file_of_version_1_keeps_the_gaussian_splitting, 0, NUM_PRECISIONS);
    suite_add_tcase(suite, tests);
    return suite;
}
