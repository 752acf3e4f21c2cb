/* Writes the cells of a CSV file, and reads its records. */
#include "csv.h"

#include "job.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_RECORD_BYTES = 1 << 20 };

void csv_put_text(FILE *stream, const char *text)
{
    const char first = text[strspn(text, " \t\r\n")];
    const bool is_formula = first != '\0' && strchr("=+-@", first);
    const bool quoted = is_formula || text[0] == ' ' || strpbrk(text, ",;\"\t\r\n");
    fputs(quoted ? "\"" : "", stream);
    fputs(is_formula ? "'" : "", stream);
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', stream);
        fputc(*text, stream);
    }
    fputs(quoted ? "\"" : "", stream);
}

void csv_put_number(FILE *stream, double value, int digits)
{
    if (isfinite(value))
        fprintf(stream, "%.*g", digits, value);
}

static bool cannot_read(const csv_reader *reader)
{
    return FAILURE("cannot read %s: %s", reader->path, strerror(errno));
}

bool csv_open(const char *path, csv_reader *reader)
{
    *reader = (csv_reader){.path = path, .next_line = 1, .stream = fopen(path, "rb")};
    if (!reader->stream)
        return cannot_read(reader);
    reader->text = allocate_array(MAX_RECORD_BYTES, 1);
    return reader->text != NULL;
}

static int next_character(csv_reader *reader)
{
    const int character = getc(reader->stream);
    reader->next_line += character == '\n';
    return character;
}

static bool is_blank(int character)
{
    return character == ' ' || character == '\t' || character == '\r';
}

static bool append(csv_reader *reader, int character)
{
    if (reader->length == MAX_RECORD_BYTES)
        return FAILURE("%s:%ld: the record is longer than 1 MB", reader->path, reader->line);
    reader->text[reader->length++] = (char)character;
    return true;
}

/* Starts at *character, and leaves there the comma, line end or EOF that follows the cell. */
static bool read_cell(csv_reader *reader, int *character)
{
    const size_t start = reader->length;
    size_t end = start; /* without the blanks that trail */
    bool quoted = false;
    for (int before = 0;; before = *character, *character = next_character(reader)) {
        const int c = *character;
        if (c == '\0')
            return FAILURE("%s:%ld: this is not plain text", reader->path, reader->line);
        if (c == EOF && quoted)
            return FAILURE("%s:%ld: a quotation has no end", reader->path, reader->line);
        if (!quoted && (c == EOF || c == ',' || c == '\n'))
            break;
        if (c == '"')
            quoted = !quoted;
        const bool is_mark = c == '"' && !(quoted && before == '"');
        if (is_mark || (!quoted && is_blank(c) && reader->length == start))
            continue;
        if (!append(reader, c))
            return false;
        if (quoted || !is_blank(c))
            end = reader->length;
    }
    reader->length = end;
    reader->num_cells++;
    return append(reader, '\0');
}

/* The first character of the next line that holds a record. */
static int find_record(csv_reader *reader)
{
    static const unsigned char byte_order_mark[] = {0xEF, 0xBB, 0xBF};
    int character = next_character(reader);
    for (int i = 0; reader->line == 0 && i < 3 && character == byte_order_mark[i]; i++)
        character = next_character(reader);
    for (bool in_comment = false; character != EOF; character = next_character(reader)) {
        in_comment = character == '#' || (in_comment && character != '\n');
        if (!in_comment && character != '\n' && !is_blank(character))
            break;
    }
    return character;
}

bool csv_next(csv_reader *reader)
{
    int character = find_record(reader);
    reader->line = reader->next_line;
    reader->num_cells = 0;
    reader->length = 0;
    for (bool more = character != EOF; more;) {
        if (!read_cell(reader, &character))
            return false;
        more = character == ',';
        if (more)
            character = next_character(reader);
    }
    return !ferror(reader->stream) || cannot_read(reader);
}

const char *csv_cell(const csv_reader *reader, int index)
{
    const char *cell = reader->text;
    for (int i = 0; i < index; i++)
        cell += strlen(cell) + 1;
    return cell;
}

void csv_close(csv_reader *reader)
{
    free(reader->text);
    if (reader->stream)
        fclose(reader->stream);
}
