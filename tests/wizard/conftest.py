import os
import shutil
from datetime import date

import pytest

from auditui.agents.discovery import Source
from auditui.demo import demo_source
from auditui.demo.formats import claude_code, openclaw
from auditui.demo.script import Conversation, Step, Turn, put
from auditui.demo.stories import openclaw as openclaw_story
from auditui.demo.stories.shop import Shop
from auditui.model.period import Period
from tests.support.audits import MONDAY, SONNET, SUNDAY, at, chat, lines, task

WEEK = Period.of_days(MONDAY, SUNDAY)
CONFIG = ".openclaw/openclaw.json"


@pytest.fixture(scope="session")
def shared_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(autouse=True)
def warm_cache(home, shared_cache, monkeypatch):
    """The demo is written and read once for all tests."""
    for module in ("auditui.run", "auditui.demo"):
        monkeypatch.setattr(f"{module}.cache_folder", lambda: shared_cache)


@pytest.fixture
def demo():
    return demo_source(Source(period=Period.of_days(date(2026, 6, 7), date(2026, 6, 7))))


@pytest.fixture(scope="session")
def written_shop(tmp_path_factory):
    return tmp_path_factory.mktemp("shop")


@pytest.fixture
def shop(home, written_shop, program):
    """The demo's OpenClaw as the agent of this machine, so that its fixes can be applied."""
    if not (written_shop / CONFIG).exists():
        openclaw_story.write(Shop(written_shop, MONDAY, fixed=False))
    program("openclaw", "exit 0")
    shutil.copytree(written_shop, home, dirs_exist_ok=True)
    return Source(period=WEEK)


@pytest.fixture
def new_program(program):
    """Like `program`, for a name that has no stand-in yet."""

    def write(name, script):
        program(name, script)
        os.chmod(os.path.join(os.environ["PATH"].split(os.pathsep)[0], name), 0o755)

    return write


def small_home(folder, *conversations):
    for conversation in conversations or [chat()]:
        claude_code.write(folder, conversation)
    return Source((folder,), period=WEEK)


def polling_home(folder, name, prompt, result="all fine", runs=48, fixed=10_000):
    """One OpenClaw job that runs a command every hour and never has news."""
    steps = [Step("shell", "sh look.sh", result), Step(say="NO_REPLY")]
    turns = [Turn(at(5, hour), prompt, steps, "poll") for hour in range(runs)]
    logs = [Conversation(f"run-{n}", f"anthropic/{SONNET}", [turn], fixed) for n, turn in enumerate(turns)]
    put(folder, CONFIG, {"meta": {"lastTouchedVersion": "2026.9.6"}})
    openclaw.write_databases(folder, logs, [openclaw.job("poll", 60, prompt) | {"name": name}], {})
    return Source((folder,), period=WEEK)


def chat_with_a_long_result(result, command="make report"):
    steps = [Step("shell", command, result), *(Step("shell", f"step {n}", lines(2)) for n in range(30))]
    return chat("long", SONNET, task(at(6), "Build the report", *steps))
