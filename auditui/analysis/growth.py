"""Follows each session's billed input from request to request, and books every change to what caused it.

For each request, `fixed + scale x (the segments alive in it)` equals its billed prompt. Segments are kept in the
tokens of the session's first model; `scale` converts them after a switch to another tokenizer.
"""

from array import array
from collections import Counter, deque

from auditui.analysis.layouts import Layouts, Measure
from auditui.analysis.scenarios import Grouping
from auditui.analysis.tokens import RATIOS, family
from auditui.model.setup import Install
from auditui.model.usage import Cut, Item, Part, Request, Session, Talk

_CONVERSATION, _RESULTS, _UNEXPLAINED = Part.CONVERSATION, Part.TOOL_RESULTS, Part.UNEXPLAINED
_DENSEST = 2.5
"""Text is at most this many times larger than its estimate, give or take `_UNLOGGED` tokens."""
_DENSEST_TALK = 1.5
_UNLOGGED = 400.0
_UNLOGGED_TALK = _UNLOGGED / 4
_LARGE = 1500
_NO_ITEMS: list[Item] = []


class Trace:
    """Segments and per-request facts of all sessions, laid end to end."""

    def __init__(self, grouping: Grouping, layouts: Layouts) -> None:
        self.start: list[int] = []
        self.end: list[int] = []
        self.tokens = array("d")
        self.part = bytearray()
        self.talk = bytearray()
        self.item: list[Item | None] = []
        self.remnants: list[int] = []
        """Segments that are what is left of an earlier one, or a copy of another session's."""
        self.fixed: list[float] = []
        self.scale: list[float] = []
        self.layout: list[int] = []
        self.layouts = layouts
        self.resends_reasoning: Counter[str] = Counter()
        self.usual: dict[int, float] = {}
        """A frame's size, from sessions that opened with next to no history."""
        self.traced: dict[tuple[str, str], _Walk] = {}
        """The sessions that others continue."""
        for _, session in grouping.sessions:
            for request in session.requests:
                if request.thought:
                    visible = (request.words + request.arguments) * RATIOS[family(request.model)][2]
                    request.thought = max(1, request.output - visible - (80 if request.arguments else 0))
        openings = [self._opening(install, session) for install, session in grouping.sessions]
        continued = {session.continues for _, session in grouping.sessions}
        for (install, session), measure, scenarios in zip(
            grouping.sessions, openings, grouping.run_scenarios, strict=True
        ):
            walk = _Walk(self, install, session, measure, scenarios)
            walk.follow()
            if session.id in continued:
                self.traced[install.id, session.id] = walk
        self.traced.clear()  # each walk refers back to this, and nothing collects cycles during an audit

    def measure(self, install: Install, session: Session, request: Request) -> Measure:
        frame = session.frames[request.frame] if request.frame < len(session.frames) else ()
        return self.layouts.measure(install, session.project, frame, family(request.model))

    def _opening(self, install: Install, session: Session) -> Measure:
        """Also notes its usual size, which an earlier session may need."""
        first = session.requests[0]
        measure = self.measure(install, session, first)
        if id(measure) not in self.usual and not session.continues:
            expected = _estimated(first, [item for item in session.items if not item.at]) * _ratio(first)
            if expected < _LARGE:
                self.usual[id(measure)] = first.prompt - expected
        return measure


def _estimated(request: Request, items: list[Item]) -> float:
    """What was appended before a request, in o200k tokens."""
    tokens = request.said + request.reminders + request.retold
    for item in items:
        tokens += item.size or 1
    return tokens


def _ratio(request: Request) -> float:
    return RATIOS[family(request.model)][3]


