"""A week later, and the demo that leads there."""

from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest

from auditui.checks import CHECKS
from auditui.history import compare, store
from auditui.model.comparison import Verdict
from auditui.model.fixes import Safety, Standing
from auditui.report import audit, phrases
from auditui.run import run_audit
from auditui.wording import has_template
from tests.wizard.driving import asynchronous, wizard


def test_the_demo_is_one_that_a_real_user_could_meet(demo):
    document = run_audit(demo).document
    plan = document.plan
    assert 0.35 <= plan.weekly_share <= 0.6
    assert 0.3 <= document.job_share <= 0.6
    assert {"long-context", "cron-needs-no-model", "cron-without-precheck"} <= {fix.check for fix in plan.fixes}
    assert any(fix.safety is Safety.SAFE for fix in plan.fixes)
    assert any(fix.standing is Standing.TRADE_OFF for fix in plan.open_choices)
    assert {"backup-age", "~/.openclaw/workspace/AGENTS.md"} <= {fix.subject for fix in plan.open_choices}
    assert sum(limit.reached for limit in document.limits) == 2
    assert len(audit.markdown(document).partition("<details>")[0].splitlines()) < 160


@asynchronous
async def test_the_demo_reaches_a_receipt_that_agrees_with_its_plan_and_saves_a_nameless_image(demo):
    async with wizard(demo, (120, 36)) as user:
        await user.press("7 n c")
        comparison = user.app.screen.comparison
        assert comparison.before.weekly.cost == pytest.approx(user.state.document.weekly.cost)
        assert {fix.id for fix in comparison.fixes} == {fix.id for fix in user.plan.fixes}
        assert set(comparison.verdicts) == {Verdict.WORKED, Verdict.NOT_APPLIED}
        uptime = next(fix for fix in comparison.fixes if fix.subject == "uptime-watch")
        figures = [phrases.short(uptime.promised), phrases.short(uptime.saved), "4", "→", "4"]
        assert user.line_with("Wake uptime-watch").split()[-5:] == figures
        await user.press("j")
        await user.enter("Fine, says my colleague")
        await user.press("s")
        await user.enter("receipt.svg")
        await user.press("e")
        await user.enter("receipt.md")
        await user.press("end enter")
        assert user.page == "PlanPage"
        not_made = [fix.id for fix in comparison.fixes if fix.verdict is Verdict.NOT_APPLIED]
        assert user.app.screen.rows.selected.id == not_made[-1]
        names = [row.name for row in user.state.document.scenarios if row.job and row.name != "heartbeat"]
    picture = "".join(ElementTree.parse("receipt.svg").getroot().itertext())
    assert phrases.short(uptime.saved) in picture
    for private in (*names, "colleague", "store", "~", "http"):
        assert private not in picture
    assert "Fine, says my colleague" in Path("receipt.md").read_text(encoding="utf-8")


@asynchronous
async def test_a_saved_audit_puts_its_receipt_first(shop, monkeypatch):
    store.save(run_audit(replace(shop, agents=("openclaw",))).document)
    async with wizard(shop) as user:
        assert "whether the fixes of your last audit worked" in user.line_with("▸")
        await user.press("enter")
        comparison = user.app.screen.comparison
        assert {fix.id for fix in comparison.fixes} == {fix.id for fix in user.plan.fixes}
        assert not any(fix.saved for fix in comparison.fixes)
        monkeypatch.setattr(compare, "since_baseline", lambda *_: 1 / 0)
        await user.press("escape c")
        assert "Something failed (ZeroDivisionError)" in user.text


def test_every_check_has_a_name_for_the_screen():
    assert [check for check in CHECKS if not has_template(f"check-name.{check}")] == []
