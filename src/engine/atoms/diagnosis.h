/* Turns a fault that a kernel flagged into an error that names the atoms. Each function returns
 * that error. */
#ifndef LEYDEN_ENGINE_ATOMS_DIAGNOSIS_H
#define LEYDEN_ENGINE_ATOMS_DIAGNOSIS_H

#include "engine/atoms/atoms.h"

/* These three are collective. */
leyden_status explain_bad_frame(const atom_system *atoms, const motion *moved);
leyden_status explain_split_pair(const atom_system *atoms);
leyden_status explain_overflow(const atom_system *atoms);

/* For an evaluation whose arrays are gone. `id` is an atom whose force did not fit, or -1. */
leyden_status explain_late_fault(const atom_system *atoms, const tally *totals, int id);
leyden_status explain_escape(const atom_system *atoms, int id);
leyden_status explain_singular_matrix(const atom_system *atoms, int id);

#endif
