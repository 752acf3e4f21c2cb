/* A variant is one precision on one instruction set. A file that includes this is compiled for
 * each, and names what it exports with VARIANT(). backend.h says what the operations do. */
#ifndef LEYDEN_CPU_VARIANT_H
#define LEYDEN_CPU_VARIANT_H

#include "cpu/operations.h"
#include "cpu/state.h"
#include "physics/real.h"

#define JOIN_NAMES(name, set) name##_##set
#define WITH_SUFFIX(name, set) JOIN_NAMES(name, set)
#define VARIANT(name) WITH_SUFFIX(PRECISE(cpu_##name), LEYDEN_INSTRUCTION_SET)

/* For a function whose constant arguments choose what code it becomes. */
#define SPECIALISED static inline __attribute__((always_inline, unused))

/* Atoms side by side in a loop over lanes, which the compiler turns into one or more vectors. */
enum { LANES = LEYDEN_INSTRUCTION_SET == 2 && !LEYDEN_DOUBLE_PAIRS ? 16 : 8 };

/* As INVARIANT_OPERATIONS, but the function is VARIANT(name). */
#define VARIANT_OPERATIONS(OPERATION)                                                              \
    OPERATION(atoms, load)                                                                         \
    OPERATION(atoms, sort)                                                                         \
    OPERATION(exchange, mark_listed_atoms)                                                         \
    OPERATION(exchange, plan_halo)                                                                 \
    OPERATION(forces, reserve_list)                                                                \
    OPERATION(forces, build_list)                                                                  \
    OPERATION(forces, list_growths)                                                                \
    OPERATION(forces, tile_potentials)                                                             \
    OPERATION(forces, tile_forces)                                                                 \
    OPERATION(forces, count_pairs)                                                                 \
    OPERATION(forces, exception_potentials)                                                        \
    OPERATION(forces, exception_forces)                                                            \
    OPERATION(forces, weighted_pair_forces)                                                        \
    OPERATION(forces, bound_slots)                                                                 \
    OPERATION(forces, direct_pairs)                                                                \
    OPERATION(forces, share_terms)                                                                 \
    OPERATION(forces, weigh_influence)                                                             \
    OPERATION(forces, plan_pme)                                                                    \
    OPERATION(forces, set_pme_box)                                                                 \
    OPERATION(forces, spread_charges)                                                              \
    OPERATION(forces, start_planes)                                                                \
    OPERATION(forces, filter_sheets)                                                               \
    OPERATION(forces, finish_planes)                                                               \
    OPERATION(forces, copy_lines)                                                                  \
    OPERATION(forces, gather_potentials)                                                           \
    OPERATION(forces, gather_forces)                                                               \
    OPERATION(electrodes, build_matrix)                                                            \
    OPERATION(electrodes, place_charges)                                                           \
    OPERATION(electrodes, collect_charges)                                                         \
    OPERATION(electrodes, cg_rows)                                                                 \
    OPERATION(electrodes, cg_precondition)

#define DECLARE_VARIANT(part, name) OPERATION_TYPE(part, name) VARIANT(name);
VARIANT_OPERATIONS(DECLARE_VARIANT)
/* In mixed precision only. */
DECLARE_VARIANT(electrodes, compress_inverse)
DECLARE_VARIANT(electrodes, apply_inverse)

void VARIANT(prepare_list)(cpu_state *state, const atom_arrays *atoms);
void VARIANT(release_list)(cpu_state *state);
void VARIANT(release_pme)(cpu_state *state);

#endif
