# Sets openmm_root and openmm_release for the OpenMM to build against, or else openmm_absence to the
# reason why there is none. Only an OpenMM that the user has named can fail the configuration.
option(LEYDEN_OPENMM "Build the OpenMM plugin, if OpenMM and a C++ compiler are found" ON)
set(LEYDEN_OPENMM_ROOT "$ENV{LEYDEN_OPENMM_ROOT}" CACHE PATH
    "The folder that holds OpenMM's include/ and lib/; by default that of Python's OpenMM")

# The releases whose internal headers the plugin is known to fit. pyproject.toml names them too.
set(known_releases "^8\\.[56](\\.|$)")

# The arguments are Python's.
function(ask_python)
    execute_process(COMMAND ${Python3_EXECUTABLE} ${ARGN} OUTPUT_VARIABLE answer
                    ERROR_VARIABLE absence ERROR_STRIP_TRAILING_WHITESPACE)
    list(POP_FRONT answer root release)
    if(release MATCHES "${known_releases}" OR (release AND LEYDEN_OPENMM_ROOT))
        set(absence "")
    elseif(release)
        set(absence "OpenMM ${release} is neither 8.5 nor 8.6 (LEYDEN_OPENMM_ROOT tries any)")
    elseif(NOT absence)
        set(absence "${Python3_EXECUTABLE} does not run")
    endif()
    set(openmm_root "${root}" PARENT_SCOPE)
    set(openmm_release "${release}" PARENT_SCOPE)
    set(openmm_absence "${absence}" PARENT_SCOPE)
endfunction()

if(NOT LEYDEN_OPENMM)
    set(openmm_absence "LEYDEN_OPENMM is off")
    return()
endif()
find_package(Python3 3.11 QUIET COMPONENTS Interpreter)
set(script ${CMAKE_CURRENT_LIST_DIR}/find_openmm.py)
set(openmm_absence "there is no Python 3.11")
# pip hides the environment that it installs into by means of PYTHONPATH, which -E ignores. If that
# has no OpenMM yet, the one among the build's requirements is the one that pip will install.
if(Python3_FOUND AND SKBUILD)
    ask_python(-E ${script} ${LEYDEN_OPENMM_ROOT})
endif()
if(Python3_FOUND AND openmm_absence)
    ask_python(${script} ${LEYDEN_OPENMM_ROOT})
endif()
if(NOT openmm_absence)
    include(CheckLanguage)
    check_language(CXX)
    if(NOT CMAKE_CXX_COMPILER)
        set(openmm_absence "there is no C++ compiler")
    elseif(NOT EXISTS ${openmm_root}/include/openmm/ConstantPotentialForce.h)
        set(openmm_absence "${openmm_root} lacks include/openmm/ConstantPotentialForce.h")
    endif()
endif()
if(openmm_absence AND LEYDEN_OPENMM_ROOT)
    message(FATAL_ERROR "LEYDEN_OPENMM_ROOT is ${LEYDEN_OPENMM_ROOT}, but ${openmm_absence}")
endif()
