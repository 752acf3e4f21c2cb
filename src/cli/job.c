/* The ranks that run the program, and how they come to fail together, with one message. */
#include "job.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char message[8192];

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

bool any_rank_failed(bool failed)
{
    int first = failed ? job_rank() : job_size();
    MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    if (first == job_size())
        return false;
    /* Rank 0 saw nothing wrong, so the cause may lie with the other rank's node. */
    if (first > 0 && first == job_rank())
        record_failure("rank %d: %s", first, message);
    MPI_Bcast(message, sizeof message, MPI_CHAR, first, MPI_COMM_WORLD);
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
