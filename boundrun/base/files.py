"""Small file operations that several packages share."""

from __future__ import annotations

import os
import time

from boundrun.base import system

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

CHUNK_BYTES = 1 << 20
_PRIME = 222_222_222_222_227


def make_private_folder(path: str) -> None:
    """Create the folder and its missing parents with mode 0700, whatever the umask."""
    if os.path.isdir(path):
        return
    if (parent := os.path.dirname(path)) != path:  # else it is a drive that is not there
        make_private_folder(parent)
    try:
        os.mkdir(path, 0o700)
    except FileExistsError:
        if not os.path.isdir(path):
            raise
    os.chmod(path, 0o700)


def open_private(path: str, flags: int, mode: int = 0o600) -> int:
    """Open or create a file with this mode, whatever the umask, and never through a link."""
    flags |= os.O_CREAT | system.NO_LINK
    try:
        fd = system.open_file(path, flags, mode)
    except FileNotFoundError:
        make_private_folder(os.path.dirname(path))
        fd = system.open_file(path, flags, mode)
    system.set_mode(fd, mode)
    return fd


def write_all(fd: int, data: bytes) -> None:
    view = memoryview(data)
    while view:
        try:
            view = view[system.write(fd, view) :]
        except BlockingIOError:  # whoever shares the descriptor made it non-blocking
            import select

            select.select([], [fd], [])


def read_chunks(fd: int, size: int, offset: int = 0) -> Iterator[bytes]:
    """An open file, which may be growing or deleted, from the offset up to `size`."""
    while offset < size and (chunk := system.read_at(fd, min(CHUNK_BYTES, size - offset), offset)):
        offset += len(chunk)
        yield chunk


def replace(path: str, data: bytes, mode: int = 0o600, is_held: bool = False) -> None:
    """Give the file this content in one step, so that no reader sees half of it. `is_held`: we have it open."""
    draft = f"{path}.{os.urandom(4).hex()}.tmp"
    fd = open_private(draft, os.O_WRONLY | os.O_EXCL, mode)
    try:
        write_all(fd, data)
        system.move_over(draft, path, is_held)
    except BaseException:
        remove(draft)
        raise
    finally:
        os.close(fd)


def rewrite(path: str, text: str, new_mode: int = 0o600) -> None:
    """Replace a file that a person owns: a link to it stays a link, and its mode stays."""
    target = os.path.realpath(path)
    replace(target, text.encode(), os.stat(target).st_mode & 0o7777 if os.path.exists(target) else new_mode)


def remove(path: str) -> None:
    try:
        system.remove(path)
    except FileNotFoundError:
        pass


def remove_older(folder: str, seconds: float, most: int | None = None) -> None:
    """In a folder that holds only our own short-lived files. It need not exist."""
    oldest_kept, removed = time.time() - seconds, 0
    try:
        names = os.listdir(folder)
    except OSError:
        return
    for name in names:
        if removed == most:
            return
        path = os.path.join(folder, name)
        try:
            if os.lstat(path).st_mtime < oldest_kept:
                os.unlink(path)
                removed += 1
        except OSError:  # another boundrun was quicker
            continue


def absolute(path: str) -> str:
    """In a deleted working folder a relative path stays one, so that it fails where it is used and not here."""
    try:
        return os.path.abspath(os.path.expanduser(path))
    except OSError:
        return os.path.join(os.curdir, path)


def is_within(path: str, folder: str) -> bool:
    """Whether the path, with its links followed, is the folder or lies below it."""
    inner, outer = (os.path.normcase(os.path.join(os.path.realpath(each), "")) for each in (path, folder))
    return inner.startswith(outer)


def with_tilde(path: str) -> str:
    home = os.path.expanduser("~").rstrip(os.sep)
    native = path.replace("/", os.sep)
    return "~" + native[len(home) :] if home and native.startswith(home + os.sep) else path


def name_for(*key: str) -> str:
    """A file name for the key, by arithmetic that needs no import. The index is named so: it must not change."""
    data = "\0".join(["k", *key]).encode(errors="surrogatepass")
    return f"{int.from_bytes(data) % _PRIME:012x}"


def text_or_empty(path: str) -> str:
    """For looking only: a file that is to be changed is read strictly."""
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            return file.read()
    except OSError:
        return ""


def matching(folder: str, pattern: str) -> list[str]:
    """The files, in the order of their paths."""
    from glob import escape, glob

    return sorted(filter(os.path.isfile, glob(os.path.join(escape(folder), pattern), recursive=True)))
