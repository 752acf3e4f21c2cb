/* The text of a YAML file, and a form of it that libyaml accepts when people have been lax. */
#include "io/text/yaml_text.h"

#include "io/text/input_file.h"
#include "status.h"

#include <stdlib.h>
#include <string.h>

enum { CHUNK_SIZE = 1 << 16, MAX_MEGABYTES = 16 };

static leyden_status read_chunks(const char *path, input_file *file, yaml_text *text)
{
    for (size_t count = CHUNK_SIZE; count == CHUNK_SIZE;) {
        char *bytes = realloc(text->bytes, text->size + CHUNK_SIZE + 1);
        if (!bytes)
            return OUT_OF_MEMORY;
        text->bytes = bytes;
        TRY(input_file_read(file, bytes + text->size, CHUNK_SIZE, &count));
        text->size += count;
        bytes[text->size] = '\0';
        if (text->size > (size_t)MAX_MEGABYTES << 20)
            return FAIL(LEYDEN_ERROR_FILE, "%s: a run file holds at most %d MB", path,
                        MAX_MEGABYTES);
    }
    return LEYDEN_SUCCESS;
}

static bool is_utf16(const yaml_text *text)
{
    return strncmp(text->bytes, "\xff\xfe", 2) == 0 || strncmp(text->bytes, "\xfe\xff", 2) == 0;
}

/* Text that is copied from a web page or a paper has them, and they cannot be seen. */
static void replace_no_break_spaces(yaml_text *text)
{
    size_t size = 0;
    for (size_t i = 0; i < text->size; i++) {
        if (strncmp(text->bytes + i, "\xc2\xa0", 2) == 0)
            text->bytes[++i] = ' ';
        text->bytes[size++] = text->bytes[i];
    }
    text->size = size;
    text->bytes[size] = '\0';
}

leyden_status yaml_text_read(const char *path, yaml_text *text)
{
    *text = (yaml_text){0};
    input_file *file = NULL;
    TRY(input_file_open(path, &file));
    const leyden_status status = read_chunks(path, file, text);
    input_file_close(file);
    if (status == LEYDEN_SUCCESS && !is_utf16(text))
        replace_no_break_spaces(text);
    return status;
}

static bool is_blank(char character)
{
    return character == ' ' || character == '\t';
}

static bool ends_line(char character)
{
    return character == '\n' || character == '\r';
}

/* Indentation includes the dashes of list items. */
static const char *clean_indentation(const char *next, int tab_width, int line, yaml_text *clean)
{
    const size_t start = clean->size;
    for (; is_blank(*next) || (*next == '-' && is_blank(next[1])); next++) {
        if (*next != '\t') {
            clean->bytes[clean->size++] = *next;
            continue;
        }
        if (clean->first_tab_line == 0)
            clean->first_tab_line = line;
        do
            clean->bytes[clean->size++] = ' ';
        while ((clean->size - start) % tab_width != 0);
    }
    return next;
}

/* After a quote, only libyaml can tell whether # starts a comment. */
static const char *clean_content(const char *next, const char *end, yaml_text *clean)
{
    bool may_be_quoted = false, in_comment = false;
    for (char previous = ' '; next < end && !ends_line(*next); previous = *next++) {
        may_be_quoted |= *next == '"' || *next == '\'';
        in_comment |= *next == '#' && is_blank(previous) && !may_be_quoted;
        if (!in_comment)
            clean->bytes[clean->size++] = *next;
    }
    return next;
}

leyden_status yaml_text_clean(const yaml_text *text, int tab_width, yaml_text *clean)
{
    size_t room = text->size + 1;
    for (size_t i = 0; i < text->size; i++)
        room += text->bytes[i] == '\t' ? tab_width : 0;
    *clean = (yaml_text){.bytes = calloc(room, 1)};
    if (!clean->bytes)
        return OUT_OF_MEMORY;

    const char *next = text->bytes, *end = next + text->size;
    if (is_utf16(text)) {
        /* libyaml reads UTF-16 itself. */
        memcpy(clean->bytes, next, text->size);
        clean->size = text->size;
        return LEYDEN_SUCCESS;
    }
    if (strncmp(next, "\xef\xbb\xbf", 3) == 0)
        next += 3;
    for (int line = 1; next < end; line++) {
        next = clean_content(clean_indentation(next, tab_width, line, clean), end, clean);
        if (next < end) {
            next += next[0] == '\r' && next[1] == '\n' ? 2 : 1;
            clean->bytes[clean->size++] = '\n';
        }
    }
    return LEYDEN_SUCCESS;
}
