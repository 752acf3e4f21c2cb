# The OpenMM plugin, inside the Python package: one library, and a module for each platform that
# OpenMM itself keeps in a plugin. The target leyden_openmm_plugin builds all of it.
include(find_openmm.cmake)
if(openmm_absence)
    message(STATUS "leyden: no OpenMM plugin, because ${openmm_absence}")
    return()
endif()
message(STATUS "leyden: the OpenMM plugin is for OpenMM ${openmm_release} in ${openmm_root}")
set(headers ${openmm_root}/include)
set(libraries ${openmm_root}/lib)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${libraries}/libOpenMM.so)
# leyden.openmm loads only from the folder of the release that it finds.
set(folder leyden/openmm/plugin-${openmm_release})
enable_language(CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
add_custom_target(leyden_openmm_plugin DEPENDS leyden_python)

# No run path leads to OpenMM. Python has loaded its libraries before these, so they always serve
# the OpenMM that the script uses.
function(add_plugin_library name kind)
    add_library(${name} ${kind} ${ARGN})
    target_compile_options(${name} PRIVATE -Wall -Wextra -Wpedantic -Wshadow
                           $<$<BOOL:${LEYDEN_WERROR}>:-Werror>)
    target_include_directories(${name} SYSTEM PRIVATE ${headers} ${headers}/openmm/reference)
    # Another release must compile everything again, however old its headers' dates are.
    target_compile_definitions(${name} PRIVATE LEYDEN_OPENMM_RELEASE="${openmm_release}")
    target_link_libraries(${name} PRIVATE leyden::leyden ${libraries}/libOpenMM.so)
    set_target_properties(${name} PROPERTIES
        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/python/${folder}
        BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN;$ORIGIN/../../${LEYDEN_PACKAGE_TO_LIBRARY}"
        INSTALL_RPATH_USE_LINK_PATH OFF)
    add_dependencies(leyden_openmm_plugin ${name})
    install(TARGETS ${name} DESTINATION ${LEYDEN_PYTHON_DESTINATION}/${folder} COMPONENT python)
endfunction()

# pip may install a platform only after this build. So a module is linked to an empty library of the
# same name, which makes the loader give it the real one.
file(CONFIGURE OUTPUT empty.c CONTENT "")
function(add_platform_module platform)
    add_library(empty_${platform} SHARED ${CMAKE_CURRENT_BINARY_DIR}/empty.c)
    set_target_properties(empty_${platform} PROPERTIES OUTPUT_NAME OpenMM${platform})
    string(TOLOWER ${platform} name)
    add_plugin_library(leyden_openmm_${name} MODULE platform_${name}.cpp ${ARGN})
    target_link_libraries(leyden_openmm_${name} PRIVATE leyden_openmm empty_${platform})
    target_link_options(leyden_openmm_${name} PRIVATE LINKER:--no-as-needed)
endfunction()

add_plugin_library(leyden_openmm SHARED
    coupling.cpp cpu_arrays.cpp exports.cpp factory.cpp minimiser_kernel.cpp pair_forces.cpp
    selection.cpp)
target_link_libraries(leyden_openmm PRIVATE OpenMP::OpenMP_C)
add_platform_module(CPU)
# PyPI's OpenMM comes without OpenCL's headers, which the system may have.
include(CheckIncludeFile)
check_include_file(CL/cl.h LEYDEN_SYSTEM_HAS_OPENCL)
if(EXISTS ${headers}/openmm/opencl/OpenCLContext.h
   AND (LEYDEN_SYSTEM_HAS_OPENCL OR EXISTS ${headers}/CL/cl.h))
    add_platform_module(OpenCL device_arrays.cpp)
endif()
# This module needs only CUDA's headers, and serves a leyden without its CUDA backend too.
find_package(CUDAToolkit QUIET)
if(EXISTS ${headers}/openmm/cuda/CudaContext.h AND CUDAToolkit_FOUND)
    add_platform_module(CUDA device_arrays.cpp)
    target_include_directories(leyden_openmm_cuda SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
endif()
