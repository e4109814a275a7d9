"""Its database has the tables of opencode 1."""

from boundrun.hosts.opencode.work import read

__all__ = ["read"]
