"""What the user is told when a fix cannot be made, or cannot be taken back whole."""

import shutil
from pathlib import Path

import pytest

from auditui.apply import commands, files, journal, undo
from auditui.demo.script import put
from auditui.model.errors import AuditError
from auditui.model.snapshot import Applied
from auditui.model.steps import RunCommand, SetKey
from auditui.wording import say
from tests.apply.support import append, make, posix_only

CAP = SetKey("~/settings.json", ["cap"], 8000)
SAID_NO = say("apply.command-failed", command="hermes", cause="no")


def refusal(action, *arguments, **options):
    with pytest.raises(AuditError) as raised:
        action(*arguments, **options)
    return str(raised.value)


def interrupted(home, step, name):
    record = make(home, step, name=name)
    record.state = journal.PENDING
    record.save()


def test_a_missing_program_is_named():
    assert refusal(commands.run, ["no-such-agent", "edit"]) == say("apply.not-installed", program="no-such-agent")


@pytest.mark.parametrize("word", ["a&calc", "a|b", "%PATH%", "!x!", 'say "hi"', "a^b", "a>b", "a<b", "a\nb", "a\rb"])
@pytest.mark.parametrize("file", ["openclaw.cmd", "OPENCLAW.CMD", "openclaw.bat"])
def test_a_batch_file_gets_no_word_that_windows_would_read_as_code(monkeypatch, file, word):
    monkeypatch.setattr(shutil, "which", {"openclaw": file, "hermes": "hermes.exe"}.get)
    assert "batch file" in refusal(commands.run, ["openclaw", "cron", "edit", word])
    assert commands.startable(["hermes", word]) == ["hermes.exe", word]


def test_a_batch_file_gets_schedules_lists_and_paths(monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda name: f"{name}.cmd")
    words = ["--cron", "0,30 */2 * * 1-5", "--tools", "exec,mail__*", r"C:\Users\a b\check.js", ""]
    assert commands.startable(["openclaw", *words]) == ["openclaw.cmd", *words]


def test_a_command_is_not_run_if_its_way_back_could_not_be(home, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda name: f"{name}.cmd")
    ran = []
    monkeypatch.setattr(commands, "run", ran.append)
    step = RunCommand(["hermes", "new"], ["hermes", "R&D"], "q", ["field"])
    cause = say("apply.read-as-code", program="hermes", sign="'&'")
    assert refusal(make, home, CAP, step) == say("apply.nothing-changed", cause=cause)
    assert (ran, journal.records(), (home / "settings.json").exists()) == ([], [], False)


@posix_only
def test_a_failed_command_is_shown_without_its_prompt_and_with_its_cause_in_any_encoding(program):
    program("hermes", r"echo noise; printf 'caf\351' >&2; exit 1")
    said = refusal(commands.run, ["hermes", "cron", "edit", "q", "A private prompt"])
    assert said == say("apply.command-failed", command="hermes cron edit q", cause="caf\N{REPLACEMENT CHARACTER}")


@posix_only
def test_a_command_that_hangs_is_given_up(program, monkeypatch):
    program("hermes", "exec sleep 5")
    monkeypatch.setattr(commands, "_WAIT_SECONDS", 0.05)
    assert refusal(commands.run, ["hermes"]) == say("apply.too-slow", command="hermes", seconds=0.05)


def test_a_file_that_cannot_be_read_is_named_with_the_cause(tmp_path, monkeypatch):
    def denied(path):
        raise OSError(13, "Permission denied", path.name)

    monkeypatch.setattr(files, "read", denied)
    assert refusal(make, tmp_path, CAP) == say("apply.cannot-read", file="settings.json", cause="Permission denied")


@posix_only
def test_a_failed_fix_says_what_is_left_of_it(tmp_path, program):
    path = str(tmp_path.resolve() / "settings.json")
    program("hermes", f"""echo '{{"cap": 1}}' > {path}; echo no; exit 1""")
    left = say("undo.key-edited", key="cap", file=path)
    assert refusal(make, tmp_path, CAP, validator=["hermes"]) == say("apply.left-over", cause=SAID_NO, left=left)


@posix_only
def test_a_failed_fix_says_why_it_could_not_be_taken_back(tmp_path, program):
    path = str(tmp_path.resolve() / "settings.json")
    program("hermes", f"echo '{{oops' > {path}; echo no; exit 1")
    expected = say("apply.not-rolled-back", cause=SAID_NO, second=say("apply.cannot-edit", file=path))
    assert refusal(make, tmp_path, CAP, validator=["hermes"]) == expected


def test_each_interrupted_fix_is_reported_and_a_broken_file_blocks_no_other(tmp_path):
    for name in ("one", "two", "three"):
        interrupted(tmp_path, SetKey(f"~/{name}.json", ["cap"], 1), name)
    broken = tmp_path.resolve() / "two.json"
    append(broken, "{oops")
    assert undo.recover() == [
        say("undo.rolled-back", fix="three"),
        say("undo.not-rolled-back", fix="two", cause=say("apply.cannot-edit", file=str(broken))),
        say("undo.rolled-back", fix="one"),
    ]


def test_only_finished_fixes_of_the_audited_home_count_as_applied(tmp_path):
    copy = put(tmp_path, "copy/settings.json", {}).parent
    own = make(Path.home(), CAP, name="own")
    copied = make(copy, CAP, name="copied")
    interrupted(copy, SetKey("~/settings.json", ["model"], "small"), "unfinished")
    assert journal.applied_in([]) == [Applied("own", own.time)]
    assert journal.applied_in([copy]) == [Applied("copied", copied.time)]


def test_a_record_stays_where_and_as_earlier_versions_look_for_it(tmp_path):
    record = make(tmp_path, CAP)
    assert record.path.parent.name == "applied"
    assert (files.content_digest(b"abc"), files.content_digest(None)) == ("ba7816bf8f01cfea", "")


@posix_only
def test_a_program_that_cannot_be_started_is_named_with_the_cause(program):
    program("hermes", "")
    Path(shutil.which("hermes")).write_text("#!/no/such/shell\n")
    expected = say("apply.command-failed", command="hermes", cause="No such file or directory")
    assert refusal(commands.run, ["hermes"]) == expected


def test_a_fix_that_was_undone_meanwhile_is_not_undone_again(tmp_path):
    record = make(tmp_path, CAP)
    undo.undo(record)
    mine = put(tmp_path, "settings.json", {"cap": 8000})
    assert (undo.undo(record).is_whole, mine.exists()) == (True, True)
