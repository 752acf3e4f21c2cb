#!/usr/bin/env bash
# Installs what leyden needs on Debian or Ubuntu, builds it into build/, and runs or tests it.
set -eu
cd "$(dirname "$0")"

usage() {
    cat <<'END'
usage: ./bootstrap.sh demo|test|prepare|lammps [CMAKE_OPTION...] [-- CTEST_OPTION...]

  demo     builds build/leyden and the example of docs/examples/molten_salt.c, charges and
           discharges a molten-salt capacitor on two ranks, and draws that in build/charging.svg;
           LEYDEN_DEMO_CYCLES says how often, by default 30 times
  test     builds everything and runs the tests
  prepare  only installs what those need
  lammps   builds the plugin build/lammps/leydenplugin.so for the lmp of LEYDEN_LAMMPS_ROOT, or of
           the path; if that came without its C++ headers, takes them from its release on PyPI

Missing packages are installed with apt-get, through sudo unless you are root. If python3 has
OpenMM, or LEYDEN_OPENMM_ROOT names one, test also builds and tests the OpenMM plugin.
END
}

has() {
    command -v "$1" >/dev/null 2>&1
}

has_module() {
    has pkg-config && pkg-config --exists "$@"
}

has_header() {
    has "${CC:-cc}" && echo "#include <$1>" | "${CC:-cc}" -E -x c - >/dev/null 2>&1
}

has_openmm() {
    [ -n "${LEYDEN_OPENMM_ROOT:-}" ] || python3 src/hosts/openmm/find_openmm.py >/dev/null 2>&1
}

# Looks for the things themselves, so that another MPI or BLAS than the default is left alone.
missing_packages() {
    has "${CC:-cc}" && has make && has_header stdio.h || echo build-essential
    has cmake || echo cmake
    has pkg-config || echo pkg-config
    has mpicc && has mpiexec && mpicc -E -x c - >/dev/null 2>&1 <<<'#include <mpi.h>' ||
        echo libopenmpi-dev openmpi-bin
    has_module fftw3 fftw3f || has_header fftw3.h || echo libfftw3-dev
    has_module openblas || has_header cblas.h || echo libopenblas-dev
    has_header lapacke.h || echo liblapacke-dev
    has_header expat.h || echo libexpat1-dev
    has_module yaml-0.1 || echo libyaml-dev
    has_module jansson || echo libjansson-dev
    has_header zlib.h || echo zlib1g-dev
    [[ $verb == demo || $verb == lammps ]] || has_module check || echo check
    [ "$verb" != lammps ] || has "${CXX:-c++}" || echo g++
    [ "$verb" != lammps ] || python3 -m pip --version >/dev/null 2>&1 || echo python3-pip
    [ "$verb" = demo ] || has "${CXX:-c++}" || ! has_openmm || echo g++
}

install_missing_packages() {
    local packages as_root=""
    packages=$(missing_packages | xargs)
    [ -n "$packages" ] || return 0
    [ "$(id -u)" = 0 ] || as_root=sudo
    if ! has apt-get || ! has "${as_root:-env}"; then
        echo "bootstrap.sh: cannot install packages here without apt-get and root or sudo." >&2
        echo "Install these, or your system's equivalents, and try again: $packages" >&2
        exit 1
    fi
    echo "Installing $packages"
    $as_root apt-get update -qq || echo "bootstrap.sh: going on with the old package lists" >&2
    # shellcheck disable=SC2086
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $packages
}

