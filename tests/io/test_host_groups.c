/* What a run file gives a host that has groups, types and charges of its own. */
#include "suite.h"
#include "support/assertions.h"
#include "support/fixture_file.h"
#include "support/run_fixture.h"

static const char data[] = "cell\n4 atoms\n2 atom types\n0 20 xlo xhi\n0 20 ylo yhi\n0 20 zlo zhi\n"
                           "Pair Coeffs\n1 0 0\n2 0 0\n"
                           "Atoms # charge\n"
                           "40 2 0.5 1 1 12\n10 1 0 1 1 2\n30 2 -0.5 1 1 8\n20 1 0 1 1 18\n";
static const char run[] = "structure: cell.data\nunits: real\ncutoff: 9\n"
                          "groups: {own: {ids: 20}}\n"
                          "electrodes:\n"
                          "  - {groups: Low, types: 1, eta: 2, potential: 1}\n"
                          "  - {groups: own, eta: 2, potential: 0}\n";

static const char *const names[] = {"own", "empty", "Low", "foreign"};
static const int counts[] = {1, 0, 2, 1};
static const int64_t ids[] = {40, 30, 10, 7};

static leyden_status read_with_groups(const char *text, leyden_model **model)
{
    write_structure(data, strlen(data));
    return leyden_model_read_with_groups(write_fixture(text, strlen(text)), 4, names, counts, ids,
                                         model);
}

START_TEST(a_hosts_group_serves_where_the_file_has_none_of_that_name)
{
    leyden_model *model = NULL;
    assert_success(read_with_groups(run, &model));
    for (int electrode = 0; electrode < 2; electrode++) {
        int count = 0;
        ck_assert_int_eq(*leyden_model_electrode_atoms(model, electrode, &count), electrode);
        ck_assert_int_eq(count, 1);
    }
    leyden_model_destroy(model);
}
END_TEST

START_TEST(a_bad_group_is_named)
{
    static const char *const faults[][2] = {
        {"low", "fixture:6: there is no group \"low\""},
        {"low", "one of the host's: own, empty, Low, foreign"},
        {"empty", "selects no atoms (group \"empty\" is empty)"},
        {"foreign", "has an atom with id 7, and cell.data has none"}};
    leyden_model *model = NULL;
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        assert_status(read_with_groups(edited(run, "Low", faults[i][0]), &model),
                      LEYDEN_ERROR_MODEL);
        assert_message_has(faults[i][1]);
    }
    assert_status(leyden_model_read_with_groups("x.yaml", 1, names, counts, NULL, &model),
                  LEYDEN_ERROR_ARGUMENT);
    assert_status(leyden_model_read_with_groups("x.yaml", -1, names, counts, ids, &model),
                  LEYDEN_ERROR_ARGUMENT);
    ck_assert_ptr_null(model);
}
END_TEST

START_TEST(types_and_charges_go_by_id_in_a_replica_too)
{
    leyden_model *model = NULL, *replica = NULL;
    assert_success(read_with_groups(run, &model));
    assert_success(leyden_model_replicate(model, (int[]){2, 1, 1}, &replica));
    for (int atom = 0; atom < 8; atom++)
        ck_assert_int_eq(leyden_model_file_type(replica, atom), 1 + atom % 4 / 2);
    ck_assert_int_eq(leyden_model_file_type(replica, 8), 0);
    ck_assert(leyden_model_charges(replica)[6] == -0.5 && leyden_model_charges(replica)[7] == 0.5);
    ck_assert(!leyden_model_has_thermopotentiostat(model));
    assert_success(leyden_model_set_thermopotentiostat(model, 0, 1, 0));
    ck_assert(leyden_model_has_thermopotentiostat(model));
    leyden_model_destroy(replica);
    leyden_model_destroy(model);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("host_groups");
    TCase *tests = tcase_create("host_groups");
    tcase_add_unchecked_fixture(tests, create_run_folder, remove_run_folder);
    tcase_add_test(tests, a_hosts_group_serves_where_the_file_has_none_of_that_name);
    tcase_add_test(tests, a_bad_group_is_named);
    tcase_add_test(tests, types_and_charges_go_by_id_in_a_replica_too);
    suite_add_tcase(suite, tests);
    return suite;
}
