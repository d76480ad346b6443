"""Colours, bars and text for the screens. Log text only ever becomes `Text`, so it is never read as markup."""

from collections.abc import Iterable, Mapping

from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text
from textual.theme import Theme
from textual.widget import Widget

from auditui.model.amounts import Amount
from auditui.model.fixes import Fix
from auditui.model.steps import Step
from auditui.model.usage import Part
from auditui.wording.steps import instructions
from auditui.report import phrases
from auditui.text.mask import printable
from auditui.text.words import count, percent, tokens

DARK = Theme(
    "auditui-dark",
    primary="#7aa2f7",
    secondary="#9aa5ce",
    accent="#e0af68",
    success="#9ece6a",
    warning="#e0af68",
    error="#f7768e",
    foreground="#d5dbf2",
    background="#16161e",
    surface="#1d1f2b",
    panel="#292e42",
    variables={
        "block-cursor-background": "#34406b",
        "block-cursor-text-style": "bold",
        "block-cursor-blurred-background": "#262a3d",
    },
)
LIGHT = Theme(
    "auditui-light",
    primary="#2457c5",
    secondary="#59617d",
    accent="#96570a",
    success="#2d7317",
    warning="#96570a",
    error="#c0233f",
    foreground="#23263a",
    background="#fbfbfd",
    surface="#f1f2f7",
    panel="#dfe2ee",
    dark=False,
    variables={
        "block-cursor-background": "#c9d7f8",
        "block-cursor-text-style": "bold",
        "block-cursor-blurred-background": "#e6e9f4",
    },
)
# Each part has a colour for dark and for light, and a fill that tells it apart without colour.
_PARTS = {
    Part.SYSTEM: ("#8089b3", "#6b7394", "░"),
    Part.CONTEXT_FILES: ("#e0af68", "#a86a10", "▓"),
    Part.SKILLS: ("#bb9af7", "#7847bd", "▚"),
    Part.TOOL_SCHEMAS: ("#7aa2f7", "#2e63d6", "▒"),
    Part.CONVERSATION: ("#73daca", "#0d8574", "▬"),
    Part.TOOL_RESULTS: ("#f7768e", "#cf3553", "▆"),
    Part.UNEXPLAINED: ("#a9b1d6", "#8a8fa3", "·"),
    Part.OUTPUT: ("#9ece6a", "#3d8423", "▀"),
    Part.REASONING: ("#ff9e64", "#c5531a", "▞"),
}


