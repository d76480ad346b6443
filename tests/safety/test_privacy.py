"""An audit is offline and read-only, and secrets reach no output."""

import asyncio
import json
import subprocess
import sys

import pytest
from hypothesis import given, settings, strategies

from auditui.agents import AGENTS
from auditui.demo import texts
from auditui.demo.formats import claude_code, openclaw
from auditui.demo.script import HOME, Step, put
from auditui.report.audit import markdown
from auditui.text import mask as masking
from auditui.text.mask import mask
from auditui.tui.app import Wizard
from tests.screenshots import press, settle
from tests.support.audits import (
    DATES,
    KEY,
    SONNET,
    at,
    audit,
    bad_week,
    chat,
    contents,
    job_runs,
    lines,
    run,
    source,
    task,
)
from tests.support.formats import MODELS, WRITERS

CREDENTIALS = (
    ".claude/.credentials.json",
    ".codex/auth.json",
    ".hermes/.env",
    ".hermes/auth.json",
    ".openclaw/credentials/oauth.json",
    ".openclaw/agents/main/agent/auth-profiles.json",
    ".local/share/opencode/auth.json",
    ".gemini/oauth_creds.json",
)
WATCHED_RUN = """
import json, sys
events = []
watched = ("open", "socket.", "subprocess.")
sys.addaudithook(lambda name, details: name.startswith(watched) and events.append([name, str(details[0])]))
from auditui.cli import main
main(sys.argv[1:], standalone_mode=False)
print(json.dumps(events))
"""


def test_an_audit_changes_nothing_opens_no_socket_and_no_credentials(tmp_path):
    bad_week(tmp_path)
    for form in ("opencode", "gemini-cli"):
        WRITERS[form](tmp_path, [chat("one", MODELS[form])])
    for name in CREDENTIALS:
        put(tmp_path, name, KEY)
    put(tmp_path, ".claude/CLAUDE.md", "See @.credentials.json")
    before = contents(tmp_path)
    command = [sys.executable, "-c", WATCHED_RUN, "report", "--home", tmp_path, *DATES, "--format", "json", "-o", "out"]
    events = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    with open("out") as report:
        assert {entry["agent"] for entry in json.load(report)["coverage"]} == set(AGENTS)
    assert {name for name, _ in events} == {"open"}
    assert any(path.endswith("config.toml") for _, path in events)
    assert not [path for _, path in events if path.endswith(CREDENTIALS)]
    assert contents(tmp_path) == before


@pytest.fixture
def leaky(tmp_path):
    """A key in a config, a prompt, a command, a result, a context file, a crontab line and a broken file."""
    bad_week(tmp_path)
    put(tmp_path, ".claude.json", {"mcpServers": {"github": {"command": "x", "args": [KEY], "env": {"K": KEY}}}})
    put(tmp_path, ".codex/config.toml", f"broken {KEY}")
    put(tmp_path, ".openclaw/workspace/AGENTS.md", f"# Shop\nHi.\n\n{texts.HISTORY}{KEY}\n## Old {KEY}\n{lines(99)}")
    put(tmp_path, "crontab.txt", f"0 * * * * cd {HOME}/project && API_KEY={KEY} claude -p 'Check {KEY}'\n")
    for n in range(12):
        steps = [Step("shell", f"curl -H 'x-api-key: {KEY}'", KEY + lines(2500)), Step(say=f"Used {KEY}")]
        turn = task(at(0, n), f"Check {KEY}", *steps, kind="headless")
        claude_code.write(tmp_path, chat(f"leak-{n}", SONNET, turn, files={f"{HOME}/CLAUDE.md": KEY}), [])
    runs = job_runs("leak", lambda n: [Step("shell", f"sh ping.sh {KEY}", "up"), Step(say="NO_REPLY")])
    openclaw.write_files(tmp_path, runs, [openclaw.job("leak", 60, f"Use {KEY}")], ".openclaw-old")
    return tmp_path


