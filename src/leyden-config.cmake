# Read by find_package(leyden), which gives the target leyden::leyden.
get_property(leyden_languages GLOBAL PROPERTY ENABLED_LANGUAGES)
if(NOT "C" IN_LIST leyden_languages)
    enable_language(C) # FindMPI needs it to find MPI's C library.
endif()
unset(leyden_languages)

include(CMakeFindDependencyMacro)
find_dependency(MPI COMPONENTS C)
include(${CMAKE_CURRENT_LIST_DIR}/leyden-targets.cmake)
