"""Add-ons that claim to save tokens are experiments, outside the plan's total."""

import pytest

from auditui.model.setup import Traits
from tests.checks.build import Chat, about, at, found, report, week_of_tasks


def week_of(command, tokens=1900):
    """Each token of a day's ten results costs $10 a million once, and $1 a million 4.5 times on average."""
    chats = [Chat(at(day)).ask() for day in range(7)]
    for chat in chats:
        for number in range(10):
            chat.call(f"{command} part{number}", tokens)
        chat.reply()
    return chats


def test_an_experiment_is_net_of_what_the_add_on_puts_in_every_request():
    plan = report(week_of("cd shop && pytest")).plan
    (experiment,) = plan.experiments
    standing = 7 * 230 * 20e-6
    assert experiment.name == "rtk"
    assert (experiment.low, experiment.high) == about((-standing, 0.9 * 7 * 19_000 * 14.5e-6 - standing))
    assert plan.saving.cost == 0


def test_only_the_most_promising_experiment_is_offered():
    chats = week_of("git diff", 20_000)
    (best,) = report(chats).plan.experiments
    (second,) = report(chats, savers={best.name: "~/.claude/settings.json"}).plan.experiments
    assert {best.name, second.name} == {"rtk", "context-mode"}
    assert best.high > second.high
    week = report(chats).totals.cost
    highs = {each.name: each.high for each in (best, second)}
    assert highs["context-mode"] == about(0.2 * week - 7 * 8000 * 20e-6)


@pytest.mark.parametrize(("command", "tokens"), [("sh own.sh", 1900), ("pytest", 1000), ("pytest <<EOF", 1900)])
def test_no_experiment_where_the_traffic_does_not_suit_one(command, tokens):
    assert report(week_of(command, tokens)).plan.experiments == []


def test_an_add_on_that_leaves_no_mark_is_idle_only_where_it_would_leave_one():
    installed = {"savers": {"rtk": "~/.claude/settings.json"}}
    traits = Traits(visible_savers=frozenset({"rtk"}))
    assert len(found(report(week_of("pytest"), traits=traits, **installed), "saver-experiment")) == 1
    assert found(report(week_of("pytest"), **installed), "saver-experiment") == []
    assert found(report(week_of_tasks(), traits=traits, **installed), "saver-experiment") == []
