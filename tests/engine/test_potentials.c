/* Each atom's electrostatic potential, against the oracle and as a derivative of the energy. */
#include "suite.h"

#include "support/assertions.h"
#include "support/builders.h"
#include "support/comparison.h"
#include "support/host.h"

typedef enum system_kind {
    NO_CUTOFF,
    REACTION_FIELD,
    PME,
    CELL,
    SLAB,
    FINITE_FIELD,
    NUM_KINDS
} system_kind;

static test_system *build_kind(system_kind kind)
{
    test_system *system = NULL;
    if (kind < CELL) {
        system = build_fluid((fluid_recipe){.num_atoms = 101,
                                            .method = LEYDEN_METHOD_NO_CUTOFF + (int)kind,
                                            .cutoff = 0.9,
                                            .box = {2, 0, 0, 0.3, 2, 0, 0, -0.4, 2}});
        add_special_pairs(system, 0, 0.5, 0.5);
    } else {
        system = build_small_cell((leyden_boundary)(kind - CELL), 61);
        system->electrodes[0].thomas_fermi_scale = 0.7;
        /* Those of the electrolyte are to be ignored. */
        for (int i = 0; i < system->num_atoms; i++)
            system->hardnesses[i] = 300 * (i % 4);
    }
    if (kind != FINITE_FIELD)
        memcpy(system->field, (const double[3]){14, -9, 20}, sizeof system->field);
    system->with_potentials = true;
    return system;
}

START_TEST(potentials_match_the_oracle)
{
    test_system *system = build_kind(_i);
    if (system->num_electrodes > 0)
        assert_right_in_every_variant(system);
    else
        assert_right_in_both_precisions(system);
    system_destroy(system);
}
END_TEST

static double energy_with_charge(leyden_context *context, const test_system *system, int atom,
                                 double change)
{
    const double charge = system->charges[atom] + change;
    double energy = 0;
    assert_success(leyden_set_charges(context, 1, &atom, &charge));
    assert_success(leyden_evaluate(context, system->box, system->positions, LEYDEN_ENERGY));
    assert_success(leyden_get_energy(context, LEYDEN_TERM_TOTAL, &energy));
    assert_success(leyden_set_charges(context, 1, &atom, &system->charges[atom]));
    return energy;
}

/* What the potential at an electrode atom has beyond its electrode's. */
static double common_potential(const results *values, const test_system *system, int atom)
{
    return values->potentials[atom] - values->electrode_potentials[system->electrode_of[atom]];
}

/* kJ/mol/e: sums of 1e4 in floats, or some 1e3 conversions to fixed point, magnified by a solve. */
static const double NOISE[NUM_PRECISIONS] = {
    [LEYDEN_PRECISION_MIXED] = 1e-2, [LEYDEN_PRECISION_DOUBLE] = 1e-5};

/* The energy is quadratic in a charge, so a central difference of any size is exact. With a fixed
 * total the electrodes give up as much charge, at their common potential. */
START_TEST(a_potential_is_the_energys_derivative_by_charge)
{
    const leyden_precision precision = _i % NUM_PRECISIONS;
    test_system *system = build_kind(_i / NUM_PRECISIONS);
    system->tolerance = 5e-4;
    leyden_context *context = host_context(system, host_options(precision));
    results *values = host_evaluate(context, system);
    const double common = system->num_electrodes > 0
                              ? common_potential(values, system, system_atom_of(system, 0, 0))
                              : 0;
    /* An atom of each kind of special pair. */
    for (int p = 0; p < 7; p++) {
        const special_pair *pair = &system->pairs[p];
        const int atom =
            system->electrode_of[pair->first] == NO_ELECTRODE ? pair->first : pair->second;
        if (system->electrode_of[atom] != NO_ELECTRODE)
            continue;
        const double slope = energy_with_charge(context, system, atom, 0.5) -
                             energy_with_charge(context, system, atom, -0.5);
        assert_near(values->potentials[atom] - common, slope, NOISE[precision]);
    }
    results_destroy(values);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

/* The worst of 32 atoms is within sqrt(32) of the root mean square that the solver bounds. */
START_TEST(the_potential_is_uniform_across_an_electrode)
{
    const int variant = _i % NUM_VARIANTS;
    const leyden_precision precision = variant_precision(variant);
    test_system *system = build_kind(CELL + _i / NUM_VARIANTS);
    system->tolerance = 5e-4;
    system->held[1] = (held_charge){true, 0.5};
    results *values = host_evaluate_variant(system, variant);
    const double common = common_potential(values, system, system_atom_of(system, 0, 0));
    const double residual =
        variant < FIRST_CG_VARIANT ? 0 : sqrt(32) * tight_cg_tolerance(precision);
    for (int i = 0; i < system->num_atoms; i++)
        if (system->electrode_of[i] != NO_ELECTRODE)
            assert_near(common_potential(values, system, i), common,
                        NOISE[precision] + 2 * residual);
    results_destroy(values);
    system_destroy(system);
}
END_TEST

START_TEST(potentials_come_only_on_request_and_need_no_other)
{
    test_system *system = build_kind(CELL);
    leyden_context *context = host_context(system, host_options(_i));
    results *values = host_evaluate(context, system);
    results *alone = results_create(system->num_atoms);
    assert_success(leyden_evaluate(context, system->box, system->positions, FORCES_AND_ENERGY));
    assert_status(leyden_get_potentials(context, alone->potentials), LEYDEN_ERROR_ARGUMENT);
    assert_success(leyden_evaluate(context, system->box, system->positions,
                                   LEYDEN_POTENTIALS | LEYDEN_NO_ELECTRODE_FORCES));
    assert_success(leyden_set_array_unit(context, LEYDEN_ARRAY_POTENTIALS, LEYDEN_VOLT));
    assert_success(leyden_get_potentials(context, alone->potentials));
    for (int i = 0; i < system->num_atoms; i++)
        assert_near(alone->potentials[i] * LEYDEN_VOLT, values->potentials[i], NOISE[_i]);
    results_destroy(alone);
    results_destroy(values);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("potentials");
    TCase *tests = tcase_create("potentials");
    tcase_add_loop_test(tests, potentials_match_the_oracle, 0, NUM_KINDS);
    tcase_add_loop_test(tests, a_potential_is_the_energys_derivative_by_charge, 0,
                        NUM_KINDS * NUM_PRECISIONS);
    tcase_add_loop_test(tests, the_potential_is_uniform_across_an_electrode, 0,
                        NUM_BOUNDARIES * NUM_VARIANTS);
    tcase_add_loop_test(tests, potentials_come_only_on_request_and_need_no_other, 0,
                        NUM_PRECISIONS);
    suite_add_tcase(suite, tests);
    return suite;
}
