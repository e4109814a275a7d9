"""Runs a command and catches its output. `posix/` and `windows/` each define the names below, and are used by them."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    if sys.platform == "win32":
        from boundrun.capture.windows.ancestry import (
            goes_to_a_file,
            is_diverted,
            may_have_had_children,
            writes_to_the_caller_of,
        )
        from boundrun.capture.windows.probe import Probe, on_path
        from boundrun.capture.windows.prompt import is_prompting
        from boundrun.capture.windows.signals import Signals, die_of
        from boundrun.capture.windows.spawn import become, explain_failure, prepare_standard_streams, spawn
        from boundrun.capture.windows.supervise import Supervisor
        from boundrun.capture.windows.tap import Channel, relay
    else:
        from boundrun.capture.posix.ancestry import (
            goes_to_a_file,
            is_diverted,
            may_have_had_children,
            writes_to_the_caller_of,
        )
        from boundrun.capture.posix.probe import Probe, on_path
        from boundrun.capture.posix.prompt import is_prompting
        from boundrun.capture.posix.signals import Signals, die_of
        from boundrun.capture.posix.spawn import become, explain_failure, prepare_standard_streams, spawn
        from boundrun.capture.posix.supervise import Supervisor
        from boundrun.capture.posix.tap import Channel, relay
else:
    _MODULES = {
        "ancestry": ("goes_to_a_file", "is_diverted", "may_have_had_children", "writes_to_the_caller_of"),
        "probe": ("Probe", "on_path"),
        "prompt": ("is_prompting",),
        "signals": ("Signals", "die_of"),
        "spawn": ("become", "explain_failure", "prepare_standard_streams", "spawn"),
        "supervise": ("Supervisor",),
        "tap": ("Channel", "relay"),
    }

    def __getattr__(name):
        # One at a time, since the command is started before the rest is loaded.
        side = "windows" if sys.platform == "win32" else "posix"
        for module, names in _MODULES.items():
            if name in names:
                return getattr(__import__(f"{__name__}.{side}.{module}", fromlist=[name]), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__all__ = [
    "Channel",
    "Probe",
    "Signals",
    "Supervisor",
    "become",
    "die_of",
    "explain_failure",
    "goes_to_a_file",
    "is_diverted",
    "is_prompting",
    "may_have_had_children",
    "on_path",
    "prepare_standard_streams",
    "relay",
    "spawn",
    "writes_to_the_caller_of",
]
