"""What users stored opens whole. The files in `stored/` are never regenerated."""

import json
import shutil
from pathlib import Path

import msgspec
import pytest

from auditui.apply import journal
from auditui.history import store
from auditui.settings import Settings, data_folder, load_yaml
from tests.support.audits import DATES, bad_week, run

STORED = Path(__file__).parent / "stored"


def holds(new, old):
    """Later versions may add fields, and may lose none."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    return len(new) >= len(old) and all(map(holds, new, old)) if isinstance(old, list) else new == old


def test_an_audit_of_format_1():
    file = STORED / "audit-1.json"
    assert holds(json.loads(store.as_json(store.load(file))), json.loads(file.read_text()))
    assert "not applied" in run("compare", file, file).stdout


def test_an_undo_record_of_format_1():
    journal.folder().mkdir(parents=True)
    shutil.copy(file := STORED / "undo-1.json", journal.folder())
    assert holds(json.loads(msgspec.json.encode(journal.records()[0])), json.loads(file.read_text()))


def test_answers_and_settings_of_format_1():
    progress = msgspec.json.decode((STORED / "answers-1.json").read_bytes(), type=store.Progress)
    assert holds(json.loads(store.as_json(progress)), json.loads((STORED / "answers-1.json").read_text()))
    assert load_yaml(STORED / "settings-1.yaml", Settings).job_budgets["digest"].warn_tokens == 200_000


@pytest.mark.parametrize(("content", "message"), [('{"format": 99}', "Upgrade auditui"), ('{"form', "damaged")])
def test_a_newer_or_damaged_audit_is_named_and_left_alone(tmp_path, content, message):
    (data_folder() / "audits").mkdir(parents=True)
    (file := data_folder() / "audits/other.json").write_text(content)
    run("report", "--save", "--home", bad_week(tmp_path), *DATES)
    listing = run("history")
    assert message in listing.stderr and "fixes" in listing.stdout
    assert message in run("compare", file).stderr
    assert file.read_text() == content


def test_a_full_disk_leaves_no_half_written_audit(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    result = run("report", "--save", "--home", bad_week(tmp_path), *DATES)
    assert (result.exit_code, "No space left" in result.stderr) == (1, True)
    assert not list((data_folder() / "audits").iterdir())
