"""The files that every request carries."""

from collections.abc import Callable
from functools import partial

from auditui.analysis.arrays import joined
from auditui.analysis.effects import CutEntries, Effect
from auditui.checks.checklist import CheckEntry, pattern
from auditui.checks.copies import Copy, find_copies
from auditui.checks.proposal import Assumption, Effects, Proposal
from auditui.checks.scope import NotApplicable, Results, Scope
from auditui.checks.sections import Section, Sections
from auditui.model.answers import Fate
from auditui.model.drivers import Cause
from auditui.model.facts import Fact
from auditui.model.fixes import Finding, Safety, Standing
from auditui.model.setup import ContextFile
from auditui.model.steps import Passage, Recipe
from auditui.model.tables import BlockRow
from auditui.model.targets import Measure, Subject, Watch
from auditui.text import blocks
from auditui.text.mask import one_line
from auditui.wording import fact, say

_POINTER_CHARS = 140
_LISTED_BLOCKS = 8
_PATH_CHARS = 200
_LEFT_UNREAD = Assumption(worst=0.6, expected=0.9, best=1.0)
"""The share of sessions that never open the moved text."""


def _sections(scope: Scope) -> Sections:
    return scope.once(Sections)


def _all_copies(scope: Scope) -> list[Copy]:
    return find_copies(scope, scope.checklist.checks["duplicate-context"], _sections(scope))


def _deleted(scope: Scope) -> list[Copy]:
    """A copy goes only while its original stays where it is."""
    answers = scope.answers.blocks
    return [
        copy
        for copy in scope.once(_all_copies)
        if copy.can_go
        and answers.get(copy.section.id, Fate.DELETE) is Fate.DELETE
        and not _is_moved(scope, copy.original)
        and copy.section.file.path not in scope.never_touch.files
    ]


def _is_moved(scope: Scope, section: Section) -> bool:
    answer = scope.answers.blocks.get(section.id)
    if answer is None:
        return section.rarity is not None and not section.must_stay
    return answer is not Fate.KEEP


def _cut(file: ContextFile, removed: list[Section], added_chars: int) -> tuple[float, float]:
    """The share of what they sent that goes, and its tokens a request. Over a cap, cut text flows into the gap."""
    sent = {block.key: len(block.text) for block in blocks.split(file.sent)}
    chars = sum(len(section.block.text) for section in removed)
    after = len(file.text) - chars + added_chars
    freed = max(0, len(file.sent) - min(file.cap or after, after))
    were_sent = sum(sent.get(section.block.key, 0) for section in removed)
    return min(1.0, freed / max(1, were_sent)), sum(section.tokens for section in removed) * freed / max(1, chars)


def _proposal(
    scope: Scope, finding: Finding, wording: str, lever: Callable[[], Recipe], removed: list[Section], *, is_move: bool
) -> Proposal:
    by_file: dict[str, list[Section]] = {}
    for section in removed:
        by_file.setdefault(section.file.path, []).append(section)
    cuts = {path: _cut(in_file[0].file, in_file, _POINTER_CHARS if is_move else 0) for path, in_file in by_file.items()}

    def given(unread: float) -> list[Effect]:
        entries = {path: joined(section.entries for section in in_file) for path, in_file in by_file.items()}
        return [CutEntries(entries[path], 1 - unread * share) for path, (share, _) in cuts.items()]

    path = removed[0].file.path if is_move else ""
    return Proposal(
        finding=finding,
        wording=wording,
        lever=lever,
        effects=_LEFT_UNREAD.effects(given) if is_move else Effects(given(1.0)),
        scenarios=scope.carriers(joined(section.entries for section in removed)),
        measure=Measure.CONTEXT_FILES,
        causes=(Cause.CONTEXT_FILES, Cause.JOB),
        words={"file": path, "blocks": len(removed), "titles": [section.block.title for section in removed]},
        key=path,
        group=path,
        watch=[Watch(Subject.FILE, name) for name in by_file],
        minutes=3,
        per_request=round(sum(tokens for _, tokens in cuts.values())),
        is_answered=any(section.id in scope.answers.blocks for section in removed),
    )


