# Save as .github/workflows/assay.yml, with assay's repository as a submodule in tools/assay.
# The Action passes over that folder. For audits by hand, put `exclude = ["tools/assay/"]` in assay.toml.
name: assay
on: [pull_request]
permissions:
  contents: read
  security-events: write
jobs:
  audit:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y git && git config --global --add safe.directory "$PWD"
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          submodules: true
      - id: assay
        uses: ./tools/assay
        with:
          since: origin/${{ github.base_ref }}
          budget: 600
      - if: always()
        uses: github/codeql-action/upload-sarif@v3
        with:
          sarif_file: ${{ steps.assay.outputs.reports }}/assay.sarif
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: assay
          path: ${{ steps.assay.outputs.reports }}
