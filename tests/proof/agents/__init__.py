"""One driver for each real agent."""

from tests.proof.agents.headless import ClaudeCode, Codex, GeminiCli, OpenCode
from tests.proof.agents.hermes import Hermes
from tests.proof.agents.openclaw import OpenClaw

HEADLESS = {driver.name: driver for driver in (ClaudeCode, Codex, OpenCode, GeminiCli)}
DRIVERS = {OpenClaw.name: OpenClaw, Hermes.name: Hermes, **HEADLESS}
