# Copy this to .github/workflows/test.yml. Set the repository variable BOUNDRUN_SOURCE to a wheel or a git URL.
name: test
on: [push, pull_request]

jobs:
  test:
    runs-on: ubuntu-latest
    defaults:
      run:
        shell: bash # with -e and -o pipefail, so that `| tee` keeps the command's status
    steps:
      - uses: actions/checkout@v6

      - name: Install
        env:
          BOUNDRUN_SOURCE: ${{ vars.BOUNDRUN_SOURCE }}
        run: |
          pipx install "$BOUNDRUN_SOURCE"
          pipx install pytest

      - name: Test
        run: |
          boundrun --redact --timeout 1200 --log-dir "$RUNNER_TEMP/logs" -- pytest | tee "$RUNNER_TEMP/summary.txt"

      - name: Put the summary on the run's page
        if: failure()
        # Indented, it is a code block whatever it holds.
        run: |
          sed 's/^/    /' "$RUNNER_TEMP/summary.txt" >> "$GITHUB_STEP_SUMMARY"

      # The log is not masked, and whoever can read the repository can download it.
      - name: Keep the whole log
        if: failure()
        uses: actions/upload-artifact@v7
        with:
          name: logs
          path: ${{ runner.temp }}/logs/*.log
          retention-days: 7
