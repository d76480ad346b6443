"""`auditui apply`: which fixes it makes, and what it shows first."""

import json

import pytest

from auditui.apply import journal
from auditui.demo.formats import claude_code, hermes
from auditui.demo.script import Step, put
from tests.apply.support import posix_only, read, repository, snapshot
from tests.support.audits import DATES, SONNET, at, audit, chat, findings, fixes, job_runs, run, task, write_settings
from tests.support.formats import WRITERS

PROMPT = "Watch the queue and tell me what is new"
COPY = "## Layout\nNever move a part.\n" + "".join(
    f"The part {number} of the shop is in its folder.\n" for number in range(200)
)
SERVERS = {
    "opencode": (".config/opencode/opencode.jsonc", '{\n  // mine\n  "mcp": {"things": {"command": ["x"]}},\n}\n'),
    "gemini-cli": (".gemini/settings.json", '{\n  // mine\n  "mcpServers": {"things": {"command": "x"}}\n}\n'),
    "codex": (".codex/config.toml", '# mine\n[mcp_servers.things]\ncommand = "x"\n'),
    "hermes": (".hermes/config.yaml", "# mine\nmcp_servers:\n  things:\n    command: x\n"),
}
MODELS = {"opencode": "openai/gpt-5.4", "gemini-cli": "gemini-2.5-pro", "codex": "gpt-5.4", "hermes": "gpt-5.4"}


def week_of_chats(model, **fields):
    verbs = ["Plan", "Build", "Test", "Review", "Ship", "Watch", "Mend"]
    return [chat(f"day-{day}", model, task(at(day), f"{verb} it"), **fields) for day, verb in enumerate(verbs)]


def with_copy(home):
    """Its one fix is safe."""
    for talk in week_of_chats("claude-opus-4-6", fixed=30_000):
        claude_code.write(home, talk)
    return put(home, "project/CLAUDE.md", f"# Shop\nHello.\n{COPY}{COPY}")


def with_idle_server(home, agent="gemini-cli"):
    """Its one fix has a question."""
    WRITERS[agent](home, week_of_chats(MODELS[agent], fixed=40_000))
    return put(home, *SERVERS[agent])


def with_poller(home, count=40):
    steps = [Step("shell", "cat queue.txt", "empty"), Step(say="[SILENT]")]
    runs = job_runs("queue", lambda _: steps, count, minutes=15, model=SONNET, day=6)
    job = hermes.job("queue", "*/15 * * * *", PROMPT, deliver="telegram:123456789")
    hermes.write(home, runs, [job | {"name": PROMPT}])


def apply_in(home, *arguments, **options):
    return run("apply", *arguments, "--home", home, *DATES, **options)


def applied():
    return [record.check for record in journal.records()]


def test_all_with_yes_makes_only_safe_fixes_and_lists_the_rest(tmp_path):
    notes = with_copy(tmp_path)
    with_idle_server(tmp_path)
    before = snapshot(tmp_path)
    result = apply_in(tmp_path, "--all", "--yes")
    assert (result.exit_code, applied(), read(notes).count(COPY)) == (0, ["duplicate-context"], 1)
    assert "unused-tools-" in result.output.partition("Left for you")[2]
    assert not fixes(audit(tmp_path), "duplicate-context")
    run("undo", "--all")
    assert snapshot(tmp_path) == before


def test_a_file_that_git_tracks_is_changed_only_after_a_question(tmp_path):
    notes = with_copy(tmp_path)
    repository(notes.parent, notes.name)
    apply_in(tmp_path, "--all", "--yes")
    assert applied() == []
    (fix,) = fixes(audit(tmp_path), "duplicate-context")
    assert (fix.safety, "CLAUDE.md" in fix.question) == ("ask", True)


def test_a_dry_run_a_no_and_a_bare_command_change_nothing(tmp_path):
    with_copy(tmp_path)
    before = snapshot(tmp_path)
    assert "duplicate-context-" in apply_in(tmp_path).output
    assert "Layout" in apply_in(tmp_path, "--all", "--dry-run", "--yes").output
    assert "Apply?" in apply_in(tmp_path, "--all", input="n\n" * 5).output
    assert snapshot(tmp_path) == before
    apply_in(tmp_path, "duplicate-context", input="y\n")
    assert applied() == ["duplicate-context"]


@pytest.mark.parametrize("agent", SERVERS)
def test_a_fix_that_is_named_is_made_in_the_agents_own_file(tmp_path, agent):
    file = with_idle_server(tmp_path, agent)
    assert apply_in(tmp_path, "unused-tools", "--yes").exit_code == 0
    assert "mine" in read(file)
    assert not fixes(audit(tmp_path), "unused-tools")
    run("undo", "unused-tools")
    assert (applied(), read(file)) == ([], SERVERS[agent][1])


