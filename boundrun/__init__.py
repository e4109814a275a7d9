"""Run a command unchanged, keep its whole log, and summarise it within a budget.

>>> import boundrun
>>> result = boundrun.run(["pytest"], budget=500)  # doctest: +SKIP
>>> result.exit, result.summary  # doctest: +SKIP
"""

__version__ = "0.1.0"
__all__ = ["Result", "run", "summarize"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from boundrun.api import run, summarize
    from boundrun.runner.result import Result
else:

    def __getattr__(name):
        # Every command passes through this file, and few need the Python interface.
        if name not in __all__:
            raise AttributeError(f"module 'boundrun' has no attribute {name!r}")
        from boundrun import api

        return getattr(api, name)
