/* The links between ranks that a projection assumes. */
#ifndef LEYDEN_CLI_BENCH_LINKS_H
#define LEYDEN_CLI_BENCH_LINKS_H

#include "leyden.h"

#include <stdbool.h>
#include <stdio.h>

enum { MAX_LINKS = 2, MAX_PROJECTED_RANKS = 1024, LINK_NAME_SIZE = 32 };

typedef struct {
    char name[LINK_NAME_SIZE]; /* as --link takes it; empty for no link */
    double latency_us;         /* of one step of a collective */
    double gb_per_second;      /* into or out of one rank */
} rank_link;

/* Reads a preset's name or LATENCY_US:GB_PER_S into a rank_link, as the value of an option. */
bool read_link(const char *text, void *target);

/* Gives the presets that suit a backend, and returns their number. */
int links_of_backend(leyden_backend backend, rank_link links[MAX_LINKS]);

/* The heading of a table of projections. */
void print_link(const rank_link *link, FILE *table);

#endif
