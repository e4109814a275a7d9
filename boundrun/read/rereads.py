"""What a conversation knows of a file: the text that it was last given, until its context is compacted."""

import os
import re

from boundrun.base.files import read_chunks
from boundrun.base.settings import Settings
from boundrun.hosts.events import FileRead, Reader
from boundrun.read.change import since_last_read
from boundrun.read.secret_files import holds_secrets
from boundrun.store import reads

_WAY_TO_WHOLE = "Read it again now to get the whole file."
_OVERLAP_BYTES = 40


def forget(conversation: str) -> None:
    """For every reader in the conversation, its subagents included."""
    reads.forget(conversation)


def in_place_of(read: FileRead, settings: Settings) -> str | None:
    """The diff or one line, given the whole file as the host's own tool read it. None if that is to arrive as it is."""
    memory = Memory(read.reader, read.path, settings.keep_days)
    if not memory.may_keep(read.text):
        return None
    asks_again = memory.was_withheld and memory.text == read.text
    change = None if memory.text is None or asks_again else since_last_read(memory.text, read.text, _WAY_TO_WHOLE)
    if change and len(change) >= len(read.text):
        change = None
    # Unless it is on record that this answer was short, asking again could not give the whole file.
    return change if memory.keep(read.text, withheld=change is not None) else None


class Memory:
    """One reader's, of one file. `text` is None if the reader does not have the file."""

    def __init__(self, reader: Reader, path: str, keep_days: float) -> None:
        self._path, self._transcript, self._compaction = path, reader.transcript, reader.compaction
        self._transcript_bytes = _size(reader.transcript)
        self._copy = reads.Copy(reader.conversation, f"{reader.name}\0{os.path.realpath(path)}", keep_days)
        self.text: str | None = None
        self.was_withheld = False  # the last answer was a diff or one line
        self.unconfirmed: tuple[int, str] | None = None  # `text` counts if the transcript has this, after that offset
        if (kept := self._copy.load()) and not self._was_compacted_after(kept[1]["transcript_bytes"]):
            self.text, self.was_withheld = kept[0], kept[1]["withheld"]
            if printed := kept[1].get("unconfirmed"):
                self.unconfirmed = kept[1]["transcript_bytes"], printed

    def may_keep(self, text: str) -> bool:
        """If not, an earlier copy goes too."""
        if is_secret := holds_secrets(self._path, text):
            self._copy.drop()
        return not is_secret

    def keep(self, text: str, withheld: bool, unconfirmed: str = "") -> bool:
        facts = {"transcript_bytes": self._transcript_bytes, "withheld": withheld, "unconfirmed": unconfirmed}
        return self._copy.save(text, facts)

    def _was_compacted_after(self, offset: int) -> bool:
        """A transcript that shrank or cannot be read any more leaves it open, which counts as yes."""
        if self._transcript is None or self._transcript_bytes <= offset:
            return self._transcript_bytes < offset
        try:
            with open(self._transcript, "rb") as file:
                rest = b""
                for chunk in read_chunks(file.fileno(), self._transcript_bytes, offset):
                    if re.search(self._compaction, rest + chunk):
                        return True
                    rest = chunk[-_OVERLAP_BYTES:]
        except OSError:
            return True
        return False


def _size(path: str | None) -> int:
    try:
        return os.path.getsize(path) if path else 0
    except OSError:
        return 0
