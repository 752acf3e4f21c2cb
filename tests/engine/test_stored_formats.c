/* A checkpoint of format version 1 opens in every later release. If a test here fails, mend the
 * reader or the model's hash: the fixture and its model must never change. */
#include "suite.h"

#include "fixtures/checkpoint_version_1.h"
#include "support/assertions.h"
#include "support/fixture_file.h"
#include "support/host.h"

enum { NUM_ATOMS = 14, FIRST_ION = 8, OXYGEN = 11, STEPS_DONE = 5 };

static const double box[9] = {2, 0, 0, 0, 2.25, 0, 0, 0, 3};
static const double step_length = 0.002;

/* What the host had set when the checkpoint was written, and where the five steps had led. */
static const double new_origin[3] = {0, 0, 2.75}; /* a period up, which shows in the energy */
static const double new_ion_charge = 0.75, new_potential = 120;
static const double held_charges[2] = {-0.012019081506533413, 0.2620190815065334};

static void place_atoms(int step, double positions[NUM_ATOMS][3])
{
    static const double start[NUM_ATOMS][3] = {
        {0.5, 0.5, 0.25}, {1.5, 0.5, 0.25}, {0.5, 1.5, 0.25},  {1.5, 1.5, 0.25}, {0.5, 0.5, 2.25},
        {1.5, 0.5, 2.25}, {0.5, 1.5, 2.25}, {1.5, 1.5, 2.25},  {0.6, 0.7, 0.7},  {1.3, 1.6, 1.8},
        {1.5, 1.4, 1.6},  {1.0, 1.0, 1.2},  {1.08, 1.0, 1.26}, {0.92, 1.0, 1.26}};
    memcpy(positions, start, sizeof start);
    for (int atom = FIRST_ION; atom < NUM_ATOMS; atom++)
        positions[atom][atom % 3] += 0.002 * step;
}

static void add_electrolyte(leyden_model *model)
{
    const double charges[NUM_ATOMS] = {[FIRST_ION] = 1, -0.5, -0.5, -1, 0.5, 0.5};
    const double sigmas[NUM_ATOMS] = {0.3, 0.3, 0.3, 0.3, 0.3, 0.3, 0.3, 0.3, 0.25, 0.4, 0.4, 0.32};
    const double epsilons[NUM_ATOMS] = {0.2, 0.2, 0.2, 0.2, 0.2, 0.2, 0.2, 0.2, 0.5, 0.4, 0.4, 0.7};
    assert_success(leyden_model_set_charges(model, charges));
    assert_success(leyden_model_set_lennard_jones(model, sigmas, epsilons));
    assert_success(leyden_model_add_scaled_pair(model, FIRST_ION + 1, FIRST_ION + 2, 0.5, 0.25));
    assert_success(leyden_model_add_exclusion(model, OXYGEN, OXYGEN + 1));
    assert_success(leyden_model_add_exclusion(model, OXYGEN, OXYGEN + 2));
    assert_success(leyden_model_add_exclusion(model, OXYGEN + 1, OXYGEN + 2));
    assert_success(leyden_model_add_four_site_water(model, OXYGEN, OXYGEN + 1, OXYGEN + 2, 0.125));
    assert_success(leyden_model_add_gyration_group(model, 3, (const int[]){8, 9, 10}, 2));
}

/* It has something of most kinds, because a checkpoint holds the model's hash. */
static leyden_context *create_context(int variant)
{
    const double hardnesses[NUM_ATOMS] = {100, 100, 200, 200};
    leyden_model *model = NULL;
    assert_success(leyden_model_create(NUM_ATOMS, &model));
    assert_success(leyden_model_set_periodic(model, 1));
    assert_success(leyden_model_set_method(model, LEYDEN_METHOD_PME, 0.9));
    assert_success(leyden_model_set_pme_parameters(model, 3, (const int[]){16, 18, 24}));
    assert_success(leyden_model_set_boundary(model, LEYDEN_BOUNDARY_FINITE_FIELD));
    add_electrolyte(model);
    assert_success(
        leyden_model_add_electrode(model, "lower", 4, (const int[]){0, 1, 2, 3}, -50, 0.05, 0));
    assert_success(
        leyden_model_add_electrode(model, "upper", 4, (const int[]){4, 5, 6, 7}, 50, 0.06, 0.5));
    assert_success(leyden_model_set_hardness(model, hardnesses));
    assert_success(leyden_model_set_thermopotentiostat(model, 300, 0.01, 7));

    leyden_options *options = variant_options(variant);
    leyden_context *context = NULL;
    assert_success(leyden_context_create(model, options, MPI_COMM_SELF, &context));
    leyden_options_destroy(options);
    leyden_model_destroy(model);
    host_own_all_atoms(context, NUM_ATOMS);
    return context;
}

