/* leyden analyze: from a trajectory to profiles along z, potential drops and capacitances. */
#include "cli/analyze/recorded_charges.h"
#include "cli/job.h"
#include "cli/output/progress.h"
#include "cli/replay.h"
#include "cli/verbs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* nm. The empty cell's capacitance is kept while no electrode atom or box vector moves further. */
static const double STILL_DISTANCE = 1e-5;

/* Of a charge: what another Ewald sum, or the rounding of an electrode's height, may do to it. */
static const double SERIES_MISFIT = 0.01;

typedef struct {
    frame_replay replay;
    double *charge_positions; /* as the host's rows */
    electrode_pair pair;

    double *matrix;           /* room for the capacitance matrix */
    double empty_capacitance; /* e/V, for the box and the positions below */
    double measured_box[9];
    double *measured_positions;

    cell_averages averages; /* these four are rank 0's */
    cell_structure structure;
    cell_state *states;
    charge_comparison comparison;
} analysis;

/* Two electrodes are the pair. Of more, it is the two that are held at potentials. */
static void choose_pair(const command_line *arguments, const leyden_model *model,
                        electrode_pair *pair)
{
    const int count = leyden_model_num_electrodes(model);
    int at_potentials = 0;
    for (int i = 0; i < count; i++)
        if (!leyden_model_electrode_charge_is_fixed(model, i) && at_potentials++ < 2)
            pair->electrodes[at_potentials - 1] = i;
    if (count == 2) {
        pair->electrodes[0] = 0;
        pair->electrodes[1] = 1;
    } else if (at_potentials != 2) {
        pair->refusal = "a capacitance needs two electrodes, or two at potentials beside others at "
                        "fixed charges";
    }
    const double bath = leyden_model_thermopotentiostat_temperature(model);
    pair->series.temperature = bath > 0 ? bath : arguments->temperature;
    pair->series.ensemble = bath > 0             ? UNDER_THERMOPOTENTIOSTAT
                            : at_potentials == 2 ? AT_FIXED_POTENTIAL
                                                 : AT_FIXED_CHARGE;
}

static bool prepare(analysis *run)
{
    const host_program *host = &run->replay.host;
    const command_line *arguments = host->arguments;
    const leyden_model *model = host->inputs.model;
    const size_t count = (size_t)leyden_model_num_electrodes(model);
    choose_pair(arguments, model, &run->pair);
    if (arguments->temperature > 0 && arguments->temperature != run->pair.series.temperature)
        return FAILURE("--temperature is %g K, but the thermopotentiostat of %s is at %g K",
                       arguments->temperature, arguments->system, run->pair.series.temperature);
    run->charge_positions = host_allocate_rows(host, 3);
    run->matrix = allocate_array(count * count, sizeof *run->matrix);
    run->measured_positions =
        allocate_array(3 * (size_t)leyden_model_num_atoms(model), sizeof(double));
    return run->charge_positions && run->matrix && run->measured_positions &&
           (job_rank() != 0 || cell_averages_create(arguments, &host->inputs, &run->averages));
}

static bool differ(const double *first, const double *second, int count)
{
    for (int i = 0; i < count; i++)
        if (fabs(first[i] - second[i]) > STILL_DISTANCE)
            return true;
    return false;
}

/* The same on all ranks, because each has the whole frame. */
static bool electrodes_moved(const analysis *run)
{
    const input_files *inputs = &run->replay.host.inputs;
    for (int electrode = 0; electrode < leyden_model_num_electrodes(inputs->model); electrode++) {
        int count = 0;
        const int *atoms = leyden_model_electrode_atoms(inputs->model, electrode, &count);
        for (int i = 0; i < count; i++)
            if (differ(inputs->positions + 3 * (size_t)atoms[i],
                       run->measured_positions + 3 * (size_t)atoms[i], 3))
                return true;
    }
    return differ(inputs->box, run->measured_box, 9);
}

/* Collective. With conjugate gradients it costs a solve for each electrode. */
static bool measure_empty_cell(analysis *run)
{
    const host_program *host = &run->replay.host;
    const leyden_model *model = host->inputs.model;
    if (run->pair.refusal || !electrodes_moved(run))
        return true;
    if (!succeeded(leyden_get_capacitances(host->context, run->matrix)))
        return false;
    run->empty_capacitance = LEYDEN_VOLT * capacitance_of_pair(leyden_model_num_electrodes(model),
                                                               run->matrix, run->pair.electrodes);
    memcpy(run->measured_box, host->inputs.box, sizeof run->measured_box);
    memcpy(run->measured_positions, host->inputs.positions,
           3 * (size_t)leyden_model_num_atoms(model) * sizeof(double));
    return true;
}

