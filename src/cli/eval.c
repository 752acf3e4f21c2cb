/* leyden eval: the energy, forces and charges of one configuration or of each frame in turn. */
#include "job.h"
#include "progress.h"
#include "report.h"
#include "verbs.h"

#include <stdlib.h>

typedef struct {
    double energy;
    observables observed;
} frame_result;

/* Kept on rank 0 only. */
typedef struct {
    frame_result *frames;
    int num_frames;
} frame_history;

/* Of an evaluation that was asked for its energy, which therefore has every term. */
static double energy_of(const host_program *host, leyden_term term)
{
    double energy = 0;
    leyden_get_energy(host->context, term, &energy);
    return energy;
}

static void print_frame(const host_program *host, const frame_result *frame)
{
    FILE *table = host->table;
    if (host->inputs.frame == 0) {
        fprintf(table, "\n%6s%20s", "frame", "energy (kJ/mol)");
        for (int i = 0; i < frame->observed.num_electrodes; i++)
            fprintf(table, " %15s (e)", leyden_model_electrode_name(host->inputs.model, i));
        fputc('\n', table);
    }
    fprintf(table, "%6d%20.6f", host->inputs.frame, frame->energy);
    for (int i = 0; i < frame->observed.num_electrodes; i++)
        fprintf(table, "%20.6f", frame->observed.charges[i]);
    fputc('\n', table);
    fflush(table);
}

static bool record_frame(const host_program *host, frame_history *history)
{
    frame_result *frames =
        extend_array(history->frames, (size_t)history->num_frames, sizeof *frames);
    if (!frames)
        return false;
    history->frames = frames;
    frame_result *frame = &frames[history->num_frames++];
    if (!observables_take(host, &frame->observed) ||
        !succeeded(leyden_get_energy(host->context, LEYDEN_TERM_TOTAL, &frame->energy)))
        return false;
    clear_progress();
    if (host->inputs.frame == 0)
        print_heading(host);
    if (host->arguments->trajectory)
        print_frame(host, frame);
    return true;
}

static bool evaluate_frames(host_program *host, frame_history *history)
{
    input_files *inputs = &host->inputs;
    for (bool found = true; found;) {
        if (!host_evaluate(host, inputs->frame, inputs->box, host_positions(host),
                           LEYDEN_FORCES | LEYDEN_ENERGY) ||
            !all_ranks(job_rank() != 0 || record_frame(host, history)) ||
            !inputs_advance(inputs, &found))
            return false;
        char task[64];
        snprintf(task, sizeof task, "evaluating frame %d", inputs->frame);
        if (inputs->trajectory)
            show_progress(task, found ? -1 : 1, NULL);
    }
    return all_ranks(succeeded(leyden_get_forces(host->context, host->forces))) &&
           host_gather(host);
}

static void print_energies(const host_program *host)
{
    fprintf(host->table, "\n%-24s%20s\n", "term", "energy (kJ/mol)");
    for (leyden_term term = LEYDEN_TERM_TOTAL + 1; leyden_term_name(term); term++)
        if (energy_of(host, term) != 0)
            fprintf(host->table, "%-24s%20.6f\n", leyden_term_name(term), energy_of(host, term));
    fprintf(host->table, "%-24s%20.6f\n", "total", energy_of(host, LEYDEN_TERM_TOTAL));
}

static void write_frames(const frame_history *history, json_writer *json)
{
    json_open(json, "frames", '[');
    for (int i = 0; i < history->num_frames; i++) {
        const observables *observed = &history->frames[i].observed;
        json_open(json, NULL, '{');
        json_number(json, "energy", history->frames[i].energy);
        json_numbers(json, "electrode_charges", observed->num_electrodes, observed->charges);
        json_numbers(json, "radii_of_gyration", observed->num_groups, observed->radii);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static bool report_results(const host_program *host, const frame_history *history)
{
    const frame_result *last = &history->frames[history->num_frames - 1];
    print_energies(host);
    print_observables(host, &last->observed);
    if (!finish_table(host))
        return false;
    if (!host->arguments->output)
        return true;

    json_report report;
    if (!report_begin(host, &report))
        return false;
    json_number(&report.json, "energy", last->energy);
    json_open(&report.json, "energy_terms", '{');
    for (leyden_term term = LEYDEN_TERM_TOTAL + 1; leyden_term_name(term); term++)
        json_number(&report.json, leyden_term_name(term), energy_of(host, term));
    json_close(&report.json, '}');
    if (host->arguments->trajectory)
        write_frames(history, &report.json);
    return report_end(host, &last->observed, &report);
}

bool run_eval(const command_line *arguments)
{
    host_program host;
    frame_history history = {0};
    const bool ok = host_open(arguments, &host) && host_start(&host) &&
                    evaluate_frames(&host, &history) &&
                    (history.num_frames == 0 || report_results(&host, &history));
    for (int i = 0; i < history.num_frames; i++)
        observables_free(&history.frames[i].observed);
    free(history.frames);
    host_close(&host);
    return ok;
}
