"""Undo of edits to files keeps whatever was edited since, and says "Undone" only when it is."""

import json
from pathlib import Path

import pytest

from auditui.apply import files, journal, undo
from auditui.demo.script import put
from auditui.model.errors import AuditError
from auditui.model.steps import AddLine, ReplaceText, SetKey, WriteScript
from auditui.wording import say
from tests.apply.support import append, make, move, posix_only, read, repository, seen_by_git, snapshot, undo_whole
from tests.support.audits import run

NOTES = "# Notes\nBe brief.\n\n## Ports\nThe shop is on 81.\n\n## Hosts\nThe shop is on alpha.\n\n## End\nGoodbye.\n"
CAP = SetKey("~/settings.json", ["env", "CAP"], "8000")
HIDE = AddLine("~/.git/info/exclude", "/NOTES.reference.md", hides="~/NOTES.reference.md")


@pytest.fixture
def settings(tmp_path):
    return put(tmp_path, "settings.json", {"model": "opus", "deny": ["rm"]})


@pytest.fixture
def notes(tmp_path):
    return put(tmp_path, "NOTES.md", NOTES)


def change(path, **values):
    path.write_text(json.dumps(json.loads(read(path)) | values))


def interrupt(record):
    record.state = journal.PENDING
    record.save()


def test_a_later_edit_of_another_key_stays(tmp_path, settings):
    make(tmp_path, CAP)
    change(settings, model="haiku")
    result = run("undo", "--all")
    assert (result.exit_code, "Undone." in result.output) == (0, True)
    assert json.loads(read(settings)) == {"model": "haiku", "deny": ["rm"]}


def test_a_later_edit_of_the_same_key_stays_and_is_not_called_undone(tmp_path, settings):
    make(tmp_path, CAP, SetKey("~/settings.json", ["model"], "sonnet"))
    change(settings, env={"CAP": "500"})
    result = run("undo", "--all")
    assert (result.exit_code, "Undone." in result.output, "env.CAP" in result.output) == (1, False, True)
    assert json.loads(read(settings)) == {"model": "opus", "deny": ["rm"], "env": {"CAP": "500"}}
    assert journal.records() == []


def test_only_our_entries_leave_a_list_that_was_added_to(tmp_path, settings):
    record = make(tmp_path, SetKey("~/settings.json", ["deny"], ["rm", "mcp__db"], extend=True))
    change(settings, deny=["rm", "mcp__db", "curl"])
    undo_whole(record)
    assert json.loads(read(settings))["deny"] == ["rm", "curl"]


def test_an_entry_that_was_taken_out_comes_back_beside_a_later_one(tmp_path, settings):
    record = make(tmp_path, SetKey("~/settings.json", ["deny"], ["rm"], remove=True))
    change(settings, deny=["curl"])
    undo_whole(record)
    assert json.loads(read(settings))["deny"] == ["curl", "rm"]


def test_an_allow_list_that_the_user_added_to_is_not_cut_down_to_the_addition(tmp_path, settings):
    record = make(tmp_path, SetKey("~/settings.json", ["tools"], ["terminal", "file"]))
    change(settings, tools=["terminal", "file", "web"])
    assert not undo.undo(record).is_whole
    assert json.loads(read(settings))["tools"] == ["terminal", "file", "web"]


def test_a_rule_that_the_user_puts_back_is_not_taken_for_a_later_fixs(tmp_path, settings):
    first = make(tmp_path, SetKey("~/settings.json", ["deny"], ["a"], extend=True))
    second = make(tmp_path, SetKey("~/settings.json", ["deny"], ["b"], extend=True))
    undo_whole(first)
    change(settings, deny=["rm", "b", "a"])
    undo_whole(second)
    assert json.loads(read(settings))["deny"] == ["rm", "a"]


def test_a_key_of_a_list_entry_is_found_again_by_its_id(tmp_path):
    jobs = put(tmp_path, "jobs.json", {"jobs": [{"id": "a"}, {"id": "b"}]})
    record = make(tmp_path, SetKey("~/jobs.json", ["jobs", {"id": "b"}, "model"], "small"))
    change(jobs, jobs=[{"id": "b", "model": "small"}, {"id": "c", "model": "small"}])
    undo_whole(record)
    assert json.loads(read(jobs))["jobs"] == [{"id": "b"}, {"id": "c", "model": "small"}]


