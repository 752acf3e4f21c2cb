/* Sets up and queues exceptions and the terms of single atoms. */
#include "engine/forces/exceptions.h"

#include "physics/electrodes.h"
#include "physics/slots.h"

#include <limits.h>
#include <stdlib.h>

static leyden_status upload_exclusions(exception_terms *terms, const model_exception *merged,
                                       int count, memory_pool *scratch)
{
    atom_arrays *atoms = &terms->atoms->arrays;
    if (count > INT_MAX / 2)
        return FAIL(LEYDEN_ERROR_MODEL, "%d exceptions are too many: the limit is %d", count,
                    INT_MAX / 2);
    atoms->num_exclusions = 2 * count;
    const size_t start_bytes = ((size_t)atoms->num_atoms + 1) * sizeof(int);
    const size_t id_bytes = (size_t)atoms->num_exclusions * sizeof(int);
    int *starts = pool_allocate(scratch, LEYDEN_MEMORY_HOST, start_bytes);
    int *ids = pool_allocate(scratch, LEYDEN_MEMORY_HOST, id_bytes);
    TRY(pool_status(scratch));
    for (int i = 0; i < count; i++) {
        starts[merged[i].first]++;
        starts[merged[i].second]++;
    }
    for (int id = 0; id < atoms->num_atoms; id++)
        starts[id + 1] += starts[id];
    for (int i = count - 1; i >= 0; i--) {
        ids[--starts[merged[i].first]] = merged[i].second;
        ids[--starts[merged[i].second]] = merged[i].first;
    }
    atoms->exclusion_starts = pool_upload(&terms->queue->pool, starts, start_bytes);
    atoms->exclusion_ids = pool_upload(&terms->queue->pool, ids, id_bytes);
    atoms->exclusion_slots = pool_allocate(&terms->queue->pool, LEYDEN_MEMORY_DEVICE, id_bytes);
    return LEYDEN_SUCCESS;
}

static exception_kind kind_of(const model_exception *pair)
{
    return (exception_kind){(pair->parts & LEYDEN_PAIR_COULOMB) != 0,
                            (pair->parts & LEYDEN_PAIR_LENNARD_JONES) != 0,
                            pair->charge_product,
                            pair->coulomb_weight,
                            pair->sigma,
                            4 * pair->epsilon};
}

static bool is_plain_exclusion(const exception_kind *kind)
{
    return kind->replaces_coulomb && kind->replaces_lennard_jones && kind->charge_product == 0 &&
           kind->coulomb_weight == 0 && kind->four_epsilon == 0;
}

/* Pairs with an electrode atom come last, for the solve. */
static leyden_status upload_pairs(exception_terms *terms, const model_exception *merged, int count,
                                  memory_pool *scratch)
{
    const leyden_model *model = terms->atoms->model;
    exception_pair *pairs = pool_allocate(scratch, LEYDEN_MEMORY_HOST, count * sizeof *pairs);
    exception_kind *kinds = pool_allocate(scratch, LEYDEN_MEMORY_HOST, count * sizeof *kinds);
    TRY(pool_status(scratch));
    int num_pairs = 0, num_kinds = 0;
    for (int late = 0; late <= 1; late++) {
        terms->first_with_electrode = num_pairs;
        for (int i = 0; i < count; i++) {
            const int first = merged[i].first, second = merged[i].second;
            const exception_kind kind = kind_of(&merged[i]);
            const bool is_plain = is_plain_exclusion(&kind);
            if ((model->electrode_of[first] >= 0 || model->electrode_of[second] >= 0) != late ||
                (is_plain && model->method != LEYDEN_METHOD_PME))
                continue;
            pairs[num_pairs++] = (exception_pair){first, second, is_plain ? -1 : num_kinds};
            if (!is_plain)
                kinds[num_kinds++] = kind;
        }
    }
    terms->count = num_pairs;
    terms->arrays.pairs = pool_upload(&terms->queue->pool, pairs, num_pairs * sizeof *pairs);
    terms->arrays.kinds = pool_upload(&terms->queue->pool, kinds, num_kinds * sizeof *kinds);
    terms->arrays.periodic = model->periodic_exceptions;
    return LEYDEN_SUCCESS;
}

static leyden_status upload_weighted_pairs(exception_terms *terms, const model_exception *merged,
                                           int count, memory_pool *scratch)
{
    if (terms->atoms->model->num_expressions == 0)
        return LEYDEN_SUCCESS;
    weighted_pair *pairs = pool_allocate(scratch, LEYDEN_MEMORY_HOST, count * sizeof *pairs);
    TRY(pool_status(scratch));
    for (const model_exception *pair = merged; pair < merged + count; pair++)
        if (pair->expression_weight != 0)
            pairs[terms->num_weighted_pairs++] =
                (weighted_pair){pair->first, pair->second, pair->expression_weight};
    terms->weighted_pairs =
        pool_upload(&terms->queue->pool, pairs, terms->num_weighted_pairs * sizeof *pairs);
    return LEYDEN_SUCCESS;
}

