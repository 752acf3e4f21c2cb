/* The virial against finite differences of the energy under strain, and against closed forms. */
#include "suite.h"

#include "support/allocation.h"
#include "support/assertions.h"
#include "support/builders.h"
#include "support/comparison.h"
#include "support/geometry.h"
#include "support/host.h"
#include "support/water.h"

#include <stdlib.h>

/* Builders keep pairs 1e-5 nm from the cutoffs, so none crosses one under this strain. */
static const double STRAIN = 4e-6;

/* kJ/mol. A difference in doubles has the noise of its energies, some 1e-9 kJ/mol, over the strain.
 * Floats round the virial's terms, of some 1e4 kJ/mol in all, and the positions behind them. */
static const double LIMITS[NUM_PRECISIONS] = {
    [LEYDEN_PRECISION_MIXED] = 0.1, [LEYDEN_PRECISION_DOUBLE] = 1e-3};

typedef struct tensor {
    double entries[3][3];
} tensor;

static tensor evaluate_virial(leyden_context *context, const test_system *system, int request)
{
    tensor virial = {0};
    assert_success(
        leyden_evaluate(context, system->box, system->positions, request | LEYDEN_VIRIAL));
    assert_success(leyden_get_virial(context, (double *)&virial));
    return virial;
}

static tensor virial_afresh(const test_system *system, int variant)
{
    leyden_context *context = host_context(system, variant_options(variant));
    const tensor virial = evaluate_virial(context, system, 0);
    leyden_context_destroy(context);
    return virial;
}

static void assert_tensors_near(tensor actual, tensor expected, double limit)
{
    for (int a = 0; a < 3; a++)
        for (int b = 0; b < 3; b++)
            ck_assert_msg(fabs(actual.entries[a][b] - expected.entries[a][b]) <= limit,
                          "component %c%c is %.15g, not within %.3g of %.15g", "xyz"[a], "xyz"[b],
                          actual.entries[a][b], limit, expected.entries[a][b]);
}

static double energy_of(leyden_context *context, leyden_term term)
{
    double energy = 0;
    assert_success(leyden_get_energy(context, term, &energy));
    return energy;
}

/* Coordinate a gains `strain` times coordinate b. With a <= b the box keeps its form. A slab's
 * vacuum is part of its model, so stretching that takes a new context. */
static double strained_energy(leyden_context *context, const test_system *system, int a, int b,
                              double strain)
{
    test_system strained = *system;
    strained.positions = allocate_zeros(system->num_atoms, sizeof *strained.positions);
    for (int i = 0; i < system->num_atoms; i++) {
        memcpy(strained.positions[i], system->positions[i], sizeof *strained.positions);
        strained.positions[i][a] += strain * system->positions[i][b];
    }
    for (int vector = 0; vector < 3; vector++)
        strained.box[3 * vector + a] += strain * system->box[3 * vector + b];
    strained.slab_vacuum *= 1 + strain;
    leyden_context *used = a == 2 && system->slab_vacuum > 0
                               ? host_context(&strained, host_options(LEYDEN_PRECISION_DOUBLE))
                               : context;
    assert_success(leyden_evaluate(used, strained.box, strained.positions, LEYDEN_ENERGY));
    const double energy = energy_of(used, LEYDEN_TERM_TOTAL);
    if (used != context)
        leyden_context_destroy(used);
    free(strained.positions);
    return energy;
}

/* The external field's energy has a slope that is no part of the virial. A finite field's has none.
 * That and a slab keep c along z, so their xz and yz stay as they are in `virial`. */
static tensor differentiate(const test_system *system, tensor virial)
{
    leyden_options *options = variant_options(LEYDEN_PRECISION_DOUBLE);
    assert_success(leyden_options_set_electrode_tolerance(options, STRAIN / 100));
    leyden_context *context = host_context(system, options);
    results *values = host_evaluate(context, system);
    for (int b = 0; b < 3; b++) {
        double dipole = 0;
        for (int i = 0; i < system->num_atoms; i++)
            dipole += values->charges[i] * system->positions[i][b];
        for (int a = b == 2 && system->boundary != LEYDEN_BOUNDARY_PERIODIC ? 2 : 0; a <= b; a++) {
            const double ahead = strained_energy(context, system, a, b, STRAIN);
            const double behind = strained_energy(context, system, a, b, -STRAIN);
            virial.entries[a][b] = virial.entries[b][a] =
                (behind - ahead) / (2 * STRAIN) - system->field[a] * dipole;
        }
    }
    results_destroy(values);
    leyden_context_destroy(context);
    return virial;
}

