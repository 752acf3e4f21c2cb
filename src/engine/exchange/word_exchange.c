/* Tells the owners which words a worker uses, and moves those words. */
#include "engine/exchange/word_exchange.h"

leyden_status allocate_word_list(word_list *list, size_t most, memory_pool *scratch)
{
    *list = (word_list){pool_allocate(scratch, LEYDEN_MEMORY_HOST, most * sizeof(owned_word)), 0};
    return pool_status(scratch);
}

void list_words_of_all(word_list *list, const worker_team *team, index_range indices)
{
    for (int rank = 0; rank < team->size; rank++)
        for (int index = indices.begin; index < indices.end; index++)
            list_word(list, index, rank);
}

/* Makes room for counts[0], counts[stride] and so on, by rank. */
static leyden_status lay_out(work_queue *queue, word_side *side, const int *counts, size_t stride,
                             bool *keeps_sizes)
{
    memory_pool *pool = &queue->pool;
    const size_t size = (size_t)queue->team.size;
    TRY(reserve_staging(pool, &side->ranges, LEYDEN_MEMORY_HOST, size * sizeof(word_range)));
    word_range *ranges = side->ranges.data;
    side->count = 0;
    for (size_t rank = 0; rank < size; rank++) {
        const int count = counts[rank * stride];
        *keeps_sizes &= ranges[rank].count == count;
        ranges[rank] = (word_range){side->count, count};
        side->count += count;
    }
    const size_t count = (size_t)side->count;
    TRY(reserve_staging(pool, &side->indices, LEYDEN_MEMORY_DEVICE, count * sizeof(int)));
    return reserve_staging(pool, &side->values, LEYDEN_MEMORY_DEVICE, count * sizeof(int64_t));
}

static leyden_status upload_wanted(word_exchange *exchange, const word_list *list,
                                   memory_pool *scratch)
{
    work_queue *queue = exchange->queue;
    const word_range *ranges = exchange->wanted.ranges.data;
    const size_t bytes = (size_t)exchange->wanted.count * sizeof(int);
    int *indices = pool_allocate(scratch, LEYDEN_MEMORY_HOST, bytes);
    int *filled = pool_allocate(scratch, LEYDEN_MEMORY_HOST, queue->team.size * sizeof(int));
    TRY(pool_status(scratch));
    size_t span = 0;
    for (const owned_word *word = list->words; word < list->words + list->count; word++) {
        if (word->owner != queue->team.rank)
            indices[ranges[word->owner].begin + filled[word->owner]++] = word->index;
        span = (size_t)word->index < span ? span : (size_t)word->index + 1;
    }
    if (bytes > 0)
        queue_copy(queue, exchange->wanted.indices.data, indices, bytes);
    return queue_has_whole_sums(queue)
               ? LEYDEN_SUCCESS
               : reserve_staging(&queue->pool, &exchange->decoy, LEYDEN_MEMORY_DEVICE,
                                 span * sizeof(int64_t));
}

/* `table` has a row for each rank, with what it wants of each. A rehearsed rank is asked for as
 * much as it wants. */
static leyden_status prepare(word_exchange *exchange, const word_list *list, const int *table,
                             memory_pool *scratch, bool *keeps_sizes)
{
    work_queue *queue = exchange->queue;
    const size_t rank = (size_t)queue->team.rank, size = (size_t)queue->team.size;
    const int *own = table + rank * size;
    const bool is_real = queue_has_whole_sums(queue);
    TRY(lay_out(queue, &exchange->wanted, own, 1, keeps_sizes));
    TRY(lay_out(queue, &exchange->asked, is_real ? table + rank : own, is_real ? size : 1,
                keeps_sizes));
    const void *decoy = exchange->decoy.data;
    TRY(upload_wanted(exchange, list, scratch));
    *keeps_sizes &= exchange->decoy.data == decoy;
    return LEYDEN_SUCCESS;
}

static void move(work_queue *queue, const word_side *from, const word_side *to, bool moves_values)
{
    communicate(queue,
                &(collective){.kind = EXCHANGE,
                              .data = moves_values ? from->values.data : from->indices.data,
                              .word_size = moves_values ? sizeof(int64_t) : sizeof(int),
                              .sends = from->ranges.data,
                              .receives = to->ranges.data,
                              .received = moves_values ? to->values.data : to->indices.data});
}

leyden_status word_exchange_plan(word_exchange *exchange, leyden_status status,
                                 const word_list *list, memory_pool *scratch, bool *keeps_sizes)
{
    work_queue *queue = exchange->queue;
    const size_t rank = (size_t)queue->team.rank, size = (size_t)queue->team.size;
    if (size == 1)
        return status;
    int *table = pool_allocate(scratch, LEYDEN_MEMORY_HOST, size * size * sizeof *table);
    if (status == LEYDEN_SUCCESS)
        status = pool_status(scratch);
    TRY(ranks_agree(queue->group, status));
    TRY(status);
    for (int i = 0; i < list->count; i++)
        table[rank * size + (size_t)list->words[i].owner]++;
    table[rank * size + rank] = 0;
    TRY(ranks_gather(queue->group, table, size * sizeof *table));
    bool is_same = true;
    TRY(queue_settle(queue, prepare(exchange, list, table, scratch, &is_same)));
    if (keeps_sizes)
        *keeps_sizes &= is_same;
    move(queue, &exchange->wanted, &exchange->asked, false);
    return LEYDEN_SUCCESS;
}

static void copy_words(work_queue *queue, const word_side *side, word_way way, void *array)
{
    const word_copy copy = {way, side->count, side->indices.data, array, side->values.data};
    if (side->count > 0)
        ENQUEUE(queue, exchange.copy_words, &copy);
}

static void run(const word_exchange *exchange, const word_side *from, const word_side *to,
                word_way arrival, void *array)
{
    work_queue *queue = exchange->queue;
    if (queue->team.size == 1)
        return;
    copy_words(queue, from, PACK_WORDS, array);
    move(queue, from, to, true);
    copy_words(queue, to, arrival, queue_has_whole_sums(queue) ? array : exchange->decoy.data);
}

void fetch_words(const word_exchange *exchange, void *array)
{
    run(exchange, &exchange->asked, &exchange->wanted, UNPACK_WORDS, array);
}

void add_words_back(const word_exchange *exchange, int64_t *array)
{
    run(exchange, &exchange->wanted, &exchange->asked, ADD_WORDS, array);
}
