"""Reads the commands of a POSIX shell text. Nothing is run: what only a run could tell stays as it is written."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING

from auditui.jobs.words import Command, Script, Text, Word, expand, file_output
from auditui.model.entry import Output

if TYPE_CHECKING:
    from tree_sitter import Node, Parser

_BARE_ESCAPE = re.compile(r"\\(?:\n|(.))")
_QUOTED_ESCAPE = re.compile(r'\\(?:\n|([$`"\\]))')
_C_ESCAPE = re.compile(r"\\(.)")
_C_MEANINGS = {r"\n": "\n", r"\t": "\t"}
_VARIABLE_NODES = ("simple_expansion", "expansion")
_SUBSTITUTIONS = ("command_substitution", "process_substitution")
_ALL_ARGUMENTS = ('"$@"', "$@", '"${@}"')
_PREPARING = frozenset(
    ("cd", "pushd", "popd", ".", "source", "set", "umask", "mkdir", "trap", "shift", "sleep", "exit", "return", ":")
)
_MAILERS = frozenset(("mail", "mailx", "sendmail", "mutt", "msmtp"))


@cache
def _parser() -> "Parser":
    import tree_sitter_bash
    from tree_sitter import Language, Parser

    return Parser(Language(tree_sitter_bash.language()))


def parse(text: Text, variables: Mapping[str, str]) -> Script:
    """The variables `1`, `2` and so on are the text's own arguments."""
    # The parser counts bytes. With a plain sign for each other character, its places are those of the text.
    ascii_text = re.sub(r"[^\x00-\x7f]", ".", text.chars)
    root = _parser().parse(ascii_text.encode("ascii")).root_node
    reader = _Reader(text, dict(variables))
    reader.visit(root, _Context())
    return Script(reader.commands, is_understood=not root.has_error)


@dataclass(frozen=True)
class _Context:
    """What the enclosing syntax means for a command."""

    is_guarded: bool = False
    is_repeated: bool = False
    is_helper: bool = False
    stdin: str | None = None
    output: Output | None = None
    redirects: Sequence["Node"] = ()
    """The grammar hangs these on a whole list or pipeline, though they belong to its last command."""