def test_a_comment_in_a_file_that_the_fix_made_stays(tmp_path):
    record = make(tmp_path, SetKey("~/config.toml", ["limit"], 5))
    append(tmp_path / "config.toml", "# ask Anna first\n")
    undo_whole(record)
    assert read(tmp_path / "config.toml") == "# ask Anna first\n"


def test_a_file_that_is_broken_at_the_moment_can_be_undone_later(tmp_path, settings):
    before = settings.read_bytes()
    make(tmp_path, CAP)
    applied = settings.read_bytes()
    append(settings, "{oops")
    result = run("undo", "--all")
    assert (result.exit_code, "Not undone" in result.output) == (1, True)
    settings.write_bytes(applied)
    assert run("undo", "--all").exit_code == 0
    assert settings.read_bytes() == before


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_block_goes_back_to_its_place_and_later_notes_stay(tmp_path, notes, newline):
    notes.write_bytes(NOTES.replace("\n", newline).encode())
    record = make(tmp_path, move(tmp_path, "Ports"))
    notes.write_bytes(f"First.{newline}".encode() + notes.read_bytes() + f"Last.{newline}".encode())
    undo_whole(record)
    assert notes.read_bytes() == f"First.\n{NOTES}Last.\n".replace("\n", newline).encode()
    assert not (tmp_path / "NOTES.reference.md").exists()


def test_an_import_comes_back_after_a_note_was_added(tmp_path):
    notes = put(tmp_path, "NOTES.md", "@api.md\n@api.md.old\n")
    record = make(tmp_path, ReplaceText("~/NOTES.md", "@api.md", "see api.md"))
    assert read(notes) == "see api.md\n@api.md.old\n"
    append(notes, "A note.\n")
    undo_whole(record)
    assert read(notes) == "@api.md\n@api.md.old\nA note.\n"


def test_entries_added_to_the_moved_text_stay_and_their_file_is_named(tmp_path, notes):
    make(tmp_path, move(tmp_path, "Ports"))
    append(tmp_path / "NOTES.reference.md", "The blog is on 82.\n")
    assert say("undo.later-text", file=str(tmp_path.resolve() / "NOTES.reference.md")) in run("undo", "--all").output
    assert (read(notes), read(tmp_path / "NOTES.reference.md")) == (NOTES, "The blog is on 82.\n")


def test_moved_text_stays_when_its_source_is_gone(tmp_path, notes):
    record = make(tmp_path, move(tmp_path, "Ports"))
    notes.unlink()
    assert not undo.undo(record).is_whole
    assert "The shop is on 81." in read(tmp_path / "NOTES.reference.md")
    assert not notes.exists()


def test_private_text_stays_out_of_git_while_its_file_is_there(tmp_path, notes):
    repository(tmp_path, "NOTES.md")
    record = make(tmp_path, HIDE, move(tmp_path, "Ports"))
    append(tmp_path / "NOTES.reference.md", "The door code is 1234.\n")
    undo.undo(record)
    assert seen_by_git(tmp_path) == []


def test_the_last_fix_of_a_private_file_takes_its_ignore_rule_along(tmp_path, notes):
    repository(tmp_path, "NOTES.md")
    before = snapshot(tmp_path)
    first = make(tmp_path, HIDE, move(tmp_path, "Ports"))
    second = make(tmp_path, move(tmp_path, "Hosts"))
    assert undo_whole(first).notes == []
    assert seen_by_git(tmp_path) == []
    undo_whole(second)
    assert snapshot(tmp_path) == before


@posix_only
@pytest.mark.parametrize("is_edited", [False, True])
def test_tightened_permissions_stay(tmp_path, settings, is_edited):
    record = make(tmp_path, CAP)
    if is_edited:
        change(settings, key="secret")
    settings.chmod(0o600)
    undo_whole(record)
    assert (files.mode_of(settings), "CAP" in read(settings)) == (0o600, False)


def test_a_script_that_the_user_edited_stays(tmp_path):
    record = make(tmp_path, WriteScript("~/check.sh", "echo one\n"))
    append(tmp_path / "check.sh", "echo two\n")
    assert not undo.undo(record).is_whole
    assert read(tmp_path / "check.sh") == "echo one\necho two\n"


