"""The windows of a subscription, and what filled them."""

import pytest

from auditui.model.usage import LimitReading
from tests.checks.build import Chat, about, at, found, report, task

RESET = at(0, 14)


def reading(hour, percent, resets_at=RESET, minutes=300):
    return LimitReading(at(0, hour), minutes, resets_at, percent, percent >= 100)


def request(hour, dollars, **chat):
    return Chat(at(0, hour) - 5, fixed=round(dollars * 100_000) - 500, **chat).ask().reply()


def shares(listed):
    return [(share.name, share.share) for share in listed]


def test_a_window_holds_what_ran_from_its_start_to_its_peak():
    main = request(10, 0.6, effort="high")
    inside = [main, request(10.5, 0.3, model="gpt-5.5", parent=main.id), request(11, 0.1, project="~/blog")]
    readings = [reading(10, 60), reading(11, 100, RESET + 60), reading(12, 100)]
    document = report([request(8.9, 1), *inside, request(11.5, 1)], limits=readings)
    (limit,) = document.limits
    assert (limit.reached, limit.came_close, limit.first_use, limit.peak_at) == (True, False, at(0, 10), at(0, 11))
    assert (limit.spend.cost, limit.subagent_share) == about((1, 0.3))
    assert [share for _, share in shares(limit.sessions)] == [0.6, 0.3, 0.1]
    assert (shares(limit.scenarios)[0], shares(limit.scenarios)[2]) == (("shop", 0.6), ("blog", 0.1))
    assert shares(limit.models) == [("house-model", 0.7), ("gpt-5.5", 0.3)]
    assert shares(limit.efforts) == [("high", 0.6), ("-", 0.4)]
    assert (limit.filling[0], limit.filling[-1]) == (60, 100)
    assert len(found(document, "usage-limit")) == 1


def test_windows_are_told_apart_by_their_length_and_their_reset():
    readings = [reading(10, 95), reading(15, 20, at(0, 19)), reading(12, 89, at(5), 10_080), reading(-30, 100)]
    limits = report([task()], limits=readings).limits
    assert [(limit.window_minutes, limit.peak_percent, limit.came_close) for limit in limits] == [
        (300, 95, True),
        (10_080, 89, False),
        (300, 20, False),
    ]


def test_a_window_with_room_left_gets_silence():
    assert found(report([task()], limits=[reading(11, 89)]), "usage-limit") == []


@pytest.mark.parametrize(("resets_at", "cost"), [(RESET, 0.5), (at(2), 2.5), (None, 1.5)])
def test_a_lock_out_shows_what_ran_before_it_and_no_percentage(resets_at, cost):
    notices = [LimitReading(at(0, hour), None, resets_at, None, reached=True) for hour in (11, 11.5)]
    (limit,) = report([request(1, 1), request(7, 1), request(10, 0.5)], limits=notices).limits
    assert (limit.peak_at, limit.peak_percent, limit.unlogged_share) == (at(0, 11), None, None)
    assert (limit.spend.cost, limit.filling[-1]) == (about(cost), 100)


def test_a_window_that_filled_elsewhere_says_so():
    document = report([task(3)], limits=[reading(11, 100)])
    assert (document.limits[0].unlogged_share, document.limits[0].spend) == (1, None)
    assert len(found(document, "usage-limit")) == 1


@pytest.mark.parametrize(("after_pause", "unlogged"), [(40, 0), (100, 0.49)])
def test_a_rise_over_a_pause_that_the_logs_cannot_explain_is_use_elsewhere(after_pause, unlogged):
    """A request takes 10 points. Twice that, and one for rounding, count as explained."""
    hours = (10, 10.1, 10.2, 12)
    readings = [reading(hour, percent) for hour, percent in zip(hours, (10, 20, 30, after_pause), strict=True)]
    (limit,) = report([request(hour, 1) for hour in hours], limits=readings).limits
    assert limit.unlogged_share == unlogged
