/* Bad input gives one message that names the cause, fails on every rank, and spares the output. */
#include "cli/capacitor.h"
#include "cli/shell.h"
#include "suite.h"

#include <stdlib.h>
#include <string.h>

#define EVAL "eval" CAPACITOR

/* Line 9 of the State is atom 0's. Atoms 0 to 199 are in the electrodes. */
static const struct {
    const char *damage; /* a shell command */
    const char *arguments;
    const char *cause;
} bad_inputs[] = {
    {"rm system.xml", EVAL, "system.xml: No such file"},
    {"rm state.xml", EVAL, "state.xml: No such file"},
    {":", EVAL "--trajectory missing.dcd", "missing.dcd: No such file"},
    {"truncate -s 9000 system.xml", EVAL, "truncated"},
    {"gzip <state.xml | head -c 2000 >cut && mv cut state.xml", EVAL, "truncated"},
    {"truncate -s 1000 drift.dcd", EVAL "--trajectory drift.dcd", "truncated"},
    {":", EVAL "--trajectory drift.dcd --skip 3", "leaves none of the 3 frames"},
    {":", EVAL "--trajectory empty.dcd", "has no frames"},
    {"sed -i 's/<.Forces>/<\\/Farces>/' system.xml", EVAL, "malformed"},
    {"echo 'structure: cell.data' >cell.yaml", "eval cell.yaml", "cell.yaml"},
    {":", "eval system.xml", "give --state or --trajectory"},
    {"sed -i 9d state.xml", EVAL, "415 atoms"},
    {"printf '\\237' | dd of=drift.dcd bs=1 seek=188 conv=notrunc", EVAL "--trajectory drift.dcd",
     "has 415 atoms"},
    {"sed -i 's/cutoff=\".9\"/cutoff=\"900\"/' system.xml", EVAL, "check the units"},
    {"sed -i 's/index=\"100\"/index=\"0\"/' system.xml", EVAL, "atom 0 is in two electrodes"},
    {"sed -i '10d;9p' state.xml && sed -i 's/eps=\"2\"/eps=\"0\"/' system.xml", EVAL, "electrode"},
    {":", EVAL "--replicate 64x64x1 --solver matrix", "GB"},
    {"sed -i '309s/x=\"[^\"]*\"/x=\"nan\"/' state.xml", EVAL, "atom 300"},
    {"sed -i '310d;309p' state.xml", EVAL, "300 and 301"},
    {":", EVAL "--trajectory collide.dcd --csv leyden.csv --xyz leyden.xyz",
     "collide.dcd, frame 2: "},
    {":", "bench" CAPACITOR "--trajectory collide.dcd", "collide.dcd, frame 2: "},
    {":", EVAL "--trajectory leap.dcd --replicate 2x1x1", "too far for --replicate"},
    {"sed -i 's/type=\"NonbondedForce\"/type=\"GBSAOBCForce\"/' system.xml", EVAL,
     "does not implement GBSAOBCForce"},
    {":", EVAL "--restart missing", "missing"},
    {":", EVAL "--trajectory drift.dcd --timestep 1", "system.xml has none"},
    {":", EVAL "--csv new --xyz ./new", "--csv and --xyz would both write"},
    {":", EVAL "--matrix-file state.xml", "would overwrite the input state.xml"},
    {":", EVAL "--tolerance 0.5", "tolerance"},
    {"export CUDA_VISIBLE_DEVICES=", "eval system.xml --state state.xml --backend cuda", "CUDA"},
    {":", EVAL "--output missing/out.json", "cannot write missing/out.json"},
    {":", EVAL "--output .", "Is a directory"},
    {"ln -s state.xml link", EVAL "--output link", "would overwrite the input state.xml"},
    {"ln -s loop loop", EVAL "--output loop", "cannot write loop"},
    {":", EVAL "--output /dev/full", "No space left"},
};

