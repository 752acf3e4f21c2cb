/* The capacitance of empty parallel plates against the textbook. */
#include "suite.h"

#include "support/assertions.h"
#include "support/geometry.h"
#include "support/host.h"

enum { EDGE = 6, LAYER = EDGE * EDGE };
static const double SPACING = 0.25; /* nm, of a simple cubic lattice */
static const double VOLTAGE = 2 * LEYDEN_VOLT;

/* 1 / (epsilon_0 A) */
static double textbook_slope(void)
{
    return 4 * PI * LEYDEN_COULOMB_CONSTANT / (LAYER * SPACING * SPACING);
}

/* The gaps are between the plates, and between their backs across the periodic boundary. */
static test_system *build_plates(int layers, double gap, double outer_gap)
{
    const double thickness = (layers - 1) * SPACING;
    test_system *system = system_create(2 * layers * LAYER);
    system->method = LEYDEN_METHOD_PME;
    system->periodic = true;
    system->cutoff = 0.73;
    system->tolerance = 1e-5;
    system->box[0] = system->box[4] = EDGE * SPACING;
    system->box[8] = gap + outer_gap + 2 * thickness;
    system->num_electrodes = 2;
    system->electrodes[0] = (test_electrode){0, 0.06, 0};
    system->electrodes[1] = (test_electrode){VOLTAGE, 0.06, 0};
    for (int i = 0; i < system->num_atoms; i++) {
        const int plate = i / (layers * LAYER);
        const int site[3] = {i % EDGE, i / EDGE % EDGE, i / LAYER % layers};
        for (int x = 0; x < 3; x++)
            system->positions[i][x] = site[x] * SPACING;
        system->positions[i][2] += plate * (thickness + gap);
        system->electrode_of[i] = plate;
    }
    return system;
}

static double inverse_capacitance(test_system *system, int variant)
{
    results *values = host_evaluate_variant(system, variant);
    const double charge = values->electrode_charges[1];
    assert_near(values->electrode_charges[0], -charge, 1e-6 * charge);
    results_destroy(values);
    system_destroy(system);
    return VOLTAGE / charge;
}

/* A field of -V / L leaves none between the plates' backs. Each layer screens all but a few
 * percent of what reaches it, so that three make a metal to well within the limit. */
START_TEST(inverse_capacitance_grows_with_the_gap_at_the_textbook_slope)
{
    static const double gaps[] = {1, 1.6, 2.7};
    double inverse[3];
    for (int n = 0; n < 3; n++) {
        test_system *system = build_plates(3, gaps[n], 1);
        system->field[2] = -VOLTAGE / system->box[8];
        inverse[n] = inverse_capacitance(system, _i);
    }
    for (int n = 1; n < 3; n++)
        assert_near((inverse[n] - inverse[n - 1]) / (gaps[n] - gaps[n - 1]), textbook_slope(),
                    1e-3 * textbook_slope());
}
END_TEST

/* Single sheets add a constant of their own to 1/C, which drops out of a difference. */
START_TEST(without_a_field_the_two_gaps_are_capacitors_in_parallel)
{
    const double even = inverse_capacitance(build_plates(1, 2, 2), _i);
    const double uneven = inverse_capacitance(build_plates(1, 1, 3), _i);
    const double expected = textbook_slope() * (1 / (1 / 2.0 + 1 / 2.0) - 1 / (1 / 1.0 + 1 / 3.0));
    assert_near(even - uneven, expected, 1e-4 * even);
}
END_TEST

/* Each sheet's energy 2 pi k s sum(q^2) is that of a vacuum layer s A / N thick. */
START_TEST(thomas_fermi_screening_is_a_capacitor_in_series)
{
    const double scale = 1.5;
    test_system *screened = build_plates(1, 1, 1);
    screened->electrodes[0].thomas_fermi_scale = screened->electrodes[1].thomas_fermi_scale = scale;
    const double with = inverse_capacitance(screened, _i);
    const double without = inverse_capacitance(build_plates(1, 1, 1), _i);
    assert_near(with - without, textbook_slope() * 2 * scale * SPACING * SPACING, 1e-4 * with);
}
END_TEST

/* Neither has a field behind the plates. */
START_TEST(a_slab_and_a_finite_field_have_the_textbook_slope)
{
    double inverse[2];
    for (int n = 0; n < 2; n++) {
        test_system *system = build_plates(3, 1 + n, 1);
        system->boundary = _i < NUM_VARIANTS ? LEYDEN_BOUNDARY_SLAB : LEYDEN_BOUNDARY_FINITE_FIELD;
        system->origin[2] = -0.5;
        inverse[n] = inverse_capacitance(system, _i % NUM_VARIANTS);
    }
    assert_near(inverse[1] - inverse[0], textbook_slope(), 1e-3 * textbook_slope());
}
END_TEST

/* The N atoms of a sheet share its charge, so their energy is hardness Q^2 / (2 N). */
START_TEST(hardness_is_a_capacitor_in_series)
{
    const double hardness = 900;
    test_system *hard = build_plates(1, 1, 1);
    for (int i = 0; i < LAYER; i++)
        hard->hardnesses[i] = hardness;
    const double with = inverse_capacitance(hard, _i);
    const double without = inverse_capacitance(build_plates(1, 1, 1), _i);
    assert_near(with - without, hardness / LAYER, 1e-4 * with);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("parallel_plates");
    TCase *plates = tcase_create("capacitance");
    tcase_add_loop_test(plates, inverse_capacitance_grows_with_the_gap_at_the_textbook_slope, 0,
                        NUM_PRECISIONS);
    tcase_add_loop_test(plates, without_a_field_the_two_gaps_are_capacitors_in_parallel, 0,
                        NUM_PRECISIONS);
    tcase_add_loop_test(plates, thomas_fermi_screening_is_a_capacitor_in_series, 0, NUM_VARIANTS);
    tcase_add_loop_test(plates, a_slab_and_a_finite_field_have_the_textbook_slope, 0,
                        2 * NUM_VARIANTS);
    tcase_add_loop_test(plates, hardness_is_a_capacitor_in_series, 0, NUM_VARIANTS);
    suite_add_tcase(suite, plates);
    return suite;
}