static bool add_to_pair(analysis *run, const solved_frame *frame)
{
    electrode_pair *pair = &run->pair;
    cell_state *states = extend_array(run->states, (size_t)pair->series.num_frames, sizeof *states);
    if (!states)
        return false;
    pair->series.frames = run->states = states;
    const int a = pair->electrodes[0], b = pair->electrodes[1];
    const cell_state state = {(frame->electrode_charges[b] - frame->electrode_charges[a]) / 2,
                              frame->electrode_volts[b] - frame->electrode_volts[a]};
    states[pair->series.num_frames++] = state;
    block_average_add(&pair->charge, state.charge);
    block_average_add(&pair->volts, state.volts);
    block_average_add(&pair->poisson_volts, run->averages.electrodes[b].latest_drop -
                                                run->averages.electrodes[a].latest_drop);
    block_average_add(&pair->empty_capacitance, run->empty_capacitance);
    return true;
}

/* At fixed potential a series gives only the potentials, so nothing else would show that it is of
 * another run. */
static void compare_series_charge(analysis *run)
{
    frame_replay *replay = &run->replay;
    const input_files *inputs = &replay->host.inputs;
    if (!inputs->arguments->series || run->pair.refusal || replay->warned_of_series ||
        run->pair.series.ensemble != AT_FIXED_POTENTIAL)
        return;
    const int a = run->pair.electrodes[0], b = run->pair.electrodes[1];
    const double recorded = (replay->recorded[b] - replay->recorded[a]) / 2;
    const double solved = (replay->observed.charges[b] - replay->observed.charges[a]) / 2;
    const double volts = EWALD_MISFIT_VOLTS + 2 * rounding_volts(inputs);
    if (fabs(recorded - solved) <= run->empty_capacitance * volts + SERIES_MISFIT * fabs(solved))
        return;
    record_failure("%s has a charge of %.3f e at frame %d, where its potentials give %.3f e: is it "
                   "the record of this trajectory, and of this system?",
                   inputs->arguments->series, recorded, inputs->frame, solved);
    show_warning(failure_message(), NULL);
    replay->warned_of_series = true;
}

static bool add_frame(analysis *run)
{
    const frame_replay *replay = &run->replay;
    const host_program *host = &replay->host;
    double field[3], boundary = 0;
    if (!succeeded(leyden_get_field(host->context, field)) ||
        !succeeded(leyden_get_setting(host->context, LEYDEN_SETTING_BOTTOM, &boundary)) ||
        !compare_charges(&run->comparison, &host->inputs, host->charges, &run->pair,
                         run->empty_capacitance))
        return false;
    compare_series_charge(run);
    solved_frame frame = {run->charge_positions,  host->charges,          replay->observed.charges,
                          replay->observed.volts, field[2] / LEYDEN_VOLT, boundary};
    if (run->pair.series.ensemble == UNDER_THERMOPOTENTIOSTAT) {
        frame.electrode_charges = replay->recorded;
        frame.electrode_volts = replay->recorded + replay->observed.num_electrodes;
    }
    return cell_averages_add(&run->averages, &host->inputs, &frame) &&
           cell_structure_add(&run->structure, &run->averages, &host->inputs, &frame) &&
           (run->pair.refusal || add_to_pair(run, &frame));
}

static bool visit_frame(void *visitor)
{
    analysis *run = visitor;
    host_program *host = &run->replay.host;
    if (!all_ranks(succeeded(leyden_get_charge_positions(host->context, run->charge_positions))))
        return false;
    host_gather_rows(host, 3, run->charge_positions);
    return host_gather_charges(host) && measure_empty_cell(run) &&
           all_ranks(job_rank() != 0 || add_frame(run));
}

static bool write_files(const analysis *run, const cell_summary *summary)
{
    const host_program *host = &run->replay.host;
    output_file files[NUM_PREFIXED_FILES] = {0};
    bool ok = true;
    for (int i = 0; ok && i < NUM_PREFIXED_FILES; i++)
        ok = output_file_open(host->arguments->prefixed_files[i], &files[i]);
    if (ok) {
        write_profile_csv(&run->averages, files[PROFILE_FILE].stream);
        write_summary_csv(summary, files[SUMMARY_FILE].stream);
        write_figure(host->inputs.model, &run->averages, &run->structure, summary,
                     files[FIGURE_FILE].stream);
        write_density_csv(&run->structure, &run->averages, files[DENSITY_FILE].stream);
        write_electrode_atoms_csv(host->inputs.model, &run->structure,
                                  files[ELECTRODE_ATOMS_FILE].stream);
        ok = write_charge_map(host->inputs.model, &run->structure, &run->averages,
                              files[CHARGE_MAP_FILE].stream);
    }
    ok = output_files_commit(ok, NUM_PREFIXED_FILES, files);
    if (ok)
        fprintf(host->table, "\nwrote %s, %s and %s\nwrote %s, %s and %s\n",
                files[PROFILE_FILE].path, files[SUMMARY_FILE].path, files[FIGURE_FILE].path,
                files[DENSITY_FILE].path, files[ELECTRODE_ATOMS_FILE].path,
                files[CHARGE_MAP_FILE].path);
    return ok;
}

