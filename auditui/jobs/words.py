"""Commands and their words. Each character remembers where it was written, so an edit can leave the rest alone."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from auditui.model.entry import Output

VARYING = re.compile(r"\$\((?:[^()]|\([^()]*\))*\)|`[^`]*`|\$\{[^}]*\}|\$[\w@*]+")
"""What is left in a word's value of a part that is only known when the job runs."""
_VARIABLE = re.compile(r"\$(?:(?P<bare>\w+)|\{(?P<braced>\w+)(?::?[-=](?P<default>[^}]*))?\})")
_PROGRAM_SUFFIX = re.compile(r"\.(?:exe|cmd|ps1)$", re.IGNORECASE)


@dataclass(frozen=True)
class Text:
    """Characters, each with the span of the outermost text that it came from."""

    chars: str
    starts: Sequence[int]
    ends: Sequence[int]

    @classmethod
    def of(cls, chars: str) -> "Text":
        return cls(chars, range(len(chars)), range(1, len(chars) + 1))

    @classmethod
    def joined(cls, parts: Iterable["Text"]) -> "Text":
        listed = list(parts)
        chars = "".join(part.chars for part in listed)
        starts = [start for part in listed for start in part.starts]
        ends = [end for part in listed for end in part.ends]
        return cls(chars, starts, ends)

    def part(self, start: int, end: int | None = None) -> "Text":
        return Text(self.chars[start:end], self.starts[start:end], self.ends[start:end])

    def meaning(self, chars: str) -> "Text":
        """What all of this text stands for, such as a variable's value."""
        if chars == self.chars:
            return self
        return Text(chars, [self.starts[0]] * len(chars), [self.ends[-1]] * len(chars))

    def replaced(self, pattern: re.Pattern[str], meanings: Mapping[str, str] | None = None) -> "Text":
        """Each match becomes its meaning, or else its first group."""
        parts = []
        done = 0
        for found in pattern.finditer(self.chars):
            chars = (meanings or {}).get(found[0], found[1] or "")
            parts += [self.part(done, found.start()), self.part(*found.span()).meaning(chars)]
            done = found.end()
        return Text.joined([*parts, self.part(done)]) if parts else self


@dataclass(frozen=True)
class Word:
    """One argument: its value, and the span that it takes with its quotes."""

    text: Text
    start: int
    end: int

    @classmethod
    def written(cls, source: Text, value: Text) -> "Word":
        return cls(value, source.starts[0], source.ends[-1])

    @property
    def value(self) -> str:
        return self.text.chars

    @property
    def program(self) -> str:
        """Its value as the name of a program, on any system."""
        return _PROGRAM_SUFFIX.sub("", re.split(r"[/\\]", self.value)[-1])


@dataclass
class Command:
    """One program with its arguments, and what the text around it means for it."""

    words: list[Word]
    variables: dict[str, str] = field(default_factory=dict)
    folders: tuple[str, ...] = ()
    """Each `cd` that came before it."""
    stdin: str | None = None
    """The text that it reads, with `$(cat FILE)` for a file. None where it inherits its input."""
    output: Output | None = None
    is_guarded: bool = False
    """Another command decides whether it runs."""
    is_repeated: bool = False
    """It stands in a loop or a function."""
    is_work: bool = True
    """It does more than prepare for the others, feed one of them, or pass on an answer."""


@dataclass
class Script:
    commands: list[Command]
    is_understood: bool = True


def expand(text: str, variables: Mapping[str, str]) -> str:
    """A variable that is not known stays as it is written, unless it has a default."""

    def value(found: re.Match[str]) -> str:
        default = found.group() if found["default"] is None else found["default"]
        return variables.get(found["bare"] or found["braced"], default)

    return _VARIABLE.sub(value, text)


def file_output(path: str) -> Output:
    return Output("none") if path.lower() in ("/dev/null", "nul", "$null") else Output("file", path)
