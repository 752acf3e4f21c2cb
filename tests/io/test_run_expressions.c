/* Expressions and presets in run files and LAMMPS data, against a double loop over their formulas.
 */
#include "model/expression_study.h"
#include "suite.h"
#include "support/assertions.h"
#include "support/host.h"
#include "support/random.h"
#include "support/run_fixture.h"

#include <stdio.h>

/* Uncharged atoms near a cubic lattice, whose types take turns; type 3 has none. Atoms 1 and 2 are
 * bonded. */
enum { EDGE = 4, NUM_ATOMS = EDGE * EDGE * EDGE, WIDTH = 12, TEXT_SIZE = 8192 };
enum { NA, CL, AU };

static const double CUTOFF = 5.5;

/* A pair's energy in the file's units, for first <= second. */
typedef double (*pair_formula)(int first, int second, double r);

static const char *cell_with(const char *pair_section)
{
    static char text[TEXT_SIZE];
    random_stream stream = {6};
    int length = snprintf(text, sizeof text,
                          "Salt\n\n64 atoms\n1 bonds\n4 atom types\n1 bond types\n0 12 xlo xhi\n0 "
                          "12 ylo yhi\n0 12 zlo zhi\n\n"
                          "Atom Type Labels\n\n1 Na\n2 Cl\n3 X\n4 Au\n\n%s\nAtoms # full\n\n",
                          pair_section);
    for (int atom = 0; atom < NUM_ATOMS; atom++) {
        const int site[3] = {atom % EDGE, atom / EDGE % EDGE, atom / EDGE / EDGE};
        double x[3];
        for (int axis = 0; axis < 3; axis++)
            x[axis] = 3 * site[axis] + random_between(&stream, 0, 0.6);
        length += snprintf(text + length, sizeof text - length, "%d 1 %d 0 %.4f %.4f %.4f\n",
                           atom + 1, atom % 3 == AU ? 4 : 1 + atom % 3, x[0], x[1], x[2]);
    }
    (void)snprintf(text + length, sizeof text - length, "\nBonds\n\n1 1 1 2\n");
    return text;
}

/* The keys start on line 5. */
static const char *run_with(const char *units, const char *keys)
{
    static char text[TEXT_SIZE];
    (void)snprintf(
        text, sizeof text,
        "structure: cell.data\nunits: %s\ncutoff: 5.5\nspecial_bonds: {lj: [0.25, 0, 0]}\n%s\n",
        units, keys);
    return text;
}

static leyden_context *context_of(const leyden_model *model, leyden_precision precision)
{
    leyden_options *options = host_options(precision);
    leyden_context *context = NULL;
    assert_success(leyden_context_create(model, options, MPI_COMM_SELF, &context));
    leyden_options_destroy(options);
    host_own_all_atoms(context, NUM_ATOMS);
    return context;
}

static double energy_of(leyden_context *context, const leyden_model *model, leyden_term term)
{
    double energy = NAN;
    assert_success(leyden_evaluate(context, leyden_model_box(model), leyden_model_positions(model),
                                   FORCES_AND_ENERGY));
    assert_success(leyden_get_energy(context, term, &energy));
    return energy;
}

/* In the file's units. The slope is a five-point difference. */
static double loop_over_pairs(const double *positions, pair_formula formula,
                              double forces[NUM_ATOMS][3])
{
    const double h = 1e-4;
    double energy = 0;
    for (int i = 0; i < NUM_ATOMS; i++) {
        for (int j = 0; j < i; j++) {
            double d[3];
            for (int axis = 0; axis < 3; axis++)
                d[axis] =
                    remainder(10 * (positions[3 * i + axis] - positions[3 * j + axis]), WIDTH);
            const double r = sqrt(d[0] * d[0] + d[1] * d[1] + d[2] * d[2]),
                         weight = i == 1 ? 0.25 : 1;
            const int a = i % 3 < j % 3 ? i % 3 : j % 3, b = i % 3 + j % 3 - a;
            if (r >= CUTOFF)
                continue;
            const double slope = (8 * (formula(a, b, r + h) - formula(a, b, r - h)) -
                                  formula(a, b, r + 2 * h) + formula(a, b, r - 2 * h)) /
                                 (12 * h);
            energy += weight * formula(a, b, r);
            for (int axis = 0; axis < 3; axis++) {
                forces[i][axis] -= weight * slope * d[axis] / r;
                forces[j][axis] += weight * slope * d[axis] / r;
            }
        }
    }
    return energy;
}

