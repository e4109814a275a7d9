"""The handlers at hand: the built-in ones, users' TOML, and first drafts."""
