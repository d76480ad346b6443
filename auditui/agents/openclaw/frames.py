"""Works out what each OpenClaw request carried.

The only record is a report, in characters, of the latest run under each session key. An earlier run gets the report
whose size is nearest to what it was billed.
"""

import math
from functools import cache

from auditui.agents import context
from auditui.agents.base import Reading
from auditui.agents.openclaw.logs import Report
from auditui.agents.openclaw.transcript import Transcript
from auditui.agents.openclaw.workspaces import Workspace
from auditui.model.usage import CONFIGURED_SERVERS, Cut, Frame, Kind, Part, Piece, Request
from auditui.text.size import estimate

_DENSE_CHARS, _PROSE_CHARS = 4.15, 4.4
"""Characters a token: in listings and mixed scripts, and in English prose and schemas."""
_TOOL_WRAPPING_TOKENS = 11
_CLAUDE_RATIO = 1.17
_LEAST_BUILTIN_CHARS = 4000
_NEAR = 0.1
_OTHER_TOOLS = Piece(Part.TOOL_SCHEMAS, "other tools", elastic=True)
_BACKGROUND = Piece(Part.SYSTEM, "system prompt", tokens=1)
"""Marks a turn that is offered other tools than the chat around it, so that its fixed part is fitted anew."""
_UNREPORTED = (
    Piece(Part.SYSTEM, "system prompt", tokens=4000, elastic=True),
    Piece(Part.TOOL_SCHEMAS, "built-in tools", tokens=7500, elastic=True),
    CONFIGURED_SERVERS,
)


class Framer:
    def __init__(self, reading: Reading, workspace: Workspace, siblings: list[Report], allow_listed: set[str]) -> None:
        """`allow_listed` are the jobs whose tool list also costs them the list of skills."""
        self._reading, self._workspace, self._allow_listed = reading, workspace, allow_listed
        self._reports = list(dict.fromkeys(workspace.reports or siblings))
        self._frame, self._marked, self._nearest = cache(self._build), cache(self._mark), cache(self._search)

    def assign(self, transcript: Transcript, own: Report | None) -> None:
        session, announcements = transcript.session, set(transcript.announcements)
        frames: dict[Kind, int] = {}
        choice: tuple[Report | None, bool] = (own, False)
        session.frames = []
        for number, request in enumerate(session.requests):
            run = session.runs[request.run]
            kind = Kind.HEARTBEAT if number in announcements else run.kind
            if kind not in frames:
                exact, skills = False, self._workspace.current or run.origin not in self._allow_listed
                if not frames or request.cut is Cut.RESET:
                    choice, exact = self._nearest(kind, skills, own, _fixed_size(request))
                frames[kind] = len(session.frames)
                session.frames.append(self._marked(kind, skills, *choice, exact))
            request.frame = frames[kind]

    def _search(
        self, kind: Kind, skills: bool, own: Report | None, size: int
    ) -> tuple[tuple[Report | None, bool], bool]:
        """The best report, whether the run had no context files, and whether the size bears that out."""

        def misfit(choice: tuple[Report, bool]) -> float:
            return abs(math.log(max(1, size) / max(1, self._size(self._frame(kind, skills, *choice, True)))))

        if own and misfit((own, not own.files)) < _NEAR:
            return (own, not own.files), True
        lights = (False, True) if kind in (Kind.CRON, Kind.HEARTBEAT) else (False,)
        choices = [(report, light) for report in self._reports for light in lights]
        best = min(choices, key=misfit, default=None)
        if own and (best is None or misfit(best) > _NEAR):
            return (own, not own.files), False
        return best or (None, False), False

    def _mark(self, kind: Kind, skills: bool, report: Report | None, light: bool, exact: bool) -> Frame:
        return self._frame(kind, skills, report, light, exact) + (_BACKGROUND,) * (kind is not Kind.INTERACTIVE)

    def _size(self, frame: Frame) -> float:
        text = self._reading.scanner.cache.text
        return sum(piece.tokens or 0.85 * estimate(text(piece.text) if piece.text else "") for piece in frame)

    def _build(self, kind: Kind, skills: bool, report: Report | None, light: bool, exact: bool) -> Frame:
        workspace, reported = self._workspace, dict(report.files if report else ())
        pieces = []
        for name in [] if light else reported if exact and reported else workspace.file_names(kind):
            file = workspace.files.get(name)
            # A file that has changed since is sized by the report: its blocks of that day are gone.
            if file and not (
                exact and abs(reported.get(name, len(file.sent)) - len(file.sent)) > _NEAR * len(file.sent)
            ):
                pieces.append(context.file_piece(self._reading, file))
            elif reported.get(name):
                pieces.append(
                    Piece(Part.CONTEXT_FILES, f"{workspace.folder}/{name}", tokens=reported[name] / _DENSE_CHARS)
                )
        if report is None:
            return (*pieces, *_UNREPORTED)
        builtin = report.system - sum(reported.values())
        # The report lists skills even when the list was left out, as it is for a job with an allow-list.
        if builtin - report.skills_total >= _LEAST_BUILTIN_CHARS and report.job not in self._allow_listed:
            builtin -= report.skills_total
            heading = ("skill listing", report.skills_total - sum(chars for _, chars in report.skills))
            listed = [*report.skills, heading] if skills else []
            pieces += [Piece(Part.SKILLS, name, tokens=chars / _DENSE_CHARS) for name, chars in listed if chars > 0]
        pieces.append(Piece(Part.SYSTEM, "system prompt", tokens=max(1, builtin) / _PROSE_CHARS))
        for name, chars in report.tools:
            server = name.partition("__")[0] if "__" in name else ""
            pieces.append(
                Piece(
                    Part.TOOL_SCHEMAS,
                    name,
                    tokens=chars / _PROSE_CHARS + _TOOL_WRAPPING_TOKENS,
                    server=server,
                    elastic=not exact,
                )
            )
        return tuple(pieces) if exact else (*pieces, _OTHER_TOOLS)


def _fixed_size(request: Request) -> int:
    """In o200k tokens, to two digits, so that like runs share one search."""
    size = max(
        1.0, request.prompt / (_CLAUDE_RATIO if "claude" in request.model else 1) - request.said - request.retold
    )
    return int(float(f"{size:.2g}"))
