"""Saved audits and the wizard's answers. A file that cannot be read is reported and never overwritten."""

from dataclasses import replace
from datetime import datetime
from itertools import count, pairwise
from pathlib import Path

import msgspec
from msgspec import Struct, field

from auditui.agents.discovery import Source
from auditui.model.answers import Answers, Fate
from auditui.model.document import FORMAT, Document
from auditui.model.errors import AuditError
from auditui.model.period import Period
from auditui.settings import data_folder, load_record, write_atomically
from auditui.text.size import digest


class Progress(Struct):
    """Where the user is in an audit. Step 0 means that none is under way."""

    format: int = FORMAT
    answers: Answers = field(default_factory=Answers)
    step: int = 0
    seconds: float = 0
    focus: list[str] | None = None
    days: int = 0
    """The length of the period, when the user chose one in the wizard."""

    @property
    def standing(self) -> Answers:
        """What holds from one audit to the next."""
        blocks: dict[str, Fate] = {name: fate for name, fate in self.answers.blocks.items() if fate is Fate.KEEP}
        servers = {name: True for name, keep in self.answers.servers.items() if keep}
        return Answers(self.answers.rejected, blocks=blocks, servers=servers)


def as_json(record: Struct) -> bytes:
    try:
        return msgspec.json.format(msgspec.json.encode(record)) + b"\n"
    except UnicodeEncodeError:
        raise AuditError("A path that is not UTF-8 cannot be stored. Name a symlink to that folder instead.") from None


def _write(path: Path, record: Struct) -> Path:
    try:
        write_atomically(path, as_json(record))
    except OSError as error:
        raise AuditError(f"Cannot write {path}: {error.strerror}.") from None
    return path


def load(path: Path) -> Document:
    return load_record(path, Document, FORMAT, "a saved audit")


def save(document: Document, over: Path | None = None) -> Path:
    """`over` is this same audit's earlier save, as when the user goes back and changes the plan."""
    stem = f"{document.created[:19].replace(':', '')}-{digest(repr(document.source))[:6]}"
    names = (data_folder() / "audits" / f"{stem}{f'-{n}' * (n > 1)}.json" for n in count(1))
    return _write(over or next(path for path in names if not path.exists()), document)


def saved() -> tuple[list[tuple[Path, Document]], list[str]]:
    """The audits that can be read, oldest first, and what is wrong with the others."""
    audits, problems = [], []
    for path in (data_folder() / "audits").glob("*.json"):
        try:
            audits.append((path, load(path)))
        except AuditError as error:
            problems.append(str(error))
    return sorted(audits, key=lambda audit: (created(audit[1]), audit[0].stat().st_mtime)), problems


def created(document: Document) -> float:
    return datetime.fromisoformat(document.created).timestamp()


def _homes(options: list[str]) -> list[str]:
    return sorted(value for flag, value in pairwise(options) if flag == "--home") + ["--demo"] * ("--demo" in options)


def of_source(source: Source) -> list[Document]:
    """The saved audits of the same homes, oldest first."""
    return [document for _, document in saved()[0] if _homes(document.source) == _homes(source.options)]


def since_then(before: Document, source: Source, now: float) -> Source:
    """The time after an audit, in the homes that it covered unless others are named."""
    pairs = list(pairwise(before.source))
    homes, agents, crontabs = (
        [value for flag, value in pairs if flag == name] for name in ("--home", "--agent", "--crontab")
    )
    if not source.homes:
        crontab = source.crontab or next((Path(name).expanduser() for name in crontabs), None)
        source = replace(source, homes=tuple(Path(home).expanduser() for home in homes), crontab=crontab)
    start = min(before.end, created(before) + 1)
    return replace(source, agents=source.agents or tuple(agents), period=Period(start, max(now, start) + 1))


def _progress_file(source: Source) -> Path:
    return data_folder() / "answers" / f"{digest(repr(_homes(source.options)))}.json"


def load_progress(source: Source) -> Progress:
    path = _progress_file(source)
    return load_record(path, Progress, FORMAT, "a file of answers") if path.exists() else Progress()


def save_progress(source: Source, progress: Progress) -> None:
    _write(_progress_file(source), progress)