class Look:
    """The current theme's colours, for Rich."""

    def __init__(self, theme: Theme, variables: Mapping[str, str]) -> None:
        self._dark = theme.dark
        fallback = DARK if theme.dark else LIGHT

        def colour(name: str) -> str:
            value = variables.get(name, "")
            return value[:7] if value.startswith("#") else str(getattr(fallback, name))

        self.primary, self.accent, self.good, self.bad = map(colour, ("primary", "accent", "success", "error"))
        self.muted = str(fallback.secondary)

    def part(self, part: Part) -> str:
        return _PARTS[part][not self._dark]

    def sentence(self, words: str, style: str = "") -> Text:
        """One of our sentences, with its code spans picked out."""
        text = Text(style=style)
        for number, piece in enumerate(printable(words).split("`")):
            text.append(piece, self.accent if number % 2 else None)
        return text

    def note(self, words: str) -> Text:
        return self.sentence(words, self.muted)

    def heading(self, words: str) -> Text:
        return Text(printable(words), f"bold {self.primary}")

    def bar(self, share: float, width: int, colour: str = "") -> Text:
        return Text("▆" * round(min(1, share) * width) or "▖" * (share > 0), colour or self.primary)

    def tick(self, on: bool | None) -> Text:
        return Text("") if on is None else Text("[x]", f"bold {self.good}") if on else Text("[ ]", self.muted)

    def labelled(self, rows: Iterable[tuple[str, str]]) -> Table:
        """Sentences that wrap beside their labels."""
        grid = Table.grid(padding=(0, 1))
        grid.add_column(style=self.muted, no_wrap=True)
        grid.add_column(overflow="fold")
        for label, words in rows:
            grid.add_row(label, self.sentence(words))
        return grid

    def bullets(self, lines: Iterable[str]) -> Table:
        return self.labelled(("•", line) for line in lines)

    def bars(self, rows: Iterable[tuple[str, float, str, str]], width: int) -> Table:
        """Rows of label, share, figure and colour."""
        listed = list(rows)
        label, figure = (max((len(row[column]) for row in listed), default=0) for column in (0, 2))  # type: ignore[arg-type]
        grid = Table.grid(padding=(0, 1))
        for justify in ("left", "right", "left"):
            grid.add_column(no_wrap=True, justify=justify)
        for name, share, shown, colour in listed:
            grid.add_row(Text(name), Text(shown), self.bar(share, max(4, width - label - figure - 2), colour))
        return grid

    def part_bars(self, parts: Mapping[str, int], width: int) -> Table:
        total, most = max(1, sum(parts.values())), max([1, *parts.values()])
        ranked = sorted((part for part in Part if parts[part.key] > 0), key=lambda part: -parts[part.key])
        rows = (
            (
                phrases.PART_NAMES[p.key],
                parts[p.key] / most,
                f"{tokens(parts[p.key])} {percent(parts[p.key] / total):>4}",
                self.part(p),
            )
            for p in ranked
        )
        return self.bars(rows, width)

    def stack(self, parts: Mapping[Part, float], most: float, width: int) -> Text:
        text, drawn, total = Text(), 0, 0.0
        for part, size in parts.items():
            total += size
            cells = round(total / max(1, most) * width) - drawn
            text.append(_PARTS[part][2] * cells, self.part(part))
            drawn += cells
        return text

    def legend(self, parts: Iterable[Part]) -> Columns:
        names = (
            Text.assemble((_PARTS[part][2] * 2, self.part(part)), f" {phrases.PART_NAMES[part.key]}") for part in parts
        )
        return Columns(names, padding=(0, 2))

    def before_and_after(self, labels: tuple[str, str], amounts: tuple[Amount, Amount], width: int) -> Table:
        most = max(amounts, key=lambda amount: (amount.weight, amount.tokens))
        colours = (self.muted, self.good)
        return self.bars(
            (
                (label, phrases.share(a, most), phrases.spend(a), c)
                for label, a, c in zip(labels, amounts, colours, strict=True)
            ),
            width,
        )

    def steps(self, steps: list[Step]) -> Table:
        grid = self.labelled([])
        for number, step in enumerate(instructions(steps), 1):
            grid.add_row(f"{number}.", self.sentence(step.sentence))
            if step.block:
                grid.add_row("", Text(printable(step.block), self.good))
        return grid

    def fix(self, fix: Fix, why_not: str) -> RenderableType:
        facts = f"Saves {phrases.saves(fix)} · {fix.basis} · {count(fix.minutes, 'minute')}"
        notes = (
            ("Then", fix.then),
            ("Risk", fix.risk),
            ("Assumes", fix.assumption),
            ("Check", fix.validate),
            ("Undo", fix.undo),
        )
        return Group(
            self.sentence(fix.title, "bold"),
            Text(facts, self.good).append(f"\n{why_not}" * bool(why_not), self.muted),
            "",
            self.heading("Steps"),
            self.steps(fix.steps),
            "",
            self.heading("Why"),
            self.bullets(dict.fromkeys(fix.evidence)),
            "",
            self.labelled((name, words) for name, words in notes if words),
        )


def detail_width(screen: Widget) -> int:
    """It leaves room for a scrollbar, which may appear only once the pane has been filled."""
    return (screen.query_one(".detail").content_region.width or 72) - 3
