# A test that replays the fuzz targets' seeds, or with LEYDEN_FUZZ a libFuzzer program for each
# target. Nothing else links in such a build, so ./run keeps one of its own.
option(LEYDEN_FUZZ "Build the target `fuzzers`, which needs Clang, in a build of its own" OFF)

set(src ${PROJECT_SOURCE_DIR}/src)
add_library(leyden_fuzz_targets STATIC
    bench_result.c command_line.c contexts.c harness.c kernel_cache.c lammps_command.c models.c
    trajectories.c ${src}/hosts/lammps/keywords.c)
target_link_libraries(leyden_fuzz_targets PUBLIC leyden_build_settings)

if(NOT LEYDEN_FUZZ)
    add_executable(fuzz_replay replay.c)
    target_link_libraries(fuzz_replay PRIVATE leyden_fuzz_targets leyden_cli leyden_internal)
    add_leyden_test(fuzz_seeds cpu 1 $<TARGET_FILE:fuzz_replay> ${CMAKE_CURRENT_SOURCE_DIR}/seeds)
    return()
endif()
if(NOT CMAKE_C_COMPILER_ID STREQUAL "Clang")
    message(FATAL_ERROR "LEYDEN_FUZZ needs Clang, and the compiler is ${CMAKE_C_COMPILER_ID}")
endif()

# All that a target without a context needs, so that it waits for neither the engine nor kernels.
file(GLOB_RECURSE reader_sources CONFIGURE_DEPENDS ${src}/expression/*.c ${src}/io/*.c ${src}/model/*.c
     ${PROJECT_SOURCE_DIR}/mpi/*.c)
list(FILTER reader_sources EXCLUDE REGEX "/mpi/nccl_[^/]*$")
add_library(leyden_readers STATIC ${reader_sources} ${src}/status.c ${src}/engine/forces/kernel_cache.c
            ${src}/api/option_table.c ${src}/api/options.c ${src}/api/typed_options.c)
target_link_libraries(leyden_readers PUBLIC leyden_build_settings)

set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
foreach(target leyden_fuzz_targets leyden_readers leyden_cli leyden_objects)
    target_compile_options(${target} PRIVATE ${sanitizers} -fsanitize=fuzzer-no-link)
endforeach()
# Kernels parse nothing, so their branches would only distract the search.
get_property(kernel_targets GLOBAL PROPERTY LEYDEN_KERNEL_OBJECTS)
foreach(target ${kernel_targets})
    target_compile_options(${target} PRIVATE -fsanitize=address)
endforeach()

add_custom_target(fuzzers)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS targets.h)
file(READ targets.h header)
string(REGEX MATCHALL " X\\([a-z_]+" names "${header}")
list(TRANSFORM names REPLACE " X\\(" "fuzz_")
foreach(name ${names})
    add_executable(${name} entry.c)
    target_compile_definitions(${name} PRIVATE FUZZ_TARGET=${name})
    target_link_options(${name} PRIVATE ${sanitizers} -fsanitize=fuzzer)
    if(name MATCHES "checkpoint|matrix_file|bench_result")
        target_link_libraries(${name} PRIVATE leyden_fuzz_targets leyden_cli leyden_internal)
    else()
        target_link_libraries(${name} PRIVATE leyden_fuzz_targets leyden_cli leyden_readers)
    endif()
    add_dependencies(fuzzers ${name})
endforeach()
