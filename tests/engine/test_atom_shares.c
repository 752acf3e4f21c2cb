/* The energy by atom against the oracle's, and the virial by atom against that energy's slope. */
#include "suite.h"

#include "support/allocation.h"
#include "support/assertions.h"
#include "support/builders.h"
#include "support/comparison.h"
#include "support/host.h"
#include "support/laws.h"
#include "support/water.h"

#include <stdlib.h>

enum { MOST_ATOMS = 700, BY_ATOM = LEYDEN_ATOM_ENERGIES | LEYDEN_ATOM_VIRIALS };

/* Builders keep pairs 1e-5 nm from the cutoffs, so none crosses one under this strain. */
static const double STRAIN = 2e-6;
/* The axes of each component of an atom's virial. */
static const int AXES[6][2] = {{0, 0}, {1, 1}, {2, 2}, {0, 1}, {0, 2}, {1, 2}};
/* kJ/mol, where an atom's energy and virial are of the order of 100. */
static const double LIMITS[NUM_PRECISIONS] = {
    [LEYDEN_PRECISION_MIXED] = 2e-2, [LEYDEN_PRECISION_DOUBLE] = 1e-3};

typedef struct shares {
    double energies[MOST_ATOMS], virials[MOST_ATOMS][6];
} shares;

static shares *evaluate_shares(leyden_context *context, const test_system *system)
{
    shares *found = allocate_zeros(1, sizeof *found);
    assert_success(leyden_evaluate(context, system->box, system->positions, BY_ATOM));
    assert_success(leyden_get_atom_energies(context, found->energies));
    assert_success(leyden_get_atom_virials(context, (double *)found->virials));
    return found;
}

static void assert_shares_add_up(leyden_context *context, const shares *found, double limit)
{
    double energy = 0, virial[9], sums[7] = {0};
    assert_success(leyden_get_energy(context, LEYDEN_TERM_TOTAL, &energy));
    assert_success(leyden_get_virial(context, virial));
    for (int i = 0; i < MOST_ATOMS; i++)
        for (int c = 0; c < 7; c++)
            sums[c] += c < 6 ? found->virials[i][c] : found->energies[i];
    assert_near(sums[6], energy, limit);
    for (int c = 0; c < 6; c++)
        assert_near(sums[c], virial[3 * AXES[c][0] + AXES[c][1]], limit);
}

static void assert_shares_near(const shares *actual, const shares *expected, int count,
                               int components, double limit)
{
    for (int i = 0; i < count; i++)
        for (int c = -1; c < components; c++) {
            const double value = c < 0 ? actual->energies[i] : actual->virials[i][c];
            const double right = c < 0 ? expected->energies[i] : expected->virials[i][c];
            if (!(fabs(value - right) <= limit))
                ck_abort_msg("share %d of atom %d is %.12g, not %.12g", c + 1, i, value, right);
        }
}

/* Strains the cell at fixed charges and without a field, which has no part in the virial. */
static void add_slopes(const law_system *laws, double *charges, int component, double strain,
                       shares *exact)
{
    const test_system *system = laws->system;
    const int a = AXES[component][0], b = AXES[component][1];
    test_system strained = *system;
    strained.charges = charges;
    strained.keeps_charges = true;
    memset(strained.field, 0, sizeof strained.field);
    strained.positions = allocate_zeros(system->num_atoms, sizeof *strained.positions);
    for (int i = 0; i < system->num_atoms; i++) {
        memcpy(strained.positions[i], system->positions[i], sizeof *strained.positions);
        strained.positions[i][a] += strain * system->positions[i][b];
    }
    for (int vector = 0; vector < 3; vector++)
        strained.box[3 * vector + a] += strain * system->box[3 * vector + b];
    law_system with_laws = *laws;
    with_laws.system = &strained;
    oracle *answer = laws_oracle(&with_laws, NULL);
    for (int i = 0; i < system->num_atoms; i++)
        exact->virials[i][component] -= answer->exact->atom_energies[i] / (2 * strain);
    oracle_destroy(answer);
    free(strained.positions);
}

