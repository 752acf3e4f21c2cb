/* The operations that do not depend on the precision; backend.h describes them. */
#ifndef LEYDEN_CPU_OPERATIONS_H
#define LEYDEN_CPU_OPERATIONS_H

#include "backend.h"

/* machine.c */
int cpu_instruction_set(void);
void cpu_describe(int instruction_set, int threads, char description[DESCRIPTION_SIZE]);
size_t cpu_free_memory(void *opaque);

/* deliver.c */
void cpu_pack_positions(void *opaque, const position_source *source, int count, double *packed);
void cpu_check_headroom(void *opaque, const atom_arrays *atoms);
void cpu_deliver(void *opaque, const atom_arrays *atoms, const delivery *results,
                 evaluation_report *report);

/* routes.c */
void cpu_route_forces(void *opaque, const atom_arrays *atoms, const force_routes *routes,
                      bool with_forces);
void cpu_drop_foreign_forces(void *opaque, const atom_arrays *atoms, const force_routes *routes);

/* atom_terms.c */
void cpu_atom_terms(void *opaque, const atom_arrays *atoms, index_range ids,
                    const surroundings *around, atom_output output);
void cpu_sum_moments(void *opaque, const atom_arrays *atoms, atom_set set,
                     const surroundings *around);

/* gyration.c */
void cpu_sum_gyration(void *opaque, const gyration_arrays *groups, gyration_moment moment,
                      index_range runs);
void cpu_finish_gyration(void *opaque, const gyration_arrays *groups, gyration_moment moment);
void cpu_gyration_function(void *opaque, const gyration_arrays *groups,
                           const double uniforms[MAX_UNIFORMS]);
void cpu_gyration_forces(void *opaque, const atom_arrays *atoms, const gyration_arrays *groups,
                         index_range runs);

/* cholesky.c */
void cpu_describe_blas(char description[DESCRIPTION_SIZE]);
int cpu_factor(void *opaque, int size, double *matrix);
void cpu_invert(void *opaque, int size, double *matrix);
size_t cpu_inversion_scratch(void *opaque, int size);
void cpu_substitute(void *opaque, int size, const double *factor, double *vector);

/* solve.c */
void cpu_read_diagonal(void *opaque, int size, const double *matrix, double *diagonal);
void cpu_pack_inverse(void *opaque, int size, const double *matrix, float *tiles);
void cpu_assemble(void *opaque, const atom_arrays *atoms, const electrode_equations *equations);
void cpu_sum_constraints(void *opaque, const atom_arrays *atoms,
                         const electrode_equations *equations);
void cpu_round_solution(void *opaque, const atom_arrays *atoms,
                        const electrode_equations *equations);

/* row_sums.c */
void cpu_sum_rows(void *opaque, const row_sum_problem *problem);

/* restriction.c */
void cpu_restrict_nodes(void *opaque, const restriction_tables *tables, bool is_float,
                        const void *nodes, void *elements);
void cpu_add_back(void *opaque, const restriction_tables *tables, bool is_float,
                  const void *elements, void *nodes);

/* precision.c, for each instruction set */
extern const operation_table cpu_table_mixed_0, cpu_table_mixed_1, cpu_table_mixed_2;
extern const operation_table cpu_table_double_0, cpu_table_double_1, cpu_table_double_2;

#endif
