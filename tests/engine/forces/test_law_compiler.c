/* NVRTC compiles the tile kernel for expressions, from the library's own copy of its headers. This
 * needs no GPU. */
#include "suite.h"

#include "support/assertions.h"

#include "cuda/law_compiler.h"
#include "model/expression_programs.h"

#include <stdlib.h>

enum { HOPPER = 90 };

/* For the caller to free. */
static char *source_of(const char *energy, double parameter, bool use_double, int architecture)
{
    leyden_model *model = NULL;
    assert_success(leyden_model_create(2, &model));
    assert_success(leyden_model_set_method(model, LEYDEN_METHOD_REACTION_FIELD, 1));
    assert_success(leyden_model_add_pair_expression(model, energy));
    assert_success(leyden_model_set_parameter(model, "users_global", parameter));
    assert_success(leyden_model_set_atom_parameter(model, 0, "users_own", (const double[]){0, 1}));
    assert_success(
        leyden_model_add_table(model, 0, "users_table", 2, 2, (const double[]){1, 2, 2, 3}));
    expression_programs programs;
    assert_success(make_programs(model, false, &programs));
    const expression_law expressions = {
        .on_cpu = programs.main, .has_vectors = programs.has_vectors, .has_lennard_jones = true};
    const pair_law law = {.num_terms = use_double ? LONG_DOUBLE_POLYNOMIAL : SHORT_POLYNOMIAL,
                          .expressions = &expressions};
    const atom_arrays atoms = {.num_atom_values = programs.num_atom_values};
    char *source = write_law_source(architecture, &atoms, &law, use_double);
    ck_assert_ptr_nonnull(source);
    release_programs(&programs);
    leyden_model_destroy(model);
    return source;
}

static const char *const law_text = "users_global * users_table(users_own1, users_own2) * "
                                    "exp(-users_name) + dx * dx; users_name = r";

START_TEST(a_law_compiles_to_machine_code)
{
    char *source = source_of(law_text, 1, false, HOPPER), failure[DESCRIPTION_SIZE] = "";
    size_t bytes = 0;
    char *binary = compile_law_source(HOPPER, source, &bytes, failure);
    ck_assert_msg(binary != NULL, "%s", failure);
    ck_assert_mem_eq(binary, "\177ELF", 4);
    free(binary);
    free(source);
}
END_TEST

START_TEST(the_source_has_no_text_and_no_parameter_of_the_users)
{
    char *source = source_of(law_text, 1, false, HOPPER),
         *other = source_of(law_text, 2, false, HOPPER);
    ck_assert_ptr_null(strstr(source, "users_"));
    ck_assert(strcmp(source, other) == 0);
    free(other);
    free(source);
}
END_TEST

START_TEST(the_source_differs_by_law_precision_and_architecture)
{
    char *source = source_of(law_text, 1, false, HOPPER);
    char *other = source_of(_i == 0 ? "exp(-r)" : law_text, 1, _i == 1, _i == 2 ? 80 : HOPPER);
    ck_assert(strcmp(source, other) != 0);
    free(other);
    free(source);
}
END_TEST

START_TEST(the_compilers_complaint_is_passed_on)
{
    char failure[DESCRIPTION_SIZE] = "";
    size_t bytes = 0;
    ck_assert_ptr_null(
        compile_law_source(HOPPER, "__device__ int value = missing_name;", &bytes, failure));
    ck_assert_ptr_nonnull(strstr(failure, "missing_name"));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("law compiler");
    TCase *compiler = tcase_create("compiler");
    tcase_add_test(compiler, a_law_compiles_to_machine_code);
    tcase_add_test(compiler, the_source_has_no_text_and_no_parameter_of_the_users);
    tcase_add_loop_test(compiler, the_source_differs_by_law_precision_and_architecture, 0, 3);
    tcase_add_test(compiler, the_compilers_complaint_is_passed_on);
    suite_add_tcase(suite, compiler);
    return suite;
}
