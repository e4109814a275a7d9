"""Runs a command and catches its output. The only package that knows the operating system."""