static void compare(const leyden_model *model, leyden_precision precision, double unit,
                    pair_formula formula)
{
    double expected[NUM_ATOMS][3] = {{0}}, forces[NUM_ATOMS][3], largest = 0;
    const double energy = loop_over_pairs(leyden_model_positions(model), formula, expected);
    const double tolerance = precision == LEYDEN_PRECISION_DOUBLE ? 1e-8 : 1e-4;
    leyden_context *context = context_of(model, precision);
    const double computed = energy_of(context, model, LEYDEN_TERM_TOTAL) / unit;
    assert_near(computed, energy, tolerance * fabs(energy));
    assert_success(leyden_get_forces(context, forces));
    for (int i = 0; i < 3 * NUM_ATOMS; i++)
        largest = fmax(largest, fabs(expected[i / 3][i % 3]));
    for (int i = 0; i < 3 * NUM_ATOMS; i++)
        assert_near(forces[i / 3][i % 3] / (10 * unit), expected[i / 3][i % 3],
                    expected[i / 3][i % 3] == 0 ? 0 : tolerance * largest);
    leyden_context_destroy(context);
}

static double buckingham(int a, int b, double r)
{
    return b != CL ? 0 : a == NA ? 1200 * exp(-r / 0.31) : 3500 * exp(-r / 0.29) - 72 / pow(r, 6);
}

static double born(int a, int b, double r)
{
    static const double c[3][5] = {{0.26, 0.317, 2.34, 1.05, -0.5},
                                   {0.21, 0.317, 2.755, 7, -8.7},
                                   {0.16, 0.327, 3.17, 72, -145}};
    const double *own = c[b == AU ? 0 : a + b];
    return b == AU ? 0
                   : own[0] * exp((own[2] - r) / own[1]) - own[3] / pow(r, 6) + own[4] / pow(r, 8);
}

static double steep_wall(int a, int b, double r)
{
    return a == NA && b == CL ? 0.1 * exp((2.7 - r) / 0.025) : 0;
}

static double morse(int a, int b, double r)
{
    const double alpha = a == NA ? 2 : 1.5, r0 = a == NA ? 2.9 : 3.4;
    return a == AU || b != AU ? 0 : 0.3 * (exp(-2 * alpha * (r - r0)) - 2 * exp(-alpha * (r - r0)));
}

static double shifted_morse(int a, int b, double r)
{
    return r < 4.9 ? morse(a, b, r) - morse(a, b, 4.9) : 0;
}

static double three_laws(int a, int b, double r)
{
    const double x = fmax(r - 4, 0) / (CUTOFF - 4), s6 = pow(2.5 / r, 6);
    return born(a, b, r) * (1 - x * x * x * (10 - 15 * x + 6 * x * x)) + shifted_morse(a, b, r) +
           (a == AU ? 4 * 0.2 * (s6 * s6 - s6) : 0);
}

static double by_atom(int a, int b, double r)
{
    static const double q[] = {1, -2, -2};
    return 3 * q[a] * q[b] * exp(-r) + (8 - r) / 4;
}

static double by_pair(int a, int b, double r)
{
    return a != b && b != AU ? 1 - 2 / (0.5 * r) : a == CL && b == CL ? 1 + 5 / (4 * r) : 0;
}

static double all_pairs(int a, int b, double r)
{
    return (a == b ? 2 : 0) / r + 1;
}

#define BORN                                                                                       \
    "- preset: born-mayer-huggins\n  coefficients:\n"                                              \
    "  - {types: Na, A: 0.26, rho: 0.317, sigma: 2.34, C: 1.05, D: -0.5}\n"                        \
    "  - {types: [Cl, Na], A: 0.21, rho: 0.317, sigma: 2.755, C: 7, D: -8.7}\n"                    \
    "  - {types: [2, 2], a: 0.16, RHO: 0.327, sigma: 3.17, c: 72, d: -145}\n"
#define MORSE                                                                                      \
    "- preset: morse\n  coefficients:\n"                                                           \
    "  - {types: [1-3, Au], D0: 0.3, alpha: 1.5, r0: 3.4}\n"                                       \
    "  - {types: [Na, Au], D0: 0.3, alpha: 2, r0: 2.9}\n"
#define LIKE_BORN                                                                                  \
    "Pair Coeffs # born/coul/long\n\n1 0.26 0.317 2.34 1.05 -0.5\n2 0.16 0.327 3.17 72 -145\n3 0 " \
    "1 0 0 0\n4 0 1 0 0 0\n"

