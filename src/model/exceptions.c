/* Exclusions, exceptions and scaled pairs: recording them, and merging them into one a pair. */
#include "model/arguments.h"
#include "status.h"

#include <stdlib.h>

enum { BOTH_PARTS = LEYDEN_PAIR_COULOMB | LEYDEN_PAIR_LENNARD_JONES };

leyden_status model_reserve_exceptions(leyden_model *model, int64_t count)
{
    if (count <= model->exception_capacity)
        return LEYDEN_SUCCESS;
    if (count > MAX_EXCEPTIONS)
        return FAIL(LEYDEN_ERROR_MEMORY, "a model holds at most %d exceptions, not %lld",
                    MAX_EXCEPTIONS, (long long)count);
    /* Merging them takes a second array. */
    TRY(check_machine_memory(2.0 * (double)count * sizeof(model_exception), (double)count,
                             "exceptions"));
    model_exception *exceptions = realloc(model->exceptions, count * sizeof *exceptions);
    if (!exceptions)
        return FAIL(LEYDEN_ERROR_MEMORY, "no memory for %lld exceptions", (long long)count);
    model->exceptions = exceptions;
    model->exception_capacity = (int)count;
    return LEYDEN_SUCCESS;
}

static leyden_status make_room(leyden_model *model)
{
    const int count = model->num_exceptions, left = MAX_EXCEPTIONS - count, more = count / 2 + 64;
    if (count < model->exception_capacity)
        return LEYDEN_SUCCESS;
    return model_reserve_exceptions(model,
                                    (int64_t)count + (more < left ? more : left + (left == 0)));
}

static leyden_status check_exception(const leyden_model *model, const model_exception *exception)
{
    TRY(model_check_ids(model, 2, (const int[]){exception->first, exception->second}));
    if (exception->first == exception->second)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "an atom cannot be paired with itself");
    TRY(model_check_value("the charge product", exception->charge_product, RANGE_FINITE));
    TRY(model_check_value("the Coulomb weight", exception->coulomb_weight, RANGE_NOT_NEGATIVE));
    TRY(model_check_value("sigma", exception->sigma, RANGE_NOT_NEGATIVE));
    TRY(model_check_value("epsilon", exception->epsilon, RANGE_NOT_NEGATIVE));
    TRY(model_check_value("the weight", exception->expression_weight, RANGE_NOT_NEGATIVE));
    return model_check_value("the Lennard-Jones weight", exception->lennard_jones_weight,
                             RANGE_NOT_NEGATIVE);
}

leyden_status model_record_exception(leyden_model *model, int first, int second,
                                     model_exception exception)
{
    exception.first = first < second ? first : second;
    exception.second = first < second ? second : first;
    TRY_FOR(check_exception(model, &exception), "the pair of atoms %d and %d", first, second);
    if (exception.parts) {
        TRY(make_room(model));
        model->exceptions[model->num_exceptions++] = exception;
    }
    return LEYDEN_SUCCESS;
}

leyden_status leyden_model_add_exclusion(leyden_model *model, int first, int second)
{
    REQUIRE(model);
    return model_record_exception(model, first, second, (model_exception){.parts = BOTH_PARTS});
}

leyden_status leyden_model_add_exception(leyden_model *model, int first, int second, int parts,
                                         double charge_product, double sigma, double epsilon)
{
    REQUIRE(model);
    if (parts < 1 || parts > BOTH_PARTS)
        return FAIL(LEYDEN_ERROR_ARGUMENT,
                    "the pair of atoms %d and %d: parts is %d, and must be LEYDEN_PAIR_COULOMB, "
                    "LEYDEN_PAIR_LENNARD_JONES or both",
                    first, second, parts);
    model_exception exception = {.parts = parts};
    if (parts & LEYDEN_PAIR_COULOMB)
        exception.charge_product = charge_product;
    if (parts & LEYDEN_PAIR_LENNARD_JONES) {
        exception.sigma = sigma;
        exception.epsilon = epsilon;
    }
    return model_record_exception(model, first, second, exception);
}

leyden_status leyden_model_add_scaled_pair(leyden_model *model, int first, int second,
                                           double coulomb_weight, double lennard_jones_weight)
{
    REQUIRE(model);
    model_exception exception = {0};
    if (coulomb_weight != 1) {
        exception.parts |= LEYDEN_PAIR_COULOMB;
        exception.coulomb_weight = coulomb_weight;
    }
    if (lennard_jones_weight != 1) {
        exception.parts |= LEYDEN_PAIR_LENNARD_JONES;
        exception.lennard_jones_weight = lennard_jones_weight;
    }
    return model_record_exception(model, first, second, exception);
}

leyden_status leyden_model_add_expression_weight(leyden_model *model, int first, int second,
                                                 double weight)
{
    REQUIRE(model);
    return model_record_exception(
        model, first, second,
        (model_exception){.parts = PAIR_EXPRESSIONS, .expression_weight = weight});
}