leyden_status exceptions_set_up(exception_terms *terms, memory_pool *scratch)
{
    model_exception *merged = NULL;
    int count = 0;
    TRY(model_merge_exceptions(terms->atoms->model, &merged, &count));
    leyden_status status = upload_exclusions(terms, merged, count, scratch);
    if (status == LEYDEN_SUCCESS)
        status = upload_pairs(terms, merged, count, scratch);
    if (status == LEYDEN_SUCCESS)
        status = upload_weighted_pairs(terms, merged, count, scratch);
    free(merged);
    return status;
}

/* This rank's share of the pairs from `first` on. */
static index_range share_of_pairs(const exception_terms *terms, int first)
{
    return slice_of_range(terms->sharing->share, (index_range){first, terms->count}, RUN_SIZE);
}

static void declare_pairs(const worker_halo *halo, const void *pairs, size_t size,
                          index_range range)
{
    for (int atom = 0; atom < 2 && range.begin < range.end; atom++)
        halo_add_atoms(halo, (const int *)((const char *)pairs + size * (size_t)range.begin) + atom,
                       range.end - range.begin, (int)(size / sizeof(int)));
}

void exceptions_declare_needs(const exception_terms *terms, const worker_halo *halo)
{
    halo_add_exceptions(halo, terms->arrays.pairs);
    declare_pairs(halo, terms->arrays.pairs, sizeof(exception_pair),
                  share_of_pairs(terms, terms->first_with_electrode));
    declare_pairs(halo, terms->weighted_pairs, sizeof(weighted_pair),
                  slice_of_items(terms->sharing->share, terms->num_weighted_pairs, RUN_SIZE));
}

void exceptions_add_potentials(const exception_terms *terms, const tile_pass *pass,
                               potential_pairs pairs)
{
    const index_range range =
        share_of_pairs(terms, pairs == AMONG_ALL ? 0 : terms->first_with_electrode);
    if (range.begin < range.end)
        ENQUEUE(terms->queue, forces.exception_potentials, pass, &terms->arrays, range, pairs);
}

void exceptions_add_forces(const exception_terms *terms, const worker_halo *halo,
                           const tile_pass *pass)
{
    exception_arrays arrays = terms->arrays;
    index_range range = share_of_pairs(terms, 0);
    if (halo->is_current) {
        arrays.pairs = halo->exceptions;
        range = (index_range){0, halo->exception_room};
    }
    if (range.begin < range.end)
        ENQUEUE(terms->queue, forces.exception_forces, pass, &arrays, range);
    const index_range weighted =
        slice_of_items(terms->sharing->share, terms->num_weighted_pairs, RUN_SIZE);
    if (pass->law->expressions && weighted.begin < weighted.end)
        ENQUEUE(terms->queue, forces.weighted_pair_forces, pass, terms->weighted_pairs, weighted);
}

void add_single_atom_terms(const exception_terms *terms, atom_output output)
{
    const surroundings *around = &terms->atoms->frame.around;
    if (output != ATOM_FORCES || has_atom_forces(around))
        ENQUEUE(terms->queue, forces.atom_terms, &terms->atoms->arrays, terms->sharing->slice,
                around, output);
}

void exceptions_add_shares(const exception_terms *terms, const tile_pass *pass, exact_sum *shares)
{
    const int counts[] = {[EXCEPTION_TERMS] = terms->count,
                          [WEIGHTED_TERMS] = pass->law->expressions ? terms->num_weighted_pairs : 0,
                          [SINGLE_ATOM_TERMS] = pass->atoms->num_atoms};
    for (int list = EXCEPTION_TERMS; list <= SINGLE_ATOM_TERMS; list++) {
        const share_job job = {.terms = (term_list)list,
                               .range =
                                   slice_of_items(terms->sharing->share, counts[list], RUN_SIZE),
                               .exceptions = terms->arrays,
                               .weighted_pairs = terms->weighted_pairs,
                               .around = terms->atoms->frame.around,
                               .shares = shares};
        if (job.range.begin < job.range.end)
            ENQUEUE(terms->queue, forces.share_terms, pass, &job);
    }
}

void sum_own_moments(const exception_terms *terms, atom_set set)
{
    const atom_arrays *atoms = &terms->atoms->arrays;
    const index_range slots = slots_in_slice(atoms, terms->sharing->slice, set);
    queue_clear(terms->queue, moment_sums(atoms, set), sizeof(exact_sum[NUM_MOMENTS]));
    if (slots.begin < slots.end)
        ENQUEUE(terms->queue, atoms.sum_moments, atoms, set, slots, &terms->atoms->frame.around);
}

void sum_moments(const exception_terms *terms, atom_set set)
{
    sum_own_moments(terms, set);
    sum_at_all(terms->queue, moment_sums(&terms->atoms->arrays, set), MOMENT_WORDS);
}
