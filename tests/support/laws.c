/* Pair laws as a model's expressions, and in a plain double loop. */
#include "laws.h"

#include "allocation.h"
#include "assertions.h"
#include "comparison.h"
#include "geometry.h"
#include "host.h"
#include "random.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void keep_kernels_in_the_build(void)
{
    char program[PATH_MAX] = "", folder[PATH_MAX + 16];
    if (readlink("/proc/self/exe", program, sizeof program - 1) < 1)
        abort();
    (void)snprintf(folder, sizeof folder, "%s.kernels", program);
    if (setenv("LEYDEN_CACHE_DIR", folder, 1) != 0)
        abort();
}

law_system *laws_create(test_system *system)
{
    law_system *laws = allocate_zeros(1, sizeof *laws);
    random_stream stream = {6};
    laws->system = system;
    laws->values = allocate_zeros(system->num_atoms, sizeof *laws->values);
    for (int i = 0; i < system->num_atoms; i++)
        for (int v = 0; v < MAX_TEST_VALUES; v++)
            laws->values[i][v] = random_between(&stream, 0.5, 1.5);
    return laws;
}

static long double buckingham(const law_pair *pair)
{
    const long double r = pair->r, stiffness = 8 * (pair->first[1] + pair->second[1]);
    return pair->first[0] * pair->second[0] *
           (pair->globals[0] * expl(-stiffness * r) - 1e-4L / (r * r * r * r * r * r));
}

law_system *laws_create_buckingham(test_system *system)
{
    law_system *laws = laws_create(system);
    laws->value_names[0] = "a";
    laws->value_names[1] = "b";
    laws->global_names[0] = "k";
    laws->globals[0] = 300;
    for (int i = 0; i < system->num_atoms; i += 3)
        laws->values[i][0] = 0;
    laws->laws[laws->num_laws++] =
        (test_law){"a1*a2*(k*exp(-s*r) - 1e-4/r^6); s = 8*(b1+b2)", .energy = buckingham};
    return laws;
}

void laws_destroy(law_system *laws)
{
    system_destroy(laws->system);
    free(laws->values);
    free(laws);
}

void laws_weigh_pairs(law_system *laws, double longest)
{
    static const double weights[] = {0, 1, 0.3, 2.5, 1};
    double d[3];
    for (int i = 0; i < laws->system->num_atoms; i++)
        for (int j = 0; j < i && laws->num_weights < MAX_TEST_WEIGHTS; j++)
            if (nearest_image(laws->system, i, j, d) < longest) {
                const int n = laws->num_weights++;
                laws->weights[n] = (test_weight){n % 2 ? i : j, n % 2 ? j : i, weights[n % 5]};
            }
}

static void add_law(leyden_model *model, const law_system *laws, int index)
{
    const test_law *law = &laws->laws[index];
    assert_success(leyden_model_add_pair_expression(model, law->text));
    double *column = allocate_zeros(laws->system->num_atoms, sizeof *column);
    for (int v = 0; v < MAX_TEST_VALUES && laws->value_names[v]; v++) {
        for (int i = 0; i < laws->system->num_atoms; i++)
            column[i] = laws->values[i][v];
        assert_success(leyden_model_set_atom_parameter(model, index, laws->value_names[v], column));
    }
    free(column);
    assert_success(leyden_model_set_expression_cutoff(
        model, index, law->cutoff, law->switching_distance > 0 ? law->switching_distance : -1));
    assert_success(leyden_model_set_expression_shift(model, index, law->is_shifted));
    if (law->force)
        assert_success(leyden_model_set_expression_force(model, index, law->force_texts));
}

leyden_model *laws_model(const law_system *laws)
{
    leyden_model *model = system_model(laws->system);
    for (int g = 0; g < MAX_TEST_GLOBALS && laws->global_names[g]; g++)
        assert_success(leyden_model_set_parameter(model, laws->global_names[g], laws->globals[g]));
    for (int index = 0; index < laws->num_laws; index++)
        add_law(model, laws, index);
    for (const test_weight *w = laws->weights; w < laws->weights + laws->num_weights; w++)
        assert_success(leyden_model_add_expression_weight(model, w->first, w->second, w->weight));
    if (laws->finish_model)
        laws->finish_model(model);
    return model;
}

leyden_context *context_of_model(const leyden_model *model, leyden_options *options)
{
    leyden_context *context = NULL;
    assert_success(leyden_context_create(model, options, MPI_COMM_SELF, &context));
    leyden_options_destroy(options);
    host_own_all_atoms(context, leyden_model_num_atoms(model));
    return context;
}

leyden_context *laws_context(const law_system *laws, leyden_options *options)
{
    leyden_model *model = laws_model(laws);
    leyden_context *context = context_of_model(model, options);
    leyden_model_destroy(model);
    return context;
}

