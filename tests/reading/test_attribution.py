"""Where the tokens of each prompt are booked when it grows, leaps, shrinks, or starts from another session's."""

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from auditui.analysis.ledger import Ledger
from auditui.analysis.prices import Prices
from auditui.analysis.tokens import TokenCounter
from auditui.model.period import Period
from auditui.model.requests import Cut, Request, Requests
from auditui.model.sessions import Sessions
from auditui.model.setup import Install
from auditui.model.usage import Item, Kind, Part, Piece, Run, Session, Talk
from auditui.scan.cache import Cache
from auditui.settings import cache_folder
from tests.support.audits import MONDAY, SUNDAY, at

LOGGED = (Piece(Part.SYSTEM, "system prompt", tokens=10_000),)
GUESSED = (Piece(Part.SYSTEM, "system prompt", tokens=10_000, is_guessed=True),)
WEEK = Period.of_days(MONDAY, SUNDAY)


def step(prompt, output=0, model="house-model", **fields):
    return Request(0, 0, prompt, 0, 0, output, model=model, **fields)


def result(before, size):
    return Item(before, Part.TOOL_RESULTS, size, "tool")


def session(*requests, items=(), fixed_prompts=(LOGGED,), name="one", day=0, **fields):
    for position, request in enumerate(requests):
        request.key = day * 1000 + position
        request.time = at(day) + position
    runs = tuple(Run(Kind.INTERACTIVE, at(day)) for _ in range(max(request.run for request in requests) + 1))
    return Session(
        name, at(day), requests=Requests.of(requests), runs=runs, items=items, fixed_prompts=fixed_prompts, **fields
    )


def ledger_of(*sessions):
    cache = Cache(cache_folder())
    install = Install("any", "~", sessions=Sessions(sessions))
    return Ledger([install], WEEK, Prices({}, cache), TokenCounter(cache))


def booked(ledger, kind):
    """For each request."""
    tokens, _ = ledger.talk(kind) if isinstance(kind, Talk) else ledger.part(kind)
    return tokens.round().tolist()


def test_growth_is_shared_by_what_was_appended():
    first = step(10_100, said=100, words=30, arguments=70)
    ledger = ledger_of(session(first, step(11_200), items=(result(1, 1000),)))
    assert booked(ledger, Part.SYSTEM) == [10_000, 10_000]
    assert booked(ledger, Part.TOOL_RESULTS) == [0, 1000]
    kinds = (Talk.PROMPTS, Talk.REPLIES, Talk.TOOL_INPUTS)
    assert [booked(ledger, kind) for kind in kinds] == [[100, 100], [0, 30], [0, 70]]


@pytest.mark.parametrize("thought", [{"reasoning": 2000}, {"thinks": True}], ids=["reported", "omitted"])
def test_thinking_is_booked_only_where_the_bill_shows_it_sent_again(thought):
    for prompt, resent in ((12_050, 2000), (10_050, 0)):
        ledger = ledger_of(session(step(10_000, output=2000, **thought), step(prompt, said=50)))
        assert booked(ledger, Talk.THINKING) == [0, resent]


def test_a_fall_takes_the_oldest_results_and_leaves_a_leftover():
    items = (result(1, 3000), result(2, 2000))
    ledger = ledger_of(session(step(10_000), step(13_000), step(15_000), step(14_100, said=100), items=items))
    assert booked(ledger, Part.TOOL_RESULTS) == [0, 3000, 5000, 4000]
    assert booked(ledger, Talk.PROMPTS) == [0, 0, 0, 100]
    (leftover,) = np.flatnonzero(ledger.segment_is_leftover)
    assert (ledger.item_of(leftover), ledger.segment_tokens[leftover]) == (items[0], 2000)


def test_between_turns_thinking_goes_before_results():
    requests = (step(10_000, 2000, reasoning=2000), step(12_500), step(10_600, said=100, run=1))
    ledger = ledger_of(session(*requests, items=(result(1, 500),)))
    assert booked(ledger, Talk.THINKING) == [0, 2000, 0]
    assert booked(ledger, Part.TOOL_RESULTS) == [0, 500, 500]


