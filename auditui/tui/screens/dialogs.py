"""Small questions and explanations."""

from collections.abc import Callable
from pathlib import Path

from rich.console import Group
from rich.text import Text
from textual import on
from textual.app import App, ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Button, Input, Static

from auditui.settings import write_atomically
from auditui.tui.host import host_of

_KEYS = (
    "`n` next · `b` back · `0`-`7` jump · `Tab` other pane · `e` "
    "export · `t` light or dark · `Ctrl+P` commands · `q` quit"
)


class Explanation(ModalScreen[None]):
    BINDINGS = [Binding("escape,question_mark,enter,q", "dismiss", "Close")]

    def __init__(self, words: str) -> None:
        super().__init__()
        self._words = words

    def compose(self) -> ComposeResult:
        look = host_of(self).look
        dialog = VerticalScroll(Static(Group(look.sentence(self._words), "", look.note(_KEYS))), classes="dialog")
        dialog.border_title, dialog.border_subtitle = "About this step", "Esc closes"
        yield dialog

    def on_click(self) -> None:
        self.dismiss()


class Ask(ModalScreen[str | None]):
    BINDINGS = [Binding("escape", "dismiss", "Cancel")]

    def __init__(self, question: str, suggestion: str = "") -> None:
        super().__init__()
        self._question, self._suggestion = question, suggestion

    def compose(self) -> ComposeResult:
        dialog = Vertical(Static(Text(self._question, "bold")), Input(self._suggestion), classes="dialog")
        dialog.border_subtitle = "Enter accepts, Esc cancels"
        yield dialog

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.dismiss(event.value.strip() or None)


class Confirm(ModalScreen[bool]):
    AUTO_FOCUS = "#no"
    BINDINGS = [Binding("y", "dismiss(True)", "Yes"), Binding("n,escape", "dismiss(False)", "No")]

    def __init__(self, question: str, details: str = "") -> None:
        super().__init__()
        self._question, self._details = question, details

    def compose(self) -> ComposeResult:
        look = host_of(self).look
        colours = {"+": look.good, "-": look.bad}
        with Vertical(classes="dialog"):
            yield Static(Text(self._question, "bold"))
            if self._details:
                lines = (Text(line, colours.get(line[:1], "")) for line in self._details.splitlines())
                yield VerticalScroll(Static(Text("\n").join(lines)), classes="preview")
            yield Horizontal(
                Button("Yes (y)", id="yes", compact=True), Button("No (n)", id="no", compact=True), classes="actions"
            )

    @on(Button.Pressed)
    def _answer(self, event: Button.Pressed) -> None:
        self.dismiss(event.button.id == "yes")


def export(app: App[None], name: str, content: str, then: Callable[[], None] = lambda: None) -> None:
    """Asks where to write, and asks again before overwriting."""

    def write(path: Path) -> None:
        try:
            write_atomically(path, content.encode("utf-8", "replace"))
        except OSError as error:
            app.notify(f"Cannot write {path}: {error.strerror}.", severity="error", markup=False)
        else:
            app.notify(f"Wrote {path}", markup=False)
            then()

    def named(answer: str | None) -> None:
        if answer:
            path = Path(answer).expanduser()
            path = path / name if path.is_dir() else path
            if path.exists():
                app.push_screen(Confirm(f"{path} exists. Overwrite it?"), lambda yes: write(path) if yes else None)
            else:
                write(path)

    app.push_screen(Ask("Export as Markdown to:", f"./{name}"), named)
