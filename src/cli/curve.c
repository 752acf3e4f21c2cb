/* leyden curve: charge and capacitance against voltage, from the summaries of several runs. */
#include "cli/curve/voltage_curve.h"
#include "cli/job.h"
#include "cli/output/report.h"
#include "cli/verbs.h"

#include <stdlib.h>

static bool report_curve(const command_line *arguments, const voltage_curve *curve, FILE *table)
{
    output_file files[NUM_RESULT_FILES] = {0};
    const bool ok = open_result_files(arguments, files);
    if (ok) {
        write_charges_csv(curve, files[0].stream);
        write_curve_csv(curve, files[1].stream);
        write_curve_figure(curve, files[2].stream);
        print_curve(curve, table);
    }
    return commit_result_files(ok, files, table);
}

bool run_curve(const command_line *arguments)
{
    FILE *table = NULL;
    voltage_curve curve = {0, allocate_array((size_t)arguments->num_results, sizeof *curve.runs)};
    bool ok = curve.runs && check_output_paths(arguments, NULL, &table);
    for (; ok && curve.num_runs < arguments->num_results; curve.num_runs++)
        ok = read_run_summary(arguments->results[curve.num_runs], &curve.runs[curve.num_runs]);
    ok = ok && arrange_curve(&curve) && report_curve(arguments, &curve, table);
    for (int i = 0; i < curve.num_runs; i++)
        run_summary_free(&curve.runs[i]);
    free(curve.runs);
    return ok;
}
