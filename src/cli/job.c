/* The ranks that run the program, and how they come to fail together, with one message. */
#include "cli/job.h"

#include "cli/output/file.h"
#include "cli/output/progress.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Seconds for the rank that reports a lost one to end the job. */
enum { REPORT_TIMEOUT = 10 };

static char message[8192];
static leyden_watch *watch;

int job_rank(void)
{
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank;
}

int job_size(void)
{
    int size = 1;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    return size;
}

void record_failure(const char *format, ...)
{
    char text[sizeof message] = "";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    memcpy(message, text, sizeof message);
}

const char *failure_message(void)
{
    return message;
}

void record_library_failure(void)
{
    record_failure("%s", leyden_error_message());
    if (leyden_last_breakdown() == LEYDEN_INTACT)
        return;
    remove_temporaries();
    clear_progress();
    fflush(stdout);
    if (leyden_last_breakdown() != LEYDEN_BROKEN_REPORTING)
        sleep(REPORT_TIMEOUT);
    fprintf(stderr, "leyden: %s\n", message);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}

bool start_job_watch(double timeout)
{
    leyden_options *options = NULL;
    const bool has_options = succeeded(leyden_options_create(&options)) &&
                             succeeded(leyden_options_set_timeout(options, timeout));
    const bool ok = succeeded(leyden_watch_create(options, MPI_COMM_WORLD, &watch));
    leyden_options_destroy(options);
    return ok && has_options;
}

void end_job_watch(void)
{
    leyden_watch_destroy(watch);
    watch = NULL;
}

leyden_watch *job_watch(void)
{
    return watch;
}

void job_wait(MPI_Request *request)
{
    (void)succeeded(leyden_watch_wait(watch, request));
}

void job_barrier(void)
{
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    job_wait(&request);
}

void job_broadcast(void *data, int count, MPI_Datatype type, int root)
{
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ibcast(data, count, type, root, MPI_COMM_WORLD, &request);
    job_wait(&request);
}

void job_reduce(void *values, int count, MPI_Datatype type, MPI_Op operation)
{
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Iallreduce(MPI_IN_PLACE, values, count, type, operation, MPI_COMM_WORLD, &request);
    job_wait(&request);
}

bool any_rank_failed(bool failed)
{
    if (leyden_last_breakdown() != LEYDEN_INTACT)
        record_library_failure();
    int first = failed ? job_rank() : job_size();
    job_reduce(&first, 1, MPI_INT, MPI_MIN);
    if (first == job_size())
        return false;
    /* Rank 0 saw nothing wrong, so the cause may lie with the other rank's node. */
    if (first > 0 && first == job_rank())
        record_failure("rank %d: %s", first, message);
    job_broadcast(message, sizeof message, MPI_CHAR, first);
    return true;
}

static void *unless_out_of_memory(void *array, size_t count, size_t size)
{
    if (!array)
        record_failure("out of memory for %.3g GB", 1e-9 * (double)count * (double)size);
    return array;
}

void *allocate_array(size_t count, size_t size)
{
    return unless_out_of_memory(calloc(count > 0 ? count : 1, size), count, size);
}

void *extend_array(void *array, size_t count, size_t size)
{
    /* The capacity is always a power of two, so the count says when it is used up. */
    if ((count & (count - 1)) != 0)
        return array;
    const size_t capacity = count > 0 ? 2 * count : 1;
    return unless_out_of_memory(realloc(array, capacity * size), capacity, size);
}
