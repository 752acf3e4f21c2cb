/* Seeded random numbers, from the SplitMix64 sequence (Steele, Lea and Flood, 2014). */
#include "random.h"

#include "allocation.h"

static uint64_t next_bits(random_stream *stream)
{
    stream->state += 0x9e3779b97f4a7c15U;
    uint64_t bits = stream->state;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31U);
}

double random_between(random_stream *stream, double low, double high)
{
    return low + (high - low) * ((double)(next_bits(stream) >> 11U) * 0x1p-53);
}

int random_index(random_stream *stream, int count)
{
    return (int)(next_bits(stream) % (uint64_t)count);
}

int *random_permutation(random_stream *stream, int count)
{
    int *order = allocate_zeros(count, sizeof *order);
    for (int i = 0; i < count; i++) {
        const int place = random_index(stream, i + 1);
        order[i] = order[place];
        order[place] = i;
    }
    return order;
}
