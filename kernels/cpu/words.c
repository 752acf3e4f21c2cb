/* Copies scattered words to and from a message. They are too few for threads. */
#include "cpu/operations.h"

#include <string.h>

void cpu_copy_words(void *opaque, const word_copy *copy)
{
    (void)opaque;
    for (int i = 0; i < copy->count; i++) {
        int64_t *word = copy->array + copy->indices[i], *packed = copy->message + i;
        if (copy->way == ADD_WORDS)
            *(uint64_t *)word += (uint64_t)*packed;
        else if (copy->way == PACK_WORDS) /* the array may be of doubles */
            memcpy(packed, word, sizeof *word);
        else
            memcpy(word, packed, sizeof *word);
    }
}
