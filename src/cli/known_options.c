/* The program's verbs and options, and their help. The options that say how a model is computed
 * come from the library's table. */
#include "cli/known_options.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ---- Values. Each reader is the `read` of a program_option. ---- */

enum { MAX_BINS = 10000, MAX_SECONDS = 86400 };

/* The words end with NULL. */
static bool read_word(const char *text, const char *const *words, int *index)
{
    for (*index = 0; words[*index]; ++*index)
        if (strcmp(text, words[*index]) == 0)
            return true;
    return false;
}

static bool read_number(const char *text, double *number)
{
    char *end = NULL;
    *number = strtod(text, &end);
    return end != text && *end == '\0' && isfinite(*number);
}

/* Reads positive counts with an x between them. */
static bool read_counts(const char *text, int how_many, int *counts)
{
    for (int i = 0; i < how_many; i++) {
        char *end = NULL;
        const long long count = strtoll(text, &end, 10);
        if (!isdigit((unsigned char)*text) || count < 1 || count > INT_MAX ||
            *end != (i + 1 < how_many ? 'x' : '\0'))
            return false;
        counts[i] = (int)count;
        text = end + 1;
    }
    return true;
}

/* Reads numbers from 0 with commas between them. */
static bool read_indices(const char *text, int capacity, int *indices, int *num_indices)
{
    for (*num_indices = 0; *num_indices < capacity;) {
        char *end = NULL;
        const long long index = strtoll(text, &end, 10);
        if (!isdigit((unsigned char)*text) || index > INT_MAX)
            return false;
        indices[(*num_indices)++] = (int)index;
        if (*end != ',')
            return *end == '\0';
        text = end + 1;
    }
    return false;
}

static bool read_range(const char *text, void *target)
{
    double *range = target;
    char *end = NULL;
    range[0] = strtod(text, &end);
    return end != text && *end == ':' && isfinite(range[0]) && read_number(end + 1, &range[1]) &&
           range[0] < range[1];
}

static bool read_path(const char *text, void *target)
{
    *(const char **)target = text;
    return *text != '\0';
}

static bool read_flag(const char *text, void *target)
{
    *(bool *)target = true;
    return *text == '\0';
}

static bool read_positive(const char *text, void *target)
{
    return read_number(text, target) && *(double *)target > 0;
}

static bool read_seconds(const char *text, void *target)
{
    double *seconds = target;
    return read_number(text, seconds) && *seconds >= 0 && *seconds <= MAX_SECONDS;
}

static bool read_index(const char *text, void *target)
{
    *(int *)target = 0;
    return strcmp(text, "0") == 0 || read_counts(text, 1, target);
}

static bool read_bins(const char *text, void *target)
{
    int *bins = target;
    return read_counts(text, 1, bins) && *bins >= 2 && *bins <= MAX_BINS;
}

static bool read_copies(const char *text, void *target)
{
    return read_counts(text, 3, target);
}

static bool read_memory(const char *text, void *target)
{
    static const char *const memories[] = {"host", "device", "pinned", NULL}; /* as leyden_memory */
    return read_word(text, memories, target);
}

/* The target of the rest is the whole command_line. The first two need room for one more entry. */

static bool read_trajectory(const char *text, void *target)
{
    command_line *arguments = target;
    arguments->trajectories[arguments->num_trajectories++] = text;
    return *text != '\0';
}

static bool read_setting(const char *text, void *target)
{
    command_line *arguments = target;
    parameter_setting *setting = &arguments->settings[arguments->num_settings++];
    const size_t length = strcspn(text, "=");
    *setting = (parameter_setting){.name = text, .name_length = (int)length};
    return length > 0 && text[length] == '=' && read_number(text + length + 1, &setting->value);
}

static bool read_boundary(const char *text, void *target)
{
    /* In the order of leyden_boundary. */
    static const char *const boundaries[] = {"periodic", "slab", "finite-field", NULL};
    command_line *arguments = target;
    arguments->has_boundary = true;
    return read_word(text, boundaries, (int *)&arguments->boundary);
}

