/* The command line: its verbs and options, their parser and their help. */
#include "cli/arguments.h"

#include "cli/job.h"
#include "cli/option_values.h"
#include "cli/output/progress.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

/* In the order of the library's enumerations. */
static const char *const backends[] = {"auto", "cpu", "cuda", NULL};
static const char *const precisions[] = {"mixed", "double", NULL};
static const char *const solvers[] = {"auto", "matrix", "cg", NULL};
static const char *const boundaries[] = {"periodic", "slab", "finite-field", NULL};
static const char *const memories[] = {"host", "device", "pinned", NULL};
static const char *const switches[] = {"off", "on", NULL};

typedef enum {
    OPTION_STATE,
    OPTION_TRAJECTORY,
    OPTION_OUTPUT,
    OPTION_SET,
    OPTION_BOUNDARY,
    OPTION_BACKEND,
    OPTION_GPU,
    OPTION_PRECISION,
    OPTION_TOLERANCE,
    OPTION_SOLVER,
    OPTION_CG_TOLERANCE,
    OPTION_MATRIX_FILE,
    OPTION_REPLICATE,
    OPTION_THREADS,
    OPTION_PADDING,
    OPTION_SECONDS,
    OPTION_PROGRESS,
    OPTION_SKIP,
    OPTION_CSV,
    OPTION_XYZ,
    OPTION_SERIES,
    OPTION_TIMESTEP,
    OPTION_CHECKPOINT,
    OPTION_RESTART,
    OPTION_PREFIX,
    OPTION_TEMPERATURE,
    OPTION_BINS,
    OPTION_BULK,
    OPTION_VIRIAL,
    OPTION_WORKERS,
    OPTION_MEMORY,
    OPTION_IPI,
    OPTION_TIMEOUT,
    OPTION_SOLVER_RANK,
    OPTION_RECIPROCAL_RANK,
    OPTION_SHARE,
    OPTION_BALANCE,
    OPTION_PROJECT,
    OPTION_LINK,
    NUM_OPTIONS
} option_index;

enum {
    BY_FRAME = VERB_EVAL | VERB_ANALYZE,
    WITH_FRAMES = BY_FRAME | VERB_BENCH,
    WITH_SYSTEM = WITH_FRAMES | VERB_SERVE,
    WITH_DEVICE = WITH_SYSTEM | VERB_INFO
};

enum { MAX_BINS = 10000 };

