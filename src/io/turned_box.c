/* Brings the box of a file, and its atoms, into leyden's orientation. */
#include "io/turned_box.h"

/* Of a vector's length: the tilt that six decimals can give to a rotated box of right angles. */
static const double written_tilt = 1e-6;

/* A rotation's rounding above the diagonal is forgiven. */
static bool lies_as_leydens(const double box[9])
{
    double greatest = 0;
    for (int i = 0; i < 9; i++)
        greatest = fmax(greatest, fabs(box[i]));
    return fabs(box[1]) + fabs(box[2]) + fabs(box[5]) <= 1e-12 * greatest && box[0] > 0 &&
           box[4] > 0 && box[8] > 0;
}

leyden_status turn_box(double box[9], box_turn *turn)
{
    turn->is_needed = !lies_as_leydens(box);
    if (!turn->is_needed) {
        box[1] = box[2] = box[5] = 0;
        return LEYDEN_SUCCESS;
    }
    double cell[9];
    memcpy(cell, box, sizeof cell);
    if (!orient_cell(cell, written_tilt, turn->axes, box))
        return FAIL(LEYDEN_ERROR_FILE, "the box's three vectors enclose no volume");
    return LEYDEN_SUCCESS;
}

static void turn_about(void (*apply)(const double *, size_t, double *), const box_turn *turn,
                       const double origin[3], double position[3])
{
    if (!turn->is_needed)
        return;
    for (int axis = 0; axis < 3; axis++)
        position[axis] -= origin[axis];
    apply(turn->axes, 1, position);
    for (int axis = 0; axis < 3; axis++)
        position[axis] += origin[axis];
}

void turn_position(const box_turn *turn, const double origin[3], double position[3])
{
    turn_about(turn_to_leyden, turn, origin, position);
}

void turn_position_back(const box_turn *turn, const double origin[3], double position[3])
{
    turn_about(turn_back, turn, origin, position);
}
