"""What became of each planned fix, from the set-up and from billed tokens. A prediction is never a measurement."""

from dataclasses import dataclass

from auditui.history.pairs import Pair, Pricer
from auditui.history.store import created
from auditui.jobs.schedule import UNKNOWN_SCHEDULE
from auditui.model.comparison import FixResult, Verdict
from auditui.model.document import Document
from auditui.model.fixes import Fix
from auditui.model.job import JobSource
from auditui.model.period import DAY
from auditui.model.scenarios import ScenarioRow, Tally
from auditui.model.usage import PART_BY_KEY
from auditui.plan.fingerprint import CRONTAB, fingerprint_key
from auditui.plan.wording import measure_name
from auditui.text.words import count, percent

_STEADY_MEASURES = ("context_files", "tool_schemas", "skills", "list-price")
"""One run shows these; the others vary with the work."""
_FEWEST_RUNS, _FEWEST_HABIT_RUNS = 2, 10
_WORKED, _PARTLY, _NOISE = 0.7, 0.2, 0.1


def verdicts(before: Document, after: Document, pairs: list[Pair], pricer: Pricer) -> list[FixResult]:
    """For the plan's fixes, and for alternatives that were made instead."""
    judge = _Judge(before, after, {old.id: (old, new) for old, new in pairs if old}, pricer)
    results = [(fix, judge.result(fix)) for fix in before.plan.fixes]
    instead = ((fix, judge.result(fix)) for fix in before.plan.alternatives if judge.is_made(fix))
    results += [(fix, result) for fix, result in instead if result.measured is not None]
    measured = [fix.target for fix, result in results if result.measured is not None]
    for fix, result in results:
        # The logs show one fall, and cannot say which of several fixes made it.
        alike = [t for t in measured if t.measure == fix.target.measure and {*t.scenarios} & {*fix.target.scenarios}]
        if result.measured is not None and len(alike) > 1:
            result.reason += f", together with {count(len(alike) - 1, 'other fix')}"
    return [result for _, result in results]


