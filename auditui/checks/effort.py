"""How much the model thinks, and how much it says."""

from collections import Counter
from functools import partial

import numpy as np

from auditui.analysis.arrays import Floats, Ints, median_of, ratio
from auditui.analysis.effects import CutSegments, CutThinking, CutWords, Effect
from auditui.analysis.places import place_of_row, place_of_run
from auditui.analysis.scenarios import Scenario
from auditui.checks.checklist import CheckEntry
from auditui.checks.job_proposals import job_finding, job_proposal
from auditui.checks.proposal import FOLLOWED, Assumption, Effects, Proposal
from auditui.checks.scope import Results, Scope
from auditui.model.drivers import Cause
from auditui.model.facts import Fact
from auditui.model.fixes import Standing
from auditui.model.steps import Manual, Recipe
from auditui.model.targets import JobField, Measure, Subject, Watch
from auditui.model.usage import Kind, Talk
from auditui.wording import fact, say

_RUNS_QUOTED = 3
_LOW_EFFORTS = ("none", "off", "minimal", "low", "medium")


def _resent(scope: Scope, rows: Ints, talk: Talk) -> Ints:
    """The segments in which these responses come back as history."""
    ledger = scope.ledger
    follows = np.zeros(ledger.size + 1, np.bool_)
    follows[rows + 1] = True
    return np.flatnonzero((ledger.segment_talk == talk) & follows[ledger.segment_start])


def _less_thinking(scope: Scope, rows: Ints, keep: float) -> Effects:
    resent = _resent(scope, rows, Talk.THINKING)
    return Assumption.of_what_is_left(keep).effects(lambda left: [CutThinking(rows, left), CutSegments(resent, left)])


def _effort_of(scope: Scope, run: int) -> str:
    return scope.ledger.options_at(scope.ledger.run_first.item(run)).effort


def _thinks_hard(scope: Scope, entry: CheckEntry, run: int) -> bool:
    if scope.ledger.thinking_per_request[run] < entry["reasoning_per_request"]:
        return False
    effort = _effort_of(scope, run)
    return not effort or effort in scope.checklist.models.high_efforts


def _largest_thoughts(scope: Scope, runs: list[int]) -> list[Fact]:
    ledger = scope.ledger
    thought = {run: float(ledger.thinking[ledger.run_rows[run]].sum()) for run in runs}
    facts = []
    for run in sorted(runs, key=lambda run: -thought[run])[:_RUNS_QUOTED]:
        time = ledger.run_time.item(run)
        calls = int(scope.calls.count_by_run[run])
        facts.append(
            fact("excess-reasoning.run", place_of_run(ledger, run), time=time, tokens=thought[run], calls=calls)
        )
    return facts


def excess_reasoning(scope: Scope, entry: CheckEntry) -> Results:
    yield from _in_jobs(scope, entry)
    yield from _in_chats(scope, entry)


def _in_jobs(scope: Scope, entry: CheckEntry) -> Results:
    for job in scope.jobs:
        short = [run for run in job.current if len(scope.ledger.run_rows[run]) <= entry["job_requests"]]
        runs = [run for run in short if _thinks_hard(scope, entry, run)]
        if len(runs) <= len(job.current) / 2 or not (job.routine or job.silent or not job.tools):
            continue
        title = say("excess-reasoning.job", name=job.name, runs=len(runs))
        finding = job_finding(scope, entry, job, title, _largest_thoughts(scope, runs))
        lever = partial(scope.job_levers.set_effort, job.job, "low")
        effects = _less_thinking(scope, scope.rows_of_runs(runs), entry["keep"])
        proposal = job_proposal(job, finding, "fix-job-effort", lever, effects, Measure.REASONING, JobField.EFFORT)
        proposal.standing = Standing.TRADE_OFF
        proposal.words["keep"] = entry["keep"]
        yield proposal


def _is_small_talk(scope: Scope, entry: CheckEntry, run: int) -> bool:
    ledger = scope.ledger
    return bool(
        scope.calls.count_by_run[run] <= entry["calls"]
        and 0 < len(ledger.runs.example(run).prompt) <= entry["prompt_chars"]
        and ledger.words[ledger.run_rows[run][-1]] <= entry["reply_tokens"]
    )


