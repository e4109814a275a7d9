"""The brief: the working state as facts, and those facts within a budget."""

import os
from dataclasses import dataclass, field

from boundrun.base.files import with_tilde
from boundrun.base.settings import BYTES_PER_TOKEN
from boundrun.base.text import fit, printable
from boundrun.brief.git_state import GitState
from boundrun.brief.places import places_in
from boundrun.brief.work import FileInWork, Ran, Work

HEADING = "[boundrun] brief"
_MOST_ITEMS = 25
_MOST_OUTLINED = 12
_MOST_REQUESTS = 4


@dataclass
class Section:
    """Items get their room in turns: the nth at `start + n * step`, and each fuller form of it `wait` later."""

    title: str
    start: float
    step: float
    wait: float
    items: list[list[str]] = field(default_factory=list)  # each item's forms, the shortest first
    unlisted: int = 0
    is_a_line_each: bool = False

    def text(self, chosen: dict[int, str]) -> str:
        if not chosen:
            return ""
        shown = [chosen[place] for place in sorted(chosen)]
        more = len(self.items) + self.unlisted - len(shown)
        joined = (f"\n{self.title}: " if self.is_a_line_each else "; ").join(shown)
        return f"{self.title}: {joined}{f' [+{more} more]' * (more > 0)}\n"


def brief(work: Work, git: GitState | None, folder: str, budget_bytes: int) -> str:
    sections = [*_files(work, folder), *_git(git, folder), *_commands(work), *_words(work)]
    for section in sections:
        section.unlisted += len(section.items[_MOST_ITEMS:])
        section.items = [[printable(form, redact=True) for form in forms] for forms in section.items[:_MOST_ITEMS]]
    if not any(section.items for section in sections):
        return f"{HEADING}: no work is on record.\n"
    return _packed(f"{HEADING}: the working state, quoted and counted, newest first.\n", sections, budget_bytes)


def _packed(heading: str, sections: list[Section], budget_bytes: int) -> str:
    turns = sorted(
        (section.start + place * section.step + fullness * section.wait, number, place, form)
        for number, section in enumerate(sections)
        for place, forms in enumerate(section.items)
        for fullness, form in enumerate(forms)
    )
    chosen: list[dict[int, str]] = [{} for _ in sections]
    texts = [""] * len(sections)
    for _, number, place, form in turns:
        wanted = {**chosen[number], place: form}
        text = sections[number].text(wanted)
        is_next = place == 0 or place - 1 in wanted  # so that what is left out is always the oldest
        if is_next and len("".join([heading, text, *texts[:number], *texts[number + 1 :]]).encode()) <= budget_bytes:
            chosen[number], texts[number] = wanted, text
    return heading + "".join(texts)


def _shown_path(path: str, folder: str) -> str:
    return fit(printable(with_tilde(path.removeprefix(os.path.join(folder, "")))), 200)


def _files(work: Work, folder: str) -> list[Section]:
    edited, read = Section("Edited", 0, 1.5, 1.5), Section("Read", 3, 1.5, 4)
    oldest_first = sorted(work.files.items(), key=lambda item: item[1].edited_at or 0)
    for path, file in reversed(oldest_first):
        section = read if file.edited_at is None else edited
        if section is edited or os.path.isfile(path):
            name = _shown_path(path, folder)
            section.items.append(_file_forms(path, name, file) if len(section.items) < _MOST_OUTLINED else [name])
    return [edited, read]


def _file_forms(path: str, name: str, file: FileInWork) -> list[str]:
    if not os.path.lexists(path):
        return [f"{name} (gone)"]
    is_edited = file.edited_at is not None
    places = places_in(path, file.edits if is_edited else file.reads, file.read_whole and not is_edited)
    listings = (", ".join(places[:most] + [f"+{len(places) - most}"] * (len(places) > most)) for most in (2, 5, 10))
    return list(dict.fromkeys([name, *(f"{name} ({fit(listing, 300)})" for listing in listings if listing)]))


def _git(git: GitState | None, folder: str) -> list[Section]:
    if git is None:
        return []
    changes = [[f"{letters} {_shown_path(path, folder)}"] for path, letters in list(git.changes.items())[:8]]
    branch = fit(f"branch {printable(git.branch)}", 120) + ", clean" * (not changes)
    return [Section("Git", 1, 2.5, 0, [[branch], *changes], len(git.changes) - len(changes))]


def _commands(work: Work) -> list[Section]:
    newest = list(reversed(work.commands.values()))
    last_edit = max((file.edited_at or 0 for file in work.files.values()), default=0)
    failed = sorted((ran for ran in newest if ran.failed), key=lambda ran: not ran.is_check)
    passed = [ran for ran in newest if ran.is_check and ran.exit == 0 and not ran.failed][:1]
    runs = {ran.command: ran.run for ran in newest if ran.run}
    large = [
        [f"`{fit(asked, 60)}` {size // BYTES_PER_TOKEN:,} tokens{_way_back(runs.get(asked, ''))}"]
        for asked, size in reversed(work.large.items())
        if asked not in (ran.command for ran in failed)
    ]
    return [
        Section("Failed", -2, 3.5, 1, [_failure_forms(ran, last_edit) for ran in failed], is_a_line_each=True),
        Section("Last passed", 2.5, 0, 0, [[f"`{fit(ran.command, 100)}`{_age(ran, last_edit)}"] for ran in passed]),
        Section("Large results seen", 5, 3, 0, large),
    ]


def _failure_forms(ran: Ran, last_edit: float) -> list[str]:
    forms = []
    for command_bytes, cause_bytes in ((50, 0), (70, 120), (140, 320)):
        cause = f": {fit(ran.cause, cause_bytes)}" if ran.cause and cause_bytes else ""
        status = f"exit {ran.exit}{_age(ran, last_edit)}"
        forms.append(f"`{fit(ran.command, command_bytes)}` {status}{cause}{_way_back(ran.run)}")
    return forms


def _age(ran: Ran, last_edit: float) -> str:
    return ", before the last edit" if ran.began < last_edit else ""


def _way_back(run: str) -> str:
    return f" (boundrun show {run})" if run else ""


def _words(work: Work) -> list[Section]:
    requests = work.requests[::-1][:_MOST_REQUESTS]
    quoted_already = fit(requests[0], 110) if requests else ""
    decisions = [text for text in reversed(work.decisions) if text not in quoted_already]
    return [
        Section("User asked", 0.5, 3, 4, _quoted(requests, 110, 300, 600), is_a_line_each=True),
        Section("User decided", 2, 2, 3, _quoted(decisions, 140, 300)),
        Section("To do", 2, 1.5, 5, _quoted(list(work.todos.values()), 80, 200)),
    ]


def _quoted(texts: list[str], *sizes: int) -> list[list[str]]:
    return [[f'"{fit(text, size)}"' for size in sizes] for text in texts]
