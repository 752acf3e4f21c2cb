# Finds lmp, liblammps.so and LAMMPS's C++ headers. Sets lammps_release, as 20250722, if the headers
# are there.
set(LEYDEN_LAMMPS_ROOT "$ENV{LEYDEN_LAMMPS_ROOT}" CACHE PATH "The prefix of a LAMMPS installation")
set(LEYDEN_LAMMPS_SIZES smallbig CACHE STRING "LAMMPS's own LAMMPS_SIZES: smallbig or bigbig")

find_program(LEYDEN_LMP NAMES lmp lmp_mpi HINTS ${LEYDEN_LAMMPS_ROOT}/bin)
if(LEYDEN_LMP)
    cmake_path(GET LEYDEN_LMP PARENT_PATH lmp_folder)
    cmake_path(GET lmp_folder PARENT_PATH lmp_prefix)
endif()
# An archive would need the libraries of all LAMMPS's packages, so only a shared one serves.
find_library(LEYDEN_LIBLAMMPS NAMES liblammps.so liblammps_mpi.so liblammps.so.0
             HINTS ${LEYDEN_LAMMPS_ROOT} ${lmp_prefix} PATH_SUFFIXES lib lib64)
# The last hint is where `bootstrap.sh lammps` puts them.
find_path(LEYDEN_LAMMPS_HEADERS pointers.h
          HINTS $ENV{LEYDEN_LAMMPS_HEADERS} ${LEYDEN_LAMMPS_ROOT} ${lmp_prefix}
                ${PROJECT_SOURCE_DIR}/build/lammps-headers
          PATH_SUFFIXES include/lammps src NO_DEFAULT_PATH
          DOC "The folder with LAMMPS's pair.h: include/lammps of an installation, or src")
if(NOT LEYDEN_LAMMPS_HEADERS)
    return()
endif()
if(NOT EXISTS ${LEYDEN_LAMMPS_HEADERS}/pointers.h)
    message(FATAL_ERROR "LEYDEN_LAMMPS_HEADERS, ${LEYDEN_LAMMPS_HEADERS}, has no pointers.h")
endif()

# The sources tell their release in version.h, and an installation in its pkg-config file.
set(prefix ${LEYDEN_LAMMPS_HEADERS}/../..)
file(GLOB notes ${LEYDEN_LAMMPS_HEADERS}/version.h ${prefix}/pkgconfig/liblammps*.pc
     ${prefix}/lib*/pkgconfig/liblammps*.pc ${prefix}/lib/*/pkgconfig/liblammps*.pc)
foreach(note ${notes})
    file(READ ${note} text)
    if(text MATCHES "LAMMPS_VERSION \"([0-9]+) ([A-Za-z]+) ([0-9]+)")
        string(FIND "   JanFebMarAprMayJunJulAugSepOctNovDec" ${CMAKE_MATCH_2} place)
        math(EXPR lammps_release "${CMAKE_MATCH_3} * 10000 + ${place} / 3 * 100 + ${CMAKE_MATCH_1}")
    elseif(text MATCHES "Version: ([0-9]+)\\.([0-9]+)\\.([0-9]+)")
        math(EXPR lammps_release "${CMAKE_MATCH_1} * 10000 + ${CMAKE_MATCH_2} * 100 + ${CMAKE_MATCH_3}")
    endif()
endforeach()
if(NOT lammps_release)
    message(FATAL_ERROR "No version.h in ${LEYDEN_LAMMPS_HEADERS}, and no liblammps.pc in its "
                        "installation, tells which release of LAMMPS it is")
endif()
