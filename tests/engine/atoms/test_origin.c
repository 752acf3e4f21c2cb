/* The atoms, and not the box's origin, say where a slab or a finite field ends along z. */
#include "suite.h"

#include "support/assertions.h"
#include "support/builders.h"
#include "support/comparison.h"
#include "support/fixture_file.h"
#include "support/geometry.h"
#include "support/host.h"

#define HEIGHT 4.4
#define TOLERANCE 1e-4

enum { SHEET = 9, SHIFTS = 12 };

typedef struct layer {
    double z;
    int electrode; /* NO_ELECTRODE for uncharged atoms */
} layer;

typedef struct layout {
    int num_layers;
    layer layers[6];
    int num_ions;
    double lowest_ion, highest_ion;
} layout;

/* Two layers in each electrode, one behind it, and 1.2 nm of vacuum. */
#define CAPACITOR_LAYERS                                                                           \
    6,                                                                                             \
    {                                                                                              \
        {0.6, NO_ELECTRODE}, {0.85, 0}, {1.1, 0}, {3.3, 1}, {3.55, 1},                             \
        {                                                                                          \
            3.8, NO_ELECTRODE                                                                      \
        }                                                                                          \
    }

static const layout FULL_CAPACITOR = {CAPACITOR_LAYERS, 60, 1.38, 3.02};
/* The gap between its ions is wider than the vacuum. */
static const layout DILUTE_CAPACITOR = {CAPACITOR_LAYERS, 2, 1.4, 3};
static const layout EMPTY_CAPACITOR = {CAPACITOR_LAYERS, 0, 0, 0};
static const layout FILM = {0, {{0, 0}}, 80, 1, 3};
static const layout FILM_ON_ELECTRODE = {2, {{0.85, 0}, {1.1, 0}}, 80, 1.38, 3};

/* The ions have evenly spaced heights, and are neutral. */
static test_system *build(const layout *plan, leyden_boundary boundary)
{
    const int first_ion = plan->num_layers * SHEET;
    test_system *system = system_create(first_ion + plan->num_ions);
    system->method = LEYDEN_METHOD_PME;
    system->periodic = true;
    system->boundary = boundary;
    system->cutoff = 0.9;
    system->tolerance = TOLERANCE;
    system->box[0] = system->box[4] = 2;
    system->box[8] = HEIGHT;
    for (int i = 0; i < system->num_atoms; i++) {
        double *position = system->positions[i];
        const int ion = i - first_ion, column = i % 3, row = i / 3 % 3;
        system->sigmas[i] = 0.25;
        system->epsilons[i] = 0.5;
        if (ion < 0) {
            const layer *own = &plan->layers[i / SHEET];
            position[0] = 2.0 * column / 3;
            position[1] = 2.0 * row / 3;
            position[2] = own->z;
            system->electrode_of[i] = own->electrode;
            if (own->electrode >= system->num_electrodes)
                system->num_electrodes = own->electrode + 1;
        } else {
            position[0] = fmod(0.2 + 1.5098 * ion, 2);
            position[1] = fmod(0.5 + 1.1397 * ion, 2);
            position[2] = plan->lowest_ion +
                          (plan->highest_ion - plan->lowest_ion) * ion / (plan->num_ions - 1);
            system->charges[i] = ion % 2 ? -0.5 : 0.5;
        }
    }
    for (int e = 0; e < system->num_electrodes; e++)
        system->electrodes[e] = (test_electrode){(2 * e - 1) * LEYDEN_VOLT, 0.06, 0};
    clear_cutoffs(system);
    return system;
}

static void shift_along_z(test_system *system, double shift, bool wraps)
{
    for (int i = 0; i < system->num_atoms; i++) {
        double *z = &system->positions[i][2];
        *z += shift;
        *z -= wraps ? HEIGHT * floor((*z - system->origin[2]) / HEIGHT) : 0;
    }
}

