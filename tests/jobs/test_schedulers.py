"""systemd, launchd and Task Scheduler, on the kinds of example that their manuals give."""

import plistlib

import pytest

from auditui.jobs.rewrite import rewrite
from auditui.jobs.schedule import in_words, runs_per_week, slower
from auditui.jobs.schedulers import find_entries, read_saved, text_in_force
from auditui.model.errors import AuditError, Refused
from auditui.model.job import CallOption, JobEdit
from auditui.scan.disk import Disk
from tests.jobs.support import PROMPT, job_in, levers_of, put

UNITS = "~/.config/systemd/user"
SMALL = JobEdit(options=[CallOption("--model", "small")])
GATE = JobEdit(wrapper="~/.local/bin/job-01234567-precheck.sh")


def installed(home):
    return job_in(home, find_entries(Disk(home), None))


def timer(home, triggers, service=f'ExecStart=/usr/local/bin/claude -p "{PROMPT}"'):
    put(home, f"{UNITS}/watch.timer", f"[Unit]\nDescription=Watch\n\n[Timer]\n{triggers}\n")
    put(home, f"{UNITS}/watch.service", f"[Service]\nType=oneshot\nWorkingDirectory=%h/shop\n{service}\n")
    put(home, f"{UNITS}/timers.target.wants/watch.timer", "")
    return installed(home)


@pytest.mark.parametrize(
    ("triggers", "runs"),
    [
        ("OnCalendar=hourly", 168),
        ("OnCalendar=*:2/3", 20 * 168),
        ("OnCalendar=Sat,Thu,Mon..Wed,Sat..Sun", 6),
        ("OnCalendar=12,14,13,12:20,10,30", 63),
        ("OnCalendar=weekly Pacific/Auckland", 1),
        ("OnCalendar=Mon *-05~07/1", 1 / 52),
        ("OnCalendar=*-*-7 0:0:0", 12 / 52),
        ("OnCalendar=Mon..Fri 9:00\nOnCalendar=Sat 11:30", 6),
        ("OnCalendar=minutely\nOnCalendar=\nOnCalendar=daily", 7),
        ("OnBootSec=15min\nOnUnitActiveSec=1h 30min", 112),
        ("OnUnitActiveSec=600", 1008),
        ("OnCalendar=never", 0),
    ],
)
def test_a_timer_gives_its_true_number_of_runs(home, triggers, runs):
    job = timer(home, triggers)
    assert (job.prompt, job.cwd, job.enabled) == (PROMPT, "~/shop", True)
    assert runs_per_week(job.schedule) == pytest.approx(runs)


def test_a_timer_is_changed_by_drop_ins_that_read_back(home):
    service = (
        'Environment="WHAT=the queue" OTHER=1\nExecStart=/bin/true\n'
        "ExecStart=-/bin/sh -c 'claude -p \"Watch ${WHAT} at 100%%\" \\\n  >> %h/log'"
    )
    job = timer(home, "OnBootSec=5min\nOnCalendar=Mon..Fri 9..17:0/15 Asia/Tokyo", service)
    assert job.prompt == "Watch the queue at 100%"
    hourly = slower(job.schedule, 60)
    command, times = rewrite(job, [SMALL, GATE, JobEdit(schedule=hourly)])
    assert "systemctl --user edit watch.service" in command.where
    assert "'%h/.local/bin/job-01234567-precheck.sh claude -p" in command.new
    assert times.new.splitlines()[2] == "OnBootSec=5min"
    put(home, f"{UNITS}/watch.service.d/override.conf", command.new)
    put(home, f"{UNITS}/watch.timer.d/override.conf", times.new)
    again = installed(home)
    assert (again.id, again.model, again.schedule, again.call.entry.position) == (job.id, "small", hourly, 1)
    assert "override.conf" in rewrite(again, [JobEdit(options=[CallOption("--effort", "low")])])[0].where
    assert rewrite(job, [JobEdit(pause=True)])[0].new == "systemctl --user disable --now watch.timer"


def test_a_timer_is_on_only_when_a_target_wants_it(home):
    timer(home, "OnCalendar=daily")
    (home / ".config/systemd/user/timers.target.wants/watch.timer").unlink()
    assert not installed(home).enabled


