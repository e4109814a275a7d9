"""Finds transcripts under paths, and tells by their content which host wrote them."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import closing
from itertools import islice

from boundrun.hosts import hosts_with, titles_with
from boundrun.hosts.compressed import lines_of, plain_name
from boundrun.hosts.conversation import Damage
from boundrun.hosts.reading import Source
from boundrun.hosts.rows import parse, time_of

_SUFFIXES = (".jsonl", ".jsonl.record")
_SKIPPED_FOLDERS = (".git", "node_modules")
_FIRST_LINES = 200


def discover(paths: list[str], may_be_missing: list[str]) -> tuple[list[Source], list[Damage]]:
    """Each transcript once, however many paths lead to it."""
    sources: list[Source] = []
    damage: list[Damage] = []
    seen: set[tuple[int, int]] = set()
    for given in paths:
        if given in may_be_missing and not os.path.lexists(given):
            continue
        for path in _candidates(given, damage):
            try:
                status = os.stat(path)
                if (status.st_dev, status.st_ino) in seen:
                    continue
                seen.add((status.st_dev, status.st_ino))
                if not stat.S_ISREG(status.st_mode):  # opening a pipe would wait for ever
                    raise OSError(errno.EINVAL, "not a regular file")
                source, is_json = _identify(path, status.st_size)
            except OSError as error:
                damage.append(Damage(path, error=error.strerror or str(error)))
                continue
            if source:
                sources.append(source)
            elif status.st_size and not is_json:
                damage.append(Damage(path, error="no readable row"))
            elif path == given:  # folders hold other JSON lines too, such as the history of prompts
                damage.append(Damage(path, error=not_a_transcript()))
    return sources, damage


def not_a_transcript() -> str:
    return f"not a transcript of {titles_with('transcript')}"


def _candidates(path: str, damage: list[Damage]) -> Iterator[str]:
    if not os.path.isdir(path):
        yield path
        path = os.path.join(plain_name(path).removesuffix(".jsonl"), "subagents")  # they are part of the conversation
        if not os.path.isdir(path):
            return

    def note(error: OSError) -> None:
        damage.append(Damage(error.filename, error=error.strerror or str(error)))

    # People move the hosts' own folders to other disks. Any other link could lead anywhere.
    followed = {name for host in hosts_with("transcript") for name in host.module("transcript").FOLDER_NAMES}
    walked = set()
    for folder, below, files in os.walk(path, onerror=note, followlinks=True):
        if (real := os.path.realpath(folder)) in walked:
            below.clear()
            continue
        walked.add(real)
        below[:] = sorted(
            name
            for name in below
            if name not in _SKIPPED_FOLDERS and (name in followed or not os.path.islink(os.path.join(folder, name)))
        )
        names = set(files)
        for name in sorted(names):
            plain = plain_name(name)
            if plain.endswith(_SUFFIXES) and (plain == name or plain not in names):  # the plain one is the newer
                yield os.path.join(folder, name)


def _identify(path: str, size: int) -> tuple[Source | None, bool]:
    """The transcript, if the file is one, and whether it had a row of JSON at all."""
    host, is_json, started = "", False, 0.0
    first: dict[str, str] = {}
    readers = {each.name: each.module("transcript") for each in hosts_with("transcript")}
    with closing(lines_of(path)) as lines:
        rows = (row for line in lines if (row := parse(line)) is not None)
        for row in islice(rows, _FIRST_LINES):
            is_json = True
            started = started or time_of(row)
            for name, reader in readers.items():
                if not host and (fields := reader.first_fields(row)) is not None:
                    host, first = name, fields
            if host and started:
                break
    return Source(path, host, size, started, first) if host else None, is_json
