/* What the assertions on error messages need besides macros. */
#include "assertions.h"

#include <ctype.h>
#include <stdlib.h>

bool message_has_number(int number)
{
    const char *text = leyden_error_message();
    while (*text != '\0') {
        if (!isdigit((unsigned char)*text)) {
            text++;
            continue;
        }
        char *end = NULL;
        if (strtod(text, &end) == abs(number))
            return true;
        text = end;
    }
    return false;
}
