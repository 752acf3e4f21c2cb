/* Seeded random systems. All leave every pair clear of the cutoffs. */
#ifndef TESTS_SUPPORT_BUILDERS_H
#define TESTS_SUPPORT_BUILDERS_H

#include "random.h"
#include "system.h"

typedef struct fluid_recipe {
    int num_atoms;
    leyden_method method;
    bool isolated; /* not periodic; the box only says where to put the atoms */
    double cutoff;
    double box[9];
    double empty_share; /* of the box along c */
} fluid_recipe;

/** Atoms at least 0.22 nm apart, some without charge and some without Lennard-Jones.
 *
 *  The fluid is neutral if the number of atoms is even. Its dielectric and PME splitting are so
 *  small that a pair still counts at the cutoff, where a lost one would otherwise go unnoticed. */
test_system *build_fluid(fluid_recipe recipe);

typedef struct capacitor_recipe {
    int num_electrodes;
    int atoms_per_edge;  /* of each electrode, a rough square sheet across a and b */
    int num_electrolyte; /* neutral if even */
    bool triclinic;
    bool upright; /* keeps c along z, as a slab and a finite field need it */
} capacitor_recipe;

/** A cell of 2 x 2 x 3.4 nm, with unlike potentials and widths, and shuffled ids. */
test_system *build_capacitor(capacitor_recipe recipe);

/** 300 atoms of electrolyte and 72 of electrodes, with special pairs and every term of the energy.
 */
test_system *build_full_cell(void);

/** Scales the electrodes down until their Gaussians overlap so much that
 *  no precision tells them apart. They must have no Lennard-Jones. */
void squeeze_electrodes(test_system *system);

/** Fills the space between the atoms before `first` with the remaining ones, as in a fluid. */
void fill_with_fluid(test_system *system, int first, double empty_share, random_stream *stream);

/** Makes a special pair of a share of the pairs in a range of distances, of every kind in turn. */
void add_special_pairs(test_system *system, double shortest, double longest, double share);

/** Makes exceptions ignore the box, and drops those whose atoms are neighbours only across it. */
void ignore_box_in_special_pairs(test_system *system);

/** Says whether all of an atom's distances differ from both cutoffs by more than a margin. */
bool is_clear_of_cutoffs(const test_system *system, int atom, double margin);

/** Nudges atoms until rounding cannot put any pair on the other side of a cutoff. Electrode atoms
 *  move only for each other's sake. */
void clear_cutoffs(test_system *system);

/** Shears the atoms outside the electrodes along x by a sine wave in z, and shifts them along y.
 *  @param distance  nm; the amplitude of the first, and half the length of the second */
void flow(test_system *system, double distance);

enum { NUM_BOUNDARIES = LEYDEN_BOUNDARY_FINITE_FIELD + 1 };

/** Two electrodes of 16 atoms in an upright triclinic cell, with special pairs, at a tolerance of
 * 1e-5.
 *  @param num_electrolyte  neutral if even */
test_system *build_small_cell(leyden_boundary boundary, int num_electrolyte);

/** Two electrodes of 4 atoms and 21 others, in a box of about 0.8 x 0.9 x 2.2 nm with a cutoff from
 *  0.95 to 2 nm. The seed chooses that, the tilts and the atoms. It has special pairs of every
 * kind. */
test_system *build_narrow_cell(leyden_boundary boundary, uint64_t seed);

/** Two rough strips of 2 x 18 nm with 1,150 atoms in all, which is enough for their inverse to be
 *  compressed, and 200 atoms of electrolyte. The cell is triclinic and upright. */
test_system *build_long_cell(leyden_boundary boundary);

#endif
