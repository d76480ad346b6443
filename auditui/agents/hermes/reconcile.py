"""Makes one session out of three partial accounts: the stored totals, the stored messages and the log's lines."""

import re
import sqlite3
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass

from auditui.agents.base import array, dig, string
from auditui.agents.hermes.turns import Result, Step, Turn
from auditui.agents.recorder import Recorder, apportion, parse_arguments
from auditui.model.usage import Cut, Kind, Part, Request, Starter
from auditui.text.size import CHARS_PER_TOKEN, estimate

_NOT_THE_USER = ("[ASYNC DELEGATION", "You've reached the maximum number of tool-calling")
_GOAL = "[Continuing toward your"
_SUMMARIES = ("[CONTEXT COMPACTION", "[PRIOR CONTEXT")
_SKILL = re.compile(
    r'\[IMPORTANT: The user has invoked the "(.+?)" skill.*?(?=\[IMPORTANT: |The user has provided the following|\Z)',
    re.DOTALL,
)
_PREAMBLE = re.compile(r"\A.*?\[IMPORTANT: You are running as a scheduled cron job.*?nothing more\.\]\s*", re.DOTALL)
_FAILED = re.compile(r'"exit_code": ?-?[1-9]|"error": ?"[^"]')
_LOOP_WARNING = "\n\n[Tool loop warning"
_MATCHED_CHARS = 24
_CLOCK_SLACK_SECONDS = 120


@dataclass
class Totals:
    calls: int
    fresh: int
    read: int
    write: int
    output: int
    reasoning: int


def stored_turns(messages: Iterable[sqlite3.Row]) -> list[Turn]:
    """Compression inserts the rows that it keeps a second time; call ids tell those from new ones."""
    turns: list[Turn] = []
    calls: dict[str, Result] = {}
    compressed = False
    for row in messages:
        text, time = str(row["api_content"] or row["content"] or ""), float(row["timestamp"] or 0)
        if text.startswith(_SUMMARIES):
            compressed = True
        elif row["role"] == "user":
            turns.append(Turn(time, text))
        elif row["role"] == "tool" and (result := calls.get(row["tool_call_id"])) and result.text is None:
            result.text, result.chars = text, len(text)
            result.failed = bool(_FAILED.search(text[:200]) or _FAILED.search(text.partition(_LOOP_WARNING)[0][-200:]))
        elif row["role"] == "assistant" and text != "Operation interrupted.":
            made = {string(call, "id"): call for call in array(parse_arguments(row["tool_calls"]))}
            if made.keys() & calls.keys():
                continue
            for key, call in made.items():
                calls[key] = Result(string(call, "function", "name"), arguments=str(dig(call, "function", "arguments")))
            step = Step(time, reply=text, thinking=bool(row["reasoning"]), results=[calls[key] for key in made])
            step.after_compression, compressed = compressed, False
            turns = turns or [Turn(time, "")]
            turns[-1].steps.append(step)
    return turns


def reconcile(
    logged: list[Turn], stored: list[Turn], totals: Totals, models: list[tuple[float, str]], last: float
) -> list[Turn]:
    """The logged turns with their texts, and stored turns standing in for requests that the log has lost."""
    unlogged = _add_texts(logged, stored)
    steps = [step for turn in logged for step in turn.steps]
    prompt = max(0, totals.fresh + totals.read + totals.write - sum(step.prompt for step in steps))
    output = max(0, totals.output - sum(step.output for step in steps))
    if not prompt and not output:
        return logged
    missing = max(1, totals.calls - len(steps))
    if not any(turn.steps for turn in unlogged):
        unlogged = [Turn(last, "", [Step(last)])]
    spare = [step for turn in unlogged for step in turn.steps]
    sizes = _history_sizes(unlogged)[-missing:]
    spare = spare[-missing:]  # a branch opens with copies of its parent's rows
    fixed = (prompt - sum(sizes)) / len(spare)
    prompts = apportion(prompt, [size + max(fixed, prompt / len(spare) / 10) for size in sizes])
    read = min(prompt, max(0, totals.read - sum(step.read for step in steps)))
    outputs = apportion(output, [estimate(step.reply) + 50 for step in spare])
    shares = zip(
        spare, prompts, apportion(read, [*prompts]), outputs, apportion(missing, [1] * len(spare)), strict=True
    )
    for step, *share in shares:
        step.prompt, step.read, step.output, step.calls = share
        step.spread = True
        step.model = max(
            (entry for entry in models if entry[0] <= step.time + _CLOCK_SLACK_SECONDS), default=models[0]
        )[1]
    for turn in unlogged:
        turn.steps = [step for step in turn.steps if step.spread]
    return sorted([*unlogged, *logged], key=lambda turn: turn.time)


