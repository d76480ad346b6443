"""Crontab lines are read, edited, and run as cron would run them."""

import shutil

import pytest

from auditui.agents.codex.jobs import SYNTAX as CODEX
from auditui.jobs.rewrite import rewrite
from auditui.jobs.schedulers import cron
from auditui.model.errors import Refused
from auditui.model.job import CallOption, JobEdit
from auditui.model.schedule import Schedule
from auditui.text.size import digest
from tests.jobs.support import PROMPT, Machine, job_in, jobs_in, levers_of, line_after, needs_shell, put

CALL = f"claude -p '{PROMPT}'"
COMMANDS = [
    f"cd ~/shop && {CALL}",
    f"cd ~/shop && KEY=$(cat ~/key) {CALL} >> ~/log 2>&1",
    "cd ~/shop && cat prompt.md | claude -p | tee -a ~/log",
    "cd ~/shop && claude -p < prompt.md --verbose",
    rf'cd ~/shop && claude -p "{PROMPT} $(date +\%F)" >> ~/log-$(date +\%F) 2>&1',
    f"cd ~/shop && claude -p%{PROMPT}%and say so",
    f"cd ~/shop; /usr/bin/env KEY=a nice -n 5 timeout -k 5 30s {CALL} # note",
    f'flock -n ~/lock -c "cd ~/shop && KEY=b {CALL}"',
    f"cd ~/shop && timeout 30 flock -E 0 ~/lock {CALL}",
    f"""bash -ec 'cd "$HOME/shop"; exec claude --model=big -p "{PROMPT}, it'\\''s late"'""",
    rf'''sh -c "cd shop && sh -c 'claude -p \"{PROMPT}\"'"''',
    f"""cd ~/shop && P='{PROMPT}' && R=$(claude --allowedTools Read "Bash(git *)" -p "$P") && echo "$R" """,
    f"cd ~/shop && claude --tools Bash Read Edit --model big -p -- '{PROMPT}: очередь'",
    f"(cd ~/shop && ~/bin/{CALL}) || echo failed",
]


def without(arguments, *flags):
    kept = []
    is_skipped = False
    for word in arguments:
        if word.startswith("-") or " " in word:
            is_skipped = word.partition("=")[0] in flags
        if not is_skipped:
            kept.append(word)
    return kept


@needs_shell
@pytest.mark.parametrize("command", COMMANDS)
def test_several_fixes_add_up_and_change_nothing_else(home, command):
    if not all(shutil.which(program) for program in ("flock", "timeout") if program in command):
        pytest.skip("a program of the line is missing")
    machine = Machine(home)
    put(home, "shop/prompt.md", PROMPT)
    put(home, "key", "made-up")
    line = f"*/10  * * * *\t{command}"
    job = job_in(home, line)
    assert (job.cwd, job.gated) == ("~/shop", False)
    assert job.prompt.startswith(PROMPT)
    before = machine.tick(line)

    levers = levers_of(home)
    new = line_after(
        home,
        job,
        levers.set_model(job, "small"),
        levers.add_precheck(job, "echo 3 orders", 1440),
        levers.limit_tools(job, ["Bash"], {}),
        levers.drop_context(job),
        levers.slow_down(job, Schedule(cron="*/30 * * * *")),
    )
    after = machine.tick(new)
    changed = ("--model", "--tools", "--strict-mcp-config")
    assert without(after["args"], *changed) == without(before["args"], *changed)
    assert after["args"][after["args"].index("--model") + 1] == "small"
    assert [word for word in after["args"] if word.startswith("--tools")] == ["--tools=Bash"]
    assert (after["cwd"], after["key"]) == (before["cwd"], before["key"])
    assert after["stdin"].startswith(before["stdin"])
    assert "3 orders" in after["stdin"].rpartition("--- Output")[-1]
    assert machine.tick(new) is None

    again = job_in(home, new)
    assert (again.id, again.gated, again.model, again.schedule.cron) == (job.id, True, "small", "*/30 * * * *")
    assert levers.set_model(again, "small").done


@pytest.mark.parametrize(
    ("text", "prompt"),
    [
        (f"0 * * * * cd ~/shop && {CALL}", PROMPT),
        (rf'0 * * * * cd ~/shop && claude -p "{PROMPT} $(date +\%F)"', f"{PROMPT} $(date +%F)"),
        ('0 * * * * cd ~/shop && claude -p "$(cat task.md)"', "The task\n"),
        ('TASK=Look around\n0 * * * * cd ~/shop && claude -p "$TASK"', "$TASK"),
    ],
)
def test_ids_are_those_that_saved_audits_hold(home, text, prompt):
    put(home, "shop/task.md", "The task\n")
    assert job_in(home, text).id == digest("~/shop" + prompt)[:12]


def test_a_script_is_edited_at_its_call_and_the_line_at_its_times(home):
    script = '#!/bin/sh\nKEY=made-up\ncd ~/shop || exit 1\nclaude -p "$1" \\\n  --model big\necho "$KEY" >/dev/null\n'
    put(home, "bin/nightly", script, 0o755)
    job = job_in(home, f"@hourly ~/bin/nightly '{PROMPT}'")
    assert (job.prompt, job.gated) == (PROMPT, False)
    edits = [JobEdit(options=[CallOption("--model", "small")]), JobEdit(schedule=Schedule(cron="0 */2 * * *"))]
    in_script, line = rewrite(job, edits)
    assert (in_script.file, in_script.old, in_script.new) == ("~/bin/nightly", "  --model big", "  --model small")
    assert line.new == f"0 */2 * * * ~/bin/nightly '{PROMPT}'"
    assert levers_of(home).pause(job).question


