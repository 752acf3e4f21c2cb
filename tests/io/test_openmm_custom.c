/* OpenMM's custom forces, on four atoms along x, against sums that are written out here. */
#include "model/model.h"
#include "suite.h"
#include "support/assertions.h"
#include "support/fixture_file.h"
#include "support/geometry.h"
#include "support/host.h"
#include "support/model_text.h"
#include "support/random.h"

#include <stdio.h>

// clang-format off
#define BOX                                                                                        \
    "<PeriodicBoxVectors><A x='3' y='0' z='0'/><B x='0' y='3' z='0'/><C x='0' y='0' z='3'/>"       \
    "</PeriodicBoxVectors>"

/* The forces start at line 2. */
#define SYSTEM(forces)                                                                             \
    "<System type='System' version='1'>" BOX "<Particles><Particle mass='1'/><Particle mass='1'/>" \
    "<Particle mass='1'/><Particle mass='1'/></Particles><Forces>\n" forces "</Forces></System>"

#define STATE(parameters)                                                                          \
    "<State type='State' version='1'>" BOX "<Parameters " parameters "/><Positions>"               \
    "<Position x='0' y='0' z='0'/><Position x='1' y='0' z='0'/><Position x='2' y='0' z='0'/>"      \
    "<Position x='3' y='0' z='0'/></Positions></State>"

/* Seven lines. */
#define PAIRS(energy, cutoff, exclusions, functions)                                               \
    "<Force cutoff='" cutoff "' energy='" energy "' method='2' switchingDistance='.6' "            \
    "type='CustomNonbondedForce' useLongRangeCorrection='0' useSwitchingFunction='0' "             \
    "version='3'>\n"                                                                               \
    "<PerParticleParameters><Parameter name='a'/><Parameter name='t'/></PerParticleParameters>\n"  \
    "<GlobalParameters><Parameter default='2' name='g'/></GlobalParameters>\n"                     \
    "<ComputedValues/><EnergyParameterDerivatives/>\n"                                             \
    "<Particles><Particle param1='1' param2='0'/><Particle param1='2' param2='1'/>"                \
    "<Particle param1='3' param2='1'/><Particle param1='5' param2='0'/></Particles>\n"             \
    "<Exclusions>" exclusions "</Exclusions>\n"                                                    \
    "<Functions>" functions "</Functions><InteractionGroups/></Force>\n"

#define EXCLUDE(first, second) "<Exclusion p1='" #first "' p2='" #second "'/>"
#define VALUE(value) "<Value v='" #value "'/>"
#define FUNCTION(name, attributes, values)                                                         \
    "<Function name='" name "' " attributes "><Values>" values "</Values></Function>"

#define PEAK VALUE(0) VALUE(1) VALUE(0)
#define FUNCTIONS                                                                                  \
    FUNCTION("row", "type='Discrete1DFunction' version='1'", VALUE(7) VALUE(11))                   \
    FUNCTION("grid", "type='Discrete2DFunction' version='1' xsize='2' ysize='3'",                  \
             VALUE(1) VALUE(2) VALUE(3) VALUE(4) VALUE(5) VALUE(6))                                \
    FUNCTION("arch", "min='0' max='1' periodic='0' type='Continuous1DFunction' version='2'", PEAK) \
    FUNCTION("wave", "min='0' max='1' periodic='1' type='Continuous1DFunction' version='2'", PEAK)

/* One line. Its exceptions exclude the pairs 0-1 and 1-2. */
#define NONBONDED                                                                                  \
    "<Force cutoff='.8' dispersionCorrection='0' ewaldTolerance='.001' method='4' "                \
    "rfDielectric='1' type='NonbondedForce' version='4'><Particles>"                               \
    "<Particle eps='1' q='0' sig='.3'/><Particle eps='1' q='0' sig='.3'/>"                         \
    "<Particle eps='1' q='0' sig='.3'/><Particle eps='1' q='0' sig='.3'/></Particles><Exceptions>" \
    "<Exception eps='0' p1='1' p2='2' q='0' sig='1'/>"                                             \
    "<Exception eps='0' p1='0' p2='1' q='0' sig='1'/></Exceptions></Force>\n"

#define RADIUS(name, particles)                                                                    \
    "<CollectiveVariable name='" name "'><Force type='RGForce' version='0'><Particles>" particles  \
    "</Particles></Force></CollectiveVariable>\n"

