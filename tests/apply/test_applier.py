"""A fix is made exactly and whole, or not at all."""

import codecs
import json
import os

import pytest

from auditui.apply import files, journal, keys, text
from auditui.apply.applier import Applier
from auditui.demo.script import put
from auditui.model.errors import AuditError
from auditui.model.setup import ContextFile
from auditui.model.steps import AddLine, DeleteText, SetKey, WriteScript
from auditui.model.targets import Subject, Watch
from tests.apply.support import append, make, move, offer, passages, posix_only, read, snapshot, undo_whole

NOTES = "# Notes\nBe brief.\n\n## Ports\nThe shop is on 81.\n\n## End\nGoodbye.\n"
CAP = SetKey("~/settings.json", ["cap"], 8000)


@pytest.fixture
def notes(tmp_path):
    return put(tmp_path, "NOTES.md", NOTES)


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.json", '{\n  // mine\n  "a": {"b": 1,},\n}\n', '{\n  // mine\n  "a": {"b": 2,},\n}\n'),
        ("a.json", '{\n  "c": "//" // why\n}\n', '{\n  "c": "//", // why\n  "a": {"b": 2}\n}\n'),
        ("a.json", "{a: {c: [1, {}],}}", '{a: {c: [1, {}], "b": 2,}}'),
        ("a.json", '{"a": null}', '{"a": {"b": 2}}'),
        ("a.json", "", '{"a": {"b": 2}}\n'),
        ("a.toml", "# mine\n[a]\nb = 1  # why\nc = 'x'\n", "# mine\n[a]\nb = 2  # why\nc = 'x'\n"),
        ("a.yaml", "# mine\na:\n    b: 1  # why\n    c: [1,  2]\n", "# mine\na:\n    b: 2  # why\n    c: [1,  2]\n"),
        ("a.yaml", "a:\n    c:\n      - x\n", "a:\n    c:\n      - x\n    b: 2\n"),
        ("a.yaml", "# mine\n", "# mine\na:\n  b: 2\n"),
    ],
)
@pytest.mark.parametrize(("mark", "newline"), [(b"", b"\n"), (codecs.BOM_UTF8, b"\r\n")])
def test_an_edit_keeps_comments_layout_and_line_ends(name, before, after, mark, newline):
    if "\n" not in before:
        newline = b"\n"
    saved = mark + before.encode().replace(b"\n", newline)
    edited = text.rewrite(name, saved, lambda old: keys.set_value(name, old, ["a", "b"], 2))
    assert edited == mark + after.encode().replace(b"\n", newline)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('{\n  "a": 1,\n  "b": 2\n}', '{\n  "a": 1\n}'),
        ('{\n  "b": 2,\n  "a": 1\n}', '{\n  "a": 1\n}'),
        ('{\n  "a": 1,\n  "b": 2, // why\n}', '{\n  "a": 1,\n   // why\n}'),
    ],
)
def test_removing_a_json_key_takes_its_line_and_no_comment(before, after):
    assert keys.set_value("a.json", before, ["b"], None) == after


def test_mixed_line_ends_stay_as_they_are():
    assert text.rewrite("a.md", b"one\r\ntwo\nthree\r\n", lambda old: old.replace("three", "3")) == b"one\r\ntwo\n3\r\n"


def test_a_word_that_yaml_reads_as_true_is_quoted():
    assert keys.set_value("a.yaml", "search: auto\n", ["search"], "on") == "search: 'on'\n"


