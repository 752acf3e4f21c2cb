/* leyden eval: the energy, forces and charges of one configuration or of each frame in turn. */
#include "cli/job.h"
#include "cli/output/progress.h"
#include "cli/replay.h"
#include "cli/verbs.h"
#include "orientation.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    frame_replay replay;
    FILE *history;        /* rank 0's: the numbers of "frames", kept out of memory until the end */
    double *capacitances; /* e/V, a row for each electrode */
    double virial[9];
    double *atom_energies, *atom_virials; /* as the host's rows; NULL unless they are asked for */
} evaluation;

enum { VIRIAL_WIDTH = 6 };

/* Of an evaluation that was asked for its energy, which therefore has every term. */
static double energy_of(const host_program *host, leyden_term term)
{
    double energy = 0;
    leyden_get_energy(host->context, term, &energy);
    return energy;
}

static void print_frame(const frame_replay *replay)
{
    const host_program *host = &replay->host;
    FILE *table = host->table;
    clear_progress();
    if (host->inputs.frame == host->arguments->skip) {
        fprintf(table, "\n%6s%20s", "frame", "energy (kJ/mol)");
        for (int i = 0; i < replay->observed.num_electrodes; i++)
            fprintf(table, " %15s (e)", leyden_model_electrode_name(host->inputs.model, i));
        fputc('\n', table);
    }
    fprintf(table, "%6d%20.6f", host->inputs.frame, replay->energy);
    for (int i = 0; i < replay->observed.num_electrodes; i++)
        fprintf(table, "%20.6f", replay->observed.charges[i]);
    fputc('\n', table);
    fflush(table);
}

static bool history_failed(void)
{
    return FAILURE("cannot keep the frames' results in a temporary file: %s", strerror(errno));
}

static bool remember_frame(evaluation *run)
{
    const observables *observed = &run->replay.observed;
    if (!run->history && !(run->history = tmpfile()))
        return history_failed();
    fwrite(&run->replay.energy, sizeof(double), 1, run->history);
    fwrite(observed->charges, sizeof(double), (size_t)observed->num_electrodes, run->history);
    fwrite(observed->volts, sizeof(double), (size_t)observed->num_electrodes, run->history);
    fwrite(observed->radii, sizeof(double), (size_t)observed->num_groups, run->history);
    return fflush(run->history) == 0 || history_failed();
}

static bool visit_frame(void *visitor)
{
    evaluation *run = visitor;
    const command_line *arguments = run->replay.host.arguments;
    const bool reports = job_rank() == 0 && arguments->num_trajectories > 0;
    if (reports)
        print_frame(&run->replay);
    return all_ranks(!reports || !arguments->output || remember_frame(run));
}

static bool take_capacitances(evaluation *run)
{
    const size_t count = (size_t)run->replay.observed.num_electrodes;
    run->capacitances = allocate_array(count * count, sizeof *run->capacitances);
    if (!all_ranks(run->capacitances != NULL) ||
        (count > 0 &&
         !succeeded(leyden_get_capacitances(run->replay.host.context, run->capacitances))))
        return false;
    for (size_t i = 0; i < count * count; i++)
        run->capacitances[i] *= LEYDEN_VOLT;
    return true;
}

static bool take_rows(const host_program *host, leyden_status (*get)(leyden_context *, double *),
                      int width, double **rows)
{
    *rows = host_allocate_rows(host, width);
    if (!all_ranks(*rows && succeeded(get(host->context, *rows))))
        return false;
    host_gather_rows(host, width, *rows);
    return true;
}

static bool take_last_frame(evaluation *run)
{
    host_program *host = &run->replay.host;
    if (host->arguments->output &&
        !(all_ranks(succeeded(leyden_get_forces(host->context, host->forces))) &&
          host_gather(host) && replay_gather_potentials(&run->replay)))
        return false;
    if (host->arguments->virial &&
        !all_ranks(succeeded(leyden_get_virial(host->context, run->virial))))
        return false;
    if (host->arguments->by_atom &&
        !(take_rows(host, leyden_get_atom_energies, 1, &run->atom_energies) &&
          (!host->arguments->virial ||
           take_rows(host, leyden_get_atom_virials, VIRIAL_WIDTH, &run->atom_virials))))
        return false;
    if (host->inputs.is_turned)
        turn_tensor_back(host->inputs.axes, run->virial);
    return take_capacitances(run);
}

static void print_energies(const host_program *host)
{
    fprintf(host->table, "\n%-24s%20s\n", "term", "energy (kJ/mol)");
    for (leyden_term term = LEYDEN_TERM_TOTAL + 1; leyden_term_name(term); term++)
        if (energy_of(host, term) != 0)
            fprintf(host->table, "%-24s%20.6f\n", leyden_term_name(term), energy_of(host, term));
    fprintf(host->table, "%-24s%20.6f\n", "total", energy_of(host, LEYDEN_TERM_TOTAL));
}

static void print_virial(const evaluation *run)
{
    FILE *table = run->replay.host.table;
    fprintf(table, "\nvirial (kJ/mol)\n");
    for (size_t row = 0; row < 3; row++) {
        const double *entries = &run->virial[3 * row];
        fprintf(table, "%-4c%20.6f%20.6f%20.6f\n", "xyz"[row], entries[0], entries[1], entries[2]);
    }
}

static void write_virial(const evaluation *run, json_writer *json)
{
    json_open(json, "virial", '[');
    for (size_t row = 0; row < 3; row++)
        json_put_numbers(json, NULL, 3, &run->virial[3 * row]);
    json_close(json, ']');
}

