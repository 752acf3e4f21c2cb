/* Sites out of their parents' plane, as five-site water and CHARMM's lone pairs have them. */
#include "suite.h"

#include "support/assertions.h"
#include "support/geometry.h"
#include "support/host.h"
#include "support/random.h"

#include <stdlib.h>

/* A molecule is three atoms and three sites: out of the plane, in local axes, and on a bond. */
enum { MOLECULES = 6, PER_MOLECULE = 6, NUM_ATOMS = MOLECULES * PER_MOLECULE };

#define STEP 1e-5

static const double OUT_OF_PLANE[3] = {-0.34, -0.31, 6.4};
static const double ORIGIN[3] = {0.8, 0.15, 0.05}, X[3] = {-1, 0.6, 0.4}, Y[3] = {0.2, -1, 0.8};
static const double OFFSET[3] = {-0.04, 0.02, -0.057};
static const double BEYOND_BOND = 0.03;

typedef struct frame {
    double box[9], positions[NUM_ATOMS][3];
} frame;

/* Flexible molecules, the first of which the box splits. */
static frame make_frame(void)
{
    static const double shape[3][3] = {{0, 0, 0}, {0.076, 0.059, 0}, {-0.076, 0.059, 0}};
    frame made = {{2.4, 0, 0, 0.3, 2.2, 0, -0.2, 0.4, 2.3}, {{0}}};
    random_stream stream = {8};
    for (int m = 0; m < MOLECULES; m++)
        for (int atom = 0; atom < 3; atom++)
            for (int x = 0; x < 3; x++)
                made.positions[m * PER_MOLECULE + atom][x] = 0.38 * (m >> x & 1) +
                                                             shape[atom][(x + m) % 3] +
                                                             random_between(&stream, -0.02, 0.02);
    add_box_vectors(made.box, 1, 0, -1, made.positions[2]);
    return made;
}

static leyden_context *make_context(leyden_precision precision, MPI_Comm comm)
{
    static const double charges[PER_MOLECULE] = {0.1, 0.24, 0.26, -0.25, -0.3, -0.05};
    double all_charges[NUM_ATOMS];
    leyden_model *model = NULL;
    assert_success(leyden_model_create(NUM_ATOMS, &model));
    assert_success(leyden_model_set_periodic(model, 1));
    assert_success(leyden_model_set_method(model, LEYDEN_METHOD_PME, 1));
    assert_success(leyden_model_set_pme_parameters(model, 3.4, (const int[]){24, 24, 24}));
    for (int first = 0; first < NUM_ATOMS; first += PER_MOLECULE) {
        const int parents[3] = {first, first + 1, first + 2};
        memcpy(all_charges + first, charges, sizeof charges);
        assert_success(leyden_model_add_out_of_plane_site(model, first + 3, parents, OUT_OF_PLANE));
        assert_success(
            leyden_model_add_local_site(model, first + 4, 3, parents, ORIGIN, X, Y, OFFSET));
        assert_success(leyden_model_add_local_site(
            model, first + 5, 2, parents, (const double[]){0, 1}, (const double[]){-1, 1},
            (const double[]){0, 0}, (const double[]){BEYOND_BOND, 0, 0}));
        for (int i = 0; i < PER_MOLECULE; i++)
            for (int j = 0; j < i; j++)
                assert_success(leyden_model_add_exclusion(model, first + i, first + j));
    }
    assert_success(leyden_model_set_charges(model, all_charges));
    leyden_options *options = host_options(precision);
    leyden_context *context = NULL;
    assert_success(leyden_context_create(model, options, comm, &context));
    leyden_options_destroy(options);
    leyden_model_destroy(model);
    return context;
}

static leyden_context *lone_context(leyden_precision precision)
{
    leyden_context *context = make_context(precision, MPI_COMM_SELF);
    host_own_all_atoms(context, NUM_ATOMS);
    return context;
}

static void cross(const double u[3], const double v[3], double product[3])
{
    for (int x = 0; x < 3; x++)
        product[x] = u[(x + 1) % 3] * v[(x + 2) % 3] - u[(x + 2) % 3] * v[(x + 1) % 3];
}