@pytest.mark.parametrize(
    ("name", "content", "step"),
    [
        ("a.yaml", b"idle: &both\n  url: x\nbusy: *both\n", SetKey("~/a.yaml", ["idle", "enabled"], False)),
        ("a.yaml", b"idle: &both\n  url: x\nbusy:\n  <<: *both\n", SetKey("~/a.yaml", ["idle", "enabled"], False)),
        ("a.json", b'{"permission": "deny"}', SetKey("~/a.json", ["permission", "task"], "deny")),
        ("a.json", b'{"deny": "rm"}', SetKey("~/a.json", ["deny"], ["x"], extend=True)),
        ("a.json", b'{"jobs": []}', SetKey("~/a.json", ["jobs", {"id": "q"}, "model"], "small")),
        ("a.json", b'{"a": ', SetKey("~/a.json", ["b"], 1)),
        ("a.toml", "# café\n".encode("cp1252"), SetKey("~/a.toml", ["b"], 1)),
        ("a.sh", b"echo mine\n", WriteScript("~/a.sh", "echo ours\n")),
    ],
    ids=["alias", "merge", "no table", "no list", "entry gone", "broken", "not UTF-8", "another script"],
)
def test_what_cannot_be_done_exactly_is_refused_whole(tmp_path, name, content, step):
    (tmp_path / name).write_bytes(content)
    before = snapshot(tmp_path)
    with pytest.raises(AuditError, match=name):
        make(tmp_path, CAP, step)
    assert (snapshot(tmp_path), journal.records()) == (before, [])


def test_a_moved_block_is_whole_in_its_new_file_behind_a_pointer(tmp_path, notes):
    make(tmp_path, move(tmp_path, "Ports"))
    assert read(tmp_path / "NOTES.reference.md") == "## Ports\nThe shop is on 81.\n"
    pointer = "## Read when needed\nRead NOTES.reference.md for Ports.\n"
    assert read(notes) == f"# Notes\nBe brief.\n\n## End\nGoodbye.\n\n{pointer}"


def test_a_pointer_is_an_entry_of_its_own_in_a_memory_file():
    assert text.with_pointer("One\n§\nSee §\n§\n", "Read it.") == "One\n§\nSee §\n§\n## Read when needed\nRead it.\n"


def test_of_two_equal_blocks_the_one_that_was_meant_goes():
    twice = "## A\nx\n## B\ny\n## A\nx\n"
    assert text.cut_passages("a.md", twice, passages(twice, "A")[1:]) == ("## A\nx\n## B\ny\n", "## A\nx\n\n")


def test_a_copy_stays_when_its_original_has_gone_since_the_audit(tmp_path, notes):
    original = put(tmp_path, "OTHER.md", NOTES)
    loaded = {name: ContextFile(name, NOTES) for name in ("~/NOTES.md", "~/OTHER.md")}
    fix = offer(tmp_path, DeleteText("~/NOTES.md", passages(NOTES, "Ports")), files=loaded)
    original.write_text(NOTES.replace("81", "82"))
    with pytest.raises(AuditError, match="in no other place"):
        Applier(None).apply(fix)
    assert read(notes) == NOTES
    original.write_text(NOTES)
    Applier(None).apply(fix)
    assert "81" not in read(notes)


def test_only_a_change_by_someone_else_since_the_audit_is_refused(tmp_path, notes):
    first, second, third = (offer(tmp_path, move(tmp_path, title)) for title in ("Ports", "End", "Notes"))
    applier = Applier(None)
    applier.apply(first)
    applier.apply(second)
    append(notes, "A new rule.\n")
    before = snapshot(tmp_path)
    for action in (applier.preview, applier.apply):
        with pytest.raises(AuditError, match="has changed since the audit"):
            action(third)
    assert (snapshot(tmp_path), len(journal.records())) == (before, 2)


@pytest.mark.parametrize(
    ("failure", "raised"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(28, "No space left on device"), AuditError)],
)
def test_a_fix_that_stops_between_two_files_is_absent(tmp_path, notes, monkeypatch, failure, raised):
    write = files.write
    written = []

    def second_write_fails(path, *arguments):
        if written:
            raise failure
        write(path, *arguments)
        written.append(path.name)

    monkeypatch.setattr(files, "write", second_write_fails)
    notes.write_text(NOTES + "A long line. " * 9)
    before = snapshot(tmp_path)
    with pytest.raises(raised):
        make(tmp_path, move(tmp_path, "End"))
    assert written == ["NOTES.reference.md"]
    assert (snapshot(tmp_path), journal.records()) == (before, [])