@pytest.mark.parametrize(("name", "stays"), [("seen", False), ("pending/letter", True)])
def test_a_scripts_memory_goes_unless_it_holds_news(tmp_path, name, stays):
    record = make(tmp_path, WriteScript("~/check.sh", "echo one\n", memory="~/memory"))
    kept = put(tmp_path, f"memory/{name}", "A letter")
    undone = undo_whole(record)
    assert (kept.exists(), bool(undone.notes), (tmp_path / "check.sh").exists()) == (stays, stays, False)


def test_undo_keeps_to_one_home(tmp_path, home):
    paths = [put(folder, "settings.json", {}) for folder in (tmp_path / "one", tmp_path / "two", home)]
    for path in paths:
        make(path.parent, CAP)

    def still_fixed():
        return ["CAP" in read(path) for path in paths]

    run("undo", "check-1")
    assert still_fixed() == [True, True, False]
    assert "--home" in run("undo", "--all").output
    assert still_fixed() == [True, True, False]
    run("undo", "--all", "--home", tmp_path / "two")
    assert still_fixed() == [True, False, False]


@pytest.mark.parametrize(
    ("name", "left"),
    [
        ("cap-ab12cd34", {"cap-ab99", "cap-size-ab12"}),
        ("cap-ab12", {"cap-ab99", "cap-size-ab12"}),
        ("cap", {"cap-size-ab12"}),
        ("cap-ab", {"cap-ab12cd34", "cap-ab99", "cap-size-ab12"}),
        ("other", {"cap-ab12cd34", "cap-ab99", "cap-size-ab12"}),
    ],
)
def test_a_name_is_a_check_or_the_start_of_one_id(tmp_path, name, left):
    for fix in ("cap-ab12cd34", "cap-ab99", "cap-size-ab12"):
        make(tmp_path, SetKey("~/settings.json", [fix], 1), name=fix)
    assert run("undo", name).exit_code == (1 if len(left) == 3 else 0)
    assert set(json.loads(read(tmp_path / "settings.json"))) == left


def test_with_no_name_it_only_lists(tmp_path, settings):
    assert "No fixes" in run("undo").output
    make(tmp_path, CAP)
    assert "check-1" in run("undo").output
    assert "CAP" in read(settings)


def test_forget_keeps_the_fix_and_drops_its_record(tmp_path, settings):
    make(tmp_path, CAP)
    result = run("undo", "check-1", "--forget")
    assert (result.exit_code, "Undone" in result.output) == (0, False)
    assert ("CAP" in read(settings), journal.records()) == (True, [])


@pytest.mark.parametrize(("content", "message"), [('{"format": 2, "fix', "damaged"), ('{"format": 99}', "Upgrade")])
def test_a_damaged_record_is_named_and_blocks_no_other(tmp_path, settings, content, message):
    make(tmp_path, CAP)
    damaged = put(journal.folder(), "1-other.json", content)
    result = run("undo", "--all")
    assert (message in result.stderr, "1-other.json" in result.stderr) == (True, True)
    assert ("CAP" in read(settings), read(damaged)) == (False, content)


def test_a_fix_that_a_crash_cut_short_is_rolled_back_next_time(tmp_path, notes):
    before = snapshot(tmp_path)
    interrupt(make(tmp_path, move(tmp_path, "Ports")))
    assert "Rolled back check-1" in run("undo").stderr
    assert (snapshot(tmp_path), journal.records()) == (before, [])


def test_rolling_back_leaves_finished_fixes_and_later_edits(tmp_path, settings):
    make(tmp_path, CAP, name="done-1")
    interrupt(make(tmp_path, SetKey("~/settings.json", ["model"], "sonnet")))
    change(settings, model="haiku")
    run("undo")
    assert json.loads(read(settings)) == {"model": "haiku", "deny": ["rm"], "env": {"CAP": "8000"}}
    assert [record.fix for record in journal.records()] == ["done-1"]


def test_a_block_that_never_left_is_not_put_back_twice(tmp_path, notes):
    interrupt(make(tmp_path, move(tmp_path, "Ports")))
    notes.write_text(NOTES + "A note.\n")
    undo.recover()
    assert read(notes) == NOTES + "A note.\n"


def test_an_undo_that_the_disk_cuts_short_loses_nothing_and_can_be_repeated(tmp_path, notes, monkeypatch):
    before = snapshot(tmp_path)
    record = make(tmp_path, move(tmp_path, "Ports"))

    def full(path, *_):
        raise OSError(28, "No space left on device", str(path))

    with monkeypatch.context() as patch, pytest.raises(AuditError, match="No space"):
        patch.setattr(files, "write", full)
        undo.undo(record)
    assert "The shop is on 81." in read(tmp_path / "NOTES.reference.md")
    undo_whole(record)
    assert snapshot(tmp_path) == before


