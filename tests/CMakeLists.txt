# Makes a program of each test_*.c and each example in the manual, and registers them with CTest.

file(STRINGS launcher.env mpi_environment REGEX "^[A-Z]")

# add_leyden_test(NAME BACKEND RANKS PROGRAM [ARGUMENT...]); one rank runs without a launcher.
function(add_leyden_test name backend ranks program)
    set(command ${program} ${ARGN})
    if(ranks GREATER 1)
        set(command ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS}
                    ${program} ${MPIEXEC_POSTFLAGS} ${ARGN})
    endif()
    add_test(NAME ${name} COMMAND ${command})
    # Open MPI 4 gives all of a user's processes one session folder. A process that ends removes it,
    # and MPI_Init() then fails in one that is just starting. So each test has a folder of its own.
    string(MD5 key "${PROJECT_BINARY_DIR}/${name}")
    set(session OMPI_MCA_orte_top_session_dir=/tmp/ompi.leyden.${key})
    set_tests_properties(${name} PROPERTIES LABELS ${backend} PROCESSORS ${ranks} TIMEOUT 900
                         ENVIRONMENT "LEYDEN_TEST_BACKEND=${backend};${session};${mpi_environment}")
    if(backend STREQUAL "cuda")
        set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
    endif()
    # A sanitized library loads only into a sanitized program, which these tests' hosts are not.
    if(LEYDEN_SANITIZE AND name MATCHES "^(python|fortran|test_lammps_[a-z]+|slurm|install|packages)$")
        set_tests_properties(${name} PROPERTIES DISABLED ON)
    endif()
endfunction()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(leyden_test_support OBJECT ${support_sources})
target_include_directories(leyden_test_support PUBLIC .)
target_link_libraries(leyden_test_support PUBLIC leyden_build_settings PkgConfig::CHECK)
set_target_properties(leyden_test_support PROPERTIES LEYDEN_TEST ON)

# The command line's tests find the program and these files relative to themselves.
file(GLOB cli_support_sources CONFIGURE_DEPENDS cli/*.c)
list(FILTER cli_support_sources EXCLUDE REGEX "/test_[^/]*$")
add_library(leyden_cli_test_support STATIC ${cli_support_sources})
target_link_libraries(leyden_cli_test_support
    PUBLIC PkgConfig::JANSSON PRIVATE leyden_build_settings PkgConfig::CHECK)
target_compile_definitions(leyden_cli_test_support PRIVATE
    "MPIEXEC=\"${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG}\"")
set_target_properties(leyden_cli_test_support PROPERTIES LEYDEN_TEST ON)
add_dependencies(leyden_cli_test_support leyden)
configure_file(launcher.env launcher.env COPYONLY)
configure_file(../config/capacitor.system.xml capacitor.system.xml COPYONLY)
configure_file(../config/capacitor.state.xml capacitor.state.xml COPYONLY)
foreach(file config/salt.data config/salt.dump.gz config/salt.yaml docs/tutorial.md
        config/salt-0V-summary.csv config/salt-1V-summary.csv config/salt-3V-summary.csv)
    configure_file(../${file} ${file} COPYONLY)
endforeach()

set(suites_without_a_backend test_model test_options test_openmm_xml test_dcd test_cli_motion)
list(APPEND suites_without_a_backend test_run_file test_lammps_data test_trajectories)
list(APPEND suites_without_a_backend test_analysis_formulas test_tutorial test_cli_curve test_cli_dynamics)
list(APPEND suites_without_a_backend test_run_statements test_trajectories_of_models)
list(APPEND suites_without_a_backend test_law_compiler test_limits test_cpu_cholesky)
list(APPEND suites_without_a_backend test_expressions_bad_input test_expressions_programs)
list(APPEND suites_without_a_backend test_kernel_cache test_balance test_cli_scaling)
file(GLOB_RECURSE suite_sources CONFIGURE_DEPENDS
     api/test_*.c cli/test_*.c engine/test_*.c io/test_*.c model/test_*.c)
if(NOT LEYDEN_HAVE_CUDA)
    list(FILTER suite_sources EXCLUDE REGEX "/test_law_compiler")
endif()
foreach(source ${suite_sources})
    cmake_path(GET source STEM suite)
    add_executable(${suite} ${source})
    set_target_properties(${suite} PROPERTIES LEYDEN_TEST ON)
    if(suite MATCHES "^test_(cli|analysis|tutorial)")
        target_link_libraries(${suite} PRIVATE leyden_cli_test_support leyden_cli)
    endif()
    target_link_libraries(${suite} PRIVATE leyden_test_support leyden_internal)

    set(ranks 1)
    if(suite MATCHES "^test_ranks")
        set(ranks 5)
    endif()
    set(gpu_ranks ${ranks})
    if(suite MATCHES "^test_ranks_(sharing|halos)$")
        set(ranks 8)
        set(gpu_ranks 4)
    endif()
    add_leyden_test(${suite}.cpu cpu ${ranks} $<TARGET_FILE:${suite}>)
    if(LEYDEN_HAVE_CUDA AND NOT suite IN_LIST suites_without_a_backend)
        add_leyden_test(${suite}.cuda cuda ${gpu_ranks} $<TARGET_FILE:${suite}>)
    endif()
endforeach()

file(GLOB example_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/examples/*.c)
foreach(source ${example_sources})
    cmake_path(GET source STEM example)
    add_executable(example_${example} ${source})
    target_link_libraries(example_${example} PRIVATE leyden_c_settings leyden::leyden m)
endforeach()
target_link_libraries(example_plot_charging PRIVATE leyden_cli)
# hosts/example tests the others.
add_leyden_test(example_evaluate cpu 2 $<TARGET_FILE:example_evaluate>)

add_leyden_test(functions_are_documented cpu 1 ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/api/functions_are_documented.cmake)

add_leyden_test(install cpu 1 ${CMAKE_COMMAND}
    -DBUILD=${PROJECT_BINARY_DIR} -DLIBDIR=${CMAKE_INSTALL_LIBDIR} -DVERSION=${PROJECT_VERSION}
    -DGENERATOR=${CMAKE_GENERATOR} -DCC=${CMAKE_C_COMPILER} -DMPICC=${MPI_C_COMPILER}
    -DNM=${CMAKE_NM} -DPKG_CONFIG=${PKG_CONFIG_EXECUTABLE}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/install/install_and_use.cmake)
add_leyden_test(packages cpu 1 ${CMAKE_CURRENT_SOURCE_DIR}/install/packages.sh ${CMAKE_CPACK_COMMAND}
    ${PROJECT_BINARY_DIR} ${MPI_C_COMPILER} ${CMAKE_INSTALL_LIBDIR})
# Both write the build's list of installed files.
set_tests_properties(install packages PROPERTIES RESOURCE_LOCK installation)

add_subdirectories_of(hosts)
add_subdirectory(fuzz)
