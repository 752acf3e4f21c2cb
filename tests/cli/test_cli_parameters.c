/* Global parameters on the command line. */
#include "suite.h"

#include "cli/json_values.h"
#include "cli/shell.h"
#include "support/assertions.h"

#include <stdlib.h>

#define BOX                                                                                        \
    "<PeriodicBoxVectors><A x='3' y='0' z='0'/><B x='0' y='3' z='0'/><C x='0' y='0' z='3'/>"       \
    "</PeriodicBoxVectors>"

#define SPRING                                                                                     \
    " spring.xml --state pair.xml --backend $BACKEND --precision double --output out.json "

/* Two atoms 0.5 nm apart. */
static void enter_folder_with_spring(void)
{
    enter_scratch_folder();
    assert_ran(
        shell("echo \"<System version='1'>" BOX
              "<Particles><Particle mass='1'/><Particle mass='1'/></Particles><Forces>"
              "<Force cutoff='1' energy='k*(r-length)^2+kb' method='2' type='CustomNonbondedForce' "
              "version='3'>"
              "<PerParticleParameters/><GlobalParameters><Parameter default='1' "
              "name='kb'/><Parameter default='1' name='k'/>"
              "<Parameter default='1' "
              "name='length'/></GlobalParameters><Particles><Particle/><Particle/></Particles>"
              "<Exclusions/><Functions/></Force></Forces></System>\" > spring.xml"));
    assert_ran(shell("echo \"<State version='1'>" BOX
                     "<Parameters k='2' kb='3'/><Positions><Position x='0' y='0' z='0'/>"
                     "<Position x='.5' y='0' z='0'/></Positions></State>\" > pair.xml"));
}

START_TEST(a_setting_overrides_the_state_and_the_default)
{
    const shell_result run =
        shell("leyden eval" SPRING "--set=length=-1.5 --set k=8 --replicate 2x1x1");
    assert_ran(run);
    assert_contains(run.output, "kb = 3, k = 8, length = -1.5\n");
    assert_contains(run.output, "pair_expressions");
    json_t *result = read_json_file("out.json");
    assert_near(number_of(member_of(result, "parameters"), "k"), 8, 0);
    assert_near(number_of(member_of(result, "energy_terms"), "pair_expressions"), 2 * 35, 1e-8);
    json_decref(result);
}
END_TEST

START_TEST(a_wrong_setting_is_named)
{
    shell_result run = shell("leyden bench" SPRING "--set len=1");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.errors, "no global parameter \"len\"; it has kb, k, length\n");
    run = shell("leyden eval" SPRING "--set k=");
    ck_assert_int_eq(run.status, 2);
    assert_contains(run.errors, "--set takes a name and a number");
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("parameters");
    tcase_add_checked_fixture(tests, enter_folder_with_spring, leave_scratch_folder);
    tcase_add_test(tests, a_setting_overrides_the_state_and_the_default);
    tcase_add_test(tests, a_wrong_setting_is_named);
    Suite *suite = suite_create("command line parameters");
    suite_add_tcase(suite, tests);
    return suite;
}
