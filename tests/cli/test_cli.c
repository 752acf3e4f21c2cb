/* The program from end to end: what eval, bench and info print and write. */
#include "cli/capacitor.h"
#include "cli/job.h"
#include "cli/json_values.h"
#include "cli/known_options.h"
#include "cli/shell.h"
#include "suite.h"
#include "support/assertions.h"
#include "support/main.h"

#include <stdio.h>
#include <stdlib.h>

#define TIGHT " --precision double --tolerance 1e-6 "

/* OpenMM 8.6.1's Reference platform on the capacitor, at an Ewald tolerance of 1e-6. */
static const double OPENMM_ENERGY = -78876.417;
static const double OPENMM_CHARGE = 1.315097;

static double energy_in(const char *path)
{
    json_t *json = read_json_file(path);
    const double energy = number_of(json, "energy");
    json_decref(json);
    return energy;
}

static void assert_electrode(const json_t *json, int index, double charge, double volts)
{
    double charges[CAPACITOR_ATOMS];
    numbers_of(json, "charges", CAPACITOR_ATOMS, charges);
    double sum = 0;
    for (int i = 0; i < CAPACITOR_PLATE_ATOMS; i++)
        sum += charges[index * CAPACITOR_PLATE_ATOMS + i];
    const json_t *electrode = json_array_get(member_of(json, "electrodes"), index);
    assert_near(number_of(electrode, "charge"), charge, 1e-4);
    assert_near(number_of(electrode, "charge"), sum, 1e-7);
    assert_near(number_of(electrode, "volts"), volts, 1e-12);
}

START_TEST(the_capacitor_has_the_energy_and_charges_that_openmm_gives)
{
    const shell_result run = shell("leyden eval" CAPACITOR TIGHT "--output out.json");
    assert_ran(run);
    ck_assert_str_eq(run.errors, "");
    assert_contains(run.output, "416 atoms, 200 of them in electrodes");
    assert_contains(run.output, "lennard_jones");
    assert_contains(run.output, "-0.500000");

    json_t *json = read_json_file("out.json");
    assert_near(number_of(json, "format_version"), 1, 0);
    ck_assert_str_eq(text_of(json, "backend"),
                     test_backend() == LEYDEN_BACKEND_CUDA ? "cuda" : "cpu");
    ck_assert_str_eq(text_of(json, "precision"), "double");
    assert_near(number_of(json, "energy"), OPENMM_ENERGY, 0.5);
    assert_electrode(json, 0, -OPENMM_CHARGE, -0.5);
    assert_electrode(json, 1, OPENMM_CHARGE, 0.5);
    double sum = 0;
    for (leyden_term term = LEYDEN_TERM_TOTAL + 1; leyden_term_name(term); term++)
        sum += number_of(member_of(json, "energy_terms"), leyden_term_name(term));
    assert_near(sum, number_of(json, "energy"), 1e-6);
    json_decref(json);
}
END_TEST

START_TEST(the_results_by_atom_add_up_at_a_cutoff_above_half_the_box)
{
    const shell_result run =
        shell("sed -i 's/cutoff=\".9\"/cutoff=\"1.1\"/' system.xml && leyden eval" CAPACITOR TIGHT
              "--by-atom --virial --output out.json");
    assert_ran(run);
    json_t *json = read_json_file("out.json");
    static double energies[CAPACITOR_ATOMS], virials[CAPACITOR_ATOMS * 6];
    double virial[9], energy = 0, zz = 0, xy = 0;
    numbers_of(json, "atom_energies", CAPACITOR_ATOMS, energies);
    numbers_of(json, "atom_virials", 6 * CAPACITOR_ATOMS, virials);
    numbers_of(json, "virial", 9, virial);
    for (size_t i = 0; i < CAPACITOR_ATOMS; i++) {
        energy += energies[i];
        zz += virials[6 * i + 2];
        xy += virials[6 * i + 3];
    }
    const double tail = number_of(member_of(json, "energy_terms"), "dispersion_correction");
    assert_near(energy + tail, number_of(json, "energy"), 1e-5);
    assert_near(zz, virial[8], 1e-5);
    assert_near(xy, virial[1], 1e-5);
    json_decref(json);
}
END_TEST

