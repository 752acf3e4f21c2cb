# The CPU backend. Kernels that depend on the precision are compiled once for each precision and
# instruction set; backend.c picks one of those variants at run time.
set(invariant_sources
    accumulate.c atom_terms.c backend.c cholesky.c deliver.c gyration.c machine.c restriction.c
    routes.c row_sums.c solve.c words.c)
set(variant_sources
    block_bounds.c charges.c exceptions.c load.c matrix.c meetings.c neighbour_list.c pair_counts.c
    pme_convolve.c pme_gather.c pme_spread.c precision.c sort.c tile_potentials.c tiles.c
    interpreter.c pme_pencils.c tile_expressions.c weighted_pairs.c direct_pairs.c halo.c
    pme_potentials.c)

# These flags follow the user's, and must match what machine.c asks the processor for.
set(instruction_sets 0)
option(LEYDEN_AVX "On x86-64, also compile the CPU kernels for AVX2" ON)
option(LEYDEN_AVX512 "With LEYDEN_AVX, for AVX-512 too" ON)
# Sanitizers keep loops scalar, so they get the portable set alone.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$" AND LEYDEN_AVX AND NOT LEYDEN_SANITIZE)
    list(APPEND instruction_sets 1)
    if(LEYDEN_AVX512)
        list(APPEND instruction_sets 2)
    endif()
    set(flags_1 -mavx2 -mfma -mbmi -mbmi2 -mpopcnt)
    set(flags_2 ${flags_1} -mavx512f -mavx512dq -mavx512bw -mavx512vl -mprefer-vector-width=512)
endif()
list(LENGTH instruction_sets num_instruction_sets)

function(add_cpu_objects name)
    add_library(${name} OBJECT ${ARGN})
    target_link_libraries(${name} PRIVATE leyden_build_settings)
    target_compile_definitions(${name} PRIVATE LEYDEN_NUM_INSTRUCTION_SETS=${num_instruction_sets})
    # Enough for loops to vectorise. Fast math would hide values that are not finite.
    target_compile_options(${name} PRIVATE -fno-math-errno -fno-trapping-math -ffp-contract=fast)
    # Clang would warn of every loop that stays scalar, as they do under sanitizers.
    target_compile_options(${name} PRIVATE
        $<$<C_COMPILER_ID:Clang,AppleClang,IntelLLVM>:-Wno-pass-failed>)
    set_property(GLOBAL APPEND PROPERTY LEYDEN_KERNEL_OBJECTS ${name})
endfunction()

add_cpu_objects(leyden_cpu ${invariant_sources})
foreach(set IN LISTS instruction_sets)
    add_cpu_objects(leyden_cpu_mixed_${set} ${variant_sources} packed_inverse.c panel_product.c)
    add_cpu_objects(leyden_cpu_double_${set} ${variant_sources})
    target_compile_definitions(leyden_cpu_mixed_${set} PRIVATE LEYDEN_DOUBLE_PAIRS=0)
    target_compile_definitions(leyden_cpu_double_${set} PRIVATE LEYDEN_DOUBLE_PAIRS=1)
    foreach(target leyden_cpu_mixed_${set} leyden_cpu_double_${set})
        target_compile_definitions(${target} PRIVATE LEYDEN_INSTRUCTION_SET=${set})
        target_compile_options(${target} PRIVATE ${flags_${set}})
    endforeach()
endforeach()
