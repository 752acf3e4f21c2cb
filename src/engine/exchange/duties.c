/* Weighs the time that sharing a duty saves against that of its messages. The figures are rough,
 * which is enough: where the two are close, the choice matters little. */
#include "engine/exchange/duties.h"

#include "physics/grid_parts.h"

#include <math.h>

/* Seconds for one step of a collective between nodes, as in the projections for InfiniBand. */
#define NETWORK_LATENCY 10e-6

/* A pass of PME and the atoms' way to its rank move about this many bytes an atom, counted at the
 * memory's full speed. Between nodes the atoms' way takes longer than the pass. */
#define GRID_BYTES_AN_ATOM 2400.0
#define GRID_BYTES_AN_ATOM_BETWEEN_NODES 5000.0
/* In each pass. A second pass for electrodes has few atoms to spread, and saves little. */
#define STEPS_OF_TRANSPOSING 2
/* Three exchanges among neighbours, less the one that they replace. */
#define STEPS_OF_SHARED_SOLVE 2
/* Along the path's second axis, in nm. In a narrower cell a pencil and the layers around it cover
 * nearly all rows. */
#define LEAST_WIDTH_FOR_PENCILS 8.0

static bool spans_nodes(const work_queue *queue)
{
    return queue->group->node_size < queue->group->size;
}

/* Whether `parts` ranks that divide some memory traffic save more than some steps take. */
static bool sharing_pays(const work_queue *queue, double bytes, int parts, double steps)
{
    const double latency = spans_nodes(queue) ? NETWORK_LATENCY : queue->traits.link_latency;
    return bytes * (1 - 1.0 / parts) / queue->traits.memory_bandwidth > steps * latency;
}

/* Ranks beyond those that the atoms keep busy would only add messages. But if most ranks have
 * planes, all do, since only then does each one's part of the grid lie where its slice is. */
index_range choose_grid_ranks(const work_queue *queue, int size, int num_atoms, int passes)
{
    const leyden_options *options = queue->options;
    const index_range lone = {options->reciprocal_rank, options->reciprocal_rank + 1};
    if (options->sharing & LEYDEN_SHARE_GRID)
        return (index_range){0, size};
    if (!(options->sharing & LEYDEN_SHARE_AUTO) || options->has_reciprocal_rank)
        return lone;
    const int parts = (int)fmax(fmin(size, (double)num_atoms / queue->traits.least_atoms), 1);
    const double bytes =
        num_atoms * (spans_nodes(queue) ? GRID_BYTES_AN_ATOM_BETWEEN_NODES : GRID_BYTES_AN_ATOM);
    return sharing_pays(queue, bytes, parts, passes * STEPS_OF_TRANSPOSING)
               ? (index_range){0, 2 * parts > size ? size : parts}
               : lone;
}

/* While slices are about as thick as a layer, whole planes lie close enough to them. */
int choose_grid_layers(const work_queue *queue, const column_path *path)
{
    const int parts = length_of(queue->team.grid_ranks), layers = path->counts[0];
    return shares_grid(&queue->team) && path->lengths[1] >= LEAST_WIDTH_FOR_PENCILS &&
                   parts >= queue->traits.ranks_for_pencils * layers
               ? layers
               : 0;
}

/* Half a matrix of floats, or about what compression leaves of it for flat electrodes. */
double usual_inverse_bytes(double rows)
{
    return rows * fmin(rows / 2 * sizeof(float), 2500 + 0.075 * rows);
}

bool choose_shared_solve(const work_queue *queue, int size, int num_electrode_atoms)
{
    const int sharing = queue->options->sharing;
    const double bytes = usual_inverse_bytes(num_electrode_atoms);
    return size > 1 && (sharing & LEYDEN_SHARE_SOLVE ||
                        (sharing & LEYDEN_SHARE_AUTO &&
                         sharing_pays(queue, bytes, size, STEPS_OF_SHARED_SOLVE)));
}
