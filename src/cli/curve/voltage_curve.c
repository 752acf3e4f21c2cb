/* Slopes and potentials of zero charge from runs of one cell. */
#include "cli/curve/voltage_curve.h"

#include "cli/analyze/capacitance.h"
#include "cli/job.h"

#include <math.h>
#include <stdlib.h>

static const double NEGLIGIBLE_CHARGE = 1e-6;
static const estimate NO_RESULT = {NAN, NAN, false};

/* Of two independent estimates. */
static estimate weighted_sum(double first_weight, estimate first, double second_weight,
                             estimate second)
{
    return (estimate){first_weight * first.value + second_weight * second.value,
                      hypot(first_weight * first.error, second_weight * second.error),
                      first.is_lower_bound || second.is_lower_bound};
}

static bool is_resolved(estimate change, double negligible)
{
    return fabs(change.value) > fmax(3 * change.error, negligible);
}

static int by_voltage(const void *first, const void *second)
{
    const double a = ((const run_summary *)first)->volts.value;
    const double b = ((const run_summary *)second)->volts.value;
    return (a > b) - (a < b);
}

bool arrange_curve(voltage_curve *curve)
{
    run_summary *runs = curve->runs;
    for (int i = 1; i < curve->num_runs; i++)
        for (int j = 0; j < i; j++)
            if (!check_same_cell(&runs[j], &runs[i]))
                return false;
    qsort(runs, (size_t)curve->num_runs, sizeof *runs, by_voltage);
    for (int i = 1; i < curve->num_runs; i++)
        if (!is_resolved(weighted_sum(1, runs[i].volts, -1, runs[i - 1].volts),
                         NEGLIGIBLE_TABLE_VOLTS))
            return FAILURE("%s and %s are both at %.4g V, within their errors, which gives no "
                           "slope: leave one out, or analyze their trajectories together",
                           runs[i - 1].path, runs[i].path, runs[i].volts.value);
    return true;
}

static estimate slope(estimate low_charge, estimate high_charge, estimate low_volts,
                      estimate high_volts)
{
    const estimate rise = weighted_sum(1, high_charge, -1, low_charge);
    const estimate span = weighted_sum(1, high_volts, -1, low_volts);
    if (!is_resolved(span, NEGLIGIBLE_TABLE_VOLTS))
        return NO_RESULT;
    const double value = rise.value / span.value;
    estimate result = weighted_sum(1 / span.value, rise, value / span.value, span);
    result.value = value;
    return result;
}

/* The two electrodes' charges mirror each other, so their errors do not average out. */
static estimate cell_charge(const run_summary *run)
{
    estimate charge = weighted_sum(0.5, run->charges[1], -0.5, run->charges[0]);
    charge.error = (run->charges[0].error + run->charges[1].error) / 2;
    return charge;
}

curve_interval interval_after(const run_summary *run)
{
    const run_summary *next = run + 1;
    curve_interval interval = {
        .volts = (run->volts.value + next->volts.value) / 2,
        .by_slope = slope(cell_charge(run), cell_charge(next), run->volts, next->volts),
        .by_fluctuation = weighted_sum(0.5, run->fluctuation, 0.5, next->fluctuation)};
    for (int i = 0; i < 2; i++)
        interval.of_electrodes[i] =
            slope(run->charges[i], next->charges[i], run->drops[i], next->drops[i]);
    return interval;
}

/* Where the line through a run and the next one has no charge. */
static estimate crossing_after(const run_summary *run, int electrode)
{
    const estimate low = run[0].charges[electrode], high = run[1].charges[electrode];
    const double share = low.value / (low.value - high.value);
    const double steepness =
        (run[1].drops[electrode].value - run[0].drops[electrode].value) / (high.value - low.value);
    return weighted_sum(
        1, weighted_sum(1 - share, run[0].drops[electrode], share, run[1].drops[electrode]),
        -steepness, weighted_sum(1 - share, low, share, high));
}

const char *zero_charge_potential(const voltage_curve *curve, int electrode, estimate *volts)
{
    const run_summary *found = NULL;
    for (const run_summary *run = curve->runs; run + 1 < curve->runs + curve->num_runs; run++) {
        const estimate low = run[0].charges[electrode], high = run[1].charges[electrode];
        if (!is_resolved(weighted_sum(1, high, -1, low), NEGLIGIBLE_CHARGE))
            continue;
        const bool crosses = low.value * high.value <= 0;
        if (crosses || !is_resolved(low, NEGLIGIBLE_CHARGE) ||
            !is_resolved(high, NEGLIGIBLE_CHARGE))
            found = run;
        if (crosses)
            break;
    }
    *volts = found ? crossing_after(found, electrode) : NO_RESULT;
    return found ? NULL
                 : "no two neighbouring runs have distinct charges that reach zero: add a run at "
                   "or beyond zero charge";
}
