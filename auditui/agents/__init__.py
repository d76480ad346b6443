"""All knowledge of the agents, one folder each."""

from importlib import import_module

from auditui.agents.base import Agent

_FOLDERS = (
    "openclaw",
    "claude_code",
    "codex",
    "hermes",
    "opencode",
    "gemini_cli",
)

AGENTS: dict[str, Agent] = {
    agent.name: agent for agent in (import_module(f"{__name__}.{folder}").AGENT for folder in _FOLDERS)
}
