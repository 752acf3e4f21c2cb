/* Writes the cells of a CSV file, and reads its records. */
#include "cli/output/csv.h"

#include "cli/job.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_RECORD_BYTES = 1 << 20, MAX_NUMBER_SIZE = 400 };

static bool starts_as_formula(const char *text)
{
    const char first = text[strspn(text, " \t\r\n")];
    return first != '\0' && strchr("=+-@", first);
}

void csv_add_text(FILE *stream, const char *text)
{
    const bool is_formula = starts_as_formula(text);
    const bool quoted = is_formula || text[0] == ' ' || strpbrk(text, ",;\"\t\r\n");
    fputs(quoted ? ",\"" : ",", stream);
    fputs(is_formula ? "'" : "", stream);
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', stream);
        fputc(*text, stream);
    }
    fputs(quoted ? "\"" : "", stream);
}

void csv_add_number(FILE *stream, double value, int digits)
{
    fputc(',', stream);
    if (isfinite(value))
        fprintf(stream, "%.*g", digits, value);
}

void csv_add_estimate(FILE *stream, estimate result, int digits)
{
    csv_add_number(stream, result.value, digits);
    csv_add_number(stream, result.error, digits);
}

static bool cannot_read(const csv_reader *reader)
{
    return FAILURE("cannot read %s: %s", reader->path, strerror(errno));
}

bool csv_open(const char *path, csv_reader *reader)
{
    *reader =
        (csv_reader){.path = path, .next_line = 1, .separator = ',', .stream = fopen(path, "rb")};
    /* Spreadsheets start a file with a byte-order mark. */
    if (!reader->stream ||
        (fscanf(reader->stream, "\xEF\xBB\xBF") == EOF && ferror(reader->stream)))
        return cannot_read(reader);
    reader->record = allocate_array(MAX_RECORD_BYTES, 1);
    reader->text = allocate_array(MAX_RECORD_BYTES, 1);
    return reader->record && reader->text;
}

/* Gives each line ending as one line feed. */
static int next_character(csv_reader *reader)
{
    int character = getc(reader->stream);
    if (reader->follows_return && character == '\n')
        character = getc(reader->stream);
    reader->follows_return = character == '\r';
    character = reader->follows_return ? '\n' : character;
    reader->next_line += character == '\n';
    return character;
}

static bool is_blank(int character)
{
    return character == ' ' || character == '\t';
}

/* Up to the end of a line that is outside quotation marks, or of one that is a comment. */
static bool read_record(csv_reader *reader, bool *is_last)
{
    size_t length = 0;
    bool quoted = false, is_begun = false, is_comment = false;
    reader->line = reader->next_line;
    int c = next_character(reader);
    for (; c != EOF && (quoted || c != '\n'); c = next_character(reader)) {
        if (c == '\0')
            return FAILURE("%s:%ld: this is not plain text", reader->path, reader->line);
        is_comment |= !is_begun && c == '#';
        if (is_comment)
            continue;
        if (length + 1 == MAX_RECORD_BYTES)
            return FAILURE("%s:%ld: the record is longer than 1 MB", reader->path, reader->line);
        reader->record[length++] = (char)c;
        quoted ^= c == '"';
        is_begun |= !is_blank(c);
    }
    reader->record[length] = '\0';
    *is_last = c == EOF;
    if (ferror(reader->stream))
        return cannot_read(reader);
    return !quoted || FAILURE("%s:%ld: a quotation has no end", reader->path, reader->line);
}

/* Copies a cell without its quotes and blanks, and moves both pointers to its end. */
static void copy_cell(const char **source, char separator, char **target)
{
    char *const start = *target, *next = start;
    bool quoted = false;
    for (char before = 0; **source && (quoted || **source != separator); before = *(*source)++) {
        const char c = **source;
        quoted ^= c == '"';
        const bool is_mark = c == '"' && !(quoted && before == '"');
        if (is_mark || (!quoted && is_blank(c) && next == start))
            continue;
        *next++ = c;
        if (quoted || !is_blank(c))
            *target = next;
    }
    **target = '\0';
}

static void split(csv_reader *reader, char separator)
{
    const char *source = reader->record;
    char *target = reader->text;
    reader->separator = separator;
    reader->num_cells = 0;
    do {
        copy_cell(&source, separator, &target);
        target++;
        reader->num_cells++;
    } while (*source++);
}

bool csv_next(csv_reader *reader)
{
    reader->num_cells = 0;
    for (bool is_last = false; !is_last;) {
        if (!read_record(reader, &is_last))
            return false;
        if (reader->record[strspn(reader->record, " \t,;\"")] != '\0') {
            split(reader, reader->separator);
            break;
        }
    }
    return true;
}

bool csv_find_heading(csv_reader *reader, bool (*is_heading)(const csv_reader *reader))
{
    while (csv_next(reader)) {
        if (reader->num_cells == 0)
            return true;
        for (const char *separator = ",;\t"; *separator; separator++) {
            split(reader, *separator);
            if (is_heading(reader))
                return true;
        }
    }
    return false;
}

const char *csv_cell(const csv_reader *reader, int index)
{
    const char *cell = reader->text;
    for (int i = 0; i < index; i++)
        cell += strlen(cell) + 1;
    return cell;
}

int csv_find_column(const csv_reader *csv, const char *heading, int start)
{
    int in_other_case = -1;
    const char *cell = csv_cell(csv, 0);
    for (int i = 0; i < csv->num_cells; i++, cell += strlen(cell) + 1) {
        if (i >= start && strcmp(cell, heading) == 0)
            return i;
        if (i >= start && in_other_case < 0 && strcasecmp(cell, heading) == 0)
            in_other_case = i;
    }
    return in_other_case;
}

const char *csv_text(const csv_reader *reader, int index)
{
    const char *cell = csv_cell(reader, index);
    return cell + (cell[0] == '\'' && starts_as_formula(cell + 1));
}

bool csv_read_number(const csv_reader *csv, int column, bool is_whole, double *number)
{
    const char *cell = csv_cell(csv, column);
    char text[MAX_NUMBER_SIZE], *end = NULL;
    const bool fits = snprintf(text, sizeof text, "%s", cell) < MAX_NUMBER_SIZE;
    char *comma = strchr(text, ',');
    if (comma && csv->separator != ',' && !is_whole)
        *comma = '.';
    *number = strtod(text, &end);
    return (fits && end != text && *end == '\0' && isfinite(*number)) ||
           FAILURE("%s:%ld: column %d holds \"%.40s\", not a number", csv->path, csv->line,
                   column + 1, cell);
}

void csv_close(csv_reader *reader)
{
    free(reader->text);
    free(reader->record);
    if (reader->stream)
        fclose(reader->stream);
}
