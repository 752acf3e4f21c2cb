/* Conjugate gradients on several workers. Each owns some runs of rows. It fetches the entries of
 * other rows that its products read, and the other runs' sums, so that all finish a step alike. */
#include "engine/electrodes/conjugate_gradients.h"

#include "physics/conjugate_gradients.h"

static index_range runs_of_rank(const cg_solver *cg, int rank)
{
    return even_share((index_range){0, cg->arrays.num_runs}, rank, cg->system->queue->team.size);
}

static index_range places_of_rank(const cg_solver *cg, int rank)
{
    const index_range runs = runs_of_rank(cg, rank);
    return runs.begin < runs.end
               ? (index_range){cg->runs[runs.begin].begin, cg->runs[runs.end - 1].end}
               : (index_range){0, 0};
}

/* Where an array starts, among the words that begin with the residual. */
static int word_of(const cg_solver *cg, const void *array)
{
    return (int)((const double *)array - cg->arrays.residual);
}

static leyden_status start_list(const cg_solver *cg, word_list *list, memory_pool *scratch)
{
    return allocate_word_list(
        list, (size_t)cg->system->size + (size_t)cg->arrays.num_runs * CG_SUMS, scratch);
}

static void list_sums(const cg_solver *cg, word_list *list, int num_terms)
{
    const int first = word_of(cg, cg->arrays.run_sums);
    for (int rank = 0; rank < cg->system->queue->team.size; rank++) {
        const index_range runs = runs_of_rank(cg, rank);
        for (int run = runs.begin; run < runs.end; run++)
            for (int term = 0; term < num_terms; term++)
                list_word(list, first + run * CG_SUMS + term, rank);
    }
}

/* The entries of a vector that this rank's rows of a matrix read. */
static leyden_status list_columns(const cg_solver *cg, sparse_matrix matrix, const double *vector,
                                  word_list *list, memory_pool *scratch)
{
    const size_t size = (size_t)cg->system->size;
    const int64_t *starts = pool_download(scratch, matrix.starts, (size + 1) * sizeof *starts);
    bool *is_read = pool_allocate(scratch, LEYDEN_MEMORY_HOST, size);
    TRY(pool_status(scratch));
    const sparse_entry *entries =
        pool_download(scratch, matrix.entries, (size_t)starts[size] * sizeof *entries);
    TRY(start_list(cg, list, scratch));
    const int *rank_of = cg->system->owners.rank_of;
    for (size_t row = 0; row < size; row++)
        if (rank_of[row] == cg->system->queue->team.rank)
            for (int64_t i = starts[row]; i < starts[row + 1]; i++)
                is_read[entries[i].column] = true;
    for (int row = 0; row < (int)size; row++)
        if (is_read[row])
            list_word(list, word_of(cg, vector) + row, rank_of[row]);
    return LEYDEN_SUCCESS;
}

leyden_status cg_divide(void *self, memory_pool *scratch)
{
    cg_solver *cg = self;
    const cg_arrays *arrays = &cg->arrays;
    row_owners *owners = &cg->system->owners;
    for (int rank = 0; rank < cg->system->queue->team.size; rank++) {
        const index_range places = places_of_rank(cg, rank);
        for (int place = places.begin; place < places.end; place++)
            owners->rank_of[cg->preconditioner.order[place]] = rank;
    }
    word_list list = {0};
    leyden_status status = list_columns(cg, arrays->factor, arrays->residual, &list, scratch);
    if (status == LEYDEN_SUCCESS)
        list_sums(cg, &list, CG_SUMS);
    TRY(word_exchange_plan(&cg->shares.residual, status, &list, scratch, NULL));
    status = list_columns(cg, arrays->transpose, arrays->halfway, &list, scratch);
    TRY(word_exchange_plan(&cg->shares.halfway, status, &list, scratch, NULL));
    return owners_adopt(owners, true, true, scratch);
}

static leyden_status list_held_rows(cg_solver *cg, listed_rows held, word_list *list,
                                    memory_pool *scratch)
{
    work_queue *queue = cg->system->queue;
    TRY(start_list(cg, list, scratch));
    for (const int *row = held.rows; row < held.rows + held.count; row++)
        list_word(list, word_of(cg, cg->arrays.preconditioned) + *row,
                  cg->system->owners.rank_of[*row]);
    list_sums(cg, list, PRECONDITIONED_SUMS);
    if (held.count > 0)
        queue_copy(queue, cg->shares.held_rows, held.rows, (size_t)held.count * sizeof(int));
    return LEYDEN_SUCCESS;
}

