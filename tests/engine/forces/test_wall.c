/* A wall is the same as excluding each of its pairs with the wall and with electrodes. */
#include "suite.h"

#include "model/model.h"
#include "support/allocation.h"
#include "support/assertions.h"
#include "support/builders.h"
#include "support/comparison.h"
#include "support/host.h"
#include "support/laws.h"
#include "support/run_fixture.h"

#include <stdlib.h>

/* Its atoms' ids are every third of the electrolyte, and all beyond a height, so that some blocks
 * are mixed and some are all wall. */
typedef struct walled_system {
    test_system *system;
    bool *in_wall;
    int *named, num_named; /* the wall, and the electrodes too */
} walled_system;

static walled_system build_wall(test_system *system)
{
    walled_system cell = {system, allocate_zeros(system->num_atoms, sizeof(bool)),
                          allocate_zeros(system->num_atoms, sizeof(int)), 0};
    for (int i = 0; i < system->num_atoms; i++) {
        const double height = system->positions[i][2] / system->box[8];
        const bool in_electrode = system->electrode_of[i] != NO_ELECTRODE;
        cell.in_wall[i] = !in_electrode && (i % 3 == 0 || height - floor(height) > 0.55);
        if (cell.in_wall[i])
            system->charges[i] = 0;
        if (cell.in_wall[i] || in_electrode)
            cell.named[cell.num_named++] = i;
    }
    return cell;
}

static void release_wall(walled_system cell)
{
    free(cell.named);
    free(cell.in_wall);
    system_destroy(cell.system);
}

static leyden_model *with_wall(leyden_model *model, walled_system cell)
{
    assert_success(leyden_model_set_wall(model, cell.num_named, cell.named));
    return model;
}

static bool is_removed(walled_system cell, int i, int j)
{
    const int *electrode_of = cell.system->electrode_of;
    return (cell.in_wall[i] || cell.in_wall[j]) &&
           (cell.in_wall[i] || electrode_of[i] != NO_ELECTRODE) &&
           (cell.in_wall[j] || electrode_of[j] != NO_ELECTRODE);
}

/* Gives the system exclusions in place of the wall, and of the special pairs that it overrides. */
static void spell_out_wall(walled_system cell)
{
    test_system *system = cell.system;
    int kept = 0;
    for (int p = 0; p < system->num_pairs; p++)
        if (!is_removed(cell, system->pairs[p].first, system->pairs[p].second))
            system->pairs[kept++] = system->pairs[p];
    ck_assert_int_lt(kept, system->num_pairs);
    system->num_pairs = kept;
    for (int i = 0; i < system->num_atoms; i++)
        for (int j = 0; j < i; j++)
            if (is_removed(cell, i, j))
                system_add_pair(system,
                                (special_pair){.kind = PAIR_EXCLUSION, .first = j, .second = i});
}

/* Wide enough for one periodic shift to serve a row, which it does not in the full cell. */
static test_system *build_wide_fluid(void)
{
    test_system *system =
        build_fluid((fluid_recipe){.num_atoms = 600,
                                   .method = LEYDEN_METHOD_REACTION_FIELD,
                                   .cutoff = 0.6,
                                   .box = {2.6, 0, 0, 0.4, 2.8, 0, -0.3, 0.5, 3}});
    add_special_pairs(system, 0, 0.3, 0.5);
    return system;
}

START_TEST(a_wall_gives_what_its_exclusions_give)
{
    const leyden_precision precision = _i % NUM_PRECISIONS;
    const walled_system cell =
        build_wall(_i < NUM_PRECISIONS ? build_full_cell() : build_wide_fluid());
    test_system *system = cell.system;
    system->with_potentials = true;
    leyden_model *model = with_wall(system_model(system), cell);
    leyden_context *context = context_of_model(model, host_options(precision));
    spell_out_wall(cell);
    for (int frame = 0; frame < 2; frame++) {
        oracle *answer = oracle_create(system);
        results *actual = host_evaluate(context, system);
        for (int i = 0; i < system->num_atoms; i++) {
            if (cell.in_wall[i]) {
                ck_assert(actual->potentials[i] == 0);
                answer->exact->potentials[i] = 0;
            }
        }
        assert_matches_oracle(actual, answer, system, precision);
        results_destroy(actual);
        oracle_destroy(answer);
        flow(system, 0.02);
    }
    leyden_context_destroy(context);
    leyden_model_destroy(model);
    release_wall(cell);
}
END_TEST

START_TEST(expressions_and_their_virial_lose_the_same_pairs)
{
    const leyden_precision precision = LEYDEN_PRECISION_DOUBLE;
    const walled_system cell = build_wall(build_small_cell(LEYDEN_BOUNDARY_PERIODIC, 100));
    keep_kernels_in_the_build();
    law_system *laws = laws_create_buckingham(cell.system);
    leyden_model *model = with_wall(laws_model(laws), cell);
    leyden_context *context = context_of_model(model, host_options(precision));
    spell_out_wall(cell);
    leyden_context *reference = laws_context(laws, host_options(precision));
    double virials[2][9], energies[2];
    for (int i = 0; i < 2; i++) {
        leyden_context *own = i ? reference : context;
        assert_success(leyden_evaluate(own, cell.system->box, cell.system->positions,
                                       LEYDEN_ENERGY | LEYDEN_VIRIAL));
        assert_success(leyden_get_virial(own, virials[i]));
        assert_success(leyden_get_energy(own, LEYDEN_TERM_PAIR_EXPRESSIONS, &energies[i]));
    }
    ck_assert(fabs(energies[1]) > 1);
    assert_near(energies[0], energies[1], 1e-6);
    for (int i = 0; i < 9; i++)
        assert_near(virials[0][i], virials[1][i], 1e-6);
    leyden_context_destroy(reference);
    leyden_context_destroy(context);
    leyden_model_destroy(model);
    free(cell.named);
    free(cell.in_wall);
    laws_destroy(laws);
}
END_TEST

