# Grading in a course's own repository: copy this to .github/workflows/grade.yml.
#
# The repository holds problems/, submissions/ and, in tools/, one static archive of leastcase.
# Keep it private: it has the references, and the logs and reports name students.
# GitHub's Ubuntu image has the toolchains of all six built-in languages.
name: grade

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  # Refuse to run students' programs with less.
  LEASTCASE_ISOLATION: full

jobs:
  verify:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - &checkout
        uses: actions/checkout@v6
        with:
          persist-credentials: false
      - &install
        name: Install leastcase
        run: |
          tar -xzf tools/leastcase-*-x86_64-unknown-linux-gnu.tar.gz -C "$RUNNER_TEMP" --strip-components=1
          echo "$RUNNER_TEMP/bin" >>"$GITHUB_PATH"
          # Ubuntu 24.04 restricts user namespaces, which full isolation needs.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: leastcase doctor
      - run: leastcase verify

  grade:
    needs: verify
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    env:
      SHARD: ${{ matrix.shard }}
      SHARDS: ${{ strategy.job-total }}
    steps:
      - *checkout
      - *install
      # Wrong programs do not fail this step. Exit code 2 does: it means a JE, a program that could
      # not be judged, or that nothing could be.
      - run: leastcase grade --shard "$SHARD/$SHARDS" --out "shard-$SHARD.json"
      # The other results are good even then.
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.json
          overwrite: true

  report:
    needs: [verify, grade]
    if: ${{ !cancelled() && needs.verify.result == 'success' }}
    runs-on: ubuntu-24.04
    steps:
      - *checkout
      - *install
      - uses: actions/download-artifact@v7
        with:
          pattern: shard-*
          merge-multiple: true
          path: shards
      # With a JE or a missing shard, `report` writes what there is and exits with 2.
      - run: leastcase report shards/*.json --out report.html --out junit.xml
      - if: ${{ !cancelled() }}
        run: leastcase report shards/*.json --format markdown >>"$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: report
          path: |
            report.html
            junit.xml
          overwrite: true
