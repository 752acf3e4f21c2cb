/* Evaluates each frame in turn, with the electrodes set as they were, and writes it as it goes. */
#include "cli/replay.h"

#include "cli/analyze/recorded_charges.h"
#include "cli/job.h"
#include "cli/output/progress.h"

#include <math.h>
#include <stdlib.h>

static bool has_thermopotentiostat(const leyden_model *model)
{
    return leyden_model_thermopotentiostat_temperature(model) > 0;
}

/* A finite field's voltage comes with a field, which changes the charges and the capacitance. */
static bool check_boundary(const command_line *arguments, const leyden_model *model)
{
    return !leyden_model_boundary_is_ambiguous(model) ||
           FAILURE(
               "%s has both electrodes at one potential, and so does not say whether a "
               "voltage comes with a field: give --boundary finite-field or --boundary periodic",
               arguments->system);
}

static bool check_control(const command_line *arguments, const leyden_model *model)
{
    if (arguments->series && leyden_model_num_electrodes(model) == 0)
        return FAILURE("--series sets electrodes, and %s has none", arguments->system);
    if (!has_thermopotentiostat(model))
        return arguments->timestep == 0 ||
               FAILURE("--timestep advances a thermopotentiostat, and %s has none",
                       arguments->system);
    if (arguments->num_trajectories == 0 || arguments->series || arguments->timestep > 0)
        return true;
    return FAILURE("%s has a thermopotentiostat, whose charges do not follow from positions: give "
                   "the recorded charges and potentials with --series%s",
                   arguments->system,
                   arguments->verb == VERB_EVAL ? ", or the time between frames with --timestep"
                                                : "");
}

static bool open_files(frame_replay *replay)
{
    const command_line *arguments = replay->host.arguments;
    const input_files *inputs = &replay->host.inputs;
    return (!arguments->series || series_open(arguments->series, inputs, &replay->series)) &&
           (!arguments->xyz || output_file_open(arguments->xyz, &replay->xyz)) &&
           (!arguments->csv || (output_file_open(arguments->csv, &replay->csv) &&
                                series_write_heading(replay->csv.stream, inputs->model)));
}

static bool restart(host_program *host)
{
    /* The frame's origin holds, whatever the checkpoint's was. */
    return succeeded(leyden_read_checkpoint(host->context, host->arguments->restart)) &&
           succeeded(leyden_set_origin(host->context, host->origin));
}

bool replay_open(const command_line *arguments, int request, frame_replay *replay)
{
    *replay = (frame_replay){.request = request | (arguments->csv ? LEYDEN_ENERGY : 0) |
                                        (arguments->xyz ? LEYDEN_POTENTIALS : 0),
                             .last_step = -1};
    host_program *host = &replay->host;
    if (!host_open(arguments, host))
        return false;
    const leyden_model *model = host->inputs.model;
    replay->volts = host_allocate_rows(host, 1);
    replay->recorded =
        allocate_array(2 * (size_t)leyden_model_num_electrodes(model), sizeof *replay->recorded);
    return all_ranks(replay->volts && replay->recorded &&
                     (arguments->verb != VERB_ANALYZE || check_boundary(arguments, model)) &&
                     check_control(arguments, model) && (job_rank() != 0 || open_files(replay))) &&
           host_start(host) && (!arguments->restart || restart(host));
}

/* Each electrode takes from the series what is controlled: its charge, or else its potential. */
static bool set_electrodes(frame_replay *replay)
{
    host_program *host = &replay->host;
    const leyden_model *model = host->inputs.model;
    const int count = leyden_model_num_electrodes(model);
    if (!all_ranks(job_rank() != 0 ||
                   series_read(&replay->series, &host->inputs, replay->recorded)))
        return false;
    job_broadcast(replay->recorded, 2 * count, MPI_DOUBLE, 0);
    if (count == 2 && replay->recorded[2] != replay->recorded[3] &&
        !check_boundary(host->arguments, model))
        return false;
    for (int i = 0; i < count; i++) {
        const bool by_charge =
            has_thermopotentiostat(model) || leyden_model_electrode_charge_is_fixed(model, i);
        const leyden_status status =
            by_charge
                ? leyden_set_electrode_charge(host->context, i, replay->recorded[i])
                : leyden_set_potential(host->context, i, replay->recorded[count + i] * LEYDEN_VOLT);
        if (status != LEYDEN_SUCCESS)
            return FAILURE("%s, frame %d: %s", host->arguments->series, host->inputs.frame,
                           leyden_error_message());
    }
    return true;
}

/* Recorded charges that give other voltages than the recorded ones belong to other frames. eval's
 * results are still those of these charges, while analyze would mix the two. */