int leyden_model_scaled_pair(const leyden_model *model, int index, int atoms[2], double weights[2])
{
    if (!model || !atoms || !weights || index < 0 || index >= model->num_exceptions)
        return 0;
    const model_exception *pair = &model->exceptions[index];
    atoms[0] = pair->first;
    atoms[1] = pair->second;
    weights[0] = pair->parts & LEYDEN_PAIR_COULOMB ? pair->coulomb_weight : 1;
    weights[1] = pair->parts & LEYDEN_PAIR_LENNARD_JONES ? pair->lennard_jones_weight : 1;
    return 1;
}

leyden_status leyden_model_set_periodic_exceptions(leyden_model *model, int periodic)
{
    REQUIRE(model);
    model->periodic_exceptions = periodic != 0;
    return LEYDEN_SUCCESS;
}

static int compare_second_atoms(const void *left, const void *right)
{
    const int a = ((const model_exception *)left)->second;
    const int b = ((const model_exception *)right)->second;
    return (a > b) - (a < b);
}

/* A counting sort by first atom, then a sort of each atom's few records. Merging does not depend
 * on the order of one pair's records. `ends` holds num_atoms + 1 zeros. */
static void sort_by_pair(const leyden_model *model, int *ends, model_exception *sorted)
{
    for (int i = 0; i < model->num_exceptions; i++)
        ends[model->exceptions[i].first + 1]++;
    for (int atom = 0; atom < model->num_atoms; atom++)
        ends[atom + 1] += ends[atom];
    for (int i = 0; i < model->num_exceptions; i++)
        sorted[ends[model->exceptions[i].first]++] = model->exceptions[i];
    for (int atom = 0, start = 0; atom < model->num_atoms; start = ends[atom++])
        if (ends[atom] - start > 1)
            qsort(sorted + start, ends[atom] - start, sizeof *sorted, compare_second_atoms);
}

/* Adds a record's parts to what is known of its pair. */
static leyden_status absorb(model_exception *pair, const model_exception *exception)
{
    const int repeated = pair->parts & exception->parts;
    if (repeated)
        return FAIL(LEYDEN_ERROR_MODEL,
                    "the %s term of atoms %d and %d is named twice by exclusions, exceptions or "
                    "scaled pairs",
                    repeated & LEYDEN_PAIR_COULOMB         ? "Coulomb"
                    : repeated & LEYDEN_PAIR_LENNARD_JONES ? "Lennard-Jones"
                                                           : "expression",
                    pair->first, pair->second);
    pair->parts |= exception->parts;
    if (exception->parts & LEYDEN_PAIR_COULOMB) {
        pair->charge_product = exception->charge_product;
        pair->coulomb_weight = exception->coulomb_weight;
    }
    if (exception->parts & LEYDEN_PAIR_LENNARD_JONES) {
        pair->sigma = exception->sigma;
        pair->epsilon = exception->epsilon;
        pair->lennard_jones_weight = exception->lennard_jones_weight;
    }
    if (exception->parts & PAIR_EXPRESSIONS)
        pair->expression_weight = exception->expression_weight;
    return LEYDEN_SUCCESS;
}

static void resolve(const leyden_model *model, model_exception *pair)
{
    const int first = pair->first, second = pair->second;
    if (!(pair->parts & PAIR_EXPRESSIONS))
        pair->expression_weight =
            pair->parts & LEYDEN_PAIR_LENNARD_JONES ? pair->lennard_jones_weight : 1;
    if (pair->expression_weight == 1)
        pair->parts &= ~PAIR_EXPRESSIONS;
    if (pair->lennard_jones_weight != 0) {
        model_mix_lennard_jones(model, first, second, &pair->sigma, &pair->epsilon);
        pair->epsilon *= pair->lennard_jones_weight;
        pair->lennard_jones_weight = 0;
    }
    if (model->electrode_of[first] >= 0 || model->electrode_of[second] >= 0) {
        pair->parts &= ~LEYDEN_PAIR_COULOMB;
        pair->charge_product = pair->coulomb_weight = 0;
    }
}

static leyden_status merge_in_place(const leyden_model *model, model_exception *sorted, int *count)
{
    int kept = 0;
    for (int i = 0; i < model->num_exceptions;) {
        model_exception pair = sorted[i++];
        while (i < model->num_exceptions && sorted[i].first == pair.first &&
               sorted[i].second == pair.second)
            TRY(absorb(&pair, &sorted[i++]));
        resolve(model, &pair);
        if (pair.parts && !model_wall_removes_pair(model, pair.first, pair.second))
            sorted[kept++] = pair;
    }
    *count = kept;
    return LEYDEN_SUCCESS;
}

leyden_status model_merge_exceptions(const leyden_model *model, model_exception **merged,
                                     int *count)
{
    *merged = NULL;
    *count = 0;
    if (model->num_exceptions == 0)
        return LEYDEN_SUCCESS;

    model_exception *sorted = calloc(model->num_exceptions, sizeof *sorted);
    int *ends = calloc((size_t)model->num_atoms + 1, sizeof *ends);
    leyden_status status;
    if (sorted && ends) {
        sort_by_pair(model, ends, sorted);
        status = merge_in_place(model, sorted, count);
    } else {
        status =
            FAIL(LEYDEN_ERROR_MEMORY, "no memory to sort %d exceptions", model->num_exceptions);
    }
    free(ends);
    if (status == LEYDEN_SUCCESS)
        *merged = sorted;
    else
        free(sorted);
    return status;
}
