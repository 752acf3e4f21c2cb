/* Decimal numbers in text, read the same in every locale. Blanks may surround a number. */
#ifndef LEYDEN_IO_TEXT_DECIMAL_H
#define LEYDEN_IO_TEXT_DECIMAL_H

#include <stdbool.h>
#include <stdint.h>

/* Rounds correctly. False unless the whole text is one finite number. */
bool parse_real(const char *text, double *value);

/* False unless the whole text is one integer of magnitude at most INT_MAX. */
bool parse_integer(const char *text, int *value);

/* The same for 64 bits. */
bool parse_long_integer(const char *text, int64_t *value);

#endif
