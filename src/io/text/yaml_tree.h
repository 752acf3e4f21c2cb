/* A YAML file as a tree whose nodes know their file and line. */
#ifndef LEYDEN_IO_TEXT_YAML_TREE_H
#define LEYDEN_IO_TEXT_YAML_TREE_H

#include "status.h"

#include <stdbool.h>

typedef enum node_kind { NODE_SCALAR, NODE_LIST, NODE_MAP } node_kind;

/* A map's keys are scalars. Aliases share nodes, and never make a cycle. */
typedef struct tree_node {
    node_kind kind;
    const char *path;
    int line;
    char *text; /* a scalar's; empty for a missing value, and in lists and maps */
    int count;
    const struct tree_node **keys, **items;

    int height, expanded_size;
    size_t expanded_bytes;
    char *anchor;
    struct tree_node *older; /* the tree owns its nodes through this chain */
} tree_node;

typedef struct yaml_tree {
    const tree_node *root;
    tree_node *newest;
} yaml_tree;

/* Reads one document. The nodes keep `path`. Free the tree after a failure too. */
leyden_status yaml_tree_read(const char *path, yaml_tree *tree);

void yaml_tree_free(yaml_tree *tree);

/* Puts the node's file and line before the present error message. */
void locate_error(const tree_node *node);

#define FAIL_AT(node, status, ...) (set_error_message(__VA_ARGS__), locate_error(node), (status))

#endif