def _lines(section: Section) -> dict[str, object]:
    block = section.block
    return {"first": block.first_line, "last": block.last_line, "title": block.title, "tokens": section.tokens}


def _rarity_fact(scope: Scope, section: Section) -> Fact:
    return fact(
        f"rarity.{section.rarity or 'chosen'}",
        section.place(scope.install.id),
        touched=section.touched,
        runs=len(_sections(scope).sample),
        **_lines(section),
    )


def _rare_finding(scope: Scope, entry: CheckEntry, title_key: str, sections: list[Section]) -> Finding:
    path = sections[0].file.path
    largest = sorted(sections, key=lambda section: -section.tokens)[:_LISTED_BLOCKS]
    title = say(title_key, file=path, tokens=sum(section.tokens for section in sections))
    finding = scope.finding(entry, path, title, [_rarity_fact(scope, section) for section in largest])
    if scope.scenarios:
        _, finding.at_stake = scope.ledger.sent(joined(section.entries for section in sections))
    return finding


def _rare_text(
    scope: Scope, entry: CheckEntry, title_key: str, in_file: list[Section], least: float
) -> Proposal | Finding | None:
    """A move of what may go, or else a finding on what has to stay."""
    deleted = {copy.section for copy in _deleted(scope)}
    moved = [section for section in in_file if _is_moved(scope, section) and section not in deleted]
    is_answered = any(section.id in scope.answers.blocks for section in moved)
    if is_answered or (moved and sum(section.tokens for section in moved) >= least):
        file = moved[0].file
        is_journal = moved[0].is_journal
        passages = [section.passage for section in moved]
        lever = partial(scope.levers.move_text, file, passages, is_journal=is_journal)
        finding = _rare_finding(scope, entry, title_key, moved)
        proposal = _proposal(scope, finding, "fix-journal" if is_journal else "fix-move", lever, moved, is_move=True)
        if not all(section.block.dated for section in moved):
            proposal.standing = Standing.QUESTION
        return proposal
    held = [section for section in in_file if section.must_stay and section.id not in scope.answers.blocks]
    if not held or sum(section.tokens for section in held) < least:
        return None
    finding = _rare_finding(scope, entry, title_key, held)
    finding.note = say("note.may-hold-rules")
    return finding


def oversized_context(scope: Scope, entry: CheckEntry) -> Results:
    for in_file in _sections(scope).files.values():
        result: Proposal | Finding | None = _whole_import(scope, entry, in_file)
        if result is None:
            notes = [section for section in in_file if not section.is_journal]
            result = _rare_text(scope, entry, "oversized-context.title", notes, entry["file_total"])
        if result:
            yield result


def _whole_import(scope: Scope, entry: CheckEntry, in_file: list[Section]) -> Proposal | None:
    """An imported file can also hold the rules themselves, as when CLAUDE.md only points at AGENTS.md."""
    sections = _sections(scope)
    file = in_file[0].file
    tokens = sum(section.tokens for section in in_file)
    if (
        not file.imported_by
        or tokens < entry["plain_block"]
        or any(each.id in scope.answers.blocks for each in in_file)
    ):
        return None
    signals = scope.checklist.signals
    name = file.path.rpartition("/")[2]
    if pattern(signals.rule_title).search(name) or any(sections.must_stay(section.block) for section in in_file):
        return None
    if not scope.scenarios and not pattern(signals.reference_title).search(in_file[0].block.title):
        return None
    touched = sections.touched(file.text)
    if touched > entry["needed_share"] * len(sections.sample):
        return None
    values = {"importer": file.imported_by, "touched": touched, "runs": len(sections.sample)}
    facts = [fact("oversized-context.imported", in_file[0].place(scope.install.id), **values)]
    finding = scope.finding(entry, file.path, say("oversized-context.title", file=file.path, tokens=tokens), facts)
    proposal = _proposal(scope, finding, "fix-import", partial(scope.levers.drop_import, file), in_file, is_move=True)
    proposal.standing = Standing.QUESTION
    return proposal


