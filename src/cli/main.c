/* The leyden program. */
#include "leyden.h"

#include <stdio.h>

int main(void)
{
    printf("leyden %s\n", leyden_version());
    return 0;
}
