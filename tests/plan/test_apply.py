"""A fix is applied whole or not at all, and undone byte for byte."""

import codecs
import json
import os

import pytest

from auditui.demo import texts
from auditui.demo.script import put
from auditui.model.errors import AuditError
from auditui.model.steps import SetKey
from auditui.plan import apply, edits, journal
from auditui.plan.apply import Applier
from auditui.run import run_audit
from tests.support.audits import DATES, at, audit, bad_week, chat, contents, fixes, run, source, task
from tests.support.formats import MODELS, WRITERS

AGENTS_FILE = ".openclaw/workspace/AGENTS.md"


@pytest.fixture
def copy(tmp_path):
    return bad_week(tmp_path)


def apply_in(copy, *arguments, **options):
    return run("apply", *arguments, "--home", copy, *DATES, **options)


def fix_of(home, check, subject=""):
    return next(fix.id for fix in fixes(audit(home), check) if subject in fix.subject)


def move_blocks(copy):
    return apply_in(copy, fix_of(copy, "oversized-context", "AGENTS.md"), "--yes")


def prepared(copy, check, subject=""):
    result = run_audit(source(copy))
    candidate = next(each for each in result.candidates if each.fix.check == check and subject in each.fix.subject)
    return Applier(result.sites), candidate


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.json", '{\n  // mine\n  "a": {"b": 1,},\n}\n', '{\n  // mine\n  "a": {"b": 2,},\n}\n'),
        ("a.toml", "# mine\n[a]\nb = 1  # why\nc = 'x'\n", "# mine\n[a]\nb = 2  # why\nc = 'x'\n"),
        ("a.yaml", "# mine\na:\n    b: 1  # why\n    c: [1,  2]\n", "# mine\na:\n    b: 2  # why\n    c: [1,  2]\n"),
    ],
)
@pytest.mark.parametrize(("mark", "newline"), [(b"", b"\n"), (codecs.BOM_UTF8, b"\r\n")])
def test_an_edit_keeps_comments_layout_and_line_ends(name, before, after, mark, newline):
    saved, expected = (mark + text.encode().replace(b"\n", newline) for text in (before, after))
    assert edits.rewrite(name, saved, lambda text: edits.set_key(text, SetKey(name, ["a", "b"], 2))) == expected


def test_all_takes_only_settings_and_undo_restores_every_byte(copy):
    before = contents(copy)
    assert apply_in(copy, "--all", "--yes").exit_code == 0
    changed = {str(name) for name, content in contents(copy).items() if content != before.get(name)}
    assert ".openclaw/openclaw.json" in changed
    assert all(name.endswith((".json", ".toml", ".yaml")) for name in changed)
    assert run("undo", "--all").exit_code == 0
    assert (contents(copy), journal.records()) == (before, [])


def test_a_dry_run_and_a_no_change_nothing(copy):
    before = contents(copy)
    assert "+++ ~/.openclaw/openclaw.json" in apply_in(copy, "--all", "--dry-run").output
    assert "Apply?" in apply_in(copy, "--all", input="n\n" * 20).output
    assert contents(copy) == before


def test_a_moved_block_is_whole_in_its_reference_file_behind_a_pointer(copy):
    before = contents(copy)
    applier, candidate = prepared(copy, "oversized-context", "AGENTS.md")
    applier.commit(applier.prepare(candidate))
    kept = (copy / AGENTS_FILE).read_text()
    moved = next((copy / ".openclaw/workspace/references").iterdir())
    assert texts.HISTORY in moved.read_text() and texts.SAFETY in kept
    assert moved.name in kept and "@" not in kept and len(kept) < 800
    run("undo", "--all")
    assert contents(copy) == before and not moved.parent.exists()


def test_a_symlink_and_its_targets_permissions_survive(copy):
    link = copy / ".claude/settings.json"
    target = link.rename(copy / "dotfiles.json")
    target.chmod(0o640)
    link.symlink_to(target)
    apply_in(copy, "--all", "--yes")
    assert link.is_symlink() and target.stat().st_mode & 0o777 == 0o640
    assert len(json.loads(target.read_text())["env"]) > 1


def test_a_file_that_changed_since_the_audit_is_refused(copy):
    applier, candidate = prepared(copy, "oversized-context", "AGENTS.md")
    put(copy, AGENTS_FILE, (copy / AGENTS_FILE).read_text() + "A new rule.\n")
    with pytest.raises(AuditError, match="has changed since the audit"):
        applier.prepare(candidate)


