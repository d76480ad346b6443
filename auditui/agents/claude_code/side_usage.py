"""Compactions, titles and side questions: billed, and visible only in a session's closing total."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from auditui.agents.claude_code.logs import ClaudeLog, ClosingTotal
from auditui.agents.totals import UNKNOWN_PROMPT, apportion, chore
from auditui.model.requests import Request
from auditui.model.usage import Session
from auditui.text.size import checksum_of

_AROUND_THE_NAME = re.compile(r"^.*(?=claude-)|(?:[-@]\d{8}|-v\d+(?::\d+)?|\[\w+\])+$")


class _Tokens(NamedTuple):
    """Each class by model. A count is negative where the responses hold more than the total does."""

    fresh: Counter[str]
    read: Counter[str]
    write: Counter[str]
    output: Counter[str]

    def add(self, model: str, *counts: int) -> None:
        for by_model, count in zip(self, counts, strict=True):
            by_model[model] += count


def side_sessions(logs: list[ClaudeLog]) -> Iterator[Session]:
    by_id = {log.main.id: log for log in logs if log.main}
    children = defaultdict(list)
    for log in logs:
        for helper in log.helpers:
            children[helper.parent].append(helper)
    for name, log in by_id.items():
        parent = by_id.get(log.forked_from)
        if log.main is None or log.total is None or (log.forked_from and parent is None):
            continue
        helpers = children[name] + [inner for helper in children[name] for inner in children[helper.id]]
        left = _beyond(log, helpers)
        if parent:  # a fork's total starts from its parent's
            for remaining, inherited in zip(left, _beyond(parent, []), strict=True):
                remaining.subtract(_settled(inherited))
        requests = _spread(log.main, _Tokens(*map(_settled, left)), log.total.time)
        if requests:
            yield chore(f"{name}/side", name, "side requests", requests, UNKNOWN_PROMPT)


def _beyond(log: ClaudeLog, helpers: list[Session]) -> _Tokens:
    """The closing total less the responses of the session and of these helpers."""
    left = _Tokens(Counter(), Counter(), Counter(), Counter())
    if log.main is None or log.total is None:
        return left
    # A request after the last total, such as one of a session that is still open, is not in it.
    covered = {request.key: request for request in log.main.requests if request.time <= log.total.time}
    for helper in helpers:
        if helper.started <= log.total.time:
            covered |= {request.key: request for request in helper.requests}
    for request in covered.values():
        left.add(request.model, -request.fresh, -request.read, -request.write, -request.output)
    _add_total(left, log.total, log.answered_as)
    return left


def _add_total(left: _Tokens, total: ClosingTotal, answered_as: dict[str, str]) -> None:
    """The total names the model that was asked for, and a response the one that answered."""
    answering = {_AROUND_THE_NAME.sub("", model): model for model in left.output}
    for asked, usage in total.by_model.items():
        model = answered_as.get(asked) or answering.get(_AROUND_THE_NAME.sub("", asked)) or asked.partition("[")[0]
        left.add(
            model,
            usage.input_tokens or 0,
            usage.cache_read_input_tokens or 0,
            usage.cache_creation_input_tokens or 0,
            usage.output_tokens or 0,
        )


def _settled(by_model: Counter[str]) -> Counter[str]:
    """Only what is left over all models counts, so two names for one model can never count a request twice."""
    surplus = +by_model
    shares = apportion(max(0, by_model.total()), list(surplus.values()))
    return +Counter(dict(zip(surplus, shares, strict=True)))


def _spread(session: Session, left: _Tokens, until: float) -> list[Request]:
    """Over the session's days, so that a long session does not land on one of them."""
    weights: dict[date, float] = defaultdict(float)
    times: dict[date, float] = {}
    for request in session.requests:
        if session.started <= request.time <= until:
            day = date.fromtimestamp(request.time)
            weights[day] += request.prompt
            times.setdefault(day, request.time)
    requests = []
    for model in sorted({model for by_model in left for model in by_model}):
        shares = (apportion(by_model[model], list(weights.values())) for by_model in left)
        for day, fresh, read, write, output in zip(weights, *shares, strict=True):
            key = checksum_of(session.id, model, day)
            requests.append(Request(key, times[day], fresh, read, write, output, calls=0, is_share=True, model=model))
    return requests
