/* leyden bench: the time of one evaluation, as a host would see it. */
#include "cli/bench/playlist.h"
#include "cli/bench/projection.h"
#include "cli/bench/thermal_motion.h"
#include "cli/bench/throughput.h"
#include "cli/job.h"
#include "cli/output/progress.h"
#include "cli/output/report.h"
#include "cli/verbs.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum {
    THERMAL_FRAMES = 200, /* 0.4 ps, in which the neighbour list goes stale many times */
    WARM_UP_FRAMES = 11,
    SETTLING_FRAMES = 61,
    SETTLING_LIST_BUILDS = 8, /* slices move only when a list is built, and at first at each */
    MAX_SETTLING_EVALUATIONS = 240,
    MAX_STAGE_EVALUATIONS = 200
};

static const struct {
    const char *key;
    leyden_statistic statistic;
} counters[] = {{"sorts", LEYDEN_STATISTIC_SORTS},
                {"list_builds", LEYDEN_STATISTIC_LIST_BUILDS},
                {"matrix_builds", LEYDEN_STATISTIC_MATRIX_BUILDS},
                {"repeats", LEYDEN_STATISTIC_REPEATS},
                {"iterations", LEYDEN_STATISTIC_ITERATIONS}};
enum { NUM_COUNTERS = sizeof counters / sizeof *counters };

typedef struct {
    host_program host;
    thermal_motion *motion; /* NULL with a trajectory */
    frame_playlist playlist;

    double setup_seconds;
    double ms_per_evaluation;
    int64_t evaluations; /* in the timed stretch, like the counts */
    int64_t counts[NUM_COUNTERS];
    int64_t traffic[NUM_TRAFFIC_COUNTS]; /* this rank's */
    observables observed;                /* on the last frame */
    double *stage_ms; /* for one evaluation, on the rank that is slowest at the stage */
    rank_stages workers;
    throughput rates;
    projection projected;
} benchmark;

/* Collective. The time when all ranks have arrived, by rank 0's clock. */
static double meet_and_read_clock(void)
{
    job_barrier();
    double now = MPI_Wtime();
    job_broadcast(&now, 1, MPI_DOUBLE, 0);
    return now;
}

static bool play(benchmark *bench, int num_frames, int64_t first_step, int64_t count,
                 const char *task)
{
    return playlist_play(&bench->host, &bench->playlist, num_frames, first_step, count, task);
}

static bool start_motion(benchmark *bench)
{
    const host_program *host = &bench->host;
    if (host->inputs.trajectory)
        return true;
    bench->motion = thermal_motion_create(host->inputs.model, host->ids, host->num_local_atoms);
    return all_ranks(bench->motion != NULL);
}

/* With a trajectory, the frame is the one that was read last. */
static bool add_frame(benchmark *bench, int frame)
{
    if (bench->motion)
        thermal_motion_positions(bench->motion, frame, bench->host.positions);
    else
        host_positions(&bench->host);
    return playlist_add(&bench->host, &bench->playlist);
}

static bool describe_arrays(benchmark *bench)
{
    leyden_context *context = bench->host.context;
    frame_playlist *playlist = &bench->playlist;
    return playlist_init(&bench->host, playlist) && add_frame(bench, 0) &&
           succeeded(leyden_describe_array(context, LEYDEN_ARRAY_POSITIONS, LEYDEN_DOUBLE,
                                           playlist->memory, 3, 1)) &&
           succeeded(leyden_describe_array(context, LEYDEN_ARRAY_FORCES, LEYDEN_DOUBLE,
                                           playlist->memory, 3, 1)) &&
           succeeded(leyden_bind_forces(context, playlist->forces));
}

/* From the parsed model to the first frame's result. */
static bool time_setup(benchmark *bench)
{
    const double start = meet_and_read_clock();
    if (!host_start(&bench->host) || !all_ranks(describe_arrays(bench)) ||
        !play(bench, 1, 0, 1, NULL))
        return false;
    bench->setup_seconds = meet_and_read_clock() - start;
    if (job_rank() == 0) {
        print_heading(&bench->host);
        fflush(bench->host.table);
    }
    return true;
}

