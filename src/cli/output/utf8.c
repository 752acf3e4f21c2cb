/* Tells valid UTF-8 from other bytes. */
#include "cli/output/utf8.h"

#include <stdbool.h>
#include <stdint.h>

int utf8_sequence_length(const unsigned char *text)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    if (text[0] < 0x80)
        return 1;
    if (text[0] < 0xC0 || text[0] >= 0xF8)
        return 0;
    const int length = 2 + (text[0] >= 0xE0) + (text[0] >= 0xF0);
    uint32_t code = text[0] & (0x7FU >> length);
    for (int i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3FU);
    }
    const bool surrogate = code >= 0xD800 && code < 0xE000;
    return code >= smallest[length] && code <= 0x10FFFF && !surrogate ? length : 0;
}
