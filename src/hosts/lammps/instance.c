/* A LAMMPS instance: giving it commands, asking what it has, and reporting through it. */
#include "instance.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PREFIX "leyden: "

/* Seconds for the rank that reports a lost one to end the job. */
enum { REPORT_TIMEOUT = 10 };

/* Writes the calling function's arguments after what `text` holds. */
#define APPEND_ARGUMENTS(text, format)                                                             \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        (void)vsnprintf((text) + strlen(text), sizeof(text) - strlen(text), format, arguments);    \
        va_end(arguments);                                                                         \
    } while (0)

instance instance_of(void *handle)
{
    instance lammps = {.handle = handle, .comm = MPI_Comm_f2c(lammps_get_mpi_comm(handle))};
    MPI_Comm_rank(lammps.comm, &lammps.rank);
    MPI_Comm_size(lammps.comm, &lammps.size);
    return lammps;
}

static _Noreturn void abort_job(const char *text)
{
    if (text)
        (void)fprintf(stderr, "ERROR: " PREFIX "%s\n", text);
    (void)fflush(NULL);
    MPI_Abort(MPI_COMM_WORLD, 1);
    exit(1);
}

/* LAMMPS's own ways to end wait for all ranks. */
static void abort_if_rank_is_lost(void)
{
    if (leyden_last_breakdown() == LEYDEN_INTACT)
        return;
    (void)fflush(NULL);
    if (leyden_last_breakdown() != LEYDEN_BROKEN_REPORTING)
        sleep(REPORT_TIMEOUT);
    abort_job(leyden_error_message());
}

void wait_for(const instance *lammps, MPI_Request *request)
{
    check_locally(lammps, leyden_watch_wait(lammps->watch, request));
}

/* As lmp does after an error on all ranks. Other partitions would not come to the barrier. */
static _Noreturn void end_job(const instance *lammps, const char *text)
{
    const bool is_alone = lammps_extract_setting(lammps->handle, "universe_size") == lammps->size;
    leyden_disconnect();
    if (text && lammps_error)
        lammps_error(lammps->handle, is_alone ? LAMMPS_EXIT : LAMMPS_ABORT, text);
    if (text && lammps->rank == 0)
        (void)printf("ERROR: %s\n", text);
    (void)fflush(NULL);
    MPI_Barrier(lammps->comm);
    if (!is_alone)
        abort_job(NULL);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
    exit(1);
}

void stop(const instance *lammps, const char *format, ...)
{
    abort_if_rank_is_lost();
    char text[TEXT_SIZE] = PREFIX;
    APPEND_ARGUMENTS(text, format);
    end_job(lammps, text);
}

void stop_if_any(const instance *lammps, const char *complaint)
{
    abort_if_rank_is_lost();
    int first = *complaint ? lammps->rank : lammps->size;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Iallreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, lammps->comm, &request);
    wait_for(lammps, &request);
    if (first == lammps->size)
        return;
    char text[TEXT_SIZE] = "";
    (void)snprintf(text, sizeof text, "%s", complaint);
    MPI_Bcast(text, TEXT_SIZE, MPI_CHAR, first, lammps->comm);
    stop(lammps, "%s", text);
}

void check(const instance *lammps, leyden_status status)
{
    stop_if_any(lammps, status == LEYDEN_SUCCESS ? "" : leyden_error_message());
}

void check_shared(const instance *lammps, leyden_status status)
{
    if (status != LEYDEN_SUCCESS)
        stop(lammps, "%s", leyden_error_message());
}

void check_locally(const instance *lammps, leyden_status status)
{
    abort_if_rank_is_lost();
    if (status != LEYDEN_SUCCESS && lammps->size == 1)
        stop(lammps, "%s", leyden_error_message());
    if (status != LEYDEN_SUCCESS)
        abort_job(leyden_error_message());
}

void check_lammps(const instance *lammps)
{
    if (!lammps_has_error(lammps->handle))
        return;
    /* LAMMPS has printed it. */
    char text[TEXT_SIZE];
    if (lammps_get_last_error_message(lammps->handle, text, sizeof text) ==
        LAMMPS_FAILED_ON_THIS_RANK)
        abort_job(lammps->rank > 0 ? text : NULL);
    end_job(lammps, NULL);
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        abort_job("out of memory");
    return memory;
}

void warn(const instance *lammps, const char *format, ...)
{
    char text[TEXT_SIZE] = PREFIX;
    APPEND_ARGUMENTS(text, format);
    if (lammps->rank == 0 && lammps_error)
        lammps_error(lammps->handle, LAMMPS_WARN, text);
    else if (lammps->rank == 0)
        (void)printf("WARNING: %s\n", text);
}

void command(const instance *lammps, const char *format, ...)
{
    char line[TEXT_SIZE] = "";
    APPEND_ARGUMENTS(line, format);
    lammps_command(lammps->handle, line);
    check_lammps(lammps);
}

void say(const instance *lammps, const char *format, ...)
{
    char text[TEXT_SIZE / 2] = PREFIX;
    APPEND_ARGUMENTS(text, format);
    /* Names from a run file stay text: LAMMPS would end the string at one, or evaluate the other.
     */
    for (char *special = text; (special = strpbrk(special, "\"$\n"));)
        *special = '?';
    command(lammps, "print \"%s\"", text);
}

/* `info` is the only public way to the styles of fixes. It writes on rank 0 alone, to a path. */
char *ask(const instance *lammps, const char *topic)
{
    FILE *file = lammps->rank == 0 ? tmpfile() : NULL;
    stop_if_any(lammps, lammps->rank == 0 && !file ? "cannot create a temporary file" : "");
    command(lammps, "info %s out append /dev/fd/%d", topic, file ? fileno(file) : 0);
    int length = file && fseek(file, 0, SEEK_END) == 0 ? (int)ftell(file) : 0;
    MPI_Bcast(&length, 1, MPI_INT, 0, lammps->comm);
    if (length <= 0)
        stop(lammps, "LAMMPS wrote no answer to \"info %s\"", topic);
    char *text = allocate((size_t)length + 1, 1);
    if (file) {
        if (fseek(file, 0, SEEK_SET) != 0 || fread(text, length, 1, file) != 1)
            abort_job("cannot read a temporary file");
        (void)fclose(file);
    }
    MPI_Bcast(text, length, MPI_CHAR, 0, lammps->comm);
    return text;
}
