"""Applies a fix whole or not at all, and records how to take it back."""

import time
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from auditui.agents import AGENTS
from auditui.agents.nested import dig
from auditui.apply import commands, files, journal
from auditui.apply.drafts import Drafts
from auditui.apply.journal import JobChange, Record, SystemJobChange
from auditui.apply.undo import roll_back
from auditui.jobs.rewrite import rewrite
from auditui.model.errors import AuditError, Refused
from auditui.model.job import JobEdit
from auditui.model.steps import EditJob, FileStep, Manual, RunCommand
from auditui.plan.offers import Offer
from auditui.plan.ranking import exclude_each_other
from auditui.text.mask import for_screen, mask, printable
from auditui.wording import say
from auditui.wording.steps import Instruction, instruction, instructions

_PATH_FLAGS = ("-script", "workdir", "-cwd")
"""Only the value of such a flag is a path. A prompt that starts with `~/` is not one."""


@dataclass
class Preview:
    """For the screen only, as it can quote a job's prompt."""

    changes: list[Instruction] = field(default_factory=list)
    """What auditui does."""
    by_hand: list[Instruction] = field(default_factory=list)
    """What is left for the user."""
    prompt: str = ""
    delivery: str = ""


class Applier:
    """Applies the fixes of one audit. It knows its own edits, so that only other changes to a file are refused."""

    def __init__(self, crontab: Path | None) -> None:
        self._crontab = crontab
        self._written: dict[tuple[str, str], str] = {}
        """The digest that our latest edit left, by install and file."""
        self._job_edits: dict[tuple[str, str], dict[str, JobEdit]] = {}
        """The edits of each system job that the user has been given, by fix."""
        self._made: dict[str, Offer] = {}

    def preview(self, offer: Offer) -> Preview:
        """Raises `AuditError` if the fix could not be made as things stand."""
        self._refuse_a_second_route(offer)
        steps = offer.recipe.steps
        job = offer.proposal.job
        preview = Preview()
        if job:
            preview.prompt = for_screen(job.prompt or job.checklist or "")
            preview.delivery = job.delivery
        edits = instructions([step for step in steps if not isinstance(step, Manual | EditJob)])
        manual = [instruction(step) for step in steps if isinstance(step, Manual)]
        if offer.fix.by_hand:
            preview.by_hand = _masked([*edits, *manual])
        else:
            self._drafts(offer)  # only to see that it raises nothing
            preview.changes = _masked(edits)
            preview.by_hand = _masked(manual)
        system_job = self._system_job(offer)
        if system_job:
            preview.by_hand += _new_texts(system_job)
        return preview

    def _refuse_a_second_route(self, offer: Offer) -> None:
        """Each was worked out for the job as it was, so the second would not keep its promise."""
        for made in self._made.values():
            if made.fix.id != offer.fix.id and exclude_each_other(made, offer):
                raise AuditError(say("apply.other-route", title=made.fix.title))

    def _edits_so_far(self, offer: Offer, step: EditJob) -> dict[str, JobEdit]:
        return self._job_edits.setdefault((offer.fix.agent, step.job), {})

    def _system_job(self, offer: Offer) -> SystemJobChange | None:
        """The job's text before and after this fix, both with the fixes that were applied before it."""
        for step in offer.recipe.steps:
            if isinstance(step, EditJob):
                job = offer.scope.install.jobs[step.job]
                earlier = [edit for fix, edit in self._edits_so_far(offer, step).items() if fix != offer.fix.id]
                try:
                    before = {text.file: text.new for text in rewrite(job, earlier)}
                    after = rewrite(job, [*earlier, step.edit])
                except Refused as reason:
                    raise AuditError(str(reason)) from None
                texts = [replace(text, old=before.get(text.file, text.old)) for text in after]
                return SystemJobChange([text for text in texts if text.new != text.old], step.summary)
        return None

    def _drafts(self, offer: Offer) -> Drafts:
        try:
            for name, audited in offer.fix.files.items():
                if offer.scope.levers.file_digest(name) not in (audited, self._written.get((offer.fix.agent, name))):
                    raise AuditError(say("apply.changed", file=name))
            steps = [step for step in offer.recipe.steps if isinstance(step, FileStep)]
            drafts = Drafts(offer.scope.levers.disk, steps)
        except OSError as error:
            raise AuditError(say("apply.cannot-read", file=str(error.filename), cause=error.strerror)) from None
        drafts.refuse_to_delete_a_last_copy(offer.scope.install.files)
        return drafts

    def apply(self, offer: Offer) -> None:
        """Of a fix that is to be made by hand, only the edit of a system job is noted, for later ones to build on."""
        self._refuse_a_second_route(offer)
        if not offer.fix.by_hand:
            with journal.lock():
                self._make(offer)
            self.note_edits(offer)
        self._made[offer.fix.id] = offer
        self.note_shown(offer)

    def note_shown(self, offer: Offer) -> None:
        """Later texts of the same system job then include this fix."""
        for step in offer.recipe.steps:
            if isinstance(step, EditJob):
                self._edits_so_far(offer, step)[offer.fix.id] = step.edit

    def note_edits(self, offer: Offer) -> None:
        for name in offer.fix.files:
            self._written[offer.fix.agent, name] = offer.scope.levers.file_digest(name)

    def note_undone(self, offer: Offer) -> None:
        self.note_edits(offer)
        self._made.pop(offer.fix.id, None)
        for edits in self._job_edits.values():
            edits.pop(offer.fix.id, None)

    def _make(self, offer: Offer) -> None:
        record = self._record(offer)
        try:
            _carry_out(offer, record)
        except (AuditError, OSError) as error:
            raise AuditError(_roll_back_after(error, record)) from None
        except BaseException as error:
            _roll_back_after(error, record)
            raise

    def _record(self, offer: Offer) -> Record:
        disk = offer.scope.levers.disk
        return Record(
            format=journal.FORMAT,
            fix=offer.fix.id,
            title=offer.fix.title,
            home=str(disk.folder),
            time=time.time(),
            state=journal.PENDING,
            watch=[],
            files=self._drafts(offer).changes,
            changes=offer.fix.target.changes,
            agent=offer.fix.agent,
            root=offer.scope.install.root,
            system_job=self._system_job(offer),
            is_copy=disk.confined,
            crontab=str(self._crontab.absolute()) if self._crontab else "",
        )


