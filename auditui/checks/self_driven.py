"""Turns that no person and no schedule started."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import groupby

import numpy as np

from auditui.analysis.arrays import Ints, ratio
from auditui.analysis.effects import SkipRequests
from auditui.analysis.places import place_of_run
from auditui.analysis.scenarios import Scenario
from auditui.checks.checklist import CheckEntry
from auditui.checks.proposal import FOLLOWED, Effects, Proposal, first_of
from auditui.checks.scope import Results, Scope
from auditui.model.drivers import Cause
from auditui.model.fixes import Finding, Standing
from auditui.model.setup import Hook
from auditui.model.steps import Manual, Recipe
from auditui.model.targets import Measure, Subject, Watch
from auditui.model.usage import Kind, Starter
from auditui.text import harmless
from auditui.wording import fact, say

Streak = list[int]
"""Runs of one session that follow each other with nobody speaking in between."""

_GOAL_HEADROOM = 1.5
_LEAST_GOAL_TOKENS = 20_000
_TO_THOUSANDS = -3
_FOLLOWS_WITHIN_SECONDS = 30


def _streaks(scope: Scope, starter: Starter) -> list[Streak]:
    ledger = scope.ledger

    def session_if_started(run: int) -> int | None:
        return int(ledger.session[ledger.run_first[run]]) if ledger.runs.example(run).starter is starter else None

    return [list(runs) for session, runs in groupby(scope.runs.tolist(), session_if_started) if session is not None]


def self_driven_turns(scope: Scope, entry: CheckEntry) -> Results:
    starters = {run.starter for run in scope.ledger.runs.examples_of(scope.runs)}
    if Starter.HOOK in starters:
        yield _stop_hook(scope, entry, _streaks(scope, Starter.HOOK))
    if Starter.GOAL in starters:
        yield _goals(scope, entry, _streaks(scope, Starter.GOAL))
    if Starter.REVIEWER in starters:
        yield _reviews(scope, entry, _streaks(scope, Starter.REVIEWER))
    if Starter.AGENT in starters:
        yield _echoes(scope, entry, _streaks(scope, Starter.AGENT))
    for scenario in scope.notable:
        if scenario.kind is Kind.SCRIPTED and _follows_the_user(scope, entry, scenario):
            yield _observer(scope, entry, scenario)


def _is_idle(scope: Scope, run: int) -> bool:
    return not scope.calls.count_by_run[run]


def _usual_starter(scope: Scope, streaks: list[Streak]) -> str:
    """The hook or the agent that began most of these turns; empty where the logs name none."""
    names = Counter(scope.ledger.runs.example(run).started_by for streak in streaks for run in streak)
    return next((name for name, _ in names.most_common() if name), "")


def _finding(scope: Scope, entry: CheckEntry, subject: str, title_key: str, streaks: list[Streak]) -> Finding:
    runs = [run for streak in streaks for run in streak]
    rows = scope.rows_of_runs(runs)
    spend = scope.ledger.spend(rows)
    longest = max(streaks, key=len)
    place = place_of_run(scope.ledger, longest[-1])
    facts = [
        fact("self-driven-turns.idle", idle=sum(_is_idle(scope, run) for run in runs), runs=len(runs)),
        fact("self-driven-turns.longest", place, runs=len(longest), time=scope.ledger.run_time.item(longest[0])),
    ]
    title = say(title_key, name=subject, runs=len(runs), share=scope.share_of_bill(spend))
    return scope.finding(entry, subject, title, facts, scope.scenarios_at(rows)[0], spend)


def _skipping(scope: Scope, finding: Finding, wording: str, lever: Callable[[], Recipe], rows: Ints) -> Proposal:
    return Proposal(
        finding=finding,
        wording=wording,
        lever=lever,
        effects=Effects([SkipRequests(rows)]),
        scenarios=scope.scenarios_at(rows),
        measure=Measure.RUN_COUNT,
        causes=(Cause.SELF_DRIVEN,),
        words={"name": finding.subject},
        key=wording,
    )


def _stop_hook(scope: Scope, entry: CheckEntry, streaks: list[Streak]) -> Proposal | Finding:
    """A turn that makes a call starts the agent's own count again, so only idle turns in a row can go."""
    blocks = int(entry["hook_blocks"])
    command = _usual_starter(scope, streaks)
    finding = _finding(scope, entry, harmless.command(command) or "Stop", "self-driven-turns.hook", streaks)
    needless = []
    for streak in streaks:
        for is_idle, runs in groupby(streak, partial(_is_idle, scope)):
            if is_idle:
                needless += list(runs)[blocks:]
    if not needless:
        finding.note = say("note.turns-did-work")
        return finding
    rows = scope.rows_of_runs(needless)
    by_hand = Recipe([Manual(say("step.mend-stop-hook", name=finding.subject))])
    lever = first_of(partial(scope.levers.limit_stop_hook, blocks, scope.projects_at(rows)), lambda: by_hand)
    proposal = _skipping(scope, finding, "fix-stop-hook", lever, rows)
    proposal.words["blocks"] = blocks
    proposal.watch = [Watch(Subject.SETTING, "stop hook")]
    proposal.reaches_jobs = True
    return proposal


