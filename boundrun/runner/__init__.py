"""One run from start to end. Every way in (the command line, Python, a host) ends it here."""
