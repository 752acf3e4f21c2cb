/* A model's expressions on the device, and what follows from their global parameters. */
#ifndef LEYDEN_ENGINE_FORCES_EXPRESSIONS_H
#define LEYDEN_ENGINE_FORCES_EXPRESSIONS_H

#include "engine/atoms/atoms.h"
#include "model/expression_programs.h"
#include "model/expression_study.h"

typedef struct expression_terms {
    work_queue *queue;
    atom_system *atoms;
    expression_programs of_pairs, of_gyration;
    expression_law law;        /* all pair expressions, as one */
    program gyration_function; /* on the device; no instructions if there is none */
    int64_t compilations;

    int num_tails;
    expression_study *tails; /* of the expressions with a long-range correction */

    bool has_parameters; /* the rest, and the law's uniforms, suit the model's parameters */
    double gyration_uniforms[MAX_UNIFORMS];
    double tail_energy, tail_virial; /* each times the volume */
} expression_terms;

leyden_status expressions_set_up(expression_terms *terms, memory_pool *scratch);
/* Adds the pair expressions to a law, in the queue's precision. A GPU compiles its kernels here. */
leyden_status expressions_join_law(expression_terms *terms, pair_law *pairs, memory_pool *scratch);
void expressions_release(expression_terms *terms);

leyden_status expressions_refresh_parameters(expression_terms *terms);

#endif
