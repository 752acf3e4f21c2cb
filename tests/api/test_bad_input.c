/* Bad input to a context gives a status and a message that names the cause, and harms nothing. */
#include "suite.h"

#include "support/allocation.h"
#include "support/assertions.h"
#include "support/builders.h"
#include "support/comparison.h"
#include "support/geometry.h"
#include "support/host.h"

#include <stdlib.h>

/* Both have charge and Lennard-Jones in a fluid. */
enum { FIRST = 57, SECOND = 131 };

enum { NO_CUTOFF, REACTION_FIELD, PME, CAPACITOR, NUM_KINDS };

/* A context, and a copy of its system's configuration to spoil. */
typedef struct trial {
    test_system *system;
    leyden_precision precision;
    leyden_context *context;
    double box[9];
    double (*positions)[3];
} trial;

static test_system *build_kind(int kind)
{
    if (kind != CAPACITOR)
        return build_fluid((fluid_recipe){.num_atoms = 200,
                                          .method = LEYDEN_METHOD_NO_CUTOFF + kind,
                                          .cutoff = 0.9,
                                          .box = {2.1, 0, 0, 0, 2.2, 0, 0, 0, 2.3}});
    test_system *system = build_capacitor((capacitor_recipe){2, 6, 100, .triclinic = false});
    for (int i = 0; i < system->num_atoms; i++)
        if (system->electrode_of[i] != NO_ELECTRODE)
            system->epsilons[i] = 0;
    return system;
}

static void restore(trial *run)
{
    memcpy(run->box, run->system->box, sizeof run->box);
    memcpy(run->positions, run->system->positions,
           (size_t)run->system->num_atoms * sizeof(double[3]));
}

static trial start(test_system *system, leyden_precision precision)
{
    trial run = {.system = system, .precision = precision};
    run.context = host_context(system, variant_options(precision));
    run.positions = allocate_zeros(system->num_atoms, sizeof *run.positions);
    restore(&run);
    return run;
}

static leyden_status evaluate(const trial *run)
{
    return leyden_evaluate(run->context, run->box, run->positions, FORCES_AND_ENERGY);
}

/* After a failure there is no result, not even an old one, until the next evaluation. */
static void assert_recovery(trial *run)
{
    double energy = 0;
    assert_status(leyden_get_energy(run->context, LEYDEN_TERM_TOTAL, &energy),
                  LEYDEN_ERROR_ARGUMENT);
    assert_status(leyden_get_forces(run->context, run->positions), LEYDEN_ERROR_ARGUMENT);
    restore(run);
    assert_next_frame_is_right(run->context, run->system, run->precision);
}

static void finish(trial *run)
{
    free(run->positions);
    leyden_context_destroy(run->context);
    system_destroy(run->system);
}

START_TEST(a_box_that_has_collapsed_is_refused)
{
    trial run = start(build_kind(_i), LEYDEN_PRECISION_MIXED);
    for (size_t axis = 0; axis < 3; axis++) {
        run.box[4 * axis] = 1.79e-6;
        assert_status(evaluate(&run), LEYDEN_ERROR_GEOMETRY);
        assert_message_has("cutoff");
        assert_message_has("1.79e-06");
        assert_recovery(&run);
    }
    finish(&run);
}
END_TEST

START_TEST(a_malformed_box_is_refused)
{
    static const struct {
        int entry;
        double value;
    } faults[] = {{0, NAN}, {8, INFINITY}, {6, NAN}, {4, -3}, {4, 0}, {1, 0.2}};
    trial run = start(build_kind(PME), LEYDEN_PRECISION_MIXED);
    for (size_t n = 0; n < sizeof faults / sizeof faults[0]; n++) {
        run.box[faults[n].entry] = faults[n].value;
        assert_status(evaluate(&run), LEYDEN_ERROR_GEOMETRY);
        assert_message_has("box");
        assert_recovery(&run);
    }
    ck_assert_int_ne(leyden_evaluate(run.context, NULL, run.positions, LEYDEN_FORCES),
                     LEYDEN_SUCCESS);
    assert_message_has("box");
    finish(&run);
}
END_TEST

START_TEST(a_position_that_is_not_finite_is_named)
{
    const double faults[3] = {NAN, INFINITY, -INFINITY};
    trial run = start(build_kind(_i / NUM_PRECISIONS), _i % NUM_PRECISIONS);
    for (int x = 0; x < 3; x++) {
        const int atom =
            x == 2 && run.system->num_electrodes > 0 ? system_atom_of(run.system, 1, 20) : SECOND;
        run.positions[atom][x] = faults[x];
        assert_status(evaluate(&run), LEYDEN_ERROR_GEOMETRY);
        assert_message_has("finite");
        assert_message_names(atom);
        assert_recovery(&run);
    }
    finish(&run);
}
END_TEST

