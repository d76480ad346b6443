"""A host agent can hand a turn to a guest agent, which then makes the requests and logs them all.

The host logs at most an echo of them. So the guest's sessions are moved to the host, under the job or chat that caused
them, and the echoes become copies. Where the guest's log is gone, the echo is all there is, and it counts.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from auditui.agents.base import Reading
from auditui.model.requests import Requests
from auditui.model.sessions import Sessions
from auditui.model.setup import Install
from auditui.model.usage import CONFIGURED_SERVERS, HELPER_KINDS, Kind, Run, Session
from auditui.wording import say

_SLACK_SECONDS = 120
"""Each agent stamps a turn at its own moment, and the guest needs time to start."""
_NAMED_CHARS = 8
"""A host may log no more of the guest's session id than this."""


class Handover(Struct, frozen=True, array_like=True, gc=False):
    """One turn that a guest ran, as the host logged it."""

    agent: str
    run: int
    end: float
    sessions: tuple[str, ...] = ()
    """The guest's sessions that can hold it: their ids, or the start of those."""
    prompt: int = 0
    """The size of the turn's last request."""
    is_certain: bool = True
    """False where the host may as well have run it itself."""


class Hosted(NamedTuple):
    session: Session
    handovers: tuple[Handover, ...]


class _Turn(NamedTuple):
    host: Session
    run: Run


class _Guest:
    """A guest's sessions, indexed by all that can tie them to a turn."""

    def __init__(self, install: Install, is_private: bool) -> None:
        self.install = install
        self.is_private = is_private
        """Its folder belongs to the host, and so do all its sessions."""
        self.turns: dict[str, list[_Turn]] = defaultdict(list)
        self._by_id: dict[str, list[Session]] = defaultdict(list)
        self._by_prompt: dict[int, list[tuple[float, Session]]] = defaultdict(list)
        self._starts: list[tuple[float, Session]] = []
        self._ends: dict[str, float] = {}
        for session in install.sessions:
            if not session.parent:
                self._index(session)
        self._starts.sort(key=_time_of)
        for requests in self._by_prompt.values():
            requests.sort(key=_time_of)

    def _index(self, session: Session) -> None:
        self._by_id[session.id[:_NAMED_CHARS]].append(session)
        self._starts += [(run.time, session) for run in session.runs]
        self._ends[session.id] = session.requests[-1].time
        for request in session.requests:
            self._by_prompt[request.prompt].append((request.time, session))

    def session_of(self, handover: Handover, turn: _Turn, host_name: str) -> Session | None:
        """By the surest sign that there is: the id, the billed numbers, or the place and the time."""
        start = turn.run.time - _SLACK_SECONDS
        end = handover.end + _SLACK_SECONDS
        named = [
            session
            for name in handover.sessions
            for session in self._by_id.get(name[:_NAMED_CHARS], [])
            if session.id.startswith(name) and session.started <= end and self._ends[session.id] >= start
        ]
        if len(named) == 1:
            return named[0]
        same_numbers = _between(self._by_prompt.get(handover.prompt, []), start, end) if handover.prompt else []
        if same_numbers:
            return _nearest(same_numbers, handover.end)
        nearby = [
            (time, session)
            for time, session in _between(self._starts, start, end)
            if (session in named if named else self._may_serve(session, handover, turn, host_name))
        ]
        return _nearest(nearby, turn.run.time) if nearby else None

    def _may_serve(self, session: Session, handover: Handover, turn: _Turn, host_name: str) -> bool:
        if self.is_private or session.client == host_name:
            return True
        is_headless = session.runs[0].kind is Kind.SCRIPTED
        return handover.is_certain and is_headless and bool(session.project) and session.project == turn.host.project


def _time_of(entry: tuple[float, Session]) -> float:
    return entry[0]


def _between(entries: list[tuple[float, Session]], start: float, end: float) -> list[tuple[float, Session]]:
    return entries[bisect_left(entries, start, key=_time_of) : bisect_right(entries, end, key=_time_of)]


