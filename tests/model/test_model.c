/* The model: setters, validation, exceptions, the dispersion correction, hashing and replication;
 * boundaries, control and sites. */
#include "model/fields.h"
#include "model/model.h"
#include "suite.h"
#include "support/assertions.h"
#include "support/random.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { NUM_ATOMS = 12, COULOMB = LEYDEN_PAIR_COULOMB, LENNARD_JONES = LEYDEN_PAIR_LENNARD_JONES };

static const double tilted_box[9] = {3, 0, 0, 1.1, 2.5, 0, -0.9, 0.8, 4};

/* Periodic with PME; the positions lie up to several boxes apart. */
static leyden_model *random_model(uint64_t seed)
{
    random_stream stream = {seed};
    double charges[NUM_ATOMS], sigmas[NUM_ATOMS], epsilons[NUM_ATOMS], positions[3 * NUM_ATOMS];
    for (int i = 0; i < NUM_ATOMS; i++) {
        charges[i] = random_between(&stream, -1, 1);
        sigmas[i] = random_between(&stream, 0.1, 0.4);
        epsilons[i] = i % 5 ? random_between(&stream, 0.1, 2) : 0;
    }
    for (int i = 0; i < 3 * NUM_ATOMS; i++)
        positions[i] = random_between(&stream, -6, 6);
    leyden_model *model;
    assert_success(leyden_model_create(NUM_ATOMS, &model));
    assert_success(leyden_model_set_method(model, LEYDEN_METHOD_PME, 1.2));
    assert_success(leyden_model_set_periodic(model, 1));
    assert_success(leyden_model_set_charges(model, charges));
    assert_success(leyden_model_set_lennard_jones(model, sigmas, epsilons));
    assert_success(leyden_model_set_configuration(model, tilted_box, positions));
    return model;
}

static void add_electrode(leyden_model *model, const char *name, int first, int second)
{
    assert_success(
        leyden_model_add_electrode(model, name, 2, (const int[]){first, second}, 7, 0.05, 0.5));
}

enum { NUM_RULES = 3, TABLE_RULE = 2, NUM_TYPES = 3 };

static const double table_sigmas[] = {0.3, 0.1, 0.25, 0.1, 0.2, 0.35, 0.25, 0.35, 0.4};
static const double table_epsilons[] = {1, 0.2, 0, 0.2, 0.5, 3, 0, 3, 0.7};

/* A rule is a leyden_mixing, or else the table. */
static void set_rule(leyden_model *model, int rule)
{
    int types[NUM_ATOMS];
    for (int i = 0; i < NUM_ATOMS; i++)
        types[i] = i * i % 5 % NUM_TYPES + (i == 3);
    assert_success(rule == TABLE_RULE ? leyden_model_set_pair_table(model, NUM_TYPES, types,
                                                                    table_sigmas, table_epsilons)
                                      : leyden_model_set_mixing(model, (leyden_mixing)rule));
}

static double mixed_sigma(const leyden_model *model, int rule, int i, int j)
{
    if (rule == TABLE_RULE)
        return table_sigmas[model->types[i] * NUM_TYPES + model->types[j]];
    return rule == LEYDEN_MIXING_GEOMETRIC ? sqrt(model->sigmas[i]) * sqrt(model->sigmas[j])
                                           : 0.5 * (model->sigmas[i] + model->sigmas[j]);
}

static double mixed_epsilon(const leyden_model *model, int rule, int i, int j)
{
    return rule == TABLE_RULE ? table_epsilons[model->types[i] * NUM_TYPES + model->types[j]]
                              : sqrt(model->epsilons[i]) * sqrt(model->epsilons[j]);
}

static void assert_invalid(const leyden_model *model, const char *cause)
{
    assert_status(model_validate(model), LEYDEN_ERROR_MODEL);
    assert_message_has(cause);
}

START_TEST(a_new_model_is_valid_and_has_nothing)
{
    leyden_model *model;
    assert_status(leyden_model_create(0, &model), LEYDEN_ERROR_ARGUMENT);
    assert_status(leyden_model_create(INT_MAX, &model), LEYDEN_ERROR_ARGUMENT);
    assert_success(leyden_model_create(3, &model));
    assert_success(model_validate(model));
    int count = -1;
    ck_assert_int_eq(leyden_model_num_atoms(model), 3);
    ck_assert(!leyden_model_is_periodic(model) && !leyden_model_box(model));
    ck_assert(!leyden_model_positions(model) && !leyden_model_host_force(model, 0));
    ck_assert(!leyden_model_electrode_atoms(model, 0, &count) && count == 0);
    ck_assert(!leyden_model_electrode_name(model, -1) && !leyden_model_num_atoms(NULL));
    leyden_model_destroy(model);
    leyden_model_destroy(NULL);
}
END_TEST

