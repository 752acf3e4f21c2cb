/* The checks that the model's setters share. */
#include "model/arguments.h"

#include "status.h"

#include <math.h>
#include <sys/sysinfo.h>

static const char *const range_names[] = {
    [RANGE_FINITE] = "finite",
    [RANGE_NOT_NEGATIVE] = "finite and not negative",
    [RANGE_POSITIVE] = "finite and positive",
};

static bool is_in_range(double value, value_range range)
{
    return isfinite(value) &&
           (range == RANGE_FINITE || value > 0 || (range == RANGE_NOT_NEGATIVE && value == 0));
}

leyden_status model_check_value(const char *name, double value, value_range range)
{
    if (!is_in_range(value, range))
        return FAIL(LEYDEN_ERROR_ARGUMENT, "%s is %g, and must be %s", name, value,
                    range_names[range]);
    return LEYDEN_SUCCESS;
}

leyden_status model_check_atom_values(const leyden_model *model, const char *name,
                                      const double *values, value_range range)
{
    for (int atom = 0; atom < model->num_atoms; atom++)
        if (!is_in_range(values[atom], range))
            return FAIL(LEYDEN_ERROR_ARGUMENT, "the %s of atom %d is %g, and must be %s", name,
                        atom, values[atom], range_names[range]);
    return LEYDEN_SUCCESS;
}

leyden_status model_check_num_atoms(int num_atoms)
{
    if (num_atoms < 1 || num_atoms > MAX_ATOMS)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "a model holds from 1 to %d atoms, not %d", MAX_ATOMS,
                    num_atoms);
    return LEYDEN_SUCCESS;
}

leyden_status model_check_electrode(int electrode, int num_electrodes)
{
    if (electrode < 0 || electrode >= num_electrodes)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "there is no electrode %d: the model has %d", electrode,
                    num_electrodes);
    return LEYDEN_SUCCESS;
}

leyden_status model_check_ids(const leyden_model *model, int count, const int *atoms)
{
    for (int i = 0; i < count; i++)
        if (atoms[i] < 0 || atoms[i] >= model->num_atoms)
            return FAIL(LEYDEN_ERROR_ARGUMENT, "there is no atom %d: ids run from 0 to %d",
                        atoms[i], model->num_atoms - 1);
    return LEYDEN_SUCCESS;
}

leyden_status check_machine_memory(double bytes, double count, const char *things)
{
    struct sysinfo machine;
    if (bytes < 1e8 || sysinfo(&machine) != 0)
        return LEYDEN_SUCCESS;
    const double total = ((double)machine.totalram + (double)machine.totalswap) * machine.mem_unit;
    if (bytes > total)
        return FAIL(LEYDEN_ERROR_MEMORY,
                    "%.0f %s need %.1f GB of memory, and this machine has %.1f GB", count, things,
                    bytes / 1e9, total / 1e9);
    return LEYDEN_SUCCESS;
}
