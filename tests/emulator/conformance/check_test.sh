#!/usr/bin/env bash
# Shows that check.sh fails when it should. A script plays the program, and libm the emulator.
# usage: check_test.sh COMPARER
set -euo pipefail

comparer=$1
here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cat >"$scratch/program" <<'PROGRAM'
#!/usr/bin/env bash
printf '%b' "$OUTPUT"
printf '%b' "${LOG-}" >>"$WARPBOOK_EMULATOR_LOG"
exit "${STATUS-0}"
PROGRAM
chmod +x "$scratch/program"

exact='sum: 1.50\n'
head='approx 0.01 0.5 f(x):'
export OUTPUT="$exact$head 100 0 inf nan\n"
printf '%b' "# A card, CUDA 13.0\n$OUTPUT" >"$scratch/recording"

failures=0
# usage: expect STATUS DESCRIPTION [ALLOWED_FINDING...]
expect() {
    local status=0
    bash "$here/check.sh" "$comparer" "$scratch/libm.so.6" "$scratch/program" \
        "$scratch/${RECORDING-recording}" "${@:3}" >"$scratch/said" 2>&1 || status=$?
    if ((status != $1)); then
        echo "Wanted status $1 for $2, but got $status: $(cat "$scratch/said")"
        failures=$((failures + 1))
    fi
}

expect 0 "the same output"
OUTPUT="$exact$head 101.4 -0.4 inf -nan\n" expect 0 "values within the tolerance"
OUTPUT="$exact$head 101.6 0 inf nan\n" expect 1 "a value past the relative tolerance"
OUTPUT="$exact$head 100 0.6 inf nan\n" expect 1 "a value past the absolute tolerance"
OUTPUT="$exact$head nan 0 inf nan\n" expect 1 "a NaN for a number"
OUTPUT="$exact$head 100 0 inf 0\n" expect 1 "a number for a NaN"
OUTPUT="$exact$head 100 0 1e308 nan\n" expect 1 "a number for an infinity"
OUTPUT="$exact$head 100 zero inf nan\n" expect 1 "a word for a number"
OUTPUT="$exact$head 100 0 inf\n" expect 1 "a missing value"
OUTPUT="${exact}approx 9.01 0.5 f(x): 100 0 inf nan\n" expect 1 "another tolerance"
OUTPUT="sum: 1.5\n$head 100 0 inf nan\n" expect 1 "an exact line that differs"
OUTPUT=$exact expect 1 "a missing line"
OUTPUT=$OUTPUT$exact expect 1 "a line too many"
STATUS=3 expect 1 "a program that fails"
RECORDING=absent expect 2 "a missing recording"

race='{"launch": {}}\n{"finding": {"kind": "race", "is_note": false}}\n'
LOG=$race expect 1 "a finding"
LOG=$race expect 1 "a finding of another kind" leak
LOG=$race expect 0 "an allowed finding" leak race
LOG=${race/false/true} expect 0 "a note"
LOG='{"finding": ' expect 2 "a damaged log"

((failures == 0))
