"""Works out what each OpenClaw request carried.

The only record is a report, in characters, of the latest run under each session key. An earlier run gets the report
whose size is nearest to what it was billed.
"""

import math
from functools import cache
from typing import NamedTuple

from auditui.agents import context
from auditui.agents.base import Reading
from auditui.agents.openclaw.logs import Report
from auditui.agents.openclaw.transcript import Opening
from auditui.agents.openclaw.workspaces import Workspace
from auditui.model.usage import BUILT_IN_TOOLS, CONFIGURED_SERVERS, FixedPrompt, Kind, Part, Piece
from auditui.text.size import estimate

_DENSE_CHARS = 4.15
"""Characters a token, in listings and mixed scripts."""
_PROSE_CHARS = 4.4
"""Likewise, in English prose and schemas."""
_PROSE_SHARE = 0.85
"""The usual estimate is made for tool output, and prose takes this share of it."""
_TOOL_WRAPPING_TOKENS = 11
_LEAST_BUILTIN_CHARS = 4000
_NEAR = 0.1
"""Sizes that differ by less than this share are the same thing."""
_OTHER_TOOLS = Piece(Part.TOOL_SCHEMAS, "other tools", is_guessed=True)
_BACKGROUND = Piece(Part.SYSTEM, "system prompt", tokens=1)
"""Marks a turn that is offered other tools than the chat around it, so that its fixed part is fitted anew."""
_UNREPORTED = (
    Piece(Part.SYSTEM, "system prompt", tokens=4000, is_guessed=True),
    Piece(Part.TOOL_SCHEMAS, BUILT_IN_TOOLS, tokens=7500, is_guessed=True),
    CONFIGURED_SERVERS,
)


class _Guess(NamedTuple):
    report: Report | None
    is_light: bool = False
    """The run had no context files."""
    is_exact: bool = False
    """The report is the run's own, and the billed size bears that out."""


class PromptBuilder:
    def __init__(self, reading: Reading, workspace: Workspace, siblings: list[Report], allow_listed: set[str]) -> None:
        """`siblings` are the other agents' reports. `allow_listed` are the jobs that get no list of skills."""
        self._reading = reading
        self._workspace = workspace
        self._allow_listed = allow_listed
        self._reports = list(dict.fromkeys(workspace.reports or siblings))
        # Thousands of sessions are alike, and share the result.
        self.fixed_prompts = cache(self._fixed_prompts)
        self._guess = cache(self._nearest)
        self._fixed_prompt = cache(self._build)
        self._size = cache(self._measure)

    def _fixed_prompts(self, openings: tuple[Opening, ...], own_report: Report | None) -> tuple[FixedPrompt, ...]:
        fixed_prompts = []
        guess = _Guess(own_report)
        for opening in openings:
            has_skills = self._workspace.current or opening.job not in self._allow_listed
            if opening.fixed_tokens:
                guess = self._guess(opening.kind, has_skills, own_report, opening.fixed_tokens)
            else:
                guess = guess._replace(is_exact=False)
            fixed_prompts.append(self._fixed_prompt(opening.kind, has_skills, guess))
        return tuple(fixed_prompts)

    def _nearest(self, kind: Kind, has_skills: bool, own_report: Report | None, billed: int) -> _Guess:
        def misfit(guess: _Guess) -> float:
            return abs(math.log(billed / self._size(kind, has_skills, guess._replace(is_exact=True))))

        own_guess = _Guess(own_report, is_light=own_report is not None and not own_report.files)
        if own_report and misfit(own_guess) < _NEAR:
            return own_guess._replace(is_exact=True)
        can_be_light = kind in (Kind.CRON, Kind.HEARTBEAT)
        lights = (False, True) if can_be_light else (False,)
        best = min((_Guess(report, light) for report in self._reports for light in lights), key=misfit, default=None)
        if best is None or (own_report and misfit(best) > _NEAR):
            return own_guess
        return best

    def _measure(self, kind: Kind, has_skills: bool, guess: _Guess) -> float:
        text = self._reading.scanner.cache.text
        fixed_prompt = self._fixed_prompt(kind, has_skills, guess)
        return max(
            1, sum(_PROSE_SHARE * estimate(text(piece.text)) if piece.text else piece.tokens for piece in fixed_prompt)
        )

    def _build(self, kind: Kind, has_skills: bool, guess: _Guess) -> FixedPrompt:
        pieces = [] if guess.is_light else self._files(kind, guess)
        if guess.report is None:
            pieces += _UNREPORTED
        else:
            pieces += self._system(guess.report, has_skills)
            pieces += [_tool(name, chars, guess.is_exact) for name, chars in guess.report.tools]
            if not guess.is_exact:
                pieces.append(_OTHER_TOOLS)
        if kind is not Kind.INTERACTIVE:
            pieces.append(_BACKGROUND)
        return tuple(pieces)

    def _files(self, kind: Kind, guess: _Guess) -> list[Piece]:
        workspace = self._workspace
        reported = dict(guess.report.files) if guess.report else {}
        names = list(reported) if guess.is_exact and reported else workspace.file_names(kind)
        pieces = []
        for name in names:
            file = workspace.files.get(name)
            chars_now = len(file.sent) if file else 0
            # A file that has changed since is sized by the report: its blocks of that day are gone.
            has_changed = guess.is_exact and abs(reported.get(name, chars_now) - chars_now) > _NEAR * chars_now
            if file and not has_changed:
                pieces.append(context.file_piece(self._reading, file))
            elif reported.get(name):
                tokens = reported[name] / _DENSE_CHARS
                pieces.append(Piece(Part.CONTEXT_FILES, f"{workspace.folder}/{name}", tokens=tokens))
        return pieces

    def _system(self, report: Report, has_skills: bool) -> list[Piece]:
        """The list of skills and the built-in text."""
        builtin = report.system - sum(chars for _, chars in report.files)
        pieces = []
        # The report lists skills even when the list was left out, as it is for a job with an allow-list.
        if builtin - report.skills_total >= _LEAST_BUILTIN_CHARS and report.job not in self._allow_listed:
            builtin -= report.skills_total
            heading = ("skill listing", report.skills_total - sum(chars for _, chars in report.skills))
            listed = [*report.skills, heading] if has_skills else []
            pieces = [Piece(Part.SKILLS, name, tokens=chars / _DENSE_CHARS) for name, chars in listed if chars > 0]
        return [*pieces, Piece(Part.SYSTEM, "system prompt", tokens=max(1, builtin) / _PROSE_CHARS)]


def _tool(name: str, chars: int, is_exact: bool) -> Piece:
    server = name.partition("__")[0] if "__" in name else ""
    tokens = chars / _PROSE_CHARS + _TOOL_WRAPPING_TOKENS
    return Piece(Part.TOOL_SCHEMAS, name, tokens=tokens, server=server, is_guessed=not is_exact)
