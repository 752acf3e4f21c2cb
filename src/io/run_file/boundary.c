/* A run file's boundary along z, and its external field. */
#include "io/run_file/reader.h"

#include <string.h>

/* For a run file without the key. */
static leyden_status follow_structure(const run_reader *reader, int *boundary)
{
    const bool *is_open = reader->cell.is_open;
    if (is_open[0] || is_open[1])
        return FAIL_AT(run_key(reader->root, "structure"), LEYDEN_ERROR_UNSUPPORTED,
                       "%s has pbc=\"%c %c %c\", and a run file's cell is periodic along x and y: "
                       "mend its pbc, or overrule it with \"boundary: periodic\", slab or "
                       "finite-field",
                       reader->structure_name, "TF"[is_open[0]], "TF"[is_open[1]],
                       "TF"[is_open[2]]);
    *boundary = is_open[2] ? LEYDEN_BOUNDARY_SLAB : LEYDEN_BOUNDARY_PERIODIC;
    return LEYDEN_SUCCESS;
}

static leyden_status read_origin_rule(const run_reader *reader)
{
    bool is_at_origin = false;
    TRY(run_switch(reader->root, "boundary_at_origin", &is_at_origin));
    return leyden_model_set_boundary_at_origin(reader->model, is_at_origin);
}

/* The run file gives the field along the structure's own axes. */
static void turn_field(const box_turn *turn, double field[3])
{
    if (!turn->is_needed)
        return;
    turn_to_leyden(turn->axes, 1, field);
    /* A finite field allows none along z, where the files' rounding would leave a trace. */
    const double rounding = 1e-6 * sqrt(dot_product(field, field));
    if (fabs(field[2]) < rounding)
        field[2] = 0;
}

leyden_status run_read_boundary(const run_reader *reader)
{
    static const char *const boundaries[] = {[LEYDEN_BOUNDARY_PERIODIC] = "periodic",
                                             [LEYDEN_BOUNDARY_SLAB] = "slab",
                                             [LEYDEN_BOUNDARY_FINITE_FIELD] = "finite-field",
                                             NULL};
    const tree_node *root = reader->root, *value = run_value(root, "boundary");
    const tree_node *vacuum_key = run_key(root, "slab_vacuum");
    int boundary = LEYDEN_BOUNDARY_PERIODIC;
    double vacuum = 0, field[3] = {0};
    if (value &&
        (value->count > 1 || (strstr(value->text, "slab") && strstr(value->text, "field"))))
        return FAIL_AT(value, LEYDEN_ERROR_MODEL,
                       "boundary takes one of periodic, slab and finite-field: a slab is not "
                       "periodic along z and a finite field is, so a cell cannot have both");
    TRY(value ? run_choice(root, "boundary", boundaries, &boundary)
              : follow_structure(reader, &boundary));
    if (vacuum_key && boundary != LEYDEN_BOUNDARY_SLAB)
        return FAIL_AT(vacuum_key, LEYDEN_ERROR_MODEL,
                       "slab_vacuum needs \"boundary: slab\", and the boundary is %s",
                       boundaries[boundary]);
    TRY(run_number(root, "slab_vacuum", POSITIVE, reader->units.length, &vacuum));
    TRY(run_three_numbers(root, "external_field", ANY_NUMBER, field));
    for (int axis = 0; axis < 3; axis++)
        field[axis] *= LEYDEN_VOLT / reader->units.length;
    turn_field(&reader->cell.turn, field);
    TRY(leyden_model_set_boundary(reader->model, (leyden_boundary)boundary));
    reader->model->stated.boundary = value != NULL;
    TRY(read_origin_rule(reader));
    TRY(run_blame(vacuum_key, leyden_model_set_slab_vacuum(reader->model, vacuum)));
    return run_blame(run_key(root, "external_field"),
                     leyden_model_set_external_field(reader->model, field));
}
