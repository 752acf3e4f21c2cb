/* The text of a YAML file, and a form of it that libyaml accepts when people have been lax. */
#ifndef LEYDEN_IO_TEXT_YAML_TEXT_H
#define LEYDEN_IO_TEXT_YAML_TEXT_H

#include "leyden.h"

#include <stdbool.h>

/* `bytes` ends with a zero that `size` leaves out. Free it after a failure too. */
typedef struct yaml_text {
    char *bytes;
    size_t size;
    int first_tab_line; /* where a tab first indents; 0 if none does */
} yaml_text;

/* No-break spaces come as spaces. */
leyden_status yaml_text_read(const char *path, yaml_text *text);

/* Expands the tabs that indent, and drops a byte-order mark and comments, which may be in any
 * encoding. Lines keep their numbers. */
leyden_status yaml_text_clean(const yaml_text *text, int tab_width, yaml_text *clean);

#endif
