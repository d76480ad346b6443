"""Makes one account out of three partial ones: the stored totals, the stored messages and the log's lines."""

import math
from bisect import bisect_left

from auditui.agents.hermes.turns import Step, Totals, Turn
from auditui.agents.totals import apportion
from auditui.text.size import estimate

_MATCHED_CHARS = 24
_CLOCK_SLACK_SECONDS = 120
_TURNS_SEARCHED = 50
_LEFT_BY_COMPRESSION = 0.3
_RESULT_WRAPPING_TOKENS = 20
_USUAL_CALL_TOKENS = 50
_LEAST_FIXED_SHARE = 0.1
"""Even where the history seems to explain more than the total, every request has a fixed part."""
Models = list[tuple[float, str]]
"""Each model of a session with the time of its first use, in that order."""


def reconcile(logged: list[Turn], stored: list[Turn], totals: Totals, models: Models, last: float) -> list[Turn]:
    """The logged turns with their texts, and stored turns standing in for requests that the log has lost."""
    logged = _joined(logged)
    with_calls = [turn for turn in logged if turn.steps]
    rest = _unlogged(totals, [step for turn in with_calls for step in turn.steps])
    if not rest.fresh and not rest.output:
        _add_texts(logged, stored)
        return logged
    # A turn that ran on Codex has its opening line in the log, and none of its requests.
    unlogged = _add_texts(with_calls, stored)
    if not any(turn.steps for turn in unlogged):
        unlogged = [Turn(last, "", [Step(last)], end=last)]
    _spread(rest, unlogged, models)
    return sorted([*unlogged, *with_calls], key=lambda turn: turn.time)


def _joined(turns: list[Turn]) -> list[Turn]:
    """A turn that compression moved to a child session goes on there without an opening line."""
    joined: list[Turn] = []
    for turn in turns:
        if joined and not turn.message:
            joined[-1].steps += turn.steps
            joined[-1].failed = turn.failed
            joined[-1].interrupted = turn.interrupted
        else:
            joined.append(turn)
    return joined


def _unlogged(totals: Totals, steps: list[Step]) -> Totals:
    """What the log's lines leave of the totals. Here `fresh` is the whole input."""
    prompt = max(0, totals.fresh + totals.read + totals.write - sum(step.prompt for step in steps))
    return Totals(
        calls=max(1, totals.calls - len(steps)),
        fresh=prompt,
        read=min(prompt, max(0, totals.read - sum(step.read for step in steps))),
        output=max(0, totals.output - sum(step.output for step in steps)),
    )


def _spread(rest: Totals, turns: list[Turn], models: Models) -> None:
    """Shares the rest among the last steps, since a branch opens with copies of its parent's rows."""
    steps = [step for turn in turns for step in turn.steps][-rest.calls :]
    histories = _history_sizes(turns)[-rest.calls :]
    fixed = max(rest.fresh - sum(histories), _LEAST_FIXED_SHARE * rest.fresh) / len(steps)
    prompts = apportion(rest.fresh, [fixed + history for history in histories])
    reads = apportion(rest.read, prompts)
    outputs = apportion(rest.output, [estimate(step.reply) + _USUAL_CALL_TOKENS for step in steps])
    calls = apportion(rest.calls, [1] * len(steps))
    for position, step in enumerate(steps):
        step.prompt = prompts[position]
        step.read = min(reads[position], step.prompt)
        step.output = outputs[position]
        step.calls = calls[position]
        step.is_share = True
        in_use = [model for first_use, model in models if first_use <= step.time + _CLOCK_SLACK_SECONDS]
        step.model = in_use[-1] if in_use else models[0][1]
    for turn in turns:
        turn.steps = [step for step in turn.steps if step.is_share]


def _add_texts(logged: list[Turn], stored: list[Turn]) -> list[Turn]:
    """Pairs turns by time and opening words. Returns the stored turns, or their first steps, that the log lacks."""
    stored = sorted(stored, key=lambda turn: turn.time)
    times = [turn.time for turn in stored]
    paired = set()
    for turn in logged:
        opening = turn.message.partition("\\")[0].removesuffix("...")[:_MATCHED_CHARS]
        first = bisect_left(times, turn.time - _CLOCK_SLACK_SECONDS)
        for position in range(first, min(first + _TURNS_SEARCHED, len(stored))):
            twin = stored[position]
            if (
                opening
                and position not in paired
                and twin.message[:_MATCHED_CHARS].replace("\n", " ").startswith(opening)
            ):
                paired.add(position)
                _take_texts(turn, twin)
                break
    starts_within_a_turn = bool(logged) and not logged[0].message and bool(logged[0].steps)
    log_start = logged[0].steps[0].time if starts_within_a_turn else math.inf
    unpaired = [turn for position, turn in enumerate(stored) if position not in paired]
    for turn in unpaired:
        if turn.time <= log_start:
            turn.steps = [step for step in turn.steps if step.time < log_start]
    return unpaired


def _take_texts(turn: Turn, twin: Turn) -> None:
    turn.message = twin.message
    turn.added = twin.added
    has_same_length = len(turn.steps) == len(twin.steps)
    for step, stored in zip(turn.steps, twin.steps, strict=False):
        has_same_tools = [result.tool for result in step.results] == [result.tool for result in stored.results]
        if not (has_same_length or has_same_tools):
            continue
        for sent, kept in zip(step.results, stored.results, strict=False):
            if not sent.failed:  # what compression keeps, it may have shortened; the log has the size as sent
                kept.chars = max(kept.chars, sent.chars)
        step.results = stored.results
        step.reply = stored.reply
        step.thinking = stored.thinking


def _history_sizes(turns: list[Turn]) -> list[float]:
    """The estimated history that each step carries."""
    sizes = []
    history = 0.0
    for turn in turns:
        history += estimate(turn.message) + estimate(turn.added)
        for step in turn.steps:
            if step.after_compression:
                history *= _LEFT_BY_COMPRESSION
            sizes.append(history)
            history += estimate(step.reply)
            history += sum(estimate(result.text or "") + _RESULT_WRAPPING_TOKENS for result in step.results)
    return sizes
