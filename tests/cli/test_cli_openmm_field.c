/* An OpenMM System whose field is its voltage over the box's height is a finite field. */
#include "cli/json_values.h"
#include "cli/shell.h"
#include "suite.h"
#include "support/assertions.h"

#include <stdlib.h>

/* The System is at 1 V. These put it at 2 V and at 0 V, as its user would in OpenMM. */
#define AT_TWO_VOLTS                                                                               \
    "s/48.24266606165501/96.48533212331002/; s/-34.459047186896434/-68.91809437379287/"
#define AT_NO_VOLTS "s/48.24266606165501/0/; s/-34.459047186896434/0/"
#define UNCONSTRAINED "s/useChargeConstraint=\"1\"/useChargeConstraint=\"0\"/"
#define EVAL "leyden eval" CAPACITOR "--precision double --tolerance 1e-6 --output result.json "

typedef struct answer {
    double charge, capacitances[4];
} answer;

static answer evaluate(const char *edit, const char *options)
{
    assert_ran(shell("sed -i '%s' system.xml && " EVAL "%s", edit, options));
    json_t *text = read_json_file("result.json");
    answer found = {number_of(json_array_get(member_of(text, "electrodes"), 1), "charge"), {0}};
    numbers_of(text, "capacitance_matrix", 4, found.capacitances);
    json_decref(text);
    return found;
}

/* With --boundary periodic, the field is the external one that OpenMM applies. */
START_TEST(the_capacitance_is_the_slope_of_the_charge_as_field_and_voltage_rise_together)
{
    const answer at_one = evaluate(_i ? UNCONSTRAINED : "", "");
    assert_near(at_one.charge, evaluate("", "--boundary periodic").charge, 1e-6);
    const answer at_two = evaluate(AT_TWO_VOLTS, "--boundary periodic");
    assert_near((at_one.capacitances[3] - at_one.capacitances[2]) / 2,
                at_two.charge - at_one.charge, 1e-5);
    ck_assert_double_gt(at_two.capacitances[3], 2 * at_one.capacitances[3]);
}
END_TEST

#define WRITE_FRAME "leyden eval" CAPACITOR "--xyz frame.xyz && "
#define WRITE_SERIES                                                                               \
    "printf 'frame,charge of electrode 0 (e),potential of electrode 0 (V),charge of electrode 1 "  \
    "(e),potential of electrode 1 (V)\\n0,0,-1,0,1\\n1,0,-1,0,1\\n' >series.csv"
#define WITH_SERIES "--trajectory frame.xyz --series series.csv "

START_TEST(the_field_follows_a_new_voltage)
{
    assert_ran(shell(WRITE_FRAME WRITE_SERIES));
    const answer set = evaluate("", WITH_SERIES);
    assert_near(set.charge, evaluate(AT_TWO_VOLTS, "--boundary periodic").charge, 1e-5);
}
END_TEST

START_TEST(at_no_volts_the_boundary_must_be_named)
{
    const answer charged = evaluate("", "");
    assert_ran(shell(WRITE_FRAME WRITE_SERIES));
    const answer named = evaluate(AT_NO_VOLTS, "--boundary finite-field");
    assert_near(named.capacitances[3], charged.capacitances[3], 1e-7);
    const char *const commands[] = {
        "leyden analyze" CAPACITOR "--trajectory frame.xyz --temperature 300", EVAL WITH_SERIES};
    const shell_result refused = shell("%s", commands[_i]);
    ck_assert_int_ne(refused.status, 0);
    assert_contains(refused.errors, "--boundary");
}
END_TEST

/* A field of the other sign, or for another box, is no finite field. */
START_TEST(another_field_stays_the_external_one_that_it_is_in_openmm)
{
    const char *const edits[] = {"s/-34.459047186896434/34.459047186896434/",
                                 "s/-34.459047186896434/-34.2/"};
    const answer found = evaluate(edits[_i], ""), periodic = evaluate("", "--boundary periodic");
    ck_assert_double_eq(found.charge, periodic.charge);
    ck_assert_double_eq(found.capacitances[3], periodic.capacitances[3]);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("cli_openmm_field");
    TCase *tests = tcase_create("cli_openmm_field");
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_loop_test(
        tests, the_capacitance_is_the_slope_of_the_charge_as_field_and_voltage_rise_together, 0, 2);
    tcase_add_test(tests, the_field_follows_a_new_voltage);
    tcase_add_loop_test(tests, at_no_volts_the_boundary_must_be_named, 0, 2);
    tcase_add_loop_test(tests, another_field_stays_the_external_one_that_it_is_in_openmm, 0, 2);
    suite_add_tcase(suite, tests);
    return suite;
}
