# The library, once as a shared library and once as an archive for tests; the program; installation.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS api/*.c service/*.c engine/*.c io/*.c model/*.c
     expression/*.c ${PROJECT_SOURCE_DIR}/mpi/*.c)
list(APPEND sources status.c)
if(NOT LEYDEN_HAVE_CUDA)
    list(FILTER sources EXCLUDE REGEX "/mpi/nccl_[^/]*$")
endif()
add_library(leyden_objects OBJECT ${sources})
target_link_libraries(leyden_objects PRIVATE leyden_build_settings)

get_property(objects GLOBAL PROPERTY LEYDEN_KERNEL_OBJECTS)
list(PREPEND objects leyden_objects)
list(TRANSFORM objects REPLACE "^(.+)$" "$<TARGET_OBJECTS:\\1>")

add_library(leyden_internal STATIC EXCLUDE_FROM_ALL ${objects})
target_link_libraries(leyden_internal PUBLIC leyden_build_settings)

# Before 1.0 a minor version may change the ABI.
if(PROJECT_VERSION_MAJOR EQUAL 0)
    set(abi_version 0.${PROJECT_VERSION_MINOR})
    set(compatibility SameMinorVersion)
else()
    set(abi_version ${PROJECT_VERSION_MAJOR})
    set(compatibility SameMajorVersion)
endif()
add_library(leyden_library SHARED ${objects})
add_library(leyden::leyden ALIAS leyden_library)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/leyden.map)
set_target_properties(leyden_library PROPERTIES
    OUTPUT_NAME leyden EXPORT_NAME leyden VERSION ${PROJECT_VERSION} SOVERSION ${abi_version}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} LINK_DEPENDS ${exports} PUBLIC_HEADER leyden.h)
target_link_options(leyden_library PRIVATE LINKER:--version-script=${exports} LINKER:--no-undefined)
target_include_directories(leyden_library INTERFACE
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# leyden.h includes mpi.h, which in C++ would ask for the library of MPI's removed C++ bindings.
target_compile_definitions(leyden_library INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX,CUDA>:OMPI_SKIP_MPICXX;MPICH_SKIP_MPICXX>")
target_link_libraries(leyden_library PUBLIC MPI::MPI_C PRIVATE leyden_build_settings)

# All of the program but main() is an archive, so that tests can call its parts.
file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS cli/*.c hosts/ipi/*.c)
list(FILTER cli_sources EXCLUDE REGEX "/main\\.c$")
add_library(leyden_cli STATIC ${cli_sources})
target_include_directories(leyden_cli PRIVATE . ${PROJECT_SOURCE_DIR}/kernels)
target_link_libraries(leyden_cli PRIVATE leyden_c_settings MPI::MPI_C PkgConfig::JANSSON
    Threads::Threads m)

add_executable(leyden cli/main.c)
target_link_libraries(leyden PRIVATE leyden_c_settings leyden_cli leyden::leyden)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(leyden PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
    INSTALL_RPATH "$ORIGIN;$ORIGIN/${bin_to_lib}")

# One run path serves before and after installation. Otherwise CMake reserves room for the second
# with empty entries, which make the loader search the working directory.
set_target_properties(leyden leyden_library PROPERTIES BUILD_WITH_INSTALL_RPATH ON)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/leyden)
install(TARGETS leyden)
install(TARGETS leyden_library EXPORT leyden-targets)
install(EXPORT leyden-targets NAMESPACE leyden:: DESTINATION ${package_folder})
include(CMakePackageConfigHelpers)
write_basic_package_version_file(leyden-config-version.cmake COMPATIBILITY ${compatibility})
install(FILES leyden-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/leyden-config-version.cmake
        DESTINATION ${package_folder})

# Paths are relative to the .pc file, so they hold for any `cmake --install --prefix`.
file(RELATIVE_PATH pc_to_include
     ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(leyden.pc.in leyden.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/leyden.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})

# Where the Python package is installed, and the way from its folder to libleyden.
set(LEYDEN_PYTHON_DESTINATION ${CMAKE_INSTALL_LIBDIR}/python)
set(LEYDEN_PACKAGE_TO_LIBRARY ../..)
if(SKBUILD)
    set(LEYDEN_PYTHON_DESTINATION .)
    set(LEYDEN_PACKAGE_TO_LIBRARY .)
endif()
add_subdirectories_of(hosts)
