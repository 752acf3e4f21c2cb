/* The lines of a text file, gzipped or not, with their numbers, and the words of a line.
 * A byte-order mark is passed over, and a line may end in LF, CRLF or CR.
 * decimal.h reads the numbers. */
#ifndef LEYDEN_IO_TEXT_TEXT_LINES_H
#define LEYDEN_IO_TEXT_TEXT_LINES_H

#include "io/text/decimal.h"
#include "io/text/input_file.h"

typedef struct text_lines text_lines;

/* Reads from a file that the caller closes, after the lines. */
leyden_status text_lines_attach(input_file *file, text_lines **lines);

void text_lines_close(text_lines *lines);

/* Gives the next line without its ending, or NULL at the end of the file. The caller may write to
 * it, and it lives until the next call. A failure's message has the path already. A gzip stream
 * that is cut off gives its whole lines, and then fails. */
leyden_status text_lines_next(text_lines *lines, char **line);

/* The same, passing over lines that hold only blanks. */
leyden_status text_lines_next_filled(text_lines *lines, char **line);

/* Has the next call give the latest line again, as the caller left it. */
void text_lines_repeat(text_lines *lines);

/* Of the latest line, from 1. */
long long text_lines_number(const text_lines *lines);

const char *text_lines_path(const text_lines *lines);
input_file *text_lines_file(const text_lines *lines);

/* Whether reading has met the end of the bytes: there was no line, or the latest has no ending. */
bool text_lines_ran_out(const text_lines *lines);

/* Puts "path:line: " before the message, and yields the status. */
leyden_status text_lines_locate(const text_lines *lines, leyden_status status);

/* return FAIL_AT_LINE(lines, LEYDEN_ERROR_FILE, "...", ...); needs status.h. */
#define FAIL_AT_LINE(lines, status, ...)                                                           \
    (set_error_message(__VA_ARGS__), (void)text_lines_locate(lines, status), (status))

/* Ends the next word in place and moves the cursor past it. NULL if only blanks are left. */
char *next_word(char **cursor);

/* Gives the number of words, and stores as many of them as there is room for. */
int split_words(char *line, char **words, int capacity);

/* Compares without regard to the case of ASCII letters, in every locale. */
bool is_same_word(const char *left, const char *right);

#endif
