/* Arrays that grow as a file is read, so that a count which a header only claims takes no memory.
 */
#ifndef LEYDEN_IO_GROWING_ARRAY_H
#define LEYDEN_IO_GROWING_ARRAY_H

#include "status.h"

#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>

/* For an array that gains one element at a time: doubles it whenever its count is a power of two.
 * Returns NULL, and leaves the array as it was, if there is no memory. */
static inline void *with_room_for_one_more(void *array, int count, size_t size)
{
    if (count == INT_MAX)
        return NULL;
    return (count & (count - 1)) ? array : realloc(array, (count ? 2 * (size_t)count : 1) * size);
}

/* The same in a function that returns a status. */
#define TRY_GROW(array, count)                                                                     \
    TRY_ALLOCATE(array, with_room_for_one_more(array, count, sizeof *(array)))

/* For several arrays that grow together. If there is no memory, clears `fits` and returns the old
 * array. */
static inline void *resized(void *array, size_t bytes, bool *fits)
{
    void *larger = realloc(array, bytes);
    if (larger)
        return larger;
    *fits = false;
    return array;
}

#endif
