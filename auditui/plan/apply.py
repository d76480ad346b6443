"""Applies a fix whole or not at all, and records how to take it back."""

import difflib
import os
import re
import time
from dataclasses import dataclass, field
from enum import Enum
from functools import partial
from pathlib import Path

from auditui.agents.discovery import Site
from auditui.model.errors import AuditError
from auditui.model.steps import (
    DeleteText,
    EditCrontab,
    EditJob,
    Manual,
    MoveText,
    ReplaceText,
    RunCommand,
    SetKey,
    Step,
    WriteScript,
)
from auditui.plan import edits, journal
from auditui.plan.candidates import Candidate
from auditui.plan.journal import FileChange, Record, content_digest, read_file
from auditui.plan.undo import roll_back, run_command
from auditui.scan.disk import Disk
from auditui.settings import write_atomically
from auditui.text.mask import mask, printable
from auditui.text.words import shell_line

_COMMENT = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(//|/\*)""")
_SHOWN_DIFF_LINES = 40


class Ease(Enum):
    SETTING = "a reversible setting"
    JUDGEMENT = "needs your judgement"
    BY_HAND = "to do by hand"


def by_hand(steps: list[Step]) -> list[Step]:
    """Habits, add-ons and crontab lines are shown, and never applied."""
    return [step for step in steps if isinstance(step, Manual | EditCrontab | EditJob)]


def ease(candidate: Candidate, disk: Disk) -> Ease:
    """A copied home's commands would act on this machine's agent, so they are never run."""
    own = [step for step in candidate.steps if not isinstance(step, Manual | EditCrontab | EditJob)]
    is_out_of_reach = any(
        disk.confined if isinstance(step, RunCommand) else disk.path(step.file) is None for step in own
    )
    if not own or is_out_of_reach:
        return Ease.BY_HAND
    is_setting = all(isinstance(step, SetKey | RunCommand) for step in own) and not candidate.proposal.replaces_job
    return Ease.SETTING if is_setting else Ease.JUDGEMENT


@dataclass
class _Draft:
    name: str
    path: Path
    before: bytes | None
    after: bytes = b""
    keys: list[SetKey] = field(default_factory=list)
    executable: bool = False
    by_command: bool = False


@dataclass
class Change:
    """A fix worked out to the last byte, with nothing written yet."""

    candidate: Candidate
    disk: Disk
    drafts: dict[str, _Draft] = field(default_factory=dict)
    commands: list[list[str]] = field(default_factory=list)
    undo: list[list[str]] = field(default_factory=list)

    @property
    def preview(self) -> str:
        """The diffs and commands. Diffs have no lines of context, since a config's other lines can hold keys."""
        lines = []
        for draft in self.drafts.values():
            old, new = ((content or b"").decode("utf-8-sig").splitlines() for content in (draft.before, draft.after))
            diff = list(
                difflib.unified_diff(
                    old, new, "/dev/null" if draft.before is None else draft.name, draft.name, lineterm="", n=0
                )
            )
            hidden = len(diff) - _SHOWN_DIFF_LINES
            lines += diff[:_SHOWN_DIFF_LINES] + [f"… and {hidden} more lines"] * (hidden > 0)
        return printable(mask("\n".join([*lines, *(f"$ {shell_line(command)}" for command in self.commands)])))

    def _draft(self, name: str) -> _Draft:
        path = self.disk.path(name)
        assert path is not None  # `ease` has seen to that
        if name not in self.drafts:
            before = read_file(path)
            self.drafts[name] = _Draft(name, path, before, before or b"")
        return self.drafts[name]

    def _localised(self, argv: list[str]) -> list[str]:
        """Only a flag's value can be a path; a prompt that starts with `~/` is not one."""
        return [
            str(self.disk.path(word)) if word.startswith("~/") and flag.endswith(("-script", "workdir")) else word
            for flag, word in zip(["", *argv], argv, strict=False)
        ]

    def add(self, step: Step) -> None:
        if isinstance(step, RunCommand):
            self.commands.append(self._localised(step.argv))
            self.undo.insert(0, self._localised(step.undo))
            return
        if isinstance(step, Manual | EditCrontab | EditJob):
            return
        draft = self._draft(step.file)
        rewrite = partial(edits.rewrite, step.file, draft.after)
        match step:
            case SetKey():
                draft.after = rewrite(lambda text: edits.set_key(text, step))
                draft.keys.append(SetKey(step.file, step.key, edits.value_at(step.file, draft.after, step.key)))
                # The agent's own command drops comments, so a file that has some is edited here instead.
                if step.via and not self.disk.confined and not any(_COMMENT.findall(draft.after.decode())):
                    self.commands.append(step.via)
                    draft.by_command = True
            case MoveText():
                text = draft.after.decode("utf-8-sig", "replace").replace("\r\n", "\n")
                kept, moved = edits.cut_passages(step.file, text, step.passages)
                draft.after = rewrite(lambda _: edits.with_pointer(kept, step.pointer))
                target = self._draft(step.to)
                target.after = edits.rewrite(step.to, target.after, lambda old: edits.appended(old, moved))
            case DeleteText():
                draft.after = rewrite(lambda text: edits.cut_passages(step.file, text, step.passages)[0])
            case ReplaceText():
                draft.after = rewrite(lambda text: text.replace(step.old, step.new))
            case WriteScript():
                if draft.before not in (None, step.text.encode()):
                    raise AuditError(f"{step.file} already exists with other content. Move it away first.")
                draft.after, draft.executable = step.text.encode(), True


class Applier:
    """Applies fixes of one audit. It knows its own edits, so that only other changes to a file are refused."""

    def __init__(self, sites: list[Site]) -> None:
        self._disks = {install.id: disk for install, disk in sites}
        self._own_edits: dict[tuple[Path, str], str] = {}
        """From a file's digest before one of our edits to its digest after it."""

    def ease(self, candidate: Candidate) -> Ease:
        return ease(candidate, self._disks[candidate.fix.agent])

    def prepare(self, candidate: Candidate) -> Change:
        change = Change(candidate, self._disks[candidate.fix.agent])
        try:
            self._refuse_changed_files(change)
            for step in candidate.steps:
                change.add(step)
        except OSError as error:
            raise AuditError(f"Cannot read {error.filename}: {error.strerror}.") from None
        return change

    def _refuse_changed_files(self, change: Change) -> None:
        for name, expected in change.candidate.fix.files.items():
            path = change.disk.path(name)
            seen = {expected}
            while path and (expected := self._own_edits.get((path, expected), expected)) not in seen:
                seen.add(expected)
            if path and content_digest(read_file(path)) not in seen:
                raise AuditError(f"{name} has changed since the audit. Run the audit again.")

    def commit(self, change: Change) -> None:
        fix, drafts = change.candidate.fix, list(change.drafts.values())
        for draft in (draft for draft in drafts if read_file(draft.path) != draft.before):
            raise AuditError(f"{draft.name} has changed since the audit. Run the audit again.")
        files = [_file_change(draft) for draft in drafts]
        record = Record(
            format=journal.FORMAT,
            fix=fix.id,
            title=fix.title,
            home=str(change.disk.folder),
            time=time.time(),
            state="pending",
            watch=fix.target.watch,
            files=files,
            undo=change.undo,
        )
        try:
            record.save()
            # New files first: an interrupted move then leaves its text twice, and never nowhere.
            for draft, file in sorted(
                zip(drafts, files, strict=True), key=lambda pair: len(pair[0].after) < len(pair[0].before or b"")
            ):
                if not draft.by_command:
                    write_atomically(draft.path, draft.after, file.mode)
            for command in [*change.commands, *[fix.validator] * bool(fix.validator and not change.disk.confined)]:
                run_command(command)
            for draft, file in zip(drafts, files, strict=True):
                file.after = content_digest(read_file(draft.path))
            record.state = "applied"
            record.save()
        except BaseException as error:
            roll_back(record)
            if isinstance(error, AuditError | OSError):
                raise AuditError(f"{error} Nothing was changed.") from None
            raise
        self._own_edits |= {(Path(file.path), content_digest(file.before)): file.after for file in files}


def _file_change(draft: _Draft) -> FileChange:
    mode = draft.path.stat().st_mode & 0o7777 if draft.before is not None else 0o700 if draft.executable else 0o644
    folders = [str(folder) for folder in draft.path.parents if not os.path.exists(folder)]
    return FileChange(
        path=str(draft.path),
        before=draft.before,
        after="" if draft.by_command else content_digest(draft.after),
        mode=mode,
        new_folders=folders,
        keys=draft.keys,
    )
