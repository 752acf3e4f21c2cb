/* Refuses what cannot fit in this machine. Linux lends more memory than it has, and kills the
 * process that uses it, so a successful allocation proves nothing. */
#ifndef LEYDEN_MODEL_MACHINE_MEMORY_H
#define LEYDEN_MODEL_MACHINE_MEMORY_H

#include "leyden.h"

/* Charge, sigma, epsilon, position and electrode. */
enum { MODEL_BYTES_PER_ATOM = 6 * sizeof(double) + sizeof(int) };

/* Against all memory and swap, so that nothing is refused that could have worked. The message
 * reads "`count` `things` need ...". */
leyden_status check_machine_memory(double bytes, double count, const char *things);

#endif
