/* A variant is one precision on one instruction set. A file that includes this is compiled for
 * each, and names what it exports with VARIANT(). backend.h says what the operations do. */
#ifndef LEYDEN_CPU_VARIANT_H
#define LEYDEN_CPU_VARIANT_H

#include "cpu/state.h"
#include "physics/real.h"

#define JOIN_NAMES(name, set) name##_##set
#define WITH_SUFFIX(name, set) JOIN_NAMES(name, set)
#define VARIANT(name) WITH_SUFFIX(PRECISE(cpu_##name), LEYDEN_INSTRUCTION_SET)

/* For a function whose constant arguments choose what code it becomes. */
#define SPECIALISED static inline __attribute__((always_inline, unused))

/* Atoms side by side in a loop over lanes, which the compiler turns into one or more vectors. */
enum { LANES = LEYDEN_INSTRUCTION_SET == 2 && !LEYDEN_DOUBLE_PAIRS ? 16 : 8 };

void VARIANT(load)(void *opaque, const atom_arrays *atoms, const frame_input *frame);
void VARIANT(sort)(void *opaque, const atom_arrays *atoms, const double_box *box);

void VARIANT(prepare_list)(cpu_state *state, const atom_arrays *atoms);
void VARIANT(release_list)(cpu_state *state);
void VARIANT(reserve_list)(void *opaque, const int64_t entries[2]);
void VARIANT(build_list)(void *opaque, const tile_pass *pass, double radius);
int64_t VARIANT(list_growths)(void *opaque);
void VARIANT(tile_potentials)(void *opaque, const tile_pass *pass, potential_pairs pairs);
void VARIANT(tile_forces)(void *opaque, const tile_pass *pass, atom_set set);
void VARIANT(count_pairs)(void *opaque, const tile_pass *pass, atom_set set, pair_counts *counts);

void VARIANT(exception_potentials)(void *opaque, const tile_pass *pass,
                                   const exception_arrays *exceptions, index_range range,
                                   potential_pairs pairs);
void VARIANT(exception_forces)(void *opaque, const tile_pass *pass,
                               const exception_arrays *exceptions, index_range range);

void VARIANT(weighted_pair_forces)(void *opaque, const tile_pass *pass, const weighted_pair *pairs,
                                   index_range range);

void VARIANT(plan_pme)(void *opaque, const atom_arrays *atoms, const pme_grid *grid);
void VARIANT(release_pme)(cpu_state *state);
void VARIANT(set_pme_box)(void *opaque, const double_box *box, double splitting);
void VARIANT(spread_charges)(void *opaque, const atom_arrays *atoms, atom_set set, bool add,
                             double largest_charge);
void VARIANT(convolve)(void *opaque, const atom_arrays *atoms, bool with_virial);
void VARIANT(gather_potentials)(void *opaque, const atom_arrays *atoms, atom_set set);
void VARIANT(gather_forces)(void *opaque, const atom_arrays *atoms, bool with_energy);

void VARIANT(build_matrix)(void *opaque, const atom_arrays *atoms, const double_box *box,
                           const pair_law *law, const surroundings *around, double shift,
                           double *matrix);
void VARIANT(place_charges)(void *opaque, const atom_arrays *atoms,
                            const electrode_equations *equations);

void VARIANT(apply_inverse)(void *opaque, const atom_arrays *atoms, const float *tiles,
                            index_range range, const electrode_equations *equations);
void VARIANT(cg_rows)(void *opaque, const atom_arrays *atoms, const electrode_equations *equations,
                      const cg_arrays *cg, cg_step step, index_range own_runs);
void VARIANT(cg_totals)(void *opaque, const atom_arrays *atoms,
                        const electrode_equations *equations, const cg_arrays *cg, cg_step step);

#endif
