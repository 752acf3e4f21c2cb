/* The direct sum gives the same bits on any number of ranks: by atom, and in a narrow box. */
#include "suite.h"

#include "support/assertions.h"
#include "support/builders.h"
#include "support/host.h"
#include "support/main.h"
#include "support/team.h"

enum { MOST_ATOMS = 400, BY_ATOM = LEYDEN_ATOM_ENERGIES | LEYDEN_ATOM_VIRIALS };

typedef struct shares {
    double energies[MOST_ATOMS], virials[MOST_ATOMS][6];
} shares;

static void get_shares(leyden_context *context, shares *found)
{
    assert_success(leyden_get_atom_energies(context, found->energies));
    assert_success(leyden_get_atom_virials(context, (double *)found->virials));
}

static void assert_local_shares(const team *ranks, const shares *expected)
{
    static shares actual;
    get_shares(ranks->context, &actual);
    for (int i = 0; i < ranks->count; i++) {
        const int id = ranks->ids[i];
        bool is_same = actual.energies[i] == expected->energies[id];
        for (int c = 0; c < 6; c++)
            is_same &= actual.virials[i][c] == expected->virials[id][c];
        if (!is_same)
            ck_abort_msg("the shares of atom %d differ from one rank's", id);
    }
}

static void assert_shares_of_one_rank(team *ranks)
{
    const test_system *system = ranks->system;
    static shares expected;
    if (ranks->rank == 0) {
        assert_success(leyden_evaluate(ranks->alone, system->box, system->positions, BY_ATOM));
        get_shares(ranks->alone, &expected);
    }
    MPI_Bcast(&expected, sizeof expected, MPI_BYTE, 0, ranks->comm);
    ck_assert(expected.energies[system_atom_of(system, 0, 0)] != 0);
    assert_success(leyden_evaluate(ranks->context, system->box, ranks->positions, BY_ATOM));
    assert_local_shares(ranks, &expected);
    team_deal_atoms(ranks, 2, -1);
    assert_local_shares(ranks, &expected);
}

static void check_ranks_and_destroy(test_system *system, int num_ranks, int variant, int sharing)
{
    MPI_Comm comm = first_ranks(num_ranks);
    if (comm != MPI_COMM_NULL) {
        leyden_options *options[2] = {variant_options_within(variant, 0.5),
                                      variant_options_within(variant, 0.5)};
        assert_success(leyden_options_set_sharing(options[0], sharing));
        team *ranks = team_create(comm, system, options[0], options[1]);
        team_deal_atoms(ranks, 1, 1);
        assert_shares_of_one_rank(ranks);
        flow(system, 0.02);
        team_assert_bits_of_one_rank(ranks);
        team_destroy(ranks);
    }
    system_destroy(system);
}

START_TEST(five_ranks_give_the_shares_of_one)
{
    check_ranks_and_destroy(build_full_cell(), 5, LEYDEN_PRECISION_MIXED,
                            _i ? LEYDEN_SHARE_GRID : 0);
}
END_TEST

START_TEST(three_ranks_give_the_bits_of_one_in_a_narrow_slab)
{
    test_system *system = build_small_cell(LEYDEN_BOUNDARY_SLAB, 201);
    system->cutoff = 1.4;
    system->with_potentials = true;
    check_ranks_and_destroy(
        system, 3, _i ? FIRST_CG_VARIANT + LEYDEN_PRECISION_DOUBLE : LEYDEN_PRECISION_MIXED,
        _i ? 0 : LEYDEN_SHARE_GRID);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("ranks_shares");
    TCase *tests = tcase_create("ranks_shares");
    tcase_add_checked_fixture(tests, meet_all_ranks, NULL);
    tcase_add_loop_test(tests, five_ranks_give_the_shares_of_one, 0, 2);
    tcase_add_loop_test(tests, three_ranks_give_the_bits_of_one_in_a_narrow_slab, 0, 2);
    suite_add_tcase(suite, tests);
    return suite;
}
