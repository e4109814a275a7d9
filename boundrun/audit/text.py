"""An audit as text for one or two screens. Each section's heading says whether it is reported or estimated."""

from collections.abc import Iterator, Sequence
from typing import Any

from boundrun.audit.advice import LARGE_SHARE
from boundrun.audit.bill import UNEXPLAINED
from boundrun.base.dates import moment
from boundrun.base.files import with_tilde
from boundrun.base.text import fit, printable
from boundrun.base.words import counted, duration
from boundrun.hosts import titles_with

Finding = dict[str, Any]
Lines = Iterator[str]

_ROWS = 5
_BEST_CHANGES = 3
_LEAST_PART = 0.01  # of the cost, for a row of its own
_LABEL_BYTES = 56
_MEASURES = {
    "input_tokens": "uncached input",
    "cache_read_tokens": "cached input",
    "cache_write_tokens": "cache writes",
    "output_tokens": "output",
    "calls": "calls",
    "wall_s": "wall time (s)",
    "weighted": "weighted (estimated)",
}
_RATES = {
    "piped": "piped into a filter",
    "hidden_failures": "failures that a pipe hid",
    "reruns": "reruns with no edit between",
    "reruns_after_failure": "failures run again unedited",
}
_ASSUMED = {
    "summary_tokens": "the summary's size",
    "context_after": "the context after it",
    "reread_tokens": "the re-reading",
    "seconds": "its time",
}


def sections(found: Finding, is_filtered: bool) -> list[list[str]]:
    """Each is a heading and its lines."""
    if found["totals"]["conversations"]:
        parts = [
            _changes(found),
            _bill(found),
            _counts(found),
            _cost(found),
            _rent(found["rent"]),
            _saving(found["saving"]),
            _effect(found["effect"]),
        ]
        parts += [render(found[name]) for name, render in (("replay", _replay), ("split", _split)) if name in found]
    else:
        parts = [_nothing(found, is_filtered)]
    if "setup" in found:
        parts.append(_setup(found["setup"]))
    if skipped := found["skipped_rows"]:
        names = _names([_label(kind) for kind in skipped])
        parts.append(
            iter(
                [f"Left out as bookkeeping, with no tokens in them: {counted(sum(skipped.values()), 'row')} ({names})"]
            )
        )
    if found["damage"]:
        parts.append(_damage(found["damage"]))
    return [[printable(line) for line in part] for part in parts]