START_TEST(a_refused_value_names_its_atom_and_changes_nothing)
{
    leyden_model *model = random_model(1);
    const uint64_t hash = model_hash(model);
    const double zeros[NUM_ATOMS] = {0}, negative[NUM_ATOMS] = {[4] = -1};
    const double not_finite[3 * NUM_ATOMS] = {[7] = NAN};

    assert_status(leyden_model_set_charges(model, not_finite), LEYDEN_ERROR_ARGUMENT);
    assert_message_has("charge of atom 7");
    assert_status(leyden_model_set_lennard_jones(model, zeros, negative), LEYDEN_ERROR_ARGUMENT);
    assert_message_has("epsilon of atom 4");
    assert_status(leyden_model_add_exclusion(model, 0, NUM_ATOMS), LEYDEN_ERROR_ARGUMENT);
    assert_message_has("no atom 12");
    assert_status(leyden_model_add_gyration_group(model, 3, (const int[]){5, 2, 5}, 1),
                  LEYDEN_ERROR_MODEL);
    assert_message_has("atom 5");
    assert_status(leyden_model_set_configuration(
                      model, (const double[9]){1, 0, 0, 0, 1, 0, 0, 0, 1}, not_finite),
                  LEYDEN_ERROR_GEOMETRY);
    assert_message_has("atom 2");

    const leyden_status statuses[] = {
        leyden_model_set_charges(model, NULL),
        leyden_model_set_method(model, LEYDEN_METHOD_REACTION_FIELD, 0),
        leyden_model_set_lennard_jones_cutoff(model, -1),
        leyden_model_set_switching_distance(model, NAN),
        leyden_model_set_dielectric(model, 0),
        leyden_model_set_tolerance(model, 0.2),
        leyden_model_set_tolerance(model, NAN),
        leyden_model_set_pme_parameters(model, 3, (const int[]){20, 0, 20}),
        leyden_model_add_exclusion(model, 3, 3),
        leyden_model_add_exception(model, 0, 1, 0, 0, 0, 0),
        leyden_model_add_exception(model, 0, 1, COULOMB, INFINITY, 0, 0),
        leyden_model_add_scaled_pair(model, 0, 1, 0.5, NAN),
        leyden_model_add_electrode(model, NULL, 1, (const int[]){0}, 0, 0, 0),
        leyden_model_add_electrode(model, NULL, 1, (const int[]){-1}, 0, 0.05, 0),
        leyden_model_fix_total_charge(model, INFINITY),
        leyden_model_set_external_field(model, (const double[]){1, 1, NAN}),
        leyden_model_set_pair_table(model, 2, (const int[NUM_ATOMS]){2}, zeros, zeros),
        leyden_model_set_pair_table(model, 2, (const int[NUM_ATOMS]){0}, zeros,
                                    (const double[]){0, 1, 2, 0}),
        leyden_model_set_pair_table(model, 3, (const int[NUM_ATOMS]){0}, negative, zeros),
        leyden_model_fix_electrode_total(model, NAN),
        leyden_model_fix_electrode_charge(model, 0, 1),
        leyden_model_set_hardness(model, negative),
        leyden_model_set_thermopotentiostat(model, 300, 0, 1),
        leyden_model_set_thermopotentiostat(model, -1, 1, 1),
        leyden_model_set_slab_vacuum(model, -1),
        leyden_model_add_virtual_site(model, 0, 1, (const int[]){1}, (const double[]){1}),
        leyden_model_add_virtual_site(model, 0, 2, (const int[]){1, 0}, (const double[]){1, 0}),
        leyden_model_add_virtual_site(model, 0, 2, (const int[]){1, 2}, (const double[]){1, 1}),
        leyden_model_add_four_site_water(model, 0, 1, 0, 0.1),
        leyden_model_add_four_site_water(model, 0, 1, 2, NAN),
    };
    for (size_t i = 0; i < sizeof statuses / sizeof *statuses; i++)
        ck_assert_msg(statuses[i] == LEYDEN_ERROR_ARGUMENT, "call %zu gave %d", i, statuses[i]);
    ck_assert_uint_eq(model_hash(model), hash);
    ck_assert_double_eq(leyden_model_box(model)[0], tilted_box[0]);
    leyden_model_destroy(model);
}
END_TEST

START_TEST(an_atom_belongs_to_one_electrode)
{
    leyden_model *model = random_model(2);
    add_electrode(model, "anode", 0, 1);
    assert_status(leyden_model_add_electrode(model, "cathode", 2, (const int[]){2, 1}, 0, 0.05, 0),
                  LEYDEN_ERROR_MODEL);
    assert_message_has("atom 1 is in two electrodes, \"anode\" and \"cathode\"");
    assert_status(leyden_model_add_electrode(model, NULL, 2, (const int[]){3, 3}, 0, 0.05, 0),
                  LEYDEN_ERROR_MODEL);
    assert_status(leyden_model_add_electrode(model, NULL, 0, NULL, 0, 0.05, 0), LEYDEN_ERROR_MODEL);
    add_electrode(model, NULL, 2, 3);
    ck_assert_int_eq(leyden_model_num_electrodes(model), 2);
    ck_assert_str_eq(leyden_model_electrode_name(model, 1), "electrode 1");
    leyden_model_destroy(model);
}
END_TEST

START_TEST(settings_that_contradict_each_other_are_refused)
{
    leyden_model *model = random_model(3);
    assert_success(leyden_model_set_lennard_jones_cutoff(model, 1.3));
    assert_invalid(model, "Lennard-Jones cutoff, 1.3 nm");
    assert_success(leyden_model_set_lennard_jones_cutoff(model, 1));
    assert_success(leyden_model_set_switching_distance(model, 1));
    assert_invalid(model, "switching distance, 1 nm");
    assert_success(leyden_model_set_switching_distance(model, 0));
    assert_success(model_validate(model));
    assert_success(leyden_model_set_dispersion_correction(model, 1));
    assert_invalid(model, "infinite");
    assert_success(leyden_model_set_method(model, LEYDEN_METHOD_NO_CUTOFF, 0));
    assert_invalid(model, "needs a cutoff");
    assert_success(leyden_model_set_periodic(model, 0));
    assert_invalid(model, "switching distance needs");
    assert_success(leyden_model_set_switching_distance(model, -1));
    assert_success(leyden_model_set_lennard_jones_cutoff(model, 0));
    assert_success(leyden_model_fix_total_charge(model, 1));
    assert_invalid(model, "no electrode");
    add_electrode(model, NULL, 0, 1);
    assert_invalid(model, "electrodes need PME");
    assert_success(leyden_model_set_method(model, LEYDEN_METHOD_PME, 1));
    assert_invalid(model, "PME needs a periodic");
    assert_success(leyden_model_add_exclusion(model, 2, 3));
    assert_success(leyden_model_set_method(model, LEYDEN_METHOD_NONE, 0));
    assert_invalid(model, "no method");
    leyden_model_destroy(model);
}
END_TEST

START_TEST(a_gaussian_must_end_inside_the_cutoff)
{
    /* 1.2 nm is four widths, and a normal variate exceeds four with probability 6.3e-5. */
    leyden_model *model = random_model(4);
    assert_success(leyden_model_add_electrode(model, "wide", 1, (const int[]){0}, 0, 0.3, 0));
    assert_success(leyden_model_set_tolerance(model, 7e-5));
    assert_success(model_validate(model));
    assert_success(leyden_model_set_tolerance(model, 6e-5));
    assert_invalid(model, "\"wide\"");
    leyden_model_destroy(model);
}
END_TEST

START_TEST(a_box_must_be_triangular_and_not_tiny_against_the_cutoff)
{
    leyden_model *model = random_model(5);
    double box[9] = {0.024, 0, 0, 17, 0.012, 0, -9, 5, 0.24};
    assert_status(model_check_box(model, box), LEYDEN_ERROR_GEOMETRY);
    assert_message_has(
        "the cutoff, 1.2 nm, spans 2e+05 images of the box of 0.024 x 0.012 x 0.24 nm");
    box[4] = 0.048;
    assert_success(model_check_box(model, box));
    for (int i = 0; i < 9; i++) {
        const double saved = box[i];
        box[i] = NAN;
        assert_status(model_check_box(model, box), LEYDEN_ERROR_GEOMETRY);
        box[i] = -3;
        assert_status(model_check_box(model, box),
                      i % 3 < i / 3 ? LEYDEN_SUCCESS : LEYDEN_ERROR_GEOMETRY);
        box[i] = saved;
    }
    leyden_model_destroy(model);
}
END_TEST

