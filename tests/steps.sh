# shellcheck shell=bash
# Runs each step whether or not those before it passed. Call `step` for each, then `report_steps`. Needs pipefail.

lines_repeated=60
outcomes=()
failures=()

# step TITLE COMMAND...
step() {
    local title=$1 began=$SECONDS outcome=passed log
    shift
    log=$(mktemp)
    echo "== $title"
    if ! "$@" 2>&1 | tee "$log"; then
        outcome=FAILED
        failures+=("" "== $title failed, and ended with:" "$(tail -n $lines_repeated "$log")")
    fi
    rm "$log"
    outcomes+=("$(printf '%s %5d s  %s' $outcome $((SECONDS - began)) "$title")")
}

# Repeats how each failed step ended, since that is far up by now, and fails if any did.
report_steps() {
    printf '%s\n' "${failures[@]}" "" "${outcomes[@]}"
    ((${#failures[@]} == 0))
}
