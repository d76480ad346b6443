"""Saved audits and the wizard's answers. A file that cannot be read is reported and never overwritten."""

from dataclasses import replace
from datetime import datetime
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct, field

from auditui.agents.discovery import Source
from auditui.history.migration import upgrade
from auditui.model.answers import Answers
from auditui.model.document import FORMAT, Document
from auditui.model.errors import AuditError
from auditui.model.fixes import Fix
from auditui.model.period import WEEK, Period
from auditui.model.snapshot import same_fix
from auditui.settings import data_folder, load_record, write_atomically
from auditui.text.size import digest
from auditui.wording import say

ANSWERS_FORMAT = 1
_SOURCE_DIGEST_CHARS = 6


class Saved(NamedTuple):
    path: Path
    document: Document


class Progress(Struct):
    """Where the user is in an audit. Step 0 means that none is under way."""

    format: int = ANSWERS_FORMAT
    answers: Answers = field(default_factory=Answers)
    step: int = 0
    seconds: float = 0
    focus: list[str] | None = None
    days: int = 0
    """The length of the period, when the user chose one in the wizard."""
    period: Period | None = None
    """In place of `days`, when the user chose dates."""
    question: str = ""
    """Which one of the step was open."""
    is_finished: bool = False
    """Its baseline is saved, so the next audit keeps only the standing answers."""


def as_json(record: Struct) -> bytes:
    try:
        return msgspec.json.format(msgspec.json.encode(record)) + b"\n"
    except UnicodeEncodeError:
        raise AuditError(say("store.not-utf8")) from None


def write(path: Path, content: bytes) -> Path:
    try:
        write_atomically(path, content)
    except OSError as error:
        raise AuditError(say("store.cannot-write", path=path, cause=error.strerror)) from None
    return path


# Audits


def load(path: Path) -> Document:
    document = load_record(path, Document, FORMAT, say("own-file.audit"))
    try:
        return upgrade(document)
    except (KeyError, ValueError, ZeroDivisionError):
        raise AuditError(say("store.damaged", path=path)) from None


def save(document: Document, over: Path | None = None) -> Path:
    """`over` is an earlier save of the same audit, as when the user goes back and changes the plan.

    It is replaced only if no fix would lose its baseline by that.
    """
    path = over if over and _supersedes(document, over) else _new_path(document)
    return write(path, as_json(document))


def keep_baseline(document: Document, fix_id: str) -> Path:
    """Makes sure that a fix which is about to be made has a recent audit to be judged against."""
    for audit in reversed(of_source(source_of(document))):
        is_recent = created(document) - created(audit.document) < WEEK
        if is_recent and find_fix(audit.document, fix_id):
            return audit.path
    return save(document)


def _supersedes(document: Document, path: Path) -> bool:
    try:
        earlier = load(path)
    except AuditError:
        return False
    fixes = {fix.id for fix in document.plan.all_fixes}
    return earlier.created == document.created and all(fix.id in fixes for fix in earlier.plan.all_fixes)


def _new_path(document: Document) -> Path:
    moment = datetime.fromisoformat(document.created).strftime("%Y-%m-%dT%H%M%S")
    stem = f"{moment}-{digest(repr(document.source))[:_SOURCE_DIGEST_CHARS]}"
    path = _audits_folder() / f"{stem}.json"
    number = 1
    while path.exists():
        number += 1
        path = _audits_folder() / f"{stem}-{number}.json"
    return path


def _audits_folder() -> Path:
    return data_folder() / "audits"


def saved() -> tuple[list[Saved], list[str]]:
    """The audits that can be read, oldest first, and what is wrong with the others."""
    audits = []
    problems = []
    for path in _audits_folder().glob("*.json"):
        try:
            audits.append(Saved(path, load(path)))
        except AuditError as error:
            problems.append(str(error))
    audits.sort(key=lambda audit: (created(audit.document), audit.path.stat().st_mtime))
    return audits, problems


def of_source(source: Source, among: list[Saved] | None = None) -> list[Saved]:
    """The saved audits of the same homes, oldest first."""
    audits = saved()[0] if among is None else among
    homes = homes_of(source.options)
    return [audit for audit in audits if homes_of(audit.document.source) == homes]


def find_fix(document: Document, fix_id: str) -> Fix | None:
    return next((fix for fix in document.plan.all_fixes if same_fix(fix.id, fix_id)), None)


def created(document: Document) -> float:
    return datetime.fromisoformat(document.created).timestamp()


def seen_until(document: Document) -> float:
    """The end of the time that an audit could see. `created` is cut to the second."""
    return min(document.end, created(document) + 1)


# What an audit covered


def _values(options: list[str], flag: str) -> list[str]:
    return [value for name, value in pairwise(options) if name == flag]


def homes_of(options: list[str]) -> list[str]:
    """Equal for the same homes. The names of the answers' files come from it."""
    return ["--demo"] if "--demo" in options else sorted(_values(options, "--home"))


def source_of(document: Document) -> Source:
    crontabs = _values(document.source, "--crontab")
    return Source(
        homes=tuple(Path(home).expanduser() for home in _values(document.source, "--home")),
        agents=tuple(_values(document.source, "--agent")),
        period=Period(document.start, document.end),
        crontab=Path(crontabs[0]).expanduser() if crontabs else None,
        demo=document.demo,
    )


def since_then(before: Document, source: Source, now: float) -> Source:
    """The time after an audit, with its homes, agents and crontab wherever `source` names none."""
    earlier = source_of(before)
    if not source.homes or homes_of(source.options) == homes_of(before.source):
        source = replace(source, homes=source.homes or earlier.homes, crontab=source.crontab or earlier.crontab)
    start = seen_until(before)
    return replace(source, agents=source.agents or earlier.agents, period=Period(start, max(now, start) + 1))


# Answers


def _progress_file(source: Source) -> Path:
    return data_folder() / "answers" / f"{digest(repr(homes_of(source.options)))}.json"


def load_progress(source: Source) -> Progress:
    path = _progress_file(source)
    return load_record(path, Progress, ANSWERS_FORMAT, say("own-file.answers")) if path.exists() else Progress()


def save_progress(source: Source, progress: Progress) -> None:
    write(_progress_file(source), as_json(progress))
