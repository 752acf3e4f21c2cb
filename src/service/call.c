/* A collective call on a context, with its arguments. */
#include "service/call.h"

#include "mpi/ranks.h"

#include <string.h>

call call_with_values(int64_t integer, int num_values, const double *values)
{
    call asked = {.integer = integer, .num_values = values ? num_values : 0};
    if (values)
        memcpy(asked.values, values, (size_t)num_values * sizeof *values);
    return asked;
}

const double *values_of(const call *asked)
{
    return asked->num_values > 0 ? asked->values : NULL;
}

uint64_t call_fingerprint(const call *asked)
{
    const int64_t integers[] = {asked->kind, asked->setter, asked->integer};
    uint64_t fingerprint = extend_fingerprint(0, integers, sizeof integers);
    fingerprint = extend_fingerprint(fingerprint, asked->name, strlen(asked->name));
    for (int i = 0; i < asked->num_values; i++) {
        const double value = asked->values[i] + 0.0; /* one zero for both signs */
        fingerprint = extend_fingerprint(fingerprint, &value, sizeof value);
    }
    return fingerprint;
}
