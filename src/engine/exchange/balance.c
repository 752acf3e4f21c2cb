/* Work is taken to be spread evenly over the part of a slice where it was measured. A slow device
 * then looks like a dense region, and repeating the correction converges for either.
 *
 * Electrolyte rows fill any wait. Electrode rows cannot start before the solve has ended, so a rank
 * has less time for them. */
#include "engine/exchange/balance.h"

#include <math.h>
#include <stdbool.h>

rank_load lesser_load(rank_load a, rank_load b)
{
    return (rank_load){fmin(a.before_solve, b.before_solve), fmin(a.after_solve, b.after_solve),
                       fmin(a.electrolyte_rows, b.electrolyte_rows),
                       fmin(a.electrode_rows, b.electrode_rows)};
}

rank_load blend_loads(rank_load a, rank_load b, double weight_of_b)
{
    const double v = 1 - weight_of_b, w = weight_of_b;
    return (rank_load){v * a.before_solve + w * b.before_solve,
                       v * a.after_solve + w * b.after_solve,
                       v * a.electrolyte_rows + w * b.electrolyte_rows,
                       v * a.electrode_rows + w * b.electrode_rows};
}

typedef struct measured_slices {
    int num_ranks;
    const rank_load *loads;
    const double *bounds;
    double solve_end;
} measured_slices;

static double share_that_fits(double cost, double time)
{
    return cost > fmax(time, 0) ? fmax(time, 0) / cost : 1;
}

/* The lowest bound from which up to `end` fits both limits of time. `owner` is the rank that had
 * the work below `end`, and moves along. */
static double take_work(const measured_slices *old, double end, double time, double electrode_time,
                        int *owner)
{
    while (end > 0) {
        while (old->bounds[*owner] >= end)
            --*owner;
        const rank_load *load = &old->loads[*owner];
        const double low = old->bounds[*owner], width = old->bounds[*owner + 1] - low;
        const double cost = (load->electrolyte_rows + load->electrode_rows) * (end - low) / width;
        const double electrode_cost = load->electrode_rows * (end - low) / width;
        const double fitting =
            fmin(share_that_fits(cost, time), share_that_fits(electrode_cost, electrode_time));
        if (fitting < 1)
            return end - fitting * (end - low);
        time -= cost;
        electrode_time -= electrode_cost;
        end = low;
    }
    return 0;
}

/* Fills the ranks from the last. Returns whether all work has found a place. */
static bool fill_ranks(const measured_slices *old, double deadline, double *bounds)
{
    int owner = old->num_ranks - 1;
    bounds[old->num_ranks] = 1;
    for (int rank = old->num_ranks - 1; rank >= 0; rank--) {
        const rank_load *own = &old->loads[rank];
        bounds[rank] =
            take_work(old, bounds[rank + 1], deadline - own->before_solve - own->after_solve,
                      deadline - old->solve_end - own->after_solve, &owner);
    }
    return bounds[0] == 0;
}

double balance_slices(int num_ranks, const rank_load *loads, const double *bounds, double *balanced)
{
    measured_slices old = {num_ranks, loads, bounds, 0};
    for (int rank = 0; rank < num_ranks; rank++)
        old.solve_end = fmax(old.solve_end, loads[rank].before_solve);
    double present = 0, fixed = 0;
    for (const rank_load *own = loads; own < loads + num_ranks; own++) {
        const double rest = own->after_solve + own->electrode_rows;
        present =
            fmax(present, fmax(own->before_solve + own->electrolyte_rows, old.solve_end) + rest);
        fixed = fmax(fixed, old.solve_end + own->after_solve);
    }
    double low = 0, high = 1.001 * present;
    for (int step = 0; step < 30; step++) {
        const double middle = (low + high) / 2;
        *(fill_ranks(&old, middle, balanced) ? &high : &low) = middle;
    }
    fill_ranks(&old, high, balanced);
    balanced[0] = 0;
    return present > 0 ? 1 - fmax(high, fixed) / present : 0;
}
