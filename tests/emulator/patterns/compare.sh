#!/usr/bin/env bash
# Runs the patterns on the emulator, and demands the counts that were recorded on a card.
# usage: compare.sh PATTERNS_PROGRAM EMULATOR_LIBRARY
set -euo pipefail

program=$1
library=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# LD_PRELOAD cannot take a path with spaces, but the search path can.
LD_LIBRARY_PATH="$(dirname "$library")${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" \
    LD_PRELOAD=$(basename "$library") WARPBOOK_EMULATOR_LOG="$scratch/log" \
    "$program" > "$scratch/names"
grep '^{ *"launch"' "$scratch/log" | paste -d ' ' "$scratch/names" - > "$scratch/launches"

awk -v differences="$scratch/differences" '
    function fail(message) { print message; failed = 1 }
    FNR == NR { launch[$1] = $0; launches++; next }
    /^#/ { next }
    $1 == "pattern" { split($0, counter); next }
    {
        patterns++
        for (i = 2; i <= NF; i++) {
            if (!match(launch[$1], "\"" counter[i] "\": *[0-9]+")) {
                fail($1 ": the emulator gave no " counter[i])
                continue
            }
            counted = substr(launch[$1], RSTART, RLENGTH)
            sub(/.*: */, "", counted)
            if (counted + 0 == $i) continue
            difference = $1 ": " counter[i] " is " $i " on the card and " counted " in the emulator"
            if ($1 ~ /^assembler\//) print difference > differences
            else fail(difference)
        }
    }
    END {
        if (patterns == 0 || patterns != launches) {
            fail(launches + 0 " launches ran, but " patterns + 0 " were recorded")
        }
        print patterns + 0 " launches compared"
        exit failed
    }' "$scratch/launches" "$(dirname "$0")/counts.txt"

# Where the assembler changes the accesses, the counts must differ just as docs/emulator.md says.
diff "$(dirname "$0")/differences.txt" "$scratch/differences"