START_TEST(each_site_is_where_its_definition_puts_it)
{
    frame given = make_frame();
    double placed[NUM_ATOMS][3];
    leyden_context *context = lone_context(LEYDEN_PRECISION_MIXED);
    assert_success(leyden_evaluate(context, given.box, given.positions, 0));
    assert_success(leyden_get_charge_positions(context, placed[0]));
    add_box_vectors(given.box, -1, 0, 1, given.positions[2]);
    for (int first = 0; first < NUM_ATOMS; first += PER_MOLECULE) {
        double(*atom)[3] = given.positions + first;
        double u[3], v[3], normal[3], origin[3], axes[3][3], in_plane[3];
        for (int x = 0; x < 3; x++) {
            u[x] = atom[1][x] - atom[0][x];
            v[x] = atom[2][x] - atom[0][x];
            const double column[3] = {atom[0][x], atom[1][x], atom[2][x]};
            origin[x] = dot(ORIGIN, column);
            axes[0][x] = dot(X, column);
            in_plane[x] = dot(Y, column);
        }
        cross(u, v, normal);
        cross(axes[0], in_plane, axes[2]);
        cross(axes[2], axes[0], axes[1]);
        for (int x = 0; x < 3; x++) {
            const double arms[3] = {u[x], v[x], normal[x]};
            const double units[3] = {axes[0][x] / norm(axes[0]), axes[1][x] / norm(axes[1]),
                                     axes[2][x] / norm(axes[2])};
            assert_near(placed[first + 3][x], atom[0][x] + dot(OUT_OF_PLANE, arms), 1e-12);
            assert_near(placed[first + 4][x], origin[x] + dot(OFFSET, units), 1e-12);
            assert_near(placed[first + 5][x], atom[1][x] + BEYOND_BOND * u[x] / norm(u), 1e-12);
        }
    }
    leyden_context_destroy(context);
}
END_TEST

static double energy_of(leyden_context *context, const frame *given)
{
    double energy = 0;
    assert_success(leyden_evaluate(context, given->box, given->positions, LEYDEN_ENERGY));
    assert_success(leyden_get_energy(context, LEYDEN_TERM_TOTAL, &energy));
    return energy;
}

/* The forces are about 100 kJ/mol/nm. */
START_TEST(the_forces_on_the_parents_are_the_energys_gradient)
{
    const frame given = make_frame();
    double forces[NUM_ATOMS][3];
    leyden_context *context = lone_context(_i), *exact = lone_context(LEYDEN_PRECISION_DOUBLE);
    assert_success(leyden_evaluate(context, given.box, given.positions, LEYDEN_FORCES));
    assert_success(leyden_get_forces(context, forces));
    for (int atom = 0; atom < 2 * PER_MOLECULE; atom++)
        for (int x = 0; x < 3; x++) {
            frame ahead = given, behind = given;
            ahead.positions[atom][x] += STEP;
            behind.positions[atom][x] -= STEP;
            const double slope =
                (energy_of(exact, &ahead) - energy_of(exact, &behind)) / (2 * STEP);
            assert_near(forces[atom][x], -slope, _i == LEYDEN_PRECISION_MIXED ? 1e-2 : 1e-4);
        }
    leyden_context_destroy(exact);
    leyden_context_destroy(context);
}
END_TEST

static frame strained(frame given, int a, int b, double strain)
{
    for (int atom = 0; atom < NUM_ATOMS; atom++)
        given.positions[atom][a] += strain * given.positions[atom][b];
    for (int vector = 0; vector < 3; vector++)
        given.box[3 * vector + a] += strain * given.box[3 * vector + b];
    return given;
}