static void write_shares(const evaluation *run, json_writer *json)
{
    const input_files *inputs = &run->replay.host.inputs;
    const int count = leyden_model_num_atoms(inputs->model);
    json_open(json, "atom_energies", '[');
    for (int i = 0; i < count; i++)
        json_put_number(json, NULL, run->atom_energies[i]);
    json_close(json, ']');
    if (!run->atom_virials)
        return;
    json_open(json, "atom_virials", '[');
    for (size_t i = 0; i < (size_t)count; i++) {
        const double *v = run->atom_virials + VIRIAL_WIDTH * i;
        double tensor[9] = {v[0], v[3], v[4], v[3], v[1], v[5], v[4], v[5], v[2]};
        if (inputs->is_turned)
            turn_tensor_back(inputs->axes, tensor);
        json_put_numbers(
            json, NULL, VIRIAL_WIDTH,
            (const double[]){tensor[0], tensor[4], tensor[8], tensor[1], tensor[2], tensor[5]});
    }
    json_close(json, ']');
}

static void print_capacitances(const evaluation *run)
{
    const host_program *host = &run->replay.host;
    const int count = run->replay.observed.num_electrodes;
    if (count > 0)
        fprintf(host->table, "\ncapacitance matrix of the empty cell (e/V)\n");
    for (int i = 0; i < count; i++) {
        fprintf(host->table, "%-28s", leyden_model_electrode_name(host->inputs.model, i));
        for (int j = 0; j < count; j++)
            fprintf(host->table, "%16.6f", run->capacitances[(size_t)i * count + j]);
        fputc('\n', host->table);
    }
}

static bool write_frames(const evaluation *run, json_writer *json)
{
    const int electrodes = run->replay.observed.num_electrodes;
    const int groups = run->replay.observed.num_groups;
    const size_t length = 1 + 2 * (size_t)electrodes + (size_t)groups;
    double *row = allocate_array(length, sizeof *row);
    if (!row)
        return false;
    const bool rewound = fseek(run->history, 0, SEEK_SET) == 0;
    json_open(json, "frames", '[');
    while (rewound && fread(row, sizeof *row, length, run->history) == length) {
        json_open(json, NULL, '{');
        json_put_number(json, "energy", row[0]);
        json_put_numbers(json, "electrode_charges", electrodes, row + 1);
        json_put_numbers(json, "electrode_volts", electrodes, row + 1 + electrodes);
        json_put_numbers(json, "radii_of_gyration", groups, row + length - groups);
        json_close(json, '}');
    }
    json_close(json, ']');
    free(row);
    return (rewound && !ferror(run->history)) || history_failed();
}

static void write_electrostatics(const evaluation *run, json_writer *json)
{
    const int count = run->replay.observed.num_electrodes;
    json_put_string(json, "capacitance_unit", "e/V");
    json_open(json, "capacitance_matrix", '[');
    for (int i = 0; i < count; i++)
        json_put_numbers(json, NULL, count, run->capacitances + (size_t)i * count);
    json_close(json, ']');
    json_put_string(json, "potential_unit", "V");
    json_open(json, "potentials", '[');
    for (int i = 0; i < leyden_model_num_atoms(run->replay.host.inputs.model); i++)
        json_put_number(json, NULL, run->replay.volts[i]);
    json_close(json, ']');
}

static bool report_results(const evaluation *run)
{
    const host_program *host = &run->replay.host;
    print_energies(host);
    if (host->arguments->virial)
        print_virial(run);
    print_observables(host, &run->replay.observed);
    print_capacitances(run);
    if (!finish_table(host->table))
        return false;
    if (!host->arguments->output)
        return true;

    json_report report;
    if (!report_begin(host, &report))
        return false;
    json_put_number(&report.json, "energy", run->replay.energy);
    json_open(&report.json, "energy_terms", '{');
    for (leyden_term term = LEYDEN_TERM_TOTAL + 1; leyden_term_name(term); term++)
        json_put_number(&report.json, leyden_term_name(term), energy_of(host, term));
    json_close(&report.json, '}');
    if (host->arguments->virial)
        write_virial(run, &report.json);
    if (run->atom_energies)
        write_shares(run, &report.json);
    if (run->history && !write_frames(run, &report.json)) {
        output_file_discard(&report.file);
        return false;
    }
    write_electrostatics(run, &report.json);
    return report_end(host, &run->replay.observed, &report);
}

bool run_eval(const command_line *arguments)
{
    evaluation run = {0};
    const int request =
        LEYDEN_FORCES | LEYDEN_ENERGY | (arguments->output ? LEYDEN_POTENTIALS : 0) |
        (arguments->virial ? LEYDEN_VIRIAL : 0) | (arguments->by_atom ? LEYDEN_ATOM_ENERGIES : 0) |
        (arguments->by_atom && arguments->virial ? LEYDEN_ATOM_VIRIALS : 0);
    const bool ok = replay_open(arguments, request, &run.replay) &&
                    replay_frames(&run.replay, visit_frame, &run) && take_last_frame(&run) &&
                    all_ranks(job_rank() != 0 || report_results(&run)) &&
                    replay_finish(&run.replay);
    free(run.atom_virials);
    free(run.atom_energies);
    free(run.capacitances);
    if (run.history)
        fclose(run.history);
    replay_close(&run.replay);
    return ok;
}
