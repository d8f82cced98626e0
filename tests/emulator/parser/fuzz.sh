#!/usr/bin/env bash
# Fuzzes the PTX parser with libFuzzer and the sanitizers. It needs clang++, its runtime and nvcc.
# usage: fuzz.sh [SECONDS] [FOLDER]
# FOLDER keeps the corpus from run to run, and gets any input that fails.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../../.." && pwd)
seconds=${1:-180}
folder=${2:-$root/build/fuzz}
mkdir -p "$folder/corpus"

"${CXX:-clang++}" -std=c++20 -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
    -D_GLIBCXX_ASSERTIONS -I "$root/tools" "$here/fuzz_parser.cpp" "$root"/tools/emulator/ptx/*.cpp \
    -o "$folder/fuzz_parser"

for flag in lineinfo G; do
    nvcc -ptx -arch=compute_80 "-$flag" "$here/sample.cu" -o "$folder/corpus/sample_$flag.ptx"
done
# The words that the parser looks for are the short strings in its sources.
grep -ohE '"[a-zA-Z0-9_: ]{2,20}"' "$root"/tools/emulator/ptx/*.cpp | sort -u >"$folder/words"

"$folder/fuzz_parser" "$folder/corpus" -dict="$folder/words" -max_len=4096 -timeout=5 \
    -max_total_time="$seconds" -artifact_prefix="$folder/" -print_final_stats=1
