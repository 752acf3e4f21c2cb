/* leyden eval with fewer workers than ranks, and with the virial. */
#include "suite.h"

#include "cli/json_values.h"
#include "cli/shell.h"
#include "support/assertions.h"

#include <stdlib.h>

START_TEST(two_workers_among_three_ranks_write_the_digits_of_one)
{
    assert_ran(shell("leyden eval" CAPACITOR "--virial --xyz one.xyz --output one.json"));
    const shell_result run = shell("$MPIEXEC 3 leyden eval" CAPACITOR
                                   "--virial --workers 2 --xyz three.xyz --output three.json");
    assert_ran(run);
    assert_contains(run.output, "3 ranks, 2 workers");
    assert_contains(run.output, "virial (kJ/mol)");
    json_t *one = read_json_file("one.json"), *three = read_json_file("three.json");
    assert_near(number_of(one, "workers"), 1, 0);
    assert_near(number_of(three, "workers"), 2, 0);
    assert_near(number_of(three, "ranks"), 3, 0);
    /* All results come after the energy. */
    assert_ran(shell("sed -n '/^ \"energy\":/,$p' one.json >results && test -s results && "
                     "sed -n '/^ \"energy\":/,$p' three.json | cmp - results"));
    double virial[3][3];
    numbers_of(three, "virial", 9, virial[0]);
    ck_assert(virial[0][0] != 0 && virial[0][1] != 0);
    assert_near(virial[1][0], virial[0][1], 0);
    json_decref(three);
    json_decref(one);
    assert_ran(shell("cmp one.xyz three.xyz"));
}
END_TEST

START_TEST(more_workers_than_ranks_are_refused)
{
    const shell_result run = shell("leyden eval" CAPACITOR "--workers 2");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.errors, "2 workers are asked for, and there is only 1 rank");
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("workers");
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_test(tests, two_workers_among_three_ranks_write_the_digits_of_one);
    tcase_add_test(tests, more_workers_than_ranks_are_refused);
    Suite *suite = suite_create("command line workers");
    suite_add_tcase(suite, tests);
    return suite;
}
