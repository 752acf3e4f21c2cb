/* Large cells take ways of their own through a GPU's list search and its spreading. A cell that
 * repeats a small one must repeat its results too. */
#include "suite.h"

#include "support/assertions.h"
#include "support/builders.h"
#include "support/geometry.h"
#include "support/host.h"
#include "support/main.h"
#include "support/team.h"

/* The unit must have no special pairs. */
static test_system *repeat(const test_system *unit, const int copies[3])
{
    test_system *system = system_create(unit->num_atoms * copies[0] * copies[1] * copies[2]);
    system->method = unit->method;
    system->periodic = true;
    system->cutoff = unit->cutoff;
    system->dielectric = unit->dielectric;
    system->pme_splitting = unit->pme_splitting;
    system->num_electrodes = unit->num_electrodes;
    memcpy(system->electrodes, unit->electrodes, sizeof unit->electrodes);
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 3 * axis; i < 3 * axis + 3; i++)
            system->box[i] = unit->box[i] * copies[axis];
        system->pme_grid[axis] = unit->pme_grid[axis] * copies[axis];
    }
    for (int id = 0; id < system->num_atoms; id++) {
        const int own = id % unit->num_atoms, copy = id / unit->num_atoms;
        const int row = copy / copies[0], level = row / copies[1];
        memcpy(system->positions[id], unit->positions[own], sizeof *unit->positions);
        add_box_vectors(unit->box, copy % copies[0], row % copies[1], level, system->positions[id]);
        system->charges[id] = unit->charges[own];
        system->sigmas[id] = unit->sigmas[own];
        system->epsilons[id] = unit->epsilons[own];
        system->hardnesses[id] = unit->hardnesses[own];
        system->electrode_of[id] = unit->electrode_of[own];
    }
    return system;
}

/* The results on rank 0, once a team has given the same bits with all atoms and with halos. */
static results *evaluate_repeated(MPI_Comm comm, const test_system *system, int variant)
{
    leyden_options *options[2] = {variant_options_within(variant, 0.1),
                                  variant_options_within(variant, 0.1)};
    assert_success(leyden_options_set_sharing(options[0], LEYDEN_SHARE_GRID));
    team *crew = team_create(comm, system, options[0], options[1]);
    team_deal_regions(crew);
    for (int frame = 0; frame < 2; frame++)
        team_assert_bits_of_one_rank(crew);
    results *values = crew->alone ? host_results(crew->alone, system) : NULL;
    team_destroy(crew);
    return values;
}

/* On a GPU, it has more than 32 stretches of 32 segments. */
START_TEST(each_copy_of_a_leaning_fluid_has_its_forces)
{
    MPI_Comm comm = first_ranks(3);
    if (comm == MPI_COMM_NULL)
        return;
    test_system *unit = build_fluid((fluid_recipe){.num_atoms = 400,
                                                   .method = LEYDEN_METHOD_REACTION_FIELD,
                                                   .cutoff = 0.8,
                                                   .box = {2, 0, 0, 0.4, 2, 0, -0.3, 0.5, 2}});
    const int edge = test_backend() == LEYDEN_BACKEND_CUDA ? 12 : 4;
    test_system *system = repeat(unit, (int[3]){edge, edge, edge - 1});
    results *actual = evaluate_repeated(comm, system, LEYDEN_PRECISION_DOUBLE);
    if (actual) {
        results *expected = host_evaluate_afresh(unit, LEYDEN_PRECISION_DOUBLE);
        double largest = 0;
        for (int id = 0; id < system->num_atoms; id++)
            for (int x = 0; x < 3; x++)
                largest = fmax(largest, fabs(actual->forces[id][x] -
                                             expected->forces[id % unit->num_atoms][x]));
        assert_near(largest, 0, 1e-5);
        results_destroy(expected);
        results_destroy(actual);
    }
    system_destroy(system);
    system_destroy(unit);
}
END_TEST

/* A GPU spreads 6,272 electrode atoms through windows, and charges above 0.5 e past them. */
START_TEST(each_copy_of_a_capacitor_has_its_charges)
{
    MPI_Comm comm = first_ranks(2);
    if (comm == MPI_COMM_NULL)
        return;
    test_system *unit = build_capacitor((capacitor_recipe){2, 8, .num_electrolyte = 20});
    unit->pme_splitting = 3;
    memcpy(unit->pme_grid, (int[3]){16, 16, 28}, sizeof unit->pme_grid);
    unit->electrodes[0].potential = 1e4;
    const int edge = test_backend() == LEYDEN_BACKEND_CUDA ? 7 : 2;
    test_system *system = repeat(unit, (int[3]){edge, edge, 1});
    results *actual = evaluate_repeated(comm, system, FIRST_CG_VARIANT);
    if (actual) {
        results *expected = host_evaluate_afresh(unit, LEYDEN_PRECISION_DOUBLE);
        int large = 0, small = 0;
        for (int id = 0; id < system->num_atoms; id++) {
            const double charge = expected->charges[id % unit->num_atoms];
            assert_near(actual->charges[id], charge, 1e-3);
            *(fabs(charge) > 0.5 ? &large : &small) += system->electrode_of[id] != NO_ELECTRODE;
        }
        ck_assert_int_gt(large, small / 10);
        ck_assert_int_gt(small, large / 10);
        results_destroy(expected);
        results_destroy(actual);
    }
    system_destroy(system);
    system_destroy(unit);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("large_cells");
    TCase *cells = tcase_create("large_cells");
    tcase_add_checked_fixture(cells, meet_all_ranks, NULL);
    tcase_add_test(cells, each_copy_of_a_leaning_fluid_has_its_forces);
    tcase_add_test(cells, each_copy_of_a_capacitor_has_its_charges);
    suite_add_tcase(suite, cells);
    return suite;
}