def test_an_instance_of_a_template_is_a_job(home):
    put(home, f"{UNITS}/ask@.timer", "[Timer]\nOnCalendar=daily\n")
    put(home, f"{UNITS}/ask@.service", '[Service]\nExecStart=claude -p "Watch the %i"\n')
    put(home, f"{UNITS}/timers.target.wants/ask@queue.timer", "")
    assert installed(home).prompt == PROMPT


def test_saved_units_are_read_together_or_side_by_side(home):
    timer(home, "OnCalendar=daily")
    units = [home / f".config/systemd/user/watch.{kind}" for kind in ("timer", "service")]
    both = put(home, "both.txt", "".join(unit.read_text() for unit in units))
    assert [runs_per_week(job_in(home, read_saved(file)).schedule) for file in [*units, both]] == [7, 7, 7]
    with pytest.raises(AuditError, match="both its timer and its service"):
        read_saved(put(home, "alone.timer", units[0].read_text()))


def agent(home, fmt=plistlib.FMT_XML, **keys):
    job = {"Label": "org.example.watch", "ProgramArguments": ["/opt/bin/claude", "-p", PROMPT], **keys}
    put(home, "Library/LaunchAgents/org.example.watch.plist", plistlib.dumps(job, fmt=fmt))
    put(home, "Library/LaunchAgents/damaged.plist", "<plist")
    return installed(home)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"StartInterval": 300}, "every 5 minutes"),
        ({"StartCalendarInterval": {"Minute": 45, "Hour": 13, "Day": 7}}, "at 13:45 on the seventh day of every month"),
        ({"StartCalendarInterval": [{"Minute": 0}, {"Minute": 30}]}, "every 30 minutes"),
        (
            {"StartCalendarInterval": [{"Weekday": day, "Hour": 9, "Minute": 0} for day in range(1, 6)]},
            "at 09:00, Monday to Friday",
        ),
        (
            {"StartCalendarInterval": [{"Hour": 9, "Minute": 0}, {"Hour": 17, "Minute": 30}]},
            "at 09:00 and 17:30 every day",
        ),
    ],
)
def test_launchd_times(home, keys, words):
    assert in_words(agent(home, plistlib.FMT_BINARY, **keys).schedule) == words


def test_a_property_list_keeps_its_other_keys_and_gets_full_paths(home):
    job = agent(home, StartCalendarInterval=[{"Hour": hour, "Minute": 5} for hour in range(9, 18)], Nice=3)
    (text,) = rewrite(job, [SMALL, GATE, JobEdit(schedule=slower(job.schedule, 240))])
    new = plistlib.loads(text.new.encode())
    gate = f"{home.as_posix()}/.local/bin/job-01234567-precheck.sh"
    assert new["ProgramArguments"] == [gate, "/opt/bin/claude", "-p", PROMPT, "--model", "small"]
    assert new["StartCalendarInterval"] == [{"Hour": hour, "Minute": 5} for hour in (9, 13, 17)]
    assert new["Nice"] == 3
    assert "launchctl bootstrap" in text.where


def test_a_shell_string_in_a_property_list_is_edited_inside(home):
    job = agent(
        home, StartInterval=600, ProgramArguments=["/bin/zsh", "-lc", f"cd ~/shop && claude -p '{PROMPT}' >log"]
    )
    new = plistlib.loads(rewrite(job, [SMALL])[0].new.encode())
    assert new["ProgramArguments"][2] == f"cd ~/shop && claude -p '{PROMPT}' --model small >log"


def calendar(by, repetition=""):
    return f"<CalendarTrigger><StartBoundary>2020-01-06T09:00:00</StartBoundary>{repetition}{by}</CalendarTrigger>"


def repeat(interval, duration=""):
    return f"<Repetition><Interval>{interval}</Interval><Duration>{duration}</Duration></Repetition>"


DAILY = "<ScheduleByDay><DaysInterval>1</DaysInterval></ScheduleByDay>"
MONDAYS = "<DaysOfWeek><Monday/></DaysOfWeek>"


