# Makes a program of each test_*.c and each example in the manual, and registers them with CTest.

# Lets Open MPI 4 and 5 start more ranks than there are cores, as root too. MPICH needs nothing.
set(mpi_environment
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    OMPI_MCA_hwloc_base_binding_policy=none PRTE_MCA_hwloc_default_binding_policy=none
    OMPI_MCA_mpi_yield_when_idle=1 OMP_WAIT_POLICY=passive)

# add_leyden_test(NAME BACKEND RANKS PROGRAM [ARGUMENT...]); one rank runs without a launcher.
function(add_leyden_test name backend ranks program)
    set(command ${program} ${ARGN})
    if(ranks GREATER 1)
        set(command ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS}
                    ${program} ${MPIEXEC_POSTFLAGS} ${ARGN})
    endif()
    add_test(NAME ${name} COMMAND ${command})
    set_tests_properties(${name} PROPERTIES LABELS ${backend} PROCESSORS ${ranks} TIMEOUT 900
                         ENVIRONMENT "LEYDEN_TEST_BACKEND=${backend};${mpi_environment}")
    if(backend STREQUAL "cuda")
        set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
    endif()
endfunction()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
if(support_sources)
add_library(leyden_test_support OBJECT ${support_sources})
target_include_directories(leyden_test_support PUBLIC .)
target_link_libraries(leyden_test_support PUBLIC leyden_build_settings PkgConfig::CHECK)
set_target_properties(leyden_test_support PROPERTIES LEYDEN_TEST ON)

set(suites_without_a_backend test_model test_openmm_xml test_dcd test_cli_motion)
file(GLOB suite_sources CONFIGURE_DEPENDS test_*.c)
foreach(source ${suite_sources})
    cmake_path(GET source STEM suite)
    add_executable(${suite} ${source})
    set_target_properties(${suite} PROPERTIES LEYDEN_TEST ON)
    if(suite MATCHES "^test_cli")
        target_link_libraries(${suite} PRIVATE leyden_cli)
        target_compile_definitions(${suite} PRIVATE
            "MPIEXEC=\"${MPIEXEC_EXECUTABLE}\"" "MPIEXEC_RANKS_FLAG=\"${MPIEXEC_NUMPROC_FLAG}\"")
        add_dependencies(${suite} leyden)
    endif()
    target_link_libraries(${suite} PRIVATE leyden_test_support leyden_internal)

    set(ranks 1)
    if(suite MATCHES "^test_ranks")
        set(ranks 5)
    endif()
    add_leyden_test(${suite}.cpu cpu ${ranks} $<TARGET_FILE:${suite}>)
    if(LEYDEN_HAVE_CUDA AND NOT suite IN_LIST suites_without_a_backend)
        add_leyden_test(${suite}.cuda cuda ${ranks} $<TARGET_FILE:${suite}>)
    endif()
endforeach()
endif()

file(GLOB example_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/examples/*.c)
foreach(source ${example_sources})
    cmake_path(GET source STEM example)
    add_executable(example_${example} ${source})
    target_link_libraries(example_${example} PRIVATE leyden_c_settings leyden::leyden m)
    add_leyden_test(example_${example} cpu 2 $<TARGET_FILE:example_${example}>)
endforeach()

add_leyden_test(install cpu 1 ${CMAKE_COMMAND}
    -DBUILD=${PROJECT_BINARY_DIR} -DLIBDIR=${CMAKE_INSTALL_LIBDIR} -DVERSION=${PROJECT_VERSION}
    -DGENERATOR=${CMAKE_GENERATOR} -DCC=${CMAKE_C_COMPILER} -DMPICC=${MPI_C_COMPILER}
    -DNM=${CMAKE_NM} -DPKG_CONFIG=${PKG_CONFIG_EXECUTABLE}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/install/install_and_use.cmake)