leyden_status cg_follow_halo(void *self, listed_rows held, memory_pool *scratch, bool *keeps_sizes)
{
    cg_solver *cg = self;
    word_list list = {0};
    *keeps_sizes &= held.count == cg->shares.num_held;
    cg->shares.num_held = held.count;
    return word_exchange_plan(&cg->shares.preconditioned, list_held_rows(cg, held, &list, scratch),
                              &list, scratch, keeps_sizes);
}

bool cg_is_rehearsed(const cg_solver *cg)
{
    return cg->system->queue->team.size > 1 && !queue_has_whole_sums(cg->system->queue);
}

static void run_job(const cg_solver *cg, const cg_arrays *arrays, cg_job job)
{
    const electrode_system *system = cg->system;
    if (job.finishes || job.runs.begin < job.runs.end)
        ENQUEUE(system->queue, electrodes.cg_rows, &system->atoms->arrays, &system->equations,
                arrays, &job);
}

static void gather_sums(const cg_solver *cg)
{
    work_queue *queue = cg->system->queue;
    word_range parts[queue->team.size];
    for (int rank = 0; rank < queue->team.size; rank++) {
        const index_range runs = runs_of_rank(cg, rank);
        parts[rank] =
            (word_range){(int64_t)CG_SUMS * runs.begin, (int64_t)CG_SUMS * length_of(runs)};
    }
    communicate(queue, &(collective){.kind = GATHER_AT_ALL,
                                     .data = cg->arrays.run_sums,
                                     .count = (int64_t)CG_SUMS * cg->arrays.num_runs,
                                     .word_size = sizeof(double),
                                     .receives = parts});
}

/* The sums travel with whatever the next step reads. */
static void share_step(const cg_solver *cg, cg_step step)
{
    const row_owners *owners = &cg->system->owners;
    if (step == CG_UPDATE) {
        fetch_words(&cg->shares.residual, cg->arrays.residual);
    } else if (step == CG_PRECONDITIONED && owners_use_halo(owners)) {
        fetch_words(&cg->shares.preconditioned, cg->arrays.residual);
    } else {
        if (step == CG_PRECONDITIONED)
            owners_share_charges(owners, cg->arrays.preconditioned);
        gather_sums(cg);
    }
}

/* A rehearsed rank lacks the others' sums, and a breakdown would spare it the later steps. So it
 * finishes on scalars that nothing reads. */
static void finish_step(const cg_solver *cg, cg_step step)
{
    cg_arrays arrays = cg->arrays;
    arrays.scalars += cg_is_rehearsed(cg);
    run_job(cg, &arrays,
            (cg_job){.step = cg_is_rehearsed(cg) ? CG_PRODUCT : step, .finishes = true});
}

/* Every rank makes the whole guess, which needs no message. It makes the direction for all rows
 * that it holds. */
void cg_run_step(const cg_solver *cg, cg_step step)
{
    work_queue *queue = cg->system->queue;
    const bool has_all_rows = queue->team.size == 1 || step == CG_GUESS || step == CG_START;
    cg_job job = {.step = step, .runs = {0, cg->arrays.num_runs}, .finishes = has_all_rows};
    if (step == CG_DIRECTION && owners_use_halo(&cg->system->owners)) {
        job.listed = (listed_rows){cg->shares.held_rows, cg->shares.num_held};
        job.runs.end = (job.listed.count + RUN_SIZE - 1) / RUN_SIZE;
    } else if (step != CG_DIRECTION && !has_all_rows) {
        job.runs = runs_of_rank(cg, queue->team.rank);
    }
    begin_stage(queue, STAGE_SOLVE);
    run_job(cg, &cg->arrays, job);
    if (has_sums(step) && !has_all_rows) {
        share_step(cg, step);
        finish_step(cg, step);
    }
}

void cg_precondition(const cg_solver *cg)
{
    work_queue *queue = cg->system->queue;
    const atom_arrays *atoms = &cg->system->atoms->arrays;
    const index_range places = places_of_rank(cg, queue->team.rank);
    begin_stage(queue, STAGE_SOLVE);
    ENQUEUE(queue, electrodes.cg_precondition, atoms, &cg->arrays, false, places);
    fetch_words(&cg->shares.halfway, cg->arrays.residual);
    ENQUEUE(queue, electrodes.cg_precondition, atoms, &cg->arrays, true, places);
}