/* Names random parts of each pair in shuffled order, and notes what merging must give. */
static void add_random_exceptions(leyden_model *model, random_stream *stream, int rule,
                                  model_exception expected[NUM_ATOMS][NUM_ATOMS])
{
    int *order = random_permutation(stream, NUM_ATOMS * NUM_ATOMS);
    for (int k = 0; k < NUM_ATOMS * NUM_ATOMS; k++) {
        const int i = order[k] / NUM_ATOMS, j = order[k] % NUM_ATOMS;
        const int choice = random_index(stream, 3);
        if (i == j || choice == 0)
            continue;
        const int part = i < j ? COULOMB : LENNARD_JONES;
        const double value = random_between(stream, 0.1, 0.9);
        assert_success(choice == 1 ? leyden_model_add_exception(model, i, j, part, value, 2, value)
                                   : leyden_model_add_scaled_pair(model, i, j, i < j ? value : 1,
                                                                  i < j ? 1 : value));
        if (part == LENNARD_JONES) {
            model_exception *pair = &expected[j][i];
            pair->parts |= part;
            pair->sigma = choice == 1 ? 2 : mixed_sigma(model, rule, i, j);
            pair->epsilon = value * (choice == 1 ? 1 : mixed_epsilon(model, rule, i, j));
        } else if (model->electrode_of[i] < 0 && model->electrode_of[j] < 0) {
            expected[i][j].parts |= part;
            expected[i][j].charge_product = choice == 1 ? value : 0;
            expected[i][j].coulomb_weight = choice == 1 ? 0 : value;
        }
    }
    free(order);
}

START_TEST(merged_exceptions_match_a_table_of_all_pairs)
{
    random_stream stream = {_i};
    leyden_model *model = random_model(_i);
    add_electrode(model, NULL, 3, 8);
    model_exception expected[NUM_ATOMS][NUM_ATOMS] = {0}, *merged;
    set_rule(model, _i % NUM_RULES);
    add_random_exceptions(model, &stream, _i % NUM_RULES, expected);
    int count, seen = 0;
    assert_success(model_merge_exceptions(model, &merged, &count));
    for (int i = 0; i < NUM_ATOMS; i++) {
        for (int j = i + 1; j < NUM_ATOMS; j++) {
            const model_exception *wanted = &expected[i][j];
            if (!wanted->parts)
                continue;
            ck_assert_int_lt(seen, count);
            const model_exception *pair = &merged[seen++];
            ck_assert(pair->first == i && pair->second == j && pair->parts == wanted->parts);
            assert_near(pair->charge_product, wanted->charge_product, 0);
            assert_near(pair->coulomb_weight, wanted->coulomb_weight, 0);
            assert_near(pair->sigma, wanted->sigma, 1e-15);
            assert_near(pair->epsilon, wanted->epsilon, 1e-15);
        }
    }
    ck_assert_int_eq(seen, count);
    free(merged);
    leyden_model_destroy(model);
}
END_TEST

START_TEST(a_part_of_a_pair_is_named_once)
{
    leyden_model *model = random_model(6);
    assert_success(leyden_model_add_exclusion(model, 4, 2));
    assert_success(leyden_model_add_scaled_pair(model, 2, 4, 1, 0.5));
    model_exception *merged;
    int count;
    assert_status(model_merge_exceptions(model, &merged, &count), LEYDEN_ERROR_MODEL);
    assert_message_has("Lennard-Jones term of atoms 2 and 4");
    leyden_model_destroy(model);
}
END_TEST

/* The integral of 4 pi r^2 times the missing energy over all r, by the midpoint rule in 1/r. */
static double missing_pair_energy(double sigma, double epsilon, double start, double cutoff)
{
    enum { STEPS = 20000 };
    const double limits[3] = {0, 1 / cutoff, 1 / start};
    double sum = 0;
    for (int piece = 0; piece < (start < cutoff ? 2 : 1); piece++) {
        const double step = (limits[piece + 1] - limits[piece]) / STEPS;
        for (int i = 0; i < STEPS; i++) {
            const double r = 1 / (limits[piece] + (i + 0.5) * step);
            const double x = piece ? (r - start) / (cutoff - start) : 1;
            const double kept = 1 - 6 * pow(x, 5) + 15 * pow(x, 4) - 10 * pow(x, 3);
            const double sixth = pow(sigma / r, 6);
            sum += (1 - kept) * 4 * epsilon * (sixth * sixth - sixth) * pow(r, 4) * step;
        }
    }
    return 4 * acos(-1) * sum;
}

START_TEST(the_dispersion_correction_is_the_integral_over_every_pair)
{
    const double cutoff = 1, start = (const double[]){cutoff, 0.99, 0.8, 0.4}[_i % 4];
    const int rule = _i % NUM_RULES;
    leyden_model *model = random_model(7);
    set_rule(model, rule);
    double coefficient, sum = 0;
    assert_success(model_dispersion_coefficient(model, &coefficient));
    ck_assert_double_eq(coefficient, 0);
    assert_success(leyden_model_set_dispersion_correction(model, 1));
    assert_success(leyden_model_set_lennard_jones_cutoff(model, cutoff));
    assert_success(leyden_model_set_switching_distance(model, start < cutoff ? start : -1));

    for (int i = 0; i < NUM_ATOMS; i++)
        for (int j = i; j < NUM_ATOMS; j++)
            sum += missing_pair_energy(mixed_sigma(model, rule, i, j),
                                       mixed_epsilon(model, rule, i, j), start, cutoff);
    const double expected = sum * NUM_ATOMS / (NUM_ATOMS + 1);
    assert_success(model_dispersion_coefficient(model, &coefficient));
    assert_near(coefficient, expected, 1e-8 * fabs(expected));

    assert_success(leyden_model_set_periodic(model, 0));
    assert_success(model_dispersion_coefficient(model, &coefficient));
    ck_assert_double_eq(coefficient, 0);
    leyden_model_destroy(model);
}
END_TEST

