/* Takes one direction after another out of the answers. LAPACK's singular vectors would save few
 * modes, and their bits would depend on its threads. */
#include "engine/electrodes/modes.h"

#include <math.h>
#include <string.h>

enum { POWER_STEPS = 3 };

/* Less than this share of the scale, for each row, is the rounding of floats. */
#define NEGLIGIBLE 2e-8

typedef struct search {
    int count;
    double modes[MOST_MODES][INVERSE_TILE];
    double rest[NUM_PROBES][INVERSE_TILE]; /* what the modes leave of each probe's answer */
} search;

/* Four sums side by side, which the compiler may not form by itself. */
static double dot(const double *a, const double *b)
{
    double sums[4] = {0};
    for (int i = 0; i < INVERSE_TILE; i += 4)
        for (int j = 0; j < 4; j++)
            sums[j] += a[i + j] * b[i + j];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

static void add_multiple(double *restrict sum, double factor, const double *restrict vector)
{
    for (int i = 0; i < INVERSE_TILE; i++)
        sum[i] += factor * vector[i];
}

static void normalise(double *vector)
{
    const double factor = 1 / sqrt(dot(vector, vector));
    for (int i = 0; i < INVERSE_TILE; i++)
        vector[i] *= factor;
}

/* The direction is orthogonal to the modes already, but for rounding. */
static void add_mode(search *found, const double *direction)
{
    double *mode = found->modes[found->count];
    memcpy(mode, direction, sizeof found->modes[0]);
    for (int earlier = 0; earlier < found->count; earlier++)
        add_multiple(mode, -dot(mode, found->modes[earlier]), found->modes[earlier]);
    normalise(mode);
    for (int probe = 0; probe < NUM_PROBES; probe++)
        add_multiple(found->rest[probe], -dot(found->rest[probe], mode), mode);
    found->count++;
}

/* The power method, from the largest of the remaining answers. */
static void add_strongest_mode(search *found, int largest)
{
    double direction[INVERSE_TILE];
    memcpy(direction, found->rest[largest], sizeof direction);
    for (int step = 0; step < POWER_STEPS; step++) {
        double next[INVERSE_TILE] = {0};
        normalise(direction);
        for (int probe = 0; probe < NUM_PROBES; probe++)
            add_multiple(next, dot(found->rest[probe], direction), found->rest[probe]);
        memcpy(direction, next, sizeof direction);
    }
    add_mode(found, direction);
}

/* Each mode has been fitted to the probes, so one probe fewer counts in the mean of what is left.
 */
static bool add_modes(search *found, mode_request request, const int *electrodes)
{
    double squared_norm = 0;
    for (int electrode = 0; electrode < request.num_electrodes; electrode++) {
        double uniform[INVERSE_TILE];
        for (int i = 0; i < INVERSE_TILE; i++)
            uniform[i] = electrodes[i] == electrode;
        const double count = dot(uniform, uniform);
        if (count > 0)
            add_mode(found, uniform);
        squared_norm += count * request.scale * request.scale;
    }
    for (int probe = 0; probe < request.num_electrodes; probe++)
        if (dot(found->rest[probe], found->rest[probe]) > NEGLIGIBLE * NEGLIGIBLE * squared_norm)
            add_mode(found, found->rest[probe]);
    for (int free_probes = NUM_PROBES - request.num_electrodes;; free_probes--) {
        double sum = 0, most = 0;
        int largest = 0;
        for (int probe = 0; probe < NUM_PROBES; probe++) {
            const double square = dot(found->rest[probe], found->rest[probe]);
            sum += square;
            largest = square > most ? probe : largest;
            most = fmax(most, square);
        }
        if (sum <= free_probes * request.error * request.error * squared_norm)
            return true;
        if (found->count == MOST_MODES)
            return false;
        add_strongest_mode(found, largest);
    }
}

int find_modes(mode_request request, const int *electrodes, const double *answers,
               probe_values modes[INVERSE_TILE])
{
    search found = {0};
    for (int i = 0; i < INVERSE_TILE; i++)
        for (int probe = 0; probe < NUM_PROBES; probe++)
            found.rest[probe][i] = answers[i * NUM_PROBES + probe];
    if (!add_modes(&found, request, electrodes))
        return MOST_MODES + 1;
    for (int i = 0; i < INVERSE_TILE; i++)
        for (int mode = 0; mode < NUM_PROBES; mode++)
            modes[i].of[mode] = mode < found.count ? (float)found.modes[mode][i] : 0;
    return found.count;
}
