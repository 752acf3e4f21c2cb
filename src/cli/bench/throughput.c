/* Bytes and pairs per second, and the copy that is the yardstick for the bytes. */
#include "cli/bench/throughput.h"

#include "cli/job.h"

#include <math.h>
#include <string.h>

/* Far more than caches hold, and on a GPU enough to hide the launch. */
enum { CPU_COPY_BYTES = 1 << 28, GPU_COPY_BYTES = 1 << 30, NUM_COPIES = 6 };

static const char *const streaming_stages[NUM_STREAMING_STAGES] = {"pme_transforms", "solve"};

static int stage_named(const char *name)
{
    int index = 0;
    while (strcmp(leyden_stage_name(index), name) != 0)
        index++;
    return index;
}

/* The fastest of several copies, back and forth. The first two are not timed: a page that was
 * never written may be one shared page of zeros, which is read from a cache. */
static bool time_copies(leyden_device *device, void *const buffers[2], size_t bytes, double *rate)
{
    double fastest = INFINITY;
    for (int i = -2; i < NUM_COPIES; i++) {
        const int target = i % 2 != 0;
        const double start = MPI_Wtime();
        if (!succeeded(leyden_copy(device, buffers[target], buffers[!target], bytes)))
            return false;
        if (i >= 0)
            fastest = fmin(fastest, MPI_Wtime() - start);
    }
    *rate = 2 * (double)bytes / fastest;
    return true;
}

static bool measure_copy(leyden_device *device, double *rate)
{
    const leyden_memory memory = LEYDEN_MEMORY_DEVICE;
    const size_t bytes =
        leyden_device_backend(device) == LEYDEN_BACKEND_CUDA ? GPU_COPY_BYTES : CPU_COPY_BYTES;
    void *buffers[2] = {NULL, NULL};
    const bool has_room = leyden_allocate(device, memory, bytes, &buffers[0]) == LEYDEN_SUCCESS &&
                          leyden_allocate(device, memory, bytes, &buffers[1]) == LEYDEN_SUCCESS;
    const bool ok = !has_room || time_copies(device, buffers, bytes, rate);
    leyden_free(device, memory, buffers[1]);
    leyden_free(device, memory, buffers[0]);
    return ok;
}

static int64_t sum_over_ranks(int64_t amount)
{
    job_reduce(&amount, 1, MPI_INT64_T, MPI_SUM);
    return amount;
}

static work_rate rate_of(int64_t own_amount, double ms)
{
    const int64_t amount = sum_over_ranks(own_amount);
    return (work_rate){amount, 1e3 * (double)amount / ms};
}

bool throughput_measure(const host_program *host, const double *stage_ms, throughput *result)
{
    for (int i = 0; i < NUM_STREAMING_STAGES; i++) {
        const int stage = stage_named(streaming_stages[i]);
        int64_t bytes = 0;
        if (!all_ranks(succeeded(leyden_get_stage_bytes(host->context, stage, &bytes))))
            return false;
        result->bytes[i] = rate_of(bytes, stage_ms[stage]);
    }
    int64_t computed = 0, within_cutoff = 0;
    if (!all_ranks(succeeded(leyden_count_pairs(host->context, &computed, &within_cutoff))))
        return false;
    result->pairs = rate_of(computed, stage_ms[stage_named("tiles")]);
    result->pairs_within_cutoff = sum_over_ranks(within_cutoff);

    /* Rank 0 has the matrix and the grids. */
    leyden_device *device = leyden_context_device(host->context);
    result->copy_bytes_per_second = NAN;
    return all_ranks(job_rank() != 0 || !device ||
                     measure_copy(device, &result->copy_bytes_per_second));
}

static double share_within_cutoff(const throughput *rates)
{
    return (double)rates->pairs_within_cutoff / (double)rates->pairs.amount;
}

void throughput_print(const throughput *rates, FILE *table)
{
    const double copy = rates->copy_bytes_per_second;
    fprintf(table, "\nagainst the limit\n");
    if (isnan(copy))
        fprintf(table, "%-24s%20s\n", "copy", "no room");
    else
        fprintf(table, "%-24s%20.1f GB/s\n", "copy", copy / 1e9);
    for (int i = 0; i < NUM_STREAMING_STAGES; i++) {
        const work_rate *bytes = &rates->bytes[i];
        if (bytes->amount == 0)
            continue;
        fprintf(table, "%-24s%20.1f GB/s", streaming_stages[i], bytes->per_second / 1e9);
        if (!isnan(copy))
            fprintf(table, ", %.0f%% of the copy", 100 * bytes->per_second / copy);
        fprintf(table, ", over %.4g MB\n", (double)bytes->amount / 1e6);
    }
    if (rates->pairs.amount > 0)
        fprintf(table, "%-24s%20.2f Gpairs/s, %.0f%% of them within the cutoff\n", "tiles",
                rates->pairs.per_second / 1e9, 100 * share_within_cutoff(rates));
}

void throughput_write(const throughput *rates, json_writer *json)
{
    json_open(json, "throughput", '{');
    json_put_number(json, "copy_bytes_per_second", rates->copy_bytes_per_second);
    for (int i = 0; i < NUM_STREAMING_STAGES; i++) {
        const work_rate *bytes = &rates->bytes[i];
        if (bytes->amount == 0)
            continue;
        json_open(json, streaming_stages[i], '{');
        json_put_integer(json, "bytes", bytes->amount);
        json_put_number(json, "bytes_per_second", bytes->per_second);
        json_put_number(json, "share_of_copy", bytes->per_second / rates->copy_bytes_per_second);
        json_close(json, '}');
    }
    if (rates->pairs.amount > 0) {
        json_open(json, "tiles", '{');
        json_put_integer(json, "pairs", rates->pairs.amount);
        json_put_number(json, "pairs_per_second", rates->pairs.per_second);
        json_put_number(json, "share_within_cutoff", share_within_cutoff(rates));
        json_close(json, '}');
    }
    json_close(json, '}');
}
