#!/bin/bash
# Times leyden bench on one core, on several ranks of one core each, and as many independent copies
# side by side. The copies show how much of the ideal speed-up the machine itself allows.
#
#     on_cpu_ranks.sh LEYDEN RANKS PREFIX SYSTEM [OPTION...]
set -euo pipefail
leyden=$1 ranks=$2 prefix=$3
shift 3
bench=("$leyden" bench "$@" --backend cpu --threads 1 --seconds 0)

# One hardware thread of each core.
mapfile -t cores < <(lscpu -p=cpu,core | awk -F, '!/^#/ && !seen[$2]++ {print $1}')
taskset -c "${cores[0]}" "${bench[@]}" > "$prefix-one.txt"
mpiexec -n "$ranks" --bind-to core "${bench[@]}" > "$prefix-ranks.txt"
for ((copy = 0; copy < ranks; copy++)); do
    taskset -c "${cores[copy % ${#cores[@]}]}" "${bench[@]}" > "$prefix-copy$copy.txt" &
done
wait

mean_ms() { awk '/^one evaluation/ {sum += $3; count++} END {print sum / count}' "$@"; }
awk -v n="$ranks" -v one="$(mean_ms "$prefix-one.txt")" -v team="$(mean_ms "$prefix-ranks.txt")" \
    -v copy="$(mean_ms "$prefix"-copy*.txt)" 'BEGIN {
    printf "1 rank %.1f ms; %d ranks %.1f ms, %.2fx; ", one, n, team, one / team
    printf "%d copies %.1f ms each, so the machine allows %.2fx\n", n, copy, n * one / copy}'
