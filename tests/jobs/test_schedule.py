import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from auditui.jobs.clock import cron_field, rrule_schedule
from auditui.jobs.commands import freezes_a_date
from auditui.jobs.precheck import woken
from auditui.jobs.schedule import (
    added_delay_minutes,
    in_words,
    interval_minutes,
    runs_per_week,
    sample,
    slower,
    ticks_between,
)
from auditui.jobs.ticks import parse_cron
from auditui.model.schedule import ActiveHours, Schedule
from tests.jobs.support import monday

EVERY_DAY = "BYDAY=SU,MO,TU,WE,TH,FR,SA"


@pytest.mark.parametrize(
    ("rule", "runs"),
    [
        (f"RRULE:FREQ=WEEKLY;BYHOUR=0,3,6,9,12,15,18,21;BYMINUTE=0;{EVERY_DAY}", 56),
        ("FREQ=DAILY;BYHOUR=9,17;BYMINUTE=0,30", 28),
        ("FREQ=HOURLY;INTERVAL=2;BYDAY=MO,TU", 24),
        ("FREQ=MINUTELY;INTERVAL=45", 224),
        ("FREQ=WEEKLY;INTERVAL=2;BYDAY=MO;BYHOUR=8", 0.5),
        ("DTSTART;TZID=Europe/Berlin:20200106T090000\nRRULE:FREQ=WEEKLY;BYDAY=MO,FR", 2),
        ("FREQ=MONTHLY;BYMONTHDAY=1,15", 24 / 52),
        ("FREQ=DAILY;INTERVAL=0", 0),
        ("FREQ=SOMETIMES", 0),
        ("", 0),
    ],
)
def test_an_rrule_gives_its_true_number_of_runs(rule, runs):
    assert runs_per_week(rrule_schedule(rule)) == pytest.approx(runs)


@pytest.mark.parametrize(
    ("schedule", "words"),
    [
        (Schedule(cron="0 9-17/2 * * *"), "every 2 hours, 09:00-17:00"),
        (Schedule(cron="*/10 * * * *"), "every 10 minutes"),
        (Schedule(cron="@daily", zone="Asia/Tokyo"), "at 00:00 every day (Asia/Tokyo)"),
        (Schedule(cron="30 8,18 * * 1-5"), "at 08:30 and 18:30, Monday to Friday"),
        (Schedule(cron="0 9 * * 0,3"), "at 09:00 on Wednesday and Sunday"),
        (Schedule(cron="0 1,2,5,9,20 * * *"), "5 times a day"),
        (Schedule(cron="0 9 1 * *"), "at 09:00 on the first day of every month"),
        (Schedule(60, active=ActiveHours(540, 1320)), "every hour, 09:00-22:00"),
        (Schedule(), "no known schedule"),
    ],
)
def test_a_schedule_in_words(schedule, words):
    assert in_words(schedule) == words


@pytest.mark.parametrize(
    ("schedule", "ticks"),
    [
        (Schedule(cron="* * * * *"), 100 * 1440 + 600),
        (Schedule(cron="0 9 * * *", zone="Asia/Tokyo"), 101),
        (Schedule(cron="0 20 * * *", zone="Asia/Tokyo"), 100),
        (Schedule(cron="0 9 1 * *"), 4),
        (Schedule(60, active=ActiveHours(22 * 60, 6 * 60)), 806),
    ],
)
def test_ticks_are_counted_on_the_schedules_own_clock(schedule, ticks):
    assert ticks_between(schedule, monday(0), monday(10, day=100)) == ticks


@pytest.mark.parametrize(
    ("old", "minutes", "new", "delay"),
    [
        ("*/10 * * * *", 30, "*/30 * * * *", 20),
        ("7,22,37,52 * * * *", 60, "7 * * * *", 45),
        ("*/15 8-17 * * 1-5", 60, "45 8-17 * * 1-5", 45),
        ("0 9-20 * * *", 120, "0 10-20/2 * * *", 60),
        ("@hourly", 180, "0 */3 * * *", 120),
        ("*/20 * 1 * *", 30, "20,50 * 1 * *", 20),
        ("*/10 * * * * *", 30, "0 */30 * * * *", 30),
    ],
)
def test_a_slower_schedule_keeps_its_hours_and_the_last_run_of_the_day(old, minutes, new, delay):
    schedule = Schedule(cron=old, zone="Asia/Tokyo")
    assert slower(schedule, minutes) == Schedule(cron=new, zone="Asia/Tokyo")
    assert added_delay_minutes(schedule, slower(schedule, minutes)) == delay


