/* Makes one machine look like another kind of job. */
#include "nodes.h"

#include <fcntl.h>
#include <mpi.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

bool is_alone_on_node, has_full_shared_memory;

int MPI_Comm_split_type(MPI_Comm comm, int split_type, int key, MPI_Info info, MPI_Comm *newcomm)
{
    const int code = PMPI_Comm_split_type(comm, is_alone_on_node ? MPI_UNDEFINED : split_type, key,
                                          info, newcomm);
    return is_alone_on_node ? PMPI_Comm_dup(MPI_COMM_SELF, newcomm) : code;
}

int statvfs(const char *file, struct statvfs *buf)
{
    const int descriptor = open(file, O_RDONLY);
    if (descriptor < 0)
        return -1;
    const int code = fstatvfs(descriptor, buf);
    close(descriptor);
    if (has_full_shared_memory && strcmp(file, "/dev/shm") == 0)
        buf->f_bavail = 0;
    return code;
}