def test_a_fix_is_named_by_the_start_of_its_id(tmp_path):
    with_copy(tmp_path)
    (fix,) = fixes(audit(tmp_path), "duplicate-context")
    for name in ("duplicate", "duplicate-context-zz"):
        result = apply_in(tmp_path, name, "--yes")
        assert (result.exit_code, "has no fix" in result.stderr, applied()) == (1, True, [])
    apply_in(tmp_path, fix.id[:-4], "--yes")
    assert [record.fix for record in journal.records()] == [fix.id]


def test_a_refused_fix_fails_the_command(tmp_path):
    notes = with_copy(tmp_path)
    notes.write_bytes(notes.read_bytes().replace(b"Hello", "Café".encode("cp1252")))
    result = apply_in(tmp_path, "--all", "--yes")
    assert (result.exit_code, "not UTF-8" in result.output, "Applied." in result.output) == (1, True, False)


def test_the_question_comes_with_the_prompt_the_delivery_and_the_change(home):
    with_poller(home)
    (fix,) = fixes(audit(home), "cron-without-precheck")
    shown, _, _ = run("apply", fix.id, "--agent", "hermes", *DATES, input="n\n").output.partition("Apply?")
    assert (fix.safety, bool(fix.question), bool(fix.risk)) == ("ask", True, True)
    for wanted in (f"> {PROMPT}", "go to: telegram", "cat queue.txt", "hermes cron edit queue", fix.question, fix.risk):
        assert wanted in shown
    assert ("123456789" in shown, applied()) == (False, [])


@posix_only
def test_a_copied_home_never_runs_this_machines_agent(tmp_path, program):
    with_poller(tmp_path)
    before = snapshot(tmp_path)
    program("hermes", f"touch {tmp_path}/ran")
    assert "hermes cron edit queue" in apply_in(tmp_path, "cron-without-precheck", "--yes").output
    assert (snapshot(tmp_path), applied()) == (before, [])


@posix_only
def test_value_chooses_among_the_fixs_own_values(home, program):
    with_poller(home)
    program("hermes", f'echo "$5" > {home}/schedule')
    (fix,) = fixes(audit(home), "cron-too-frequent")
    other = next(choice for choice in fix.choices if choice.value != fix.value)
    command = ("apply", fix.id, "--yes", "--agent", "hermes", *DATES)
    result = run(*command, "--value", "7")
    assert (result.exit_code, str(other.value) in result.stderr, applied()) == (1, True, [])
    assert run(*command, "--value", other.value).exit_code == 0
    assert read(home / "schedule").strip() != fix.steps[0].argv[-1]
    assert applied() == ["cron-too-frequent"]


def test_a_job_with_few_runs_gets_no_fix_that_could_weaken_it(tmp_path):
    with_poller(tmp_path, count=12)
    document = audit(tmp_path)
    assert findings(document, "cron-without-precheck")
    assert [fix.id for fix in document.plan.all_fixes if fix.job] == []


@pytest.mark.parametrize(
    ("build", "protected", "check"),
    [
        (with_poller, {"jobs": ["queue"]}, "cron-without-precheck"),
        (with_poller, {"jobs": [PROMPT]}, "cron-without-precheck"),
        (with_idle_server, {"servers": ["things"]}, "unused-tools"),
        (with_idle_server, {"files": ["~/.gemini/settings.json"]}, "unused-tools"),
        (with_copy, {"files": ["~/project/CLAUDE.md"]}, "duplicate-context"),
    ],
)
def test_what_is_never_to_be_touched_gets_no_fix_even_by_name(tmp_path, build, protected, check):
    build(tmp_path)
    (fix,) = fixes(audit(tmp_path), check)
    write_settings(json.dumps({"never_touch": protected}))
    result = apply_in(tmp_path, fix.id, "--yes")
    assert (result.exit_code, "has no fix" in result.stderr) == (1, True)


def test_a_preview_shows_the_new_value_and_no_other_setting(tmp_path):
    file = with_idle_server(tmp_path)
    file.write_text(json.dumps({"door": "tulip-otter", "mcpServers": {"things": {"command": "x", "args": ["heron"]}}}))
    shown = apply_in(tmp_path, "unused-tools", "--dry-run").output
    assert ('["things"]' in shown, "tulip" in shown, "heron" in shown) == (True, False, False)
