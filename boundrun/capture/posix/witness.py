"""Tells a signal that went to our whole process group, and so to the command too, from one that went to us alone.

The system does not say which it was. So an idle shell waits in the group, and names the signals that it got.
"""

from __future__ import annotations

import os
import signal

from boundrun.capture.posix.pipes import readable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

# A trap breaks off `read` as the end of input does; `got` tells the two apart.
_SCRIPT = 'for n; do trap "echo $n; got=1" $n; done; while got=; read _ && echo . || [ "$got" ]; do :; done'
_ANSWER_S = 2.0  # it answers at once, unless someone has stopped it


class Witness:
    def __init__(self, numbers: Collection[int]) -> None:
        theirs, self._questions = os.pipe()
        self._answers, their_answers = os.pipe()
        actions = [(os.POSIX_SPAWN_DUP2, fd, to) for fd, to in ((theirs, 0), (their_answers, 1), (their_answers, 2))]
        argv = ["boundrun-witness", "-c", _SCRIPT, "sh", *(str(int(number)) for number in numbers)]
        try:
            self._pid = os.posix_spawn("/bin/sh", argv, {}, file_actions=actions)
        except OSError:  # out of processes: it will have no answer
            self._pid = 0
        self._unread = theirs  # so that a question to a dead witness is no broken pipe
        os.close(their_answers)

    def seen(self) -> set[int] | None:
        """What the group got since the last question, or None if it cannot tell."""
        os.write(self._questions, b"\n")
        answer = b""
        while b"." not in answer:
            more = readable([self._answers], _ANSWER_S) and os.read(self._answers, 4096)
            if not more:  # a signal that came before its traps were set has ended it
                died_of = self._end()
                return {died_of} if died_of not in (0, signal.SIGKILL) else None
            answer += more
        return {int(word) for word in answer.split() if word.isdigit()}

    @property
    def is_gone(self) -> bool:
        return not self._pid

    def dismiss(self) -> None:
        self._end()
        for fd in (self._questions, self._answers, self._unread):
            os.close(fd)

    def _end(self) -> int:
        """Returns the signal that it died of."""
        pid, self._pid = self._pid, 0
        try:
            ended, status = os.waitpid(pid, os.WNOHANG) if pid else (-1, 0)
            if not ended:
                os.kill(pid, signal.SIGKILL)
                status = os.waitpid(pid, 0)[1]
        except ChildProcessError:  # collected with the orphans, so its id may be another's by now
            return 0
        return os.WTERMSIG(status)