START_TEST(three_ranks_write_the_digits_of_one)
{
    assert_ran(shell("leyden eval" CAPACITOR "--output one.json"));
    const shell_result run = shell("gzip system.xml state.xml && $MPIEXEC 3 leyden eval "
                                   "system.xml.gz --state=state.xml.gz --backend $BACKEND "
                                   "--threads 2 --output three.json");
    assert_ran(run);
    ck_assert_int_eq(count_occurrences(run.output, "total"), 1);
    json_t *json = read_json_file("three.json");
    assert_near(number_of(json, "ranks"), 3, 0);
    json_decref(json);
    assert_near(energy_in("three.json"), energy_in("one.json"), 0);
    assert_near(results_differ_by("three.json", 1, "one.json", "forces"), 0, 0);
    assert_near(results_differ_by("three.json", 1, "one.json", "charges"), 0, 0);
}
END_TEST

/* Two ions 0.5 nm apart, with a bond that is the host's and a group of both. */
static void write_ion_pair(void)
{
    assert_ran(shell(
        "box='<PeriodicBoxVectors><A x=\"2\" y=\"0\" z=\"0\"/><B x=\"0\" y=\"2\" z=\"0\"/>"
        "<C x=\"0\" y=\"0\" z=\"2\"/></PeriodicBoxVectors>'\n"
        "cat >system.xml <<END\n"
        "<System type=\"System\" version=\"1\">$box"
        "<Particles><Particle mass=\"1\"/><Particle mass=\"1\"/></Particles><Constraints/><Forces>"
        "$(grep -o '<Force .*\"NonbondedForce\".*' \"$TESTS/capacitor.system.xml\" |"
        "  sed 's/method=\"2\"/method=\"0\"/')"
        "<GlobalParameters/><ParticleOffsets/><ExceptionOffsets/><Particles>"
        "<Particle eps=\"0\" q=\"1\" sig=\"1\"/><Particle eps=\"0\" q=\"-1\" sig=\"1\"/>"
        "</Particles><Exceptions/></Force>"
        "<Force type=\"HarmonicBondForce\" version=\"2\"><Bonds/></Force>"
        "<Force type=\"RGForce\" version=\"0\"><Particles/></Force></Forces></System>\n"
        "END\n"
        "cat >state.xml <<END\n"
        "<State type=\"State\" version=\"1\">$box<Positions><Position x=\"0\" y=\"0\" z=\"0\"/>"
        "<Position x=\"0\" y=\".5\" z=\"0\"/></Positions></State>\n"
        "END\n"));
}

START_TEST(more_ranks_than_atoms_give_coulombs_law_and_the_radius)
{
    write_ion_pair();
    const char *verb = _i == 0 ? "eval" : "bench --seconds 0";
    const shell_result run =
        shell("$MPIEXEC 3 leyden %s" CAPACITOR TIGHT "--output out.json", verb);
    assert_ran(run);
    assert_contains(run.output, "left to the host: HarmonicBondForce\n");
    json_t *json = read_json_file("out.json");
    double radius = 0;
    double forces[6];
    numbers_of(json, "radii_of_gyration", 1, &radius);
    numbers_of(json, "forces", 6, forces);
    const double attraction = LEYDEN_COULOMB_CONSTANT / (4 * radius * radius) + 0.5;
    assert_near(radius, 0.25, _i == 0 ? 1e-12 : 0.05);
    assert_near(hypot(hypot(forces[0], forces[1]), forces[2]), attraction, 1e-6);
    assert_near(forces[1] + forces[4], 0, 1e-6);
    ck_assert(forces[1] > 0);
    ck_assert_ptr_null(json_array_get(member_of(json, "electrodes"), 0));
    json_decref(json);
}
END_TEST

