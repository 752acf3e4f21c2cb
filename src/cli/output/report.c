/* What the verbs all report, on rank 0: as a table for people and as JSON. */
#include "cli/output/report.h"

#include "cli/job.h"
#include "cli/output/progress.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Grows when a key is removed or changes its meaning; new keys leave it as it is. */
enum { FORMAT_VERSION = 1 };

enum { MAX_PRINTED_GROUPS = 10 };

bool observables_take(const host_program *host, observables *result)
{
    const int electrodes = leyden_model_num_electrodes(host->inputs.model);
    const int groups = leyden_model_num_gyration_groups(host->inputs.model);
    double *values = allocate_array(2 * (size_t)electrodes + (size_t)groups, sizeof *values);
    *result = (observables){.num_electrodes = electrodes, .num_groups = groups, .charges = values};
    if (!values)
        return false;
    result->volts = result->charges + electrodes;
    result->radii = result->volts + electrodes;
    for (int i = 0; i < electrodes; i++) {
        double potential = 0;
        if (!succeeded(leyden_get_electrode(host->context, i, &result->charges[i], &potential)))
            return false;
        result->volts[i] = potential / LEYDEN_VOLT;
    }
    for (int i = 0; i < groups; i++)
        if (!succeeded(leyden_get_radius_of_gyration(host->context, i, &result->radii[i])))
            return false;
    return true;
}

void observables_free(observables *result)
{
    free(result->charges);
    *result = (observables){0};
}

int64_t statistic_of(const host_program *host, leyden_statistic statistic)
{
    int64_t value = 0;
    return leyden_get_statistic(host->context, statistic, &value) == LEYDEN_SUCCESS ? value : 0;
}

static double setting_of(const host_program *host, leyden_setting setting)
{
    double value = 0;
    return leyden_get_setting(host->context, setting, &value) == LEYDEN_SUCCESS ? value : 0;
}

static void pme_grid(const host_program *host, double grid[3])
{
    grid[0] = (double)statistic_of(host, LEYDEN_STATISTIC_PME_GRID_A);
    grid[1] = (double)statistic_of(host, LEYDEN_STATISTIC_PME_GRID_B);
    grid[2] = (double)statistic_of(host, LEYDEN_STATISTIC_PME_GRID_C);
}

static int num_electrode_atoms(const leyden_model *model)
{
    int total = 0;
    for (int i = 0; i < leyden_model_num_electrodes(model); i++) {
        int count = 0;
        leyden_model_electrode_atoms(model, i, &count);
        total += count;
    }
    return total;
}

void print_heading(const host_program *host)
{
    FILE *table = host->table;
    const leyden_model *model = host->inputs.model;
    const leyden_device *device = leyden_context_device(host->context);
    clear_progress();
    fprintf(table, "system     %s: %d atoms", host->arguments->system,
            leyden_model_num_atoms(model));
    if (leyden_model_num_electrodes(model) > 0)
        fprintf(table, ", %d of them in electrodes", num_electrode_atoms(model));
    fprintf(table, "\nbackend    %s (%s), %d rank%s, ",
            leyden_option_word("backend", leyden_context_backend(host->context)),
            leyden_context_device_name(host->context), job_size(), job_size() == 1 ? "" : "s");
    const int workers = leyden_context_num_workers(host->context);
    if (workers < job_size())
        fprintf(table, "%d worker%s, ", workers, workers == 1 ? "" : "s");
    fprintf(table, "%s precision\n", leyden_option_word("precision", host->arguments->precision));
    if (*leyden_device_fallback_reason(device))
        fprintf(table, "not cuda   %s\n", leyden_device_fallback_reason(device));

    double grid[3];
    pme_grid(host, grid);
    if (grid[0] > 0)
        fprintf(table, "PME        cutoff %g nm, Coulomb range %.3g nm, grid %gx%gx%g, order %d\n",
                setting_of(host, LEYDEN_SETTING_CUTOFF),
                setting_of(host, LEYDEN_SETTING_COULOMB_RANGE), grid[0], grid[1], grid[2],
                (int)statistic_of(host, LEYDEN_STATISTIC_PME_ORDER));
    if (leyden_model_boundary(model) == LEYDEN_BOUNDARY_SLAB)
        fprintf(table, "boundary   slab, with %.3g nm of vacuum\n",
                setting_of(host, LEYDEN_SETTING_SLAB_VACUUM));
    if (leyden_model_boundary(model) == LEYDEN_BOUNDARY_FINITE_FIELD)
        fprintf(table, "boundary   finite field\n");
    if (leyden_model_num_electrodes(model) > 0)
        fprintf(table, "solver     %s (%s)\n",
                leyden_option_word("solver", leyden_context_solver(host->context)),
                leyden_context_solver_reason(host->context));
    for (int i = 0; leyden_model_parameter_name(model, i); i++)
        fprintf(table, "%s%s = %g%s", i == 0 ? "parameters " : ", ",
                leyden_model_parameter_name(model, i), leyden_model_parameter(model, i),
                leyden_model_parameter_name(model, i + 1) ? "" : "\n");
    for (int i = 0; leyden_model_host_force(model, i); i++)
        fprintf(table, "%s%s%s", i == 0 ? "left to the host: " : ", ",
                leyden_model_host_force(model, i),
                leyden_model_host_force(model, i + 1) ? "" : "\n");
}

