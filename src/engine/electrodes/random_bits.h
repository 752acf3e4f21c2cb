/* A linear congruential generator, which is the same on any machine. */
#ifndef LEYDEN_ENGINE_ELECTRODES_RANDOM_BITS_H
#define LEYDEN_ENGINE_ELECTRODES_RANDOM_BITS_H

#include <stdint.h>

/* Advances the state and returns it. The high bits are the good ones. */
static inline uint64_t next_random_bits(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return *state;
}

#endif
