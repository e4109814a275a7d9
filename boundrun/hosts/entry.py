"""The name by which installed launchers import the shim. It cannot move."""

from boundrun.wrap.shim import shim

__all__ = ["shim"]
