/* How the library's own code reports a failure. */
#ifndef LEYDEN_STATUS_H
#define LEYDEN_STATUS_H

#include "leyden.h"

enum { MESSAGE_SIZE = 1024 };

/* Sets this thread's error message. The arguments may include the present message. */
void set_error_message(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Sets the message and yields the status: return FAIL(LEYDEN_ERROR_MODEL, "atom %d ...", id); */
#define FAIL(status, ...) (set_error_message(__VA_ARGS__), (status))

#define OUT_OF_MEMORY FAIL(LEYDEN_ERROR_MEMORY, "out of memory")

/* Passes a failure on to the caller. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const leyden_status try_status = (call);                                                   \
        if (try_status != LEYDEN_SUCCESS)                                                          \
            return try_status;                                                                     \
    } while (0)

/* As TRY(), and puts what the failure is about before its message: TRY_FOR(call, "atom %d", id); */
#define TRY_FOR(call, format, ...)                                                                 \
    do {                                                                                           \
        const leyden_status try_status = (call);                                                   \
        if (try_status != LEYDEN_SUCCESS)                                                          \
            return FAIL(try_status, format ": %s", __VA_ARGS__, leyden_error_message());           \
    } while (0)

/* Assigns new memory to a pointer. If the allocation gives NULL, fails and keeps the old value. */
#define TRY_ALLOCATE(pointer, allocation)                                                          \
    do {                                                                                           \
        void *try_memory = (allocation);                                                           \
        if (!try_memory)                                                                           \
            return OUT_OF_MEMORY;                                                                  \
        (pointer) = try_memory;                                                                    \
    } while (0)

#define TRY_RESIZE(array, count)                                                                   \
    TRY_ALLOCATE(array, realloc(array, (size_t)(count) * sizeof *(array)))

/* Refuses a null argument of a public function, or of the worker_ function of the same name. */
#define REQUIRE(pointer)                                                                           \
    do {                                                                                           \
        if (!(pointer))                                                                            \
            return FAIL(LEYDEN_ERROR_ARGUMENT, "leyden_%s: %s is NULL",                            \
                        &__func__[sizeof "leyden"], #pointer);                                     \
    } while (0)

#endif
