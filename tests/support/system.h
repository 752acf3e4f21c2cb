/* A model and one configuration of it as plain data, which both leyden and the oracles take. */
#ifndef TESTS_SUPPORT_SYSTEM_H
#define TESTS_SUPPORT_SYSTEM_H

#include <leyden.h>
#include <stdbool.h>

enum { MAX_TEST_ELECTRODES = 3, MAX_TEST_GROUPS = 3, MAX_TEST_TYPES = 4, MAX_TEST_SITES = 32 };
enum { NO_ELECTRODE = -1, HIDDEN_SITE = -1 };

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

typedef struct held_charge {
    bool is_held;
    double charge;
} held_charge;

typedef struct test_site {
    int atom; /* or HIDDEN_SITE, for four-site water whose oxygen is the first parent */
    int num_parents, parents[3];
    double weights[3];
} test_site;

/* The atoms first, first + stride, and so on. */
typedef struct test_group {
    int first, stride, count;
    double strength;
} test_group;

/* Fields mean what the arguments of the model's setters mean. */
typedef struct test_system {
    int num_atoms;
    double (*positions)[3]; /* unwrapped */
    double box[9], origin[3];
    double *charges, *sigmas, *epsilons, *hardnesses;
    double *gaussian_widths, *thomas_fermi_scales; /* NULL for the electrodes' own */
    int *electrode_of;

    leyden_method method;
    bool periodic, periodic_exceptions, dispersion_correction;
    double cutoff, lennard_jones_cutoff, switching_distance, dielectric;
    double tolerance;
    double pme_splitting; /* 0 leaves it and the grid to the tolerance */
    int pme_grid[3];

    leyden_boundary boundary;
    bool boundary_at_origin;
    double slab_vacuum;

    leyden_mixing mixing;
    bool shift;
    int num_types; /* 0 without a table of pairs */
    int *types;
    double pair_sigmas[MAX_TEST_TYPES * MAX_TEST_TYPES];
    double pair_epsilons[MAX_TEST_TYPES * MAX_TEST_TYPES];

    int num_sites;
    test_site sites[MAX_TEST_SITES];

    int num_pairs;
    special_pair *pairs;

    int num_electrodes;
    test_electrode electrodes[MAX_TEST_ELECTRODES];
    held_charge held[MAX_TEST_ELECTRODES];
    bool electrodes_move, total_charge_is_free, total_is_of_electrodes;
    double total_charge;
    double field[3];

    double temperature, time_constant; /* the latter is 0 without a thermopotentiostat */
    uint64_t seed;

    int num_groups;
    test_group groups[MAX_TEST_GROUPS];

    bool keeps_charges; /* the oracle takes the electrode atoms' as they are, and solves nothing */
    bool with_potentials; /* hosts ask for each atom's, and comparisons include them */
} test_system;

/** Uncharged atoms at the origin, with the defaults that leyden.h documents. */
test_system *system_create(int num_atoms);

void system_destroy(test_system *system);

void system_add_pair(test_system *system, special_pair pair);

/** The id of an electrode's nth atom; NO_ELECTRODE counts the atoms outside the electrodes. */
int system_atom_of(const test_system *system, int electrode, int nth);

/** The width and the Thomas-Fermi scale that hold for an atom; zeros in the electrolyte. */
test_electrode system_metal_of(const test_system *system, int atom);

/** The system's model, for the caller to destroy. */
leyden_model *system_model(const test_system *system);

#endif
