# The generated parts of the Fortran module and the Python package must match the C headers.
find_package(Python3 3.11 QUIET COMPONENTS Interpreter)
if(Python3_FOUND)
    add_leyden_test(bindings cpu 1
        ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/generate.py --check)
else()
    add_leyden_test(bindings cpu 1 sh -c "echo skipped: no Python 3.11 && exit 77")
endif()
set_tests_properties(bindings PROPERTIES SKIP_RETURN_CODE 77)
