/* The layout of the record of results. */
#include "engine/record.h"

#include "expression/parser.h"
#include "model/model.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NAME_SIZE = MAX_NAME_LENGTH + 1 };

static size_t list_start(const result_record *record, record_list list)
{
    const int lengths[NUM_RECORD_LISTS] = {record->num_electrodes, record->num_electrodes,
                                           record->num_groups, record->num_parameters};
    size_t start = 0;
    for (int earlier = 0; earlier < (int)list; earlier++)
        start += (size_t)lengths[earlier];
    return start;
}

size_t record_size(const result_record *record)
{
    return sizeof *record + list_start(record, NUM_RECORD_LISTS) * sizeof(double);
}

double *record_numbers(result_record *record, record_list list)
{
    return record->numbers + list_start(record, list);
}

static char *parameter_name(result_record *record, int index)
{
    return (char *)record + record_size(record) + (size_t)index * NAME_SIZE;
}

leyden_status record_create(const leyden_model *model, result_record **record)
{
    const result_record head = {.num_atoms = model->num_atoms,
                                .num_electrodes = model->num_electrodes,
                                .num_groups = model->num_groups,
                                .num_parameters = model->num_parameters,
                                .is_periodic = model->periodic};
    *record = calloc(1, record_size(&head) + (size_t)head.num_parameters * NAME_SIZE);
    if (!*record)
        return OUT_OF_MEMORY;
    **record = head;
    for (int i = 0; i < head.num_parameters; i++)
        (void)snprintf(parameter_name(*record, i), NAME_SIZE, "%s", model->parameters[i].name);
    return LEYDEN_SUCCESS;
}

int record_find_parameter(result_record *record, const char *name)
{
    for (int i = 0; i < record->num_parameters; i++)
        if (strcmp(parameter_name(record, i), name) == 0)
            return i;
    return -1;
}

int complete_request(int request)
{
    if (request & LEYDEN_ATOM_VIRIALS)
        request |= LEYDEN_VIRIAL;
    return request & (LEYDEN_VIRIAL | LEYDEN_ATOM_ENERGIES) ? request | LEYDEN_ENERGY : request;
}

leyden_status check_request(bool has_results, int given, int wanted)
{
    if (!has_results)
        return FAIL(LEYDEN_ERROR_ARGUMENT,
                    "there are no results: the latest evaluation failed, or there was none");
    if (wanted & ~given)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "the latest evaluation was not asked for %s",
                    wanted == LEYDEN_FORCES          ? "LEYDEN_FORCES"
                    : wanted == LEYDEN_ENERGY        ? "LEYDEN_ENERGY"
                    : wanted == LEYDEN_POTENTIALS    ? "LEYDEN_POTENTIALS"
                    : wanted == LEYDEN_VIRIAL        ? "LEYDEN_VIRIAL"
                    : wanted == LEYDEN_ATOM_ENERGIES ? "LEYDEN_ATOM_ENERGIES"
                    : wanted == LEYDEN_ATOM_VIRIALS  ? "LEYDEN_ATOM_VIRIALS"
                                                     : "LEYDEN_CHARGE_POSITIONS");
    return LEYDEN_SUCCESS;
}

const char *leyden_term_name(leyden_term term)
{
    static const char *const names[RECORDED_TERMS] = {
        "total",        "lennard_jones",       "dispersion_correction", "coulomb",
        "thomas_fermi", "electrode_potential", "external_field",        "gyration",
        "hardness",     "pair_expressions"};
    return (unsigned)term < RECORDED_TERMS ? names[term] : NULL;
}