def test_a_result_that_was_sent_whole_shrinks_before_an_older_one():
    items = (result(1, 3000), result(2, 1000))
    ledger = ledger_of(session(step(10_000), step(13_000), step(33_000), step(14_500, run=1), items=items))
    is_alive = ledger.segment_end == 4
    assert sorted(ledger.segment_tokens[is_alive].round()) == [1500, 3000]


def test_a_reset_ends_everything_and_what_is_left_is_the_summary():
    ledger = ledger_of(session(step(10_000), step(50_000), step(14_000, cut=Cut.RESET), items=(result(1, 40_000),)))
    assert booked(ledger, Part.TOOL_RESULTS) == [0, 40_000, 0]
    assert booked(ledger, Talk.SUMMARIES) == [0, 0, 4000]


def test_a_compression_thins_everything_alike():
    requests = (step(11_000, said=1000), step(20_000), step(15_000, cut=Cut.THINNED))
    ledger = ledger_of(session(*requests, items=(result(1, 9000),)))
    assert (booked(ledger, Part.TOOL_RESULTS)[-1], booked(ledger, Talk.PROMPTS)[-1]) == (4500, 500)


def test_a_request_with_no_tools_lowers_the_fixed_part_only_for_itself():
    ledger = ledger_of(session(step(10_000), step(7000), step(10_100, said=100)))
    assert ledger.fixed.tolist() == [10_000, 7000, 10_000]


def test_a_leap_that_nothing_explains_is_shown_as_such():
    ledger = ledger_of(session(step(10_000), step(15_100, said=100)))
    assert booked(ledger, Part.UNEXPLAINED) == [0, 5000]


def test_where_tools_are_not_logged_an_early_leap_is_late_schemas_which_can_leave():
    ledger = ledger_of(session(step(10_000), step(15_100, said=100), step(10_200, said=100), fixed_prompts=(GUESSED,)))
    assert booked(ledger, Part.TOOL_SCHEMAS) == [0, 5000, 0]
    assert booked(ledger, Talk.PROMPTS) == [0, 100, 200]


@pytest.mark.parametrize(("prompt", "results", "summary"), [(18_100, 8000, 0), (14_100, 4000, 0), (19_100, 8000, 1000)])
def test_a_fork_starts_from_its_parents_split(prompt, results, summary):
    parent = session(step(10_000), step(18_000), items=(result(1, 8000),))
    ledger = ledger_of(parent, session(step(prompt, said=100), name="fork", day=1, continues="one"))
    kinds = (Part.SYSTEM, Part.TOOL_RESULTS, Talk.PROMPTS, Talk.SUMMARIES)
    assert [booked(ledger, kind)[-1] for kind in kinds] == [10_000, results, 100, summary]


STEPS = st.builds(
    step,
    st.integers(1, 60_000),
    st.integers(0, 3000),
    st.sampled_from(["house-model", "house-claude-9"]),
    said=st.integers(0, 3000),
    thinks=st.booleans(),
    cut=st.sampled_from(Cut),
    fixed_prompt=st.integers(0, 1),
    run=st.integers(0, 1),
)


@settings(
    deadline=None, derandomize=True, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow]
)
@given(st.lists(STEPS, min_size=1, max_size=8), st.lists(STEPS, min_size=1, max_size=3), st.integers(1, 5000))
def test_whatever_happens_the_parts_add_up_to_each_bill(requests, forked, size):
    parent = session(*requests, items=(result(1, size), result(2, size)), fixed_prompts=(LOGGED, GUESSED))
    ledger = ledger_of(parent, session(*forked, fixed_prompts=(LOGGED, GUESSED), name="fork", day=1, continues="one"))
    tokens = np.array([ledger.part(part).tokens for part in Part])
    value = np.array([ledger.part(part).value for part in Part])
    assert tokens.min() >= 0
    assert tokens.sum(axis=0) == pytest.approx(ledger.tokens, abs=0.1)
    assert value.sum() == pytest.approx(ledger.value.sum(), rel=1e-4)
    assert sum(ledger.talk(kind).tokens for kind in Talk) == pytest.approx(tokens[Part.CONVERSATION], abs=0.1)
