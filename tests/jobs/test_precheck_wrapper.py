"""The pre-check and the senders of system jobs, run from their crontab lines."""

import random
import stat
import subprocess
import time

import pytest

from auditui.jobs.precheck import woken
from auditui.model.errors import Refused
from tests.jobs.support import PROMPT, Machine, job_in, levers_of, line_after, monday, needs_shell, put

pytestmark = needs_shell
FETCH = "cat inbox; : > inbox"


@pytest.fixture
def machine(home):
    put(home, "shop/inbox", "")
    return Machine(home)


def gated(home, command=FETCH, times="0 * * * *", call=f"claude -p '{PROMPT}'", sleep_minutes=1440, **options):
    job = job_in(home, f"{times} cd ~/shop && {call}")
    return line_after(home, job, levers_of(home).add_precheck(job, command, sleep_minutes, **options))


def pending(home):
    return [file.read_text() for file in sorted(home.glob(".local/state/auditui-jobs/*/pending/*"))]


def test_consumed_mail_waits_until_a_run_has_succeeded(home, machine):
    line = gated(home)
    machine.tick(line)
    put(home, "shop/inbox", "Invoice overdue")
    machine.behave("echo Overloaded; exit 7")
    assert "Invoice overdue" in machine.tick(line)["stdin"]
    assert (machine.result.returncode, machine.result.stdout) == (7, "Overloaded\n")
    assert stat.S_IMODE(next(home.glob(".local/state/auditui-jobs/*/pending")).stat().st_mode) == 0o700
    machine.behave("echo NO_REPLY")
    assert "Invoice overdue" in machine.tick(line)["stdin"]
    assert machine.tick(line) is None
    assert pending(home) == []


def test_the_same_letter_twice_is_two_letters(home, machine):
    line = gated(home)
    machine.behave("echo A letter came")
    for _ in range(3):
        put(home, "shop/inbox", "The parcel is here")
        assert machine.tick(line)["stdin"].count("The parcel is here") == 1


@pytest.mark.parametrize("killed_in", ["command", "agent"])
def test_a_killed_tick_loses_nothing(home, machine, killed_in):
    kill = "if [ -e ~/doomed ]; then rm ~/doomed; kill -9 $(ls ~/.local/state/*/*/work | sed 's/.*-0*//'); fi"
    line = gated(home, f"{FETCH}; {kill}" if killed_in == "command" else FETCH)
    machine.behave(kill)
    put(home, "doomed", "")
    put(home, "shop/inbox", "Invoice overdue")
    machine.tick(line)
    assert machine.result.returncode != 0
    assert "Invoice overdue" in machine.tick(line)["stdin"]
    assert pending(home) == []


def test_a_run_that_succeeds_deletes_only_what_it_was_given(home, machine):
    line = gated(home)
    machine.behave("touch ~/started; until [ -e ~/finish ]; do sleep 0.05; done")
    command = line.split(None, 5)[-1]
    slow = subprocess.Popen(command, shell=True, env=machine.env, stdin=subprocess.DEVNULL)
    while not (home / "started").exists():
        time.sleep(0.02)
    (home / "behaviour").unlink()
    machine.behave("exit 1")
    put(home, "shop/inbox", "Invoice overdue")
    machine.tick(line)
    put(home, "finish", "")
    assert slow.wait() == 0
    machine.behave("true")
    assert "Invoice overdue" in machine.tick(line)["stdin"]


@pytest.mark.parametrize(
    ("command", "rests"),
    [("no-such-program", False), ("cat missing", False), ("grep ERROR inbox", True), ("echo warned >&2", True)],
)
def test_a_broken_command_never_lets_the_model_rest(home, machine, command, rests):
    line = gated(home, command)
    machine.tick(line)
    assert (machine.tick(line) is None) == rests


def test_a_skipped_tick_repeats_the_quiet_answer(home, machine):
    line = gated(home, quiet_reply="All's *well*")
    machine.behave("""echo "All's *well*" """)
    machine.tick(line)
    assert machine.tick(line) is None
    assert (machine.result.returncode, machine.result.stdout) == (0, "All's *well*\n")


def test_an_answer_that_only_holds_the_quiet_words_is_no_silence(home, machine):
    line = gated(home, quiet_reply="OK")
    machine.behave("echo OK; echo but the disk is full")
    assert machine.tick(line) and machine.tick(line)


@pytest.mark.parametrize("call", [f"cat data | claude -p '{PROMPT}'", f'claude -p "{PROMPT} $(cat data)"'])
def test_news_in_the_prompt_itself_wakes_the_model(home, machine, call):
    line = gated(home, call=call)
    wakes = []
    for data in ("a", "a", "b"):
        put(home, "shop/data", data)
        wakes.append(bool(machine.tick(line)))
    assert wakes == [True, False, True]


def test_a_backlog_is_handed_over_in_parts_that_fit(home, machine):
    line = gated(home)
    machine.behave("exit 1")
    for number in range(5):
        put(home, "shop/inbox", f"letter {number}. " + "x" * 200_000)
        machine.tick(line)
    machine.behave("true")
    handed = [call["stdin"] for call in iter(lambda: machine.tick(line), None)]
    assert max(map(len, handed)) < 110_000
    assert ["".join(handed).count(f"letter {number}.") for number in range(5)] == [1] * 5


@pytest.mark.parametrize(("times", "sleep_minutes"), [("0 8-17 * * *", 1440), ("0 8-17 * * *", 180)])
def test_the_replay_agrees_with_the_script(home, machine, times, sleep_minutes):
    line = gated(home, "cat state", f"CRON_TZ=Etc/GMT-3\n{times}", sleep_minutes=sleep_minutes)
    ticks = [monday(hour - 3, day) for day in range(3) for hour in range(8, 18)]
    chance = random.Random(4)
    changed = [chance.random() < 0.15 for _ in ticks]
    silent = [not (change and chance.random() < 0.5) for change in changed]
    wakes = []
    for number, tick in enumerate(ticks):
        machine.time = tick
        put(home, "shop/state", str(sum(changed[: number + 1])))
        machine.behave("true" if silent[number] else "echo News")
        wakes.append(bool(machine.tick(line)))
    schedule = job_in(home, f"CRON_TZ=Etc/GMT-3\n{line}").schedule
    assert wakes == woken(schedule, ticks, changed, silent, sleep_minutes, 0)
    assert wakes[9] and not all(wakes)


def test_an_undone_script_passes_the_call_on_and_can_be_made_again(home, machine):
    line = gated(home)
    next(home.glob(".local/bin/*")).write_text('#!/bin/sh\nexec "$@"\n')
    assert machine.tick(line)["args"] == ["-p", PROMPT]
    job = job_in(home, line)
    assert not job.gated
    assert len(levers_of(home).add_precheck(job, FETCH, 1440).steps) == 1


def test_senders_print_to_the_same_place_and_start_no_agent(home, machine):
    job = job_in(home, f"@hourly cd ~/shop && claude -p '{PROMPT}' >> ~/log")
    text = "It's 100% {{text}} $HOME `time`"
    line = line_after(home, job, levers_of(home).send_text(job, text))
    assert machine.tick(line) is None
    assert job_in(home, line).scripted
    assert machine.tick(line_after(home, job, levers_of(home).send_output(job, "ls; false"))) is None
    assert (home / "log").read_text() == f"{text}\ninbox\n"


def test_no_script_stands_in_front_of_a_call_that_answers_in_json(home):
    with pytest.raises(Refused, match="plain text"):
        gated(home, call=f"claude -p '{PROMPT}' --output-format json")