/* As after a simulation has blown up: finite, but with no digits left for a place in the box. */
START_TEST(an_absurdly_distant_position_is_named)
{
    trial run = start(build_kind(PME), _i);
    run.positions[SECOND][1] = 1e300;
    assert_status(evaluate(&run), LEYDEN_ERROR_GEOMETRY);
    assert_message_names(SECOND);
    assert_recovery(&run);
    finish(&run);
}
END_TEST

static int interacting_atom_from(const test_system *system, int atom)
{
    while (system->epsilons[atom] == 0 || system->charges[atom] == 0)
        atom++;
    return atom;
}

/* Atoms that are a little further apart have forces that test_dynamic_range checks. */
START_TEST(atoms_on_top_of_each_other_are_named)
{
    static const double gaps[] = {0, 1e-9, 1e-6, 1e-4};
    trial run = start(build_kind(_i / NUM_PRECISIONS), _i % NUM_PRECISIONS);
    const int first = interacting_atom_from(run.system, FIRST);
    const int second = interacting_atom_from(run.system, SECOND);
    for (int n = 0; n < 4; n++) {
        memcpy(run.positions[second], run.positions[first], sizeof(double[3]));
        run.positions[second][n % 3] += gaps[n];
        if (run.system->periodic)
            add_box_vectors(run.box, 0, n % 2, 0, run.positions[second]);
        assert_status(evaluate(&run), LEYDEN_ERROR_GEOMETRY);
        assert_message_names(first);
        assert_message_names(second);
        assert_recovery(&run);
    }
    finish(&run);
}
END_TEST

START_TEST(atoms_on_top_of_each_other_spoil_the_energy_alone_too)
{
    trial run = start(build_kind(REACTION_FIELD), _i);
    memcpy(run.positions[SECOND], run.positions[FIRST], sizeof(double[3]));
    assert_status(leyden_evaluate(run.context, run.box, run.positions, LEYDEN_ENERGY),
                  LEYDEN_ERROR_GEOMETRY);
    assert_message_names(FIRST);
    assert_message_names(SECOND);
    assert_recovery(&run);
    finish(&run);
}
END_TEST

START_TEST(the_atoms_of_an_exception_on_top_of_each_other_are_named)
{
    test_system *system = build_kind(REACTION_FIELD);
    system_add_pair(system, (special_pair){PAIR_SCALED, FIRST, SECOND, .coulomb_weight = 0.5});
    trial run = start(system, _i);
    memcpy(run.positions[SECOND], run.positions[FIRST], sizeof(double[3]));
    assert_status(evaluate(&run), LEYDEN_ERROR_GEOMETRY);
    assert_message_names(FIRST);
    assert_message_names(SECOND);
    assert_recovery(&run);
    finish(&run);
}
END_TEST

START_TEST(all_atoms_at_the_origin_are_refused)
{
    trial run = start(build_kind(_i / NUM_PRECISIONS), _i % NUM_PRECISIONS);
    memset(run.positions, 0, (size_t)run.system->num_atoms * sizeof(double[3]));
    assert_status(evaluate(&run), LEYDEN_ERROR_GEOMETRY);
    assert_message_has("atoms");
    assert_recovery(&run);
    finish(&run);
}
END_TEST

/* Without Lennard-Jones, only their two equal rows of the matrix give them away. */
START_TEST(electrode_atoms_on_top_of_each_other_are_named)
{
    trial run = start(build_kind(CAPACITOR), _i);
    const int first = system_atom_of(run.system, 0, 10);
    const int second = system_atom_of(run.system, 0, 30);
    memcpy(run.positions[second], run.positions[first], sizeof(double[3]));
    const leyden_status status = evaluate(&run);
    ck_assert(status == LEYDEN_ERROR_GEOMETRY || status == LEYDEN_ERROR_SINGULAR);
    assert_message_names(first);
    assert_message_names(second);
    assert_recovery(&run);
    finish(&run);
}
END_TEST