START_TEST(a_trajectory_gives_a_row_a_frame_and_writes_the_last)
{
    write_capacitor_frames("all.dcd", DRIFT, 0, 3);
    write_capacitor_frames("last.dcd", DRIFT, 3, 3);
    assert_ran(shell("leyden eval" CAPACITOR TIGHT "--output state.json && "
                     "leyden eval" CAPACITOR TIGHT "--trajectory last.dcd --output last.json"));
    const shell_result run = shell("$MPIEXEC 2 leyden eval system.xml --backend $BACKEND" TIGHT
                                   "--trajectory all.dcd --output all.json");
    assert_ran(run);
    assert_contains(run.output, "\n     3 ");
    assert_near(results_differ_by("all.json", 1, "last.json", "forces"), 0, 1e-8);
    ck_assert(results_differ_by("all.json", 1, "state.json", "forces") > 1e-2);

    json_t *json = read_json_file("all.json");
    const json_t *frames = member_of(json, "frames");
    ck_assert_ptr_null(json_array_get(frames, 4));
    assert_near(number_of(json_array_get(frames, 0), "energy"), energy_in("state.json"), 0.05);
    assert_near(number_of(json_array_get(frames, 3), "energy"), number_of(json, "energy"), 0);
    double charges[2];
    numbers_of(json_array_get(frames, 0), "electrode_charges", 2, charges);
    assert_near(charges[1], OPENMM_CHARGE, 1e-4);
    json_decref(json);
}
END_TEST

START_TEST(a_last_frame_that_is_cut_off_leaves_the_results_of_the_one_before)
{
    write_capacitor_frames("cut.dcd", DRIFT, 0, 2);
    write_capacitor_frames("whole.dcd", DRIFT, 0, 1);
    const shell_result run =
        shell("truncate -s -100 cut.dcd && for f in cut whole; do leyden %s" CAPACITOR
              "--trajectory $f.dcd --output $f.json || exit; done",
              _i == 0 ? "eval" : "bench --seconds 0");
    assert_ran(run);
    ck_assert_int_eq(count_occurrences(run.errors, "leyden: warning: cut.dcd"), 1);
    assert_near(results_differ_by("cut.json", 1, "whole.json", "forces"), 0, 0);
}
END_TEST

START_TEST(each_copy_of_a_replicated_trajectory_has_the_forces_of_the_original)
{
    /* Two ions become a molecule, which the later of the wrapped frames split at the boundary. */
    enum { CATION = 307, ANION = 379 };
    assert_ran(shell("sed -i -e 's/exceptionsUsePeriodic=\"0\"/exceptionsUsePeriodic=\"1\"/' "
                     "-e '0,/<Exceptions\\/>/s//<Exceptions><Exception eps=\"0\" p1=\"%d\" "
                     "p2=\"%d\" q=\"0\" sig=\"1\"\\/><\\/Exceptions>/' -e 's/<Exceptions\\/>/"
                     "<Exceptions><Exception p1=\"%d\" p2=\"%d\" q=\"0\"\\/><\\/Exceptions>/' "
                     "system.xml",
                     CATION, ANION, CATION, ANION));
    write_capacitor_frames("frames.dcd", WRAPPED, 0, 3);
    assert_ran(shell("leyden eval" CAPACITOR TIGHT "--trajectory frames.dcd --output one.json && "
                     "leyden eval" CAPACITOR TIGHT "--trajectory frames.dcd --output four.json "
                     "--replicate 2x2x1"));
    assert_near(energy_in("four.json") / energy_in("one.json"), 4, 1e-4);
    assert_near(results_differ_by("four.json", 4, "one.json", "forces"), 0, 5e-5);
    assert_near(results_differ_by("four.json", 4, "one.json", "charges"), 0, 5e-5);
}
END_TEST

START_TEST(bench_plays_whole_passes_and_ends_on_the_last_frame)
{
    write_capacitor_frames("all.dcd", DRIFT, 0, 5);
    assert_ran(shell("leyden eval" CAPACITOR TIGHT "--trajectory all.dcd --output eval.json"));
    const shell_result run = shell("$MPIEXEC 2 leyden bench" CAPACITOR TIGHT "--trajectory all.dcd "
                                   "--padding 0.1 --seconds 0.3 --output bench.json");
    assert_ran(run);
    assert_contains(run.output, "one evaluation");
    assert_near(results_differ_by("bench.json", 1, "eval.json", "forces"), 0, 1e-8);
    assert_near(results_differ_by("bench.json", 1, "eval.json", "charges"), 0, 1e-8);

    json_t *json = read_json_file("bench.json");
    ck_assert(number_of(json, "ms_per_evaluation") > 0 && number_of(json, "setup_seconds") > 0);
    ck_assert_int_eq((int)number_of(json, "evaluations") % 10, 6);
    ck_assert(number_of(json, "list_builds") > 0);
    assert_near(number_of(json, "padding"), 0.1, 0);
    for (int stage = 0; leyden_stage_name(stage); stage++)
        ck_assert(number_of(member_of(json, "stage_ms"), leyden_stage_name(stage)) >= 0);
    ck_assert(number_of(json, "repeats") >= 0);

    assert_contains(run.output, "within the cutoff");
    const json_t *rates = member_of(json, "throughput"), *solve = member_of(rates, "solve");
    const double solve_seconds = number_of(member_of(json, "stage_ms"), "solve") / 1e3;
    const double rate = number_of(solve, "bytes_per_second");
    assert_near(rate * solve_seconds, 200.0 * 201 * sizeof(double), 1e-3);
    assert_near(number_of(solve, "share_of_copy") * number_of(rates, "copy_bytes_per_second"), rate,
                1e-9 * rate);
    const double useful = number_of(member_of(rates, "tiles"), "share_within_cutoff");
    ck_assert(useful > 0 && useful < 1);
    json_decref(json);
}
END_TEST

