/* Compares results, within limits that follow from the precision and the tolerance. */
#include "comparison.h"

#include "geometry.h"
#include "host.h"

#include <check.h>
#include <float.h>

/* The step of leyden's fixed-point sums, in kJ/mol or kJ/mol/nm. */
static const double QUANTUM = 0x1p-32;
/* nm between neighbours; with a charge, it gives the forces that a tolerance is relative to. */
static const double CONTACT = 0.3;

/* Relative errors that are allowed. */
typedef struct allowance {
    const char *label;
    double arithmetic; /* of one formula, which may err in the same direction for every pair */
    double pair;       /* of one pair's force, from the rounding of positions too */
    double ewald;      /* of electrostatics, from truncation and the grid */
    double charge;     /* of an electrode atom's charge, against the largest one */
    double quanta;     /* absolute, from the conversions to fixed point in one sum */
} allowance;

/* The largest coordinate that the precision has to hold. Floats need never hold one outside a
 * periodic box, but the oracle's and the host's doubles do. */
static double extent(const test_system *system, leyden_precision precision)
{
    double largest = 0;
    if (system->periodic)
        for (int x = 0; x < 3; x++)
            largest = fmax(largest, fabs(system->box[x]) + fabs(system->box[3 + x]) +
                                        fabs(system->box[6 + x]));
    if (!system->periodic || precision == LEYDEN_PRECISION_DOUBLE)
        for (int i = 0; i < system->num_atoms; i++)
            largest = fmax(largest, norm(system->positions[i]));
    return largest;
}

/* A distance is off by about epsilon times the extent, and r^-13 magnifies that 13 times. A
 * tolerance is a root mean square, so the worst atom may be off by several times more, and the
 * solve magnifies that again. */
static allowance allow(const oracle *answer, const test_system *system, leyden_precision precision,
                       double tolerance)
{
    const bool mixed = precision == LEYDEN_PRECISION_MIXED;
    const double epsilon = mixed ? FLT_EPSILON : DBL_EPSILON;
    allowance allowed = {.label = mixed ? "mixed precision" : "double precision"};
    /* Doubles are also added up in doubles, by the thousand. */
    allowed.arithmetic = (mixed ? 8 : 1024) * epsilon;
    allowed.pair =
        allowed.arithmetic + 16 * epsilon * extent(system, precision) / answer->closest_distance;
    if (system->method == LEYDEN_METHOD_PME)
        allowed.ewald = 10 * tolerance + allowed.arithmetic;
    allowed.quanta = QUANTUM * (system->num_atoms + 16);
    if (system->num_electrodes > 0)
        allowed.charge = 2 * allowed.ewald + 4 * allowed.pair + allowed.quanta;
    return allowed;
}

/* Check writes to a file for each assertion that passes, which is too slow for every atom. */
static void require(const allowance *allowed, const char *quantity, int index, double actual,
                    double expected, double limit)
{
    if (!(fabs(actual - expected) <= limit))
        ck_abort_msg("%s: %s %d is %.17g, not %.17g: off by %.3g where %.3g is allowed",
                     allowed->label, quantity, index, actual, expected, actual - expected, limit);
}

static void compare_charges(const results *actual, const results *expected,
                            const test_system *system, const allowance *allowed)
{
    double largest = 0;
    for (int i = 0; i < system->num_atoms; i++)
        if (system->electrode_of[i] != NO_ELECTRODE)
            largest = fmax(largest, fabs(expected->charges[i]));
    double sums[MAX_TEST_ELECTRODES] = {0};
    for (int i = 0; i < system->num_atoms; i++) {
        const int e = system->electrode_of[i];
        const double limit = e == NO_ELECTRODE ? allowed->arithmetic : allowed->charge * largest;
        require(allowed, "the charge of atom", i, actual->charges[i], expected->charges[i], limit);
        if (e != NO_ELECTRODE)
            sums[e] += actual->charges[i];
    }
    for (int e = 0; e < system->num_electrodes; e++)
        require(allowed, "the charge of electrode", e, actual->electrode_charges[e], sums[e],
                allowed->arithmetic * largest * system->num_atoms);
}