def test_a_planted_key_reaches_no_output_and_none_of_our_files(leaky, home):
    plan = audit(leaky).plan
    every_fix = [fix.id for fix in [*plan.fixes, *plan.alternatives]]
    where = ("--home", leaky, "--crontab", leaky / "crontab.txt", *DATES)
    commands = ("report --save", "report --format json", "status", f"apply --dry-run {' '.join(every_fix)}")
    output = "".join(run(*command.split(), *where).output for command in commands)
    assert "[masked]" in output and KEY[-12:] not in output
    assert len(own := contents(home)) >= 2
    assert not [name for name, content in own.items() if KEY[-12:].encode() in content]
    assert {(home / name).stat().st_mode & 0o077 for name in own} == {0}


def test_a_planted_key_reaches_no_screen(leaky):
    async def screens():
        async with (app := Wizard(source(leaky))).run_test(size=(200, 150)) as pilot:
            await settle(pilot)
            seen = []
            for step in range(8):
                for key in (str(step), *["down"] * 4):
                    await press(pilot, key)
                    seen.append(app.export_screenshot())
            return "".join(seen)

    shown = asyncio.run(screens())
    assert "[masked]" in shown and KEY[-12:] not in shown


@pytest.mark.parametrize(
    "template",
    [
        "export GITHUB=ghp_{}",
        "Authorization: Bearer {}",
        "postgres://app:{}@db/shop",
        "curl -u admin:{} host",
        "mysql -u root -p{}",
        "deploy --api-key {}",
        'DB_PASSWORD="{}"',
        "the token is {}",
        "пароль: {}",
        "密钥是sk-{}请保存",
        "请用Bearer {}",
        "id AKIAIOSFODNN7EXAMPLE, secret={}",
        "jwt eyJhbGciOiJub25lIn0.{}",
        "jwt eyJhbGciOiJ.{:.8}",
        "sk-ключ{:.12}",
        "sshpass -p {} ssh host",
        "hf_{}",
        "bot 123456789:{}",
        "https://hooks.slack.com/services/{}",
        "-----BEGIN RSA PRIVATE KEY-----\n{}",
    ],
)
def test_shapes_of_secrets_are_masked(template):
    secret = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6"
    assert secret[:8] not in mask(template.format(secret))


_PIECES = (
    *("sk-", "ghp_", "hf_", "xoxb-", "AKIA", "AIza", "eyJ", "Bearer", "curl -u", "mysql -p"),
    *("token", "PASSWORD", "_key", "sk-" + "a1" * 8),
    *(" ", " ", " is ", "--", "=", ":", "://", "@", ".", "a1b2c3d4", "A1B2C3D4", "12345678", "ключ", "中"),
)


@settings(max_examples=1000, derandomize=True, database=None)
@given(strategies.lists(strategies.sampled_from(_PIECES), max_size=12).map("".join))
def test_the_quick_look_before_masking_misses_no_shape(text):
    every_hint = masking._KEY_HINTS + masking._ANYWHERE_HINTS + masking._SIGN_HINTS
    if any(shape.search(text) for shape in masking._shapes(every_hint)):
        assert mask(text) != text


def test_ordinary_text_is_not_masked():
    text = "pytest -k task-runner: 12 passed, max tokens 4000, see https://example.com/keys"
    assert mask(text) == text


def test_log_text_stays_text_in_markdown(tmp_path):
    name = "a|b <img src=x> [link](y) `c` \x1b[31mred"
    runs = job_runs("odd", lambda n: [Step(say="Hello")])
    openclaw.write_files(tmp_path, runs, [openclaw.job("odd", 60, "Say hello") | {"name": name}])
    report = markdown(audit(tmp_path))
    prose = "".join("".join(line.split("`")[::2]) for block in report.split("```")[::2] for line in block.splitlines())
    assert "img src" in report and "\x1b" not in report
    assert "<img" not in prose.replace("\\<", "") and "[link]" not in prose
    row = next(line for line in report.splitlines() if line.startswith("|") and "img" in line)
    assert "a\\|b" in row
