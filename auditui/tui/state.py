"""One reading of the logs, with the user's answers and place in it. Every page draws from this."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from textual.app import App

from auditui.audit import Audit
from auditui.history import store
from auditui.model.answers import Answers
from auditui.model.document import Document
from auditui.model.errors import AuditError
from auditui.model.fixes import Fix
from auditui.model.period import Period
from auditui.tui import decisions
from auditui.tui.background import complain, in_background
from auditui.tui.messages import Changed
from auditui.tui.tracker import FixTracker
from auditui.tui.walk import OVERVIEW, Stop, StopKind, Walk, routes
from auditui.wording import say

Then = Callable[[], object]
Failed = Callable[[str], object]


class LoadedAudit(NamedTuple):
    audit: Audit
    progress: store.Progress
    tracker: FixTracker
    has_baseline: bool
    latest_week: Period | None
    """Looked for only when the period has no usage."""
    problems: list[str]
    may_save: bool
    """False where the stored answers cannot be read, so that they are not overwritten."""


class State:
    def __init__(self, app: App[Any], reading: LoadedAudit) -> None:
        self.app = app
        self.source = reading.audit.source
        self.progress = reading.progress
        self.tracker = reading.tracker
        self.has_baseline = reading.has_baseline
        self.latest_week = reading.latest_week
        self.audit = reading.audit
        self.fixes = {fix.id: fix for fix in self.document.plan.all_fixes}
        self.walk = Walk(self.document, self.audit.settings.questions)
        self.stop: Stop = OVERVIEW
        self.saved_as: Path | None = None
        self._may_save = reading.may_save and not self.source.demo
        self._is_revising = False
        self._waiting: list[tuple[Then, Failed | None]] = []
        self.progress.answers = decisions.with_whole_ids(self.answers, self.document.plan)

    @property
    def document(self) -> Document:
        return self.audit.document

    @property
    def answers(self) -> Answers:
        return self.progress.answers

    def is_answered(self, stop: Stop) -> bool:
        if stop.kind is StopKind.OWN_QUESTION:
            return bool(self.answers.questions.get(stop.key))
        its_routes = routes(self.fixes[stop.key], self.fixes)
        decided = self.answers.chosen | self.answers.rejected
        return any(fix.id in decided or fix.is_answered or self.tracker.is_made(fix) for fix in its_routes)

    def may_change(self, fixes: list[Fix]) -> bool:
        """A decision on a fix that is applied would make the plan differ from the set-up. Says so if not."""
        made = next(filter(self.tracker.is_made, fixes), None)
        if made:
            complain(self.app, say("notice.undo-first", title=made.title))
        return made is None

    def answer(self, answers: Answers, then: Then | None = None) -> None:
        """`then` runs once the plan follows the answers."""
        if answers != self.answers:
            self.progress.answers = answers
            self.remember()
            self.app.post_message(Changed())
            self._revise()
        if then:
            self.when_settled(then)

    def when_settled(self, then: Then, failed: Failed | None = None) -> None:
        if self._is_revising:
            self._waiting.append((then, failed))
        else:
            then()

    def _revise(self) -> None:
        """One revision at a time, so that quick answers are worked out together."""
        if self._is_revising:
            return
        self._is_revising = True
        audit = self.audit
        answers = self.answers
        in_background(self.app, lambda: with_document(audit.revised(answers)), self._revised, self._not_revised)

    def _revised(self, audit: Audit) -> None:
        self._is_revising = False
        self.audit = audit
        self.fixes = {fix.id: fix for fix in self.document.plan.all_fixes}
        self.walk.update(self.document)
        self.app.post_message(Changed())
        if audit.answers != self.answers:
            self._revise()
            return
        for then, _ in self._take_waiting():
            then()

    def _take_waiting(self) -> list[tuple[Then, Failed | None]]:
        waiting = self._waiting
        self._waiting = []
        return waiting

    def _not_revised(self, reason: str) -> None:
        self._is_revising = False
        self.progress.answers = decisions.with_whole_ids(self.audit.answers, self.document.plan)
        self.remember()
        self.app.post_message(Changed())
        complain(self.app, say("notice.answer-lost", reason=reason))
        for _, failed in self._take_waiting():
            if failed:
                failed(reason)

    def remember(self) -> None:
        self.progress.step = self.stop.step
        self.progress.question = self.stop.key
        if not self._may_save:
            return
        try:
            store.save_progress(self.source, self.progress)
        except AuditError as error:
            self._may_save = False
            complain(self.app, str(error))

    @property
    def can_be_a_baseline(self) -> bool:
        return not self.source.demo and bool(self.document.totals.tokens)

    def save_baseline(self, then: Then, failed: Failed | None = None) -> None:
        """`then` also runs for an audit that cannot be a baseline."""

        def saved(path: Path) -> None:
            self.saved_as = path
            self.progress.is_finished = True
            self.remember()
            then()

        def save() -> None:
            in_background(self.app, lambda: store.save(self.document, over=self.saved_as), saved, failed)

        self.when_settled(save if self.can_be_a_baseline else then, failed)


def with_document(audit: Audit) -> Audit:
    """Works the document out now, in a worker, and not while a key waits."""
    _ = audit.document
    return audit
