/* bench --project: one rank plays each of several, and the library projects their time. */
#include "cli/bench/projection.h"

#include "cli/bench/company.h"
#include "cli/job.h"
#include "cli/output/progress.h"
#include "cli/output/report.h"

#include <stdlib.h>

/* The slices settle as in a real run's first rounds. The round that counts is as long as the
 * library keeps, and holds several list builds. */
enum { SETTLING_ROUNDS = 6, SETTLING_EVALUATIONS = 4, COUNTED_EVALUATIONS = 64 };

/* Every rank plays the same frames, after a first one that sorts and does not count. */
static bool play_round(host_program *host, const frame_playlist *playlist, int evaluations,
                       const char *task, rank_stages *times)
{
    for (int rank = 0; rank < times->num_ranks; rank++) {
        if (!succeeded(leyden_rehearse(host->context, times->num_ranks, rank)) ||
            !playlist_play(host, playlist, playlist->num_frames, 0, 1 + evaluations, NULL) ||
            !rank_stages_take(host->context, evaluations, rank, times))
            return false;
        if (task)
            show_progress(task, (rank + 1.0) / times->num_ranks, NULL);
    }
    return true;
}

static bool rehearse(host_program *host, const frame_playlist *playlist, int evaluations,
                     rank_stages *times)
{
    char task[64];
    snprintf(task, sizeof task, "projecting %d rank%s", times->num_ranks,
             times->num_ranks == 1 ? "" : "s");
    const int rounds = host->arguments->balance && times->num_ranks > 1 ? SETTLING_ROUNDS : 1;
    for (int round = 0; round < rounds; round++) {
        show_progress(task, -1, NULL);
        if (!play_round(host, playlist, SETTLING_EVALUATIONS, NULL, times))
            return false;
    }
    return play_round(host, playlist, evaluations, task, times);
}

static bool add_run(host_program *host, const frame_playlist *playlist, int num_ranks,
                    projection *result)
{
    projected_run *run = &result->runs[result->num_runs++];
    if (!rank_stages_allocate(num_ranks, &run->stages))
        return false;
    company others;
    company_start(host, playlist, num_ranks, &others);
    const bool has_rehearsed = rehearse(host, playlist, result->evaluations, &run->stages);
    company_end(&others);
    if (!has_rehearsed)
        return false;
    run->companions = others.count;
    run->sharing = (int)statistic_of(host, LEYDEN_STATISTIC_SHARING);
    for (int i = 0; i < result->num_links; i++) {
        const rank_link *link = &result->links[i];
        if (!succeeded(leyden_get_projection(host->context, 1e-6 * link->latency_us,
                                             1e9 * link->gb_per_second, &run->ms[i])))
            return false;
        run->ms[i] *= 1e3;
    }
    return succeeded(leyden_rehearse(host->context, 0, 0));
}

bool project(host_program *host, const frame_playlist *playlist, double measured_ms,
             projection *result)
{
    const command_line *arguments = host->arguments;
    const bool is_brief = arguments->seconds == 0 && playlist->num_frames < COUNTED_EVALUATIONS;
    *result = (projection){.measured_ms = measured_ms,
                           .evaluations = is_brief ? playlist->num_frames : COUNTED_EVALUATIONS,
                           .num_links = 1,
                           .links = {arguments->link}};
    if (!*arguments->link.name)
        result->num_links = links_of_backend(leyden_context_backend(host->context), result->links);
    bool ok = add_run(host, playlist, 1, result);
    for (int i = 0; ok && i < arguments->num_projected_counts; i++)
        ok = arguments->projected_counts[i] == 1 ||
             add_run(host, playlist, arguments->projected_counts[i], result);
    return ok;
}

void projection_free(projection *result)
{
    for (int i = 0; i < result->num_runs; i++)
        free(result->runs[i].stages.ms);
}

static void print_times(const projection *result, int index, FILE *table)
{
    print_link(&result->links[index], table);
    fprintf(table, "%6s%15s%11s%12s%11s  %s\n", "ranks", "projected ms", "speed-up", "efficiency",
            "imbalance", "shared");
    for (const projected_run *run = result->runs + 1; run < result->runs + result->num_runs;
         run++) {
        const double speed_up = result->measured_ms / run->ms[index];
        fprintf(table, "%6d%15.4f%11.2f%11.0f%%%10.0f%%  %s\n", run->stages.num_ranks,
                run->ms[index], speed_up, 100 * speed_up / run->stages.num_ranks,
                100 * imbalance_of(&run->stages), sharing_name(run->sharing));
    }
}

void projection_print(const projection *result, FILE *table)
{
    for (int i = 1; i < result->num_runs; i++) {
        fprintf(table, "\nprojection for %d ranks", result->runs[i].stages.num_ranks);
        if (result->runs[i].companions > 0)
            fprintf(table, ", each timed while %d more worked", result->runs[i].companions);
        rank_stages_print(&result->runs[i].stages, "projected ms on rank", table);
    }
    fprintf(
        table,
        "\nThis is a projection, not a measurement: each rank's share was timed in turn, for %d\n"
        "evaluations, and the collectives come from a model. For one rank, the projected time is\n"
        "%.4f ms, %+.1f%% from the measured %.4f ms, on which the speed-ups are based.\n",
        result->evaluations, result->runs[0].ms[0],
        100 * (result->runs[0].ms[0] / result->measured_ms - 1), result->measured_ms);
    for (int i = 0; i < result->num_links && result->num_runs > 1; i++)
        print_times(result, i, table);
}

static void write_run(const projection *result, const projected_run *run, json_writer *json)
{
    json_open(json, NULL, '{');
    json_put_integer(json, "projected_ranks", run->stages.num_ranks);
    json_put_integer(json, "projection_evaluations", result->evaluations);
    json_put_integer(json, "projection_companions", run->companions);
    json_put_string(json, "projected_sharing", sharing_name(run->sharing));
    json_open(json, "projection_links", '[');
    for (int i = 0; i < result->num_links; i++) {
        const double speed_up = result->measured_ms / run->ms[i];
        json_open(json, NULL, '{');
        json_put_string(json, "link", result->links[i].name);
        json_put_number(json, "latency_us", result->links[i].latency_us);
        json_put_number(json, "gb_per_second", result->links[i].gb_per_second);
        json_put_number(json, "projected_ms_per_evaluation", run->ms[i]);
        json_put_number(json, "projected_speed_up", speed_up);
        json_put_number(json, "projected_efficiency", speed_up / run->stages.num_ranks);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_put_number(json, "projected_imbalance", imbalance_of(&run->stages));
    rank_stages_write(&run->stages, "projected_rank_stage_ms", json);
    json_close(json, '}');
}

void projection_write(const projection *result, json_writer *json)
{
    json_open(json, "projections", '[');
    for (int i = 0; i < result->num_runs; i++)
        write_run(result, &result->runs[i], json);
    json_close(json, ']');
}
