"""What the stories share: the home that they write to, their calendar, and some work on the web store."""

from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

from auditui.demo import texts
from auditui.demo.script import Step, put
from auditui.model.period import HOUR, midnight

OPUS = "claude-opus-4-6"
GPT = "gpt-5.5"
_TRIES_WHEN_STUCK = 5
_EDITS_A_TASK = 4


@dataclass
class Shop:
    home: Path
    first_day: date
    fixed: bool
    """Whether most of the plan has been carried out."""

    def at(self, day: int, hour: float) -> float:
        return midnight(self.first_day + timedelta(days=day)) + hour * HOUR

    def put_files(self, contents: dict[str, str]) -> dict[str, str]:
        for path, text in contents.items():
            put(self.home, path, text)
        return contents


def small_task(file: str, *, stuck: bool) -> list[Step]:
    steps = [Step("shell", "pytest -v", texts.TEST_OUTPUT, think=500), Step("read", file, texts.SOURCE, think=300)]
    if stuck:
        seed = Step("shell", "./scripts/seed-db.sh", "error: the database is locked", failed=True, think=200)
        steps += [seed] * _TRIES_WHEN_STUCK
    steps += [Step("edit", file, f"Edited, change {number}.", think=350) for number in range(_EDITS_A_TASK)]
    steps.append(Step("shell", f"pytest -q -k {Path(file).stem}", "12 passed", think=100))
    steps.append(Step(say="Done, and the tests pass.", think=150))
    return steps


def rework(folder: str, modules: range, *, think: int) -> list[Step]:
    """Reads, changes and tests one module after another."""
    steps = []
    for number in modules:
        file = f"{folder}/part_{number}.py"
        steps.append(Step("read", file, texts.module(number), think=think))
        steps.append(Step("edit", file, f"Edited {file}.", think=2 * think))
        steps.append(Step("shell", f"pytest -q -k part_{number}", f"{number % 9 + 3} passed", think=think))
    steps.append(Step(say="These parts are done, and their tests pass.", think=think))
    return steps
