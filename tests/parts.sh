# shellcheck shell=bash
# The checks and the tests come in parts, which can run apart. Call `choose_parts`, and then ask `runs`.

parts=(rust web deploy)

# With --workspace and --examples the dependencies have the features that they have for the Rust tests, and are not built
# twice.
# shellcheck disable=SC2034 # For the scripts that source this.
build_servers=(cargo build --workspace --locked --examples --bin turnhall --bin test-server --bin with-cluster)

# choose_parts USAGE [PART...]: with no part, all are chosen.
choose_parts() {
    local usage=$1 part
    shift
    for part; do
        case $part in
        rust | web | deploy) ;;
        -h | --help) echo "$usage" && exit ;;
        *) echo "$usage" >&2 && exit 2 ;;
        esac
    done
    if (($# > 0)); then parts=("$@"); fi
}

# runs PART...: whether any of them was chosen.
runs() {
    local part
    for part; do
        if [[ " ${parts[*]} " == *" $part "* ]]; then return; fi
    done
    return 1
}
