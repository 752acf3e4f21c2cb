/* Hosts without a device get the bits of one rank, and the errors of any other host. The same tests
 * run with workers among four hosts, and with a service beside two or four. */
#include "suite.h"

#include "hosts.h"
#include "nodes.h"
#include "support/builders.h"
#include "support/host.h"
#include "support/main.h"
#include "support/team.h"
#include "support/water.h"
#include "traffic.h"
#include "twin.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MIXED = LEYDEN_PRECISION_MIXED,
    DOUBLE = LEYDEN_PRECISION_DOUBLE,
    MIXED_CG = FIRST_CG_VARIANT
};

static bool is_last(void)
{
    return host_rank == num_hosts - 1;
}

static bool is_guest(const twin *pair)
{
    return leyden_context_device(pair->shared) == NULL;
}

static test_system *small_cell(leyden_boundary boundary)
{
    test_system *system = build_small_cell(boundary, 60);
    system->tolerance = 5e-3;
    return system;
}

static test_system *water_cell(void)
{
    test_system *system = build_water_cell(LEYDEN_BOUNDARY_SLAB, SITES_HIDDEN);
    system->tolerance = 5e-3;
    return system;
}

static test_system *cluster(int num_atoms)
{
    return build_fluid((fluid_recipe){.num_atoms = num_atoms,
                                      .method = LEYDEN_METHOD_NO_CUTOFF,
                                      .isolated = true,
                                      .box = {3, 0, 0, 0, 3, 0, 0, 0, 3}});
}

START_TEST(guests_get_the_bits_of_one_rank_as_atoms_migrate)
{
    const int workers = 1 + _i, variants[] = {MIXED, MIXED_CG, DOUBLE};
    test_system *system = _i == 0   ? build_full_cell()
                          : _i == 1 ? small_cell(LEYDEN_BOUNDARY_FINITE_FIELD)
                                    : water_cell();
    twin *pair = twin_create(hosts, system, variants[_i], workers);
    int with_device = !is_guest(pair);
    MPI_Allreduce(MPI_IN_PLACE, &with_device, 1, MPI_INT, MPI_SUM, hosts);
    ck_assert_int_eq(with_device, leyden_service_size() ? 0 : workers);
    ck_assert_int_eq(leyden_context_num_workers(pair->shared),
                     leyden_service_size() ? leyden_service_size() : workers);
    ck_assert_int_gt(strlen(leyden_context_device_name(pair->shared)), 0);
    for (int frame = 0; frame < 3; frame++) {
        twin_evaluate(pair);
        twin_deal(pair, 2 + frame, frame == 0 ? 0 : num_hosts - 1);
        twin_compare(pair);
        flow(system, frame % 2 ? 0.002 : 0.08);
    }
    twin_destroy(pair);
}
END_TEST

START_TEST(guests_get_their_atoms_energies_and_virials)
{
    const int request = LEYDEN_ATOM_ENERGIES | LEYDEN_ATOM_VIRIALS;
    twin *pair = twin_create(hosts, water_cell(), MIXED, 2);
    const test_system *system = pair->system;
    twin_load(pair);
    assert_success(leyden_evaluate(pair->shared, system->box, pair->positions, request));
    assert_success(leyden_evaluate(pair->alone, system->box, system->positions, request));
    twin_compare_shares(pair);
    twin_deal(pair, 2, 0);
    twin_compare_shares(pair);
    twin_destroy(pair);
}
END_TEST

/* Among hosts, the window starts with room for one atom. In the second turn, the last host is on a
 * node of its own. */
