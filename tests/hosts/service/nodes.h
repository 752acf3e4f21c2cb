/* Makes one machine look like another kind of job. Both hold for contexts that are made later. */
#ifndef TESTS_HOSTS_SERVICE_NODES_H
#define TESTS_HOSTS_SERVICE_NODES_H

#include <stdbool.h>

/** MPI tells this rank that it shares its memory with no other. */
extern bool is_alone_on_node;

/** The system tells this rank that /dev/shm is full. */
extern bool has_full_shared_memory;

#endif
