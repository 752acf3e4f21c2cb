/* The target for the JSON that `leyden scaling` reads. */
#include "cli/scaling/sweep.h"
#include "targets.h"

bool fuzz_bench_result(const uint8_t *data, size_t size)
{
    scaling_sweep sweep = {0};
    const bool is_sweep =
        add_bench_result("result.json", (const char *)data, size, &sweep) && complete_sweep(&sweep);
    sweep_free(&sweep);
    return is_sweep;
}
