/* What the C reader of keywords needs of a LAMMPS instance. messages.cpp defines it. */
#ifndef LEYDEN_LAMMPS_INSTANCE_H
#define LEYDEN_LAMMPS_INSTANCE_H

#include <leyden.h>
#include <stdbool.h>

#define ANGSTROM 0.1 /* nm */
#define FORMAT(index) __attribute__((format(printf, index, (index) + 1)))

#ifdef __cplusplus
extern "C" {
#endif

typedef struct instance instance;

/* Ends LAMMPS, and the service, with an error. Collective. */
__attribute__((noreturn)) void stop(const instance *lammps, const char *format, ...) FORMAT(2);

/* Stops if the call failed on any rank. Collective. */
void check(const instance *lammps, leyden_status status);

/* Zeros; ends the job if there is no room. */
void *allocate(size_t count, size_t size);

#ifdef __cplusplus
}
#endif

#endif
