/* Builds a tree from libyaml's events, within limits on its depth and its expanded size. */
#include "io/text/yaml_tree.h"

#include "io/text/yaml_text.h"

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

enum {
    MAX_DEPTH = 32,
    MAX_EXPANDED_SIZE = 1000000,
    MAX_EXPANDED_MEBIBYTES = 64,
    MAX_ANCHORS = 1000
};

#define TOO_DEEP "lists and maps are nested too deeply: the limit is 32 levels"

typedef struct tree_builder {
    const char *path;
    const yaml_text *text;
    yaml_parser_t parser;
    yaml_event_t event;
    yaml_tree *tree;
    int num_anchors, num_merged;
    const tree_node *anchored[MAX_ANCHORS];
} tree_builder;

void locate_error(const tree_node *node)
{
    set_error_message("%s:%d: %s", node->path, node->line, leyden_error_message());
}

static leyden_status fail_here(const tree_builder *builder, const char *cause)
{
    return FAIL(LEYDEN_ERROR_FILE, "%s:%zu: %s", builder->path, builder->event.start_mark.line + 1,
                cause);
}

static leyden_status next_event(tree_builder *builder)
{
    const yaml_parser_t *parser = &builder->parser;
    yaml_event_delete(&builder->event);
    if (yaml_parser_parse(&builder->parser, &builder->event))
        return LEYDEN_SUCCESS;
    if (parser->error == YAML_MEMORY_ERROR)
        return OUT_OF_MEMORY;
    size_t line = parser->problem_mark.line + 1;
    if (parser->error == YAML_READER_ERROR)
        for (size_t i = 0; i < parser->problem_offset && i < builder->text->size; i++)
            line += builder->text->bytes[i] == '\n';
    if (parser->context)
        return FAIL(LEYDEN_ERROR_FILE, "%s:%zu: not valid YAML: %s (%s that starts on line %zu)",
                    builder->path, line, parser->problem, parser->context,
                    parser->context_mark.line + 1);
    return FAIL(LEYDEN_ERROR_FILE, "%s:%zu: not valid YAML: %s", builder->path, line,
                parser->problem);
}

static leyden_status create_node(tree_builder *builder, node_kind kind, const yaml_char_t *text,
                                 const yaml_char_t *anchor, tree_node **created)
{
    tree_node *node = malloc(sizeof *node);
    if (!node)
        return OUT_OF_MEMORY;
    *node = (tree_node){.kind = kind,
                        .path = builder->path,
                        .line = (int)builder->event.start_mark.line + 1,
                        .text = strdup(text ? (const char *)text : ""),
                        .expanded_size = 1,
                        .expanded_bytes = text ? strlen((const char *)text) : 0,
                        .anchor = anchor ? strdup((const char *)anchor) : NULL,
                        .older = builder->tree->newest};
    builder->tree->newest = *created = node;
    return node->text && (node->anchor || !anchor) ? LEYDEN_SUCCESS : OUT_OF_MEMORY;
}

static bool grow(const tree_node ***nodes, int capacity)
{
    const tree_node **grown =
        (const tree_node **)realloc((void *)*nodes, capacity * sizeof(const tree_node *));
    if (grown)
        *nodes = grown;
    return grown != NULL;
}

static leyden_status append(tree_node *parent, const tree_node *key, const tree_node *item)
{
    if (parent->count == parent->capacity) {
        parent->capacity = 2 * parent->capacity + 4;
        if (!grow(&parent->items, parent->capacity) ||
            (key && !grow(&parent->keys, parent->capacity)))
            return OUT_OF_MEMORY;
    }
    if (key)
        parent->keys[parent->count] = key;
    parent->items[parent->count++] = item;
    parent->expanded_size += item->expanded_size;
    parent->expanded_bytes += item->expanded_bytes + (key ? key->expanded_bytes : 0);
    if (item->height >= parent->height)
        parent->height = item->height + 1;
    if (parent->expanded_size > MAX_EXPANDED_SIZE)
        return FAIL_AT(parent, LEYDEN_ERROR_FILE,
                       "this holds more than %d values, with its aliases expanded",
                       MAX_EXPANDED_SIZE);
    if (parent->expanded_bytes > (size_t)MAX_EXPANDED_MEBIBYTES << 20)
        return FAIL_AT(parent, LEYDEN_ERROR_FILE,
                       "this holds more than %d MiB of text, with its aliases expanded",
                       MAX_EXPANDED_MEBIBYTES);
    if (parent->height > MAX_DEPTH)
        return FAIL_AT(parent, LEYDEN_ERROR_FILE, TOO_DEEP);
    return LEYDEN_SUCCESS;
}

