# The OpenMM plugin's tests, once for each platform, with the Python that has OpenMM. jobs.py
# starts whole jobs, most of them on several ranks.
if(NOT TARGET leyden_openmm)
    return()
endif()
find_package(Python3 3.11 QUIET COMPONENTS Interpreter)
set(python ${Python3_EXECUTABLE})
if(LEYDEN_OPENMM_ROOT AND EXISTS ${LEYDEN_OPENMM_ROOT}/bin/python3)
    set(python ${LEYDEN_OPENMM_ROOT}/bin/python3)
endif()

function(add_openmm_test name backend script)
    add_leyden_test(${name} ${backend} 1 ${python} ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
    set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT PYTHONDONTWRITEBYTECODE=1
        LEYDEN_PROGRAM=$<TARGET_FILE:leyden>
        "LEYDEN_MPIEXEC=${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG}")
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 DISABLED ${LEYDEN_SANITIZE}
        ENVIRONMENT_MODIFICATION PYTHONPATH=path_list_prepend:${PROJECT_BINARY_DIR}/python)
endfunction()

add_openmm_test(openmm.reference cpu run.py Reference)
add_openmm_test(openmm.cpu cpu run.py CPU)
add_openmm_test(openmm.opencl cpu run.py OpenCL)
add_openmm_test(openmm.cuda cuda run.py CUDA)
add_openmm_test(openmm.jobs.cpu cpu jobs.py)
if(LEYDEN_HAVE_CUDA)
    add_openmm_test(openmm.jobs.cuda cuda jobs.py)
endif()