# A binary such as conda-forge's has no C++ headers. The wheel that LAMMPS's makers publish has them.
find_lammps_headers() {
    local lmp release place=build/lammps-headers
    lmp=$(command -v "${LEYDEN_LAMMPS_ROOT:+$LEYDEN_LAMMPS_ROOT/bin/}lmp") || {
        echo "bootstrap.sh: there is no lmp: put it on the path, or set LEYDEN_LAMMPS_ROOT" >&2
        exit 1
    }
    [[ -z ${LEYDEN_LAMMPS_HEADERS:-} && ! -f ${lmp%/*}/../include/lammps/pointers.h ]] || return 0
    release=$("$lmp" -h | sed -n 's/.*Simulator - \([0-9]* [A-Za-z]* [0-9]*\).*/\1/p')
    release=$(date -d "${release:?lmp -h names no release}" +%Y.%-m.%-d)
    ! grep -qsE "^Version: $release(\.|$)" $place/pkgconfig/liblammps.pc || return 0
    echo "Taking the headers of LAMMPS $release from PyPI"
    rm -rf $place
    python3 -m pip download --quiet --disable-pip-version-check --no-deps --only-binary :all: \
        --dest $place/wheel "lammps==$release.*" || {
        echo "bootstrap.sh: set LEYDEN_LAMMPS_HEADERS to the folder src of that release" >&2
        exit 1
    }
    (cd $place/wheel && cmake -E tar xf ./*.whl lammps/include lammps/pkgconfig && mv lammps/* ..)
    rm -r $place/wheel
}

configured() {
    sed -n "s/^$1:[A-Z]*=//p" build/CMakeCache.txt
}

# As users compile their own programs, so that the demonstration needs none of the tests.
compile_example() {
    "$(configured MPI_C_COMPILER)" -O2 -Isrc "docs/examples/$1.c" "${@:2}" -Lbuild -lleyden \
        -Wl,-rpath,"\$ORIGIN" -lm -o "build/$1"
}

run_demo() {
    local hold=600 # steps of 5 fs
    local launcher
    launcher=("$(configured MPIEXEC_EXECUTABLE)" "$(configured MPIEXEC_NUMPROC_FLAG)")
    compile_example molten_salt
    compile_example plot_charging build/src/libleyden_cli.a
    set -a
    # shellcheck source=tests/launcher.env
    . tests/launcher.env
    # The cell is too small to gain from more threads, or from a second worker.
    export OMP_NUM_THREADS=1
    set -x
    "${launcher[@]}" 2 build/molten_salt config/salt.yaml --workers 1 --hold $hold \
        --steps $((hold * (2 * cycles + 1))) >build/charging.csv
    build/plot_charging config/salt.yaml <build/charging.csv >build/charging.svg
    { set +x; } 2>/dev/null
    echo "The plot is $PWD/build/charging.svg"
}

verb=${1:-}
case $verb in
demo | test | prepare | lammps) shift ;;
-h | --help) usage && exit 0 ;;
*) usage >&2 && exit 2 ;;
esac
cmake_options=()
while (($#)) && [ "$1" != -- ]; do
    cmake_options+=("$1")
    shift
done
cycles=${LEYDEN_DEMO_CYCLES:-30}
if ! [[ $cycles =~ ^[1-9][0-9]{0,4}$ ]]; then
    echo "bootstrap.sh: LEYDEN_DEMO_CYCLES takes a count from 1 to 99999, not \"$cycles\"" >&2
    exit 2
fi

install_missing_packages
[ "$verb" != prepare ] || exit 0
# nproc would take these variables for the number of cores.
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(env -u OMP_NUM_THREADS -u OMP_THREAD_LIMIT nproc)}

if [ "$verb" = lammps ]; then
    find_lammps_headers
    cmake -S . -B build "${cmake_options[@]}"
    cmake --build build --parallel "$jobs" --target leydenplugin
    echo "Run LAMMPS with: LAMMPS_PLUGIN_PATH=$PWD/build/lammps lmp -sf leyden"
elif [ "$verb" = test ]; then
    [ -z "${LEYDEN_LAMMPS_ROOT:-}" ] || find_lammps_headers
    cmake -S . -B build -DLEYDEN_TESTS=ON "${cmake_options[@]}"
    cmake --build build --parallel "$jobs"
    ctest --test-dir build --output-on-failure --no-tests=error \
        --parallel "${CTEST_PARALLEL_LEVEL:-$jobs}" "${@:2}"
else
    cmake -S . -B build "${cmake_options[@]}"
    cmake --build build --parallel "$jobs" --target leyden
    run_demo
fi
