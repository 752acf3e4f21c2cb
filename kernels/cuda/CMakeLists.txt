# The CUDA backend. Files that depend on the pair precision are compiled once for each.
set(plain_sources
    backend.cu devices.cu streams.cu deliver.cu atom_terms.cu gyration.cu cholesky.cu solve.cu
    row_sums.cu restriction.cu key_sort.cu law_kernels.cu routes.cu words.cu)
set(precise_sources
    precision.cu load.cu sort.cu neighbour_list.cu tiles.cu tile_potentials.cu pair_counts.cu
    exceptions.cu pme_spread.cu pme_convolve.cu pme_gather.cu charges.cu matrix.cu
    pme_tables.cu pme_planes.cu pme_sheets.cu weighted_pairs.cu direct_pairs.cu pme_batches.cu
    pme_pencils.cu halo.cu)

function(add_cuda_objects name)
    add_library(${name} OBJECT ${ARGN})
    target_link_libraries(${name} PRIVATE leyden_build_settings)
    set_target_properties(${name} PROPERTIES CUDA_STANDARD 17 CUDA_STANDARD_REQUIRED ON)
    # Flushing denormal floats makes rsqrtf one instruction.
    target_compile_options(${name} PRIVATE --ftz=true -Xcompiler=-Wall,-Wextra
        $<$<BOOL:${LEYDEN_WERROR}>:-Werror=all-warnings>)
    set_property(GLOBAL APPEND PROPERTY LEYDEN_KERNEL_OBJECTS ${name})
endfunction()

add_cuda_objects(leyden_cuda_plain ${plain_sources})
add_cuda_objects(leyden_cuda_mixed ${precise_sources})
add_cuda_objects(leyden_cuda_double ${precise_sources})
target_compile_definitions(leyden_cuda_mixed PRIVATE LEYDEN_DOUBLE_PAIRS=0)
target_compile_definitions(leyden_cuda_double PRIVATE LEYDEN_DOUBLE_PAIRS=1)

# NVRTC compiles the tile kernel from these, which go into the library as text.
set(tile_headers
    arrays.h program.h cuda/threads.cuh cuda/accumulate.cuh cuda/list_units.cuh
    cuda/short_range_law.cuh cuda/tile_unit.cuh cuda/tile_kernel.cuh physics/inline.h physics/real.h
    physics/bounds.h physics/fixed_point.h physics/operations.h physics/pair_law.h physics/periodic.h
    physics/slots.h physics/tile_virial.h physics/virial.h)
list(JOIN tile_headers "," header_names)
list(TRANSFORM tile_headers PREPEND ${PROJECT_SOURCE_DIR}/kernels/)
add_custom_command(OUTPUT embedded_headers.c DEPENDS embed_headers.cmake ${tile_headers} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/kernels -DHEADERS=${header_names}
            -DOUTPUT=embedded_headers.c -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_headers.cmake)
add_library(leyden_cuda_compiler OBJECT law_source.c law_compiler.c embedded_headers.c)
target_link_libraries(leyden_cuda_compiler PRIVATE leyden_build_settings)
set_property(GLOBAL APPEND PROPERTY LEYDEN_KERNEL_OBJECTS leyden_cuda_compiler)
