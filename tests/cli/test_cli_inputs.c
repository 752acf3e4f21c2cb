/* The program reads its inputs as people have them, and loses none. */
#include "cli/arguments.h"
#include "cli/json_values.h"
#include "cli/salt.h"
#include "cli/shell.h"
#include "engine/queue/options.h"
#include "suite.h"
#include "support/assertions.h"

#include <stdlib.h>

#define SALT " salt.yaml --backend $BACKEND "
#define HALVES "head -n 722 salt.dump >a.dump && tail -n +723 salt.dump | gzip >b.dump && "

static const char *const overwriters[] = {
    "eval" SALT "--xyz salt.data",
    "eval" SALT "--output ./salt.data",
    "eval" SALT "--csv soft.svg",
    "eval" SALT "--checkpoint hard",
    "bench" SALT "--matrix-file soft.svg",
    "analyze" SALT "--trajectory a.dump --prefix soft",
    "eval" SALT "--trajectory a.dump --trajectory b.dump --xyz b.dump",
};

START_TEST(no_output_replaces_an_input)
{
    assert_ran(shell(HALVES "ln -s salt.data soft.svg && ln salt.data hard && "
                            "cksum salt.data b.dump >sums"));
    const shell_result run = shell("leyden %s", overwriters[_i]);
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.errors, "would overwrite the input");
    assert_ran(shell("cksum salt.data b.dump | cmp - sums"));
}
END_TEST

START_TEST(several_trajectories_are_one)
{
    assert_ran(shell(HALVES "set -- %s && leyden eval" SALT
                            "$* --trajectory salt.dump --csv one && "
                            "$MPIEXEC 2 leyden eval" SALT
                            "$* --trajectory a.dump --trajectory=b.dump --csv two && cmp one two",
                     _i ? "--skip 3" : "--skip 1"));
}
END_TEST

START_TEST(each_of_several_trajectories_is_tiled_and_must_be_there)
{
    const shell_result run =
        shell("head -n 361 salt.dump >a.dump && leyden bench" SALT "--trajectory a.dump "
              "--trajectory a.dump --replicate 2x1x1 --seconds 0 --output -");
    assert_ran(run);
    json_t *json = json_loads(run.output, 0, NULL);
    assert_near(number_of(json, "num_frames"), 2, 0);
    json_decref(json);
    assert_contains(shell("leyden eval" SALT "--trajectory a.dump --trajectory c.dump").errors,
                    "cannot read c.dump");
}
END_TEST

START_TEST(the_electrolyte_alone_gives_the_charges_of_all_atoms)
{
    assert_ran(
        shell("awk '$0 == 352 {$0 = 160} !(NF == 4 && $1 + 0 > 0 && $1 <= 192)' salt.dump "
              ">liquid.dump && test $(wc -l <liquid.dump) = 1014 && for f in salt liquid; do "
              "leyden eval" SALT "--trajectory $f.dump --csv $f.csv || exit; done"));
    assert_near(csv_number("liquid.csv", "5,", 5), csv_number("salt.csv", "5,", 5), 1e-6);
}
END_TEST

static const char *const spreadsheets[] = {
    "tr , '\\t'",
    "tr , ';'",
    "tr '\\n' '\\r'",
    "tr ,. ';,' | sed '1i sep=;' | sed 's/$/\\r/'",
    "sed -e '1i Run 7, at 2 V' -e '3i ,,,,,,' -e 's/,/,\\t/g' -e 's/step/Step/'",
};

START_TEST(a_series_may_come_from_a_spreadsheet)
{
    assert_ran(shell("run='leyden eval thermal.yaml --trajectory salt.dump --backend '$BACKEND && "
                     "$run --timestep 1 --csv record && $run --series record --csv one && "
                     "cat record | %s >saved && $run --series saved --csv two && cmp one two",
                     spreadsheets[_i]));
}
END_TEST

static void read_vectors(const char *path, double forces[6], double virial[9])
{
    json_t *json = read_json_file(path);
    numbers_of(json, "forces", 6, forces);
    numbers_of(json, "virial", 9, virial);
    json_decref(json);
}

/* The turned file's x, y and z are the plain one's z, x and y. */
START_TEST(forces_and_the_virial_are_along_the_axes_of_the_file)
{
    assert_ran(shell(
        "frame() { printf '2\\nLattice=\"%%s\"\\nNa %%s\\nCl %%s\\n' \"$@\"; } && "
        "frame '20 0 0 3 21 0 0 0 22' '1 2 3' '3 5 7' >plain.xyz && "
        "frame '0 20 0 0 3 21 22 0 0' '3 1 2' '7 3 5' >turned.xyz && for f in plain turned; do "
        "echo \"{structure: $f.xyz, units: real, cutoff: 8, lennard_jones: off, charges: {Na: 1, "
        "Cl: -1}}\" >$f.yaml; done && set -- --backend $BACKEND --precision double --virial && "
        "leyden eval plain.yaml $* --output plain.json && leyden eval %s $* --output turned.json",
        _i ? "turned.yaml" : "plain.yaml --trajectory turned.xyz"));
    double forces[2][6], virials[2][9];
    read_vectors("plain.json", forces[0], virials[0]);
    read_vectors("turned.json", forces[1], virials[1]);
    ck_assert(forces[0][2] > 100);
    for (int i = 0; i < 3; i++) {
        assert_near(forces[1][(i + 1) % 3], forces[0][i], 1e-6);
        for (int j = 0; j < 3; j++)
            assert_near(virials[1][(i + 1) % 3 * 3 + (j + 1) % 3], virials[0][3 * i + j], 1e-6);
    }
}
END_TEST

START_TEST(the_boundary_option_overrules_the_run_file)
{
    assert_ran(shell("leyden eval" SALT "--boundary finite-field --replicate 2x1x1 --csv one && "
                     "sed -i s/slab/finite-field/ salt.yaml && "
                     "leyden eval" SALT "--replicate 2x1x1 --csv two && cmp one two"));
}
END_TEST

START_TEST(a_rank_takes_its_gpu_from_the_list)
{
    static command_line arguments;
    char *words[] = {"leyden", "info", "--gpu", "3,0,5"};
    ck_assert(parse_arguments(4, words, &arguments));
    arguments.own_gpu = 2;
    leyden_options *options = NULL;
    ck_assert(options_from_arguments(&arguments, &options));
    ck_assert_int_eq(options->gpu, 5);
    leyden_options_destroy(options);
    assert_ran(shell("$MPIEXEC 3 leyden info --backend $BACKEND --gpu 0,0"));
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("inputs");
    tcase_add_checked_fixture(tests, enter_folder_with_salt, leave_scratch_folder);
    tcase_add_loop_test(tests, no_output_replaces_an_input, 0,
                        sizeof overwriters / sizeof *overwriters);
    tcase_add_loop_test(tests, several_trajectories_are_one, 0, 2);
    tcase_add_test(tests, each_of_several_trajectories_is_tiled_and_must_be_there);
    tcase_add_test(tests, the_electrolyte_alone_gives_the_charges_of_all_atoms);
    tcase_add_loop_test(tests, a_series_may_come_from_a_spreadsheet, 0,
                        sizeof spreadsheets / sizeof *spreadsheets);
    tcase_add_loop_test(tests, forces_and_the_virial_are_along_the_axes_of_the_file, 0, 2);
    tcase_add_test(tests, the_boundary_option_overrules_the_run_file);
    tcase_add_test(tests, a_rank_takes_its_gpu_from_the_list);
    Suite *suite = suite_create("inputs of the command line");
    suite_add_tcase(suite, tests);
    return suite;
}
