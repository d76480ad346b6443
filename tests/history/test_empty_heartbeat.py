"""An empty heartbeat is stopped through its checklist, and so stays switched on."""

import pytest

from auditui.demo.formats import openclaw
from auditui.demo.script import Step, put
from auditui.history.compare import compare
from tests.history.homes import NEXT_WEEK
from tests.support.audits import SONNET, at, audit, chat, job_runs, task

CHECKLIST = ".openclaw/workspace/HEARTBEAT.md"


def idle(_):
    return [Step(say="HEARTBEAT_OK")]


@pytest.mark.parametrize(("checklist", "verdict"), [("# No tasks\n", "worked"), (None, "not-applied")])
def test_its_fix_is_seen_although_it_still_beat_in_the_later_week(tmp_path, checklist, verdict):
    chats = [chat(f"day-{day}", f"anthropic/{SONNET}", task(at(day))) for day in range(7, 14)]
    openclaw.write_files(tmp_path / "a", job_runs("heartbeat", idle, 336, 30), [])
    openclaw.write_files(tmp_path / "b", [*job_runs("heartbeat", idle, 2, 30, day=7), *chats], [])
    for home in "ab":
        put(tmp_path / home, ".openclaw/workspace/AGENTS.md", "Be brief.\n")
    if checklist:
        put(tmp_path / "b", CHECKLIST, checklist)
    results = compare(audit(tmp_path / "a"), audit(tmp_path / "b", *NEXT_WEEK)).fixes
    assert [result.verdict for result in results if result.check == "empty-heartbeat"] == [verdict]
