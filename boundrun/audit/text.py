"""An audit as text for one or two screens. Each section's heading says whether it is reported or estimated."""

from boundrun.audit.layout import ROWS, Lines, label, names, percent, some, table
from boundrun.audit.measures import Finding
from boundrun.audit.overview import WITH_REWRITES, Overview, overview, rate_rows
from boundrun.audit.setup_text import setup_lines
from boundrun.base.dates import moment
from boundrun.base.files import with_tilde
from boundrun.base.text import printable
from boundrun.base.words import counted, duration
from boundrun.hosts import titles_with

_MEASURES = {
    "input_tokens": "uncached input",
    "cache_read_tokens": "cached input",
    "cache_write_tokens": "cache writes",
    "output_tokens": "output",
    "calls": "calls",
    "wall_s": "wall time (s)",
    "weighted": "weighted (estimated)",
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
        opening = overview(found)
        parts = [
            _changes(opening),
            _bill(opening, found["profile"]["weighted"]),
            _effect(found["effect"]),
            _counts(found),
            _cost(found),
            _rent(found["rent"]),
            _saving(found["saving"]),
        ]
        parts += [render(found[name]) for name, render in (("replay", _replay), ("split", _split)) if name in found]
    else:
        parts = [_nothing(found, is_filtered)]
    if "setup" in found:
        parts.append(setup_lines(found["setup"]))
    if skipped := found["skipped_rows"]:
        parts.append(_skipped(skipped))
    if found["damage"]:
        parts.append(_damage(found["damage"]))
    return [[printable(line) for line in part] for part in parts]


def _nothing(found: Finding, is_filtered: bool) -> Lines:
    if is_filtered:
        yield "No conversation matches --since, --until and --project. Looked in:"
    else:
        yield f"No transcripts of {titles_with('transcript')} with a model call in them were found. Looked in:"
    yield from some([f"  {path}" for path in found["looked_in"]], 2 * ROWS)


def _advice(advice: Finding) -> Lines:
    yield f"{percent(advice['share']):>8}  {advice['change']}"
    basis = "guessing" if advice["is_guess"] else "assuming"
    parts = names([label(part) for part in advice["parts"]], 2) or "all parts"
    yield f"{'':8}  Saves {advice['weighted']:,} ({parts}), {basis} {advice['assumes']}."


def _changes(opening: Overview) -> Lines:
    yield "The changes worth most, with the share of the cost that each would have saved (estimated; they overlap)"
    for each in opening.best:
        yield from _advice(each)
    if not opening.best:
        yield "  None was found that would save much."


def _bill(opening: Overview, whole: int) -> Lines:
    yield "The whole bill, in weighted tokens: uncached input tokens of the same price (estimated)"
    rows = [(percent(each["share"]), each["weighted"], label(each["part"])) for each in opening.bill]
    yield from table(("share", "weighted", "part"), [*rows, ("", whole, "all")], left=(2,))
    for remark in opening.remarks:
        yield f"  {remark}"
    if opening.more:
        yield "  More changes:"
    for each in opening.more:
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
    yield from table(("", "tokens", "weight", "weighted (estimated)"), rows)
    yield f"  Cache hit rate {percent(profile['hit_rate'])}. Peak context {profile['peak_context']:,} tokens."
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
        f"  Calls above 200K of context {percent(profile['share_above_200k'])}, "
        f"above 400K {percent(profile['share_above_400k'])}. Subagents {percent(profile['subagents']['share'])}."
    )
    models = [f"{label(each['model']) or '(unnamed)'} {percent(each['share'])}" for each in profile["models"]]
    yield f"  Models: {names(models)}."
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
        yield f"  No price is known for {names([label(name) for name in money['unknown_models']])}: left out."
    if not money["available"]:
        yield f"  {money['note']}"
    rows = [(p["weighted"], percent(p["share"]), p["calls"], label(p["text"])) for p in profile["costliest_prompts"]]
    yield from table(("weighted", "share", "calls", "costliest prompts"), rows, left=(3,))