class _Walk:
    def __init__(
        self, trace: Trace, install: Install, session: Session, measure: Measure, scenarios: list[int]
    ) -> None:
        self.trace, self.install, self.session, self.scenarios = trace, install, session, scenarios
        self.measure, self.ratio = measure, _ratio(session.requests[0])
        self.fixed = self.history = self.raised = self.lowered = 0.0
        self.scale = 1.0
        self.sizes: dict[int, float] = {}
        self.first = self.last = self.first_segment = self.last_segment = self.live_from = 0
        # What an unexplained shrink takes from, in this order.
        self.thoughts: deque[int] = deque()
        self.overgrown: deque[int] = deque()
        self.results: deque[int] = deque()
        self.talk: deque[int] = deque()

    def follow(self) -> None:
        trace, requests = self.trace, self.session.requests
        arrivals: dict[int, list[Item]] = {}
        for item in self.session.items:
            arrivals.setdefault(item.at, []).append(item)
        self.first, self.first_segment = len(trace.fixed), len(trace.start)
        self.last, self.live_from = self.first + len(requests), self.first_segment
        previous, fitted, fitted_fixed, layout = requests[0], None, 0.0, 0
        for number, request in enumerate(requests):
            at, items = self.first + number, arrivals.get(number, _NO_ITEMS)
            prompt, expected = (
                float(request.fresh + request.read + request.write),
                _estimated(request, items) * self.ratio,
            )
            thought = float(previous.reasoning or previous.thought)
            answered = previous if number and request.cut is not Cut.RESET else None
            if answered:
                expected += (answered.words + answered.arguments) * self.ratio
            if not number:
                thought = 0
                self._open(at, prompt, expected)
            elif request.cut or request.frame != previous.frame or request.model != previous.model:
                thought = 0 if request.cut else thought
                self._refit(at, request, prompt, expected)
            growth = (prompt - self.fixed) / self.scale - self.history
            if growth < -1e-6:
                growth = self._shrink(at, -growth, expected, request.run != previous.run)
            elif self.lowered and growth > expected:
                growth -= self._restore(growth - expected)
            if thought:
                growth -= self._add_thought(at, request.model, thought, growth, expected)
            if growth > _DENSEST * expected + _UNLOGGED:
                growth = self._explain_jump(
                    at, request, growth, expected, items, number < 3 or request.run != previous.run
                )
            self._share(at, request, answered, items, growth, expected)
            if request.run != previous.run or self.fixed != fitted_fixed or self.measure is not fitted:
                fitted, fitted_fixed = self.measure, self.fixed
                layout = trace.layouts.layout(self.scenarios[request.run], fitted, fitted_fixed)
            trace.fixed.append(self.fixed)
            trace.scale.append(self.scale)
            trace.layout.append(layout)
            previous = request
        self.last_segment = len(trace.start)

    def _add(
        self, at: int, tokens: float, part: int, item: Item | None, queue: deque[int], talk: int = Talk.SUMMARIES
    ) -> None:
        trace = self.trace
        trace.talk.append(talk)
        queue.append(len(trace.start))
        trace.start.append(at)
        trace.end.append(self.last)
        trace.tokens.append(tokens)
        trace.part.append(part)
        trace.item.append(item)
        self.history += tokens

    def _add_remnant(self, at: int, segment: int, tokens: float) -> None:
        trace, part = self.trace, self.trace.part[segment]
        trace.remnants.append(len(trace.start))
        self._add(
            at, tokens, part, trace.item[segment], self.results if part == _RESULTS else self.talk, trace.talk[segment]
        )

    def _share(
        self, at: int, request: Request, answered: Request | None, items: list[Item], growth: float, expected: float
    ) -> None:
        """What was appended since the last request shares the growth, in proportion to size."""
        if growth <= 0.0:
            return
        sizes = {Talk.PROMPTS: request.said, Talk.INJECTED: request.reminders, Talk.SUMMARIES: request.retold}
        if answered:
            sizes |= {Talk.REPLIES: answered.words, Talk.TOOL_INPUTS: answered.arguments}
        whole = sum(sizes.values())
        said = whole * self.ratio
        # Prose is estimated well, so a large surplus is the results': logs and numbers are far denser.
        talk = growth * said / expected if items else growth
        if items and talk > (most := said * _DENSEST_TALK + _UNLOGGED_TALK):
            talk = most
        for kind, size in sizes.items() if whole else [(Talk.PROMPTS, 1)]:
            if talk and size:
                self._add(at, talk * size / (whole or 1), _CONVERSATION, None, self.talk, kind)
        stretch = (growth - talk) / (expected - said) if expected > said else 0.0
        for item in items:
            queue = self.talk if item.part is not _RESULTS else self.results
            self._add(at, (item.size or 1) * self.ratio * stretch, item.part, item, queue, Talk.INJECTED)
            if stretch > _DENSEST and item.size > _UNLOGGED:
                self.overgrown.append(queue[-1])

    def _restore(self, surplus: float) -> float:
        """A request without tools, such as a compaction, lowers the fixed part only for itself."""
        restored = min(self.lowered, surplus)
        self.fixed, self.lowered = self.fixed + restored * self.scale, self.lowered - restored
        return restored

    def _add_thought(self, at: int, model: str, thought: float, growth: float, expected: float) -> float:
        """Some providers bill earlier reasoning as input. A step with little else in it shows whether this one does."""
        votes = self.trace.resends_reasoning
        if expected < thought:
            resent = min(thought, growth - expected)
            votes[model] += 1 if resent > thought / 2 else -1
        else:
            resends = votes[model] + ("claude" in model) > 0
            resent = min(thought, growth * thought / (thought + expected)) if resends else 0
        if resent < 1.0:
            return 0.0
        self._add(at, resent, _CONVERSATION, None, self.thoughts, Talk.THINKING)
        return resent

    def _explain_jump(
        self, at: int, request: Request, growth: float, expected: float, items: list[Item], at_a_seam: bool
    ) -> float:
        """Books growth that the appended text is far too small for, and returns what is left for that text."""
        excess = growth - expected
        if any(item.size > _UNLOGGED for item in items):
            return growth  # the agent sent more of a result than it stored
        if request.cut:
            self._add(at, excess, _CONVERSATION, None, self.talk)  # a summary, and whatever was kept beside it
        elif self.measure.is_open and at_a_seam and excess > _LARGE:
            self.fixed += excess * self.scale  # schemas that joined late
            self.raised += excess
        else:
            self._add(at, excess, _UNEXPLAINED, None, self.talk)
        return expected

    def _open(self, at: int, prompt: float, expected: float) -> None:
        measure = self.measure
        parent = self.trace.traced.get((self.install.id, self.session.continues))
        if parent and self._inherit(at, parent, prompt, expected):
            return
        self.fixed = prompt - expected
        if expected >= _LARGE or self.session.continues:
            # An estimate of much history is too rough to subtract, so the fixed part is taken from elsewhere.
            known = self.trace.usual.get(id(measure)) if measure.is_open else measure.logged_tokens
            if known and (self.session.continues or 0.3 < (prompt - known) / expected < _DENSEST):
                self.fixed = known
        self.fixed = min(prompt, max(self.fixed, 0.8 * measure.logged_tokens, 0.0))

    def _inherit(self, at: int, parent: "_Walk", prompt: float, expected: float) -> bool:
        """A fork or a review starts from its parent's split, resized to its own first prompt."""
        trace, started = self.trace, self.session.requests[0].time
        then = parent.first + max(0, sum(request.time <= started for request in parent.session.requests) - 1)
        live = [n for n in range(parent.first_segment, parent.last_segment) if trace.start[n] <= then < trace.end[n]]
        history, room = sum(trace.tokens[n] for n in live), prompt - trace.fixed[then] - expected
        if room <= 0 or not history:
            return False
        self.fixed = trace.fixed[then]
        for segment in live:
            self._add_remnant(at, segment, trace.tokens[segment] * min(1, room / history))
        if room > history:
            self._add(at, room - history, _CONVERSATION, None, self.talk)
        return True

    def _refit(self, at: int, request: Request, prompt: float, expected: float) -> None:
        """The model, the tools or the files changed, or the history was cut."""
        before, measure = self.measure, self.trace.measure(self.install, self.session, request)
        self.sizes[id(before)] = self.fixed
        self.measure, self.scale = measure, _ratio(request) / self.ratio
        if request.cut is Cut.RESET:
            self._keep_share(at, 0)
        if measure is not before:
            self.raised = self.lowered = 0
            if id(measure) in self.sizes:
                self.fixed = self.sizes[id(measure)]
            elif not measure.is_open and not before.is_open:
                self.fixed += measure.logged_tokens - before.logged_tokens
            else:
                self._settle_overgrown(at)
                self.fixed = max(
                    prompt - (self.history + expected) * self.scale, self.fixed / 2, 0.8 * measure.logged_tokens
                )
        if request.cut is Cut.THINNED and self.history:
            self._keep_share(at, min(1.0, max(0.0, (prompt - self.fixed) / self.scale - expected) / self.history))
        self.fixed = (
            prompt
            if request.cut is Cut.RESET and not expected and not measure.logged
            else min(max(0.0, self.fixed), prompt)
        )

    def _keep_share(self, at: int, share: float) -> None:
        trace = self.trace
        live = [n for n in range(self.live_from, len(trace.start)) if trace.end[n] > at]
        self.history, self.live_from = 0.0, len(trace.start)
        for queue in (self.thoughts, self.overgrown, self.results, self.talk):
            queue.clear()
        for segment in live:
            trace.end[segment] = at
            if trace.tokens[segment] * share >= 1:
                self._add_remnant(at, segment, trace.tokens[segment] * share)

    def _settle_overgrown(self, at: int) -> float:
        """A result that was sent whole for one turn is sent as stored from then on."""
        trace, freed = self.trace, 0.0
        while self.overgrown:
            segment = self.overgrown.popleft()
            item = trace.item[segment]
            if item and trace.end[segment] > at:
                freed += self._trim(at, segment, trace.tokens[segment] - 1.5 * item.size * self.ratio)
        return freed

    def _trim(self, at: int, segment: int, wanted: float, queue: deque[int] | None = None) -> float:
        """Ends a segment, and carries on with what is left of it at the front of its queue."""
        trace, tokens = self.trace, self.trace.tokens[segment]
        trace.end[segment] = at
        self.history -= tokens
        if tokens > wanted:
            trace.remnants.append(len(trace.start))
            queue = self.results if queue is None else queue
            self._add(at, tokens - wanted, trace.part[segment], trace.item[segment], queue, trace.talk[segment])
            queue.rotate()
        return min(tokens, wanted)

    def _shrink(self, at: int, deficit: float, expected: float, new_run: bool) -> float:
        """Makes room for what was appended although the prompt fell, and returns that room."""
        wanted = deficit + expected
        lowered = min(self.raised, wanted, self.fixed / self.scale) if wanted > _LARGE else 0
        self.fixed, self.raised = self.fixed - lowered * self.scale, self.raised - lowered
        freed = lowered + (self._settle_overgrown(at) if new_run else 0)
        order = (self.thoughts, self.results, self.talk) if new_run else (self.results, self.thoughts, self.talk)
        for queue in order:
            while queue and freed < wanted - 1e-6:
                if self.trace.end[segment := queue.popleft()] > at:
                    freed += self._trim(at, segment, wanted - freed, queue)
        if freed < deficit:  # the history is gone, and the prompt is still smaller
            self.fixed = max(0.0, self.fixed - (deficit - freed) * self.scale)
            self.lowered += deficit - freed
        return max(0.0, freed - deficit)