START_TEST(near_and_far_guests_get_the_same_bits_as_their_window_grows)
{
    is_alone_on_node = _i == 1 && is_last();
    test_system *system = small_cell(LEYDEN_BOUNDARY_SLAB);
    twin *pair = twin_create(hosts, system, MIXED, 1);
    leyden_context_destroy(pair->shared);
    pair->shared = context_for(system, twin_options(MIXED, 1), hosts);
    is_alone_on_node = false;
    pair->count = host_rank == 0 ? system->num_atoms - 1 : is_last();
    for (int n = 0; n < pair->count; n++)
        pair->ids[n] = host_rank == 0 ? n + 1 : 0;
    assert_success(leyden_set_local_atoms(pair->shared, pair->count, pair->ids));
    for (int frame = 0; frame < 3; frame++) {
        twin_evaluate(pair);
        twin_deal(pair, 5 + frame, frame == 1 ? 0 : NO_RANK);
        twin_compare(pair);
        flow(system, 0.05);
    }
    twin_destroy(pair);
}
END_TEST

/* Positions are wrapped floats in angstroms, four to an atom. Forces are added to three planes of
 * floats in kcal/mol/A. */
static void evaluate_in_odd_layout(leyden_context *context, const test_system *system, int count,
                                   const int *ids, float forces[3][MAX_TWIN_ATOMS],
                                   float (*charges)[2])
{
    static float positions[MAX_TWIN_ATOMS][4];
    static int images[MAX_TWIN_ATOMS][3];
    for (int n = 0; n < count; n++) {
        const int id = ids ? ids[n] : n;
        const int *image =
            memcpy(images[n], (int[]){id % 3 - 1, id % 5 - 2, id % 2}, sizeof images[n]);
        for (int axis = 0; axis < 3; axis++) {
            const double *box = system->box + axis;
            positions[n][axis] = (float)(10 * (system->positions[id][axis] - image[0] * box[0] -
                                               image[1] * box[3] - image[2] * box[6]));
            forces[axis][n] = (float)(id + axis);
        }
        charges[n][1] = (float)id;
    }
    assert_success(leyden_describe_array(context, LEYDEN_ARRAY_POSITIONS, LEYDEN_FLOAT,
                                         LEYDEN_MEMORY_HOST, 4, 1));
    assert_success(leyden_describe_array(context, LEYDEN_ARRAY_FORCES, LEYDEN_FLOAT,
                                         LEYDEN_MEMORY_HOST, 1, MAX_TWIN_ATOMS));
    assert_success(leyden_describe_array(context, LEYDEN_ARRAY_CHARGES, LEYDEN_FLOAT,
                                         LEYDEN_MEMORY_HOST, 2, 1));
    assert_success(leyden_set_array_unit(context, LEYDEN_ARRAY_POSITIONS, 0.1));
    assert_success(leyden_set_array_unit(context, LEYDEN_ARRAY_FORCES, 41.84));
    assert_success(leyden_set_force_mode(context, LEYDEN_ADD));
    assert_success(leyden_set_images(context, images[0]));
    assert_success(leyden_bind_forces(context, forces));
    assert_success(leyden_evaluate(context, system->box, positions, LEYDEN_ENERGY));
    assert_success(leyden_evaluate(context, system->box, positions, LEYDEN_FORCES));
    assert_success(leyden_get_charges(context, charges));
}

START_TEST(a_guest_reads_and_writes_any_layout_as_a_worker_does)
{
    static float forces[2][3][MAX_TWIN_ATOMS], charges[2][MAX_TWIN_ATOMS][2];
    twin *pair = twin_create(hosts, build_full_cell(), DOUBLE, 2);
    evaluate_in_odd_layout(pair->shared, pair->system, pair->count, pair->ids, forces[0],
                           charges[0]);
    evaluate_in_odd_layout(pair->alone, pair->system, pair->system->num_atoms, NULL, forces[1],
                           charges[1]);
    for (int n = 0; n < pair->count; n++) {
        for (int axis = 0; axis < 3; axis++)
            ck_assert_float_eq(forces[0][axis][n], forces[1][axis][pair->ids[n]]);
        ck_assert_mem_eq(charges[0][n], charges[1][pair->ids[n]], sizeof(float[2]));
    }
    const bool lacks_gpu = is_guest(pair) && test_backend() == LEYDEN_BACKEND_CUDA;
    assert_status(leyden_describe_array(pair->shared, LEYDEN_ARRAY_FORCES, LEYDEN_DOUBLE,
                                        LEYDEN_MEMORY_DEVICE, 3, 1),
                  lacks_gpu ? LEYDEN_ERROR_ARGUMENT : LEYDEN_SUCCESS);
    twin_destroy(pair);
}
END_TEST

