"""Replay where the requests differ: in their price, in their thinking, or in how much of the fixed prompt they sent."""

from auditui.model.setup import Server
from tests.checks.build import Chat, about, at, report, saved, schema, the_fix, week_of_tasks

SERVERS = {"tickets": Server("tickets", "~/.claude.json")}
IDLE = (schema("open", 5000, "tickets"),)


def test_a_saving_on_an_unpriced_model_has_tokens_and_no_cost():
    chats = [*week_of_tasks(pieces=IDLE), *week_of_tasks(pieces=IDLE, model="no-such-model"), *week_of_tasks()]
    document = report(chats, servers=SERVERS)
    fix = the_fix(document, "unused-tools")
    for saving in (fix.saving, fix.weekly_saving):
        assert (saving.tokens, saving.unpriced_tokens, saving.cost) == about((140_000, 70_000, 0.385))
    assert document.plan.weekly_after.unpriced_tokens == 7 * 20_700


def test_a_prompt_that_was_billed_smaller_than_its_parts_saves_as_much_less():
    chats = [Chat(at(day), pieces=IDLE).ask().read("totals.py").reply() for day in range(7)]
    for chat in chats:
        chat.fixed = 2000
        chat.compact().ask().reply()
        chat.fixed = 10_000
    tokens, _ = saved(the_fix(report(chats, servers=SERVERS), "unused-tools"))
    assert tokens == about(round(7 * 5000 * (2 + 7000 / 15_000)))
