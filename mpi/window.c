/* Memory that ranks of one node share. MPI takes it from a file in /dev/shm, which is small in many
 * containers, and the first use of a page for which that has no room ends in a bus error. */
#include "mpi/window.h"

#include <fcntl.h>
#include <stdint.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* Open MPI leaves the other ranks waiting if the first finds no room, so this must come before it.
 * Half of the room is left to MPI's own messages, which take their pages as they go. */
static leyden_status check_room(double bytes)
{
    struct statvfs folder;
    const double room =
        statvfs("/dev/shm", &folder) == 0 ? (double)folder.f_bavail * (double)folder.f_frsize : 0;
    if (2 * bytes > room)
        return FAIL(LEYDEN_ERROR_FILE, "/dev/shm has %.3g MB free, and needs %.3g MB", room / 1e6,
                    2 * bytes / 1e6);
    return LEYDEN_SUCCESS;
}

/* The system writes the first zeros, because it reports a missing page as an error. */
static leyden_status claim_pages(char *data, size_t bytes)
{
    const int zeros = open("/dev/zero", O_RDONLY | O_CLOEXEC);
    if (zeros < 0)
        return FAIL(LEYDEN_ERROR_FILE, "cannot open /dev/zero");
    size_t done = 0;
    for (ssize_t count; done < bytes && (count = read(zeros, data + done, bytes - done)) > 0;)
        done += (size_t)count;
    close(zeros);
    if (done < bytes)
        return FAIL(LEYDEN_ERROR_FILE, "the node's shared memory has no room for %.3g MB",
                    (double)bytes / 1e6);
    return LEYDEN_SUCCESS;
}

static leyden_status find_memory(const ranks *group, size_t bytes, size_t page,
                                 shared_window *window)
{
    MPI_Aint size = 0;
    int unit = 0;
    char *start = NULL;
    MPI_Win_set_errhandler(window->handle, MPI_ERRORS_RETURN);
    TRY(mpi_status(MPI_Win_lock_all(MPI_MODE_NOCHECK, window->handle)));
    TRY(mpi_status(MPI_Win_shared_query(window->handle, 0, &size, &unit, (void *)&start)));
    window->data = start + -(uintptr_t)start % page;
    return group->rank == 0 ? claim_pages(window->data, bytes) : LEYDEN_SUCCESS;
}

/* MPI_Win_free() has no form with a deadline, so all ranks must be known to have come. */
static void release(shared_window *window)
{
    MPI_Win_unlock_all(window->handle);
    MPI_Win_free(&window->handle);
    window->data = NULL;
}

leyden_status window_open(const ranks *group, size_t bytes, int num_alike, shared_window *window)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), whole = (bytes / page + 2) * page;
    TRY(ranks_agree(group, group->rank ? LEYDEN_SUCCESS : check_room((double)whole * num_alike)));
    void *own = NULL;
    const int code = MPI_Win_allocate_shared(group->rank ? 0 : (MPI_Aint)whole, 1, MPI_INFO_NULL,
                                             group->comm, (void *)&own, &window->handle);
    TRY(ranks_agree(group, mpi_status(code)));
    const leyden_status status = ranks_agree(group, find_memory(group, bytes, page, window));
    if (status != LEYDEN_SUCCESS && !is_broken(group->watch))
        release(window);
    return status;
}

leyden_status window_close(const ranks *group, shared_window *window)
{
    if (!window->data)
        return LEYDEN_SUCCESS;
    TRY(WATCHED(group->watch, MPI_Barrier, MPI_Ibarrier, group->comm));
    release(window);
    return LEYDEN_SUCCESS;
}

void window_synchronize(const shared_window *window)
{
    if (window->data)
        MPI_Win_sync(window->handle);
}
