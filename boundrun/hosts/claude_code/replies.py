"""Which rows of a thread belong to one API call.

An id alone does not say, since a gateway may give every reply the same. But no two calls of a thread in a row have
prompts of one size, and no call goes on after the user has typed again. Where a gateway's sizes are all equal too, a
reply's first block tells.
"""

from __future__ import annotations

from boundrun.hosts.rows import string

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from boundrun.hosts.claude_code.rows import Reply

_MOST_OPEN = 16  # ids that a later row may go on with: old clients mix their subagents' rows in one file


class Replies:
    """Its attributes are plain JSON, so that the status line can go on where it was."""

    def __init__(self) -> None:
        self.results = self.prompts = 0  # rows of each kind so far
        self.open: dict[str, list[Any]] = {}

    def names_of(self, reply: Reply, row: dict[str, Any]) -> tuple[str, str]:
        """The name of the row's call, and the one that the row would give it if it came first, as a copy may."""
        size, request = sum(reply.steps[0][:-1]), string(row.get("requestId"))
        place = string(row.get("uuid")) or f"{row.get('sessionId')} {self.results} {self.prompts} {size}"
        name = own = f"{reply.id} {request} {size}" if request else f"{reply.id} {place}"
        before = self.open.pop(reply.id, None)
        if before and self._goes_on(reply, size, request, *before[1:]):
            name = before[0]
        self.open[reply.id] = [name, size, request, reply.is_draft, self.results, self.prompts]
        if len(self.open) > _MOST_OPEN:
            del self.open[next(iter(self.open))]
        return name, own

    def _goes_on(
        self,
        reply: Reply,
        size: int,
        request: str,
        size_then: int,
        request_then: str,
        was_draft: bool,
        results_then: int,
        prompts_then: int,
    ) -> bool:
        if prompts_then != self.prompts or (request and request_then and request != request_then):
            return False
        is_unanswered = results_then == self.results
        if size == size_then:  # a reply's tools may start, and answer, before it has ended
            return is_unanswered or (size > 0 and (bool(request) or not reply.may_open))
        # Only the last row may have the true size: a gateway guesses at first, and the server's own tools add to it.
        return (was_draft and not reply.is_draft) or (bool(request) and is_unanswered)