static void compare_forces(const results *actual, const results *expected, const oracle *answer,
                           const allowance *allowed)
{
    double largest = 0;
    for (int i = 0; i < expected->num_atoms; i++)
        largest = fmax(largest, fabs(expected->charges[i]));
    const double contact_force = LEYDEN_COULOMB_CONSTANT * largest * largest / (CONTACT * CONTACT);
    const double electrostatic = fmax(allowed->ewald, allowed->charge);
    for (int i = 0; i < expected->num_atoms; i++) {
        const double limit = (allowed->pair + allowed->ewald) * answer->force_scales[i] +
                             electrostatic * contact_force + allowed->quanta;
        for (int x = 0; x < 3; x++)
            require(allowed, "a force on atom", i, actual->forces[i][x], expected->forces[i][x],
                    limit);
    }
}

static double potential_limit(const results *expected, const oracle *answer,
                              const allowance *allowed, int atom)
{
    double largest = 0;
    for (int i = 0; i < expected->num_atoms; i++)
        largest = fmax(largest, fabs(expected->charges[i]));
    return (allowed->pair + allowed->ewald) * answer->potential_scales[atom] +
           fmax(allowed->ewald, allowed->charge) * LEYDEN_COULOMB_CONSTANT * largest / CONTACT +
           allowed->quanta;
}

/* A potential that is solved for is a difference between two of the electrodes' atoms'. */
static void compare_potentials(const results *actual, const results *expected, const oracle *answer,
                               const test_system *system, const allowance *allowed)
{
    for (int i = 0; system->with_potentials && i < system->num_atoms; i++)
        require(allowed, "the potential at atom", i, actual->potentials[i], expected->potentials[i],
                potential_limit(expected, answer, allowed, i));
    double limit = 0;
    for (int e = 0; e < system->num_electrodes; e++)
        limit += potential_limit(expected, answer, allowed, system_atom_of(system, e, 0));
    for (int e = 0; e < system->num_electrodes; e++)
        require(allowed, "the potential of electrode", e, actual->electrode_potentials[e],
                expected->electrode_potentials[e], system->held[e].is_held ? limit : 0);
    const bool is_finite = system->boundary == LEYDEN_BOUNDARY_FINITE_FIELD;
    for (int x = 0; x < 3; x++)
        require(allowed, "field component", x, actual->field[x], expected->field[x],
                is_finite ? limit / system->box[8] : 0);
}

static double energy_limit(const oracle *answer, const allowance *allowed, leyden_term term)
{
    const results *exact = answer->exact;
    const double *scales = answer->energy_scales;
    /* The rounding of positions is independent from atom to atom. */
    const double rounding = allowed->arithmetic + 2 * allowed->pair / sqrt(exact->num_atoms);
    const double limit = rounding * scales[term] + 4 * allowed->quanta;
    if (term == LEYDEN_TERM_THOMAS_FERMI || term == LEYDEN_TERM_ELECTRODE_POTENTIAL ||
        term == LEYDEN_TERM_EXTERNAL_FIELD || term == LEYDEN_TERM_HARDNESS)
        return limit + 2 * allowed->charge * scales[term];
    if (term != LEYDEN_TERM_COULOMB)
        return limit;
    /* The energy is stationary in the charges, so Coulomb makes up for the errors of the rest. */
    const double others = scales[LEYDEN_TERM_THOMAS_FERMI] + scales[LEYDEN_TERM_HARDNESS] +
                          scales[LEYDEN_TERM_ELECTRODE_POTENTIAL] +
                          scales[LEYDEN_TERM_EXTERNAL_FIELD];
    double contact_energy = 0;
    for (int i = 0; i < exact->num_atoms; i++)
        contact_energy += LEYDEN_COULOMB_CONSTANT * exact->charges[i] * exact->charges[i] / CONTACT;
    return limit + allowed->ewald * contact_energy + 2 * allowed->charge * others;
}

static void compare(const results *actual, const results *expected, const oracle *answer,
                    const test_system *system, allowance allowed)
{
    compare_charges(actual, expected, system, &allowed);
    compare_forces(actual, expected, answer, &allowed);
    compare_potentials(actual, expected, answer, system, &allowed);
    for (int g = 0; g < system->num_groups; g++)
        require(&allowed, "the radius of group", g, actual->radii[g], expected->radii[g],
                allowed.pair * fmax(expected->radii[g], 1));
    double sum = 0;
    double magnitude = 0;
    for (int term = 1; term < NUM_TERMS; term++) {
        require(&allowed, "energy term", term, actual->energies[term], expected->energies[term],
                energy_limit(answer, &allowed, (leyden_term)term));
        sum += actual->energies[term];
        magnitude += fabs(actual->energies[term]);
    }
    require(&allowed, "energy term", LEYDEN_TERM_TOTAL, actual->energies[LEYDEN_TERM_TOTAL], sum,
            NUM_TERMS * (DBL_EPSILON * magnitude + QUANTUM));
}