def stored_record(home):
    text = (Path(__file__).parent.parent / "history/stored/undo-1.json").read_text()
    put(journal.folder(), "1798891425.453439-large-tool-results-b697.json", text.replace("/home/you", home.as_posix()))


@pytest.mark.parametrize(("cap", "left", "exit_code"), [("8000", {}, 0), ("500", {"BASH_MAX_OUTPUT_LENGTH": "500"}, 1)])
def test_a_record_of_format_1_is_undone_by_key(home, cap, left, exit_code):
    stored_record(home)
    path = put(home, ".claude/settings.json", {"env": {"LATER": "1", "BASH_MAX_OUTPUT_LENGTH": cap}})
    assert run("undo", "large-tool-results-b697").exit_code == exit_code
    assert json.loads(read(path)) == {"env": {"LATER": "1"} | left}
    assert journal.records() == []


def as_format_1(record):
    record.format = 1
    for file in record.files:
        file.written = None
    record.save()
    return record


def test_a_move_of_format_1_is_undone_whole(tmp_path, notes):
    before = snapshot(tmp_path)
    undo_whole(as_format_1(make(tmp_path, move(tmp_path, "Ports"))))
    assert snapshot(tmp_path) == before


def test_text_that_only_a_record_of_format_1_holds_outlives_the_record(tmp_path, notes, home):
    record = as_format_1(make(tmp_path, ReplaceText("~/NOTES.md", "Be brief.", "")))
    append(notes, "A note.\n")
    kept = " ".join(undo.undo(record).kept)
    (copy,) = home.rglob("*NOTES.md")
    assert (read(copy), copy.name in kept) == (NOTES, True)
    assert read(notes).endswith("A note.\n")


def test_an_ignore_rule_that_stays_is_named(tmp_path, notes):
    repository(tmp_path, "NOTES.md")
    record = make(tmp_path, HIDE, move(tmp_path, "Ports"))
    append(tmp_path / "NOTES.reference.md", "The door code is 1234.\n")
    assert say("undo.ignore-rule", file=str(tmp_path.resolve() / ".git/info/exclude")) in undo.undo(record).notes


def test_a_folder_that_the_fix_made_stays_with_the_users_file_in_it(tmp_path):
    record = make(tmp_path, WriteScript("~/scripts/check.sh", "echo one\n"))
    own = put(tmp_path, "scripts/mine.sh", "echo mine\n")
    undo_whole(record)
    assert list(own.parent.iterdir()) == [own]


def test_a_folder_that_two_fixes_use_goes_with_the_last(tmp_path):
    records = [make(tmp_path, WriteScript(f"~/scripts/{name}.sh", "echo one\n")) for name in ("one", "two")]
    for record in records:
        undo_whole(record)
    assert not (tmp_path / "scripts").exists()


def test_a_file_of_the_fixs_that_the_user_removed_blocks_nothing(tmp_path, notes):
    record = make(tmp_path, move(tmp_path, "Ports"), WriteScript("~/check.sh", "echo one\n", memory="~/memory"))
    (tmp_path / "NOTES.reference.md").unlink()
    (tmp_path / "check.sh").unlink()
    assert (undo_whole(record).notes, read(notes)) == ([], NOTES)


def test_the_file_with_the_only_copy_is_named_and_keeps_its_own_text_too(tmp_path, notes):
    reference = put(tmp_path, "NOTES.reference.md", "Mine.\n").resolve()
    record = make(tmp_path, move(tmp_path, "Ports"), CAP, WriteScript("~/check.sh", "echo one\n"))
    notes.unlink()
    assert say("undo.only-copy", file=str(reference)) in undo.undo(record).kept
    assert read(reference) == "Mine.\n\n## Ports\nThe shop is on 81.\n"
    assert not (tmp_path / "settings.json").exists()


def test_a_settings_file_that_is_gone_does_not_hold_moved_text_back(tmp_path, notes, settings):
    record = make(tmp_path, move(tmp_path, "Ports"), CAP)
    settings.unlink()
    undo_whole(record)
    assert (read(notes), (tmp_path / "NOTES.reference.md").exists()) == (NOTES, False)


