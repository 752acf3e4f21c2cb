/* Forces against finite differences of the energy, with the electrode charges solved anew. */
#include "suite.h"

#include "support/assertions.h"
#include "support/builders.h"
#include "support/geometry.h"
#include "support/host.h"
#include "support/oracle.h"
#include "support/water.h"

typedef struct difference_scheme {
    double step;  /* nm */
    double noise; /* kJ/mol in an energy */
} difference_scheme;

/* The noise is that of terms of 1e4 kJ/mol in floats, or of some 1e3 conversions to fixed point. */
static const difference_scheme SCHEMES[NUM_PRECISIONS] = {
    [LEYDEN_PRECISION_MIXED] = {2e-3, 2e-3},
    [LEYDEN_PRECISION_DOUBLE] = {1e-4, 2e-7},
};

static const double DIRECTION[3] = {0.48, -0.6, 0.64};

static double energy_after_step(leyden_context *context, test_system *system, int atom, double step)
{
    double start[3];
    memcpy(start, system->positions[atom], sizeof start);
    for (int x = 0; x < 3; x++)
        system->positions[atom][x] += step * DIRECTION[x];
    double energy = 0;
    assert_success(leyden_evaluate(context, system->box, system->positions, LEYDEN_ENERGY));
    assert_success(leyden_get_energy(context, LEYDEN_TERM_TOTAL, &energy));
    memcpy(system->positions[atom], start, sizeof start);
    return energy;
}

/* The energy jumps where a pair crosses the cutoff, so only atoms that none does for can serve. */
static int next_smooth_atom(const test_system *system, int electrode, double step, int *nth)
{
    for (;;) {
        const int atom = system_atom_of(system, electrode, (*nth)++);
        if (is_clear_of_cutoffs(system, atom, step))
            return atom;
    }
}

/* A central difference of r^-12 errs by 13 * 14 / 6 (step / r)^2 of the force. */
static void check_atom(leyden_context *context, test_system *system, const oracle *answer,
                       const results *values, difference_scheme scheme, int atom)
{
    const double truncation = 31 * pow(scheme.step / answer->closest_distance, 2);
    const double ahead = energy_after_step(context, system, atom, scheme.step);
    const double behind = energy_after_step(context, system, atom, -scheme.step);
    const double force = dot(values->forces[atom], DIRECTION);
    const double slope = (ahead - behind) / (2 * scheme.step);
    const double limit = truncation * answer->force_scales[atom] + scheme.noise / scheme.step;
    ck_assert_msg(fabs(force + slope) <= limit,
                  "atom %d of electrode %d has the force %.9g and the slope %.9g, not within %.3g",
                  atom, system->electrode_of[atom], force, slope, limit);
}

/* The first atoms of a water cell's electrolyte are oxygens, so only hydrogens need seeking out. */
static void check_gradient_and_destroy(test_system *system, int variant)
{
    const difference_scheme scheme = SCHEMES[variant_precision(variant)];
    oracle *answer = oracle_create(system);
    leyden_context *context = host_context(system, variant_options(variant));
    results *values = host_evaluate(context, system);
    for (int electrode = NO_ELECTRODE; electrode < system->num_electrodes; electrode++)
        for (int probe = 0, nth = 0; probe < (electrode == NO_ELECTRODE ? 4 : 2); probe++)
            check_atom(context, system, answer, values, scheme,
                       next_smooth_atom(system, electrode, scheme.step, &nth));
    for (int s = 0; s < system->num_sites && s < 4; s++) {
        const int hydrogen = system->sites[s].parents[1 + s % 2];
        if (is_clear_of_cutoffs(system, hydrogen, scheme.step))
            check_atom(context, system, answer, values, scheme, hydrogen);
    }
    results_destroy(values);
    leyden_context_destroy(context);
    oracle_destroy(answer);
    system_destroy(system);
}

/* The default tolerance will do: PME's forces are the gradient of PME's energy on any grid. */
static test_system *build_cell(void)
{
    test_system *system = build_capacitor((capacitor_recipe){2, 6, 121, .triclinic = true});
    add_special_pairs(system, 0, 0.45, 0.5);
    return system;
}

START_TEST(forces_are_the_energy_gradient)
{
    test_system *system = build_cell();
    system->total_charge = 1;
    check_gradient_and_destroy(system, _i);
}
END_TEST

START_TEST(forces_are_the_energy_gradient_with_a_free_total_charge)
{
    test_system *system = build_cell();
    system->total_charge_is_free = true;
    check_gradient_and_destroy(system, _i);
}
END_TEST

START_TEST(forces_are_the_energy_gradient_with_a_field_and_screening)
{
    test_system *system = build_cell();
    memcpy(system->field, (const double[3]){40, -25, 90}, sizeof system->field);
    system->electrodes[0].thomas_fermi_scale = 0.5;
    system->electrodes[1].thomas_fermi_scale = 2;
    check_gradient_and_destroy(system, _i);
}
END_TEST

START_TEST(forces_are_the_energy_gradient_with_a_reaction_field_switching_and_gyration)
{
    test_system *system = build_fluid((fluid_recipe){.num_atoms = 150,
                                                     .method = LEYDEN_METHOD_REACTION_FIELD,
                                                     .cutoff = 0.8,
                                                     .box = {2, 0, 0, 0.3, 2, 0, 0, -0.4, 2}});
    add_special_pairs(system, 0, 0.4, 0.5);
    system->switching_distance = 0.3;
    system->groups[system->num_groups++] = (test_group){0, 1, 40, 2000};
    check_gradient_and_destroy(system, _i);
}
END_TEST

START_TEST(forces_are_the_energy_gradient_in_a_charged_slab_with_a_held_charge_and_hardness)
{
    test_system *system = build_small_cell(LEYDEN_BOUNDARY_SLAB, 61);
    system->tolerance = 5e-4;
    system->total_charge = 1.5;
    system->held[0] = (held_charge){true, -0.4};
    for (int i = 0; i < system->num_atoms; i++)
        system->hardnesses[i] = 400;
    check_gradient_and_destroy(system, _i);
}
END_TEST

/* A site may cross the cutoff unseen, so the tolerance must make the jump there small. */
START_TEST(forces_are_the_energy_gradient_for_four_site_water_in_a_finite_field)
{
    check_gradient_and_destroy(build_water_cell(LEYDEN_BOUNDARY_FINITE_FIELD, _i / NUM_PRECISIONS),
                               _i % NUM_PRECISIONS);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("gradient");
    TCase *gradient = tcase_create("gradient");
    tcase_add_loop_test(gradient, forces_are_the_energy_gradient, 0, NUM_PRECISIONS);
    tcase_add_loop_test(gradient, forces_are_the_energy_gradient_with_a_free_total_charge, 0,
                        NUM_PRECISIONS);
    tcase_add_loop_test(gradient, forces_are_the_energy_gradient_with_a_field_and_screening, 0,
                        NUM_PRECISIONS);
    tcase_add_loop_test(gradient,
                        forces_are_the_energy_gradient_with_a_reaction_field_switching_and_gyration,
                        0, NUM_PRECISIONS);
    tcase_add_loop_test(
        gradient, forces_are_the_energy_gradient_in_a_charged_slab_with_a_held_charge_and_hardness,
        0, NUM_VARIANTS);
    tcase_add_loop_test(gradient,
                        forces_are_the_energy_gradient_for_four_site_water_in_a_finite_field, 0,
                        NUM_SITE_FORMS * NUM_PRECISIONS);
    suite_add_tcase(suite, gradient);
    return suite;
}