/* A slab stays upright, so it has no slopes for xz and yz. */
static void check_laws_and_destroy(law_system *laws)
{
    test_system *system = laws->system;
    const int components = system->boundary == LEYDEN_BOUNDARY_SLAB ? 4 : 6;
    shares *exact = allocate_zeros(1, sizeof *exact);
    oracle *answer = laws_oracle(laws, NULL);
    memcpy(exact->energies, answer->exact->atom_energies,
           (size_t)system->num_atoms * sizeof(double));
    for (int component = 0; component < components; component++)
        for (int side = -1; side <= 1; side += 2)
            add_slopes(laws, answer->exact->charges, component, side * STRAIN, exact);
    for (int precision = NUM_PRECISIONS - 1; precision >= 0; precision--) {
        system->tolerance = precision == LEYDEN_PRECISION_DOUBLE ? 1e-8 : 1e-6;
        leyden_context *context = laws_context(laws, host_options(precision));
        shares *actual = evaluate_shares(context, system);
        assert_shares_near(actual, exact, system->num_atoms, components, LIMITS[precision]);
        assert_shares_add_up(context, actual, precision == LEYDEN_PRECISION_DOUBLE ? 1e-5 : 0.1);
        free(actual);
        leyden_context_destroy(context);
    }
    oracle_destroy(answer);
    free(exact);
    laws_destroy(laws);
}

START_TEST(fluids_have_the_oracles_shares)
{
    static const fluid_recipe fluids[] = {
        {90, LEYDEN_METHOD_NO_CUTOFF, .box = {2, 0, 0, 0, 1.5, 0, 0, 0, 1.5}},
        {90, LEYDEN_METHOD_REACTION_FIELD, .isolated = true, .cutoff = 0.8,
         .box = {2, 0, 0, 0, 2, 0, 0, 0, 2}},
        {560, LEYDEN_METHOD_REACTION_FIELD, .cutoff = 0.5,
         .box = {3, 0, 0, 0.7, 3.1, 0, -0.5, 0.9, 3.2}}};
    test_system *system = build_fluid(fluids[_i]);
    add_special_pairs(system, 0, 0.34, 0.7);
    check_laws_and_destroy(laws_create(system));
}
END_TEST

START_TEST(charged_cells_with_every_term_have_the_oracles_shares)
{
    const leyden_boundary boundary = (leyden_boundary)(_i % NUM_BOUNDARIES);
    test_system *system = _i < NUM_BOUNDARIES ? build_small_cell(boundary, 31)
                                              : build_narrow_cell(boundary, (uint64_t)_i);
    system->total_charge = 1.5;
    system->field[0] = 20;
    system->electrodes[0].thomas_fermi_scale = 0.4;
    system->hardnesses[system_atom_of(system, 1, 2)] = 500;
    check_laws_and_destroy(laws_create(system));
}
END_TEST

START_TEST(expressions_have_the_oracles_shares)
{
    keep_kernels_in_the_build();
    law_system *laws = laws_create_buckingham(build_small_cell(LEYDEN_BOUNDARY_PERIODIC, 40));
    laws_weigh_pairs(laws, 0.4);
    check_laws_and_destroy(laws);
}
END_TEST

START_TEST(sites_pass_their_shares_to_their_parents)
{
    shares *found[NUM_SITE_FORMS];
    for (site_form form = SITES_EXPLICIT; form < NUM_SITE_FORMS; form++) {
        test_system *system = build_water_cell(LEYDEN_BOUNDARY_PERIODIC, form);
        system->cutoff = _i ? 1.5 : system->cutoff;
        leyden_context *context = host_context(system, host_options(LEYDEN_PRECISION_DOUBLE));
        found[form] = evaluate_shares(context, system);
        leyden_context_destroy(context);
        if (form == SITES_EXPLICIT && _i == 0)
            check_laws_and_destroy(laws_create(system));
        else
            system_destroy(system);
    }
    assert_shares_near(found[SITES_HIDDEN], found[SITES_EXPLICIT], MOST_ATOMS, 6, 1e-6);
    free(found[SITES_HIDDEN]);
    free(found[SITES_EXPLICIT]);
}
END_TEST

