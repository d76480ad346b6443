"""Which runs count as having come after a change to the set-up."""

import os

import pytest

from auditui.demo.script import put
from tests.support.audits import at, audit, chat, task
from tests.support.formats import MODELS, WRITERS


@pytest.mark.parametrize(
    ("form", "settings", "runs"),
    [("claude-code", ".claude/settings.json", [3]), ("openclaw-files", ".openclaw/openclaw.json", [1, 2])],
)
def test_an_open_chat_counts_after_a_change_only_where_its_agent_takes_that_up(tmp_path, form, settings, runs):
    WRITERS[form](tmp_path, [chat("open", MODELS[form], task(at(0)), task(at(2)), task(at(3)))])
    os.utime(put(tmp_path, settings, "{}"), (at(1), at(1)))
    (scenario,) = audit(tmp_path).scenarios
    assert [tally.runs for tally in scenario.tallies] == runs
