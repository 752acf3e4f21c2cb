/* Streams an XML file through a tree of rules, which say what each element may hold. */
#ifndef LEYDEN_IO_TEXT_XML_H
#define LEYDEN_IO_TEXT_XML_H

#include "leyden.h"

#include <stdbool.h>

typedef struct xml_reader xml_reader;

/* A handler fails with a plain message; the reader puts the path and line before it. It also turns
 * the statuses of a refused setter, ARGUMENT and GEOMETRY, into LEYDEN_ERROR_FILE. */
typedef leyden_status (*xml_handler)(xml_reader *xml, void *data);

typedef enum xml_occurrence { XML_ANY_NUMBER, XML_EXACTLY_ONE, XML_AT_MOST_ONE } xml_occurrence;

/* Rules come in arrays of at most 32 that end with {0}. An element that none matches is refused. */
typedef struct xml_rule {
    const char *name; /* "*" matches any */
    xml_occurrence occurrence;
    xml_handler start, end;          /* either may be NULL */
    const struct xml_rule *children; /* NULL allows none */
} xml_rule;

/* As children: passes over all that an element holds. */
extern const xml_rule xml_skip_children[];

/* `text` is as for input_file_open_text. */
leyden_status xml_read(const char *path, const char *text, const xml_rule *root, void *data);

const char *xml_path(const xml_reader *xml);
long long xml_line(const xml_reader *xml);

/* Has the present handler's failure name an earlier line. */
void xml_blame_line(xml_reader *xml, long long line);

/* As input_file_count_entries. */
void xml_count_entries(xml_reader *xml, int count);

/* The rest is for start handlers only. */

const char *xml_element_name(const xml_reader *xml);

/* Replaces the rules for the present element's children. */
void xml_expect_children(xml_reader *xml, const xml_rule *children);

/* NULL if the element has no such attribute. */
const char *xml_attribute(const xml_reader *xml, const char *name);

/* These fail if the attribute is missing. A real is finite, and a flag is 0 or 1. */
leyden_status xml_text(const xml_reader *xml, const char *name, const char **text);
leyden_status xml_real(const xml_reader *xml, const char *name, double *value);
leyden_status xml_integer(const xml_reader *xml, const char *name, int *value);
leyden_status xml_flag(const xml_reader *xml, const char *name, bool *value);

#endif
