/* The steps from a parsed expression to a program: derivatives, hoisting and lowering. */
#ifndef LEYDEN_EXPRESSION_COMPILATION_H
#define LEYDEN_EXPRESSION_COMPILATION_H

#include "expression/graph.h"

/* ---- Analytic derivatives. Steps, floors and table entries count as constant. ---- */

/* By an input that is not the distance, with all other inputs held. */
node_id derivative_by(expression_graph *graph, node_id root, node_id input);

/* r times the derivative by r. For a power of r that is a multiple of the power itself, so the
 * force of a sum of powers costs little more than its energy. */
node_id derivative_by_log_distance(expression_graph *graph, node_id root);

/* ---- Hoisting takes out of a pair's work what depends on one atom or on parameters alone ---- */

/* Rewrites sqrt(a1 a2) as sqrt(a1) sqrt(a2), and moves constants into such sums and products of the
 * two atoms' values. What feeds a step, an index or an exponent is left as it is, to keep its
 * rounding. `is_not_negative` says that of each of the atoms' inputs. */
node_id separate_atoms(expression_graph *graph, node_id root, const bool *is_not_negative);

/* The new inputs, as expressions of the old. An atom's are written for the first atom. */
typedef struct hoisted_inputs {
    int num_uniforms, num_atom_values;
    node_id uniforms[MAX_UNIFORMS], atom_values[MAX_ATOM_VALUES];
} hoisted_inputs;

/* Rewrites the roots in terms of new inputs. With `atoms_stay`, the atoms' inputs are kept. */
leyden_status hoist_inputs(expression_graph *graph, int num_roots, node_id *roots, bool atoms_stay,
                           hoisted_inputs *inputs);

/* ---- Lowering turns nodes of a graph into a program ---- */

enum { MAX_INSTRUCTIONS = 20000 };

/* The program reads the graph's table, and leaves an output of NO_NODE alone. The caller frees its
 * instructions, after a failure too. */
leyden_status lower_to_program(const expression_graph *graph, int num_outputs,
                               const node_id *outputs, program *code);

/* As run_program(), where NaN is an input or output that is not known. A product with zero is
 * known. `inputs` are by operation, from OP_UNIFORM on, and NULL for all unknown. */
void run_with_unknowns(const program *code, const double *const inputs[4], double *outputs);

#endif
