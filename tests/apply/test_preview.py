"""What is shown before a fix is made, and which fixes may follow each other."""

from types import SimpleNamespace

import pytest

from auditui.apply import journal
from auditui.apply.applier import Applier, Preview
from auditui.checks.proposal import Route
from auditui.model.errors import AuditError
from auditui.model.steps import Manual, SetKey
from auditui.wording import say
from auditui.wording.steps import instruction, instructions
from tests.apply.support import offer, snapshot
from tests.support.audits import KEY

CAP = SetKey("~/settings.json", ["cap"], 8000)
RESTART = Manual("Restart it.")


def test_a_preview_divides_the_work_and_writes_nothing(tmp_path):
    before = snapshot(tmp_path)
    preview = Applier(None).preview(offer(tmp_path, CAP, RESTART))
    assert (preview, snapshot(tmp_path)) == (Preview(instructions([CAP]), [instruction(RESTART)]), before)


def test_a_fix_to_be_made_by_hand_is_only_shown(tmp_path):
    fix = offer(tmp_path, CAP, RESTART)
    fix.fix.by_hand = True
    applier = Applier(None)
    assert applier.preview(fix) == Preview(by_hand=[*instructions([CAP]), instruction(RESTART)])
    applier.apply(fix)
    assert ((tmp_path / "settings.json").exists(), journal.records()) == (False, [])


@pytest.mark.parametrize(("prompt", "checklist"), [(f"Look with {KEY}", "Other"), ("", f"Look with {KEY}")])
def test_a_jobs_task_is_shown_without_its_secret(tmp_path, prompt, checklist):
    fix = offer(tmp_path, CAP)
    fix.proposal.job = SimpleNamespace(prompt=prompt, checklist=checklist, delivery="telegram")
    preview = Applier(None).preview(fix)
    assert (preview.prompt.startswith("Look with"), KEY in preview.prompt) == (True, False)
    assert preview.delivery == "telegram"


def test_a_second_route_for_a_job_is_refused_until_the_first_is_undone(tmp_path):
    job = object()
    first, second = (offer(tmp_path, SetKey(f"~/{name}.json", ["on"], True), name=name) for name in ("gate", "slower"))
    for each in (first, second):
        each.proposal = SimpleNamespace(job=job, route=Route.FEWER_RUNS)
    applier = Applier(None)
    applier.apply(first)
    with pytest.raises(AuditError) as refusal:
        applier.apply(second)
    assert str(refusal.value) == say("apply.other-route", title="The fix gate")
    applier.note_undone(first)
    applier.apply(second)
    assert [record.fix for record in journal.records()] == ["gate", "slower"]
