/* The links between ranks that a projection assumes. docs/scaling.md explains the presets. */
#include "cli/bench/links.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    rank_link link;
    leyden_backend backend;
} presets[] = {{{"nvlink", 5, 360}, LEYDEN_BACKEND_CUDA},
               {{"infiniband", 10, 45}, LEYDEN_BACKEND_CUDA},
               {{"shared-memory", 2, 2}, LEYDEN_BACKEND_CPU}};
enum { NUM_PRESETS = sizeof presets / sizeof *presets };

bool read_link(const char *text, void *target)
{
    rank_link *link = target;
    for (int i = 0; i < NUM_PRESETS; i++)
        if (strcmp(text, presets[i].link.name) == 0) {
            *link = presets[i].link;
            return true;
        }
    char *colon = NULL, *end = NULL;
    link->latency_us = strtod(text, &colon);
    if (colon == text || *colon != ':')
        return false;
    link->gb_per_second = strtod(colon + 1, &end);
    snprintf(link->name, sizeof link->name, "%g:%g", link->latency_us, link->gb_per_second);
    return *end == '\0' && link->latency_us >= 0 && link->latency_us <= 1e9 &&
           link->gb_per_second >= 1e-9 && link->gb_per_second <= 1e9;
}

int links_of_backend(leyden_backend backend, rank_link links[MAX_LINKS])
{
    int count = 0;
    for (int i = 0; i < NUM_PRESETS && count < MAX_LINKS; i++)
        if (presets[i].backend == backend)
            links[count++] = presets[i].link;
    return count;
}

void print_link(const rank_link *link, FILE *table)
{
    fprintf(table, "\nprojection for the link %s: %g us a step, %g GB/s a rank each way\n",
            link->name, link->latency_us, link->gb_per_second);
}