static const struct {
    const char *name;
    const char *placeholder; /* empty for an option without a value */
    int verbs;
    const char *takes;
    const char *help;
} known_options[NUM_OPTIONS] = {
    {"--state", "FILE", WITH_SYSTEM, "a file", "OpenMM State with the positions and the box"},
    {"--trajectory", "FILE", WITH_FRAMES, "a file",
     "DCD, LAMMPS dump or XYZ; several are read in turn"},
    {"--output", "FILE", VERB_EVAL | VERB_BENCH, "a file",
     "write the results as JSON; - for standard output"},
    {"--set", "NAME=VALUE", WITH_SYSTEM, "a name and a number, like k=500",
     "a global parameter of the expressions; repeatable"},
    {"--boundary", "KIND", WITH_SYSTEM, "periodic, slab or finite-field",
     "periodic, slab or finite-field; default: the system's"},
    {"--backend", "auto|cpu|cuda", WITH_DEVICE, "auto, cpu or cuda",
     "default: cuda if every rank has a GPU"},
    {"--gpu", "N,N,...", WITH_DEVICE, "up to 64 numbers of GPUs from 0, like 0 or 2,3",
     "GPUs that a node's ranks take in turn; default: all"},
    {"--precision", "mixed|double", WITH_SYSTEM, "mixed or double", "default: mixed"},
    {"--tolerance", "T", WITH_SYSTEM, "a positive number, like 1e-5",
     "Ewald error tolerance; default: the system's"},
    {"--solver", "auto|matrix|cg", WITH_SYSTEM, "auto, matrix or cg", "for the electrode charges"},
    {"--cg-tolerance", "VOLTS", WITH_SYSTEM, "a positive number of volts, like 1e-5",
     "residual at which conjugate gradients stop"},
    {"--matrix-file", "FILE", WITH_SYSTEM, "a file", "keep the factorisation here, and reuse it"},
    {"--replicate", "AxBxC", WITH_SYSTEM, "three positive counts, like 2x2x1",
     "tile the system and its frames"},
    {"--threads", "N", WITH_DEVICE, "a positive count", "for each rank of the CPU backend"},
    {"--padding", "NM", WITH_SYSTEM, "a distance in nm that is not negative",
     "reach of the neighbour list past the cutoff"},
    {"--seconds", "S", VERB_BENCH, "a time from 0 to 86400",
     "bench: how long to time; default 1; 0 for one pass"},
    {"--progress", "", WITH_SYSTEM, "no value", "show progress off a terminal, as under mpirun"},
    {"--skip", "N", BY_FRAME, "a number of frames", "eval, analyze: leave out the first N frames"},
    {"--csv", "FILE", BY_FRAME, "a file", "eval, analyze: write the electrodes' Q and V by frame"},
    {"--xyz", "FILE", BY_FRAME, "a file", "eval, analyze: write atoms' charges as extended XYZ"},
    {"--series", "FILE", BY_FRAME, "a file", "eval, analyze: recorded Q and V, in --csv's format"},
    {"--timestep", "PS", VERB_EVAL, "a positive time in ps",
     "eval: advance the thermopotentiostat by this a frame"},
    {"--checkpoint", "FILE", VERB_EVAL, "a file", "eval: write a checkpoint after the last frame"},
    {"--restart", "FILE", VERB_EVAL, "a file", "eval: continue from a checkpoint"},
    {"--prefix", "PATH", VERB_ANALYZE | VERB_SCALING, "the start of a file name",
     "of the three files; default: analysis or scaling"},
    {"--temperature", "K", VERB_ANALYZE, "a positive temperature in K",
     "analyze: for the differential capacitance"},
    {"--bins", "N", VERB_ANALYZE, "a count from 2 to 10000",
     "analyze: along z; default: one every 0.02 nm"},
    {"--bulk", "LOW:HIGH", VERB_ANALYZE, "a range of z in nm, like 1.5:2.5",
     "analyze: z in nm; default: the liquid's middle third"},
    {"--virial", "", VERB_EVAL, "no value", "eval: also give the virial tensor"},
    {"--workers", "N|gpus", VERB_EVAL | VERB_BENCH, "a positive count, or gpus",
     "eval, bench: ranks that compute; default: all"},
    {"--memory", "KIND", VERB_BENCH, "device, pinned or host",
     "bench: device (the default), pinned or host arrays"},
    {"--ipi", "ADDRESS", VERB_SERVE, "unix:NAME or HOST:PORT",
     "serve: be a client of i-PI or ASE, for SYSTEM"},
    {"--timeout", "S", WITH_SYSTEM, "a positive time in seconds",
     "how long to wait for a rank; serve: for the host, 60"},
    {"--solver-rank", "N", WITH_SYSTEM, "a worker's rank, from 0",
     "the worker with the electrode matrix; default: 0"},
    {"--reciprocal-rank", "N", WITH_SYSTEM, "a worker's rank, from 0",
     "the worker with reciprocal space; default: 0"},
    {"--share", "LIST", WITH_SYSTEM, "auto, none, solve, grid, solve,grid or solve,no-grid",
     "auto, none, solve, grid, solve,grid or solve,no-grid"},
    {"--balance", "on|off", WITH_SYSTEM, "on or off",
     "move the slices by measured times; default: on"},
    {"--project", "N,N,...", VERB_BENCH,
     "up to 16 ascending counts of ranks up to 1024, like 2,4,8",
     "bench: project the time on these numbers of ranks"},
    {"--link", "LINK", VERB_BENCH,
     "nvlink, infiniband, shared-memory or LATENCY_US:GB_PER_S, like 5:100",
     "bench: nvlink, infiniband, shared-memory or US:GB/S"},
};

void print_help(void)
{
    puts("Nonbonded forces and constant-potential electrode charges.\n\n"
         "usage: [mpirun -np N] leyden eval    SYSTEM [options]   energy, forces and charges\n"
         "       [mpirun -np N] leyden analyze SYSTEM [options]   profiles and capacitance\n"
         "       [mpirun -np N] leyden bench   SYSTEM [options]   the time of one evaluation\n"
         "       mpirun -np M HOST : -np N leyden serve           workers for a host program\n"
         "       [mpirun -np N] leyden serve SYSTEM --ipi ADDRESS forces for i-PI or ASE\n"
         "       [mpirun -np N] leyden info                       versions, ranks and devices\n"
         "       leyden scaling FILE... [--prefix PATH]           tables and a plot of bench "
         "results\n"
         "       leyden --help | --version\n\n"
         "SYSTEM is a YAML run file or an OpenMM System in XML. Any input may be gzipped.\n\n"
         "options:");
    for (int i = 0; i < NUM_OPTIONS; i++)
        printf("  %s %-*s%s\n", known_options[i].name, 26 - (int)strlen(known_options[i].name),
               known_options[i].placeholder, known_options[i].help);
}

