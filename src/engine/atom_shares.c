/* The energy and the virial by atom, from what an evaluation has summed. */
#include "engine/results.h"

#include "physics/fixed_point.h"

#include <string.h>

/* Joins real and reciprocal space. `shares` has NUM_SHARES numbers for each id. */
static leyden_status fetch_shares(const worker_context *context, memory_pool *scratch,
                                  double *shares)
{
    const atom_arrays *atoms = &context->atoms.arrays;
    const size_t count = (size_t)atoms->num_atoms;
    exact_sum *sums = pool_download(scratch, context->forces.shares.data, share_bytes(atoms));
    const double *charges = pool_download(scratch, atoms->charges, count * sizeof *charges);
    const int *slot_of = pool_download(scratch, atoms->slot_of, count * sizeof *slot_of);
    TRY(pool_status(scratch));
    for (size_t id = 0; id < count; id++)
        for (int which = 0; which < NUM_SHARES; which++) {
            const double potential =
                (double)share_potentials(atoms, sums, which)[slot_of[id]] / FORCE_SCALE;
            shares[id * NUM_SHARES + which] =
                from_exact_sum(sums[id * NUM_SHARES + which]) + charges[id] * potential / 2;
        }
    return LEYDEN_SUCCESS;
}

static void pass_to_parents(const leyden_model *model, double (*shares)[NUM_SHARES])
{
    for (const model_site *site = model->sites; site < model->sites + model->num_sites; site++)
        for (int which = 0; which < NUM_SHARES; which++) {
            for (int i = 0; i < site->num_parents; i++)
                shares[site->parents[i]][which] += site->weights[i] * shares[site->atom][which];
            shares[site->atom][which] = 0;
        }
}

static leyden_status pick_shares(worker_context *context, memory_pool *scratch,
                                 delivered_quantity quantity, index_range places, double *values)
{
    const leyden_model *model = context->atoms.model;
    const size_t count = (size_t)(places.end - places.begin),
                 width = (size_t)components_of(quantity);
    const int first = quantity == DELIVER_ATOM_VIRIALS ? SHARE_OF_VIRIAL : SHARE_OF_ENERGY;
    double(*shares)[NUM_SHARES] =
        pool_allocate(scratch, LEYDEN_MEMORY_HOST, (size_t)model->num_atoms * sizeof *shares);
    const int *ids = pool_download(scratch, context->host.ids + places.begin, count * sizeof *ids);
    TRY(pool_status(scratch));
    TRY(fetch_shares(context, scratch, (double *)shares));
    if (first == SHARE_OF_VIRIAL)
        TRY(correct_for_shapes(context, scratch, (double *)shares + first, NUM_SHARES));
    pass_to_parents(model, shares);
    for (size_t i = 0; i < count; i++)
        memcpy(values + i * width, &shares[ids[i]][first], width * sizeof *values);
    return LEYDEN_SUCCESS;
}

leyden_status find_atom_shares(worker_context *context, delivered_quantity quantity,
                               index_range places, double *values)
{
    if (places.begin == places.end)
        return LEYDEN_SUCCESS;
    memory_pool scratch = {.device = context->queue.device};
    const leyden_status status = pick_shares(context, &scratch, quantity, places, values);
    pool_release(&scratch);
    return status;
}
