/* leyden makes its GPU current whenever it needs it. The caller gets its own back. */
#include "engine/queue/callers_device.h"

#include "mpi/binding.h"

static _Thread_local int calls_under_way;

int enter_library(void)
{
    return calls_under_way++;
}

void leave_library(const int *depth)
{
    calls_under_way = *depth;
    if (calls_under_way == 0 && optional_cuda_backend())
        optional_cuda_backend()->deactivate();
}
