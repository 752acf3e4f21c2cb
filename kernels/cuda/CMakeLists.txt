# The CUDA backend. Files that depend on the pair precision are compiled once for each.
set(plain_sources
    backend.cu lanes.cu deliver.cu atom_terms.cu gyration.cu cholesky.cu solve.cu row_sums.cu
    restriction.cu key_sort.cu)
set(precise_sources
    precision.cu load.cu sort.cu neighbour_list.cu tiles.cu tile_potentials.cu pair_counts.cu
    exceptions.cu pme_spread.cu pme_convolve.cu pme_gather.cu charges.cu matrix.cu)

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
