"""Writes a proposal that may be offered as the `Fix` that the document holds."""

from auditui.analysis.arrays import distinct, ratio
from auditui.analysis.outlook import is_projected
from auditui.analysis.replay import Saving
from auditui.checks.checklist import CheckEntry
from auditui.checks.proposal import Proposal
from auditui.checks.scope import Scope
from auditui.model.amounts import Amount
from auditui.model.fixes import Basis, Fix, Safety
from auditui.model.steps import EditJob, FileStep, Manual, Recipe, RunCommand
from auditui.model.targets import Measure, Subject, Target
from auditui.model.usage import PART_BY_KEY, Part
from auditui.plan.public_steps import public_step
from auditui.text.mask import one_line
from auditui.wording import has_template, say
from auditui.wording.steps import how_to_check, how_to_undo

_GROUP_CHARS = 200
_SHARE_DIGITS = 4


def edited_files(recipe: Recipe) -> list[str]:
    return list(dict.fromkeys(step.file for step in recipe.steps if isinstance(step, FileStep)))


def is_habit(recipe: Recipe) -> bool:
    return all(isinstance(step, Manual) for step in recipe.steps)


class FixWriter:
    def __init__(self, scope: Scope, proposal: Proposal, recipe: Recipe, saving: Saving) -> None:
        self._scope = scope
        self._proposal = proposal
        self._recipe = recipe
        self._saving = saving
        self._is_habit = is_habit(recipe)
        self._has_logs = bool(scope.scenarios)
        self._runs_seen = len(distinct(scope.ledger.run[saving.rows]))

    def fix(self, fix_id: str, entry: CheckEntry) -> Fix:
        proposal = self._proposal
        steps = [public_step(step, proposal.job) for step in self._recipe.steps]
        target = self._target()
        assumptions = self._assumptions()
        safety, question = self._safety_and_question()
        return Fix(
            id=fix_id,
            check=entry.id,
            step=entry.step,
            agent=self._scope.install.id,
            subject=proposal.finding.subject,
            title=self._title(),
            group=one_line(proposal.group, _GROUP_CHARS),
            job=proposal.job.id if proposal.job else "",
            evidence=[proposal.finding.title, *proposal.finding.evidence],
            facts=proposal.finding.facts,
            # What it saves
            standing=proposal.standing,
            basis=Basis.MEASURED if self._has_logs and not assumptions else Basis.ESTIMATED,
            saving=self._saving.period if self._has_logs else Amount(cost=None),
            weekly_saving=self._saving.weekly if self._has_logs else Amount(cost=None),
            assumption=" ".join(assumptions),
            runs_seen=self._runs_seen,
            per_request=proposal.per_request,
            # What it risks
            safety=safety,
            question=question,
            risk=self._sentence("risk"),
            max_delay_minutes=proposal.delay_minutes,
            # How it is made, checked and undone
            value=proposal.value,
            steps=steps,
            minutes=proposal.minutes,
            by_hand=self._is_by_hand(),
            files=self._file_digests(),
            then=self._recipe.then,
            target=target,
            validator=self._recipe.validator,
            validate=how_to_check(target, self._recipe.validator),
            undo=how_to_undo(steps),
        )

    def _sentence(self, name: str) -> str:
        """One of the fix's own sentences, in its form for a habit where it has one."""
        habit_key = f"{self._proposal.wording}.habit-{name}"
        if self._is_habit and has_template(habit_key):
            return say(habit_key, **self._proposal.words)
        return say(f"{self._proposal.wording}.{name}", **self._proposal.words)

    def _sentence_if_any(self, name: str) -> str:
        has_habit_form = self._is_habit and has_template(f"{self._proposal.wording}.habit-{name}")
        has_usual_form = has_template(f"{self._proposal.wording}.{name}")
        return self._sentence(name) if has_habit_form or has_usual_form else ""

    def _title(self) -> str:
        title = self._sentence("title")
        if self._scope.neighbours and not self._proposal.group:
            return say("names.with-agent", title=title, agent=self._scope.install.title)
        return title

    def _assumptions(self) -> list[str]:
        """There are none for a saving that is plain arithmetic on billed tokens."""
        sentences = []
        if self._proposal.effects.worst is not None:
            sentences.append(self._sentence_if_any("assumption"))
        scenarios = self._proposal.scenarios
        if self._runs_seen and scenarios and is_projected(self._scope.ledger, scenarios[0]):
            sentences.append(say("note.projected", runs=self._runs_seen))
        return sentences

    def _safety_and_question(self) -> tuple[Safety, str]:
        doubts = self._doubts()
        question = " ".join([self._sentence_if_any("question"), *doubts]).strip()
        if self._is_habit:
            return Safety.HABIT, question
        if doubts or self._proposal.safety is Safety.ASK:
            return Safety.ASK, question
        return self._proposal.safety, ""

    def _doubts(self) -> list[str]:
        """What its owner has to know, beyond the fix's own question."""
        scope = self._scope
        doubts = []
        if self._recipe.question:
            doubts.append(self._recipe.question)
        shared = [file for file in edited_files(self._recipe) if scope.levers.is_shared(file)]
        if shared:
            doubts.append(say("question.shared-files", files=shared))
        if self._proposal.reaches_jobs and scope.live_jobs and not self._is_habit:
            doubts.append(say("question.reaches-jobs", jobs=[job.name for job in scope.live_jobs]))
        return doubts

    def _is_by_hand(self) -> bool:
        steps = self._recipe.steps
        disk = self._scope.levers.disk
        if all(isinstance(step, Manual | EditJob) for step in steps):
            return True
        if disk.confined and any(isinstance(step, RunCommand) for step in steps):
            return True  # the commands for a copied home would act on this machine's agent
        return any(disk.path(file) is None for file in edited_files(self._recipe))

    def _file_digests(self) -> dict[str, str]:
        """A gateway rewrites its list of jobs on every tick, so an edit to that finds its job by id instead."""
        files = [file for file in edited_files(self._recipe) if file != self._scope.install.jobs_file]
        return {file: self._scope.levers.file_digest(file) for file in files}

    def _target(self) -> Target:
        proposal = self._proposal
        changes = proposal.watch
        if self._is_habit:
            changes = [watch for watch in changes if watch.subject is not Subject.SETTING]
        scenarios = [scenario.id for scenario in proposal.scenarios]
        fall = round(self._predicted_fall(), _SHARE_DIGITS)
        return Target(scenarios, proposal.measure, fall, changes=list(changes))

    def _predicted_fall(self) -> float:
        """The share by which this fix alone lowers its measure, in its scenarios."""
        ledger = self._scope.ledger
        before = self._scope.base
        after = self._saving.after
        measure = self._proposal.measure
        rows = ledger.rows(*self._proposal.scenarios)
        if measure in (Measure.PRICE, Measure.LIST_PRICE):
            return float(ratio((before.value[rows] - after.value[rows]).sum(), ledger.value[rows].sum()))
        part = PART_BY_KEY.get(measure)
        whole = ledger.tokens
        fall = (before.tokens[rows] - after.tokens[rows]).sum()
        if part in (Part.REASONING, Part.OUTPUT):
            whole = ledger.thinking if part is Part.REASONING else ledger.output - ledger.thinking
            fall = (before.output(rows) - after.output(rows)).sum()
        elif part is not None:
            whole = ledger.part(part).tokens
        return min(1.0, float(ratio(fall, whole[rows].sum())))