void assert_matches_oracle(const results *actual, const oracle *answer, const test_system *system,
                           leyden_precision precision)
{
    compare(actual, answer->exact, answer, system,
            allow(answer, system, precision, system->tolerance));
}

void assert_equal_to_rounding(const results *actual, const results *expected, const oracle *answer,
                              const test_system *system, leyden_precision precision)
{
    /* Charges spread onto an integer grid are rounded too, whatever the precision. */
    compare(actual, expected, answer, system, allow(answer, system, precision, QUANTUM));
}

void assert_equal_to_convergence(const results *actual, const results *expected,
                                 const oracle *answer, const test_system *system,
                                 leyden_precision precision)
{
    /* What is left of the residual, against the volt or so that drives the charges. */
    const double tolerance = tight_cg_tolerance(precision) / LEYDEN_VOLT;
    compare(actual, expected, answer, system, allow(answer, system, precision, tolerance));
}

static void require_same(const char *quantity, const double *actual, const double *expected,
                         int count)
{
    const allowance nothing = {.label = "bit for bit"};
    for (int i = 0; i < count; i++)
        require(&nothing, quantity, i, actual[i], expected[i], 0);
}

void assert_same_bits(const results *actual, const results *expected)
{
    require_same("the charge of atom", actual->charges, expected->charges, expected->num_atoms);
    require_same("force component", (const double *)actual->forces,
                 (const double *)expected->forces, 3 * expected->num_atoms);
    require_same("energy term", actual->energies, expected->energies, NUM_TERMS);
    require_same("the charge of electrode", actual->electrode_charges, expected->electrode_charges,
                 MAX_TEST_ELECTRODES);
    require_same("the potential at atom", actual->potentials, expected->potentials,
                 expected->num_atoms);
    require_same("the potential of electrode", actual->electrode_potentials,
                 expected->electrode_potentials, MAX_TEST_ELECTRODES);
    require_same("field component", actual->field, expected->field, 3);
    require_same("the radius of group", actual->radii, expected->radii, MAX_TEST_GROUPS);
}

void assert_next_frames_have_the_same_bits(leyden_context *context, leyden_context *reference,
                                           const test_system *system)
{
    results *expected = host_evaluate(reference, system);
    results *actual = host_evaluate(context, system);
    assert_same_bits(actual, expected);
    results_destroy(actual);
    results_destroy(expected);
}

void assert_next_frame_is_right(leyden_context *context, const test_system *system,
                                leyden_precision precision)
{
    oracle *answer = oracle_create(system);
    results *actual = host_evaluate(context, system);
    assert_matches_oracle(actual, answer, system, precision);
    results_destroy(actual);
    oracle_destroy(answer);
}

void assert_right_in_both_precisions(const test_system *system)
{
    oracle *answer = oracle_create(system);
    /* Double first: if it passes, the fault is one of rounding. */
    for (int precision = NUM_PRECISIONS - 1; precision >= 0; precision--) {
        results *actual = host_evaluate_afresh(system, (leyden_precision)precision);
        assert_matches_oracle(actual, answer, system, (leyden_precision)precision);
        results_destroy(actual);
    }
    oracle_destroy(answer);
}

void assert_right_in_every_variant(const test_system *system)
{
    static const char *const labels[NUM_VARIANTS] = {"mixed precision, matrix",
                                                     "double precision, matrix",
                                                     "mixed precision, cg", "double precision, cg"};
    oracle *answer = oracle_create(system);
    for (int n = 0; n < NUM_VARIANTS; n++) {
        const int variant = n % 2 ? n - 1 : n + 1; /* double first */
        allowance allowed = allow(answer, system, variant_precision(variant), system->tolerance);
        allowed.label = labels[variant];
        results *actual = host_evaluate_variant(system, variant);
        compare(actual, answer->exact, answer, system, allowed);
        results_destroy(actual);
    }
    oracle_destroy(answer);
}
