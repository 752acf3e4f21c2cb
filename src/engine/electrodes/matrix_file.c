/* A saved factorisation. Its body is the key, the uniform response A^-1 1, and the matrix as the
 * device holds it. It only saves time, so no fault of the file is an error. */
#include "engine/electrodes/matrix.h"

#include "io/stored_file.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The two versions have one layout. They differ in how PME's parameters are chosen. */
static const stored_kind matrix_kind = {"LEYDENMX", "matrix file", 2};
static const stored_kind first_kind = {"LEYDENMX", "matrix file", 1};

enum { CHUNK_BYTES = 1 << 24 };

leyden_status find_first_matrix_file(const work_queue *queue, const leyden_model *model,
                                     bool *is_found)
{
    const leyden_options *options = queue->options;
    int is_absent = 1;
    if (queue->group->rank == options->solver_rank && model->num_electrodes > 0 &&
        options->solver != LEYDEN_SOLVER_CG && access(options->matrix_file, F_OK) == 0) {
        stored_file file;
        is_absent = stored_open(&file, &first_kind, options->matrix_file) != LEYDEN_SUCCESS;
        (void)stored_close(&file, LEYDEN_ERROR_FILE); /* its body is not read yet */
    }
    TRY(ranks_minimum(queue->group, &is_absent));
    *is_found = !is_absent;
    if (*is_found && model->pme_splitting == 0)
        device_warn(queue->device,
                    "the matrix file is of version 1, so PME keeps the splitting that it "
                    "was built with: delete the file to get a faster one");
    return LEYDEN_SUCCESS;
}

/* Moves the rest of the body between file and device, a chunk at a time. */
static leyden_status transfer(const electrode_matrix *matrix, stored_file *file, size_t bytes,
                              bool writes)
{
    electrode_system *system = matrix->system;
    double *response = matrix->uniform_response;
    const size_t response_bytes = (size_t)system->size * sizeof *response;
    TRY(writes ? stored_write(file, response, response_bytes)
               : stored_read(file, response, response_bytes));
    char *chunk = malloc(bytes < CHUNK_BYTES ? bytes : CHUNK_BYTES);
    leyden_status status = chunk ? LEYDEN_SUCCESS : OUT_OF_MEMORY;
    for (size_t done = 0; done < bytes && status == LEYDEN_SUCCESS; done += CHUNK_BYTES) {
        const size_t part = bytes - done < CHUNK_BYTES ? bytes - done : CHUNK_BYTES;
        status = writes
                     ? leyden_copy(system->queue->device, chunk, (char *)matrix->kept + done, part)
                     : stored_read(file, chunk, part);
        if (status == LEYDEN_SUCCESS)
            status = writes ? stored_write(file, chunk, part)
                            : leyden_copy(system->queue->device, (char *)matrix->kept + done, chunk,
                                          part);
    }
    free(chunk);
    return status;
}

static leyden_status read_body(const electrode_matrix *matrix, stored_file *file, uint64_t key,
                               size_t bytes)
{
    electrode_system *system = matrix->system;
    TRY(stored_open(file, &matrix_kind, system->queue->options->matrix_file));
    uint64_t stored_key = 0;
    TRY(stored_read(file, &stored_key, sizeof stored_key));
    if (stored_key != key)
        return FAIL(LEYDEN_ERROR_FILE,
                    "%s: the matrix file is stale: it is for other electrodes, another box or "
                    "other settings",
                    file->path);
    return transfer(matrix, file, bytes, false);
}

bool read_matrix_file(const electrode_matrix *matrix, uint64_t key, size_t bytes)
{
    electrode_system *system = matrix->system;
    if (access(system->queue->options->matrix_file, F_OK) != 0)
        return false;
    stored_file file;
    if (stored_close(&file, read_body(matrix, &file, key, bytes)) == LEYDEN_SUCCESS)
        return true;
    device_warn(system->queue->device, "%s; the matrix is built anew", leyden_error_message());
    queue_clear(system->queue, matrix->kept, bytes);
    return false;
}

static leyden_status write_body(const electrode_matrix *matrix, stored_file *file, uint64_t key,
                                size_t bytes)
{
    electrode_system *system = matrix->system;
    const char *path = system->queue->options->matrix_file;
    TRY(stored_check_target(&matrix_kind, path));
    TRY(stored_create(file, system->forces->reciprocal.keeps_first_pme ? &first_kind : &matrix_kind,
                      path));
    TRY(stored_write(file, &key, sizeof key));
    return transfer(matrix, file, bytes, true);
}

void write_matrix_file(const electrode_matrix *matrix, uint64_t key, size_t bytes)
{
    electrode_system *system = matrix->system;
    stored_file file = {0};
    if (stored_close(&file, write_body(matrix, &file, key, bytes)) != LEYDEN_SUCCESS)
        device_warn(system->queue->device, "%s", leyden_error_message());
}