def task(home, triggers, command=r"C:\Users\anna\bin\claude.cmd", arguments=f'-p "{PROMPT}"', encoding="utf-16"):
    text = f"""<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo><URI>\\Watch</URI></RegistrationInfo>
  <Triggers>{triggers}</Triggers>
  <Actions><Exec>
    <Command>{command}</Command><Arguments>{arguments}</Arguments>
    <WorkingDirectory>C:\\Users\\anna\\shop</WorkingDirectory>
  </Exec></Actions>
</Task>"""
    return job_in(home, read_saved(put(home, "task.xml", text.replace("\n", "\r\n").encode(encoding))))


@pytest.mark.parametrize(
    ("triggers", "runs"),
    [
        (calendar(DAILY, repeat("PT1M", "PT4M")), 35),
        (calendar(DAILY, repeat("PT1H", "P1D")), 168),
        (calendar(f"<ScheduleByWeek><WeeksInterval>2</WeeksInterval>{MONDAYS}</ScheduleByWeek>"), 0.5),
        (calendar("<ScheduleByMonth><DaysOfMonth><Day>1</Day><Day>15</Day></DaysOfMonth></ScheduleByMonth>"), 24 / 52),
        (
            calendar(
                f"<ScheduleByMonthDayOfWeek><Weeks><Week>Last</Week></Weeks>{MONDAYS}"
                "<Months><March/><June/></Months></ScheduleByMonthDayOfWeek>"
            ),
            2 / 52,
        ),
        (f"<TimeTrigger><StartBoundary>2020-01-06T09:00:00</StartBoundary>{repeat('PT15M')}</TimeTrigger>", 672),
        (calendar(DAILY + "<Enabled>false</Enabled>") + "<LogonTrigger/>", 0),
        (calendar(DAILY + "<EndBoundary>2021-01-01T00:00:00</EndBoundary>"), 0),
    ],
)
def test_a_task_gives_its_true_number_of_runs(home, triggers, runs):
    assert runs_per_week(task(home, triggers).schedule) == pytest.approx(runs)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8", "utf-8-sig"])
@pytest.mark.parametrize(
    ("command", "arguments"),
    [
        (r'"C:\Program Files\nodejs\claude.cmd"', f'-p "{PROMPT}"'),
        ("cmd.exe", rf'/d /c "cd /d %USERPROFILE%\shop &amp;&amp; claude -p "{PROMPT}" &gt;&gt; log.txt 2&gt;&amp;1"'),
        ("powershell.exe", f"-NoProfile -Command \"Set-Location C:\\Users\\anna\\shop; claude -p '{PROMPT}'\""),
    ],
)
def test_a_task_is_edited_in_its_own_terms(home, command, arguments, encoding):
    job = task(home, calendar(DAILY, repeat("PT15M", "PT8H")), command, arguments, encoding)
    assert (job.prompt, job.cwd, job.gated) == (PROMPT, "~/shop", False)
    hourly = slower(job.schedule, 60)
    (text,) = rewrite(job, [SMALL, JobEdit(schedule=hourly)])
    assert 'schtasks /Create /TN "\\Watch"' in text.where
    again = job_in(home, read_saved(put(home, "new.xml", text.new)))
    assert (again.id, again.model, again.schedule) == (job.id, "small", hourly)
    with pytest.raises(Refused, match="Windows"):
        levers_of(home).add_precheck(job, "dir", 1440)


def test_a_task_leads_to_its_batch_file(home):
    put(home, "shop/watch.bat", f'@echo off\r\nrem claude -p "Old words"\r\nclaude -p "{PROMPT}" ^\r\n --verbose\r\n')
    job = task(home, calendar(DAILY), "watch.bat", "")
    assert rewrite(job, [SMALL])[0].new == " --verbose --model small"


@pytest.mark.parametrize(
    ("text", "cause"),
    [("<Task><Triggers></Task>", "not valid XML"), ("<html/>", "no task"), ("<plist><dict>", "property list")],
)
def test_a_damaged_file_is_an_error_that_names_the_cause(home, text, cause):
    with pytest.raises(AuditError, match=cause):
        read_saved(put(home, "saved", text))


def test_the_text_in_force_follows_scripts_and_is_unknown_without_a_crontab(home):
    put(home, "bin/run.sh", "~/.local/bin/job-01234567-precheck.sh claude -p Hello\n")
    saved = put(home, "crontab.txt", "@daily ~/bin/run.sh\n")
    assert "job-01234567-precheck.sh" in text_in_force(Disk(home), saved)
    assert text_in_force(Disk(home), None) is None
