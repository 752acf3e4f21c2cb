/* Parses the command line, and checks that its parts fit together. */
#include "cli/arguments.h"

#include "cli/job.h"
#include "cli/known_options.h"
#include "cli/output/progress.h"

#include <string.h>

/* Seconds that serve waits for its host, unless --timeout is given. */
enum { HOST_TIMEOUT = 60 };

typedef struct parser {
    command_line *arguments;
    leyden_options *library; /* with the values so far */
    int num_options;
    program_option options[MAX_OPTIONS];
    bool is_given[MAX_OPTIONS];
} parser;

static bool read_value(parser *at, const program_option *option, const char *text)
{
    void *target = (char *)at->arguments + option->offset;
    if (option->read)
        return option->read(text, target);
    const int index = (int)((const char **)target - at->arguments->library_values);
    const char *name = leyden_option_text(index, LEYDEN_OPTION_NAME);
    if (strcmp(name, "matrix_file") == 0)
        at->arguments->matrix_file = text;
    at->arguments->library_values[index] = text;
    return *text && leyden_options_set(at->library, name, text) == LEYDEN_SUCCESS;
}

static bool check_repetition(const program_option *option, bool is_repeated,
                             const command_line *arguments)
{
    if (strcmp(option->name, "--set") == 0)
        return arguments->num_settings < MAX_SETTINGS ||
               FAILURE("--set may be given at most %d times", MAX_SETTINGS);
    if (strcmp(option->name, "--trajectory") == 0)
        return arguments->num_trajectories < MAX_TRAJECTORIES ||
               FAILURE("--trajectory may be given at most %d times", MAX_TRAJECTORIES);
    return !is_repeated || FAILURE("%s is given twice: give it once", option->name);
}

static bool check_settings(const command_line *arguments)
{
    const parameter_setting *settings = arguments->settings;
    for (int i = 0; i < arguments->num_settings; i++)
        for (int j = 0; j < i; j++)
            if (strncmp(settings[i].name, settings[j].name, (size_t)settings[i].name_length + 1) ==
                0)
                return FAILURE("--set gives \"%.*s\" twice: give it once", settings[i].name_length,
                               settings[i].name);
    return true;
}

/* Reads the option at argv[*index], as "--name value" or "--name=value", and moves to its end. */
static bool read_option(parser *at, int argc, char **argv, int *index)
{
    const char *word = argv[*index];
    const size_t length = strcspn(word, "=");
    int found = 0;
    while (found < at->num_options && (strlen(at->options[found].name) != length ||
                                       strncmp(at->options[found].name, word, length) != 0))
        found++;
    if (found == at->num_options)
        return FAILURE("unknown option %.*s: see leyden %s --help", (int)length, word, argv[1]);

    const program_option *option = &at->options[found];
    const char *name = option->name;
    if (!(option->verbs & (int)at->arguments->verb))
        return FAILURE("%s is not an option of leyden %s", name, argv[1]);
    if (!check_repetition(option, at->is_given[found], at->arguments))
        return false;
    at->is_given[found] = true;
    const char *value = "";
    if (word[length] == '=') {
        value = word + length + 1;
    } else if (*option->placeholder) {
        if (*index + 1 == argc || strncmp(argv[*index + 1], "--", 2) == 0)
            return FAILURE("%s needs %s", name, option->takes);
        value = argv[++*index];
    }
    return read_value(at, option, value) ||
           FAILURE("%s takes %s, not \"%s\"", name, option->takes, value);
}

static bool check_combination(const command_line *arguments)
{
    if (arguments->series && arguments->timestep > 0)
        return FAILURE("give --series to replay recorded charges or --timestep to make new ones, "
                       "not both");
    if (*arguments->link.name && arguments->num_projected_counts == 0)
        return FAILURE("--link needs --project");
    if (arguments->by_atom && !arguments->output)
        return FAILURE("--by-atom needs --output");
    if (arguments->num_trajectories > 0)
        return true;
    if (arguments->verb == VERB_ANALYZE)
        return FAILURE("leyden analyze needs --trajectory");
    if (arguments->skip > 0)
        return FAILURE("--skip needs --trajectory");
    return arguments->timestep == 0 || FAILURE("--timestep needs --trajectory");
}

static bool check_results(const command_line *arguments, const char *verb)
{
    if (arguments->verb == VERB_SCALING)
        return arguments->num_results > 0 ||
               FAILURE("leyden scaling needs the files that leyden bench --output wrote");
    if (arguments->verb == VERB_CURVE)
        return arguments->num_results > 1 || FAILURE("leyden curve needs the summaries that leyden "
                                                     "analyze wrote for two or more voltages");
    if (arguments->num_results != 1)
        return FAILURE("leyden %s needs one series file, such as leyden eval --csv writes", verb);
    if (arguments->interval == 0)
        return FAILURE("leyden %s needs --interval, the time between the series' rows", verb);
    return arguments->verb != VERB_ADMITTANCE || arguments->temperature > 0 ||
           FAILURE("leyden admittance needs --temperature");
}

