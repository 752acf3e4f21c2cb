# The LAMMPS plugin, where LAMMPS's headers are found, and leyden-lmp, where liblammps is too.
include(find_lammps.cmake)
if(LEYDEN_SANITIZE) # such a library loads only into a sanitized program
    return()
elseif(NOT lammps_release)
    message(STATUS "leyden: no LAMMPS plugin, because LAMMPS's headers are not found "
                   "(./bootstrap.sh lammps, or LEYDEN_LAMMPS_HEADERS)")
    return()
elseif(lammps_release LESS 20250722)
    message(STATUS "leyden: no LAMMPS plugin, because ${LEYDEN_LAMMPS_HEADERS} is older than 22Jul2025")
    return()
endif()
message(STATUS "leyden: the LAMMPS plugin is for ${lammps_release}, in ${LEYDEN_LAMMPS_HEADERS}")
enable_language(CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)

string(TOUPPER ${LEYDEN_LAMMPS_SIZES} sizes)
add_library(leyden_lammps_settings INTERFACE)
# LAMMPS's errors are C++ exceptions, and may pass through C frames.
target_compile_options(leyden_lammps_settings INTERFACE -fexceptions -fvisibility=hidden
    "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;$<$<BOOL:${LEYDEN_WERROR}>:-Werror>>")
target_include_directories(leyden_lammps_settings SYSTEM INTERFACE ${LEYDEN_LAMMPS_HEADERS})
target_compile_definitions(leyden_lammps_settings INTERFACE
    LAMMPS_${sizes} OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX LEYDEN_LAMMPS_RELEASE=${lammps_release}
    LEYDEN_LAMMPS_ID_BYTES=$<IF:$<STREQUAL:${sizes},BIGBIG>,8,4>)
target_link_libraries(leyden_lammps_settings INTERFACE leyden_c_settings leyden::leyden)

# lmp unloads a plugin while styles and MPI's callbacks still lead to the adapter. So the plugin is
# a stub, and the adapter a library that stays. Both leave LAMMPS's symbols for lmp to supply.
add_library(leyden_lammps SHARED
    command_leyden.cpp contradictions.cpp coupling.cpp electrode_outputs.cpp electrode_words.cpp
    fix_electrode.cpp fix_run_file.cpp keywords.c kspace_leyden.cpp live_model.cpp local_atoms.cpp
    messages.cpp needs.cpp pair_law.cpp pair_leyden.cpp pair_wrapper.cpp pair_zero.cpp roster.cpp
    run_record.cpp styles.cpp takeover.cpp)
target_link_libraries(leyden_lammps PRIVATE leyden_lammps_settings)
target_link_options(leyden_lammps PRIVATE LINKER:-z,nodelete)

add_library(leydenplugin MODULE plugin.c)
target_link_libraries(leydenplugin PRIVATE leyden_lammps_settings leyden_lammps)
set_target_properties(leydenplugin PROPERTIES PREFIX "")
set_target_properties(leyden_lammps leydenplugin PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lammps
    INSTALL_RPATH "$ORIGIN;$ORIGIN/.." BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS leyden_lammps leydenplugin DESTINATION ${CMAKE_INSTALL_LIBDIR}/lammps)

if(NOT LEYDEN_LIBLAMMPS)
    message(STATUS "leyden: no leyden-lmp, because liblammps.so is not found (LEYDEN_LAMMPS_ROOT)")
    return()
endif()
add_executable(leyden-lmp main.cpp)
target_link_libraries(leyden-lmp PRIVATE
    leyden_lammps_settings leyden_lammps ${LEYDEN_LIBLAMMPS} ${CMAKE_DL_LIBS})
target_link_options(leyden-lmp PRIVATE LINKER:--allow-shlib-undefined)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
# CMake would leave LAMMPS's folder out of the path if it lies inside the checkout.
cmake_path(GET LEYDEN_LIBLAMMPS PARENT_PATH lammps_folder)
set_target_properties(leyden-lmp PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
    INSTALL_RPATH "$ORIGIN;$ORIGIN/lammps;$ORIGIN/${bin_to_lib};$ORIGIN/${bin_to_lib}/lammps;${lammps_folder}"
    BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS leyden-lmp)
