/* Sorts atoms into kinds by an expression's parameters, and runs it on those kinds. */
#include "model/expression_study.h"

#include "expression/arithmetic.h"
#include "expression/compilation.h"

#include <stdlib.h>
#include <string.h>

static bool are_alike(const model_graph *all, int first, int second)
{
    for (int column = 0; column < all->num_columns; column++)
        if (all->columns[column][first] != all->columns[column][second])
            return false;
    return true;
}

static uint64_t hash_atom(const model_graph *all, int atom)
{
    uint64_t hash = 0;
    for (int column = 0; column < all->num_columns; column++) {
        const double value = all->columns[column][atom] + 0.0;
        uint64_t bits = 0;
        memcpy(&bits, &value, sizeof bits);
        hash = (hash ^ bits ^ bits >> 32) * 0x9e3779b97f4a7c15U;
    }
    return hash ^ hash >> 32;
}

static leyden_status find_kinds(expression_study *study)
{
    const size_t count = (size_t)study->all.num_real_atoms, num_buckets = 2 * count + 1;
    study->kind_of = calloc(3 * count, sizeof(int));
    int *buckets = calloc(num_buckets, sizeof *buckets); /* a kind, plus 1 */
    if (!study->kind_of || !buckets) {
        free(buckets);
        return OUT_OF_MEMORY;
    }
    study->examples = study->kind_of + count;
    study->populations = study->examples + count;
    for (int atom = 0; atom < (int)count; atom++) {
        size_t place = hash_atom(&study->all, atom) % num_buckets;
        while (buckets[place] && !are_alike(&study->all, study->examples[buckets[place] - 1], atom))
            place = (place + 1) % num_buckets;
        if (!buckets[place]) {
            study->examples[study->num_kinds] = atom;
            buckets[place] = ++study->num_kinds;
        }
        study->kind_of[atom] = buckets[place] - 1;
        study->populations[study->kind_of[atom]]++;
    }
    free(buckets);
    return LEYDEN_SUCCESS;
}

leyden_status study_open(const leyden_model *model, int expression, expression_study *study)
{
    *study = (expression_study){.own = &model->expressions[expression]};
    TRY(model_graph_open(model, &study->all));
    TRY(model_graph_add(&study->all, expression, &study->nodes));
    TRY(lower_to_program(&study->all.graph, 1, &study->nodes.energy, &study->energy));
    if (study->own->is_of_gyration)
        return LEYDEN_SUCCESS;
    study->is_plainly_symmetric =
        graph_swap_atoms(&study->all.graph, study->nodes.energy) == study->nodes.energy;
    TRY(study->all.graph.status);
    return find_kinds(study);
}

void study_close(expression_study *study)
{
    free(study->kind_of);
    free(study->energy.instructions);
    graph_close(&study->all.graph);
}

double study_energy(const expression_study *study, const double *parameters, const int kinds[2],
                    const double separation[3])
{
    double values[2][MAX_EXPRESSION_NAMES], energy = 0;
    for (int side = 0; side < 2; side++)
        model_graph_values(&study->all, study->examples[kinds[side]], values[side]);
    const real3 d = {separation[0], separation[1], separation[2]};
    const pair_geometry geometry =
        describe_geometry(d, squared_norm(d), inverse_sqrt(squared_norm(d)));
    run_program(&study->energy, &(program_inputs){{parameters, values[0], values[1], geometry.of}},
                &energy);
    return energy;
}

void study_run_for_any(const expression_study *study, const program *code, const int kinds[2],
                       double *outputs)
{
    double values[2][MAX_EXPRESSION_NAMES];
    const double *inputs[4] = {NULL, NULL, NULL, NULL};
    for (int side = 0; side < 2; side++) {
        if (kinds[side] >= 0) {
            model_graph_values(&study->all, study->examples[kinds[side]], values[side]);
            inputs[1 + side] = values[side];
        }
    }
    run_with_unknowns(code, inputs, outputs);
}

static bool always_vanishes(const expression_study *study, const program *code, int kind, int other)
{
    double outputs[2][4] = {{0}};
    study_run_for_any(study, code, (const int[]){kind, other}, outputs[0]);
    study_run_for_any(study, code, (const int[]){other, kind}, outputs[1]);
    for (int i = 0; i < 4; i++)
        if (outputs[0][i] != 0 || outputs[1][i] != 0)
            return false;
    return true;
}

static bool kind_is_active(const expression_study *study, const program *code, int kind)
{
    if (always_vanishes(study, code, kind, -1))
        return false;
    for (int other = 0; other < study->num_kinds; other++)
        if (study->num_kinds > FEW_KINDS || !always_vanishes(study, code, kind, other))
            return true;
    return false;
}

leyden_status mark_active_atoms(expression_study *study, bool *is_active)
{
    const expression_nodes *nodes = &study->nodes;
    const node_id roots[] = {nodes->energy, nodes->force[0], nodes->force[1], nodes->force[2]};
    program code;
    const leyden_status status =
        lower_to_program(&study->all.graph, study->own->force[0] ? 4 : 1, roots, &code);
    bool *of_kind = calloc((size_t)study->num_kinds + 1, sizeof *of_kind);
    const bool has_memory = of_kind != NULL;
    if (status == LEYDEN_SUCCESS && has_memory) {
        for (int kind = 0; kind < study->num_kinds; kind++)
            of_kind[kind] = kind_is_active(study, &code, kind);
        for (int atom = 0; atom < study->all.num_real_atoms; atom++)
            is_active[atom] |= of_kind[study->kind_of[atom]];
    }
    free(of_kind);
    free(code.instructions);
    return has_memory ? status : OUT_OF_MEMORY;
}
