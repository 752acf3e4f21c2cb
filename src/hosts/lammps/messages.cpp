// Errors, warnings and lines of the log, all through LAMMPS.
#include "messages.h"

#include "comm.h"
#include "error.h"

#include <cstdarg>
#include <cstring>
#include <unistd.h>

// Declares `text`. The functions take printf formats, because the compiler checks those.
#define FORMAT_ARGUMENTS(format)                                                                   \
    char text[TEXT_SIZE];                                                                          \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    vsnprintf(text, sizeof text, format, arguments);                                               \
    va_end(arguments)

namespace leyden_lammps
{
namespace
{

constexpr int TEXT_SIZE = 2048;
constexpr int REPORT_TIMEOUT = 10; // seconds for the rank that reports a lost one to end the job
constexpr char PREFIX[] = "leyden: ";

[[noreturn]] void abort_job(const char *text)
{
    fprintf(stderr, "ERROR: %s%s\n", PREFIX, text);
    fflush(nullptr);
    MPI_Abort(MPI_COMM_WORLD, 1);
    exit(1);
}

// LAMMPS's own ways to end wait for all ranks.
void abort_if_rank_is_lost()
{
    if (leyden_last_breakdown() == LEYDEN_INTACT)
        return;
    fflush(nullptr);
    if (leyden_last_breakdown() != LEYDEN_BROKEN_REPORTING)
        sleep(REPORT_TIMEOUT);
    abort_job(leyden_error_message());
}

} // namespace

std::string text_of(const char *format, ...) // NOLINT(cert-dcl50-cpp)
{
    FORMAT_ARGUMENTS(format);
    return text;
}

std::string in_angstroms(const std::string &message)
{
    std::string text = message;
    for (size_t unit = 0; (unit = text.find(" nm", unit + 1)) != std::string::npos;) {
        const size_t start = text.find_last_of(" (", unit - 1) + 1;
        char *end = nullptr;
        const double length = strtod(&text[start], &end);
        if (start < unit && end == &text[unit] && strchr(" ,.:;)", text[unit + 3]))
            text.replace(start, unit + 3 - start, text_of("%g Angstrom", length / ANGSTROM));
    }
    return text;
}

void stop(LAMMPS *lmp, const char *format, ...) // NOLINT(cert-dcl50-cpp)
{
    abort_if_rank_is_lost();
    FORMAT_ARGUMENTS(format);
    leyden_disconnect();
    lmp->error->all(FLERR, Error::NOLASTLINE, std::string(PREFIX) + text);
}

void stop_if_any(const instance &lammps, const std::string &complaint)
{
    abort_if_rank_is_lost();
    const Comm &ranks = *lammps.lmp->comm;
    int first = complaint.empty() ? ranks.nprocs : ranks.me;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Iallreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, lammps.lmp->world, &request);
    wait_for(lammps, &request);
    if (first == ranks.nprocs)
        return;
    char text[TEXT_SIZE] = "";
    snprintf(text, sizeof text, "%s", complaint.c_str());
    MPI_Bcast(text, TEXT_SIZE, MPI_CHAR, first, lammps.lmp->world);
    stop(lammps.lmp, "%s", text);
}

void check_shared(LAMMPS *lmp, leyden_status status)
{
    if (status != LEYDEN_SUCCESS)
        stop(lmp, "%s", in_angstroms(leyden_error_message()).c_str());
}

void check_locally(LAMMPS *lmp, leyden_status status)
{
    if (status == LEYDEN_SUCCESS)
        return;
    abort_if_rank_is_lost();
    if (lmp->comm->nprocs == 1)
        check_shared(lmp, status);
    abort_job(leyden_error_message());
}

void wait_for(const instance &lammps, MPI_Request *request)
{
    check_locally(lammps.lmp, leyden_watch_wait(lammps.watch, request));
}

void warn(LAMMPS *lmp, const char *format, ...) // NOLINT(cert-dcl50-cpp)
{
    FORMAT_ARGUMENTS(format);
    if (lmp->comm->me == 0)
        lmp->error->warning(FLERR, std::string(PREFIX) + text);
}

void say(LAMMPS *lmp, const char *format, ...) // NOLINT(cert-dcl50-cpp)
{
    FORMAT_ARGUMENTS(format);
    if (lmp->comm->me == 0)
        utils::logmesg(lmp, std::string(PREFIX) + text + "\n");
}

} // namespace leyden_lammps

using namespace leyden_lammps;

void stop(const instance *lammps, const char *format, ...) // NOLINT(cert-dcl50-cpp)
{
    FORMAT_ARGUMENTS(format);
    leyden_lammps::stop(lammps->lmp, "%s", in_angstroms(text).c_str());
}

void check(const instance *lammps, leyden_status status)
{
    stop_if_any(*lammps, status == LEYDEN_SUCCESS ? "" : in_angstroms(leyden_error_message()));
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        abort_job("out of memory");
    return memory;
}
