# Mutation testing on four machines. They must have assay, as an image of yours or from its .deb.
name: mutants
on: [pull_request]
permissions:
  contents: read
jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - run: assay mutate --shard ${{ matrix.shard }}/4 --fail-on never --json >"$RUNNER_TEMP/shard.json"
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: ${{ runner.temp }}/shard.json
  merge:
    needs: shard
    # A skipped job would count as a pass.
    if: always()
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - run: assay report --merge shards --min-score 80
