/* A strict reader of JSON. */
#include "json_reader.h"

#include "shell.h"

#include <check.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Each of these returns the end of what it skips, or NULL if that is malformed. */

static const char *skip_space(const char *text)
{
    return text ? text + strspn(text, " \t\r\n") : NULL;
}

static const char *skip_mark(const char *text, char mark)
{
    text = skip_space(text);
    return text && *text == mark ? skip_space(text + 1) : NULL;
}

static const char *skip_digits(const char *text)
{
    return isdigit((unsigned char)*text) ? text + strspn(text, "0123456789") : NULL;
}

static const char *skip_number(const char *text)
{
    text += *text == '-';
    text = *text == '0' ? text + 1 : skip_digits(text);
    if (text && *text == '.')
        text = skip_digits(text + 1);
    if (text && (*text == 'e' || *text == 'E'))
        text = skip_digits(text + 1 + (text[1] == '+' || text[1] == '-'));
    return text;
}

static const char *skip_string(const char *text)
{
    if (*text != '"')
        return NULL;
    for (text++; *text != '"'; text++) {
        if ((unsigned char)*text < 0x20)
            return NULL;
        if (*text == '\\') {
            text++;
            if (*text == '\0' || !strchr("\"\\/bfnrtu", *text))
                return NULL;
        }
    }
    return text + 1;
}

static const char *skip_value(const char *text)
{
    if (!text)
        return NULL;
    if (*text == '"')
        return skip_string(text);
    if (*text != '{' && *text != '[')
        return skip_number(text);
    const char closing = *text == '{' ? '}' : ']';
    text = skip_space(text + 1);
    if (*text == closing)
        return text + 1;
    while (text) {
        text = skip_space(skip_value(closing == '}' ? skip_mark(skip_string(text), ':') : text));
        if (text && *text == closing)
            return text + 1;
        text = skip_mark(text, ',');
    }
    return NULL;
}

char *read_json_file(const char *path)
{
    char *text = read_text_file(path);
    const char *end = skip_space(skip_value(text));
    ck_assert_msg(end && *end == '\0', "%s is not JSON: %.200s", path, text);
    return text;
}

const char *json_member(const char *object, const char *key)
{
    const size_t length = strlen(key);
    const char *name = skip_mark(object, '{');
    while (name && (strncmp(name + 1, key, length) != 0 || name[1 + length] != '"'))
        name = skip_mark(skip_value(skip_mark(skip_string(name), ':')), ',');
    ck_assert_msg(name != NULL, "no key \"%s\"", key);
    return skip_mark(skip_string(name), ':');
}

const char *json_element(const char *array, int index)
{
    const char *element = skip_mark(array, '[');
    for (int i = 0; i < index; i++)
        element = skip_mark(skip_value(element), ',');
    return element && *element != ']' ? element : NULL;
}

double json_real(const char *object, const char *key)
{
    const char *value = json_member(object, key);
    ck_assert_msg(skip_number(value) != NULL, "\"%s\" is not a number", key);
    return strtod(value, NULL);
}

void json_reals(const char *array, int count, double *values)
{
    const char *end = skip_value(array);
    int found = 0;
    for (const char *next = array; next && next < end; next = skip_number(next)) {
        next += strspn(next, "[], \n");
        if (next < end && found++ < count)
            values[found - 1] = strtod(next, NULL);
    }
    ck_assert_int_eq(found, count);
}

int json_is(const char *value, const char *text)
{
    return strncmp(value, text, strlen(text)) == 0 && skip_value(value) == value + strlen(text);
}