static bool load_other_frames(benchmark *bench)
{
    host_program *host = &bench->host;
    for (int frame = 1;; frame++) {
        bool found = frame < THERMAL_FRAMES;
        if (!bench->motion && !inputs_advance(&host->inputs, &found))
            return false;
        show_progress("loading frames", found ? -1 : 1, NULL);
        if (!found)
            return true;
        if (!all_ranks(add_frame(bench, frame)))
            return false;
    }
}

/* Collective. By rank 0, so that all ranks decide alike. */
static int64_t count_list_builds(const benchmark *bench)
{
    int64_t count = statistic_of(&bench->host, LEYDEN_STATISTIC_LIST_BUILDS);
    job_broadcast(&count, 1, MPI_INT64_T, 0);
    return count;
}

/* Lets the slices of several workers find their balance. Stops where frame 0 is the next. */
static bool settle_slices(benchmark *bench)
{
    if (!bench->host.arguments->balance || leyden_context_num_workers(bench->host.context) == 1)
        return true;
    const int all_frames = bench->playlist.num_frames;
    const int frames = all_frames < SETTLING_FRAMES ? all_frames : SETTLING_FRAMES;
    const int steps = 2 * (frames - 1);
    const int64_t wanted = count_list_builds(bench) + SETTLING_LIST_BUILDS;
    for (int done = 0;
         steps > 0 && done < MAX_SETTLING_EVALUATIONS && count_list_builds(bench) < wanted;
         done += steps)
        if (!play(bench, frames, 0, steps, NULL))
            return false;
    return true;
}

/* Plays the first frames out and back for a quarter of the time to be measured, so that clocks and
 * caches settle. Stops where frame 0 is the next, and gives the pace of the fastest round. */
static bool warm_up(benchmark *bench, double *seconds_per_evaluation)
{
    const int all_frames = bench->playlist.num_frames;
    const int frames = all_frames < WARM_UP_FRAMES ? all_frames : WARM_UP_FRAMES;
    const int steps = frames > 1 ? 2 * (frames - 1) : 1;
    double now = meet_and_read_clock();
    const double end = now + bench->host.arguments->seconds / 4;
    do {
        const double start = now;
        if (!play(bench, frames, 0, steps, NULL))
            return false;
        now = meet_and_read_clock();
        *seconds_per_evaluation = fmin(*seconds_per_evaluation, (now - start) / steps);
    } while (now < end);
    return true;
}

/* One pass over all frames, then enough trips back and forth to fill the time. All ranks compute
 * the same number, because they have the same clock readings. */
static int64_t count_evaluations(int num_frames, double seconds, double seconds_per_evaluation)
{
    const double trip = num_frames > 1 ? 2.0 * (num_frames - 1) : 1;
    const double wanted = seconds / fmax(seconds_per_evaluation, 1e-7);
    return num_frames + (int64_t)(trip * ceil(fmax(wanted - num_frames, 0) / trip));
}

static bool time_evaluations(benchmark *bench)
{
    host_program *host = &bench->host;
    const int num_frames = bench->playlist.num_frames;
    double estimate = INFINITY;
    if (!settle_slices(bench) || !warm_up(bench, &estimate))
        return false;
    bench->evaluations = count_evaluations(num_frames, host->arguments->seconds, estimate);

    for (int i = 0; i < NUM_COUNTERS; i++)
        bench->counts[i] = -statistic_of(host, counters[i].statistic);
    for (int i = 0; i < NUM_TRAFFIC_COUNTS; i++)
        bench->traffic[i] = -statistic_of(host, traffic_counts[i].statistic);
    const double start = meet_and_read_clock();
    if (!play(bench, num_frames, 0, bench->evaluations, "timing"))
        return false;
    bench->ms_per_evaluation = 1e3 * (meet_and_read_clock() - start) / (double)bench->evaluations;
    for (int i = 0; i < NUM_COUNTERS; i++)
        bench->counts[i] += statistic_of(host, counters[i].statistic);
    for (int i = 0; i < NUM_TRAFFIC_COUNTS; i++)
        bench->traffic[i] += statistic_of(host, traffic_counts[i].statistic);

    return all_ranks(playlist_read_forces(&bench->playlist, host->forces) &&
                     observables_take(host, &bench->observed)) &&
           host_gather(host);
}

