"""The top of the wizard: where you are, how long it has taken, and what the chosen fixes save."""

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text
from textual import events
from textual.widget import Widget

from auditui.report import phrases
from auditui.tui.host import host_of

_ROOMY = 110


class Rail(Widget):
    def render(self) -> Text:
        wizard, width = host_of(self), self.size.width
        look, names, rules = wizard.look, Text(), Text()
        steps = [("Sources", 0), *((step.title, step.minutes) for step in wizard.outline.steps)]
        labels = [
            f"{n} {title if width >= _ROOMY else title.split()[-1].capitalize()}".removeprefix("0 ")
            for n, (title, _) in enumerate(steps)
        ]
        spare = max(0, width - sum(map(len, labels)))
        for number, (label, (_, minutes)) in enumerate(zip(labels, steps, strict=True)):
            cells = len(label) + spare // len(steps) + (number < spare % len(steps))
            is_here = number == wizard.progress.step
            style = Style.parse(f"bold {look.primary}" if is_here else look.muted) + Style(meta={"step": number})
            names.append(label.center(cells), style)
            time = f" {minutes} min " if minutes and width >= _ROOMY else f" {minutes}m " if minutes else ""
            rules.append(time.center(cells, "━" if is_here else "─"), style)
        return Text("\n", no_wrap=True).join([self._title(width), names, rules])

    def _title(self, width: int) -> Text:
        wizard = host_of(self)
        look, audit = wizard.look, wizard.audit
        minutes, seconds = divmod(int(wizard.seconds_spent), 60)
        right = Text(f"{minutes}:{seconds:02} of {sum(step.minutes for step in wizard.outline.steps)} min ", look.muted)
        if audit and audit.plan.weekly_saving.weight + audit.plan.weekly_saving.tokens:
            saving = phrases.spend(audit.plan.weekly_saving)
            right.append(
                f" Saving {saving if width >= _ROOMY else saving.partition(' (')[0]} a week ", f"bold {look.good}"
            )
        left = Text.assemble(
            (" auditui ", "bold"), (" DEMO ", f"bold reverse {look.accent}") if wizard.source.demo else ""
        )
        period = f" {wizard.source.period.first_day} to {wizard.source.period.last_day}"
        left.append(period if left.cell_len + cell_len(period) + right.cell_len < width else "", look.muted)
        return Text.assemble(left, " " * (width - left.cell_len - right.cell_len), right)

    def on_click(self, event: events.Click) -> None:
        if "step" in event.style.meta:
            host_of(self).go(event.style.meta["step"])
