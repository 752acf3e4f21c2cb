# The Python package, ready to import from python/ in the build folder, and its installation.
set(package ${PROJECT_BINARY_DIR}/python/leyden)
file(MAKE_DIRECTORY ${package})
file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/leyden
     leyden/*.py leyden/py.typed)
foreach(module ${modules})
    configure_file(leyden/${module} ${package}/${module} COPYONLY)
endforeach()

add_library(leyden_python MODULE ../bridge/bridge.c)
target_link_libraries(leyden_python PRIVATE leyden_c_settings leyden::leyden ${CMAKE_DL_LIBS})

# leyden.analysis runs a copy of the program, which so is always of the package's own version.
add_executable(leyden-program ../../cli/main.c)
target_include_directories(leyden-program PRIVATE ../..)
target_link_libraries(leyden-program PRIVATE leyden_c_settings leyden_cli leyden::leyden)

set_target_properties(leyden_python leyden-program PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${package} RUNTIME_OUTPUT_DIRECTORY ${package}
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/${LEYDEN_PACKAGE_TO_LIBRARY}")
install(TARGETS leyden_python leyden-program
        DESTINATION ${LEYDEN_PYTHON_DESTINATION}/leyden COMPONENT python)

# All that a wheel holds.
add_custom_target(leyden_package DEPENDS leyden_python leyden-program)
if(TARGET leyden_openmm_plugin)
    add_dependencies(leyden_package leyden_openmm_plugin)
endif()

if(SKBUILD)
    # A wheel holds no links, so the library goes in under the one name that the loader asks for.
    install(PROGRAMS $<TARGET_FILE:leyden_library> RENAME $<TARGET_SONAME_FILE_NAME:leyden_library>
            DESTINATION leyden COMPONENT python)
else()
    install(DIRECTORY leyden DESTINATION ${LEYDEN_PYTHON_DESTINATION} COMPONENT python
            PATTERN __pycache__ EXCLUDE)
endif()
