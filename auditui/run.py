"""The one entry point. The analysis is imported late, so that it loads while the workers already read."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from auditui.agents import discovery
from auditui.agents.discovery import Site, Source
from auditui.model.answers import Answers
from auditui.model.period import DAYS_A_WEEK, Period
from auditui.model.setup import Server
from auditui.scan.cache import Cache
from auditui.scan.scanner import Progress
from auditui.settings import cache_folder, load_settings
from auditui.wording import say, templates

if TYPE_CHECKING:
    from auditui.audit import Audit

_DAYS_SEARCHED = (45, 3660)
"""Recent logs first, so that years of older ones are read only when there are no others."""

Consent = Callable[[list[Server]], bool]
"""Whether these servers may be started."""


def run_audit(
    source: Source, answers: Answers | None = None, progress: Progress | None = None, probe: Consent | None = None
) -> "Audit":
    settings = load_settings()
    with closing(Cache(cache_folder())) as cache:
        sites = discovery.read(source, cache, progress, partial(_prepare, cache))
        cache.save()  # what was read is kept, even if the process is killed
        if probe:
            _probe(sites, probe)
        from auditui.audit import Audit

        return Audit(source, sites, settings, cache, answers or Answers())


def latest_week(source: Source, progress: Progress | None = None) -> Period | None:
    """The seven days up to the last request in the logs; None if they hold no request."""
    for days in _DAYS_SEARCHED:
        period = Period.last_days(days)
        with closing(Cache(cache_folder())) as cache:
            sites = discovery.read(replace(source, period=period), cache, progress)
        logged = (requests for install, _ in sites for requests in install.sessions.requests)
        times = (request.time for requests in logged for request in requests if request.output)
        latest = max(filter(period.holds, times), default=None)
        if latest is not None:
            last_day = date.fromtimestamp(latest)
            return Period.of_days(last_day - timedelta(days=DAYS_A_WEEK - 1), last_day)
    return None


def _prepare(cache: Cache) -> None:
    """Loads the analysis, and the vocabulary and price list that a first audit is sure to need."""
    import_module("auditui.audit")
    import_module("markdown_it")
    templates()
    if cache.is_empty:
        from auditui.analysis.tokens import TokenCounter

        import_module("genai_prices.data")
        TokenCounter(cache).count(" ")


def _probe(sites: list[Site], consent: Consent) -> None:
    from auditui.scan.mcp import list_tools

    local = [(install, server) for install, _ in sites for server in install.servers.values() if server.command]
    if not local or not consent([server for _, server in local]):
        return
    for install, server in local:
        server.schemas = list_tools(server)
        if not server.schemas:
            install.problems.append(say("probe.no-answer", name=server.name))