const char *backend_name(leyden_backend backend)
{
    return backends[backend];
}

const char *precision_name(leyden_precision precision)
{
    return precisions[precision];
}

const char *solver_name(leyden_solver solver)
{
    return solvers[solver];
}

static bool read_setting(const char *text, parameter_setting *setting)
{
    const size_t length = strcspn(text, "=");
    *setting = (parameter_setting){.name = text, .name_length = (int)length};
    return length > 0 && text[length] == '=' && read_number(text + length + 1, &setting->value);
}

static bool name_prefixed_files(const char *prefix, command_line *arguments)
{
    static const char *const of_analyze[] = {"-profile.csv", "-summary.csv", ".svg"};
    static const char *const of_scaling[] = {".csv", "-stages.csv", ".svg"};
    const char *const *endings = arguments->verb == VERB_SCALING ? of_scaling : of_analyze;
    for (int i = 0; i < NUM_PREFIXED_FILES; i++)
        if (snprintf(arguments->prefixed_files[i], PATH_MAX, "%s%s", prefix, endings[i]) >=
            PATH_MAX)
            return false;
    return true;
}

static bool read_value(option_index option, const char *text, command_line *arguments)
{
    int word = 0;
    bool valid = *text != '\0';
    switch (option) {
    case OPTION_STATE:
        arguments->state = text;
        return valid;
    case OPTION_TRAJECTORY:
        arguments->trajectories[arguments->num_trajectories++] = text;
        return valid;
    case OPTION_OUTPUT:
        arguments->output = text;
        return valid;
    case OPTION_MATRIX_FILE:
        arguments->matrix_file = text;
        return valid;
    case OPTION_CSV:
        arguments->csv = text;
        return valid;
    case OPTION_XYZ:
        arguments->xyz = text;
        return valid;
    case OPTION_SERIES:
        arguments->series = text;
        return valid;
    case OPTION_CHECKPOINT:
        arguments->checkpoint = text;
        return valid;
    case OPTION_RESTART:
        arguments->restart = text;
        return valid;
    case OPTION_PREFIX:
        return valid && name_prefixed_files(text, arguments);
    case OPTION_SET:
        return read_setting(text, &arguments->settings[arguments->num_settings++]);
    case OPTION_BOUNDARY:
        arguments->has_boundary = true;
        valid = read_word(text, boundaries, &word);
        arguments->boundary = (leyden_boundary)word;
        return valid;
    case OPTION_GPU:
        return read_indices(text, MAX_GPUS, arguments->gpus, &arguments->num_gpus);
    case OPTION_BACKEND:
        valid = read_word(text, backends, &word);
        arguments->backend = (leyden_backend)word;
        return valid;
    case OPTION_PRECISION:
        valid = read_word(text, precisions, &word);
        arguments->precision = (leyden_precision)word;
        return valid;
    case OPTION_SOLVER:
        valid = read_word(text, solvers, &word);
        arguments->solver = (leyden_solver)word;
        return valid;
    case OPTION_TOLERANCE:
        return read_number(text, &arguments->tolerance) && arguments->tolerance > 0;
    case OPTION_CG_TOLERANCE:
        return read_number(text, &arguments->cg_tolerance) && arguments->cg_tolerance > 0;
    case OPTION_TIMESTEP:
        return read_number(text, &arguments->timestep) && arguments->timestep > 0;
    case OPTION_TEMPERATURE:
        return read_number(text, &arguments->temperature) && arguments->temperature > 0;
    case OPTION_SKIP:
        return read_index(text, &arguments->skip);
    case OPTION_SOLVER_RANK:
        return read_index(text, &arguments->solver_rank);
    case OPTION_RECIPROCAL_RANK:
        return read_index(text, &arguments->reciprocal_rank);
    case OPTION_SHARE:
        return read_sharing(text, &arguments->sharing);
    case OPTION_BALANCE:
        valid = read_word(text, switches, &word);
        arguments->balance = word == 1;
        return valid;
    case OPTION_PROJECT:
        return read_ascending_counts(text, MAX_PROJECTED_RANKS, MAX_PROJECTED_COUNTS,
                                     arguments->projected_counts, &arguments->num_projected_counts);
    case OPTION_LINK:
        return read_link(text, &arguments->link);
    case OPTION_BINS:
        return read_counts(text, 1, &arguments->bins) && arguments->bins >= 2 &&
               arguments->bins <= MAX_BINS;
    case OPTION_BULK:
        return read_range(text, arguments->bulk);
    case OPTION_REPLICATE:
        return read_counts(text, 3, arguments->copies);
    case OPTION_THREADS:
        return read_counts(text, 1, &arguments->threads);
    case OPTION_PADDING:
        return read_number(text, &arguments->padding) && arguments->padding >= 0;
    case OPTION_SECONDS:
        return read_number(text, &arguments->seconds) && arguments->seconds >= 0 &&
               arguments->seconds <= 86400;
    case OPTION_IPI:
        arguments->ipi = text;
        return valid;
    case OPTION_TIMEOUT:
        arguments->has_timeout = true;
        return read_number(text, &arguments->timeout) && arguments->timeout > 0;
    case OPTION_WORKERS:
        arguments->workers = LEYDEN_ONE_PER_GPU;
        return strcmp(text, "gpus") == 0 || read_counts(text, 1, &arguments->workers);
    case OPTION_MEMORY:
        valid = read_word(text, memories, &word);
        arguments->memory = (leyden_memory)word;
        return valid;
    case OPTION_VIRIAL:
        arguments->virial = true;
        return *text == '\0';
    case OPTION_PROGRESS:
        arguments->progress = true;
        return *text == '\0';
    case NUM_OPTIONS:
        break;
    }
    return false;
}