static bool report_results(analysis *run)
{
    const host_program *host = &run->replay.host;
    run->pair.series.empty_capacitance = block_average_result(&run->pair.empty_capacitance).value;
    cell_summary summary;
    if (!summarise(host->inputs.model, &run->averages, &run->pair, &summary))
        return false;
    clear_progress();
    print_summary(&summary, host->table);
    const bool ok = finish_table(host->table) && write_files(run, &summary);
    free(summary.rows);
    return ok;
}

static bool can_be_read_again(const char *path)
{
    struct stat file;
    return !path || (stat(path, &file) == 0 && S_ISREG(file.st_mode));
}

static bool can_be_written_again(const output_file *file)
{
    return !file->stream || *file->temporary;
}

static bool can_start_again(const frame_replay *replay)
{
    const command_line *arguments = replay->host.arguments;
    bool can = can_be_read_again(arguments->state) && can_be_written_again(&replay->csv) &&
               can_be_written_again(&replay->xyz);
    for (int i = 0; leyden_model_source(replay->host.inputs.model, i); i++)
        can = can && can_be_read_again(leyden_model_source(replay->host.inputs.model, i));
    for (int i = 0; i < arguments->num_trajectories; i++)
        can = can && can_be_read_again(arguments->trajectories[i]);
    return can;
}

/* The pair's potentials, in V, where the trajectory's charges overrule the system's. */
typedef struct {
    int is_found;
    double volts[2];
} run_potentials;

static bool judge_record(const analysis *run, run_potentials *found)
{
    const command_line *arguments = run->replay.host.arguments;
    double excess = 0;
    if (!judge_charges(&run->comparison, arguments, &excess))
        return false;
    if (excess == 0)
        return true;
    const double solved = block_average_result(&run->pair.volts).value;
    record_failure("the trajectory's electrode charges are those of %.3f V, and %s gives %.3f V",
                   solved + excess, arguments->series ? arguments->series : arguments->system,
                   solved);
    if (found->is_found || run->pair.series.ensemble != AT_FIXED_POTENTIAL || arguments->series ||
        !can_start_again(&run->replay))
        return FAILURE("%s: give the run's own potentials or charges", failure_message());
    record_failure("%s: the analysis is done again, at the trajectory's voltage",
                   failure_message());
    show_warning(failure_message(), NULL);
    found->is_found = true;
    for (int side = 0; side < 2; side++)
        found->volts[side] =
            run->replay.observed.volts[run->pair.electrodes[side]] + (side - 0.5) * excess;
    return true;
}

static bool set_potentials(const analysis *run, const run_potentials *found)
{
    for (int side = 0; found->is_found && side < 2; side++)
        if (!succeeded(leyden_set_potential(run->replay.host.context, run->pair.electrodes[side],
                                            found->volts[side] * LEYDEN_VOLT)))
            return false;
    return true;
}

/* Writes nothing if it finds that the run had other potentials. */
static bool analyze_frames(const command_line *arguments, run_potentials *found)
{
    analysis run = {0};
    const int was_found = found->is_found;
    bool ok = replay_open(arguments, 0, &run.replay) && all_ranks(prepare(&run)) &&
              set_potentials(&run, found) && replay_frames(&run.replay, visit_frame, &run) &&
              all_ranks(job_rank() != 0 || judge_record(&run, found));
    if (ok)
        job_broadcast(found, sizeof *found, MPI_BYTE, 0);
    if (ok && found->is_found == was_found)
        ok = all_ranks(job_rank() != 0 || report_results(&run)) && replay_finish(&run.replay);
    free(run.states);
    cell_structure_free(&run.structure);
    cell_averages_free(&run.averages);
    free(run.measured_positions);
    free(run.matrix);
    free(run.charge_positions);
    replay_close(&run.replay);
    return ok;
}

bool run_analyze(const command_line *arguments)
{
    run_potentials found = {0};
    return analyze_frames(arguments, &found) &&
           (!found.is_found || analyze_frames(arguments, &found));
}