results *evaluate_expressions(leyden_context *context, const test_system *system)
{
    results *values = host_evaluate(context, system);
    double energy = 0;
    assert_success(leyden_get_energy(context, LEYDEN_TERM_PAIR_EXPRESSIONS, &energy));
    values->energies[LEYDEN_TERM_LENNARD_JONES] += energy;
    return values;
}

/* Entry i * num_atoms + j. */
static double *tabulate_weights(const law_system *laws)
{
    const test_system *system = laws->system;
    const int64_t n = system->num_atoms;
    double *weights = allocate_zeros(n * n, sizeof *weights);
    for (int64_t entry = 0; entry < n * n; entry++)
        weights[entry] = 1;
    for (int p = 0; p < system->num_pairs; p++) {
        const special_pair *pair = &system->pairs[p];
        if (pair->kind != PAIR_EXCEPTION || pair->parts & LEYDEN_PAIR_LENNARD_JONES)
            weights[pair->first * n + pair->second] = weights[pair->second * n + pair->first] =
                pair->kind == PAIR_SCALED ? pair->lennard_jones_weight : 0;
    }
    for (const test_weight *w = laws->weights; w < laws->weights + laws->num_weights; w++)
        weights[w->first * n + w->second] = weights[w->second * n + w->first] = w->weight;
    return weights;
}

static law_pair displaced(law_pair pair, int axis, long double step)
{
    pair.d[axis] += step;
    pair.r = sqrtl(pair.d[0] * pair.d[0] + pair.d[1] * pair.d[1] + pair.d[2] * pair.d[2]);
    return pair;
}

static long double fading(const test_law *law, double cutoff, long double r)
{
    if (law->switching_distance == 0 || r < law->switching_distance)
        return 1;
    const long double t = (r - law->switching_distance) / (cutoff - law->switching_distance);
    return 1 - 10 * t * t * t + 15 * t * t * t * t - 6 * t * t * t * t * t;
}

/* Beside given forces, only the switch has a gradient. */
static long double gradient(const test_law *law, double cutoff, const law_pair *pair, int axis)
{
    const long double step = 1e-7L;
    const law_pair up = displaced(*pair, axis, step), down = displaced(*pair, axis, -step);
    return (law->energy(law->force ? pair : &up) * fading(law, cutoff, up.r) -
            law->energy(law->force ? pair : &down) * fading(law, cutoff, down.r)) /
           (2 * step);
}

typedef struct pair_answer {
    double energy, forces[2][3];
} pair_answer;

static pair_answer answer_pair(const test_law *law, double cutoff, const law_pair *pair)
{
    const long double factor = fading(law, cutoff, pair->r);
    pair_answer answer = {.energy = (double)(factor * law->energy(pair))};
    if (law->is_shifted) {
        law_pair far = *pair;
        far.r = cutoff;
        answer.energy -= (double)law->energy(&far);
    }
    long double given[2][3] = {{0}};
    if (law->force) {
        const law_pair mirrored = {pair->second,  pair->first,
                                   pair->globals, {-pair->d[0], -pair->d[1], -pair->d[2]},
                                   pair->r,       pair->data};
        law->force(pair, given[0]);
        law->force(&mirrored, given[1]);
    }
    for (int x = 0; x < 3; x++) {
        const long double slope = gradient(law, cutoff, pair, x);
        answer.forces[0][x] = (double)(factor * given[0][x] - slope);
        answer.forces[1][x] = (double)(factor * given[1][x] + slope);
    }
    return answer;
}

static void add_to_atom(const test_system *system, int atom, const double force[3], double energy,
                        double scale, oracle *answer)
{
    test_site site = {atom, 1, {atom}, {1}};
    for (int s = 0; s < system->num_sites; s++)
        if (system->sites[s].atom == atom)
            site = system->sites[s];
    for (int p = 0; p < site.num_parents; p++) {
        for (int x = 0; x < 3; x++)
            answer->exact->forces[site.parents[p]][x] += site.weights[p] * force[x];
        answer->exact->atom_energies[site.parents[p]] += site.weights[p] * energy;
        answer->force_scales[site.parents[p]] += fabs(site.weights[p]) * scale;
    }
}

