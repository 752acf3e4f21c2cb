/* A strict reader of JSON. A value is a pointer to where it starts in the text. */
#ifndef TESTS_CLI_JSON_READER_H
#define TESTS_CLI_JSON_READER_H

/** Fails the test unless the file is one JSON value. Release the text with free(). */
char *read_json_file(const char *path);

/** Fails the test if the object lacks the key. */
const char *json_member(const char *object, const char *key);

/** NULL past the array's end. */
const char *json_element(const char *array, int index);

/** The number under a key. */
double json_real(const char *object, const char *key);

/** Reads the numbers of an array, or of nested ones; fails the test unless there are `count`. */
void json_reals(const char *array, int count, double *values);

/** Whether a value is written exactly like this: json_is(value, "\"cpu\""). */
int json_is(const char *value, const char *text);

#endif
