"""Splits the system prompt that Hermes stores for each session."""

import re
from collections.abc import Callable

from auditui.model.usage import FixedPrompt, Part, Piece

SOUL = "SOUL.md"
MEMORY = "memories/MEMORY.md"
USER = "memories/USER.md"
IN_PROJECT = "./"
_RULE = r"═{10,}\n"
_END = rf"(?={_RULE}(?:MEMORY|USER PROFILE) \(|\Z)"
_SECTIONS = (
    (Part.CONTEXT_FILES, USER, re.compile(rf"{_RULE}USER PROFILE \(.*\n{_RULE}(?P<text>(?s:.*))")),
    (Part.CONTEXT_FILES, MEMORY, re.compile(rf"{_RULE}MEMORY \(.*\n{_RULE}(?P<text>(?s:.*))")),
    (Part.CONTEXT_FILES, "", re.compile(rf"# Project Context\n\n.*\n\n## (?P<name>\S+)\n\n(?P<text>(?s:.*?)){_END}")),
    (Part.SKILLS, "skill listing", re.compile(r"<available_skills>\n(?P<text>(?s:.*?))</available_skills>")),
    (Part.CONTEXT_FILES, SOUL, re.compile(r"\A(?!You are Hermes Agent)(?P<text>(?s:.+?))(?=You run on Hermes Agent)")),
)
_FOLDER = re.compile(r"^Current working directory: (.+)", re.MULTILINE)
_CLOSING_TOKENS = 25


def without_date(prompt: str) -> str:
    return prompt.rpartition("\nConversation started:")[0] or prompt


def split_prompt(prompt: str, keep: Callable[[str], str]) -> tuple[FixedPrompt, str]:
    """The pieces, and the working folder. Files are named relative to the project or to the root."""
    folder = _FOLDER.search(prompt)
    pieces = [Piece(Part.SYSTEM, "system prompt", tokens=_CLOSING_TOKENS)]
    for part, name, pattern in _SECTIONS:
        if section := pattern.search(prompt):
            pieces.append(Piece(part, name or IN_PROJECT + section["name"], keep(section["text"].strip("\n"))))
            prompt = prompt[: section.start()] + prompt[section.end() :]
    built_in = Piece(Part.SYSTEM, "system prompt", keep(prompt))
    return (built_in, *reversed(pieces)), folder[1].strip() if folder else ""
