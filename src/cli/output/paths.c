/* Checks all the files that a command would write, before any work is done. */
#include "cli/job.h"
#include "cli/output/report.h"

#include <string.h>

typedef struct {
    const char *option;
    const char *path; /* NULL if not given */
    bool is_stream;   /* the program writes it, not the library, so it may be standard output */
} output_path;

static bool spares(const output_path *output, const char *input)
{
    return !input || !is_same_file(output->path, input) ||
           FAILURE("%s %s would overwrite the input %s", output->option, output->path, input);
}

static bool spares_inputs(const command_line *arguments, const leyden_model *model,
                          const output_path *output)
{
    /* A run may continue from a checkpoint and then replace it. */
    const char *restart = strcmp(output->option, "--checkpoint") != 0 ? arguments->restart : NULL;
    const char *const inputs[] = {arguments->system, arguments->state, arguments->series, restart};
    for (size_t i = 0; i < sizeof inputs / sizeof *inputs; i++)
        if (!spares(output, inputs[i]))
            return false;
    for (int i = 0; i < arguments->num_trajectories; i++)
        if (!spares(output, arguments->trajectories[i]))
            return false;
    for (int i = 0; leyden_model_source(model, i); i++)
        if (!spares(output, leyden_model_source(model, i)))
            return false;
    for (int i = 0; i < arguments->num_results; i++)
        if (!spares(output, arguments->results[i]))
            return false;
    return true;
}

static bool clash(const output_path *first, const output_path *second)
{
    return first->path && (is_same_file(first->path, second->path) ||
                           (is_standard_output(first->path) && is_standard_output(second->path)));
}

bool check_output_paths(const command_line *arguments, const leyden_model *model, FILE **table)
{
    const bool analyzes = arguments->verb == VERB_ANALYZE;
    const bool has_prefix = analyzes || ((int)arguments->verb & OF_RESULTS);
    const output_path outputs[] = {
        {"--output", arguments->output, true},
        {"--csv", arguments->csv, true},
        {"--xyz", arguments->xyz, true},
        {"--prefix", has_prefix ? arguments->prefixed_files[0] : NULL, true},
        {"--prefix", has_prefix ? arguments->prefixed_files[1] : NULL, true},
        {"--prefix", has_prefix ? arguments->prefixed_files[2] : NULL, true},
        {"--prefix", analyzes ? arguments->prefixed_files[DENSITY_FILE] : NULL, true},
        {"--prefix", analyzes ? arguments->prefixed_files[ELECTRODE_ATOMS_FILE] : NULL, true},
        {"--prefix", analyzes ? arguments->prefixed_files[CHARGE_MAP_FILE] : NULL, true},
        {"--checkpoint", arguments->checkpoint, false},
        {"--matrix-file", arguments->matrix_file, false}};
    *table = stdout;
    for (size_t i = 0; i < sizeof outputs / sizeof *outputs; i++) {
        const output_path *output = &outputs[i];
        if (!output->path)
            continue;
        if (is_standard_output(output->path)) {
            if (!output->is_stream)
                return FAILURE("%s needs a file, not standard output", output->option);
            *table = stderr;
        }
        for (size_t j = 0; j < i; j++)
            if (clash(&outputs[j], output))
                return FAILURE("%s and %s would both write %s", outputs[j].option, output->option,
                               output->path);
        /* A matrix file that fits is only read, and may lie in a folder that is not the user's. */
        const bool may_be_read_only = strcmp(output->option, "--matrix-file") == 0;
        if (!spares_inputs(arguments, model, output) ||
            (!may_be_read_only && !check_output_path(output->path)))
            return false;
    }
    return true;
}
