/* A solve with a stored matrix, in either form. */
#include "engine/electrodes/matrix.h"

leyden_status matrix_solve_vector(void *self, const tile_pass *pass, double *vector)
{
    (void)pass;
    const electrode_matrix *matrix = self;
    electrode_system *system = matrix->system;
    const double *uniform = matrix->uniform_response;
    const int size = system->size;
    if (!uniform)
        return LEYDEN_SUCCESS;
    TRY(matrix->form.apply_to_vector(matrix, vector));
    double sum = 0, uniform_sum = 0;
    for (int row = 0; row < size; row++) {
        sum += vector[row];
        uniform_sum += uniform[row];
    }
    for (int row = 0; row < size && model_holds_total_charge(system->atoms->model); row++)
        vector[row] -= uniform[row] * sum / uniform_sum;
    return LEYDEN_SUCCESS;
}

leyden_status matrix_divide(void *self, memory_pool *scratch)
{
    const electrode_matrix *matrix = self;
    electrode_system *system = matrix->system;
    for (int row = 0; row < system->size; row++)
        system->owners.rank_of[row] = system->queue->options->solver_rank;
    return owners_adopt(&system->owners, false, false, scratch);
}

leyden_status matrix_solve(void *self, const tile_pass *pass)
{
    (void)pass;
    const electrode_matrix *matrix = self;
    electrode_system *system = matrix->system;
    work_queue *queue = system->queue;
    const atom_arrays *atoms = &system->atoms->arrays;
    const bool is_shared = shares_inverse(queue);
    const bool solves = is_shared || queue->team.rank == queue->options->solver_rank;
    owners_sum_potentials(&system->owners);
    if (solves)
        matrix->form.find_charges(matrix);
    if (is_shared)
        owners_share_charges(&system->owners, atoms->electrode_charges);
    else
        communicate_for_solve(queue, BROADCAST, atoms->electrode_charges,
                              system->size + atoms->num_electrodes);
    /* With only a part of the sums, the last real charges stay. */
    if (is_shared || !solves || !queue_has_whole_sums(queue))
        ENQUEUE(queue, electrodes.place_charges, atoms, NULL);
    return LEYDEN_SUCCESS;
}
