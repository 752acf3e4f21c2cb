/* The fuzz targets. Each gives any bytes to one parser, uses what that makes of them, and tells
 * whether they were accepted. CMakeLists.txt takes the names from this list. */
#ifndef TESTS_FUZZ_TARGETS_H
#define TESTS_FUZZ_TARGETS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// clang-format off
#define FUZZ_TARGETS(X) \
    X(openmm_system)    \
    X(openmm_state)     \
    X(run_file)         \
    X(lammps_data)      \
    X(xyz_structure)    \
    X(dump)             \
    X(xyz)              \
    X(dcd)              \
    X(xtc)              \
    X(expression)       \
    X(packed_model)     \
    X(checkpoint)       \
    X(matrix_file)      \
    X(kernel_cache)     \
    X(series)           \
    X(arguments)        \
    X(bench_result)     \
    X(ipi)              \
    X(lammps_keywords)
// clang-format on

#define DECLARE_TARGET(name) bool fuzz_##name(const uint8_t *data, size_t size);
FUZZ_TARGETS(DECLARE_TARGET)
#undef DECLARE_TARGET

#endif
