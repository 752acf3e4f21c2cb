/* Counts what this rank sends and receives, through MPI's profiling interface. */
#ifndef TESTS_HOSTS_SERVICE_TRAFFIC_H
#define TESTS_HOSTS_SERVICE_TRAFFIC_H

#include <stdint.h>

/** Bytes since the last call, in every kind of message that leyden uses. The root of a gather or a
 *  scatter is counted as any other rank is. */
int64_t take_traffic(void);

/** Calls of MPI_Send() since the last call. The engine's own messages are not among them. */
int take_sends(void);

#endif
