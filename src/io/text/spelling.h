/* Compares words as people type them. */
#ifndef LEYDEN_IO_TEXT_SPELLING_H
#define LEYDEN_IO_TEXT_SPELLING_H

#include <stdbool.h>

/* Ignores the case of ASCII letters, in every locale, and takes - and _ for the same. */
bool same_keyword(const char *left, const char *right);

/* The word's index in a list that ends with NULL, by same_keyword(); -1 if it is not there. */
int find_word(const char *word, const char *const *list);

/* The entry that the word is most likely a slip for; NULL if none is near. */
const char *nearest_word(const char *word, const char *const *list);

/* Whether a path ends with the extension, in either case and with or without a further ".gz". */
bool has_extension(const char *path, const char *extension);

#endif
