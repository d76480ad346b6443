"""The alert on the real gateways. Opt-in: `AUDITUI_RIG=DIR pytest tests/proof/test_alert.py`."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

RIG = os.environ.get("AUDITUI_RIG", "")
PROJECT = Path(__file__).parents[2]
pytestmark = pytest.mark.skipif(
    not RIG or not Path(RIG, "sandbox").exists(),
    reason="set AUDITUI_RIG to the absolute path of the rig that runs real agents against a scripted model",
)


@pytest.mark.timeout(900)
@pytest.mark.parametrize("agent", ["openclaw", "hermes"])
def test_each_change_of_level_arrives_once_and_wakes_no_model(tmp_path, agent):
    prove = ["env", f"PYTHONPATH={PROJECT}", sys.executable, "-m", "tests.proof.alert", agent]
    subprocess.run([Path(RIG, "sandbox"), tmp_path, *prove], check=True)
    proof = json.loads((tmp_path / "alert.json").read_text())
    within_budget, over_budget, within_again = proof["messages"]
    assert within_budget == [[], [], []]
    assert [len(tick) for tick in over_budget] == [1, 0, 0]
    assert "CRITICAL" in over_budget[0][0] and proof["culprit"] in over_budget[0][0]
    assert [len(tick) for tick in within_again] == [1, 0, 0]
    assert "OK again" in within_again[0][0]
    assert proof["model_requests"] == 0
