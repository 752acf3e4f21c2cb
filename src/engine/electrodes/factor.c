/* The solver of double precision: two triangular solves with the Cholesky factor. */
#include "engine/electrodes/matrix.h"

static void substitute(const electrode_matrix *matrix)
{
    const electrode_system *system = matrix->system;
    ENQUEUE(system->queue, electrodes.substitute, system->size, matrix->kept,
            system->equations.right_hand_side);
}

static void find_charges(const electrode_matrix *matrix)
{
    const electrode_system *system = matrix->system;
    const atom_arrays *atoms = &system->atoms->arrays;
    ENQUEUE(system->queue, electrodes.assemble, atoms, &system->equations);
    substitute(matrix);
    ENQUEUE(system->queue, electrodes.round_solution, atoms, &system->equations);
    if (queue_has_whole_sums(system->queue))
        ENQUEUE(system->queue, electrodes.place_charges, atoms, &system->equations);
}

static leyden_status apply_to_vector(const electrode_matrix *matrix, double *vector)
{
    const electrode_system *system = matrix->system;
    const size_t bytes = (size_t)system->size * sizeof *vector;
    queue_copy(system->queue, system->equations.right_hand_side, vector, bytes);
    substitute(matrix);
    return device_download(system->queue->device, vector, system->equations.right_hand_side, bytes);
}

static void select_factor(void *self)
{
    electrode_matrix *matrix = self;
    const double size = matrix->system->size;
    electrode_equations *equations = &matrix->system->equations;
    equations->constrained_sums = equations->solution + matrix->system->size;
    matrix->form = (matrix_form){.bytes = size * size * sizeof(double),
                                 .least_pivot = 1e-12,
                                 .find_charges = find_charges,
                                 .apply_to_vector = apply_to_vector};
}

static double solve_bytes(const void *self)
{
    const electrode_matrix *matrix = self;
    const double size = matrix->system->size;
    return matrix->kept ? size * (size + 1) * sizeof(double) : 0;
}

/* The triangular solves are library calls, which a recording cannot hold. */
const solver_table factor_solver = {.kind = LEYDEN_SOLVER_MATRIX,
                                    .select = select_factor,
                                    .check_memory = matrix_check_memory,
                                    .build = matrix_build,
                                    .constrain = matrix_constrain,
                                    .divide = matrix_divide,
                                    .release = matrix_release,
                                    .solve = matrix_solve,
                                    .solve_vector = matrix_solve_vector,
                                    .solve_bytes = solve_bytes};
