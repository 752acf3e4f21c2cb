/* The thermopotentiostat (Deissenbeck et al., Phys. Rev. Lett. 126, 136803): a voltage source
 * behind a resistor with thermal noise, integrated exactly over a step for the empty cell's
 * capacitance. */
#include "engine/electrodes/electrodes.h"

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

leyden_status potentiostat_next_charge(electrode_set *electrodes, const tile_pass *pass,
                                       int64_t step, double length, double *charge)
{
    if (electrodes->empty_capacitance == 0) {
        double capacitances[4] = {0};
        TRY(electrodes_find_capacitances(electrodes, pass, capacitances));
        electrodes->empty_capacitance = capacitances[3];
    }
    const leyden_model *model = electrodes->system.atoms->model;
    const model_thermopotentiostat *source = &model->thermopotentiostat;
    const double capacitance = electrodes->empty_capacitance;
    const double excess = electrodes->potentials[1] - electrodes->potentials[0] -
                          (model->electrodes[1].potential - model->electrodes[0].potential);
    const double relaxed = length / source->time_constant;
    const double noise = sqrt(BOLTZMANN * source->temperature * capacitance * -expm1(-2 * relaxed));
    const double moved =
        capacitance * excess * expm1(-relaxed) + noise * normal_number(source->seed, step);
    *charge = electrodes->charges[1] + moved;
    return LEYDEN_SUCCESS;
}
