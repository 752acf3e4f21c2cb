/* What can be wrong with an expression beyond its syntax. */
#include "expression/compilation.h"
#include "model/expression_study.h"

#include <math.h>
#include <stdlib.h>

static leyden_status check_settings(const expression_study *study)
{
    const leyden_model *model = study->all.model;
    const model_expression *own = study->own;
    const double cutoff = model_expression_cutoff(model, own);
    if (model->method == LEYDEN_METHOD_NONE)
        return FAIL(LEYDEN_ERROR_MODEL, "the model has no method for pairs: set one");
    if (cutoff > model->cutoff)
        return FAIL(LEYDEN_ERROR_MODEL, "its cutoff, %g nm, is more than the model's, %g nm",
                    cutoff, model->cutoff);
    if (cutoff > 0 && own->switching_distance >= cutoff)
        return FAIL(LEYDEN_ERROR_MODEL,
                    "its switching distance, %g nm, is not below its cutoff, %g nm",
                    own->switching_distance, cutoff);
    if (own->is_shifted && own->switching_distance >= 0)
        return FAIL(LEYDEN_ERROR_MODEL, "it is both shifted and switched: choose one");
    const bool is_central =
        !own->force[0] && !(study->all.graph.nodes[study->nodes.energy].depends & ON_DIRECTION);
    if ((own->is_shifted || own->has_correction) && !is_central)
        return FAIL(LEYDEN_ERROR_UNSUPPORTED,
                    "a law with directions or with forces of its own has no %s",
                    own->is_shifted ? "shift" : "long-range correction");
    if (own->has_correction && model->boundary == LEYDEN_BOUNDARY_SLAB)
        return FAIL(LEYDEN_ERROR_MODEL,
                    "the long-range correction is that of a uniform fluid, which a slab is not");
    if (own->has_correction && study->num_kinds > FEW_KINDS)
        return FAIL(LEYDEN_ERROR_UNSUPPORTED,
                    "the atoms have %d different sets of parameters, and the long-range correction "
                    "takes at most %d",
                    study->num_kinds, FEW_KINDS);
    return LEYDEN_SUCCESS;
}

static long long id_of_kind(const expression_study *study, int kind)
{
    return leyden_model_file_id(study->all.model, study->examples[kind]);
}

/* All kinds up to this one, or with many kinds a few of them. */
static int previous_partner(const expression_study *study, int partner)
{
    return study->num_kinds <= FEW_KINDS ? partner - 1 : partner / 16 - 1;
}

static leyden_status check_index_of(const expression_study *study, const table_index *index,
                                    const program *code, int first, int second)
{
    double value = 0;
    study_run_for_any(study, code, (const int[]){first, second}, &value);
    const unsigned depends = study->all.graph.nodes[index->argument].depends;
    const bool is_known = !isnan(value) || !(depends & ~(unsigned)(ON_FIRST | ON_SECOND));
    if (!is_known || (value >= 0 && value < index->size))
        return LEYDEN_SUCCESS;
    if (depends == 0)
        return FAIL(LEYDEN_ERROR_MODEL,
                    "the table \"%s\" is given the index %g, and has indices from 0 to %d",
                    index->table_name, value, index->size - 1);
    return FAIL(LEYDEN_ERROR_MODEL,
                "atom %lld gives the table \"%s\" the index %g, and it has indices from 0 to %d",
                id_of_kind(study, depends & ON_FIRST ? first : second), index->table_name, value,
                index->size - 1);
}

static leyden_status check_index(const expression_study *study, const table_index *index,
                                 const program *code)
{
    const unsigned depends = study->all.graph.nodes[index->argument].depends;
    if (study->own->is_of_gyration)
        return depends == 0 ? check_index_of(study, index, code, -1, -1) : LEYDEN_SUCCESS;
    const bool is_of_both = depends & ON_FIRST && depends & ON_SECOND;
    for (int kind = 0; kind < study->num_kinds; kind++) {
        for (int other = kind; other >= 0;
             other = is_of_both ? previous_partner(study, other) : -1) {
            TRY(check_index_of(study, index, code, kind, other));
            TRY(check_index_of(study, index, code, other, kind));
        }
    }
    return LEYDEN_SUCCESS;
}

static leyden_status check_indices(const expression_study *study)
{
    const expression_graph *graph = &study->all.graph;
    leyden_status status = LEYDEN_SUCCESS;
    for (int i = 0; i < graph->num_indices && status == LEYDEN_SUCCESS; i++) {
        program code;
        status = lower_to_program(graph, 1, &graph->indices[i].argument, &code);
        if (status == LEYDEN_SUCCESS)
            status = check_index(study, &graph->indices[i], &code);
        free(code.instructions);
    }
    return status;
}

static leyden_status check_exchange(const expression_study *study, const double *parameters,
                                    double r, int first, int second)
{
    const double forth[3] = {2 * r / 7, 3 * r / 7, 6 * r / 7};
    const double back[3] = {-forth[0], -forth[1], -forth[2]};
    const double a = study_energy(study, parameters, (const int[]){first, second}, forth);
    const double b = study_energy(study, parameters, (const int[]){second, first}, back);
    if (fabs(a - b) > 1e-7 * (fabs(a) + fabs(b)) + 1e-12)
        return FAIL(
            LEYDEN_ERROR_MODEL,
            "the energy of atoms %lld and %lld can be %g, and %g with the two exchanged: it "
            "must be symmetric in 1 and 2",
            id_of_kind(study, first), id_of_kind(study, second), a, b);
    return LEYDEN_SUCCESS;
}

/* At a few distances. Global parameters may change, so all but the first have them nudged. */
static leyden_status check_symmetry(const expression_study *study)
{
    static const double shares_of_cutoff[] = {0.421, 0.137, 0.283, 0.659, 0.911};
    const leyden_model *model = study->all.model;
    const double cutoff = model_expression_cutoff(model, study->own);
    double parameters[MAX_EXPRESSION_NAMES];
    model_parameter_values(model, parameters);
    for (size_t n = 0; n < sizeof shares_of_cutoff / sizeof *shares_of_cutoff; n++) {
        const double r = shares_of_cutoff[n] * (cutoff > 0 ? cutoff : 1);
        for (int kind = 0; kind < study->num_kinds; kind += 1 + study->num_kinds / (16 * FEW_KINDS))
            for (int other = kind; other >= 0; other = previous_partner(study, other))
                TRY(check_exchange(study, parameters, r, kind, other));
        for (int i = 0; i < model->num_parameters; i++)
            parameters[i] = parameters[i] == 0 ? 0.01 : 0.99 * parameters[i];
    }
    return LEYDEN_SUCCESS;
}

static leyden_status check_study(const expression_study *study)
{
    if (!study->own->is_of_gyration)
        TRY(check_settings(study));
    TRY(check_indices(study));
    return study->is_plainly_symmetric ? LEYDEN_SUCCESS : check_symmetry(study);
}

leyden_status model_check_expression(const leyden_model *model, int index)
{
    expression_study study;
    leyden_status status = study_open(model, index, &study);
    if (status == LEYDEN_SUCCESS)
        status = check_study(&study);
    study_close(&study);
    TRY_FOR(status, "expression %d", index);
    return LEYDEN_SUCCESS;
}
