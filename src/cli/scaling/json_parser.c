/* Reads JSON from a buffer, in place and without allocating. */
#include "cli/scaling/json_parser.h"

#include "cli/job.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NUMBER_LENGTH = 127, MAX_KEY_LENGTH = 63, REPLACEMENT = 0xFFFD };

typedef struct {
    const char *at, *end;
    bool is_too_deep;
} cursor;

/* -1 at the end. */
static int peek(const cursor *text)
{
    return text->at < text->end ? (unsigned char)*text->at : -1;
}

static bool take(cursor *text, const char *choices)
{
    const int next = peek(text);
    const bool found = next > 0 && strchr(choices, next);
    text->at += found;
    return found;
}

static void skip_blanks(cursor *text)
{
    for (int next = peek(text); next == ' ' || next == '\n' || next == '\t' || next == '\r';
         next = peek(text))
        text->at++;
}

/* With the blanks on both sides. */
static bool take_mark(cursor *text, char mark)
{
    skip_blanks(text);
    if (peek(text) != mark)
        return false;
    text->at++;
    skip_blanks(text);
    return true;
}

static bool take_word(cursor *text, const char *word)
{
    for (; *word && peek(text) == *word; word++)
        text->at++;
    return *word == '\0';
}

static bool take_digits(cursor *text)
{
    const char *start = text->at;
    while (peek(text) >= '0' && peek(text) <= '9')
        text->at++;
    return text->at > start;
}

static bool take_number(cursor *text)
{
    take_word(text, "-");
    if (!take_word(text, "0") && !take_digits(text))
        return false;
    if (take_word(text, ".") && !take_digits(text))
        return false;
    if (!take(text, "eE"))
        return true;
    take(text, "+-");
    return take_digits(text);
}

/* After the backslash. Gives a UTF-16 unit, or -1. */
static long take_escape(cursor *text)
{
    if (take(text, "\"\\/"))
        return text->at[-1];
    if (take(text, "bfnrt"))
        return REPLACEMENT;
    if (!take(text, "u"))
        return -1;
    char digits[5] = "";
    for (int i = 0; i < 4; i++) {
        if (!take(text, "0123456789abcdefABCDEF"))
            return -1;
        digits[i] = text->at[-1];
    }
    return strtol(digits, NULL, 16);
}

static bool take_string(cursor *text)
{
    if (!take_word(text, "\""))
        return false;
    while (!take_word(text, "\"")) {
        if (peek(text) < ' ')
            return false;
        if (*text->at++ == '\\' && take_escape(text) < 0)
            return false;
    }
    return true;
}

static bool take_scalar(cursor *text)
{
    switch (peek(text)) {
    case '"':
        return take_string(text);
    case 't':
        return take_word(text, "true");
    case 'f':
        return take_word(text, "false");
    case 'n':
        return take_word(text, "null");
    default:
        return take_number(text);
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): MAX_JSON_DEPTH bounds it */
static bool take_value(cursor *text, int depth)
{
    const int opening = peek(text);
    if (opening != '{' && opening != '[')
        return take_scalar(text);
    text->is_too_deep = depth == MAX_JSON_DEPTH;
    if (text->is_too_deep)
        return false;
    const char *closing = opening == '{' ? "}" : "]";
    take_mark(text, (char)opening);
    if (take_word(text, closing))
        return true;
    do {
        if (opening == '{' && !(take_string(text) && take_mark(text, ':')))
            return false;
        if (!take_value(text, depth + 1))
            return false;
    } while (take_mark(text, ','));
    return take_word(text, closing);
}

/* Absent if no value starts here. */
static json_span take_span(cursor *text)
{
    const char *start = text->at;
    return take_value(text, 0) ? (json_span){start, text->at} : (json_span){0};
}

bool json_parse(const char *name, const char *text, size_t size, json_span *root)
{
    *root = (json_span){0};
    if (!text || size == 0)
        return FAILURE("%s is empty", name);
    cursor rest = {.at = text, .end = text + size};
    skip_blanks(&rest);
    const json_span whole = take_span(&rest);
    if (whole.start)
        skip_blanks(&rest);
    if (whole.start && rest.at == rest.end) {
        *root = whole;
        return true;
    }
    size_t line = 1;
    for (const char *at = text; at < rest.at; at++)
        line += *at == '\n';
    if (rest.is_too_deep)
        return FAILURE("%s:%zu: the JSON is nested more than %d deep", name, line, MAX_JSON_DEPTH);
    return FAILURE("%s:%zu: %s", name, line,
                   rest.at == rest.end ? "the JSON is cut off" : "this is not JSON");
}

json_span json_find(json_span object, const char *key)
{
    cursor rest = {.at = object.start, .end = object.end};
    if (!object.start || !take_mark(&rest, '{') || peek(&rest) == '}')
        return (json_span){0};
    do {
        char name[MAX_KEY_LENGTH + 1];
        const bool is_wanted =
            json_to_text(take_span(&rest), name, sizeof name) && strcmp(name, key) == 0;
        take_mark(&rest, ':');
        const json_span value = take_span(&rest);
        if (is_wanted)
            return value;
    } while (take_mark(&rest, ','));
    return (json_span){0};
}

bool json_is_array(json_span value)
{
    return value.start && *value.start == '[';
}

json_span json_next(json_span array, json_span previous)
{
    cursor rest = {.at = previous.start ? previous.end : array.start, .end = array.end};
    return json_is_array(array) && take_mark(&rest, previous.start ? ',' : '[') ? take_span(&rest)
                                                                                : (json_span){0};
}

bool json_to_number(json_span value, double *number)
{
    char digits[MAX_NUMBER_LENGTH + 1] = "";
    if (!value.start || value.end - value.start > MAX_NUMBER_LENGTH ||
        !(*value.start == '-' || isdigit((unsigned char)*value.start)))
        return false;
    memcpy(digits, value.start, (size_t)(value.end - value.start));
    *number = strtod(digits, NULL);
    return isfinite(*number);
}

/* After the backslash. Joins a pair of surrogates. */
static long take_code_point(cursor *text)
{
    const long first = take_escape(text);
    cursor after = *text;
    const long second =
        first >> 10 == 0xD800 >> 10 && take_word(&after, "\\") ? take_escape(&after) : 0;
    if (second >> 10 != 0xDC00 >> 10)
        return first < ' ' || first >> 11 == 0xD800 >> 11 ? REPLACEMENT : first;
    *text = after;
    return 0x10000 + ((first & 0x3FF) << 10) + (second & 0x3FF);
}

static size_t encode_utf8(long code, unsigned char bytes[4])
{
    static const unsigned char leads[] = {0, 0xC0, 0xE0, 0xF0};
    const int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    for (int i = more; i > 0; i--, code >>= 6)
        bytes[i] = (unsigned char)(0x80 | (code & 0x3F));
    bytes[0] = (unsigned char)(leads[more] | code);
    return (size_t)more + 1;
}

bool json_to_text(json_span value, char *text, size_t capacity)
{
    if (!value.start || *value.start != '"' || capacity == 0)
        return false;
    size_t length = 0;
    for (cursor rest = {.at = value.start + 1, .end = value.end - 1}; rest.at < rest.end;) {
        unsigned char bytes[4] = {(unsigned char)*rest.at++};
        const size_t count = bytes[0] == '\\' ? encode_utf8(take_code_point(&rest), bytes) : 1;
        if (length + count >= capacity)
            return false;
        memcpy(text + length, bytes, count);
        length += count;
    }
    text[length] = '\0';
    return true;
}