/* Collective. Gives all ranks each worker's times and traffic, and the longest of each stage. */
static void gather_stages(benchmark *bench, const rank_stages *own)
{
    for (int stage = 0; stage < own->num_stages; stage++)
        bench->stage_ms[stage] = own->ms[stage];
    job_reduce(bench->stage_ms, own->num_stages, MPI_DOUBLE, MPI_MAX);
    const int is_worker = leyden_context_device(bench->host.context) != NULL;
    int worker = 0;
    MPI_Scan(&is_worker, &worker, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    rank_stages *all = &bench->workers;
    for (int i = 0; is_worker && i < own->num_stages; i++)
        stages_of_rank(all, worker - 1)[i] = own->ms[i];
    job_reduce(all->ms, all->num_ranks * all->num_stages, MPI_DOUBLE, MPI_SUM);
    for (int i = 0; is_worker && i < NUM_TRAFFIC_COUNTS; i++)
        traffic_of_ranks(all, i)[worker - 1] =
            (double)bench->traffic[i] / (double)bench->evaluations;
    job_reduce(traffic_of_ranks(all, 0), NUM_TRAFFIC_COUNTS * all->num_ranks, MPI_DOUBLE, MPI_SUM);
    all->has_traffic = true;
}

/* Stage timing keeps stages from overlapping, so it gets a pass of its own, back from the end. */
static bool time_stages(benchmark *bench)
{
    leyden_context *context = bench->host.context;
    const int num_frames = bench->playlist.num_frames;
    const int count = num_frames < MAX_STAGE_EVALUATIONS ? num_frames : MAX_STAGE_EVALUATIONS;
    rank_stages own = {0};
    if (rank_stages_allocate(1, &own) &&
        rank_stages_allocate(leyden_context_num_workers(context), &bench->workers))
        bench->stage_ms = allocate_array((size_t)own.num_stages, sizeof *bench->stage_ms);
    const bool ok = all_ranks(bench->stage_ms && succeeded(leyden_set_stage_timing(context, 1))) &&
                    play(bench, num_frames, num_frames, count, "timing stages") &&
                    all_ranks(rank_stages_take(context, count, 0, &own));
    if (ok)
        gather_stages(bench, &own);
    free(own.ms);
    return ok && throughput_measure(&bench->host, bench->stage_ms, &bench->rates);
}

static void print_balance(const benchmark *bench)
{
    const host_program *host = &bench->host;
    rank_stages_print(&bench->workers, "ms on rank", host->table);
    fprintf(host->table,
            "%-24s%.1f%%, the busiest rank's work over the mean\n%-24s%s\n%-24s%" PRId64 "\n",
            "imbalance", 100 * imbalance_of(&bench->workers), "shared",
            sharing_name((int)statistic_of(host, LEYDEN_STATISTIC_SHARING)), "rebalancings",
            statistic_of(host, LEYDEN_STATISTIC_REBALANCINGS));
}

static void print_times(const benchmark *bench)
{
    const host_program *host = &bench->host;
    FILE *table = host->table;
    fprintf(table, "frames     %d of %s\n", bench->playlist.num_frames,
            bench->motion                           ? "seeded thermal motion"
            : host->arguments->num_trajectories > 1 ? "several trajectories"
                                                    : host->arguments->trajectories[0]);
    fprintf(table, "timed      %" PRId64 " evaluations", bench->evaluations);
    for (int i = 0; i < NUM_COUNTERS; i++)
        fprintf(table, ", %" PRId64 " %s", bench->counts[i], counters[i].key);

    double total = 0;
    for (int i = 0; i < bench->workers.num_stages; i++)
        total += bench->stage_ms[i];
    fprintf(table, "\n\n%-24s%20s%10s\n", "stage, without overlap", "ms", "share");
    for (int i = 0; i < bench->workers.num_stages; i++)
        if (bench->stage_ms[i] > 0)
            fprintf(table, "%-24s%20.4f%9.1f%%\n", leyden_stage_name(i), bench->stage_ms[i],
                    100 * bench->stage_ms[i] / total);
    if (bench->workers.num_ranks > 1)
        print_balance(bench);
    throughput_print(&bench->rates, table);
    fprintf(table, "\n%-24s%20.4f ms\n%-24s%20.4f s\n", "one evaluation", bench->ms_per_evaluation,
            "set-up", bench->setup_seconds);
    if (bench->projected.num_runs > 0)
        projection_print(&bench->projected, table);
}

static bool report_times(const benchmark *bench)
{
    const host_program *host = &bench->host;
    print_times(bench);
    if (!finish_table(host->table))
        return false;
    if (!host->arguments->output)
        return true;

    json_report report;
    json_writer *json = &report.json;
    if (!report_begin(host, &report))
        return false;
    json_put_number(json, "ms_per_evaluation", bench->ms_per_evaluation);
    json_put_number(json, "setup_seconds", bench->setup_seconds);
    json_put_string(json, "motion", bench->motion ? "thermal" : "trajectory");
    json_put_integer(json, "num_frames", bench->playlist.num_frames);
    json_put_integer(json, "evaluations", bench->evaluations);
    for (int i = 0; i < NUM_COUNTERS; i++)
        json_put_integer(json, counters[i].key, bench->counts[i]);
    json_open(json, "stage_ms", '{');
    for (int i = 0; i < bench->workers.num_stages; i++)
        json_put_number(json, leyden_stage_name(i), bench->stage_ms[i]);
    json_close(json, '}');
    rank_stages_write(&bench->workers, "rank_stage_ms", json);
    for (int i = 0; i < NUM_TRAFFIC_COUNTS; i++)
        json_put_numbers(json, traffic_counts[i].key, bench->workers.num_ranks,
                         traffic_of_ranks(&bench->workers, i));
    json_put_number(json, "imbalance", imbalance_of(&bench->workers));
    json_put_string(json, "sharing",
                    sharing_name((int)statistic_of(host, LEYDEN_STATISTIC_SHARING)));
    json_put_integer(json, "rebalancings", statistic_of(host, LEYDEN_STATISTIC_REBALANCINGS));
    const int *copies = host->arguments->copies;
    json_put_numbers(json, "replicate", 3, (double[]){copies[0], copies[1], copies[2]});
    throughput_write(&bench->rates, json);
    if (bench->projected.num_runs > 0)
        projection_write(&bench->projected, json);
    return report_end(host, &bench->observed, &report);
}

bool run_bench(const command_line *arguments)
{
    const bool projects = arguments->num_projected_counts > 0;
    if (projects && job_size() > 1)
        return FAILURE(
            "--project plays all ranks on one, and this job has %d: start it on one rank",
            job_size());
    benchmark bench = {0};
    const bool ok =
        host_open(arguments, &bench.host) && start_motion(&bench) && time_setup(&bench) &&
        load_other_frames(&bench) && time_evaluations(&bench) && time_stages(&bench) &&
        (!projects ||
         project(&bench.host, &bench.playlist, bench.ms_per_evaluation, &bench.projected)) &&
        (job_rank() != 0 || report_times(&bench));
    projection_free(&bench.projected);
    free(bench.workers.ms);
    free(bench.stage_ms);
    observables_free(&bench.observed);

    playlist_free(&bench.playlist);
    thermal_motion_destroy(bench.motion);
    host_close(&bench.host);
    return ok;
}