/* A pair's energy has a slight kink at Coulomb's range, which no strain may cross. */
static void clear_range(test_system *system)
{
    leyden_context *context = host_context(system, host_options(LEYDEN_PRECISION_DOUBLE));
    results_destroy(host_evaluate(context, system));
    test_system shorter = *system;
    assert_success(
        leyden_get_setting(context, LEYDEN_SETTING_COULOMB_RANGE, &shorter.lennard_jones_cutoff));
    leyden_context_destroy(context);
    if (shorter.lennard_jones_cutoff > 0 && system->lennard_jones_cutoff == 0 &&
        system->num_sites == 0)
        clear_cutoffs(&shorter);
}

static void check_slope_and_destroy(test_system *system)
{
    clear_range(system);
    const tensor slope = differentiate(system, virial_afresh(system, LEYDEN_PRECISION_DOUBLE));
    for (int variant = 0; variant < (system->num_electrodes ? NUM_VARIANTS : NUM_PRECISIONS);
         variant++)
        assert_tensors_near(virial_afresh(system, variant), slope,
                            LIMITS[variant_precision(variant)]);
    system_destroy(system);
}

/* In the large boxes one periodic shift serves a row's pairs, and in the small ones it does not. */
static const fluid_recipe FLUIDS[] = {
    {300, LEYDEN_METHOD_NO_CUTOFF, .box = {3, 0, 0, 0, 2, 0, 0, 0, 2}},
    {150, LEYDEN_METHOD_REACTION_FIELD, .isolated = true, .cutoff = 0.8,
     .box = {2, 0, 0, 0, 2, 0, 0, 0, 2}},
    {700, LEYDEN_METHOD_REACTION_FIELD, .cutoff = 0.5, .box = {3, 0, 0, 0, 3.1, 0, 0, 0, 3.2}},
    {700, LEYDEN_METHOD_PME, .cutoff = 0.5, .box = {3, 0, 0, 0.7, 3.1, 0, -0.5, 0.9, 3.2}},
    {100, LEYDEN_METHOD_REACTION_FIELD, .cutoff = 0.8,
     .box = {1.7, 0, 0, 0.3, 1.7, 0, 0.2, -0.4, 1.7}},
    {100, LEYDEN_METHOD_PME, .cutoff = 0.8, .box = {1.65, 0, 0, 0, 1.75, 0, 0, 0, 1.85}},
    {101, LEYDEN_METHOD_PME, .cutoff = 0.8,
     .box = {1.7, 0, 0, 2.3, 1.7, 0, -1.2, 0.4, 1.7}}, /* charged */
};
enum { NUM_FLUIDS = sizeof FLUIDS / sizeof *FLUIDS, LARGE_PME_FLUID = 3, SMALL_PME_FLUID = 5 };

START_TEST(the_virial_is_the_energys_slope_in_fluids_with_exceptions)
{
    test_system *system = build_fluid(FLUIDS[_i]);
    add_special_pairs(system, 0, 0.35, 0.5);
    check_slope_and_destroy(system);
}
END_TEST

/* The grid's first axis is then along c. */
START_TEST(the_virial_is_the_energys_slope_in_a_tall_leaning_cell)
{
    check_slope_and_destroy(
        build_fluid((fluid_recipe){.num_atoms = 100,
                                   .method = LEYDEN_METHOD_PME,
                                   .cutoff = 0.7,
                                   .box = {1.8, 0, 0, 0.4, 2, 0, -0.5, 0.3, 9}}));
}
END_TEST

/* Distant pairs across the boundary then count with an image that is not their nearest. */
START_TEST(the_virial_is_the_energys_slope_with_exceptions_that_ignore_the_box)
{
    test_system *system = build_fluid(FLUIDS[SMALL_PME_FLUID]);
    add_special_pairs(system, 0, 0.5, 0.5);
    add_special_pairs(system, system->cutoff + 0.01, system->cutoff + 0.05, 0.5);
    ignore_box_in_special_pairs(system);
    check_slope_and_destroy(system);
}
END_TEST

enum { SWITCHED_WITH_TAIL, SHIFTED_AND_SHORT, TABULATED, NUM_SHAPES };

