// The CUDA backend's operations that do not depend on the precision; backend.h describes them.
#ifndef LEYDEN_CUDA_OPERATIONS_CUH
#define LEYDEN_CUDA_OPERATIONS_CUH

#include "cuda/state.cuh"

#include <type_traits>

namespace gpu
{

// devices.cu
cudaError_t select_device(int device);
void activate(void *opaque);
void deactivate();
int count_devices(char reason[DESCRIPTION_SIZE]);
void identify_device(int device, char identity[DESCRIPTION_SIZE]);
bool has_code_for(int device, char reason[DESCRIPTION_SIZE]);

#define DECLARE_OPERATION(table, name) std::remove_pointer_t<decltype(table::name)> name

DECLARE_OPERATION(backend_table, follow_stream);
DECLARE_OPERATION(backend_table, use_lane);
DECLARE_OPERATION(backend_table, order_lanes);
DECLARE_OPERATION(backend_table, stream);
DECLARE_OPERATION(backend_table, replay);
DECLARE_OPERATION(backend_table, finish_recording);
DECLARE_OPERATION(backend_table, forget_recordings);
DECLARE_OPERATION(backend_table, name_work);
DECLARE_OPERATION(backend_table, mark_stage);
DECLARE_OPERATION(backend_table, collect_stages);
DECLARE_OPERATION(backend_table, pack_positions);
DECLARE_OPERATION(backend_table, route_forces);
DECLARE_OPERATION(backend_table, drop_foreign_forces);
DECLARE_OPERATION(backend_table, check_headroom);
DECLARE_OPERATION(backend_table, deliver);
DECLARE_OPERATION(backend_table, atom_terms);
DECLARE_OPERATION(backend_table, sum_moments);
DECLARE_OPERATION(backend_table, sum_gyration);
DECLARE_OPERATION(backend_table, finish_gyration);
DECLARE_OPERATION(backend_table, gyration_function);
DECLARE_OPERATION(backend_table, gyration_forces);
DECLARE_OPERATION(backend_table, write_law);
DECLARE_OPERATION(backend_table, compile_law);
DECLARE_OPERATION(backend_table, load_law);
DECLARE_OPERATION(backend_table, factor);
DECLARE_OPERATION(backend_table, invert);
DECLARE_OPERATION(backend_table, inversion_scratch);
DECLARE_OPERATION(backend_table, read_diagonal);
DECLARE_OPERATION(backend_table, pack_inverse);
DECLARE_OPERATION(backend_table, assemble);
DECLARE_OPERATION(backend_table, apply_inverse);
DECLARE_OPERATION(backend_table, substitute);
DECLARE_OPERATION(backend_table, round_solution);
DECLARE_OPERATION(backend_table, sum_constraints);
DECLARE_OPERATION(backend_table, sum_rows);
DECLARE_OPERATION(backend_table, restrict_nodes);
DECLARE_OPERATION(backend_table, add_back);

bool open_lanes(state &s);
void close_lanes(state &s);

// Queues a kernel of s.law with a warp a block.
void launch_compiled(state &s, void *function, unsigned blocks, void **arguments);
void unload_law(state &s);

// A stable sort of s.sort's ids by their keys.
void prepare_key_sort(state &s, int count);
void sort_by_key(state &s, int count);

const precision_table *table_mixed();
const precision_table *table_double();

} // namespace gpu

#endif