/* Makes one of the changes that an evaluation depends on; false past the last. */
static bool change(leyden_model *model, int which)
{
    const double ones[NUM_ATOMS] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    const int atoms[3] = {9, 10, 11};
    switch (which) {
    case 0:
        return !leyden_model_set_charges(model, ones);
    case 1:
        return !leyden_model_set_lennard_jones(model, ones, model->epsilons);
    case 2:
        return !leyden_model_set_lennard_jones(model, model->sigmas, ones);
    case 3:
        return !leyden_model_set_method(model, LEYDEN_METHOD_REACTION_FIELD, 1.2);
    case 4:
        return !leyden_model_set_method(model, LEYDEN_METHOD_PME, 1.1);
    case 5:
        return !leyden_model_set_periodic(model, 0);
    case 6:
        return !leyden_model_set_lennard_jones_cutoff(model, 1);
    case 7:
        return !leyden_model_set_switching_distance(model, 0.9);
    case 8:
        return !leyden_model_set_dispersion_correction(model, 1);
    case 9:
        return !leyden_model_set_dielectric(model, 2);
    case 10:
        return !leyden_model_set_tolerance(model, 1e-5);
    case 11:
        return !leyden_model_set_pme_parameters(model, 3, atoms);
    case 12:
        return !leyden_model_add_scaled_pair(model, 1, 2, 0.5, 0.25);
    case 13:
        return !leyden_model_set_periodic_exceptions(model, 0);
    case 14:
        return !leyden_model_add_electrode(model, NULL, 3, atoms, 1, 0.05, 2);
    case 15:
        return !leyden_model_fix_total_charge(model, 1);
    case 16:
        return !leyden_model_free_total_charge(model);
    case 17:
        return !leyden_model_set_external_field(model, ones);
    case 18:
        return !leyden_model_add_gyration_group(model, 3, atoms, 2);
    case 19:
        return !leyden_model_set_mixing(model, LEYDEN_MIXING_GEOMETRIC);
    case 20:
        return !leyden_model_set_pair_table(model, NUM_TYPES, (const int[NUM_ATOMS]){1, 2},
                                            table_sigmas, table_epsilons);
    case 21:
        return !leyden_model_set_pair_table(model, NUM_TYPES, (const int[NUM_ATOMS]){2, 1},
                                            table_sigmas, table_epsilons);
    case 22:
        return !leyden_model_set_pair_table(model, NUM_TYPES, model->types, table_sigmas, ones);
    case 23:
        return !leyden_model_set_pair_table(model, NUM_TYPES, model->types, ones, ones);
    case 24:
        return !leyden_model_set_lennard_jones_shift(model, 1);
    case 25:
        return !leyden_model_fix_electrode_total(model, 0);
    case 26:
        return !leyden_model_fix_electrode_charge(model, 0, 0);
    case 27:
        return !leyden_model_fix_electrode_charge(model, 0, 1);
    case 28:
        return !leyden_model_set_hardness(model, ones);
    case 29:
        return !leyden_model_set_moving_electrodes(model, 1);
    case 30:
        return !leyden_model_set_thermopotentiostat(model, 300, 0.1, 0);
    case 31:
        return !leyden_model_set_thermopotentiostat(model, 300, 0.1, 1);
    case 32:
        return !leyden_model_set_boundary(model, LEYDEN_BOUNDARY_SLAB);
    case 33:
        return !leyden_model_set_slab_vacuum(model, 5);
    case 34:
        return !leyden_model_add_virtual_site(model, 0, 2, atoms, (const double[]){0.25, 0.75});
    case 35:
        return !leyden_model_add_four_site_water(model, 1, 2, 3, 0.1);
    case 36:
        return !leyden_model_set_lennard_jones(model, ones, ones);
    default:
        return false;
    }
}

START_TEST(every_change_alters_the_hash_and_survives_a_copy)
{
    leyden_model *model = random_model(8), *copy;
    int which = 0;
    for (uint64_t hash = model_hash(model); change(model, which); which++) {
        ck_assert_msg(model_hash(model) != hash, "change %d is not hashed", which);
        hash = model_hash(model);
        assert_success(leyden_model_replicate(model, (const int[]){1, 1, 1}, &copy));
        ck_assert_msg(model_hash(copy) == hash, "change %d is not copied", which);
        leyden_model_destroy(copy);
    }
    ck_assert_int_eq(which, 37);
    leyden_model_destroy(model);
}
END_TEST

/* A gap of eight bytes is more than padding: it holds a member that has no row. */
static void assert_rows_cover(const model_field *fields, size_t size)
{
    char covered[sizeof(leyden_model)] = {
        [offsetof(leyden_model, site_capacity)] = fields == model_fields,
        [offsetof(leyden_model, exception_capacity)] = fields == model_fields};
    for (const model_field *field = fields; field->size > 0; field++) {
        memset(covered + field->offset, 1,
               field->extent == EXTENT_IN_PLACE ? field->count * field->size : sizeof(void *));
        if (field->members)
            assert_rows_cover(field->members, field->size);
    }
    for (size_t byte = 0; byte < size; byte += 8)
        ck_assert_msg(memchr(covered + byte, 1, 8), "no row describes byte %zu of %zu", byte, size);
}

START_TEST(the_tables_of_fields_leave_no_gap_in_their_structs)
{
    assert_rows_cover(model_fields, sizeof(leyden_model));
}
END_TEST

static void add_expressions(leyden_model *model)
{
    const double values[NUM_ATOMS] = {1, -0.0, 3, 4, 5, 1, 7};
    assert_success(leyden_model_add_gyration_group(model, 2, (const int[]){7, 1}, 3));
    assert_success(leyden_model_add_gyration_group(model, 2, (const int[]){4, 8}, 0));
    assert_success(leyden_model_add_gyration_expression(
        model, "k * (u - v)^2", 2, (const char *const[]){"u", "v"}, (const int[]){1, 0}));
    assert_success(leyden_model_add_pair_expression(model, "k * t(a1, a2) * s(r)"));
    assert_success(leyden_model_set_parameter(model, "k", 2.5));
    assert_success(leyden_model_set_atom_parameter(model, 1, "a", values));
    assert_success(leyden_model_add_table(model, 1, "t", 3, 2, values));
    assert_success(leyden_model_add_spline(model, 1, "s", 6, values, 0.25, 2, 1));
    assert_success(leyden_model_set_expression_cutoff(model, 1, 1, 0.75));
    assert_success(leyden_model_set_expression_shift(model, 1, 1));
    assert_success(leyden_model_set_expression_units(model, 1, 0.1, 4.184));
    assert_success(leyden_model_add_pair_expression(model, "dz^2"));
    assert_success(leyden_model_set_expression_correction(model, 2, 1));
    assert_success(
        leyden_model_set_expression_force(model, 2, (const char *const[]){"0", "1", "dz"}));
    assert_success(leyden_model_add_expression_weight(model, 3, 8, 0.5));
}

