/* How a host hands over its arrays and asks for results changes none of them. */
#include "suite.h"

#include "support/allocation.h"
#include "support/assertions.h"
#include "support/builders.h"
#include "support/comparison.h"
#include "support/host.h"
#include "support/typed_array.h"

#include <stdlib.h>

/* What an array holds wherever leyden has not written. */
static const double FILLER = 1024;

typedef struct layout {
    array_kind kind;
    int components;
    int64_t atom_stride, component_stride;
    double unit;
} layout;

static test_system *cell;

/* Positions that floats hold exactly let both types give the same bits. */
static void build_cell(void)
{
    cell = build_full_cell();
    for (int i = 0; i < cell->num_atoms; i++)
        for (int x = 0; x < 3; x++)
            cell->positions[i][x] = (float)cell->positions[i][x];
}

static void destroy_cell(void)
{
    system_destroy(cell);
}

static void describe(leyden_context *context, leyden_array array, layout form)
{
    assert_success(leyden_describe_array(context, array, form.kind.type, form.kind.memory,
                                         form.atom_stride, form.component_stride));
    assert_success(leyden_set_array_unit(context, array, form.unit));
}

static int64_t length_of(layout form)
{
    return cell->num_atoms * form.atom_stride + (form.components - 1) * form.component_stride;
}

/* Spreads dense values over filler; NULL leaves only the filler. The caller frees the result. */
static double *lay_out(layout form, const void *dense, double offset)
{
    double *entries = allocate_zeros(length_of(form), sizeof *entries);
    for (int64_t n = 0; n < length_of(form); n++)
        entries[n] = FILLER;
    const double *value = dense;
    for (int i = 0; dense != NULL && i < cell->num_atoms; i++)
        for (int c = 0; c < form.components; c++)
            entries[i * form.atom_stride + c * form.component_stride] =
                offset + *value++ / form.unit;
    return entries;
}

static typed_array create_array(leyden_context *context, layout form, const void *dense)
{
    double *entries = lay_out(form, dense, 0);
    const typed_array array =
        typed_array_create(leyden_context_device(context), form.kind, length_of(form), entries);
    free(entries);
    return array;
}

static void assert_array_holds(typed_array array, layout form, const void *dense, double offset)
{
    double *expected = lay_out(form, dense, offset);
    double *actual = allocate_zeros(array.length, sizeof *actual);
    typed_array_read(array, actual);
    for (int n = 0; n < array.length; n++)
        if (!(fabs(actual[n] - expected[n]) <=
              2 * type_epsilon(form.kind.type) * (fabs(expected[n]) + offset)))
            ck_abort_msg("entry %d is %.17g, not %.17g", n, actual[n], expected[n]);
    free(actual);
    free(expected);
}

static layout vector_layout(int nth, double unit)
{
    /* Padded to four, or each component in a plane of its own. */
    if (nth < NUM_ARRAY_KINDS)
        return (layout){nth_array_kind(nth), 3, 4, 1, unit};
    return (layout){nth_array_kind(nth), 3, 1, cell->num_atoms + 5, unit};
}

START_TEST(arrays_of_any_type_memory_stride_and_unit_hold_the_same_results)
{
    const leyden_precision precision = _i / 3 % NUM_PRECISIONS;
    const layout position_form = vector_layout(_i, 0.125);
    const layout force_form = vector_layout((_i + 7) % (2 * NUM_ARRAY_KINDS), 41.84);
    const layout charge_form = {nth_array_kind(_i), 1, 1 + _i / NUM_ARRAY_KINDS, 1, 0.3};
    results *expected = host_evaluate_afresh(cell, precision);
    leyden_context *context = host_context(cell, host_options(precision));
    describe(context, LEYDEN_ARRAY_POSITIONS, position_form);
    describe(context, LEYDEN_ARRAY_FORCES, force_form);
    describe(context, LEYDEN_ARRAY_CHARGES, charge_form);
    const typed_array positions = create_array(context, position_form, cell->positions);
    const typed_array bound = create_array(context, force_form, NULL);
    const typed_array forces = create_array(context, force_form, NULL);
    const typed_array charges = create_array(context, charge_form, NULL);

    assert_success(leyden_bind_forces(context, bound.data));
    assert_success(leyden_evaluate(context, cell->box, positions.data, FORCES_AND_ENERGY));
    assert_array_holds(bound, force_form, expected->forces, 0);
    assert_success(leyden_get_forces(context, forces.data));
    assert_array_holds(forces, force_form, expected->forces, 0);
    assert_success(leyden_get_charges(context, charges.data));
    assert_array_holds(charges, charge_form, expected->charges, 0);
    assert_array_holds(positions, position_form, cell->positions, 0);

    typed_array_destroy(charges);
    typed_array_destroy(forces);
    typed_array_destroy(bound);
    typed_array_destroy(positions);
    leyden_context_destroy(context);
    results_destroy(expected);
}
END_TEST

