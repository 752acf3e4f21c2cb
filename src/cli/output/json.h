/* Writes JSON to a stream. The caller checks the stream for errors at the end. */
#ifndef LEYDEN_CLI_OUTPUT_JSON_H
#define LEYDEN_CLI_OUTPUT_JSON_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Whether a text is UTF-8, which JSON and the figures need. */
bool is_utf8(const char *text);

/* Starts as {.stream = stream}. */
typedef struct {
    FILE *stream;
    int depth;
    bool after_value;
} json_writer;

/* A key is NULL for an element of an array and for the outermost value. */

/* The bracket is { or [, and the matching one to close. */
void json_open(json_writer *json, const char *key, char bracket);
void json_close(json_writer *json, char bracket);

/* If the text is not UTF-8, as a file name may not be, each byte outside ASCII becomes U+FFFD. */
void json_put_string(json_writer *json, const char *key, const char *text);

void json_put_integer(json_writer *json, const char *key, int64_t value);

/* With the 17 digits that give the same double back; null if it is not finite. */
void json_put_number(json_writer *json, const char *key, double value);

/* An array on one line. */
void json_put_numbers(json_writer *json, const char *key, int count, const double *values);

#endif
