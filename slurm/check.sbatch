#!/bin/bash
# Checks that 1, 2, 4, ... GPUs give the same bits, and compares their times with the projection from
# one. The arguments are those of leyden bench.
#SBATCH --time=20
# shellcheck source=slurm/sweep.sh
. "${LEYDEN_SLURM:?queue this job with slurm/submit}/sweep.sh"

bench_on() {
    launch "$1" 1 "$leyden" bench --backend "$backend" "${@:2}"
}

# A result ends with its charges and its forces, which have all their digits.
checksum_of() {
    sed -n '/^ "charges": \[/,$p' "$1" | cksum
}

folder=check-$SLURM_JOB_ID
mkdir -p "$folder"
mapfile -t counts < <(gpu_counts)

# With these options every count plays the same sequence of frames.
differing=()
for count in "${counts[@]}"; do
    bench_on "$count" "$@" --seconds 0 --balance off --output "$folder/bits.json" >/dev/null
    checksum=$(checksum_of "$folder/bits.json")
    rm "$folder/bits.json"
    echo "checksum of the charges and forces with $count of $SLURM_NTASKS GPUs: ${checksum%% *}"
    [[ $checksum == "${expected:=$checksum}" ]] || differing+=("$count")
done
((${#differing[@]} == 0)) ||
    fail "these counts of GPUs do not give the bits of one: ${differing[*]}"
echo "leyden: all counts of GPUs give the same bits"

results=()
for count in "${counts[@]}"; do
    project=()
    ((count > 1)) || project=(--project "$(IFS=, && echo "${counts[*]}")")
    results+=("$folder/$count.json")
    bench_on "$count" "$@" "${project[@]}" --output "${results[-1]}" >"$folder/$count.txt"
done
launch 1 1 "$leyden" scaling "${results[@]}" --prefix "$folder/scaling"