/* As LAMMPS has them: dense doubles in kcal/mol/A, which hold other forces already. */
START_TEST(a_guest_adds_to_dense_forces_as_a_worker_does)
{
    static double forces[2][MAX_TWIN_ATOMS][3];
    twin *pair = twin_create(hosts, cluster(50), MIXED, 1);
    for (int n = 0; n < 50; n++)
        for (int axis = 0; axis < 3; axis++)
            forces[0][n][axis] = forces[1][n][axis] = 0.1 + axis;
    twin_evaluate(pair);
    on_both(pair, leyden_set_array_unit, LEYDEN_ARRAY_FORCES, 41.84);
    on_both(pair, leyden_set_force_mode, LEYDEN_ADD);
    assert_success(leyden_get_forces(pair->shared, forces[0]));
    assert_success(leyden_get_forces(pair->alone, forces[1]));
    for (int n = 0; n < pair->count; n++)
        ck_assert_mem_eq(forces[0][n], forces[1][pair->ids[n]], sizeof(double[3]));
    twin_destroy(pair);
}
END_TEST

/* A service stays where it started, so a relative path means another file to it. */
static void enter_new_folder(char folder[static 32])
{
    (void)snprintf(folder, 32, "guests-XXXXXX");
    ck_assert(host_rank > 0 || mkdtemp(folder));
    MPI_Bcast(folder, 32, MPI_CHAR, 0, hosts);
    ck_assert_int_eq(chdir(folder), 0);
}

static void leave_folder(const char *folder, const char *only_file)
{
    ck_assert(host_rank > 0 || remove(only_file) == 0);
    MPI_Barrier(hosts);
    ck_assert_int_eq(chdir(".."), 0);
    ck_assert(host_rank > 0 || rmdir(folder) == 0);
}

static void change_charges(twin *pair)
{
    const test_system *system = pair->system;
    int ids[4] = {0};
    const double charges[4] = {0.25, -0.5, 0.125, 0.75};
    for (int i = 0; i < num_hosts; i++)
        ids[i] = system_atom_of(system, NO_ELECTRODE, i);
    assert_success(leyden_set_charges(pair->shared, 1, &ids[host_rank], &charges[host_rank]));
    assert_success(leyden_set_charges(pair->alone, num_hosts, ids, charges));
}

START_TEST(controls_and_checkpoints_reach_the_workers)
{
    test_system *system = small_cell(LEYDEN_BOUNDARY_SLAB);
    system->temperature = 300;
    system->time_constant = 0.01;
    twin *pair = twin_create(hosts, system, MIXED, 2);
    on_both(pair, leyden_set_potential, 1, 77.0);
    on_both(pair, leyden_set_origin, (const double[]){0, 0, 1e-4});
    change_charges(pair);
    twin_evaluate(pair);
    double capacitances[2][4];
    assert_success(leyden_get_capacitances(pair->shared, capacitances[0]));
    assert_success(leyden_get_capacitances(pair->alone, capacitances[1]));
    ck_assert_mem_eq(capacitances[0], capacitances[1], sizeof capacitances[0]);
    on_both(pair, leyden_advance, (int64_t)1 << 40, 0.002);
    twin_evaluate(pair);

    char folder[32];
    enter_new_folder(folder);
    assert_success(leyden_write_checkpoint(pair->shared, "state"));
    on_both(pair, leyden_set_electrode_charge, 0, 0.4);
    twin_evaluate(pair);
    on_both(pair, leyden_read_checkpoint, "state");
    assert_status(leyden_get_field(pair->shared, capacitances[0]), LEYDEN_ERROR_ARGUMENT);
    twin_evaluate(pair);
    assert_same_failure(hosts, leyden_read_checkpoint(pair->shared, "absent"), LEYDEN_ERROR_FILE);
    assert_same_failure(hosts, leyden_write_checkpoint(pair->shared, NULL), LEYDEN_ERROR_ARGUMENT);
    leave_folder(folder, "state");
    twin_destroy(pair);
}
END_TEST