static const struct {
    const char *keys, *pair_section;
    pair_formula formula;
} laws[] = {
    {"pair_expressions:\n  preset: buckingham\n  coefficients: [{types: [1, 2], A: 1200, rho: "
     "0.31, C: 0}, {types: 2, A: 3500, rho: 0.29, C: 72}]",
     "", buckingham},
    {"pair_expressions:\n" BORN, "", born},
    {"pair_expressions:\n" MORSE, "", morse},
    {"pair_expressions: {preset: Born_Mayer_Huggins, coefficients: {types: [1, 2], A: 0.1, rho: "
     "0.025, sigma: 2.7, C: 0, D: 0}}",
     "", steep_wall},
    {"lennard_jones: off\npair_expressions:\n" BORN, "Pair Coeffs\n\n1 1 3\n2 1 3\n3 1 3\n4 1 3\n",
     born},
    {"pair_coefficients: [{types: 1-2, epsilon: 0, sigma: 0}, {types: Au, epsilon: 0.2, sigma: "
     "2.5}]\n"
     "pair_expressions:\n" BORN "  switching_distance: 4\n" MORSE "  cutoff: 4.9\n  shift: yes",
     "", three_laws},
    {"parameters: {k: 3}\npair_expressions:\n- energy: |\n    k * q1 * q2 * x + line(r);\n    x = "
     "exp(-r);\n"
     "  atom_parameters: {q: {Na: 1, 2-4: -2}}\n  splines: {line: {range: [0, 8], values: [2, 1, "
     "0]}}",
     "", by_atom},
    {"pair_expressions:\n- energy: 1 + A / (a * r) + delta\n  coefficients: [{types: [1, 2], A: "
     "-2, a: 0.5, delta: 0}, {a: 4, delta: 0, A: 5, types: 2}]",
     "", by_pair},
    {"pair_expressions:\n- energy: c / r + 1\n  coefficients: [{types: ['*', '*'], c: 0}, {types: "
     "'*', c: 2}]",
     "", all_pairs},
    {"",
     "PairIJ Coeffs # buck/coul/long\n\n1 1 0 1 0 5.5\n1 2 1200 0.31 0 5.5\n1 3 0 1 0\n1 4 0 1 "
     "0\n2 2 3500 0.29 72\n2 3 0 1 0\n2 4 0 1 0\n3 3 0 1 0\n3 4 0 1 0\n4 4 0 1 0\n",
     buckingham},
    {"pair_expressions: {preset: morse, cutoff: 4.9, shift: true}",
     "PairIJ Coeffs # hybrid\n\n1 1 lj/cut 0 0\n1 2 lj/cut 0 0\n1 3 lj/cut 0 0\n1 4 morse 0.3 2 "
     "2.9\n2 2 lj/cut 0 0\n2 3 lj/cut 0 0\n2 4 morse 0.3 1.5 3.4\n3 3 lj/cut 0 0\n3 4 lj/cut 0 "
     "0\n4 4 lj/cut 0 0\n",
     shifted_morse},
    {"pair_expressions:\n  preset: born-mayer-huggins\n  coefficients:\n  - {types: ['*', Au], A: "
     "0, rho: 1, sigma: 0, C: 0, D: 0}\n"
     "  - {types: [1, 2], A: 0.21, rho: 0.317, sigma: 2.755, C: 7, D: -8.7}",
     LIKE_BORN, born},
};

START_TEST(a_law_is_its_formula_in_real_and_metal_units)
{
    const char *cell = cell_with(laws[_i].pair_section);
    const leyden_model *model = accepted_run(run_with("real", laws[_i].keys), cell);
    ck_assert_ptr_null(leyden_model_warning(model, 0));
    compare(model, LEYDEN_PRECISION_MIXED, 4.184, laws[_i].formula);
    compare(accepted_run(run_with("metal", laws[_i].keys), cell), LEYDEN_PRECISION_DOUBLE,
            LEYDEN_VOLT, laws[_i].formula);
}
END_TEST

START_TEST(atoms_without_a_pair_are_inactive)
{
    const int index = _i == 0 ? 1 : 7;
    const leyden_model *model = accepted_run(run_with("real", laws[index].keys), cell_with(""));
    expression_study study;
    bool is_active[NUM_ATOMS] = {false};
    assert_success(study_open(model, 0, &study));
    assert_success(mark_active_atoms(&study, is_active));
    study_close(&study);
    for (int atom = 0; atom < NUM_ATOMS; atom++)
        ck_assert(is_active[atom] == (atom % 3 != AU));
}
END_TEST

