# shellcheck shell=bash
# Shared by `build` and `try`, which source it from the repository's root.

die() { echo "$0: $*" >&2; exit 1; }

# need PROGRAM WHERE-FROM
need() { command -v "$1" >/dev/null || die "$1 is missing; install $2"; }

need cargo Rust
host=$(rustc -vV | sed -n 's/^host: //p')
[[ $host == *-linux-gnu ]] || die "this needs Linux with glibc, not $host; see docs/installing.md"

version=$(sed -n '0,/^version = /s/^version = "\(.*\)"/\1/p' Cargo.toml)
export CARGO_TARGET_DIR="$PWD/target"
export dist="$PWD/target/dist" archive="leastcase-$version-$host"

# The same flags everywhere, so that the dependencies are compiled once. Naming the target keeps
# the flag from procedural macros, which cannot be static.
statically() {
    env -u CARGO_ENCODED_RUSTFLAGS RUSTFLAGS="-C target-feature=+crt-static" "$@" --target "$host"
}

assert_static() {
    need readelf binutils
    local headers
    headers=$(LC_ALL=C readelf --program-headers --dynamic "$1")
    if grep -E 'INTERP|\(NEEDED\)' <<<"$headers"; then die "$1 is not static"; fi
}
