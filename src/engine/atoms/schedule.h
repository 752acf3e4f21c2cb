/* When to sort, and when to build the neighbour list. Positions and boxes alone decide.
 *
 * Waiting to learn how far atoms moved would leave a GPU idle in every evaluation. So the plan is
 * predicted from earlier frames, the device checks it against this one, and the rare evaluation
 * whose plan fell short is done again. */
#ifndef LEYDEN_ENGINE_ATOMS_SCHEDULE_H
#define LEYDEN_ENGINE_ATOMS_SCHEDULE_H

#include "arrays.h"

/* A new list gets a new order once some atom is this far from where it was sorted, in nm. That is
 * predicted, and the device refuses a list only beyond the limit, which halos are planned for. */
#define SORT_DISTANCE 0.3
#define SORT_LIMIT 0.33

/* What an evaluation builds anew. */
typedef struct rebuild_plan {
    bool sort, list, matrix;
} rebuild_plan;

typedef struct schedule {
    double cutoff, padding; /* the cutoff is 0 if there is no list */
    bool is_current;        /* there is an order, and a list for it */
    double_box list_box;
    double since_list, since_sort;           /* the largest displacements at the latest frame */
    double stride, earlier_stride;           /* the most that since_list grew in a frame, by list */
    int64_t evaluations, sorts, list_builds; /* that have succeeded */
} schedule;

/* The plan that is certain before the frame is seen, and with `predict` the one that is likely. */
rebuild_plan schedule_plan(const schedule *past, const double_box *box, bool predict);

/* Sets the frame's limits for sort and list: those within which the plan is enough. */
void schedule_limits(const schedule *past, rebuild_plan plan, frame_input *frame);

/* Adds to a plan what the frame's motion needs. */
rebuild_plan schedule_amend(const schedule *past, const double_box *box, rebuild_plan plan,
                            const motion *moved);

/* Notes an evaluation that succeeded. */
void schedule_record(schedule *past, const double_box *box, rebuild_plan plan, const motion *moved);

/* How far a list reaches. */
double schedule_list_radius(const schedule *past, const double_box *box);

#endif