START_TEST(a_singular_matrix_is_refused)
{
    trial run = start(build_kind(CAPACITOR), _i);
    test_system squeezed = *run.system;
    squeezed.positions = run.positions;
    /* Before there is a factorisation, and in place of a good one. A retry must not pass. */
    for (int round = 0; round < 2; round++) {
        squeeze_electrodes(&squeezed);
        assert_status(evaluate(&run), LEYDEN_ERROR_SINGULAR);
        assert_status(evaluate(&run), LEYDEN_ERROR_SINGULAR);
        assert_message_has("matrix");
        assert_recovery(&run);
    }
    finish(&run);
}
END_TEST

/* Half a matrix of floats for 72 atoms takes 10 kB. */
START_TEST(a_matrix_that_does_not_fit_is_refused)
{
    test_system *system = build_kind(CAPACITOR);
    leyden_model *model = system_model(system);
    leyden_options *options = variant_options(_i);
    assert_success(leyden_options_set_matrix_memory(options, 5000));
    leyden_context *context = NULL;
    leyden_status status = leyden_context_create(model, options, MPI_COMM_SELF, &context);
    if (status == LEYDEN_SUCCESS) {
        host_own_all_atoms(context, system->num_atoms);
        status = leyden_evaluate(context, system->box, system->positions, LEYDEN_FORCES);
        leyden_context_destroy(context);
    }
    assert_status(status, LEYDEN_ERROR_MEMORY);
    assert_message_has("matrix");
    assert_message_names(72);

    assert_success(leyden_options_set_matrix_memory(options, 10000000));
    context = host_context(system, options);
    assert_next_frame_is_right(context, system, _i);
    leyden_context_destroy(context);
    leyden_model_destroy(model);
    system_destroy(system);
}
END_TEST

START_TEST(missing_repeated_and_unknown_ids_are_named)
{
    enum { COUNT = 200 };
    trial run = start(build_kind(REACTION_FIELD), LEYDEN_PRECISION_MIXED);
    int ids[COUNT + 1];
    for (int i = 0; i < COUNT; i++)
        ids[i] = (i + FIRST + 1) % COUNT;
    assert_status(leyden_set_local_atoms(run.context, COUNT - 1, ids), LEYDEN_ERROR_ARGUMENT);
    assert_message_names(FIRST);
    ids[COUNT] = SECOND;
    assert_status(leyden_set_local_atoms(run.context, COUNT + 1, ids), LEYDEN_ERROR_ARGUMENT);
    ids[COUNT - 1] = SECOND;
    assert_status(leyden_set_local_atoms(run.context, COUNT, ids), LEYDEN_ERROR_ARGUMENT);
    ck_assert(message_has_number(FIRST) || message_has_number(SECOND));
    ids[COUNT - 1] = 777;
    assert_status(leyden_set_local_atoms(run.context, COUNT, ids), LEYDEN_ERROR_ARGUMENT);
    assert_message_names(777);
    ids[COUNT - 1] = -1;
    assert_status(leyden_set_local_atoms(run.context, COUNT, ids), LEYDEN_ERROR_ARGUMENT);
    assert_status(leyden_set_local_atoms(run.context, -1, ids), LEYDEN_ERROR_ARGUMENT);
    assert_status(leyden_set_local_atoms(run.context, COUNT, NULL), LEYDEN_ERROR_ARGUMENT);
    host_own_all_atoms(run.context, COUNT);
    assert_recovery(&run);
    finish(&run);
}
END_TEST

