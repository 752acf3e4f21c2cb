/* Takes a sweep's runs from the JSON that bench writes. */
#include "cli/job.h"
#include "cli/scaling/sweep.h"

#include <ctype.h>
#include <jansson.h>
#include <limits.h>
#include <math.h>
#include <string.h>

static const double SHORTEST_MS = 1e-9, LONGEST_MS = 1e12;

/* An object of a file. */
typedef struct {
    const char *file;
    const json_t *object;
} result_part;

static const json_t *member(result_part part, const char *key)
{
    return json_object_get(part.object, key);
}

static bool read_real(result_part part, const char *key, double least, double most, double *value)
{
    *value = json_number_value(member(part, key));
    return (json_is_number(member(part, key)) && *value >= least && *value <= most) ||
           FAILURE("%s: \"%s\" must be a number from %g to %g", part.file, key, least, most);
}

static bool read_count(result_part part, const char *key, int most, int *count)
{
    double value = 0;
    if (!read_real(part, key, 1, most, &value) || value != floor(value))
        return FAILURE("%s: \"%s\" must be a count from 1 to %d", part.file, key, most);
    *count = (int)value;
    return true;
}

/* Control characters become question marks, since the text is printed on a terminal. */
static bool read_text(result_part part, const char *key, char *text, size_t capacity)
{
    const char *value = json_string_value(member(part, key));
    if (!value || !*value || strlen(value) >= capacity)
        return FAILURE("%s: \"%s\" must be a text of 1 to %zu bytes", part.file, key, capacity - 1);
    for (; *value; value++)
        *text++ = iscntrl((unsigned char)*value) ? '?' : *value;
    *text = '\0';
    return true;
}

/* A stage that the file does not name stays at 0. */
static bool read_stages(result_part part, int rank, rank_stages *times)
{
    if (!json_is_object(part.object))
        return FAILURE("%s: the times by stage are missing or no object", part.file);
    for (int stage = 0; stage < times->num_stages; stage++) {
        const char *name = leyden_stage_name(stage);
        if (member(part, name) &&
            !read_real(part, name, 0, LONGEST_MS, &stages_of_rank(times, rank)[stage]))
            return false;
    }
    return true;
}

static bool read_rank_stages(result_part part, const char *key, sweep_run *run)
{
    const json_t *ranks = member(part, key);
    if (json_array_size(ranks) != (size_t)run->workers)
        return FAILURE("%s: \"%s\" must have an entry for each of %d workers", part.file, key,
                       run->workers);
    bool ok = rank_stages_allocate(run->workers, &run->stages);
    for (int i = 0; ok && i < run->workers; i++)
        ok = read_stages((result_part){part.file, json_array_get(ranks, i)}, i, &run->stages);
    return ok;
}

/* A file from before these were counted has none. */
static bool read_traffic(result_part root, rank_stages *times)
{
    times->has_traffic = member(root, traffic_counts[0].key) != NULL;
    for (int count = 0; times->has_traffic && count < NUM_TRAFFIC_COUNTS; count++) {
        const json_t *values = member(root, traffic_counts[count].key);
        bool ok = json_array_size(values) == (size_t)times->num_ranks;
        for (int rank = 0; ok && rank < times->num_ranks; rank++) {
            const json_t *value = json_array_get(values, rank);
            traffic_of_ranks(times, count)[rank] = json_number_value(value);
            ok = json_is_number(value) && json_number_value(value) >= 0;
        }
        if (!ok)
            return FAILURE("%s: \"%s\" must have a number of 0 or more for each of %d workers",
                           root.file, traffic_counts[count].key, times->num_ranks);
    }
    return true;
}

/* What all runs of a file have in common. */
static bool read_heading(result_part root, sweep_run *run)
{
    char system[PATH_MAX];
    if (!member(root, "leyden_version") || !member(root, "ms_per_evaluation"))
        return FAILURE("%s is not a result of leyden bench --output", root.file);
    if (json_number_value(member(root, "format_version")) != 1)
        return FAILURE("%s is not in format 1, which is the one that leyden %s reads", root.file,
                       leyden_version());
    if (!read_text(root, "system", system, sizeof system))
        return false;
    const char *slash = strrchr(system, '/');
    snprintf(run->system, sizeof run->system, "%.*s", NAME_SIZE - 1, slash ? slash + 1 : system);
    return read_text(root, "backend", run->backend, sizeof run->backend) &&
           read_text(root, "precision", run->precision, sizeof run->precision) &&
           read_text(root, "device", run->device, sizeof run->device) &&
           read_real(root, "cutoff", 0, INFINITY, &run->cutoff) &&
           read_count(root, "atoms", INT_MAX, &run->atoms);
}

