"""Decides how long each segment stays in the history.

A segment lasts until its session ends or is reset. When the history shrinks by less, the log does not say what went,
so the likeliest goes first. What is left of a segment goes on as a leftover, which is a segment of its own.
"""

from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict, deque
from functools import cached_property

import numpy as np

from auditui.analysis.arrays import Ints, Mask, between, narrowed
from auditui.analysis.arrivals import MOST_DENSE, USUAL_DENSITY, Arrivals
from auditui.analysis.fixed_part import Changes
from auditui.analysis.growth import NONE, Segments
from auditui.analysis.usage import Usage
from auditui.model.requests import Cut
from auditui.model.usage import Part, Talk

_DUST = 0.001
"""Fewer tokens than this make no leftover."""


class Lifetimes:
    def __init__(self, usage: Usage, arrivals: Arrivals, segments: Segments, changes: Changes) -> None:
        self._usage = usage
        self._arrivals = arrivals
        self._segments = segments
        is_fresh_start = arrivals.is_first | (usage.cut == Cut.RESET)
        self._fresh_starts = narrowed(np.append(np.flatnonzero(is_fresh_start), usage.size))
        # Leftovers are appended to these.
        self._start = array("i", narrowed(segments.start).tobytes())
        self._end = array("i", self._next_fresh_start(segments.start).tobytes())
        self._tokens = array("d", segments.tokens.tobytes())
        self._origins: list[int] = []
        """For each leftover, the whole segment that it comes from."""
        self._leftovers_of: dict[int, list[int]] = defaultdict(list)
        """By session."""
        self._session = NONE
        self._queued = 0
        """The segments before this one have been put in a queue, or belong to an earlier session."""
        self._oversize: deque[int] = deque()
        self._thoughts: deque[int] = deque()
        self._results: deque[int] = deque()
        self._others: deque[int] = deque()
        for row in sorted({*changes.dropped, *changes.thinned, *changes.inherited}):
            self._queue_up_to(row)
            if row in changes.inherited:
                self._inherit(row, *changes.inherited[row])
            if row in changes.dropped:
                self._drop(row, changes.dropped[row])
            if row in changes.thinned:
                self._thin(row, changes.thinned[row])

    def result(self) -> tuple[Segments, Ints, Mask]:
        """All segments in the order of their rows, the row before which each ends, and which are leftovers."""
        whole = self._segments
        start = np.frombuffer(self._start, np.int32)
        end = np.frombuffer(self._end, np.int32)
        order = np.argsort(start, kind="stable")
        order = order[(start < end)[order]]  # a leftover can be cut again before any request carries it
        origins = np.append(np.arange(len(whole.start), dtype=np.int32), np.array(self._origins, np.int32))[order]
        tokens = np.frombuffer(self._tokens, np.float64)[order]
        segments = Segments(start[order], tokens, whole.part[origins], whole.talk[origins], whole.item[origins])
        return segments, end[order], order >= len(whole.start)

    def _next_fresh_start(self, rows: Ints) -> Ints:
        following: Ints = self._fresh_starts[np.searchsorted(self._fresh_starts, rows, side="right")]
        return following

    def _first_segment(self, row: int) -> int:
        return bisect_left(self._segments.start.data, row)

    def _origin(self, segment: int) -> int:
        whole_count = len(self._segments.start)
        return segment if segment < whole_count else self._origins[segment - whole_count]

    def _queue_up_to(self, row: int) -> None:
        """Queues the segments that the session's requests before this one brought, oldest first."""
        session = self._usage.session.item(row)
        if session != self._session:
            self._session = session
            self._queued = self._first_segment(self._usage.session_first.item(session))
            for queue, _ in self._queues:
                queue.clear()
        stop = self._first_segment(row)
        for queue, members in self._queues:
            queue.extend(members[between(members, self._queued, stop)].tolist())
        self._queued = stop

    @cached_property
    def _queues(self) -> list[tuple[deque[int], Ints]]:
        """Each with all whole segments of its kind."""
        segments = self._segments
        is_thought = segments.talk == Talk.THINKING
        is_result = segments.part == Part.TOOL_RESULTS
        results = np.flatnonzero(is_result)
        items = segments.item[results]
        is_oversize = segments.tokens[results] > MOST_DENSE * self._arrivals.item_size[items]
        return [
            (self._thoughts, np.flatnonzero(is_thought)),
            (self._results, results),
            (self._others, np.flatnonzero(~is_thought & ~is_result)),
            (self._oversize, results[is_oversize & self._arrivals.item_is_large[items]]),
        ]

    def _drop(self, row: int, tokens: float) -> None:
        """Between turns, a result shrinks to its stored size and thinking goes. Within one, old results go."""
        order = (self._results, self._thoughts, self._others)
        if self._arrivals.is_new_run[row]:
            order = (self._thoughts, self._results, self._others)
            while self._oversize and tokens > _DUST:
                segment = self._oversize.popleft()
                stored = USUAL_DENSITY * self._arrivals.item_size[self._segments.item[segment]]
                tokens -= self._take(row, segment, min(tokens, self._tokens[segment] - stored), self._results)
        for queue in order:
            while queue and tokens > _DUST:
                tokens -= self._take(row, queue.popleft(), tokens, queue)

    def _take(self, row: int, segment: int, wanted: float, queue: deque[int]) -> float:
        """Ends a segment and returns the tokens that this frees. What is left of it stays first in its queue."""
        if self._end[segment] <= row:
            return 0
        taken = min(wanted, self._tokens[segment])
        self._end[segment] = row
        if self._tokens[segment] - taken > _DUST:
            queue.appendleft(self._leftover(row, segment, self._tokens[segment] - taken))
        return taken

    def _thin(self, row: int, share: float) -> None:
        self._oversize.clear()
        for queue in (self._thoughts, self._results, self._others):
            alive = [segment for segment in queue if self._end[segment] > row]
            queue.clear()
            for segment in alive:
                self._end[segment] = row
                if self._tokens[segment] * share > _DUST:
                    queue.append(self._leftover(row, segment, self._tokens[segment] * share))

    def _inherit(self, row: int, then: int, share: float) -> None:
        parent = self._usage.session.item(then)
        whole = range(self._first_segment(self._usage.session_first.item(parent)), self._first_segment(then + 1))
        for segment in (*whole, *self._leftovers_of[parent]):
            if self._start[segment] <= then < self._end[segment]:
                is_result = self._segments.part[self._origin(segment)] == Part.TOOL_RESULTS
                queue = self._results if is_result else self._others
                queue.append(self._leftover(row, segment, self._tokens[segment] * share))

    def _leftover(self, row: int, segment: int, tokens: float) -> int:
        leftover = len(self._start)
        self._start.append(row)
        self._end.append(self._fresh_starts.item(bisect_right(self._fresh_starts.data, row)))
        self._tokens.append(tokens)
        self._origins.append(self._origin(segment))
        self._leftovers_of[self._session].append(leftover)
        return leftover