def _table(headings: Sequence[str], rows: Sequence[Sequence[object]], left: Sequence[int] = (0,)) -> Lines:
    """The columns in `left` hold words; the others hold figures."""
    cells = [[f"{cell:,.0f}" if isinstance(cell, int | float) else str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(headings, *cells, strict=True)]
    for row in (headings, *cells) if cells else ():
        padded = (cell.ljust(widths[n]) if n in left else cell.rjust(widths[n]) for n, cell in enumerate(row))
        yield ("  " + "  ".join(padded)).rstrip()


def _some(lines: list[str], most: int = _ROWS) -> Lines:
    yield from lines[:most]
    if len(lines) > most:
        yield f"  ... and {len(lines) - most:,} more, which --json lists"


def _label(text: str) -> str:
    return fit(" ".join(printable(text).split()), _LABEL_BYTES)


def _percent(share: float | None, sign: str = "") -> str:
    return "-" if share is None else f"{share:{sign}.1%}"


def _nothing(found: Finding, is_filtered: bool) -> Lines:
    if is_filtered:
        yield "No conversation matches --since, --until and --project. Looked in:"
    else:
        yield f"No transcripts of {titles_with('transcript')} with a model call in them were found. Looked in:"
    yield from _some([f"  {path}" for path in found["looked_in"]], 2 * _ROWS)


def _advice(advice: Finding) -> Lines:
    yield f"{_percent(advice['share']):>8}  {advice['change']}"
    basis = "A guess" if advice["is_guess"] else "Assumes"
    parts = _names([_label(part) for part in advice["parts"]], 2) or "all parts"
    yield f"{'':8}  Saves {advice['weighted']:,} ({parts}). {basis}: {advice['assumes']}."


def _changes(found: Finding) -> Lines:
    yield "The changes worth most, as shares of the cost (estimated; they overlap)"
    for each in found["advice"][:_BEST_CHANGES]:
        yield from _advice(each)
    if not found["advice"]:
        yield "  None was found that would save much."


def _bill(found: Finding) -> Lines:
    yield "The whole bill, in weighted tokens: uncached input tokens of the same price (estimated)"
    *named, unexplained = found["bill"] or [{"part": UNEXPLAINED, "weighted": 0, "share": 0}]
    shown = [each for each in named if each["share"] >= _LEAST_PART]
    if len(small := named[len(shown) :]) > 1:
        sums = {key: sum(each[key] for each in small) for key in ("weighted", "share")}
        small = [{"part": f"{len(small)} smaller parts", **sums}]
    rows = [(_percent(each["share"]), each["weighted"], _label(each["part"])) for each in (*shown, *small, unexplained)]
    yield from _table(("share", "weighted", "part"), [*rows, ("", found["profile"]["weighted"], "all")], left=(2,))
    if unexplained["share"] >= LARGE_SHARE:
        yield "  Unexplained: prompts grew by more than anything in the transcripts accounts for."
    large = {each["part"] for each in named if each["share"] >= LARGE_SHARE}
    more = [a for a in found["advice"][_BEST_CHANGES:] if a["share"] >= LARGE_SHARE or large.intersection(a["parts"])]
    if more:
        yield "  More changes:"
    for each in more:
        yield from _advice(each)


def _counts(found: Finding) -> Lines:
    totals, over, profile = found["totals"], found["overcount"], found["profile"]
    yield (
        f"{counted(totals['conversations'], 'conversation')}, {counted(totals['turns'], 'API call')}, "
        f"{counted(totals['compactions'], 'compaction')} (reported by the host)"
    )
    kinds = {
        "input": "uncached input",
        "cache_read": "cache reads",
        "cache_write_5m": "cache writes, 5 minutes",
        "cache_write_1h": "cache writes, 1 hour",
        "output": "output",
    }
    rows = [
        (name, profile[f"{kind}_tokens"], f"x{profile['weights'].get(kind, 1):g}", profile["weighted_by_kind"][kind])
        for kind, name in kinds.items()
    ]
    rows.append(("all", over["tokens"], "", profile["weighted"]))
    yield from _table(("", "tokens", "weight", "weighted (estimated)"), rows)
    yield f"  Cache hit rate {_percent(profile['hit_rate'])}. Peak context {profile['peak_context']:,} tokens."
    if (gaps := profile["gaps"])["count"]:
        yield (
            f"  Gaps between calls: median {duration(float(gaps['seconds']['median']))}, "
            f"{gaps['over_5m']:,} over 5 minutes, {gaps['over_1h']:,} over an hour."
        )
    if over["factor"]:
        yield (
            f"  Adding up all {over['rows']:,} usage rows would give {over['raw_tokens']:,} tokens, "
            f"{over['factor']:.2f} times the true count."
        )
    if (unlisted := over["unlisted"])["calls"]:
        tokens = sum(number for name, number in unlisted.items() if name.endswith("_tokens"))
        yield f"  Not in these totals: {counted(unlisted['calls'], 'call')} for summaries or advice, {tokens:,} tokens."


def _cost(found: Finding) -> Lines:
    profile, money = found["profile"], found["money"]
    yield "The cost by context, model and prompt (estimated, in weighted tokens)"
    yield (
        f"  Calls above 200K of context {_percent(profile['share_above_200k'])}, "
        f"above 400K {_percent(profile['share_above_400k'])}. Subagents {_percent(profile['subagents']['share'])}."
    )
    models = [f"{_label(each['model']) or '(unnamed)'} {_percent(each['share'])}" for each in profile["models"]]
    yield f"  Models: {_names(models)}."
    if (busts := profile["cache_busts"])["count"]:
        worst = busts["largest"][0]
        yield (
            f"  {counted(busts['count'], 'cache bust')} cost {busts['weighted']:,} more; "
            f"the largest lost {worst['tokens']:,} cached tokens (cause: {worst['cause']})."
        )
    if money["usd"] is not None:
        sellers = ", ".join(sorted({each["provider"] for each in money["models"]}))
        beside = f", and ${money['unlisted_usd']:,.2f} for calls outside the totals" if money["unlisted_usd"] else ""
        yield f"  Money: ${money['usd']:,.2f} at list prices ({sellers}){beside}."
    if money["unknown_models"]:
        yield f"  No price is known for {_names([_label(name) for name in money['unknown_models']])}: left out."
    if not money["available"]:
        yield f"  {money['note']}"
    rows = [(p["weighted"], _percent(p["share"]), p["calls"], _label(p["text"])) for p in profile["costliest_prompts"]]
    yield from _table(("weighted", "share", "calls", "costliest prompts"), rows, left=(3,))


def _names(names: list[str], most: int = _ROWS) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def _rent(rent: Finding) -> Lines:
    yield "Rent: each tool result's size times the calls that were sent it (estimated)"
    yield (
        f"  {counted(rent['results'], 'result')} of {rent['tokens']:,} tokens: rent {rent['raw']:,}, "
        f"weighted {rent['weighted']:,}, {_percent(rent['share'])} of the cost."
    )
    rows = [
        (
            *(each[name] for name in ("tokens", "later_calls", "raw", "weighted")),
            each["pattern"] or "-",
            _label(f"{each['tool']} {each['target']}") + (" (cut by the host)" if each["host_cut"] else ""),
        )
        for each in rent["offenders"][:_ROWS]
    ]
    yield from _table(("tokens", "calls", "rent", "weighted", "pattern", "result"), rows, left=(4, 5))
    for each in rent["patterns"]:
        yield f"  {each['pattern']} ({each['results']:,}, weighted {each['weighted']:,}): {each['remedy']}"


def _saving(saving: Finding) -> Lines:
    yield "What boundrun would have saved (estimated)"
    yield (
        f"  Of {counted(saving['shell_results'], 'shell result')}: {saving['shortened']:,} shorter, "
        f"{saving['lengthened']:,} longer, {saving['already_summaries']:,} already summarised."
    )
    yield (
        f"  Net {saving['tokens']:,} tokens: rent {saving['raw']:,}, weighted {saving['weighted']:,}, "
        f"{_percent(saving['share'])} of the cost."
    )
    if (cut := saving["host_cut"])["results"]:
        yield f"  {cut['tokens']:,} of those tokens are from {counted(cut['results'], 'result')} that the host had cut."
    if saving["weighted"] > 0:
        yield f"  This assumes no extra `show` or rerun: {saving['break_even_calls']:,} more calls would use it up."


def _effect(effect: Finding) -> Lines:
    yield "Does boundrun help? Runs of tests, builds and linters (estimated)"
    if effect["without_boundrun"]["runs"] or effect["with_boundrun"]["runs"]:
        yield from _rates(effect, without_boundrun="without boundrun", with_boundrun="with boundrun")
        yield f"  {effect['note']}"
    else:
        yield "  There were none."


def _rates(effect: Finding, **titles: str) -> Lines:
    def cell(rate: Finding) -> str:
        return f"{rate['count']:,} of {rate['of']:,} ({rate['rate']:.0%})" if rate["of"] else "-"

    sides = [effect[name] for name in titles]
    rows = [
        ("runs", *(f"{side['runs']:,} in {counted(side['conversations'], 'conversation')}" for side in sides), ""),
        *((title, *(cell(side[key]) for side in sides), effect["verdicts"][key]) for key, title in _RATES.items()),
        ("the reruns' weighted cost", *(side["reruns_weighted"] for side in sides), ""),
    ]
    yield from _table(("", *titles.values(), ""), rows, left=(0, 3))


def _replay(replay: Finding) -> Lines:
    yield "Replay: the same calls under other policies (estimated)"
    rows = [
        (
            each["label"],
            each["tokens"],
            _percent(each["change"], "+"),
            each["weighted"],
            _percent(each["weighted_change"], "+"),
            each["compactions"],
            duration(round(each["waiting_s"])),
        )
        for each in (replay["recorded"], *replay["policies"])
    ]
    yield from _table(("policy", "tokens", "change", "weighted", "change", "compactions", "waiting"), rows)
    cost = replay["compaction"]
    yield (
        f"  An extra compaction is charged its summary, an uncached refill of {cost['context_after']:,} tokens "
        f"and {cost['reread_tokens']:,} read again."
    )
    if cost["assumed"]:
        yield f"  Assumed, for want of evidence: {', '.join(_ASSUMED.get(name, name) for name in cost['assumed'])}."


def _split(split: Finding) -> Lines:
    def cell(spread: Finding | None) -> str:
        return f"{spread['median']:,.0f} ({spread['min']:,.0f} to {spread['max']:,.0f})" if spread else "-"

    before, after = split["before"], split["after"]
    yield f"Before and after {moment(split['date'])}: the median conversation, and the range (reported by the host)"
    rows = [("conversations", before["conversations"], after["conversations"], "")]
    for key, name in _MEASURES.items():
        rows.append((name, cell(before[key]), cell(after[key]), _percent(split["change"][key], "+")))
    yield from _table(("", "before", "after", "change"), rows)
    if split["effect"]["before"]["runs"] or split["effect"]["after"]["runs"]:
        yield "  Runs of tests, builds and linters (estimated):"
        yield from _rates(split["effect"], before="before", after="after")
    if split["straddling"] or split["undated"]:
        yield f"  {split['straddling']:,} span the date and count as before; {split['undated']:,} have no date."
    yield f"  {split['note']}"


def _setup(setup: Finding) -> Lines:
    yield f"The set-up in {with_tilde(setup['folder'])}: what is sent with every call (estimated)"
    if not setup["hosts"]:
        yield "  No instruction file, memory, skill or MCP server was found."
    for host in setup["hosts"]:
        yield from _host(setup, host)
    notes = (
        [
            f"  Not loaded: {with_tilde(each['path'])} has {each['entries']:,} "
            f"{'entry' if each['entries'] == 1 else 'entries'} from line {each['from_line']} on."
            for each in setup["memory_not_loaded"]
        ],
        [f"  Nothing links to {with_tilde(each['path'])}" for each in setup["unlinked_topics"]],
        [
            f"  Duplicated, {each['tokens']:,} tokens: {with_tilde(each['path'])}:{each['line']} repeats "
            f"{with_tilde(each['same_as'])}:{each['same_as_line']} ({each['host']})"
            for each in setup["duplicates"]
        ],
        [f"  Could not read {with_tilde(each['path'])}: {each['why']}" for each in setup["unreadable"]],
    )
    for lines in notes:
        yield from _some(lines)
    if (drift := setup["drift"]) is None:
        yield "  Drift: there is no earlier audit of this folder."
    else:
        changes = drift["changes"]
        yield f"  Drift since the audit of {moment(drift['since'])}:{'' if changes else ' none.'}"
        yield from _some(
            [f"  {c['tokens']:+8,}  {c['change']}: {c['kind']} {with_tilde(c['name'])} ({c['host']})" for c in changes]
        )
    if setup["not_saved"]:
        yield f"  This state could not be kept for the next audit: {setup['not_saved']}"


def _host(setup: Finding, host: Finding) -> Lines:
    files, skills, servers = (
        [each for each in setup[key] if each["host"] == host["host"]] for key in ("files", "skills", "mcp_servers")
    )
    yield (
        f"  {host['host']}: {host['tokens']:,} tokens, with {counted(len(skills), 'skill')}"
        + (f", and {counted(len(servers), 'MCP server')} of unknown size" if servers else "")
    )
    yield from _some(
        [
            f"  {each['tokens']:8,}  {with_tilde(each['path'])} ({each['kind']})"
            + (f", and {each['tokens_not_loaded']:,} not loaded" if each["tokens_not_loaded"] else "")
            for each in files
            if each["kind"] != "topic"
        ],
        2 * _ROWS,
    )
    evidence = counted(host["conversations"], "conversation")
    verdict = f"never used in {evidence}" if host["conversations"] else "with no transcript to show their use"
    for kind, extensions in (("Skills", skills), ("MCP servers", servers)):
        if unused := [_label(each["name"]) for each in extensions if not each["used"]]:
            yield f"    {kind} {verdict}: {_names(unused, 2 * _ROWS)}"


def _damage(damage: list[Finding]) -> Lines:
    def faults(each: Finding) -> Lines:
        if each["error"]:
            yield each["error"]
        if each["torn_last_line"]:
            yield "a torn last line"
        if each["bad_lines"]:
            yield counted(each["bad_lines"], "bad line")
        if unknown := each["unknown_rows"]:
            yield f"{counted(sum(unknown.values()), 'unknown row')} ({_names([_label(kind) for kind in unknown])})"

    yield f"Parts of {counted(len(damage), 'file')} could not be read; the rest is counted"
    worst_first = sorted(damage, key=lambda each: (not each["error"], -each["bad_lines"], not each["torn_last_line"]))
    yield from _some([f"  {with_tilde(each['path'])}: {', '.join(faults(each))}" for each in worst_first])
