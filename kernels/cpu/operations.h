/* The operations that do not depend on the precision; backend.h describes them. */
#ifndef LEYDEN_CPU_OPERATIONS_H
#define LEYDEN_CPU_OPERATIONS_H

#include "backend.h"

/* The function type of a member of a table, from which its prototype is derived. */
#define OPERATION_TYPE(part, name) __typeof__(*((operation_table *)0)->part.name)
#define BACKEND_TYPE(name) __typeof__(*((backend_table *)0)->name)

/* Each row is a part of the operation_table and a name in it. The function is cpu_<name>(). */
#define INVARIANT_OPERATIONS(OPERATION)                                                            \
    OPERATION(atoms, sum_moments)                                                                  \
    OPERATION(forces, atom_terms)                                                                  \
    OPERATION(forces, sum_gyration)                                                                \
    OPERATION(forces, finish_gyration)                                                             \
    OPERATION(forces, gyration_function)                                                           \
    OPERATION(forces, gyration_forces)                                                             \
    OPERATION(electrodes, factor)                                                                  \
    OPERATION(electrodes, invert)                                                                  \
    OPERATION(electrodes, inversion_scratch)                                                       \
    OPERATION(electrodes, read_diagonal)                                                           \
    OPERATION(electrodes, pack_inverse)                                                            \
    OPERATION(electrodes, assemble)                                                                \
    OPERATION(electrodes, substitute)                                                              \
    OPERATION(electrodes, round_solution)                                                          \
    OPERATION(electrodes, extend_vector)                                                           \
    OPERATION(exchange, pack_positions)                                                            \
    OPERATION(exchange, copy_words)                                                                \
    OPERATION(exchange, route_forces)                                                              \
    OPERATION(exchange, drop_foreign_atoms)                                                        \
    OPERATION(exchange, check_headroom)                                                            \
    OPERATION(exchange, deliver)

#define DECLARE_INVARIANT(part, name) OPERATION_TYPE(part, name) cpu_##name;
INVARIANT_OPERATIONS(DECLARE_INVARIANT)

BACKEND_TYPE(free_memory) cpu_free_memory;
BACKEND_TYPE(sum_rows) cpu_sum_rows;
BACKEND_TYPE(restrict_nodes) cpu_restrict_nodes;
BACKEND_TYPE(add_back) cpu_add_back;

int cpu_instruction_set(void);
void cpu_describe(int instruction_set, int threads, char description[DESCRIPTION_SIZE]);
void cpu_describe_blas(char description[DESCRIPTION_SIZE]);

/* precision.c, for each instruction set */
extern const operation_table cpu_table_mixed_0, cpu_table_mixed_1, cpu_table_mixed_2;
extern const operation_table cpu_table_double_0, cpu_table_double_1, cpu_table_double_2;

#endif