static void count_warning(const char *message, void *count)
{
    *(int *)count += strstr(message, "matrix.bin") != NULL;
}

static void note_progress(const char *task, double fraction, void *latest)
{
    *(double *)latest = *task ? fraction : -1;
}

/* The second context finds the matrix file of other electrodes. */
START_TEST(warnings_and_progress_reach_host_zero)
{
    char folder[32];
    enter_new_folder(folder);
    test_system *system = small_cell(LEYDEN_BOUNDARY_PERIODIC);
    for (int turn = 0; turn < 2; turn++) {
        int warnings = 0;
        double progress = 0;
        leyden_options *options = twin_options(MIXED, 2);
        assert_success(leyden_options_set_matrix_file(options, "matrix.bin"));
        assert_success(leyden_options_set_warning_handler(options, count_warning, &warnings));
        assert_success(leyden_options_set_progress_handler(options, note_progress, &progress));
        twin pair = {
            .comm = hosts, .system = system, .shared = context_for(system, options, hosts)};
        twin_deal(&pair, 1, NO_RANK);
        assert_success(leyden_evaluate(pair.shared, system->box, pair.positions, 0));
        ck_assert_int_eq(warnings, host_rank == 0 ? turn : 0);
        assert_near(progress, host_rank == 0, 0);
        leyden_context_destroy(pair.shared);
        system->electrodes[0].gaussian_width *= 1.1;
    }
    leave_folder(folder, "matrix.bin");
    system_destroy(system);
}
END_TEST

static void count_mention_of_shm(const char *message, void *count)
{
    *(int *)count += strstr(message, "/dev/shm has 0 MB free") != NULL;
}

START_TEST(a_full_shared_memory_gives_one_warning_and_the_same_bits)
{
    int warnings = 0;
    twin *pair = twin_create(hosts, cluster(50), MIXED, 1);
    leyden_context_destroy(pair->shared);
    leyden_options *options = twin_options(MIXED, 1);
    assert_success(leyden_options_set_warning_handler(options, count_mention_of_shm, &warnings));
    pair->shared = context_for(pair->system, options, hosts);
    has_full_shared_memory = true;
    for (int frame = 0; frame < 2; frame++) {
        twin_deal(pair, 1 + frame, frame == 0 ? NO_RANK : 0);
        twin_evaluate(pair);
    }
    has_full_shared_memory = false;
    ck_assert_int_eq(warnings, host_rank == 0);
    twin_destroy(pair);
}
END_TEST

START_TEST(contexts_overlap_and_end_in_any_order)
{
    twin *pairs[3] = {twin_create(hosts, water_cell(), MIXED, 1),
                      twin_create(hosts, cluster(50), DOUBLE, 3)};
    for (int first = 0; first < 2; first++) {
        for (int i = first; i < first + 2; i++) {
            const test_system *system = pairs[i]->system;
            assert_success(leyden_evaluate_begin(pairs[i]->shared, system->box, pairs[i]->positions,
                                                 EVERYTHING));
            assert_success(
                leyden_evaluate(pairs[i]->alone, system->box, system->positions, EVERYTHING));
        }
        for (int i = 0; i < 2; i++)
            assert_success(leyden_evaluate_end(pairs[first ? 2 - i : i]->shared));
        twin_compare(pairs[first]);
        twin_compare(pairs[first + 1]);
        twin_destroy(pairs[first]);
        if (first == 0)
            pairs[2] = twin_create(hosts, small_cell(LEYDEN_BOUNDARY_SLAB), MIXED, 2);
    }
    assert_success(
        leyden_evaluate_begin(pairs[2]->shared, pairs[2]->system->box, pairs[2]->positions, 0));
    twin_destroy(pairs[2]);
}
END_TEST

