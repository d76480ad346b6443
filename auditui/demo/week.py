"""A week of four agents in a small print shop, and the same week after most of the fixes."""

from auditui.demo.stories import claude_code, codex, hermes, openclaw
from auditui.demo.stories.shop import Shop


class Week(Shop):
    def write(self) -> None:
        openclaw.write(self)
        claude_code.write(self)
        codex.write(self)
        hermes.write(self)