@pytest.mark.parametrize(
    ("schedule", "minutes"),
    [
        (Schedule(cron="@daily"), 60),
        (Schedule(cron="0 * * * *"), 60),
        (Schedule(cron="*/5 * * * *"), 45),
        (Schedule(cron="0 */2 * * *"), 180),
        (Schedule(cron="@reboot"), 60),
        (Schedule(60), 30),
        (Schedule(), 60),
    ],
)
def test_what_is_not_slower_or_cannot_be_written_is_not_offered(schedule, minutes):
    assert slower(schedule, minutes) is None


def test_a_longer_interval_can_miss_every_old_tick_and_the_end_of_its_hours():
    assert added_delay_minutes(Schedule(10), slower(Schedule(10), 30)) == 30
    daytime = Schedule(30, active=ActiveHours(540, 1260))
    assert added_delay_minutes(daytime, slower(daytime, 120)) == 14 * 60


@given(st.sets(st.integers(0, 59), min_size=1))
def test_a_cron_field_reads_back(minutes):
    assert parse_cron(f"{cron_field(minutes, 60)} * * * *").minutes == minutes


CRONS = st.builds(
    "{} {} * * {}".format,
    st.sampled_from(["0", "59", "*/15", "5,35", "10-40/10"]),
    st.sampled_from(["*", "9-17", "22-23,0-6", "8,11,14", "*/2"]),
    st.sampled_from(["*", "1-5", "6"]),
)


@settings(deadline=None, max_examples=60)
@given(CRONS, st.sampled_from([30, 60, 120, 240]))
def test_a_slower_schedule_runs_less_and_never_at_another_hour(cron, minutes):
    old = Schedule(cron=cron)
    new = slower(old, minutes) or old
    assert new == old or (interval_minutes(new) == minutes and runs_per_week(new) < runs_per_week(old))
    assert {(tick.day, tick.hour) for tick in sample(new).ticks} <= {(t.day, t.hour) for t in sample(old).ticks}


@settings(deadline=None, max_examples=100)
@given(CRONS, st.sampled_from([120, 360, 1440]))
def test_no_tick_waits_past_the_stated_delay_or_the_end_of_its_day(cron, sleep_minutes):
    schedule = Schedule(cron=cron)
    times = [tick.timestamp() for tick in sample(schedule).ticks]
    wakes = woken(schedule, times, [False] * len(times), [True] * len(times), sleep_minutes, 0)
    wake_times = [time for time, wake in zip(times, wakes, strict=True) if wake]
    for time in times:
        next_wake = min(each for each in wake_times if each >= time)
        assert next_wake - time <= sleep_minutes * 60
        assert next_wake // 86_400 == time // 86_400


def test_a_quiet_hourly_job_is_woken_once_a_day():
    times = [monday(hour) for hour in range(7 * 24)]
    assert sum(woken(Schedule(cron="0 * * * *"), times, [False] * 168, [True] * 168, 1440, 0)) == 1 + 7


def test_an_answer_or_a_change_is_followed_by_another_wake():
    times = [monday(hour) for hour in range(7)]
    changed = [True, False, False, True, False, False, False]
    silent = [True, True, True, False, False, True, True]
    assert woken(Schedule(60), times, changed, silent, 1440, 0) == [True, False, False, True, True, True, False]
    assert woken(Schedule(60), times, changed, silent, 1440, 1) == [True, True, False, True, True, False, False]
    assert all(woken(Schedule(), times, changed, silent, 1440, 0))


WEEK = [monday(day=day) for day in range(7)]


@pytest.mark.parametrize(
    "command",
    [
        "grep ERROR logs/app-2026-06.log",
        "cat logs/202606/app.log",
        "cat logs/06/app.log",
        "cat report_2606.csv",
        "git log --since 01.06.26",
        "curl 'https://example.org/?after=1780272000'",
        "curl 'https://example.org/?after=1780272000000'",
        "cat plans/W23.md",
        "grep '^Jun' /var/log/syslog",
        "cat отчёты/июнь.txt",
        "cat 6月.txt",
        "ls archive/2026",
    ],
)
def test_a_date_that_the_model_typed_is_noticed(command):
    assert freezes_a_date(command, "Look at the current log", WEEK)
    assert not freezes_a_date(command, f"Run `{command}`", WEEK)


@pytest.mark.parametrize(
    "command",
    [
        'grep ERROR "logs/app-$(date +%Y-%m).log"',
        "curl -s http://127.0.0.1:8398/trains.txt",
        "ping -c 1 192.168.6.1",
        "tail -n 23 app.log | head -5",
        "python3 check.py --limit 1000",
    ],
)
def test_other_numbers_are_no_dates(command):
    assert not freezes_a_date(command, "Look at the current log", WEEK)