def _rent(rent: Finding) -> Lines:
    yield "Costly results: each is sent again with every later call, until a compaction (estimated)"
    yield (
        f"  {counted(rent['results'], 'result')} of {rent['tokens']:,} tokens: {rent['raw']:,} sent in all, "
        f"weighted {rent['weighted']:,}, {percent(rent['share'])} of the cost."
    )
    yield f"  {WITH_REWRITES}"
    rows = [
        (
            *(each[name] for name in ("tokens", "later_calls", "raw", "weighted")),
            each["pattern"] or "-",
            label(f"{each['tool']} {each['target']}") + (" (cut by the host)" if each["host_cut"] else ""),
        )
        for each in rent["offenders"][:ROWS]
    ]
    yield from table(("tokens", "calls", "sent in all", "weighted", "pattern", "result"), rows, left=(4, 5))
    for each in rent["patterns"]:
        yield f"  {each['pattern']} ({each['results']:,}, weighted {each['weighted']:,}): {each['remedy']}"


def _saving(saving: Finding) -> Lines:
    yield "What boundrun would have saved (estimated)"
    yield (
        f"  Of {counted(saving['shell_results'], 'shell result')}: {saving['shortened']:,} shorter, "
        f"{saving['lengthened']:,} longer, {saving['already_summaries']:,} already summarised."
    )
    yield (
        f"  Net {saving['tokens']:,} tokens: {saving['raw']:,} sent in all, weighted {saving['weighted']:,}, "
        f"{percent(saving['share'])} of the cost."
    )
    if (cut := saving["host_cut"])["results"]:
        yield f"  {cut['tokens']:,} of those tokens are from {counted(cut['results'], 'result')} that the host had cut."
    if saving["weighted"] > 0:
        yield f"  {WITH_REWRITES}"
        yield f"  This assumes no extra `show` or rerun: {saving['break_even_calls']:,} more calls would use it up."


def _effect(effect: Finding) -> Lines:
    yield "Does boundrun help? Runs of tests, builds and linters (estimated)"
    rows = rate_rows(effect)
    yield from table(("", "without boundrun", "with boundrun", ""), rows, left=(0, 3))
    yield f"  {effect['note']}" if rows else "  There were none."


def _replay(replay: Finding) -> Lines:
    yield "Replay: the same calls under other policies (estimated)"
    rows = [
        (
            each["label"],
            each["tokens"],
            percent(each["change"], "+"),
            each["weighted"],
            percent(each["weighted_change"], "+"),
            each["compactions"],
            duration(round(each["waiting_s"])),
        )
        for each in (replay["recorded"], *replay["policies"])
    ]
    yield from table(("policy", "tokens", "change", "weighted", "change", "compactions", "waiting"), rows)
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
        rows.append((name, cell(before[key]), cell(after[key]), percent(split["change"][key], "+")))
    yield from table(("", "before", "after", "change"), rows)
    if rates := rate_rows(split["effect"]):
        yield "  Runs of tests, builds and linters (estimated):"
        yield from table(("", "before", "after", ""), rates, left=(0, 3))
    if split["straddling"] or split["undated"]:
        yield f"  {split['straddling']:,} span the date and count as before; {split['undated']:,} have no date."
    yield f"  {split['note']}"


def _skipped(rows: dict[str, int]) -> Lines:
    kinds = names([label(kind) for kind in rows])
    yield f"Left out as bookkeeping, with no tokens in them: {counted(sum(rows.values()), 'row')} ({kinds})"


def _damage(damage: list[Finding]) -> Lines:
    def faults(each: Finding) -> Lines:
        if each["error"]:
            yield each["error"]
        if each["torn_last_line"]:
            yield "a torn last line"
        if each["bad_lines"]:
            yield counted(each["bad_lines"], "bad line")
        if unknown := each["unknown_rows"]:
            yield f"{counted(sum(unknown.values()), 'unknown row')} ({names([label(kind) for kind in unknown])})"

    yield f"Parts of {counted(len(damage), 'file')} could not be read; the rest is counted"
    worst_first = sorted(damage, key=lambda each: (not each["error"], -each["bad_lines"], not each["torn_last_line"]))
    yield from some([f"  {with_tilde(each['path'])}: {', '.join(faults(each))}" for each in worst_first])
