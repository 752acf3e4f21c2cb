/* Writes JSON to a stream. Jansson would hold all forces in memory once more, and lay them out in
 * another way. */
#include "cli/output/json.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>

bool is_utf8(const char *text)
{
    json_t *checked = json_string(text); /* NULL unless the text is UTF-8 */
    const bool is_valid = checked != NULL;
    json_decref(checked);
    return is_valid;
}

static void put_string(FILE *stream, const char *text)
{
    const bool is_valid = is_utf8(text);
    fputc('"', stream);
    for (const unsigned char *next = (const unsigned char *)text; *next; next++) {
        if (*next >= 0x80 && !is_valid)
            fputs("\\ufffd", stream);
        else if (*next == '"' || *next == '\\')
            fprintf(stream, "\\%c", *next);
        else if (*next < 0x20)
            fprintf(stream, "\\u%04x", *next);
        else
            fputc(*next, stream);
    }
    fputc('"', stream);
}

static void put_number(FILE *stream, double value)
{
    if (isfinite(value))
        fprintf(stream, "%.17g", value);
    else
        fputs("null", stream);
}

static void start_value(json_writer *json, const char *key)
{
    if (json->depth > 0)
        fprintf(json->stream, "%s\n%*s", json->after_value ? "," : "", json->depth, "");
    if (key) {
        put_string(json->stream, key);
        fputs(": ", json->stream);
    }
    json->after_value = true;
}

void json_open(json_writer *json, const char *key, char bracket)
{
    start_value(json, key);
    fputc(bracket, json->stream);
    json->depth++;
    json->after_value = false;
}

void json_close(json_writer *json, char bracket)
{
    json->depth--;
    if (json->after_value)
        fprintf(json->stream, "\n%*s", json->depth, "");
    fprintf(json->stream, "%c%s", bracket, json->depth == 0 ? "\n" : "");
    json->after_value = true;
}

void json_put_string(json_writer *json, const char *key, const char *text)
{
    start_value(json, key);
    put_string(json->stream, text);
}

void json_put_integer(json_writer *json, const char *key, int64_t value)
{
    start_value(json, key);
    fprintf(json->stream, "%" PRId64, value);
}

void json_put_number(json_writer *json, const char *key, double value)
{
    start_value(json, key);
    put_number(json->stream, value);
}

void json_put_numbers(json_writer *json, const char *key, int count, const double *values)
{
    start_value(json, key);
    fputc('[', json->stream);
    for (int i = 0; i < count; i++) {
        if (i > 0)
            fputs(", ", json->stream);
        put_number(json->stream, values[i]);
    }
    fputc(']', json->stream);
}
