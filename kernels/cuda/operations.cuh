// The CUDA backend's operations that do not depend on the precision; backend.h describes them.
#ifndef LEYDEN_CUDA_OPERATIONS_CUH
#define LEYDEN_CUDA_OPERATIONS_CUH

#include "cuda/state.cuh"

#include <type_traits>

namespace gpu
{

// devices.cu
// Decides in which CUDA context a new state works, and makes that current.
bool choose_context(state &s, context_use use);
// Null stands for the primary context of the state's device.
bool enter_context(state &s, CUcontext context);
int current_device();
void activate(void *opaque);
void deactivate();
int count_devices(char reason[DESCRIPTION_SIZE]);
void identify_device(int device, char identity[DESCRIPTION_SIZE]);
bool has_code_for(int device, char reason[DESCRIPTION_SIZE]);

#define DECLARE_OPERATION(table, name) std::remove_pointer_t<decltype(table::name)> name

DECLARE_OPERATION(backend_table, follow_stream);
DECLARE_OPERATION(backend_table, lead_stream);
DECLARE_OPERATION(backend_table, peek);
DECLARE_OPERATION(backend_table, use_stream);
DECLARE_OPERATION(backend_table, order_streams);
DECLARE_OPERATION(backend_table, stream_handle);
DECLARE_OPERATION(backend_table, idle);
DECLARE_OPERATION(backend_table, replay);
DECLARE_OPERATION(backend_table, finish_recording);
DECLARE_OPERATION(backend_table, forget_recordings);
DECLARE_OPERATION(backend_table, name_work);
DECLARE_OPERATION(backend_table, mark_stage);
DECLARE_OPERATION(backend_table, collect_stages);
DECLARE_OPERATION(exchange_operations, pack_positions);
DECLARE_OPERATION(exchange_operations, copy_words);
DECLARE_OPERATION(exchange_operations, route_forces);
DECLARE_OPERATION(exchange_operations, drop_foreign_atoms);
DECLARE_OPERATION(exchange_operations, check_headroom);
DECLARE_OPERATION(exchange_operations, deliver);
DECLARE_OPERATION(force_operations, atom_terms);
DECLARE_OPERATION(atom_operations, sum_moments);
DECLARE_OPERATION(force_operations, sum_gyration);
DECLARE_OPERATION(force_operations, finish_gyration);
DECLARE_OPERATION(force_operations, gyration_function);
DECLARE_OPERATION(force_operations, gyration_forces);
DECLARE_OPERATION(force_operations, write_law);
DECLARE_OPERATION(force_operations, compile_law);
DECLARE_OPERATION(force_operations, load_law);
DECLARE_OPERATION(electrode_operations, factor);
DECLARE_OPERATION(electrode_operations, invert);
DECLARE_OPERATION(electrode_operations, inversion_scratch);
DECLARE_OPERATION(electrode_operations, read_diagonal);
DECLARE_OPERATION(electrode_operations, pack_inverse);
DECLARE_OPERATION(electrode_operations, assemble);
DECLARE_OPERATION(electrode_operations, apply_inverse);
DECLARE_OPERATION(electrode_operations, substitute);
DECLARE_OPERATION(electrode_operations, round_solution);
DECLARE_OPERATION(electrode_operations, compress_inverse);
DECLARE_OPERATION(electrode_operations, extend_vector);
DECLARE_OPERATION(backend_table, sum_rows);
DECLARE_OPERATION(backend_table, restrict_nodes);
DECLARE_OPERATION(backend_table, add_back);

bool open_streams(state &s);
void choose_launches(state &s, int num_atoms);
void close_streams(state &s);

// Queues a kernel of s.law with a warp a block.
void launch_compiled(state &s, void *function, unsigned blocks, void **arguments);
void unload_law(state &s);

// A stable sort of s.sort's ids by their keys.
void prepare_key_sort(state &s, int count);
void sort_by_key(state &s, int count);

const operation_table *table_mixed();
const operation_table *table_double();

} // namespace gpu

#endif
