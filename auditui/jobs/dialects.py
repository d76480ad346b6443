"""Cuts a command line into commands, by the rules of whatever will run it."""

import re
from collections.abc import Mapping

from auditui.jobs import shell
from auditui.jobs.words import Command, Script, Text, Word, expand, file_output
from auditui.model.entry import Code, Dialect

_CRON_PERCENT = re.compile(r"\\(%)")

_SYSTEMD_WORD = re.compile(r"""(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\\.|[^\s"'\\])+""")
_SYSTEMD_PIECE = re.compile(r""""((?:\\.|[^"\\])*)"|'((?:\\.|[^'\\])*)'|((?:\\.|[^"'\\])+)""")
_SYSTEMD_SIGN = re.compile(r"\\(.)|%.|\$\$|\$\{\w+\}")
_SYSTEMD_MEANINGS = {r"\n": "\n", r"\t": "\t", r"\s": " ", "%h": "$HOME", "%%": "%", "$$": "$"}
_SYSTEMD_PREFIXES = "-@:+!"

_WINDOWS_SHELL = re.compile(
    r"""\s*(?:"[^"]*\\|"|\S*\\)?(?:cmd|powershell|pwsh)(?:\.exe)?"?\s(?:[^"]*?\s)??(?:/c|-c|-command)\s+""",
    re.IGNORECASE,
)
_WINDOWS_TOKEN = re.compile(
    r"""(?P<skipped>[\^`]\r?\n|(?:^|(?<=\n))[ \t]*(?:@?rem\s|::|\#)[^\n]*|[\d*]?>&\d)
    |(?P<separator>&&|\|\||[&|;\n])
    |(?P<redirect>[\d*]?>>?|<)
    |(?P<word>'[^'\n]*'|(?:"(?:\\"|[^"])*"|[^\s"&|;<>])+)""",
    re.IGNORECASE | re.VERBOSE,
)
_WINDOWS_SIGN = re.compile(r'\\(")|"|%\w+%|\$env:\w+', re.IGNORECASE)
_WINDOWS_ESCAPED_QUOTE = re.compile(r'\\(")')
_WINDOWS_CD = ("cd", "chdir", "pushd", "set-location")
_WINDOWS_PREPARING = (*_WINDOWS_CD, "@echo", "set", "setlocal", "endlocal", "chcp", "exit")


def parse(code: Code) -> Script:
    text = Text.of(code.text)
    match code.dialect:
        case Dialect.SHELL:
            return shell.parse(text, code.variables)
        case Dialect.CRON:
            return shell.parse(text.replaced(_CRON_PERCENT), code.variables)
        case Dialect.SYSTEMD:
            return _systemd_command(text, code.variables)
        case Dialect.WINDOWS:
            return _windows_commands(text, code.variables)


def systemd_words(text: Text, variables: Mapping[str, str]) -> list[Word]:
    """A value of a unit file, in which nothing but quotes, escapes, specifiers and variables has a meaning."""
    words = []
    for found in _SYSTEMD_WORD.finditer(text.chars):
        source = text.part(*found.span())
        if found[0].startswith("$") and found[0][1:] in variables:
            words += [Word.written(source, source.meaning(value)) for value in variables[found[0][1:]].split()]
            continue
        pieces = _SYSTEMD_PIECE.finditer(source.chars)
        value = Text.joined(source.part(*piece.span(piece.lastindex or 0)) for piece in pieces)
        signs = [sign[0] for sign in _SYSTEMD_SIGN.finditer(value.chars) if sign[1] is None]
        meanings = {sign: _systemd_meaning(sign, variables) for sign in signs}
        words.append(Word.written(source, value.replaced(_SYSTEMD_SIGN, meanings | _SYSTEMD_MEANINGS)))
    return words


def _systemd_meaning(sign: str, variables: Mapping[str, str]) -> str:
    """The variables hold what is known of specifiers, too."""
    return variables.get(sign, "${specifier}") if sign.startswith("%") else expand(sign, variables)


def _systemd_command(text: Text, variables: Mapping[str, str]) -> Script:
    prefixes = text.chars[: len(text.chars) - len(text.chars.lstrip(_SYSTEMD_PREFIXES))]
    words = systemd_words(text.part(len(prefixes)), variables)
    # `@` gives the program another name, and a lone `;` starts a second command.
    is_plain = "@" not in prefixes and all(word.value != ";" for word in words)
    return Script([Command(words, dict(variables))] if words else [], is_understood=is_plain)


def _windows_commands(text: Text, variables: Mapping[str, str]) -> Script:
    """A plain reading of cmd and PowerShell: commands, quotes, redirections and `cd`."""
    commands = []
    command = Command([], dict(variables))
    redirect = ""
    text = _inside_windows_shell(text)
    for token in _WINDOWS_TOKEN.finditer(text.chars + "\n"):
        if token["redirect"]:
            redirect = token["redirect"]
        elif token["word"]:
            word = _windows_word(text.part(*token.span()))
            if redirect == "<":
                command.stdin = f"$(cat {word.value})"
            elif redirect.startswith((">", "1", "*")):
                command.output = file_output(word.value)
            elif not redirect:
                command.words.append(word)
            redirect = ""
        elif token["separator"] and command.words:
            commands.append(command)
            command.is_work = command.words[0].value.lower() not in _WINDOWS_PREPARING
            command = _next_windows_command(command, token["separator"])
    is_plain = not any(command.words[0].value.lower() in ("if", "for", "foreach", "goto") for command in commands)
    return Script(commands, is_understood=is_plain)


def _inside_windows_shell(text: Text) -> Text:
    opening = _WINDOWS_SHELL.match(text.chars)
    if opening is None:
        return text
    inner = text.part(opening.end(), len(text.chars.rstrip()))
    is_one_string = inner.chars.startswith('"') and inner.chars.endswith('"')
    starts_with_a_path = re.match(r'"[^"]*\.(?:exe|cmd|bat)" ', inner.chars, re.IGNORECASE)
    if is_one_string and not starts_with_a_path:
        return inner.part(1, -1).replaced(_WINDOWS_ESCAPED_QUOTE)
    return inner


def _windows_word(source: Text) -> Word:
    if len(source.chars) > 1 and source.chars.startswith("'") and source.chars.endswith("'"):
        return Word.written(source, source.part(1, -1))
    meanings = {}
    for sign in _WINDOWS_SIGN.finditer(source.chars):
        if sign[0].startswith(("%", "$")):
            name = sign[0].strip("%").rpartition(":")[-1].upper()
            meanings[sign[0]] = "$HOME" if name == "USERPROFILE" else f"${{{name}}}"
    return Word.written(source, source.replaced(_WINDOWS_SIGN, meanings))


def _next_windows_command(previous: Command, separator: str) -> Command:
    following = Command([], previous.variables, previous.folders)
    program = previous.words[0].value.lower()
    if program in _WINDOWS_CD:
        following.folders += (previous.words[-1].value,)
    if separator in ("&&", "||"):
        following.is_guarded = previous.is_guarded or previous.is_work
    if separator == "|":
        prints_a_file = program in ("type", "get-content", "cat")
        paths = [word.value for word in previous.words[1:] if not word.value.startswith("-")]
        following.stdin = f"$(cat {paths[0]})" if prints_a_file and paths else "$(command)"
        previous.is_work = False
    return following