static bool read_words(parser *at, int argc, char **argv)
{
    command_line *arguments = at->arguments;
    for (int i = 2; i < argc; i++) {
        if (argv[i][0] == '-') {
            if (!read_option(at, argc, argv, &i))
                return false;
        } else if ((int)arguments->verb & OF_RESULTS) {
            if (arguments->num_results == MAX_RESULTS)
                return FAILURE("leyden %s takes at most %d files", argv[1], MAX_RESULTS);
            arguments->results[arguments->num_results++] = argv[i];
        } else if (arguments->verb != VERB_INFO && !arguments->system) {
            arguments->system = argv[i];
        } else {
            return FAILURE("unexpected argument \"%s\": see leyden %s --help", argv[i], argv[1]);
        }
    }
    return true;
}

static bool copy_library_values(const leyden_options *library, command_line *arguments)
{
    double precision = 0, balancing = 0, timeout = 0;
    const bool ok = succeeded(leyden_options_get(library, "precision", &precision)) &&
                    succeeded(leyden_options_get(library, "balancing", &balancing)) &&
                    succeeded(leyden_options_get(library, "timeout", &timeout));
    arguments->precision = (leyden_precision)precision;
    arguments->balance = balancing != 0;
    arguments->has_timeout = timeout > 0;
    arguments->timeout = timeout > 0 ? timeout : HOST_TIMEOUT;
    return ok;
}

bool parse_arguments(int argc, char **argv, command_line *arguments)
{
    *arguments = (command_line){
        .seconds = 1, .gpus = {-1}, .memory = LEYDEN_MEMORY_DEVICE, .copies = {1, 1, 1}};
    if (argc < 2)
        return FAILURE("say eval, analyze, curve, charging, admittance, bench, scaling, serve or "
                       "info: see leyden --help");
    arguments->verb = verb_named(argv[1]);
    if (arguments->verb == NO_VERB)
        return FAILURE("unknown command \"%s\": use eval, analyze, curve, charging, admittance, "
                       "bench, scaling, serve or info",
                       argv[1]);
    const bool takes_results = (int)arguments->verb & OF_RESULTS;
    const bool takes_system = arguments->verb != VERB_INFO && !takes_results;
    read_prefix(takes_results ? argv[1] : "analysis", arguments);

    parser at = {.arguments = arguments};
    at.num_options = list_options(at.options);
    const bool is_read = succeeded(leyden_options_create(&at.library)) &&
                         read_words(&at, argc, argv) && copy_library_values(at.library, arguments);
    leyden_options_destroy(at.library);
    if (!is_read)
        return false;
    if (arguments->verb == VERB_SERVE && !arguments->ipi && arguments->num_settings > 0)
        return FAILURE(
            "leyden serve gets its parameters from the host: give --set only with --ipi");
    if (arguments->verb == VERB_SERVE && !arguments->ipi && arguments->num_gpus > 1)
        return FAILURE("without --ipi, leyden serve takes one number for --gpu: give each rank "
                       "its own, or none");
    if (arguments->verb == VERB_SERVE && !arguments->ipi)
        return !arguments->system ||
               FAILURE("leyden serve gets its model from the host: give a SYSTEM only with --ipi");
    if (takes_results)
        return check_results(arguments, argv[1]);
    if (takes_system && !arguments->system)
        return FAILURE("leyden %s needs a SYSTEM file: see leyden %s --help", argv[1], argv[1]);
    return check_settings(arguments) && check_combination(arguments);
}

bool options_from_arguments(const command_line *arguments, leyden_options **options)
{
    bool ok = succeeded(leyden_options_create(options));
    for (int i = 0; ok && i < MAX_OPTIONS; i++)
        if (arguments->library_values[i])
            ok = succeeded(leyden_options_set(*options, leyden_option_text(i, LEYDEN_OPTION_NAME),
                                              arguments->library_values[i]));
    return ok && succeeded(leyden_options_set_gpu(*options, arguments->gpus[arguments->own_gpu])) &&
           succeeded(leyden_options_set_number(*options, "cg_tolerance",
                                               arguments->cg_tolerance * LEYDEN_VOLT)) &&
           succeeded(leyden_options_set_watch(*options, job_watch())) &&
           succeeded(leyden_options_set_warning_handler(*options, show_warning, NULL)) &&
           succeeded(leyden_options_set_progress_handler(*options, show_progress, NULL));
}
