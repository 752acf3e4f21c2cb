/* Finds the places of atoms that a file names by id, in any order. */
#ifndef LEYDEN_IO_ATOM_ORDER_H
#define LEYDEN_IO_ATOM_ORDER_H

#include "leyden.h"

#include <stdbool.h>

typedef struct atom_order atom_order;

/* With `keeps_order`, ids[i] belongs at place i; without it, places go by ascending id. */
leyden_status atom_order_create(int count, const int64_t *ids, bool keeps_order,
                                atom_order **order);

/* Gives the place of each of a frame's ids, which are at most as many as the order's, until the
 * next call. Fails with the index of the first id that is unknown or comes twice, and a plain
 * message. */
leyden_status atom_order_find(atom_order *order, int count, const int64_t *ids, const int **places,
                              int *culprit);

void atom_order_destroy(atom_order *order);

#endif
