"""The thresholds, word lists and model tiers in `checklists/`, validated, with the user's overrides."""

import re
from functools import cache
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict

from auditui.model.errors import AuditError
from auditui.settings import Settings, load_yaml, settings_file


class _Strict(Struct, forbid_unknown_fields=True):
    pass


class CheckEntry(_Strict):
    """One check's entry in the checklist. `entry["name"]` gives one of its limits."""

    rules: list[int]
    needs: Literal["usage", "files", "jobs", "nothing"] = "usage"
    limits: dict[str, float] = {}
    retired: list[str] = []
    """Limits that a settings file may still name, and that have no effect."""
    id: str = ""
    step: int = 0

    def __getitem__(self, limit: str) -> float:
        return self.limits[limit]


class Floors(_Strict):
    finding_share: float
    fix_share: float
    fix_dollars_a_week: float
    job_runs: float
    driver_share: float


class _Outline(_Strict):
    rule_count: int
    floors: Floors
    usual_shares: dict[str, float]


class Siblings(_Strict):
    flagship: str
    cheaper: list[str]


class Models(_Strict):
    siblings: list[Siblings]
    high_efforts: list[str]

    def cheaper(self, model: str) -> list[str]:
        """The next models down, best first, as their makers spell them; none for a model that is no flagship."""
        name = model.rpartition("/")[2]
        return next((entry.cheaper for entry in self.siblings if re.search(entry.flagship, name)), [])


class Saver(_Strict):
    title: str
    standing_tokens: int
    low: float
    high: float
    models: str = ""
    commands: dict[str, float] = {}


class Signals(_Strict):
    """Patterns of words. They can withhold a fix or raise a question, and are never the only ground for a fix."""

    reference_title: str
    rule_title: str
    rule_word: str
    order: str
    known_language: str
    follow_up: str
    correction: str
    status_question: str
    raw_log: str
    clock: str
    condition: str
    only_sending: str


@cache
def pattern(signal: str) -> re.Pattern[str]:
    return re.compile(signal.replace(" |", "|"), re.IGNORECASE | re.MULTILINE)  # YAML folds a long one with spaces


class Checklist(Struct):
    checks: dict[str, CheckEntry]
    rule_count: int
    floors: Floors
    usual_shares: dict[str, float]
    models: Models
    savers: dict[str, Saver]
    signals: Signals


def checklists_folder() -> Path:
    """Inside the package once it is installed, and beside it in a checkout."""
    package = Path(__file__).parent.parent
    return package / "checklists" if (package / "checklists").is_dir() else package.parent / "checklists"


def _override(name: str, limits: dict[str, float], overrides: dict[str, float], retired: list[str]) -> None:
    unknown = overrides.keys() - limits.keys() - set(retired)
    if unknown:
        raise AuditError(f"{settings_file()}: `{name}` has no limit `{min(unknown)}`. It has: {', '.join(limits)}.")
    limits.update(overrides)


def load_checklist(settings: Settings) -> Checklist:
    folder = checklists_folder()
    checks = {}
    for path in sorted((folder / "checks").glob("*.yaml")):
        for name, entry in load_yaml(path, dict[str, CheckEntry]).items():
            entry.id = name
            entry.step = int(path.name.partition("-")[0])
            checks[name] = entry
    outline = load_yaml(folder / "audit.yaml", _Outline)
    floors = asdict(outline.floors)
    for name, overrides in settings.limits.items():
        if name == "floors":
            _override(name, floors, overrides, [])
        elif name in checks:
            _override(name, checks[name].limits, overrides, checks[name].retired)
        else:
            raise AuditError(f"{settings_file()}: `{name}` under `limits` is neither a check nor `floors`.")
    return Checklist(
        checks=checks,
        rule_count=outline.rule_count,
        floors=Floors(**floors),
        usual_shares=outline.usual_shares,
        models=load_yaml(folder / "models.yaml", Models),
        savers=load_yaml(folder / "savers.yaml", dict[str, Saver]),
        signals=load_yaml(folder / "signals.yaml", Signals),
    )
