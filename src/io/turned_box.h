/* Brings the box of a file, and its atoms, into leyden's orientation. */
#ifndef LEYDEN_IO_TURNED_BOX_H
#define LEYDEN_IO_TURNED_BOX_H

#include "orientation.h"
#include "status.h"

typedef struct box_turn {
    bool is_needed;
    double axes[9]; /* as orientation.h has them; unset unless the turn is needed */
} box_turn;

/* Turns the box in place. Refuses one without a volume; the message lacks file and line. */
leyden_status turn_box(double box[9], box_turn *turn);

/* Atoms turn about the box's origin, which stays where it is, as in LAMMPS. */
void turn_position(const box_turn *turn, const double origin[3], double position[3]);
void turn_position_back(const box_turn *turn, const double origin[3], double position[3]);

#endif