START_TEST(another_communicator_has_workers_of_its_own)
{
    MPI_Comm reversed = MPI_COMM_NULL;
    MPI_Comm_split(hosts, host_rank / 2, -host_rank, &reversed);
    twin *pair = twin_create(reversed, cluster(40 + host_rank / 2), MIXED, 1);
    ck_assert_int_eq(is_guest(pair), host_rank % 2 == 0);
    twin_evaluate(pair);
    twin_destroy(pair);

    pair = twin_create(reversed, cluster(40), MIXED, LEYDEN_ONE_PER_GPU);
    ck_assert(test_backend() == LEYDEN_BACKEND_CUDA ||
              leyden_context_num_workers(pair->shared) == 2);
    twin_evaluate(pair);
    twin_destroy(pair);
    MPI_Comm_free(&reversed);
}
END_TEST

/* The last host's, for a migration and an evaluation. The first host has all other atoms. */
static int64_t traffic_of_guest(int num_atoms, int own_count)
{
    test_system *system = cluster(num_atoms);
    leyden_context *context = context_for(system, twin_options(MIXED, 1), hosts);
    int ids[MAX_TWIN_ATOMS];
    for (int id = 0; id < num_atoms; id++)
        ids[id] = id;
    const int first = is_last() ? 0 : own_count;
    const int count = is_last() ? own_count : host_rank == 0 ? num_atoms - own_count : 0;
    take_traffic();
    assert_success(leyden_set_local_atoms(context, count, ids + first));
    assert_success(leyden_evaluate(context, NULL, system->positions + first, FORCES_AND_ENERGY));
    const int64_t bytes = take_traffic();
    leyden_context_destroy(context);
    system_destroy(system);
    return bytes;
}

START_TEST(a_guest_sends_and_receives_only_its_own_atoms)
{
    const bool is_far = _i == 1;
    is_alone_on_node = is_far && is_last();
    const int64_t few = traffic_of_guest(100, 10), in_larger = traffic_of_guest(400, 10);
    const int64_t many = traffic_of_guest(100, 90);
    is_alone_on_node = false;
    if (!is_last())
        return;
    ck_assert_int_eq(in_larger, few);
    /* An id, and without shared memory also a position, a force and a charge. */
    ck_assert_int_eq(many - few, 80 * (sizeof(int) + (is_far ? 7 * sizeof(double) : 0)));
    ck_assert_int_lt(few, 5000);
}
END_TEST

static void assert_refused(leyden_status status, const char *format)
{
    char text[200];
    (void)snprintf(text, sizeof text, format, num_hosts - 1);
    assert_same_failure(hosts, status, LEYDEN_ERROR_ARGUMENT);
    assert_message_has(text);
}

START_TEST(bad_ids_are_blamed_on_hosts_and_change_nothing)
{
    twin *pair = twin_create(hosts, cluster(50), MIXED, 2);
    twin_evaluate(pair);
    int of_first = pair->ids[0];
    MPI_Bcast(&of_first, 1, MPI_INT, 0, hosts);
    leyden_context *context = pair->shared;
    const int count = pair->count;
    assert_refused(leyden_set_local_atoms(context, count - is_last(), pair->ids), "is missing");
    pair->ids[count] = of_first;
    assert_refused(leyden_set_local_atoms(context, count + is_last(), pair->ids),
                   "named twice, by rank 0 and by rank %d");
    pair->ids[count] = 50;
    assert_refused(leyden_set_local_atoms(context, count + is_last(), pair->ids),
                   "rank %d names atom 50");
    assert_refused(leyden_set_local_atoms(context, is_last() ? -1 : count, pair->ids),
                   "rank %d has -1 local atoms");
    assert_refused(leyden_set_charges(context, is_last(), &pair->ids[count], &(double){1}),
                   "there is no atom 50");
    twin_compare(pair);
    twin_evaluate(pair);
    twin_destroy(pair);
}
END_TEST

