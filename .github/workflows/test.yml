name: test
on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.x"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      PYTHON: python
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}

      # The tests that need an agent's client or a browser skip here. .ci/run installs those.
      - if: runner.os != 'Windows'
        run: scripts/test
      - if: runner.os == 'Windows'
        shell: cmd
        run: scripts\test.cmd
