# The client's tests on developers' machines.
name: Clients
on: [push, pull_request]
permissions:
  contents: read

jobs:
  client:
    strategy:
      fail-fast: false
      matrix:
        system: [macos-15, ubuntu-24.04]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with: { fetch-depth: 0 }
      - uses: actions/setup-python@v5
        with: { python-version: "${{ matrix.python }}" }
      - run: make test-client
