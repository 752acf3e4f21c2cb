/* Seeded random expressions in a context, against their trees and against the CPU backend. */
#include "suite.h"

#include "support/allocation.h"
#include "support/assertions.h"
#include "support/builders.h"
#include "support/comparison.h"
#include "support/geometry.h"
#include "support/host.h"
#include "support/main.h"
#include "support/random_expression.h"

#include <stdlib.h>

enum { NUM_MODELS = 5, LAWS_PER_MODEL = (NUM_RANDOM_KINDS + NUM_MODELS - 1) / NUM_MODELS };

static int list_pairs(const law_system *laws, law_pair *pairs)
{
    int count = 0;
    for (int i = 0; i < laws->system->num_atoms; i++)
        for (int j = 0; j < i; j++) {
            double d[3];
            const double r = nearest_image(laws->system, i, j, d);
            if (r < laws->system->cutoff)
                pairs[count++] = (law_pair){
                    laws->values[i], laws->values[j], laws->globals, {d[0], d[1], d[2]}, .r = r};
        }
    return count;
}

static void assert_backends_agree(const law_system *laws, leyden_precision precision)
{
    leyden_options *on_cpu = host_options(precision);
    assert_success(leyden_options_set_backend(on_cpu, LEYDEN_BACKEND_CPU));
    leyden_context *cpu = laws_context(laws, on_cpu),
                   *gpu = laws_context(laws, host_options(precision));
    oracle *answer = laws_oracle(laws, NULL);
    results *expected = evaluate_expressions(cpu, laws->system),
            *actual = evaluate_expressions(gpu, laws->system);
    assert_equal_to_rounding(actual, expected, answer, laws->system, precision);
    results_destroy(actual);
    results_destroy(expected);
    oracle_destroy(answer);
    leyden_context_destroy(gpu);
    leyden_context_destroy(cpu);
}

/* Between them, the models have each function and operator. */
START_TEST(random_expressions_match_their_trees)
{
    const double side = _i % 2 ? 1.3 : 1.6;
    law_system *laws = laws_create(
        build_fluid((fluid_recipe){36 + _i, LEYDEN_METHOD_REACTION_FIELD, .isolated = _i % 2,
                                   .cutoff = 0.6, .box = {side, 0, 0, 0, side, 0, 0, 0, side}}));
    const int count = laws->system->num_atoms;
    for (int i = 0; i < count; i++)
        laws->system->charges[i] = laws->system->epsilons[i] = 0;
    laws->value_names[0] = "a";
    laws->value_names[1] = "b";
    laws->global_names[0] = "k";
    laws->globals[0] = 0.83;
    laws_weigh_pairs(laws, 0.3);
    law_pair *pairs = allocate_zeros((int64_t)count * count, sizeof *pairs);
    const int num_pairs = list_pairs(laws, pairs);
    random_expression *trees = allocate_zeros(LAWS_PER_MODEL, sizeof *trees);
    random_stream stream = {(uint64_t)_i};
    for (int n = 0; n < LAWS_PER_MODEL; n++) {
        make_random_expression(&stream, (n * NUM_MODELS + _i) % NUM_RANDOM_KINDS, _i > 2, num_pairs,
                               pairs, &trees[n]);
        laws->laws[laws->num_laws++] = (test_law){trees[n].text, .energy = random_expression_energy,
                                                  .data = &trees[n], .cancelled = 1};
    }
    assert_laws_are_right(laws, NUM_PRECISIONS);
    for (int precision = 0; test_backend() == LEYDEN_BACKEND_CUDA && precision < NUM_PRECISIONS;
         precision++)
        assert_backends_agree(laws, precision);
    free(trees);
    free(pairs);
    laws_destroy(laws);
}
END_TEST

Suite *test_suite(void)
{
    keep_kernels_in_the_build();
    Suite *suite = suite_create("expressions_random");
    TCase *tests = tcase_create("expressions_random");
    tcase_add_loop_test(tests, random_expressions_match_their_trees, 0, NUM_MODELS);
    suite_add_tcase(suite, tests);
    return suite;
}