bool read_prefix(const char *text, void *target)
{
    static const char *const of_analyze[] = {
        "-profile.csv", "-summary.csv",         ".svg",
        "-density.csv", "-electrode-atoms.csv", "-charge-map.svg"};
    static const char *const of_scaling[] = {".csv", "-stages.csv", ".svg"};
    static const char *const of_curve[] = {"-charges.csv", "-capacitance.csv", ".svg"};
    static const char *const of_charging[] = {"-charge.csv", "-fit.csv", ".svg"};
    static const char *const of_admittance[] = {"-spectrum.csv", "-circuit.csv", ".svg"};
    command_line *arguments = target;
    const char *const *endings = arguments->verb == VERB_SCALING      ? of_scaling
                                 : arguments->verb == VERB_CURVE      ? of_curve
                                 : arguments->verb == VERB_CHARGING   ? of_charging
                                 : arguments->verb == VERB_ADMITTANCE ? of_admittance
                                                                      : of_analyze;
    const int count = ((int)arguments->verb & OF_RESULTS) ? NUM_RESULT_FILES : NUM_PREFIXED_FILES;
    for (int i = 0; i < count; i++)
        if (snprintf(arguments->prefixed_files[i], PATH_MAX, "%s%s", text, endings[i]) >= PATH_MAX)
            return false;
    return *text != '\0';
}

static bool read_gpus(const char *text, void *target)
{
    command_line *arguments = target;
    return read_indices(text, MAX_GPUS, arguments->gpus, &arguments->num_gpus);
}

static bool read_projected_counts(const char *text, void *target)
{
    command_line *arguments = target;
    int *counts = arguments->projected_counts;
    bool ok = read_indices(text, MAX_PROJECTED_COUNTS, counts, &arguments->num_projected_counts);
    for (int i = 0; ok && i < arguments->num_projected_counts; i++)
        ok = counts[i] > (i > 0 ? counts[i - 1] : 0) && counts[i] <= MAX_PROJECTED_RANKS;
    return ok;
}

/* ---- Verbs and options ---- */

enum {
    BY_FRAME = VERB_EVAL | VERB_ANALYZE,
    WITH_FRAMES = BY_FRAME | VERB_BENCH,
    WITH_SYSTEM = WITH_FRAMES | VERB_SERVE,
    WITH_DEVICE = WITH_SYSTEM | VERB_INFO
};

static const struct {
    program_verb verb;
    const char *name, *purpose, *usage;
} verbs[] = {
    {VERB_EVAL, "eval", "energy, forces and charges",
     "[mpirun -np N] leyden eval SYSTEM [options]"},
    {VERB_ANALYZE, "analyze", "profiles and capacitance",
     "[mpirun -np N] leyden analyze SYSTEM --trajectory FILE [options]"},
    {VERB_CURVE, "curve", "charge and capacitance against voltage",
     "leyden curve SUMMARY... [options]"},
    {VERB_CHARGING, "charging", "the charging time after a voltage step",
     "leyden charging SERIES --interval PS [options]"},
    {VERB_ADMITTANCE, "admittance", "a spectrum from the charge's fluctuations",
     "leyden admittance SERIES --interval PS --temperature K [options]"},
    {VERB_BENCH, "bench", "the time of one evaluation",
     "[mpirun -np N] leyden bench SYSTEM [options]"},
    {VERB_SCALING, "scaling", "tables and a plot of bench results",
     "leyden scaling FILE... [options]"},
    {VERB_SERVE, "serve", "workers for a host program, or forces for i-PI or ASE",
     "mpirun -np M HOST : -np N leyden serve [options]\n"
     "       [mpirun -np N] leyden serve SYSTEM --ipi ADDRESS [options]\n\n"
     "Without --ipi it takes only --backend, --gpu with one number, --threads and --timeout.\n"
     "--timeout also limits the wait for the host or the server to appear; default: 60 s."},
    {VERB_INFO, "info", "versions, ranks and devices", "[mpirun -np N] leyden info [options]"}};

enum { NUM_VERBS = sizeof verbs / sizeof *verbs };

#define INTO(member) offsetof(command_line, member)

/* The offset for a reader that fills several members, and so takes the whole command_line. */
enum { WHOLE = 0 };

