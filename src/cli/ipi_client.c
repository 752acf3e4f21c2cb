/* leyden serve --ipi: forces for i-PI or ASE. Rank 0 talks to the server, and all ranks compute. */
#include "cli/job.h"
#include "cli/output/report.h"
#include "cli/verbs.h"
#include "orientation.h"

#include "hosts/ipi/protocol.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

/* A smaller share of a cell vector's length is rounding. */
static const double NEGLIGIBLE = 1e-10;

/* Of a box vector. If any atom went further, the positions are a new configuration. */
static const double LONGEST_STEP = 0.25;

typedef struct {
    host_program host;
    int num_atoms;
    int num_evaluations;
    /* The rest is rank 0's. */
    ipi_session session;
    double axes[9];
    double *previous; /* the positions of the frame before, unwrapped, in box vectors */
} ipi_client;

static bool exchanged(const ipi_client *client, bool ok)
{
    return ok ||
           FAILURE("--ipi %s: %s", client->host.arguments->ipi, client->session.connection.failure);
}

/* Collective. The other ranks sleep while rank 0 waits, which leaves their cores to the server. */
static bool rank_0_succeeded(bool ok)
{
    const struct timespec nap = {.tv_nsec = 50000};
    MPI_Request request = MPI_REQUEST_NULL;
    for (int rank = 1; job_rank() == 0 && rank < job_size(); rank++) {
        MPI_Isend(NULL, 0, MPI_BYTE, rank, 0, MPI_COMM_WORLD, &request);
        job_wait(&request);
    }
    if (job_rank() > 0)
        MPI_Irecv(NULL, 0, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &request);
    for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !done;)
        nanosleep(&nap, NULL);
    return all_ranks(ok);
}

static bool check_model(const ipi_client *client)
{
    return leyden_model_thermopotentiostat_temperature(client->host.inputs.model) == 0 ||
           FAILURE("%s has a thermopotentiostat, which needs time steps, and the i-PI protocol has "
                   "none: hold the electrodes at potentials or charges",
                   client->host.arguments->system);
}

static void remember_positions(ipi_client *client)
{
    const input_files *frame = &client->host.inputs;
    double reciprocal[3][3], widths[3];
    reciprocal_vectors(frame->box, reciprocal, widths);
    for (size_t i = 0; i < 3 * (size_t)client->num_atoms; i++)
        client->previous[i] = dot_product(reciprocal[i % 3], &frame->positions[i - i % 3]);
}

/* The protocol has no image flags, and a field's energy and a radius of gyration need them. So each
 * atom is followed from the frame before. The library joins a slab along z by itself. */
static void undo_wrapping(ipi_client *client)
{
    input_files *frame = &client->host.inputs;
    const size_t count = 3 * (size_t)client->num_atoms;
    const bool is_slab = leyden_model_boundary(frame->model) == LEYDEN_BOUNDARY_SLAB;
    double reciprocal[3][3], widths[3], *steps = client->previous;
    reciprocal_vectors(frame->box, reciprocal, widths);
    bool can_follow = true;
    for (size_t i = 0; i < count; i++) {
        steps[i] = dot_product(reciprocal[i % 3], &frame->positions[i - i % 3]) - steps[i];
        if (is_slab && i % 3 == 2)
            steps[i] = 0;
        can_follow = can_follow && fabs(steps[i] - round(steps[i])) < LONGEST_STEP;
    }
    for (size_t i = 0; can_follow && i < count; i++)
        for (size_t axis = 0; axis < 3; axis++)
            frame->positions[i - i % 3 + axis] -= round(steps[i]) * frame->box[3 * (i % 3) + axis];
    remember_positions(client);
}

static bool connect_to_server(ipi_client *client)
{
    const command_line *arguments = client->host.arguments;
    client->previous = host_allocate_rows(&client->host, 3);
    if (!client->previous)
        return false;
    if (leyden_model_is_periodic(client->host.inputs.model))
        remember_positions(client);
    client->session.num_atoms = client->num_atoms;
    return exchanged(client,
                     ipi_connect(arguments->ipi, arguments->timeout, &client->session.connection));
}

