# Tests of the plugin and leyden-lmp in a real LAMMPS, whose own forces are the reference.
if(NOT TARGET leydenplugin)
    add_leyden_test(test_lammps_plugin cpu 1 sh -c "echo Skipped for lack of headers && exit 77")
    set_tests_properties(test_lammps_plugin PROPERTIES SKIP_RETURN_CODE 77)
    return()
endif()
find_package(Python3 QUIET COMPONENTS Interpreter)
if(NOT Python3_FOUND)
    set(Python3_EXECUTABLE python3)
endif()

# LAMMPS may bring an MPI of its own.
cmake_path(GET LEYDEN_LMP PARENT_PATH lmp_folder)
set(launcher ${MPIEXEC_EXECUTABLE})
if(LEYDEN_LMP AND EXISTS ${lmp_folder}/mpirun)
    set(launcher ${lmp_folder}/mpirun)
endif()
set(environment LMP=${LEYDEN_LMP} LAUNCHER=${launcher} LEYDEN=$<TARGET_FILE:leyden>
    PLUGIN=$<TARGET_FILE:leydenplugin> OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1)
# The plugin as another release of LAMMPS would have built it.
add_library(other_plugin MODULE ${PROJECT_SOURCE_DIR}/src/hosts/lammps/plugin.c)
target_compile_definitions(other_plugin PRIVATE LEYDEN_LAMMPS_RELEASE=20240829 LEYDEN_LAMMPS_ID_BYTES=4)
target_link_libraries(other_plugin PRIVATE leyden::leyden leyden_lammps)
list(APPEND environment OTHER_PLUGIN=$<TARGET_FILE:other_plugin>)
if(TARGET leyden-lmp)
    list(APPEND environment LEYDEN_LMP=$<TARGET_FILE:leyden-lmp>)
endif()

foreach(suite suffix trajectories command refusals endings manual record)
    set(name test_lammps_${suite})
    add_leyden_test(${name} cpu 1 ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/run.py
                    ${CMAKE_CURRENT_SOURCE_DIR}/${name}.py)
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
    set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT ${environment})
endforeach()