/* PME's error is about the tolerance in the forces, and a few times that in the charges. */
static void assert_same_physics(const results *actual, const results *expected)
{
    double errors[2] = {0, 0}, sizes[2] = {0, 0};
    for (int i = 0; i < expected->num_atoms; i++) {
        errors[0] += pow(actual->charges[i] - expected->charges[i], 2);
        sizes[0] += fabs(expected->charges[i]) == 0.5 ? 0 : pow(expected->charges[i], 2);
        for (int x = 0; x < 3; x++) {
            errors[1] += pow(actual->forces[i][x] - expected->forces[i][x], 2);
            sizes[1] += pow(expected->forces[i][x], 2);
        }
    }
    for (int which = 0; which < 2; which++)
        ck_assert_msg(sqrt(errors[which]) <= 5 * TOLERANCE * sqrt(sizes[which]),
                      "the %s are off by %g", which ? "forces" : "charges",
                      sqrt(errors[which] / sizes[which]));
}

static void assert_next_frame_gives(leyden_context *context, const test_system *system,
                                    const oracle *answer)
{
    results *actual = host_evaluate(context, system);
    assert_same_physics(actual, answer->exact);
    results_destroy(actual);
}

static const struct {
    const layout *plan;
    leyden_boundary boundary;
    bool may_wrap;
} CELLS[] = {{&FULL_CAPACITOR, LEYDEN_BOUNDARY_SLAB, true},
             {&FULL_CAPACITOR, LEYDEN_BOUNDARY_FINITE_FIELD, true},
             {&DILUTE_CAPACITOR, LEYDEN_BOUNDARY_SLAB, true},
             {&DILUTE_CAPACITOR, LEYDEN_BOUNDARY_FINITE_FIELD, true},
             {&EMPTY_CAPACITOR, LEYDEN_BOUNDARY_SLAB, false},
             {&EMPTY_CAPACITOR, LEYDEN_BOUNDARY_FINITE_FIELD, false},
             {&FILM, LEYDEN_BOUNDARY_SLAB, true},
             {&FILM_ON_ELECTRODE, LEYDEN_BOUNDARY_SLAB, true}};
enum { NUM_CELLS = sizeof CELLS / sizeof *CELLS };

/* One context sees all frames, and each frame also gets a fresh one. */
START_TEST(a_shift_along_z_changes_no_charge_or_force)
{
    const int cell = _i / 2, variant = _i % 2 ? FIRST_CG_VARIANT : LEYDEN_PRECISION_MIXED;
    random_stream stream = {(uint64_t)_i};
    test_system *unshifted = build(CELLS[cell].plan, CELLS[cell].boundary);
    oracle *answer = oracle_create(unshifted);
    leyden_context *context = host_context(unshifted, variant_options(variant));
    for (int n = 0; n < SHIFTS; n++) {
        test_system *system = build(CELLS[cell].plan, CELLS[cell].boundary);
        system->origin[2] = n % 3 == 2 ? random_between(&stream, -10, 10) : 0;
        shift_along_z(system, random_between(&stream, -12, 12), CELLS[cell].may_wrap && n % 4 > 0);
        assert_success(leyden_set_origin(context, system->origin));
        assert_next_frame_gives(context, system, answer);
        leyden_context *fresh = host_context(system, variant_options(variant));
        assert_next_frame_gives(fresh, system, answer);
        leyden_context_destroy(fresh);
        system_destroy(system);
    }
    leyden_context_destroy(context);
    oracle_destroy(answer);
    system_destroy(unshifted);
}
END_TEST

static leyden_context *restart(leyden_context *context, const test_system *system)
{
    assert_success(leyden_write_checkpoint(context, fixture_path()));
    leyden_context_destroy(context);
    context = host_context(system, variant_options(FIRST_CG_VARIANT));
    assert_success(leyden_read_checkpoint(context, fixture_path()));
    return context;
}