START_TEST(the_virial_is_the_energys_slope_for_each_shape_of_lennard_jones)
{
    test_system *system = build_fluid(FLUIDS[_i % 2 ? 2 : 4]);
    if (_i / 2 == SWITCHED_WITH_TAIL) {
        system->switching_distance = 0.3;
        system->dispersion_correction = true;
    } else if (_i / 2 == SHIFTED_AND_SHORT) {
        system->mixing = LEYDEN_MIXING_GEOMETRIC;
        system->shift = true;
        system->lennard_jones_cutoff = 0.4;
        clear_cutoffs(system);
    } else {
        system->num_types = 2;
        memcpy(system->pair_sigmas, (const double[4]){0.2, 0.26, 0.26, 0.22}, sizeof(double[4]));
        memcpy(system->pair_epsilons, (const double[4]){0.5, 0.2, 0.2, 0.9}, sizeof(double[4]));
        for (int i = 0; i < system->num_atoms; i++)
            system->types[i] = i % 2;
    }
    check_slope_and_destroy(system);
}
END_TEST

START_TEST(the_virial_is_the_energys_slope_with_electrodes_a_field_and_gyration)
{
    test_system *system = build_full_cell();
    system->field[0] = 20;
    system->groups[system->num_groups++] = (test_group){0, 1, 300, -15};
    check_slope_and_destroy(system);
}
END_TEST

/* The cutoff is short enough for one shift to serve the electrodes' rows. */
START_TEST(the_virial_is_the_energys_slope_with_dense_electrodes_of_free_total_charge)
{
    test_system *system = build_capacitor((capacitor_recipe){2, 11, 61, .triclinic = false});
    system->cutoff = 0.45;
    system->electrodes[1].gaussian_width = 0.06;
    system->total_charge_is_free = true;
    for (int i = 0; i < system->num_atoms; i++)
        if (system->electrode_of[i] != NO_ELECTRODE)
            system->sigmas[i] = 0.15;
    clear_cutoffs(system);
    check_slope_and_destroy(system);
}
END_TEST

static test_system *with_coarse_grid(test_system *system)
{
    system->tolerance = 5e-4;
    system->slab_vacuum = system->boundary == LEYDEN_BOUNDARY_SLAB ? 2.5 : 0;
    return system;
}

START_TEST(the_virial_is_the_energys_slope_at_each_boundary)
{
    check_slope_and_destroy(with_coarse_grid(build_small_cell(_i, 60)));
}
END_TEST

START_TEST(the_virial_is_the_energys_slope_in_a_charged_cell_with_a_held_charge)
{
    test_system *system = with_coarse_grid(build_small_cell(_i, 61));
    system->total_charge = 1.5;
    system->held[0] = (held_charge){true, -0.4};
    check_slope_and_destroy(system);
}
END_TEST

START_TEST(the_virial_is_the_energys_slope_for_four_site_water)
{
    check_slope_and_destroy(with_coarse_grid(build_water_cell(LEYDEN_BOUNDARY_FINITE_FIELD, _i)));
}
END_TEST

/* No shear moves a charge along the normal, so the correction has no xz or yz. */
START_TEST(a_slab_has_the_shear_components_of_its_box_with_the_vacuum)
{
    test_system *system = build_fluid(FLUIDS[SMALL_PME_FLUID]);
    system->boundary = LEYDEN_BOUNDARY_SLAB;
    system->slab_vacuum = 2;
    const tensor slab = virial_afresh(system, LEYDEN_PRECISION_DOUBLE);
    system->boundary = LEYDEN_BOUNDARY_PERIODIC;
    system->box[8] += system->slab_vacuum;
    system->slab_vacuum = 0;
    const tensor periodic = virial_afresh(system, LEYDEN_PRECISION_DOUBLE);
    ck_assert(fabs(slab.entries[2][2] - periodic.entries[2][2]) > 1);
    for (int a = 0; a < 2; a++)
        assert_near(slab.entries[a][2], periodic.entries[a][2], 1e-8);
    system_destroy(system);
}
END_TEST

/* A third of the integral of r f(r) over all pairs beyond the cutoff, by the midpoint rule in 1/r.
 */
static double mean_virial_beyond(const test_system *system, double sigma, double epsilon)
{
    enum { STEPS = 20000 };
    const double step = 1 / system->cutoff / STEPS;
    double integral = 0;
    for (int n = 0; n < STEPS; n++) {
        const double r = 1 / ((n + 0.5) * step), s6 = pow(sigma / r, 6);
        integral += 24 * epsilon * s6 * (2 * s6 - 1) * 4 * PI * pow(r, 4) * step;
    }
    return pow(system->num_atoms, 2) / 2 / box_volume(system->box) * integral / 3;
}

