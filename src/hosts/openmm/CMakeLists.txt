# The OpenMM plugin, inside the Python package: one library, and a module for each platform that
# OpenMM itself keeps in a plugin. The target leyden_openmm_plugin builds all of it.
set(LEYDEN_OPENMM_ROOT "$ENV{LEYDEN_OPENMM_ROOT}" CACHE PATH
    "The folder that holds OpenMM's include/ and lib/, for the OpenMM plugin")
if(NOT LEYDEN_OPENMM_ROOT)
    message(STATUS "leyden: no OpenMM plugin, because LEYDEN_OPENMM_ROOT is not set")
    return()
endif()
set(headers ${LEYDEN_OPENMM_ROOT}/include)
set(libraries ${LEYDEN_OPENMM_ROOT}/lib)
if(NOT EXISTS ${headers}/openmm/ConstantPotentialForce.h OR NOT EXISTS ${libraries}/libOpenMM.so)
    message(FATAL_ERROR "LEYDEN_OPENMM_ROOT is ${LEYDEN_OPENMM_ROOT}, which lacks "
                        "lib/libOpenMM.so or include/openmm/ConstantPotentialForce.h")
endif()
enable_language(CXX)
add_custom_target(leyden_openmm_plugin DEPENDS leyden_python)

# No run path leads to OpenMM. Python has loaded its libraries before these, so they always serve
# the OpenMM that the script uses.
function(add_plugin_library name kind)
    add_library(${name} ${kind} ${ARGN})
    target_compile_features(${name} PRIVATE cxx_std_17)
    target_compile_options(${name} PRIVATE -Wall -Wextra -Wpedantic -Wshadow
                           $<$<BOOL:${LEYDEN_WERROR}>:-Werror>)
    target_include_directories(${name} SYSTEM PRIVATE ${headers} ${headers}/openmm/reference)
    target_link_libraries(${name} PRIVATE leyden::leyden ${libraries}/libOpenMM.so)
    set_target_properties(${name} PROPERTIES
        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/python/leyden/openmm
        BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN;$ORIGIN/../../.."
        INSTALL_RPATH_USE_LINK_PATH OFF)
    add_dependencies(leyden_openmm_plugin ${name})
endfunction()

function(add_platform_module platform)
    string(TOLOWER ${platform} name)
    add_plugin_library(leyden_openmm_${name} MODULE platform_${name}.cpp ${ARGN})
    target_link_libraries(leyden_openmm_${name} PRIVATE
        leyden_openmm ${libraries}/plugins/libOpenMM${platform}.so)
endfunction()

add_plugin_library(leyden_openmm SHARED
    coupling.cpp cpu_arrays.cpp exports.cpp factory.cpp pair_forces.cpp selection.cpp)
add_platform_module(CPU)