START_TEST(forces_may_be_added_to_the_hosts)
{
    const layout form = vector_layout(_i, 4);
    results *expected = host_evaluate_afresh(cell, LEYDEN_PRECISION_MIXED);
    leyden_context *context = host_context(cell, host_options(LEYDEN_PRECISION_MIXED));
    describe(context, LEYDEN_ARRAY_FORCES, form);
    assert_success(leyden_set_force_mode(context, LEYDEN_ADD));
    const typed_array bound = create_array(context, form, NULL);
    const typed_array forces = create_array(context, form, NULL);
    assert_success(leyden_bind_forces(context, bound.data));
    assert_success(leyden_evaluate(context, cell->box, cell->positions, FORCES_AND_ENERGY));
    assert_success(leyden_get_forces(context, forces.data));
    assert_array_holds(bound, form, expected->forces, FILLER);
    assert_array_holds(forces, form, expected->forces, FILLER);
    typed_array_destroy(forces);
    typed_array_destroy(bound);
    leyden_context_destroy(context);
    results_destroy(expected);
}
END_TEST

START_TEST(bound_forces_are_added_once_though_the_list_overflows)
{
    const layout form = {{LEYDEN_DOUBLE, LEYDEN_MEMORY_DEVICE}, 3, 3, 1, 1};
    results *expected = host_evaluate_afresh(cell, LEYDEN_PRECISION_MIXED);
    leyden_options *options = host_options(LEYDEN_PRECISION_MIXED);
    assert_success(leyden_options_set_list_capacity(options, 1));
    leyden_context *context = host_context(cell, options);
    describe(context, LEYDEN_ARRAY_FORCES, form);
    assert_success(leyden_set_force_mode(context, LEYDEN_ADD));
    const typed_array bound = create_array(context, form, NULL);
    assert_success(leyden_bind_forces(context, bound.data));
    assert_success(leyden_evaluate(context, cell->box, cell->positions, FORCES_AND_ENERGY));
    assert_array_holds(bound, form, expected->forces, FILLER);
    typed_array_destroy(bound);
    leyden_context_destroy(context);
    results_destroy(expected);
}
END_TEST

START_TEST(only_a_successful_evaluation_of_forces_writes_bound_forces)
{
    const layout form = {{LEYDEN_DOUBLE, (leyden_memory)_i}, 3, 3, 1, 1};
    leyden_context *context = host_context(cell, host_options(LEYDEN_PRECISION_MIXED));
    describe(context, LEYDEN_ARRAY_FORCES, form);
    const typed_array bound = create_array(context, form, NULL);
    assert_success(leyden_bind_forces(context, bound.data));
    assert_success(leyden_evaluate(context, cell->box, cell->positions, LEYDEN_ENERGY));

    double *position = cell->positions[system_atom_of(cell, NO_ELECTRODE, 0)];
    double start[3];
    memcpy(start, position, sizeof start);
    position[1] = NAN;
    assert_status(leyden_evaluate(context, cell->box, cell->positions, LEYDEN_FORCES),
                  LEYDEN_ERROR_GEOMETRY);
    /* This one shows only once the forces are summed. */
    memcpy(position, cell->positions[system_atom_of(cell, 0, 0)], sizeof start);
    assert_status(leyden_evaluate(context, cell->box, cell->positions, LEYDEN_FORCES),
                  LEYDEN_ERROR_GEOMETRY);
    memcpy(position, start, sizeof start);

    assert_success(leyden_bind_forces(context, NULL));
    assert_success(leyden_evaluate(context, cell->box, cell->positions, LEYDEN_FORCES));
    assert_success(leyden_bind_forces(context, bound.data));
    host_own_all_atoms(context, cell->num_atoms);
    assert_success(leyden_evaluate(context, cell->box, cell->positions, LEYDEN_FORCES));
    assert_array_holds(bound, form, NULL, 0);
    typed_array_destroy(bound);
    leyden_context_destroy(context);
}
END_TEST

