/* The mean of a correlated series and its standard error, from blocks of 1, 2, 4 ... values. */
#ifndef LEYDEN_CLI_ANALYZE_BLOCK_AVERAGE_H
#define LEYDEN_CLI_ANALYZE_BLOCK_AVERAGE_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    double value;
    double error;        /* one standard error; NaN for a single value */
    bool is_lower_bound; /* the series is too short against its correlation time to tell more */
} estimate;

enum { NUM_BLOCK_LEVELS = 32 };

/* Starts as zeros. Level l follows the means of blocks of 2^l values. */
typedef struct {
    struct block_level {
        int64_t count;
        double mean, squared_deviations;
        double unpaired; /* the latest block's mean, while the count is odd */
    } levels[NUM_BLOCK_LEVELS];
} block_average;

void block_average_add(block_average *average, double value);

estimate block_average_result(const block_average *average);

/* How many independent values would give that error; NaN if the series is constant. */
double block_average_independent_count(const block_average *average);

/* The same estimate in another unit. */
estimate scale_estimate(estimate original, double factor);

#endif
