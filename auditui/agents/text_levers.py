"""Changes to context files. None loses a line, and moved text is as private as it was."""

import posixpath
import re

from auditui.model.errors import Refused
from auditui.model.setup import ContextFile, Install
from auditui.model.steps import AddLine, DeleteText, Manual, MoveText, Passage, Recipe, ReplaceText, Step
from auditui.scan import git
from auditui.scan.disk import Disk
from auditui.text.mask import one_line
from auditui.text.size import digest
from auditui.text.words import series
from auditui.wording import say

_POINTER_TOPIC_CHARS = 50
_SIGNS_OF_A_PATTERN = re.compile(r"[\\*?\[\]]")
"""In an ignore rule, each needs a backslash to stand for itself."""


class TextLevers:
    instructions_name = "AGENTS.md"
    running_sessions_keep_old_text = True

    def __init__(self, install: Install, disk: Disk) -> None:
        self.install = install
        self.disk = disk

    def is_shared(self, file: str) -> bool:
        """Whether a change to it would reach other people."""
        return git.status(self.disk, file).is_tracked

    def file_digest(self, file: str) -> str:
        """Of the file as it is now; empty when it is absent."""
        text = self.disk.text(file)
        return "" if text is None else digest(text)

    def in_its_file(self, step: Step) -> Step:
        """The step, aimed at the file that really holds its key."""
        return step

    def keep_out_of_git(self, file: str) -> list[Step]:
        """For a new file. The rule goes in the clone's own list, which no team shares."""
        status = git.status(self.disk, file)
        if status.repository is None or status.is_ignored or status.is_tracked:
            return []
        if not (status.repository / ".git").is_dir():
            raise Refused(say("refused.worktree", file=file))
        own_list = self.disk.name((status.repository / ".git/info/exclude").as_posix())
        rule = _SIGNS_OF_A_PATTERN.sub(r"\\\g<0>", status.name_inside)
        return [AddLine(own_list, f"/{rule}", hides=file)]

    def loads_any_markdown_in(self, folder: str) -> bool:
        """Whether a new Markdown file there would itself be loaded into every request."""
        return False

    def user_instructions(self) -> str:
        """The instructions file that every session gets, whether or not it exists."""
        return f"{self.install.root}/{self.instructions_name}"

    def _after_edit(self) -> str:
        return say("then.new-session") if self.running_sessions_keep_old_text else ""

    def real_name(self, file: str) -> str:
        """The file that a link leads to."""
        path = self.disk.path(file)
        return self.disk.name(path.resolve().as_posix()) if path and path.is_symlink() else file

    def _reference_file(self, source: str, purpose: str) -> str:
        """Beside its source, so that relative links still lead to the same files."""
        folder = posixpath.dirname(source)
        stem = posixpath.splitext(posixpath.basename(source))[0]
        ending = "txt" if self.loads_any_markdown_in(folder) else "md"
        return f"{folder}/{stem}.{purpose}.{ending}"

    def move_text(self, file: ContextFile, passages: list[Passage], *, is_journal: bool = False) -> Recipe:
        source = self.real_name(file.path)
        target = self._reference_file(source, "journal" if is_journal else "reference")
        status = git.status(self.disk, source)
        if not status.is_tracked and git.status(self.disk, target).is_tracked:
            raise Refused(say("refused.tracked-target", file=target))
        shown = target
        if status.is_tracked:  # the pointer has to work in every clone
            shown = posixpath.join(posixpath.dirname(status.name_inside), posixpath.basename(target))
        if is_journal:
            pointer = say("pointer.journal", file=shown)
        else:
            topics = dict.fromkeys(one_line(passage.title, _POINTER_TOPIC_CHARS) for passage in passages)
            pointer = say("pointer.reference", file=shown, topics=series(topics))
        steps: list[Step] = self.keep_out_of_git(target) if status.is_ignored else []
        steps.append(MoveText(file.path, passages, target, pointer))
        if status.is_tracked:
            steps.append(Manual(say("step.commit-both", file=target)))
        return Recipe(steps, self._after_edit())

    def delete_copies(self, copies: dict[str, list[Passage]]) -> Recipe:
        return Recipe([DeleteText(file, passages) for file, passages in copies.items()], self._after_edit())

    def drop_import(self, file: ContextFile) -> Recipe:
        pointer = say("pointer.import", file=file.imported_as)
        return Recipe([ReplaceText(file.imported_by, f"@{file.imported_as}", pointer)], self._after_edit())

    def add_instruction(self, sentence: str, projects: list[str]) -> Recipe:
        """In the project's own file when one project has the fault, and else in the user's."""
        file = self.user_instructions()
        if len(projects) == 1 and f"{projects[0]}/{self.instructions_name}" in self.install.files:
            file = f"{projects[0]}/{self.instructions_name}"
        if self.disk.exists(file):
            return Recipe([Manual(say("step.add-instruction", file=file), sentence)], self._after_edit())
        return Recipe([Manual(say("step.create-instructions", file=file), sentence)], self._after_edit())
