/* Compiled kernels on disk: in LEYDEN_CACHE_DIR, or else in leyden/ under the user's cache folder.
 * A file holds its whole source, so that a name alone is never trusted, and appears whole or not at
 * all, so that any number of ranks and jobs may share the folder. */
#ifndef LEYDEN_ENGINE_FORCES_KERNEL_CACHE_H
#define LEYDEN_ENGINE_FORCES_KERNEL_CACHE_H

#include "status.h"

/* For the caller to free; NULL if there is none that is whole. */
void *read_cached_kernel(const char *source);

/* An empty LEYDEN_CACHE_DIR turns the cache off, which is no failure. */
leyden_status write_cached_kernel(const char *source, const void *binary, size_t bytes);

#endif