def _goals(scope: Scope, entry: CheckEntry, streaks: list[Streak]) -> Proposal | Finding:
    """The budget leaves room for the longest goal that did work, and ends those that go on doing none."""
    ledger = scope.ledger
    finding = _finding(scope, entry, "goal", "self-driven-turns.goal", streaks)
    counted = ledger.prompt - ledger.read + ledger.output
    so_far = [np.cumsum([counted[ledger.run_rows[run]].sum() for run in streak]) for streak in streaks]
    at_work = [
        used
        for streak, totals in zip(streaks, so_far, strict=True)
        for run, used in zip(streak, totals.tolist(), strict=True)
        if not _is_idle(scope, run)
    ]
    budget = int(round(max(_LEAST_GOAL_TOKENS, _GOAL_HEADROOM * max(at_work, default=0)), _TO_THOUSANDS))
    needless = []
    for streak, totals in zip(streaks, so_far, strict=True):
        needless += streak[int(np.searchsorted(totals, budget)) + 1 :]
    if not needless:
        finding.note = say("note.turns-did-work")
        return finding
    rows = scope.rows_of_runs(needless)
    lever = partial(scope.levers.bound_goals, budget, scope.projects_at(rows))
    proposal = _skipping(scope, finding, "fix-goal", lever, rows)
    proposal.words["budget"] = budget
    proposal.watch = [Watch(Subject.SETTING, "goal budget")]
    return proposal


def _reviews(scope: Scope, entry: CheckEntry, streaks: list[Streak]) -> Proposal:
    finding = _finding(scope, entry, "approval reviews", "self-driven-turns.reviews", streaks)
    rows = scope.rows_of_runs(run for streak in streaks for run in streak)
    lever = partial(scope.levers.stop_reviews, scope.projects_at(rows))
    proposal = _skipping(scope, finding, "fix-reviews", lever, rows)
    proposal.words["runs"] = sum(map(len, streaks))
    proposal.watch = [Watch(Subject.SETTING, "reviewer")]
    if scope.share(scope.ledger.spend(rows)) < entry["reviews_share"]:
        proposal.standing = Standing.TRADE_OFF
    return proposal


def _echoes(scope: Scope, entry: CheckEntry, streaks: list[Streak]) -> Proposal | Finding:
    name = _usual_starter(scope, streaks) or "another agent"
    finding = _finding(scope, entry, name, "self-driven-turns.echo", streaks)
    late = [run for streak in streaks for run in streak[int(entry["exchanges"]) :]]
    needless = [run for run in late if scope.calls.count_by_run[run] <= 1]  # the one call sends the answer
    if not needless:
        finding.note = say("note.turns-did-work")
        return finding
    rows = scope.rows_of_runs(needless)
    proposal = _skipping(scope, finding, "fix-echo", partial(scope.levers.stop_echoes, scope.projects_at(rows)), rows)
    proposal.effects = FOLLOWED.effects(lambda followed: [SkipRequests(rows, 1 - followed)])
    return proposal


