/* A collective call on a context, with its arguments. Hosts agree on it, the first of them sends it
 * to a service, and workers perform it. */
#ifndef LEYDEN_SERVICE_CALL_H
#define LEYDEN_SERVICE_CALL_H

#include "expression/parser.h"

#include <stdint.h>

typedef enum call_kind {
    CALL_GOODBYE, /* ends the service */
    CALL_CREATE,
    CALL_DESTROY,
    CALL_SET_ATOMS,
    CALL_SET_CHARGES,
    CALL_EVALUATE,
    CALL_BEGIN,
    CALL_END,
    CALL_GET_CAPACITANCES,
    CALL_SETTER /* any call that needs nothing but the arguments below, and returns nothing */
} call_kind;

enum { MAX_CALL_VALUES = 9 };

typedef struct call {
    call_kind kind;
    int setter;      /* which one; it means nothing to the relay */
    int64_t integer; /* a request, an electrode or a step */
    int num_values;  /* 0 stands for a null pointer */
    double values[MAX_CALL_VALUES];
    char name[MAX_NAME_LENGTH + 1]; /* of a parameter */
    const char *path;               /* may differ between hosts; a service gets the first one's */
} call;

/* Returns a call with these arguments, whose kind the caller sets. `values` may be NULL. */
call call_with_values(int64_t integer, int num_values, const double *values);
const double *values_of(const call *asked);

/* Covers all that hosts must agree on. */
uint64_t call_fingerprint(const call *asked);

#endif
