/* The virial: what the kernels summed, and the terms that depend on the cell as a whole. */
#include "engine/results.h"

#include "physics/host_arrays.h"
#include "physics/virial.h"

static virial_sum total_virial(const worker_context *context)
{
    const evaluation *current = &context->current;
    virial_sum sum;
    for (int which = 0; which < NUM_VIRIAL_COMPONENTS; which++)
        sum.components[which] = from_exact_sum(current->totals.virial[which]);
    add_isotropic_virial(&sum, background_energy(context));
    const double tail = context->forces.dispersion_virial + context->forces.expressions.tail_virial;
    if (tail != 0)
        add_isotropic_virial(&sum, tail / box_volume(&context->atoms.frame.box));
    /* The slab correction goes as the height over the area. */
    const double slab = from_exact_sum(current->totals.sums[SUM_SLAB]);
    sum.components[VIRIAL_XX] += slab;
    sum.components[VIRIAL_YY] += slab;
    sum.components[VIRIAL_ZZ] -= slab;
    return sum;
}

/* Takes the symmetric part of separation x force from the sum. */
static void take_outer_product(double *sum, double_vector d, double_vector f)
{
    sum[VIRIAL_XX] -= d.x * f.x;
    sum[VIRIAL_YY] -= d.y * f.y;
    sum[VIRIAL_ZZ] -= d.z * f.z;
    sum[VIRIAL_XY] -= (d.x * f.y + d.y * f.x) / 2;
    sum[VIRIAL_XZ] -= (d.x * f.z + d.z * f.x) / 2;
    sum[VIRIAL_YZ] -= (d.y * f.z + d.z * f.y) / 2;
}

/* The kernels have counted each site as if it followed a strain, which its shape's offset does not.
 * The field's force has no part in the virial. */
leyden_status correct_for_shapes(worker_context *context, memory_pool *scratch, double *virials,
                                 size_t stride)
{
    if (!context->atoms.arrays.sites.has_shapes)
        return LEYDEN_SUCCESS;
    const leyden_model *model = context->atoms.model;
    double field[3];
    TRY(find_field(context, field));
    atom_arrays copy = context->atoms.arrays;
    const size_t by_id = (size_t)copy.num_atoms, word = sizeof(int64_t);
    const double *positions = fetch_positions(&context->atoms, scratch);
    const double *charges = pool_download(scratch, copy.charges, by_id * sizeof(double));
    copy.slot_of = pool_download(scratch, copy.slot_of, by_id * sizeof(int));
    copy.forces = pool_download(scratch, copy.forces, 3 * word * (size_t)copy.num_slots);
    if (copy.wide_forces)
        copy.wide_forces = pool_download(scratch, copy.wide_forces, word * count_wide_words(&copy));
    TRY(pool_status(scratch));
    for (const model_site *site = model->sites; site < model->sites + model->num_sites; site++) {
        const double_vector force = add_scaled(force_on(&copy, site->atom, false),
                                               -charges[site->atom], vector_at(field, 0));
        const site_arms arms =
            arms_of(&context->atoms.frame.box, positions, site->num_parents, site->parents);
        const site_arms on_parents = shape_forces(&site->shape, arms, force);
        double *sum = virials + stride * site->atom;
        take_outer_product(sum, shape_offset(&site->shape, arms), force);
        take_outer_product(sum, scaled(-1, arms.second), on_parents.second);
        take_outer_product(sum, scaled(-1, arms.third), on_parents.third);
    }
    return LEYDEN_SUCCESS;
}

leyden_status find_virial(worker_context *context, double virial[9])
{
    static const int layout[9] = {VIRIAL_XX, VIRIAL_XY, VIRIAL_XZ, VIRIAL_XY, VIRIAL_YY,
                                  VIRIAL_YZ, VIRIAL_XZ, VIRIAL_YZ, VIRIAL_ZZ};
    virial_sum sum = total_virial(context);
    memory_pool scratch = {.device = context->queue.device};
    const leyden_status status = correct_for_shapes(context, &scratch, sum.components, 0);
    pool_release(&scratch);
    TRY(status);
    for (int entry = 0; entry < 9; entry++)
        virial[entry] = sum.components[layout[entry]];
    return LEYDEN_SUCCESS;
}
