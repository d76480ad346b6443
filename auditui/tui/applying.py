"""Applying and undoing: show the change, ask, do it in a worker, and say how it went."""

from functools import partial
from pathlib import Path

from rich.text import Text

from auditui.apply import undo
from auditui.apply.applier import Preview
from auditui.apply.journal import Record
from auditui.apply.undone import Undone
from auditui.history import store
from auditui.model.errors import AuditError
from auditui.model.fixes import Fix, Safety
from auditui.plan.offers import Offer
from auditui.tui import decisions
from auditui.tui.background import complain, in_background, tell
from auditui.tui.dialogs import Confirm, Notice
from auditui.tui.lines import BLANK, Line, bullets, instruction_lines, plain, quoted, section, sentence
from auditui.tui.messages import Changed, Read
from auditui.tui.state import State
from auditui.tui.tracker import FixState, FixStatus
from auditui.wording import say

_TO_DO = (FixStatus.WAITING, FixStatus.FAILED)


def change_lines(preview: Preview) -> list[Line]:
    changes = section(say("about.changes"), instruction_lines(preview.changes))
    return changes + section(say("about.by-hand"), instruction_lines(preview.by_hand))


def _confirmation_lines(fix: Fix, preview: Preview) -> list[Line]:
    """What is needed to say yes comes before the change, which can be a long script."""
    lines: list[Line] = [sentence(fix.question, "accent")] if fix.question else []
    lines.append(sentence(fix.risk, "muted"))
    lines += section(say("about.prompt"), quoted(preview.prompt))
    if preview.delivery:
        lines.append(plain(say("apply.delivery", delivery=preview.delivery), "muted"))
    return lines + change_lines(preview)


class Applying:
    def __init__(self, state: State) -> None:
        self._state = state
        self._app = state.app
        self._tracker = state.tracker

    def _note(self, fix_id: str, entry: FixState) -> None:
        self._tracker.entries[fix_id] = entry
        self._app.post_message(Changed())

    def _is_free(self) -> bool:
        if self._tracker.is_busy:
            complain(self._app, say("notice.busy"))
        return not self._tracker.is_busy

    def _fail(self, fix: Fix, reason: str) -> None:
        self._note(fix.id, FixState(FixStatus.FAILED, reason))
        complain(self._app, say("notice.not-applied", title=fix.title, reason=reason))

    # Applying

    def one(self, fix: Fix) -> None:
        if self._is_free():
            self._state.when_settled(lambda: self._preview([fix], say("dialog.apply", title=fix.title)))

    def all_safe(self) -> None:
        if self._is_free():
            self._state.when_settled(self._preview_the_safe)

    def _preview_the_safe(self) -> None:
        planned = self._state.document.plan.fixes
        safe = [fix for fix in planned if fix.safety is Safety.SAFE and self._tracker.status(fix) in _TO_DO]
        if safe:
            self._preview(safe, say("dialog.apply-safe", fixes=len(safe)))
        else:
            tell(self._app, say("notice.no-safe-fix"))

    def _preview(self, fixes: list[Fix], question: str) -> None:
        offers = [self._state.audit.offer(fix.id) for fix in fixes if fix.id in self._state.fixes]

        def look() -> dict[Offer, Preview | str]:
            return {offer: self._preview_or_reason(offer) for offer in offers}

        in_background(self._app, look, partial(self._ask, question))

    def _preview_or_reason(self, offer: Offer) -> Preview | str:
        try:
            return self._tracker.preview(offer)
        except AuditError as error:
            return str(error)

    def _ask(self, question: str, previews: dict[Offer, Preview | str]) -> None:
        lines: list[Line] = []
        possible: list[Offer] = []
        for offer, preview in previews.items():
            if isinstance(preview, str):
                self._fail(offer.fix, preview)
                continue
            if possible:
                lines.append(BLANK)
            if len(previews) > 1:
                lines.append(sentence(offer.fix.title, "bold"))
            lines += _confirmation_lines(offer.fix, preview)
            possible.append(offer)
        if not possible:
            return
        if self._state.source.demo:
            self._app.push_screen(Notice(say("dialog.demo"), lines))
            return
        is_by_hand = all(offer.fix.by_hand for offer in possible)
        dialog = Confirm(question, lines, say("key.will-do") if is_by_hand else say("key.yes-apply"))
        self._app.push_screen(dialog, lambda yes: self._confirmed(possible) if yes else None)

    def _confirmed(self, offers: list[Offer]) -> None:
        """Saying yes to the change answers its question."""
        if not self._is_free():
            return
        answers = self._state.answers
        for offer in offers:
            answers = decisions.yes(answers, self._state.fixes.get(offer.fix.id, offer.fix))
            self._note(offer.fix.id, FixState(FixStatus.WORKING))

        def give_up(reason: str) -> None:
            for offer in offers:
                self._fail(offer.fix, reason)

        self._state.answer(answers)
        self._state.when_settled(lambda: self._make_each(offers), give_up)

    def _make_each(self, offers: list[Offer]) -> None:
        if not offers:
            return
        offer, *others = offers
        document = self._state.document

        def make() -> tuple[list[str], Path, FixState]:
            recovered = undo.recover()
            baseline = store.keep_baseline(document, offer.fix.id)
            return recovered, baseline, self._tracker.make(offer)

        def made(result: tuple[list[str], Path, FixState]) -> None:
            recovered, baseline, entry = result
            self._state.saved_as = self._state.saved_as or baseline
            self._note(offer.fix.id, entry)
            for said in recovered:
                tell(self._app, said)
            if entry.left:
                tell(self._app, say("notice.steps-left", title=offer.fix.title))
            self._make_each(others)

        def failed(reason: str) -> None:
            self._fail(offer.fix, reason)
            self._make_each(others)

        in_background(self._app, make, made, failed)

    # Undoing

    def undo(self, record: Record) -> None:
        if self._is_free():
            applied = sentence(say("plan-page.applied-at", time=record.time), "muted")
            dialog = Confirm(say("dialog.undo", title=record.title), [applied], say("key.yes-undo"))
            self._app.push_screen(dialog, lambda yes: self._take_back(record) if yes else None)

    def _take_back(self, record: Record) -> None:
        audit_is_out_of_date = not self._tracker.was_made_here(record)

        def read_again(_: None = None) -> None:
            if audit_is_out_of_date:
                self._app.post_message(Read(self._state.source))

        def undone(result: Undone) -> None:
            self._note(record.fix, FixState())
            if result.is_whole and not result.notes:
                read_again()
                tell(self._app, say("notice.undone", title=record.title))
                return
            title = say("dialog.undone" if result.is_whole else "dialog.partly-undone", title=record.title)
            self._app.push_screen(Notice(title, _undone_lines(result)), read_again)

        def failed(reason: str) -> None:
            self._note(record.fix, FixState(FixStatus.APPLIED, reason))
            complain(self._app, say("notice.not-undone", title=record.title, reason=reason))

        self._note(record.fix, FixState(FixStatus.WORKING))
        in_background(self._app, lambda: self._tracker.take_back(record), undone, failed)


def _undone_lines(undone: Undone) -> list[Line]:
    lines: list[Line] = [bullets([*undone.kept, *undone.notes])]
    if undone.by_hand:
        lines += [Text(say("undo.by-hand"), "accent"), *instruction_lines(undone.by_hand)]
    return lines