def _follows_the_user(scope: Scope, entry: CheckEntry, scenario: Scenario) -> bool:
    """Nearly all its runs begin just after a request of a chat, and there are too many for a person to start."""
    ledger = scope.ledger
    starts = ledger.run_time[ledger.runs_of(scenario)]
    chats = np.sort(ledger.time[ledger.rows(*scope.of_kind(Kind.INTERACTIVE))])
    if len(starts) < entry["observer_runs"] or not len(chats):
        return False
    before = np.searchsorted(chats, starts, side="right") - 1
    follows = (before >= 0) & (starts - chats[before] <= _FOLLOWS_WITHIN_SECONDS)
    return bool(ratio(follows.sum(), len(starts)) >= entry["observer_share"])


def _suspect_hook(scope: Scope, folders: list[str]) -> Hook | None:
    """The hook whose plugin the observer's folder is named after, or else the only one that sees every tool call."""
    hooks = [hook for hook in scope.install.hooks if hook.event == "PostToolUse"]
    named = [hook for hook in hooks if hook.plugin and any(hook.plugin.partition("@")[0] in each for each in folders)]
    if named:
        return named[0]
    return hooks[0] if len({hook.plugin or hook.command for hook in hooks}) == 1 else None


def _observer(scope: Scope, entry: CheckEntry, scenario: Scenario) -> Proposal:
    ledger = scope.ledger
    rows = ledger.rows(scenario)
    runs = ledger.runs_of(scenario)
    folders = scope.projects_at(rows)
    hook = _suspect_hook(scope, folders)
    name = scenario.name
    if hook:
        name = hook.plugin or harmless.command(hook.command) or name
    spend = ledger.spend(rows)
    facts = [fact("self-driven-turns.follows", place_of_run(ledger, runs[-1]), runs=len(runs), folders=folders)]
    title = say("self-driven-turns.observer", name=name, share=scope.share_of_bill(spend))
    by_hand = Recipe([Manual(say("step.find-observer", folders=folders))])
    lever = partial(scope.levers.disable_plugin, hook) if hook else lambda: by_hand
    proposal = _skipping(scope, scope.finding(entry, name, title, facts, scenario, spend), "fix-observer", lever, rows)
    proposal.key = scenario.id
    proposal.causes = (Cause.SCRIPTS, Cause.JOB)
    return proposal


def housekeeping_overhead(scope: Scope, entry: CheckEntry) -> Results:
    ledger = scope.ledger
    chores: dict[str, list[Scenario]] = {}
    for scenario in scope.of_kind(Kind.HOUSEKEEPING):
        chores.setdefault(ledger.runs[ledger.runs_of(scenario)[0]].name, []).append(scenario)
    for name, scenarios in chores.items():
        rows = ledger.rows(*scenarios)
        spend = ledger.spend(rows)
        if scope.share(spend) < entry["share"]:
            continue
        runs = sum(len(ledger.runs_of(scenario)) for scenario in scenarios)
        facts = [
            fact("housekeeping-overhead.runs", runs=runs, tokens=spend.tokens / runs, time=ledger.time[rows].max())
        ]
        title = say("housekeeping-overhead.title", name=name, share=scope.share_of_bill(spend))
        finding = scope.finding(entry, name, title, facts, scenarios[0])
        proposal = _skipping(scope, finding, "fix-chore", partial(scope.levers.stop_chore, name), rows)
        proposal.key = name
        proposal.causes = (Cause.HOUSEKEEPING,)
        proposal.standing = Standing.TRADE_OFF
        proposal.watch = [Watch(Subject.SETTING, "reviews")]
        yield proposal
