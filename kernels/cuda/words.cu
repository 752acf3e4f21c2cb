// Copies scattered words to and from a message.
#include "cuda/accumulate.cuh"
#include "cuda/operations.cuh"

namespace gpu
{

// A thread owns one word of the message.
__global__ static void copy_each_word(word_copy copy)
{
    const int64_t i = thread_index();
    int64_t *word = copy.array + (i < copy.count ? copy.indices[i] : 0);
    await_predecessor();
    if (i >= copy.count)
        return;
    if (copy.way == ADD_WORDS)
        add_integer(word, copy.message[i]);
    else if (copy.way == PACK_WORDS)
        copy.message[i] = *word;
    else
        *word = copy.message[i];
}

void copy_words(void *opaque, const word_copy *copy)
{
    launch_chained(state_of(opaque), copy_each_word, blocks_for(copy->count), THREADS, 0, *copy);
}

} // namespace gpu