def _nearest(entries: list[tuple[float, Session]], time: float) -> Session:
    _, session = min(entries, key=lambda entry: abs(_time_of(entry) - time))
    return session


def add_hosted(reading: Reading, hosted: list[Hosted], private: Iterable[tuple[str, str]] = ()) -> None:
    """Adds the host's sessions and their guests'. `private` has the agent and folder of each guest of its own."""
    guests = _guests(reading, hosted, private)
    echoes = 0
    for session, handovers in hosted:
        served = set()
        for handover in handovers:
            if _tie(reading, guests, handover, _Turn(session, session.runs[handover.run])):
                served.add(handover.run)
            elif handover.is_certain and handover.end >= reading.scanner.since:
                echoes += 1
        if served:
            requests = [replace(request, copy=request.run in served) for request in session.requests]
            session = replace(session, requests=Requests.of(requests))
        if session.requests:
            reading.add(session)
    for guest in guests:
        _move_sessions(reading, guest)
    if echoes:
        reading.install.notes.append(say("coverage.guest-log-missing", turns=echoes))


def _guests(reading: Reading, hosted: list[Hosted], private: Iterable[tuple[str, str]]) -> list[_Guest]:
    named = dict.fromkeys(handover.agent for _, handovers in hosted for handover in handovers)
    guests = []
    for agent, folder in [*private, *((agent, "") for agent in named)]:
        install = reading.guest(reading, agent, folder) if reading.guest else None
        if install:
            guests.append(_Guest(install, is_private=bool(folder)))
    return guests


def _tie(reading: Reading, guests: list[_Guest], handover: Handover, turn: _Turn) -> bool:
    for guest in guests:
        if guest.install.agent == handover.agent:
            session = guest.session_of(handover, turn, reading.install.agent)
            if session:
                guest.turns[session.id].append(turn)
                return True
    return False


def _move_sessions(reading: Reading, guest: _Guest) -> None:
    parents = {session.id: session.parent for session in guest.install.sessions}
    kept = []
    for session in guest.install.sessions:
        if guest.is_private or _first_ancestor(session.id, parents) in guest.turns:
            reading.add(_as_hosted(session, guest))
        else:
            kept.append(session)
    if len(kept) < len(guest.install.sessions):
        guest.install.sessions = Sessions(kept)
        guest.install.hosts.append(reading.install.title)
    if guest.is_private:
        reading.install.limits = sorted(reading.install.limits + guest.install.limits, key=lambda limit: limit.time)
        reading.install.subscription = reading.install.subscription or guest.install.subscription


def _first_ancestor(session_id: str, parents: dict[str, str]) -> str:
    visited = set()
    while parents.get(session_id) and session_id not in visited:
        visited.add(session_id)
        session_id = parents[session_id]
    return session_id


def _as_hosted(session: Session, guest: _Guest) -> Session:
    # The servers in the host's settings are not the guest's.
    fixed_prompts = tuple(
        tuple(piece for piece in fixed_prompt if piece != CONFIGURED_SERVERS) for fixed_prompt in session.fixed_prompts
    )
    session = replace(session, fixed_prompts=fixed_prompts, ran_on=guest.install.agent)
    turns = sorted(guest.turns.get(session.id, []), key=lambda turn: turn.run.time)
    if not turns:
        return session
    host = turns[0].host
    runs = tuple(run if run.kind in HELPER_KINDS else _caused_by(run, turns) for run in session.runs)
    return replace(session, runs=runs, project=host.project or session.project, parent=host.parent)


def _caused_by(run: Run, turns: list[_Turn]) -> Run:
    """The host's run, which knows the job or chat and how it ended."""
    after = bisect_left(turns, run.time, key=lambda turn: turn.run.time)
    around = turns[max(0, after - 1) : after + 1]
    cause = min(around, key=lambda turn: abs(turn.run.time - run.time)).run
    if run.starter:
        return replace(run, kind=cause.kind, origin=cause.origin, name=cause.name)
    return replace(cause, time=run.time)