/* The steps are too short to count as jumps, so the boundary has to make way. */
START_TEST(a_cell_may_drift_through_the_boundary_and_restart_on_its_way)
{
    test_system *system = build(&FULL_CAPACITOR, CELLS[_i % 2].boundary);
    oracle *answer = oracle_create(system);
    leyden_context *context = host_context(system, variant_options(FIRST_CG_VARIANT));
    leyden_context *restarted = host_context(system, variant_options(FIRST_CG_VARIANT));
    for (int step = 0; step < 45; step++) {
        shift_along_z(system, 0.11, _i / 2);
        results *actual = host_evaluate(context, system), *again = host_evaluate(restarted, system);
        assert_same_physics(actual, answer->exact);
        assert_same_bits(again, actual);
        if (step % 4 == 0)
            restarted = restart(restarted, system);
        results_destroy(again);
        results_destroy(actual);
    }
    leyden_context_destroy(restarted);
    leyden_context_destroy(context);
    oracle_destroy(answer);
    system_destroy(system);
}
END_TEST

START_TEST(a_few_evaporated_ions_do_not_hide_the_vacuum)
{
    const layout plan = {CAPACITOR_LAYERS, 100, 1.38, 3.02};
    test_system *system = build(&plan, LEYDEN_BOUNDARY_FINITE_FIELD);
    system->positions[system->num_atoms - 1][2] = 4.2;
    clear_cutoffs(system);
    oracle *answer = oracle_create(system);
    shift_along_z(system, -2.2, true);
    leyden_context *context = host_context(system, host_options(LEYDEN_PRECISION_MIXED));
    assert_next_frame_gives(context, system, answer);
    leyden_context_destroy(context);
    oracle_destroy(answer);
    system_destroy(system);
}
END_TEST

/* Until no box of that height holds it, the ion stays on the side where it left. */
START_TEST(an_ion_that_evaporates_from_a_slab_is_right_until_it_is_an_error)
{
    test_system *system = build(&FULL_CAPACITOR, LEYDEN_BOUNDARY_SLAB);
    test_system *given = build(&FULL_CAPACITOR, LEYDEN_BOUNDARY_SLAB);
    const int ion = system->num_atoms - 1;
    shift_along_z(given, 2, _i);
    leyden_context *context = host_context(given, host_options(LEYDEN_PRECISION_MIXED));
    leyden_status status = LEYDEN_SUCCESS;
    double z = 4.05;
    while (status == LEYDEN_SUCCESS && z < 6) {
        system->positions[ion][2] = z;
        given->positions[ion][2] = z + 2 - _i * HEIGHT;
        status = leyden_evaluate(context, given->box, given->positions, FORCES_AND_ENERGY);
        z += 0.04;
    }
    ck_assert_int_eq(status, LEYDEN_ERROR_GEOMETRY);
    assert_message_names(ion);
    assert_near(z, 0.6 + HEIGHT - 0.1 * _i, 0.1);

    system->positions[ion][2] -= 0.7;
    given->positions[ion][2] -= 0.7;
    oracle *answer = oracle_create(system);
    assert_next_frame_gives(context, given, answer);
    oracle_destroy(answer);
    leyden_context_destroy(context);
    system_destroy(given);
    system_destroy(system);
}
END_TEST

