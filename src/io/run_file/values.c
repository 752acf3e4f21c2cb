/* Typed values from the maps of a run file. */
#include "io/run_file/values.h"

#include "io/text/decimal.h"
#include "io/text/spelling.h"

#include <stdio.h>
#include <string.h>

enum { MAX_KEYS = 10000 };

static int find_key(const tree_node *map, const char *key)
{
    for (int i = 0; map && map->kind == NODE_MAP && i < map->count; i++)
        if (same_keyword(map->keys[i]->text, key))
            return i;
    return -1;
}

const tree_node *run_value(const tree_node *map, const char *key)
{
    const int index = find_key(map, key);
    return index < 0 ? NULL : map->items[index];
}

const tree_node *run_key(const tree_node *map, const char *key)
{
    const int index = find_key(map, key);
    return index < 0 ? NULL : map->keys[index];
}

static bool is_empty(const tree_node *node)
{
    return !node || (node->kind == NODE_SCALAR && !*node->text);
}

/* Gives "a, b or c". */
static const char *join(const char *const *words, char text[MESSAGE_SIZE])
{
    *text = '\0';
    for (int i = 0; words[i]; i++) {
        const size_t length = strlen(text);
        const char *separator = words[i + 1] ? ", " : " or ";
        (void)snprintf(text + length, MESSAGE_SIZE - length, "%s%s", i ? separator : "", words[i]);
    }
    return text;
}

static leyden_status refuse_value(const tree_node *node, const char *what, const char *expected)
{
    if (is_empty(node))
        return FAIL_AT(node, LEYDEN_ERROR_FILE, "%s has no value; it must be %s", what, expected);
    if (node->kind == NODE_SCALAR)
        return FAIL_AT(node, LEYDEN_ERROR_FILE, "%s must be %s, not \"%.60s\"", what, expected,
                       node->text);
    if (node->kind == NODE_LIST)
        return FAIL_AT(node, LEYDEN_ERROR_FILE, "%s must be %s, not a list of %d", what, expected,
                       node->count);
    return FAIL_AT(node, LEYDEN_ERROR_FILE, "%s must be %s, not a map", what, expected);
}

static leyden_status refuse_key(const tree_node *key, const char *what, const char *const *keys)
{
    char text[MESSAGE_SIZE];
    const char *nearest = nearest_word(key->text, keys);
    if (strchr(key->text, ':'))
        return FAIL_AT(key, LEYDEN_ERROR_FILE, "unknown key \"%.60s\"; put a space after the colon",
                       key->text);
    if (strchr(key->text, ')'))
        return FAIL_AT(key, LEYDEN_ERROR_FILE,
                       "unknown key \"%.60s\"; put an expression that has a comma in quotes",
                       key->text);
    if (nearest)
        return FAIL_AT(key, LEYDEN_ERROR_FILE, "unknown key \"%.60s\"; did you mean \"%s\"?",
                       key->text, nearest);
    return FAIL_AT(key, LEYDEN_ERROR_FILE, "unknown key \"%.60s\"; %s takes %s", key->text, what,
                   join(keys, text));
}

leyden_status run_check_map(const tree_node *node, const char *what, const char *const *keys)
{
    if (is_empty(node))
        return LEYDEN_SUCCESS;
    if (node->kind != NODE_MAP)
        return refuse_value(node, what, "a map of \"key: value\" entries");
    if (node->count > MAX_KEYS)
        return FAIL_AT(node, LEYDEN_ERROR_FILE, "%s has more than %d keys", what, MAX_KEYS);
    for (int i = 0; i < node->count; i++) {
        const tree_node *key = node->keys[i];
        if (keys && find_word(key->text, keys) < 0)
            return refuse_key(key, what, keys);
        /* The user's own keys may be labels that differ by case alone. */
        for (int j = 0; j < i; j++)
            if (keys ? same_keyword(node->keys[j]->text, key->text)
                     : strcmp(node->keys[j]->text, key->text) == 0)
                return FAIL_AT(key, LEYDEN_ERROR_FILE,
                               "the key \"%.60s\" is repeated; it is also on line %d", key->text,
                               node->keys[j]->line);
    }
    return LEYDEN_SUCCESS;
}

leyden_status run_require(const tree_node *map, const char *what, const char *key)
{
    if (!run_key(map, key))
        return FAIL_AT(map, LEYDEN_ERROR_FILE, "%s needs the key \"%s\"", what, key);
    return LEYDEN_SUCCESS;
}

leyden_status run_exclude(const tree_node *map, const char *key, const char *other_key)
{
    const tree_node *first = run_key(map, key), *second = run_key(map, other_key);
    if (first && second)
        return FAIL_AT(first->line > second->line ? first : second, LEYDEN_ERROR_MODEL,
                       "give \"%s\" or \"%s\", not both", key, other_key);
    return LEYDEN_SUCCESS;
}

int run_num_items(const tree_node *list)
{
    if (is_empty(list))
        return 0;
    return list->kind == NODE_LIST ? list->count : 1;
}

const tree_node *run_item(const tree_node *list, int index)
{
    return list->kind == NODE_LIST ? list->items[index] : list;
}

leyden_status run_node_number(const tree_node *node, const char *what, number_range range,
                              double *value)
{
    static const char *const ranges[] = {"a number", "a number that is not negative",
                                         "a positive number", "a number from 0 to 1"};
    if (!parse_real(node->text, value) || (range != ANY_NUMBER && *value < 0) ||
        (range == POSITIVE && *value == 0) || (range == ZERO_TO_ONE && *value > 1))
        return refuse_value(node, what, ranges[range]);
    return LEYDEN_SUCCESS;
}

leyden_status run_number(const tree_node *map, const char *key, number_range range, double unit,
                         double *value)
{
    const tree_node *node = run_value(map, key);
    if (node) {
        TRY(run_node_number(node, key, range, value));
        *value *= unit;
    }
    return LEYDEN_SUCCESS;
}

leyden_status run_three_numbers(const tree_node *map, const char *key, number_range range,
                                double values[3])
{
    const tree_node *list = run_value(map, key);
    if (list && (list->kind != NODE_LIST || list->count != 3))
        return refuse_value(list, key, "a list of three numbers");
    for (int i = 0; list && i < 3; i++)
        TRY(run_node_number(list->items[i], key, range, &values[i]));
    return LEYDEN_SUCCESS;
}

leyden_status run_text(const tree_node *map, const char *key, const char **text)
{
    const tree_node *node = run_value(map, key);
    if (node && !*node->text)
        return refuse_value(node, key, "a name");
    if (node)
        *text = node->text;
    return LEYDEN_SUCCESS;
}

leyden_status run_choice(const tree_node *map, const char *key, const char *const *choices,
                         int *choice)
{
    char text[MESSAGE_SIZE];
    const tree_node *node = run_value(map, key);
    if (node && (*choice = find_word(node->text, choices)) < 0)
        return refuse_value(node, key, join(choices, text));
    return LEYDEN_SUCCESS;
}

leyden_status run_switch(const tree_node *map, const char *key, bool *enabled)
{
    static const char *const words[] = {"true", "false", "yes", "no", "on", "off", NULL};
    int choice = !*enabled;
    TRY(run_choice(map, key, words, &choice));
    *enabled = choice % 2 == 0;
    return LEYDEN_SUCCESS;
}

leyden_status run_blame(const tree_node *node, leyden_status status)
{
    if (status != LEYDEN_SUCCESS && node)
        locate_error(node);
    return status == LEYDEN_ERROR_ARGUMENT ? LEYDEN_ERROR_FILE : status;
}