/* Its numbers are exact, so that no compiler rounds them in its own way. */
static leyden_model *model_of_kind(int kind)
{
    double values[3 * NUM_ATOMS];
    for (int i = 0; i < 3 * NUM_ATOMS; i++)
        values[i] = i * i % 37 / 8.0;
    leyden_model *model;
    assert_success(leyden_model_create(NUM_ATOMS, &model));
    assert_success(leyden_model_set_lennard_jones(model, values, values + 1));
    assert_success(leyden_model_set_charges(model, values + 2));
    assert_success(leyden_model_set_configuration(model, tilted_box, values));
    for (int which = 0; which < (const int[]){0, 19, 36, 15, 3}[kind]; which++)
        ck_assert(change(model, which));
    assert_success(leyden_model_set_periodic(model, 1));
    if (kind == 3) {
        const int parents[3] = {1, 2, 3};
        assert_success(leyden_model_set_wall(model, 3, (const int[]){6, 7, 9}));
        assert_success(leyden_model_add_out_of_plane_site(model, 0, parents, values + 1));
        assert_success(leyden_model_add_local_site(model, 4, 3, parents, (const double[]){1, 0, 0},
                                                   (const double[]){-1, 1, 0},
                                                   (const double[]){-1, 0, 1}, values));
    }
    if (kind == 4)
        add_expressions(model);
    return model;
}

/* Checkpoints hold these hashes, so they must never change. Each row is for one kind of model, and
 * for its replica with hidden sites expanded. */
static const uint64_t stored_hashes[][2] = {
    {0xfbee8b23e2d65e99, 0x8be85e478f13277e}, /* point charges */
    {0x32a699263d8b8b31, 0xe88c441a6e9e669c}, /* PME, an electrode, a scaled pair and a group */
    {0x4c90402530ccfb66,
     0xfcbb8fa9147db51d}, /* a slab with a table of pairs, a potentiostat and sites */
    {0x5f74e9f3edc84a06, 0xf023a5cc978692c5}, /* a wall and shaped sites */
    {0x8a9997c7faff960d, 0xf7f3e59ded4f5663}, /* expressions */
};

START_TEST(a_models_hash_is_the_one_that_stored_files_hold)
{
    leyden_model *model = model_of_kind(_i), *replica, *expanded, *arrived;
    assert_success(leyden_model_replicate(model, (const int[]){3, 2, 1}, &replica));
    assert_success(model_expand(replica, &expanded));
    ck_assert_uint_eq(model_hash(model), stored_hashes[_i][0]);
    ck_assert_uint_eq(model_hash(expanded), stored_hashes[_i][1]);
    void *bytes = NULL;
    size_t size = 0;
    assert_success(model_pack(model, &bytes, &size));
    assert_success(model_unpack(bytes, size, &arrived));
    ck_assert_uint_eq(model_hash(arrived), stored_hashes[_i][0]);
    free(bytes);
    leyden_model_destroy(arrived);
    leyden_model_destroy(expanded);
    leyden_model_destroy(replica);
    leyden_model_destroy(model);
}
END_TEST

START_TEST(a_replica_holds_shifted_copies_in_order)
{
    leyden_model *model = random_model(9), *replica;
    add_electrode(model, "anode", 5, 2);
    assert_success(leyden_model_add_gyration_group(model, 2, (const int[]){7, 1}, 3));
    assert_success(leyden_model_fix_total_charge(model, 0.5));
    assert_success(leyden_model_set_pme_parameters(model, 3, (const int[]){10, 20, 30}));
    assert_success(leyden_model_replicate(model, (const int[]){2, 3, 4}, &replica));

    ck_assert_int_eq(leyden_model_num_atoms(replica), 24 * NUM_ATOMS);
    ck_assert_int_eq(leyden_model_num_gyration_groups(replica), 24);
    ck_assert_str_eq(leyden_model_electrode_name(replica, 0), "anode");
    ck_assert_double_eq(replica->total_charge, 12);
    ck_assert(replica->pme_grid[0] == 20 && replica->pme_grid[1] == 60);
    ck_assert_int_eq(replica->pme_grid[2], 120);
    assert_near(replica->box[3], 3 * 1.1, 1e-14);
    assert_near(replica->box[7], 4 * 0.8, 1e-14);
    for (int id = 0; id < 24 * NUM_ATOMS; id++) {
        const int copy = id / NUM_ATOMS, atom = id % NUM_ATOMS;
        const int i = copy / 12, j = copy / 4 % 3, k = copy % 4;
        ck_assert_double_eq(replica->charges[id], model->charges[atom]);
        ck_assert_int_eq(replica->electrode_of[id], model->electrode_of[atom]);
        ck_assert_int_eq(replica->groups[copy].atoms[0], copy * NUM_ATOMS + 7);
        for (int axis = 0; axis < 3; axis++)
            assert_near(replica->positions[3 * id + axis],
                        model->positions[3 * atom + axis] + i * tilted_box[axis] +
                            j * tilted_box[3 + axis] + k * tilted_box[6 + axis],
                        1e-13);
    }
    leyden_model_destroy(replica);
    leyden_model_destroy(model);
}
END_TEST

/* The distance to the nearest image, by trying all that lie within `reach` boxes. */
static double pair_distance(const leyden_model *model, const model_exception *pair, int reach)
{
    const int side = 2 * reach + 1;
    double least = INFINITY;
    for (int image = 0; image < side * side * side; image++) {
        const int shifts[3] = {image % side - reach, image / side % side - reach,
                               image / (side * side) - reach};
        double square = 0;
        for (int axis = 0; axis < 3; axis++) {
            double offset = model->positions[3 * pair->second + axis] -
                            model->positions[3 * pair->first + axis];
            for (int vector = 0; vector < 3; vector++)
                offset += shifts[vector] * model->box[3 * vector + axis];
            square += offset * offset;
        }
        least = fmin(least, sqrt(square));
    }
    return least;
}

START_TEST(a_replicated_exception_keeps_its_length)
{
    random_stream stream = {100 + _i};
    const bool periodic = _i % 4 != 0;
    leyden_model *model = random_model(_i), *replica;
    assert_success(leyden_model_set_periodic_exceptions(model, periodic));
    for (int atom = 0; atom < NUM_ATOMS; atom += 2) {
        double *first = &model->positions[3 * (size_t)atom], *second = first + 3;
        for (int axis = 0; axis < 3; axis++)
            second[axis] = first[axis] + random_between(&stream, -0.3, 0.3);
        for (int vector = 0; vector < 3; vector++) {
            const int shift = random_index(&stream, 7) - 3;
            for (int axis = 0; axis < 3; axis++)
                second[axis] += shift * tilted_box[3 * vector + axis];
        }
        assert_success(leyden_model_add_exclusion(model, atom, atom + 1));
    }
    const int counts[3] = {1 + random_index(&stream, 3), 1 + random_index(&stream, 3), 1 + _i % 3};
    assert_success(leyden_model_replicate(model, counts, &replica));

    model_exception *merged;
    int count;
    assert_success(model_merge_exceptions(replica, &merged, &count));
    ck_assert_int_eq(count, replica->num_atoms / 2);
    for (int i = 0; i < count; i++) {
        const model_exception *original = &model->exceptions[merged[i].first % NUM_ATOMS / 2];
        ck_assert_int_lt(merged[i].first, merged[i].second);
        assert_near(pair_distance(replica, &merged[i], periodic ? 3 : 0),
                    pair_distance(model, original, periodic ? 3 : 0), 1e-12);
    }
    free(merged);
    leyden_model_destroy(replica);
    leyden_model_destroy(model);
}
END_TEST

