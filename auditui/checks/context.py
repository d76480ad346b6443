"""Step 3: the files that every request carries."""

from collections.abc import Iterator

from auditui.analysis.arrays import joined
from auditui.analysis.changes import Change, CutSlots
from auditui.checks.blocks import BlockFacts, survey
from auditui.checks.case import Case, Found, NotApplicable, Proposal
from auditui.checks.checklist import Rule
from auditui.model import remedies
from auditui.model.answers import Fate
from auditui.model.setup import ContextFile
from auditui.model.usage import Part
from auditui.text import blocks

_POINTER_CHARS = 140
_LISTED_BLOCKS = 8


def _cut(file: ContextFile, removed: list[BlockFacts], added_chars: int) -> tuple[CutSlots, float]:
    """The change, and the tokens that it takes out of a request. Over a cap, cut text flows into the gap."""
    sent = {block.key: len(block.text) for block in blocks.split(file.sent)}
    chars = sum(len(block.block.text) for block in removed)
    after = len(file.text) - chars + added_chars
    freed = max(0, len(file.sent) - min(file.cap or after, after))
    were_sent = sum(sent.get(block.block.key, 0) for block in removed)
    change = CutSlots(joined(block.entries for block in removed), max(0.0, 1 - freed / max(1, were_sent)))
    return change, sum(block.tokens for block in removed) * freed / max(1, chars)


def _proposal(
    case: Case, wording: str, remedy: remedies.Remedy, removed: list[BlockFacts], added_chars: int = 0
) -> Proposal:
    files = {block.file.path: block.file for block in removed}
    cuts = [_cut(file, [block for block in removed if block.file is file], added_chars) for file in files.values()]
    changes: list[Change] = [change for change, _ in cuts]
    path = next(iter(files)) if wording != "delete" else ""
    carriers = case.carriers(joined(block.entries for block in removed))
    values: dict[str, object] = {"file": path, "blocks": len(removed)}
    proposal = Proposal(
        wording=wording,
        remedy=remedy,
        changes=changes,
        scenarios=carriers,
        measure=Part.CONTEXT_FILES.key,
        values=values,
        key=path,
        group=path,
        watch=[f"file|{name}" for name in files],
    )
    proposal.asked_for = any(block.id in case.answers.blocks for block in removed)
    proposal.per_request = round(sum(tokens for _, tokens in cuts))
    return proposal


def _lines(block: BlockFacts) -> dict[str, object]:
    return {
        "first": block.block.first_line,
        "last": block.block.last_line,
        "title": block.block.title,
        "tokens": block.tokens,
    }


def oversized_context(case: Case, rule: Rule) -> Iterator[Found]:
    found = survey(case)
    for path, facts in found.files.items():
        file, total = facts[0].file, sum(block.tokens for block in facts)
        untouched_by_user = all(block.id not in case.answers.blocks for block in facts)
        if file.imported_by and untouched_by_user and total >= rule["plain_block"] and _is_reference(case, facts):
            touched = found.touched(file.text)
            if touched <= rule["needed_share"] * len(found.sample):
                proposal = _proposal(case, "import", remedies.DropImport(file), facts)
                evidence = [
                    rule("imported", file=path, importer=file.imported_by, touched=touched, runs=len(found.sample))
                ]
                yield Found(path, rule("title", file=path, tokens=total), evidence, proposal=proposal)
                continue
        moved = [block for block in facts if found.fate(block, case.answers) is Fate.MOVE and not block.is_journal]
        deleted = [block for block in facts if found.fate(block, case.answers) is Fate.DELETE and not block.original]
        if removed := sorted([*moved, *deleted], key=lambda block: -block.tokens):
            remedy = remedies.TrimFile(file, [block.passage for block in moved], [block.passage for block in deleted])
            evidence = [
                rule(
                    "block",
                    **_lines(block),
                    reason=rule(block.reason or "chosen", touched=block.touched, runs=len(found.sample)),
                )
                for block in removed[:_LISTED_BLOCKS]
            ]
            proposal = _proposal(case, "move", remedy, removed, _POINTER_CHARS * bool(moved))
            yield Found(
                path,
                rule("title", file=path, tokens=sum(block.tokens for block in removed)),
                evidence,
                proposal=proposal,
            )


def _is_reference(case: Case, facts: list[BlockFacts]) -> bool:
    """An imported file can also hold the rules themselves, as when CLAUDE.md only points at AGENTS.md."""
    name = facts[0].file.path.rpartition("/")[2]
    standing = case.checklist.signal("standing_title")
    has_rules = name.startswith("AGENTS") or any(
        standing.search(title) for title in (name, *(b.block.title for b in facts))
    )
    return not has_rules and bool(case.scenarios or case.checklist.signal("rare_title").search(facts[0].block.title))


def duplicate_context(case: Case, rule: Rule) -> Iterator[Found]:
    found = survey(case)
    copies = sorted((block for block in found.all if block.original), key=lambda block: -block.tokens)
    if not copies:
        return
    evidence = [
        rule(
            "same" if block.likeness >= rule["same"] else "alike",
            **_lines(block),
            file=block.file.path,
            original=first.file.path,
            line=first.block.first_line,
        )
        for block in copies[:_LISTED_BLOCKS]
        if (first := block.original)
    ]
    # A copy goes only while its original stays somewhere.
    deleted = [
        b
        for b in copies
        if found.fate(b, case.answers) is Fate.DELETE
        and b.original
        and found.fate(b.original, case.answers) is not Fate.DELETE
    ]
    by_file = {
        path: own for path in found.files if (own := [block.passage for block in deleted if block.file.path == path])
    }
    proposal = _proposal(case, "delete", remedies.DropDuplicates(by_file), deleted) if deleted else None
    title = rule("title", tokens=sum(block.tokens for block in copies), blocks=len(copies))
    at_stake = case.ledger.sent(joined(block.entries for block in copies))[1] if case.scenarios else None
    yield Found(
        ", ".join(dict.fromkeys(block.file.path for block in copies)), title, evidence, None, proposal, at_stake
    )


def truncated_context(case: Case, rule: Rule) -> Iterator[Found]:
    for path, facts in survey(case).files.items():
        file = facts[0].file
        if file.cap and len(file.text.rstrip()) > file.cap:
            head = int(file.cap * file.head)
            first, last = (
                file.text.count("\n", 0, at) + 1 for at in (head, len(file.text.rstrip()) - (file.cap - head))
            )
            titles = [
                block.block.title
                for block in facts
                if block.block.last_line >= first and block.block.first_line <= last
            ]
            evidence = [rule("lost", first=first, last=last, titles=titles), rule("advice")]
            yield Found(path, rule("title", file=path, cap=file.cap, chars=len(file.text)), evidence)


def memory_as_log(case: Case, rule: Rule) -> Iterator[Found]:
    found = survey(case)
    if not any(facts[0].file.memory for facts in found.files.values()):
        raise NotApplicable("no memory file is loaded")
    for path, facts in found.files.items():
        if journal := [block for block in facts if block.is_journal and found.fate(block, case.answers) is Fate.MOVE]:
            remedy = remedies.TrimFile(facts[0].file, [block.passage for block in journal], journal=True)
            proposal = _proposal(case, "move", remedy, journal, _POINTER_CHARS)
            evidence = [*(rule("block", **_lines(block)) for block in journal[:_LISTED_BLOCKS]), rule("layers")]
            yield Found(path, rule("title", file=path, tokens=proposal.per_request), evidence, proposal=proposal)
