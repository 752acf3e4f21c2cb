/* Company for a rehearsed CPU rank. Real ranks slow each other down, as they share caches, memory
 * and the processor's power. So while one rank is timed, copies of this process play others on the
 * cores that are free. */
#ifndef LEYDEN_CLI_BENCH_COMPANY_H
#define LEYDEN_CLI_BENCH_COMPANY_H

#include "cli/bench/playlist.h"

#include <sys/types.h>

enum { MOST_COMPANIONS = 255 };

typedef struct {
    int count;
    pid_t processes[MOST_COMPANIONS];
} company;

/* Starts up to num_ranks - 1 copies: as many as the free cores hold and the system grants, and none
 * beside a GPU. */
void company_start(host_program *host, const frame_playlist *playlist, int num_ranks,
                   company *others);
void company_end(const company *others);

#endif