/* Leaves the box and the positions in the inputs, unless the session ends. */
static bool receive_frame(ipi_client *client)
{
    input_files *frame = &client->host.inputs;
    double cell[9];
    if (!exchanged(client, ipi_await_positions(&client->session, cell, frame->positions)))
        return false;
    if (client->session.has_ended || !leyden_model_is_periodic(frame->model))
        return true;
    if (!orient_cell(cell, NEGLIGIBLE, client->axes, frame->box))
        return FAILURE("the server's cell has no volume, and %s is periodic: give it three vectors",
                       client->host.arguments->system);
    turn_to_leyden(client->axes, (size_t)client->num_atoms, frame->positions);
    undo_wrapping(client);
    return true;
}

static bool evaluate_frame(ipi_client *client)
{
    host_program *host = &client->host;
    job_broadcast(host->inputs.box, 9, MPI_DOUBLE, 0);
    job_broadcast(host->inputs.positions, 3 * client->num_atoms, MPI_DOUBLE, 0);
    if (!succeeded(leyden_evaluate(host->context, host->inputs.box, host_positions(host),
                                   LEYDEN_FORCES | LEYDEN_VIRIAL)))
        return FAILURE("the server's configuration %d: %s", client->num_evaluations,
                       failure_message());
    if (!all_ranks(succeeded(leyden_get_forces(host->context, host->forces))))
        return false;
    host_gather_rows(host, 3, host->forces);
    return true;
}

/* As JSON, which the caller frees, after failure too. */
static bool describe_results(const host_program *host, char **extras)
{
    observables observed;
    size_t length = 0;
    json_writer json = {0};
    bool ok = observables_take(host, &observed) &&
              ((json.stream = open_memstream(extras, &length)) || FAILURE("out of memory"));
    if (ok) {
        json_open(&json, NULL, '{');
        json_put_numbers(&json, "electrode_charges", observed.num_electrodes, observed.charges);
        json_put_numbers(&json, "electrode_volts", observed.num_electrodes, observed.volts);
        json_put_numbers(&json, "radii_of_gyration", observed.num_groups, observed.radii);
        json_close(&json, '}');
        ok = fclose(json.stream) == 0 || FAILURE("out of memory");
    }
    observables_free(&observed);
    return ok;
}

static bool offer_results(ipi_client *client)
{
    host_program *host = &client->host;
    double energy = 0;
    double virial[9];
    if (!succeeded(leyden_get_energy(host->context, LEYDEN_TERM_TOTAL, &energy)) ||
        !succeeded(leyden_get_virial(host->context, virial)))
        return false;
    if (leyden_model_is_periodic(host->inputs.model)) {
        turn_back(client->axes, (size_t)client->num_atoms, host->forces);
        turn_tensor_back(client->axes, virial);
    }
    if (client->num_evaluations == 1) {
        print_heading(host);
        fflush(host->table);
    }
    char *extras = NULL;
    const bool ok = describe_results(host, &extras) &&
                    exchanged(client, ipi_offer_results(&client->session, energy, host->forces,
                                                        virial, extras));
    free(extras);
    return ok;
}

static bool serve_frames(ipi_client *client)
{
    const bool talks = job_rank() == 0;
    for (bool ok = !talks || connect_to_server(client);; ok = !talks || offer_results(client)) {
        if (!rank_0_succeeded(ok && (!talks || receive_frame(client))))
            return false;
        job_broadcast(&client->session.has_ended, 1, MPI_C_BOOL, 0);
        if (client->session.has_ended)
            break;
        if (!evaluate_frame(client))
            return false;
        client->num_evaluations++;
    }
    if (talks)
        fprintf(client->host.table, "the server ended after %d evaluation%s\n",
                client->num_evaluations, client->num_evaluations == 1 ? "" : "s");
    return true;
}

bool run_ipi_client(const command_line *arguments)
{
    ipi_client client = {.session.connection.socket = -1};
    bool ok = host_open(arguments, &client.host) && check_model(&client);
    client.num_atoms = ok ? leyden_model_num_atoms(client.host.inputs.model) : 0;
    ok = ok && host_start(&client.host) && serve_frames(&client);
    ipi_close(&client.session);
    free(client.previous);
    host_close(&client.host);
    return ok;
}
