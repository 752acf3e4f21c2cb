/* The electrodes' charges, potentials and capacitances after an evaluation. */
#include "engine/electrodes/electrodes.h"

#include "engine/queue/restriction.h"

#include <math.h>
#include <string.h>

/* The solver's potentials share one unknown constant. It is what makes those that were set come
 * out as set, or else the mean zero. */
static void place_solved_potentials(electrode_set *electrodes, const double *solved)
{
    electrode_system *system = &electrodes->system;
    double *potentials = electrodes->potentials, constant = 0;
    const int count = system->atoms->model->num_electrodes;
    for (int electrode = 0; electrode < count; electrode++)
        constant += solved[electrode] / count;
    for (int electrode = 0; electrode < count; electrode++)
        if (!isnan(potentials[electrode]))
            constant = solved[electrode] - potentials[electrode];
    for (int electrode = 0; electrode < count; electrode++)
        if (isnan(potentials[electrode]))
            potentials[electrode] = solved[electrode] - constant;
}

static size_t bytes_to_fetch(const electrode_system *system)
{
    return ((size_t)system->size + system->atoms->model->num_electrodes) * sizeof(double);
}

void electrodes_queue_fetch(electrode_set *electrodes)
{
    const electrode_system *system = &electrodes->system;
    if (electrodes->count == 0)
        return;
    queue_copy(system->queue, electrodes->row_charges, system->atoms->arrays.electrode_charges,
               bytes_to_fetch(system));
    electrodes->has_row_charges = true;
}

leyden_status electrodes_fetch(electrode_set *electrodes)
{
    electrode_system *system = &electrodes->system;
    const int count = system->size;
    if (electrodes->has_results || electrodes->count == 0)
        return LEYDEN_SUCCESS;
    if (!electrodes->has_row_charges)
        TRY(device_download(system->queue->device, electrodes->row_charges,
                            system->atoms->arrays.electrode_charges, bytes_to_fetch(system)));
    place_solved_potentials(electrodes, electrodes->row_charges + count);
    for (int electrode = 0; electrode < system->atoms->model->num_electrodes; electrode++)
        electrodes->charges[electrode] = 0;
    for (int row = 0; row < count; row++)
        electrodes->charges[electrode_of_row(system, row)] += electrodes->row_charges[row];
    electrodes->has_results = true;
    return LEYDEN_SUCCESS;
}

static leyden_status fill_capacitances(electrode_set *electrodes, const tile_pass *pass,
                                       memory_pool *scratch, double *capacitances)
{
    electrode_system *system = &electrodes->system;
    const size_t count = (size_t)system->atoms->model->num_electrodes, size = (size_t)system->size;
    const size_t bytes = size * sizeof(double);
    double *gathered = pool_allocate(scratch, LEYDEN_MEMORY_DEVICE, 3 * bytes);
    double *vector = pool_allocate(scratch, LEYDEN_MEMORY_HOST, bytes);
    if (gathered)
        queue_restriction(system->restriction, system->atoms->arrays.positions, gathered);
    double *positions = pool_download(scratch, gathered, 3 * bytes);
    TRY(ranks_agree(system->queue->group, pool_status(scratch)));
    TRY(owners_share_positions(&system->owners, positions));
    memset(capacitances, 0, count * count * sizeof *capacitances);
    for (size_t j = 0; j < count; j++) {
        memset(vector, 0, bytes);
        add_unit_potential(system, &system->atoms->frame.around, (int)j, positions, vector);
        TRY(ranks_agree(system->queue->group,
                        electrodes->solver->solve_vector(electrodes->solver_state, pass, vector)));
        for (size_t row = 0; row < size; row++)
            capacitances[electrode_of_row(system, row) * count + j] += vector[row];
    }
    return ranks_broadcast(system->queue->group, capacitances, count * count * sizeof *capacitances,
                           system->queue->options->solver_rank);
}

leyden_status electrodes_find_capacitances(electrode_set *electrodes, const tile_pass *pass,
                                           double *capacitances)
{
    electrode_system *system = &electrodes->system;
    if (electrodes->count == 0)
        return LEYDEN_SUCCESS;
    memory_pool scratch = {.device = system->queue->device};
    const leyden_status status = fill_capacitances(electrodes, pass, &scratch, capacitances);
    pool_release(&scratch);
    return status;
}
