/* Reads JSON from a buffer, in place and without allocating. */
#ifndef LEYDEN_CLI_SCALING_JSON_PARSER_H
#define LEYDEN_CLI_SCALING_JSON_PARSER_H

#include <stdbool.h>
#include <stddef.h>

enum { MAX_JSON_DEPTH = 64 };

/* One value of a text that json_parse() has accepted. All zero for a value that is absent. */
typedef struct {
    const char *start, *end;
} json_span;

/* Checks the whole text, which needs no null after it. A failure starts with the name. */
bool json_parse(const char *name, const char *text, size_t size, json_span *root);

/* The first value under a key. Absent if there is none, or if `object` is no object. */
json_span json_find(json_span object, const char *key);

/* The element after `previous`, or the first if that is absent. Absent past the end, or if `array`
 * is no array. */
json_span json_next(json_span array, json_span previous);

bool json_is_array(json_span value);

/* False unless the value is a finite number. */
bool json_to_number(json_span value, double *number);

/* False unless the value is a string that fits. Control characters and lone surrogates become
 * U+FFFD. */
bool json_to_text(json_span value, char *text, size_t capacity);

#endif
