"""With this folder on PYTHONPATH, boundrun runs as on macOS: no splice, no pipe size, and no /proc of its own.

psutil keeps /proc, since on macOS it has other ways to the same facts.
"""

import builtins
import errno
import fcntl
import os
import sys


def _without_proc(call):
    def refusing(path, *arguments, **options):
        is_ours = sys._getframe(1).f_globals.get("__name__", "").startswith("boundrun.")
        if is_ours and str(path).startswith("/proc/"):
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)
        return call(path, *arguments, **options)

    return refusing


vars(os).pop("splice", None)
vars(fcntl).pop("F_SETPIPE_SZ", None)
builtins.open = _without_proc(builtins.open)
os.readlink = _without_proc(os.readlink)