/* Six lines. */
#define RESTRAINT                                                                                  \
    "<Force energy='g*(all-ends)^2+arch(ends)' type='CustomCVForce' version='0'>\n"                \
    "<GlobalParameters><Parameter default='2.0' name='g'/></GlobalParameters>\n"                   \
    "<EnergyParameterDerivatives/><CollectiveVariables>\n"                                         \
    RADIUS("ends", "<Particle index='0'/><Particle index='3'/>") RADIUS("all", "")                 \
    "</CollectiveVariables><Functions>" FUNCTIONS "</Functions></Force>\n"

static const char plain[] = SYSTEM(PAIRS("g*a1*a2/r^6", "1", EXCLUDE(2, 1), ""));
static const char tabulated[] = SYSTEM(PAIRS(
    "(row(t1)*row(t2)+grid(t1,t2+1)*grid(t2,t1+1))/r+arch(r)+wave(r+2)", "1", "", FUNCTIONS));
static const char everything[] = SYSTEM(
    PAIRS("g*a1*a2/r^6", "1", EXCLUDE(2, 1), "") NONBONDED RESTRAINT
    PAIRS("g*r", ".5", EXCLUDE(1, 2), ""));
// clang-format on

enum { NUM_ATOMS = 4 };

static const double box[9] = {3, 0, 0, 0, 3, 0, 0, 0, 3};
static const double xs[NUM_ATOMS] = {0, 0.35, 0.75, 1.2}, as[NUM_ATOMS] = {1, 2, 3, 5};
static const int types[NUM_ATOMS] = {0, 1, 1, 0};

/* Destroys the model. */
static leyden_context *evaluate(leyden_model *model)
{
    double positions[NUM_ATOMS][3] = {{0}};
    for (int atom = 0; atom < NUM_ATOMS; atom++)
        positions[atom][0] = xs[atom];
    leyden_options *options = host_options(LEYDEN_PRECISION_DOUBLE);
    leyden_context *context = NULL;
    assert_success(leyden_context_create(model, options, MPI_COMM_SELF, &context));
    leyden_options_destroy(options);
    leyden_model_destroy(model);
    host_own_all_atoms(context, NUM_ATOMS);
    assert_success(leyden_evaluate(context, box, positions, FORCES_AND_ENERGY));
    return context;
}

static void assert_term(leyden_context *context, leyden_term term, double expected)
{
    double energy = NAN;
    assert_success(leyden_get_energy(context, term, &energy));
    assert_near(energy, expected, 1e-8 * (1 + fabs(expected)));
}

static double power_law(int i, int j)
{
    return 2 * as[i] * as[j] / pow(xs[j] - xs[i], 6);
}

static double lennard_jones(int i, int j)
{
    const double x = pow(0.3 / (xs[j] - xs[i]), 6);
    return 4 * x * (x - 1);
}

/* The natural spline through (0, 0), (1/2, 1) and (1, 0). */
static double arch(double x)
{
    const double u = 1 - fabs(2 * x - 1);
    return 1.5 * u - 0.5 * u * u * u;
}

/* The periodic one. */
static double wave(double x)
{
    const double u = 1 - fabs(2 * x - 1);
    return u * u * (3 - 2 * u);
}

START_TEST(a_custom_force_alone_sets_the_method)
{
    static const char *const methods[] = {"method='0'", "method='1'", "method='2'"};
    leyden_model *model = read_system(edit(plain, "method='2'", methods[_i]));
    ck_assert_int_eq(leyden_model_is_periodic(model), _i == 2);
    leyden_context *context = evaluate(model);
    const double longest = _i == 0 ? power_law(0, 3) : 0;
    assert_term(context, LEYDEN_TERM_TOTAL,
                power_law(0, 1) + power_law(0, 2) + power_law(1, 3) + power_law(2, 3) + longest);
    double forces[NUM_ATOMS][3];
    assert_success(leyden_get_forces(context, forces[0]));
    assert_near(forces[0][0],
                -6 * (power_law(0, 1) / xs[1] + power_law(0, 2) / xs[2] + longest / xs[3]), 1e-6);
    leyden_context_destroy(context);
}
END_TEST

START_TEST(tables_and_splines_have_their_closed_forms)
{
    double expected = 0;
    for (int j = 0; j < NUM_ATOMS; j++) {
        for (int i = j == 3; i < j; i++) {
            const double r = xs[j] - xs[i];
            const int s = types[i], t = types[j];
            expected += ((7 + 4 * s) * (7 + 4 * t) + (3 + s + 2 * t) * (3 + t + 2 * s)) / r +
                        arch(r) + wave(r);
        }
    }
    leyden_context *context = evaluate(read_system(tabulated));
    assert_term(context, LEYDEN_TERM_PAIR_EXPRESSIONS, expected);
    leyden_context_destroy(context);
}
END_TEST