/* NULL records a failure. */
static sweep_run *add_run(const sweep_run *heading, scaling_sweep *sweep)
{
    if (sweep->num_runs == MAX_SWEEP_RUNS) {
        record_failure("%s: a sweep may have at most %d runs", heading->file, MAX_SWEEP_RUNS);
        return NULL;
    }
    sweep_run *runs = extend_array(sweep->runs, (size_t)sweep->num_runs, sizeof *runs);
    if (!runs)
        return NULL;
    sweep->runs = runs;
    runs[sweep->num_runs] = *heading;
    return &runs[sweep->num_runs++];
}

static bool read_measured(result_part root, sweep_run *run)
{
    return read_count(root, "ranks", INT_MAX, &run->ranks) &&
           read_count(root, "workers", MAX_SWEEP_RANKS, &run->workers) &&
           read_real(root, "ms_per_evaluation", SHORTEST_MS, LONGEST_MS, &run->ms) &&
           read_text(root, "sharing", run->sharing, sizeof run->sharing) &&
           read_rank_stages(root, "rank_stage_ms", run) && read_traffic(root, &run->stages);
}

static bool read_projected(result_part part, result_part link, sweep_run *run)
{
    if (!read_count(part, "projected_ranks", MAX_PROJECTED_RANKS, &run->workers))
        return false;
    run->ranks = run->workers;
    run->is_byproduct = run->workers == 1;
    return read_text(link, "link", run->link.name, sizeof run->link.name) &&
           read_real(link, "latency_us", 0, INFINITY, &run->link.latency_us) &&
           read_real(link, "gb_per_second", 0, INFINITY, &run->link.gb_per_second) &&
           read_real(link, "projected_ms_per_evaluation", SHORTEST_MS, LONGEST_MS, &run->ms) &&
           read_text(part, "projected_sharing", run->sharing, sizeof run->sharing) &&
           read_rank_stages(part, "projected_rank_stage_ms", run);
}

/* A run for each link. */
static bool add_projection(result_part part, const sweep_run *heading, scaling_sweep *sweep)
{
    const json_t *links = member(part, "projection_links");
    if (json_array_size(links) == 0)
        return FAILURE("%s: a projection has no \"projection_links\"", part.file);
    for (size_t i = 0; i < json_array_size(links); i++) {
        sweep_run *run = add_run(heading, sweep);
        if (!run || !read_projected(part, (result_part){part.file, json_array_get(links, i)}, run))
            return false;
    }
    return true;
}

static bool add_runs(result_part root, scaling_sweep *sweep)
{
    sweep_run heading = {.file = root.file};
    if (!read_heading(root, &heading))
        return false;
    const json_t *projections = member(root, "projections");
    if (projections && !json_is_array(projections))
        return FAILURE("%s: \"projections\" must be an array", root.file);
    sweep_run *measured = add_run(&heading, sweep);
    if (!measured || !read_measured(root, measured))
        return false;
    measured->is_byproduct = projections != NULL;
    for (size_t i = 0; i < json_array_size(projections); i++)
        if (!add_projection((result_part){root.file, json_array_get(projections, i)}, &heading,
                            sweep))
            return false;
    return true;
}

bool add_bench_result(const char *file, const char *text, size_t size, scaling_sweep *sweep)
{
    json_error_t error;
    json_t *root = json_loadb(text, size, JSON_DECODE_INT_AS_REAL, &error);
    if (!root && (size_t)error.position == size)
        return FAILURE("%s:%d: the JSON is cut off", file, error.line);
    if (!root)
        return FAILURE("%s:%d: this is not JSON: %s", file, error.line, error.text);
    const bool ok = add_runs((result_part){file, root}, sweep);
    json_decref(root);
    return ok;
}
