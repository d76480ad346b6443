"""An agent's arguments, sorted into options and the prompt."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from auditui.jobs.words import VARYING, Word
from auditui.model.entry import CallSyntax

END_OF_OPTIONS = "--"


@dataclass
class Use:
    """One use of a flag."""

    flag: str
    values: list[str]
    words: list[Word]


@dataclass
class Arguments:
    syntax: CallSyntax
    uses: list[Use] = field(default_factory=list)
    loose: list[Word] = field(default_factory=list)

    @property
    def options(self) -> dict[str, list[str]]:
        options: dict[str, list[str]] = {}
        for use in self.uses:
            options.setdefault(use.flag, []).extend(use.values)
        return options

    @property
    def prompt(self) -> str:
        """Where a flag that we do not know has a value, the prompt is the longer of the two."""
        given = self.options.get(self.syntax.prompt_flag)
        if given:
            return given[-1]
        values = [word.value for word in self.loose]
        if self.syntax.joins_words and not any(" " in value for value in values):
            return " ".join(values)
        return max(values, key=len, default="")

    @property
    def is_headless(self) -> bool:
        return any(use.flag in self.syntax.headless for use in self.uses)

    @property
    def hides_options(self) -> bool:
        """A word that is only known at run time can turn out to be any flag."""
        return any(VARYING.fullmatch(word.value) and word.value != self.prompt for word in self.loose)


def sort_arguments(words: Sequence[Word], syntax: CallSyntax) -> Arguments:
    arguments = Arguments(syntax)
    subcommands = (*syntax.headless, *syntax.optional_value)
    rest = list(words)
    while rest:
        word = rest.pop(0)
        written, equals, value = word.value.partition("=")
        flag = syntax.aliases.get(written, written)
        is_subcommand = flag in subcommands and not arguments.loose and flag not in arguments.options
        if word.value == END_OF_OPTIONS:
            arguments.loose += rest
            break
        if not _is_flag(word) and not is_subcommand:
            if word.value != "-":  # which stands for the standard input
                arguments.loose.append(word)
        elif equals:
            arguments.uses.append(Use(flag, [value], [word]))
        else:
            taken = _take_values(flag, rest, syntax)
            arguments.uses.append(Use(flag, [each.value for each in taken], [word, *taken]))
    return arguments


def _is_flag(word: Word) -> bool:
    name = word.value.partition("=")[0]
    return name.startswith("-") and name != "-" and " " not in name


def _take_values(flag: str, rest: list[Word], syntax: CallSyntax) -> list[Word]:
    taken = []
    if flag in syntax.many_values:
        while rest and not _is_flag(rest[0]):
            taken.append(rest.pop(0))
    elif rest and (flag in syntax.one_value or (flag in syntax.optional_value and not _is_flag(rest[0]))):
        taken.append(rest.pop(0))
    return taken
