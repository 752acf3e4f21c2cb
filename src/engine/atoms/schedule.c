/* When to sort, and when to build the neighbour list. */
#include "engine/atoms/schedule.h"

#include "engine/atoms/box.h"
#include "physics/images.h"

#include <math.h>

/* Covers the rounding of float positions, in nm. */
#define RADIUS_MARGIN 2e-4

/* The direct sum of a narrow box reads no list. One of no reach is still built, since that also
 * marks the points from which motion counts. */
double schedule_list_radius(const schedule *past, const double_box *box)
{
    return (box_is_narrow(box, past->cutoff) ? 0 : past->cutoff + past->padding) + RADIUS_MARGIN;
}

/* A pair that is not listed was further apart than cutoff + padding. The box's strain and the two
 * atoms' own displacements must not bring it within the cutoff. Negative if strain alone could, or
 * if the list is of the other kind. */
static double allowed_displacement(const schedule *past, const double_box *box)
{
    if (box_is_narrow(&past->list_box, past->cutoff) != box_is_narrow(box, past->cutoff))
        return -1;
    const double_box map = box_map(&past->list_box, box);
    return (past->padding - strain_of(&map) * (past->cutoff + past->padding)) / 2;
}

static float squared_limit(const schedule *past, const double_box *box)
{
    const double allowed = allowed_displacement(past, box);
    return (float)(allowed * allowed);
}

rebuild_plan schedule_plan(const schedule *past, const double_box *box, bool predict)
{
    if (!past->is_current || past->cutoff == 0)
        return (rebuild_plan){.sort = !past->is_current,
                              .list = !past->is_current && past->cutoff > 0};
    const double stride = fmax(past->stride, past->earlier_stride);
    const bool list = (predict ? past->since_list + stride : 0) > allowed_displacement(past, box);
    return (rebuild_plan){.sort = predict && list && past->since_sort + stride > SORT_DISTANCE,
                          .list = list};
}

void schedule_limits(const schedule *past, rebuild_plan plan, frame_input *frame)
{
    frame->list_map = box_map(past->is_current ? &past->list_box : &frame->box, &frame->box);
    frame->list_limit = frame->sort_limit = INFINITY;
    if (past->cutoff > 0 && !plan.list)
        frame->list_limit = squared_limit(past, &frame->box);
    if (plan.list && !plan.sort)
        frame->sort_limit = (float)(SORT_LIMIT * SORT_LIMIT);
}

rebuild_plan schedule_amend(const schedule *past, const double_box *box, rebuild_plan plan,
                            const motion *moved)
{
    plan.matrix = plan.matrix || moved->electrodes_moved;
    if (past->cutoff > 0 && past->is_current) {
        plan.list = plan.list || moved->since_list > squared_limit(past, box);
        plan.sort = plan.sort || (plan.list && moved->since_sort > SORT_DISTANCE * SORT_DISTANCE);
    }
    return plan;
}

void schedule_record(schedule *past, const double_box *box, rebuild_plan plan, const motion *moved)
{
    const double since_list = sqrt((double)moved->since_list);
    past->stride = past->is_current ? fmax(past->stride, since_list - past->since_list) : 0;
    past->since_list = plan.list ? 0 : since_list;
    past->since_sort = plan.sort ? 0 : sqrt((double)moved->since_sort);
    if (plan.list) {
        past->list_box = *box;
        past->earlier_stride = past->stride;
        past->stride = 0;
    }
    past->is_current = true;
    past->evaluations++;
    past->sorts += plan.sort;
    past->list_builds += plan.list;
}