/* The context works again, as one does that failed alone. */
static void assert_recovers(twin *pair)
{
    assert_status(leyden_get_charges(pair->shared, pair->positions), LEYDEN_ERROR_ARGUMENT);
    assert_message_has("there are no results");
    assert_status(leyden_evaluate(pair->alone, NULL, NULL, 0), LEYDEN_ERROR_ARGUMENT);
    twin_evaluate(pair);
}

START_TEST(a_bad_frame_on_one_host_fails_on_all)
{
    twin *pair = twin_create(hosts, small_cell(LEYDEN_BOUNDARY_PERIODIC), MIXED, 2);
    leyden_context *context = pair->shared;
    const double *box = pair->system->box;
    twin_evaluate(pair);
    int culprit = pair->ids[0];
    MPI_Bcast(&culprit, 1, MPI_INT, num_hosts - 1, hosts);
    pair->positions[0][1] = is_last() ? NAN : pair->positions[0][1];
    assert_success(leyden_evaluate_begin(context, box, pair->positions, EVERYTHING));
    assert_same_failure(hosts, leyden_evaluate_end(context), LEYDEN_ERROR_GEOMETRY);
    assert_message_names(culprit);
    assert_recovers(pair);
    assert_refused(leyden_evaluate_begin(context, box, is_last() ? NULL : pair->positions, 0),
                   "rank %d has");
    assert_recovers(pair);
    assert_refused(leyden_evaluate(context, box, pair->positions, is_last() ? LEYDEN_FORCES : 0),
                   "the ranks differ in the box or the request");
    assert_recovers(pair);
    assert_refused(leyden_evaluate(context, box, pair->positions, 1 << 20), "there is no request");
    assert_recovers(pair);
    assert_refused(is_last() ? leyden_advance(context, 0, 1)
                             : leyden_evaluate(context, box, pair->positions, 0),
                   "the ranks differ in the call");
    assert_refused(leyden_set_potential(context, 0, host_rank),
                   "the ranks differ in the electrode");
    assert_refused(leyden_set_potential(context, 2, 0), "there is no electrode 2");
    twin_evaluate(pair);
    twin_destroy(pair);
}
END_TEST

START_TEST(calls_out_of_order_are_refused)
{
    twin *pair = twin_create(hosts, cluster(50), MIXED, 1);
    leyden_context *context = pair->shared;
    double numbers[3 * MAX_TWIN_ATOMS];
    assert_refused(leyden_evaluate_end(context), "no evaluation is under way");
    assert_success(leyden_evaluate_begin(context, NULL, pair->positions, LEYDEN_ENERGY));
    assert_refused(leyden_evaluate(context, NULL, pair->positions, 0), "under way");
    assert_refused(leyden_get_charges(context, numbers), "under way");
    assert_refused(leyden_bind_forces(context, numbers), "under way");
    assert_success(leyden_evaluate_end(context));
    assert_refused(leyden_get_forces(context, numbers), "not asked for LEYDEN_FORCES");
    assert_refused(leyden_get_virial(context, numbers), "not asked for LEYDEN_VIRIAL");
    assert_refused(leyden_get_electrode(context, 0, NULL, NULL), "there is no electrode 0");
    assert_refused(leyden_get_radius_of_gyration(context, 0, numbers), "no gyration group 0");
    assert_status(leyden_get_charge_positions(context, numbers),
                  is_guest(pair) ? LEYDEN_ERROR_ARGUMENT : LEYDEN_SUCCESS);
    int64_t computed = -1, within_cutoff = -1;
    assert_success(leyden_count_pairs(context, &computed, &within_cutoff));
    ck_assert_int_eq(within_cutoff, is_guest(pair) ? 0 : 50 * 49 / 2);
    twin_destroy(pair);
}
END_TEST

