/* A sweep as a table for people, and as two CSV files. */
#include "cli/output/csv.h"
#include "cli/scaling/sweep.h"

#include <math.h>
#include <string.h>

enum { DIGITS = 6 };

static const char *kind_of(const sweep_run *run)
{
    return is_projected(run) ? "projected" : "measured";
}

static void print_stages(const sweep_run *run, FILE *table)
{
    fprintf(table, "\n%s on %d worker%s", kind_of(run), run->workers, run->workers == 1 ? "" : "s");
    rank_stages_print(&run->stages, is_projected(run) ? "projected ms on rank" : "ms on rank",
                      table);
}

static void print_series_heading(const sweep_run *run, FILE *table)
{
    if (is_projected(run))
        print_link(&run->link, table);
    else
        fputs("\nmeasured\n", table);
    fprintf(table, "%7s%11s%14s%10s%12s%11s  %s\n", "workers", "atoms",
            is_projected(run) ? "projected ms" : "ms", "speed-up", "efficiency", "imbalance",
            is_projected(run) ? "shared      from measured" : "shared");
}

static void print_run(const sweep_run *run, FILE *table)
{
    fprintf(table, "%7d%11d%14.4f%10.2f%11.0f%%%10.0f%%", run->workers, run->atoms, run->ms,
            run->speed_up, 100 * run->efficiency, 100 * imbalance_of(&run->stages));
    if (isnan(run->deviation))
        fprintf(table, "  %s\n", run->sharing);
    else
        fprintf(table, "  %-10s%+14.1f%%\n", run->sharing, 100 * run->deviation);
}

static bool is_first_of_file(const scaling_sweep *sweep, const sweep_run *run)
{
    const sweep_run *first = sweep->runs;
    while (first->file != run->file)
        first++;
    return first == run;
}

static void print_traffic(const scaling_sweep *sweep, FILE *table)
{
    bool has_heading = false;
    for (const sweep_run *run = sweep->runs; run < sweep->runs + sweep->num_runs; run++) {
        if (!run->stages.has_traffic)
            continue;
        if (!has_heading)
            fprintf(table,
                    "\ncounted on the busiest worker, in a mean evaluation\n%7s%11s%14s%10s%16s\n",
                    "workers", "atoms", traffic_counts[0].title, "of all", traffic_counts[1].title);
        has_heading = true;
        const double atoms = most_traffic(&run->stages, 0);
        fprintf(table, "%7d%11d%14.0f%9.0f%%%16.0f\n", run->workers, run->atoms, atoms,
                100 * atoms / run->atoms, most_traffic(&run->stages, 1));
    }
}

void print_sweep(const scaling_sweep *sweep, FILE *table)
{
    const sweep_run *base = sweep->runs, *end = base + sweep->num_runs;
    fprintf(table, "system     %s\nbackend    %s (%s), %s precision\n", base->system, base->backend,
            base->device, base->precision);
    for (const sweep_run *run = base; run < end; run++)
        if (strcmp(run->device, base->device) != 0 && is_first_of_file(sweep, run))
            fprintf(table, "           but %s in %s\n", run->device, run->file);
    fprintf(table, "sweep      %s scaling, against the measured time on %d worker%s\n",
            sweep->is_weak ? "weak" : "strong", base->workers, base->workers == 1 ? "" : "s");
    if (sweep->num_left_out > 0)
        fprintf(table,
                "left out   %d of the projections' runs, which have other atoms for each worker\n",
                sweep->num_left_out);
    for (const sweep_run *run = base; run < end; run++)
        if (!repeats_stages(sweep, run))
            print_stages(run, table);
    print_traffic(sweep, table);
    for (const sweep_run *run = base; run < end; run++) {
        if (starts_series(sweep, run))
            print_series_heading(run, table);
        print_run(run, table);
    }
}

void write_sweep_csv(const scaling_sweep *sweep, FILE *stream)
{
    fputs(
        "kind,workers,ranks,atoms,time (ms),speed-up,efficiency,imbalance,shared,link,latency (us),"
        "bandwidth (GB/s),deviation from measured,scaling,system,backend,precision,device,file,"
        "most atoms loaded,most bytes received\n",
        stream);
    for (const sweep_run *run = sweep->runs; run < sweep->runs + sweep->num_runs; run++) {
        fprintf(stream, "%s,%d,%d,%d", kind_of(run), run->workers, run->ranks, run->atoms);
        csv_add_number(stream, run->ms, DIGITS);
        csv_add_number(stream, run->speed_up, DIGITS);
        csv_add_number(stream, run->efficiency, DIGITS);
        csv_add_number(stream, imbalance_of(&run->stages), DIGITS);
        csv_add_text(stream, run->sharing);
        csv_add_text(stream, run->link.name);
        csv_add_number(stream, is_projected(run) ? run->link.latency_us : NAN, DIGITS);
        csv_add_number(stream, is_projected(run) ? run->link.gb_per_second : NAN, DIGITS);
        csv_add_number(stream, run->deviation, DIGITS);
        const char *const texts[] = {sweep->is_weak ? "weak" : "strong",
                                     run->system,
                                     run->backend,
                                     run->precision,
                                     run->device,
                                     run->file};
        for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
            csv_add_text(stream, texts[i]);
        for (int count = 0; count < NUM_TRAFFIC_COUNTS; count++)
            csv_add_number(stream, most_traffic(&run->stages, count), DIGITS);
        fputc('\n', stream);
    }
}

static void write_rank(const sweep_run *run, int rank, FILE *stream)
{
    fprintf(stream, "%s,%d,%d", kind_of(run), run->workers, rank);
    csv_add_number(stream, work_of_rank(&run->stages, rank), DIGITS);
    csv_add_number(stream, imbalance_of(&run->stages), DIGITS);
    for (int stage = 0; stage < run->stages.num_stages; stage++)
        csv_add_number(stream, stages_of_rank(&run->stages, rank)[stage], DIGITS);
    csv_add_text(stream, run->file);
    for (int count = 0; count < NUM_TRAFFIC_COUNTS; count++)
        csv_add_number(stream,
                       run->stages.has_traffic ? traffic_of_ranks(&run->stages, count)[rank] : NAN,
                       DIGITS);
    fputc('\n', stream);
}

void write_stages_csv(const scaling_sweep *sweep, FILE *stream)
{
    fputs("kind,workers,rank,work (ms),imbalance", stream);
    for (int stage = 0; leyden_stage_name(stage); stage++)
        fprintf(stream, ",%s (ms)", leyden_stage_name(stage));
    fputs(",file,atoms loaded,bytes received\n", stream);
    for (const sweep_run *run = sweep->runs; run < sweep->runs + sweep->num_runs; run++)
        for (int rank = 0; !repeats_stages(sweep, run) && rank < run->stages.num_ranks; rank++)
            write_rank(run, rank, stream);
}