class _Reader:
    def __init__(self, text: Text, variables: dict[str, str]) -> None:
        self.text = text
        self.variables = variables
        self.folders: tuple[str, ...] = ()
        self.may_have_ended = False
        self.commands: list[Command] = []

    def visit(self, node: "Node", context: _Context) -> None:
        match node.type:
            case "command":
                self._command(node, context)
            case "test_command":
                self.commands.append(Command([self._word(node)], is_guarded=context.is_guarded))
            case "variable_assignment":
                self.variables |= self._assignment(node, context)
            case "redirected_statement":
                self._redirected(node, context)
            case "list":
                self._list(node, context)
            case "pipeline":
                self._pipeline(node, context)
            case "if_statement":
                self._choice(node, context)
            case "case_statement":
                self._block(node, replace(context, is_guarded=True))
            case "for_statement" | "c_style_for_statement" | "while_statement" | "function_definition":
                self._block(node, replace(context, is_repeated=True))
            case "subshell":
                self._subshell(node, context)
            case "command_substitution" | "process_substitution":
                self._subshell(node, replace(context, is_helper=True, output=Output("command"), redirects=()))
            case _:
                self._block(node, context)

    def _block(self, node: "Node", context: _Context) -> None:
        context = self._with_redirects(context)
        for child in node.named_children:
            self.visit(child, context)

    def _subshell(self, node: "Node", context: _Context) -> None:
        variables = dict(self.variables)
        folders = self.folders
        self._block(node, context)
        self.variables = variables
        self.folders = folders

    def _choice(self, node: "Node", context: _Context) -> None:
        context = self._with_redirects(context)
        for child in node.children:
            if child.type == "then":
                context = replace(context, is_guarded=True)
            self.visit(child, context)

    def _redirected(self, node: "Node", context: _Context) -> None:
        body = node.child_by_field_name("body")
        redirects = [child for child in node.named_children if child.type.endswith("_redirect")]
        if body:
            self.visit(body, replace(context, redirects=[*redirects, *context.redirects]))

    def _list(self, node: "Node", context: _Context) -> None:
        *earlier, last = (child for child in node.named_children if child.type != "comment")
        known = len(self.commands)
        for child in earlier:
            self.visit(child, replace(context, redirects=()))
        depends_on_work = any(command.is_work for command in self.commands[known:])
        self.visit(last, replace(context, is_guarded=context.is_guarded or depends_on_work))

    def _pipeline(self, node: "Node", context: _Context) -> None:
        stages = [child for child in node.named_children if child.type != "comment"]
        stdin = context.stdin
        for stage in stages[:-1]:
            rest = self.text.chars[stage.end_byte : node.end_byte].lstrip("|& \n")
            output = Output("mail" if _MAILERS & set(rest.split()) else "command", rest)
            self.visit(stage, replace(context, stdin=stdin, output=output, is_helper=True, redirects=()))
            stdin = self._printed_by(stage)
        self.visit(stages[-1], replace(context, stdin=stdin, is_helper=context.is_helper or len(stages) > 1))

    def _printed_by(self, stage: "Node") -> str:
        if stage.type == "command":
            program, *arguments = [word.value for word in self._words(stage, [])] or [""]
            if program == "cat" and arguments:
                return "".join(f"$(cat {argument})" for argument in arguments)
            if program == "echo":
                return " ".join(argument for argument in arguments if argument not in ("-n", "-e"))
            if program == "printf" and arguments:
                return arguments[-1]
        return "$(command)"

    def _command(self, node: "Node", context: _Context) -> None:
        redirects = [*node.children_by_field_name("redirect"), *context.redirects]
        variables = dict(self.variables)
        for child in node.named_children:
            if child.type == "variable_assignment":
                variables |= self._assignment(child, context)
            else:
                self._substitutions(child, context)
        words = self._words(node, redirects)
        if not words:
            return
        context = self._with_redirects(replace(context, redirects=redirects))
        program = words[0].value
        is_guarded = context.is_guarded or self.may_have_ended
        is_work = program not in _PREPARING and not context.is_helper
        self.commands.append(
            Command(
                words, variables, self.folders, context.stdin, context.output, is_guarded, context.is_repeated, is_work
            )
        )
        if program in ("cd", "pushd"):
            self.folders += (words[-1].value if words[1:] else "~",)
        if program == "exit" and context.is_guarded and not context.is_repeated:
            self.may_have_ended = True

    def _substitutions(self, node: "Node", context: _Context) -> None:
        if node.type in _SUBSTITUTIONS:
            self.visit(node, context)
            return
        for child in node.named_children:
            self._substitutions(child, context)

    def _assignment(self, node: "Node", context: _Context) -> dict[str, str]:
        name = node.child_by_field_name("name")
        value = node.child_by_field_name("value")
        self._substitutions(node, context)
        return {self._source(name).chars: self._value(value).chars if value else ""} if name else {}

    def _with_redirects(self, context: _Context) -> _Context:
        for redirect in context.redirects:
            target = redirect.child_by_field_name("destination")
            descriptor = redirect.child_by_field_name("descriptor")
            operator = next((child.type for child in redirect.children if not child.is_named), "")
            is_stdout = descriptor is None or self._source(descriptor).chars == "1"
            if redirect.type == "herestring_redirect":
                context = replace(context, stdin=self._value(redirect.named_children[-1]).chars)
            elif redirect.type == "heredoc_redirect":
                context = replace(context, stdin=self._here_document(redirect))
            elif target and operator == "<":
                path = self._value(target).chars
                context = replace(context, stdin="" if path == "/dev/null" else f"$(cat {path})")
            elif target and is_stdout and operator in (">", ">>", ">|", "&>", "&>>"):
                context = replace(context, output=file_output(self._value(target).chars))
        return replace(context, redirects=())

    def _here_document(self, redirect: "Node") -> str:
        body = "".join(self._source(child).chars for child in redirect.children if child.type == "heredoc_body")
        return expand(body, self.variables)

    def _words(self, node: "Node", redirects: Sequence["Node"]) -> list[Word]:
        names = [child for name in node.children_by_field_name("name") for child in name.named_children]
        nodes = [*names, *node.children_by_field_name("argument")]
        for redirect in redirects:  # the grammar takes the words after a redirection for more of its targets
            nodes += redirect.children_by_field_name("destination")[1:]
            nodes += redirect.children_by_field_name("argument")
        return [word for child in nodes if child.end_byte > child.start_byte for word in self._split(child)]

    def _split(self, node: "Node") -> Iterator[Word]:
        """The words that one written word becomes."""
        source = self._source(node)
        if source.chars in _ALL_ARGUMENTS and "0" in self.variables:
            values = [value for name, value in self.variables.items() if name.isdecimal() and name != "0"]
        elif node.type in _VARIABLE_NODES and self._value(node).chars != source.chars:
            values = self._value(node).chars.split()
        else:
            yield self._word(node)
            return
        for value in values:
            yield Word.written(source, source.meaning(value))

    def _word(self, node: "Node") -> Word:
        return Word.written(self._source(node), self._value(node))

    def _source(self, node: "Node") -> Text:
        return self.text.part(node.start_byte, node.end_byte)

    def _value(self, node: "Node") -> Text:
        source = self._source(node)
        match node.type:
            case "raw_string":
                return source.part(1, -1)
            case "ansi_c_string":
                return source.part(len("$'"), -1).replaced(_C_ESCAPE, _C_MEANINGS)
            case "string":
                return self._quoted(node)
            case "concatenation":
                return Text.joined(map(self._value, node.children))
            case "word":
                return source.replaced(_BARE_ESCAPE)
        return source.meaning(expand(source.chars, self.variables)) if source.chars else source

    def _quoted(self, node: "Node") -> Text:
        parts = []
        done = node.start_byte + 1
        for child in node.named_children:
            if child.type != "string_content":
                parts += [self.text.part(done, child.start_byte).replaced(_QUOTED_ESCAPE), self._value(child)]
                done = child.end_byte
        return Text.joined([*parts, self.text.part(done, node.end_byte - 1).replaced(_QUOTED_ESCAPE)])
