"""Lists of run ids, oldest first, so that no look-up has to read the whole store or trust the clock."""

from __future__ import annotations

import os

from boundrun.base import files, system

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from boundrun.store.record import Record

_BLOCK_BYTES = 4096


def journal_path(root: str, kind: str, *key: str) -> str:
    """Keys may share a file, so whoever reads one checks each record against its key."""
    return os.path.join(root, "index", f"{kind}-{files.name_for(*key)}" if key else kind)


def command_key(record: Record) -> tuple[str, ...]:
    """Runs with the same key are reruns of each other."""
    return (record.conversation or "", record.cwd, *record.argv)


def journals_of(record: Record) -> list[str]:
    """Every list that the run stands in, apart from the list of all runs."""
    paths = [journal_path(record.root, "project", record.project)]
    paths.append(journal_path(record.root, "command", *command_key(record)))
    if record.conversation:
        paths.append(journal_path(record.root, "conversation", record.conversation))
    if record.name:
        paths.append(journal_path(record.root, "name", record.name))
    return paths


def append(path: str, run_id: str) -> None:
    with Locked(path) as journal:
        journal.append(run_id)


def newest_first(path: str) -> Iterator[str]:
    try:
        with open(path, "rb", buffering=0, opener=system.open_file) as file:
            offset, rest = file.seek(0, os.SEEK_END), ""
            while offset:
                size = min(offset, _BLOCK_BYTES)
                offset -= size
                rest, *ids = (system.read_at(file.fileno(), size, offset).decode("latin-1") + rest).split("\n")
                yield from filter(None, reversed(ids))
            yield from rest.split()
    except OSError:
        return


class Locked:
    """A small file of lines, held against every other boundrun."""

    def __init__(self, path: str) -> None:
        self._path = path

    def __enter__(self) -> Locked:
        while True:
            self._fd = files.open_private(self._path, os.O_RDWR | os.O_APPEND)
            system.lock(self._fd)
            if system.is_still_at(self._fd, self._path):
                return self
            os.close(self._fd)  # replaced or removed while we waited

    def __exit__(self, *_: object) -> None:
        os.close(self._fd)

    def append(self, line: str) -> None:
        size = os.fstat(self._fd).st_size
        if size and system.read_at(self._fd, 1, size - 1) != b"\n":  # a damaged end must not swallow the new line
            line = "\n" + line
        try:
            files.write_all(self._fd, f"{line}\n".encode())
        except OSError:  # half a line would spoil the next one
            os.ftruncate(self._fd, size)
            raise

    def first(self, count: int) -> list[str]:
        return system.read_at(self._fd, _BLOCK_BYTES, 0).decode("latin-1").split()[:count]

    def lines(self) -> list[str]:
        return system.read_at(self._fd, os.fstat(self._fd).st_size, 0).decode("latin-1").split()

    def replace(self, lines: list[str]) -> None:
        """The last thing to do while holding it: the lock stays with the file that is replaced."""
        if lines:
            files.replace(self._path, "\n".join([*lines, ""]).encode("latin-1"), is_held=True)
        else:
            files.remove(self._path)

    def last(self) -> str:
        return "".join(self.lines()[-1:])

    def supersede(self, line: str) -> None:
        """Make it the last line. Emptying a file costs ten times as much as appending, so that is done seldom."""
        if os.fstat(self._fd).st_size > _BLOCK_BYTES:
            os.ftruncate(self._fd, 0)
        self.append(line)