static const program_option own_options[] = {
    {"--state", "FILE", WITH_SYSTEM, "a file", "OpenMM State with the positions and the box",
     read_path, INTO(state)},
    {"--trajectory", "FILE", WITH_FRAMES, "a file",
     "DCD, XTC, LAMMPS dump or XYZ; several are read in turn", read_trajectory, WHOLE},
    {"--output", "FILE", VERB_EVAL | VERB_BENCH, "a file",
     "write the results as JSON; - for standard output", read_path, INTO(output)},
    {"--set", "NAME=VALUE", WITH_SYSTEM, "a name and a number, like k=500",
     "a global parameter of the expressions; repeatable", read_setting, WHOLE},
    {"--boundary", "KIND", WITH_SYSTEM, "periodic, slab or finite-field",
     "periodic, slab or finite-field; default: the system's", read_boundary, WHOLE},
    {"--tolerance", "T", WITH_SYSTEM, "a positive number, like 1e-5",
     "Ewald error tolerance; default: the system's", read_positive, INTO(tolerance)},
    {"--replicate", "AxBxC", WITH_SYSTEM, "three positive counts, like 2x2x1",
     "tile the system and its frames", read_copies, INTO(copies)},
    {"--progress", "", WITH_SYSTEM, "no value", "show progress off a terminal, as under mpirun",
     read_flag, INTO(progress)},
    {"--skip", "N", BY_FRAME | OF_A_SERIES, "a number of frames", "leave out the first N frames",
     read_index, INTO(skip)},
    {"--csv", "FILE", BY_FRAME, "a file", "write the electrodes' Q and V by frame", read_path,
     INTO(csv)},
    {"--xyz", "FILE", BY_FRAME, "a file", "write atoms' charges as extended XYZ", read_path,
     INTO(xyz)},
    {"--series", "FILE", BY_FRAME, "a file", "recorded Q and V, in --csv's format", read_path,
     INTO(series)},
    {"--timestep", "PS", VERB_EVAL, "a positive time in ps",
     "advance the thermopotentiostat by this after each frame", read_positive, INTO(timestep)},
    {"--checkpoint", "FILE", VERB_EVAL, "a file", "write a checkpoint after the last frame",
     read_path, INTO(checkpoint)},
    {"--restart", "FILE", VERB_EVAL, "a file", "continue from a checkpoint", read_path,
     INTO(restart)},
    {"--virial", "", VERB_EVAL, "no value", "also give the virial tensor", read_flag, INTO(virial)},
    {"--by-atom", "", VERB_EVAL, "no value",
     "also write each atom's energy, and with --virial its virial", read_flag, INTO(by_atom)},
    {"--prefix", "PATH", VERB_ANALYZE | OF_RESULTS, "the start of a file name",
     "start of the names of the files written", read_prefix, WHOLE},
    {"--interval", "PS", OF_A_SERIES, "a positive time in ps", "the time between the series' rows",
     read_positive, INTO(interval)},
    {"--temperature", "K", VERB_ANALYZE | VERB_ADMITTANCE, "a positive temperature in K",
     "for the differential capacitance", read_positive, INTO(temperature)},
    {"--bins", "N", VERB_ANALYZE, "a count from 2 to 10000", "along z; default: one every 0.02 nm",
     read_bins, INTO(bins)},
    {"--bulk", "LOW:HIGH", VERB_ANALYZE, "a range of z in nm, like 1.5:2.5",
     "z in nm; default: the liquid's middle third", read_range, INTO(bulk)},
    {"--seconds", "S", VERB_BENCH, "a time from 0 to 86400",
     "how long to time; default: 1; 0 for one pass", read_seconds, INTO(seconds)},
    {"--memory", "KIND", VERB_BENCH, "device, pinned or host",
     "device (the default), pinned or host arrays", read_memory, INTO(memory)},
    {"--project", "N,N,...", VERB_BENCH,
     "up to 16 ascending counts of ranks up to 1024, like 2,4,8",
     "project the time on these numbers of ranks", read_projected_counts, WHOLE},
    {"--link", "LINK", VERB_BENCH,
     "nvlink, infiniband, shared-memory or LATENCY_US:GB_PER_S, like 5:100",
     "nvlink, infiniband, shared-memory or US:GB/S", read_link, INTO(link)},
    {"--ipi", "ADDRESS", VERB_SERVE, "unix:NAME or HOST:PORT",
     "be a client of i-PI or ASE, for SYSTEM", read_path, INTO(ipi)}};

