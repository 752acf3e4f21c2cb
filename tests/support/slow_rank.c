/* Makes slices move when a test wants them to. */
#include "slow_rank.h"

#include "api/context.h"
#include "engine/context.h"

void pretend_to_be_slow(const team *crew, int slow_rank)
{
    worker_context *worker = crew->context->worker;
    const double time = (worker->sharing.share.end - worker->sharing.share.begin) *
                        (crew->rank == slow_rank ? 10 : 1);
    worker->sharing.loads[crew->rank] = (rank_load){.electrolyte_rows = time};
    worker->sharing.countdown = 0;
}
