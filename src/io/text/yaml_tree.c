/* Builds a tree from libyaml's events, within limits on its depth and its expanded size. */
#include "io/text/yaml_tree.h"

#include "io/growing_array.h"
#include "io/text/input_file.h"

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

enum {
    MAX_FILE_MEBIBYTES = 16,
    MAX_DEPTH = 32,
    MAX_EXPANDED_SIZE = 1000000,
    MAX_EXPANDED_MEBIBYTES = 64,
    MAX_ANCHORS = 1000
};

/* Text that is copied from a web page or a paper has them, and they look like spaces. */
#define NO_BREAK_SPACE "\xc2\xa0"

#define TOO_DEEP "lists and maps are nested too deeply: the limit is 32 levels"

typedef struct tree_builder {
    const char *path;
    const char *text; /* the whole file, with a zero after it */
    size_t size;
    yaml_parser_t parser;
    yaml_event_t event;
    yaml_tree *tree;
    int num_anchors, num_merged;
    const tree_node *anchored[MAX_ANCHORS];
} tree_builder;

void locate_error(const tree_node *node)
{
    set_error_message("%s:%d: %s%s", node->path, node->line, leyden_error_message(),
                      strstr(node->text, NO_BREAK_SPACE) ? "; this text holds a no-break space"
                                                         : "");
}

static leyden_status fail_here(const tree_builder *builder, const char *cause)
{
    return FAIL(LEYDEN_ERROR_FILE, "%s:%zu: %s", builder->path, builder->event.start_mark.line + 1,
                cause);
}

static bool ends_line(const char *at)
{
    return at[0] == '\n' || (at[0] == '\r' && at[1] != '\n');
}

/* Adds the likely cause of a syntax error to its message, if that is a character which cannot be
 * seen. libyaml takes a no-break space for a letter, and so may fail only on a later line. */
static void name_hidden_character(const tree_builder *builder, size_t error_line)
{
    const char *name = NULL;
    size_t line = 1, found_line = 0;
    for (const char *at = builder->text; *at && line <= error_line; line += ends_line(at++))
        if ((*at == '\t' && line == error_line) || strncmp(at, NO_BREAK_SPACE, 2) == 0) {
            name = *at == '\t' ? "tab" : "no-break space";
            found_line = line;
        }
    if (name)
        set_error_message("%s; line %zu holds a %s: replace it with spaces", leyden_error_message(),
                          found_line, name);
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
    if (parser->error == YAML_READER_ERROR) {
        for (size_t i = 0; i < parser->problem_offset && i < builder->size; i++)
            line += ends_line(builder->text + i);
        return FAIL(LEYDEN_ERROR_FILE, "%s:%zu: not valid YAML: %s; save the file as text in UTF-8",
                    builder->path, line, parser->problem);
    }
    set_error_message("%s:%zu: not valid YAML: %s", builder->path, line, parser->problem);
    if (parser->context)
        set_error_message("%s (%s that starts on line %zu)", leyden_error_message(),
                          parser->context, parser->context_mark.line + 1);
    name_hidden_character(builder, line);
    return LEYDEN_ERROR_FILE;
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

static leyden_status append(tree_node *parent, const tree_node *key, const tree_node *item)
{
    TRY_GROW(parent->items, parent->count); /* NOLINT(bugprone-sizeof-expression) */
    if (key) {
        TRY_GROW(parent->keys, parent->count); /* NOLINT(bugprone-sizeof-expression) */
        parent->keys[parent->count] = key;
    }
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

static leyden_status parse(tree_builder *builder)
{
    if (builder->size > (size_t)MAX_FILE_MEBIBYTES << 20)
        return FAIL(LEYDEN_ERROR_FILE, "%s: a run file holds at most %d MB", builder->path,
                    MAX_FILE_MEBIBYTES);
    if (!yaml_parser_initialize(&builder->parser))
        return OUT_OF_MEMORY;
    yaml_parser_set_input_string(&builder->parser, (const unsigned char *)builder->text,
                                 builder->size);
    const leyden_status status = build_document(builder);
    yaml_event_delete(&builder->event);
    yaml_parser_delete(&builder->parser);
    return status;
}

leyden_status yaml_tree_read(const char *path, yaml_tree *tree)
{
    *tree = (yaml_tree){0};
    input_file *file = NULL;
    TRY(input_file_open(path, &file));
    /* Reading one byte more than the limit shows whether the file exceeds it. */
    const size_t capacity = ((size_t)MAX_FILE_MEBIBYTES << 20) + 1;
    char *text = calloc(capacity + 1, 1);
    tree_builder builder = {.path = path, .text = text, .tree = tree};
    leyden_status status =
        text ? input_file_read(file, text, capacity, &builder.size) : OUT_OF_MEMORY;
    input_file_close(file);
    if (status == LEYDEN_SUCCESS)
        status = parse(&builder);
    free(text);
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