@dataclass
class _Judge:
    before: Document
    after: Document
    pairs: dict[str, tuple[ScenarioRow, ScenarioRow | None]]
    pricer: Pricer

    def is_made(self, fix: Fix) -> bool:
        for key in fix.target.watch:
            old, new = self.before.fingerprint.get(key), self.after.fingerprint.get(key)
            kind = key.split("|")[1]
            if kind in ("file", "skill") and old and new:
                if int(new) < int(old):
                    return True
            elif old != new and not (kind == "job" and new is None):
                return True
        return False

    def result(self, fix: Fix) -> FixResult:
        result = FixResult(
            id=fix.id,
            check=fix.check,
            subject=fix.subject,
            title=fix.title,
            verdict=Verdict.NOT_APPLIED,
            predicted=fix.target.share,
            measured=None,
            measure=measure_name(fix.target.measure),
            reason="",
        )
        if not self._job_outcome(fix, result):
            self._measure(fix, result)
        return result

    def _job_outcome(self, fix: Fix, result: FixResult) -> bool:
        """Settles a fix whose job is now a script, gone or failing. A broken job is very cheap."""
        old, new = (
            self.pairs.get(fix.target.scenarios[0], (None, None)) if len(fix.target.scenarios) == 1 else (None, None)
        )
        if old is None or old.job is None or fix.group != old.name:
            return False
        state, failing = (
            self.after.fingerprint.get(fingerprint_key(old.agent, f"job|{old.name}|{field}"))
            for field in ("state", "failing")
        )
        source, failed_before = (
            self.before.fingerprint.get(fingerprint_key(old.agent, f"job|{old.name}|{field}"))
            for field in ("source", "failing")
        )
        was_failing = old.baseline.failed * 4 > old.runs or failed_before == "True"
        fails = (new is not None and new.baseline.failed * 2 >= new.runs) or (
            failing == "True" and (new is None or state == "script")
        )
        moved_to_cron = any(
            key.startswith(CRONTAB) and int(lines) > int(self.before.fingerprint.get(key, 0))
            for key, lines in self.after.fingerprint.items()
        )
        is_gone = state == "off" or (state is None and new is None)
        if fails and not was_failing:
            result.verdict, result.reason = Verdict.BROKE_THE_JOB, "the job now fails"
        elif state == "script" or (is_gone and moved_to_cron) or (is_gone and fix.check == "failing-job"):
            result.reason = "the job is paused" if fix.check == "failing-job" else "the job now runs without a model"
            if fix.target.measure == "run-count":
                result.verdict, result.measured, result.before, result.after = (
                    Verdict.WORKED,
                    1.0,
                    old.runs / max(1, self.before.days),
                    0,
                )
        elif is_gone and not any(key.startswith(f"{old.agent}|") for key in self.after.fingerprint):
            result.verdict, result.reason = Verdict.TOO_FEW_RUNS, "the later audit does not cover this agent"
        elif is_gone and source == JobSource.SESSION:
            result.verdict, result.reason = Verdict.TOO_FEW_RUNS, "no runs; it fires only while its chat is open"
        elif is_gone and (state == "off" or (old.kind == "cron" and old.job.schedule != UNKNOWN_SCHEDULE)):
            result.verdict, result.reason = (
                Verdict.BROKE_THE_JOB,
                "the job was switched off or deleted, and nothing replaced it",
            )
        else:
            return False
        return True

    def _changed_at(self, fix: Fix) -> float:
        """A key that was removed has no time of its own, and takes that of the settings file."""
        changed, config = self.after.changed, fingerprint_key(fix.agent, "config")
        gone = (key for key in fix.target.watch if key not in self.after.fingerprint and "|file|" not in key)
        return max(
            [
                0,
                *(changed.get(key, 0) for key in fix.target.watch),
                *(changed.get(config, 0) for key in gone if key not in changed),
            ]
        )

    def _measure(self, fix: Fix, result: FixResult) -> None:
        is_habit, measure = not fix.target.watch, fix.target.measure
        if not is_habit and not self.is_made(fix):
            result.reason = "the set-up has not changed"
            return
        if is_habit and any(finding.check == fix.check and fix.id in finding.fixes for finding in self.after.findings):
            result.reason = "the audit finds it again"
            return
        since = self._changed_at(fix)
        sides = [
            (old, new, [t for t in new.tallies if t.start >= since] if new else [])
            for old, new in map(self.pairs.__getitem__, filter(self.pairs.__contains__, fix.target.scenarios))
        ]
        runs = sum(tally.runs for _, _, tallies in sides for tally in tallies)
        tasks = [self.pairs[old.parent] for old, _, _ in sides if old.parent in self.pairs]
        if measure == "run-count" and tasks:
            # A chore comes with the tasks that set it off, so a week with none of those shows nothing.
            occasions = sum(t.runs for _, new in tasks if new for t in new.tallies if t.start >= since)
            result.before = sum(old.runs for old, _, _ in sides) / sum(old.runs for old, _ in tasks)
            result.after, is_enough = runs / max(1, occasions), result.before * occasions >= 1
            result.measure, runs = "runs per task", occasions
        elif measure == "run-count":
            elapsed = min(self.after.end, created(self.after)) - since if since else self.after.days * DAY
            result.before = sum(old.runs for old, _, _ in sides) / max(1, self.before.days)
            result.after = runs / max(elapsed, 1) * DAY
            is_enough = result.before * elapsed / DAY >= _FEWEST_RUNS and bool(
                self.after.totals.tokens or elapsed >= DAY
            )
        else:
            # Each scenario weighs as it did before, so that a different mix of work is not taken for an effect.
            both = [(old, new, tallies) for old, new, tallies in sides if new and tallies]
            weight = sum(old.requests for old, _, _ in both) or 1
            result.before = sum(old.requests * self._figure(measure, old, old.tallies) for old, _, _ in both) / weight
            result.after = (
                sum(old.requests * self._figure(measure, new, tallies) for old, new, tallies in both) / weight
            )
            is_enough = runs >= (_FEWEST_HABIT_RUNS if is_habit else 1 if measure in _STEADY_MEASURES else _FEWEST_RUNS)
        if not is_enough or not result.before or (is_habit and self._overlaps()):
            result.verdict, result.before, result.after = Verdict.TOO_FEW_RUNS, None, None
            result.reason = f"{count(runs, 'run')} since the change" + "; a habit takes ten new runs to show" * is_habit
            return
        result.measured = fall = round(1 - result.after / result.before, 4)
        predicted = max(fix.target.share, 0.001)
        result.reason = f"over {count(runs, 'run')}"
        if fall >= _PARTLY * predicted:
            result.verdict = Verdict.WORKED if fall >= _WORKED * predicted else Verdict.PARTLY
        elif fall < -_NOISE:
            result.verdict, result.reason = Verdict.WORSE, f"it rose by {percent(-fall)} {result.reason}"
        else:
            result.verdict, result.reason = (
                Verdict.NO_EFFECT,
                "applied, and the logs show no change: the agent may be ignoring it",
            )

    def _overlaps(self) -> bool:
        """Runs that both audits saw cannot show a new habit."""
        ended = max(entry.last_seen for entry in self.before.coverage)
        return any(entry.first_seen and entry.first_seen < ended for entry in self.after.coverage)

    def _figure(self, measure: str, row: ScenarioRow, tallies: list[Tally]) -> float:
        tokens, requests = sum(t.tokens for t in tallies), max(1, sum(t.requests for t in tallies))
        if measure == "price":
            at_old_prices = self.pricer.weight(row) / row.weight if row.weight else 0
            return 1e6 * sum(t.weight for t in tallies) * at_old_prices / max(1, tokens)
        if measure == "list-price":
            return 1e6 * sum(t.list_weight for t in tallies) / max(1, tokens)
        if measure in PART_BY_KEY:
            return sum(t.parts[PART_BY_KEY[measure]] for t in tallies) / requests
        return tokens / (requests if measure == "request-size" else max(1, sum(t.runs for t in tallies)))
