"""Each effect, on one chat of three requests.

request   fixed   resent   new     output   cost
0         12,000  0        0       100      0.120 + 0.005
1         12,000  0        2,100   100      0.012 + 0.021 + 0.005
2         12,000  2,100    1,100   500      0.0141 + 0.011 + 0.025
"""

from functools import cache

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from auditui.analysis.effects import (
    AddCost,
    CutEntries,
    CutHistory,
    CutSegments,
    CutThinking,
    CutWords,
    EndSegments,
    Reprice,
    SkipRequests,
)
from auditui.analysis.ledger import Ledger
from auditui.analysis.prices import Prices
from auditui.analysis.replay import Replay
from auditui.analysis.tokens import TokenCounter
from auditui.model.period import Period
from tests.checks.build import PRICES, WEEK, Chat, about, at, install, schema, store

TOKENS = 42_000
COST = 0.2131
ALL = np.arange(3)
LAST = np.array([2])


@cache
def ledger(period=None):
    chat = Chat(pieces=(schema("browser", 2000),)).ask().call("make", 2000).call("ls", 1000).reply(think=400)
    period = Period(*period) if period else WEEK
    return Ledger([install([chat])], period, Prices(PRICES, store()), TokenCounter(store()))


def base():
    return Replay(ledger(), np.full(3, 7.0))


def browser():
    (entries,) = (own for slot, own in ledger().slots_at(ledger().entries(ledger().ranked)).items() if slot.part)
    return entries


def result_of_make():
    return np.flatnonzero(ledger().segment_tokens == 2000)


EFFECTS = {
    "schema": (lambda: CutEntries(browser()), 6000, 0.024),
    "most of a schema": (lambda: CutEntries(browser(), 0.25), 4500, 0.018),
    "result": (lambda: CutSegments(result_of_make()), 4000, 0.022),
    "most of a result": (lambda: CutSegments(result_of_make(), 0.25), 3000, 0.0165),
    "result ends early": (lambda: EndSegments(result_of_make(), LAST), 2000, 0.002),
    "history": (lambda: CutHistory(ALL, 0.2), 1680, 0.00168),
    "request": (lambda: SkipRequests(LAST), 15_700, 0.0501),
    "most requests": (lambda: SkipRequests(ALL, 0.25), 0.75 * TOKENS, 0.75 * COST),
    "thinking": (lambda: CutThinking(ALL, 0.25), 300, 0.015),
    "words": (lambda: CutWords(ALL, 0.2), 240, 0.012),
}


def saving(replay, *effects):
    period = replay.with_fix(effects).period
    return period.tokens, period.cost


def test_the_chat_costs_what_the_table_says():
    assert (ledger().total.tokens, ledger().total.cost) == about((TOKENS, COST))


@pytest.mark.parametrize(("effect", "tokens", "cost"), EFFECTS.values(), ids=EFFECTS)
def test_an_effect_saves_its_tokens_at_the_price_that_they_had_and_only_once(effect, tokens, cost):
    replay = base()
    first = replay.with_fix([effect()])
    assert (first.period.tokens, first.period.cost) == about((tokens, cost))
    assert (first.weekly.tokens, first.weekly.cost) == about((7 * tokens, 7 * cost))
    assert saving(first.after, effect()) == (0, 0)
    assert saving(replay, effect()) == about((tokens, cost))
    left = first.after.weekly_spend(ALL)
    assert (left.tokens, left.cost) == about((7 * (TOKENS - tokens), 7 * (COST - cost)))


def test_a_deeper_cut_claims_only_what_the_first_left():
    halved = base().with_fix([CutEntries(browser(), 0.5), CutSegments(result_of_make(), 0.5)]).after
    assert saving(halved, CutEntries(browser())) == about((3000, 0.012))
    assert saving(halved, CutSegments(result_of_make())) == about((2000, 0.011))


def test_a_cut_saves_nothing_in_a_request_that_is_not_made():
    skipped = base().with_fix([SkipRequests(LAST)]).after
    assert saving(skipped, CutEntries(browser())) == about((4000, 0.022))


def test_history_that_lost_a_result_has_less_to_drop():
    without_result = base().with_fix([CutSegments(result_of_make())]).after
    assert saving(without_result, CutHistory(ALL, 0)) == about((100, 0.0001))


def test_prices_multiply_and_change_no_tokens():
    halved = base().with_fix([Reprice(ALL, 0.5)])
    assert (halved.period.tokens, halved.period.cost) == about((0, COST / 2))
    assert saving(halved.after, Reprice(ALL, 0.5)) == about((0, COST / 4))
    assert saving(halved.after, CutEntries(browser())) == about((6000, 0.012))
    assert saving(base(), Reprice(LAST, 3)) == about((0, -0.1002))


def test_what_a_fix_adds_is_taken_off_its_saving():
    twice = AddCost(np.array([2, 2]), np.array([300.0, 700.0]), np.array([0.01, 0.02]))
    assert saving(base(), CutEntries(browser()), twice) == about((5000, -0.006))
    assert saving(base(), twice, twice) == about((-2000, -0.06))
    assert saving(base(), twice, SkipRequests(LAST)) == about((15_700, 0.0501))


def test_a_request_before_the_period_saves_nothing():
    late = ledger((at() + 12, WEEK.end))
    fix = Replay(late, late.billed).with_fix([SkipRequests(ALL)])
    assert fix.rows.tolist() == [2]
    assert (fix.period.tokens, fix.period.cost) == about((15_700, 0.0501))


@settings(derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck))
@given(names=st.lists(st.sampled_from(sorted(EFFECTS)), min_size=1, max_size=8))
def test_fixes_one_after_another_save_what_they_save_together(names):
    effects = [EFFECTS[name][0]() for name in names]
    replay = base()
    costs = []
    for effect in effects:
        step = replay.with_fix([effect])
        costs.append(step.period.cost)
        replay = step.after
    assert min(costs) >= 0
    assert sum(costs) <= COST
    assert sum(costs) == about(saving(base(), *reversed(effects))[1])


def test_cutting_one_entry_leaves_the_others_to_be_claimed():
    without_browser = base().with_fix([CutEntries(browser())]).after
    assert saving(without_browser, CutEntries(ledger().entries(ledger().ranked))) == about((30_000, 0.12))


def test_a_remembered_saving_does_not_outlive_a_fix():
    replay = base()
    effects = [CutEntries(browser())]
    period, weekly = replay.saving_of(effects)
    assert (period.tokens, weekly.tokens) == (6000, 42_000)
    period, _ = replay.with_fix([SkipRequests(LAST)]).after.saving_of(effects)
    assert period.tokens == 4000