START_TEST(a_system_that_is_all_wall_computes_no_pair)
{
    test_system *system = build_wide_fluid();
    for (int i = 0; i < system->num_atoms; i++)
        system->charges[i] = 0;
    walled_system cell = build_wall(system);
    for (cell.num_named = 0; cell.num_named < system->num_atoms; cell.num_named++)
        cell.named[cell.num_named] = cell.num_named;
    leyden_model *model = with_wall(system_model(system), cell);
    leyden_context *context = context_of_model(model, host_options(LEYDEN_PRECISION_MIXED));
    results *values = host_evaluate(context, system);
    int64_t computed = -1, within_cutoff = -1;
    assert_success(leyden_count_pairs(context, &computed, &within_cutoff));
    ck_assert(computed == 0 && values->energies[LEYDEN_TERM_TOTAL] == 0);

    assert_status(leyden_set_charges(context, 1, (int[]){7}, (double[]){0.5}),
                  LEYDEN_ERROR_ARGUMENT);
    assert_message_has("atom 7 is in the wall");
    assert_success(leyden_set_charges(context, 1, (int[]){7}, (double[]){0}));

    assert_success(leyden_model_set_periodic(model, false));
    assert_success(leyden_model_set_method(model, LEYDEN_METHOD_NO_CUTOFF, 0));
    assert_status(model_validate(model), LEYDEN_ERROR_MODEL);
    assert_message_has("a wall needs a method with a cutoff");
    results_destroy(values);
    leyden_context_destroy(context);
    leyden_model_destroy(model);
    release_wall(cell);
}
END_TEST

static const char data[] = "cell\n4 atoms\n2 atom types\n0 20 xlo xhi\n0 20 ylo yhi\n0 20 zlo zhi\n"
                           "Pair Coeffs\n1 0.1 3\n2 0.1 3\n"
                           "Atoms # charge\n"
                           "10 1 0.1 1 1 2\n20 1 0 1 1 18\n30 2 -0.5 1 1 8\n40 2 0.5 1 1 12\n";
static const char run[] = "structure: cell.data\nunits: real\ncutoff: 9\n"
                          "electrodes: {ids: 10, eta: 2, potential: 1}\n"
                          "wall: {types: 1}\n";

START_TEST(a_run_files_wall_is_copied_packed_and_hashed)
{
    const uint64_t bare = model_hash(accepted_run(edited(run, "wall", "#"), data));
    ck_assert(model_hash(accepted_run(edited(run, "types: 1", "ids: 10"), data)) == bare);
    leyden_model *replica = NULL, *unpacked = NULL;
    const leyden_model *model = accepted_run(run, data);
    ck_assert(model_hash(model) != bare);

    void *bytes = NULL;
    size_t size = 0;
    assert_success(leyden_model_replicate(model, (int[]){2, 1, 1}, &replica));
    assert_success(model_pack(replica, &bytes, &size));
    assert_success(model_unpack(bytes, size, &unpacked));
    for (int atom = 0; atom < 8; atom++)
        ck_assert(model_is_in_wall(unpacked, atom) == (atom % 4 == 1));

    assert_status(leyden_model_set_wall(replica, 1, (int[]){8}), LEYDEN_ERROR_ARGUMENT);
    assert_status(leyden_model_set_wall(replica, 1, NULL), LEYDEN_ERROR_ARGUMENT);
    assert_status(leyden_model_set_wall(replica, -1, NULL), LEYDEN_ERROR_ARGUMENT);
    ck_assert(model_is_in_wall(replica, 1));
    assert_success(leyden_model_set_wall(replica, 0, NULL));
    ck_assert(!model_is_in_wall(replica, 1));
    free(bytes);
    leyden_model_destroy(unpacked);
    leyden_model_destroy(replica);
}
END_TEST

START_TEST(a_bad_wall_is_named)
{
    static const char *const faults[][2] = {{"{types: 2}", "fixture:5: atom 30 is in the wall"},
                                            {"{ids: 50}", "fixture:5: the wall selects no atoms"},
                                            {"{type: 1}", "did you mean \"types\""},
                                            {"carbon", "the wall must be a map"}};
    const leyden_model *model = NULL;
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        ck_assert(read_run(edited(run, "{types: 1}", faults[i][0]), data, &model) !=
                  LEYDEN_SUCCESS);
        assert_message_has(faults[i][1]);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("wall");
    TCase *pairs = tcase_create("pairs"), *files = tcase_create("files");
    tcase_add_loop_test(pairs, a_wall_gives_what_its_exclusions_give, 0, 2 * NUM_PRECISIONS);
    tcase_add_test(pairs, expressions_and_their_virial_lose_the_same_pairs);
    tcase_add_test(pairs, a_system_that_is_all_wall_computes_no_pair);
    suite_add_tcase(suite, pairs);
    tcase_add_unchecked_fixture(files, create_run_folder, remove_run_folder);
    tcase_add_test(files, a_run_files_wall_is_copied_packed_and_hashed);
    tcase_add_test(files, a_bad_wall_is_named);
    suite_add_tcase(suite, files);
    return suite;
}