START_TEST(replication_refuses_what_it_cannot_do)
{
    leyden_model *model = random_model(10), *replica;
    const int two[3] = {2, 1, 1};
    assert_status(leyden_model_replicate(model, (const int[]){1, 0, 1}, &replica),
                  LEYDEN_ERROR_ARGUMENT);
    assert_status(leyden_model_replicate(model, (const int[]){65536, 65536, INT_MAX}, &replica),
                  LEYDEN_ERROR_ARGUMENT);
    assert_message_has("atoms");
    assert_success(leyden_model_set_periodic(model, 0));
    assert_status(leyden_model_replicate(model, two, &replica), LEYDEN_ERROR_MODEL);
    assert_message_has("not periodic");
    leyden_model_destroy(model);

    assert_success(leyden_model_create(1, &model));
    assert_success(leyden_model_set_configuration(model, tilted_box, NULL));
    assert_status(leyden_model_replicate(model, two, &replica), LEYDEN_ERROR_ARGUMENT);
    assert_message_has("no positions");
    ck_assert_ptr_null(replica);
    leyden_model_destroy(model);
}
END_TEST

START_TEST(what_a_file_said_is_copied_and_not_hashed)
{
    leyden_model *model = random_model(11), *replica;
    const uint64_t hash = model_hash(model);
    ck_assert(leyden_model_file_id(model, 5) == 5 && !leyden_model_species(model, 5));
    assert_success(model_set_species(model, (const char *[NUM_ATOMS]){"O", "H", "H", [5] = "Au"}));
    assert_success(
        model_set_file_ids(model, (const int64_t[]){1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 40}));
    assert_success(model_add_warning(model, "%d%% odd", 5));
    assert_success(leyden_model_set_origin(model, (const double[]){1, 2, -3}));
    ck_assert_uint_eq(model_hash(model), hash);

    assert_success(leyden_model_replicate(model, (const int[]){2, 1, 1}, &replica));
    ck_assert_str_eq(leyden_model_species(replica, NUM_ATOMS + 5), "Au");
    ck_assert(!leyden_model_species(replica, 3) && !leyden_model_species(replica, -1));
    ck_assert_int_eq(leyden_model_file_id(replica, NUM_ATOMS + 2), 43);
    ck_assert_str_eq(leyden_model_warning(replica, 0), "5% odd");
    ck_assert(!leyden_model_warning(replica, 1) && leyden_model_origin(replica)[2] == -3);
    leyden_model_destroy(replica);
    leyden_model_destroy(model);
}
END_TEST

/* ---- Boundaries and control ---- */

static leyden_model *random_cell(leyden_boundary boundary)
{
    leyden_model *model = random_model(12);
    add_electrode(model, "anode", 8, 9);
    add_electrode(model, "cathode", 10, 11);
    assert_success(leyden_model_set_boundary(model, boundary));
    assert_success(model_validate(model));
    return model;
}

START_TEST(a_shift_needs_a_sharp_cutoff)
{
    leyden_model *model = random_model(13);
    assert_success(leyden_model_set_lennard_jones_shift(model, 1));
    assert_success(model_validate(model));
    assert_success(leyden_model_set_switching_distance(model, 1));
    assert_invalid(model, "shifted and switched");
    assert_success(leyden_model_set_switching_distance(model, -1));
    assert_success(leyden_model_set_method(model, LEYDEN_METHOD_NO_CUTOFF, 0));
    assert_success(leyden_model_set_periodic(model, 0));
    assert_invalid(model, "shift needs");
    assert_success(leyden_model_set_lennard_jones_shift(model, 0));
    assert_success(leyden_model_set_boundary(model, LEYDEN_BOUNDARY_SLAB));
    assert_invalid(model, "a slab needs PME");
    leyden_model_destroy(model);
}
END_TEST

START_TEST(a_slab_needs_its_total_charge_fixed_or_implied)
{
    leyden_model *model = random_cell(LEYDEN_BOUNDARY_SLAB);
    assert_success(leyden_model_free_total_charge(model));
    assert_success(leyden_model_fix_electrode_charge(model, 0, 1));
    assert_invalid(model, "total charge cannot be free");
    assert_success(leyden_model_fix_electrode_charge(model, 1, 2));
    assert_success(model_validate(model));
    assert_success(leyden_model_set_dispersion_correction(model, 1));
    assert_invalid(model, "tail");
    leyden_model_destroy(model);
}
END_TEST

START_TEST(a_finite_field_needs_two_electrodes_and_no_other_field_along_z)
{
    leyden_model *model = random_cell(LEYDEN_BOUNDARY_FINITE_FIELD);
    assert_success(leyden_model_set_external_field(model, (const double[]){1, 2, 0}));
    assert_success(model_validate(model));
    assert_success(leyden_model_set_external_field(model, (const double[]){0, 0, 3}));
    assert_invalid(model, "external field");
    add_electrode(model, NULL, 0, 1);
    assert_invalid(model, "exactly two electrodes, and the model has 3");
    leyden_model_destroy(model);
}
END_TEST

START_TEST(a_slab_stands_upright_and_no_boundary_grows_along_z)
{
    leyden_model *model = random_cell((leyden_boundary)_i), *replica;
    assert_status(model_check_box(model, tilted_box),
                  _i == LEYDEN_BOUNDARY_SLAB ? LEYDEN_ERROR_GEOMETRY : LEYDEN_SUCCESS);
    if (_i == LEYDEN_BOUNDARY_SLAB)
        assert_message_has("c along z");
    assert_success(model_check_box(model, (const double[]){3, 0, 0, 1, 3, 0, 0, 0, 3}));
    assert_status(model_check_box(model, (const double[]){3, 0, 0, 1, 3, 0, 0, 0, 1e-6}),
                  _i == LEYDEN_BOUNDARY_SLAB ? LEYDEN_SUCCESS : LEYDEN_ERROR_GEOMETRY);

    assert_status(leyden_model_replicate(model, (const int[]){2, 3, 2}, &replica),
                  LEYDEN_ERROR_MODEL);
    assert_message_has("along z: use 2x3x1");
    assert_success(leyden_model_fix_electrode_charge(model, 1, 0.5));
    assert_success(leyden_model_replicate(model, (const int[]){2, 3, 1}, &replica));
    ck_assert_int_eq(leyden_model_boundary(replica), _i);
    ck_assert(!leyden_model_electrode_charge_is_fixed(replica, 0));
    ck_assert(leyden_model_electrode_charge_is_fixed(replica, 1));
    ck_assert_double_eq(replica->electrodes[1].charge, 3);
    leyden_model_destroy(replica);
    leyden_model_destroy(model);
}
END_TEST

