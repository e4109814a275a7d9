"""What Ruby's test runners share."""

EXCEPTION = r"\s*(?:[A-Z]\w*(?:::\w+)+|\w*(?:Error|Exception)):(?: |$)"
LIBRARY = r".*(?:<internal:|/lib/ruby/|/\.rvm/|/\.rbenv/|/bin/(?:bundle|rspec|rake|ruby_executable_hooks):)"