enum { NUM_OWN_OPTIONS = sizeof own_options / sizeof *own_options };

/* An option of the library belongs to each verb that takes a SYSTEM. These differ in their verbs,
 * or in their values. */
static const program_option adjustments[] = {
    {"--backend", .verbs = WITH_DEVICE},
    {"--threads", .verbs = WITH_DEVICE},
    {"--workers", .verbs = VERB_EVAL | VERB_BENCH},
    {"--gpu", "N,N,...", WITH_DEVICE, "up to 64 numbers of GPUs from 0, like 0 or 2,3",
     "GPUs that a node's ranks take in turn; default: all", read_gpus, WHOLE},
    {"--cg-tolerance", "VOLTS", WITH_SYSTEM, "a positive number of volts, like 1e-5", NULL,
     read_positive, INTO(cg_tolerance)}};

static program_option library_option(int index)
{
    program_option option = {.placeholder = leyden_option_text(index, LEYDEN_OPTION_PLACEHOLDER),
                             .verbs = WITH_SYSTEM,
                             .takes = leyden_option_text(index, LEYDEN_OPTION_VALUES)};
    snprintf(option.name, sizeof option.name, "--%s",
             leyden_option_text(index, LEYDEN_OPTION_KEYWORD));
    for (char *underscore = option.name; (underscore = strchr(underscore, '_'));)
        *underscore = '-';
    for (size_t i = 0; i < sizeof adjustments / sizeof *adjustments; i++) {
        if (strcmp(option.name, adjustments[i].name) != 0)
            continue;
        if (adjustments[i].read)
            option = adjustments[i];
        option.verbs = adjustments[i].verbs;
    }
    if (!option.help)
        option.help = leyden_option_text(index, LEYDEN_OPTION_HELP);
    if (!option.read)
        option.offset = INTO(library_values) + (size_t)index * sizeof(const char *);
    return option;
}

int list_options(program_option options[MAX_OPTIONS])
{
    memcpy(options, own_options, sizeof own_options);
    int count = NUM_OWN_OPTIONS;
    for (int i = 0; count < MAX_OPTIONS && leyden_option_text(i, LEYDEN_OPTION_NAME); i++)
        options[count++] = library_option(i);
    return count;
}

program_verb verb_named(const char *word)
{
    for (int i = 0; i < NUM_VERBS; i++)
        if (strcmp(word, verbs[i].name) == 0)
            return verbs[i].verb;
    return NO_VERB;
}

static void print_verbs(void)
{
    puts("Nonbonded forces and constant-potential electrode charges.\n\n"
         "usage: [mpirun -np N] leyden VERB [arguments]\n"
         "       leyden VERB --help\n"
         "       leyden --help | --version\n\n"
         "verbs:");
    for (int i = 0; i < NUM_VERBS; i++)
        printf("  %-12s%s\n", verbs[i].name, verbs[i].purpose);
}

void print_help(program_verb verb)
{
    if (verb == NO_VERB) {
        print_verbs();
        return;
    }
    for (int i = 0; i < NUM_VERBS; i++)
        if (verbs[i].verb == verb)
            printf("leyden %s: %s\n\nusage: %s\n\n", verbs[i].name, verbs[i].purpose,
                   verbs[i].usage);
    if ((int)verb & WITH_SYSTEM)
        puts("SYSTEM is a YAML run file or an OpenMM System in XML, and may be gzipped.\n");
    puts("options:");
    program_option options[MAX_OPTIONS];
    const int count = list_options(options);
    for (const program_option *option = options; option < options + count; option++)
        if (option->verbs & (int)verb)
            printf("  %s %-*s%s\n", option->name, 26 - (int)strlen(option->name),
                   option->placeholder, option->help);
}
