"""Builds a session from Hermes's turns."""

import re

from auditui.agents.calls import server_in
from auditui.agents.guests import Handover
from auditui.agents.hermes.messages import LOOP_WARNING
from auditui.agents.hermes.turns import Result, Step, Totals, Turn
from auditui.agents.recorder import Recorder, parse_arguments
from auditui.agents.totals import apportion
from auditui.model.requests import Cut, Request
from auditui.model.usage import Action, Kind, Part, Starter
from auditui.text.size import CHARS_PER_TOKEN, checksum_of, estimate

_NOT_THE_USER = ("[ASYNC DELEGATION", "You've reached the maximum number of tool-calling")
_GOAL = "[Continuing toward your"
_SKILL = re.compile(
    r'\[IMPORTANT: The user has invoked the "(.+?)" skill.*?(?=\[IMPORTANT: |The user has provided the following|\Z)',
    re.DOTALL,
)
_PREAMBLE = re.compile(r"\A.*?\[IMPORTANT: You are running as a scheduled cron job.*?nothing more\.\]\s*", re.DOTALL)
_SILENCE = ("[SILENT]", "SILENT", "NO_REPLY", "NO REPLY")
_SHORTEST_CALL_TOKENS = 15
_OUTPUT_WEIGHT = 5
"""Output costs about this many times as much as input."""


class Chat(Recorder):
    ACTIONS = {
        "terminal": Action.SHELL,
        "read_file": Action.READ,
        **dict.fromkeys(("write_file", "patch"), Action.EDIT),
    }
    SKILL_TOOL = "skill_view"

    kind: Kind = Kind.INTERACTIVE
    origin: str = ""
    name: str = ""
    effort: str = ""
    has_sent: bool = False
    """The run has sent a message through a tool."""
    unlogged_runs: dict[int, float] = {}
    """When each run ended of which the log has no request."""

    def is_silent(self, reply: str) -> bool:
        lines = reply.upper().splitlines()
        has_mark = lines[0].strip() in _SILENCE or lines[-1].strip() in _SILENCE or lines[0].startswith("[SILENT]")
        return has_mark and not self.has_sent

    def handovers(self, threads: tuple[str, ...]) -> tuple[Handover, ...]:
        """Codex may have run any turn that the log has no request of. `threads` are those that the log names."""
        return tuple(
            Handover("codex", run, end, threads, is_certain=bool(threads)) for run, end in self.unlogged_runs.items()
        )

    def record(self, turns: list[Turn], totals: Totals) -> None:
        for turn in turns:
            self._open(turn)
            self.mark(failed=turn.failed, interrupted=turn.interrupted)
            for step in turn.steps:
                self._step(step)
            if turn.end and all(step.is_share for step in turn.steps):
                self.unlogged_runs[self.run] = turn.end
        self._share_out(totals, [step for turn in turns for step in turn.steps])

    def _open(self, turn: Turn) -> None:
        for skill in _SKILL.finditer(turn.message):
            self.insert(Part.SKILLS, skill[1], skill[0], skill[1])
        message = _SKILL.sub("", turn.message)
        self.inject("added context", turn.added)
        if message.startswith(_GOAL):
            self.inject("goal", message, is_hook=True)
            self.begin(self.kind, turn.time, message, self.origin, self.name).starter = Starter.GOAL
            return
        self.hear(message)
        if "scheduled cron job" in message:
            message = _PREAMBLE.sub("", message)
        if self.current is None or not message.startswith(_NOT_THE_USER):
            self.begin(self.kind, turn.time, message, self.origin, self.name)
            self.has_sent = False

    def _step(self, step: Step) -> None:
        request = Request(
            key=checksum_of(self.id, self.started, len(self.requests), step.prompt, step.output),
            time=step.time,
            fresh=step.prompt - step.read,
            read=step.read,
            write=0,
            output=step.output,
            calls=step.calls,
            thinks=step.thinking,
            is_share=step.is_share,
            model=step.model,
            effort=self.effort,
        )
        self.cut = Cut.THINNED if step.after_compression else Cut.NONE
        self.bill(request)
        request.words = self.reply(step.reply)
        for result in step.results:
            request.arguments += self._tool_call(result)

    def _tool_call(self, result: Result) -> float:
        self.has_sent |= result.tool == "send_message" and not result.failed
        size = self.call("", result.tool, parse_arguments(result.arguments), server_in(result.tool))
        text = result.text or ""
        item = self.result("", text, failed=result.failed, core=text.partition(LOOP_WARNING)[0])
        item.size += max(0, result.chars - len(text)) / CHARS_PER_TOKEN
        item.chars = max(result.chars, len(text))
        if result.text is None:  # nothing is known of it but its size, so it equals no other
            item.call = item.result = checksum_of(self.id, len(self.items))
        return size

    def _share_out(self, totals: Totals, steps: list[Step]) -> None:
        """Cache writes, reasoning and cost are stored only for the whole session."""
        uncached = [request.fresh for request in self.requests]
        writes = apportion(min(totals.write, sum(uncached)), uncached)
        unspoken = [max(0, s.output - estimate(s.reply) - _SHORTEST_CALL_TOKENS * len(s.results)) for s in steps]
        reasonings = apportion(totals.reasoning, unspoken)
        weights = [step.prompt + _OUTPUT_WEIGHT * step.output for step in steps]
        cost_per_weight = totals.cost / max(1, sum(weights))
        for request, write, reasoning, weight in zip(self.requests, writes, reasonings, weights, strict=True):
            request.write = min(write, request.fresh)
            request.fresh -= request.write
            request.reasoning = min(reasoning, request.output)
            request.logged_cost = cost_per_weight * weight
