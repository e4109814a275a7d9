"""Conversations in, findings out. Apart from the report's templates, nothing here reads a file or a clock."""
