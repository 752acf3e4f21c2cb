# The job scripts of slurm/, on a real Slurm of two nodes.
find_package(Python3 QUIET COMPONENTS Interpreter)
if(NOT Python3_FOUND)
    set(Python3_EXECUTABLE python3)
endif()

set(script [["$0" -c "import pytest" || exit 77
exec "$1/with_cluster" "$0" -B -m pytest -q -rs -p no:cacheprovider "$1"]])
add_leyden_test(slurm cpu 1 sh -c "${script}" ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(slurm PROPERTIES SKIP_RETURN_CODE 77)
set_property(TEST slurm APPEND PROPERTY ENVIRONMENT LEYDEN=$<TARGET_FILE:leyden> LMP=${LEYDEN_LMP}
             PLUGINS=${PROJECT_BINARY_DIR}/lammps OPENBLAS_NUM_THREADS=1)
