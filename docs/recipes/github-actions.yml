# Save as .github/workflows/mutation.yml.
# First commit the file that `gomut baseline gomut.baseline` writes after a run. A change then fails only on gaps that are not in it.
name: Mutation tests

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  GOMUT_RELEASE: latest # pin it: a store serves only the executable that wrote it

jobs:
  changed-lines:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0 # --diff needs the merge base
      - uses: actions/setup-go@v6
        with:
          go-version: stable
      - run: CGO_ENABLED=0 go install -trimpath "github.com/gomut/gomut/cmd/gomut@$GOMUT_RELEASE"
      - uses: actions/cache/restore@v5
        id: store
        with:
          path: ${{ runner.temp }}/gomut
          key: gomut-pr-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: gomut-pr-
      - name: Judge the changed lines
        run: |
          mkdir -p "$RUNNER_TEMP/gomut"
          gomut run --diff "origin/$GITHUB_BASE_REF" --diff-tests --store "$RUNNER_TEMP/gomut/store.db" \
            --baseline gomut.baseline --report github --report "markdown=$GITHUB_STEP_SUMMARY"
      # A step of its own, so that the store is kept when the gate fails.
      - uses: actions/cache/save@v5
        if: always() && steps.store.outcome == 'success'
        with:
          path: ${{ runner.temp }}/gomut
          key: ${{ steps.store.outputs.cache-primary-key }}

  shard:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-go@v6
        with:
          go-version: stable
      - run: CGO_ENABLED=0 go install -trimpath "github.com/gomut/gomut/cmd/gomut@$GOMUT_RELEASE"
      # A cache entry cannot be overwritten: each run saves a new one and restores the newest.
      - uses: actions/cache@v5
        with:
          path: ${{ runner.temp }}/gomut
          key: gomut-shard-${{ matrix.shard }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: gomut-shard-${{ matrix.shard }}-
      - name: Judge one shard
        env:
          K: ${{ matrix.shard }}
          N: ${{ strategy.job-total }}
        run: |
          mkdir -p "$RUNNER_TEMP/gomut"
          gomut run --shard "$K/$N" --store "$RUNNER_TEMP/gomut/store.db" --report "json=$RUNNER_TEMP/shard-$K.json"
      - uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.shard }}
          path: ${{ runner.temp }}/shard-${{ matrix.shard }}.json
          overwrite: true

  merge:
    needs: shard
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6 # the reports quote the source
      - uses: actions/setup-go@v6
        with:
          go-version: stable
      - run: CGO_ENABLED=0 go install -trimpath "github.com/gomut/gomut/cmd/gomut@$GOMUT_RELEASE"
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          merge-multiple: true
          path: ${{ runner.temp }}/shards
      - name: Merge the shards and apply the gate
        run: |
          gomut merge "$RUNNER_TEMP"/shards/*.json --fail-under 80 \
            --report "markdown=$GITHUB_STEP_SUMMARY" --report json=mutation.json --report html=mutation.html
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: mutation-report
          path: mutation.*
          overwrite: true