START_TEST(a_sharp_cutoffs_tail_is_the_mean_virial_beyond_it_shifted_or_not)
{
    test_system *system = build_fluid(FLUIDS[4]);
    for (int i = 0; i < system->num_atoms; i++) {
        system->sigmas[i] = 0.3;
        system->epsilons[i] = 0.6;
    }
    system->shift = _i;
    tensor expected = virial_afresh(system, LEYDEN_PRECISION_DOUBLE);
    for (int a = 0; a < 3; a++)
        expected.entries[a][a] += mean_virial_beyond(system, 0.3, 0.6);
    system->dispersion_correction = true;
    assert_tensors_near(virial_afresh(system, LEYDEN_PRECISION_DOUBLE), expected, 1e-6);
    system_destroy(system);
}
END_TEST

/* Coulomb's energy goes as one over length. With PME that holds as far as the sum has converged. */
START_TEST(the_trace_is_the_energy_of_bare_charges)
{
    test_system *system = build_fluid(FLUIDS[_i ? NUM_FLUIDS - 1 : 0]);
    memset(system->epsilons, 0, (size_t)system->num_atoms * sizeof(double));
    system->pme_splitting = 0;
    system->tolerance = 1e-7;
    leyden_context *context = host_context(system, host_options(LEYDEN_PRECISION_DOUBLE));
    const tensor virial = evaluate_virial(context, system, 0);
    assert_near(virial.entries[0][0] + virial.entries[1][1] + virial.entries[2][2],
                energy_of(context, LEYDEN_TERM_TOTAL), _i ? 1e-2 : 1e-7);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

/* Square lattices as dense as graphene, with the Lennard-Jones energy of 13000 carbon atoms. */
static test_system *build_stiff_cell(void)
{
    enum { EDGE = 14 };
    test_system *system = build_capacitor((capacitor_recipe){2, EDGE, 60, .triclinic = false});
    const double spacing = system->box[0] / EDGE;
    for (int i = 0; i < system->num_atoms; i++) {
        system->epsilons[i] = 0;
        if (system->electrode_of[i] == NO_ELECTRODE)
            continue;
        for (int x = 0; x < 3; x++)
            system->positions[i][x] = spacing * rint(system->positions[i][x] / spacing);
        system->sigmas[i] = 0.34;
        system->epsilons[i] = 11;
    }
    clear_cutoffs(system);
    return system;
}

/* What the electrodes add must stay the same while the electrolyte moves. Their charges are held
 * near zero, since the Coulomb force of a pair shares a number with its Lennard-Jones force. */
START_TEST(stiff_electrodes_neither_overflow_nor_drown_the_electrolytes_virial)
{
    test_system *system = build_stiff_cell();
    system->pme_splitting = 4; /* or else the two models would get different ranges */
    memcpy(system->pme_grid, (const int[3]){16, 16, 32}, sizeof system->pme_grid);
    for (int i = 0; i < system->num_atoms; i++)
        system->hardnesses[i] = 1e12;
    leyden_context *stiff = host_context(system, host_options(_i));
    memset(system->epsilons, 0, (size_t)system->num_atoms * sizeof(double));
    leyden_context *soft = host_context(system, host_options(_i));
    tensor excess[2];
    for (int frame = 0; frame < 2; frame++) {
        excess[frame] = evaluate_virial(stiff, system, 0);
        const tensor rest = evaluate_virial(soft, system, 0);
        for (int entry = 0; entry < 9; entry++)
            excess[frame].entries[entry / 3][entry % 3] -= rest.entries[entry / 3][entry % 3];
        flow(system, 0.01);
    }
    const double energy = energy_of(stiff, LEYDEN_TERM_LENNARD_JONES);
    ck_assert(energy > 1e9);
    assert_near(excess[0].entries[0][0] / energy, 6, 0.03); /* r^-12 in two dimensions */
    assert_tensors_near(excess[1], excess[0], LIMITS[_i]);
    leyden_context_destroy(soft);
    leyden_context_destroy(stiff);
    system_destroy(system);
}
END_TEST

static test_system *build_for_bits(int nth)
{
    return nth ? build_full_cell() : build_fluid(FLUIDS[LARGE_PME_FLUID]);
}

/* Repeated frames also replay a GPU's recordings, which must tell the requests apart. */
START_TEST(neither_asking_for_the_virial_nor_threads_change_a_bit)
{
    const leyden_precision precision = _i % NUM_PRECISIONS;
    test_system *system = build_for_bits(_i / NUM_PRECISIONS);
    leyden_options *options = host_options(precision);
    assert_success(leyden_options_set_threads(options, 3));
    leyden_context *threaded = host_context(system, options);
    leyden_context *context = host_context(system, host_options(precision));
    const tensor expected = evaluate_virial(threaded, system, LEYDEN_FORCES | LEYDEN_POTENTIALS);
    results *plain = host_evaluate(context, system);
    results *alone = results_create(
        system->num_atoms); /* forces without the energy have a kernel of their own */
    assert_success(leyden_evaluate(threaded, system->box, system->positions, LEYDEN_FORCES));
    assert_success(leyden_get_forces(threaded, alone->forces));
    for (int frame = 0; frame < 2; frame++) {
        assert_tensors_near(evaluate_virial(context, system, LEYDEN_FORCES), expected, 0);
        results *with_virial = host_results(context, system);
        assert_same_bits(with_virial, plain);
        assert_success(leyden_evaluate(context, system->box, system->positions, LEYDEN_FORCES));
        assert_success(leyden_get_forces(context, with_virial->forces));
        ck_assert_mem_eq(with_virial->forces, alone->forces,
                         sizeof(double[3]) * (size_t)system->num_atoms);
        results_destroy(with_virial);
    }
    assert_tensors_near(
        evaluate_virial(context, system, LEYDEN_FORCES | LEYDEN_NO_ELECTRODE_FORCES), expected, 0);
    results_destroy(alone);
    results_destroy(plain);
    leyden_context_destroy(context);
    leyden_context_destroy(threaded);
    system_destroy(system);
}
END_TEST

START_TEST(a_virial_that_was_not_asked_for_is_refused)
{
    test_system *system = build_fluid(FLUIDS[1]);
    leyden_context *context = host_context(system, host_options(LEYDEN_PRECISION_MIXED));
    double virial[9];
    assert_status(leyden_get_virial(context, virial), LEYDEN_ERROR_ARGUMENT);
    evaluate_virial(context, system, 0);
    assert_status(leyden_get_virial(context, NULL), LEYDEN_ERROR_ARGUMENT);
    results_destroy(host_evaluate(context, system));
    assert_status(leyden_get_virial(context, virial), LEYDEN_ERROR_ARGUMENT);
    assert_message_has("LEYDEN_VIRIAL");
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("virial");
    TCase *tests = tcase_create("virial");
    tcase_add_loop_test(tests, the_virial_is_the_energys_slope_in_fluids_with_exceptions, 0,
                        NUM_FLUIDS);
    tcase_add_test(tests, the_virial_is_the_energys_slope_in_a_tall_leaning_cell);
    tcase_add_test(tests, the_virial_is_the_energys_slope_with_exceptions_that_ignore_the_box);
    tcase_add_loop_test(tests, the_virial_is_the_energys_slope_for_each_shape_of_lennard_jones, 0,
                        2 * NUM_SHAPES);
    tcase_add_test(tests, the_virial_is_the_energys_slope_with_electrodes_a_field_and_gyration);
    tcase_add_test(tests,
                   the_virial_is_the_energys_slope_with_dense_electrodes_of_free_total_charge);
    tcase_add_loop_test(tests, the_virial_is_the_energys_slope_at_each_boundary, 0, NUM_BOUNDARIES);
    tcase_add_loop_test(tests, the_virial_is_the_energys_slope_in_a_charged_cell_with_a_held_charge,
                        0, LEYDEN_BOUNDARY_SLAB + 1);
    tcase_add_loop_test(tests, the_virial_is_the_energys_slope_for_four_site_water, 0,
                        NUM_SITE_FORMS);
    tcase_add_test(tests, a_slab_has_the_shear_components_of_its_box_with_the_vacuum);
    tcase_add_loop_test(tests, a_sharp_cutoffs_tail_is_the_mean_virial_beyond_it_shifted_or_not, 0,
                        2);
    tcase_add_loop_test(tests, the_trace_is_the_energy_of_bare_charges, 0, 2);
    tcase_add_loop_test(tests, stiff_electrodes_neither_overflow_nor_drown_the_electrolytes_virial,
                        0, NUM_PRECISIONS);
    tcase_add_loop_test(tests, neither_asking_for_the_virial_nor_threads_change_a_bit, 0,
                        2 * NUM_PRECISIONS);
    tcase_add_test(tests, a_virial_that_was_not_asked_for_is_refused);
    suite_add_tcase(suite, tests);
    return suite;
}
