"""Fills the templates, and inlines the style and the script."""

import os
import time
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from boundrun import __version__
from boundrun.audit.bill import RESULTS
from boundrun.audit.layout import names
from boundrun.audit.measures import Finding
from boundrun.audit.overview import WITH_REWRITES, overview, rate_rows
from boundrun.audit.stats import remarks
from boundrun.base.dates import moment
from boundrun.base.masking import redacted
from boundrun.hosts import titles_with
from boundrun.hosts.conversation import Conversation, Weights
from boundrun.report import chart, words
from boundrun.report.conversations import select
from boundrun.report.recent import Run
from boundrun.store import find

_PACKAGE = "boundrun.report"
_FILTERS = (words.label, words.whole, words.short, words.percent, words.counted, words.with_code, moment, names)
_MOST_TABLE_ROWS = 20
_TAIL_TOKENS = 300  # 20 lines of 60 bytes


def render(
    audit: Finding, conversations: list[Conversation], stats: Finding, runs: list[Run], **context: object
) -> bytes:
    """`context` has `has_older_runs`, the `budget`, and the filters `since`, `until` and `project`."""
    environment = Environment(
        loader=PackageLoader(_PACKAGE, "assets"),
        autoescape=True,
        finalize=_shareable,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    for function in _FILTERS:
        environment.filters[function.__name__] = function
    environment.globals.update(
        most_rows=_MOST_TABLE_ROWS, chart_height=chart.HEIGHT, has_log=_has_log, rate_rows=rate_rows
    )
    weights = Weights(**audit["profile"]["weights"])
    style, script = _asset("style.css"), _asset("page.js") + _asset("what-if.js")
    policy = f"default-src 'none'; style-src {_pin(style)}; script-src {_pin(script)}"
    page = environment.get_template("page.html").render(
        audit=audit,
        opening=overview(audit),
        results_share=sum(each["share"] for each in audit["bill"] if each["part"].startswith(RESULTS)),
        with_rewrites=WITH_REWRITES,
        stats=stats,
        remarks=remarks(stats),
        runs=runs,
        selection=select(conversations, weights, audit["rent"]["offenders"]),
        weights=weights,
        audited_hosts=titles_with("transcript"),
        tail_tokens=_TAIL_TOKENS,
        now=time.time(),
        version=__version__,
        style=style,
        script=script,
        policy=Markup(f"{policy}; base-uri 'none'; form-action 'none'"),
        **context,
    )
    return page.encode(errors="replace")


def _has_log(run_id: str) -> bool:
    record = find.with_id(run_id)
    return record is not None and os.path.exists(record.log)


def _shareable(value: Any) -> Any:
    """Every value passes here on its way into the page, so no template can forget to mask one."""
    return words.without_home(redacted(value)) if isinstance(value, str) and not isinstance(value, Markup) else value


def _asset(name: str) -> Markup:
    return Markup(files(_PACKAGE).joinpath("assets", name).read_text(encoding="utf-8"))


def _pin(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