START_TEST(the_tail_is_the_integral_of_dispersion)
{
    const leyden_model *model =
        accepted_run(run_with("real", "pair_expressions: {preset: buckingham, tail: on, "
                                      "coefficients: {types: [Cl, Au], A: 0, rho: 1, C: 70}}"),
                     cell_with(""));
    const double share = 21.0 * 21 / (NUM_ATOMS * (NUM_ATOMS + 1) / 2.0);
    const double expected = 4.184 * 2 * acos(-1) * NUM_ATOMS * NUM_ATOMS / pow(WIDTH, 3) * share *
                            -70 / (3 * pow(CUTOFF, 3));
    leyden_context *context = context_of(model, LEYDEN_PRECISION_MIXED);
    const double tail = energy_of(context, model, LEYDEN_TERM_DISPERSION_CORRECTION);
    assert_near(tail, expected, 1e-8 * fabs(expected));
    leyden_context_destroy(context);
}
END_TEST

START_TEST(a_function_of_named_radii_follows_its_parameter)
{
    const leyden_model *model = accepted_run(
        run_with(
            "real",
            "lennard_jones: off\nparameters: {k: 2}\ngyration: [{ids: 1-9, name: small}, {types: "
            "Au}, {types: Na, name: Rg, strength: 1}]\n"
            "gyration_expressions:\n- energy: k * (Rg - small)^2\n- energy: wave(Rg - Rg + 5)\n"
            "  splines: {wave: {range: [0, 2], values: [0, 7, 0], periodic: true}}"),
        cell_with(""));
    leyden_context *context = context_of(model, LEYDEN_PRECISION_DOUBLE);
    assert_success(leyden_set_parameter(context, "k", 3));
    const double energy = energy_of(context, model, LEYDEN_TERM_GYRATION) / 4.184;
    double small = 0, large = 0;
    assert_success(leyden_get_radius_of_gyration(context, 0, &small));
    assert_success(leyden_get_radius_of_gyration(context, 2, &large));
    assert_near(energy, 3 * pow(10 * (large - small), 2) + 10 * large + 7, 1e-7);
    leyden_context_destroy(context);
}
END_TEST

#define OWN "pair_expressions:\n- energy: "
#define PRESET "pair_expressions:\n- preset: "