static bool check_repetition(option_index option, bool is_repeated, const command_line *arguments)
{
    if (option == OPTION_SET)
        return arguments->num_settings < MAX_SETTINGS ||
               FAILURE("--set may be given at most %d times", MAX_SETTINGS);
    if (option == OPTION_TRAJECTORY)
        return arguments->num_trajectories < MAX_TRAJECTORIES ||
               FAILURE("--trajectory may be given at most %d times", MAX_TRAJECTORIES);
    return !is_repeated || FAILURE("%s is given twice: give it once", known_options[option].name);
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
static bool read_option(int argc, char **argv, int *index, bool is_given[NUM_OPTIONS],
                        command_line *arguments)
{
    const char *word = argv[*index];
    const size_t length = strcspn(word, "=");
    option_index option = 0;
    while (option < NUM_OPTIONS && (strlen(known_options[option].name) != length ||
                                    strncmp(known_options[option].name, word, length) != 0))
        option++;
    if (option == NUM_OPTIONS)
        return FAILURE("unknown option %.*s: see leyden --help", (int)length, word);

    const char *name = known_options[option].name;
    if (!(known_options[option].verbs & (int)arguments->verb))
        return FAILURE("%s is not an option of leyden %s", name, argv[1]);
    if (!check_repetition(option, is_given[option], arguments))
        return false;
    is_given[option] = true;
    const char *value = "";
    if (word[length] == '=') {
        value = word + length + 1;
    } else if (*known_options[option].placeholder) {
        if (*index + 1 == argc || strncmp(argv[*index + 1], "--", 2) == 0)
            return FAILURE("%s needs %s", name, known_options[option].takes);
        value = argv[++*index];
    }
    return read_value(option, value, arguments) ||
           FAILURE("%s takes %s, not \"%s\"", name, known_options[option].takes, value);
}

static bool check_combination(const command_line *arguments)
{
    if (arguments->series && arguments->timestep > 0)
        return FAILURE("give --series to replay recorded charges or --timestep to make new ones, "
                       "not both");
    if (*arguments->link.name && arguments->num_projected_counts == 0)
        return FAILURE("--link needs --project");
    if (arguments->num_trajectories > 0)
        return true;
    if (arguments->verb == VERB_ANALYZE)
        return FAILURE("leyden analyze needs --trajectory");
    if (arguments->skip > 0)
        return FAILURE("--skip needs --trajectory");
    return arguments->timestep == 0 || FAILURE("--timestep needs --trajectory");
}

bool parse_arguments(int argc, char **argv, command_line *arguments)
{
    static const char *const verbs[] = {"eval",  "bench",   "info", "analyze",
                                        "serve", "scaling", NULL};
    *arguments = (command_line){.padding = -1,
                                .seconds = 1,
                                .timeout = 60,
                                .gpus = {-1},
                                .reciprocal_rank = -1,
                                .sharing = LEYDEN_SHARE_AUTO,
                                .balance = true,
                                .memory = LEYDEN_MEMORY_DEVICE,
                                .copies = {1, 1, 1}};
    int verb = 0;
    if (argc < 2)
        return FAILURE("say eval, analyze, bench, scaling, serve or info: see leyden --help");
    if (!read_word(argv[1], verbs, &verb))
        return FAILURE("unknown command \"%s\": use eval, analyze, bench, scaling, serve or info",
                       argv[1]);
    arguments->verb = (program_verb)(1 << verb);
    const bool takes_results = arguments->verb == VERB_SCALING;
    name_prefixed_files(takes_results ? "scaling" : "analysis", arguments);

    const bool takes_system = arguments->verb != VERB_INFO && !takes_results;
    bool is_given[NUM_OPTIONS] = {false};
    for (int i = 2; i < argc; i++) {
        if (argv[i][0] == '-') {
            if (!read_option(argc, argv, &i, is_given, arguments))
                return false;
        } else if (takes_results) {
            if (arguments->num_results == MAX_RESULTS)
                return FAILURE("leyden scaling takes at most %d files", MAX_RESULTS);
            arguments->results[arguments->num_results++] = argv[i];
        } else if (takes_system && !arguments->system) {
            arguments->system = argv[i];
        } else {
            return FAILURE("unexpected argument \"%s\": see leyden --help", argv[i]);
        }
    }
    if (arguments->verb == VERB_SERVE && !arguments->ipi && arguments->num_settings > 0)
        return FAILURE(
            "leyden serve gets its parameters from the host: give --set only with --ipi");
    if (arguments->verb == VERB_SERVE && !arguments->ipi && arguments->num_gpus > 1)
        return FAILURE("without --ipi, leyden serve takes one number for --gpu: give each rank "
                       "its own, or none");
    if (arguments->verb == VERB_SERVE && !arguments->ipi)
        return !arguments->system ||
               FAILURE("leyden serve gets its model from the host: give a SYSTEM only with --ipi");
    if (takes_results && arguments->num_results == 0)
        return FAILURE("leyden scaling needs the files that leyden bench --output wrote");
    if (takes_system && !arguments->system)
        return FAILURE("leyden %s needs a SYSTEM file: see leyden --help", argv[1]);
    return check_settings(arguments) && check_combination(arguments);
}

bool options_from_arguments(const command_line *arguments, leyden_options **options)
{
    return succeeded(leyden_options_create(options)) &&
           succeeded(leyden_options_set_backend(*options, arguments->backend)) &&
           succeeded(leyden_options_set_gpu(*options, arguments->gpus[arguments->own_gpu])) &&
           succeeded(leyden_options_set_precision(*options, arguments->precision)) &&
           succeeded(leyden_options_set_solver(*options, arguments->solver)) &&
           succeeded(leyden_options_set_convergence(*options, arguments->cg_tolerance * LEYDEN_VOLT,
                                                    0)) &&
           succeeded(leyden_options_set_matrix_file(*options, arguments->matrix_file)) &&
           succeeded(leyden_options_set_threads(*options, arguments->threads)) &&
           succeeded(leyden_options_set_workers(*options, arguments->workers)) &&
           succeeded(leyden_options_set_solver_rank(*options, arguments->solver_rank)) &&
           (arguments->reciprocal_rank < 0 ||
            succeeded(leyden_options_set_reciprocal_rank(*options, arguments->reciprocal_rank))) &&
           succeeded(leyden_options_set_sharing(*options, arguments->sharing)) &&
           succeeded(leyden_options_set_balancing(*options, arguments->balance)) &&
           succeeded(leyden_options_set_timeout(*options,
                                                arguments->has_timeout ? arguments->timeout : 0)) &&
           succeeded(leyden_options_set_watch(*options, job_watch())) &&
           succeeded(leyden_options_set_padding(*options, arguments->padding)) &&
           succeeded(leyden_options_set_warning_handler(*options, show_warning, NULL)) &&
           succeeded(leyden_options_set_progress_handler(*options, show_progress, NULL));
}
