/* Reads the values of options. */
#include "cli/option_values.h"

#include "leyden.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

bool read_word(const char *text, const char *const *words, int *index)
{
    for (*index = 0; words[*index]; ++*index)
        if (strcmp(text, words[*index]) == 0)
            return true;
    return false;
}

bool read_number(const char *text, double *number)
{
    char *end = NULL;
    *number = strtod(text, &end);
    return end != text && *end == '\0' && isfinite(*number);
}

bool read_counts(const char *text, int how_many, int *counts)
{
    for (int i = 0; i < how_many; i++) {
        char *end = NULL;
        const long long count = strtoll(text, &end, 10);
        if (!isdigit((unsigned char)*text) || count < 1 || count > INT_MAX ||
            *end != (i + 1 < how_many ? 'x' : '\0'))
            return false;
        counts[i] = (int)count;
        text = end + 1;
    }
    return true;
}

bool read_index(const char *text, int *index)
{
    *index = 0;
    return strcmp(text, "0") == 0 || read_counts(text, 1, index);
}

bool read_indices(const char *text, int capacity, int *indices, int *num_indices)
{
    for (*num_indices = 0; *num_indices < capacity;) {
        char *end = NULL;
        const long long index = strtoll(text, &end, 10);
        if (!isdigit((unsigned char)*text) || index > INT_MAX)
            return false;
        indices[(*num_indices)++] = (int)index;
        if (*end != ',')
            return *end == '\0';
        text = end + 1;
    }
    return false;
}

bool read_ascending_counts(const char *text, int largest, int capacity, int *counts,
                           int *num_counts)
{
    bool ok = read_indices(text, capacity, counts, num_counts);
    for (int i = 0; ok && i < *num_counts; i++)
        ok = counts[i] > (i > 0 ? counts[i - 1] : 0) && counts[i] <= largest;
    return ok;
}

bool read_sharing(const char *text, int *sharing)
{
    static const struct {
        const char *list;
        int sharing;
    } choices[] = {{"auto", LEYDEN_SHARE_AUTO},
                   {"none", LEYDEN_SHARE_NOTHING},
                   {"no-grid", LEYDEN_SHARE_NOTHING},
                   {"grid", LEYDEN_SHARE_GRID},
                   {"solve", LEYDEN_SHARE_SOLVE | LEYDEN_SHARE_AUTO},
                   {"solve,grid", LEYDEN_SHARE_SOLVE | LEYDEN_SHARE_GRID},
                   {"grid,solve", LEYDEN_SHARE_SOLVE | LEYDEN_SHARE_GRID},
                   {"solve,no-grid", LEYDEN_SHARE_SOLVE},
                   {"no-grid,solve", LEYDEN_SHARE_SOLVE}};
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++)
        if (strcmp(text, choices[i].list) == 0) {
            *sharing = choices[i].sharing;
            return true;
        }
    return false;
}

bool read_range(const char *text, double range[2])
{
    char *end = NULL;
    range[0] = strtod(text, &end);
    return end != text && *end == ':' && isfinite(range[0]) && read_number(end + 1, &range[1]) &&
           range[0] < range[1];
}