START_TEST(a_fixed_total_must_agree_with_electrodes_that_are_all_fixed)
{
    leyden_model *model = random_cell(LEYDEN_BOUNDARY_PERIODIC);
    double electrolyte = 0;
    for (int atom = 0; atom < 8; atom++)
        electrolyte += model->charges[atom];
    assert_success(leyden_model_fix_electrode_charge(model, 0, 1));
    assert_success(leyden_model_fix_electrode_charge(model, 1, 2));
    assert_success(model_validate(model));
    assert_success(leyden_model_fix_total_charge(model, 3));
    assert_invalid(model, "of the cell is fixed at 3 e");
    assert_success(leyden_model_fix_total_charge(model, 3 + electrolyte));
    assert_success(model_validate(model));
    assert_success(leyden_model_fix_electrode_total(model, 0));
    assert_invalid(model, "makes it 3 e");
    assert_success(leyden_model_fix_electrode_total(model, 3));
    assert_success(model_validate(model));
    leyden_model_destroy(model);
}
END_TEST

START_TEST(a_thermopotentiostat_needs_two_potentials_and_a_fixed_total)
{
    leyden_model *model = random_cell(LEYDEN_BOUNDARY_PERIODIC);
    assert_success(leyden_model_set_thermopotentiostat(model, 300, 0.1, 7));
    ck_assert_double_eq(leyden_model_thermopotentiostat_temperature(model), 300);
    assert_success(model_validate(model));
    assert_success(leyden_model_free_total_charge(model));
    assert_invalid(model, "cannot be free");
    assert_success(leyden_model_fix_electrode_charge(model, 1, 0));
    assert_invalid(model, "\"cathode\" is held at a charge");
    add_electrode(model, NULL, 0, 1);
    assert_invalid(model, "exactly two electrodes");
    leyden_model_destroy(model);
}
END_TEST

/* ---- Sites ---- */

START_TEST(sites_that_cannot_be_placed_are_refused)
{
    static const struct {
        int site; /* -1 for a water */
        int parents[3];
        const char *cause;
    } bad[] = {
        {8, {4, 5, 6}, "atom 8 is a virtual site, and cannot be in the electrode \"anode\""},
        {3, {4, 5, 6}, "atom 3 is made a virtual site twice"},
        {7, {4, 5, 3}, "atom 3 is a virtual site, and cannot be the parent"},
        {1, {4, 5, 6}, "atom 1 is a virtual site, and cannot be the parent"},
        {-1, {0, 5, 6}, "atom 0 is the oxygen of two"},
        {-1, {4, 5, 10}, "atom 10 is in a four-site water, and cannot be in the electrode"},
    };
    const double weights[3] = {0.5, 0.25, 0.25};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        leyden_model *model = random_cell(LEYDEN_BOUNDARY_PERIODIC);
        assert_success(leyden_model_add_four_site_water(model, 0, 1, 2, 0.1));
        assert_success(leyden_model_add_virtual_site(model, 3, 3, (const int[]){0, 8, 9}, weights));
        assert_success(model_validate(model));
        const int *parents = bad[i].parents;
        assert_success(
            bad[i].site < 0
                ? leyden_model_add_four_site_water(model, parents[0], parents[1], parents[2], 0.1)
                : leyden_model_add_virtual_site(model, bad[i].site, 3, parents, weights));
        assert_invalid(model, bad[i].cause);
        leyden_model_destroy(model);
    }
}
END_TEST

/* The numerator of a pair's Coulomb term, and its epsilon, under the merged exceptions. */
static void find_pair_terms(const leyden_model *model, int i, int j, double *numerator,
                            double *epsilon)
{
    model_exception *merged;
    int count;
    double sigma;
    assert_success(model_merge_exceptions(model, &merged, &count));
    *numerator = model->charges[i] * model->charges[j];
    model_mix_lennard_jones(model, i, j, &sigma, epsilon);
    for (const model_exception *pair = merged; pair < merged + count; pair++) {
        if (pair->first != (i < j ? i : j) || pair->second != (i < j ? j : i))
            continue;
        if (pair->parts & COULOMB)
            *numerator = pair->charge_product + pair->coulomb_weight * *numerator;
        if (pair->parts & LENNARD_JONES)
            *epsilon = pair->epsilon;
    }
    free(merged);
}

START_TEST(a_hidden_site_takes_its_oxygens_place_in_coulomb_alone)
{
    enum { NUM_WATERS = 3 };
    random_stream stream = {_i};
    leyden_model *model = random_model(_i), *expanded;
    model_exception unused[NUM_ATOMS][NUM_ATOMS] = {0};
    add_electrode(model, NULL, 9, 10);
    set_rule(model, _i % NUM_RULES);
    add_random_exceptions(model, &stream, _i % NUM_RULES, unused);
    assert_success(leyden_model_set_dispersion_correction(model, 1));
    int owners[NUM_ATOMS + NUM_WATERS];
    bool has_charge[NUM_ATOMS + NUM_WATERS];
    for (int atom = 0; atom < NUM_ATOMS + NUM_WATERS; atom++) {
        owners[atom] = atom < NUM_ATOMS ? atom : 3 * (NUM_ATOMS + NUM_WATERS - 1 - atom);
        has_charge[atom] = atom % 3 != 0 || atom >= 3 * NUM_WATERS;
        if (atom >= NUM_ATOMS)
            assert_success(leyden_model_add_four_site_water(model, owners[atom], owners[atom] + 1,
                                                            owners[atom] + 2, 0.13));
    }
    assert_success(model_expand(model, &expanded));
    assert_success(model_validate(expanded));
    ck_assert_int_eq(expanded->num_atoms, NUM_ATOMS + NUM_WATERS);
    ck_assert(expanded->sites[1].atom == NUM_ATOMS + 1 && expanded->sites[1].is_hidden);

    for (int j = 0; j < expanded->num_atoms; j++) {
        for (int i = 0; i < j; i++) {
            double numerator, epsilon, host_numerator, host_epsilon;
            find_pair_terms(expanded, i, j, &numerator, &epsilon);
            find_pair_terms(model, owners[i], owners[j], &host_numerator, &host_epsilon);
            assert_near(numerator, has_charge[i] && has_charge[j] ? host_numerator : 0, 1e-15);
            assert_near(epsilon, j < NUM_ATOMS ? host_epsilon : 0, 0);
        }
    }
    double before, after;
    assert_success(model_dispersion_coefficient(model, &before));
    assert_success(model_dispersion_coefficient(expanded, &after));
    assert_near(after, before, 1e-13 * fabs(before));
    leyden_model_destroy(expanded);
    leyden_model_destroy(model);
}
END_TEST

