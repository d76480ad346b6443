"""Makes `screenshots/` and the example report from the demo: `python -m tests.screenshots [FOLDER]`."""

import asyncio
import os
import sys
import tempfile
from dataclasses import replace
from datetime import date
from pathlib import Path

from auditui.agents.discovery import Source
from auditui.demo import demo_source
from auditui.demo.week import Week
from auditui.model.period import Period
from auditui.report.audit import markdown
from auditui.run import run_audit
from auditui.tui import receipt, svg, themes
from tests.wizard.driving import wizard

DEMO_DAY = date(2026, 12, 20)
CREATED = f"{DEMO_DAY}T18:00:00+00:00"
PROJECT = Path(__file__).parent.parent
SCREENS = {
    "overview": ("0", (124, 32)),
    "limit": ("1", (112, 27)),
    "costs": ("1 n down", (160, 28)),
    "ceiling": ("3", (110, 28)),
    "question": ("6", (110, 27)),
    "evidence": ("0 tab enter end enter down", (110, 30)),
    "tables": ("3 tab", (110, 24)),
    "receipt": ("0 c down", (120, 35)),
    "overview-light": ("0 t", (124, 32)),
}
"""The keys that lead to each, one after another, and its size."""
PLAN_SIZE = (160, 37)


def _fixed_week():
    return demo_source(Source(period=Period.of_days(DEMO_DAY, DEMO_DAY)))


def example_report():
    document = run_audit(_fixed_week()).document
    document.created = CREATED
    return markdown(document)


def _save(user, path):
    picture = svg.picture(user.strips, user.app.size.width, themes.palette_of(user.app.current_theme.dark))
    path.write_text(picture, encoding="utf-8")


async def _of_the_demo(folder):
    async with wizard(_fixed_week()) as user:
        for name, (keys, size) in SCREENS.items():
            await user.pilot.resize_terminal(*size)
            await user.press(keys)
            _save(user, folder / f"{name}.svg")
            if name == "receipt":
                image = receipt.image(user.app.screen.comparison, dark=True)
                (folder / "receipt-image.svg").write_text(image, encoding="utf-8")
        await user.press("t")


async def _of_the_plan(folder):
    """The demo itself changes nothing, so its week is written to the scratch home, and fixes are applied there."""
    demo = _fixed_week()
    Week(Path.home(), demo.period.first_day, fixed=False).write()
    async with wizard(replace(demo, homes=(), crontab=Path.home() / "crontab.txt", demo=False), PLAN_SIZE) as user:
        await user.press("7")
        for title in ("Load tools on demand (OpenClaw)", "Load tools on demand (Claude Code)", "Cap command output"):
            await user.point_at(title)
            await user.press("a y")
        await user.point_at("Compact long sessions")
        _save(user, folder / "plan.svg")


async def main(folder):
    await _of_the_demo(folder)
    await _of_the_plan(folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.clear()  # with no PATH, no real agent can be run
        os.environ.update(HOME=home, USERPROFILE=home, PATH=home)
        if sys.argv[1:]:
            asyncio.run(main(Path(sys.argv[1])))
        else:
            asyncio.run(main(PROJECT / "screenshots"))
            (PROJECT / "docs/example-report.md").write_text(example_report(), encoding="utf-8")