static bool compare_with_series(frame_replay *replay)
{
    const observables *observed = &replay->observed;
    const double *recorded = replay->recorded + observed->num_electrodes;
    const double allowed = EWALD_MISFIT_VOLTS + 2 * rounding_volts(&replay->host.inputs);
    for (int i = 1; i < observed->num_electrodes && !replay->warned_of_series; i++) {
        const double found = observed->volts[i] - observed->volts[0];
        if (fabs(found - (recorded[i] - recorded[0])) <= allowed)
            continue;
        record_failure("%s has a voltage of %.3f V at frame %d, where its charges give %.3f V: is "
                       "it the record of this trajectory, and of this system?",
                       replay->host.arguments->series, recorded[i] - recorded[0],
                       replay->host.inputs.frame, found);
        if (replay->host.arguments->verb == VERB_ANALYZE)
            return false;
        show_warning(failure_message(), NULL);
        replay->warned_of_series = true;
    }
    return true;
}

bool replay_gather_potentials(frame_replay *replay)
{
    const host_program *host = &replay->host;
    if (!all_ranks(succeeded(leyden_get_potentials(host->context, replay->volts))))
        return false;
    for (int i = 0; i < host->num_local_atoms; i++)
        replay->volts[i] /= LEYDEN_VOLT;
    host_gather_rows(host, 1, replay->volts);
    return true;
}

static bool write_frame(frame_replay *replay)
{
    const host_program *host = &replay->host;
    if (host->inputs.frame == host->arguments->skip)
        print_heading(host);
    if (host->arguments->series && !compare_with_series(replay))
        return false;
    if (replay->csv.stream) {
        series_write_row(replay->csv.stream, &host->inputs, replay->energy, &replay->observed);
        if (!output_file_check(&replay->csv))
            return false;
    }
    return !replay->xyz.stream ||
           (xyz_write_frame(replay->xyz.stream, &host->inputs, host->charges, replay->volts) &&
            output_file_check(&replay->xyz));
}

static bool take_results(frame_replay *replay)
{
    observables_free(&replay->observed);
    return observables_take(&replay->host, &replay->observed) &&
           (!(replay->request & LEYDEN_ENERGY) ||
            succeeded(leyden_get_energy(replay->host.context, LEYDEN_TERM_TOTAL, &replay->energy)));
}

static bool evaluate_frame(frame_replay *replay)
{
    host_program *host = &replay->host;
    const input_files *inputs = &host->inputs;
    /* The step selects the thermopotentiostat's random numbers, so it must never repeat. */
    const int64_t step = inputs->step >= 0 ? inputs->step : inputs->frame;
    replay->last_step = step > replay->last_step ? step : replay->last_step + 1;
    return (!host->arguments->series || set_electrodes(replay)) &&
           host_evaluate(host, inputs->frame, inputs->box, inputs->origin, host_positions(host),
                         replay->request) &&
           all_ranks(take_results(replay)) &&
           (!host->arguments->xyz ||
            (host_gather_charges(host) && replay_gather_potentials(replay))) &&
           all_ranks(job_rank() != 0 || write_frame(replay));
}

static bool advance(const frame_replay *replay)
{
    const double length = replay->host.arguments->timestep;
    return length == 0 ||
           succeeded(leyden_advance(replay->host.context, replay->last_step, length));
}

bool replay_frames(frame_replay *replay, bool (*visit)(void *visitor), void *visitor)
{
    input_files *inputs = &replay->host.inputs;
    for (bool found = true; found;) {
        if (!evaluate_frame(replay) || !visit(visitor) || !inputs_advance(inputs, &found) ||
            (found && !advance(replay)))
            return false;
        char task[64];
        snprintf(task, sizeof task, "evaluating frame %d", inputs->frame);
        if (inputs->trajectory)
            show_progress(task, found ? -1 : 1, NULL);
    }
    return true;
}

bool replay_finish(frame_replay *replay)
{
    const char *checkpoint = replay->host.arguments->checkpoint;
    return all_ranks((!replay->csv.stream || output_file_commit(&replay->csv)) &&
                     (!replay->xyz.stream || output_file_commit(&replay->xyz))) &&
           (!checkpoint || (advance(replay) &&
                            succeeded(leyden_write_checkpoint(replay->host.context, checkpoint))));
}

void replay_close(frame_replay *replay)
{
    output_file_discard(&replay->csv);
    output_file_discard(&replay->xyz);
    series_close(&replay->series);
    observables_free(&replay->observed);
    free(replay->recorded);
    free(replay->volts);
    host_close(&replay->host);
}
