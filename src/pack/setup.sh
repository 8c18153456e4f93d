#!/usr/bin/env bash
# Gradescope runs this once, to build the image. Remove the toolchains that your students do not use.
set -euo pipefail
apt-get update
DEBIAN_FRONTEND=noninteractive apt-get install -y gcc g++ python3 default-jdk-headless nodejs rustc
# @REQUIREMENTS@

cd /autograder/source
chmod +x leastcase
export LEASTCASE_CACHE_DIR="$PWD/cache"
./leastcase doctor
# A problem that cannot be judged here fails the build, and its tests are ready for every run.
problems=(@IDS@)
for id in "${problems[@]}"; do
    tests=$(mktemp -d)
    ./leastcase tests "$id" --problems course/problems --seed @SEED@ --out "$tests"
    rm -r "$tests"
done