def _in_chats(scope: Scope, entry: CheckEntry) -> Results:
    ledger = scope.ledger
    runs = [run for chat in scope.of_kind(Kind.INTERACTIVE) for run in ledger.runs_of(chat)]
    runs = [run for run in runs if _thinks_hard(scope, entry, run)]
    if not runs:
        return
    rows = scope.rows_of_runs(runs)
    value = ledger.thinking[rows] * ledger.output_price[rows] + ledger.talk(Talk.THINKING).value[rows]
    share = float(ratio(value.sum(), scope.spend.weight))
    small = [run for run in runs if _is_small_talk(scope, entry, run)]
    if not small and share < entry["share"]:
        return
    model = next(iter(ledger.by_model(rows)))
    effort = Counter(_effort_of(scope, run) for run in runs).most_common(1)[0][0]
    facts = [fact("excess-reasoning.small", runs=len(small))] if small else []
    facts += _largest_thoughts(scope, small or runs)
    scenarios = scope.scenarios_at(rows)
    finding = scope.finding(
        entry,
        model,
        say("excess-reasoning.chats", model=model, share=float(ratio(value.sum(), ledger.total.weight))),
        facts,
        scenarios[0],
    )
    if not effort and scope.install.settings.get("effort") in _LOW_EFFORTS:
        return
    lower = "high" if effort not in ("", "high") and not small else "medium"
    yield Proposal(
        finding=finding,
        wording="fix-effort",
        lever=partial(scope.levers.lower_effort, model, lower, scope.projects_at(rows)),
        effects=_less_thinking(scope, rows, entry["keep_in_chats"]),
        scenarios=scenarios,
        measure=Measure.REASONING,
        causes=(Cause.THINKING,),
        standing=Standing.TRADE_OFF,
        words={"model": model, "effort": lower, "keep": entry["keep_in_chats"]},
        watch=[Watch(Subject.SETTING, "effort")],
        reaches_jobs=True,
    )


def verbose_output(scope: Scope, entry: CheckEntry) -> Results:
    ledger = scope.ledger
    words = np.minimum(ledger.words, ledger.output - ledger.thinking)
    is_last = np.append(ledger.run[1:] != ledger.run[:-1], True)
    for scenario in scope.notable:
        rows = ledger.rows(scenario)
        replies = rows[is_last[rows]]
        between = rows[~is_last[rows]]
        if scenario.is_job and len(replies) and median_of(words[replies]) >= entry["reply_tokens"]:
            yield _long_replies(scope, entry, scenario, replies, words[replies])
        elif len(between) >= entry["narrated_steps"] and words[between].mean() >= entry["narration_tokens"]:
            yield _narration(scope, entry, scenario, between, words[between])


def _fewer_words(scope: Scope, entry: CheckEntry, rows: Ints, words: Floats) -> Effects:
    ledger = scope.ledger
    prose_share = ratio(words, (ledger.output - ledger.thinking)[rows])
    resent = _resent(scope, rows, Talk.REPLIES)

    def given(followed: float) -> list[Effect]:
        cut = followed * (1 - entry["keep"])
        return [CutWords(rows, 1 - cut * prose_share), CutSegments(resent, 1 - cut)]

    return FOLLOWED.effects(given)


def _wordy(scope: Scope, entry: CheckEntry, scenario: Scenario, title: str, rows: Ints, words: Floats) -> Proposal:
    longest = int(rows[words.argmax()])
    place = place_of_row(scope.ledger, longest)
    facts = [fact("verbose-output.longest", place, time=scope.ledger.time[longest], tokens=words.max())]
    return Proposal(
        finding=scope.finding(entry, scenario.name, title, facts, scenario),
        wording="fix-narration",
        lever=partial(scope.levers.add_instruction, say("instruction.no-narration"), scope.projects_at(rows)),
        effects=_fewer_words(scope, entry, rows, words),
        scenarios=[scenario],
        measure=Measure.OUTPUT,
        causes=(Cause.WRITING, Cause.JOB),
        standing=Standing.TRADE_OFF,
        words={"name": scenario.name, "keep": entry["keep"]},
        key=scenario.id,
        group=scenario.name,
        minutes=2,
    )


def _narration(scope: Scope, entry: CheckEntry, scenario: Scenario, rows: Ints, words: Floats) -> Proposal:
    title = say("verbose-output.narration", name=scenario.name, tokens=words.mean())
    return _wordy(scope, entry, scenario, title, rows, words)


def _long_replies(scope: Scope, entry: CheckEntry, scenario: Scenario, rows: Ints, words: Floats) -> Proposal:
    title = say("verbose-output.replies", name=scenario.name, tokens=words.mean())
    proposal = _wordy(scope, entry, scenario, title, rows, words)
    proposal.wording = "fix-short-answer"
    proposal.lever = lambda: Recipe([Manual(say("step.add-to-prompt", name=scenario.name), say("instruction.short"))])
    proposal.job = scenario.job
    return proposal
