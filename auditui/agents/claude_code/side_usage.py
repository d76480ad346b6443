"""Compactions, titles and side questions: billed, and visible only in a session's closing total."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date

from auditui.agents.claude_code.logs import ClaudeLog
from auditui.agents.context import UNKNOWN_FRAME
from auditui.agents.recorder import apportion, chore
from auditui.model.usage import Request, Session

_CLASSES = ("fresh", "read", "write", "output")
Tokens = Counter[tuple[str, str]]


def _beyond(log: ClaudeLog, sessions: list[Session]) -> Tokens:
    """The closing total less the responses of these sessions, by model and token class."""
    left = Tokens({(model, name): getattr(total, name) for model, total in log.cost_state.items() for name in _CLASSES})
    # A request after the last total, such as one of a session that is still open, is not in it.
    seen = {r.key: r for s in sessions if s.started <= log.cost_state_after for r in s.requests}
    own = {r.key for r in log.chains[""].session.requests}
    for request in seen.values():
        if request.time <= log.cost_state_after or request.key not in own:
            left.subtract({(request.model, name): getattr(request, name) for name in _CLASSES})
    return left


def side_sessions(logs: list[ClaudeLog]) -> Iterator[Session]:
    main = {log.chains[""].session.id: log for log in logs if "" in log.chains}
    subagents = defaultdict(list)
    for chain in (chain for log in logs for chain in log.chains.values()):
        subagents[chain.session.parent].append(chain.session)
    for name, log in main.items():
        session = log.chains[""].session
        if not log.cost_state or not session.requests or (log.forked_from and log.forked_from not in main):
            continue
        left = _beyond(log, [session, *subagents[name]])
        if log.forked_from:  # a fork's total starts from its parent's
            parent = main[log.forked_from]
            left.subtract(+_beyond(parent, [parent.chains[""].session]))
        if requests := _spread(session, +left, log.cost_state_after):
            yield chore(f"{name}/side", name, "side requests", requests, UNKNOWN_FRAME)


def _spread(session: Session, left: Tokens, until: float) -> list[Request]:
    """Over the session's days, so that a long session does not land on one of them."""
    weights: dict[date, float] = defaultdict(float)
    times: dict[date, float] = {}
    for request in (r for r in session.requests if session.started <= r.time <= until):
        day = date.fromtimestamp(request.time)
        weights[day] += request.prompt
        times.setdefault(day, request.time)
    requests = []
    for model in sorted({model for model, _ in left}):
        shares = (apportion(left[model, name], list(weights.values())) for name in _CLASSES)
        for day, fresh, read, write, output in zip(weights, *shares, strict=True):
            requests.append(
                Request(f"{session.id}/{model}/{day}", times[day], model, fresh, read, write, output, calls=0)
            )
    return requests
