"""The set-up's section of the audit's text."""

from boundrun.audit.layout import ROWS, Lines, label, names, some
from boundrun.audit.measures import Finding
from boundrun.base.dates import moment
from boundrun.base.files import with_tilde
from boundrun.base.words import counted


def setup_lines(setup: Finding) -> Lines:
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
        yield from some(lines)
    if (drift := setup["drift"]) is None:
        yield "  Drift: there is no earlier audit of this folder."
    else:
        changes = drift["changes"]
        yield f"  Drift since the audit of {moment(drift['since'])}:{'' if changes else ' none.'}"
        yield from some(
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
    yield from some(
        [
            f"  {each['tokens']:8,}  {with_tilde(each['path'])} ({each['kind']})"
            + (f", and {each['tokens_not_loaded']:,} not loaded" if each["tokens_not_loaded"] else "")
            for each in files
            if each["kind"] != "topic"
        ],
        2 * ROWS,
    )
    evidence = counted(host["conversations"], "conversation")
    verdict = f"never used in {evidence}" if host["conversations"] else "with no transcript to show their use"
    for kind, extensions in (("Skills", skills), ("MCP servers", servers)):
        if unused := [label(each["name"]) for each in extensions if not each["used"]]:
            yield f"    {kind} {verdict}: {names(unused, 2 * ROWS)}"
