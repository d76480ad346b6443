"""An audit is offline and read-only, and secrets reach no output."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import msgspec
import pytest
from hypothesis import given, settings, strategies

from auditui.agents import AGENTS
from auditui.demo.formats import claude_code, hermes, openclaw
from auditui.demo.script import HOME, Step, put
from auditui.model.job import Job
from auditui.model.steps import RunCommand
from auditui.plan.public_steps import public_step
from auditui.settings import cache_folder, data_folder
from auditui.text import harmless
from auditui.text import mask as masking
from auditui.text.mask import mask
from tests.support.audits import DATES, KEY, SONNET, at, audit, chat, contents, job_runs, lines, run, task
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
    put(tmp_path, ".codex/config.toml", "")
    for form in AGENTS:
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


# No mask could know the first ones for what they are.
PRIVATE = {
    "prompt": "marmalade",
    "argument": "tulipotter",
    "reply": "quincejelly",
    "result": "walrusmoon",
    "note": "heronpond",
    "setting": "badgerlamp",
    "phone": "555 0142",
    "chat id": "987654321012",
    "key": KEY[-12:],
}
PROMPT = f"Watch the queue and tell of the {PRIVATE['prompt']} deal to Anna on +1 202 555 0142 with {KEY}"
COMMAND = f"queuectl {PRIVATE['argument']} --peek"
QUIET = [Step("shell", COMMAND, PRIVATE["result"]), Step(say="NO_REPLY")]


def write_gateways(home):
    model = f"anthropic/{SONNET}"
    delivery = {"mode": "announce", "channel": "telegram", "to": PRIVATE["chat id"]}
    job = openclaw.job("watch", 15, PROMPT) | {"name": f"watch {PRIVATE['chat id']}", "delivery": delivery}
    openclaw.write_databases(home, job_runs("watch", lambda _: QUIET, 24, 15, model, day=6), [job], {})
    put(home, ".openclaw/openclaw.json", {"meta": {"lastTouchedVersion": "2026.9.6"}, "door": PRIVATE["setting"]})
    greeting = [Step(say=f"Good morning, {PRIVATE['reply']}")]
    runs = [*job_runs("poll", lambda _: QUIET, 24, 15, SONNET, day=6), *job_runs("hi", lambda _: greeting, day=6)]
    jobs = [
        hermes.job("poll", "*/15 * * * *", PROMPT, deliver=f"telegram:{PRIVATE['chat id']}")
        | {"name": PROMPT[:50].strip()},
        hermes.job("hi", "0 * * * *", f'Send the message "{greeting[0].say}"'),
    ]
    hermes.write(home, runs, jobs)
    put(home, ".hermes/config.yaml", f"broken: [{PRIVATE['setting']}")


def write_coding_agents(home):
    put(home, ".claude.json", {"mcpServers": {"github": {"command": "x", "args": [PRIVATE["setting"], KEY]}}})
    notes = "".join(f"The {PRIVATE['note']} depot {number} is in the north.\n" for number in range(80))
    put(home, "project/CLAUDE.md", f"# Shop\nHi.\n## Archive {KEY} +1 202 555 0142\n{notes}")
    put(home, "crontab.txt", f"0 * * * * cd {HOME}/project && DOOR={PRIVATE['setting']} claude -p '{PROMPT}'\n")
    for hour in range(24):
        claude_code.write(home, chat(f"job-{hour}", SONNET, task(at(6, hour), PROMPT, *QUIET, kind="headless")))
    loop = [Step("shell", COMMAND, PRIVATE["result"] + lines(900), failed=True)] * 8
    for form in ("claude-code", "codex", "opencode", "gemini-cli"):
        WRITERS[form](home, [chat("loop", MODELS[form], task(at(6), PROMPT, *loop, Step(say=PRIVATE["reply"])))])


@pytest.fixture
def leaky(tmp_path):
    """The options that choose a home with private words wherever an agent keeps text."""
    write_gateways(tmp_path)
    write_coding_agents(tmp_path)
    return ("--home", tmp_path, "--crontab", tmp_path / "crontab.txt", *DATES)


def leaks(text):
    return [kind for kind, private in PRIVATE.items() if private in text]


def test_nothing_private_reaches_an_export_a_saved_audit_or_the_status(leaky):
    commands = ("report --save", "report --format json", "report --format agent", "status", "status --format json")
    outputs = {command: run(*command.split(), *leaky).stdout for command in commands}
    found = {finding["check"] for finding in json.loads(outputs["report --format json"])["findings"]}
    assert {"cron-without-precheck", "cron-needs-no-model", "oversized-context"} <= found
    shutil.rmtree(cache_folder())  # it holds excerpts, and on Windows it lies in the data folder
    saved = {str(name): content.decode(errors="replace") for name, content in contents(data_folder()).items()}
    assert saved
    assert all(outputs.values())
    assert {name: leaks(text) for name, text in (outputs | saved).items() if leaks(text)} == {}


def test_apply_shows_a_prompt_masked_and_no_other_setting(leaky):
    plan = json.loads(run("report", "--format", "json", *leaky).stdout)["plan"]
    every_fix = [fix["id"] for fix in [*plan["fixes"], *plan["alternatives"]]]
    shown = leaks(run("apply", "--dry-run", *every_fix, *leaky).output)
    assert "prompt" in shown
    assert not {"key", "chat id", "result", "note"} & set(shown)


@pytest.mark.skipif(os.name == "nt", reason="it needs file modes")
def test_our_own_files_are_private_and_hold_no_key(leaky, home):
    run("report", "--save", *leaky)
    own = contents(home)
    assert {(home / name).stat().st_mode & 0o077 for name in own} == {0}
    assert [name for name, content in own.items() if PRIVATE["key"].encode() in content] == []


@pytest.mark.parametrize(
    ("written", "public"),
    [
        (
            "git status && pytest -q tests/test_shop.py | tail -20",
            "git status && pytest -q tests/test_shop.py | tail -20",
        ),
        ("cd /home/anna/shop && ls", "cd ~/shop && ls"),
        ("unlock tulipotter --now", "unlock …"),
        ("unlock --pin 482913", "unlock --pin …"),
        ("mysql -ptulipotter shop", "mysql …"),
        ("DOOR=tulipotter ./open.sh", ""),
        ("curl https://example.com/tulipotter/", "curl …"),
        ("cat exports/79161234567.csv", "cat …"),
    ],
)
def test_a_command_is_quoted_up_to_its_first_doubtful_word(written, public):
    assert harmless.command(written) == public


@pytest.mark.parametrize(
    ("prompt", "name"),
    [
        ("Watch the queue for new orders today", "Watch the queue for new"),
        ("Log in with tulipotter", "Log in"),
        ("The password tulipotter opens it", "The"),
        ("Call +1 202 555 0142", "Call"),
        ("Unlock it: tulipotter", "Unlock it"),
        ("Open TulipOtter now", "Open"),
        ("Проверь почту, пароль тюльпан", "Проверь почту"),
    ],
)
def test_a_job_is_called_by_the_first_plain_words_of_its_prompt(prompt, name):
    assert harmless.first_words(prompt) == name


@pytest.mark.parametrize("private", ["+7 (916) 123-45-67", "-1001234567890", "U4af4980629a1b2c3d4", "anna@example.com"])
def test_an_address_is_masked_in_a_name(private):
    assert masking.one_line(f"chat {private} today").replace("-", "") == "chat [masked] today"


@pytest.mark.parametrize(
    ("argv", "undo", "public"),
    [
        (["--every", "1h"], ["--every", "5m"], ("run", 5)),
        (["--every", "1h"], ["--message", "Watch the queue"], ("run", 0)),
        (["--message", "Watch the queue. Then stop."], [], ("manual", 0)),
        (["--to", "79161234567"], [], ("manual", 0)),
    ],
)
def test_an_exported_command_holds_the_jobs_id_and_no_prompt_or_address(argv, undo, public):
    job = Job("0123456789abcdef", "watch", prompt="Watch the queue")
    start = ["agent", "edit", job.id]
    step = msgspec.to_builtins(public_step(RunCommand(start + argv, start + undo), job))
    assert (step["do"], len(step.get("undo", []))) == public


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


@settings(max_examples=400, derandomize=True, database=None, deadline=None)
@given(strategies.lists(strategies.sampled_from(_PIECES), max_size=12).map("".join))
def test_the_quick_look_before_masking_misses_no_shape(text):
    every_hint = tuple(hint for shape in masking.SHAPES for hint in shape.hints.split())
    if any(shape.search(text) for shape in masking.patterns_with(every_hint)):
        assert mask(text) != text


def test_ordinary_text_is_not_masked():
    text = "pytest -k task-runner: 12 passed, max tokens 4000, see https://example.com/keys"
    assert mask(text) == text


def test_log_text_stays_text_in_markdown(tmp_path):
    name = "a|b <img src=x> [link](y) `c` \x1b[31mred"
    runs = job_runs("odd", lambda n: [Step(say="Hello")])
    openclaw.write_files(tmp_path, runs, [openclaw.job("odd", 60, "Say hello") | {"name": name}])
    report = run("report", "--home", tmp_path, *DATES).stdout
    prose = "".join("".join(line.split("`")[::2]) for block in report.split("```")[::2] for line in block.splitlines())
    assert "img src" in report and "\x1b" not in report
    assert "<img" not in prose.replace("\\<", "") and "[link]" not in prose
    row = next(line for line in report.splitlines() if line.startswith("|") and "img" in line)
    assert "a\\|b" in row


def test_a_deleted_hermes_job_is_not_named_by_the_start_of_its_prompt(tmp_path):
    prompt = "Check the router, admin / hunter2x9"
    runs = job_runs("a1b2c3d4e5f6", lambda _: [Step(say="Fine.")], count=3, model="gpt-5.5")
    hermes.write(tmp_path, runs, [])
    with closing(sqlite3.connect(tmp_path / ".hermes/state.db")) as db, db:
        db.execute("UPDATE sessions SET title = ?", (f"{prompt} · Jun 01 10:00",))
    assert [row.name for row in audit(tmp_path).scenarios] == ["Check the router"]
