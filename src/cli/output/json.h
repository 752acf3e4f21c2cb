/* Writes JSON to a stream. The caller checks the stream for errors at the end. */
#ifndef LEYDEN_CLI_OUTPUT_JSON_H
#define LEYDEN_CLI_OUTPUT_JSON_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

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

/* Bytes that are not UTF-8 become U+FFFD. */
void json_string(json_writer *json, const char *key, const char *text);

void json_integer(json_writer *json, const char *key, int64_t value);

/* With the 17 digits that give the same double back; null if it is not finite. */
void json_number(json_writer *json, const char *key, double value);

/* An array on one line. */
void json_numbers(json_writer *json, const char *key, int count, const double *values);

#endif
