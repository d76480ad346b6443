"""Predictions against the real agents. Opt-in: `AUDITUI_RIG=DIR pytest tests/proof -s`."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from auditui.agents import AGENTS

RIG = os.environ.get("AUDITUI_RIG", "")
PROJECT = Path(__file__).parents[2]
pytestmark = pytest.mark.skipif(
    not RIG or not Path(RIG, "sandbox").exists(),
    reason="set AUDITUI_RIG to the absolute path of the rig that runs real agents against a scripted model",
)


@pytest.mark.timeout(1800)
@pytest.mark.parametrize("agent", AGENTS)
def test_fixes_save_what_was_predicted(tmp_path, agent):
    prove = ["env", f"PYTHONPATH={PROJECT}", sys.executable, "-m", "tests.proof.prove", agent]
    subprocess.run([Path(RIG, "sandbox"), tmp_path, *prove], check=True)
    proof = json.loads((tmp_path / "proof.json").read_text())
    plan = proof["plan"]
    for result in [*proof["fixes"], plan]:
        print(agent, proof["version"], result.get("check", "whole plan"), result["predicted"], result["measured"])
    assert proof["fixes"]
    for result in [*proof["fixes"], plan]:
        assert result["measured"] == pytest.approx(result["predicted"], rel=0.1), result
        assert not result["failing"] and not result["not_restored"], result
    assert {fix["verdict"] for fix in plan["verdicts"] if fix["basis"] == "measured"} == {"worked"}
    assert plan["background_cut"] > 0.84 or agent not in ("openclaw", "hermes")
