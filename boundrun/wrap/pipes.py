"""Which of a call's pipelines are watched, and the script that watches them.

`PRODUCER | FILTERS` runs as `{ PRODUCER | TAP; REPORT; } | FILTERS`. The group ends with the producer's status, so the
pipeline has as many parts as before, with the same statuses, and no filter is touched. No line moves.
"""

from __future__ import annotations

import sys

from boundrun.base.programs import is_filter, is_quiet, started_by
from boundrun.base.shell import as_argv, quoted
from boundrun.wrap.syntax import Element, Pipeline, Unsure, pipelines_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from boundrun.capture import Channel

# With these the shell would print or act on what we add, or read the words otherwise than we did.
_OBSERVERS = ("trap", "alias", "setopt", "emulate", "enable", "ulimit")
_TAP = "from boundrun.wrap.tap import main; main()"


class Watched:
    def __init__(self, script: str, producer: Element, filters: list[Element]) -> None:
        self.producer = producer
        self.text = script[producer.start : producer.end].removesuffix("2>&1").rstrip()
        self.argv = as_argv(self.text)
        names = dict.fromkeys(started_by(each.words)[0] for each in filters)
        self.filters = [name for name in names if name not in ("tee", "cat")] or list(names)


class Shape:
    """Of a script. A shape that is not known has nothing to watch, and may do anything."""

    def __init__(self, script: str) -> None:
        self.script = script
        self.watched: list[Watched] = []
        self.bare: list[list[str]] = []  # commands that may have much to say, and are not watched
        self.has_background = False
        try:
            pipelines = pipelines_in(script)
        except Unsure:
            self.bare = [["sh"]]
            return
        commands = [words for pipeline in pipelines for each in pipeline.elements for words in each.commands()]
        self._may_watch = not any(map(_observes, commands))
        self._take(pipelines)

    def _take(self, pipelines: list[Pipeline]) -> None:
        for pipeline in pipelines:
            elements, filters = pipeline.elements, 0
            while filters < len(elements) - 1 and is_filter(elements[-1 - filters].words):
                filters += 1
            producer = elements[-1 - filters]
            if pipeline.in_background:
                self.has_background = True
            elif filters and self._may_watch and not all(map(is_quiet, producer.commands())):
                self.watched.append(Watched(self.script, producer, elements[-filters:]))
            elif producer.inside and not filters:
                self._take(producer.inside)
            elif not filters:
                self.bare += [words for words in producer.commands() if not is_quiet(words)]

    def tapped(self, channel: Channel) -> str:
        """Each tap and each status reports on the channel. Without a working tap, `cat` stands in."""
        script, python = self.script, f"{quoted(sys.executable)} -E -P -c {quoted(_TAP)}"
        for number, watched in reversed(list(enumerate(self.watched))):
            start, (pipe, after) = watched.producer.start, watched.producer.pipe
            tap = f"{{ {python} {channel.name} {number} || command cat; }} 2>/dev/null"
            report = f'{{ echo "{number} $_br" {channel.redirection} || :; }} 2>/dev/null'
            ending = (
                f"{script[pipe:after]} {tap}; _br=${{PIPESTATUS[0]:-${{pipestatus[1]}}}}; {report}; exit $_br; }} |"
            )
            # Together with `set -e` it would end the group before the report.
            may_loosen = "pipefail" in script and not any(
                mark in watched.text for mark in ("|", "$?", "${?", "$_", "STATUS")
            )
            script = (
                f"{script[:start]}{{ {'set +o pipefail; ' * may_loosen}{script[start:pipe]}{ending}{script[after:]}"
            )
        return script


def _observes(words: list[str]) -> bool:
    traces = (word in ("xtrace", "verbose") or (word[:1] == "-" and ("x" in word or "v" in word)) for word in words[1:])
    return bool(words) and (words[0] in _OBSERVERS or (words[0] == "set" and any(traces)))