static double distance_between(const leyden_model *model, int first, int second)
{
    return pair_distance(model, &(const model_exception){.first = first, .second = second}, 3);
}

START_TEST(replicated_sites_stay_with_molecules_that_the_box_splits)
{
    random_stream stream = {200 + _i};
    leyden_model *model = random_model(_i), *replica, *expanded;
    for (int oxygen = 0; oxygen < NUM_ATOMS; oxygen += 4) {
        for (int hydrogen = oxygen + 1; hydrogen <= oxygen + 2; hydrogen++) {
            const int vector = random_index(&stream, 3), shift = random_index(&stream, 3) - 1;
            for (int axis = 0; axis < 3; axis++)
                model->positions[3 * hydrogen + axis] = model->positions[3 * oxygen + axis] +
                                                        random_between(&stream, -0.05, 0.05) +
                                                        shift * tilted_box[3 * vector + axis];
        }
        /* The explicit site's stored position lies anywhere. */
        assert_success(leyden_model_add_virtual_site(model, oxygen + 3, 2,
                                                     (const int[]){oxygen + 1, oxygen + 2},
                                                     (const double[]){0.5, 0.5}));
        assert_success(leyden_model_add_exclusion(model, oxygen, oxygen + 3));
        assert_success(
            leyden_model_add_four_site_water(model, oxygen, oxygen + 1, oxygen + 2, 0.13));
    }
    assert_success(leyden_model_replicate(model, (const int[]){2, 3, 2}, &replica));
    assert_success(model_validate(replica));
    assert_success(model_expand(replica, &expanded));
    ck_assert_int_eq(expanded->num_sites, 12 * model->num_sites);
    for (const model_site *site = expanded->sites; site < expanded->sites + expanded->num_sites;
         site++) {
        for (int k = 1; k < site->num_parents; k++)
            ck_assert_double_lt(distance_between(expanded, site->parents[0], site->parents[k]),
                                0.2);
        if (site->is_hidden)
            ck_assert_double_lt(distance_between(expanded, site->parents[0], site->atom), 0.03);
    }
    for (int i = 0; i < replica->num_exceptions; i++) {
        const model_exception *pair = &replica->exceptions[i];
        const bool site_is_first = pair->first % 4 == 3;
        const int first_parent = (site_is_first ? pair->first : pair->second) - 2;
        ck_assert_double_lt(
            distance_between(replica, site_is_first ? pair->second : pair->first, first_parent),
            0.1);
    }
    leyden_model_destroy(expanded);
    leyden_model_destroy(replica);
    leyden_model_destroy(model);
}
END_TEST

START_TEST(charges_need_a_method_if_only_that_of_no_pair_forces)
{
    leyden_model *model = NULL;
    assert_success(leyden_model_create(2, &model));
    assert_success(model_validate(model));
    assert_success(_i ? leyden_model_set_charges(model, (const double[]){1, -1})
                      : leyden_model_set_lennard_jones(model, (const double[]){0.3, 0.3},
                                                       (const double[]){0, 1}));
    assert_invalid(model, "no method");
    assert_success(leyden_model_set_method(model, LEYDEN_METHOD_NONE, 0));
    assert_success(model_validate(model));
    leyden_model_destroy(model);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("model");
    TCase *tests = tcase_create("model");
    tcase_add_test(tests, a_new_model_is_valid_and_has_nothing);
    tcase_add_test(tests, a_refused_value_names_its_atom_and_changes_nothing);
    tcase_add_test(tests, an_atom_belongs_to_one_electrode);
    tcase_add_test(tests, settings_that_contradict_each_other_are_refused);
    tcase_add_test(tests, a_gaussian_must_end_inside_the_cutoff);
    tcase_add_test(tests, a_box_must_be_triangular_and_not_tiny_against_the_cutoff);
    tcase_add_loop_test(tests, merged_exceptions_match_a_table_of_all_pairs, 0, 10);
    tcase_add_test(tests, a_part_of_a_pair_is_named_once);
    tcase_add_loop_test(tests, the_dispersion_correction_is_the_integral_over_every_pair, 0,
                        4 * NUM_RULES);
    tcase_add_test(tests, every_change_alters_the_hash_and_survives_a_copy);
    tcase_add_loop_test(tests, a_models_hash_is_the_one_that_stored_files_hold, 0, 5);
    tcase_add_test(tests, the_tables_of_fields_leave_no_gap_in_their_structs);
    tcase_add_test(tests, a_replica_holds_shifted_copies_in_order);
    tcase_add_loop_test(tests, a_replicated_exception_keeps_its_length, 0, 16);
    tcase_add_test(tests, replication_refuses_what_it_cannot_do);
    tcase_add_test(tests, what_a_file_said_is_copied_and_not_hashed);
    tcase_add_test(tests, a_shift_needs_a_sharp_cutoff);
    tcase_add_test(tests, a_slab_needs_its_total_charge_fixed_or_implied);
    tcase_add_test(tests, a_finite_field_needs_two_electrodes_and_no_other_field_along_z);
    tcase_add_test(tests, a_fixed_total_must_agree_with_electrodes_that_are_all_fixed);
    tcase_add_test(tests, a_thermopotentiostat_needs_two_potentials_and_a_fixed_total);
    tcase_add_test(tests, sites_that_cannot_be_placed_are_refused);
    tcase_add_loop_test(tests, a_slab_stands_upright_and_no_boundary_grows_along_z,
                        LEYDEN_BOUNDARY_SLAB, LEYDEN_BOUNDARY_FINITE_FIELD + 1);
    tcase_add_loop_test(tests, charges_need_a_method_if_only_that_of_no_pair_forces, 0, 2);
    tcase_add_loop_test(tests, a_hidden_site_takes_its_oxygens_place_in_coulomb_alone, 0, 12);
    tcase_add_loop_test(tests, replicated_sites_stay_with_molecules_that_the_box_splits, 0, 8);
    suite_add_tcase(suite, tests);
    return suite;
}
