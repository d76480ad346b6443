"""Which headless runs belong to which system job."""

from auditui.agents.claude_code.jobs import SYNTAX, read_jobs
from auditui.agents.gemini_cli.jobs import SYNTAX as GEMINI
from auditui.agents.system_jobs import claim_runs
from auditui.jobs.schedulers import cron
from auditui.model.job import JobSource
from auditui.model.sessions import Sessions
from auditui.model.usage import Kind, Run, Session
from auditui.text.mask import excerpt
from tests.jobs.support import PROMPT, monday, put, reading_of

CALL = f"cd ~/shop && claude -p '{PROMPT}'"


def claimed(home, crontab, runs, syntax=SYNTAX, project="~/shop"):
    """The jobs, and the hours of each one's runs."""
    runs = [Run(Kind.SCRIPTED, monday(hour) + 20, excerpt(prompt, 300)) for hour, prompt in runs]
    reading = reading_of(home, "~/.agent", cron.read(crontab), sessions=Sessions([Session(project=project, runs=runs)]))
    claim_runs(reading, syntax)
    runs = list(reading.install.sessions.runs.records)
    jobs = list(reading.install.jobs.values())
    return jobs, [[(run.time - 20 - monday(0)) / 3600 for run in runs if run.origin == job.id] for job in jobs]


def test_two_lines_with_one_prompt_get_their_own_runs(home):
    runs = [(hour, PROMPT) for hour in (8, 9, 9, 9.5, 10)]
    assert claimed(home, f"0 * * * * {CALL}\n0,30 9 * * * {CALL}", runs)[1] == [[8, 9, 10], [9, 9.5]]


def test_the_longer_prompt_wins_and_a_date_is_a_wildcard(home):
    crontab = f'@hourly {CALL}\n@hourly cd ~/shop && claude -p "{PROMPT} on $(date +\\%F) and the mail"'
    assert claimed(home, crontab, [(1, PROMPT), (2, f"{PROMPT} on 2026-06-01 and the mail")])[1] == [[1], [2]]


def test_a_line_that_became_a_comment_is_a_job_that_is_off_if_it_has_runs(home):
    jobs, hours = claimed(home, f"# 0 * * * * {CALL}\n# 0 * * * * claude -p 'Long ago'", [(1, PROMPT)])
    assert ([job.enabled for job in jobs], hours) == ([False], [[1]])


def test_a_call_through_a_stranger_is_a_job_only_if_this_home_has_its_runs(home):
    crontab = f"@hourly sudo -u bot claude -p '{PROMPT}'\n@hourly ssh box claude -p 'Far away'"
    jobs, hours = claimed(home, crontab, [(1, PROMPT)])
    assert ([job.cwd for job in jobs], hours) == (["~/shop"], [[1]])


def test_input_in_front_of_the_prompt_does_not_hide_the_job(home):
    crontab = f"@hourly cd ~/shop && tail app.log | gemini -p '{PROMPT}'"
    assert claimed(home, crontab, [(1, "a line of the log " * 40 + PROMPT)], GEMINI)[1] == [[1]]


def test_cron_tz_is_dropped_where_the_runs_show_that_cron_ignores_it(home):
    crontab = f"CRON_TZ=Asia/Tokyo\n0 9 * * * {CALL}"
    assert claimed(home, crontab, [(24 * day, PROMPT) for day in range(4)])[0][0].schedule.zone == "Asia/Tokyo"
    assert claimed(home, crontab, [(24 * day + 9, PROMPT) for day in range(4)])[0][0].schedule.zone == ""


def test_a_prompt_that_keeps_coming_is_a_job_of_an_unknown_scheduler(home):
    jobs, hours = claimed(home, "", [(1, "Sum up day 1"), (2, "Sum up day 2"), (3, "Sum up day 3"), (4, "Hello")])
    assert ([job.source for job in jobs], hours) == ([JobSource.UNKNOWN], [[1, 2, 3]])


def test_a_desktop_task_has_its_whole_prompt_and_its_times(home):
    put(home, ".claude/scheduled-tasks/inbox/SKILL.md", "---\nname: inbox\n---\nSort the inbox.\n")
    registry = "Library/Application Support/Claude/claude-code-sessions/a/b/scheduled-tasks.json"
    put(home, registry, '{"scheduledTasks": [{"id": "inbox", "cronExpression": "0 9 * * *", "enabled": false}]}')
    run = Run(Kind.INTERACTIVE, monday(), '<scheduled-task name="inbox" file="x">')
    reading = reading_of(home, "~/.claude", sessions=Sessions([Session(runs=[run])]))
    read_jobs(reading, [], [])
    (run,) = reading.install.sessions.runs.records
    job = reading.install.jobs[run.origin]
    assert (run.kind, job.prompt, job.schedule.cron, job.enabled) == (Kind.CRON, "Sort the inbox.", "0 9 * * *", False)
