"""What every other folder uses: settings, errors, files, dates, text and shell words."""
