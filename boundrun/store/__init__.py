"""Run ids, logs, records and retention. The only package that knows the state folder."""