START_TEST(bench_makes_the_same_motion_on_any_number_of_ranks)
{
    const shell_result run = shell("leyden bench" CAPACITOR "--seconds 0 --output one.json "
                                   "--progress");
    assert_ran(run);
    assert_contains(run.errors, "timing: done\n");
    assert_ran(shell("$MPIEXEC 2 leyden bench" CAPACITOR "--seconds 0 --output two.json"));
    assert_near(results_differ_by("two.json", 1, "one.json", "forces"), 0, 0);
    json_t *json = read_json_file("two.json");
    assert_near(number_of(json, "evaluations"), number_of(json, "num_frames"), 0);
    assert_near(number_of(json, "matrix_builds"), 0, 0);
    ck_assert(number_of(json, "list_builds") > 0);
    json_decref(json);
}
END_TEST

START_TEST(json_on_standard_output_is_not_mixed_with_the_table)
{
    const shell_result run = shell("leyden eval" CAPACITOR "--output - >dash.json && "
                                   "leyden eval" CAPACITOR "--output /dev/stdout | cat >pipe.json");
    assert_ran(run);
    ck_assert_int_eq(count_occurrences(run.errors, "total"), 2);
    assert_near(energy_in("dash.json"), energy_in("pipe.json"), 0);
}
END_TEST

START_TEST(output_goes_through_a_link_and_keeps_the_files_mode)
{
    const shell_result run = shell(
        "mkdir results && echo old >results/old.json && chmod 640 results/old.json && "
        "ln -s old.json results/link && ln -s results/new.json dangling && umask 022 && "
        "for output in results/link dangling; do leyden eval" CAPACITOR "--output $output "
        ">/dev/null; test -L $output || exit; done; ls -A results; stat -c %%a results/*.json");
    assert_ran(run);
    ck_assert_str_eq(run.output, "link\nnew.json\nold.json\n644\n640\n");
    assert_near(energy_in("results/old.json"), energy_in("results/new.json"), 0);
}
END_TEST

START_TEST(any_file_name_gives_valid_json)
{
    /* A name in UTF-8 comes back whole, and one in Latin-1 loses its accented letter. */
    static const char *const names[][2] = {{"a\"b\\c\t\xc3\xa9.xml", "a\"b\\c\t\xc3\xa9.xml"},
                                           {"caf\xe9.xml", "caf\xef\xbf\xbd.xml"}};
    for (int i = 0; i < 2; i++) {
        assert_ran(shell("cp system.xml '%s' && leyden eval '%s' --state state.xml --backend "
                         "$BACKEND --output o.json",
                         names[i][0], names[i][0]));
        json_t *json = read_json_file("o.json");
        ck_assert_str_eq(text_of(json, "system"), names[i][1]);
        json_decref(json);
    }
}
END_TEST

START_TEST(info_lists_the_libraries_and_each_rank)
{
    const shell_result run = shell("$MPIEXEC 2 leyden info --backend $BACKEND");
    assert_ran(run);
    assert_contains(run.output, leyden_version());
    assert_contains(run.output, leyden_dependency(0));
    ck_assert_int_eq(count_occurrences(run.output, "ranks      2\n"), 1);
    assert_contains(run.output, "\n   1  ");
}
END_TEST

