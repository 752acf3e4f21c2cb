/* The lines of a text file, and the words of a line. */
#include "io/text/text_lines.h"

#include "status.h"

#include <stdlib.h>
#include <string.h>

enum { CHUNK_SIZE = 1 << 16, MAX_LINE_SIZE = 1 << 24 };

struct text_lines {
    input_file *file;
    char *buffer; /* bytes from start to end are yet to be given; one more has room */
    size_t capacity, start, end;
    char *line;
    long long number;
    bool after_return, repeats, has_all_bytes, ran_out;
};

leyden_status text_lines_attach(input_file *file, text_lines **lines)
{
    *lines = calloc(1, sizeof **lines);
    if (!*lines)
        return FAIL(LEYDEN_ERROR_MEMORY, "%s: no memory to read it", input_file_path(file));
    (*lines)->file = file;
    return LEYDEN_SUCCESS;
}

void text_lines_close(text_lines *lines)
{
    if (!lines)
        return;
    free(lines->buffer);
    free(lines);
}

static leyden_status refuse_next_line(text_lines *lines, const char *cause)
{
    lines->number++;
    return FAIL_AT_LINE(lines, LEYDEN_ERROR_FILE, "%s", cause);
}

/* Moves the unfinished line to the front, and reads on behind it. */
static leyden_status read_chunk(text_lines *lines)
{
    const size_t kept = lines->end - lines->start;
    if (kept > MAX_LINE_SIZE)
        return refuse_next_line(lines, "the line is longer than 16 MiB");
    if (kept + CHUNK_SIZE >= lines->capacity) {
        const size_t capacity = 2 * (kept + CHUNK_SIZE);
        char *buffer = realloc(lines->buffer, capacity);
        if (!buffer)
            return FAIL(LEYDEN_ERROR_MEMORY, "%s: no memory to read it", text_lines_path(lines));
        lines->buffer = buffer;
        lines->capacity = capacity;
    }
    memmove(lines->buffer, lines->buffer + lines->start, kept);
    size_t count;
    const leyden_status status =
        input_file_read(lines->file, lines->buffer + kept, CHUNK_SIZE, &count);
    lines->start = 0;
    lines->end = kept + count;
    lines->buffer[lines->end] = '\0';
    lines->has_all_bytes = count < CHUNK_SIZE;
    return input_file_is_cut_off(lines->file) ? LEYDEN_SUCCESS : status;
}

/* Gives the distance from `start` to the line's ending, or to the end of the file. */
static leyden_status measure_line(text_lines *lines, size_t *length)
{
    *length = 0;
    for (;;) {
        if (lines->start < lines->end) {
            if (lines->after_return && lines->buffer[lines->start] == '\n')
                lines->start++;
            lines->after_return = false;
            *length += strcspn(lines->buffer + lines->start + *length, "\r\n");
        }
        if (lines->start + *length < lines->end || lines->has_all_bytes)
            return LEYDEN_SUCCESS;
        TRY(read_chunk(lines));
    }
}

leyden_status text_lines_next(text_lines *lines, char **line)
{
    *line = lines->repeats ? lines->line : NULL;
    if (lines->repeats) {
        lines->repeats = false;
        return LEYDEN_SUCCESS;
    }
    lines->line = NULL;
    size_t length;
    TRY(measure_line(lines, &length));
    char *text = lines->buffer + lines->start;
    lines->ran_out = lines->start + length == lines->end;
    if (lines->ran_out && input_file_is_cut_off(lines->file))
        return refuse_next_line(lines, "the file is truncated: its gzip stream ends early");
    if (lines->ran_out && length == 0)
        return LEYDEN_SUCCESS;
    if (!lines->ran_out && text[length] == '\0')
        return refuse_next_line(lines, "the line holds a zero byte: the file is damaged, or is "
                                       "not text in ASCII or UTF-8");

    lines->after_return = text[length] == '\r';
    text[length] = '\0';
    lines->start += length + !lines->ran_out;
    lines->number++;
    /* Files that were joined have a mark wherever one of them began. */
    *line = lines->line = strncmp(text, "\xef\xbb\xbf", 3) == 0 ? text + 3 : text;
    return LEYDEN_SUCCESS;
}

static bool is_blank(char character)
{
    return character == ' ' || character == '\t' || character == '\f' || character == '\v';
}

static char *skip_blanks(char *text)
{
    while (is_blank(*text))
        text++;
    return text;
}

leyden_status text_lines_next_filled(text_lines *lines, char **line)
{
    do
        TRY(text_lines_next(lines, line));
    while (*line && *skip_blanks(*line) == '\0');
    return LEYDEN_SUCCESS;
}

void text_lines_repeat(text_lines *lines)
{
    lines->repeats = true;
}

long long text_lines_number(const text_lines *lines)
{
    return lines->number;
}

const char *text_lines_path(const text_lines *lines)
{
    return input_file_path(lines->file);
}

input_file *text_lines_file(const text_lines *lines)
{
    return lines->file;
}

bool text_lines_ran_out(const text_lines *lines)
{
    return lines->ran_out;
}

leyden_status text_lines_locate(const text_lines *lines, leyden_status status)
{
    return FAIL(status, "%s:%lld: %s", text_lines_path(lines), lines->number,
                leyden_error_message());
}

char *next_word(char **cursor)
{
    char *word = skip_blanks(*cursor), *end = word;
    while (*end != '\0' && !is_blank(*end))
        end++;
    *cursor = *end == '\0' ? end : end + 1;
    *end = '\0';
    return end == word ? NULL : word;
}

int split_words(char *line, char **words, int capacity)
{
    int count = 0;
    for (char *word = next_word(&line); word; word = next_word(&line), count++)
        if (count < capacity)
            words[count] = word;
    return count;
}

static int lower_case(char character)
{
    return character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character;
}

bool is_same_word(const char *left, const char *right)
{
    for (; lower_case(*left) == lower_case(*right); left++, right++)
        if (*left == '\0')
            return true;
    return false;
}
