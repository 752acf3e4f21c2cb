/* The CPU backend's collectives. */
#include "mpi/collectives.h"

static leyden_status sum(const collectives *links, int64_t *values, size_t count)
{
    const size_t most = (size_t)1 << 27; /* MPI counts are ints */
    for (size_t done = 0; done < count; done += most) {
        const int part = (int)(count - done < most ? count - done : most);
        TRY(mpi_status(MPI_Allreduce(MPI_IN_PLACE, values + done, part, MPI_UINT64_T, MPI_SUM,
                                     links->group->comm)));
    }
    return LEYDEN_SUCCESS;
}

static leyden_status send_to_all(const collectives *links, double *values, int count, int root)
{
    return mpi_status(MPI_Bcast(values, count, MPI_DOUBLE, root, links->group->comm));
}

static leyden_status gather_vectors(const collectives *links, double *vectors, const int *starts)
{
    const int size = links->group->size;
    int counts[size], offsets[size];
    for (int rank = 0; rank < size; rank++) {
        counts[rank] = 3 * (starts[rank + 1] - starts[rank]);
        offsets[rank] = 3 * starts[rank];
    }
    return mpi_status(MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DOUBLE, vectors, counts, offsets,
                                     MPI_DOUBLE, links->group->comm));
}

const collective_table *mpi_collectives(void)
{
    static const collective_table table = {
        .sum = sum, .broadcast = send_to_all, .gather_vectors = gather_vectors};
    return &table;
}