def test_a_here_document_is_a_prompt(home):
    put(home, "run.sh", "WHAT=queue\nclaude -p <<EOF\nWatch the $WHAT\nEOF\n")
    assert job_in(home, "@daily sh run.sh").prompt.strip() == PROMPT


@pytest.mark.parametrize(
    "command",
    [
        f"./changed.sh && {CALL}",
        f"grep -q ok status || {CALL}",
        f"if [ -s new ]; then {CALL}; fi",
        f"[ -s new ] || exit 0; {CALL}",
    ],
)
def test_a_guard_of_the_users_own_is_seen(home, command):
    assert job_in(home, f"@daily {command}").gated


@pytest.mark.parametrize("command", ["claude update", "claude --version", "pkill claude", "ls ~/claude"])
def test_other_uses_of_the_name_are_no_jobs(home, command):
    assert jobs_in(home, f"@daily {command}") == []


@pytest.mark.parametrize(
    "command", [f"sudo -u bot {CALL}", f'ssh box "{CALL}"', f"docker exec bot {CALL}", f'su - bot -c "{CALL}"']
)
def test_a_call_behind_a_stranger_takes_flags_and_no_script(home, command):
    job = job_in(home, f"@hourly {command}")
    assert job.prompt == PROMPT
    assert f"{CALL} --model small" in line_after(home, job, levers_of(home).set_model(job, "small"))
    with pytest.raises(Refused, match="another user"):
        levers_of(home).add_precheck(job, "true", 1440)


@pytest.mark.parametrize(
    ("command", "edit"),
    [
        (f"{CALL} $FLAGS", JobEdit(options=[CallOption("--tools", "Bash")])),
        (f"F='--model big --verbose'; {CALL} $F", JobEdit(options=[CallOption("--model", "small")])),
        (f"for d in a b; do {CALL}; done", JobEdit(options=[CallOption("--model", "small")])),
        (f"claude -p --add-dir a --continue '{PROMPT}'", JobEdit(without=["--continue"])),
        (CALL, JobEdit(options=[CallOption("--model", "a; rm b")])),
        (f"{CALL} ; fi ((", JobEdit(options=[CallOption("--model", "small")])),
        (f"claude -p '{'long ' * 196}'", JobEdit(wrapper="~/.local/bin/job-01234567-send.sh")),
        ("claude -p 'caf\ufffd au lait'", JobEdit(pause=True)),
    ],
)
def test_what_cannot_be_carried_over_exactly_is_refused(home, command, edit):
    with pytest.raises(Refused):
        rewrite(job_in(home, f"@hourly {command}"), [edit])


def test_a_script_that_serves_two_jobs_is_not_edited_for_one(home):
    put(home, "ask.sh", 'claude -p "$1"\n')
    first, second = jobs_in(home, "@daily sh ask.sh 'Check the mail'\n@daily sh ask.sh 'Check the disk'")
    assert first.id != second.id
    with pytest.raises(Refused, match="other jobs"):
        levers_of(home).set_model(first, "small")
    assert line_after(home, second, levers_of(home).pause(second)) == "# @daily sh ask.sh 'Check the disk'"


def test_a_resumed_thread_is_left_with_its_flags_and_id(home):
    for resume in ("resume --last", "resume 0199-abcd"):
        job = job_in(home, f"@daily codex exec -m big {resume} '{PROMPT}'", CODEX)
        assert not job.isolated
        assert (
            rewrite(job, [JobEdit(without=list(CODEX.resume_flags))])[0].new == f"@daily codex exec -m big '{PROMPT}'"
        )


def test_settings_hold_for_the_lines_below_them(home):
    text = f'0 9 * * * {CALL}\nCRON_TZ=Asia/Tokyo\nMAILTO = ""\n0 9 * * * {CALL}\n0 9 * * * {CALL} | mail -s news me'
    jobs = jobs_in(home, text)
    assert [(job.schedule.zone, job.delivery) for job in jobs] == [
        ("", "mail"),
        ("Asia/Tokyo", "none"),
        ("Asia/Tokyo", "mail"),
    ]
    assert len({job.id for job in jobs}) == len({job.destination for job in jobs}) == 3


def test_a_system_crontab_keeps_its_user_field(home):
    job = job_in(home, cron.read(f"17 * * * * {home.name} cd ~/shop && {CALL}", "/etc/cron.d/bot"))
    (text,) = rewrite(job, [JobEdit(variables={"A": "1"}, schedule=Schedule(cron="17 */2 * * *"))])
    assert (text.file, text.new) == ("/etc/cron.d/bot", f"17 */2 * * * {home.name} cd ~/shop && env A=1 {CALL}")
    assert job_in(home, cron.read(f"17 * * * * somebody {CALL}", "/etc/cron.d/bot")).call.is_indirect
