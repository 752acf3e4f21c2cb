/* Typed values from the maps of a run file. A reader leaves its result alone if the key is absent,
 * and its errors give file and line. Lists of words end with NULL. */
#ifndef LEYDEN_IO_RUN_FILE_VALUES_H
#define LEYDEN_IO_RUN_FILE_VALUES_H

#include "io/text/yaml_tree.h"

typedef enum number_range { ANY_NUMBER, NOT_NEGATIVE, POSITIVE, ZERO_TO_ONE } number_range;

/* An entry's value, and its key, whose line is the entry's. NULL if it is absent. */
const tree_node *run_value(const tree_node *map, const char *key);
const tree_node *run_key(const tree_node *map, const char *key);

/* Refuses a node that is neither a map nor empty, and repeated keys. Unless `keys` is NULL, refuses
 * those that are not among them. */
leyden_status run_check_map(const tree_node *node, const char *what, const char *const *keys);

leyden_status run_require(const tree_node *map, const char *what, const char *key);

/* Refuses a map that has both keys. */
leyden_status run_exclude(const tree_node *map, const char *key, const char *other_key);

/* Any value serves as a list: an empty one has no items, and one that is no list is the only. */
int run_num_items(const tree_node *list);
const tree_node *run_item(const tree_node *list, int index);

leyden_status run_node_number(const tree_node *node, const char *what, number_range range,
                              double *value);

/* Gives the number times `unit`. */
leyden_status run_number(const tree_node *map, const char *key, number_range range, double unit,
                         double *value);
leyden_status run_three_numbers(const tree_node *map, const char *key, number_range range,
                                double values[3]);
leyden_status run_text(const tree_node *map, const char *key, const char **text);
leyden_status run_choice(const tree_node *map, const char *key, const char *const *choices,
                         int *choice);
leyden_status run_switch(const tree_node *map, const char *key, bool *enabled);

/* Blames a node for the failure of a call on the model; passes success on. */
leyden_status run_blame(const tree_node *node, leyden_status status);

#endif
