/* Takes values from the program's JSON, and fails the test if they are not there. */
#ifndef TESTS_CLI_JSON_VALUES_H
#define TESTS_CLI_JSON_VALUES_H

#include <jansson.h>

/** Release the result with json_decref(). */
json_t *read_json_file(const char *path);

const json_t *member_of(const json_t *object, const char *key);
double number_of(const json_t *object, const char *key);
const char *text_of(const json_t *object, const char *key);

/** Reads an array of numbers, or of arrays of them, which must hold `count` numbers in all. */
void numbers_of(const json_t *object, const char *key, int count, double *values);

#endif
