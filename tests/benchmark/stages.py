"""Times the stages of an audit, and prints a Markdown table in milliseconds of processor time.

python -m tests.benchmark.stages            on generated homes, each also at ten times its size
python -m tests.benchmark.stages HOME...    on the last 30 days that each has logs for
"""

import argparse
import gc
import os
import tempfile
import time
from contextlib import ExitStack, closing, suppress
from datetime import timedelta
from functools import partial
from pathlib import Path

import numpy as np

from auditui.agents import discovery
from auditui.analysis.division import divide
from auditui.audit import Audit
from auditui.checks import run_check
from auditui.cli import _OBJECTS_BETWEEN_COLLECTIONS
from auditui.model.answers import Answers
from auditui.model.errors import AuditError
from auditui.model.period import Period
from auditui.run import latest_week, run_audit
from auditui.scan.cache import Cache
from auditui.settings import cache_folder, load_settings
from tests.benchmark import homes, wizard

STAGES = ("Reading", "Analysis and plan", "Drivers", "Ceilings", "Runs", "Requests", "Quote")
_REPEATS = 9
_LISTED = 50
_SHAPES = {
    "chats": lambda home, scale: homes.write(home, "claude-code", (40 * scale, 25, 0)),
    "one session": lambda home, scale: homes.write(home, "claude-code", (1, 200 * scale, 0)),
    "fleet": lambda home, scale: homes.write(home, "openclaw-files", (4 * scale, 5, 4000 * scale, 100 * scale)),
    "500 projects": lambda home, scale: wizard.make("projects", home, scale / 10),
    "2 MB context file": lambda home, scale: wizard.make("context", home, scale / 10),
}


def _milliseconds(work):
    started = time.process_time()
    work()
    return 1000 * (time.process_time() - started)


def _quote(audit, place):
    with suppress(AuditError):  # the logs hold no text for it
        audit.quote(place)


def measure(*homes_in_turn):
    """For each stage, its least time on each home. The homes take turns, so that a busy moment slows them all."""
    with ExitStack() as stack:
        stages = zip(*(_stages(home, stack) for home in homes_in_turn), strict=True)
        times = [[[_milliseconds(work) for work in stage] for _ in range(_REPEATS)] for stage in stages]
    return np.min(times, axis=1)


def _stages(home, stack):
    """With a warm cache of its own. Each look-up is for the most expensive session."""
    os.environ["XDG_CACHE_HOME"] = stack.enter_context(tempfile.TemporaryDirectory())
    last_day = latest_week(discovery.Source((home,))).last_day
    source = discovery.Source((home,), period=Period.of_days(last_day - timedelta(days=29), last_day))
    audit = run_audit(source)
    session = audit.document.sessions[0]
    scopes = audit._advice.scopes
    ceiling = scopes[0].checklist.checks["long-context"]
    cache = stack.enter_context(closing(Cache(cache_folder())))
    sites = discovery.read(source, cache)
    return [
        partial(discovery.read, source, cache),
        lambda: Audit(source, sites, load_settings(), cache, Answers()).document,
        lambda: [divide(scope.ledger, scope.calls.results, scope.scenarios) for scope in scopes],
        lambda: [run_check(scope, ceiling) for scope in scopes],
        partial(audit.runs, session.scenario, _LISTED),
        partial(audit.requests, session.place, _LISTED),
        partial(_quote, audit, session.place),
    ]


def _print_row(name, cells):
    print("| " + " | ".join([name, *cells]) + " |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("homes", nargs="*", type=Path)
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)  # as the command does
    given = parser.parse_args().homes
    _print_row("Home", STAGES)
    _print_row("---", ["--:"] * len(STAGES))
    with tempfile.TemporaryDirectory() as scratch:
        for name in ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"):
            os.environ[name] = scratch
        for home in given:
            _print_row(home.name, [f"{took:.0f}" for (took,) in measure(home)])
        if not given:
            for name, write in _SHAPES.items():
                tenth, whole = (Path(scratch, name, size) for size in ("tenth", "whole"))
                write(tenth, 1)
                write(whole, 10)
                pairs = measure(tenth, whole)
                _print_row(name, [f"{large:.0f} ({large / small:.1f}x)" for small, large in pairs])


if __name__ == "__main__":
    main()
