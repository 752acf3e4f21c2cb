/* Seeded random numbers that are the same on every machine. */
#ifndef TESTS_SUPPORT_RANDOM_H
#define TESTS_SUPPORT_RANDOM_H

#include <stdint.h>

/* Any value seeds it. */
typedef struct random_stream {
    uint64_t state;
} random_stream;

double random_between(random_stream *stream, double low, double high);

/** From 0 to count - 1. */
int random_index(random_stream *stream, int count);

/** The numbers from 0 to count - 1 in random order, for the caller to free. */
int *random_permutation(random_stream *stream, int count);

#endif
