/* Lists, sets and compares options by their rows in the table. */
#include "api/option_table.h"
#include "mpi/ranks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static double load(const leyden_options *options, const option_row *row)
{
    const void *member = (const char *)options + row->offset;
    switch (row->type) {
    case OPTION_INT:
        return *(const int *)member;
    case OPTION_INT64:
        return (double)*(const int64_t *)member;
    case OPTION_DOUBLE:
        return *(const double *)member;
    case OPTION_BOOL:
        return *(const bool *)member;
    case OPTION_PATH:
        break;
    }
    return 0;
}

static void store(leyden_options *options, const option_row *row, double value)
{
    void *member = (char *)options + row->offset;
    if (row->type == OPTION_INT)
        *(int *)member = (int)value;
    else if (row->type == OPTION_INT64)
        *(int64_t *)member = value < 0x1p63 ? (int64_t)value : INT64_MAX;
    else if (row->type == OPTION_DOUBLE)
        *(double *)member = value;
    else if (row->type == OPTION_BOOL)
        *(bool *)member = value != 0;
}

leyden_options options_or_defaults(const leyden_options *options)
{
    if (options)
        return *options;
    leyden_options defaults = {0};
    for (const option_row *row = option_table; row->name; row++)
        store(&defaults, row, row->initial);
    return defaults;
}

uint64_t options_fingerprint(const leyden_options *options)
{
    uint64_t fingerprint = 0;
    for (const option_row *row = option_table; row->name; row++) {
        const double value = row->may_differ ? 0 : load(options, row);
        fingerprint = extend_fingerprint(fingerprint, &value, sizeof value);
        if (row->given_offset && !row->may_differ)
            fingerprint = extend_fingerprint(fingerprint, (const char *)options + row->given_offset,
                                             sizeof(bool));
    }
    return fingerprint;
}

static const char *keyword_of(const option_row *row)
{
    return row->keyword ? row->keyword : row->name;
}

const char *leyden_option_text(int index, leyden_option_field field)
{
    const option_row *row = option_table;
    while (row->name && row - option_table != index)
        row++;
    const char *const texts[] = {
        row->name, keyword_of(row), row->placeholder, row->values, row->unit ? row->unit : "",
        row->help};
    return row->name && (size_t)field < sizeof texts / sizeof *texts ? texts[field] : NULL;
}

/* Returns NULL if there is no such option. */
static const option_row *row_named(const char *name)
{
    for (const option_row *row = option_table; name && row->name; row++)
        if (strcmp(name, row->name) == 0 || strcmp(name, keyword_of(row)) == 0)
            return row;
    return NULL;
}

static leyden_status refuse_name(const char *name)
{
    set_error_message("there is no option \"%.200s\": use %s", name, option_table->name);
    for (const option_row *row = option_table + 1; row->name; row++)
        set_error_message("%s, %s", leyden_error_message(), row->name);
    return LEYDEN_ERROR_ARGUMENT;
}

const char *leyden_option_word(const char *name, int value)
{
    const option_row *row = row_named(name);
    for (int i = 0; row && i < MAX_OPTION_WORDS && row->words[i].word; i++)
        if (row->words[i].value == value)
            return row->words[i].word;
    return NULL;
}

leyden_status leyden_options_get(const leyden_options *options, const char *name, double *value)
{
    REQUIRE(options);
    REQUIRE(name);
    REQUIRE(value);
    const option_row *row = row_named(name);
    if (!row)
        return refuse_name(name);
    if (row->type == OPTION_PATH)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "%s is a path, and has no number", name);
    *value = load(options, row);
    return LEYDEN_SUCCESS;
}

static bool is_in_range(const option_row *row, double value)
{
    return value >= row->least && value <= row->most && row->type != OPTION_PATH &&
           (row->type == OPTION_DOUBLE || value == floor(value));
}

leyden_status leyden_options_set_number(leyden_options *options, const char *name, double value)
{
    REQUIRE(options);
    REQUIRE(name);
    const option_row *row = row_named(name);
    if (!row)
        return refuse_name(name);
    if (value < 0 && row->initial < 0 && !is_in_range(row, value))
        value = row->initial;
    else if (!is_in_range(row, value))
        return FAIL(LEYDEN_ERROR_ARGUMENT, "%s takes %s, not %.12g", name, row->values, value);
    store(options, row, value);
    if (row->given_offset)
        *(bool *)((char *)options + row->given_offset) = true;
    return LEYDEN_SUCCESS;
}

/* Returns whether the text is one of the option's words or numbers. */
static bool read_value(const option_row *row, const char *text, double *value)
{
    for (int i = 0; i < MAX_OPTION_WORDS && row->words[i].word; i++)
        if (strcmp(text, row->words[i].word) == 0) {
            *value = row->words[i].value;
            return true;
        }
    char *end = NULL;
    *value = strtod(text, &end);
    return row->numbers != NO_NUMBERS && end != text && *end == '\0' && isfinite(*value) &&
           (row->numbers == FROM_ZERO ? *value >= 0 : *value > 0) && is_in_range(row, *value);
}

leyden_status leyden_options_set(leyden_options *options, const char *name, const char *text)
{
    REQUIRE(options);
    REQUIRE(name);
    REQUIRE(text);
    const option_row *row = row_named(name);
    if (!row)
        return refuse_name(name);
    if (row->type == OPTION_PATH) {
        if (strlen(text) >= PATH_SIZE)
            return FAIL(LEYDEN_ERROR_ARGUMENT, "the path for %s has %zu bytes, and may have %d",
                        name, strlen(text), PATH_SIZE - 1);
        memcpy((char *)options + row->offset, text, strlen(text) + 1);
        return LEYDEN_SUCCESS;
    }
    double value = 0;
    if (!read_value(row, text, &value))
        return FAIL(LEYDEN_ERROR_ARGUMENT, "%s takes %s, not \"%s\"", name, row->values, text);
    return leyden_options_set_number(options, name, value);
}