@posix_only
def test_a_failing_validator_rolls_the_fix_back(tmp_path, program):
    put(tmp_path, "settings.json", "// mine\n{}")
    before = snapshot(tmp_path)
    program("hermes", f"! grep -q cap {tmp_path}/settings.json || {{ echo unknown key; exit 1; }}")
    with pytest.raises(AuditError, match="unknown key"):
        make(tmp_path, CAP, validator=["hermes", "validate"])
    assert (snapshot(tmp_path), journal.records()) == (before, [])


@pytest.mark.parametrize(("program_name", "is_copy"), [("hermes", True), ("no-such-agent", False)])
def test_no_validator_runs_for_a_copied_home_or_an_absent_agent(tmp_path, program_name, is_copy):
    assert make(tmp_path, CAP, validator=[program_name], is_copy=is_copy).state == journal.APPLIED


@posix_only
def test_a_link_and_its_targets_permissions_survive(tmp_path):
    target = put(tmp_path, "dotfiles/settings.json", {})
    target.chmod(0o640)
    (tmp_path / "settings.json").symlink_to(target)
    before = snapshot(tmp_path)
    record = make(tmp_path, CAP)
    assert (json.loads(read(target)), files.mode_of(target)) == ({"cap": 8000}, 0o640)
    undo_whole(record)
    assert ((tmp_path / "settings.json").is_symlink(), snapshot(tmp_path)) == (True, before)


@posix_only
def test_moved_text_scripts_and_records_are_private(tmp_path, notes):
    notes.chmod(0o600)
    record = make(tmp_path, move(tmp_path, "Ports"), WriteScript("~/check.sh", "echo\n"))
    made = (tmp_path / "NOTES.reference.md", tmp_path / "check.sh", record.path)
    assert [files.mode_of(path) for path in made] == [0o600, 0o700, 0o600]


@posix_only
@pytest.mark.parametrize("mode", [0o640, 0o604])
def test_text_is_not_moved_to_a_file_that_more_people_can_read(tmp_path, notes, mode):
    notes.chmod(0o600)
    put(tmp_path, "NOTES.reference.md", "Old\n").chmod(mode)
    with pytest.raises(AuditError, match="More people can read"):
        make(tmp_path, move(tmp_path, "Ports"))
    assert read(notes) == NOTES


def test_a_file_that_was_all_a_copy_is_left_empty(tmp_path, notes):
    put(tmp_path, "OTHER.md", NOTES)
    loaded = {name: ContextFile(name, NOTES) for name in ("~/NOTES.md", "~/OTHER.md")}
    make(tmp_path, DeleteText("~/NOTES.md", passages(NOTES, "Notes", "Ports", "End")), files=loaded)
    assert notes.read_bytes() == b""


def test_an_added_line_follows_the_last_one(tmp_path):
    rules = put(tmp_path, "rules", "mine")
    make(tmp_path, AddLine("~/rules", "ours"))
    assert read(rules) == "mine\nours\n"


def test_a_record_says_what_its_fix_changes(tmp_path):
    fix = offer(tmp_path, CAP)
    fix.fix.target.changes = [Watch(Subject.SETTING, "cap")]
    Applier(None).apply(fix)
    assert journal.records()[0].changes == [Watch(Subject.SETTING, "cap")]


@posix_only
@pytest.mark.parametrize(("user", "given_away"), [(0, ["check.sh", "scripts"]), (1000, [])])
def test_what_root_makes_belongs_to_the_folders_owner(tmp_path, monkeypatch, user, given_away):
    owners = {}
    monkeypatch.setattr(os, "geteuid", lambda: user)
    monkeypatch.setattr(os, "chown", lambda path, *owner: owners.update({os.path.basename(path): owner}))
    files.write(tmp_path / "scripts/check.sh", b"echo\n", 0o700)
    assert owners == dict.fromkeys(given_away, (tmp_path.stat().st_uid, tmp_path.stat().st_gid))


def test_a_script_with_no_memory_names_no_folder_for_undo_to_remove(tmp_path):
    (change,) = make(tmp_path, WriteScript("~/check.sh", "echo\n")).files
    assert change.memory == ""
