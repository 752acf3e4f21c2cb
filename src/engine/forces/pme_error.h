/* A model of PME's error: the squared error of the force between two unit charges, over Coulomb's
 * constant squared, integrated over space. It goes as one over the range, so here the range is 1.
 */
#ifndef LEYDEN_ENGINE_FORCES_PME_ERROR_H
#define LEYDEN_ENGINE_FORCES_PME_ERROR_H

#include "arrays.h"

enum { OPENMM_ORDER = 5, PROFILE_WAVES = 32 };

/* The squared kernel, and that times k^2, integrated over the planes of constant k_x. */
typedef struct kernel_profile {
    ewald_splitting splitting;
    double step; /* between the planes */
    double plain[PROFILE_WAVES], weighted[PROFILE_WAVES];
} kernel_profile;

kernel_profile profile_kernel(ewald_splitting splitting);

/* The error of OpenMM's parameters for a tolerance, which is what the tolerance stands for. */
double error_of_openmm(double tolerance);

/* The compact splitting's shape, whose spectrum's tail takes a small part of that error. */
double shape_for_tolerance(double tolerance);

/* The widest spacing at which a compact splitting has no more than the allowed error. */
double widest_mesh(const kernel_profile *profile, int order, double allowed);

/* The wave number, in 1/nm, beyond which the smooth part has only a tail. */
double main_lobe(ewald_splitting splitting);

#endif