def memory_as_log(scope: Scope, entry: CheckEntry) -> Results:
    files = [in_file for in_file in _sections(scope).files.values() if in_file[0].file.memory]
    if not files:
        raise NotApplicable(say("outcome.no-memory"))
    for in_file in files:
        journal = [section for section in in_file if section.is_journal]
        result = _rare_text(scope, entry, "memory-as-log.title", journal, entry["tokens"])
        if result:
            yield result


def _copy_fact(scope: Scope, copy: Copy) -> Fact:
    key = "duplicate-context.alike"
    if copy.is_exact:
        key = "duplicate-context.same" if copy.can_go else "duplicate-context.needed"
    return fact(
        key,
        copy.section.place(scope.install.id),
        file=copy.section.file.path,
        original=copy.original.file.path,
        line=copy.original.block.first_line,
        **_lines(copy.section),
    )


def duplicate_context(scope: Scope, entry: CheckEntry) -> Results:
    copies = scope.once(_all_copies)
    if not copies:
        return
    subject = ", ".join(dict.fromkeys(copy.section.file.path for copy in copies))
    title = say("duplicate-context.title", tokens=sum(copy.section.tokens for copy in copies), blocks=len(copies))
    finding = scope.finding(entry, subject, title, [_copy_fact(scope, copy) for copy in copies[:_LISTED_BLOCKS]])
    if scope.scenarios:
        _, finding.at_stake = scope.ledger.sent(joined(copy.section.entries for copy in copies))
    deleted = _deleted(scope)
    if not deleted:
        yield finding
        return
    by_file: dict[str, list[Passage]] = {}
    for copy in deleted:
        by_file.setdefault(copy.section.file.path, []).append(copy.section.passage)
    lever = partial(scope.levers.delete_copies, by_file)
    proposal = _proposal(scope, finding, "fix-copies", lever, [copy.section for copy in deleted], is_move=False)
    if all(copy.section.file is copy.original.file for copy in deleted):
        proposal.safety = Safety.SAFE
    yield proposal


def truncated_context(scope: Scope, entry: CheckEntry) -> Results:
    for path, in_file in _sections(scope).files.items():
        file = in_file[0].file
        length = len(file.text.rstrip())
        if not file.cap or length <= file.cap:
            continue
        head = int(file.cap * file.head)
        first = file.text.count("\n", 0, head) + 1
        last = file.text.count("\n", 0, length - (file.cap - head)) + 1
        lost = [section for section in in_file if section.block.last_line >= first and section.block.first_line <= last]
        titles = [section.block.title for section in lost]
        place = lost[0].place(scope.install.id) if lost else None
        facts = [fact("truncated-context.lost", place, first=first, last=last, titles=titles)]
        title = say("truncated-context.title", file=path, cap=file.cap, chars=len(file.text))
        finding = scope.finding(entry, path, title, facts)
        finding.note = say("note.under-the-cap-first")
        yield finding


def block_rows(scope: Scope) -> list[BlockRow]:
    if not scope.install.files:
        return []
    deleted = {copy.section for copy in _deleted(scope)}
    rows = []
    for section in _sections(scope).all:
        fate, remark = _fate(scope, section, deleted)
        spend = None
        if len(section.entries):
            _, spend = scope.ledger.sent(section.entries)
        place = section.place(scope.install.id)
        rows.append(
            BlockRow(section.id, one_line(section.block.title), round(section.tokens), spend, fate, remark, place)
        )
    return rows


def _fate(scope: Scope, section: Section, deleted: set[Section]) -> tuple[Fate, str]:
    if section in deleted:
        return Fate.DELETE, say("block.copy")
    if _is_moved(scope, section):
        return Fate.MOVE, say(f"block.{section.rarity or 'chosen'}")
    return Fate.KEEP, say("block.may-hold-rules") if section.must_stay else ""


def file_sizes(scope: Scope) -> dict[str, int]:
    """Tokens that each always-loaded file adds to a request."""
    files = _sections(scope).files
    return {
        one_line(path, _PATH_CHARS): round(sum(section.tokens for section in in_file))
        for path, in_file in files.items()
    }