def test_undo_keeps_later_edits(copy):
    move_blocks(copy)
    put(copy, AGENTS_FILE, edited := (copy / AGENTS_FILE).read_text() + "A new rule.\n")
    result = run("undo", "--all")
    assert (result.exit_code, "was edited after the fix" in result.output) == (1, True)
    assert (copy / AGENTS_FILE).read_text() == edited


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(28, "No space left on device")], ids=repr)
def test_an_interrupted_fix_is_absent(copy, monkeypatch, failure):
    before, write, writes = contents(copy), apply.write_atomically, []
    applier, candidate = prepared(copy, "oversized-context", "AGENTS.md")

    def second_write_fails(*arguments):
        if writes:
            raise failure
        writes.append(write(*arguments))

    monkeypatch.setattr(apply, "write_atomically", second_write_fails)
    with pytest.raises((KeyboardInterrupt, AuditError)):
        applier.commit(applier.prepare(candidate))
    assert (contents(copy), journal.records()) == (before, [])


def test_a_fix_that_a_crash_cut_short_is_rolled_back_next_time(copy):
    before = contents(copy)
    move_blocks(copy)
    for record in journal.records():
        record.state = "pending"
        record.save()
    assert "Rolled back" in run("undo").output
    assert contents(copy) == before


def test_a_copied_home_never_runs_this_machines_agent(copy, program):
    for agent in ("openclaw", "hermes"):
        program(agent, f"touch {copy}/ran")
    result = apply_in(copy, "cron-needs-no-model", "--all", "--yes")
    assert "openclaw cron edit uptime-watch" in result.output
    assert not (copy / "ran").exists()


def test_on_its_own_machine_the_agents_command_is_used(home, program):
    bad_week(home)
    program("openclaw", f'echo "$@" >> {os.getcwd()}/calls')
    assert run("apply", "cron-without-precheck", "--yes", "--agent", "openclaw", *DATES).exit_code == 0
    run("undo", "--all")
    with open("calls") as calls:
        assert [line.split()[:3] for line in calls if "edit" in line] == [["cron", "edit", "new-orders"]] * 2


def test_a_failing_validator_rolls_the_fix_back(home, program):
    before = contents(bad_week(home) / ".openclaw")
    program("openclaw", '[ "$2" != validate ] || { echo unknown key; exit 1; }')
    put(home, ".openclaw/openclaw.json", text := "// mine\n" + (home / ".openclaw/openclaw.json").read_text())
    result = run("apply", fix_of(home, "background-in-chat"), "--yes", "--agent", "openclaw", *DATES)
    assert (result.exit_code, "unknown key" in result.output) == (1, True)
    assert (home / ".openclaw/openclaw.json").read_text() == text
    assert contents(home / ".openclaw").keys() == before.keys()


def test_an_applied_fix_is_not_offered_again(copy):
    planned = {fix.id for fix in audit(copy).plan.fixes}
    apply_in(copy, "--all", "--yes")
    applied = {record.fix for record in journal.records()}
    assert applied and applied <= planned
    assert not applied & {fix.id for fix in audit(copy).plan.fixes}


@pytest.mark.parametrize(
    ("form", "name", "config"),
    [
        ("opencode", ".config/opencode/opencode.jsonc", '{\n  // mine\n  "mcp": {"things": {"command": ["x"]}},\n}\n'),
        ("gemini-cli", ".gemini/settings.json", '{\n  // mine\n  "mcpServers": {"things": {"command": "x"}}\n}\n'),
        ("codex", ".codex/config.toml", '# mine\n[mcp_servers.things]\ncommand = "x"\n'),
        ("hermes", ".hermes/config.yaml", "# mine\nmcp_servers:\n  things:\n    command: x\n"),
    ],
    ids=["jsonc", "json", "toml", "yaml"],
)
def test_an_unused_server_is_switched_off_in_each_agents_own_file(tmp_path, form, name, config):
    days = enumerate(["Plan", "Build", "Test", "Review", "Ship", "Watch", "Mend"])
    file, model = put(tmp_path, name, config), MODELS[form].replace("5.5", "5.4")
    WRITERS[form](
        tmp_path, [chat(f"day-{day}", model, task(at(day), f"{verb} it"), fixed=40_000) for day, verb in days]
    )
    assert apply_in(tmp_path, "unused-tools", "--yes").exit_code == 0
    assert config != file.read_text() and "mine" in file.read_text()
    assert not fixes(audit(tmp_path), "unused-tools")
    run("undo", "unused-tools")
    assert file.read_text() == config