def _add_texts(logged: list[Turn], stored: list[Turn]) -> list[Turn]:
    """Pairs turns by time and opening words. Returns the stored turns, or their first steps, that the log lacks."""
    stored = sorted(stored, key=lambda turn: turn.time)
    times, paired = [turn.time for turn in stored], set()
    for turn in logged:
        start = turn.message.partition("\\")[0].removesuffix("...")[:_MATCHED_CHARS]
        first = bisect_left(times, turn.time - _CLOCK_SLACK_SECONDS)
        nearby = (n for n in range(first, min(first + 50, len(stored))) if n not in paired)
        match = next((n for n in nearby if start and stored[n].message.replace("\n", " ").startswith(start)), None)
        if match is None:
            continue
        paired.add(match)
        turn.message = stored[match].message
        for step, twin in zip(turn.steps, stored[match].steps, strict=False):
            if len(turn.steps) == len(stored[match].steps) or [r.tool for r in step.results] == [
                r.tool for r in twin.results
            ]:
                # What compression keeps, it may have shortened; the log has the size as sent.
                for sent, kept in zip(step.results, twin.results, strict=False):
                    kept.chars = max(kept.chars, sent.chars * (not sent.failed))
                step.results, step.reply, step.thinking = twin.results, twin.reply, twin.thinking
    opening = logged[0].steps[0].time if logged and not logged[0].message and logged[0].steps else float("inf")
    rest = [turn for n, turn in enumerate(stored) if n not in paired]
    for turn in rest:
        turn.steps = [step for step in turn.steps if step.time < opening or turn.time > opening]
    return rest


def _history_sizes(turns: list[Turn]) -> list[float]:
    sizes, history = [], 0.0
    for turn in turns:
        history += estimate(turn.message)
        for step in turn.steps:
            history *= 0.3 if step.after_compression else 1
            sizes.append(history)
            history += estimate(step.reply) + sum(estimate(result.text or "") + 20 for result in step.results)
    return sizes


def record(
    recorder: Recorder, turns: list[Turn], totals: Totals, template: Request, kind: Kind, origin: str, name: str
) -> None:
    """Cache writes and reasoning are stored only per session, so they are shared out among its requests."""
    steps = [step for turn in turns for step in turn.steps]
    uncached = [step.prompt - step.read for step in steps]
    writes = iter(apportion(min(totals.write, sum(uncached)), [*uncached]))
    unspoken = [max(0.0, step.output - estimate(step.reply) - 15 * len(step.results)) for step in steps]
    reasonings = iter(apportion(totals.reasoning, unspoken))
    for turn in turns:
        prompt = _open(recorder, turn.message)
        if prompt.startswith(_GOAL):
            recorder.begin(kind, turn.time, prompt, origin, name)
            recorder.session.runs[-1].starter = Starter.GOAL
        elif recorder.current is None or not prompt.startswith(_NOT_THE_USER):
            recorder.begin(kind, turn.time, prompt, origin, name)
        recorder.mark(failed=turn.failed, interrupted=turn.interrupted)
        for step in turn.steps:
            write = min(next(writes), step.prompt - step.read)
            key = f"{template.key}:{len(recorder.session.requests)}:{step.prompt}:{step.output}"
            request = Request(
                key, step.time, step.model, step.prompt - step.read - write, step.read, write, step.output
            )
            request.reasoning, request.effort = min(next(reasonings), step.output), template.effort
            request.calls, request.spread = step.calls, step.spread
            recorder.cut = Cut.THINNED if step.after_compression else Cut.NONE
            recorder.bill(request)
            request.words = recorder.reply(step.reply)
            _results(recorder, step.results)
            request.thought = 1 if step.thinking else 0


def _open(recorder: Recorder, message: str) -> str:
    """Books a turn's message, with any skill that is pasted into it, and returns the words of its author."""
    for skill in _SKILL.finditer(message):
        recorder.insert(Part.SKILLS, skill[1], skill[0])
    message = _SKILL.sub("", message)
    if message.startswith(_GOAL):
        recorder.inject("goal", message)
    else:
        recorder.hear(message)
    return _PREAMBLE.sub("", message) if "scheduled cron job" in message else message


def _results(recorder: Recorder, results: list[Result]) -> None:
    for result in results:
        server = result.tool.split("__")[1] if result.tool.startswith("mcp__") else ""
        recorder.session.requests[-1].arguments += recorder.call(
            "", result.tool, parse_arguments(result.arguments), server
        )
        text = result.text or ""
        item = recorder.result("", text, failed=result.failed, core=text.partition(_LOOP_WARNING)[0])
        item.size += max(0, result.chars - len(text)) / CHARS_PER_TOKEN
        item.chars = max(result.chars, len(text))
        if result.text is None:  # nothing is known of it but its size, so it equals no other
            item.call = item.result = len(recorder.session.items)