def _carry_out(offer: Offer, record: Record) -> None:
    """The record is saved ahead of each change, so that a crash at any point can be rolled back."""
    record.save()
    for change in record.files:
        files.write(Path(change.path), change.written or b"", change.mode)
    for step in offer.recipe.steps:
        if isinstance(step, RunCommand):
            _run(offer, step, record)
    if not record.is_copy and commands.is_installed(offer.recipe.validator):
        commands.run(offer.recipe.validator)
    replace(record, state=journal.APPLIED).save()


def _run(offer: Offer, step: RunCommand, record: Record) -> None:
    change = JobChange(step.job, step.key, _with_paths(offer, step.undo), before=_job_field(offer, step))
    commands.startable(change.undo)  # what could not be undone is not done
    record.jobs.append(change)
    record.save()
    try:
        commands.run(_with_paths(offer, step.argv))
    finally:  # a command that fails can have made its change all the same
        change.after = _job_field(offer, step)
        record.save()


def _roll_back_after(error: BaseException, record: Record) -> str:
    """Says what went wrong, and what is left of the fix."""
    try:
        left = roll_back(record).kept
    except (AuditError, OSError) as second:
        return say("apply.not-rolled-back", cause=str(error), second=str(second))
    if left:
        return say("apply.left-over", cause=str(error), left=" ".join(left))
    return say("apply.nothing-changed", cause=str(error))


def _masked(steps: list[Instruction]) -> list[Instruction]:
    return [each._replace(block=for_screen(each.block)) for each in steps]


def _new_texts(job: SystemJobChange) -> list[Instruction]:
    """A text with a secret is left out, as a masked line would not run."""
    showable = [text for text in job.texts if mask(text.new) == text.new]
    blocks = [Instruction(text.where, printable(text.new), text.language) for text in showable]
    return [Instruction(job.summary), *blocks]


def _job_field(offer: Offer, step: RunCommand) -> object:
    install = offer.scope.install
    return dig(AGENTS[install.agent].stored_job(offer.scope.levers.disk, install.root, step.job), *step.key)


def _with_paths(offer: Offer, argv: list[str]) -> list[str]:
    words = argv[:1]
    for word in argv[1:]:
        is_path = word.startswith("~/") and words[-1].endswith(_PATH_FLAGS)
        words.append(str(offer.scope.levers.disk.path(word)) if is_path else word)
    return words
