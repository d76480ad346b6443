"""The dark and the light colours. Text names a style, such as `good`, and gets its colour when it is painted."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from rich.console import Console
from rich.theme import Theme as Styles
from textual.theme import Theme

from auditui.history import store
from auditui.settings import data_folder, load_record
from auditui.wording import say

_PREFERENCES_FORMAT = 1
HUES = ("hue-1", "hue-2", "hue-3", "hue-4", "hue-5", "hue-6")
"""Styles that tell the pieces of a bar apart."""


class Palette(NamedTuple):
    background: str
    panel: str
    cursor: str
    faint: str
    muted: str
    text: str
    main: str
    accent: str
    good: str
    bad: str
    hues: tuple[str, ...]


DARK = Palette(
    background="#14161f",
    panel="#1f2333",
    cursor="#2b3459",
    faint="#3b4261",
    muted="#99a2c8",
    text="#d8def5",
    main="#7aa2f7",
    accent="#f0b866",
    good="#8fdb8a",
    bad="#ff7a93",
    hues=("#7aa2f7", "#bb9af7", "#f0b866", "#5fd7c9", "#ff8fa3", "#c3d880"),
)
LIGHT = Palette(
    background="#fcfcfe",
    panel="#e9ebf4",
    cursor="#d8e2fb",
    faint="#c5cadc",
    muted="#5a6280",
    text="#20243a",
    main="#2659cf",
    accent="#915100",
    good="#196e2e",
    bad="#bb1d3a",
    hues=("#3b6fe0", "#8a54d6", "#c67b0c", "#109886", "#dc4a6a", "#7d9a1e"),
)


def palette_of(dark: bool) -> Palette:
    return DARK if dark else LIGHT


def textual_theme(dark: bool) -> Theme:
    palette = palette_of(dark)
    return Theme(
        "auditui-dark" if dark else "auditui-light",
        primary=palette.main,
        secondary=palette.muted,
        accent=palette.accent,
        success=palette.good,
        warning=palette.accent,
        error=palette.bad,
        foreground=palette.text,
        background=palette.background,
        surface=palette.panel,
        panel=palette.faint,
        dark=dark,
    )


def styles(dark: bool) -> Styles:
    palette = palette_of(dark)
    named = {
        "faint": palette.faint,
        "muted": palette.muted,
        "heading": f"bold {palette.muted}",
        "main": palette.main,
        "code": palette.main,
        "key": f"bold {palette.main}",
        "accent": palette.accent,
        "strong-accent": f"bold {palette.accent}",
        "good": palette.good,
        "strong-good": f"bold {palette.good}",
        "bad": palette.bad,
        "strong-bad": f"bold {palette.bad}",
        "cursor": f"on {palette.cursor}",
        "badge": f"bold {palette.background} on {palette.main}",
    }
    return Styles(named | dict(zip(HUES, palette.hues, strict=True)), inherit=False)


@cache
def painter(dark: bool) -> Console:
    """It never reads text as markup."""
    return Console(theme=styles(dark), markup=False, emoji=False, highlight=False, legacy_windows=False)


class _Preferences(Struct):
    format: int = _PREFERENCES_FORMAT
    dark: bool = True


def _preferences_file() -> Path:
    return data_folder() / "wizard.json"


def prefers_dark() -> bool:
    path = _preferences_file()
    if not path.exists():
        return True
    return load_record(path, _Preferences, _PREFERENCES_FORMAT, say("own-file.preferences")).dark


def prefer(*, dark: bool) -> None:
    prefers_dark()  # raises for a file that cannot be read, which is then not overwritten
    store.write(_preferences_file(), store.as_json(_Preferences(dark=dark)))
