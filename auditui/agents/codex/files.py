"""The AGENTS.md files that Codex loads, and logs as one block."""

import re

from auditui.agents import context, layers
from auditui.agents.base import Reading
from auditui.agents.codex.thread import AGENTS_BLOCK
from auditui.agents.nested import number, strings
from auditui.model.setup import ContextFile
from auditui.model.usage import FixedPrompt, Part, Piece

_NAMES = ("AGENTS.override.md", "AGENTS.md")
_PROJECT_DOC_BYTES = 32_768
_WRAPPING = re.compile(
    r"\A.*?<(?:INSTRUCTIONS|user_instructions)>\n|\n?</(?:INSTRUCTIONS|user_instructions)>\s*\Z", re.DOTALL
)
_SEPARATOR = "--- project-doc ---"
_HEAD_CHARS = 60
"""This much of a file's start finds it in the block, also after the rest was edited."""


class Files:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._by_project: dict[str, list[ContextFile]] = {}

    def complete(self, fixed_prompt: FixedPrompt, project: str) -> FixedPrompt:
        pieces = []
        for piece in fixed_prompt:
            pieces += self._split(piece, project) if piece.name == AGENTS_BLOCK else [piece]
        return tuple(pieces)

    def load(self, project: str) -> list[ContextFile]:
        if project not in self._by_project:
            personal = context.first_file(self._reading, (f"{self._reading.root}/{name}" for name in _NAMES))
            self._by_project[project] = personal + self._project_files(project)
        return self._by_project[project]

    def _project_files(self, project: str) -> list[ContextFile]:
        """One file a folder, under one budget of bytes for all."""
        config = layers.effective(self._reading.install, project)
        names = (*_NAMES, *strings(config, "project_doc_fallback_filenames"))
        budget = _PROJECT_DOC_BYTES
        if "project_doc_max_bytes" in config:
            budget = int(number(config, "project_doc_max_bytes"))
        if budget == 0:
            return []
        files = []
        for folder in context.repository_folders(self._reading, project):
            for file in context.first_file(self._reading, (f"{folder}/{name}" for name in names), folder):
                encoded = file.text.encode()
                sent = encoded[: max(0, budget)].decode(errors="ignore")
                context.cap(file, max(1, len(sent)))
                budget -= len(encoded)
                files.append(file)
        return files

    def _split(self, block: Piece, project: str) -> list[Piece]:
        cache = self._reading.scanner.cache
        text = _WRAPPING.sub("", cache.text(block.text))
        starts = self._starts(text, project)
        edges = sorted(starts)
        pieces = []
        for start, end in zip(edges, [*edges[1:], len(text)], strict=True):
            own_text = text[start:end].replace(_SEPARATOR, "").strip()
            pieces.append(Piece(Part.CONTEXT_FILES, starts[start], cache.keep(own_text)))
        return pieces

    def _starts(self, text: str, project: str) -> dict[int, str]:
        """Each file's name by its place in the block. The usual names stand for files that are not found again."""
        starts = {0: f"{project}/AGENTS.md"}
        if _SEPARATOR in text:
            starts = {0: f"{self._reading.root}/AGENTS.md", text.index(_SEPARATOR) + len(_SEPARATOR): starts[0]}
        position = 0
        for file in self.load(project):
            found = text.find(file.text.strip()[:_HEAD_CHARS], position)
            if found < 0:
                continue
            earlier = max(start for start in starts if start <= found)
            is_unclaimed = found <= position or position <= earlier
            is_same_start = is_unclaimed and found - earlier < 2 * _HEAD_CHARS
            starts[earlier if is_same_start else found] = file.path
            position = found + 1
        return starts
