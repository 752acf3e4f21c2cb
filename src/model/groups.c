/* The groups of atoms whose radius of gyration a model holds. */
#include "model/arguments.h"
#include "status.h"

#include <stdlib.h>
#include <string.h>

static int compare_ids(const void *left, const void *right)
{
    const int a = *(const int *)left, b = *(const int *)right;
    return (a > b) - (a < b);
}

/* Gives an id that occurs twice, or -1. Sorting keeps a small group of a large model cheap. */
static int find_repeat(int count, const int *atoms, int *scratch)
{
    memcpy(scratch, atoms, count * sizeof *atoms);
    qsort(scratch, count, sizeof *scratch, compare_ids);
    for (int i = 1; i < count; i++)
        if (scratch[i] == scratch[i - 1])
            return scratch[i];
    return -1;
}

leyden_status leyden_model_add_gyration_group(leyden_model *model, int count, const int *atoms,
                                              double strength)
{
    REQUIRE(model);
    const int index = model->num_groups;
    if (count < 1)
        return FAIL(count < 0 ? LEYDEN_ERROR_ARGUMENT : LEYDEN_ERROR_MODEL,
                    "gyration group %d has %d atoms, and needs at least one", index, count);
    REQUIRE(atoms);
    TRY(model_check_ids(model, count, atoms));
    TRY(model_check_value("a gyration group's strength", strength, RANGE_FINITE));

    model_group *groups = realloc(model->groups, (index + 1) * sizeof *groups);
    if (groups)
        model->groups = groups;
    int *members = groups ? malloc(count * sizeof *members) : NULL;
    if (!members)
        return FAIL(LEYDEN_ERROR_MEMORY, "no memory for a gyration group of %d atoms", count);
    const int repeat = find_repeat(count, atoms, members);
    if (repeat >= 0) {
        free(members);
        return FAIL(LEYDEN_ERROR_MODEL, "atom %d is listed twice in gyration group %d", repeat,
                    index);
    }
    memcpy(members, atoms, count * sizeof *atoms);
    groups[model->num_groups++] = (model_group){count, members, strength};
    return LEYDEN_SUCCESS;
}

int leyden_model_num_gyration_groups(const leyden_model *model)
{
    return model ? model->num_groups : 0;
}