static const struct {
    const char *arguments;
    const char *cause;
} bad_usages[] = {
    {"", "say eval, analyze, curve, charging, admittance, bench, scaling, serve or info"},
    {"evaluate", "unknown command \"evaluate\""},
    {"eval", "needs a SYSTEM"},
    {"eval a b", "unexpected argument \"b\""},
    {"eval a --stat b", "unknown option --stat"},
    {"eval a --state --progress", "--state needs a file"},
    {"eval a --backend hip", "not \"hip\""},
    {"eval a --tolerance 1e-4x", "not \"1e-4x\""},
    {"eval a --padding nan", "not \"nan\""},
    {"eval a --by-atom", "--by-atom needs --output"},
    {"eval a --replicate 2x2", "like 2x2x1"},
    {"eval a --replicate 2x0x1", "like 2x2x1"},
    {"eval a --threads 99999999999", "a positive count"},
    {"eval a --seconds 1", "not an option of leyden eval"},
    {"eval a --skip 1", "--skip needs --trajectory"},
    {"eval a --series b --timestep 1", "not both"},
    {"eval a --state b --state c", "--state is given twice"},
    {"eval a --virial --virial", "--virial is given twice"},
    {"scaling a --prefix=b --prefix b", "--prefix is given twice"},
    {"bench a --set k=1 --set kb=1 --set k=2", "--set gives \"k\" twice"},
    {"eval a --boundary open", "periodic, slab or finite-field"},
    {"info --gpu 0,-1", "like 0 or 2,3"},
    {"analyze a", "needs --trajectory"},
    {"analyze a --bulk 2:1", "like 1.5:2.5"},
    {"analyze a --bins 1", "from 2 to 10000"},
};

static void prepare_files(void)
{
    enter_scratch_folder();
    write_capacitor_frames("drift.dcd", DRIFT, 0, 2);
    write_capacitor_frames("empty.dcd", DRIFT, 0, -1);
    write_capacitor_frames("collide.dcd", COLLIDE, 0, 2);
    write_capacitor_frames("leap.dcd", LEAP, 0, 1);
    assert_ran(shell("echo precious >out.json"));
}

/* The command prints "status N" for each rank. */
static void assert_refused(shell_result run, int ranks, const char *cause)
{
    const int warnings = count_occurrences(run.errors, "leyden: warning: ");
    assert_contains(run.errors, cause);
    ck_assert_msg(count_occurrences(run.errors, "leyden: ") - warnings == 1, "%.900s", run.errors);
    const int failures =
        count_occurrences(run.output, "status 1\n") + count_occurrences(run.output, "status 2\n");
    ck_assert_int_eq(failures, ranks);
    ck_assert_str_eq(shell("cat out.json; ls -A | grep leyden").output, "precious\n");
}

START_TEST(bad_input_fails_on_both_ranks_with_one_message)
{
    const char *output = strstr(bad_inputs[_i].arguments, "--output") ? "" : "--output out.json";
    assert_refused(shell("%s && set -- %s && verb=$1 && shift && $MPIEXEC 2 sh -c "
                         "'leyden \"$@\"; echo status $?' sh $verb %s \"$@\"",
                         bad_inputs[_i].damage, bad_inputs[_i].arguments, output),
                   2, bad_inputs[_i].cause);
}
END_TEST

START_TEST(a_file_that_one_rank_cannot_read_stops_all)
{
    assert_refused(shell("mkdir node && cp system.xml node && "
                         "run='leyden " EVAL "--output out.json; echo status $?' && "
                         "$MPIEXEC 1 sh -c \"$run\" : ${MPIEXEC##* } 1 sh -c \"cd node; $run\""),
                   2, "rank 1: state.xml");
}
END_TEST

START_TEST(a_write_that_is_cut_short_leaves_the_old_file)
{
    /* The limit, 8 kB, applies once MPI has made its own files and the program opens the pipe. */
    assert_refused(shell("mkfifo pipe.xml; leyden eval system.xml --backend $BACKEND --state "
                         "pipe.xml --output out.json & "
                         "{ prlimit --pid $! --fsize=8192; cat state.xml; } >pipe.xml; "
                         "wait $!; echo status $?"),
                   1, "cannot write out.json: File too large");
}
END_TEST

START_TEST(bad_usage_is_named)
{
    const shell_result run = shell("leyden %s", bad_usages[_i].arguments);
    ck_assert_int_eq(run.status, 2);
    ck_assert_str_eq(run.output, "");
    assert_contains(run.errors, bad_usages[_i].cause);
    ck_assert_int_eq(count_occurrences(run.errors, "\n"), 1);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("refusals");
    tcase_add_checked_fixture(tests, prepare_files, leave_scratch_folder);
    tcase_add_loop_test(tests, bad_input_fails_on_both_ranks_with_one_message, 0,
                        sizeof bad_inputs / sizeof *bad_inputs);
    tcase_add_test(tests, a_file_that_one_rank_cannot_read_stops_all);
    tcase_add_test(tests, a_write_that_is_cut_short_leaves_the_old_file);
    tcase_add_loop_test(tests, bad_usage_is_named, 0, sizeof bad_usages / sizeof *bad_usages);
    Suite *suite = suite_create("bad input on the command line");
    suite_add_tcase(suite, tests);
    return suite;
}