static double switch_at(double r)
{
    const double x = fmax(0, (r - 0.6) / 0.4);
    return 1 - 10 * pow(x, 3) + 15 * pow(x, 4) - 6 * pow(x, 5);
}

START_TEST(the_correction_holds_what_the_switch_and_the_cutoff_leave_out)
{
    const char *text =
        edit(edit(plain, "Correction='0'", "Correction='1'"), "Function='0'", "Function='1'");
    leyden_context *context = evaluate(read_system(text));
    assert_term(context, LEYDEN_TERM_PAIR_EXPRESSIONS,
                power_law(0, 1) + power_law(0, 2) * switch_at(0.75) +
                    power_law(1, 3) * switch_at(0.85) + power_law(2, 3));
    double integral = 1.0 / 3, mean = 0;
    for (int step = 0; step < 20000; step++) {
        const double r = 0.6 + 2e-5 * (step + 0.5);
        integral += 2e-5 * (1 - switch_at(r)) / pow(r, 4);
    }
    for (int j = 0; j < NUM_ATOMS; j++)
        for (int i = 0; i <= j; i++)
            mean += 2 * as[i] * as[j] / 10;
    assert_term(context, LEYDEN_TERM_DISPERSION_CORRECTION, 2 * PI * 16 * mean * integral / 27);
    leyden_context_destroy(context);
}
END_TEST

START_TEST(each_force_keeps_its_own_exclusions_and_cutoff)
{
#define CUSTOM PAIRS("g*a1*a2/r^6", "1", EXCLUDE(3, 2) EXCLUDE(2, 1), "")
    leyden_context *context =
        evaluate(read_system(_i ? SYSTEM(CUSTOM NONBONDED) : SYSTEM(NONBONDED CUSTOM)));
    assert_term(context, LEYDEN_TERM_PAIR_EXPRESSIONS,
                power_law(0, 1) + power_law(0, 2) + power_law(1, 3));
    assert_term(context, LEYDEN_TERM_LENNARD_JONES, lennard_jones(0, 2) + lennard_jones(2, 3));
    leyden_context_destroy(context);
}
END_TEST

START_TEST(exclusions_that_match_the_exceptions_need_no_records)
{
    leyden_model *model =
        read_system(SYSTEM(NONBONDED PAIRS("r", "1", EXCLUDE(1, 0) EXCLUDE(1, 2), "")));
    ck_assert_int_eq(model->num_exceptions, 2);
    leyden_model_destroy(model);
}
END_TEST

START_TEST(all_forces_follow_the_parameters_of_a_state)
{
    leyden_model *model = read_system(everything);
    assert_success(
        leyden_model_read_state(model, write_text(STATE("g='6' MonteCarloPressure='1'"))));
    assert_status(leyden_model_read_state(model, write_text(STATE("g='nan'"))), LEYDEN_ERROR_FILE);
    assert_status(leyden_model_read_state(model, write_text(edit(STATE("g='7'"), "x='1'", ""))),
                  LEYDEN_ERROR_FILE);
    assert_success(leyden_model_read_state(model, write_text(STATE(""))));
    ck_assert_ptr_null(leyden_model_parameter_name(model, 1));

    leyden_context *context = evaluate(model);
    assert_term(context, LEYDEN_TERM_PAIR_EXPRESSIONS,
                3 * (power_law(0, 1) + power_law(0, 2) + power_law(1, 3) + power_law(2, 3)) +
                    6 * (0.35 + 0.45));
    const double all = sqrt((0.35 * 0.35 + 0.75 * 0.75 + 1.2 * 1.2) / 4 - 0.575 * 0.575);
    assert_term(context, LEYDEN_TERM_GYRATION, 6 * pow(all - 0.6, 2) + arch(0.6));
    double radius = 0;
    assert_success(leyden_get_radius_of_gyration(context, 1, &radius));
    assert_near(radius, all, 1e-12);
    leyden_context_destroy(context);
}
END_TEST

START_TEST(a_parameter_may_be_called_dx)
{
    const char *text =
        edit(edit(edit(plain, "g*a1*a2/r^6", "dx*dy1*dy2"), "'g'", "'dx'"), "'a'", "'dy'");
    leyden_context *context = evaluate(read_system(text));
    assert_term(context, LEYDEN_TERM_TOTAL, 2 * (1 * 2 + 1 * 3 + 2 * 5 + 3 * 5));
    leyden_context_destroy(context);
}
END_TEST

