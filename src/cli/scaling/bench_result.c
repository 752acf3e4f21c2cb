/* Takes a sweep's runs from the JSON that bench writes, or that any earlier release wrote. */
#include "cli/job.h"
#include "cli/scaling/json_parser.h"
#include "cli/scaling/sweep.h"

#include <limits.h>
#include <math.h>
#include <string.h>

static const double SHORTEST_MS = 1e-9, LONGEST_MS = 1e12;

/* An object of a file. */
typedef struct {
    const char *file;
    json_span span;
} result_part;

static bool has(result_part part, const char *key)
{
    return json_find(part.span, key).start != NULL;
}

static bool read_real(result_part part, const char *key, double least, double most, double *value)
{
    return (json_to_number(json_find(part.span, key), value) && *value >= least &&
            *value <= most) ||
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

static bool read_text(result_part part, const char *key, char *text, size_t capacity)
{
    return (json_to_text(json_find(part.span, key), text, capacity) && *text) ||
           FAILURE("%s: \"%s\" must be a text of 1 to %zu bytes", part.file, key, capacity - 1);
}

/* A stage that the release did not have yet stays at 0. */
static bool read_stages(result_part part, int rank, rank_stages *times)
{
    if (!part.span.start || *part.span.start != '{')
        return FAILURE("%s: the times by stage are missing or no object", part.file);
    for (int stage = 0; stage < times->num_stages; stage++) {
        const char *name = leyden_stage_name(stage);
        if (has(part, name) &&
            !read_real(part, name, 0, LONGEST_MS, &stages_of_rank(times, rank)[stage]))
            return false;
    }
    return true;
}

static bool read_rank_stages(result_part part, const char *key, sweep_run *run)
{
    const json_span ranks = json_find(part.span, key);
    size_t count = 0;
    for (json_span rank = json_next(ranks, (json_span){0}); rank.start;
         rank = json_next(ranks, rank))
        count++;
    if (count != (size_t)run->workers)
        return FAILURE("%s: \"%s\" must have an entry for each of %d workers", part.file, key,
                       run->workers);
    bool ok = rank_stages_allocate(run->workers, &run->stages);
    result_part rank = {.file = part.file};
    for (int i = 0; ok && i < run->workers; i++) {
        rank.span = json_next(ranks, rank.span);
        ok = read_stages(rank, i, &run->stages);
    }
    return ok;
}

/* What all runs of a file have in common. */
static bool read_heading(result_part root, sweep_run *run)
{
    double version = 0;
    char system[PATH_MAX];
    if (!has(root, "leyden_version") || !has(root, "ms_per_evaluation"))
        return FAILURE("%s is not a result of leyden bench --output", root.file);
    if (!json_to_number(json_find(root.span, "format_version"), &version) || version != 1)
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
    if (!read_count(root, "ranks", INT_MAX, &run->ranks) ||
        !read_count(root, has(root, "workers") ? "workers" : "ranks", MAX_SWEEP_RANKS,
                    &run->workers) ||
        !read_real(root, "ms_per_evaluation", SHORTEST_MS, LONGEST_MS, &run->ms))
        return false;
    if (has(root, "rank_stage_ms"))
        return read_text(root, "sharing", run->sharing, sizeof run->sharing) &&
               read_rank_stages(root, "rank_stage_ms", run);
    return rank_stages_allocate(1, &run->stages) &&
           read_stages((result_part){root.file, json_find(root.span, "stage_ms")}, 0, &run->stages);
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
    const json_span links = json_find(part.span, "projection_links");
    result_part link = {part.file, json_next(links, (json_span){0})};
    if (!link.span.start)
        return FAILURE("%s: a projection has no \"projection_links\"", part.file);
    for (; link.span.start; link.span = json_next(links, link.span)) {
        sweep_run *run = add_run(heading, sweep);
        if (!run || !read_projected(part, link, run))
            return false;
    }
    return true;
}

bool add_bench_result(const char *file, const char *text, size_t size, scaling_sweep *sweep)
{
    result_part root = {.file = file};
    sweep_run heading = {.file = file};
    if (!json_parse(file, text, size, &root.span) || !read_heading(root, &heading))
        return false;
    const json_span projections = json_find(root.span, "projections");
    if (projections.start && !json_is_array(projections))
        return FAILURE("%s: \"projections\" must be an array", file);
    sweep_run *measured = add_run(&heading, sweep);
    if (!measured || !read_measured(root, measured))
        return false;
    measured->is_byproduct = projections.start != NULL;
    for (json_span one = json_next(projections, (json_span){0}); one.start;
         one = json_next(projections, one))
        if (!add_projection((result_part){file, one}, &heading, sweep))
            return false;
    return true;
}
