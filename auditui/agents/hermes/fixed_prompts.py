"""Completes a stored system prompt with its files' names and with the tools, of which Hermes stores nothing."""

from functools import cache

from msgspec.structs import replace

from auditui.agents import context, layers
from auditui.agents.base import Reading
from auditui.agents.hermes.prompt import IN_PROJECT, MEMORY, SOUL, USER
from auditui.agents.nested import strings
from auditui.model.usage import CONFIGURED_SERVERS, FixedPrompt, Kind, Part, Piece

# Their sizes in 0.19; the billed remainder scales them.
_TOOLSET_TOKENS = {
    "cronjob": 1766,
    "terminal": 1454,
    "session_search": 1312,
    "delegation": 1267,
    "file": 1242,
    "skills": 1092,
    "memory": 595,
    "code_execution": 574,
    "clarify": 421,
    "todo": 288,
    "vision": 184,
}
_WITHHELD = {
    "cron": ("cronjob", "clarify"),
    "subagent": ("cronjob", "clarify", "delegation", "memory", "code_execution"),
}
_UNSTORED_TOKENS = {"subagent": 190, "cron": 0, "cli": 0, "interactive": 0}
"""What is added to the system prompt after it is stored."""
_GATEWAY_TOKENS = 170
_UNSTORED_PROMPT = Piece(Part.SYSTEM, "system prompt", tokens=3000, is_guessed=True)
_HEAD_SHARE = 7 / 9
"""A file that is cut keeps 70% of the cap from its start, and 20% from its end."""
_CHATS = frozenset((Kind.INTERACTIVE, Kind.SCRIPTED, Kind.HOUSEKEEPING))
_CHATS_AND_JOBS = _CHATS | {Kind.CRON}


class PromptBuilder:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._config = layers.effective(reading.install)
        context.load_file(reading, f"{reading.root}/{SOUL}", readers=_CHATS_AND_JOBS)
        for name in (MEMORY, USER):
            context.load_file(reading, f"{reading.root}/{name}", memory=True, readers=_CHATS)
        self.fixed_prompt = cache(self._fixed_prompt)

    def _fixed_prompt(self, stored: FixedPrompt, project: str, platform: str, job_id: str) -> FixedPrompt:
        pieces = [self._located(piece, project) if piece.part is Part.CONTEXT_FILES else piece for piece in stored]
        pieces = pieces or [_UNSTORED_PROMPT]
        for name in self._toolsets(platform, job_id):
            pieces.append(Piece(Part.TOOL_SCHEMAS, name, tokens=_TOOLSET_TOKENS[name], is_guessed=True))
        if unstored := _UNSTORED_TOKENS.get(platform, _GATEWAY_TOKENS):
            pieces.append(Piece(Part.SYSTEM, "system prompt", tokens=unstored))
        return (*pieces, CONFIGURED_SERVERS)

    def _toolsets(self, platform: str, job_id: str) -> list[str]:
        job = self._reading.install.jobs.get(job_id)
        chosen = job.tools if job and job.tools else strings(self._config, "platform_toolsets", platform)
        off = (*_WITHHELD.get(platform, ()), *strings(self._config, "agent", "disabled_toolsets"))
        gets_all = not chosen or any(name.startswith("hermes-") for name in chosen)
        return [name for name in _TOOLSET_TOKENS if name not in off and (gets_all or name in chosen)]

    def _located(self, piece: Piece, project: str) -> Piece:
        reading = self._reading
        if piece.name.startswith(IN_PROJECT):
            name = reading.disk.name(piece.name, project)
            has_job = any(job.raw.get("workdir") and job.cwd == project for job in reading.install.jobs.values())
            file = context.load_file(reading, name, project, readers=_CHATS_AND_JOBS if has_job else _CHATS)
        else:
            name = reading.disk.name(piece.name, reading.root)
            file = context.load_file(reading, name, readers=_CHATS)
        sent = reading.scanner.cache.text(piece.text)
        if file and "[...truncated" in sent:
            context.cap(file, len(sent), _HEAD_SHARE)
        return replace(piece, name=file.path if file else name)
