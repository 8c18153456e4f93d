#!/usr/bin/env bash
# Gradescope runs this for each submission, in the folder that holds source/ and submission/.
export LEASTCASE_CACHE_DIR="$PWD/source/cache"
rm -f results/results.json
source/leastcase grade submission --student student --problems source/course/problems \
    --seed @SEED@ --jobs 1 --format gradescope --out results/results.json
test -s results/results.json
