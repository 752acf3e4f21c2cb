/* Either solver's work on the rows of the electrode equations. */
#include "cpu/variant.h"
#include "physics/conjugate_gradients.h"

/* A thread owns a range of rows. */
void VARIANT(place_charges)(void *opaque, const atom_arrays *atoms,
                            const electrode_equations *equations)
{
    const cpu_state *state = opaque;
    const int size = atoms->num_electrode_atoms;
#pragma omp parallel for num_threads(state->threads) if (size > FEW_ITEMS) schedule(static)
    for (int row = 0; row < size; row++)
        place_solution(atoms, equations, row);
}

/* A thread owns a range of places. */
void VARIANT(collect_charges)(void *opaque, const atom_arrays *atoms,
                              const electrode_equations *equations, const inverse_arrays *inverse,
                              double *result, index_range patches)
{
    const cpu_state *state = opaque;
    const index_range places = {patches.begin * INVERSE_TILE, patches.end * INVERSE_TILE};
#pragma omp parallel for num_threads(state->threads) if (length_of(places) > FEW_ITEMS)            \
    schedule(static)
    for (int place = places.begin; place < places.end; place++)
        collect_solution(atoms, equations, inverse, result, place);
}

static void add_sums(cg_sums *sums, cg_sums part)
{
    for (int i = 0; i < CG_SUMS; i++)
        sums->terms[i] += part.terms[i];
}

/* A thread owns whole runs. */
void VARIANT(cg_rows)(void *opaque, const atom_arrays *atoms, const electrode_equations *equations,
                      const cg_arrays *cg, const cg_job *job)
{
    const cpu_state *state = opaque;
    const cg_step step = job->step;
    const bool has_many = length_of(job->runs) * RUN_SIZE > FEW_ITEMS;
#pragma omp parallel for num_threads(state->threads) if (has_many) schedule(static)
    for (int index = job->runs.begin; index < job->runs.end; index++) {
        const listed_rows run = rows_of_run(cg, job, index);
        cg_sums sums = {{0}};
        for (int member = 0; member < run.count; member++)
            add_sums(&sums, cg_row(atoms, equations, cg, step, run.rows[member]));
        if (has_sums(step))
            cg->run_sums[index] = sums;
    }
    if (!has_sums(step) || !job->finishes)
        return;
    for (int electrode = 0; electrode < atoms->num_electrodes; electrode++) {
        const index_range runs = atoms->electrodes[electrode].runs;
        cg->electrode_sums[electrode] = (cg_sums){{0}};
        for (int index = runs.begin; index < runs.end; index++)
            add_sums(&cg->electrode_sums[electrode], cg->run_sums[index]);
    }
    cg_finish(atoms, equations, cg, step);
}

SPECIALISED double sum_row(const atom_arrays *atoms, const cg_arrays *cg, bool is_transpose,
                           int row)
{
    const sparse_matrix matrix = is_transpose ? cg->transpose : cg->factor;
    double sum = 0;
    for (int64_t i = matrix.starts[row]; i < matrix.starts[row + 1]; i++)
        sum += sparse_term(atoms, cg, is_transpose, matrix.entries[i]);
    return sum;
}

/* A thread owns a range of rows. */
void VARIANT(cg_precondition)(void *opaque, const atom_arrays *atoms, const cg_arrays *cg,
                              bool is_transpose, index_range places)
{
    const cpu_state *state = opaque;
    double *sums = is_transpose ? cg->preconditioned : cg->halfway;
#pragma omp parallel for num_threads(state->threads) if (length_of(places) > FEW_ITEMS)            \
    schedule(static)
    for (int place = places.begin; place < places.end; place++) {
        const int row = cg->order[place];
        sums[row] = is_transpose ? sum_row(atoms, cg, true, row) : sum_row(atoms, cg, false, row);
    }
}