static leyden_status try_context(int num_atoms, int workers)
{
    leyden_model *model = NULL;
    assert_success(leyden_model_create(num_atoms, &model));
    leyden_options *options = twin_options(MIXED, workers);
    leyden_context *context = NULL;
    const leyden_status status = leyden_context_create(model, options, hosts, &context);
    ck_assert_int_eq(context != NULL, status == LEYDEN_SUCCESS);
    leyden_context_destroy(context);
    leyden_options_destroy(options);
    leyden_model_destroy(model);
    return status;
}

START_TEST(a_guest_sees_the_parameters_that_a_checkpoint_restores)
{
    leyden_model *model = NULL;
    assert_success(leyden_model_create(5, &model));
    assert_success(leyden_model_set_parameter(model, "j", 1));
    assert_success(leyden_model_set_parameter(model, "k", 2));
    leyden_options *options = twin_options(MIXED, 1);
    leyden_context *context = NULL;
    assert_success(leyden_context_create(model, options, hosts, &context));
    char folder[32];
    enter_new_folder(folder);
    assert_success(leyden_set_parameter(context, "k", 3));
    assert_success(leyden_write_checkpoint(context, "state"));
    assert_success(leyden_set_parameter(context, "k", 4));
    double value = 0;
    assert_success(leyden_get_parameter(context, "k", &value));
    ck_assert_double_eq(value, 4);
    assert_success(leyden_read_checkpoint(context, "state"));
    assert_success(leyden_get_parameter(context, "k", &value));
    ck_assert_double_eq(value, 3);
    assert_refused(leyden_get_parameter(context, "K", &value), "no parameter \"K\"");
    leave_folder(folder, "state");
    leyden_context_destroy(context);
    leyden_options_destroy(options);
    leyden_model_destroy(model);
}
END_TEST

START_TEST(hosts_must_agree_on_a_context)
{
    assert_refused(try_context(5 + is_last(), 1), "the ranks differ in their models");
    assert_refused(try_context(5, is_last() ? LEYDEN_EVERY_RANK : 1), "differ in their options");
    if (leyden_service_size() == 0)
        assert_refused(try_context(5, 9), "9 workers are asked for, and there are only 4 ranks");
    assert_success(try_context(5, 1));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("guests");
    TCase *tests = tcase_create("guests");
    tcase_add_checked_fixture(tests, end_job_after_failure, NULL);
    tcase_add_loop_test(tests, guests_get_the_bits_of_one_rank_as_atoms_migrate, 0, 3);
    tcase_add_test(tests, guests_get_their_atoms_energies_and_virials);
    tcase_add_loop_test(tests, near_and_far_guests_get_the_same_bits_as_their_window_grows, 0, 2);
    if (leyden_service_size() == 0) /* a service looks at /dev/shm for itself */
        tcase_add_test(tests, a_full_shared_memory_gives_one_warning_and_the_same_bits);
    tcase_add_test(tests, a_guest_reads_and_writes_any_layout_as_a_worker_does);
    tcase_add_test(tests, a_guest_adds_to_dense_forces_as_a_worker_does);
    tcase_add_test(tests, controls_and_checkpoints_reach_the_workers);
    tcase_add_test(tests, warnings_and_progress_reach_host_zero);
    tcase_add_test(tests, contexts_overlap_and_end_in_any_order);
    tcase_add_test(tests, another_communicator_has_workers_of_its_own);
    tcase_add_loop_test(tests, a_guest_sends_and_receives_only_its_own_atoms, 0, 2);
    tcase_add_test(tests, bad_ids_are_blamed_on_hosts_and_change_nothing);
    tcase_add_test(tests, a_bad_frame_on_one_host_fails_on_all);
    tcase_add_test(tests, calls_out_of_order_are_refused);
    tcase_add_test(tests, a_guest_sees_the_parameters_that_a_checkpoint_restores);
    tcase_add_test(tests, hosts_must_agree_on_a_context);
    suite_add_tcase(suite, tests);
    return suite;
}
