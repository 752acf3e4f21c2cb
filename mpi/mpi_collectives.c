/* The CPU backend's collectives. */
#include "mpi/collectives.h"

enum { MOST_WORDS = 0x7ffffff0 }; /* in one call, as MPI counts are ints */

static MPI_Datatype word_type(const collective *what)
{
    return what->word_size == sizeof(uint64_t) ? MPI_UINT64_T : MPI_UINT32_T;
}

static int words_from(int64_t done, int64_t count)
{
    return (int)(count <= done ? 0 : count - done < MOST_WORDS ? count - done : MOST_WORDS);
}

/* Does idle work until every rank has come, which takes one round of messages. A collective takes
 * many, and with work between them each would last as long as a piece of that work. */
static leyden_status work_until_all_come(const ranks *group, const idle_work *meanwhile)
{
    MPI_Request requests[2 * group->size];
    int count = 0, is_done = 0;
    for (int step = 1; step < group->size; step++) {
        const int other = (group->rank + step) % group->size;
        TRY(mpi_status(MPI_Irecv(NULL, 0, MPI_BYTE, other, 0, group->comm, &requests[count++])));
        TRY(mpi_status(MPI_Isend(NULL, 0, MPI_BYTE, other, 0, group->comm, &requests[count++])));
    }
    /* A test may only take in what has arrived, and leave it to the next to say so. */
    do
        for (int test = 0; test < 2 && !is_done; test++)
            TRY(mpi_status(MPI_Testall(count, requests, &is_done, MPI_STATUSES_IGNORE)));
    while (!is_done && meanwhile->do_some(meanwhile->data));
    return is_done ? LEYDEN_SUCCESS : await_requests(group->watch, count, requests);
}

static leyden_status sum_or_broadcast(const ranks *group, const collective *what, void *words,
                                      int count)
{
    MPI_Datatype type = word_type(what);
    MPI_Request request = MPI_REQUEST_NULL;
    if (what->kind == SUM_AT_ALL && !group->watch) /* which has the better algorithms */
        return mpi_status(MPI_Allreduce(MPI_IN_PLACE, words, count, type, MPI_SUM, group->comm));
    if (what->kind == SUM_AT_ALL)
        TRY(mpi_status(
            MPI_Iallreduce(MPI_IN_PLACE, words, count, type, MPI_SUM, group->comm, &request)));
    else
        TRY(mpi_status(MPI_Ibcast(words, count, type, what->root, group->comm, &request)));
    return await_requests(group->watch, 1, &request);
}

/* Each rank starts with its next neighbour, so that no one rank is everybody's first. */
static leyden_status exchange_part(const ranks *group, const collective *what, int64_t done,
                                   bool *has_more)
{
    const bool is_gather = what->kind == GATHER_AT_ALL;
    MPI_Request requests[2 * group->size];
    int num_requests = 0;
    *has_more = false;
    for (int step = 1; step < group->size; step++) {
        const int source = (group->rank + group->size - step) % group->size,
                  target = (group->rank + step) % group->size;
        const word_range in = what->receives[source],
                         out = is_gather ? what->receives[group->rank] : what->sends[target];
        if (in.count > done)
            TRY(mpi_status(
                MPI_Irecv(word_at(what, is_gather ? what->data : what->received, in.begin + done),
                          words_from(done, in.count), word_type(what), source, 0, group->comm,
                          &requests[num_requests++])));
        if (out.count > done)
            TRY(mpi_status(MPI_Isend(word_at(what, what->data, out.begin + done),
                                     words_from(done, out.count), word_type(what), target, 0,
                                     group->comm, &requests[num_requests++])));
        *has_more |= in.count > done + MOST_WORDS || out.count > done + MOST_WORDS;
    }
    return await_requests(group->watch, num_requests, requests);
}

static leyden_status run(const collectives *links, const collective *what, void *stream,
                         const idle_work *meanwhile)
{
    (void)stream;
    if (meanwhile)
        TRY(work_until_all_come(links->group, meanwhile));
    bool has_more = what->kind == GATHER_AT_ALL || what->kind == EXCHANGE;
    for (int64_t done = 0; !has_more && done < what->count; done += MOST_WORDS)
        TRY(sum_or_broadcast(links->group, what, word_at(what, what->data, done),
                             words_from(done, what->count)));
    for (int64_t done = 0; has_more; done += MOST_WORDS)
        TRY(exchange_part(links->group, what, done, &has_more));
    return LEYDEN_SUCCESS;
}

const collective_table *mpi_collectives(void)
{
    static const collective_table table = {.run = run};
    return &table;
}
