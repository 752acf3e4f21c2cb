/* The mean of a correlated series and its standard error, from blocks of 1, 2, 4 ... values. */
#include "cli/analyze/block_average.h"

#include <math.h>

/* From n blocks the error is itself uncertain by 1/sqrt(2(n - 1)): 41% and 27% for these. */
enum { FEWEST_BLOCKS = 4, FEWEST_TRUSTED_BLOCKS = 8 };

void block_average_add(block_average *average, double value)
{
    for (int l = 0; l < NUM_BLOCK_LEVELS; l++) {
        struct block_level *level = &average->levels[l];
        const double deviation = value - level->mean;
        level->count++;
        level->mean += deviation / (double)level->count;
        level->squared_deviations += deviation * (value - level->mean);
        if (level->count % 2 == 1) {
            level->unpaired = value;
            return;
        }
        value = (level->unpaired + value) / 2;
    }
}

/* The variance of the whole series' mean, if the blocks of one level were independent. */
static double variance_of_mean(const block_average *average, int l)
{
    const struct block_level *level = &average->levels[l];
    return ldexp(level->squared_deviations / (double)(level->count - 1), l) /
           (double)average->levels[0].count;
}

/* Blocks of B values miss a share of about g/B of the variance, with g the number of values that
 * are worth one, and their estimate scatters by sqrt(2B/N). From B^3 = 2 N g^2 on, what they miss
 * is the smaller of the two. */
estimate block_average_result(const block_average *average)
{
    const int64_t count = average->levels[0].count;
    estimate result = {count > 0 ? average->levels[0].mean : NAN, NAN, false};
    if (count < 2)
        return result;
    const double uncorrelated = variance_of_mean(average, 0);
    double variance = uncorrelated;
    result.is_lower_bound = uncorrelated > 0;
    for (int l = 1; uncorrelated > 0 && l < NUM_BLOCK_LEVELS; l++) {
        if (average->levels[l].count < FEWEST_BLOCKS)
            break;
        variance = fmax(variance, variance_of_mean(average, l));
        const double inefficiency = variance / uncorrelated;
        if (ldexp(1, 3 * l) >= 2 * (double)count * inefficiency * inefficiency) {
            result.is_lower_bound = average->levels[l].count < FEWEST_TRUSTED_BLOCKS;
            break;
        }
    }
    result.error = sqrt(variance);
    return result;
}

double block_average_independent_count(const block_average *average)
{
    const double error = block_average_result(average).error;
    if (!(error > 0))
        return NAN;
    return (double)average->levels[0].count * variance_of_mean(average, 0) / (error * error);
}

estimate scale_estimate(estimate original, double factor)
{
    return (estimate){original.value * factor, original.error * fabs(factor),
                      original.is_lower_bound};
}