/* Gives a map the entries of another, or of a list of others, whose keys it lacks. */
static leyden_status merge(tree_builder *builder, tree_node *map, const tree_node *source)
{
    enum { MAX_MERGED_KEYS = 256 };
    if (source->kind == NODE_SCALAR)
        return FAIL_AT(source, LEYDEN_ERROR_FILE, "<< takes a map or a list of maps");
    if (map->count + source->count > MAX_MERGED_KEYS)
        return FAIL_AT(map, LEYDEN_ERROR_FILE, "<< joins at most %d keys", MAX_MERGED_KEYS);
    /* Keys that the map has already add nothing to its size, but take time. */
    builder->num_merged += source->count;
    if (builder->num_merged > MAX_EXPANDED_SIZE)
        return FAIL_AT(map, LEYDEN_ERROR_FILE, "all << together take more than %d keys and maps",
                       MAX_EXPANDED_SIZE);
    for (int i = 0; i < source->count; i++) {
        if (source->kind == NODE_LIST) {
            TRY(merge(builder, map, source->items[i]));
            continue;
        }
        int own = 0;
        while (own < map->count && strcmp(map->keys[own]->text, source->keys[i]->text) != 0)
            own++;
        if (own == map->count)
            TRY(append(map, source->keys[i], source->items[i]));
    }
    return LEYDEN_SUCCESS;
}

static leyden_status build_node(tree_builder *builder, int depth, const tree_node **built);

static leyden_status fill_list(tree_builder *builder, int depth, tree_node *list)
{
    for (;;) {
        TRY(next_event(builder));
        if (builder->event.type == YAML_SEQUENCE_END_EVENT)
            return LEYDEN_SUCCESS;
        const tree_node *item = NULL;
        TRY(build_node(builder, depth + 1, &item));
        TRY(append(list, NULL, item));
    }
}

static leyden_status fill_map(tree_builder *builder, int depth, tree_node *map)
{
    for (const tree_node *merged = NULL;;) {
        TRY(next_event(builder));
        if (builder->event.type == YAML_MAPPING_END_EVENT)
            return merged ? merge(builder, map, merged) : LEYDEN_SUCCESS;
        const tree_node *key = NULL, *item = NULL;
        TRY(build_node(builder, depth + 1, &key));
        if (key->kind != NODE_SCALAR)
            return FAIL_AT(key, LEYDEN_ERROR_FILE, "a key must be a word, not a list or a map");
        TRY(next_event(builder));
        TRY(build_node(builder, depth + 1, &item));
        if (!merged && strcmp(key->text, "<<") == 0)
            merged = item;
        else
            TRY(append(map, key, item));
    }
}

static leyden_status follow_alias(const tree_builder *builder, const tree_node **target)
{
    const char *anchor = (const char *)builder->event.data.alias.anchor;
    for (int i = builder->num_anchors - 1; i >= 0; i--) {
        *target = builder->anchored[i];
        if (strcmp((*target)->anchor, anchor) == 0)
            return LEYDEN_SUCCESS;
    }
    return fail_here(builder, "this alias names no anchor that ends above it");
}

/* Builds the node that the present event starts. An anchor counts once its node is whole. */
static leyden_status build_node(tree_builder *builder, int depth, const tree_node **built)
{
    const yaml_event_t *event = &builder->event;
    if (depth > MAX_DEPTH)
        return fail_here(builder, TOO_DEEP);
    if (event->type == YAML_ALIAS_EVENT)
        return follow_alias(builder, built);

    tree_node *node = NULL;
    if (event->type == YAML_SCALAR_EVENT) {
        TRY(create_node(builder, NODE_SCALAR, event->data.scalar.value, event->data.scalar.anchor,
                        &node));
    } else if (event->type == YAML_SEQUENCE_START_EVENT) {
        TRY(create_node(builder, NODE_LIST, NULL, event->data.sequence_start.anchor, &node));
        TRY(fill_list(builder, depth, node));
    } else {
        TRY(create_node(builder, NODE_MAP, NULL, event->data.mapping_start.anchor, &node));
        TRY(fill_map(builder, depth, node));
    }
    if (node->anchor && builder->num_anchors == MAX_ANCHORS)
        return FAIL_AT(node, LEYDEN_ERROR_FILE, "a file holds at most %d anchors", MAX_ANCHORS);
    if (node->anchor)
        builder->anchored[builder->num_anchors++] = node;
    *built = node;
    return LEYDEN_SUCCESS;
}

