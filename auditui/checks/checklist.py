"""The wording, thresholds and model tiers in `checklists/`, validated, with the user's overrides."""

import re
from functools import cache
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict

from auditui.model.errors import AuditError
from auditui.model.fixes import Basis
from auditui.settings import Settings, load_yaml, settings_file
from auditui.text.words import fill


class _Strict(Struct, forbid_unknown_fields=True):
    pass


class FixWording(_Strict):
    title: str
    basis: Basis
    risk: str
    minutes: int
    assumption: str = ""
    habit: str = ""
    """What to do on an agent that has no lever for it."""


class Rule(_Strict):
    """One check's entry."""

    rules: list[int]
    finds: str
    say: dict[str, str]
    needs: Literal["usage", "files", "jobs", "nothing"] = "usage"
    limits: dict[str, float] = {}
    fixes: dict[str, FixWording] = {}
    habit_assumption: str = ""
    id: str = ""
    step: int = 0

    def __getitem__(self, limit: str) -> float:
        return self.limits[limit]

    def __call__(self, sentence: str, /, **values: object) -> str:
        return fill(self.say[sentence], **values)


class AuditStep(_Strict):
    title: str
    minutes: int
    asks: str


class Floors(_Strict):
    finding_share: float
    fix_share: float
    fix_dollars_a_week: float


class Outline(_Strict):
    steps: list[AuditStep]
    rules: list[str]
    floors: Floors


class Sibling(_Strict):
    flagship: str
    cheaper: str


class Models(_Strict):
    siblings: list[Sibling]
    high_efforts: list[str]

    def cheaper(self, model: str) -> str:
        """The flagship's sibling at the same provider; empty for a model that is no flagship."""
        provider, slash, name = model.rpartition("/")
        return next((provider + slash + s.cheaper for s in self.siblings if re.match(s.flagship, name)), "")


class Saver(_Strict):
    title: str
    standing_tokens: int
    low: float
    high: float
    suits: str
    models: str = ""
    commands: dict[str, float] = {}


class Checklist(Struct):
    outline: Outline
    checks: dict[str, Rule]
    models: Models
    savers: dict[str, Saver]
    signals: dict[str, str]

    def signal(self, name: str) -> re.Pattern[str]:
        return _compiled(self.signals[name])


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern.replace(" |", "|"), re.IGNORECASE)  # YAML folds a long pattern with spaces


def checklists_folder() -> Path:
    """Inside the package once it is installed, and beside it in a checkout."""
    package = Path(__file__).parent.parent
    return package / "checklists" if (package / "checklists").is_dir() else package.parent / "checklists"


def load_outline() -> Outline:
    return load_yaml(checklists_folder() / "audit.yaml", Outline)


def load_checklist(settings: Settings) -> Checklist:
    folder = checklists_folder()
    checks = {}
    for path in sorted((folder / "checks").glob("*.yaml")):
        for name, rule in load_yaml(path, dict[str, Rule]).items():
            rule.id, rule.step = name, int(path.name[0])
            checks[name] = rule
    outline = load_outline()
    floors = asdict(outline.floors)
    for name, overrides in settings.limits.items():
        limits = floors if name == "floors" else checks[name].limits if name in checks else None
        if limits is None:
            raise AuditError(f"{settings_file()}: `{name}` under `limits` is neither a check nor `floors`.")
        if unknown := overrides.keys() - limits.keys():
            raise AuditError(f"{settings_file()}: `{name}` has no limit `{min(unknown)}`. It has: {', '.join(limits)}.")
        limits.update(overrides)
    outline.floors = Floors(**floors)
    return Checklist(
        outline,
        checks,
        load_yaml(folder / "models.yaml", Models),
        load_yaml(folder / "savers.yaml", dict[str, Saver]),
        load_yaml(folder / "signals.yaml", dict[str, str]),
    )
