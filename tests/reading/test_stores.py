"""Databases are left as they are and read only where they changed, and the cache forgets what was deleted."""

import os
import sqlite3
import time
from contextlib import closing

import pytest

from auditui.agents.recorder import Recorder
from auditui.scan import worker
from auditui.scan.database import open_database
from auditui.settings import cache_folder
from tests.support.audits import assert_same_as_uncached, at, billed, chat, contents, task
from tests.support.formats import DATABASE_FORMATS, LINE_FORMATS, MODELS, WRITERS
from tests.support.logs import Read, claude_log, claude_reply

PRIVATE = "The spare key is under the third pot"


@pytest.fixture
def database(tmp_path):
    path = tmp_path / "state.db"
    with closing(sqlite3.connect(path)) as db:
        db.executescript("PRAGMA journal_mode = WAL; CREATE TABLE notes (text); INSERT INTO notes VALUES ('old')")
    return path


def notes(path):
    """The rows, and the files that lie beside the database while it is open."""
    with open_database(path) as db:
        return [row[0] for row in db.execute("SELECT * FROM notes")], sorted(
            file.name for file in path.parent.iterdir()
        )


def test_an_idle_database_gets_no_files_beside_it(database):
    assert notes(database) == (["old"], ["state.db"])


def test_a_copied_write_ahead_log_is_read_and_gets_no_index_file(database, tmp_path_factory):
    copy = tmp_path_factory.mktemp("copy") / "state.db"
    with closing(sqlite3.connect(database, isolation_level=None)) as agent:
        agent.execute("INSERT INTO notes VALUES ('new')")
        for name in ("state.db", "state.db-wal"):
            copy.with_name(name).write_bytes(database.with_name(name).read_bytes())
    assert notes(copy) == (["old", "new"], ["state.db", "state.db-wal"])


def test_an_idle_database_that_changes_while_it_is_read_is_not_trusted(database):
    with pytest.raises(sqlite3.OperationalError, match="changed"), open_database(database):
        database.write_bytes(database.read_bytes() + bytes(4096))


@pytest.mark.parametrize("form", DATABASE_FORMATS)
def test_only_what_is_new_in_a_database_is_read_again(tmp_path, monkeypatch, form):
    talks = [chat(f"day-{day}", MODELS[form], task(at(day))) for day in range(3)]
    WRITERS[form](tmp_path, talks[:2])
    Read(tmp_path)
    for file in [*tmp_path.rglob("*.db"), *tmp_path.rglob("*.sqlite"), *tmp_path.rglob("*.log")]:
        file.unlink()
    talks[1].turns.append(task(at(1, 12)))
    WRITERS[form](tmp_path, talks)
    finished = []
    finish = Recorder.finish
    monkeypatch.setattr(Recorder, "finish", lambda recorder: finished.append(recorder.id) or finish(recorder))
    assert Read(tmp_path).totals.tokens == billed(*talks)[1]
    assert len(finished) == 2
    assert_same_as_uncached(tmp_path)


@pytest.mark.parametrize("form", LINE_FORMATS)
def test_a_file_that_grew_is_read_from_its_bookmark(tmp_path, monkeypatch, form):
    monkeypatch.setattr(worker, "BOOKMARK_FROM_BYTES", 1)
    talk = chat("one", MODELS[form])
    WRITERS[form](tmp_path, [talk])
    file = next(tmp_path.rglob("*.jsonl"))
    whole = file.read_bytes()
    starts = []
    stream = worker.stream
    monkeypatch.setattr(worker, "stream", lambda reader, file: starts.append(file.tell()) or stream(reader, file))
    for end in range(0, len(whole), len(whole) // 9):
        file.write_bytes(whole[:end])
        Read(tmp_path)
    file.write_bytes(whole)
    assert Read(tmp_path).totals.tokens == billed(talk)[1]
    assert starts[-1] > len(whole) / 2
    assert_same_as_uncached(tmp_path)


def test_a_log_that_rested_has_no_bookmark_and_is_still_counted_whole_when_it_grows(tmp_path, monkeypatch):
    monkeypatch.setattr(worker, "BOOKMARK_FROM_BYTES", 1)
    talk = chat("one", MODELS["codex"])
    WRITERS["codex"](tmp_path, [talk])
    file = next(tmp_path.rglob("*.jsonl"))
    whole = file.read_bytes()
    file.write_bytes(whole[: len(whole) // 2])
    three_days_ago = time.time() - 3 * 86_400
    os.utime(file, (three_days_ago, three_days_ago))
    Read(tmp_path)
    starts = []
    stream = worker.stream
    monkeypatch.setattr(worker, "stream", lambda reader, file: starts.append(file.tell()) or stream(reader, file))
    file.write_bytes(whole)
    assert Read(tmp_path).totals.tokens == billed(talk)[1]
    assert starts == [0]


def is_cached(text):
    return text.encode() in b"".join(contents(cache_folder()).values())


def test_a_text_stays_cached_only_while_a_log_names_it(tmp_path):
    sent = {
        "type": "attachment",
        "attachment": {"type": "instructions", "files": [{"path": "a.md", "content": PRIVATE}]},
    }
    logs = [claude_log(tmp_path, sent, claude_reply(name, 1000), name=name) for name in "ab"]
    seen = []
    for log in logs:
        Read(tmp_path)
        seen.append(is_cached(PRIVATE))
        log.unlink()
    Read(tmp_path)
    assert [*seen, is_cached(PRIVATE)] == [True, True, False]


@pytest.mark.parametrize("form", DATABASE_FORMATS)
def test_a_session_that_is_deleted_from_a_database_leaves_the_cache(tmp_path, form):
    kept = chat("kept", MODELS[form])
    WRITERS[form](tmp_path, [kept, chat("deleted", MODELS[form], task(at(2), PRIVATE))])
    Read(tmp_path)
    assert is_cached(PRIVATE)
    for file in [*tmp_path.rglob("*.db"), *tmp_path.rglob("*.sqlite"), *tmp_path.rglob("*.log")]:
        file.unlink()
    WRITERS[form](tmp_path, [kept])
    Read(tmp_path)
    assert not is_cached(PRIVATE)