/* Each rank hosts every size-th atom, so a site's parents are on different ones. */
START_TEST(the_virial_is_the_energys_slope_on_any_number_of_ranks)
{
    const frame given = make_frame();
    int rank = 0, size = 0, count = 0, ids[NUM_ATOMS];
    double positions[NUM_ATOMS][3], forces[NUM_ATOMS][3], all_forces[NUM_ATOMS][3];
    double virial[9], lone_virial[9];
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (int id = rank; id < NUM_ATOMS; id += size) {
        memcpy(positions[count], given.positions[id], sizeof *positions);
        ids[count++] = id;
    }
    leyden_context *context = make_context(LEYDEN_PRECISION_DOUBLE, MPI_COMM_WORLD);
    leyden_context *lone = lone_context(LEYDEN_PRECISION_DOUBLE);
    assert_success(leyden_set_local_atoms(context, count, ids));
    assert_success(
        leyden_evaluate(lone, given.box, given.positions, LEYDEN_FORCES | LEYDEN_VIRIAL));
    assert_success(leyden_get_forces(lone, all_forces));
    assert_success(leyden_get_virial(lone, lone_virial));
    for (int request = 0; request <= LEYDEN_VIRIAL; request += LEYDEN_VIRIAL) {
        assert_success(leyden_evaluate(context, given.box, positions, LEYDEN_FORCES | request));
        assert_success(leyden_get_forces(context, forces));
        for (int entry = 0; entry < 3 * count; entry++)
            assert_near(forces[entry / 3][entry % 3], all_forces[ids[entry / 3]][entry % 3], 1e-8);
    }
    assert_success(leyden_get_virial(context, virial));
    for (int b = 0; b < 3; b++)
        for (int a = 0; a <= b; a++) {
            const frame ahead = strained(given, a, b, STEP), behind = strained(given, a, b, -STEP);
            ck_assert_double_eq(virial[3 * a + b], lone_virial[3 * a + b]);
            assert_near(virial[3 * a + b],
                        (energy_of(lone, &behind) - energy_of(lone, &ahead)) / (2 * STEP), 2e-2);
        }
    leyden_context_destroy(lone);
    leyden_context_destroy(context);
}
END_TEST

/* The last rank is host to all atoms at first, and then the first. Turn 0 asks for no forces. */
START_TEST(the_virial_stays_when_atoms_change_hosts)
{
    const frame given = make_frame();
    const int request = LEYDEN_VIRIAL | (_i ? LEYDEN_FORCES : 0);
    int rank = 0, size = 0, ids[NUM_ATOMS];
    double virials[2][9], forces[2][NUM_ATOMS][3];
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (int id = 0; id < NUM_ATOMS; id++)
        ids[id] = id;
    leyden_context *contexts[2] = {make_context(LEYDEN_PRECISION_DOUBLE, MPI_COMM_WORLD),
                                   lone_context(LEYDEN_PRECISION_DOUBLE)};
    assert_success(leyden_set_local_atoms(contexts[0], rank == size - 1 ? NUM_ATOMS : 0, ids));
    for (int n = 0; n < 2; n++)
        assert_success(leyden_evaluate(contexts[n], given.box, given.positions, request));
    assert_success(leyden_set_local_atoms(contexts[0], rank == 0 ? NUM_ATOMS : 0, ids));
    for (int n = 0; n < 2; n++) {
        assert_success(leyden_get_virial(contexts[n], virials[n]));
        if (_i)
            assert_success(leyden_get_forces(contexts[n], forces[n]));
        leyden_context_destroy(contexts[n]);
    }
    ck_assert_mem_eq(virials[0], virials[1], sizeof virials[0]);
    if (_i && rank == 0)
        ck_assert_mem_eq(forces[0], forces[1], sizeof forces[0]);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("shaped_sites");
    TCase *tests = tcase_create("shaped_sites");
    tcase_add_test(tests, each_site_is_where_its_definition_puts_it);
    tcase_add_loop_test(tests, the_forces_on_the_parents_are_the_energys_gradient, 0,
                        NUM_PRECISIONS);
    tcase_add_test(tests, the_virial_is_the_energys_slope_on_any_number_of_ranks);
    tcase_add_loop_test(tests, the_virial_stays_when_atoms_change_hosts, 0, 2);
    suite_add_tcase(suite, tests);
    return suite;
}