START_TEST(forces_on_electrodes_may_be_left_out)
{
    oracle *answer = oracle_create(cell);
    results *full = host_evaluate_afresh(cell, _i);
    leyden_context *context = host_context(cell, host_options(_i));
    assert_success(leyden_evaluate(context, cell->box, cell->positions,
                                   FORCES_AND_ENERGY | LEYDEN_NO_ELECTRODE_FORCES));
    results *partial = host_results(context, cell);
    for (int i = 0; i < cell->num_atoms; i++)
        for (int x = 0; x < 3 && cell->electrode_of[i] != NO_ELECTRODE; x++) {
            assert_near(partial->forces[i][x], 0, 0);
            partial->forces[i][x] = full->forces[i][x];
        }
    assert_equal_to_rounding(partial, full, answer, cell, _i);
    results *next = host_evaluate(context, cell);
    assert_equal_to_rounding(next, full, answer, cell, _i);
    results_destroy(next);
    results_destroy(partial);
    leyden_context_destroy(context);
    results_destroy(full);
    oracle_destroy(answer);
}
END_TEST

START_TEST(each_result_may_be_requested_alone)
{
    oracle *answer = oracle_create(cell);
    leyden_context *context = host_context(cell, host_options(_i));
    results *full = host_evaluate_afresh(cell, _i);
    results *pieces = results_create(cell->num_atoms);
    double energy = 0;

    assert_success(leyden_evaluate(context, cell->box, cell->positions, 0));
    assert_success(leyden_get_charges(context, pieces->charges));
    assert_success(leyden_get_radius_of_gyration(context, 0, &pieces->radii[0]));
    for (int e = 0; e < cell->num_electrodes; e++)
        assert_success(leyden_get_electrode(context, e, &pieces->electrode_charges[e],
                                            &pieces->electrode_potentials[e]));
    assert_success(leyden_get_field(context, pieces->field));

    assert_success(leyden_evaluate(context, cell->box, cell->positions, LEYDEN_FORCES));
    assert_success(leyden_get_forces(context, pieces->forces));
    assert_status(leyden_get_energy(context, LEYDEN_TERM_TOTAL, &energy), LEYDEN_ERROR_ARGUMENT);

    assert_success(leyden_evaluate(context, cell->box, cell->positions, LEYDEN_ENERGY));
    for (int term = 0; term < NUM_TERMS; term++)
        assert_success(leyden_get_energy(context, (leyden_term)term, &pieces->energies[term]));
    assert_status(leyden_get_forces(context, pieces->forces), LEYDEN_ERROR_ARGUMENT);

    assert_equal_to_rounding(pieces, full, answer, cell, _i);
    results_destroy(pieces);
    results_destroy(full);
    leyden_context_destroy(context);
    oracle_destroy(answer);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("arrays");
    TCase *arrays = tcase_create("arrays");
    tcase_add_checked_fixture(arrays, build_cell, destroy_cell);
    tcase_add_loop_test(arrays, arrays_of_any_type_memory_stride_and_unit_hold_the_same_results, 0,
                        2 * NUM_ARRAY_KINDS);
    tcase_add_loop_test(arrays, forces_may_be_added_to_the_hosts, 0, NUM_ARRAY_KINDS);
    tcase_add_test(arrays, bound_forces_are_added_once_though_the_list_overflows);
    tcase_add_loop_test(arrays, only_a_successful_evaluation_of_forces_writes_bound_forces,
                        LEYDEN_MEMORY_HOST, LEYDEN_MEMORY_PINNED + 1);
    suite_add_tcase(suite, arrays);

    TCase *requests = tcase_create("requests");
    tcase_add_checked_fixture(requests, build_cell, destroy_cell);
    tcase_add_loop_test(requests, forces_on_electrodes_may_be_left_out, 0, NUM_PRECISIONS);
    tcase_add_loop_test(requests, each_result_may_be_requested_alone, 0, NUM_PRECISIONS);
    suite_add_tcase(suite, requests);
    return suite;
}
