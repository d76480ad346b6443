"""Blocks that are loaded twice, and when one of the two can go without anyone losing the text."""

import posixpath
from collections import Counter
from functools import cache
from itertools import chain
from typing import NamedTuple

from auditui.analysis.arrays import joined
from auditui.checks.checklist import CheckEntry
from auditui.checks.scope import Scope
from auditui.checks.sections import Section, Sections
from auditui.model.setup import ContextFile, Install
from auditui.text import blocks
from auditui.text.terms import shingles

_MOST_HOLDERS = 20
"""A triple of words in more blocks than this is a common phrase, and says nothing of likeness."""


class Copy(NamedTuple):
    section: Section
    original: Section
    is_exact: bool
    can_go: bool


def _exact_text(section: Section) -> str:
    return "\n".join(line.rstrip() for line in section.block.text.strip("§ \t\n").splitlines())


class _Readers:
    """Who gets each file."""

    def __init__(self, scope: Scope, sections: Sections) -> None:
        self._scope = scope
        self.is_shared = cache(scope.levers.is_shared)
        self._real_name = cache(scope.levers.disk.real_name)
        self.layouts = {
            path: set(scope.ledger.entry_layout[joined(section.entries for section in in_file)].tolist())
            for path, in_file in sections.files.items()
        }

    def were_loaded_together(self, copy: ContextFile, original: ContextFile) -> bool:
        if self._scope.scenarios:
            return self.layouts[copy.path] <= self.layouts[original.path]
        return self._is_loaded_wherever(copy, original)

    def _is_loaded_wherever(self, copy: ContextFile, original: ContextFile) -> bool:
        is_in_its_folder = not original.project or f"{copy.project}/".startswith(f"{original.project}/")
        return is_in_its_folder and copy.readers <= original.readers

    def all_get(self, copy: ContextFile, original: ContextFile) -> bool:
        """Whether everyone who loads the copy's file, in any project, agent or clone, also loads the original."""
        if original.cap:
            return False
        if copy is original:
            return True
        if not self._is_loaded_wherever(copy, original) or original.memory or copy.imported_by:
            return False
        if any(self._loads(other, copy) and not self._loads(other, original) for other in self._scope.neighbours):
            return False
        is_same_kind = posixpath.basename(copy.path) == posixpath.basename(original.path)
        if self.is_shared(copy.path):
            return is_same_kind and bool(original.project) and self.is_shared(original.path)
        if self._is_for_any_agent(copy):
            return is_same_kind and bool(original.project) and self._is_for_any_agent(original)
        return not self._is_a_link(copy)

    def _loads(self, other: Install, file: ContextFile) -> bool:
        return self._real_name(file.path) in map(self._real_name, other.files)

    def _is_for_any_agent(self, file: ContextFile) -> bool:
        """Most agents read a project's AGENTS.md, also those that are not audited here."""
        if file.path.startswith(self._scope.install.root + "/"):
            return False
        beside_it = f"{posixpath.dirname(file.path)}/AGENTS.md"
        return self._real_name(beside_it) == self._real_name(file.path)

    def _is_a_link(self, file: ContextFile) -> bool:
        """Projects that were not worked on in the period can link to the same file."""
        return self._scope.levers.real_name(file.path) != file.path


def _says_the_same(copy: Section, original: Section) -> bool:
    """The same steps under "Staging" and under "Production" are two different things."""
    if copy.block.under != original.block.under:
        return False
    is_in_the_same_folder = posixpath.dirname(copy.file.path) == posixpath.dirname(original.file.path)
    may_have_links = "](" in copy.block.text or "@" in copy.block.text
    return is_in_the_same_folder or not may_have_links


def _heads_other_blocks(section: Section) -> bool:
    """Without it, those would stand under the heading before it."""
    path = (*section.block.under, section.block.title)
    following = (each for each in blocks.split(section.file.text) if each.first_line > section.block.last_line)
    next_block = next(following, None)
    return next_block is not None and next_block.under[: len(path)] == path


def find_copies(scope: Scope, entry: CheckEntry, sections: Sections) -> list[Copy]:
    """Largest first. Each block is compared only with those that share a triple of words with it."""
    readers = _Readers(scope, sections)
    candidates = [
        section for section in sections.all if section.tokens >= entry["tokens"] and sections.is_sent(section)
    ]
    # The file that most requests get keeps the text.
    candidates.sort(key=lambda each: (-len(readers.layouts[each.file.path]), -len(each.file.readers), each.file.memory))
    holders: dict[tuple[str, ...], list[Section]] = {}
    copies = []
    for section in candidates:
        triples = shingles(section.block.body)
        shared = Counter(chain.from_iterable(filter(None, map(holders.get, triples))))
        alike = [other for other, count in shared.most_common() if count >= entry["alike"] * len(triples)]
        found = [_as_copy(readers, section, other) for other in alike if _is_repeated(entry, readers, section, other)]
        if found:
            copies.append(max(found, key=lambda copy: (copy.can_go, copy.is_exact)))
            continue
        for shingle in triples:
            known = holders.setdefault(shingle, [])
            if len(known) < _MOST_HOLDERS:
                known.append(section)
    return sorted(copies, key=lambda copy: -copy.section.tokens)


def _is_repeated(entry: CheckEntry, readers: _Readers, section: Section, other: Section) -> bool:
    # Short entries under different headings can look alike and say different things.
    if section.tokens < entry["untitled_tokens"] and section.block.title.lower() != other.block.title.lower():
        return False
    return readers.were_loaded_together(section.file, other.file)


def _as_copy(readers: _Readers, section: Section, other: Section) -> Copy:
    is_exact = _exact_text(section) == _exact_text(other)
    is_redundant = is_exact and _says_the_same(section, other) and not _heads_other_blocks(section)
    return Copy(section, other, is_exact, can_go=is_redundant and readers.all_get(section.file, other.file))