def test_text_goes_home_before_an_older_file_that_took_it_shrinks(tmp_path, notes, monkeypatch):
    reference = put(tmp_path, "NOTES.reference.md", "Mine.\n" * 100)
    record = make(tmp_path, move(tmp_path, "Ports"))
    notes.write_text(read(notes).partition("## Hosts")[0] + "Later.\n")
    write = files.write

    def full_for_the_notes(path, *rest):
        if path.name == "NOTES.md":
            raise OSError(28, "No space left on device", str(path))
        write(path, *rest)

    monkeypatch.setattr(files, "write", full_for_the_notes)
    with pytest.raises(AuditError, match="No space"):
        undo.undo(record)
    assert "The shop is on 81." in read(reference)


def test_a_move_of_format_1_keeps_the_moved_text_when_its_source_was_edited(tmp_path, notes):
    record = as_format_1(make(tmp_path, move(tmp_path, "Ports")))
    append(notes, "A note.\n")
    assert say("undo.file-edited", file=str(notes.resolve())) in undo.undo(record).kept
    assert "The shop is on 81." in read(tmp_path / "NOTES.reference.md")


def test_a_settings_file_that_the_fix_made_goes_though_it_was_laid_out_anew(tmp_path):
    record = make(tmp_path, CAP)
    change(tmp_path / "settings.json")
    undo_whole(record)
    assert not (tmp_path / "settings.json").exists()


def test_a_later_fix_of_another_file_does_not_take_an_ignore_rule_along(tmp_path, notes):
    repository(tmp_path, "NOTES.md")
    first = make(tmp_path, HIDE, move(tmp_path, "Ports"))
    second = make(tmp_path, CAP)
    append(tmp_path / "NOTES.reference.md", "The door code is 1234.\n")
    undo_whole(first)
    undo_whole(second)
    assert seen_by_git(tmp_path) == []


def test_the_only_copy_stays_in_a_file_that_ended_with_empty_lines(tmp_path, notes):
    reference = put(tmp_path, "NOTES.reference.md", "Mine.  \n\n\n\n")
    record = make(tmp_path, move(tmp_path, "Ports"))
    notes.unlink()
    undo.undo(record)
    assert "The shop is on 81." in read(reference)


def test_the_folder_with_news_that_no_model_has_had_is_named(tmp_path):
    record = make(tmp_path, WriteScript("~/check.sh", "echo one\n", memory="~/memory"))
    letter = put(tmp_path, "memory/pending/letter", "A letter")
    assert undo_whole(record).notes == [say("undo.pending-news", folder=str(letter.parent))]


@pytest.mark.parametrize("existed", [False, True])
def test_a_file_that_is_left_blank_goes_only_if_the_fix_made_it(tmp_path, existed):
    path = tmp_path / "rules"
    if existed:
        path.touch()
    record = make(tmp_path, AddLine("~/rules", "ours"))
    append(path, "\n")
    undo_whole(record)
    assert path.exists() == existed


def test_a_settings_file_keeps_its_mark_and_line_ends_when_a_key_is_taken_back(tmp_path, settings):
    before = b'\xef\xbb\xbf{\r\n  "model": "opus"\r\n}\r\n'
    settings.write_bytes(before)
    record = make(tmp_path, CAP)
    append(settings, "// mine\r\n")
    undo_whole(record)
    assert settings.read_bytes() == before + b"// mine\r\n"


def test_a_later_fix_of_the_same_file_does_not_bring_an_undone_one_back(tmp_path, settings):
    before = settings.read_bytes()
    first = make(tmp_path, CAP)
    second = make(tmp_path, SetKey("~/settings.json", ["model"], "sonnet"))
    undo_whole(first)
    assert "CAP" not in journal.records()[0].files[0].before.decode()
    undo_whole(second)
    assert settings.read_bytes() == before


@pytest.mark.parametrize("name", ["NOTES.md", "settings.json"])
def test_a_file_that_was_saved_in_another_encoding_is_named_and_left(tmp_path, notes, settings, name):
    record = make(tmp_path, CAP, move(tmp_path, "Ports"))
    (tmp_path / name).write_bytes(read(tmp_path / name).encode("utf-16"))
    before = snapshot(tmp_path)
    with pytest.raises(AuditError, match=name):
        undo.undo(record)
    assert snapshot(tmp_path) == before