/* Empty documents, which a stray --- makes, do not count. */
static leyden_status build_document(tree_builder *builder)
{
    do {
        TRY(next_event(builder));
        if (builder->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        const tree_node *root = NULL;
        TRY(next_event(builder));
        TRY(build_node(builder, 0, &root));
        if (root->kind == NODE_SCALAR && !*root->text)
            continue;
        if (builder->tree->root)
            return FAIL_AT(root, LEYDEN_ERROR_FILE, "a second YAML document starts here");
        builder->tree->root = root;
    } while (builder->event.type != YAML_STREAM_END_EVENT);
    if (!builder->tree->root)
        return FAIL(LEYDEN_ERROR_FILE, "%s:1: the file has no keys", builder->path);
    return LEYDEN_SUCCESS;
}

static leyden_status parse(const char *path, const yaml_text *text, int tab_width, yaml_tree *tree,
                           int *first_tab_line)
{
    yaml_text clean;
    tree_builder builder = {.path = path, .text = &clean, .tree = tree};
    leyden_status status = yaml_text_clean(text, tab_width, &clean);
    if (status == LEYDEN_SUCCESS && !yaml_parser_initialize(&builder.parser))
        status = OUT_OF_MEMORY;
    if (status == LEYDEN_SUCCESS) {
        yaml_parser_set_input_string(&builder.parser, (unsigned char *)clean.bytes, clean.size);
        status = build_document(&builder);
        yaml_event_delete(&builder.event);
        yaml_parser_delete(&builder.parser);
    }
    *first_tab_line = clean.first_tab_line;
    free(clean.bytes);
    return status;
}

static bool same_content(const tree_node *left, const tree_node *right)
{
    if (left->kind != right->kind || left->count != right->count ||
        strcmp(left->text, right->text) != 0)
        return false;
    for (int i = 0; i < left->count; i++)
        if (!same_content(left->items[i], right->items[i]) ||
            (left->kind == NODE_MAP && !same_content(left->keys[i], right->keys[i])))
            return false;
    return true;
}

/* YAML forbids tabs that indent. They pass if all usual widths that parse give one tree. */
static leyden_status parse_with_any_tab_width(const char *path, const yaml_text *text,
                                              yaml_tree *tree)
{
    int tab_line = 0;
    leyden_status status = parse(path, text, 8, tree, &tab_line);
    for (int width = 4; tab_line > 0 && width >= 2; width /= 2) {
        if (status != LEYDEN_SUCCESS) {
            yaml_tree_free(tree);
            status = parse(path, text, width, tree, &tab_line);
            continue;
        }
        yaml_tree other = {0};
        const bool differs = parse(path, text, width, &other, &tab_line) == LEYDEN_SUCCESS &&
                             !same_content(tree->root, other.root);
        yaml_tree_free(&other);
        if (differs)
            return FAIL(LEYDEN_ERROR_FILE,
                        "%s:%d: the file's meaning depends on the width of a tab: indent with "
                        "spaces",
                        path, tab_line);
    }
    return status;
}

leyden_status yaml_tree_read(const char *path, yaml_tree *tree)
{
    *tree = (yaml_tree){0};
    yaml_text text;
    leyden_status status = yaml_text_read(path, &text);
    if (status == LEYDEN_SUCCESS)
        status = parse_with_any_tab_width(path, &text, tree);
    free(text.bytes);
    return status;
}

void yaml_tree_free(yaml_tree *tree)
{
    while (tree->newest) {
        tree_node *node = tree->newest;
        tree->newest = node->older;
        free((void *)node->items);
        free((void *)node->keys);
        free(node->anchor);
        free(node->text);
        free(node);
    }
    tree->root = NULL;
}
