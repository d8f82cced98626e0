#!/usr/bin/env bash
# Prints what Nsight Compute counts for each pattern on this machine's card.
# usage: tests/emulator/patterns/record.sh > tests/emulator/patterns/counts.txt
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Each of the emulator's counters, and the metrics that add up to it.
global=l1tex__t_requests_pipe_lsu_mem_global_op
sectors=l1tex__t_sectors_pipe_lsu_mem_global_op
shared=smsp__inst_executed_op_shared
wavefronts=l1tex__data_pipe_lsu_wavefronts_mem_shared_op
counters=(
    "global_load_requests=${global}_ld"
    "global_load_sectors=${sectors}_ld"
    "global_store_requests=${global}_st"
    "global_store_sectors=${sectors}_st"
    "global_atomic_requests=${global}_atom,${global}_red"
    "shared_load_requests=${shared}_ld,smsp__inst_executed_op_ldsm"
    "shared_load_wavefronts=${wavefronts}_ld"
    "shared_store_requests=${shared}_st"
    "shared_store_wavefronts=${wavefronts}_st"
    "shared_atomic_requests=${shared}_atom"
    "shared_atomic_wavefronts=${wavefronts}_atom"
    "local_load_requests=l1tex__t_requests_pipe_lsu_mem_local_op_ld"
    "local_store_requests=l1tex__t_requests_pipe_lsu_mem_local_op_st"
)
metrics=$(IFS=,; echo "${counters[*]#*=}")
profile=(ncu --clock-control none --cache-control none
    --print-units base --csv --page raw --metrics "${metrics//,/.sum,}.sum")

IFS=, read -r card capability < <(nvidia-smi --id=0 --query-gpu=name,compute_cap --format=csv,noheader)
# The card runs the same PTX as the emulator.
compile=(nvcc -std=c++20 -O3 -gencode "arch=compute_80,code=sm_${capability//[ .]/}")
"${compile[@]}" -o "$scratch/patterns" "$here/patterns.cu"
"$scratch/patterns" > "$scratch/names"
"${profile[@]}" --log-file "$scratch/profile" "$scratch/patterns" > /dev/null

echo "# $card, CUDA $(nvcc --version | sed -n 's/.*release \([0-9.]*\).*/\1/p')"
echo "# ${compile[*]} patterns.cu"
echo "# ${profile[*]}"
echo "pattern ${counters[*]%%=*}"
# The table's first row names the metrics, and its second gives their units.
grep '^"' "$scratch/profile" | sed 's/^"//; s/"$//' | awk -F '","' -v counters="${counters[*]#*=}" '
    NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i }
    NR > 2 {
        count = split(counters, sums, " ")
        for (i = 1; i <= count; i++) {
            total = 0
            for (j = split(sums[i], terms, ","); j > 0; j--) {
                if (!((terms[j] ".sum") in column)) {
                    print "This card has no metric " terms[j] > "/dev/stderr"
                    exit 1
                }
                value = $column[terms[j] ".sum"]
                gsub(",", "", value)
                total += value
            }
            printf "%d%s", total, i < count ? " " : "\n"
        }
    }' | paste -d ' ' "$scratch/names" -
