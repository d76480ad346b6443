"""Regenerates `screenshots/` and the example report from the demo: `python -m tests.screenshots`."""

import asyncio
import os
import sys
import tempfile
from datetime import date
from pathlib import Path

from auditui.agents.discovery import Source
from auditui.demo import demo_source, demo_weeks
from auditui.model.period import Period
from auditui.report.audit import markdown
from auditui.run import run_audit
from auditui.tui.app import Wizard
from auditui.tui.screens.comparison import ComparisonScreen

DEMO_DAY = date(2026, 12, 20)
CREATED = f"{DEMO_DAY}T18:00:00+00:00"
PROJECT = Path(__file__).parent.parent
SCREENS = {
    "sources": "",
    "scenarios": "1",
    "runs": "1 down down down enter",
    "chart": "1 down down down enter enter",
    "reasoning": "2",
    "context": "3 down down down",
    "tools": "4",
    "output": "5",
    "cron": "6",
    "plan": "7",
    "plan-light": "t 7 down down",
    "explain": "3 question_mark",
    "export": "7 e",
    "comparison": "",
}


def _fixed_week():
    return demo_source(Source(period=Period.of_days(DEMO_DAY, DEMO_DAY)))


def demo_wizard():
    """With a stopped clock, so that its screens are the same every time."""
    return Wizard(_fixed_week(), clock=lambda: 0)


def example_report():
    document = run_audit(_fixed_week()).document
    document.created = CREATED
    return markdown(document)


async def settle(pilot):
    """Waits until no worker runs and nothing is left to draw."""
    for _ in range(3):
        await pilot.pause()
        while any(not worker.is_finished for worker in pilot.app.workers):
            await pilot.pause(0.01)
    await pilot.pause()


async def press(pilot, keys):
    for key in keys.split():
        await pilot.press(key)
        await settle(pilot)


async def open_screen(pilot, name):
    await settle(pilot)
    pilot.app.audit.document.created = CREATED
    if name == "comparison":
        before, after = (run_audit(week).document for week in demo_weeks(pilot.app.source))
        await pilot.app.push_screen(ComparisonScreen([before], after))
        await settle(pilot)
    await press(pilot, SCREENS[name])
    for field in pilot.app.screen.query("Input"):
        field.cursor_blink = False
    await settle(pilot)


async def main(folder, sizes):
    for name in SCREENS:
        for size in sizes:
            async with (app := demo_wizard()).run_test(size=size) as pilot:
                await open_screen(pilot, name)
                suffix = f"-{size[0]}x{size[1]}" * (len(sizes) > 1)
                picture = app.export_screenshot(title="auditui --demo", simplify=True)
                picture = picture.replace("<svg ", '<svg xml:space="preserve" ', 1)  # or some viewers drop spaces
                (folder / f"{name}{suffix}.svg").write_text(picture, encoding="utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(dict.fromkeys(("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), home))
        # A folder as an argument gets every screen at the smallest and the largest size, for review.
        if sys.argv[1:]:
            asyncio.run(main(Path(sys.argv[1]), [(80, 24), (160, 50)]))
        else:
            asyncio.run(main(PROJECT / "screenshots", [(140, 36)]))
            (PROJECT / "docs/example-report.md").write_text(example_report(), encoding="utf-8")
