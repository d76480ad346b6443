"""Advice rests only on runs that show what a job does, and on sessions that a setting reaches."""

from msgspec.structs import replace

from auditui.model.sessions import Sessions
from auditui.model.setup import Traits
from auditui.model.usage import Action, Starter
from tests.checks.build import Chat, audit_of, found, install, job, offered, report, runs_of, why_not


def in_the_desktop_app(chat, **fields):
    made = install([chat], **fields)
    made.sessions = Sessions(replace(session, client="local-agent") for session in made.sessions)
    return audit_of(made).document


def long_chat(label, action):
    chat = Chat().ask()
    for _ in range(100):
        chat.call(label, 6000, action=action)
    return chat.reply()


def test_no_ceiling_for_sessions_that_the_setting_does_not_reach():
    chat = long_chat("book.txt", Action.READ)
    assert len(offered(report([chat]), "long-context")) == 1
    assert found(in_the_desktop_app(chat), "long-context") == []


def test_any_other_setting_is_refused_for_them():
    chat = long_chat("make test", Action.SHELL)
    traits = Traits(caps={Action.SHELL: "shell"})
    assert len(offered(report([chat], traits=traits), "large-tool-results")) == 1
    assert "another program" in why_not(in_the_desktop_app(chat, traits=traits), "large-tool-results")


def test_turns_that_a_hook_added_are_no_runs_of_the_job():
    watch = job()
    runs = runs_of(watch, runs=12)
    for run in runs:
        run.ask(watch.prompt, kind=watch.kind, origin=watch.id, starter=Starter.HOOK).reply("")
    assert why_not(report(runs, watch), "cron-without-precheck").startswith("12 runs")