/* Keys, part of the message, and the data file's pairs. */
static const char *const faults[][3] = {
    {OWN "r + * 2", "fixture:6: expression 0: column 5"},
    {OWN "A * exp(-r / rh)\n  coefficients: {types: 1, A: 1, rho: 2}",
     "fixture:6: expression 0: column 14, at \"rh)\": unknown name"},
    {OWN "a; a = b; b = a", "cyclic"},
    {OWN "q1 * r\n  atom_parameters: {q: {1: 1, 2-4: 2}}", "symmetric"},
    {OWN "q1 * q2\n  atom_parameters: {q: {1: 1, 2: 2}}",
     "fixture:7: the parameter \"q\" has no value for type Au"},
    {OWN "q1 * q2\n  atom_parameters: {q: {K: 1}}", "fixture:7: there is no type \"K\""},
    {OWN "q1 * q2\n  atom_parameters: {q: 1}", "fixture:7: q must be a map"},
    {OWN "[r]", "fixture:6: energy must be an expression"},
    {OWN "r\n  cutoff: 6", "is more than the model's"},
    {OWN "r\n  shift: on\n  switching_distance: 4", "both shifted and switched"},
    {OWN "1 / r\n  tail: on",
     "fixture:7: the long-range correction of atoms 1 and 1 does not converge"},
    {OWN "r\n  coefficients:", "fixture:7: the list of coefficients is empty"},
    {OWN "r\n  coefficients: [{A: 1}]",
     "fixture:7: an entry of coefficients needs the key \"types\""},
    {OWN "A\n  coefficients:\n  - {types: 1, A: 1}\n  - {types: 2, a: 1}",
     "fixture:9: this entry lacks \"A\""},
    {OWN "A\n  coefficients:\n  - {types: 1, A: 1}\n  - {types: 2, A: 1, B: 1}",
     "fixture:9: this entry has a coefficient"},
    {OWN "r\n  coefficients: {types: 1, r: 1}", "cannot be a coefficient"},
    {OWN "r\n  coefficients: {types: 1, a;b: 1}", "cannot name a coefficient"},
    {OWN "f(r)\n  splines: {f: {range: [2, 1], values: [1, 2]}}",
     "fixture:7: the spline \"f\" cannot run from 2 to 1"},
    {OWN "f(r)\n  splines: {f: {range: 2, values: [1, 2]}}", "[low, high]"},
    {OWN "f(r)\n  splines: {f: {range: [1, 2], values: }}", "has 0 values"},
    {"pair_expressions: {energy: min(r, 1)}", "a comma in quotes"},
    {"pair_expressions: {cutoff: 3}", "needs the key \"energy\" or \"preset\""},
    {"pair_expressions: 1 / r", "a pair expression must be a map"},
    {PRESET "buck", "fixture:6: preset must be buckingham, born-mayer-huggins or morse"},
    {PRESET "morse", "fixture:6: the preset morse needs \"coefficients\""},
    {PRESET "morse\n  energy: r", "not both"},
    {PRESET "morse\n  coefficients: {types: 1, D0: 1, alpha: 1}",
     "fixture:7: an entry of coefficients needs the key \"r0\""},
    {PRESET "buckingham\n  coefficients: {types: 1, A: 1, rho: 0, C: 1}",
     "fixture:7: rho must be a positive number"},
    {PRESET "buckingham\n  coefficients: {types: [1, 2, 4], A: 1, rho: 1, C: 1}",
     "one or two, not 3"},
    {"boundary: slab\npair_expressions:\n" MORSE "  tail: on", "which a slab is not"},
    {"lennard_jones: off\npair_coefficients: {types: 1, epsilon: 1, sigma: 1}",
     "fixture:5: Lennard-Jones is off"},
    {"lennard_jones: off\nparameters: {k: high}", "fixture:6: k must be a number"},
    {"lennard_jones: off\nparameters: {2k: 1}", "cannot name a parameter"},
    {"lennard_jones: off\ngyration: {ids: 1-9}\ngyration_expressions: {energy: rg}",
     "fixture:7: a gyration expression needs a group"},
    {"lennard_jones: off\ngyration: {ids: 1-9, name: rg}\ngyration_expressions: {energy: rg * r}",
     "fixture:7: expression 0: column 6"},
    {"lennard_jones: off\ngyration: [{ids: 1-9, name: rg}, {ids: 1-5, name: rg}]",
     "fixture:6: \"rg\" already names"},
    {"",
     "fixture:1: cell.data has only the like pairs of style born, which has no mixing rule: give "
     "types Na and Cl",
     LIKE_BORN},
    {"", "cell.data:20: rho must be a positive",
     "Pair Coeffs # buck\n\n1 1 0 1\n2 1 0 1\n3 1 0 1\n4 1 0 1\n"},
};

START_TEST(a_fault_is_named_with_its_line)
{
    const leyden_model *model = NULL;
    const char *cell = cell_with(faults[_i][2] ? faults[_i][2] : "");
    ck_assert(read_run(run_with("real", faults[_i][0]), cell, &model) != LEYDEN_SUCCESS);
    assert_message_has(faults[_i][1]);
}
END_TEST

START_TEST(a_damaged_run_file_gives_a_model_or_names_a_file)
{
    static const char bytes[] = "019-.*;(), \n:{}[]rA\xff";
    random_stream stream = {3};
    write_structure(cell_with(""), strlen(cell_with("")));
    for (int trial = 0; trial < 500; trial++) {
        char keys[TEXT_SIZE / 2];
        const leyden_model *model = NULL;
        const int length = snprintf(keys, sizeof keys, "%s", laws[5 + trial % 4].keys);
        keys[random_index(&stream, length)] = bytes[random_index(&stream, sizeof bytes - 1)];
        if (read_run(run_with("real", keys), NULL, &model) != LEYDEN_SUCCESS)
            assert_message_has("fixture:");
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("run_expressions");
    TCase *tests = tcase_create("run_expressions");
    tcase_add_unchecked_fixture(tests, create_run_folder, remove_run_folder);
    tcase_add_loop_test(tests, a_law_is_its_formula_in_real_and_metal_units, 0,
                        sizeof laws / sizeof *laws);
    tcase_add_loop_test(tests, atoms_without_a_pair_are_inactive, 0, 2);
    tcase_add_test(tests, the_tail_is_the_integral_of_dispersion);
    tcase_add_test(tests, a_function_of_named_radii_follows_its_parameter);
    tcase_add_loop_test(tests, a_fault_is_named_with_its_line, 0, sizeof faults / sizeof *faults);
    tcase_add_test(tests, a_damaged_run_file_gives_a_model_or_names_a_file);
    suite_add_tcase(suite, tests);
    return suite;
}
