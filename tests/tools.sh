# shellcheck shell=bash
# Installs the programs that the tests and checks need. Sourced from the repository's root.
#
# Whatever does not come from Debian goes under target/tools. Call `need_*` for each program, then `stop_if_missing`.

tools=$PWD/target/tools
mkdir -p "$tools"
PATH=$tools/python/bin:$PATH:$tools/bin:$tools/node_modules/.bin
for folder in "$tools"/conda/*/bin; do
    if [[ -d $folder ]]; then PATH=$PATH:$folder; fi
done
missing=()
apt_is_updated=false

have() {
    command -v "$1" >/dev/null
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo -n "$@"; fi
}

may_use_apt() {
    have apt-get && as_root true 2>/dev/null
}

from_debian() {
    may_use_apt || return
    # One unreachable source fails the update, and the others may still have the package.
    $apt_is_updated || as_root apt-get update -qq || true
    apt_is_updated=true
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "$@" >/dev/null
}

from_conda_forge() {
    have micromamba || return
    micromamba create --quiet --yes --prefix "$tools/conda/$1" --override-channels --channel conda-forge "$1" || return
    PATH=$PATH:$tools/conda/$1/bin
}

# need PROGRAM: one that Debian and conda-forge both package under its own name.
need() {
    have "$1" || from_debian "$1" || from_conda_forge "$1" || missing+=("$1: install it with your package manager")
}

need_postgres() {
    have initdb || compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null ||
        postgres_from_debian || from_conda_forge postgresql ||
        missing+=("PostgreSQL: install postgresql with your package manager, and put initdb on PATH")
}

# Without the cluster that Debian would create and start.
postgres_from_debian() {
    local setting=/etc/postgresql-common/createcluster.d/turnhall-tests.conf status=0
    may_use_apt || return
    as_root mkdir -p "${setting%/*}"
    echo 'create_main_cluster = false' | as_root tee "$setting" >/dev/null
    from_debian postgresql || status=$?
    as_root rm "$setting"
    return $status
}

need_redis() {
    { have redis-server && have redis-cli; } || redis_from_debian || from_conda_forge redis-server ||
        missing+=("Redis 7 or later: install redis-server with your package manager")
}

# Debian's redis-server package is a system service, and this link to a program of redis-tools.
redis_from_debian() {
    from_debian redis-tools && { have redis-server || as_root ln -s /usr/bin/redis-check-rdb /usr/local/bin/redis-server; }
}

need_grpcurl() {
    have grpcurl || from_conda_forge grpcurl ||
        missing+=("grpcurl: get it from https://github.com/fullstorydev/grpcurl, or put micromamba on PATH")
}

need_cargo_deny() {
    have cargo-deny || from_conda_forge cargo-deny || cargo install --locked --root "$tools" cargo-deny ||
        missing+=("cargo-deny: run cargo install --locked cargo-deny")
}

need_buf() {
    [[ -x $tools/node_modules/.bin/buf ]] || {
        { have npm || from_debian npm || from_conda_forge nodejs; } &&
            npm install --silent --no-save --prefix "$tools" @bufbuild/buf@1.76
    } || missing+=("buf: install Node.js, whose npm then fetches it")
}

# need_python PACKAGE...: from PyPI, into an environment that is first on PATH.
need_python() {
    local python=$tools/python/bin/python3
    if ! "$python" -m pip --version &>/dev/null; then
        rm -rf "$tools/python"
        hash -r
        python3 -c 'import ensurepip' 2>/dev/null || from_debian python3-venv || from_conda_forge python || true
        python3 -m venv "$tools/python" || true
        hash -r
    fi
    "$python" -m pip install --quiet --disable-pip-version-check "$@" ||
        missing+=("$* from PyPI: install Python 3 with its venv module")
}

stop_if_missing() {
    ((${#missing[@]} == 0)) && return
    echo "These are missing, and could not be installed:" >&2
    printf '  %s\n' "${missing[@]}" >&2
    exit 1
}
