/* Tells valid UTF-8 from other bytes. */
#ifndef LEYDEN_CLI_OUTPUT_UTF8_H
#define LEYDEN_CLI_OUTPUT_UTF8_H

/* The length of the UTF-8 sequence that starts here, or 0 if it is not a valid one. */
int utf8_sequence_length(const unsigned char *text);

#endif
