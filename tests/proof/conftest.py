"""A test marked `sandboxed` starts pytest again inside the sandbox, where the real agents are, and runs there."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.proof.bench import HOME

_RIG = os.environ.get("AUDITUI_RIG", "")
_INSIDE = "AUDITUI_IN_SANDBOX"
_PROJECT = Path(__file__).parents[2]
_MOST_SECONDS = 5400

if _INSIDE in os.environ:

    @pytest.fixture(autouse=True)
    def home():
        """The sandbox has a home of its own, and the agents on its path are wanted."""
        assert Path.home() == HOME
        return HOME


def pytest_configure(config):
    config.addinivalue_line("markers", "sandboxed: runs real agents against a scripted model; needs AUDITUI_RIG")


def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("sandboxed"):
            item.add_marker(pytest.mark.timeout(_MOST_SECONDS))
            if not _RIG and _INSIDE not in os.environ:
                item.add_marker(pytest.mark.skip(reason="set AUDITUI_RIG to the folder that holds `sandbox`"))


def pytest_pyfunc_call(pyfuncitem):
    if _INSIDE in os.environ or not pyfuncitem.get_closest_marker("sandboxed"):
        return None
    options = ["-qs", "--tb=short", "-p", "no:cacheprovider"]
    inner = ["env", f"{_INSIDE}=1", sys.executable, "-m", "pytest", *options, f"{_PROJECT}/{pyfuncitem.nodeid}"]
    done = subprocess.run([Path(_RIG, "sandbox"), pyfuncitem.funcargs["home"], *inner], stdin=subprocess.DEVNULL)
    if done.returncode:
        pytest.fail("it failed inside the sandbox; see its output", pytrace=False)
    return True
