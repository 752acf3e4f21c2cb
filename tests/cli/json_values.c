/* Takes values from the program's JSON, and fails the test if they are not there. */
#include "json_values.h"

#include <check.h>

json_t *read_json_file(const char *path)
{
    json_error_t error;
    json_t *root = json_load_file(path, JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES, &error);
    ck_assert_msg(root != NULL, "%s:%d: %s", path, error.line, error.text);
    return root;
}

const json_t *member_of(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    ck_assert_msg(value != NULL, "no key \"%s\"", key);
    return value;
}

double number_of(const json_t *object, const char *key)
{
    const json_t *value = member_of(object, key);
    ck_assert_msg(json_is_number(value), "\"%s\" is not a number", key);
    return json_number_value(value);
}

const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(member_of(object, key));
    ck_assert_msg(text != NULL, "\"%s\" is not a text", key);
    return text;
}

/* Returns how many numbers have been found, with those in `value`. */
static int flatten(const json_t *value, int found, int count, double *values)
{
    if (json_is_number(value) && found < count)
        values[found] = json_number_value(value);
    for (size_t i = 0; i < json_array_size(value); i++)
        found = flatten(json_array_get(value, i), found, count, values);
    return found + json_is_number(value);
}

void numbers_of(const json_t *object, const char *key, int count, double *values)
{
    const int found = flatten(member_of(object, key), 0, count, values);
    ck_assert_int_eq(found, count);
}