START_TEST(calls_out_of_order_are_refused)
{
    test_system *system = build_kind(CAPACITOR);
    leyden_context *context =
        host_context_on(system, host_options(LEYDEN_PRECISION_MIXED), MPI_COMM_SELF);
    double value = 0;
    assert_status(leyden_evaluate(context, system->box, system->positions, LEYDEN_ENERGY),
                  LEYDEN_ERROR_ARGUMENT);
    assert_message_has("leyden_set_local_atoms");
    host_own_all_atoms(context, system->num_atoms);
    assert_status(leyden_get_electrode(context, 0, &value, NULL), LEYDEN_ERROR_ARGUMENT);
    assert_status(leyden_evaluate_end(context), LEYDEN_ERROR_ARGUMENT);

    assert_success(leyden_evaluate_begin(context, system->box, system->positions, LEYDEN_ENERGY));
    assert_status(leyden_get_energy(context, LEYDEN_TERM_TOTAL, &value), LEYDEN_ERROR_ARGUMENT);
    assert_status(leyden_evaluate_begin(context, system->box, system->positions, LEYDEN_ENERGY),
                  LEYDEN_ERROR_ARGUMENT);
    assert_success(leyden_evaluate_end(context));
    assert_next_frame_is_right(context, system, LEYDEN_PRECISION_MIXED);
    ck_assert_int_eq(host_statistic(context, LEYDEN_STATISTIC_EVALUATIONS), 2);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

START_TEST(bad_arguments_change_nothing)
{
    trial run = start(build_kind(CAPACITOR), LEYDEN_PRECISION_MIXED);
    leyden_context *context = run.context;
    const int ion = system_atom_of(run.system, NO_ELECTRODE, 0);
    const int with_electrode_atom[2] = {ion, system_atom_of(run.system, 0, 0)};
    const int with_unknown_atom[2] = {ion, run.system->num_atoms};
    const double charges[3] = {5, 5, NAN};
    assert_status(leyden_set_charges(context, 2, with_electrode_atom, charges),
                  LEYDEN_ERROR_ARGUMENT);
    assert_status(leyden_set_charges(context, 2, with_unknown_atom, charges),
                  LEYDEN_ERROR_ARGUMENT);
    assert_status(leyden_set_charges(context, 1, &ion, &charges[2]), LEYDEN_ERROR_ARGUMENT);
    assert_status(leyden_set_potential(context, 2, 1), LEYDEN_ERROR_ARGUMENT);
    assert_status(leyden_set_potential(context, 0, NAN), LEYDEN_ERROR_ARGUMENT);
    assert_status(leyden_set_array_unit(context, LEYDEN_ARRAY_FORCES, 0), LEYDEN_ERROR_ARGUMENT);
    assert_status(
        leyden_describe_array(context, LEYDEN_ARRAY_FORCES, LEYDEN_FLOAT, LEYDEN_MEMORY_HOST, 0, 1),
        LEYDEN_ERROR_ARGUMENT);
    assert_status(leyden_evaluate(context, run.box, NULL, LEYDEN_FORCES), LEYDEN_ERROR_ARGUMENT);
    assert_status(leyden_evaluate(context, run.box, run.positions, 1024), LEYDEN_ERROR_ARGUMENT);
    assert_recovery(&run);

    double value = 0;
    assert_status(leyden_get_energy(context, (leyden_term)99, &value), LEYDEN_ERROR_ARGUMENT);
    assert_status(leyden_get_electrode(context, -1, &value, NULL), LEYDEN_ERROR_ARGUMENT);
    assert_status(leyden_get_radius_of_gyration(context, 0, &value), LEYDEN_ERROR_ARGUMENT);
    assert_status(leyden_get_forces(context, NULL), LEYDEN_ERROR_ARGUMENT);
    finish(&run);
}
END_TEST

Suite *test_suite(void)
{
    enum { ALL = NUM_KINDS * NUM_PRECISIONS };
    Suite *suite = suite_create("bad_input");
    TCase *geometry = tcase_create("geometry");
    tcase_add_loop_test(geometry, a_box_that_has_collapsed_is_refused, REACTION_FIELD, NUM_KINDS);
    tcase_add_test(geometry, a_malformed_box_is_refused);
    tcase_add_loop_test(geometry, a_position_that_is_not_finite_is_named, 0, ALL);
    tcase_add_loop_test(geometry, an_absurdly_distant_position_is_named, 0, NUM_PRECISIONS);
    tcase_add_loop_test(geometry, atoms_on_top_of_each_other_are_named, 0, ALL);
    tcase_add_loop_test(geometry, atoms_on_top_of_each_other_spoil_the_energy_alone_too, 0,
                        NUM_PRECISIONS);
    tcase_add_loop_test(geometry, the_atoms_of_an_exception_on_top_of_each_other_are_named, 0,
                        NUM_PRECISIONS);
    tcase_add_loop_test(geometry, all_atoms_at_the_origin_are_refused, 0, ALL);
    suite_add_tcase(suite, geometry);

    TCase *matrix = tcase_create("matrix");
    tcase_add_loop_test(matrix, electrode_atoms_on_top_of_each_other_are_named, 0, NUM_PRECISIONS);
    tcase_add_loop_test(matrix, a_singular_matrix_is_refused, 0, NUM_PRECISIONS);
    tcase_add_loop_test(matrix, a_matrix_that_does_not_fit_is_refused, 0, NUM_PRECISIONS);
    suite_add_tcase(suite, matrix);

    TCase *calls = tcase_create("calls");
    tcase_add_test(calls, missing_repeated_and_unknown_ids_are_named);
    tcase_add_test(calls, calls_out_of_order_are_refused);
    tcase_add_test(calls, bad_arguments_change_nothing);
    suite_add_tcase(suite, calls);
    return suite;
}