START_TEST(older_serializations_give_the_same_model)
{
    const uint64_t hash = hash_of_text(tabulated);
    const char *text = edit(edit(tabulated, "version='3'", "version='2'"), "<ComputedValues/>", "");
    text = edit(text, "periodic='0' type='Continuous1DFunction' version='2'",
                "type='Continuous1DFunction' version='1'");
    ck_assert_uint_eq(hash_of_text(text), hash);
    text = edit(text, "useLongRangeCorrection='0' useSwitchingFunction='0' version='2'",
                "version='1'");
    text = edit(edit(text, "<EnergyParameterDerivatives/>", ""), "<InteractionGroups/>", "");
    ck_assert_uint_eq(hash_of_text(edit(text, "type='Continuous1DFunction' version='1'", "")),
                      hash);
}
END_TEST

START_TEST(a_parameter_derivative_earns_a_warning)
{
    leyden_model *model = read_system(edit(
        plain, "Derivatives/>", "Derivatives><Parameter name='g'/></EnergyParameterDerivatives>"));
    const char *warning = leyden_model_warning(model, 0);
    ck_assert(warning && strstr(warning, "fixture:5: ") && strstr(warning, "derivative by \"g\""));
    ck_assert_uint_eq(model_hash(model), hash_of_text(plain));
    leyden_model_destroy(model);
}
END_TEST

START_TEST(a_longer_cutoff_cannot_change_a_reaction_field)
{
    const char *text = edit(SYSTEM(PAIRS("r", "1", "", "") NONBONDED), "method='4'", "method='2'");
    leyden_model_destroy(read_system(text));
    leyden_model *model;
    assert_status(leyden_model_read(write_text(edit(text, "q='0'", "q='1'")), &model),
                  LEYDEN_ERROR_UNSUPPORTED);
    assert_message_has(
        "fixture:2: the CustomNonbondedForce's cutoff, 1 nm, is more than the reaction field's");
}
END_TEST

#define UNSUPPORTED LEYDEN_ERROR_UNSUPPORTED
#define MODEL LEYDEN_ERROR_MODEL
#define MALFORMED LEYDEN_ERROR_FILE

static const struct {
    const char *text, *old, *replacement;
    leyden_status status;
    int line;
    const char *cause;
} bad_systems[] = {
    {plain, "a2/r", "a2//r", MODEL, 2, "column 9"},
    {plain, "a2/r", "b2/r", MODEL, 2, "column 6, at \"b2/r^6\": unknown name"},
    {plain, "/r^6", "*dx^2", MODEL, 2, "column 9, at \"dx^2\": unknown name"},
    {plain, "/r^6", "*x; x=y; y=x", MODEL, 2, "cyclic"},
    {plain, "a1*a2", "a1", MODEL, 2, "symmetric"},
    {plain, "version='3'", "version='4'", UNSUPPORTED, 2, "version 4"},
    {plain, "method='2'", "method='4'", UNSUPPORTED, 2, "method 4"},
    {plain, "cutoff='1'", "cutoff='0'", MALFORMED, 2, "cutoff"},
    {plain, "name='t'", "name='a'", MODEL, 3, "called \"a\""},
    {plain, "Values/>", "Values><Value expression='a' name='u'/></ComputedValues>", UNSUPPORTED, 5,
     "computed values"},
    {plain, "param1='3'", "", MALFORMED, 6, "atom 2, parameter \"a\""},
    {plain, "<Particle param1='5' param2='0'/>", "", MALFORMED, 6, "has 3 particles"},
    {plain, "param1='5'", "param1='5' param2='0'/><Particle param1='5'", MALFORMED, 6,
     "more particles"},
    {plain, "p1='2'", "p1='4'", MALFORMED, 7, "4"},
    {plain, "p1='2'", "p1='1'", MALFORMED, 7, "from itself"},
    {plain, "</Exclusions>", EXCLUDE(1, 2) "</Exclusions>", MODEL, 7, "excluded twice"},
    {plain, "Groups/>", "Groups><InteractionGroup/></InteractionGroups>", UNSUPPORTED, 8,
     "interaction groups"},
    {tabulated, "Discrete2D", "Continuous2D", UNSUPPORTED, 8, "Continuous2DFunction \"grid\""},
    {tabulated, "ysize='3'", "ysize='4'", MALFORMED, 8, "6 values, not 2 times 4"},
    {tabulated, "ysize='3'", "ysize='0'", MALFORMED, 8, "sizes 2 and 0"},
    {tabulated, VALUE(7) VALUE(11), "", MALFORMED, 8, "no values"},
    {tabulated, "param2='1'", "param2='2'", MODEL, 2, "atom 1 gives the table \"row\" the index 2"},
    {everything, "method='2'", "method='1'", UNSUPPORTED, 2, "to be CutoffPeriodic"},
    {everything, "default='2.0'", "default='3'", MODEL, 11, "default 3 here, and 2 at line 4"},
    {everything, "<Parameter default='2.0' name='g'/>", "", MODEL, 10, "unknown name \"g\""},
    {everything, "(all-ends)", "(all-r)", MODEL, 10, "column 8"},
    {everything, "'RGForce'", "'NonbondedForce'", UNSUPPORTED, 13,
     "\"ends\" is of type NonbondedForce"},
    {everything, "name='all'", "name='ends'", MALFORMED, 10, "called \"ends\""},
    {everything, "<CollectiveVariables>", "<Functions/><CollectiveVariables>", MALFORMED, 12,
     "must follow"},
    {everything, EXCLUDE(2, 1), "", UNSUPPORTED, 21,
     "atoms 1 and 2, and the one at line 2 does not"},
    {everything, EXCLUDE(1, 2), EXCLUDE(1, 3), UNSUPPORTED, 7,
     "atoms 1 and 2, and the one at line 16 does not"},
};

