/* Refuses what cannot fit in this machine. */
#include "model/machine_memory.h"

#include "status.h"

#include <sys/sysinfo.h>

leyden_status check_machine_memory(double bytes, double count, const char *things)
{
    struct sysinfo machine;
    if (bytes < 1e8 || sysinfo(&machine) != 0)
        return LEYDEN_SUCCESS;
    const double total = ((double)machine.totalram + (double)machine.totalswap) * machine.mem_unit;
    if (bytes > total)
        return FAIL(LEYDEN_ERROR_MEMORY,
                    "%.0f %s need %.1f GB of memory, and this machine has %.1f GB", count, things,
                    bytes / 1e9, total / 1e9);
    return LEYDEN_SUCCESS;
}
