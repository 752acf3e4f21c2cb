/* A context as its workers see it. Each function is the one of leyden.h with its name, over ranks
 * that all have a device. */
#ifndef LEYDEN_ENGINE_WORKER_H
#define LEYDEN_ENGINE_WORKER_H

#include "engine/exchange/array_layouts.h"
#include "engine/record.h"

typedef struct worker_context worker_context;

/* Collective over the device's ranks. Takes the device over, also if it fails. */
leyden_status worker_create(const leyden_model *model, leyden_device *device,
                            worker_context **context);
void worker_destroy(worker_context *context);
/* Does the collective part of worker_destroy() early. No collective call may follow. */
void worker_disconnect(worker_context *context);
leyden_device *worker_device(worker_context *context);
leyden_status worker_set_images(worker_context *context, const int *images);
leyden_status worker_bind_forces(worker_context *context, void *forces);
leyden_status worker_set_stream(worker_context *context, void *stream);
leyden_status worker_set_potential(worker_context *context, int electrode, double potential);
leyden_status worker_set_electrode_charge(worker_context *context, int electrode, double charge);
leyden_status worker_set_field(worker_context *context, const double field[3]);
leyden_status worker_set_parameter(worker_context *context, const char *name, double value);
leyden_status worker_set_origin(worker_context *context, const double origin[3]);
leyden_status worker_advance(worker_context *context, int64_t step, double length);
leyden_status worker_write_checkpoint(worker_context *context, const char *path);
leyden_status worker_read_checkpoint(worker_context *context, const char *path);
leyden_status worker_set_charges(worker_context *context, int count, const int *ids,
                                 const double *charges);
leyden_status worker_evaluate_begin(worker_context *context, const double box[9],
                                    const void *positions, int request);
leyden_status worker_evaluate_end(worker_context *context);
leyden_status worker_get_capacitances(worker_context *context, double *capacitances);
leyden_status worker_set_stage_timing(worker_context *context, int enabled);
leyden_status worker_get_stage_bytes(worker_context *context, int index, int64_t *bytes);
leyden_status worker_count_pairs(worker_context *context, int64_t *computed,
                                 int64_t *within_cutoff);

leyden_status worker_rehearse(worker_context *context, int num_ranks, int rank);
leyden_status worker_get_projection(worker_context *context, double latency, double bandwidth,
                                    double *seconds);

/* Fills the record's state. This needs nothing of the device, and may be called at any time. */
void worker_record_state(const worker_context *context, result_record *record);

/* Fills those of the results' `parts` that the record does not have yet, which may wait for a
 * download. Refuses unless the latest evaluation succeeded and was asked for them. */
leyden_status worker_record_results(worker_context *context, int parts, result_record *record);

/* Gives the layouts of this rank's arrays, which the caller may change until the next call. */
leyden_status worker_get_layouts(worker_context *context, array_layouts **layouts);

typedef enum per_atom_result {
    RESULT_FORCES,
    RESULT_CHARGES,
    RESULT_POTENTIALS,
    RESULT_CHARGE_POSITIONS, /* from here on they are always dense doubles in CPU memory */
    RESULT_ATOM_ENERGIES,
    RESULT_ATOM_VIRIALS,
    NUM_PER_ATOM_RESULTS
} per_atom_result;

typedef struct result_kind {
    delivered_quantity quantity;
    int request;        /* the flag that it needs, or 0; only guests need that of the positions */
    leyden_array array; /* whose layout it has, unless it is always dense */
} result_kind;

extern const result_kind result_kinds[NUM_PER_ATOM_RESULTS];

/* Writes one result of the latest evaluation for this rank's own atoms. */
leyden_status worker_deliver(worker_context *context, per_atom_result which, void *data);

/* Guests are the atoms of hosts without a device, for which this worker stands in. */

/* As leyden_set_local_atoms(); `ids` has the rank's own `count` atoms, and then the guests. */
leyden_status worker_set_atoms(worker_context *context, int count, int num_guests, const int *ids);

/* From now on the guests' positions, forces and charges lie in these arrays, which the device uses
 * where they are if it can. They make up one block of `bytes` that starts with the positions, and
 * must have room for all guests. Waits for the device; NULLs give the arrays back. */
void worker_use_guest_arrays(worker_context *context, guest_arrays arrays, size_t bytes);

/* CPU memory, valid until the atoms change. Before an evaluation the caller fills it with the
 * guests' source_position(), as dense doubles. */
double *worker_guest_positions(worker_context *context);

/* One result of the latest evaluation for all guests, as dense doubles in leyden's units. `values`
 * points to CPU memory that is valid until the atoms change or an evaluation begins. */
leyden_status worker_get_guest_results(worker_context *context, per_atom_result which,
                                       const double **values);

#endif
