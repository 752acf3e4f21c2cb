#!/usr/bin/env bash
# usage: packages.sh CPACK BUILD MPICC LIBDIR. Unpacks each package elsewhere, and uses what it holds.
set -euxo pipefail
cpack=$1 build=$2 mpicc=$3 libdir=$4
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cd "$scratch"
"$cpack" --config "$build/CPackConfig.cmake" -B "$scratch"

# The job script is queued only if it has found the program, and passes on the plugin's folder.
mkdir mock
# shellcheck disable=SC2016
printf '#!/bin/sh\necho "$LAMMPS_PLUGIN_PATH"\n' >mock/sbatch
chmod +x mock/sbatch

use() {
    local prefix=$scratch/$1 share=$scratch/$1/share/leyden
    ldd "$prefix/bin/leyden" >libraries
    [ ! -f "$build/lammps/leydenplugin.so" ] || ldd "$prefix/$libdir/lammps/leydenplugin.so" >>libraries
    [ "$(grep -c "libleyden.* => $prefix/" libraries)" = "$(grep -c 'libleyden.* =>' libraries)" ]
    "$prefix/bin/leyden" eval "$share/config/salt.yaml" --backend cpu | grep '^upper'
    # shellcheck disable=SC2046
    "$mpicc" "$share/examples/molten_salt.c" -o molten_salt -lm -Wl,-rpath,"$prefix/$libdir" \
        $(PKG_CONFIG_PATH=$prefix/$libdir/pkgconfig pkg-config --cflags --libs leyden)
    ./molten_salt "$share/config/salt.yaml" --steps 2
    env -u LAMMPS_PLUGIN_PATH -u LEYDEN_SITE PATH="$scratch/mock:$PATH" \
        "$share/slurm/submit" eval 1 "$share/config/salt.yaml" | grep "^$prefix/"
    test -f "$prefix/share/doc/leyden/slurm.md"
}

mkdir tgz
tar -xzf leyden-*.tar.gz -C tgz --strip-components=1
use tgz

if command -v dpkg-shlibdeps; then
    dpkg-deb --field leyden_*.deb Depends | grep libc6
    dpkg-deb --extract leyden_*.deb deb
    use deb/usr
fi