void print_observables(const host_program *host, const observables *result)
{
    FILE *table = host->table;
    if (result->num_electrodes > 0)
        fprintf(table, "\n%-24s%20s%16s\n", "electrode", "charge (e)", "potential (V)");
    for (int i = 0; i < result->num_electrodes; i++)
        fprintf(table, "%-24s%20.6f%16.6f\n", leyden_model_electrode_name(host->inputs.model, i),
                result->charges[i], result->volts[i]);
    if (result->num_groups > 0)
        fprintf(table, "\n%-24s%20s\n", "group", "Rg (nm)");
    for (int i = 0; i < result->num_groups && i < MAX_PRINTED_GROUPS; i++)
        fprintf(table, "%-24d%20.6f\n", i, result->radii[i]);
    if (result->num_groups > MAX_PRINTED_GROUPS)
        fprintf(table, "and %d more, which --output writes\n",
                result->num_groups - MAX_PRINTED_GROUPS);
}

bool finish_table(FILE *table)
{
    return (fflush(table) == 0 && !ferror(table)) ||
           FAILURE("cannot print the results: %s", strerror(errno));
}

static void write_pme(const host_program *host, json_writer *json)
{
    double grid[3];
    pme_grid(host, grid);
    if (grid[0] == 0)
        return;
    json_open(json, "pme", '{');
    json_put_number(json, "splitting", setting_of(host, LEYDEN_SETTING_SPLITTING));
    json_put_number(json, "range", setting_of(host, LEYDEN_SETTING_COULOMB_RANGE));
    json_put_numbers(json, "grid", 3, grid);
    json_put_integer(json, "order", statistic_of(host, LEYDEN_STATISTIC_PME_ORDER));
    json_close(json, '}');
}

static void write_parameters(const host_program *host, json_writer *json)
{
    const leyden_model *model = host->inputs.model;
    if (!leyden_model_parameter_name(model, 0))
        return;
    json_open(json, "parameters", '{');
    const char *name = NULL;
    for (int i = 0; (name = leyden_model_parameter_name(model, i)); i++) {
        double value = 0;
        if (leyden_get_parameter(host->context, name, &value) == LEYDEN_SUCCESS)
            json_put_number(json, name, value);
    }
    json_close(json, '}');
}

bool report_begin(const host_program *host, json_report *report)
{
    if (!output_file_open(host->arguments->output, &report->file))
        return false;
    const leyden_model *model = host->inputs.model;
    json_writer *json = &report->json;
    *json = (json_writer){.stream = report->file.stream};
    json_open(json, NULL, '{');
    json_put_integer(json, "format_version", FORMAT_VERSION);
    json_put_string(json, "leyden_version", leyden_version());
    json_put_string(json, "system", host->arguments->system);
    json_put_string(json, "backend",
                    leyden_option_word("backend", leyden_context_backend(host->context)));
    json_put_string(json, "device", leyden_context_device_name(host->context));
    json_put_integer(json, "ranks", job_size());
    json_put_integer(json, "workers", leyden_context_num_workers(host->context));
    json_put_string(json, "precision", leyden_option_word("precision", host->arguments->precision));
    json_put_integer(json, "atoms", leyden_model_num_atoms(model));
    json_put_number(json, "cutoff", setting_of(host, LEYDEN_SETTING_CUTOFF));
    json_put_number(json, "padding", setting_of(host, LEYDEN_SETTING_PADDING));
    write_pme(host, json);
    write_parameters(host, json);
    if (leyden_model_num_electrodes(model) > 0) {
        json_put_string(json, "solver",
                        leyden_option_word("solver", leyden_context_solver(host->context)));
        json_put_string(json, "solver_reason", leyden_context_solver_reason(host->context));
    }
    json_open(json, "left_to_host", '[');
    for (int i = 0; leyden_model_host_force(model, i); i++)
        json_put_string(json, NULL, leyden_model_host_force(model, i));
    json_close(json, ']');
    return true;
}

bool report_end(const host_program *host, const observables *result, json_report *report)
{
    const leyden_model *model = host->inputs.model;
    const int num_atoms = leyden_model_num_atoms(model);
    json_writer *json = &report->json;
    json_open(json, "electrodes", '[');
    for (int i = 0; i < result->num_electrodes; i++) {
        json_open(json, NULL, '{');
        json_put_string(json, "name", leyden_model_electrode_name(model, i));
        json_put_number(json, "charge", result->charges[i]);
        json_put_number(json, "volts", result->volts[i]);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_put_numbers(json, "radii_of_gyration", result->num_groups, result->radii);

    json_open(json, "charges", '[');
    for (int i = 0; i < num_atoms; i++)
        json_put_number(json, NULL, host->charges[i]);
    json_close(json, ']');
    json_open(json, "forces", '[');
    for (int i = 0; i < num_atoms; i++)
        json_put_numbers(json, NULL, 3, &host->forces[3 * (size_t)i]);
    json_close(json, ']');
    json_close(json, '}');
    return output_file_commit(&report->file);
}