/* Each would come to lie in the liquid, if heights were simply taken modulo the box. */
START_TEST(an_atom_far_outside_a_whole_slab_is_no_wrapped_one)
{
    static const double heights[] = {2 + HEIGHT, 2 - HEIGHT, 1.3 + HEIGHT, 2 + 3 * HEIGHT};
    test_system *system = build(_i < 4 ? &FULL_CAPACITOR : &FILM, LEYDEN_BOUNDARY_SLAB);
    system->positions[system->num_atoms - 5][2] = heights[_i % 4];
    leyden_context *context = host_context(system, host_options(LEYDEN_PRECISION_MIXED));
    assert_status(leyden_evaluate(context, system->box, system->positions, LEYDEN_FORCES),
                  LEYDEN_ERROR_GEOMETRY);
    assert_message_has("left the slab");
    assert_message_names(system->num_atoms - 5);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

/* Each has a wider gap inside than across the box's faces, or a dry space between its electrodes.
 */
static const layout WHOLE_SLABS[] = {
    /* a gate behind the electrode, and a free surface */
    {2, {{0.1, 0}, {1.1, 1}}, 80, 1.38, 3.4},
    /* the same under a wall, in a tight box */
    {3, {{0.03, 0}, {1.1, 1}, {4.35, NO_ELECTRODE}}, 180, 1.38, 4.05},
    /* a film, vapour and a counter-electrode */
    {2, {{0.05, 0}, {4.35, 1}}, 80, 0.35, 2},
    /* a pore between two plates of one electrode */
    {2, {{0.05, 0}, {4.35, 0}}, 60, 0.35, 4.05},
    /* an empty capacitor in a tight box */
    {4, {{0.05, 0}, {0.3, 0}, {4.1, 1}, {4.35, 1}}, 0, 0, 0}};

START_TEST(a_whole_slab_is_taken_as_it_is_given)
{
    test_system *system = build(&WHOLE_SLABS[_i], LEYDEN_BOUNDARY_SLAB);
    assert_right_in_both_precisions(system);
    system_destroy(system);
}
END_TEST

/* Two ions above a gate and an electrode look like a capacitor that has been wrapped. */
START_TEST(a_host_may_keep_the_boundary_at_the_origin)
{
    const layout plan = {2, {{0.1, 0}, {1.1, 1}}, 2, 1.6, 2.5};
    test_system *system = build(&plan, CELLS[_i].boundary);
    system->boundary_at_origin = true;
    assert_right_in_both_precisions(system);
    system_destroy(system);
}
END_TEST

START_TEST(an_empty_slab_that_is_cut_through_an_electrode_is_refused)
{
    test_system *system = build(&EMPTY_CAPACITOR, LEYDEN_BOUNDARY_SLAB);
    shift_along_z(system, -1, true);
    leyden_context *context = host_context(system, host_options(LEYDEN_PRECISION_MIXED));
    assert_status(leyden_evaluate(context, system->box, system->positions, LEYDEN_FORCES),
                  LEYDEN_ERROR_GEOMETRY);
    assert_message_has("unwrap");
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

/* A tilt of c moves no atom along z. */
START_TEST(a_finite_field_may_have_a_box_that_leans)
{
    test_system *system = build(&FULL_CAPACITOR, LEYDEN_BOUNDARY_FINITE_FIELD);
    system->box[6] = 0.6;
    system->box[7] = -0.3;
    assert_right_in_every_variant(system);
    system_destroy(system);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("origin");
    TCase *tests = tcase_create("origin");
    tcase_add_checked_fixture(tests, create_fixture_folder, remove_fixture_folder);
    tcase_add_loop_test(tests, a_shift_along_z_changes_no_charge_or_force, 0, 2 * NUM_CELLS);
    tcase_add_loop_test(tests, a_cell_may_drift_through_the_boundary_and_restart_on_its_way, 0, 4);
    tcase_add_test(tests, a_few_evaporated_ions_do_not_hide_the_vacuum);
    tcase_add_loop_test(tests, an_ion_that_evaporates_from_a_slab_is_right_until_it_is_an_error, 0,
                        2);
    tcase_add_loop_test(tests, an_atom_far_outside_a_whole_slab_is_no_wrapped_one, 0, 8);
    tcase_add_loop_test(tests, a_whole_slab_is_taken_as_it_is_given, 0,
                        sizeof WHOLE_SLABS / sizeof *WHOLE_SLABS);
    tcase_add_loop_test(tests, a_host_may_keep_the_boundary_at_the_origin, 0, 2);
    tcase_add_test(tests, an_empty_slab_that_is_cut_through_an_electrode_is_refused);
    tcase_add_test(tests, a_finite_field_may_have_a_box_that_leans);
    suite_add_tcase(suite, tests);
    return suite;
}
