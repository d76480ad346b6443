"""Follows a command through its wrappers, shells and scripts to the calls of an agent."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from auditui.jobs import dialects, shell
from auditui.jobs.arguments import Arguments, sort_arguments
from auditui.jobs.scripts import OUR_SCRIPT
from auditui.jobs.words import VARYING, Command, Script, Word
from auditui.model.entry import CallSyntax, Code, Dialect

ScriptOpener = Callable[[str, tuple[str, ...]], Code | None]
"""Gives the script at a path, as seen after these changes of folder."""
_SHELLS = frozenset(("sh", "bash", "dash", "zsh", "ksh", "ash"))
_WINDOWS_LAUNCHERS = frozenset(("powershell", "pwsh", "call"))
_PACKAGE_RUNNERS = frozenset(("npx", "bunx", "pnpx"))
_ONLY_NAME_IT = frozenset(("echo", "printf", "logger", "grep", "pgrep", "pkill"))
_SCRIPT_SUFFIX = re.compile(r"\.(?:sh|bash|zsh|bat|cmd|ps1)$", re.IGNORECASE)
_ASSIGNMENT = re.compile(r"(\w+)=(.*)", re.DOTALL)
_DEEPEST_NESTING = 5


@dataclass(frozen=True)
class _Wrapper:
    """A program that runs the rest of its arguments as the same user, with the same input and output."""

    one_value: tuple[str, ...] = ()
    own_words: int = 0
    limits_only: bool = False
    """It limits the agent, and should not limit a script in front of it."""


_TIMEOUT = _Wrapper(("-s", "--signal", "-k", "--kill-after"), own_words=1, limits_only=True)
_WRAPPERS = {
    "timeout": _TIMEOUT,
    "gtimeout": _TIMEOUT,
    "nice": _Wrapper(("-n", "--adjustment"), limits_only=True),
    "ionice": _Wrapper(("-c", "--class", "-n", "--classdata"), limits_only=True),
    "flock": _Wrapper(("-w", "--wait", "--timeout", "-E", "--conflict-exit-code"), own_words=1),
    "env": _Wrapper(("-u", "--unset", "-C", "--chdir")),
    "stdbuf": _Wrapper(("-i", "-o", "-e")),
    "caffeinate": _Wrapper(("-t", "-w")),
    "time": _Wrapper(("-f", "--format", "-o", "--output")),
    "chronic": _Wrapper(),
    "nohup": _Wrapper(),
    "exec": _Wrapper(),
    "command": _Wrapper(),
}


@dataclass(frozen=True)
class Trail:
    """What has been learnt on the way to a command."""

    code: Code
    setting: Command
    """Its variables, folders, input and output."""
    depth: int = 0
    is_understood: bool = True
    is_indirect: bool = False
    has_company: bool = False
    our_scripts: tuple[str, ...] = ()
    front: Word | None = None
    """The first of the wrappers that only limit the agent, where such stand right before it."""


@dataclass(frozen=True)
class Call:
    trail: Trail
    words: Sequence[Word]
    """The program, and its arguments."""
    arguments: Arguments


def find_calls(code: Code, syntax: CallSyntax, open_script: ScriptOpener | None = None) -> list[Call]:
    """Without `open_script`, only the calls in the text itself."""
    return list(_Finder(syntax, open_script).in_script(dialects.parse(code), Trail(code, Command([]))))


@dataclass
class _Finder:
    syntax: CallSyntax
    open_script: ScriptOpener | None

    def in_script(self, script: Script, trail: Trail) -> Iterator[Call]:
        if trail.depth > _DEEPEST_NESTING:
            return
        workers = sum(command.is_work for command in script.commands)
        for command in script.commands:
            others = workers - 1 if command.is_work else workers
            inner = replace(
                trail,
                setting=_within(trail.setting, command),
                depth=trail.depth + 1,
                is_understood=trail.is_understood and script.is_understood,
                has_company=trail.has_company or others > 0,
                front=None,
            )
            yield from self._follow(command.words, inner)

    def _follow(self, words: Sequence[Word], trail: Trail) -> Iterator[Call]:
        if not words:
            return
        program = words[0].program
        if self._is_agent(words[0]):
            yield from self._call(words, trail)
        elif OUR_SCRIPT.search(words[0].value):
            yield from self._follow(words[1:], replace(trail, our_scripts=(*trail.our_scripts, words[0].value)))
        elif program in _PACKAGE_RUNNERS:
            yield from self._follow(_after_flags(words[1:], ()), replace(trail, front=trail.front or words[0]))
        elif program in _WRAPPERS:
            yield from self._unwrap(words, trail)
        elif program in _SHELLS:
            yield from self._in_shell(words[1:], trail)
        elif program.lower() in _WINDOWS_LAUNCHERS:
            scripts = [place for place, word in enumerate(words) if _SCRIPT_SUFFIX.search(word.value)]
            yield from self._follow(words[scripts[0] if scripts else 1 :], trail)
        elif program not in _ONLY_NAME_IT:
            yield from list(self._behind_stranger(words[1:], trail)) or self._in_file(words, trail)

    def _is_agent(self, word: Word) -> bool:
        package = re.sub(r"(?<=\w)@[^/]*$", "", word.value)
        return word.program == self.syntax.program or package == self.syntax.package

    def _call(self, words: Sequence[Word], trail: Trail) -> Iterator[Call]:
        arguments = sort_arguments(words[1:], self.syntax)
        # With no terminal, some agents run a prompt without being told to. Their own commands are single words.
        has_sentence = bool(arguments.loose) and " " in arguments.loose[0].value
        is_fed = bool(trail.setting.stdin) and not arguments.loose
        if arguments.is_headless or ((has_sentence or is_fed) and not trail.is_indirect):
            yield Call(trail, words, arguments)

    def _unwrap(self, words: Sequence[Word], trail: Trail) -> Iterator[Call]:
        wrapper = _WRAPPERS[words[0].program]
        rest = _after_flags(words[1:], wrapper.one_value)[wrapper.own_words :]
        trail = replace(trail, front=(trail.front or words[0]) if wrapper.limits_only else None)
        if words[0].program == "flock" and rest and rest[0].value in ("-c", "--command"):
            yield from self._in_string(rest[1:], trail)
        elif words[0].program == "env":
            yield from self._after_env(words[: len(words) - len(rest)], rest, trail)
        else:
            yield from self._follow(rest, trail)

    def _after_env(self, env_words: Sequence[Word], rest: Sequence[Word], trail: Trail) -> Iterator[Call]:
        setting = replace(trail.setting, variables=dict(trail.setting.variables))
        for flag, value in pairwise(env_words):
            if flag.value in ("-C", "--chdir"):
                setting.folders += (value.value,)
        while rest and _ASSIGNMENT.fullmatch(rest[0].value):
            name, _, text = rest[0].value.partition("=")
            setting.variables[name] = text
            rest = rest[1:]
        return self._follow(rest, replace(trail, setting=setting))

    def _in_shell(self, arguments: Sequence[Word], trail: Trail) -> Iterator[Call]:
        rest = _after_flags(arguments, ("-o", "-O", "-eo", "-euo"))
        flags = arguments[: len(arguments) - len(rest)]
        if any(re.fullmatch(r"-[a-z]*c[a-z]*", flag.value) for flag in flags):
            return self._in_string(rest, trail)
        return self._in_file(rest, trail)

    def _in_string(self, words: Sequence[Word], trail: Trail) -> Iterator[Call]:
        if words:
            script = shell.parse(words[0].text, _with_arguments(trail.setting.variables, [w.value for w in words[1:]]))
            yield from self.in_script(script, trail)

    def _in_file(self, words: Sequence[Word], trail: Trail) -> Iterator[Call]:
        opened = self.open_script(words[0].value, trail.setting.folders) if words and self.open_script else None
        if opened:
            values = ["$0", *(word.value for word in words[1:])]
            code = Code(opened.text, opened.dialect, _with_arguments(trail.setting.variables, values), opened.script)
            yield from self.in_script(dialects.parse(code), replace(trail, code=code))

    def _behind_stranger(self, arguments: Sequence[Word], trail: Trail) -> Iterator[Call]:
        """Such as `sudo`, `ssh` or `docker exec`, whose own arguments we cannot tell from the command's."""
        trail = replace(trail, is_indirect=True, front=None)
        for place, word in enumerate(arguments):
            calls: list[Call] = []
            if " " in word.value.strip() and self.syntax.program in VARYING.sub("", word.value):
                calls += self._in_string([word], trail)
            elif self._is_agent(word) or word.program in _SHELLS or _SCRIPT_SUFFIX.search(word.value):
                calls += self._follow(arguments[place:], trail)
            if calls:
                yield from calls
                return


def _within(outer: Command, inner: Command) -> Command:
    return replace(
        inner,
        folders=outer.folders + inner.folders,
        stdin=outer.stdin if inner.stdin is None else inner.stdin,
        output=inner.output or outer.output,
        is_guarded=outer.is_guarded or inner.is_guarded,
        is_repeated=outer.is_repeated or inner.is_repeated,
    )


def _after_flags(words: Sequence[Word], one_value: tuple[str, ...]) -> Sequence[Word]:
    while words and words[0].value.startswith("-"):
        words = words[2:] if words[0].value in one_value else words[1:]
    return words


def _with_arguments(variables: dict[str, str], values: list[str]) -> dict[str, str]:
    named = {name: value for name, value in variables.items() if not name.isdecimal()}
    return named | {str(place): value for place, value in enumerate(values)}


def script_dialect(name: str) -> Dialect:
    return Dialect.WINDOWS if name.lower().endswith((".bat", ".cmd", ".ps1")) else Dialect.SHELL
