"""Providers that sell a plan instead of tokens, for agents that can use many providers."""

from auditui.model.setup import Install

_PLANS = ("openai-codex", "claude-cli", "github-copilot", "copilot", "google-gemini-cli", "kimi-coding", "opencode-go")
_PLAN_ENDINGS = ("-coding-plan", "-for-coding", "-oauth")


def is_plan(provider: str) -> bool:
    return provider in _PLANS or provider.endswith(_PLAN_ENDINGS)


def plan_in_use(install: Install) -> str:
    """The provider of the configured model, or else of the latest request, if that is a plan."""
    model = install.settings.get("model", "")
    if "/" not in model and (latest := install.sessions.last_started()):
        model = latest.requests[-1].model
    provider = model.partition("/")[0]
    return provider if is_plan(provider) else ""
