/* Compresses the dense inverse to near tiles and the modes of patches; see kernels/inverse.h. */
#ifndef LEYDEN_ENGINE_ELECTRODES_COMPRESSION_H
#define LEYDEN_ENGINE_ELECTRODES_COMPRESSION_H

#include "engine/electrodes/system.h"

/* The bytes of a layout's arrays. */
typedef struct layout_sizes {
    size_t rows, first_modes, modes, places;
} layout_sizes;

layout_sizes sizes_of_layout(const inverse_layout *layout);
/* Gives a layout that has its counts arrays of zeros in CPU memory. */
leyden_status allocate_layout(inverse_layout *layout, memory_pool *pool);
/* The same layout with its arrays on the device. The pool reports a failure. */
inverse_layout upload_layout(const inverse_layout *layout, memory_pool *pool);

/* On the solver rank. The layout is in CPU memory of `scratch`, and the tiles are in device memory
 * of `pool`. They stay NULL where compression would not pay. */
leyden_status compress_inverse(const electrode_system *system, const float *dense,
                               inverse_layout *layout, float **tiles, memory_pool *pool,
                               memory_pool *scratch);

#endif
