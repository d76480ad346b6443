"""The files that Claude Code loads into every request."""

import fnmatch
import posixpath

from msgspec.structs import replace

from auditui.agents import context, layers
from auditui.agents.base import Reading
from auditui.agents.claude_code.logs import DEFERRED_LISTING
from auditui.agents.totals import TALK_PROMPT
from auditui.model.setup import ContextFile
from auditui.model.usage import BUILT_IN_TOOLS, CONFIGURED_SERVERS, FixedPrompt, Part, Piece
from auditui.scan.names import folders_down_to, is_within

_MEMORY_LINES = 200
_MEMORY_CHARS = 25_000
_IMPORT_HOPS = 4
# Sizes in 2.0, which logs neither; the billed remainder scales them.
_UNLOGGED_SYSTEM = Piece(Part.SYSTEM, "system prompt", tokens=2700, is_guessed=True)
_UNLOGGED_TOOLS = Piece(Part.TOOL_SCHEMAS, BUILT_IN_TOOLS, tokens=11_500, is_guessed=True)


class Files:
    """Recent logs say what was loaded; for older ones the loading rules are followed."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._by_project: dict[str, list[ContextFile]] = {}

    def complete(self, fixed_prompt: FixedPrompt, project: str) -> FixedPrompt:
        if fixed_prompt == TALK_PROMPT:
            return fixed_prompt
        on_disk = self.load(project)
        pieces = [self._locate(piece, project) if piece.part is Part.CONTEXT_FILES else piece for piece in fixed_prompt]
        parts = {piece.part for piece in pieces}
        names = {piece.name for piece in pieces}
        if Part.TOOL_SCHEMAS in parts:
            return tuple(pieces)
        if Part.CONTEXT_FILES not in parts:
            pieces += [context.file_piece(self._reading, file) for file in on_disk]
        if _UNLOGGED_SYSTEM.name not in names:
            pieces.append(_UNLOGGED_SYSTEM)
        pieces.append(_UNLOGGED_TOOLS)
        if DEFERRED_LISTING not in names:
            pieces.append(CONFIGURED_SERVERS)
        return tuple(pieces)

    def load(self, project: str) -> list[ContextFile]:
        if project not in self._by_project:
            root = self._reading.root
            files = self._load([f"{root}/CLAUDE.md", *self._rules(root)], "", project)
            for folder in folders_down_to(project):
                names = [f"{folder}/CLAUDE.md", f"{folder}/.claude/CLAUDE.md", *self._rules(f"{folder}/.claude")]
                files += self._load([*names, f"{folder}/CLAUDE.local.md"], folder, project)
            self._by_project[project] = context.with_imports(self._reading, files, _IMPORT_HOPS)
        return self._by_project[project]

    def _load(self, names: list[str], folder: str, project: str) -> list[ContextFile]:
        for pattern in layers.all_strings(self._reading.install, project, "claudeMdExcludes"):
            pattern = pattern if pattern.startswith("*") else self._reading.disk.name(pattern)
            names = [name for name in names if not fnmatch.fnmatch(name, pattern)]
        return context.load_files(self._reading, names, folder)

    def _rules(self, folder: str) -> list[str]:
        """A rule with `paths` is loaded only when a matching file is read."""
        disk = self._reading.disk
        names = disk.find(f"{folder}/rules", "*.md")
        return [name for name in names if context.front_matter(disk.text(name) or "", "paths") is None]

    def _locate(self, piece: Piece, project: str) -> Piece:
        name = self._reading.disk.name(piece.name)
        file = None
        if name.endswith("/memory/MEMORY.md"):
            file = self._memory(name, project)
        elif name.endswith(".md"):
            folder = posixpath.dirname(name)
            file = context.load_file(self._reading, name, folder if is_within(project, folder) else project)
        return replace(piece, name=file.path if file else name)

    def _memory(self, name: str, project: str) -> ContextFile | None:
        file = context.load_file(self._reading, name, project, memory=True)
        if file:
            first_lines = "".join(file.text.splitlines(keepends=True)[:_MEMORY_LINES])
            context.cap(file, min(_MEMORY_CHARS, len(first_lines)))
        return file
