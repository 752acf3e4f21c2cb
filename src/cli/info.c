/* leyden info: versions, dependencies, and each rank's host and device. */
#include "cli/job.h"
#include "cli/verbs.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    char host[MPI_MAX_PROCESSOR_NAME + 1];
    char device[256];
} rank_description;

static void print_info(const leyden_device *device, const rank_description *ranks)
{
    printf("leyden %s\n", leyden_version());
    for (int i = 0; leyden_dependency(i); i++)
        printf("%-11s%s\n", i == 0 ? "built on" : "", leyden_dependency(i));
    printf("backend    %s\n", leyden_option_word("backend", leyden_device_backend(device)));
    if (*leyden_device_fallback_reason(device))
        printf("not cuda   %s\n", leyden_device_fallback_reason(device));
    printf("ranks      %d\n\n%4s  %-24s  %s\n", job_size(), "rank", "host", "device");
    for (int rank = 0; rank < job_size(); rank++)
        printf("%4d  %-24s  %s\n", rank, ranks[rank].host, ranks[rank].device);
}

bool run_info(const command_line *arguments)
{
    leyden_options *options = NULL;
    leyden_device *device = NULL;
    rank_description *ranks = allocate_array((size_t)job_size(), sizeof *ranks);
    const bool ok = all_ranks(ranks && options_from_arguments(arguments, &options)) &&
                    succeeded(leyden_device_create(options, MPI_COMM_WORLD, &device));
    if (ok) {
        rank_description own = {0};
        int length = 0;
        MPI_Get_processor_name(own.host, &length);
        snprintf(own.device, sizeof own.device, "%s", leyden_device_name(device));
        MPI_Request request = MPI_REQUEST_NULL;
        MPI_Igather(&own, sizeof own, MPI_BYTE, ranks, sizeof own, MPI_BYTE, 0, MPI_COMM_WORLD,
                    &request);
        job_wait(&request);
        if (job_rank() == 0)
            print_info(device, ranks);
    }
    leyden_device_destroy(device);
    leyden_options_destroy(options);
    free(ranks);
    return ok;
}