START_TEST(without_a_gpu_the_program_says_why_it_takes_the_cpu)
{
    const shell_result run =
        shell("CUDA_VISIBLE_DEVICES= leyden eval system.xml --state state.xml");
    assert_ran(run);
    assert_contains(run.output, "backend    cpu");
    assert_contains(run.output, "not cuda   ");
}
END_TEST

START_TEST(help_wins_over_other_arguments)
{
    const shell_result run = shell("leyden eval missing.xml --help");
    assert_ran(run);
    assert_contains(run.output, "--replicate AxBxC");
}
END_TEST

static const struct {
    const char *verb, *listed, *foreign;
} helps[] = {{"eval", "--virial ", "--seconds"},     {"analyze", "--bins N", "--workers"},
             {"bench", "--project N", "--csv"},      {"scaling", "--prefix PATH", "--backend"},
             {"serve", "--ipi ADDRESS", "--output"}, {"info", "--threads N", "--precision"}};

START_TEST(each_verb_has_its_own_help)
{
    assert_contains(shell("leyden --help").output, helps[_i].verb);
    const shell_result run = shell("leyden %s --help", helps[_i].verb);
    assert_ran(run);
    assert_contains(run.output, helps[_i].listed);
    ck_assert_ptr_null(strstr(run.output, helps[_i].foreign));
}
END_TEST

START_TEST(a_verb_takes_the_options_that_its_help_lists_and_no_others)
{
    const shell_result run = shell("leyden %s -h", helps[_i].verb);
    static command_line arguments;
    program_option options[MAX_OPTIONS];
    const int count = list_options(options);
    for (int i = 0; i < count; i++) {
        char line[64], *words[] = {"leyden", (char *)helps[_i].verb, options[i].name};
        snprintf(line, sizeof line, "\n  %.31s ", options[i].name);
        const bool is_taken =
            parse_arguments(3, words, &arguments) || !strstr(failure_message(), "is not an option");
        ck_assert_msg(is_taken == (strstr(run.output, line) != NULL), "%s", options[i].name);
    }
}
END_TEST

START_TEST(every_option_of_the_library_is_one_of_bench)
{
    const shell_result run = shell("leyden bench --help | tr - _");
    for (int i = 0; leyden_option_text(i, LEYDEN_OPTION_KEYWORD); i++)
        assert_contains(run.output, leyden_option_text(i, LEYDEN_OPTION_KEYWORD));
    assert_contains(run.output, "__max_iterations N");
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("program");
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_test(tests, the_capacitor_has_the_energy_and_charges_that_openmm_gives);
    tcase_add_test(tests, the_results_by_atom_add_up_at_a_cutoff_above_half_the_box);
    tcase_add_test(tests, three_ranks_write_the_digits_of_one);
    tcase_add_loop_test(tests, more_ranks_than_atoms_give_coulombs_law_and_the_radius, 0, 2);
    tcase_add_test(tests, a_trajectory_gives_a_row_a_frame_and_writes_the_last);
    tcase_add_loop_test(tests, a_last_frame_that_is_cut_off_leaves_the_results_of_the_one_before, 0,
                        2);
    tcase_add_test(tests, each_copy_of_a_replicated_trajectory_has_the_forces_of_the_original);
    tcase_add_test(tests, bench_plays_whole_passes_and_ends_on_the_last_frame);
    tcase_add_test(tests, bench_makes_the_same_motion_on_any_number_of_ranks);
    tcase_add_test(tests, json_on_standard_output_is_not_mixed_with_the_table);
    tcase_add_test(tests, output_goes_through_a_link_and_keeps_the_files_mode);
    tcase_add_test(tests, any_file_name_gives_valid_json);
    tcase_add_test(tests, info_lists_the_libraries_and_each_rank);
    tcase_add_test(tests, without_a_gpu_the_program_says_why_it_takes_the_cpu);
    tcase_add_test(tests, help_wins_over_other_arguments);
    const int num_verbs = sizeof helps / sizeof *helps;
    tcase_add_loop_test(tests, each_verb_has_its_own_help, 0, num_verbs);
    tcase_add_loop_test(tests, a_verb_takes_the_options_that_its_help_lists_and_no_others, 0,
                        num_verbs);
    tcase_add_test(tests, every_option_of_the_library_is_one_of_bench);
    Suite *suite = suite_create("command line");
    suite_add_tcase(suite, tests);
    return suite;
}
