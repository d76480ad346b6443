"""After any series of applies no line is lost, and after undoing them in any order the home is as it was."""

import codecs
import json
import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest
import tomlkit
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from auditui.apply import journal, keys, undo
from auditui.model.errors import AuditError
from auditui.model.setup import ContextFile
from auditui.model.steps import AddLine, DeleteText, MoveText, SetKey
from auditui.text import blocks
from tests.apply.support import append, make, passages, read, snapshot

examples = settings(
    max_examples=25,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
TEXT_FILES = ("A.md", "shop/B.md")
LOADED = {f"~/{name}": ContextFile(f"~/{name}", "") for name in TEXT_FILES}
_LINES = ("", "- keep", "- Не трогай базу", "  indented", "see §", "§", "### Part", "```\n# code\n```", "end  ")
_TITLES = ("## One", "## Two", "# Three", "## 2026-05-01")
_KEYS = (["top"], ["a", "b"], ["a", "c"], ["new", "deep", "key"])
_LISTS = (["a", "deny"], ["new", "deny"])
_SETTINGS = {"top": 1, "a": {"b": "x", "deny": ["mine"]}, "other": {"stays": True}}
SETTINGS_FILES = {
    "plain.json": json.dumps(_SETTINGS, indent=2) + "\n",
    "line.json": json.dumps(_SETTINGS),
    "loose.json5": "// mine\n{\n  top: 1, // why\n  a: {b: 'x', deny: ['mine',],},\n  other: {stays: true},\n}\n",
    "config.toml": "# mine\n" + tomlkit.dumps(_SETTINGS),
    "config.yaml": "# mine\n" + yaml.safe_dump(_SETTINGS, indent=4),
}

chapters = st.tuples(st.sampled_from(_TITLES), st.lists(st.sampled_from(_LINES), max_size=3))
chapter_texts = chapters.map(lambda chapter: "\n".join([chapter[0], *chapter[1]]) + "\n")
spellings = st.tuples(st.sampled_from([b"", codecs.BOM_UTF8]), st.sampled_from(["\n", "\r\n"]), st.booleans())


@pytest.fixture(autouse=True)
def _no_waiting_for_the_disk(monkeypatch):
    monkeypatch.setattr("os.fsync", lambda _: None)


@contextmanager
def fresh_home():
    shutil.rmtree(journal.folder(), ignore_errors=True)
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder).resolve()


def save(path, text, spelling):
    mark, newline, has_last_newline = spelling
    if not has_last_newline:
        text = text.removesuffix("\n")
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(mark + text.replace("\n", newline).encode())


def all_lines(home):
    """Separators aside, and blanks at the end of a line, which an exact copy may differ in."""
    lines = {line.rstrip() for path in home.rglob("*.md") for line in read(path).splitlines()}
    return lines - {"", blocks.ENTRY_SEPARATOR}


def write_texts(data, home):
    """The files draw on the same few chapters, so that some are copies."""
    stock = data.draw(st.lists(chapter_texts, min_size=2, max_size=4))
    for name in TEXT_FILES:
        text = "".join(data.draw(st.lists(st.sampled_from(stock), min_size=1, max_size=4)))
        save(home / name, text, data.draw(spellings))


def text_step(data, home):
    name = data.draw(st.sampled_from(TEXT_FILES))
    text = read(home / name)
    choice = passages(text, *(block.title for block in blocks.split(text)))
    if not choice:
        return AddLine(f"~/{name}", "An added line")
    chosen = data.draw(st.lists(st.sampled_from(choice), min_size=1, max_size=2, unique_by=id))
    target = data.draw(st.sampled_from(["", "A.reference.md", "new/folder/B.md"]))
    if target:
        return MoveText(f"~/{name}", chosen, f"~/{target}", f"Read {target}.")
    return DeleteText(f"~/{name}", chosen)


def make_text_fixes(data, home):
    """A deletion is tried for any block. It has to be refused where no copy is left."""
    lines = all_lines(home)
    for number in range(data.draw(st.integers(1, 4))):
        step = text_step(data, home)
        try:
            make(home, step, name=f"text-{number}", files=LOADED)
        except AuditError:
            assert isinstance(step, DeleteText)
        assert lines <= all_lines(home)


def key_steps(name):
    values = st.sampled_from([7, "on", 'ы "x"', False, ["p", "q"]])
    entries = st.lists(st.sampled_from(["mine", "x", "y"]), min_size=1, max_size=2, unique=True)
    return st.one_of(
        st.builds(SetKey, st.just(name), st.sampled_from(_KEYS), values),
        st.builds(SetKey, st.just(name), st.sampled_from(_KEYS), st.none()),
        st.builds(SetKey, st.just(name), st.sampled_from(_LISTS), entries, extend=st.just(True)),
        st.builds(SetKey, st.just(name), st.just(["a", "deny"]), entries, remove=st.just(True)),
    )


def make_key_fixes(data, home, name):
    fixes = st.lists(st.lists(key_steps(f"~/{name}"), min_size=1, max_size=2), min_size=1, max_size=3)
    for number, steps in enumerate(data.draw(fixes)):
        make(home, *steps, name=f"key-{number}")


def in_any_order(data):
    return data.draw(st.permutations(journal.records()))


@settings(examples, max_examples=60)
@given(st.data())
def test_text_fixes_lose_no_line_and_are_undone_in_any_order(data):
    with fresh_home() as home:
        write_texts(data, home)
        before = snapshot(home)
        lines = all_lines(home)
        make_text_fixes(data, home)
        for record in in_any_order(data):
            undo.undo(record)
            assert lines <= all_lines(home)
        assert snapshot(home) == before
        assert journal.records() == []


@examples
@given(st.data())
def test_notes_added_after_text_fixes_outlive_their_undoing(data):
    with fresh_home() as home:
        write_texts(data, home)
        before = {name: set(read(home / name).splitlines()) for name in TEXT_FILES}
        make_text_fixes(data, home)
        notes = {path: f"A note in {path.name}" for path in home.rglob("*.md")}
        for path, note in notes.items():
            append(path, f"\n{note}\n")
        for record in in_any_order(data):
            undo.undo(record)
        for path, note in notes.items():
            assert read(path).count(note) == 1
        for name, lines in before.items():
            assert lines - {""} <= set(read(home / name).splitlines())


@pytest.mark.parametrize("name", [*SETTINGS_FILES, "new/absent.json"])
@settings(examples, max_examples=12)
@given(data=st.data())
def test_key_fixes_are_undone_in_any_order(name, data):
    with fresh_home() as home:
        if name in SETTINGS_FILES:
            save(home / name, SETTINGS_FILES[name], data.draw(spellings))
        before = snapshot(home)
        make_key_fixes(data, home, name)
        for record in in_any_order(data):
            undo.undo(record)
        assert snapshot(home) == before


@pytest.mark.parametrize("name", SETTINGS_FILES)
@settings(examples, max_examples=10)
@given(data=st.data())
def test_a_key_that_the_user_sets_later_is_all_that_is_left(name, data):
    with fresh_home() as home:
        path = home / name
        save(path, SETTINGS_FILES[name], data.draw(spellings))
        make_key_fixes(data, home, name)
        path.write_text(keys.set_value(name, read(path), ["other", "later"], 5), encoding="utf-8")
        for record in in_any_order(data):
            undo.undo(record)
        assert keys.parse(name, read(path)) == _SETTINGS | {"other": {"stays": True, "later": 5}}
        assert read(path).count(" mine") == SETTINGS_FILES[name].count(" mine")