static void change_settings(leyden_context *context)
{
    assert_success(leyden_set_origin(context, new_origin));
    assert_success(leyden_set_charges(context, 1, (const int[]){FIRST_ION}, &new_ion_charge));
    assert_success(leyden_set_potential(context, 1, new_potential));
}

static leyden_context *open_checkpoint(int variant)
{
    unsigned char bytes[sizeof checkpoint_words + sizeof checkpoint_checksum];
    memcpy(bytes, checkpoint_words, sizeof checkpoint_words);
    memcpy(bytes + sizeof checkpoint_words, &checkpoint_checksum, sizeof checkpoint_checksum);
    leyden_context *context = create_context(variant);
    assert_success(leyden_read_checkpoint(context, write_fixture(bytes, sizeof bytes)));
    return context;
}

static leyden_context *reach_same_state_by_calls(int variant)
{
    leyden_context *context = create_context(variant);
    change_settings(context);
    for (int electrode = 0; electrode < 2; electrode++)
        assert_success(leyden_set_electrode_charge(context, electrode, held_charges[electrode]));
    return context;
}

typedef struct answers {
    double energy, forces[NUM_ATOMS][3], charges[NUM_ATOMS];
    double electrode_charges[2], electrode_potentials[2];
} answers;

static answers evaluate_step(leyden_context *context, int step)
{
    double positions[NUM_ATOMS][3];
    answers found;
    place_atoms(step, positions);
    assert_success(leyden_evaluate(context, box, positions, FORCES_AND_ENERGY));
    assert_success(leyden_get_energy(context, LEYDEN_TERM_TOTAL, &found.energy));
    assert_success(leyden_get_forces(context, found.forces));
    assert_success(leyden_get_charges(context, found.charges));
    for (int electrode = 0; electrode < 2; electrode++)
        assert_success(leyden_get_electrode(context, electrode, &found.electrode_charges[electrode],
                                            &found.electrode_potentials[electrode]));
    return found;
}

/* The two differ by their lists, the solver's start and the writer's C0, so by the rounding of
 * mixed precision. A charge of 1 e here makes some 1000 kJ/mol/e. */
static void assert_answers_agree(const answers *restored, const answers *fresh)
{
    const double charge_limit = 2e-5, limit = 1000 * charge_limit;
    assert_near(restored->energy, fresh->energy, limit);
    for (int atom = 0; atom < NUM_ATOMS; atom++) {
        assert_near(restored->charges[atom], fresh->charges[atom], charge_limit);
        for (int axis = 0; axis < 3; axis++)
            assert_near(restored->forces[atom][axis], fresh->forces[atom][axis], limit);
    }
    for (int electrode = 0; electrode < 2; electrode++)
        assert_near(restored->electrode_potentials[electrode],
                    fresh->electrode_potentials[electrode], limit);
}

START_TEST(a_checkpoint_of_version_1_gives_the_evaluation_at_its_charges)
{
    leyden_context *restored = open_checkpoint(_i), *fresh = reach_same_state_by_calls(_i);
    const answers found = evaluate_step(restored, STEPS_DONE);
    const answers expected = evaluate_step(fresh, STEPS_DONE);
    for (int electrode = 0; electrode < 2; electrode++)
        assert_near(found.electrode_charges[electrode], held_charges[electrode], 1e-7);
    assert_near(found.charges[FIRST_ION], new_ion_charge, 0);
    assert_answers_agree(&found, &expected);
    leyden_context_destroy(fresh);
    leyden_context_destroy(restored);
}
END_TEST

/* Only a step shows the target voltage and the empty cell's capacitance. */
START_TEST(the_thermopotentiostat_goes_on_from_a_checkpoint_of_version_1)
{
    leyden_context *contexts[2] = {open_checkpoint(_i), reach_same_state_by_calls(_i)};
    answers found[2];
    for (int i = 0; i < 2; i++) {
        evaluate_step(contexts[i], STEPS_DONE);
        assert_success(leyden_advance(contexts[i], STEPS_DONE, step_length));
        found[i] = evaluate_step(contexts[i], STEPS_DONE + 1);
        leyden_context_destroy(contexts[i]);
    }
    ck_assert_double_gt(fabs(found[0].electrode_charges[1] - held_charges[1]), 1e-3);
    assert_answers_agree(&found[0], &found[1]);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("stored formats");
    TCase *tests = tcase_create("stored formats");
    tcase_add_checked_fixture(tests, create_fixture_folder, remove_fixture_folder);
    tcase_add_loop_test(tests, a_checkpoint_of_version_1_gives_the_evaluation_at_its_charges, 0,
                        NUM_VARIANTS);
    tcase_add_loop_test(tests, the_thermopotentiostat_goes_on_from_a_checkpoint_of_version_1, 0,
                        NUM_VARIANTS);
    suite_add_tcase(suite, tests);
    return suite;
}
