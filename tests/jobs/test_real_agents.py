"""Opt-in: `AUDITUI_RIG=DIR pytest tests/jobs/test_real_agents.py`. A day's last tick always wakes, so avoid it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

RIG = os.environ.get("AUDITUI_RIG", "")
PROJECT = Path(__file__).parents[2]


@pytest.mark.skipif(not RIG, reason="set AUDITUI_RIG to the rig that runs real agents against a scripted model")
@pytest.mark.timeout(1800)
@pytest.mark.parametrize(
    "proof",
    ["openclaw", "hermes", "headless claude-code", "headless codex", "headless opencode", "headless gemini-cli"],
)
def test_levers_work_on_the_real_agent(tmp_path, proof):
    module, *arguments = proof.split()
    python = ["env", f"PYTHONPATH={PROJECT}", sys.executable, "-m", f"tests.jobs.real.{module}", *arguments]
    assert subprocess.run([Path(RIG, "sandbox"), tmp_path, *python], stdin=subprocess.DEVNULL).returncode == 0