static void add_pair(const law_system *laws, const test_system *placed, const int atoms[2],
                     const double d[3], double weight, oracle *answer, double virial[9])
{
    const double r = norm(d);
    for (const test_law *law = laws->laws; law < laws->laws + laws->num_laws; law++) {
        const double cutoff = law->cutoff > 0 ? law->cutoff : placed->cutoff;
        if (weight == 0 || (placed->cutoff > 0 && r >= cutoff))
            continue;
        const law_pair pair = {laws->values[atoms[0]],
                               laws->values[atoms[1]],
                               laws->globals,
                               {d[0], d[1], d[2]},
                               r,
                               law->data};
        pair_answer own = answer_pair(law, cutoff, &pair);
        const double scale =
            weight * (fabs(own.energy) + r * fmax(norm(own.forces[0]), norm(own.forces[1])) +
                      law->cancelled);
        answer->exact->energies[LEYDEN_TERM_LENNARD_JONES] += weight * own.energy;
        answer->exact->energies[LEYDEN_TERM_TOTAL] += weight * own.energy;
        answer->energy_scales[LEYDEN_TERM_LENNARD_JONES] += scale;
        answer->closest_distance = fmin(answer->closest_distance, r);
        for (int side = 0; side < 2; side++) {
            for (int x = 0; x < 3; x++)
                own.forces[side][x] *= weight;
            add_to_atom(placed, atoms[side], own.forces[side], weight * own.energy / 2, scale / r,
                        answer);
        }
        for (int a = 0; virial && a < 3; a++)
            for (int b = 0; b < 3; b++)
                virial[3 * a + b] += (d[a] * own.forces[0][b] + d[b] * own.forces[0][a]) / 2;
    }
}

oracle *laws_oracle(const law_system *laws, double virial[9])
{
    const test_system *system = laws->system;
    test_system placed = *system;
    placed.positions = allocate_zeros(system->num_atoms, sizeof(double[3]));
    memcpy(placed.positions, system->positions, (size_t)system->num_atoms * sizeof(double[3]));
    for (const test_site *site = system->sites; site < system->sites + system->num_sites; site++)
        if (site->atom != HIDDEN_SITE)
            find_site(system, site, placed.positions[site->atom]);
    oracle *answer = oracle_create(system);
    double *weights = tabulate_weights(laws);
    if (virial)
        memset(virial, 0, sizeof(double[9]));
    for (int i = 0; i < system->num_atoms; i++)
        for (int j = 0; j <= i; j++) {
            image_list images;
            const int nearest = find_pair_images(
                &placed, i, j, system->cutoff > 0 ? system->cutoff : INFINITY, &images);
            for (int n = 0; n < images.count; n++)
                add_pair(laws, &placed, (const int[]){i, j}, images.vectors[n],
                         n == nearest ? weights[(int64_t)i * system->num_atoms + j] : 1, answer,
                         virial);
        }
    free(weights);
    free(placed.positions);
    return answer;
}

void evaluate_virial(leyden_context *context, const test_system *system, double virial[9])
{
    assert_success(leyden_evaluate(context, system->box, system->positions, LEYDEN_VIRIAL));
    assert_success(leyden_get_virial(context, virial));
}

void assert_virials_agree(const double actual[9], const double expected[9], const oracle *answer,
                          leyden_precision precision)
{
    double scale = 0;
    for (int i = 0; i < answer->exact->num_atoms; i++)
        scale += answer->force_scales[i];
    for (int entry = 0; entry < 9; entry++)
        assert_near(actual[entry], expected[entry],
                    (precision == LEYDEN_PRECISION_MIXED ? 1e-6 : 1e-10) * scale);
}

/* The built-in terms' virial has tests of its own, and comes from a context without the laws. */
static void assert_virial_is_right(leyden_context *context, const test_system *system, int variant,
                                   const oracle *answer, const double of_laws[9])
{
    double actual[9], expected[9];
    leyden_context *without = host_context(system, variant_options(variant));
    evaluate_virial(without, system, expected);
    leyden_context_destroy(without);
    for (int entry = 0; entry < 9; entry++)
        expected[entry] += of_laws[entry];
    evaluate_virial(context, system, actual);
    assert_virials_agree(actual, expected, answer, variant_precision(variant));
}

void assert_laws_are_right(const law_system *laws, int num_variants)
{
    const test_system *system = laws->system;
    double virial[9];
    oracle *answer = laws_oracle(laws, virial);
    bool has_virial = true;
    for (int index = 0; index < laws->num_laws; index++)
        has_virial &= !laws->laws[index].force;
    for (int n = 0; n < num_variants; n++) {
        const int variant = n ^ 1; /* double first */
        leyden_context *context = laws_context(laws, variant_options(variant));
        if (has_virial)
            assert_virial_is_right(context, system, variant, answer, virial);
        results *actual = evaluate_expressions(context, system);
        assert_matches_oracle(actual, answer, system, variant_precision(variant));
        assert_success(leyden_evaluate(context, system->box, system->positions, LEYDEN_FORCES));
        assert_success(leyden_get_forces(context, actual->forces));
        assert_matches_oracle(actual, answer, system, variant_precision(variant));
        results_destroy(actual);
        leyden_context_destroy(context);
    }
    oracle_destroy(answer);
}
