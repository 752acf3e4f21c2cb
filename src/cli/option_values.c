/* Reads the values of options. */
#include "cli/option_values.h"

#include "cli/arguments.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

bool read_range(const char *text, void *target)
{
    double *range = target;
    char *end = NULL;
    range[0] = strtod(text, &end);
    return end != text && *end == ':' && isfinite(range[0]) && read_number(end + 1, &range[1]) &&
           range[0] < range[1];
}

bool read_path(const char *text, void *target)
{
    *(const char **)target = text;
    return *text != '\0';
}

bool read_flag(const char *text, void *target)
{
    *(bool *)target = true;
    return *text == '\0';
}

bool read_positive(const char *text, void *target)
{
    return read_number(text, target) && *(double *)target > 0;
}

bool read_seconds(const char *text, void *target)
{
    double *seconds = target;
    return read_number(text, seconds) && *seconds >= 0 && *seconds <= MAX_SECONDS;
}

bool read_index(const char *text, void *target)
{
    *(int *)target = 0;
    return strcmp(text, "0") == 0 || read_counts(text, 1, target);
}

bool read_bins(const char *text, void *target)
{
    int *bins = target;
    return read_counts(text, 1, bins) && *bins >= 2 && *bins <= MAX_BINS;
}

bool read_copies(const char *text, void *target)
{
    return read_counts(text, 3, target);
}

bool read_memory(const char *text, void *target)
{
    static const char *const memories[] = {"host", "device", "pinned", NULL}; /* as leyden_memory */
    return read_word(text, memories, target);
}

bool read_trajectory(const char *text, void *target)
{
    command_line *arguments = target;
    arguments->trajectories[arguments->num_trajectories++] = text;
    return *text != '\0';
}

bool read_setting(const char *text, void *target)
{
    command_line *arguments = target;
    parameter_setting *setting = &arguments->settings[arguments->num_settings++];
    const size_t length = strcspn(text, "=");
    *setting = (parameter_setting){.name = text, .name_length = (int)length};
    return length > 0 && text[length] == '=' && read_number(text + length + 1, &setting->value);
}

bool read_boundary(const char *text, void *target)
{
    /* In the order of leyden_boundary. */
    static const char *const boundaries[] = {"periodic", "slab", "finite-field", NULL};
    command_line *arguments = target;
    arguments->has_boundary = true;
    return read_word(text, boundaries, (int *)&arguments->boundary);
}

bool read_prefix(const char *text, void *target)
{
    static const char *const of_analyze[] = {"-profile.csv", "-summary.csv", ".svg"};
    static const char *const of_scaling[] = {".csv", "-stages.csv", ".svg"};
    command_line *arguments = target;
    const char *const *endings = arguments->verb == VERB_SCALING ? of_scaling : of_analyze;
    for (int i = 0; i < NUM_PREFIXED_FILES; i++)
        if (snprintf(arguments->prefixed_files[i], PATH_MAX, "%s%s", text, endings[i]) >= PATH_MAX)
            return false;
    return *text != '\0';
}

bool read_gpus(const char *text, void *target)
{
    command_line *arguments = target;
    return read_indices(text, MAX_GPUS, arguments->gpus, &arguments->num_gpus);
}

bool read_projected_counts(const char *text, void *target)
{
    command_line *arguments = target;
    int *counts = arguments->projected_counts;
    bool ok = read_indices(text, MAX_PROJECTED_COUNTS, counts, &arguments->num_projected_counts);
    for (int i = 0; ok && i < arguments->num_projected_counts; i++)
        ok = counts[i] > (i > 0 ? counts[i - 1] : 0) && counts[i] <= MAX_PROJECTED_RANKS;
    return ok;
}
