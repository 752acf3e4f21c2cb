/* Moves scattered 64-bit words of an array that every worker has, of which each word has one owner.
 * A worker names the words that it uses. It can then fetch them from their owners, or add its parts
 * of them to the owners'. */
#ifndef LEYDEN_ENGINE_EXCHANGE_WORD_EXCHANGE_H
#define LEYDEN_ENGINE_EXCHANGE_WORD_EXCHANGE_H

#include "engine/queue/queue.h"

typedef struct owned_word {
    int index, owner;
} owned_word;

/* In CPU memory. Words that the worker owns itself may be among them. */
typedef struct word_list {
    owned_word *words;
    int count;
} word_list;

/* The words that this worker wants from others, or those that they ask of it. */
typedef struct word_side {
    staging_buffer ranges;          /* by rank, in CPU memory */
    staging_buffer indices, values; /* for one rank after another */
    int count;
} word_side;

/* All zero but for the queue until it is planned. */
typedef struct word_exchange {
    work_queue *queue;
    word_side wanted, asked;
    staging_buffer decoy; /* a rehearsal's words end here, and spoil no array */
} word_exchange;

leyden_status allocate_word_list(word_list *list, size_t most, memory_pool *scratch);

static inline void list_word(word_list *list, int index, int owner)
{
    list->words[list->count++] = (owned_word){index, owner};
}

/* Names some words as every other rank's. Adding them back leaves their sums on all ranks. */
void list_words_of_all(word_list *list, const worker_team *team, index_range indices);

/* All of these are collective, and do nothing on one rank. */

/* `status` is that of making the list. Clears `keeps_sizes`, unless it is NULL, if any message
 * changes its size. */
leyden_status word_exchange_plan(word_exchange *exchange, leyden_status status,
                                 const word_list *list, memory_pool *scratch, bool *keeps_sizes);
void fetch_words(const word_exchange *exchange, void *array);
void add_words_back(const word_exchange *exchange, int64_t *array);

#endif