START_TEST(a_bad_system_is_refused_with_its_line_and_cause)
{
    const char *text = edit(bad_systems[_i].text, bad_systems[_i].old, bad_systems[_i].replacement);
    leyden_model *model;
    assert_status(leyden_model_read(write_text(text), &model), bad_systems[_i].status);
    char place[32];
    (void)snprintf(place, sizeof place, "fixture:%d: ", bad_systems[_i].line);
    assert_message_has(place);
    assert_message_has(bad_systems[_i].cause);
}
END_TEST

START_TEST(a_mangled_system_is_valid_or_refused_with_a_place)
{
    static const char symbols[] = "0123456789-.er(;";
    random_stream stream = {6};
    int accepted = 0;
    for (int trial = 0; trial < 1000; trial++) {
        char text[sizeof everything];
        memcpy(text, everything, sizeof text);
        char *quote = strstr(text + random_index(&stream, sizeof text - 200), "='");
        if (quote)
            quote[2] = symbols[random_index(&stream, sizeof symbols - 1)];
        leyden_model *model;
        if (leyden_model_read(write_text(text), &model) == LEYDEN_SUCCESS) {
            assert_success(model_validate(model));
            leyden_model_destroy(model);
            accepted++;
        } else {
            assert_message_has("fixture:");
        }
    }
    ck_assert(accepted > 100 && accepted < 900);
}
END_TEST

START_TEST(a_restraint_on_another_variable_than_radii_is_left_to_the_host)
{
    leyden_model *whole = read_system(everything);
    leyden_model *model = read_system(edit(everything, "'RGForce'", "'RMSDForce'"));
    ck_assert_str_eq(leyden_model_host_force(model, 0), "CustomCVForce");
    ck_assert_int_eq(leyden_model_num_expressions(model), leyden_model_num_expressions(whole) - 1);
    leyden_context *context = evaluate(model);
    assert_term(context, LEYDEN_TERM_GYRATION, 0);
    leyden_context_destroy(context);
    leyden_model_destroy(whole);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("openmm_custom");
    TCase *tests = tcase_create("openmm_custom");
    tcase_add_unchecked_fixture(tests, create_fixture_folder, remove_fixture_folder);
    tcase_add_loop_test(tests, a_custom_force_alone_sets_the_method, 0, 3);
    tcase_add_test(tests, tables_and_splines_have_their_closed_forms);
    tcase_add_test(tests, the_correction_holds_what_the_switch_and_the_cutoff_leave_out);
    tcase_add_loop_test(tests, each_force_keeps_its_own_exclusions_and_cutoff, 0, 2);
    tcase_add_test(tests, exclusions_that_match_the_exceptions_need_no_records);
    tcase_add_test(tests, all_forces_follow_the_parameters_of_a_state);
    tcase_add_test(tests, a_parameter_may_be_called_dx);
    tcase_add_test(tests, a_restraint_on_another_variable_than_radii_is_left_to_the_host);
    tcase_add_test(tests, older_serializations_give_the_same_model);
    tcase_add_test(tests, a_parameter_derivative_earns_a_warning);
    tcase_add_test(tests, a_longer_cutoff_cannot_change_a_reaction_field);
    tcase_add_loop_test(tests, a_bad_system_is_refused_with_its_line_and_cause, 0,
                        sizeof bad_systems / sizeof *bad_systems);
    tcase_add_test(tests, a_mangled_system_is_valid_or_refused_with_a_place);
    suite_add_tcase(suite, tests);
    return suite;
}
