# Installs a build, moves the installation, and uses it as its users would.
cmake_minimum_required(VERSION 3.22...4.0)

function(run)
    execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE output ERROR_VARIABLE errors
                    RESULT_VARIABLE status OUTPUT_STRIP_TRAILING_WHITESPACE)
    if(NOT status EQUAL 0)
        message(FATAL_ERROR "${ARGN}: ${status}\n${output}\n${errors}")
    endif()
    set(output "${output}" PARENT_SCOPE)
endfunction()

function(expect what actual expected)
    if(NOT "${actual}" STREQUAL "${expected}")
        message(FATAL_ERROR "${what} is \"${actual}\", not \"${expected}\"")
    endif()
endfunction()

set(scratch ${BUILD}/tests/installed)
set(prefix ${scratch}/prefix)
file(REMOVE_RECURSE ${scratch})
unset(ENV{DESTDIR})
run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${scratch}/first)
file(RENAME ${scratch}/first ${prefix})

run(${prefix}/bin/leyden --version)
expect("the program's version" "${output}" "leyden ${VERSION}")

# The library exports every function of the header, and nothing else.
run(${NM} --dynamic --defined-only --format=posix ${prefix}/${LIBDIR}/libleyden.so.${VERSION})
string(REGEX REPLACE " [^\n]*" "" exported "${output}")
string(REPLACE "\n" ";" exported "${exported}")
file(READ ${prefix}/include/leyden.h header)
string(REGEX MATCHALL "leyden_[a-z0-9_]+\\(" declared "${header}")
list(TRANSFORM declared REPLACE "\\($" "")
set(missing ${declared})
list(REMOVE_ITEM missing ${exported})
expect("what is declared but not exported" "${missing}" "")
list(REMOVE_ITEM exported ${declared})
expect("what is exported but not declared" "${exported}" "")

# The Python package has all that the build's copy has, the OpenMM plugin included.
foreach(folder ${BUILD} ${prefix}/${LIBDIR})
    set(built "${package}")
    file(GLOB_RECURSE package RELATIVE ${folder} ${folder}/python/*.py ${folder}/python/*.so)
endforeach()
expect("the installed Python package" "${package}" "${built}")

run(${CMAKE_COMMAND} -S ${CMAKE_CURRENT_LIST_DIR} -B ${scratch}/host -G ${GENERATOR}
    -DCMAKE_C_COMPILER=${CC} -DMPI_C_COMPILER=${MPICC} -DCMAKE_PREFIX_PATH=${prefix}
    -DVERSION=${VERSION})
run(${CMAKE_COMMAND} --build ${scratch}/host)
run(${scratch}/host/host)

set(ENV{PKG_CONFIG_PATH} ${prefix}/${LIBDIR}/pkgconfig)
run(${PKG_CONFIG} --modversion leyden)
expect("pkg-config's version" "${output}" ${VERSION})
run(${PKG_CONFIG} --cflags --libs leyden)
separate_arguments(flags UNIX_COMMAND "${output}")
run(${MPICC} ${CMAKE_CURRENT_LIST_DIR}/host.c ${flags} -Wl,-rpath,${prefix}/${LIBDIR}
    -o ${scratch}/host_by_pkg_config)
run(${scratch}/host_by_pkg_config)

file(REMOVE_RECURSE ${scratch})
