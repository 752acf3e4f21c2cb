/* Chooses between NCCL and MPI, and passes each collective on. */
#include "mpi/collectives.h"

#include <stdio.h>
#include <string.h>

leyden_status collectives_open(const ranks *group, const binding *bound, void *stream,
                               collectives *links)
{
    *links = (collectives){.group = group, .stream = stream};
    if (group->size == 1)
        return LEYDEN_SUCCESS;
    links->table = mpi_collectives();
#if LEYDEN_HAVE_CUDA
    if (bound->kind == LEYDEN_BACKEND_CUDA)
        links->table = nccl_collectives();
#endif
    return links->table->open ? links->table->open(links, bound) : LEYDEN_SUCCESS;
}

void collectives_close(collectives *links)
{
    if (links->table && links->table->close)
        links->table->close(links);
    links->table = NULL;
}

leyden_status all_reduce(const collectives *links, void *words, size_t count)
{
    return links->table ? links->table->sum(links, words, count) : LEYDEN_SUCCESS;
}

leyden_status broadcast(const collectives *links, double *values, int count, int root)
{
    return links->table ? links->table->broadcast(links, values, count, root) : LEYDEN_SUCCESS;
}

leyden_status all_gather(const collectives *links, double *vectors, const int *starts)
{
    return links->table ? links->table->gather_vectors(links, vectors, starts) : LEYDEN_SUCCESS;
}

bool collectives_dependency(int index, char description[DESCRIPTION_SIZE])
{
    if (index == 0) {
        char version[MPI_MAX_LIBRARY_VERSION_STRING] = "";
        int length = 0;
        MPI_Get_library_version(version, &length);
        (void)snprintf(description, DESCRIPTION_SIZE, "%.*s", (int)strcspn(version, ",\n"),
                       version);
        return true;
    }
#if LEYDEN_HAVE_CUDA
    if (index == 1) {
        describe_nccl(description);
        return true;
    }
#endif
    return false;
}
