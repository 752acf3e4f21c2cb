/* The program as a host of the library: each rank owns a region of the first frame's atoms. */
#include "cli/host.h"

#include "cli/job.h"
#include "cli/output/progress.h"
#include "cli/output/report.h"
#include "orientation.h"
#include "regions.h"

#include <stdlib.h>
#include <string.h>

static int first_atom_of(const host_program *host, int rank)
{
    return first_of_region(leyden_model_num_atoms(host->inputs.model), rank, job_size());
}

double *host_allocate_rows(const host_program *host, int width)
{
    const int count =
        job_rank() == 0 ? leyden_model_num_atoms(host->inputs.model) : host->num_local_atoms;
    return allocate_array((size_t)width * (size_t)count, sizeof(double));
}

static bool take_share(host_program *host)
{
    const input_files *inputs = &host->inputs;
    const int num_atoms = leyden_model_num_atoms(inputs->model);
    const int first = first_atom_of(host, job_rank());
    host->num_local_atoms = first_atom_of(host, job_rank() + 1) - first;
    host->all_ids = allocate_array((size_t)num_atoms, sizeof *host->all_ids);
    host->positions = allocate_array((size_t)host->num_local_atoms, sizeof(double[3]));
    host->forces = host_allocate_rows(host, 3);
    host->charges = host_allocate_rows(host, 1);
    if (!host->all_ids || !host->positions || !host->forces || !host->charges)
        return false;
    host->ids = host->all_ids + first;
    const double *box = leyden_model_is_periodic(inputs->model) ? inputs->box : NULL;
    const bool is_slab = leyden_model_boundary(inputs->model) == LEYDEN_BOUNDARY_SLAB;
    return divide_into_regions(num_atoms, inputs->positions, box, is_slab, job_size(),
                               host->all_ids) ||
           FAILURE("out of memory");
}

bool host_open(const command_line *arguments, host_program *host)
{
    *host = (host_program){.arguments = arguments};
    if (!all_ranks(job_rank() != 0 || check_output_paths(arguments, NULL, &host->table)))
        return false;
    show_progress("reading the system", -1, NULL);
    if (!all_ranks(inputs_open(arguments, &host->inputs) && take_share(host)) ||
        !all_ranks(job_rank() != 0 ||
                   check_output_paths(arguments, host->inputs.model, &host->table)))
        return false;
    show_progress("reading the system", 1, NULL);
    return true;
}

bool host_start(host_program *host)
{
    leyden_options *options = NULL;
    const bool ok =
        all_ranks(options_from_arguments(host->arguments, &options)) &&
        succeeded(
            leyden_context_create(host->inputs.model, options, MPI_COMM_WORLD, &host->context)) &&
        succeeded(leyden_set_local_atoms(host->context, host->num_local_atoms, host->ids));
    memcpy(host->origin, host->inputs.origin, sizeof host->origin);
    leyden_options_destroy(options);
    return ok;
}

double *host_positions(const host_program *host)
{
    for (size_t i = 0; i < (size_t)host->num_local_atoms; i++)
        memcpy(host->positions + 3 * i, host->inputs.positions + 3 * (size_t)host->ids[i],
               sizeof(double[3]));
    return host->positions;
}

static bool move_origin(host_program *host, const double origin[3])
{
    if (origin[0] == host->origin[0] && origin[1] == host->origin[1] &&
        origin[2] == host->origin[2])
        return true;
    memcpy(host->origin, origin, sizeof host->origin);
    return succeeded(leyden_set_origin(host->context, origin));
}

bool host_evaluate(host_program *host, int frame, const double box[9], const double origin[3],
                   const void *positions, int request)
{
    if (move_origin(host, origin) &&
        succeeded(leyden_evaluate(host->context, box, positions, request)))
        return true;
    if (host->inputs.trajectory)
        record_failure("%s, frame %d: %s", inputs_path_of_frame(&host->inputs, frame), frame,
                       failure_message());
    return false;
}

void host_gather_rows(const host_program *host, int width, double *rows)
{
    MPI_Datatype row;
    MPI_Type_contiguous(width, MPI_DOUBLE, &row);
    MPI_Type_commit(&row);
    MPI_Request request = MPI_REQUEST_NULL;
    if (job_rank() > 0)
        MPI_Isend(rows, host->num_local_atoms, row, 0, 0, MPI_COMM_WORLD, &request);
    job_wait(&request);
    /* Ids ascend, so no row moves onto one that has yet to move. */
    for (int i = host->num_local_atoms - 1; job_rank() == 0 && i >= 0; i--)
        memmove(rows + (size_t)host->ids[i] * (size_t)width, rows + (size_t)i * (size_t)width,
                (size_t)width * sizeof *rows);
    for (int rank = 1; job_rank() == 0 && rank < job_size(); rank++) {
        const int first = first_atom_of(host, rank);
        MPI_Datatype share;
        MPI_Type_create_indexed_block(first_atom_of(host, rank + 1) - first, 1,
                                      host->all_ids + first, row, &share);
        MPI_Type_commit(&share);
        MPI_Irecv(rows, 1, share, rank, 0, MPI_COMM_WORLD, &request);
        job_wait(&request);
        MPI_Type_free(&share);
    }
    MPI_Type_free(&row);
}

bool host_gather_charges(host_program *host)
{
    if (!all_ranks(succeeded(leyden_get_charges(host->context, host->charges))))
        return false;
    host_gather_rows(host, 1, host->charges);
    return true;
}

bool host_gather(host_program *host)
{
    host_gather_rows(host, 3, host->forces);
    if (job_rank() == 0 && host->inputs.is_turned)
        turn_back(host->inputs.axes, (size_t)leyden_model_num_atoms(host->inputs.model),
                  host->forces);
    return host_gather_charges(host);
}

void host_close(host_program *host)
{
    leyden_context_destroy(host->context);
    free(host->charges);
    free(host->forces);
    free(host->positions);
    free(host->all_ids);
    inputs_close(&host->inputs);
}