START_TEST(the_shares_add_up_with_a_site_out_of_the_plane)
{
    test_system *system = build_capacitor((capacitor_recipe){0, 0, 40, .triclinic = true});
    system->epsilons[0] = 0;
    leyden_model *model = system_model(system);
    assert_success(leyden_model_add_out_of_plane_site(model, 0, (const int[]){1, 2, 3},
                                                      (const double[]){0.3, 0.3, 0.5}));
    leyden_context *context = context_of_model(model, host_options(LEYDEN_PRECISION_DOUBLE));
    shares *found = evaluate_shares(context, system);
    assert_shares_add_up(context, found, 1e-5);
    assert_near(found->virials[0][0], 0, 0);
    free(found);
    leyden_context_destroy(context);
    leyden_model_destroy(model);
    system_destroy(system);
}
END_TEST

START_TEST(the_tail_and_gyration_belong_to_no_atom)
{
    test_system *system = build_small_cell(LEYDEN_BOUNDARY_PERIODIC, 40);
    shares *found[2];
    for (int i = 0; i < 2; i++) {
        system->dispersion_correction = i == 1;
        system->num_groups = i;
        system->groups[0] = (test_group){1, 2, 20, 40};
        leyden_context *context = host_context(system, host_options(LEYDEN_PRECISION_MIXED));
        found[i] = evaluate_shares(context, system);
        leyden_context_destroy(context);
    }
    assert_shares_near(found[1], found[0], system->num_atoms, 6, 0);
    free(found[1]);
    free(found[0]);
    system_destroy(system);
}
END_TEST

START_TEST(asking_for_shares_changes_no_bit_then_or_later)
{
    test_system *system = build_small_cell(LEYDEN_BOUNDARY_SLAB, 60);
    system->with_potentials = true;
    leyden_context *context = host_context(system, variant_options(_i));
    leyden_context *reference = host_context(system, variant_options(_i));
    for (int frame = 0; frame < 2; frame++) {
        assert_success(leyden_evaluate(context, system->box, system->positions,
                                       host_request(system) | BY_ATOM));
        results *actual = host_results(context, system),
                *expected = host_evaluate(reference, system);
        assert_same_bits(actual, expected);
        results_destroy(expected);
        results_destroy(actual);
        flow(system, 0.01);
        assert_next_frames_have_the_same_bits(context, reference, system);
    }
    leyden_context_destroy(reference);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

START_TEST(shares_that_were_not_asked_for_are_refused)
{
    test_system *system = build_small_cell(LEYDEN_BOUNDARY_PERIODIC, 4);
    leyden_context *context = host_context(system, host_options(LEYDEN_PRECISION_MIXED));
    static double values[6 * MOST_ATOMS];
    assert_success(leyden_evaluate(context, system->box, system->positions, LEYDEN_ATOM_ENERGIES));
    assert_success(leyden_get_energy(context, LEYDEN_TERM_TOTAL, values));
    assert_status(leyden_get_atom_energies(context, NULL), LEYDEN_ERROR_ARGUMENT);
    assert_status(leyden_get_atom_virials(context, values), LEYDEN_ERROR_ARGUMENT);
    assert_message_has("LEYDEN_ATOM_VIRIALS");
    assert_success(leyden_evaluate(context, system->box, system->positions, LEYDEN_VIRIAL));
    assert_status(leyden_get_atom_energies(context, values), LEYDEN_ERROR_ARGUMENT);
    assert_message_has("LEYDEN_ATOM_ENERGIES");
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("atom_shares");
    TCase *tests = tcase_create("atom_shares");
    tcase_add_loop_test(tests, fluids_have_the_oracles_shares, 0, 3);
    tcase_add_loop_test(tests, charged_cells_with_every_term_have_the_oracles_shares, 0,
                        2 * NUM_BOUNDARIES);
    tcase_add_test(tests, expressions_have_the_oracles_shares);
    tcase_add_loop_test(tests, sites_pass_their_shares_to_their_parents, 0, 2);
    tcase_add_test(tests, the_shares_add_up_with_a_site_out_of_the_plane);
    tcase_add_test(tests, the_tail_and_gyration_belong_to_no_atom);
    tcase_add_loop_test(tests, asking_for_shares_changes_no_bit_then_or_later, 0, NUM_VARIANTS);
    tcase_add_test(tests, shares_that_were_not_asked_for_are_refused);
    suite_add_tcase(suite, tests);
    return suite;
}
