/* The record of results: everything that a context reports, apart from the results by atom.
 *
 * The public getters read it in the same way on every rank. A worker has its engine fill the parts
 * that are asked for, and a guest receives its worker's record at the end of each collective call.
 * The record holds no pointer, so it can be sent as bytes. */
#ifndef LEYDEN_ENGINE_RECORD_H
#define LEYDEN_ENGINE_RECORD_H

#include "engine/queue/trace.h"
#include "leyden.h"

enum {
    RECORDED_TERMS = LEYDEN_TERM_PAIR_EXPRESSIONS + 1,
    RECORDED_STATISTICS = LEYDEN_STATISTIC_BYTES_RECEIVED + 1,
    RECORDED_SETTINGS = LEYDEN_SETTING_COULOMB_RANGE + 1
};

/* The parts of an evaluation's results; combine them with |. They are filled separately, because
 * most of them may need a download from the device. */
enum {
    RECORD_TERMS = 1, /* the energy terms, apart from the total and the gyration term */
    RECORD_TOTAL = 2, /* all energy terms */
    RECORD_VIRIAL = 4,
    RECORD_FIELD = 8,
    RECORD_ELECTRODES = 16, /* their charges and potentials */
    RECORD_RADII = 32
};

typedef struct result_record {
    /* Facts about the model, which never change. */
    int num_atoms, num_electrodes, num_groups, num_parameters;
    bool is_periodic;

    /* The state, which any call may change. The parameters' values belong to it too. */
    int64_t statistics[RECORDED_STATISTICS];
    double settings[RECORDED_SETTINGS], stage_seconds[NUM_STAGES];
    leyden_solver solver;
    char solver_reason[DESCRIPTION_SIZE];
    bool has_results; /* the latest evaluation succeeded, and its results still hold */
    int request;      /* of that evaluation */

    /* The results of the latest evaluation. */
    int parts; /* those that have been filled; whoever starts an evaluation clears this */
    double energies[RECORDED_TERMS], virial[9], field[3];
    double numbers[]; /* the lists below, followed by the parameters' names */
} result_record;

/* The lists whose lengths depend on the model. */
typedef enum record_list {
    LIST_CHARGES,    /* by electrode */
    LIST_POTENTIALS, /* by electrode */
    LIST_RADII,      /* by gyration group */
    LIST_PARAMETERS,
    NUM_RECORD_LISTS
} record_list;

/* Makes a record without results, which the caller frees. */
leyden_status record_create(const leyden_model *model, result_record **record);

/* The number of bytes to send to a rank that has made a record for the same model. */
size_t record_size(const result_record *record);

double *record_numbers(result_record *record, record_list list);

/* Returns the parameter's index, or -1 if the model has none of that name. */
int record_find_parameter(result_record *record, const char *name);

/* A request with the flags that it implies. */
int complete_request(int request);

/* Refuses unless there are results from a request `given` that includes the flag `wanted`, which
 * may be 0. */
leyden_status check_request(bool has_results, int given, int wanted);

#endif
