/* A model and one configuration of it as plain data, which both leyden and the oracles take. */
#ifndef TESTS_SUPPORT_SYSTEM_H
#define TESTS_SUPPORT_SYSTEM_H

#include <leyden.h>
#include <stdbool.h>

enum { MAX_TEST_ELECTRODES = 3, MAX_TEST_GROUPS = 3, NO_ELECTRODE = -1 };

typedef enum pair_kind { PAIR_EXCLUSION, PAIR_EXCEPTION, PAIR_SCALED } pair_kind;

typedef struct special_pair {
    pair_kind kind;
    int first, second;
    int parts;                                   /* of an exception */
    double charge_product, sigma, epsilon;       /* of an exception */
    double coulomb_weight, lennard_jones_weight; /* of a scaled pair */
} special_pair;

typedef struct test_electrode {
    double potential, gaussian_width, thomas_fermi_scale;
} test_electrode;

/* The atoms first, first + stride, and so on. */
typedef struct test_group {
    int first, stride, count;
    double strength;
} test_group;

/* Fields mean what the arguments of the model's setters mean. */
typedef struct test_system {
    int num_atoms;
    double (*positions)[3]; /* unwrapped */
    double box[9];
    double *charges, *sigmas, *epsilons;
    int *electrode_of;

    leyden_method method;
    bool periodic, periodic_exceptions, dispersion_correction;
    double cutoff, lennard_jones_cutoff, switching_distance, dielectric;
    double tolerance;
    double pme_splitting; /* 0 leaves it and the grid to the tolerance */
    int pme_grid[3];

    int num_pairs;
    special_pair *pairs;

    int num_electrodes;
    test_electrode electrodes[MAX_TEST_ELECTRODES];
    bool total_charge_is_free;
    double total_charge;
    double field[3];

    int num_groups;
    test_group groups[MAX_TEST_GROUPS];
} test_system;

/** Uncharged atoms at the origin, with the defaults that leyden.h documents. */
test_system *system_create(int num_atoms);

void system_destroy(test_system *system);

void system_add_pair(test_system *system, special_pair pair);

/** The id of an electrode's nth atom; NO_ELECTRODE counts the atoms outside the electrodes. */
int system_atom_of(const test_system *system, int electrode, int nth);

/** The system's model, for the caller to destroy. */
leyden_model *system_model(const test_system *system);

#endif
