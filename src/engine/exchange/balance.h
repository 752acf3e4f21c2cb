/* From each rank's times to the slices with which all finish soonest. */
#ifndef LEYDEN_ENGINE_EXCHANGE_BALANCE_H
#define LEYDEN_ENGINE_EXCHANGE_BALANCE_H

/* In any one unit of time, without waiting. */
typedef struct rank_load {
    double before_solve, after_solve; /* work that does not depend on the slice */
    double electrolyte_rows, electrode_rows;
} rank_load;

/* The lesser of each part. */
rank_load lesser_load(rank_load a, rank_load b);
rank_load blend_loads(rank_load a, rank_load b, double weight_of_b);

/* Rank r has the work from bounds[r] to bounds[r + 1], of 0 to 1. Writes new bounds, and returns
 * the share of the time that they should save. */
double balance_slices(int num_ranks, const rank_load *loads, const double *bounds,
                      double *balanced);

#endif
