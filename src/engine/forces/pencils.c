/* Lays out the messages between pencils and planes, and exchanges them. */
#include "engine/forces/pencils.h"

#include "physics/grid_parts.h"

/* A pencil that wraps around the grid can meet a rank's planes twice. */
enum { TURNS = 2 };

/* The lines that one rank has for another, on one turn around the grid. */
static grid_patch patch_between(const worker_team *team, const pme_grid *grid, pencil_way way,
                                int sender, int receiver, int turn)
{
    const index_range planes = planes_of_rank(team, grid, way == TO_PENCILS ? sender : receiver);
    grid_patch patch = way == TO_PENCILS ? gathered_pencil(team, grid, receiver)
                                         : pencil_of_rank(team, grid, sender);
    const int begin = planes.begin + turn * grid->size[0], end = planes.end + turn * grid->size[0];
    patch.planes.begin = begin > patch.planes.begin ? begin : patch.planes.begin;
    patch.planes.end = end < patch.planes.end ? end : patch.planes.end;
    if (sender == receiver || patch.planes.end < patch.planes.begin)
        patch.planes.end = patch.planes.begin;
    return patch;
}

/* Gives each rank's message its place, in reals, and returns the reals of all. With a buffer, it
 * also queues the copies into that or out of it. */
static int64_t walk_messages(work_queue *queue, const pme_grid *grid, pencil_way way, bool sends,
                             word_range *ranges, void *buffer)
{
    const worker_team *team = &queue->team;
    line_copy copy = {.is_of_potentials = way == TO_PENCILS, .packs = sends};
    int64_t reals = 0;
    for (int rank = 0; rank < team->size; rank++) {
        ranges[rank].begin = reals;
        for (int turn = 0; turn < TURNS; turn++) {
            const grid_patch patch = patch_between(team, grid, way, sends ? team->rank : rank,
                                                   sends ? rank : team->rank, turn);
            if (buffer && lines_in(patch) > 0) {
                copy.patches[copy.count] = patch;
                copy.starts[copy.count++] = reals;
            }
            reals += (int64_t)lines_in(patch) * grid->size[2];
        }
        ranges[rank].count = reals - ranges[rank].begin;
        if (copy.count > (rank + 1 < team->size ? MOST_PATCHES - TURNS : 0)) {
            ENQUEUE(queue, forces.copy_lines, &copy, buffer);
            copy.count = 0;
        }
    }
    return reals;
}

leyden_status reserve_pencils(work_queue *queue, const pme_grid *grid, pencil_messages *messages)
{
    word_range ranges[queue->team.size];
    for (pencil_way way = FROM_PENCILS; has_pencils(&queue->team) && way <= TO_PENCILS; way++) {
        for (int sends = 0; sends < 2; sends++) {
            const int64_t reals = walk_messages(queue, grid, way, sends, ranges, NULL);
            TRY(reserve_staging(&queue->pool,
                                sends ? &messages->sent[way] : &messages->received[way],
                                LEYDEN_MEMORY_DEVICE, (size_t)reals * queue->kernels->real_size));
        }
    }
    return LEYDEN_SUCCESS;
}

void exchange_pencils(work_queue *queue, const pme_grid *grid, const pencil_messages *messages,
                      pencil_way way)
{
    if (!has_pencils(&queue->team))
        return;
    word_range sends[queue->team.size], receives[queue->team.size];
    walk_messages(queue, grid, way, true, sends, messages->sent[way].data);
    walk_messages(queue, grid, way, false, receives, NULL);
    communicate(queue, &(collective){.kind = EXCHANGE,
                                     .data = messages->sent[way].data,
                                     .word_size = queue->kernels->real_size,
                                     .sends = sends,
                                     .receives = receives,
                                     .received = messages->received[way].data});
    walk_messages(queue, grid, way, false, receives, messages->received[way].data);
}
