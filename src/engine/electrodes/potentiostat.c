/* The thermopotentiostat (Deissenbeck et al., Phys. Rev. Lett. 126, 136803): a voltage source
 * behind a resistor with thermal noise, integrated exactly over a step for the empty cell's
 * capacitance. */
#include "engine/context.h"

#include "physics/inline.h"

#define BOLTZMANN 0.00831446261815324 /* kJ/mol/K */

/* SplitMix64's finaliser. */
static uint64_t scramble(uint64_t x)
{
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
    x = (x ^ x >> 27) * 0x94d049bb133111ebU;
    return x ^ x >> 31;
}

/* A standard normal number, by Box and Muller, that depends on the seed and the step alone. */
static double normal_number(uint64_t seed, int64_t step)
{
    const uint64_t golden = 0x9e3779b97f4a7c15U;
    const uint64_t state = scramble(seed + golden) + 2 * golden * (uint64_t)step;
    const double radius = ((double)(scramble(state) >> 11) + 1) * 0x1p-53;
    const double angle = (double)(scramble(state + golden) >> 11) * 0x1p-53;
    return sqrt(-2 * log(radius)) * cos(2 * PI * angle);
}

static leyden_status check_step(worker_context *context, double length)
{
    TRY(enter_context(context));
    if (!(length > 0) || !isfinite(length))
        return FAIL(LEYDEN_ERROR_ARGUMENT, "a step's length must be positive, and is %g ps",
                    length);
    if (context->model->thermopotentiostat.time_constant == 0)
        return LEYDEN_SUCCESS;
    TRY(enter_results(context, 0));
    return fetch_electrodes(context);
}

leyden_status worker_advance(worker_context *context, int64_t step, double length)
{
    REQUIRE(context);
    const double arguments[] = {(double)step, length};
    TRY(ranks_agree_on(&context->device->group, check_step(context, length),
                       extend_fingerprint(0, arguments, sizeof arguments),
                       "the step that they advance"));
    const model_thermopotentiostat *source = &context->model->thermopotentiostat;
    if (source->time_constant == 0)
        return LEYDEN_SUCCESS;
    if (context->electrodes.empty_capacitance == 0) {
        double capacitances[4] = {0};
        TRY(find_capacitances(context, capacitances));
        context->electrodes.empty_capacitance = capacitances[3];
    }
    const evaluation *current = &context->current;
    const model_electrode *electrodes = context->model->electrodes;
    const double capacitance = context->electrodes.empty_capacitance;
    const double excess = current->potentials[1] - current->potentials[0] -
                          (electrodes[1].potential - electrodes[0].potential);
    const double relaxed = length / source->time_constant;
    const double noise = sqrt(BOLTZMANN * source->temperature * capacitance * -expm1(-2 * relaxed));
    const double moved =
        capacitance * excess * expm1(-relaxed) + noise * normal_number(source->seed, step);

    hold_electrode_charge(context, 1, current->charges[1] + moved);

    return LEYDEN_SUCCESS;
}
